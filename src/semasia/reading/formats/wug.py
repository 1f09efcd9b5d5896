"""Word usage graph (WUG) folders: `data/<word>/uses.csv`, one marked use per row."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import regex

from semasia.reading import limits
from semasia.reading.dates import parse_date
from semasia.reading.document import Document, Mark
from semasia.reading.fields import simple
from semasia.reading.files import on_disk
from semasia.reading.options import Reading, ReadOptions
from semasia.support.errors import SemasiaError, shorten

_NEEDED = ("context", "grouping", "indexes_target_token")
_SEPARATORS = "\t,;|"
_TITLE_LINES = 20
_SPAN = re.compile(r"\s*[\[(]?(\d{1,9})\s*[:,]\s*(\d{1,9})[\])]?\s*")
_WORDS = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?", regex.DOTALL)
_LONGEST_TARGET = 200
_PLAINLY_ALIKE, _FAINTLY_ALIKE = 0.65, 0.5
_TAG = re.compile(r"(?i)(?<=\w)(?:_(?:nn|vb|jj|rb|n|v|adj|adv|noun|verb)|#\d+)$")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By `simple` column name."""

    def __call__(self, column: str) -> str:
        return self.cells.get(simple(column), "")


def untagged(word: str) -> str:
    """A target without the part of speech or homonym number that benchmarks add to it.

    >>> untagged("bag_nn"), untagged("dico#2"), untagged("ad_hoc")
    ('bag', 'dico', 'ad_hoc')
    """
    return _TAG.sub("", word)


def word_files(folder: Path, stem: str = "uses") -> dict[str, Path]:
    """Each word's table, in a WUG folder, its `data` folder, or the folder of one word."""
    for pattern in ("data/*/", "*/", ""):
        found = sorted(folder.glob(f"{pattern}{stem}.[ct]sv"))
        if found:
            return {word_of(file.resolve().parent.name): file for file in found}
    return {}


def word_of(name: str) -> str:
    """The word that a file or folder is named for; `plane%2FNOUN` is `plane/NOUN`."""
    return unicodedata.normalize("NFC", unquote(name))


def matches(folder: Path) -> bool:
    return bool(word_files(folder))


def read(folder: Path, options: ReadOptions, notes: list[str]) -> Iterator[Document]:
    """A document per use. A row whose span is not on its word is reported and left out."""
    reading = Reading(options)
    for word, file in word_files(folder).items():
        parses = [_marked(word, rows) for rows in _parses(file, _NEEDED, options.encoding)]
        for row, mark in max(parses, key=lambda rows: sum(bool(mark) for _, mark in rows)):
            origin = f"{file}, line {row.line}"
            if not mark:
                reading.tally(
                    "Left out {count} whose indexes_target_token does not point at the word: "
                    "{examples}.",
                    "use",
                    f"{origin} ({_pointed_at(row)})",
                )
            elif not row("grouping").strip():
                reading.tally("Left out {count} with no grouping: {examples}.", "use", origin)
            else:
                yield Document(
                    id=row("identifier").strip() or f"{word}-{row.line}",
                    passages=[row("context")],
                    date=parse_date(row("date")),
                    origin=origin,
                    period=grouping_name(row("grouping")),
                    mark=mark,
                    dated_by="'date'",
                )
    notes.extend(reading.notes())


def grouping_name(cell: str) -> str:
    """Grouping 1 stays 1 after a spreadsheet has made it 1.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell.strip())


def natural_order(grouping: str) -> tuple[int, str]:
    """A sort key that puts grouping 2 before grouping 10."""
    return (int(grouping), "") if grouping.removeprefix("-").isdecimal() else (1 << 62, grouping)


def table(file: Path, needed: tuple[str, ...]) -> list[Row]:
    """The rows of one of a WUG folder's tables, which must have the `needed` columns."""
    return max(_parses(file, needed, None), key=len)


