"""A comparison or a timeline as HTML: the report, and small scriptless views for notebooks."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import PurePath
from typing import Any

import polars as pl

from semasia.corpus.text.spelling import fold
from semasia.report.figures.figure import SENSE_COLOURS, Figure
from semasia.report.figures.overview import change_against_frequency, dates_of_change, uses_of
from semasia.report.figures.word import ALL_KINDS
from semasia.report.html.page import as_json, columns, fragment, page, static
from semasia.report.layout import period_label
from semasia.report.portrait import Portrait, portrait_of
from semasia.results.record import MOST_UNLISTED, Record, TimelineRecord
from semasia.results.table import reading_order
from semasia.senses.corrections import WordCorrections

MOST_BYTES = 9_500_000
"""Mail servers commonly refuse more than 10 MB."""

_FRAME_BYTES = 1_300_000  # Vega, our scripts, the overview's figures
_FEWEST_PORTRAITS = 20
_RELATED_WORDS = 4
_MOST_SPARK_VALUES = 250_000

_ROWS = 15


def result_page(
    record: Record,
    asked: Sequence[Portrait] = (),
    title: str | None = None,
    corrections: Mapping[str, WordCorrections] | None = None,
    served: Mapping[str, Any] | None = None,
) -> str:
    """Holds all the `asked` words, and as much of the record's own as `MOST_BYTES` allows.

    A page that is `served` holds none, since it can ask for any.
    """
    order = reading_order(record.table)
    table = record.table if record.request["targeted"] else record.table[order]
    data = _about(record, corrections or {}) | {"served": bool(served)}
    data |= {"table": columns(table), "sparks": _sparks(record, table["word"])}
    bytes_left = MOST_BYTES - _FRAME_BYTES - len(as_json(data).encode())
    wanted = {portrait.evidence.word: portrait for portrait in asked}
    saved = (record.evidence[w] for w in table["word"] if w in record.evidence and w not in wanted)
    portraits: list[Portrait] = []
    views: list[str] = []
    for portrait in chain(wanted.values(), (portrait_of(record, e) for e in saved)):
        if not served:
            view = word_view(portrait)
            bytes_left -= len(view.encode()) + 200
            if bytes_left < 0 and len(views) >= max(len(wanted), _FEWEST_PORTRAITS):
                break
            views.append(view)
        portraits.append(portrait)
    listed = set(table["word"])
    data["views"] = [
        {"word": p.evidence.word, "collocates": collocates(p)}
        | ({} if p.evidence.word in listed else {"row": p.row})
        for p in portraits
    ]

    overview = overview_of(record)
    of_words = ALL_KINDS if served else (f for p in portraits for f in p.figures.values())
    scripts = ["words.js", "table.js", "word.js", *["asking.js", "workbench.js"] * bool(served)]
    title = title or record.request.get("title")
    values = {**overview, "data": data, "views": views, "title": title, "served": served}
    return page("result.html", [*overview["figures"], *of_words], [*scripts, "routes.js"], **values)


def word_view(portrait: Portrait) -> str:
    """A word's part of the page."""
    return fragment("word.html", word=portrait, live=True)


def _about(record: Record, corrections: Mapping[str, WordCorrections]) -> dict[str, Any]:
    """What the scripts need to know besides the table."""
    unlisted, rarest = record.unlisted, 0
    if unlisted is not None and len(unlisted) >= MOST_UNLISTED:
        rarest = unlisted.select(uses_of(unlisted).min()).item()
    marked = {fold(word): own for word, own in corrections.items() if own.verdict or own.note}
    spellings = (
        {fold(word): word for word in (*corrections, *record.table["word"])} if marked else {}
    )
    return {
        "periods": [period_label(period) for period in record.summary["periods"]],
        "level": record.settings.get("decision.q", 0.05),
        "targeted": record.request["targeted"],
        "lemmas": record.summary["layer"] == "lemma",
        "colours": SENSE_COLOURS,
        "unlisted": None if unlisted is None else columns(unlisted),
        "rarest": rarest,
        "marks": [
            {"word": spellings[word], "verdict": own.verdict, "note": own.note}
            for word, own in marked.items()
        ],
    }


def overview_of(record: Record) -> dict[str, Any]:
    """What the templates say of a result as a whole."""
    is_timeline = isinstance(record, TimelineRecord)
    figures = [
        dates_of_change(record) if is_timeline else None,
        change_against_frequency(record) if record.summary["scored"] else None,
    ]
    names = (PurePath(source).name for source in record.request["sources"] if source)
    return {
        "record": record,
        "summary": record.summary,
        "is_timeline": is_timeline,
        "labelled": bool(record.table["changed"].count()),
        "in_sense": (record.table["kind"] == "sense").sum() if "kind" in record.table else None,
        "sources": list(names),
        "control": _error_control(record),
        # What was left out by the user's own choice comes last.
        "cautions": sorted(record.warnings, key=lambda said: said.startswith(("Left out", "--"))),
        "figures": [figure for figure in figures if figure],
    }


def _error_control(record: Record) -> str:
    """The column that a changed word had to pass, if any."""
    changed, level = record.table.filter(changed=1), record.settings.get("decision.q", 0.05)
    tests = record.settings.get("decision") in ("stands-out", "significant-above")
    for name in ("q", "p") if tests or "test" in record.summary else ():
        if record.table[name].count() and (changed[name] <= level).fill_null(False).all():
            return name
    return ""


def collocates(portrait: Portrait) -> list[list[str]]:
    """A few words that mark the use then, and a few that mark it now."""
    then, now = (side.neighbours or side.collocates for side in portrait.sides)
    return [_first(a, b) for a, b in ((then, now), (now, then))]


def _first(words: Iterable[str], others: Sequence[str]) -> list[str]:
    return sorted(words, key=others.__contains__)[:_RELATED_WORDS]


def _sparks(record: Record, words: pl.Series) -> list[list[int | None]]:
    """The leading words' positions, in hundredths."""
    if not isinstance(record, TimelineRecord):
        return []
    hundredths = (pl.col("position") * 100).round().cast(pl.Int32)
    paths = record.paths.group_by("word").agg(hundredths)
    leading = words.head(_MOST_SPARK_VALUES // len(record.summary["periods"])).to_frame()
    return leading.join(paths, "word", maintain_order="left")["position"].to_list()


def result_html(record: Record) -> str:
    """The headline, the leading words and the overview's figures."""
    table = (
        record.table if record.request["targeted"] else record.table[reading_order(record.table)]
    )
    rows = table.head(_ROWS).to_dicts()
    for row in rows:
        evidence = record.evidence.get(row["word"])
        row["collocates"] = collocates(portrait_of(record, evidence)) if evidence else [[], []]
    return _cell(fragment("notebook.html", **overview_of(record), rows=rows, image=_image))


def word_html(portrait: Portrait) -> str:
    """A word's view of the report."""
    return _cell(fragment("word.html", word=portrait, live=False, image=_image))


def _cell(content: str) -> str:
    return f'<style>{static("content.css")}</style><div class="semasia">{content}</div>'


def _image(figure: Figure) -> str:
    import vl_convert

    drawn = vl_convert.vegalite_to_svg(figure.chart().to_dict(validate=False))
    return "data:image/svg+xml;base64," + base64.b64encode(drawn.encode()).decode()
