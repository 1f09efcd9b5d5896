"""What `sample`, `gold` and `evaluate` print."""

from typing import Any

import polars as pl

from semasia.benchmark.metrics import Evaluation
from semasia.benchmark.sense_gold import Gold
from semasia.report.layout import figure, grid, plain
from semasia.support.errors import count, some

_NAMES = {"f1": "F1", "spearman": "Spearman"}


def sample_view(drawn: pl.DataFrame) -> list[Any]:
    """The uses drawn per word and period."""
    sides = ("earlier uses", "later uses")
    table = grid("word", *sides, numbers=sides)
    for word, *sizes in drawn.iter_rows():
        table.add_row(plain(word), *(f"{size:,}" for size in sizes))
    total = int((drawn["count_1"] + drawn["count_2"]).sum())
    return [table, "", f"{count(total, 'use')} of {count(drawn.height, 'word')}."]


def gold_view(gold: Gold) -> list[Any]:
    """Each word's gold, the rule, and the annotators' agreement where there are several."""
    agreed = ("agreement", "alpha") if gold.table["agreement"].count() else ()
    numbers = ("graded", "uses", *agreed)
    table = grid("word", "changed", *numbers, "gained", "lost", numbers=numbers)
    for row in gold.table.iter_rows(named=True):
        table.add_row(
            plain(row["word"]),
            {1: "yes", 0: "no"}.get(row["changed"], row["status"]),
            figure(row["score"]),
            "" if row["count_1"] is None else f"{row['count_1']:,}/{row['count_2']:,}",
            *(figure(row[name], 2) for name in agreed),
            *(plain(row[name] or "") for name in ("gained", "lost")),
        )
    rule = gold.rule
    sides = ("the earlier", "the later") if rule.gains_only else ("one", "the other")
    view = [
        table,
        "",
        f"{gold.table['changed'].sum():,} of {count(gold.table['changed'].count(), 'word')} "
        f"changed: a sense has at most {count(rule.at_most, 'use')} in {sides[0]} period and at "
        f"least {rule.at_least} in {sides[1]}.",
    ]
    if agreed:
        share, alpha = gold.table.select(pl.mean(*agreed)).row(0)
        shown = figure(alpha, 2) or "undefined"
        view.append(f"Mean agreement {share:.0%}; mean Krippendorff's alpha {shown}.")
    return view


def evaluation_view(evaluation: Evaluation) -> list[Any]:
    """The metrics beside the majority baseline, and the confusion matrix."""
    numbers = ("value", "95% interval", "majority baseline", "words")
    metrics = grid("metric", *numbers, numbers=numbers)
    for name, value, low, high, baseline, words in evaluation.table.iter_rows():
        interval = "" if value is None or low is None else f"{figure(low)} to {figure(high)}"
        cells = (figure(value) or "undefined", interval, figure(baseline), str(words))
        metrics.add_row(_NAMES.get(name, name), *cells)
    if (confusion := evaluation.confusion) is None:
        return [metrics]
    golds = ("gold changed", "gold stable")
    matrix = grid("confusion matrix", *golds, numbers=golds)
    matrix.add_row("called changed", *(str(len(words)) for words in confusion[:2]))
    matrix.add_row("called stable", *(str(len(words)) for words in confusion[2:]))
    errors = {
        "False positives": confusion.false_positives,
        "False negatives": confusion.false_negatives,
    }
    listed = [f"{kind}: {plain(some(words, 30))}" for kind, words in errors.items() if words]
    return [metrics, "", matrix, "", *listed]
