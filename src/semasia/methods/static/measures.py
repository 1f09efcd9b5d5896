"""Parts: the measures on static spaces."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from semasia.engine.job import TOO_RARE, Job, Scores
from semasia.engine.plan import Step
from semasia.engine.registry import PARTS, OverTime, Positive, Share, Trait, Whole, part
from semasia.engine.word_vectors import (
    ALIGNED,
    DENSE,
    SPARSE,
    VARIANCES,
    WORD_VECTORS,
    Spaces,
    scaled_cut,
)
from semasia.methods.static.timeline import cosine_over_time
from semasia.support.errors import SemasiaError, unknown

_NO_NEIGHBOURS = "no neighbours to compare"
_CANDIDATES_PER_NEIGHBOUR = 10


def _scores(
    spaces: Spaces,
    words: np.ndarray,
    measure: Callable[..., np.ndarray],
    otherwise: str,
    min_count: int = 1,
) -> Scores:
    """`measure(earlier, later, ids)` for the words with vectors; a NaN of its is `otherwise`."""
    if spaces.tagged is not None and not np.isin(words, spaces.tagged).all():
        raise SemasiaError(
            "This recipe also scores words that are not targets, but only the targets have a "
            "vector per period. Add --set space.tag=all."
        )
    known = spaces.have(words) & (spaces.counts[:, words].min(axis=0) >= min_count)
    values = np.full(len(words), np.nan)
    if known.any():
        values[known] = measure(*spaces.periods, words[known])
    return Scores(values, np.where(known, otherwise, TOO_RARE).tolist())


def _by_neighbours(
    spaces: Spaces, words: np.ndarray, measure: Callable[..., np.ndarray], *settings: Any
) -> Scores:
    among = spaces.shared()
    return _scores(spaces, words, lambda *pair: measure(*pair, among, *settings), _NO_NEIGHBOURS)


@part(
    "measure",
    "cosine",
    takes=(WORD_VECTORS, ALIGNED),
    over_time=OverTime("mean-shift", cosine_over_time, decides=True, needs_full_periods=True),
)
def cosine(job: Job, spaces: Spaces, words: np.ndarray) -> Scores:
    """The cosine distance between a word's two vectors."""
    from semasia.spaces.similarity import word_distances

    return _scores(spaces, words, word_distances, "no contexts to compare")


@part("measure", "local-neighbourhood", takes=[WORD_VECTORS])
def local_neighbourhood(job: Job, spaces: Spaces, words: np.ndarray, *, k: Positive = 25) -> Scores:
    """The cosine distance between a word's cosines to the `k` neighbours of either period."""
    from semasia.methods.static.neighbourhood import local_neighbourhood

    return _by_neighbours(spaces, words, local_neighbourhood, k)


@part("measure", "neighbour-shift", takes=[WORD_VECTORS])
def neighbour_shift(job: Job, spaces: Spaces, words: np.ndarray, *, k: Positive = 25) -> Scores:
    """The mean absolute change in a word's distance to the `k` neighbours of either period."""
    from semasia.methods.static.neighbourhood import neighbour_shift

    return _by_neighbours(spaces, words, neighbour_shift, k)


@part("measure", "move", takes=(WORD_VECTORS, ALIGNED))
def move(
    job: Job, spaces: Spaces, words: np.ndarray, *, k: Positive = 25, weight: Share = 0.5
) -> Scores:
    """A weighted sum of the cosine distance (`weight`) and the local neighbourhood distance."""
    from semasia.methods.static.neighbourhood import move

    return _by_neighbours(spaces, words, move, k, weight)


@part("measure", "mapped-neighbourhood", takes=(DENSE, ALIGNED))
def mapped_neighbourhood(
    job: Job, spaces: Spaces, words: np.ndarray, *, k: Positive = 10
) -> Scores:
    """The cosine distance between the means of each period's `k` neighbours."""
    from semasia.methods.static.neighbourhood import mapped_neighbourhood

    return _by_neighbours(spaces, words, mapped_neighbourhood, k)


