"""Sources that are Python objects: pandas and polars frames, and any iterable."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from semasia.reading import tables
from semasia.reading.document import Document
from semasia.reading.options import Reading
from semasia.reading.tables import Row
from semasia.support.errors import SemasiaError, some

_SHAPE = 'Give each document as a dict, such as {"year": 1850, "text": "..."}, or as a string.'


def read(source: Any, reading: Reading) -> Iterator[Document]:
    """Documents from an object that is walked once."""
    items = iter(_items(source))
    for first in items:
        if isinstance(first, Document):
            for item in chain([first], items):
                if not isinstance(item, Document):
                    raise SemasiaError(f"The source mixes documents with other things. {_SHAPE}")
                yield item
        else:
            rows = _rows(chain([first], items), reading)
            for document in tables.documents(rows, reading, label="The source"):
                document.format = document.format or "Python objects"
                yield document


def _items(source: Any) -> Iterable[Any]:
    library = type(source).__module__.partition(".")[0]
    if library == "polars" and hasattr(source, "collect"):
        source = source.collect()
    if library == "polars" and hasattr(source, "iter_rows"):
        return source.iter_rows(named=True)
    if hasattr(source, "itertuples"):
        index = source.index
        if any(name and name not in source.columns for name in index.names):
            source = source.reset_index()
        elif index.dtype.kind == "M" and "date" not in source.columns:
            source = source.rename_axis("date").reset_index()
        columns = list(source.columns)
        return (
            dict(zip(columns, cells, strict=True))
            for cells in source.itertuples(index=False, name=None)
        )
    if hasattr(source, "to_batches"):
        return (row for batch in source.to_batches(1024) for row in batch.to_pylist())
    if isinstance(source, Mapping):
        raise SemasiaError(
            f"The source is a mapping with the keys {some(source)}. Give one of its values, "
            "a data frame, or a list of documents."
        )
    if isinstance(source, bytes) or not (
        hasattr(source, "__iter__") or hasattr(source, "__getitem__")
    ):
        raise SemasiaError(
            f"Cannot read texts from a value of type {type(source).__name__}. "
            "Give a path, a data frame, or an iterable of documents."
        )
    return source


def _rows(items: Iterable[Any], reading: Reading) -> Iterator[Row]:
    text_column = tables.text_names(reading.options)[0]
    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping):
            row = tables.flatten({str(name): cell for name, cell in item.items()})
        elif hasattr(item, "_asdict"):
            row = item._asdict()
        elif item is None or isinstance(item, str | list | float):
            row = {text_column: item}
        else:
            raise SemasiaError(f"Item {number} of the source is a {type(item).__name__}. {_SHAPE}")
        yield f"row {number}", row
