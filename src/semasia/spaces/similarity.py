"""Cosines: between a word's vectors in two aligned spaces, and among the words of one space."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from semasia.spaces.space import Matrix, Space, positions, row_norms, unit_rows
from semasia.support.parallel import checkpoint

_BLOCK_CELLS = 1 << 22


def cosine_distance(earlier: Matrix, later: Matrix) -> NDArray[np.float64]:
    """1 - cosine of each pair of rows, dense or sparse: from 0 to 2, or NaN for a zero row.

    >>> cosine_distance(np.array([[1.0, 0], [0, 0]]), np.array([[0, 2.0], [1, 1]]))
    array([ 1., nan])
    """
    earlier, later = earlier.astype(np.float64), later.astype(np.float64)
    lengths = row_norms(earlier) * row_norms(later)
    lengths[lengths == 0] = np.nan
    return np.clip(1 - (earlier * later).sum(axis=1) / lengths, 0, 2)


def word_distances(earlier: Space, later: Space, ids: ArrayLike) -> NDArray[np.float64]:
    """The cosine distance of each word; NaN where either space lacks it."""
    first, second = earlier.rows(ids), later.rows(ids)
    both = (first >= 0) & (second >= 0)
    distances = np.full(len(both), np.nan)
    distances[both] = cosine_distance(earlier.vectors[first[both]], later.vectors[second[both]])
    return distances


def cosine_blocks(space: Space, ids: ArrayLike, among: NDArray[np.int32]) -> Iterator[np.ndarray]:
    """Cosines of `ids` (rows, a block at a time) with the ascending ids `among` (columns).

    All must have a vector. A word's cosine with itself is -inf, so it is never its own neighbour.
    """
    ids = np.asarray(ids)
    candidates = unit_rows(space.take(among))
    step = max(_BLOCK_CELLS // max(len(among), space.vectors.shape[1], 1), 1)
    for start in range(0, len(ids), step):
        checkpoint()
        words = ids[start : start + step]
        block = unit_rows(space.take(words))
        if sparse.issparse(block):
            cosines = np.ascontiguousarray((candidates @ block.T.toarray()).T)
        else:
            cosines = block @ candidates.T
        own = positions(among, words)
        cosines[own >= 0, own[own >= 0]] = -np.inf
        yield cosines


def highest(cosines: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's `k` highest values, in no order; never all of its columns."""
    width = cosines.shape[1]
    k = min(k, width - 1)
    if k <= 0:
        return np.empty((len(cosines), 0), np.int64)
    return np.argpartition(cosines, width - k, axis=1)[:, width - k :].copy()


def nearest(
    space: Space, ids: ArrayLike, k: int, among: NDArray[np.int32] | None = None
) -> NDArray[np.int32]:
    """For each word, the ids of up to `k` other words, nearest first."""
    among = space.ids if among is None else among
    found = [np.empty((0, max(min(k, len(among) - 1), 0)), np.int32)]
    for cosines in cosine_blocks(space, ids, among):
        columns = np.sort(highest(cosines, k), axis=1)
        order = np.argsort(-np.take_along_axis(cosines, columns, 1), axis=1, kind="stable")
        found.append(among[np.take_along_axis(columns, order, 1)])
    return np.concatenate(found)
