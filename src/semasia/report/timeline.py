"""A timeline in the terminal."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from rich.table import Table
from rich.text import Text

from semasia.reading.dates import year_label
from semasia.report.kinds import changed_words, kinds_view, listed
from semasia.report.layout import (
    figure,
    grid,
    label,
    period_label,
    plain,
    probability,
    span_label,
    years_label,
)
from semasia.results.record import TimelineRecord
from semasia.support.errors import count

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 40
_FEW_TARGETS = 5


def timeline_view(
    record: TimelineRecord, top: int, with_paths: bool = False, kinds: Sequence[str] = ()
) -> list[Any]:
    """The leading words with their dates; for a few targets, also each period of each."""
    summary, table = record.summary, listed(record, kinds)
    periods = summary["periods"]
    totals = (count(sum(p[noun + "s"] for p in periods), noun) for noun in ("document", "word"))
    years = span_label(periods[0]["first_year"], periods[-1]["last_year"])
    found = f"{count(summary['scored'], summary['layer'])} scored by {record.recipe['name']}"
    shown = table.head(top or table.height)
    paths = record.paths.filter(pl.col("word").is_in(shown["word"].implode()))
    by_word = paths.partition_by("word", as_dict=True)
    view: list[Any] = [
        f"{count(len(periods), 'period')}, {years}: {', '.join(totals)}",
        Text(f"{found}, {changed_words(record)}", "bold"),
        "",
        _words(shown, by_word),
        "",
        *kinds_view(record, shown, kinds),
    ]
    if with_paths or (record.request["targeted"] and table.height <= _FEW_TARGETS):
        for word in shown.filter(pl.col("uses") > 0)["word"]:
            view += [Text(plain(word), "bold"), *_periods(record, word, by_word[word,]), ""]
    if shown.height < table.height:
        view.append(f"{table.height - shown.height:,} more rows: raise --top, or use --format tsv.")
    view += [plain(remark) for remark in summary.get("remarks", [])]
    return [*view, f"Signature: {plain(record.signature)}"]


def _words(rows: pl.DataFrame, paths: dict[Any, pl.DataFrame]) -> Table:
    numbers = ("score", "q", "uses", "year")
    table = grid("word", *numbers[:3], "changed", "year", "range", "pace", "path", numbers=numbers)
    for column in (0, 6, 8):
        table.columns[column].no_wrap = True
    for row in rows.iter_rows(named=True):
        dated = row["year"] is not None
        table.add_row(
            Text(plain(row["word"]), "bold" if row["changed"] else ""),
            figure(row["score"]),
            probability(row["q"]),
            f"{row['uses']:,}",
            label(row),
            year_label(row["year"]) if dated else "",
            span_label(row["year_low"], row["year_high"]) if dated else "",
            (row["pace"] or "")
            + (f"; also {years_label(also)}" if (also := row.get("other_years")) else ""),
            _bars(paths[row["word"],]["position"].to_list()) if row["score"] is not None else "",
        )
    return table


def _bars(positions: list[float | None]) -> str:
    """A dot stands for a period that cannot tell."""
    known = [position for position in positions if position is not None]
    if not known or len(positions) > _MOST_BARS:
        return ""
    height = max(max(known) - min(known), 0.2)  # so that noise stays flat
    return "".join(
        "·" if p is None else _BARS[round((p - min(known)) / height * (len(_BARS) - 1))]
        for p in positions
    )


def _periods(record: TimelineRecord, word: str, path: pl.DataFrame) -> list[Any]:
    evidence = record.evidence.get(word)
    senses = evidence.senses.senses if evidence and evidence.senses else []
    senses = senses if len(senses) > 1 else []
    shares = [f"sense {number}" for number in range(1, len(senses) + 1)]
    numbers = ("uses", "per million", "position", "interval", *shares)
    table = grid("period", *numbers, "collocates", numbers=numbers)
    table.columns[0].no_wrap = True
    for n, (row, period) in enumerate(zip(path.to_dicts(), record.summary["periods"], strict=True)):
        collocates = ", ".join(evidence.periods[n].collocates[:5]) if evidence else ""
        told = row["position"] is not None
        table.add_row(
            period_label(period),
            "" if row["per_million"] is None else f"{row['uses']:,}",
            figure(row["per_million"], 1),
            f"{row['position']:.2f}" if told else "",
            "" if row["low"] is None else f"{row['low']:.2f} to {row['high']:.2f}",
            *(
                f"{sense.shares[n]:.0%}" if told and any(s.uses[n] for s in senses) else ""
                for sense in senses
            ),
            plain(collocates if row["status"] == "ok" else f"({row['status']}) {collocates}"),
        )
    key = (
        f"{name}: {plain(', '.join(s.labels[:6]))}" for name, s in zip(shares, senses, strict=True)
    )
    return [table, *key]
