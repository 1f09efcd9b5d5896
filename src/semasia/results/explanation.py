"""All that a comparison says about one word."""

from dataclasses import dataclass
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
    """Sampled uses that are in no sense."""
    map: UseMap | None
    basis: str | None
    """What the senses were found from: 'contexts' or 'encoder'."""
    signature: str


def senses_table(explanation: ExplanationData) -> pl.DataFrame:
    """A row per sense."""
    numbers = range(1, len(explanation.counts) + 1)
    by_period = [f"{kind}_{number}" for kind in ("share", "uses") for number in numbers]
    names = ["word", "sense", "fate", "labels", *by_period, "earliest", "earliest_document"]
    rows = [
        (
            *(explanation.word, number, sense.fate, ", ".join(sense.labels)),
            *sense.shares,
            *sense.uses,
            *((sense.earliest.date, sense.earliest.document) if sense.earliest else (None, None)),
        )
        for number, sense in enumerate(explanation.senses, start=1)
    ]
    return pl.DataFrame(rows, schema=names, orient="row")
