"""The independent units of a comparison, and the groups within which they are compared."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from semasia.corpus.periods.period import Period
from semasia.corpus.periods.split import SplitCorpus
from semasia.corpus.store.format import META
from semasia.support.errors import SemasiaError, count, some
from semasia.support.hashing import digest

FEWEST_UNITS = 5
"""Per period. With four against four, even the most extreme split has p = .03."""

_BLOCKS = 50  # to the average period


@dataclass(frozen=True, eq=False)
class Units:
    """One period's text, cut into stretches that each belong to a unit."""

    edges: np.ndarray
    """Stretch `s` has the positions from entry `s` up to entry `s + 1`."""
    of_stretch: np.ndarray
    """Each stretch's unit; -1 if it has no counterpart in the other periods."""
    strata: np.ndarray
    """Each unit's stratum. Units are numbered stratum by stratum."""

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The unit at each position."""
        return self.of_stretch[np.searchsorted(self.edges, positions, "right") - 1]


@dataclass(frozen=True, eq=False)
class Design:
    """The units of every period."""

    periods: list[Units]
    strata: int
    name: str
    """What a unit is, for messages: 'document', 'block' or a metadata field."""
    testable: bool

    @cached_property
    def digest(self) -> str:
        """For cache keys."""
        return digest(*(part for u in self.periods for part in (u.edges, u.of_stretch, u.strata)))


def whole_documents(corpus: SplitCorpus) -> Design:
    """Each document as a unit, however few there are, and no strata."""
    units = [_documents(p, None, np.zeros(p.documents.height, np.int64)) for p in corpus.periods]
    return Design(units, 1, "document", min(len(u.strata) for u in units) >= FEWEST_UNITS)


def choose_design(
    corpus: SplitCorpus,
    notes: list[str],
    *,
    unit: str | None = None,
    control: str | None = None,
    cut: Literal["documents", "blocks"] = "documents",
) -> Design:
    """Documents, or their groups by the column `unit`, in strata by the column `control`.

    A period that is one long text is cut into blocks. So is one with too few units to test, which
    still allows a ranking.
    """
    strata, size = _strata(corpus, control, notes)
    name = unit.removeprefix(META) if unit else "document"
    whole = [_documents(p, unit, s) for p, s in zip(corpus.periods, strata, strict=True)]
    sizes = [len(units.strata) for units in whole]
    if unit:
        _note_missing(corpus, unit, notes, "Each of them counts as a unit of its own.")
    if cut == "documents" and min(sizes) >= FEWEST_UNITS:
        return Design(whole, size, name, True)

    smallest = min(len(period.text.ids) for period in corpus.periods)
    words = max(1, min(smallest // 20, 500), min(smallest // 100, 20_000))
    units = [
        kept if cut == "documents" and len(kept.strata) >= FEWEST_UNITS else _blocks(p, s, words)
        for p, s, kept in zip(corpus.periods, strata, whole, strict=True)
    ]
    thin = [(p, n) for p, n in zip(corpus.periods, sizes, strict=True) if n < FEWEST_UNITS]
    testable = cut == "blocks" or not (unit or any(p.documents.height > 1 for p, _ in thin))
    if testable:
        reason = (
            ""
            if cut == "blocks"
            else "With one file for a period there are too few documents to permute. "
        )
        notes.append(
            f"{reason}The test takes blocks of {count(words, 'word')} as independent texts. Where "
            "one work or author runs through many blocks, p and q are too small, and a quirk of "
            "that work may look like change. Separate documents avoid this."
        )
    else:
        held = " and ".join(f"{p.name} has {count(n, name)}" for p, n in thin)
        notes.append(
            f"Too few {name}s to test: period {held}, and {FEWEST_UNITS} are needed. Words are "
            "ranked, but have no p or q and none is called changed. If each file is a collection "
            "of many texts, add --set measure.units=blocks."
        )
    return Design(units, size, "block", testable)


def across_periods(
    corpus: SplitCorpus,
    notes: list[str],
    *,
    unit: str | None = None,
    control: str | None = None,
    cut: Literal["documents", "blocks"] = "documents",
) -> Design:
    """Like `choose_design`, for many periods: each may be thin, or lack some of the strata."""
    strata, size = [np.zeros(period.documents.height, np.int64) for period in corpus.periods], 1
    if control:
        _note_missing(corpus, control, notes, "They are compared with each other.")
        values = pl.concat(_values(period, control) for period in corpus.periods)
        numbers = values.fill_null("").rank("dense").to_numpy().astype(np.int64) - 1
        strata, size = (
            np.split(numbers, np.cumsum([len(s) for s in strata[:-1]])),
            numbers.max() + 1,
        )
    if unit:
        _note_missing(corpus, unit, notes, "Each of them counts as a unit of its own.")
    name = unit.removeprefix(META) if unit else "document"
    whole = [_documents(p, unit, s) for p, s in zip(corpus.periods, strata, strict=True)]
    total = sum(len(units.strata) for units in whole)
    lone_files = not unit and total == len(whole) < 4 * FEWEST_UNITS
    if cut == "documents" and not lone_files:
        if total < 2 * FEWEST_UNITS:
            raise SemasiaError(
                f"Too few {name}s to test: there are {total}, and {2 * FEWEST_UNITS} are needed. "
                "If each file is a collection of many texts, add --set measure.units=blocks."
            )
        return Design(whole, int(size), name, True)
    typical = int(np.median([len(period.text.ids) for period in corpus.periods]))
    words = max(1, min(typical // 20, 500), min(typical // 50, 20_000))
    notes.append(
        f"The test takes blocks of {count(words, 'word')} as independent texts. Where one work or "
        "author runs through many blocks, p and q are too small. Separate documents avoid this."
    )
    blocks = [_blocks(p, s, words) for p, s in zip(corpus.periods, strata, strict=True)]
    return Design(blocks, int(size), "block", True)


def _values(period: Period, column: str) -> pl.Series:
    """A field as people type it: 'Letter' and 'letter ' are one value, and a blank is none."""
    return period.documents[column].str.strip_chars().str.to_lowercase().replace("", None)


def _strata(
    corpus: SplitCorpus, control: str | None, notes: list[str]
) -> tuple[list[np.ndarray], int]:
    if control is None:
        return [np.zeros(period.documents.height, np.int64) for period in corpus.periods], 1
    field = control.removeprefix(META)
    values = [_values(period, control) for period in corpus.periods]
    found = [set(of_period.drop_nulls()) for of_period in values]
    shared = sorted(set.intersection(*found))
    if not shared:
        held = "; ".join(
            f"{period.name} has {some(sorted(names)) or 'none'}"
            for period, names in zip(corpus.periods, found, strict=True)
        )
        raise SemasiaError(
            f"The periods share no value of '{field}' ({held}), so {field} and time cannot be "
            "told apart. Add comparable texts, or drop --control and read the result as a "
            "difference between the two collections."
        )
    numbers = {value: number for number, value in enumerate(shared)}
    strata = [np.array([numbers.get(value, -1) for value in column]) for column in values]
    if left := sum(int((of_period < 0).sum()) for of_period in strata):
        unshared = sorted(set.union(*found) - set(shared)) or ["no value"]
        notes.append(
            f"Left {count(left, 'document')} out of the scores, as the periods do not share "
            f"their {field}: {some(unshared)}."
        )
    return strata, len(shared)


def _note_missing(corpus: SplitCorpus, column: str, notes: list[str], consequence: str) -> None:
    if missing := sum(_values(period, column).null_count() for period in corpus.periods):
        field = column.removeprefix(META)
        notes.append(f"No {field} is given for {count(missing, 'document')}. {consequence}")


def _documents(period: Period, unit: str | None, strata: np.ndarray) -> Units:
    groups = np.arange(period.documents.height)
    if unit:
        named = _values(period, unit).rank("dense").fill_null(0).to_numpy().astype(np.int64)
        groups = np.where(named > 0, named + len(groups), groups)
    return _number(period.document_edges, groups, strata)


def _blocks(period: Period, strata: np.ndarray, words: int) -> Units:
    edges = np.union1d(period.document_edges, np.arange(0, len(period.text.ids), words))
    return _number(edges, edges[:-1] // words, strata[period.document_of(edges[:-1])])


def _number(edges: np.ndarray, groups: np.ndarray, strata: np.ndarray) -> Units:
    used = (strata >= 0) & (np.diff(edges) > 0)
    width = int(groups.max()) + 1
    keys, numbers = np.unique(strata[used] * width + groups[used], return_inverse=True)
    of_stretch = np.full(len(groups), -1)
    of_stretch[used] = numbers
    return Units(edges, of_stretch, keys // width)


class Attribution:
    """The text and the author of each use, as numbers that hold across a corpus's periods."""

    def __init__(self, corpus: SplitCorpus, unit: str | None = None) -> None:
        """`unit` is a column of the documents whose values are independent, if not documents."""
        self._periods, self._unit = corpus.periods, unit
        documents = [period.documents.height for period in self._periods]
        words = [len(period.text.ids) for period in self._periods]
        self._first_document = np.cumsum([0, *documents])
        self._first_position = np.cumsum([0, *words])
        self._block = max(1, min(sum(words) // len(words) // _BLOCKS, 5_000))
        half = len(documents) // 2
        self._in_blocks = min(sum(documents[:half]), sum(documents[half:])) < FEWEST_UNITS

    def texts(self, period: int, positions: np.ndarray) -> np.ndarray:
        """The independent text at each position: a unit, or a block if documents are few."""
        if self._in_blocks:
            return self._blocks(period, positions)
        return self._units[self._documents(period, positions)]

    def authors(self, period: int, positions: np.ndarray) -> np.ndarray:
        """The author at each position, or else the document.

        One that makes up most of its period, as 'Anonymous' or a single file may, counts in blocks.
        """
        authors = self._authors[self._documents(period, positions)]
        return np.where(authors >= 0, authors, -1 - self._blocks(period, positions))

    def _documents(self, period: int, positions: np.ndarray) -> np.ndarray:
        return self._first_document[period] + self._periods[period].document_of(positions)

    def _blocks(self, period: int, positions: np.ndarray) -> np.ndarray:
        return (self._first_position[period] + positions) // self._block + period

    @cached_property
    def _units(self) -> np.ndarray:
        return self._grouped(self._unit)

    @cached_property
    def _authors(self) -> np.ndarray:
        columns = {name.lower(): name for name in self._periods[0].documents.columns}
        named = self._grouped(self._unit or columns.get(META + "author"))
        documents = self._grouped(None)
        by_document = np.where(self._dominant(documents), -1, documents)
        return np.where(self._dominant(named), by_document, named)

    def _grouped(self, column: str | None) -> np.ndarray:
        documents = np.arange(self._first_document[-1])
        if column is None:
            return documents
        values = pl.concat([period.documents[column] for period in self._periods])
        values = values.str.strip_chars().str.to_lowercase().replace("", None)
        named = values.rank("dense").fill_null(0).to_numpy().astype(np.int64)
        return np.where(named > 0, named + len(documents), documents)

    def _dominant(self, groups: np.ndarray) -> np.ndarray:
        """Which documents' groups hold most of the earlier or of the later half of the periods."""
        sizes = np.concatenate([np.diff(period.document_edges) for period in self._periods])
        middle = self._first_document[len(self._periods) // 2]
        halves = (slice(0, middle), slice(middle, None))
        return np.concatenate(
            [np.bincount(groups[h], sizes[h])[groups[h]] > sizes[h].sum() / 2 for h in halves]
        )
