"""What `inspect`, `prepare` and `concordance` print."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from rich.cells import set_cell_size
from rich.text import Text

from semasia.corpus.checks import Finding
from semasia.corpus.preparing.cleaning import FEWEST_WORDS, LEAST_KNOWN
from semasia.report.layout import grid, plain
from semasia.support.errors import count, shorten, some

_BAR = 40
_MOST_FIELDS = 15

_SIDE = 48
_NARROW_SIDE = 32  # beside metadata
_FIELDS_UNASKED = 2


def inspection_view(
    table: pl.DataFrame, summary: Mapping[str, Any], findings: Sequence[Finding]
) -> list[Any]:
    totals = ", ".join(
        count(summary[f"{noun}s"], noun)
        for noun in ("document", "sentence", "token", "word", "type")
    )
    tags = ", with parts of speech" if summary["tagged"] else ""
    periods = grid(*table.columns, numbers=tuple(table.columns[1:]))
    for name, *numbers in table.rows():
        periods.add_row(plain(name), *(f"{number:,}" for number in numbers))
    view: list[Any] = [f"{totals}; counted by {summary['layer']}{tags}.", "", periods]
    for kind in summary["formats"]:
        view += ["", *_format(kind)]
    if summary["dates"]:
        view += ["", _histogram(summary)]
    if fields := summary["metadata"]:
        view += ["", _metadata(fields[:_MOST_FIELDS])]
        if rest := [plain(field["field"]) for field in fields[_MOST_FIELDS:]]:
            view.append(f"More fields: {', '.join(rest)}")
    for title, is_serious in (("Serious problems:", True), ("Notes:", False)):
        if lines := [
            f"- {plain(found.message)}" for found in findings if found.serious == is_serious
        ]:
            view += ["", title, *lines]
    return view if findings else [*view, "", "Found nothing that would mislead a comparison."]


def _format(kind: Mapping[str, Any]) -> list[str]:
    sizes = [
        count(kind[f"{noun}s"], noun) for noun in ("file", "document", "token") if kind[f"{noun}s"]
    ]
    lines = [f"Read as {kind['format']}: {', '.join(sizes)}"]
    for title, key, noun in (
        ("Dated by", "dated_by", "document"),
        ("Undated", "undated", "document"),
        ("Left out", "left_out", "word"),
    ):
        if found := [f"{what} ({count(number, noun)})" for what, number in kind[key].items()]:
            lines.append(f"  {title}: {some(found, 6)}")
    example = kind["example"]
    lines.append(f"  Opening of {example['origin']} ({example['date'] or 'undated'}):")
    return [plain(line) for line in (*lines, *(f"    {line}" for line in example["lines"]))]


def _histogram(summary: Mapping[str, Any]) -> Any:
    table = grid("years", "documents", "tokens", "", numbers=("documents", "tokens"))
    most = max(max(bar["tokens"] for bar in summary["dates"]), 1)
    for bar in summary["dates"]:
        length = -(-bar["tokens"] * _BAR // most)  # rounded up, so that a little still shows
        table.add_row(bar["years"], f"{bar['documents']:,}", f"{bar['tokens']:,}", "█" * length)
    if summary["undated"]:
        table.add_row("undated", f"{summary['undated']:,}")
    return table


def _metadata(fields: Sequence[Mapping[str, Any]]) -> Any:
    table = grid("field", "documents", "values", "most text", numbers=("documents", "values"))
    for field in fields:
        leading = "; ".join(
            f"{shorten(value, 28)} {share:.0%}" for value, share in field["leading"].items()
        )
        if field["values"] == field["documents"] > 3:
            leading = "(all different)"
        table.add_row(
            plain(field["field"]), f"{field['documents']:,}", f"{field['values']:,}", plain(leading)
        )
    return table


def preparation_view(header: Mapping[str, Any]) -> list[Any]:
    """From a prepared corpus's `store.json`."""
    report = header["prepared"]
    view: list[Any] = []
    if done := report["cleaning"]:
        table = grid(
            "step",
            "paragraphs",
            "words",
            "share",
            "for example",
            numbers=("paragraphs", "words", "share"),
        )
        table.add_row("read", f"{done['paragraphs']:,}", f"{done['words']:,}")
        steps = {f"dropped: under {FEWEST_WORDS} alphabetic words": done["too_short"]}
        if report["dictionary"]:
            steps[f"dropped: under {LEAST_KNOWN:.0%} in {report['dictionary']}"] = done[
                "too_few_known"
            ]
        steps["kept"] = {
            key: done[key] - sum(step[key] for step in steps.values())
            for key in ("paragraphs", "words")
        }
        for name, step in steps.items():
            example = plain(shorten(next(iter(step.get("examples", ())), ""), 45))
            share = f"{step['words'] / max(done['words'], 1):.1%}"
            table.add_row(name, f"{step['paragraphs']:,}", f"{step['words']:,}", share, example)
        mended = f"Mended {count(done['hyphens_mended'], 'cut word')} "
        mended += f"and joined {count(done['lines_joined'], 'line')}."
        view += [mended, "", table, ""]
    sizes = ", ".join(count(report[f"{noun}s"], noun) for noun in ("document", "sentence", "token"))
    emptied = f" Nothing is left of {count(report['documents_emptied'], 'document')}."
    view += [
        f"Stored {sizes}.{emptied if report['documents_emptied'] else ''}",
        f"Lemmas: {report['lemmas'] or 'none (add --lang)'}. "
        f"Parts of speech: {report['tags'] or 'none'}. "
        f"Spelling variants: {len(header['variants']):,}.",
    ]
    if files := report["exports"]:
        folders = ", ".join(dict.fromkeys(f"export/{file.partition('/')[0]}" for file in files))
        view.append(f"Exported {count(len(files), 'file')} to {folders}.")
    return view


