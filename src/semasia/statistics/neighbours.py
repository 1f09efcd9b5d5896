"""Whether uses cluster by period: a nearest-neighbour test of two samples (Schilling 1986).

A few uses in a new sense hardly move a word's mean, but they are each other's neighbours.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from semasia.spaces.space import unit_rows
from semasia.statistics.permutation import outcome

_NEIGHBOURS = 5, 30  # the fewest and the most; between them, a twelfth of the uses
_OFFSET = 5.0  # deviations; the fits to the permutations' tail need positive values


class Clustering(NamedTuple):
    """The outcome of the test."""

    excess: float
    """The share of neighbours from a use's own period: 0 as by chance, 1 if all are."""
    p: float


def cluster_test(
    vectors: np.ndarray, late: np.ndarray, units: np.ndarray, random: np.random.Generator | None
) -> Clustering:
    """Each use is tied to its nearest uses in other `units`, which are then dealt to the periods
    at random. No unit may be in both periods. With no `random`, p is not computed."""
    # Equal uses are taken as neighbours in the order of the rows, which must not be that of time.
    order = np.random.default_rng(0).permutation(len(units))
    vectors, late, units = vectors[order], late[order], units[order]
    _, first, units, sizes = np.unique(
        units, return_index=True, return_inverse=True, return_counts=True
    )
    k = int(min(np.clip(len(units) // 12, *_NEIGHBOURS), len(units) - sizes.max()))
    sides = late[first].astype(np.float32)
    if k < 1 or not 2 <= sides.sum() <= len(sides) - 2:
        return Clustering(0.0, 1.0)
    rows = unit_rows(vectors - vectors.mean(axis=0))
    cosines = np.where(units[:, None] == units, np.float32(-2), rows @ rows.T)
    nearest = np.argpartition(cosines, -k, axis=1)[:, -k:]

    # A unit weighs as the square root of its uses.
    weights = np.sqrt(sizes).astype(np.float32)
    tails, heads = np.repeat(units, k), units[nearest.ravel()]
    strengths = 1 / (weights[tails] * weights[heads])
    ties = sparse.coo_array((strengths, (tails, heads)), shape=(len(sizes),) * 2).toarray()
    ties += ties.T
    degrees = ties.sum(axis=1)
    ties -= np.outer(degrees, degrees) / degrees.sum() * (1 + 1 / (len(sizes) - 1))
    np.fill_diagonal(ties, 0)

    def alike(deals: np.ndarray) -> np.ndarray:
        deals = deals - (deals @ degrees / degrees.sum())[:, None]
        return np.einsum("ij,ij->i", deals @ ties, deals) / (deals**2 @ degrees)

    excess = float(alike(sides[None])[0])
    spread = math.sqrt(2 * float((ties**2).sum())) / float(degrees.sum())
    if random is None or not spread:
        return Clustering(excess, 1.0)

    def draw(trials: int) -> np.ndarray:
        dealt = alike(random.permuted(np.tile(sides, (trials, 1)), axis=1))
        return np.maximum(np.append(excess, dealt) / spread + _OFFSET, 0.1)

    return Clustering(
        excess, outcome(draw, 1 / math.comb(len(sides), int(sides.sum())), squares=False).p
    )
