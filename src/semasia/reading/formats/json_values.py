"""JSON Lines and JSON. Lines, and the items of a top-level array, are read one at a time.

The standard library parses each value; this module only finds where the next one starts. ijson
would do that too, but it gives no line numbers, and refuses the NaN that Python writes and the
raw tabs and line ends that scraped texts hold.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

from semasia.reading import fields, limits, tables
from semasia.reading.document import Document
from semasia.reading.files import File, too_long
from semasia.reading.options import NoTexts, Reading
from semasia.reading.tables import Row
from semasia.support.errors import SemasiaError, shorten

_GAP = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def read(file: File, reading: Reading) -> Iterator[Document]:
    return tables.from_file(rows(file, reading, tables.text_names(reading.options)), file, reading)


def rows(file: File, reading: Reading, wanted: Sequence[str]) -> Iterator[Row]:
    """The file's objects. `wanted` names a column by which a row is told from a wrapper."""
    with file.text(reading.options.encoding) as stream:
        last_line, alone = 0, True
        for number, (line, value, is_last) in enumerate(_values(stream, file.label), 1):
            origin = f"{file.label}, " + (f"item {number}" if line == last_line else f"line {line}")
            last_line, alone = line, alone and is_last
            if alone and isinstance(value, dict) and (inner := _unwrap(value, wanted)):
                for item, row in enumerate(inner, 1):
                    yield f"{file.label}, item {item}", row
            elif isinstance(value, dict):
                yield origin, tables.flatten(value)
            elif isinstance(value, str):
                yield origin, {wanted[0]: value}
            elif value is not None:
                raise (NoTexts if number == 1 else SemasiaError)(
                    f"{origin} holds a {type(value).__name__} where a document should be. "
                    'Write each as an object, such as {"year": 1850, "text": "..."}.'
                )


def _unwrap(whole: dict[str, Any], wanted: Sequence[str]) -> list[dict[str, Any]] | None:
    """The rows of a file that is one object: by column, under one key, or by id."""
    values = list(whole.values())
    if found := fields.matching(whole, wanted):
        texts = whole[found[0]]
        if all(isinstance(column, dict) for column in values):
            return [{name: column.get(key) for name, column in whole.items()} for key in texts]
        if all(isinstance(column, list) and len(column) == len(texts) for column in values):
            return [dict(zip(whole, cells, strict=True)) for cells in zip(*values, strict=True)]
        if not (isinstance(texts, list) and texts and isinstance(texts[0], dict)):
            return None
    lists = [v for v in values if isinstance(v, list) and v and all(isinstance(i, dict) for i in v)]
    lists = [items for items in lists if fields.matching(items[0], wanted)] or lists
    if lists:
        return [tables.flatten(row) for items in lists for row in items]
    if all(isinstance(value, dict) for value in values):
        return [{"id": key} | tables.flatten(row) for key, row in whole.items()]
    return None


def _values(stream: IO[str], label: str) -> Iterator[tuple[int, Any, bool]]:
    """Each value with its line, and whether it is the last of a file that is no array."""
    buffer, at, line = "", 0, 1
    in_array = ended = False

    def more() -> bool:
        nonlocal buffer, at, ended
        if len(buffer) - at >= limits.LINE:
            raise too_long(f"{label}, from line {line},")
        held = len(buffer) - at
        piece = stream.read(min(max(limits.BLOCK, held), limits.LINE - held))
        buffer, at, ended = buffer[at:] + piece, 0, not piece
        return not ended

    def advance(to: int) -> None:
        nonlocal at, line
        line += buffer.count("\n", at, to)
        at = to

    def skip_gap() -> bool:
        while True:
            advance(_GAP.match(buffer, at).end())  # type: ignore[union-attr]
            if at < len(buffer) or not more():
                return at < len(buffer)

    while skip_gap():
        if buffer[at] == "[]"[in_array]:
            in_array = not in_array
            at += 1
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") or error.pos > len(buffer) - 16
            wrong = line + buffer.count("\n", at, min(error.pos, len(buffer.rstrip())))
            near = shorten(buffer[error.pos : error.pos + 30].partition("\n")[0])
            if cut_short and more():
                continue
            where = f"line {line}" if wrong == line else f"lines {line} to {wrong}"
            raise SemasiaError(
                f"{label}, {where}, is not valid JSON: {error.msg.removesuffix(' at').lower()} "
                f"at {near or 'the end'!r}. Mend or remove that part."
            ) from error
        except (RecursionError, ValueError) as error:
            raise SemasiaError(
                f"{label}, line {line}, is nested too deeply or has a number that is too long. "
                'Write each document as a flat object, such as {"year": 1850, "text": "..."}.'
            ) from error
        start = line
        advance(end)
        yield start, value, not skip_gap() and not in_array
    if in_array:
        raise SemasiaError(f"{label} ends before its array is closed. Copy or export it again.")
