from itertools import permutations

import numpy as np
import pytest

from semasia.spaces.unit_means import UnitMeans
from semasia.statistics.change_points import change_point, mean_shift
from semasia.statistics.dating import Calendar, pace


def units(rows, uses=None, strata=None):
    size = len(rows)
    uses = np.ones(size, int) if uses is None else uses
    strata = np.zeros(size, int) if strata is None else strata
    return UnitMeans(rows.astype(np.float32), uses, strata, np.arange(size))


def test_p_agrees_with_trying_every_order():
    random = np.random.default_rng(1)
    rows, uses, cuts = random.normal(size=(7, 3)), random.integers(1, 9, 7), np.array([2, 3, 5])
    rows[3:, 0] += 1.5
    weights = np.sqrt(uses)
    residuals = rows - np.average(rows, 0, weights)

    def largest(order):
        found = []
        for sides in (np.split(np.array(order), [cut]) for cut in cuts):
            means = [np.average(residuals[s], 0, weights[s]) for s in sides]
            noise = [
                ((weights[s, None] * residuals[s]) ** 2).sum() / weights[s].sum() ** 2
                for s in sides
            ]
            found.append(((means[0] - means[1]) ** 2).sum() / sum(noise))
        return max(found)

    statistics = np.array([largest(order) for order in permutations(range(7))])
    exact = (statistics >= statistics[0] - 1e-9).mean()
    draws = [change_point(units(rows, uses), cuts, np.random.default_rng(n)) for n in range(30)]
    assert np.mean([found.test.p for found in draws]) == pytest.approx(exact, abs=0.02)


def test_searching_many_cuts_keeps_the_error_rate():
    random = np.random.default_rng(0)
    trials = (units(random.normal(size=(60, 8)), random.integers(1, 20, 60)) for _ in range(300))
    p = np.array([change_point(u, np.arange(5, 56, 5), random).test.p for u in trials])
    assert 0.01 < (p < 0.05).mean() < 0.09


def test_a_change_of_genre_is_no_change_within_genres():
    random = np.random.default_rng(0)
    genres = (random.random(120) < np.repeat([0.1, 0.9], 60)).astype(int)
    rows, cuts = random.normal(size=(120, 8)) + 2 * genres[:, None], np.arange(20, 101, 20)
    blind = change_point(units(rows), cuts, random)
    assert (blind.cut, blind.test.p < 1e-4) == (60, True)
    assert change_point(units(rows, strata=genres), cuts, random).test.p > 0.05


@pytest.mark.parametrize(("duration", "name"), [(1, "sudden"), (120, "gradual")])
def test_dates_and_their_ranges_hold(duration, name):
    random, calendar = np.random.default_rng(0), Calendar(1800, 1999, 20)
    years, found = np.arange(1800, 2000) + 0.5, []
    for year in random.integers(1870, 1930, 60):
        values = np.clip(0.5 + (years - year) / duration, 0, 1) + random.normal(0, 0.3, 200)
        dating = calendar.date(years, values, np.ones(200))
        found.append(
            (abs(dating.year - year) <= 20, dating.low <= year <= dating.high, dating.sudden)
        )
    near, covered, sudden = np.array(found).T
    assert near.all()
    assert covered.mean() >= 0.88
    assert (pace(sudden) == name).mean() >= 0.9


def test_a_change_in_a_gap_could_be_anywhere_in_it():
    years = np.r_[1800:1820, 1900:1920] + 0.5
    values = (years > 1850) + np.random.default_rng(0).normal(0, 0.1, 40)
    dating = Calendar(1800, 1919, 10).date(years, values, np.ones(40))
    assert dating.low <= 1830
    assert dating.high >= 1890
    assert pace(np.array([dating.sudden])) == "unclear"


def test_mean_shift_by_hand():
    found = mean_shift(np.array([0.1, 0.2, 0.1, 0.6, 0.7, 0.8]), np.random.default_rng(0))
    assert (found.cut, found.size) == (3, pytest.approx(0.7 - 0.4 / 3))
    assert found.p == pytest.approx(1 / 20, abs=0.02)  # of 20 ways to halve six values
