"""Workbooks for people to fill in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from semasia.support.errors import SemasiaError

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_ROWS = 1_048_575  # Excel's, less the header


def for_xml(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def write_uses(
    path: Path,
    widths: Mapping[str, int],
    keyword: str,
    rows: Sequence[Sequence[str | float | None]],
    instructions: Iterable[str] = (),
) -> None:
    """A sheet with these columns, aligned as a concordance around the column `keyword`."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    if len(rows) > _MOST_ROWS:
        raise SemasiaError(f"A workbook cannot hold {len(rows):,} rows. Write a .tsv file.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Uses")
    for number, width in enumerate(widths.values(), start=1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "A2"
    middle = list(widths).index(keyword) if keyword in widths else -1
    sides = ({middle - 1: "right", middle: "center"}.get(n, "left") for n in range(len(widths)))
    alignments = [Alignment(horizontal=side, vertical="center", wrap_text=True) for side in sides]
    bold = Font(bold=True)
    for number, values in enumerate([list(widths), *rows]):
        cells = []
        for column, value in enumerate(values):
            is_text = not isinstance(value, int | float)
            cell = WriteOnlyCell(sheet, (for_xml(str(value or "")) or None) if is_text else value)
            if is_text:  # so that '=' opens no formula and the label 1-2 becomes no date
                cell.data_type, cell.number_format = "s", "@"
            cell.alignment = alignments[column]
            if number == 0 or column == middle:
                cell.font = bold
            cells.append(cell)
        sheet.append(cells)
    if lines := list(instructions):
        help_sheet = book.create_sheet("How to fill in")
        for line in lines:
            help_sheet.append([line])
    book.save(path)
