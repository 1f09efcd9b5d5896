"""Excel workbooks as the user sees them: every visible sheet with a text column, row by row."""

import posixpath
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from semasia.reading import fields, tables
from semasia.reading.document import Document
from semasia.reading.files import File, parts_of, unreadable
from semasia.reading.formats import markup
from semasia.reading.options import Reading
from semasia.reading.tables import Row
from semasia.support.errors import SemasiaError

_FULL_CELL = 32_767
_LAST_ROW = 1 << 20


def read(file: File, reading: Reading) -> Iterator[Document]:
    return tables.from_file(rows(file, reading, tables.text_names(reading.options)), file, reading)


def rows(file: File, reading: Reading, wanted: Sequence[str]) -> Iterator[Row]:
    """The rows of the sheets whose header names one of the `wanted` columns."""
    with visible_sheets(file, reading) as sheets:
        tops = [list(islice(sheet.cells(), tables.HEADER_DEPTH)) for sheet in sheets]
        headers = [tables.find_header(top, wanted, reading) for top in tops]
        if not any(headers):
            columns = tables.likeliest_names(row for top in tops for row in top)
            raise tables.NoColumn(file.label, columns, reading.options)
        best = max(header[:2] for header in headers if header)
        for sheet, top, header in zip(sheets, tops, headers, strict=True):
            if header and header[:2] == best:
                numbered = islice(enumerate(sheet.cells(), 1), -header.height, None)
                placed = ((f"{sheet.label}, row {number}", cells) for number, cells in numbered)
                found = tables.by_name(placed, wanted, reading, typed=False)
                yield from _checked(sheet.without_copies(found, wanted), reading)
            elif tables.likeliest_names(top):
                reading.tally(
                    "Skipped {count} without the columns of the others: {examples}.",
                    "sheet",
                    sheet.label,
                )


class Sheet:
    """One sheet. `part` is its XML, where alone a streamed sheet tells what is merged or hidden."""

    def __init__(self, sheet: Any, part: File, file: File) -> None:
        self.label = f"{file.label}, sheet '{sheet.title}'"
        self._sheet, self._file = sheet, file
        self._merged: dict[int, dict[int, int]] = defaultdict(dict)  # first row, column, last row
        self._copied: list[Any] = []
        self.hidden_rows: set[int] = set()
        with part.binary() as stream:
            tags = ("{*}mergeCell", "{*}row")
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False):
                if element.tag.endswith("mergeCell"):
                    column, first, _, last = range_boundaries(element.get("ref"))
                    self._merged[first][column - 1] = last
                elif element.get("hidden") in ("1", "true") and len(element):
                    self.hidden_rows.add(int(element.get("r", 0)))
                element.getparent().remove(element)

    def cells(self) -> Iterator[list[Any]]:
        """Its rows. A cell that is merged downwards has its value in each."""
        self._sheet.reset_dimensions()  # some programs state too few rows
        running: dict[int, tuple[Any, int]] = {}
        with _as_damage(self._file):
            for number, row in enumerate(self._sheet.iter_rows(values_only=True), 1):
                if number > _LAST_ROW:
                    raise ValueError("more rows than a sheet can have")
                cells = [unescape(cell) if isinstance(cell, str) else cell for cell in row]
                running = {at: held for at, held in running.items() if held[1] >= number}
                self._copied = [value for value, _ in running.values()]
                if any(cell is not None for cell in cells):
                    cells += [None] * (max(running, default=0) + 1 - len(cells))
                    for column, (value, _) in running.items():
                        cells[column] = value
                for column, last in self._merged.get(number, {}).items():
                    if column < len(cells):
                        running[column] = cells[column], last
                yield [] if number in self.hidden_rows else cells

    def without_copies(self, found: Iterator[Row], wanted: Sequence[str]) -> Iterator[Row]:
        """A text in a merged cell counts once, in its first row."""
        for origin, row in found:
            texts = fields.matching(row, wanted)[:1] if self._copied else []
            if not any(row[name] is value for name in texts for value in self._copied):
                yield origin, row


@contextmanager
def visible_sheets(file: File, reading: Reading) -> Iterator[list[Sheet]]:
    """The sheets that Excel shows. Hidden sheets and rows are reported."""
    with parts_of(file) as part, file.seekable() as stream:
        with _as_damage(file), warnings.catch_warnings(action="ignore"):  # about unread styles
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            main = markup.main_part(part)
            folder, name = posixpath.split(main)
            links = markup.xml_tree(part(posixpath.join(folder, "_rels", f"{name}.rels")), None)
            targets = {link.get("Id"): link.get("Target") for link in links}
            parts = {
                sheet.get("name"): posixpath.join(folder, targets[sheet.get("id")])
                for sheet in markup.xml_tree(part(main), None).iter("sheet")
            }
            sheets = []
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheets.append(Sheet(sheet, part(parts[sheet.title]), file))
                    for row in sorted(sheets[-1].hidden_rows):
                        sentence = "Skipped {count}: {examples}. To read them, clear the filter."
                        reading.tally(sentence, "hidden row", f"{sheets[-1].label}, row {row}")
                else:
                    where = f"{file.label}, sheet '{sheet.title}'"
                    reading.tally("Skipped {count}: {examples}.", "hidden sheet", where)
        yield sheets


@contextmanager
def _as_damage(file: File) -> Iterator[None]:
    try:
        yield
    except SemasiaError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part causes
        raise unreadable(file.label, error) from error


def _checked(found: Iterator[Row], reading: Reading) -> Iterator[Row]:
    for origin, row in found:
        if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in row.values()):
            reading.tally(
                "Excel has probably cut off {count} at its limit of 32,767 characters: "
                "{examples}. Keep long texts as .txt files, and give this table as --metadata.",
                "text",
                origin,
            )
        yield origin, row
