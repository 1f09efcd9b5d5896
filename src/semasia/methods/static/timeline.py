"""Timelines of word vectors: a change point in each word's distance from its first vector."""

import numpy as np

from semasia.corpus.periods.selection import FEWEST_PERIODS
from semasia.engine.job import Job, TimelineScores
from semasia.engine.word_vectors import Spaces
from semasia.support.hashing import generator

_LEVEL = 0.05
_FEWEST_TO_TEST = 8  # of the orders of six values, one in twenty is as extreme as any
_REFERENCE_WORDS, _FEWEST_REFERENCE_WORDS = 2_000, 20


def cosine_over_time(job: Job, spaces: Spaces, words: np.ndarray) -> TimelineScores:
    """The largest rise of the mean distance, tested by permuting the periods."""
    from scipy.stats import false_discovery_control

    from semasia.statistics.change_points import mean_shift

    corpus, chronology = job.corpus, job.chronology
    assert chronology
    kept = np.flatnonzero(~chronology.small)
    if len(kept) < _FEWEST_TO_TEST:
        job.notes.append(
            f"{job.recipe} tests a change point by permuting periods, and with fewer than "
            f"{_FEWEST_TO_TEST} none can reach p < {_LEVEL}. Use shorter periods, or the default "
            "recipe, which permutes documents."
        )
    distances = _from_first(spaces, words)
    # A small period makes every vector noisy, and that is no change in any one word.
    reference = spaces.shared()[:_REFERENCE_WORDS]
    typical = np.zeros(len(kept))
    if spaces.tagged is None and len(reference) >= _FEWEST_REFERENCE_WORDS:
        typical = np.nan_to_num(np.median(_from_first(spaces, reference), axis=0))

    score, p, later, low, high = np.full((5, len(words)), np.nan)
    extents = [chronology.extents[place] for place in chronology.places[kept]]
    for row, word in enumerate(words):
        seen = np.flatnonzero(~np.isnan(distances[row]))
        if len(seen) >= FEWEST_PERIODS:
            seen = seen[1:]
            random = generator("mean shift", job.seed, corpus.vocabulary[word])
            cut, score[row], p[row] = mean_shift((distances[row] - typical)[seen], random)
            later[row] = kept[seen[cut]]
            low[row], high[row] = extents[seen[cut - 1]].first, extents[seen[cut]].last
    q, known = np.full(len(p), np.nan), ~np.isnan(p)
    q[known] = false_discovery_control(p[known]) if known.any() else []
    changed = p < _LEVEL
    starts = np.array([chronology.extents[place].first for place in chronology.places])
    years = {"year": starts[np.nan_to_num(later).astype(int)], "year_low": low, "year_high": high}
    columns = {"p": p, "q": q} | {k: np.where(changed, v, np.nan) for k, v in years.items()}
    job.remark(
        f"Changed means p < {_LEVEL}, which one unchanged word in twenty reaches by chance; "
        "q allows for the number of words."
    )
    paths = np.full((len(words), 3, len(corpus.periods)), np.nan)
    paths[:, 0, kept] = distances
    reason, labels = f"no vector in {FEWEST_PERIODS} periods", changed.astype(float)
    return TimelineScores(score, reason, columns, later=later, paths=paths, labels=labels)


def _from_first(spaces: Spaces, words: np.ndarray) -> np.ndarray:
    """Shaped (words, periods): the cosine distance from the first vector that the word has."""
    from semasia.spaces.similarity import word_distances

    present = np.stack([space.rows(words) >= 0 for space in spaces.periods], axis=1)
    distances = np.full(present.shape, np.nan)
    firsts = present.argmax(axis=1)
    for first in np.unique(firsts):
        rows = firsts == first
        for number, space in enumerate(spaces.periods):
            distances[rows, number] = word_distances(spaces.periods[first], space, words[rows])
    return distances.round(9)
