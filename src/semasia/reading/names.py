"""Dates and fields from the names of files and folders, and dates by the user's pattern."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

import regex

from semasia.reading import fields, stream
from semasia.reading.dates import dates_in_name, parse_date
from semasia.reading.document import Date, Document
from semasia.reading.files import File
from semasia.reading.options import BY_PATH, Reading
from semasia.support.errors import SemasiaError, some

_SECONDS = 2  # that a pattern may take over one name or opening
_NUMBERS = {"year": r"-?\d{1,4}", "month": r"\d\d?|\p{L}+", "day": r"\d\d?"}
_IN_TEXT = {"{year}": r"(-?\d{3,4})(?!\d)", "{date}": r"(.{4,60})"}


class NamePattern:
    """`--name-pattern`: `{field}` stands for part of a name, `*` for anything, `/` for a folder."""

    def __init__(self, pattern: str, outer_folder: str) -> None:
        self._pattern, self._outer_folder = pattern, outer_folder
        parts = re.split(r"\{([^{}]*)\}", pattern.replace("\\", "/"))
        self._names = [name.strip().lower() for name in parts[1::2]]
        if not any(self._names) or any("{" in part or "}" in part for part in parts[::2]):
            raise SemasiaError(
                f"Cannot read --name-pattern '{pattern}'. Put each field's name in braces, as in "
                '"{country}_{session}_{year}".'
            )
        parts[::2] = ("[^/]*?".join(map(regex.escape, part.split("*"))) for part in parts[::2])
        parts[1::2] = (f"({_NUMBERS.get(name, '[^/]+?')})" for name in self._names)
        self._regex = regex.compile("(?i)(?:.*/)?" + "".join(parts))

    def _fields(self, file: File) -> dict[str, str] | None:
        for name in (file.id, file.plain_name, file.name):
            try:
                match = self._regex.fullmatch(f"{self._outer_folder}/{name}", timeout=_SECONDS)
            except TimeoutError:
                raise _too_slow("--name-pattern", file.label) from None
            if match:
                found = zip(self._names, map(fields.tidy, match.groups()), strict=True)
                return {name: value for name, value in found if name}
        return None

    def check(self, files: Sequence[File]) -> None:
        """Refuse a pattern that fits none of a source's files."""
        if files and not any(map(self._fields, files)):
            raise SemasiaError(
                f"--name-pattern '{self._pattern}' fits none of the names, such as "
                f"{some((file.name for file in files[:3]), 3)}. Write the whole name, with * for "
                "any part that is of no interest."
            )

    def describe(self, document: Document, file: File, reading: Reading) -> Document:
        """The document with the fields of its file's name, whose date outranks its own."""
        found = self._fields(file)
        if found is None:
            sentence = "--name-pattern does not fit the name for {count}: {examples}."
            reading.tally(sentence, "document", document.origin)
            return document
        if {"year", "month"} <= found.keys():
            day = [found.pop(name, "") for name in ("year", "month", "day")]
            found["date"] = "-".join(filter(None, day)) if day[1].isdigit() else " ".join(day[::-1])
        if "date" in found:
            found["date"] = found["date"].replace("_", "-")
        roles = fields.roles(tuple(found), None)
        date, dated_by = document.date, document.dated_by
        if roles.dated and dated_by != BY_PATH:
            named = fields.date_of(found, roles, reading, file.label)
            if not (dated_by and date and named and _is_inside(date, named)):
                date, dated_by = named, "--name-pattern"
        elif date and not dated_by and date.label in found.values():
            date, dated_by = None, "--name-pattern names no year"
        return replace(
            document,
            id=(document.id == file.id and fields.id_of(found, roles)) or document.id,
            date=date,
            dated_by=dated_by,
            metadata={**document.metadata, **fields.metadata_of(found, roles, date)},
        )


def date_by_pattern(document: Document, reading: Reading) -> Document:
    """The document with the date that `--date-pattern` finds in its header or its opening."""
    pattern = _date_pattern(reading.options.date_pattern or "")
    try:
        match = pattern.search(f"{document.front}\n{stream.head_of(document)}", timeout=_SECONDS)
    except TimeoutError:
        raise _too_slow("--date-pattern", document.origin) from None
    found = [" ".join(filter(None, match.groups())) or match[0]] if match else []
    date = reading.named_date(found, document.origin)
    return replace(document, date=date, dated_by="--date-pattern")


@lru_cache(maxsize=8)
def _date_pattern(written: str) -> "regex.Pattern[str]":
    try:
        spelled_out = re.sub(r"\{(year|date)\}", lambda match: _IN_TEXT[match[0]], written)
        return regex.compile(spelled_out, regex.MULTILINE)
    except regex.error as error:
        raise SemasiaError(
            f"Cannot read --date-pattern '{written}' ({error}). Write a regular expression with "
            '{year}, {date} or parentheses where the date stands, such as "Printed in {year}".'
        ) from error


def _too_slow(flag: str, where: str) -> SemasiaError:
    return SemasiaError(f"{flag} takes over {_SECONDS} seconds on {where}. Write a simpler one.")


def _is_inside(one: Date, other: Date) -> bool:
    return other.earliest <= one.earliest and one.latest <= other.latest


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
