"""Figures of all the words of a result."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from semasia.report.figures.figure import BLUE, GREY, INK, VERMILION, Figure, named, year_axis
from semasia.results.record import Record

_GROUPS = {"Changed": VERMILION, "Other words": GREY}
_DRIFT, _NOISE = "General drift", "Noise floor"
_FEWEST_FOR_A_LINE, _BINS = 60, 10
_MOST_POINTS, _CELLS = 2_500, 70
_MOST_LABELS, _MOST_DATED = 14, 24


def uses_of(table: pl.DataFrame) -> pl.Expr:
    """A word's uses in all periods."""
    return pl.col("uses") if "uses" in table.columns else pl.col("count_1") + pl.col("count_2")


def change_against_frequency(record: Record) -> Figure:
    """Every scored word, with the typical score and what chance alone gives."""
    table = record.table.drop_nulls("score").with_columns(uses=uses_of(record.table))
    group = pl.when(pl.col("changed") == 1).then(pl.lit("Changed")).otherwise(pl.lit("Other words"))
    points = table.select("word", "uses", pl.col("score").round_sig_figs(3), group=group)
    lines = {_DRIFT: _running(table, "score", 0.5)}
    caption = "Each dot is a word; the higher it lies, the more its use changed."
    if lines[_DRIFT].height:
        caption += " The solid line is the typical word of that frequency."
    lines[_NOISE], meaning = _noise_floor(table)
    if lines[_NOISE].height:
        caption += f" {meaning} under the dashed line."
    elif table.height >= _FEWEST_FOR_A_LINE and "uses" not in record.table.columns:
        caption += " To see what chance alone gives, compare again with --shuffle-check."
    shown = _thinned(points)
    if shown.height < points.height:
        caption += " Where dots would overlap, only some are drawn."
    data = {
        "points": shown.reverse(),
        "labels": _labelled(points),
        "lines": pl.concat(line.with_columns(line=pl.lit(name)) for name, line in lines.items()),
    }
    return Figure(_change_against_frequency, data, caption, 380)


