"""Whether and where a change lies in a run of periods: in a word's uses, or in a short series."""

from typing import NamedTuple

import numpy as np
from scipy import special

from semasia.spaces.simd import vectorised
from semasia.spaces.unit_means import UnitMeans
from semasia.statistics.permutation import Test, centre, outcome

PERMUTATIONS = 1_000


class ChangePoint(NamedTuple):
    """The best of the cuts that were tried."""

    cut: int
    """The number of units before it."""
    test: Test


def change_point(units: UnitMeans, cuts: np.ndarray, random: np.random.Generator) -> ChangePoint:
    """Try each of `cuts` on units in order of time, and again on the units in random orders.

    The statistic is that of two periods, at its largest over the cuts, so p allows for the search.
    Units move only within their stratum.
    """
    by_stratum = np.argsort(units.strata, kind="stable")
    edges = np.append(0, np.cumsum(np.unique(units.strata, return_counts=True)[1]))
    rows, weights = units.means[by_stratum], units.weights[by_stratum]
    centre(rows, weights, edges)
    data = rows, weights, edges, np.argsort(by_stratum), cuts.astype(np.int64)

    cut = int(cuts[_scan(*data, 0, 0)[0].argmax()])
    size = len(rows)
    least = np.exp(special.gammaln([cut + 1, size - cut + 1]).sum() - special.gammaln(size + 1))
    return ChangePoint(
        cut, outcome(lambda n: _scan(*data, random.integers(1 << 62), n).max(axis=1), least)
    )


@vectorised
def _scan(
    rows: np.ndarray,
    weights: np.ndarray,
    edges: np.ndarray,
    by_time: np.ndarray,
    cuts: np.ndarray,
    seed: int,
    permutations: int,
) -> np.ndarray:
    """The statistic at every cut: a row for the true order, then one per permutation."""
    size, dim = rows.shape
    squares = np.zeros(size)
    for unit in range(size):
        for axis in range(dim):
            squares[unit] += rows[unit, axis] ** 2
    all_weight, all_square = weights.sum(), squares.sum()
    order, statistics = np.arange(size), np.zeros((permutations + 1, len(cuts)))
    total = np.empty(dim, np.float32)
    state, half = np.uint64(seed), np.uint64(32)
    for trial in range(permutations + 1):
        total[:] = 0
        weight = square = 0.0
        done = 0
        for number, cut in enumerate(cuts):
            for moment in range(done, cut):
                unit = order[by_time[moment]]
                for axis in range(dim):
                    total[axis] += rows[unit, axis]
                weight += weights[unit]
                square += squares[unit]
            done = cut
            length = np.float32(0)
            for axis in range(dim):
                length += total[axis] * total[axis]
            # Residuals sum to 0, so the later side's total is the earlier one's, negated.
            rest = all_weight - weight
            variance = square / weight**2 + (all_square - square) / rest**2
            if variance > 1e-12:
                statistics[trial, number] = length * (1 / weight + 1 / rest) ** 2 / variance
        for stratum in range(len(edges) - 1):
            end = edges[stratum + 1]
            for place in range(edges[stratum], end - 1):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                other = place + np.int64((state >> half) * np.uint64(end - place) >> half)
                order[place], order[other] = order[other], order[place]
    return statistics


class MeanShift(NamedTuple):
    """The split of a series at which its mean rises most."""

    cut: int
    """The number of values before it."""
    size: float
    p: float


def mean_shift(series: np.ndarray, random: np.random.Generator) -> MeanShift:
    """The largest rise of the mean over all splits, against that of the series in random orders.

    >>> mean_shift(np.array([0.0, 0, 1, 1, 1]), np.random.default_rng(0))[:2]
    (2, 1.0)
    """
    orders = np.vstack([series, random.permuted(np.tile(series, (PERMUTATIONS, 1)), axis=1)])
    before, sizes = np.cumsum(orders, axis=1)[:, :-1], np.arange(1, len(series))
    rises = (series.sum() - before) / sizes[::-1] - before / sizes
    largest = rises.max(axis=1)
    p = (largest >= largest[0] - 1e-9).mean()
    return MeanShift(int(rises[0].argmax()) + 1, float(largest[0]), float(p))
