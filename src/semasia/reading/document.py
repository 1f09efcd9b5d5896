"""What every reader yields."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np


class Date(NamedTuple):
    """When a document was written. Years are inclusive; -200 is 200 BCE, and there is no year 0."""

    earliest: int
    latest: int
    label: str
    """For quotations: '1850', '1850-03-01', '1850s', 'c. 1850', '200 BCE'."""


class Mark(NamedTuple):
    """The one use that a document was chosen for, as in a WUG folder."""

    word: str
    start: int
    end: int
    """Character offsets into the document's text, which is then a single `str` passage."""


@dataclass(frozen=True)
class Tokens:
    """Whole sentences that were split into tokens before they reached us, as parallel columns."""

    forms: Sequence[str]
    sentence_ends: Sequence[int]
    """The index after each sentence's last token."""
    lemmas: Sequence[str] | None = None
    """An empty string stands for a lemma that is not known."""
    tags: Sequence[str] | None = None
    glued: Sequence[bool] | None = None
    """True where no space follows the token in the original text."""


@dataclass
class Document:
    """One text. Its passages are read once, and before the next document is asked for."""

    id: str
    passages: Iterable[str | Tokens]
    """Raw text in blocks of up to a few megabytes, cut at line ends where there are any and
    otherwise at spaces, and joined without a separator; or blocks of `Tokens`."""
    date: Date | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    origin: str = ""
    """File and row, for messages."""
    period: str | None = None
    """The source's own name for the document's period, such as a WUG grouping."""
    mark: Mark | None = None


class Coded(Sequence[str]):
    """The strings `values[code]`. Blocks may share one list of values, which then only grows."""

    def __init__(self, values: list[str], codes: np.ndarray) -> None:
        self.values, self.codes = values, codes

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Coded(self.values, self.codes[index])
        return self.values[self.codes[index]]

    def __iter__(self) -> Iterator[str]:
        return map(self.values.__getitem__, self.codes.tolist())
