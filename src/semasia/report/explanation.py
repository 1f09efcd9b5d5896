"""One word's explanation in the terminal."""

import io
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from semasia.corpus.periods.quotations import Quotation, unseen
from semasia.reading.dates import year_label
from semasia.report.layout import figure, grid, plain, probability, years_label
from semasia.results.explanation import ExplanationData
from semasia.senses.sense import Sense
from semasia.support.errors import count

_SIDE = 90
_LONGEST_SOURCE = 60
_FATES = {"uncertain": "too few uses to tell"}
_BASES = {
    "contexts": "the words around them, so a sense may be only a topic or a set phrase",
    "encoder": "the encoder's vectors",
}


def explanation_view(explanation: ExplanationData) -> list[Any]:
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
    view += [_related_words(explanation), ""]
    if len(explanation.senses) == 1:
        view.append("One sense: the uses fall into no distinct groups.")
    for number, sense in enumerate(explanation.senses, start=1):
        view += [*_sense(explanation, number, sense), ""]
    if len(explanation.senses) <= 1 and explanation.row["changed"]:
        view += _telling(explanation)
    if explanation.basis:
        clear = sum(sum(sense.uses) for sense in explanation.senses)
        unclear = sum(explanation.unclear)
        left = f"; {unclear:,} of them fit no sense clearly" if unclear else ""
        view.append(
            Text(
                f"Based on {clear + unclear:,} of {count(sum(explanation.counts), 'use')}{left}. "
                f"Uses are grouped by {_BASES[explanation.basis]}.",
                "dim",
            )
        )
    return view


def explanation_text(explanation: ExplanationData) -> str:
    """The same view as a string."""
    page = io.StringIO()
    console = Console(
        file=page, width=100, markup=False, emoji=False, highlight=False, force_jupyter=False
    )
    console.print(*explanation_view(explanation), sep="\n")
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


def _sense(explanation: ExplanationData, number: int, sense: Sense) -> list[Any]:
    several = len(explanation.senses) > 1
    name = f"Sense {number}, {_FATES.get(sense.fate, sense.fate)}" if several else "Context words"
    heading = Text(
        f"{name}: {plain(', '.join(sense.labels)) or 'no distinctive context words'}", "bold"
    )
    rows = _rows()
    if several:
        by_period = zip(explanation.periods, sense.shares, sense.uses, sense.documents, strict=True)
        for side, share, uses, documents in by_period:
            rests = f"  ({count(uses, 'use')} in {count(documents, 'document')})" if uses else ""
            rows.add_row(plain(side.period), f"{share:4.0%}{rests}")
    if sense.carried_by:
        when = "before" if sense.fate == "gained" else "later"
        rows.add_row(f"similar words {when}", plain(", ".join(sense.carried_by)))
    if sense.earliest:
        sampled = sum(explanation.unclear) + sum(sum(other.uses) for other in explanation.senses)
        partial = explanation.basis == "encoder" and sampled < sum(explanation.counts)
        rows.add_row("earliest sampled" if partial else "earliest", _cited(sense.earliest))
    for quotation in sense.typical_after_earliest:
        rows.add_row("typical", _cited(quotation))
    return [heading, Padding(rows, (0, 0, 0, 2), expand=False)]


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
    if len(left) > _SIDE:
        left = "… " + left[-_SIDE:].split(" ", 1)[-1]
    if len(right) > _SIDE:
        right = right[:_SIDE].rsplit(" ", 1)[0] + " …"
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
