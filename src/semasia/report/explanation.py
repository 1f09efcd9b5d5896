"""One word's explanation in the terminal."""

import io
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from semasia.corpus.periods.quotations import Quotation, unseen
from semasia.reading.dates import year_label
from semasia.report import entries
from semasia.report.layout import figure, grid, plain, probability, years_label
from semasia.report.sense_tables import by_field_view
from semasia.results.entry import EntryData
from semasia.results.explanation import ExplanationData
from semasia.support.errors import count, shorten

_LONGEST_SOURCE = 60


def explanation_view(explanation: ExplanationData, entry: EntryData | None) -> list[Any]:
    """The verdict, neighbours and collocates by period, and the senses with their quotations."""
    view: list[Any] = [
        Text.assemble((plain(explanation.word), "bold"), f": {_verdict(explanation)}"),
        "",
    ]
    if reason := explanation.row.get("kind_reason"):
        view.insert(1, plain(f"Kind of change, {reason}."))
    if (share := explanation.row.get("detectable")) is not None and not explanation.row["changed"]:
        view.insert(1, _detectable(share))
    if not explanation.periods:
        return view[:1]
    if explanation.confined:
        view.insert(-1, "That is for the whole corpus. What follows is for the chosen documents.")
    view += [_related_words(explanation), ""]
    telling = _telling(explanation) * (
        len(explanation.senses) <= 1 and bool(explanation.row["changed"])
    )
    if entry is None:
        return view + telling
    *senses, basis = entry_view(entry)[2:]
    judged = sum(explanation.unclear) + sum(sum(sense.uses) for sense in explanation.senses)
    if explanation.complete and (aside := sum(explanation.counts) - judged) > 0:
        basis.append(f" Another {count(aside, 'use')} in copies or names did not count.")
    return [*view, *senses, *telling, basis]


def entry_view(entry: EntryData) -> list[Any]:
    """The word, its senses with their quotations, and last what they rest on."""
    view: list[Any] = [Text(plain(entry.word), "bold"), ""]
    if entry.verdict or entry.note:
        view += [
            plain(f"{(entry.verdict or 'noted').capitalize()} by people. {entry.note}".strip()),
            "",
        ]
    if len(entry.senses.senses) == 1 and entry.senses.lack is None:
        view.append("One sense: the uses fall into no distinct groups.")
    for sense in entry.senses.senses:
        rows = _rows()
        for label, text in entries.facts(entry, sense):
            rows.add_row(plain(label), plain(text))
        for kind, quotation in entries.quotations(entry, sense):
            rows.add_row(kind, _cited(quotation))
        heading = Text(plain(f"{entries.heading(entry, sense)}: {sense.title}"), "bold")
        view += [heading, Padding(rows, (0, 0, 0, 2), expand=False), ""]
    if unattested := entry.senses.unattested:
        view.append(Text("In the dictionary, but not found in the texts", "bold"))
        view += [*(plain(f"  {name}  {shorten(g, 90)}") for name, g in unattested.items()), ""]
    if entry.by is not None:
        view += by_field_view(entry.by)
    return [*view, Text(entries.basis(entry), "dim")]


def as_text(view: list[Any]) -> str:
    """A view as a string."""
    page = io.StringIO()
    console = Console(
        file=page, width=100, markup=False, emoji=False, highlight=False, force_jupyter=False
    )
    console.print(*view, sep="\n")
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _verdict(explanation: ExplanationData) -> str:
    row = explanation.row
    if row["score"] is None:
        return f"no score ({row['status']})"
    figures = f"score {figure(row['score'])}"
    if row.get("low") is not None:
        figures += f", from {figure(row['low'])} to {figure(row['high'])}"
    if name := next((name for name in ("q", "p") if row.get(name) is not None), None):
        figures += f"; {name} " + f"= {probability(row[name])}".replace("= <", "< ")
    if row.get("flag"):
        figures += f"; flagged as {row['flag']}"
    label = {1: "changed", 0: "not called changed", None: "scored"}[row["changed"]]
    when = (
        f" around {year_label(row['year'])}"
        if row["changed"] and row.get("year") is not None
        else ""
    )
    when += f", and also around {years_label(others)}" if (others := row.get("other_years")) else ""
    return f"{label}{when} ({figures})"


def _detectable(share: float) -> str:
    if share >= 1:
        return "These texts could hardly have shown even a wholly new sense of this word."
    return f"A new sense with under about {share:.0%} of the later uses would likely be missed."


def _related_words(explanation: ExplanationData) -> Table:
    sides, numbers = explanation.periods, ("uses", "per million")
    kinds = [k for k in ("neighbours", "collocates") if any(getattr(side, k) for side in sides)]
    table = grid("period", *numbers, *kinds, numbers=numbers)
    table.columns[0].no_wrap = True
    for side, uses, rate in zip(sides, explanation.counts, explanation.per_million, strict=True):
        related = (plain(", ".join(getattr(side, kind))) for kind in kinds)
        table.add_row(plain(side.period), f"{uses:,}", f"{rate:,.1f}", *related)
    return table


def _telling(explanation: ExplanationData) -> list[Any]:
    rows = _rows()
    shown = {q.wording for s in explanation.senses for q in (*s.typical, s.earliest) if q}
    for side in explanation.periods:
        for quotation in unseen(side.telling, shown)[:2]:
            rows.add_row(plain(side.period), _cited(quotation))
    heading = Text("The uses least like those of other times", "bold")
    return [heading, Padding(rows, (0, 0, 0, 2), expand=False), ""] if rows.row_count else []


def _rows() -> Table:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(no_wrap=True, style="dim")
    rows.add_column(overflow="fold")
    return rows


def _cited(quotation: Quotation) -> Text:
    left, right = quotation.left, quotation.right
    source = quotation.source
    if len(source) > _LONGEST_SOURCE:
        source = source[:_LONGEST_SOURCE].rstrip() + "…"
    cited = "; ".join(filter(None, (source, quotation.document)))
    return Text.assemble(
        (plain(quotation.date) + "  " * bool(quotation.date), "bold"),
        plain(left),
        (plain(quotation.keyword), "bold underline"),
        plain(right),
        (f"  [{plain(cited)}]", "dim"),
    )
