"""The rows of a bench's tables: what the texts hold, how each run did, and paired tests."""

from typing import Any

import numpy as np
import polars as pl

from semasia.benchmark.gold import Answers
from semasia.benchmark.metrics import Evaluation
from semasia.benchmark.published import STUDY_P
from semasia.corpus.periods.period import Period
from semasia.corpus.periods.quotations import written_forms
from semasia.corpus.periods.split import SplitCorpus
from semasia.engine.job import Outcome
from semasia.engine.use_vectors import EncodedUses
from semasia.engine.word_vectors import Spaces
from semasia.statistics import thresholds

THIN = (100, 150)
"""A target with fewer sentences than these in a period is thin there."""

Row = dict[str, Any]

_GRID = np.arange(1, 9) / 2
_MOST_COMPARED_WORDS = 200

RESULTS = pl.Schema(
    {
        "dataset": pl.String,
        "recipe": pl.String,
        **dict.fromkeys(("accuracy", "accuracy_low", "accuracy_high", "f1"), pl.Float64),
        **dict.fromkeys(("spearman", "spearman_low", "spearman_high"), pl.Float64),
        **dict.fromkeys(("oracle_accuracy", "oracle_t"), pl.Float64),
        **dict.fromkeys(("words", "scored", "tp", "fp", "fn", "tn"), pl.Int64),
        **dict.fromkeys(("share_changed", "score_mean", "score_sd", "anisotropy"), pl.Float64),
        "seconds": pl.Float64,
        "status": pl.String,
        "signature": pl.String,
    }
)
TESTS = pl.Schema(
    {
        **dict.fromkeys(("first", "second", "metric"), pl.String),
        "pairs": pl.Int64,
        **dict.fromkeys(
            ("difference", "t", "p_two_sided", "p_one_sided", "p_published"), pl.Float64
        ),
    }
)


def target_rows(corpus: SplitCorpus, targets: list[str], ids: np.ndarray) -> list[Row]:
    """Per target and period, the sentences that hold it and its distinct spellings."""
    rows: list[Row] = [{"word": target} for target in targets]
    for number, period in enumerate(corpus.periods, start=1):
        uses = iter(period.uses(ids[ids >= 0]))
        for row, word in zip(rows, ids, strict=True):
            positions = next(uses) if word >= 0 else np.empty(0, np.int64)
            row[f"sentences_{number}"] = len(np.unique(period.sentence_of(positions)))
            row[f"forms_{number}"] = len(_spellings(period, positions))
    return rows


def _spellings(period: Period, positions: np.ndarray) -> set[str]:
    """In lower case, but with old spelling as it stands: its loss is what the count shows."""
    if not len(positions):
        return set()
    return set(written_forms(period, positions))


def corpus_rows(corpus: SplitCorpus, targets: list[Row]) -> list[Row]:
    """Per period and layer, words and types; and how many of `target_rows` are thin."""
    layers = [corpus] if corpus.matching.layer == "form" else [corpus, corpus.with_layer("form")]
    rows = []
    for layer in layers:
        for number, period in enumerate(layer.periods, start=1):
            tokens, types = len(period.text.ids), int(np.count_nonzero(period.counts))
            sentences = np.array([row[f"sentences_{number}"] for row in targets])
            rows.append(
                {
                    "period": period.name,
                    "layer": layer.matching.layer,
                    "tokens": tokens,
                    "types": types,
                    "ttr": 1000 * types / tokens,
                    **{f"under_{size}": int(np.sum(sentences < size)) for size in THIN},
                }
            )
    return rows


def result_row(table: pl.DataFrame, evaluation: Evaluation, gold: Answers) -> Row:
    """The figures of `RESULTS` that follow from a run's table."""
    scores = table["score"].drop_nulls().to_numpy()
    row: Row = {"words": table.height, "scored": len(scores), "f1": evaluation["f1"]}
    row |= {"score_mean": scores.mean(), "score_sd": scores.std()}
    row["share_changed"] = table["changed"].mean()
    for metric, value, low, high in evaluation.table.select(
        "metric", "value", "low", "high"
    ).rows():
        if metric in ("accuracy", "spearman"):
            row |= {metric: value, f"{metric}_low": low, f"{metric}_high": high}
    if evaluation.confusion:
        row |= dict(zip(("tp", "fp", "fn", "tn"), map(len, evaluation.confusion), strict=True))
    if gold.labels:
        by_word = dict(table.select("word", "score").rows())
        ordered = np.array([by_word.get(word) for word in gold.labels], float)
        row["oracle_accuracy"], row["oracle_t"] = oracle(ordered, np.array([*gold.labels.values()]))
    return row


def oracle(scores: np.ndarray, labels: np.ndarray) -> tuple[float | None, float | None]:
    """The best accuracy of 'above the mean plus t deviations' for t from 0.5 to 4, and that t.

    It is tuned on the labels it is scored on, as in You (2021), so it is only an upper bound.

    >>> oracle(np.array([0.0, 0.0, 0.0, 3.0, 4.0]), np.array([0, 0, 0, 0, 1]))
    (1.0, 1.0)
    """
    known = scores[~np.isnan(scores)]
    if len(known) < thresholds.FEWEST_FOR_A_MEAN:
        return None, None
    cuts = known.mean() + _GRID * known.std()
    accuracies = [np.mean(thresholds.above(scores, cut) == labels) for cut in cuts]
    best = int(np.argmax(accuracies))
    return float(accuracies[best]), float(_GRID[best])


def anisotropy(outcome: Outcome) -> float | None:
    """The mean cosine between different targets' vectors; near 1, all distances are narrow."""
    from semasia.statistics.distances import spread

    representation = outcome.representation
    words = outcome.ids[outcome.table["score"].is_not_null().to_numpy()][:_MOST_COMPARED_WORDS]
    if isinstance(representation, EncodedUses):
        means = [
            [part.vectors.mean(axis=0) for part in uses] for uses in representation.each(words)
        ]
        periods = list(np.array(means).swapaxes(0, 1))
    elif isinstance(representation, Spaces) and representation.dense:
        periods = [
            space.take(words[representation.have(words)]) for space in representation.periods
        ]
    else:
        return None
    return 1 - float(np.mean([spread(vectors) for vectors in periods]))


def paired_tests(results: pl.DataFrame) -> pl.DataFrame:
    """t-tests between the study's systems, paired over datasets and over the other axis."""
    from scipy.stats import t as student

    rows = []
    for (first, second), published in STUDY_P.items():
        for metric in ("accuracy", "spearman"):
            differences = _differences(results, first, second, metric)
            if (pairs := len(differences)) < 2:
                continue
            error = differences.std(ddof=1) / np.sqrt(pairs)
            t = differences.mean() / error if error > 1e-12 else np.nan
            p = student.sf(abs(t), pairs - 1)
            rows.append(
                (first, second, metric, pairs, differences.mean(), t, 2 * p, p, published[metric])
            )
    return pl.DataFrame(rows, TESTS, orient="row").fill_nan(None)


def _differences(results: pl.DataFrame, first: str, second: str, metric: str) -> np.ndarray:
    values = {
        (d, r): v for d, r, v in results.select("dataset", "recipe", metric).drop_nulls().rows()
    }
    differences = []
    for (dataset, recipe), value in values.items():
        parts = recipe.split("-")
        partner = dataset, "-".join(second if part == first else part for part in parts)
        if first in parts and parts[-1] in ("type", "token") and partner in values:
            differences.append(value - values[partner])
    return np.array(differences)
