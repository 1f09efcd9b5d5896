"""Documents chosen and grouped by their fields: `--where` and `--period-field`."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import polars as pl

from semasia.corpus.store.format import META, Store
from semasia.reading.dates import parse_date
from semasia.reading.fields import simple, tidy
from semasia.support.errors import SemasiaError, count, some, unknown

Labels = dict[str, list[str]]
"""A column's values without their case, in order of appearance, each with its spellings."""

_CONDITION = re.compile(r"(?s)([^=!<>]+)(!=|<=|>=|==?|<|>)(.*)")
_RANGE = re.compile(r"([^.]*(?:\.\d+)?)\.\.([^.]*(?:\.\d+)?)")
_DAY = re.compile(r"\d{4}-\d\d(-\d\d)?")
_YEARS = "earliest"
_OWN_COLUMNS = {"year": _YEARS, "date": _YEARS, "id": "id", "document": "id", "format": "format"}


class _Condition(NamedTuple):
    field: str
    operator: str
    values: list[str]

    def __str__(self) -> str:
        return f"{self.field}{self.operator}{','.join(self.values)}"


def column_of(documents: pl.DataFrame, field: str) -> str:
    """The column for a field, whatever its case and punctuation."""
    columns = _columns(documents)
    found = {simple(name): column for name, column in columns.items()}.get(simple(field))
    if found is None:
        raise unknown("field", field.strip(), columns)
    return found


def _columns(documents: pl.DataFrame) -> dict[str, str]:
    own = _OWN_COLUMNS | ({"period": "period"} if documents["period"].count() else {})
    columns = own | {c.removeprefix(META): c for c in documents.columns if c.startswith(META)}
    # Dates that could not be read are kept as metadata, and must not hide those that could.
    return columns | {"year": _YEARS, "date": _YEARS} if documents[_YEARS].count() else columns


def labels(documents: pl.DataFrame, column: str) -> Labels:
    found: Labels = {}
    for value in documents[column].drop_nulls().unique(maintain_order=True):
        found.setdefault(value.casefold(), []).append(value)
    return found


def unknown_value(field: str, value: str, known: Labels) -> SemasiaError:
    close = get_close_matches(value.casefold(), list(known)[:10_000], n=1)
    hint = f" Did you mean '{known[close[0]][0]}'?" if close else ""
    values = some((spellings[0] for spellings in known.values()), 12) or "none"
    return SemasiaError(f"No document has the {field} '{value}'.{hint} The values are: {values}.")


def chosen_stores(
    stores: Sequence[Store], documents: pl.DataFrame, where: Any, period_field: str | None
) -> tuple[Store, ...]:
    """The stores with only the documents that meet every condition, and with the values of
    `period_field` as their periods. `documents` are those of all the stores."""
    rule, asked, notes = meeting(documents, where)
    kept = documents.filter(rule)
    if period_field:
        column = column_of(documents, period_field)
        kept = kept.with_columns(period=pl.col(column).cast(pl.String))
    return tuple(
        store.choose(
            kept.filter(pl.col("store") == number).select(store.documents.columns),
            (asked, period_field),
            notes if number == 0 else [],
        )
        for number, store in enumerate(stores)
    )


def meeting(documents: pl.DataFrame, where: Any) -> tuple[pl.Expr, str, list[str]]:
    """Which documents meet every condition; the conditions as flags; and notes for the user."""
    notes: list[str] = []
    conditions = list(_conditions(where or (), documents))
    rule = pl.all_horizontal(True, *(_rule(each, documents, notes) for each in conditions))
    kept = documents.filter(rule).height
    asked = " ".join(f"--where {condition}" for condition in conditions)
    if not kept:
        raise SemasiaError(" ".join([f"No document meets {asked}.", *notes, "Ask for more."]))
    if conditions:
        notes.append(f"{asked} keeps {kept:,} of {count(documents.height, 'document')}.")
    return rule, asked, notes