def concordance_view(uses: pl.DataFrame, top: int, all_fields: bool = False) -> list[Any]:
    """Keyword in context; of more than `top` uses, an even spread from first to last.

    Unless `all_fields`, there is room only for the metadata fields that tell most uses apart.
    """
    fields = uses.columns[uses.columns.index("right") + 1 :]
    chosen = fields if all_fields else _telling(uses, fields)
    side = _NARROW_SIDE if chosen else _SIDE
    view: list[Any] = []
    for (word,), rows in uses.group_by("word", maintain_order=True):
        shown = rows[
            np.linspace(0, rows.height - 1, min(top or rows.height, rows.height), dtype=int)
        ]
        when = "date" if "period" not in uses.columns or rows["date"].max() else "period"
        table = grid(when, "document", *map(plain, chosen), "use")
        for row in shown.iter_rows(named=True):
            left, right = _fitted(row["left"][::-1], side)[::-1], _fitted(row["right"], side)
            line = Text.assemble(left, (row["keyword"], "bold"), right.rstrip())
            cells = (plain(shorten(row[field] or "", 16)) for field in chosen)
            table.add_row(row[when], row["document"][-24:], *cells, line)
        part = f", {shown.height} shown evenly; --top 0 shows all" if len(shown) < len(rows) else ""
        view += [Text(f"{plain(str(word))}: {count(rows.height, 'use')}{part}", "bold"), table, ""]
    if others := [plain(field) for field in fields if field not in chosen]:
        view.append(f"More fields, for --show or --format tsv: {some(others, _MOST_FIELDS)}")
    return view


def _telling(uses: pl.DataFrame, fields: list[str]) -> list[str]:
    """Those that vary, the shortest first, in their own order."""
    filled = [field for field in fields if uses[field].count()]
    filled.sort(key=lambda f: (uses[f].n_unique() == 1, uses[f].str.len_chars().mean()))
    return [field for field in fields if field in filled[:_FIELDS_UNASKED]]


def _fitted(text: str, width: int) -> str:
    """Cut or padded to so many columns of a terminal, where a Chinese character takes two."""
    return set_cell_size(text[: 4 * width], width)
