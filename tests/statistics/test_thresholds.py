import numpy as np
import pytest
from scipy.stats import gamma

from semasia.statistics.thresholds import gamma_quantile, mixture_cut


def test_gamma_quantile_recovers_a_known_distribution():
    scores = np.append(np.random.default_rng(0).gamma(3, 0.1, 20_000), [np.nan, 0])
    assert gamma_quantile(scores, 0.75) == pytest.approx(gamma.ppf(0.75, 3, scale=0.1), rel=0.02)


@pytest.mark.parametrize("scale", [1, 1e-6])
def test_mixture_cuts_between_two_groups_at_any_scale(scale):
    scores = np.array([0.1, 0.8, 0.12, np.nan, 0.11, 0.9, 0.15, 0.7]) * scale
    assert mixture_cut(scores) == 0.7 * scale


def test_mixture_never_calls_the_lowest_score_changed():
    random = np.random.default_rng(0)
    scores = np.concatenate([[-1.0], random.normal(0, 0.05, 60), random.normal(2, 1.5, 40)])
    assert 0 < mixture_cut(scores) < 1


@pytest.mark.parametrize("scores", [[], [0.1, 0.2, 0.9], [0.3] * 9, [np.nan] * 9])
def test_too_few_or_equal_scores_give_no_cut(scores):
    assert np.isnan([gamma_quantile(np.array(scores), 0.75), mixture_cut(np.array(scores))]).all()
