"""One reading of a source: the user's options, and the notes that go back to the user.

Each field of `ReadOptions` is a flag, and a keyword of `semasia.read`.
"""

import codecs
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from semasia.reading.dates import is_blank, parse_date
from semasia.reading.document import Date
from semasia.support.errors import SemasiaError, count, shorten

_EXAMPLES = 3


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a source. The defaults suit UTF-8 files with the usual column names."""

    encoding: str | None = None
    """Of text files; UTF-8 if not given."""
    input_format: str | None = None
    """Read every file in this format, whatever its name or first lines suggest."""
    text_column: str | None = None
    date_column: str | None = None
    """A column of a table, or an attribute of a vertical or CoNLL-U document."""
    metadata: str | Path | None = None
    """A table with a row per file or document, which gives its date and other fields."""
    columns: str | None = None
    """The order of a vertical file's columns, such as 'form,lemma,pos'; '-' skips one."""
    ocr_lang: str | None = None
    """Tesseract's name for the language of scanned pages, such as 'ita' or 'deu+lat'."""

    def __post_init__(self) -> None:
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
                codecs.lookup(self.encoding)
            except LookupError:
                raise SemasiaError(
                    f"Unknown encoding '{self.encoding}'. Give --encoding a name such as utf-8, "
                    "cp1252 (Windows), latin-1 or utf-16."
                ) from None


class NoTexts(SemasiaError):
    """A file that holds no texts: an error if it was named, a stray if it lay in a folder."""


@dataclass
class Reading:
    """One reading of one source."""

    options: ReadOptions
    metadata_table: str | None = None
    """The label of a metadata table that was found among the texts."""
    carried: dict[str, Any] = field(default_factory=dict)
    """What a format keeps from one file to the next."""
    _tallies: dict[tuple[str, str], tuple[int, list[str]]] = field(default_factory=dict)
    _needs: dict[str, str] = field(default_factory=dict)
    _remarks: dict[str, None] = field(default_factory=dict)

    def tally(self, sentence: str, noun: str, example: str, only_with: str = "") -> None:
        """Count a case. In `sentence`, `{count}` and `{examples}` are filled in at the end.

        `only_with` is another tally's sentence, without which this one is of no interest.
        """
        if only_with:
            self._needs[sentence] = only_with
        number, examples = self._tallies.get((sentence, noun), (0, []))
        if number < _EXAMPLES:
            examples.append(example)
        self._tallies[sentence, noun] = number + 1, examples

    def remark(self, sentence: str) -> None:
        """Tell the user something, once."""
        self._remarks[sentence] = None

    def date(self, value: object, origin: str) -> Date | None:
        """The date that `value` spells; one that cannot be read is reported."""
        date = parse_date(value)
        if date is None and not is_blank(value):
            self.unreadable_date(value, origin)
        return date

    def unreadable_date(self, value: object, origin: str) -> None:
        self.tally(
            "Left {count} undated because the date cannot be read or its year is in doubt: "
            "{examples}. Write dates with their full year, as in 1850, 1850-03-01 or 200 BC.",
            "document",
            f"{shorten(value)!r} in {origin}",
        )

    def state(self) -> Any:
        """All that was reported, as JSON values."""
        tallies = [(*key, *found) for key, found in self._tallies.items()]
        return tallies, self._needs, self._remarks

    def absorb(self, state: Any) -> None:
        """Add the `state` of a later part of the same source."""
        tallies, needs, remarks = state
        for sentence, noun, number, examples in tallies:
            before, first = self._tallies.get((sentence, noun), (0, []))
            self._tallies[sentence, noun] = before + number, (first + examples)[:_EXAMPLES]
        self._needs |= needs
        self._remarks |= remarks

    def forget(self) -> None:
        """Drop the cases counted so far."""
        self._tallies.clear()

    def notes(self) -> list[str]:
        """Everything reported so far, in whole sentences."""
        notes = list(self._remarks)
        counted = {sentence for sentence, _ in self._tallies}
        for (sentence, noun), (number, examples) in self._tallies.items():
            if self._needs.get(sentence, sentence) not in counted:
                continue
            rest = f" and {number - len(examples):,} more" if number > len(examples) else ""
            notes.append(
                sentence.format(count=count(number, noun), examples="; ".join(examples) + rest)
            )
        return notes
