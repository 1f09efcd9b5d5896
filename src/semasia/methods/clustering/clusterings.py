"""Parts of the senses stage: the ways in which published systems cluster a word's uses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta
from threadpoolctl import threadpool_limits

from semasia.corpus.periods.targets import find_targets
from semasia.corpus.text.lemmas import can_lemmatise, lemmatise
from semasia.encoders.context import Context
from semasia.encoders.sampling import Uses
from semasia.engine.job import TOO_RARE, Job
from semasia.engine.registry import Positive, Share, Trait, Whole, part
from semasia.engine.use_vectors import ENCODED, USE_VECTORS, EncodedUses, UseVectors
from semasia.spaces.collocates import context_words
from semasia.support.errors import SemasiaError, require
from semasia.support.hashing import digest, generator
from semasia.support.progress import progress

Method = Callable[[list[np.ndarray], int], np.ndarray]
"""From each period's vectors and a seed to a label for every use, all periods in a row."""

Sizes = Annotated[tuple[Positive, ...], Meta(min_length=1)]
Precision = Annotated[float, Meta(gt=0)]

TWO_TO_TEN = tuple(range(2, 11))
_STOP_WORDS = 100


class Clustered(NamedTuple):
    """One word. Both lists have an entry per period."""

    positions: list[np.ndarray]
    labels: list[np.ndarray]
    """-1 is noise."""
    failure: str = ""
    """Why there are no labels."""


@dataclass(frozen=True, eq=False)
class Clusters:
    """Clusters words when they are asked for."""

    each: Callable[[np.ndarray], Iterator[Clustered]]
    use_vectors: UseVectors | None = None
    """What was clustered, from which `explain` finds its senses."""


CLUSTERS = Trait(
    "clusters of uses",
    "Add a part such as --set senses=scan.",
    lambda given: isinstance(given, Clusters),
)


def clustered(positions: list[np.ndarray], label: Callable[[], np.ndarray]) -> Clustered:
    """A word's clusters as `label` gives them, or the reason why it cannot."""
    from semasia.methods.clustering.algorithms import NoClusters

    if not all(map(len, positions)):
        return Clustered(positions, [], TOO_RARE)
    try:
        # scikit-learn's threads would add up in another order from run to run.
        with threadpool_limits(1, "openmp"):
            labels = label()
    except NoClusters as reason:
        return Clustered(positions, [], str(reason))
    return Clustered(positions, np.split(labels, np.cumsum(list(map(len, positions)))[:-1]))


def clusters_by(job: Job, use_vectors: UseVectors, method: Method) -> Clusters:
    """Apply a clustering to each word's use vectors."""

    def each(words: np.ndarray) -> Iterator[Clustered]:
        for word, uses in zip(words, use_vectors.each(words), strict=True):
            positions, vectors = map(list, zip(*uses, strict=True))
            yield clustered(positions, partial(method, vectors, seed_for(job, word)))

    return Clusters(each, use_vectors)


def seed_for(job: Job, word: int) -> int:
    """A seed that does not depend on the other words."""
    return int(generator("clusters", job.seed, job.corpus.vocabulary[word]).integers(2**31))


def _joined(periods: list[np.ndarray], standardise: bool) -> np.ndarray:
    from semasia.methods.clustering.algorithms import standardised

    vectors = np.concatenate(periods)
    return standardised(vectors) if standardise else vectors


@part("senses", "k-means", takes=[USE_VECTORS], gives=[CLUSTERS])
def k_means(
    job: Job,
    use_vectors: UseVectors,
    *,
    k: Sizes = TWO_TO_TEN,
    standardise: bool = False,
    joint: bool = True,
) -> Clusters:
    """k-means++ with the `k` of best silhouette; unless `joint`, per period and then paired."""
    from semasia.methods.clustering import algorithms

    def method(periods: list[np.ndarray], seed: int) -> np.ndarray:
        vectors = _joined(periods, standardise)
        if joint:
            return algorithms.k_means(vectors, k, seed)
        return algorithms.k_means_apart(np.split(vectors, [len(periods[0])]), k, seed)

    return clusters_by(job, use_vectors, method)


@part("senses", "affinity-propagation", takes=[USE_VECTORS], gives=[CLUSTERS])
def affinity_propagation(
    job: Job,
    use_vectors: UseVectors,
    *,
    standardise: bool = False,
    damping: Annotated[float, Meta(ge=0.5, lt=1)] = 0.5,
    iterations: Positive = 200,
) -> Clusters:
    """Affinity propagation, which finds the number of clusters itself."""
    from semasia.methods.clustering import algorithms

    def method(periods: list[np.ndarray], seed: int) -> np.ndarray:
        vectors = _joined(periods, standardise)
        return algorithms.affinity_propagation(vectors, damping, iterations, seed)

    return clusters_by(job, use_vectors, method)


@part("senses", "agglomerative", takes=[USE_VECTORS], gives=[CLUSTERS])
def agglomerative(
    job: Job,
    use_vectors: UseVectors,
    *,
    k: Sizes = TWO_TO_TEN,
    linkage: Literal["ward", "average"] = "ward",
) -> Clusters:
    """Ward's method, or average linkage on cosines, cut at the `k` of best silhouette."""
    from semasia.methods.clustering import algorithms

    return clusters_by(
        job,
        use_vectors,
        lambda periods, _: algorithms.agglomerative(np.concatenate(periods), k, linkage),
    )