def _noise_floor(table: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """By the best means that the result has, and what that line means."""
    if "shuffled_score" in table.columns:
        return _running(table, "shuffled_score", 0.95), "With dates shuffled, 19 words in 20 lie"
    if "noise_floor" in table.columns:
        return _running(table, "noise_floor", 0.5), "Chance alone would leave most words"
    explained = _running(table.filter(pl.col("q") >= 0.05), "score", 0.95)
    return explained, "Most words whose difference chance can explain lie"


def _running(table: pl.DataFrame, column: str, quantile: float) -> pl.DataFrame:
    """A quantile of `column` in bands of frequency."""
    table = table.drop_nulls(column).sort("uses")
    if table.height < _FEWEST_FOR_A_LINE:
        return pl.DataFrame(schema={"uses": pl.Float64, "score": pl.Float64})
    logs = np.log(table["uses"].to_numpy())
    bands = np.searchsorted(np.linspace(logs[0], logs[-1], _BINS)[1:-1], logs)
    bands = np.minimum(bands, bands[-_FEWEST_FOR_A_LINE // 3])  # the commonest words are few
    return (
        table.with_columns(band=pl.Series(bands, dtype=pl.Int64))
        .group_by("band", maintain_order=True)
        .agg(pl.median("uses"), score=pl.col(column).quantile(quantile).round_sig_figs(3))
        .drop("band")
    )


def _unit(values: pl.Expr) -> pl.Expr:
    return ((values - values.min()) / (values.max() - values.min())).fill_nan(0.5)


def _thinned(points: pl.DataFrame) -> pl.DataFrame:
    """One word of a group per small cell, so that outliers stay and a browser is not swamped."""
    if points.height <= _MOST_POINTS:
        return points
    x, y = ((_unit(c) * _CELLS).round() for c in (pl.col("uses").log(), pl.col("score")))
    first = pl.struct("group", x, y).is_first_distinct()
    return points.filter(first | (pl.int_range(pl.len()) < _MOST_POINTS // 5))


def _labelled(points: pl.DataFrame) -> pl.DataFrame:
    """The leading words whose names run neither into each other nor over a crowd of dots."""
    placed = points.with_columns(x=_unit(pl.col("uses").log()), y=_unit(pl.col("score")))
    changed = placed.filter(group="Changed")
    candidates = (changed if changed.height else placed).head(100)
    kept: list[int] = []
    boxes: list[tuple[float, float, float]] = []
    for number, (word, x, y) in enumerate(candidates.select("word", "x", "y").rows()):
        end = x + 0.03 + 0.02 * len(word)
        under = pl.col("x").is_between(x, end, "right") & ((pl.col("y") - y).abs() < 0.02)
        if changed.filter(under).is_empty() and not any(
            abs(y - height) < 0.045 and x < b and a < end for a, b, height in boxes
        ):
            kept.append(number)
            boxes.append((x, end, y))
    return candidates[kept[:_MOST_LABELS]].select("word", "uses", "score")


def _change_against_frequency() -> Any:
    ticks = [n * 10**power for power in range(9) for n in (1, 3)]
    x = alt.X(
        "uses:Q",
        title="Uses in all periods",
        scale=alt.Scale(type="log", nice=False, padding=10),
        axis=alt.Axis(values=ticks, format=",d", grid=False, labelOverlap=True),
    )
    y = alt.Y("score:Q", title="Change", axis=alt.Axis(tickCount=6))
    changed = alt.datum.group == "Changed"
    groups = alt.Scale(domain=list(_GROUPS), range=list(_GROUPS.values()))
    points = named("points").mark_circle(aria=False, cursor="pointer")
    points = points.encode(
        x,
        y,
        alt.Fill("group:N", scale=groups),
        size=alt.condition(changed, alt.value(52), alt.value(18)),
        opacity=alt.condition(changed, alt.value(0.95), alt.value(0.45)),
        tooltip=["word:N", "score:Q", "uses:Q"],
    )
    lines = named("lines").mark_line(strokeWidth=2, color=BLUE, interpolate="monotone")
    dashes = alt.Scale(domain=[_DRIFT, _NOISE], range=[[1, 0], [5, 4]])
    legend = alt.Legend(symbolStrokeColor=BLUE, symbolSize=300, orient="top-right")
    lines = lines.encode(x, y, alt.StrokeDash("line:N", scale=dashes, legend=legend))
    labels = named("labels").mark_text(align="left", dx=6, color=INK, limit=140, cursor="pointer")
    return points + lines + labels.encode(x, y, text="word:N")


def dates_of_change(record: Record) -> Figure | None:
    """When the leading words of a timeline changed; None if none has a date."""
    dated = record.table.drop_nulls("year")
    if dated["changed"].sum() and not record.request["targeted"]:
        dated = dated.filter(changed=1)
    if dated.is_empty():
        return None
    periods, year, half = record.summary["periods"], pl.col("year"), pl.col("duration") / 2
    first, last = periods[0]["first_year"], periods[-1]["last_year"]
    rows = dated.head(_MOST_DATED).select(
        "word",
        "year",
        "year_low",
        "year_high",
        "pace",
        begins=(year - half).clip(first, last),
        ends=(year + half).clip(first, last),
    )
    caption = "When each word's change was half done (dot), and the range of likely years (line)."
    if dated.height > rows.height:
        caption += f" These are the {rows.height} highest scores of {dated.height:,} dated words."
    if rows["begins"].count():
        caption += " A pale band shows how long a gradual change went on."
    data = {"dates": rows, "years": pl.DataFrame({"year": [first, last]})}
    return Figure(_dates_of_change, data, caption, 19 * rows.height + 10)


def _dates_of_change() -> Any:
    order = alt.EncodingSortField("year", op="min")
    axis = alt.Axis(ticks=False, domain=False, grid=True, labelColor=INK, labelLimit=130)
    words = named("dates").encode(y=alt.Y("word:N", title=None, sort=order, axis=axis))
    bands = words.mark_bar(color=VERMILION, opacity=0.18, height=11, invalid="show")
    return alt.layer(
        named("years").mark_rule(opacity=0, aria=False).encode(year_axis("year")),
        bands.transform_calculate(
            begins="isValid(datum.begins) ? datum.begins : datum.year",
            ends="isValid(datum.ends) ? datum.ends : datum.year",
        ).encode(year_axis("begins"), x2="ends:Q"),
        words.mark_rule(color=VERMILION, strokeWidth=2).encode(
            year_axis("year_low"), x2="year_high:Q"
        ),
        words.mark_circle(color=VERMILION, size=70, opacity=1, cursor="pointer").encode(
            year_axis("year"), tooltip=["word:N", "year:Q", "pace:N"]
        ),
    )
