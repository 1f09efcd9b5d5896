"""A word's uses: filtered, sorted, cut into pages, and each in its document."""

from functools import cached_property, partial
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import polars as pl

from semasia.api.lookup import Found
from semasia.corpus.periods.quotations import quote
from semasia.corpus.periods.targets import find_targets
from semasia.corpus.store.format import META
from semasia.report.html.page import direction
from semasia.spaces.collocates import context_words
from semasia.support.errors import SemasiaError

PAGE = 40
_WINDOW, _SORTED_BY, _REACH = 5, 3, 14  # words
_MOST_VALUES = 300
UNCLEAR = "?"


class Query(msgspec.Struct):
    """Which uses, in what order. A *row* is a use's place among all of the word's."""

    word: str
    sense: str = ""
    period: str = ""
    field: str = ""
    value: str = ""
    near: str = ""
    row: int | None = None
    sort: Literal["date", "left", "right", "doubt"] = "date"
    page: Annotated[int, msgspec.Meta(ge=0)] = 0


class Concordance:
    def __init__(self, found: Found) -> None:
        self.found, self._uses = found, found.assigned.uses
        self._corpus = found.finder.job.corpus

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """The metadata that tells the uses apart, with each field's commonest values."""
        found = {}
        for column in self._corpus.source.documents.columns:
            if column.startswith(META):
                values = self._values(column).drop_nulls().alias("value").value_counts()
                values = values.sort("count", "value", descending=[True, False])
                if len(values) > 1:
                    found[column.removeprefix(META)] = sorted(values["value"][:_MOST_VALUES])
        return found

    def rows(self, query: Query) -> np.ndarray:
        uses = self._uses
        kept = np.ones(len(uses.periods), bool)
        if query.sense == UNCLEAR:
            kept &= ~uses.clear
        elif query.sense:
            named = np.array([h.id == query.sense for h in self.found.assigned.headings])
            kept &= uses.clear & named[uses.nearest]
        if query.period:
            names = np.array([period.name for period in self._corpus.periods])
            kept &= names[uses.periods] == query.period
        if query.value and query.field in self.fields:
            kept &= (self._values(META + query.field) == query.value).fill_null(False).to_numpy()
        if query.near:
            (word,) = find_targets(self._corpus, [query.near], [])
            kept &= (self._around == word).any(axis=1) & (word >= 0)
        if query.row is not None:
            kept &= np.arange(len(kept)) == query.row
        rows = np.flatnonzero(kept)
        if query.sort == "doubt":
            return rows[np.lexsort((uses.merit[rows], uses.confidence[rows]))]
        if query.sort == "date":
            return rows
        steps = np.arange(_SORTED_BY)[::-1]  # lexsort takes its last key first
        places = _WINDOW - 1 - steps if query.sort == "left" else _WINDOW + steps
        return rows[np.lexsort(self._in_alphabet[rows][:, places].T)]

    def page(self, query: Query) -> dict[str, Any]:
        rows, uses, lines = self.rows(query), self._uses, []
        page = min(query.page, max(len(rows) - 1, 0) // PAGE)
        shown = rows[page * PAGE : (page + 1) * PAGE]
        quotations = self.found.assigned.quote(shown, partial(quote, reach=_REACH))
        for row, q in zip(shown.tolist(), quotations, strict=True):
            sense = self.found.assigned.headings[uses.nearest[row]].id if uses.clear[row] else None
            line = {"row": row, "date": q.date or q.period, "source": q.source or q.document}
            line |= {"left": q.left, "keyword": q.keyword, "right": q.right, "dir": direction(q)}
            judged = {
                "confidence": float(uses.confidence[row]),
                "people": bool(uses.by_people[row]),
            }
            lines.append(line | judged | {"sense": sense})
        return {"lines": lines, "total": len(rows), "page": page, "first": page * PAGE}

    def document(self, row: int, reach: int) -> dict[str, Any]:
        """So many tokens on either side of a use, with its document's metadata."""
        self.check([row])
        period, at = self._corpus.periods[self._uses.periods[row]], self._uses.positions[[row]]
        (line,), (wider,) = (period.contexts(at, reach + n, across_sentences=True) for n in (0, 1))
        about = period.documents.row(line.document, named=True)
        (q,) = self.found.assigned.quote(np.array([row]))
        fields = {k.removeprefix(META): v for k, v in about.items() if k.startswith(META) and v}
        return {
            **line._asdict(),
            "more": line != wider,
            "dir": direction(q),
            "citation": q.citation,
            "sentence": q.text,
            "fields": {"document": q.document, **fields},
        }

    def check(self, rows: list[int]) -> None:
        if not all(0 <= row < len(self._uses.periods) for row in rows):
            raise SemasiaError(f"'{self.found.word}' has no such use. Reload the page.")

    def _values(self, column: str) -> pl.Series:
        return self.found.assigned.of_documents(pl.col(column).cast(pl.String))

    @cached_property
    def _around(self) -> np.ndarray:
        pairs = zip(self._corpus.periods, self._uses.per_period(), strict=True)
        return np.concatenate([context_words(period, at, _WINDOW) for period, at in pairs])

    @cached_property
    def _in_alphabet(self) -> np.ndarray:
        """`_around` as places in the alphabet, with the edge of a sentence first."""
        ids, which = np.unique(self._around, return_inverse=True)
        words = (self._corpus.vocabulary[n].casefold() if n >= 0 else "" for n in ids)
        bare = pl.Series(list(words)).str.normalize("NFKD").str.replace_all(r"\p{Mn}", "")
        return bare.rank("dense").to_numpy()[which].reshape(self._around.shape)
