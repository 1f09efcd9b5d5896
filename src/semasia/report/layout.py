"""The look that all terminal tables share, and years as a reader would write them."""

from collections.abc import Mapping
from typing import Any

import regex
from rich import box
from rich.table import Table

from semasia.reading.dates import year_label

_CONTROLS = regex.compile(r"\p{Cc}")


def grid(*headers: str, numbers: tuple[str, ...] = ()) -> Table:
    """An empty table, with the columns in `numbers` set flush right."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for header in headers:
        right = header in numbers
        table.add_column(
            header, justify="right" if right else "left", no_wrap=right, overflow="fold"
        )
    return table


def plain(text: str) -> str:
    """Text from a corpus, without the characters that would steer a terminal."""
    return _CONTROLS.sub(" ", text)


def figure(value: float | None, digits: int = 3) -> str:
    """A number for a table; very small ones keep two significant digits."""
    if value is None:
        return ""
    return f"{value:.1e}" if 0 < abs(value) < 10**-digits else f"{value:,.{digits}f}"


def probability(value: float | None) -> str:
    """A p or q. The smallest are read from a fitted curve and not counted, so they get a bound.

    >>> probability(0.0312), probability(1e-35)
    ('0.031', '<0.001')
    """
    return "<0.001" if value is not None and value < 0.001 else figure(value)


def label(row: Mapping[str, Any]) -> str:
    """Whether a row's word changed, with its kind or flag; or why it has no score."""
    if row["score"] is None:
        return str(row["status"])
    note = row.get("kind") or row.get("flag")
    return {1: "yes", 0: "no", None: ""}[row["changed"]] + (f" ({note})" if note else "")


def span_label(first: int, last: int) -> str:
    """
    >>> span_label(1850, 1859), span_label(-200, -101), span_label(-50, 49), span_label(0, 99)
    ('1850–1859', '200–101 BCE', '50 BCE–49 CE', '1–99')
    """
    first, last = first or 1, last or (-1 if first else 1)
    if first == last:
        return year_label(first)
    if last < 0:
        return f"{-first}–{year_label(last)}"
    return f"{year_label(first)}–{last}" + (" CE" if first < 0 else "")


def years_label(years: str) -> str:
    """
    >>> years_label("-40, 120")
    '40 BCE, 120'
    """
    return ", ".join(year_label(int(year) or 1) for year in years.split(","))


def period_label(period: Mapping[str, Any]) -> str:
    """A period of a summary by its years, or by its name if it has none or is a group."""
    first, last = period["first_year"], period["last_year"]
    is_label = any(map(str.isalpha, period["name"]))
    return period["name"] if first is None or is_label else span_label(first, last)
