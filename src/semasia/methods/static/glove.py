"""GloVe (Pennington, Socher & Manning 2014): word and context vectors fitted to log counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semasia.spaces.simd import (
    LANES,
    fma,
    inline,
    kernel,
    load,
    matrix,
    pointer,
    prefetch,
    splat,
    sqrt,
    store,
    total,
)
from semasia.spaces.space import Space, positions, row_table
from semasia.support import resuming
from semasia.support.errors import SemasiaError
from semasia.support.hashing import generator
from semasia.support.parallel import checkpoint
from semasia.support.progress import progress

_PAIR = np.dtype([("word", "i4"), ("context", "i4"), ("log", "f4"), ("weight", "f4")])
_SLICE = 1 << 17
_AHEAD = 4


@dataclass(frozen=True, eq=False)
class Glove:
    """A fitted model. The first axis of each array tells words from contexts."""

    ids: NDArray[np.int32]
    vectors: NDArray[np.float32]
    biases: NDArray[np.float32]

    @property
    def space(self) -> Space:
        """Each word's two vectors added up."""
        return Space(self.ids, self.vectors.sum(axis=0))


def glove(
    counts: Space,
    seed: int,
    *,
    dim: int,
    epochs: int,
    rate: float = 0.05,
    cap: float = 100,
    start: Glove | None = None,
    label: str = "Training",
) -> Glove:
    """Minimise Σ min(1, count / cap)^0.75 (word · context + biases - log count)² by AdaGrad.

    Words that `start` knows begin with its parameters.
    """
    random = generator("glove", seed)
    size = len(counts.ids)
    pairs = _shuffled_pairs(counts, cap, random)
    # A row's sums of squared steps lie right after it, since the two are always read together.
    padded = matrix(4 * size, dim)
    vectors = padded.reshape(2, size, 2, padded.shape[1])
    biases = np.zeros((2, size, 2), np.float32)
    vectors[:, :, 1] = biases[:, :, 1] = 1
    vectors[:, :, 0, :dim] = (random.random((2, size, dim), np.float32) - 0.5) / dim
    if start is not None:
        known = positions(start.ids, counts.ids)
        vectors[:, known >= 0, 0, :dim] = start.vectors[:, known[known >= 0]]
        biases[:, known >= 0, 0] = start.biases[:, known[known >= 0]]
    with progress(label, epochs * len(pairs), "pairs") as bar:
        orders = [random.permutation(np.arange(0, len(pairs), _SLICE)) for _ in range(epochs)]
        for epoch in resuming.epochs(epochs, (vectors, biases)):
            bar.update(epoch * len(pairs) - bar.n)
            for first in orders[epoch]:
                checkpoint()
                some = pairs[first : first + _SLICE]
                _descend(some, vectors, biases, np.float32(rate))
                bar.update(len(some))
    if not np.isfinite(vectors).all():
        raise SemasiaError(f"GloVe diverged at the learning rate {rate:g}. Set a lower space.rate.")
    return Glove(counts.ids, vectors[:, :, 0, :dim].copy(), biases[:, :, 0].copy())


def _shuffled_pairs(counts: Space, cap: float, random: np.random.Generator) -> np.ndarray:
    cells = counts.vectors
    pairs = np.empty(cells.nnz, _PAIR)
    pairs["word"] = np.repeat(np.arange(len(counts.ids), dtype=np.int32), np.diff(cells.indptr))
    pairs["context"] = row_table(counts.ids, cells.shape[1])[cells.indices]
    pairs["log"] = np.log(cells.data)
    pairs["weight"] = np.minimum(cells.data / cap, 1) ** 0.75
    random.shuffle(pairs.view(np.complex128))  # NumPy shuffles plain items far faster than records
    return pairs


@inline
def _adagrad(floats: Any, place: int, width: int, value: Any, step: Any) -> None:
    squares = load(floats, place + width)
    store(floats, place, value - step / sqrt(squares))
    store(floats, place + width, fma(step, step, squares))


@kernel
def _descend(pairs: np.ndarray, vectors: np.ndarray, biases: np.ndarray, rate: np.float32) -> None:
    _, size, _, width = vectors.shape
    floats = pointer(vectors)
    for index in range(len(pairs)):
        pair, upcoming = pairs[index], pairs[min(index + _AHEAD, len(pairs) - 1)]
        word, context = pair.word * 2 * width, (size + pair.context) * 2 * width
        products = splat(0)
        for column in range(0, width, LANES):
            products = fma(load(floats, word + column), load(floats, context + column), products)
        error = total(products) + biases[0, pair.word, 0] + biases[1, pair.context, 0] - pair.log
        step = rate * pair.weight * error
        for column in range(0, width, LANES):
            for row in (np.int64(upcoming.word), size + upcoming.context):
                prefetch(floats, row * 2 * width + column)
                prefetch(floats, row * 2 * width + width + column)
            a, b = load(floats, word + column), load(floats, context + column)
            _adagrad(floats, word + column, width, a, splat(step) * b)
            _adagrad(floats, context + column, width, b, splat(step) * a)
        for side, own in ((0, pair.word), (1, pair.context)):
            biases[side, own, 0] -= step / np.sqrt(biases[side, own, 1])
            biases[side, own, 1] += step * step
