"""All that a comparison says about one word."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from semasia.results.record import PeriodEvidence
from semasia.senses.sense import Sense, UseMap


@dataclass(frozen=True, repr=False)
class ExplanationData:
    """Lists by period follow the order of `periods`."""

    word: str
    row: dict[str, Any]
    """The word's row of the table."""
    counts: list[int]
    per_million: list[float]
    periods: list[PeriodEvidence]
    """Neighbours, collocates and quotations."""
    senses: list[Sense]
    """Commonest first; none for a word that never occurs."""
    unclear: list[int]
    """Uses that are in no sense."""
    map: UseMap | None
    basis: str | None
    """What the senses were found from: 'contexts' or 'encoder'."""
    signature: str
    complete: bool = False
    """Whether the senses rest on every use, and not on a sample."""
    unattested: dict[str, str] = field(default_factory=dict)
    """The glosses of the dictionary's senses that no use has, by id."""
    by: list[dict[str, Any]] = field(default_factory=list)
    """A row for each sense and each value of the field that was asked for."""
    confined: bool = False
    """Whether all but `row` is of some documents only."""


def senses_table(explanation: ExplanationData) -> pl.DataFrame:
    """A row per sense."""
    numbers = range(1, len(explanation.counts) + 1)
    by_period = [f"{kind}_{number}" for kind in ("share", "uses") for number in numbers]
    names = ["word", "sense", "fate", "labels", *by_period, "earliest", "earliest_document"]
    names += ["id", "gloss", "origin", "by_people", "latest"]
    names += [f"{end}_{number}" for end in ("low", "high") for number in numbers]
    blank = [None] * len(numbers)
    rows = [
        (
            *(explanation.word, number, sense.fate, ", ".join(sense.labels)),
            *sense.shares,
            *sense.uses,
            *((sense.earliest.date, sense.earliest.document) if sense.earliest else (None, None)),
            *(sense.id, sense.title, sense.origin, sense.by_people),
            *(sense.latest and sense.latest.date, *(sense.low or blank), *(sense.high or blank)),
        )
        for number, sense in enumerate(explanation.senses, start=1)
    ]
    return pl.DataFrame(rows, schema=names, orient="row")
