"""One word, arranged for a reader as then and now."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import polars as pl

from semasia.corpus.periods.quotations import Quotation, unseen
from semasia.report.figures import word as draw
from semasia.report.figures.figure import Figure
from semasia.report.layout import period_label
from semasia.results.record import (
    Evidence,
    PeriodEvidence,
    Record,
    TimelineRecord,
    first_later_period,
)

Item = TypeVar("Item")

_QUOTATIONS, _RELATED_WORDS = 4, 10


class Side(NamedTuple):
    """The periods on one side of a word's change."""

    label: str
    neighbours: list[str]
    collocates: list[str]
    telling: list[Quotation]
    sampled: list[Quotation]
    quoted: bool
    """Whether it has any quotation, though the senses may have taken them all."""


@dataclass(frozen=True, eq=False)
class Portrait:
    """A word's row of the table, with its evidence and, in a timeline, its path."""

    row: dict[str, Any]
    evidence: Evidence
    periods: Sequence[dict[str, Any]]
    path: pl.DataFrame | None = None

    @cached_property
    def cut(self) -> int:
        """The first period of 'now'."""
        return first_later_period(self.periods, self.row.get("year"))

    @cached_property
    def sides(self) -> list[Side]:
        """Then and now."""
        senses = self.evidence.senses.senses if self.evidence.senses else []
        sides, shown = [], {q.wording for s in senses for q in (*s.typical, s.earliest) if q}
        for part in (slice(self.cut), slice(self.cut, None)):
            periods, found = self.periods[part], self.evidence.periods[part]
            related = (
                _commonest(getattr(p, kind) for p in found) for kind in ("neighbours", "collocates")
            )
            quoted = (
                unseen((q for p in found for q in getattr(p, kind)), shown)
                for kind in ("telling", "sampled")
            )
            label = period_label(periods[0] | {"last_year": periods[-1]["last_year"]})
            used = any(p.telling or p.sampled for p in found)
            sides.append(Side(label, *related, *map(_spread, quoted), used))  # type: ignore
        return sides

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Those of `path`, `frequency`, `senses` and `map` that there is something to show in."""
        figures, senses = {}, self.evidence.senses
        if self.path is not None:
            if self.path["position"].count():
                figures["path"] = draw.word_path(self.path, self.periods, self.row)
            figures["frequency"] = draw.word_frequency(self.path, self.periods)
        if senses is not None and senses.senses:
            sampled = map(sum, zip(*(sense.uses for sense in senses.senses), strict=True))
            shown = [uses >= (1 if len(self.periods) == 2 else 5) for uses in sampled]
            figures["senses"] = draw.sense_shares(senses, self.periods, shown)
            if senses.map.x:
                figures["map"] = draw.use_map(senses, self.cut, [s.label for s in self.sides])
        return figures

    def another_quotation(self, period: int) -> list[Quotation]:
        """One of that period that neither the senses nor the sides show, if there is one."""
        senses = self.evidence.senses.senses if self.evidence.senses else []
        shown = [q for s in senses for q in (*s.typical, s.earliest) if q]
        shown += [q for side in self.sides for q in (*side.telling, *side.sampled)]
        found = self.evidence.periods[period]
        return unseen([*found.sampled, *found.telling], {q.wording for q in shown})[:1]

    def shares(self, number: int) -> list[float | None]:
        """A sense's share then and now; None on a side without uses."""
        assert self.evidence.senses is not None
        senses = self.evidence.senses.senses
        sampled = [sum(uses) for uses in zip(*(sense.uses for sense in senses), strict=True)]
        weighed = [share * n for share, n in zip(senses[number].shares, sampled, strict=True)]
        parts = slice(self.cut), slice(self.cut, None)
        return [sum(weighed[p]) / sum(sampled[p]) if sum(sampled[p]) else None for p in parts]


def _commonest(lists: Iterable[list[str]]) -> list[str]:
    """The words that stand high in the most lists."""
    votes: Counter[str] = Counter()
    for words in lists:
        votes.update({word: 2 * _RELATED_WORDS - rank for rank, word in enumerate(words)})
    return [word for word, _ in votes.most_common(_RELATED_WORDS)]


def _spread(items: list[Item]) -> list[Item]:
    size = min(len(items), _QUOTATIONS)
    return [items[n * (len(items) - 1) // max(size - 1, 1)] for n in range(size)]


def portrait_of(record: Record, evidence: Evidence, row: dict[str, Any] | None = None) -> Portrait:
    """Of a word of a comparison or a timeline. One that its table lacks needs a `row`."""
    periods, word = record.summary["periods"], pl.col("word") == evidence.word
    path = record.paths.filter(word) if isinstance(record, TimelineRecord) else None
    if not evidence.periods:
        blank = [PeriodEvidence(period["name"], [], [], [], []) for period in periods]
        evidence = replace(evidence, periods=blank)
    row = row or record.table.row(by_predicate=word, named=True)
    return Portrait(row, evidence, periods, path if path is not None and len(path) else None)
