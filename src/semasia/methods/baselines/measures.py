"""Parts: the measures on a word's own counts, which need no vectors."""

import numpy as np

from semasia.engine.job import Job, Scores
from semasia.engine.registry import Positive, part
from semasia.support.errors import SemasiaError


@part("measure", "frequency-difference")
def frequency_difference(
    job: Job, _: object, words: np.ndarray, *, relative: bool = True
) -> Scores:
    """The absolute difference in frequency: as a share of each period's words, or in raw counts."""
    counts = job.corpus.counts
    earlier, later = counts[:, words] / (counts.sum(axis=1, keepdims=True) if relative else 1)
    return Scores(np.abs(later - earlier))


@part("measure", "constant")
def constant(job: Job, _: object, words: np.ndarray) -> Scores:
    """0 for every word, so no ranking."""
    return Scores(np.zeros(len(words)))


@part("measure", "frequency-ratio")
def frequency_ratio(job: Job, _: object, words: np.ndarray) -> Scores:
    """(earlier - later) / (earlier + later) of the relative frequencies: high if a word faded."""
    counts = job.corpus.counts
    earlier, later = counts[:, words] / counts.sum(axis=1, keepdims=True)
    return Scores((earlier - later) / (earlier + later))


@part("measure", "tag-profile")
def tag_profile(job: Job, _: object, words: np.ndarray, *, top: Positive = 4) -> Scores:
    """Euclidean + Manhattan + cosine distance between a word's shares of its `top` tags."""
    stores = job.corpus.source.stores
    if any("tag" not in store.layers for store in stores):
        raise SemasiaError(
            "The measure tag-profile needs parts of speech, and this corpus has none. Tag the "
            "texts, with UDPipe or Stanza for example, and give the CoNLL-U or vertical files."
        )
    names = sorted({name for store in stores for name in store.types["tag"]})
    profiles = np.zeros((2, len(words), len(names)))
    for period, profile in zip(job.corpus.periods, profiles, strict=True):
        uses = period.uses(words)
        rows = np.repeat(np.arange(len(words)), [len(positions) for positions in uses])
        numbers, tokens = period.tokens(np.concatenate(uses))
        for number, store in enumerate(stores):
            tags = store.ids["tag"][tokens[numbers == number]]
            columns = np.array([names.index(name) for name in store.types["tag"]], np.int64)
            np.add.at(profile, (rows[numbers == number][tags >= 0], columns[tags[tags >= 0]]), 1)
    return Scores(tag_distance(profiles[0], profiles[1], top), "untagged in a period")


def tag_distance(earlier: np.ndarray, later: np.ndarray, top: int = 4) -> np.ndarray:
    """Euclidean + Manhattan + cosine distance between a word's shares of its commonest tags.

    Inputs count each word's uses under each part of speech. Angel et al. (2020).
    """
    from semasia.spaces.similarity import cosine_distance

    shares = [tags / np.maximum(tags.sum(axis=1, keepdims=True), 1) for tags in (earlier, later)]
    commonest = np.argsort(-(shares[0] + shares[1]), axis=1, kind="stable")[:, :top]
    then, now = (np.take_along_axis(share, commonest, 1) for share in shares)
    gap = np.abs(then - now)
    return np.linalg.norm(gap, axis=1) + gap.sum(axis=1) + cosine_distance(then, now)
