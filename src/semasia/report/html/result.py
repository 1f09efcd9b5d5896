"""A comparison or a timeline as HTML: the report, and small scriptless views for notebooks."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import PurePath
from typing import Any

import polars as pl

from semasia.report.figures.figure import Figure
from semasia.report.figures.overview import change_against_frequency, dates_of_change
from semasia.report.html.page import as_json, columns, fragment, page, static
from semasia.report.layout import period_label
from semasia.report.portrait import Portrait, portrait_of
from semasia.results.record import Record, TimelineRecord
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
) -> str:
    """Holds all the `asked` words, and as much of the record's own as `MOST_BYTES` allows."""
    order = reading_order(record.table)
    table = record.table if record.request["targeted"] else record.table[order]
    data: dict[str, Any] = {"table": columns(table), "sparks": _sparks(record, table["word"])}
    bytes_left = MOST_BYTES - _FRAME_BYTES - len(as_json(data).encode())
    wanted = {portrait.evidence.word: portrait for portrait in asked}
    saved = (record.evidence[w] for w in table["word"] if w in record.evidence and w not in wanted)
    portraits: list[Portrait] = []
    views: list[str] = []
    for portrait in chain(wanted.values(), (portrait_of(record, e) for e in saved)):
        view = fragment("word.html", word=portrait, live=True)
        bytes_left -= len(view.encode()) + 200
        if bytes_left < 0 and len(views) >= max(len(wanted), _FEWEST_PORTRAITS):
            break
        portraits.append(portrait)
        views.append(view)
    data["views"] = [{"word": p.evidence.word, "collocates": collocates(p)} for p in portraits]

    overview = overview_of(record)
    figures = [*overview["figures"], *(f for p in portraits for f in p.figures.values())]
    data["periods"] = [period_label(period) for period in record.summary["periods"]]
    data["level"] = record.settings.get("decision.q", 0.05)
    scripts = ["words.js", "table.js", "word.js", "routes.js"]
    title = title or record.request.get("title")
    return page("result.html", figures, scripts, **overview, data=data, views=views, title=title)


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
        "figures": [figure for figure in figures if figure],
    }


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
