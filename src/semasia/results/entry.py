"""A word as a dictionary would present it."""

from dataclasses import dataclass

import polars as pl

from semasia.senses.sense import Senses


@dataclass(frozen=True, eq=False, repr=False)
class EntryData:
    """Lists by period follow the order of `periods`."""

    word: str
    periods: list[str]
    senses: Senses
    lang: str | None = None
    by: pl.DataFrame | None = None
    """A row for each sense and each value of a metadata field."""
    verdict: str = ""
    """Whether people have accepted or rejected the word as a finding."""
    note: str = ""
    """What they wrote about it."""
