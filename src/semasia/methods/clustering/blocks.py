"""A weighted stochastic block model of a complete graph, with a Gaussian per pair of blocks."""

import numpy as np

from semasia.methods.clustering.algorithms import k_means
from semasia.spaces.space import unit_rows

_SWEEPS = 20
_LEAST_VARIANCE = 1e-3  # as a share of the variance of all weights


def block_model(vectors: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The uses' blocks in the graph of their cosine distances; 1 to `most` blocks, by BIC."""
    unit = unit_rows(vectors.astype(float))
    weights = 1 - unit @ unit.T
    np.fill_diagonal(weights, 0)
    edges = len(unit) * (len(unit) - 1) / 2

    def bic(blocks: "Blocks") -> float:
        size = np.count_nonzero(blocks.sizes)
        return size * (size + 1) * np.log(max(edges, 1)) - 2 * blocks.likelihood()

    starts = (k_means(unit, [size], seed, starts=1) for size in range(1, most + 1))
    return min((Blocks(weights, labels).improved() for labels in starts), key=bic).labels


class Blocks:
    """A partition, with the sums from which its likelihood follows."""

    def __init__(self, weights: np.ndarray, labels: np.ndarray) -> None:
        self.labels = labels.copy()
        members = np.eye(labels.max() + 1)[labels]
        self.sizes = members.sum(axis=0)
        self._powers = np.stack([weights, weights**2])
        self._to_blocks = self._powers @ members
        """Per power and node, the sum of its weights to each block."""
        self._sums = members.T @ self._to_blocks
        self._floor = max(_LEAST_VARIANCE * weights.var(), 1e-12)

    def likelihood(self) -> float:
        """The log likelihood at the best means and variances, less a constant."""
        return _likelihood(self._sums, self.sizes, self._floor)

    def improved(self) -> "Blocks":
        """Move one node at a time to a block that fits it better, while the likelihood rises."""
        best = self.likelihood()
        for _ in range(_SWEEPS):
            before = best
            wanted = self._best_blocks()
            for node in np.flatnonzero(wanted != self.labels).tolist():
                home = self.labels[node]
                self._move(node, wanted[node])
                if (moved := self.likelihood()) > best:
                    best = moved
                else:
                    self._move(node, home)
            if best == before:
                break
        return self

    def _best_blocks(self) -> np.ndarray:
        _, means, variances = _moments(self._sums, self.sizes, self._floor)
        others = self.sizes - np.eye(len(self.sizes))[self.labels]
        costs = (
            self._to_blocks[1] @ (1 / variances)
            - 2 * self._to_blocks[0] @ (means / variances)
            + others @ (means**2 / variances + np.log(variances))
        )
        return np.where(self.sizes > 0, costs, np.inf).argmin(axis=1)

    def _move(self, node: int, block: int) -> None:
        for sign, side in ((-1, self.labels[node]), (1, block)):
            self._sums[:, side, :] += sign * self._to_blocks[:, node]
            self._sums[:, :, side] += sign * self._to_blocks[:, node]
            self._to_blocks[:, :, side] += sign * self._powers[:, node]
            self.sizes[side] += sign
        self.labels[node] = block


def _moments(sums: np.ndarray, sizes: np.ndarray, floor: float) -> tuple[np.ndarray, ...]:
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means, squares = sums / np.maximum(pairs, 1)
    return pairs, means, np.maximum(squares - means**2, floor)


def _likelihood(sums: np.ndarray, sizes: np.ndarray, floor: float) -> float:
    pairs, _, variances = _moments(sums, sizes, floor)
    # Ordered pairs count each edge twice.
    return float(-(pairs * np.log(variances)).sum() / 4)
