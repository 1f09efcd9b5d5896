"""Tables of senses, for the terminal and for a spreadsheet."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from rich.cells import set_cell_size
from rich.text import Text

from semasia.report.layout import grid, plain
from semasia.results.table import as_cell, to_tsv
from semasia.support.errors import count, shorten
from semasia.support.folders import check_new_file, replacing
from semasia.support.sheets import write_uses

SHEETS = (".xlsx", ".csv", ".tsv")

_SIDE = 40
_WIDTHS = {"left": 60, "right": 60, "gloss": 30, "source": 30, "quotation": 80, "unlisted": 40}
_INSTRUCTIONS = (
    "To move a use, type another sense into the column 'sense': an id, or a name for a new sense.",
    "To mark a use as unclear, type a question mark there.",
    "To confirm a sense as it stands, type 'people' into the column 'labelled_by'.",
    "Then run `semasia correct` with --labels and this file. Unchanged rows do not count.",
)


def write_sheet(table: pl.DataFrame, path: Path) -> None:
    """A new file, whose name ends in one of `SHEETS`."""
    check_new_file(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            widths = {name: _WIDTHS.get(name, 14) for name in table.columns}
            write_uses(draft, widths, "keyword", table.rows(), _INSTRUCTIONS * ("use" in table))
        elif path.suffix.lower() == ".tsv":
            draft.write_bytes(to_tsv(table).encode())
        else:  # Excel takes a file for UTF-8 only with the mark
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                rows = (table.columns, *table.iter_rows())
                csv.writer(file).writerows(map(as_cell, row) for row in rows)


def uses_view(uses: pl.DataFrame, total: int) -> list[Any]:
    """Some of a word's `total` uses, with the ids by which they are corrected."""
    table = grid("use", "date", "sense", "sure", "", numbers=("sure",))
    for row in uses.iter_rows(named=True):
        left, right = set_cell_size(row["left"][::-1], _SIDE)[::-1], row["right"]
        line = Text.assemble(left, (row["keyword"], "bold"), set_cell_size(right, _SIDE).rstrip())
        sure = "people" if row["labelled_by"] == "people" else f"{row['confidence']:.2f}"
        table.add_row(plain(row["use"]), row["date"], plain(row["sense"] or "?"), sure, line)
    part = f"{len(uses)} of {count(total, 'use')}. For all, add --top 0 or --format tsv."
    return [table, *[part] * (len(uses) < total), ""]


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """All rows for 0."""
    return rows[np.linspace(0, len(rows) - 1, min(most or len(rows), len(rows)), dtype=int)]


def by_field_view(table: pl.DataFrame, most: int = 25) -> list[Any]:
    """Each sense's share in the largest groups, and where it was first used."""
    if table.is_empty():
        return []
    field, senses = plain(table["field"][0]), table["sense"].unique(maintain_order=True)
    headers = [plain(f"sense {sense}") for sense in senses]
    view = grid(field, "uses", *headers, numbers=("uses", *headers))
    groups = table.partition_by("value", maintain_order=True)
    for rows in groups[:most]:
        shares = (f"{share:.0%}" for share in rows["share"])
        view.add_row(plain(rows["value"][0] or "(none)"), f"{rows['uses'].sum():,}", *shares)
    lines = [f"{len(groups) - most:,} more are in --format tsv."] * (len(groups) > most)
    for sense in senses:
        if len(first := table.filter("first", sense=sense)):
            who = " and ".join(shorten(value or "(none)", 60) for value in first["value"][:3])
            lines.append(
                plain(f"Sense {sense} is first attested for {who}, {first['earliest'][0]}.")
            )
    return [view, *lines, ""]


def gaps_view(gaps: pl.DataFrame, top: int) -> list[Any]:
    new, lost = gaps.filter(pl.col("unlisted_uses") > 0), gaps.drop_nulls("lost")
    view: list[Any] = [
        f"{len(new):,} of {count(len(gaps), 'headword')} may have a sense that is not listed."
    ]
    table = grid("word", "lack", "uses", "sense", "for example", numbers=("lack", "uses"))
    for row in new.head(top or len(new)).iter_rows(named=True):
        example = f"{row['quotation']} [{row['citation']}]" if row["quotation"] else ""
        sizes = f"{row['lack']:.2f}", f"{row['unlisted_uses']:,}/{row['uses']:,}"
        table.add_row(plain(row["word"]), *sizes, plain(row["unlisted"]), plain(example))
    view += ["", table] * bool(len(new))
    if len(lost):
        view += ["", "Listed senses that the last period no longer has:"]
        view += [
            plain(f"  {w}: {s}") for w, s in lost["word", "lost"].head(top or len(lost)).rows()
        ]
    return [*view, "", "--format tsv has every headword, and the senses that no use has."]
