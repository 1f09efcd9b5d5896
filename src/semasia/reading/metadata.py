"""Dates and metadata from outside the texts: the `--metadata` table, and file and folder names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

from semasia.reading import fields, formats
from semasia.reading.dates import dates_in_name, parse_date
from semasia.reading.document import Date, Document
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.reading.tables import NoColumn
from semasia.support.errors import SemasiaError, some

_KEYS = fields.FILE[:-1] + fields.ID + fields.FILE[-1:]


class NoKey(SemasiaError):
    """A table whose rows cannot be matched with files."""


@dataclass(eq=False)
class _Entry:
    name: str
    origin: str
    date: Date | None
    metadata: dict[str, str]
    used: bool = False


class MetadataTable:
    """Rows found by a file's path, its name with or without extension, or a document's id."""

    def __init__(self, file: File, reading: Reading) -> None:
        self._label, self._reading = file.label, reading
        self._entries: list[_Entry] = []
        self._exact: dict[str, _Entry] = {}
        self._by_stem: dict[str, _Entry | None] = {}
        try:
            self._load(file)
        except NoColumn as error:
            raise self._no_key(error.columns) from error

    def _load(self, file: File) -> None:
        reading = self._reading
        date_column = reading.options.date_column
        for origin, row in formats.table_rows(file, reading, _KEYS):
            keys = fields.matching(row, _KEYS)
            if not keys:
                raise self._no_key(list(row))
            found = fields.roles(tuple(name for name in row if name != keys[0]), date_column)
            if date_column and not found.dated:
                raise SemasiaError(
                    f"{origin} has no column '{date_column}'. "
                    f"Give --date-column one of: {some(row, 20)}."
                )
            name = fields.tidy(row[keys[0]])
            entry = _Entry(
                name,
                origin,
                fields.date_of(row, found, reading, origin),
                fields.metadata_of(row, found),
            )
            self._entries.append(entry)
            if not name:
                continue
            twin = self._exact.setdefault(_key(name), entry)
            if twin is entry:
                stem = _stem(name)
                self._by_stem[stem] = None if stem in self._by_stem else entry
            elif twin.date != entry.date:
                raise SemasiaError(
                    f"'{name}' has one date in {twin.origin} and another in {origin}. "
                    "Keep one of the rows."
                )
            else:
                entry.used = True

    def _no_key(self, columns: list[str]) -> "NoKey":
        return NoKey(
            f"{self._label} has no column that says which file a row is about. Name that column "
            f"'file' or 'id'; the columns are: {some(columns, 20)}."
        )

    def describe(self, document: Document, file: File | None) -> Document:
        """The document with what its row says, which outranks its own date."""
        entry = self._find(document, file)
        if entry is None:
            self._reading.tally(
                "The metadata table has no row for {count}: {examples}.",
                "document",
                document.origin or document.id,
            )
            return document
        entry.used = True
        return replace(
            document,
            date=entry.date or document.date,
            metadata={**document.metadata, **entry.metadata},
        )

    def _find(self, document: Document, file: File | None) -> _Entry | None:
        paths = [document.id]
        if file:
            paths += [str(file.name), str(file.plain_name), file.id]
            paths += ["/".join(PurePosixPath(file.label).parts[-depth:]) for depth in (4, 3, 2)]
        for path in paths:
            if entry := self._exact.get(_key(path)):
                return entry
        entry = self._by_stem.get(_stem(file.name.name)) if file else None
        if entry and file and "/" in _key(entry.name) and len(file.name.parts) > 1:
            # 1850/a.txt is not 1900/a.txt.
            same_folder = PurePosixPath(_key(entry.name)).parent.name == _key(file.name.parent.name)
            return entry if same_folder else None
        return entry

    def used_rows(self) -> list[int]:
        """The numbers of the rows that have found their document."""
        return [number for number, entry in enumerate(self._entries) if entry.used]

    def mark_used(self, rows: list[int]) -> None:
        for number in rows:
            self._entries[number].used = True

    def report_unused(self) -> None:
        for entry in self._entries:
            if not entry.used:
                self._reading.tally(
                    "Found no document for {count} of the metadata table: {examples}.",
                    "row",
                    f"'{entry.name}' in {entry.origin}",
                )


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


def _stem(name: str) -> str:
    """A file's name without folders and extensions; spreadsheets turn `007` into 7."""
    path = PurePosixPath(_key(name))
    while path.suffix in formats.SUFFIXES or path.suffix in (".gz", ".xz", ".bz2", ".zst"):
        path = path.with_suffix("")
    return path.name.lstrip("0") if path.name.isdigit() else path.name


def date_by_name(files: Sequence[File], outer_folder: str) -> None:
    """Set each file's date, or its doubt.

    `outer_folder` is the name of the source, or of the folder that a lone file lies in. It counts
    only if it is a date and nothing else, since `export-2024` says nothing about the texts.
    """
    stems = [PurePosixPath(file.id).name for file in files]
    own = [dates_in_name(stem) for stem in stems]
    shapes = [re.sub(r"\d+", "#", stem) for stem in stems]
    files_of_shape = Counter(shapes)
    yearless = Counter(shape for shape, dates in zip(shapes, own, strict=True) if not dates)
    for file, dates, shape in zip(files, own, shapes, strict=True):
        # Beside pg84.txt and pg98.txt, the number in pg1342.txt is no year.
        if dates and yearless[shape] * 5 >= files_of_shape[shape]:
            file.doubt = "numbered like files whose numbers are no years"
            dates = []
        file.date = _choose(dates, file.name.parent.parts, outer_folder)
        if file.date:
            file.doubt = ""
            others = [*dates, *filter(None, [_whole_date(outer_folder)])]
            if rivals := [date for date in others if not _overlap(date, file.date)]:
                file.doubt = f"{file.date.label}, not {rivals[0].label}"
        elif dates:
            file.doubt = " or ".join(date.label for date in dates) + ", by its name"


def _choose(own: list[Date], folders: Sequence[str], outer_folder: str) -> Date | None:
    outer = _whole_date(outer_folder)
    for folder in map(_whole_date, reversed(folders)):
        if folder:
            within = [date for date in own if _overlap(date, folder)]
            return within[0] if len(within) == 1 else folder
    if own:
        likely = [date for date in own if outer and _overlap(date, outer)] or own
        return likely[0] if len(likely) == 1 else None
    for name in reversed(folders):
        if len(dates := dates_in_name(name)) == 1:
            return dates[0]
    return outer


@lru_cache(maxsize=1024)
def _whole_date(name: str) -> Date | None:
    return parse_date(name) if dates_in_name(name) else None


def _overlap(one: Date, other: Date) -> bool:
    return one.earliest <= other.latest and other.earliest <= one.latest
