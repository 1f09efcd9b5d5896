"""How well predictions agree with gold, with bootstrap intervals over the words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.stats import rankdata

from semasia.benchmark.gold import Answers
from semasia.corpus.text.spelling import fold
from semasia.support.errors import SemasiaError, count, some

_RESAMPLES = 2_000


class Confusion(NamedTuple):
    """Words by predicted and gold label."""

    true_positives: list[str]
    false_positives: list[str]
    false_negatives: list[str]
    true_negatives: list[str]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What `semasia.evaluate` returns."""

    table: pl.DataFrame
    """A row per metric: `value`, its 95% interval `low` to `high`, `baseline`, and `words`."""
    confusion: Confusion | None
    missing: list[str]
    """Gold words without a prediction."""
    warnings: list[str]

    def __getitem__(self, metric: str) -> float | None:
        """The value of `accuracy`, `precision`, `recall`, `f1` or `spearman`, if there is one."""
        return dict(self.table.select("metric", "value").rows()).get(metric)


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rank correlation along the last axis, ties sharing a mean rank; NaN if one is constant."""
    a, b = (rankdata(x, axis=-1) - (x.shape[-1] + 1) / 2 for x in (first, second))
    return _ratio((a * b).sum(-1), np.sqrt((a * a).sum(-1) * (b * b).sum(-1)))


def accuracy(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The share of right labels; a missing one (NaN) is wrong."""
    return (predicted == gold).mean(-1)


def precision(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The share of changed words among those called changed."""
    return _ratio(((predicted == 1) & (gold == 1)).sum(-1), (predicted == 1).sum(-1))


def recall(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The share of the changed words that were found."""
    return precision(gold, predicted)


def f1(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The harmonic mean of precision and recall."""
    found = ((predicted == 1) & (gold == 1)).sum(-1)
    return _ratio(2 * found, (predicted == 1).sum(-1) + (gold == 1).sum(-1))


def evaluate(predictions: Answers, gold: Answers, seed: int = 0) -> Evaluation:
    """Every metric that both sides allow."""
    rows, warnings, confusion = [], [], None
    missing: dict[str, None] = {}
    if gold.labels and predictions.labels:
        words, predicted, truth = _pair(predictions.labels, gold.labels)
        majority = np.full(len(truth), float(truth.mean() > 0.5))
        for metric in (accuracy, precision, recall, f1):
            rows.append(_row(metric, predicted, truth, float(metric(majority, truth)), seed))
        cells = ((1, 1), (1, 0), (0, 1), (0, 0))
        confusion = Confusion(*(words[(predicted == p) & (truth == g)].tolist() for p, g in cells))
        if absent := words[np.isnan(predicted)].tolist():
            warnings.append(_gap("label", absent, "counted as wrong"))
            missing |= dict.fromkeys(absent)
    if gold.scores and predictions.scores:
        words, predicted, truth = _pair(predictions.scores, gold.scores)
        known = ~np.isnan(predicted)
        rows.append(_row(spearman, predicted[known], truth[known], np.nan, seed))
        if absent := words[~known].tolist():
            warnings.append(_gap("score", absent, "left out of Spearman"))
            missing |= dict.fromkeys(absent)
    if not rows:
        raise SemasiaError(
            f"The predictions hold {_kinds(predictions)} and the gold holds {_kinds(gold)}. "
            "Compare 0/1 labels with binary gold, or scores with graded gold."
        )
    schema = ["metric", "value", "low", "high", "baseline", "words"]
    return Evaluation(
        pl.DataFrame(rows, schema, orient="row").fill_nan(None), confusion, list(missing), warnings
    )


def _pair(
    predicted: dict[str, float], gold: dict[str, float]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The gold words with both values; case and old spelling matter only where they must."""
    folded = {fold(word): value for word, value in predicted.items() if word not in gold}
    words = sorted(gold)
    values = np.array([predicted.get(w, folded.get(fold(w), np.nan)) for w in words], float)
    if np.isnan(values).all():
        raise SemasiaError(
            f"No gold word ({some(words, 3)}) is among the predictions ({some(predicted, 3)}). "
            "Check that both belong to the same task and language."
        )
    return np.array(words, object), values, np.array([gold[word] for word in words], float)


def _row(
    metric: Callable[[np.ndarray, np.ndarray], np.ndarray],
    predicted: np.ndarray,
    gold: np.ndarray,
    baseline: float,
    seed: int,
) -> tuple[str, float, float, float, float, int]:
    random = np.random.default_rng(seed)
    draws = (random.integers(len(gold), size=(50, len(gold))) for _ in range(_RESAMPLES // 50))
    values = np.concatenate([metric(predicted[draw], gold[draw]) for draw in draws])
    values = values[~np.isnan(values)]
    low, high = np.quantile(values, [0.025, 0.975]) if len(values) else (np.nan, np.nan)
    return metric.__name__, float(metric(predicted, gold)), low, high, baseline, len(gold)


def _gap(what: str, words: list[str], consequence: str) -> str:
    return f"No {what} for {count(len(words), 'gold word')}, {consequence}: {some(words, 50)}."


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, np.nan)


def _kinds(answers: Answers) -> str:
    return " and ".join(k for k in ("labels", "scores") if getattr(answers, k)) or "nothing"
