from itertools import combinations

import numpy as np
import pytest

from semasia.methods.discover.shift import shift
from semasia.methods.discover.survey import standing
from semasia.spaces.unit_means import UnitMeans
from semasia.statistics.permutation import permutation_test


def side(means, uses=1, strata=0):
    size = len(means)
    return UnitMeans(
        np.array(means, np.float32), np.full(size, uses), np.full(size, strata), np.arange(size)
    )


def drawn(random, size, centre=0.0, spread=0.1):
    means = 0.1 + spread * random.standard_normal((size, 20))
    means[:, 0] += centre
    return side(means, random.integers(1, 9, size))


def test_shift_by_hand():
    # Within periods, products of distinct units are 1 and 0; across them the mean product is 0.5.
    found = shift(side([[1, 1], [1, 0]]), side([[0, 1], [0.5, 0]]))
    assert found.size == pytest.approx((1 + 0 - 2 * 0.5) / 1.01)
    assert shift(side([[1, 0]] * 2), side([[0, 1]] * 2)).size == pytest.approx(2 / 2.01)


def test_the_error_is_that_of_leaving_each_unit_out():
    random = np.random.default_rng(0)
    sides, variance = [drawn(random, 6), drawn(random, 9, centre=0.3)], 0
    for kept, other in (sides, sides[::-1]):
        without = (UnitMeans(*(np.delete(c, u, 0) for c in kept)) for u in range(len(kept.uses)))
        sizes = [shift(rest, other).size for rest in without]
        variance += (len(sizes) - 1) * np.var(sizes)
    assert shift(*sides).error == pytest.approx(variance**0.5)


@pytest.mark.parametrize("sizes", [(10, 500), (250, 250), (10, 10)])
def test_one_pool_shows_no_shift_however_it_is_split(sizes):
    random = np.random.default_rng(1)
    shifts = [shift(*(drawn(random, size) for size in sizes)).size for _ in range(100)]
    assert abs(np.mean(shifts)) < 0.005


def test_p_agrees_with_counting_every_deal():
    random = np.random.default_rng(2)
    rows = np.concatenate([drawn(random, 4).means, drawn(random, 6, centre=0.15).means])
    residuals = rows - rows.mean(axis=0)

    def statistic(chosen):
        a, b = residuals[list(chosen)], np.delete(residuals, chosen, 0)
        return ((a.mean(0) - b.mean(0)) ** 2).sum() / ((a**2).sum() / 16 + (b**2).sum() / 36)

    every = np.array([statistic(chosen) for chosen in combinations(range(10), 4)])
    found = [permutation_test(side(rows[:4]), side(rows[4:]), random).p for _ in range(30)]
    assert np.mean(found) == pytest.approx((every >= every[0]).mean(), abs=0.02)


@pytest.mark.parametrize("spreads", [(0.1, 0.1), (0.2, 0.1)])
def test_p_holds_its_level_even_if_one_period_is_noisier(spreads):
    random = np.random.default_rng(3)
    pairs = (
        (drawn(random, 15, 0, spreads[0]), drawn(random, 60, 0, spreads[1])) for _ in range(500)
    )
    small = np.mean([permutation_test(*pair, random).p < 0.05 for pair in pairs])
    assert 0.01 < small < 0.08


def test_p_is_no_smaller_than_the_number_of_deals_allows():
    random = np.random.default_rng(4)
    assert permutation_test(drawn(random, 3), drawn(random, 3, centre=9), random).p > 1 / 20
    assert permutation_test(drawn(random, 40), drawn(random, 40, centre=9), random).p < 1e-6


def test_standing_is_relative_to_words_with_as_much_evidence():
    evidence = np.arange(2_000)
    shifts = np.where(evidence < 1_000, 0.5, 0.1) + 0.01 * np.random.default_rng(5).normal(
        size=2_000
    )
    shifts[[10, 1_990]] = 0.5
    found, _ = standing(shifts, evidence)
    assert abs(found[10]) < 1
    assert found[1_990] > 20
