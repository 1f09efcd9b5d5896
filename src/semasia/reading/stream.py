"""Files that hold many documents one after another, read without holding any of them whole."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from semasia.reading import fields, limits
from semasia.reading.document import Document, Tokens
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.support.errors import SemasiaError

TOKENS_PER_BLOCK = 50_000
_LAST_GAP = re.compile(r"(?s).*[\s。]")

Piece = tuple["Opening", str | Tokens]
"""A passage, and the opening of the document it belongs to."""


@dataclass(eq=False)
class Opening:
    """What a file says about the document that starts at `line`."""

    line: int
    attributes: dict[str, str] = field(default_factory=dict)


def documents(
    pieces: Iterable[Piece], file: File, reading: Reading, date_column: str | None
) -> Iterator[Document]:
    """A document for each run of passages with the same opening."""
    for number, (opening, run) in enumerate(groupby(pieces, key=lambda piece: piece[0]), 1):
        attributes: Mapping[str, str] = opening.attributes
        found = fields.roles(tuple(attributes), date_column)
        origin = f"{file.label}, line {opening.line}"
        if date_column and not found.dated and not reading.options.metadata:
            reading.tally(
                "Found nothing under the name given by --date-column in {count}: {examples}.",
                "document",
                origin,
            )
        yield Document(
            fields.id_of(attributes, found) or (file.id if number == 1 else f"{file.id}:{number}"),
            (passage for _, passage in run),
            fields.date_of(attributes, found, reading, origin) if found.dated else file.date,
            fields.metadata_of(attributes, found),
            origin,
        )


class Sentences:
    """Tokens that pile up until they are taken as a block."""

    def __init__(self) -> None:
        self.forms: list[str] = []
        self.lemmas: list[str] = []
        self.tags: list[str] = []
        self.glued: set[int] = set()
        """The tokens that no space follows."""
        self._ends: list[int] = []

    def end_sentence(self) -> None:
        if len(self.forms) > (self._ends[-1] if self._ends else 0):
            self._ends.append(len(self.forms))

    def take(self) -> Tokens:
        """All tokens so far. The lists stay the same objects, so that loops may bind them."""
        self.end_sentence()
        glued = None
        if self.glued:
            glued = [False] * len(self.forms)
            for index in self.glued - {-1}:
                glued[index] = True
        block = Tokens(
            self.forms[:],
            self._ends,
            self.lemmas[:] if any(self.lemmas) else None,
            self.tags[:] if any(self.tags) else None,
            glued,
        )
        self._ends = []
        for column in (self.forms, self.lemmas, self.tags, self.glued):
            column.clear()
        return block


def text_blocks(text: str, origin: str) -> Iterable[str]:
    """A text that is already in memory, as passages."""
    if len(text) <= limits.BLOCK:
        return [text]
    starts = range(0, len(text), limits.BLOCK)
    return blocks((text[start : start + limits.BLOCK] for start in starts), origin)


def blocks(pieces: Iterable[str], origin: str) -> Iterator[str]:
    """The same text, cut anew at line ends or, failing those, at spaces."""
    held = ""
    for piece in pieces:
        if len(held) >= limits.BLOCK:
            cut = held.rfind("\n") + 1 or held.rfind(" ") + 1
            if not cut and (gap := _LAST_GAP.match(held)):
                cut = gap.end()
            if cut:
                yield held[:cut]
                held = held[cut:]
            elif len(held) > limits.WORD:
                raise SemasiaError(
                    f"{origin} runs for over {limits.WORD:,} characters without a space or line "
                    "end, which is the limit. Check that it is text."
                )
        held += piece
    if held:
        yield held
