"""Which documents belong to which period, for a comparison or for a timeline."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from semasia.corpus.corpus import Corpus, unite
from semasia.corpus.fields import labels, unknown_value
from semasia.corpus.periods.period import Period
from semasia.corpus.periods.split import SplitCorpus, split
from semasia.corpus.periods.units import Design
from semasia.corpus.store.format import META
from semasia.reading.formats.wug import natural_order
from semasia.support.errors import SemasiaError, count, some, unknown

_OPEN = 1_000_000
_RANGE = re.compile(r"(-?\d{1,6})?\s*\.{2,3}\s*(-?\d{1,6})?|(-?\d{1,6})\s*[-–—:]\s*(-?\d{1,6})")
_YEAR_OR_DECADE = re.compile(r"(-?\d{1,6})|(\d{2,3}0)s")

_CIRCA = 5
"""How many years 'c. 1850' may be off."""

# Of a timeline.
FEWEST_PERIODS = 3
MOST_PERIODS = 500
FEWEST_DOCUMENTS = 3

_ROUND_LENGTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)
_USUAL_PERIODS = 15
_THIN_SHARE = 0.1


class Span(NamedTuple):
    """Years from `first` to `last`, inclusive; -200 is 200 BCE."""

    first: int
    last: int

    @property
    def is_open(self) -> bool:
        """Whether an end was left out, as in `..1900`."""
        return _OPEN in (-self.first, self.last)

    def __str__(self) -> str:
        if self.first == self.last:
            return str(self.first)
        return "..".join("" if abs(year) == _OPEN else str(year) for year in self)


def period_names(periods: str | Iterable[Any]) -> list[str]:
    """The items of a `--periods` value, or of a list of names and (first, last) pairs."""
    items = re.split(r"[,;]", periods) if isinstance(periods, str) else periods
    names = ("..".join(map(str, i)) if isinstance(i, tuple | list) else str(i) for i in items)
    return [name.strip() for name in names if name.strip()]


def parse_spans(names: Iterable[str]) -> list[Span]:
    """Spans that are in order and do not overlap.

    >>> parse_spans(["-200..-1", "1850s"])
    [Span(first=-200, last=-1), Span(first=1850, last=1859)]
    """
    spans = [_parse(name) for name in names]
    for earlier, later in pairwise(spans):
        if later.last < earlier.first:
            raise SemasiaError(f"Period {earlier} is after {later}. List the earlier one first.")
        if later.first <= earlier.last:
            raise SemasiaError(
                f"Periods {earlier} and {later} overlap. Both ends are inclusive, "
                "so let each period start after the last year of the one before."
            )
    return spans


def _parse(name: str) -> Span:
    if (match := _RANGE.fullmatch(name)) and any(match.groups()):
        span = Span(int(match[1] or match[3] or -_OPEN), int(match[2] or match[4] or _OPEN))
    elif match := _YEAR_OR_DECADE.fullmatch(name):
        span = Span(int(name), int(name)) if match[1] else Span(int(match[2]), int(match[2]) + 9)
    else:
        raise SemasiaError(
            f"Cannot read the period '{name}'. Write years as in --periods 1810..1860,1960..2010 "
            "(-200..-1 is BCE; ..1900 and 1946.. are open at one end), or values of the "
            "field that --period-field names."
        )
    if span.first > span.last:
        raise SemasiaError(
            f"Period {name} ends before it starts. Write both years in full, the earlier first; "
            "years BCE are negative, as in -200..-1."
        )
    return span


class Selection(NamedTuple):
    """Rows of `corpus.documents` by period name, earliest period first."""

    corpus: Corpus
    periods: dict[str, pl.DataFrame]
    notes: list[str]


def select(corpora: Sequence[Corpus], periods: str | Iterable[Any] | None) -> Selection:
    """By `periods` if given; else a period per source if there are two, the source's own
    groupings if it has them, or two halves by date."""
    if periods is None and len(corpora) == 2 and not corpora[0].period_field:
        return by_source(corpora)
    corpus = corpora[0] if len(corpora) == 1 else unite(corpora)
    names = None if periods is None else period_names(periods)
    if corpus.period_field:
        return by_label(corpus, "period", corpus.period_field, names)
    groupings = sorted(corpus.documents["period"].drop_nulls().unique(), key=natural_order)
    if groupings and (names is None or set(names) & set(groupings)):
        return by_grouping(corpus, names or groupings, groupings)
    if column := _field_of_labels(corpus.documents, names):
        return by_label(corpus, column, column.removeprefix(META), names)
    return in_halves(corpus) if names is None else by_span(corpus, parse_spans(names))


def _field_of_labels(documents: pl.DataFrame, names: Sequence[str] | None) -> str | None:
    """The metadata column that holds the periods, where they plainly are no years."""
    is_undated = documents["earliest"].is_null().all()
    usual = META + "period"
    if names is None:
        return usual if is_undated and usual in documents.columns else None
    if not is_undated and any(map(_is_span, names)):
        return None
    wanted = {name.casefold() for name in names}
    holding = [
        column
        for column in documents.columns
        if column.startswith(META) and wanted <= labels(documents, column).keys()
    ]
    if len(holding) > 1 and usual not in holding:
        raise SemasiaError(
            f"Several fields have the values {some(names)}: "
            f"{some(column.removeprefix(META) for column in holding)}. Name one with "
            "--period-field."
        )
    return usual if usual in holding else next(iter(holding), None)


def _is_span(name: str) -> bool:
    return bool(_RANGE.fullmatch(name) or _YEAR_OR_DECADE.fullmatch(name))


def by_label(corpus: Corpus, column: str, field: str, names: Sequence[str] | None) -> Selection:
    """A period for each of the named values of a column, or for all of them."""
    documents = corpus.documents
    known, notes = labels(documents, column), []
    if names is None:
        names = [spellings[0] for spellings in known.values()]
        if all(name.removeprefix("-").isdecimal() for name in names):
            names.sort(key=natural_order)
        if len(names) > MOST_PERIODS:
            raise SemasiaError(
                f"The field '{field}' has {len(names):,} values. Name some with --periods."
            )
        notes.append(
            f"No periods were given, so the values of '{field}' were taken in this order: "
            f"--periods {','.join(names)}"
        )
    periods = {}
    for name in names:
        if name.casefold() not in known:
            raise unknown_value(field, name, known)
        spellings = known[name.casefold()]
        if spellings[0] in periods:
            raise SemasiaError(f"--periods names '{name}' twice. Name each period once.")
        periods[spellings[0]] = documents.filter(pl.col(column).is_in(spellings))
    if left := documents.height - sum(table.height for table in periods.values()):
        notes.append(f"Left out {count(left, 'document')} with another {field}, or none.")
    return Selection(corpus, periods, notes)


def by_source(corpora: Sequence[Corpus]) -> Selection:
    """One period per corpus, in the order given."""
    corpus = unite(corpora)
    edges = np.cumsum([0, *(len(part.stores) for part in corpora)]).tolist()
    tables = [
        corpus.documents.filter(pl.col("store").is_between(edges[n], edges[n + 1], "left"))
        for n in range(len(corpora))
    ]
    spans = [_extent(table) if table["date"].null_count() == 0 else None for table in tables]
    names = [str(span) if span else _short(part) for span, part in zip(spans, corpora, strict=True)]
    if len(set(names)) < len(names) or not all(names):
        names = [f"period {n + 1}" for n in range(len(names))]
    notes = []
    if spans[0] and spans[1] and spans[1].first <= spans[0].last:
        notes.append(
            f"The first source is dated {spans[0]} and the second {spans[1]}, yet the first is "
            "taken as the earlier period. Use --periods to cut the documents by date."
        )
    return Selection(corpus, dict(zip(names, tables, strict=True)), notes)


def by_grouping(corpus: Corpus, names: Sequence[str], known: Sequence[str]) -> Selection:
    """The periods that the source itself names."""
    for name in names:
        if name not in known:
            raise unknown("grouping", name, known)
    periods = {name: corpus.documents.filter(pl.col("period") == name) for name in names}
    left = corpus.documents.height - sum(table.height for table in periods.values())
    notes = [f"Left out {count(left, 'document')} of other groupings."] if left else []
    return Selection(corpus, periods, notes)


def by_span(corpus: Corpus, spans: Sequence[Span], allow_empty: bool = False) -> Selection:
    """Documents whose date lies wholly inside a span; the others are counted in the notes."""
    documents, extent = corpus.documents, _dated_extent(corpus)
    earliest, latest = pl.col("earliest"), pl.col("latest")
    inside = [(earliest >= span.first) & (latest <= span.last) for span in spans]
    touches = pl.any_horizontal((earliest <= span.last) & (latest >= span.first) for span in spans)
    periods = {str(span): documents.filter(rule) for span, rule in zip(spans, inside, strict=True)}
    doubtful = documents.filter(touches & ~pl.any_horizontal(inside))
    for name, table in periods.items():
        if not table["tokens"].sum() and not allow_empty:
            vague = (
                f" ({count(doubtful.height, 'date')} too vague to place)" if len(doubtful) else ""
            )
            raise SemasiaError(
                f"Period {name} has no documents{vague}; the corpus runs from {extent.first} "
                f"to {extent.last}. Choose --periods within that range."
            )
    notes = []
    if len(undated := documents.filter(earliest.is_null())):
        where = some(undated["origin"].head(3), 3)
        notes.append(f"Left out {count(len(undated), 'document')} with no date, such as {where}.")
    if len(doubtful):
        where = some(
            (f"{d} in {o}" for d, o in doubtful.select("date", "origin").head(3).rows()), 3
        )
        notes.append(
            f"Left out {count(len(doubtful), 'document')} whose date leaves the period in doubt, "
            f"such as {where}."
        )
    edges = [y for span in spans for y in (span.first, span.last) if extent.first < y < extent.last]
    near = [year + offset for year in edges for offset in range(-_CIRCA, _CIRCA + 1)]
    near_a_bound = earliest.is_in(near) | latest.is_in(near)
    if len(close := documents.filter(pl.col("date").str.starts_with("c. ") & near_a_bound)):
        where = some((f"{d} in {o}" for d, o in close.select("date", "origin").head(3).rows()), 3)
        notes.append(
            f"Went by the stated year for {count(len(close), 'approximate date')} near the edge "
            f"of a period, such as {where}."
        )
    if outside := documents.filter(~touches).height:
        notes.append(f"Left out {count(outside, 'document')} dated outside every period.")
    return Selection(corpus, periods, notes)


def in_halves(corpus: Corpus) -> Selection:
    """Two periods: either side of a long gap in the dates, or else as nearly equal as can be."""
    extent = _dated_extent(corpus)
    dated = corpus.documents.drop_nulls("earliest").filter(pl.col("tokens") > 0)
    years = np.unique(dated["latest"].to_numpy())

    def tokens_until(column: str) -> np.ndarray:
        ordered = dated.sort(column)
        totals = np.append(0, ordered["tokens"].cum_sum().to_numpy())
        return totals[np.searchsorted(ordered[column].to_numpy(), years, "right")]

    smaller = np.minimum(tokens_until("latest"), dated["tokens"].sum() - tokens_until("earliest"))
    if not smaller.any():
        raise SemasiaError(
            f"Every document of {corpus.name} is from {extent}, so there is no earlier and later "
            "to compare. Add a source from another time."
        )
    starts = np.unique(dated["earliest"].to_numpy())
    following = starts[np.minimum(np.searchsorted(starts, years, "right"), len(starts) - 1)]
    gaps = np.where(10 * smaller >= dated["tokens"].sum(), following - years, 0)
    at_gap = gaps.max() > 1 and 2 * gaps.max() > extent.last - extent.first
    best = gaps.argmax() if at_gap else smaller.argmax()
    cut, resumes = int(years[best]), int(following[best])
    how = "in half by date" if smaller[best] == smaller.max() else "at the long gap in its dates"
    selection = by_span(corpus, [Span(extent.first, cut), Span(resumes, extent.last)])
    chosen = ",".join(selection.periods)
    selection.notes.insert(
        0, f"No periods were given, so the text was cut {how}: --periods {chosen}"
    )
    return selection


def _extent(documents: pl.DataFrame) -> Span | None:
    first, last = documents.select(pl.min("earliest"), pl.max("latest")).row(0)
    return None if first is None else Span(first, last)


def _dated_extent(corpus: Corpus) -> Span:
    if extent := _extent(corpus.documents):
        return extent
    why = some(corpus.documents["dated_by"].drop_nulls().unique(maintain_order=True), 2)
    raise SemasiaError(
        f"No document of {corpus.name} has a date{f' ({why})' if why else ''}. Give one source per "
        "period (EARLIER LATER) and no --periods, or date the documents by a year in their file "
        "names, a date column (--date-column) or --metadata."
    )


def _short(corpus: Corpus) -> str:
    return Path(corpus.sources[0]).name if corpus.sources[0] else ""


@dataclass(frozen=True, eq=False)
class Chronology:
    """Every period that was asked for. `corpus` holds those of them that have text."""

    corpus: SplitCorpus
    spans: Sequence[Span]

    @cached_property
    def places(self) -> np.ndarray:
        """Where each period of `corpus` stands among `spans`."""
        names = [str(span) for span in self.spans]
        return np.array([names.index(period.name) for period in self.corpus.periods])

    @cached_property
    def extents(self) -> list[Span]:
        """`spans`, with the first and the last cut back to the years that have documents."""
        documents = pl.concat(period.documents for period in self.corpus.periods)
        first, last = documents.select(pl.min("earliest"), pl.max("latest")).row(0)
        opening, *middle, closing = self.spans
        if first <= opening.last or opening.is_open:
            opening = Span(min(first, opening.last), opening.last)
        if last >= closing.first or closing.is_open:
            closing = Span(closing.first, max(last, closing.first))
        return [opening, *middle, closing]

    @cached_property
    def small(self) -> np.ndarray:
        """Whether each period of `corpus` has under a tenth of the words of a typical one."""
        sizes = self.corpus.counts.sum(axis=1)
        return sizes < _THIN_SHARE * np.median(sizes)

    @cached_property
    def halves(self) -> SplitCorpus:
        """The same text and word ids in two periods of about equal size."""
        periods, totals = self.corpus.periods, np.cumsum(self.corpus.counts.sum(axis=1))
        cut = 1 + int(np.abs(totals[:-1] - totals[-1] / 2).argmin())
        extents = [self.extents[place] for place in self.places]
        merged = {
            str(Span(extents[part][0].first, extents[part][-1].last)): pl.concat(
                period.documents for period in periods[part]
            )
            for part in (slice(cut), slice(cut, None))
        }
        halves = split(self.corpus.source, merged, self.corpus.matching)
        aside = []
        for part in (periods[:cut], periods[cut:]):  # periods do not overlap, so the order holds
            starts = np.cumsum([0, *(len(period.text.ids) for period in part)])
            aside.append(
                np.concatenate([p.aside + at for p, at in zip(part, starts, strict=False)])
            )
        return replace(halves, periods=tuple(map(Period.without, halves.periods, aside)))

    def unit_years(self, design: Design) -> list[np.ndarray]:
        """Per period of `corpus`, the mean date of each unit; the middle of 1850 is 1850.5."""
        years = []
        for period, units in zip(self.corpus.periods, design.periods, strict=True):
            dates = (period.documents["earliest"] + period.documents["latest"] + 1).to_numpy() / 2
            used = units.of_stretch >= 0
            owners, sizes = units.of_stretch[used], np.diff(units.edges)[used]
            of_stretch = dates[period.document_of(units.edges[:-1][used])]
            years.append(np.bincount(owners, of_stretch * sizes) / np.bincount(owners, sizes))
        return years


def choose_spans(
    corpus: Corpus, names: Sequence[str] | None, every: int | None, notes: list[str]
) -> list[Span]:
    """The periods named, or ones of `every` years, which a single named span confines."""
    if corpus.period_field:
        raise SemasiaError(
            "A timeline runs along dates, so it takes no --period-field. Leave that out, or choose "
            "a group with --where."
        )
    first, last = corpus.documents.select(pl.min("earliest"), pl.max("latest")).row(0)
    if first is None:
        raise SemasiaError(
            f"No document of {corpus.name} has a date, and a timeline needs dates. Give them by a "
            "year in the file names, a date column or --metadata."
        )
    spans = parse_spans(names or [])
    if len(spans) > 1:
        if every is not None:
            raise SemasiaError(
                "--every cannot go with a list of --periods. Drop one of them, or give one span "
                "to cut up, as in --periods 1800..1950 --every 10."
            )
        _check_number(len(spans))
        return spans
    limits = spans[0] if spans else None
    if limits and (limits.first > last or limits.last < first):
        raise SemasiaError(
            f"Period {limits} has no documents; the corpus runs from {first} to {last}. "
            "Choose --periods within that range."
        )
    if limits:
        first, last = max(first, limits.first), min(last, limits.last)
    if every is None:
        every = next((n for n in _ROUND_LENGTHS if (last - first) / n < _USUAL_PERIODS), 1000)
        notes.append(f"No periods were given, so the text was cut by --every {every}.")
    # From the year that the user named, or else from a round one.
    origin = limits.first if limits and not Span(limits.first, last).is_open else 0
    starts = range(first - (first - origin) % every, last + 1, every)
    _check_number(len(starts), f", as the years run from {first} to {last}")
    end = limits.last if limits else starts[-1] + every
    return [Span(start, min(start + every - 1, end)) for start in starts]


def _check_number(periods: int, why: str = "") -> None:
    if periods < FEWEST_PERIODS:
        raise SemasiaError(
            f"A timeline needs {FEWEST_PERIODS} periods or more, and this makes {periods}{why}. "
            "Use shorter periods, or `semasia compare` for two."
        )
    if periods > MOST_PERIODS:
        raise SemasiaError(
            f"That makes {count(periods, 'period')}{why}; the most is {MOST_PERIODS}. "
            "Raise --every, or confine it to one span with --periods."
        )