@part("senses", "block-model", takes=[USE_VECTORS], gives=[CLUSTERS])
def block_model(job: Job, use_vectors: UseVectors, *, most: Positive = 8) -> Clusters:
    """A weighted stochastic block model of the uses' cosine distances, with blocks by BIC."""
    from semasia.methods.clustering import blocks

    return clusters_by(
        job,
        use_vectors,
        lambda periods, seed: blocks.block_model(np.concatenate(periods), most, seed),
    )


@part("senses", "reduced", takes=[USE_VECTORS], gives=[CLUSTERS])
def reduced(
    job: Job,
    use_vectors: UseVectors,
    *,
    autoencoder: Whole = 0,
    reduction: Literal["umap", "pca"] = "umap",
    dim: Positive = 10,
    neighbours: Annotated[int, Meta(ge=2)] = 5,
    clustering: Literal["hdbscan", "mixture"] = "hdbscan",
    least_share: Share = 0.04,
    components: Positive = 3,
) -> Clusters:
    """An `autoencoder` of that width if any, UMAP or PCA, then HDBSCAN or a Gaussian mixture."""
    from semasia.methods.clustering import algorithms

    if reduction == "umap":
        require("umap", "umap", purpose="Reducing use vectors with UMAP")

    def method(periods: list[np.ndarray], seed: int) -> np.ndarray:
        vectors = np.concatenate(periods)
        if autoencoder:
            vectors = algorithms.autoencoded(vectors, autoencoder, seed)
        if reduction == "umap":
            vectors = algorithms.by_umap(vectors, dim, neighbours, seed)
        else:
            vectors = algorithms.by_pca(vectors, dim)
        if clustering == "hdbscan":
            return algorithms.dense_regions(vectors, least_share)
        return algorithms.gaussian_mixture(vectors, components, 1e-3, seed)

    return clusters_by(job, use_vectors, method)


@part("senses", "scan", gives=[CLUSTERS])
def scan(
    job: Job,
    _: Any,
    *,
    senses: Positive = 8,
    window: Positive = 5,
    sense_precision: Precision = 4.0,
    word_precision: Precision = 10.0,
    uses: Positive = 500,
    iterations: Positive = 50,
) -> Clusters:
    """Each snippet draws one of `senses` word distributions, which drift between the periods."""
    from semasia.methods.clustering import scan as model

    periods = job.corpus.periods
    stop_words = min(_STOP_WORDS, len(job.corpus.vocabulary) // 200)  # ids fall with frequency

    def each(words: np.ndarray) -> Iterator[Clustered]:
        with progress("Fitting senses", len(words)) as bar:
            for word, *places in zip(words, *(p.uses(words) for p in periods), strict=True):
                random = np.random.default_rng(seed_for(job, word))
                drawn = [np.sort(random.permutation(at)[:uses]) for at in places]
                snippets = [
                    context_words(*pair, window) for pair in zip(periods, drawn, strict=True)
                ]
                snippets = [np.where((s < stop_words) | (s == word), -1, s) for s in snippets]
                precisions = sense_precision, word_precision
                fit = partial(model.scan, snippets, senses, precisions, iterations, random)
                yield clustered(drawn, fit)
                bar.update()

    return Clusters(each)


@part("senses", "dictionary", takes=[ENCODED], gives=[CLUSTERS])
def dictionary(job: Job, use_vectors: EncodedUses, *, examples: str = "") -> Clusters:
    """Each use takes the sense whose mean example is nearest; `examples` is a table of them."""
    from semasia.methods.clustering.algorithms import nearest
    from semasia.reading.sense_tables import read_examples

    if not examples:
        raise SemasiaError(
            "This recipe needs dictionary examples. Add --set senses.examples=FILE, a table with "
            "the columns word, sense and example."
        )
    lang = job.corpus.matching.lang
    lemma_of = partial(lemmatise, lang=lang or "") if can_lemmatise(lang) else str
    listed = read_examples(Path(examples).expanduser(), lemma_of)
    job.revisions["examples"] = digest(listed)[:12]
    senses: dict[int, dict[str, list[Context]]] = {}
    ids = find_targets(job.corpus, (row.word for row in listed), [])
    for word, row in zip(ids.tolist(), listed, strict=True):
        use = Context(row.before, row.target, row.after)
        senses.setdefault(word, {}).setdefault(row.sense, []).append(use)

    def label(word: int, uses: list[Uses]) -> np.ndarray:
        # A use whose target the tokenizer drops is NaN, and adds nothing to its sense's direction.
        sums = [
            np.nansum(use_vectors.examples(word, found), axis=0) for found in senses[word].values()
        ]
        return nearest(np.concatenate([part.vectors for part in uses]), np.stack(sums))

    def each(words: np.ndarray) -> Iterator[Clustered]:
        encoded = use_vectors.each(np.array([word for word in words if word in senses], int))
        for word in words:
            if word in senses:
                uses = next(encoded)
                yield clustered([part.positions for part in uses], partial(label, word, uses))
            else:
                yield Clustered([], [], "no dictionary examples")

    return Clusters(each, use_vectors)