@part("measure", "neighbour-overlap", takes=[WORD_VECTORS])
def neighbour_overlap(
    job: Job,
    spaces: Spaces,
    words: np.ndarray,
    *,
    k: Positive = 1000,
    neighbours_over: Whole = 100,
    targets_over: Whole = 200,
    full_size: Whole = 20_000_000,
) -> Scores:
    """The share of a word's `k` nearest neighbours that differ between the periods.

    Neighbours and targets must occur more often than their cut-offs in each period. These shrink
    for periods under `full_size` words, and `k` to a tenth of the candidates; 0 keeps all three.
    """
    from semasia.methods.static.neighbourhood import neighbour_turnover

    neighbours_over = scaled_cut(job, "measure.neighbours_over", neighbours_over, full_size, 5)
    targets_over = scaled_cut(job, "measure.targets_over", targets_over, full_size, 10)
    among = spaces.shared(neighbours_over + 1)
    most = max(len(among) // _CANDIDATES_PER_NEIGHBOUR if full_size else len(among) - 1, 1)
    if most < k:
        job.remark(
            f"measure.k was lowered from {k:,} to {most:,}, since only {len(among):,} words are "
            "frequent enough to be neighbours."
        )
    return _scores(
        spaces,
        words,
        lambda earlier, later, ids: neighbour_turnover(earlier, later, ids, among, min(k, most)),
        _NO_NEIGHBOURS,
        targets_over + 1,
    )


@part("measure", "reference-divergence", takes=[WORD_VECTORS])
def reference_divergence(
    job: Job,
    spaces: Spaces,
    words: np.ndarray,
    *,
    references: Positive = 100,
    draws: Positive = 10,
    pool: Positive = 5000,
) -> Scores:
    """The KL divergence of a word's cosines to `references` of the `pool` most frequent words."""
    from semasia.methods.static.neighbourhood import reference_divergence

    shared = spaces.shared()
    among = shared[np.argsort(-spaces.counts[:, shared].min(axis=0), kind="stable")[:pool]]

    def measure(earlier: Any, later: Any, ids: np.ndarray) -> np.ndarray:
        return reference_divergence(earlier, later, ids, among, references, draws, job.seed)

    return _scores(spaces, words, measure, _NO_NEIGHBOURS)


@part("measure", "symmetric-kl", takes=[VARIANCES])
def symmetric_kl(job: Job, spaces: Spaces, words: np.ndarray) -> Scores:
    """The mean of the two KL divergences between a word's Gaussians."""
    from semasia.methods.static.profiles import symmetric_kl

    def measure(earlier: Any, later: Any, ids: np.ndarray) -> np.ndarray:
        variances = [space.variances[space.rows(ids)] for space in (earlier, later)]
        return symmetric_kl([earlier.take(ids), later.take(ids)], variances)

    return _scores(spaces, words, measure, TOO_RARE)


@part("measure", "entropy-difference", takes=[SPARSE])
def entropy_difference(job: Job, spaces: Spaces, words: np.ndarray) -> Scores:
    """The absolute difference, in bits, in the entropy of a word's contexts."""
    from semasia.methods.static.profiles import entropy

    return _scores(
        spaces,
        words,
        lambda earlier, later, ids: np.abs(entropy(earlier.take(ids)) - entropy(later.take(ids))),
        "no contexts to compare",
    )


@part("measure", "sense-graph", takes=[SPARSE])
def sense_graph(
    job: Job,
    spaces: Spaces,
    words: np.ndarray,
    *,
    contexts: Positive = 100,
    curvature: Share = 0.5,
    jaccard: Share = 0.1,
) -> Scores:
    """The share of a word's clustered `contexts` whose cluster has no match in the other period."""
    from semasia.methods.static.profiles import graph_senses, unmatched_share

    def measure(earlier: Any, later: Any, ids: np.ndarray) -> np.ndarray:
        shares = np.empty(len(ids))
        for row, word in enumerate(ids):
            then, now = (graph_senses(s, word, contexts, curvature) for s in (earlier, later))
            shares[row] = unmatched_share(then, now, jaccard)
        return shares

    return _scores(spaces, words, measure, "no sense found")


def _ensemble_takes(settings: Mapping[str, Any]) -> list[Trait]:
    """Word vectors, and whatever its members take."""
    members = PARTS["measure"].keys() - {"ensemble"}
    kinds = [WORD_VECTORS]
    for name in settings["of"] or [""]:
        if name not in members:
            raise unknown("measure in measure.of", name, members)
        kinds += Step("measure", name, PARTS["measure"][name], {}).takes
    return kinds


@part("measure", "ensemble", takes=_ensemble_takes)
def ensemble(
    job: Job,
    spaces: Spaces,
    words: np.ndarray,
    *,
    of: tuple[str, ...] = ("cosine", "frequency-ratio", "mapped-neighbourhood"),
) -> Scores:
    """The mean of a word's percentiles in the shared vocabulary, by several measures' defaults."""
    from semasia.methods.static.profiles import percentiles

    everything = np.union1d(spaces.shared(), words).astype(np.int32)
    asked, population = np.searchsorted(everything, words), spaces.have(everything)
    ranks = []
    for name in of:
        scores = PARTS["measure"][name](job, spaces, everything)
        values = np.asarray(getattr(scores, "values", scores), float)
        ranks.append(percentiles(values[asked], values[population]))
    return Scores(np.mean(ranks, axis=0))