def _parses(file: Path, needed: tuple[str, ...], encoding: str | None) -> Iterator[list[Row]]:
    """The format has tabs and no quoting, but a spreadsheet that saves it adds quotes."""
    lines = list(on_disk(file).lines(encoding))
    start, separator, names = _header(file, lines, needed)
    body = lines[start + 1 :]

    def rows(numbered: Iterator[tuple[int, list[str]]]) -> list[Row]:
        return [
            Row(start + 1 + line, dict(zip(names, cells, strict=False)))
            for line, cells in numbered
            if any(map(str.strip, cells))
        ]

    if separator == "\t" and not lines[start].startswith('"'):
        yield rows(enumerate((line.rstrip("\n").split("\t") for line in body), start=1))
        if not any('""' in line or '"\t' in line for line in body):
            return
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE))
    reader = csv.reader(io.StringIO("".join(body)), delimiter=separator)
    yield rows((reader.line_num, cells) for cells in reader)


def _header(file: Path, lines: list[str], needed: tuple[str, ...]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_TITLE_LINES]):
        for separator in _SEPARATORS:
            names = [simple(name) for name in line[:10_000].split(separator)]
            if all(simple(name) in names for name in needed):
                return number, separator, names
    first = shorten(lines[0].strip(), 80) if lines else ""
    raise SemasiaError(
        f"{file} needs a header with the columns {', '.join(needed)}, as in the WUG format. "
        f"Its first line is {first!r}."
    )


def _marked(word: str, rows: list[Row]) -> list[tuple[Row, Mark | None]]:
    spans = [_span(row) for row in rows]
    forms = [
        simple(row("context")[slice(*span)]) if span else ""
        for row, span in zip(rows, spans, strict=True)
    ]
    seen = Counter(forms)
    return [
        (row, Mark(word, *span) if span and _is_on(word, row, span, seen[form]) else None)
        for row, span, form in zip(rows, spans, forms, strict=True)
    ]


def _span(row: Row) -> tuple[int, int] | None:
    """The span without spaces and punctuation at its ends; None if it is not in the text."""
    match = _SPAN.fullmatch(row("indexes_target_token"))
    if not match:
        return None
    start, end = int(match[1]), int(match[2])
    if end > min(len(row("context")), start + _LONGEST_TARGET):
        return None
    words = _WORDS.search(row("context"), start, end)
    return words.span() if words else None


def _is_on(word: str, row: Row, span: tuple[int, int], times_marked: int) -> bool:
    text = row("context")
    start, end = span
    form = simple(text[start:end])
    lemmas = {simple(untagged(lemma)) for lemma in (word, row("lemma")) if lemma}
    if start and text[start - 1].islower() and text[start].islower():
        # Inside a word: the last part of a compound, or a span that has slipped.
        return any(form.startswith(lemma[:3]) for lemma in lemmas)
    likeness = max(_likeness(form, lemma) for lemma in lemmas)
    # Long endings hide a short stem, as in Finnish 'hywällekin' for 'hyvä'.
    is_whole = not text[end : end + 1].isalpha()
    if likeness >= _PLAINLY_ALIKE or (is_whole and form[:2] in {lemma[:2] for lemma in lemmas}):
        return True
    # 'ran' is only faintly like its lemma and 'went' not at all, but 'went' recurs. Either is
    # believed unless the lemma itself stands nearby.
    others = (simple(other) for other in text[max(0, start - 2000) : end + 2000].split())
    possible = likeness >= _FAINTLY_ALIKE or times_marked >= 2
    return possible and not any(other.startswith(tuple(lemmas)) for other in others)


def _likeness(form: str, lemma: str) -> float:
    return 1.0 if lemma in form else SequenceMatcher(None, form, lemma).ratio()


def _pointed_at(row: Row) -> str:
    if span := _span(row):
        return f"it points at {shorten(row('context')[slice(*span)])!r}"
    return f"{shorten(row('indexes_target_token'))!r} in {len(row('context')):,} characters"
