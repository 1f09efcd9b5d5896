"""Everything that a comparison or a timeline found, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from semasia.corpus.periods.quotations import Quotation
from semasia.senses.sense import Senses

PATHS = pl.Schema(
    {
        "word": pl.String,
        "period": pl.String,
        "status": pl.String,
        "uses": pl.Int64,
        "per_million": pl.Float64,
        "position": pl.Float64,
        "low": pl.Float64,
        "high": pl.Float64,
    }
)
MOST_UNLISTED = 30_000
_WHOLE = ("uses", "year", "year_low", "year_high", "duration")


@dataclass(frozen=True)
class PeriodEvidence:
    """One word in one period."""

    period: str
    neighbours: list[str]
    """The words used most like it; empty where the recipe has no word vectors."""
    collocates: list[str]
    """The words near it in the text more in this period than in the other."""
    telling: list[Quotation]
    """The uses least like the other period's, where the recipe can tell."""
    sampled: list[Quotation]
    """Uses drawn at random."""


@dataclass(frozen=True)
class Evidence:
    """One word in every period."""

    word: str
    periods: list[PeriodEvidence]
    senses: Senses | None = None
    """None for a word that never occurs."""


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """The content of a comparison, and of the folder it is saved in."""

    table: pl.DataFrame
    """A row per word, most changed first."""
    signature: str
    """One line that names all that produced the result."""
    recipe: dict[str, Any]
    """Its name, summary, citation and departures."""
    settings: dict[str, Any]
    """Every setting of the recipe, named as `--set` takes it."""
    request: dict[str, Any]
    """The sources and options that were given."""
    summary: dict[str, Any]
    """The corpus by period, and what the recipe found about it as a whole."""
    warnings: list[str]
    evidence: dict[str, Evidence]
    """By word, for the targets or the leading words."""
    unlisted: pl.DataFrame | None = field(default=None, kw_only=True)
    """The commonest words that a whole vocabulary's table lacks, with their uses and the reason."""

    def description(self) -> dict[str, Any]:
        """All but the table and the evidence, as JSON values."""
        names = ("signature", "recipe", "settings", "request", "summary", "warnings")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, eq=False, repr=False)
class TimelineRecord(Record):
    """A record whose table says when each word changed."""

    paths: pl.DataFrame
    """A row per word and period, in the order of the table and then of time."""


def with_whole_numbers(table: pl.DataFrame) -> pl.DataFrame:
    """A timeline's table with its counts and years as integers."""
    return table.cast({name: pl.Int64 for name in _WHOLE if name in table.columns})


def first_later_period(periods: Sequence[Mapping[str, Any]], year: int | None) -> int:
    """Where 'then' ends and 'now' begins for a word that changed in `year`; else in the middle.

    Its senses' fates, their shares and its quotations are all divided here.
    """
    if year is None:
        return len(periods) // 2
    earlier = sum(p["first_year"] + p["last_year"] < 2 * year for p in periods)
    return min(max(earlier, 1), len(periods) - 1)
