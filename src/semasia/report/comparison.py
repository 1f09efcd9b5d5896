"""A comparison in the terminal."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from rich.table import Table
from rich.text import Text

from semasia.report.kinds import changed_words, kinds_view, listed
from semasia.report.layout import figure, grid, label, plain, probability
from semasia.results.record import Record
from semasia.support.errors import count

_RELATED_WORDS = 4


def comparison_view(record: Record, top: int, kinds: Sequence[str] = ()) -> list[Any]:
    """The periods, the leading words with their collocates then and now, and the signature."""
    summary, table = record.summary, listed(record, kinds)
    view: list[Any] = [
        f"Period {number}: {plain(period['name'])}, {count(period['documents'], 'document')}, "
        f"{count(period['words'], 'word')}"
        for number, period in enumerate(summary["periods"], start=1)
    ]
    found = f"{count(summary['scored'], summary['layer'])} scored by {record.recipe['name']}"
    if record.table["changed"].count():
        found += f", {changed_words(record)}"
    view += [Text(found, "bold"), ""]

    shown = table.head(top or table.height)
    view += [_words(record, shown), "", *kinds_view(record, shown, kinds)]
    if shown.height < table.height:
        view.append(f"{table.height - shown.height:,} more rows: raise --top, or use --format tsv.")
    view += [plain(remark) for remark in summary.get("remarks", [])]
    return [*view, f"Signature: {plain(record.signature)}"]


def _words(record: Record, rows: pl.DataFrame) -> Table:
    sides = [side for evidence in record.evidence.values() for side in evidence.periods]
    kind = "neighbours" if any(side.neighbours for side in sides) else "collocates"
    optional = [c for c in ("q", "confirm_score") if c in rows.columns and rows[c].count()]
    numbers = ("score", *(column.removesuffix("_score") for column in optional), "uses")
    table = grid("word", *numbers, "changed", f"{kind} then", f"{kind} now", numbers=numbers)
    table.columns[0].no_wrap = table.columns[-3].no_wrap = True
    for row in rows.iter_rows(named=True):
        evidence = record.evidence.get(row["word"])
        related = [getattr(side, kind) for side in evidence.periods] if evidence else [[], []]
        table.add_row(
            Text(plain(row["word"]), "bold" if row["changed"] else ""),
            *((probability if c == "q" else figure)(row[c]) for c in ("score", *optional)),
            f"{row['count_1']:,}/{row['count_2']:,}",
            label(row),
            *(plain(", ".join(words[:_RELATED_WORDS])) for words in related),
        )
    return table
