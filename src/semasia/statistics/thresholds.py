"""Scores to labels.

A label is 1, 0, or NaN where there is no score or no ground to decide. A cut is NaN where there
are too few scores to compute or fit one.
"""

import numpy as np

FEWEST_FOR_A_MEAN = 3

FEWEST_FOR_A_FIT = 4


def above(scores: np.ndarray, cut: float, inclusive: bool = False) -> np.ndarray:
    """1 where a score passes the cut."""
    passes = scores >= cut if inclusive else scores > cut
    return np.where(np.isnan(scores) | np.isnan(cut), np.nan, passes)


def mean_plus_sd(reference: np.ndarray, t: float) -> float:
    """The mean plus `t` population standard deviations; NaN if there are too few scores.

    None of n scores can lie more than sqrt(n - 1) deviations above their mean, so a shorter list
    would be called stable whatever the texts said.

    >>> mean_plus_sd(np.array([1.0, 1.0, 3.0, 3.0, np.nan]), 0.5)
    2.5
    """
    known = reference[~np.isnan(reference)]
    if len(known) < FEWEST_FOR_A_MEAN or len(known) - 1 <= max(t, 0) ** 2:
        return float("nan")
    return float(known.mean() + t * known.std())


def top(scores: np.ndarray, n: int) -> np.ndarray:
    """1 for the `n` highest scores, less any that tie with the next; NaN if that is all of them.

    >>> top(np.array([0.2, 0.9, np.nan, 0.5]), 1).tolist()
    [0.0, 1.0, nan, 0.0]
    """
    known = np.sort(scores[~np.isnan(scores)])[::-1]
    return above(scores, known[n] if len(known) > n else np.nan)


def gamma_quantile(scores: np.ndarray, quantile: float) -> float:
    """That quantile of the likeliest gamma distribution from 0 (Zhou & Li 2020).

    A gamma has no mass at or below 0, so such scores stay out of the fit.
    """
    from scipy.stats import gamma

    positive = scores[scores > 0]
    if len(positive) < FEWEST_FOR_A_FIT or positive.std() <= 1e-6 * positive.mean():
        return float("nan")
    return float(gamma.ppf(quantile, *gamma.fit(positive, floc=0)))


def mixture_cut(scores: np.ndarray) -> float:
    """The lowest score of the higher of two fitted Gaussians (Cassotti et al. 2020).

    The wider Gaussian is the likelier one in both tails, so labelling by component could call the
    lowest score changed, or the highest stable. One cut, above the lower mean, cannot.
    """
    from sklearn.mixture import GaussianMixture

    known = np.sort(scores[~np.isnan(scores)])
    if len(known) < FEWEST_FOR_A_FIT or known[0] == known[-1]:
        return float("nan")
    standard = ((known - known.mean()) / known.std())[:, None]
    # The floor on variances keeps a component from collapsing onto a single word.
    mixture = GaussianMixture(2, reg_covar=1e-2, n_init=5, max_iter=1000, random_state=0)
    components, means = mixture.fit_predict(standard), mixture.means_[:, 0]
    higher = (components == means.argmax()) & (standard[:, 0] > means.min())
    return float(known[higher].min()) if higher.any() else float("nan")
