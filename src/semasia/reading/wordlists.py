"""Small files that people type or save from a spreadsheet: targets, gold labels, answers."""

import csv
import logging
import re
from pathlib import Path
from typing import NamedTuple

from semasia.reading import formats
from semasia.reading.fields import tidy
from semasia.reading.files import on_disk
from semasia.reading.options import Reading, ReadOptions
from semasia.support.errors import SemasiaError, printable, some

MOST_BYTES = 200_000_000
WORD_HEADERS = {"word", "words", "target", "targets", "lemma", "lemmas", "term", "target word"}
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum(me)?:?|gesamt:?|totale:?")
_WORD_CLASS = re.compile(r"(?i:noun|verb|adjective|adverb|adj|adv|n|v|a|nn|vb|jj|rb)\.?|[A-Z]{2,5}")


class Row(NamedTuple):
    """The cells of one line that is not empty."""

    line: int
    cells: list[str]


def read_rows(path: Path, encoding: str | None = None) -> list[Row]:
    """Cells split at tabs, semicolons or commas, or before a number that ends every line."""
    if formats.SUFFIXES.get(path.suffix.lower()) == "excel":
        return _without_empty_columns(_rows_of_sheet(path))
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".rtf"):
        raise SemasiaError(f"Cannot read a list from {path}. Save it as .txt, .csv or .xlsx.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SemasiaError(f"{path} is over 200 MB, too large for a word list. Check the name.")
        text = path.read_text(encoding=encoding or "utf-8").removeprefix("\ufeff")
    except OSError as error:
        raise SemasiaError(f"Cannot open {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise SemasiaError(
            f"{path} is not {encoding or 'UTF-8'} text. Save it as plain text in UTF-8."
        ) from error
    numbered = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t;,"')]
    numbered = [(n, line) for n, line in numbered if not re.match(r"#(\s|$)|sep=.$|```", line)]
    if "\0" in text:
        raise SemasiaError(f"{path} holds NUL characters, as UTF-16 does. Save it in UTF-8.")
    if not numbered:
        raise SemasiaError(f"{path} holds no words. Give a UTF-8 text file with a word per line.")

    body = [line for _, line in numbered[2:] or numbered[-1:]]  # past any title and header
    separator = next((mark for mark in "\t;" if any(mark in line.strip() for line in body)), None)
    if separator is None and all(_ends_in_number(line) for line in body):
        return [Row(n, line.strip().rsplit(None, 1)) for n, line in numbered]
    lines = (line.rstrip(" ") + "\n" for _, line in numbered)
    reader = csv.reader(lines, delimiter=separator or ",", skipinitialspace=True, strict=True)
    rows, at = [], 0
    try:
        for cells in reader:
            rows.append(Row(numbered[at][0], [" ".join(cell.split()) for cell in cells]))
            at = reader.line_num
    except csv.Error as error:
        raise SemasiaError(
            f"Line {numbered[at][0]} of {path} has a stray quotation mark or an overlong cell. "
            "Mend or remove that line."
        ) from error
    return _without_empty_columns(rows)


def _rows_of_sheet(path: Path) -> list[Row]:
    """Those of a workbook's first visible sheet that has any."""
    reading = Reading(ReadOptions())
    with formats.module("excel").visible_sheets(on_disk(path), reading) as sheets:
        for note in reading.notes():
            _warn(note)
        for sheet in sheets:
            rows = (Row(n, list(map(tidy, cells))) for n, cells in enumerate(sheet.cells(), 1))
            if filled := [row for row in rows if any(row.cells)]:
                return filled
    raise SemasiaError(f"{path} holds no words. Write a word in each row of its first sheet.")


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    return [Row(line, [cells[c] for c in used if c < len(cells)]) for line, cells in rows]


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def find_header(rows: list[Row]) -> tuple[int, int] | None:
    """The row that heads a table, and its column of words.

    Only titles may stand above it: further down, 'term' and 'word' are words like any other.
    """
    for number, row in enumerate(rows[:5]):
        for column, cell in enumerate(row.cells):
            if cell.lower() in WORD_HEADERS and _are_titles(rows[:number], row):
                return number, column
    return None


def _are_titles(above: list[Row], header: Row) -> bool:
    """Whether these rows are narrower than the header, or are set off and no bare words."""
    if all(_width(row) < _width(header) for row in above):
        return True
    if any(parse_number(cell) is not None for cell in header.cells):
        return False
    is_set_off = above[-1].line < header.line - 1
    return is_set_off and any(
        re.search("[ :]", row.cells[0]) or row.cells[0].istitle() for row in above
    )


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def read_targets(path: Path) -> list[str]:
    """A word per line, a table's column of words, or one line of words with commas between."""
    rows = read_rows(path)
    is_table = any(len(row.cells) > 1 for row in rows)
    # In a bare list, 'word' may be a target like any other.
    has_header = path.suffix.lower() in (".csv", ".tsv", ".xlsx") or (is_table and len(rows) > 1)
    if has_header and (header := find_header(rows)):
        number, column = header
        if not is_table and rows[number].cells[0] in ("term", "target"):
            _warn(
                f"Took '{rows[number].cells[0]}' at the top of {path} for a header, not a target."
            )
        words = [row.cells[column] for row in rows[number + 1 :] if len(row.cells) > column]
    elif len(rows) == 1:
        words = [
            cell for n, cell in enumerate(rows[0].cells) if not n or parse_number(cell) is None
        ]
    else:
        words = _first_column(rows, path)
    words = [word for word in words if word]
    if len(words) > 1 and _TOTAL.fullmatch(words[-1]) and not words[-1].islower():
        _warn(
            f"Left out the last row of {path}, '{words.pop()}', as a spreadsheet's sum. If it is "
            "a target, write it in lower case."
        )
    return words


def _first_column(rows: list[Row], path: Path) -> list[str]:
    """Of a list without a header, if the other cells are plainly no targets."""
    others = [
        cell
        for row in rows
        for cell in row.cells[1:]
        if cell and parse_number(cell) is None and not _WORD_CLASS.fullmatch(cell)
    ]
    if len(set(map(_width, rows))) > 1 or 2 * sum(" " not in cell for cell in others) > len(others):
        raise SemasiaError(
            f"Some lines of {path} hold more cells than others, or several words, so it is unclear "
            "which are targets. Write one word per line, or head the column of targets with 'word'."
        )
    if others:
        _warn(f"Read only the first column of {path}, and not {some(map(repr, others), 2)}.")
    return [row.cells[0] for row in rows]


def _warn(message: str) -> None:
    logging.getLogger("semasia").warning("%s", printable(message))


def _ends_in_number(line: str) -> bool:
    *word, last = line.rsplit(None, 1)
    return bool(word) and not word[0].endswith(",") and parse_number(last) is not None
