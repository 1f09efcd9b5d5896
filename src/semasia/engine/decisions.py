"""The decisions that every family of methods can use: thresholds on the scores."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from semasia.engine.job import Job, Measure, Scores
from semasia.engine.registry import Positive, part
from semasia.statistics import thresholds

Fraction = Annotated[float, Meta(gt=0, lt=1)]


@part("decision", "mean-plus-sd")
def mean_plus_sd(
    job: Job,
    scores: Scores,
    measure: Measure,
    *,
    t: float = 1.0,
    over: Literal["targets", "vocabulary"] = "targets",
) -> np.ndarray:
    """Changed above the mean plus `t` standard deviations of the targets' or all words' scores."""
    reference = scores
    if over == "vocabulary" and job.targeted:
        reference = measure(job.shared_words(job.vocabulary_min_uses))
    cut = thresholds.mean_plus_sd(reference.values, t)
    if not np.isnan(cut):
        job.summary["threshold"] = cut
    return thresholds.above(scores.values, cut)


@part("decision", "top")
def top(job: Job, scores: Scores, _: Measure, *, n: Positive = 10) -> np.ndarray:
    """The `n` highest scores are changed."""
    return thresholds.top(scores.values, n)


@part("decision", "cut")
def cut(job: Job, scores: Scores, _: Measure, *, at: float = 0.5) -> np.ndarray:
    """Changed from a fixed score upwards."""
    job.summary["threshold"] = at
    return thresholds.above(scores.values, at, inclusive=True)


@part("decision", "never")
def never(job: Job, scores: Scores, _: Measure) -> np.ndarray:
    """Every word is stable."""
    return thresholds.above(scores.values, np.inf)


def _above(job: Job, scores: Scores, cut: float, inclusive: bool = False) -> np.ndarray:
    if not np.isnan(cut):
        job.summary["threshold"] = cut
    return thresholds.above(scores.values, cut, inclusive)


@part("decision", "gamma-quantile")
def gamma_quantile(
    job: Job, scores: Scores, _: Measure, *, quantile: Fraction = 0.75
) -> np.ndarray:
    """Changed above that quantile of a gamma distribution fitted to the scores."""
    return _above(job, scores, thresholds.gamma_quantile(scores.values, quantile))


@part("decision", "mixture")
def mixture(job: Job, scores: Scores, _: Measure) -> np.ndarray:
    """Changed from where the higher of two Gaussians fitted to the scores takes over."""
    return _above(job, scores, thresholds.mixture_cut(scores.values), inclusive=True)


@part("decision", "top-share")
def top_share(job: Job, scores: Scores, _: Measure, *, share: Fraction = 1 / 3) -> np.ndarray:
    """That share of the scored words, to the nearest word, is changed."""
    changed = int(share * np.count_nonzero(~np.isnan(scores.values)) + 0.5)
    return thresholds.top(scores.values, changed) if changed else _above(job, scores, np.nan)


@part("decision", "mean-less-variance")
def mean_less_variance(job: Job, scores: Scores, _: Measure) -> np.ndarray:
    """Changed where the similarity, 1 - score, is under the similarities' mean plus variance."""
    known = scores.values[~np.isnan(scores.values)]
    enough = len(known) >= thresholds.FEWEST_FOR_A_MEAN and known.min() < known.max()
    return _above(job, scores, float(known.mean() - known.var()) if enough else np.nan)


@part("decision", "above")
def above(job: Job, scores: Scores, _: Measure, *, at: float = 0.0) -> np.ndarray:
    """Changed strictly above a fixed score."""
    return _above(job, scores, at)
