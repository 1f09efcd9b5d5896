"""Rows to documents, whether they come from a table, a JSON file, a frame or an iterable."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from semasia.reading import fields
from semasia.reading.document import Date, Document, Tokens
from semasia.reading.fields import tidy
from semasia.reading.files import File
from semasia.reading.options import NoTexts, Reading, ReadOptions
from semasia.reading.stream import text_blocks
from semasia.support.errors import SemasiaError, shorten, some

Row = tuple[str, Mapping[str, Any]]
"""Where a row is, for messages, and its cells by column."""

_PATIENCE = 1000
"""Rows without a text column before the source is given up on."""

HEADER_DEPTH = 50
"""How far down a header is looked for, below titles and export details."""


class NoColumn(NoTexts):
    """A table without the column that was looked for."""

    def __init__(self, label: str, columns: Iterable[str], options: ReadOptions) -> None:
        self.columns = [shorten(name) for name in columns if name.strip()]
        missing = (
            f"'{options.text_column}'"
            if options.text_column
            else "with a usual name for texts, such as 'text' or 'content'"
        )
        super().__init__(
            f"{label} has no column {missing}. Name the column of texts with --text-column; "
            f"the header has: {some(self.columns, 20) or 'nothing'}."
        )


def text_names(options: ReadOptions) -> Sequence[str]:
    return [options.text_column] if options.text_column else fields.TEXT


def from_file(rows: Iterable[Row], file: File, reading: Reading) -> Iterator[Document]:
    return documents(rows, reading, label=file.label, prefix=f"{file.id}:", default=file.date)


def documents(
    rows: Iterable[Row],
    reading: Reading,
    *,
    label: str,
    prefix: str = "",
    default: Date | None = None,
) -> Iterator[Document]:
    """A document per row. `default` dates the rows of a source that has no date column."""
    options = reading.options
    chosen: str | None = None
    seen: dict[str, None] = {}
    dated = False
    textless: list[str] = []
    for number, (origin, row) in enumerate(rows, 1):
        columns = tuple(row)
        candidates, found = _layout(columns, options.text_column, options.date_column)
        if chosen is None:
            seen.update(dict.fromkeys(columns))
            if not candidates:
                textless.append(origin)
                if number == _PATIENCE:
                    break
                continue
            chosen = candidates[0]
            _remark_on_choice(candidates, row, reading)
        dated = dated or found.dated
        passages = _passages(row[candidates[0]], origin) if candidates else None
        if passages is None:
            _skip(origin, reading)
            continue
        yield Document(
            fields.id_of(row, found) or f"{prefix}{number}",
            passages,
            fields.date_of(row, found, reading, origin) if dated else default,
            fields.metadata_of(row, found),
            origin,
        )
    if chosen is None and seen:
        raise NoColumn(label, seen, options)
    for origin in textless:
        _skip(origin, reading)
    if chosen and options.date_column and not dated and not options.metadata:
        raise SemasiaError(
            f"{label} has no column '{options.date_column}'. Give --date-column one of: "
            f"{some(seen, 20)}."
        )


def flatten(row: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields of objects such as "meta" into the row."""
    for inner in [value for value in row.values() if isinstance(value, dict)]:
        row = row | {str(key): value for key, value in inner.items() if key not in row}
    return row


@lru_cache(maxsize=256)
def _layout(
    columns: tuple[str, ...], text_column: str | None, date_column: str | None
) -> tuple[list[str], fields.Roles]:
    candidates = fields.matching(columns, [text_column] if text_column else fields.TEXT)
    others = tuple(name for name in columns if name not in candidates[:1])
    return candidates, fields.roles(others, date_column)


def _remark_on_choice(candidates: list[str], row: Mapping[str, Any], reading: Reading) -> None:
    """Say which column was taken for the text, unless it is beyond doubt."""
    if reading.options.text_column:
        return
    chosen = candidates[0]
    sizes = {name: len(cell) for name, cell in row.items() if isinstance(cell, str)}
    own = sizes.get(chosen, 0)
    rivals = [
        name
        for name, size in sizes.items()
        if size > (own if name in candidates else 200 + 2 * own)
    ]
    if rivals or fields.matching([chosen], fields.LESS_SURE_TEXT):
        instead = f", not '{rivals[0]}'" if rivals else ""
        reading.remark(
            f"Read the texts from the column '{chosen}'{instead}. "
            "To choose another, use --text-column."
        )


