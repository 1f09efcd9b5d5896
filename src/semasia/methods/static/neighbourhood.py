"""Measures that compare a word's neighbours in two spaces, which mostly need no alignment.

Each takes words that have a vector in both spaces, and draws neighbours from `among`: ascending
ids that do too.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from semasia.spaces.similarity import (
    cosine_blocks,
    cosine_distance,
    highest,
    nearest,
    word_distances,
)
from semasia.spaces.space import Space
from semasia.support.hashing import generator

Ids = NDArray[np.int32]
Values = NDArray[np.float64]


def local_neighbourhood(earlier: Space, later: Space, ids: Ids, among: Ids, k: int = 25) -> Values:
    """The cosine distance between a word's cosines, then and now, to its neighbours of either time.

    Hamilton, Leskovec & Jurafsky (2016), "Cultural Shift or Linguistic Drift?".
    """
    return _on_neighbours(earlier, later, ids, among, k, lambda a, b, _: cosine_distance(a, b))


def neighbour_shift(earlier: Space, later: Space, ids: Ids, among: Ids, k: int = 25) -> Values:
    """The mean absolute change in a word's distance to its neighbours of either time."""
    return _on_neighbours(
        earlier, later, ids, among, k, lambda a, b, sizes: np.abs(a - b).sum(axis=1) / sizes
    )


def neighbour_turnover(earlier: Space, later: Space, ids: Ids, among: Ids, k: int) -> Values:
    """The share of a word's `k` nearest neighbours that it did not keep (Gonen et al. 2020)."""
    k = min(k, len(among) - 1)
    return _on_neighbours(earlier, later, ids, among, k, lambda a, b, sizes: sizes / k - 1)


def move(earlier: Space, later: Space, ids: Ids, among: Ids, k: int, weight: float) -> Values:
    """1 - the "move" of Belotti et al. (2020), in aligned spaces.

    That is `weight` times the cosine distance, and the rest of the local neighbourhood's.
    """
    local = local_neighbourhood(earlier, later, ids, among, k)
    return weight * word_distances(earlier, later, ids) + (1 - weight) * local


def mapped_neighbourhood(earlier: Space, later: Space, ids: Ids, among: Ids, k: int = 10) -> Values:
    """The cosine distance between the means of each period's neighbours, in aligned spaces."""
    sums = []
    for space in (earlier, later):
        total = np.zeros((len(ids), space.vectors.shape[1]), np.float32)
        for rank in nearest(space, ids, k, among).T:
            total += space.take(rank)
        sums.append(total)
    return cosine_distance(*sums)


def reference_divergence(
    earlier: Space, later: Space, ids: Ids, among: Ids, references: int, draws: int, seed: int
) -> Values:
    """KL divergence of the softmax of a word's cosines to reference words, averaged over draws.

    After Asgari, Ringlstetter & Schütze (2020).
    """
    if len(among) < 3 or not len(ids):
        return np.full(len(ids), np.nan)
    random = generator("references", seed)
    total = np.zeros(len(ids))
    for _ in range(draws):
        drawn = np.sort(random.choice(among, min(max(references, 3), len(among)), replace=False))
        then, now = (
            log_softmax(np.concatenate([*cosine_blocks(space, ids, drawn)]).astype(float), axis=1)
            for space in (earlier, later)
        )
        others = np.isfinite(then)
        total += (np.exp(then) * np.subtract(then, now, np.zeros_like(then), where=others)).sum(1)
    return total / draws


def _on_neighbours(
    earlier: Space,
    later: Space,
    ids: Ids,
    among: Ids,
    k: int,
    score: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray],
) -> Values:
    """`score` of the cosines to the union of both periods' neighbours, and the union's size.

    Rows are of equal length: a neighbour of both periods has zeros in its second place.
    """
    if len(among) < 2 or not len(ids):
        return np.full(len(ids), np.nan)
    scores = []
    blocks = (cosine_blocks(space, ids, among) for space in (earlier, later))
    for then, now in zip(*blocks, strict=True):
        united = np.sort(np.hstack([highest(then, k), highest(now, k)]), axis=1)
        fresh = np.diff(united, axis=1, prepend=-1) > 0
        a, b = (np.take_along_axis(cosines, united, 1) * fresh for cosines in (then, now))
        scores.append(score(a, b, fresh.sum(axis=1)))
    return np.concatenate(scores, dtype=np.float64)
