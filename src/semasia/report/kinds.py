"""The kinds of change in the terminal, for comparisons and timelines alike."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from semasia.report.layout import plain
from semasia.results.record import Record
from semasia.results.table import KINDS, reading_order
from semasia.support.errors import SemasiaError, some

_FEW_ROWS = 10
_NAMED_WORDS = 8


def of_kinds(record: Record, kinds: Sequence[str]) -> pl.DataFrame:
    """The rows of those kinds of change; all rows if none is named."""
    if not kinds:
        return record.table
    if "kind" not in record.table.columns:
        raise SemasiaError(
            f"Recipe {record.recipe['name']} gives no kinds of change. Leave out --kind, or add "
            "--set kind=rescoring."
        )
    return record.table.filter(pl.col("kind").is_in(kinds))


def listed(record: Record, kinds: Sequence[str]) -> pl.DataFrame:
    """The same rows in the order for a reader."""
    table = of_kinds(record, kinds)
    return table if record.request["targeted"] else table[reading_order(table)]


def changed_words(record: Record) -> str:
    """How many changed, and how many of those in sense."""
    said = f"{record.summary['changed']:,} changed"
    if "kind" in record.table.columns and record.summary["changed"]:
        said += f", {(record.table['kind'] == KINDS[0]).sum():,} of them in sense"
    return said


def kinds_view(record: Record, shown: pl.DataFrame, kinds: Sequence[str]) -> list[Any]:
    """The reasons for a short or filtered list; otherwise the words of the other kinds."""
    if "kind" not in shown.columns:
        return []
    explained = shown.drop_nulls("kind")
    if kinds or explained.height <= _FEW_ROWS:
        lines = [plain(f"{word}, {why}") for word, why in explained["word", "kind_reason"].rows()]
        return [*lines, ""] if lines else []
    lines = []
    for kind in KINDS[1:]:
        if len(words := record.table.filter(kind=kind)["word"]):
            lines.append(plain(f"  {kind} ({len(words):,}): {some(words, _NAMED_WORDS)}"))
    return ["Other kinds of change (--kind KIND gives the reasons):", *lines, ""] if lines else []