def _skip(origin: str, reading: Reading) -> None:
    reading.tally("Skipped {count} with no text: {examples}.", "row", origin)


def _passages(cell: Any, origin: str) -> Iterable[str | Tokens] | None:
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    if isinstance(cell, list | tuple):
        if all(isinstance(item, str) for item in cell):
            if any(" " in item for item in cell):  # sentences or paragraphs
                return _passages("\n\n".join(cell), origin)
            cell = [cell]
        if all(
            isinstance(item, list | tuple) and all(isinstance(x, str) for x in item)
            for item in cell
        ):
            return _tokenised(cell)
    if isinstance(cell, dict | list | tuple | bytes):
        raise SemasiaError(
            f"The text in {origin} is a {type(cell).__name__}, not a string or a list of words. "
            "Name the column that holds the texts with --text-column."
        )
    text = fields.encodable(cell) if isinstance(cell, str) else fields.tidy(cell)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text_blocks(text, origin) if text and not text.isspace() else None


def _tokenised(sentences: Iterable[Sequence[str]]) -> list[Tokens] | None:
    forms: list[str] = []
    ends = []
    for sentence in sentences:
        if words := [fields.encodable(word) for word in sentence if word.strip()]:
            forms += words
            ends.append(len(forms))
    return [Tokens(forms, ends)] if forms else None


class Header(NamedTuple):
    """A row that may be the header. The greatest is the likeliest."""

    has_date: bool
    is_wide: bool
    height: int
    """Minus its index, so that of two equals the upper one wins."""
    width: int


def find_header(
    rows: Sequence[Sequence[Any]], wanted: Sequence[str], reading: Reading
) -> Header | None:
    """The likeliest among the rows that name a wanted column."""
    date_column = reading.options.date_column
    dates = [date_column] if date_column else [*fields.YEAR, *fields.DATE]
    found = []
    for index, row in enumerate(rows):
        cells = [name for cell in row if (name := tidy(cell))]
        if fields.matching(cells, wanted):
            found.append(
                Header(bool(fields.matching(cells, dates)), len(cells) > 1, -index, len(cells))
            )
    return max(found, default=None)


def likeliest_names(rows: Iterable[Sequence[Any]]) -> list[str]:
    """The first of the widest rows, for a message that no header was found."""
    named = ([name for cell in row if (name := tidy(cell))] for row in rows)
    return max(named, key=len, default=[])


def by_name(
    rows: Iterator[tuple[str, Sequence[Any]]],
    wanted: Sequence[str],
    reading: Reading,
    *,
    typed: bool,
) -> Iterator[Row]:
    """`rows` start at the header. Empty rows and repeats of the header are passed over.

    In `typed` rows, separators were written among the texts, so a wrong number of cells is a fault.
    """
    origin, written = next(rows)
    header = [tidy(cell) for cell in written]
    _refuse_twins(header, wanted, origin, reading)
    width = max(index for index, name in enumerate(header) if name) + 1
    for origin, cells in rows:
        if cells == written or not any(map(_is_filled, cells)):
            continue
        extra = next(filter(_is_filled, cells[width:]), None)
        if extra is not None and typed:
            raise SemasiaError(
                f"{origin} has more cells than the header has names: {shorten(extra)!r} is left "
                "over. Put quotation marks around a text that contains the separator, or name "
                "every column."
            )
        if len(cells) < width and typed:
            reading.tally(
                "Found {count} with fewer cells than the header has names: {examples}. "
                "A text that spans lines needs quotation marks around it.",
                "row",
                origin,
            )
        row = dict.fromkeys(header[:width])
        row.update(zip(header[:width], cells, strict=False))
        yield origin, row


def _is_filled(cell: Any) -> bool:
    return cell is not None and not (isinstance(cell, str) and (not cell or cell.isspace()))


def _refuse_twins(header: list[str], wanted: Sequence[str], origin: str, reading: Reading) -> None:
    copies = Counter(map(fields.simple, header))
    dates = (
        [reading.options.date_column] if reading.options.date_column else fields.YEAR + fields.DATE
    )
    for name in fields.matching(header, wanted)[:1] + fields.matching(header, dates)[:1]:
        if copies[fields.simple(name)] > 1:
            raise SemasiaError(
                f"{origin} names two columns '{name}'. Rename the one that is not meant."
            )
