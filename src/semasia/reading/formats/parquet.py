"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator, Sequence

import polars as pl

from semasia.reading import tables
from semasia.reading.document import Document
from semasia.reading.files import File, check_expansion, unreadable
from semasia.reading.options import Reading
from semasia.reading.tables import Row


def read(file: File, reading: Reading) -> Iterator[Document]:
    return tables.from_file(rows(file, reading, ()), file, reading)


def rows(file: File, reading: Reading, wanted: Sequence[str]) -> Iterator[Row]:
    number = expanded = 0
    with file.seekable() as stream:
        try:
            for batch in pl.scan_parquet(stream).collect_batches(chunk_size=1024):
                sizes = batch.select(pl.col(pl.String).str.len_bytes().cast(pl.Int64).sum())
                expanded += sum(int(column.sum()) for column in sizes)
                check_expansion(file.label, file.size, expanded)
                for row in batch.iter_rows(named=True, buffer_size=16):
                    number += 1
                    yield f"{file.label}, row {number}", tables.flatten(row)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise unreadable(file.label, error) from error
