"""Dynamic Word2Vec (Yao et al. 2018): all periods' PPMI matrices factorised together."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from semasia.spaces.ppmi import truncated_svd
from semasia.spaces.space import Matrix, Space, positions
from semasia.support.parallel import checkpoint


def dynamic_word2vec(
    associations: Sequence[Space],
    *,
    dim: int = 50,
    ridge: float = 10,
    symmetry: float = 100,
    smoothness: float = 50,
    passes: int = 5,
) -> list[Space]:
    """One space per period from its PPMI space."""
    ids = reduce(np.union1d, (space.ids for space in associations))
    matrices = [_square(space, ids) for space in associations]
    words, _ = factorise(matrices, dim, ridge, symmetry, smoothness, passes)
    return [
        Space(space.ids, vectors[positions(ids, space.ids)])
        for space, vectors in zip(associations, words, strict=True)
    ]


def factorise(
    matrices: Sequence[Matrix],
    dim: int,
    ridge: float,
    symmetry: float,
    smoothness: float,
    passes: int,
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """U and W per period, by alternating least squares from the SVD of the mean matrix.

    The loss sums |Y - U Wᵀ|² + symmetry |U - W|² + ridge (|U|² + |W|²) over periods, and
    smoothness (|U - U before|² + |W - W before|²).
    """
    left, values, right = truncated_svd(
        sum(matrices[1:], matrices[0]) * np.float32(1 / len(matrices)), dim
    )
    words, contexts = ([side * np.sqrt(values)] * len(matrices) for side in (left, right))
    for _ in range(passes):
        for now, matrix in enumerate(matrices):
            beside = [other for other in (now - 1, now + 1) if 0 <= other < len(matrices)]
            for free, fixed, fitted in ((words, contexts, matrix), (contexts, words, matrix.T)):
                checkpoint()
                gram = (fixed[now].T @ fixed[now]).astype(np.float64)
                gram += (ridge + symmetry + smoothness * len(beside)) * np.eye(dim)
                pull = fitted @ fixed[now] + symmetry * fixed[now]
                pull += smoothness * sum(free[other] for other in beside)
                free[now] = pull @ np.linalg.pinv(gram).astype(np.float32)
    return words, contexts


def _square(space: Space, ids: NDArray[np.int32]) -> Matrix:
    """The space's matrix with `ids` as both its rows and its columns."""
    sizes = np.zeros(len(ids) + 1, space.vectors.indptr.dtype)
    sizes[positions(ids, space.ids) + 1] = np.diff(space.vectors.indptr)
    narrow = space.vectors[:, ids]
    parts = narrow.data, narrow.indices, np.cumsum(sizes, dtype=sizes.dtype)
    return sparse.csr_array(parts, shape=(len(ids), len(ids)))
