"""Figures of one word."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from semasia.report.figures.figure import (
    BLUE,
    GREY,
    SENSE_COLOURS,
    VERMILION,
    Figure,
    named,
    year_axis,
)
from semasia.report.layout import period_label
from semasia.senses.sense import Senses
from semasia.support.errors import shorten

Periods = Sequence[dict[str, Any]]

_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"]
_PANEL = 240


def _legend(senses: Senses) -> list[dict[str, str]]:
    pairs = enumerate(zip(senses.numbers, senses.senses, strict=True))
    return [
        {
            "sense": f"{number}: {shorten(s.title, 44)}",
            "colour": SENSE_COLOURS[n % len(SENSE_COLOURS)],
        }
        for n, (number, s) in pairs
    ]


def _by_sense(channel: Any, values: Any) -> Any:
    return channel(
        "sense:N", scale=alt.Scale(range=values), legend=alt.Legend(direction="vertical")
    )


def sense_shares(senses: Senses, periods: Periods, shown: Sequence[bool]) -> Figure:
    """Each sense's share of the periods that are `shown`."""
    rows = [
        {"order": n, "period": period_label(period), **legend, "id": sense.id}
        | {"share": sense.shares[n] if shown[n] else None, "uses": sense.uses[n]}
        for legend, sense in zip(_legend(senses), senses.senses, strict=True)
        for n, period in enumerate(periods)
    ]
    table = pl.DataFrame(rows, schema_overrides={"share": pl.Float64})
    table = table.with_columns(pl.col("share").round(3))
    caption = "The share of the word's uses that each sense has in each period."
    caption += "" if all(shown) else " Periods with too few uses are left blank."
    return Figure(_sense_shares, {"shares": table}, caption, 26 * len(periods) + 20)


def _sense_shares() -> Any:
    order = alt.EncodingSortField("order", op="min")
    bars = named("shares").mark_bar(stroke="white", invalid="show")
    return bars.encode(
        alt.X("share:Q", title=None, axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1])),
        alt.Y("period:N", title=None, sort=order, axis=alt.Axis(ticks=False, domain=False)),
        _by_sense(alt.Color, {"field": "colour"}),
        order="sense:N",
        tooltip=["period:N", "sense:N", alt.Tooltip("share:Q", format=".0%")],
    )


def use_map(senses: Senses, cut: int, labels: Sequence[str]) -> Figure:
    """The uses before period `cut` beside those from it on."""
    legend, found = _legend(senses), senses.map
    uses = pl.DataFrame(
        {
            "x": [
                round(100 * x) + _PANEL * (period >= cut)
                for x, period in zip(found.x, found.period, strict=True)
            ],
            "y": [round(100 * y) for y in found.y],
            **{key: [legend[n][key] for n in found.sense] for key in ("sense", "colour")},
            **({"use": found.use} if found.use else {}),
        }
    )
    panels = pl.DataFrame({"x": [0, _PANEL], "label": list(labels)})
    caption = "A sample of the word's uses. Uses in like contexts lie close together."
    return Figure(_use_map, {"uses": uses, "panels": panels}, caption, 250)


def _use_map() -> Any:
    across, up = alt.Scale(domain=[-112, _PANEL + 112], nice=False), alt.Scale(domain=[-110, 130])
    x, y = alt.X("x:Q", axis=None, scale=across), alt.Y("y:Q", axis=None, scale=up)
    panels = named("panels").transform_calculate(y="120")
    frames = named("panels").transform_calculate(
        x="datum.x - 110", right="datum.x + 220", y="-108", top="108"
    )
    uses = named("uses").mark_point(filled=True, size=30, opacity=0.7, aria=False)
    return alt.layer(
        frames.mark_rect(color=GREY, opacity=0.1, aria=False).encode(
            x, y, x2="right:Q", y2="top:Q"
        ),
        panels.mark_text(fontWeight="bold").encode(x, y, text="label:N"),
        uses.encode(x, y, _by_sense(alt.Color, {"field": "colour"}), _by_sense(alt.Shape, _SHAPES)),
    )


def _through_time(path: pl.DataFrame, periods: Periods, value: str) -> dict[str, pl.DataFrame]:
    years = pl.DataFrame(
        [(period_label(p), p["first_year"], p["last_year"] + 1) for p in periods],
        ["period", "begins", "ends"],
        orient="row",
    )
    rows = years.hstack(path.drop("word", "period"))
    rows = rows.with_columns(year=(pl.col("begins") + pl.col("ends")) / 2, value=pl.col(value))
    lacking = pl.col("value").is_null() | (pl.col("status") == "thin period")
    gaps = rows.filter(lacking).select("period", "begins", "ends", "status")
    extent = pl.DataFrame({"year": [years["begins"][0], years["ends"][-1]]})
    kept = ["period", "year", "value", "uses", *(["low", "high"] if value == "position" else [])]
    return {"path": rows.select(kept), "gaps": gaps, "years": extent}


def _line(title: str, colour: str) -> list[Any]:
    y = alt.Y("value:Q", title=title, axis=alt.Axis(tickCount=5))
    path = named("path").encode(year_axis("year"), y)
    gaps = named("gaps").mark_rect(color=GREY, opacity=0.18)
    tip = ["period:N", alt.Tooltip("value:Q", title=title, format=".2f"), "uses:Q"]
    return [
        named("years").mark_rule(opacity=0, aria=False).encode(year_axis("year")),
        gaps.encode(year_axis("begins"), x2="ends:Q", tooltip=["period:N", "status:N"]),
        path.mark_line(color=colour, invalid="break-paths-show-domains"),
        path.mark_circle(color=colour, size=45, opacity=1).encode(tooltip=tip),
    ]


def _gap_note(data: dict[str, pl.DataFrame]) -> str:
    return " Grey periods have too little text, or too few uses." if data["gaps"].height else ""


def word_path(path: pl.DataFrame, periods: Periods, row: dict[str, Any]) -> Figure:
    """A word's position through time, with the date of its change."""
    data = _through_time(path, periods, "position")
    dates = {name: [row[name]] for name in ("year", "year_low", "year_high")}
    data["change"] = pl.DataFrame(dates, dict.fromkeys(dates, pl.Int64)).drop_nulls()
    caption = "How far the word's use has moved from its early use"
    caption += ", with 95% intervals." if path["low"].count() else "."
    caption += " The orange band holds the likely years of change." if row["year"] else ""
    return Figure(_word_path, data, caption + _gap_note(data), 230)


def _word_path() -> Any:
    title, change = "Distance from early use", named("change")
    intervals = named("path").mark_rule(color=BLUE, opacity=0.45, strokeWidth=3)
    return alt.layer(
        change.mark_rect(color=VERMILION, opacity=0.15).encode(
            year_axis("year_low"), x2="year_high:Q"
        ),
        change.mark_rule(color=VERMILION, strokeDash=[4, 3]).encode(year_axis("year")),
        intervals.encode(year_axis("year"), alt.Y("low:Q", title=title), y2="high:Q"),
        *_line(title, BLUE),
    )


def word_frequency(path: pl.DataFrame, periods: Periods) -> Figure:
    """A word's frequency through time."""
    data = _through_time(path, periods, "per_million")
    return Figure(_word_frequency, data, "How often the word is used." + _gap_note(data), 230)


def _word_frequency() -> Any:
    return alt.layer(*_line("Uses per million words", "#4A5563"))


ALL_KINDS = [
    Figure(draw, {}, "") for draw in (_sense_shares, _use_map, _word_path, _word_frequency)
]
"""For a page that gets its words later."""