def _conditions(where: Any, documents: pl.DataFrame) -> Iterator[_Condition]:
    if isinstance(where, Mapping):
        for field, given in where.items():
            listed = given if isinstance(given, list | tuple | set) else [given]
            yield _Condition(str(field), "=", list(map(tidy, listed)))
        return
    known = set(map(simple, _columns(documents)))
    for written in map(str, where if isinstance(where, list | tuple) else [where]):
        # After a comma comes another value, or another condition: country=USA,GBR,year>1990.
        starts = [
            match.end()
            for match in re.finditer(r",(?=([^=!<>,]+)[=!<>])", written)
            if simple(match[1]) in known
        ]
        for start, end in zip([0, *starts], [*starts, len(written) + 1], strict=True):
            yield _parse(written[start : end - 1], documents)


def _parse(written: str, documents: pl.DataFrame) -> _Condition:
    match = _CONDITION.fullmatch(written)
    if not match or not match[3].strip(' ,"'):
        raise SemasiaError(
            f"Cannot read --where '{written}'. Write a field and its values, as in "
            "country=USA,GBR or genre!=verse or year=1850..1900."
        )
    field, operator, value = (
        match[1].strip(),
        match[2].replace("==", "="),
        " ".join(match[3].split()),
    )
    column = column_of(documents, field)
    if column != _YEARS and tidy(value).casefold() in labels(documents, column):
        return _Condition(field, operator, [tidy(value)])  # such as 'Austen, Jane'
    values = next(csv.reader([value], skipinitialspace=True))
    return _Condition(field, operator, list(filter(None, map(tidy, values))))


def _rule(condition: _Condition, documents: pl.DataFrame, notes: list[str]) -> pl.Expr:
    field, operator, values = condition
    column = column_of(documents, field)
    if operator not in ("=", "!="):
        if len(values) != 1:
            raise SemasiaError(f"--where {condition} has several bounds. Give one.")
        low, high = (values[0], "") if ">" in operator else ("", values[0])
        return _between(column, low, high, inclusive="=" in operator)
    known = {} if column == _YEARS else labels(documents, column)
    rules, spellings = [], []
    for value in values:
        if value.casefold() in known:
            spellings += known[value.casefold()]
        elif bounds := _RANGE.fullmatch(value):
            rules.append(_between(column, bounds[1].strip(), bounds[2].strip(), inclusive=True))
        elif column == _YEARS:
            rules.append(_between(column, value, value, inclusive=True))
        elif value.isdecimal() and (
            same := [s[0] for k, s in known.items() if k.lstrip("0") == value]
        ):
            spellings += same
        else:
            notes.append(str(unknown_value(field, value, known)))
    is_one = pl.col(column).cast(pl.String).is_in(pl.Series(spellings, dtype=pl.String).implode())
    meets = pl.any_horizontal(is_one, *rules).fill_null(False)
    return meets if operator == "=" else ~meets


def _between(column: str, low: str, high: str, inclusive: bool) -> pl.Expr:
    """A bound may be empty. A document's date must lie wholly between them."""
    rule = pl.col(column).is_not_null()
    for bound, is_low in ((low, True), (high, False)):
        if bound:
            own, limit = _comparable(column, bound, is_low, is_low == inclusive)
            beyond = own > limit if is_low else own < limit
            rule &= beyond | (own == limit) if inclusive else beyond
    return rule


def _comparable(column: str, bound: str, is_low: bool, from_start: bool) -> tuple[pl.Expr, Any]:
    if column != _YEARS:
        if re.fullmatch(r"-?\d+(\.\d+)?", bound):
            return pl.col(column).cast(pl.Float64, strict=False), float(bound)
        return pl.col(column).str.to_lowercase(), bound.lower()
    if _DAY.fullmatch(bound):  # only a date that is as exact can be placed
        pattern = r"^(\d{4}-\d\d" + r"-\d\d" * (len(bound) > len("1850-03")) + ")"
        return pl.col("date").str.extract(pattern), bound
    if date := parse_date(bound):
        return pl.col("earliest" if is_low else "latest"), date[0 if from_start else 1]
    raise SemasiaError(
        f"Cannot read the date '{bound}' in --where. Write years, as in year=1850..1900, or days, "
        "as in date>=2020-03-15."
    )
