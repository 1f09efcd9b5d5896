"""Excel workbooks: every sheet that has a text column, a row at a time."""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from semasia.reading import tables
from semasia.reading.document import Document
from semasia.reading.files import File, check_expansion, unreadable
from semasia.reading.options import Reading
from semasia.reading.tables import Row
from semasia.support.errors import SemasiaError

_FULL_CELL = 32_767
_LAST_ROW = 1 << 20


def read(file: File, reading: Reading) -> Iterator[Document]:
    return tables.from_file(rows(file, reading, tables.text_names(reading.options)), file, reading)


def rows(file: File, reading: Reading, wanted: Sequence[str]) -> Iterator[Row]:
    """The rows of the sheets whose header names one of the `wanted` columns."""
    with file.seekable() as stream:
        with zipfile.ZipFile(stream) as archive:
            check_expansion(
                file.label, file.size, sum(part.file_size for part in archive.infolist())
            )
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
                book = openpyxl.load_workbook(
                    stream, read_only=True, data_only=True, keep_links=False
                )
        except Exception as error:  # openpyxl passes on whatever a damaged part causes
            raise unreadable(file.label, error) from error
        tops = [list(islice(_cells(sheet, file), tables.HEADER_DEPTH)) for sheet in book.worksheets]
        headers = [tables.find_header(top, wanted, reading) for top in tops]
        if not any(headers):
            columns = tables.likeliest_names(row for top in tops for row in top)
            raise tables.NoColumn(file.label, columns, reading.options)
        best = max(header[:2] for header in headers if header)
        for sheet, top, header in zip(book.worksheets, tops, headers, strict=True):
            where = f"{file.label}, sheet '{sheet.title}'"
            if header and header[:2] == best:
                numbered = islice(enumerate(_cells(sheet, file), 1), -header.height, None)
                placed = ((f"{where}, row {number}", cells) for number, cells in numbered)
                yield from _checked(tables.by_name(placed, wanted, reading, typed=False), reading)
            elif tables.likeliest_names(top):
                reading.tally(
                    "Skipped {count} without the columns of the others: {examples}.", "sheet", where
                )


def _cells(sheet: Any, file: File) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # some programs state too few rows
    try:
        for number, row in enumerate(sheet.iter_rows(values_only=True)):
            if number > _LAST_ROW:
                raise ValueError("more rows than a sheet can have")
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in row]
    except SemasiaError:
        raise
    except Exception as error:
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
