"""When a change happened, and whether at once or by degrees."""

from typing import NamedTuple

import numpy as np

_MOST_CELLS = 160
_SUDDEN, _GRADUAL = (0, 0.5, 1), (2, 3, 4, 6, 9, 14, 20)  # durations, in periods
_SURE = 0.8


class Dating(NamedTuple):
    """A change from one level to another. Years are fractional: 1850.0 is the start of 1850."""

    year: float
    """When it was half done."""
    low: float
    high: float
    duration: float
    sudden: float
    """The probability that it took no longer than one period."""
    start: float
    """The level before it."""


def pace(sudden: np.ndarray) -> np.ndarray:
    """The name for each probability of a sudden change."""
    return np.select([sudden >= _SURE, sudden <= 1 - _SURE], ["sudden", "gradual"], "unclear")


class Calendar:
    """Every course that a change could take within some years: level, a straight climb, level.

    Before the data are seen, sudden and gradual changes are equally likely, and so is every year
    that leaves room for the climb.
    """

    def __init__(self, first: int, last: int, period: float) -> None:
        years = last + 1 - first
        step = -(-years // _MOST_CELLS)
        self.edges = first + step * np.arange(-(-years // step) + 1)
        whole = self.edges[-1] - first
        gradual = np.unique([min(n * period, whole - step) for n in (*_GRADUAL, np.inf)])
        courses = []
        for sudden, durations in ((True, period * np.array(_SUDDEN)), (False, gradual)):
            for duration in durations:
                margin = np.minimum(self.edges - first, self.edges[-1] - self.edges)
                knots = np.flatnonzero(margin >= min(max(duration / 2, step), margin.max()))
                courses += [(k, duration, sudden, 1 / len(durations) / len(knots)) for k in knots]
        knots, self.durations, kinds, self.prior = np.array(courses).T
        self.knots, self.sudden = knots.astype(np.int64), kinds.astype(bool)
        middles = self.edges[:-1] + step / 2
        ahead = middles - self.edges[self.knots, None]
        self.climbs = np.clip(0.5 + ahead / np.maximum(self.durations[:, None], 1e-9), 0, 1)
        self.squares = self.climbs**2

    def date(self, years: np.ndarray, values: np.ndarray, weights: np.ndarray) -> Dating:
        """Weigh the courses by how well they fit values that rise, with normal errors."""
        size = len(self.edges) - 1
        cells = np.clip(np.searchsorted(self.edges, years, "right") - 1, 0, size - 1)
        weights = weights / weights.sum()
        mean = weights @ values
        mass = np.bincount(cells, weights, size)
        heights = self.climbs @ mass
        spreads = np.maximum(self.squares @ mass - heights**2, 1e-9)
        rises = np.maximum(self.climbs @ np.bincount(cells, weights * (values - mean), size), 0)
        total = weights @ (values - mean) ** 2 + 1e-30
        unexplained = np.maximum(1 - rises**2 / spreads / total, 1e-9)
        # Units of unequal weight hold less evidence than their number suggests.
        evidence = -0.5 * max(1 / (weights @ weights) - 2, 1) * np.log(unexplained)
        chances = self.prior * np.exp(evidence - evidence.max())
        chances /= chances.sum()

        by_year = np.cumsum(np.bincount(self.knots, chances, size + 1))
        low, year, high = np.searchsorted(by_year, [0.025, 0.5, 0.975])
        step, best = self.edges[1] - self.edges[0], chances.argmax()
        return Dating(
            year=self.edges[year],
            low=self.edges[low] - step // 2,
            high=self.edges[high] + step // 2,
            duration=chances @ self.durations,
            sudden=chances[self.sudden].sum(),
            start=mean - rises[best] / spreads[best] * heights[best],
        )
