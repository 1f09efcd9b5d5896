"""Any source to documents: the one entrance to this package."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from semasia.reading import files, formats
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats import frames
from semasia.reading.metadata import MetadataTable, NoKey, date_by_name
from semasia.reading.options import NoTexts, Reading, ReadOptions
from semasia.support import cache
from semasia.support.errors import SemasiaError, some
from semasia.support.hashing import digest, file_digest, stamp

VERSION = 4
"""Raise this whenever the same files would give other documents, so that caches are rebuilt."""

_PACKED = 4  # the usual gain of compressing text
_WORTH_REMEMBERING = 1 << 26  # bytes

_Found = tuple[Document, File | None]

_HIDDEN = re.compile(r"\.(?!\.?$).*|~\$.*|__MACOSX")
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)readme([\W_].*)?|read me|licen[cs]e|copying|changelog|citation|manifest|targets|stopwords"
)


@dataclass
class Shard:
    """One of `count` runs of a folder's or an archive's files."""

    number: int = 0
    count: int = 1
    report: Any = None
    """If there are several, JSON values for `notes_of`, in place of notes."""

    def of(self, found: Sequence[File]) -> list[File]:
        """Its share of the files."""
        ends = list(accumulate(map(_text_size, found)))
        shards = ((end - 1) * self.count // ends[-1] for end in ends)
        return [file for file, shard in zip(found, shards, strict=True) if shard == self.number]


class Extent(NamedTuple):
    """The size of a source."""

    files: int
    """That can be read apart from each other."""
    text: int
    """A guess at its bytes when unpacked."""
    least_store: int
    """Bytes that its store cannot be smaller than."""


def extent(path: Path, options: ReadOptions) -> Extent:
    """Known without reading the texts."""
    with ExitStack() as stack:
        if path.is_dir():
            found = list(files.in_folder(path))
        elif (file := files.on_disk(path)).suffix == ".zip" and zipfile.is_zipfile(path):
            found = stack.enter_context(files.in_zip(file))
        else:
            found = [file]
    whole = path.is_dir() and _layout_of(path, Reading(options))
    plain = sum(file.size for file in found if file.suffix in (".txt", ".vert", ".vrt"))
    return Extent(1 if whole else len(found), sum(map(_text_size, found)), 0 if whole else plain)


def _text_size(file: File) -> int:
    return max(file.size, 1) * (_PACKED if file.compression else 1)


def notes_of(path: Path, options: ReadOptions, reports: Sequence[Any]) -> list[str]:
    """The notes of a source that was read in shards, as if it had been read in one go."""
    reading = Reading(options)
    metadata = _metadata_table(path, reading)
    reading.forget()
    for report in reports:
        reading.absorb(report["context"])
        if metadata:
            metadata.mark_used(report["rows"])
    if metadata:
        metadata.report_unused()
    return reading.notes()


def read_documents(
    source: Any, options: ReadOptions, notes: list[str], shard: Shard | None = None
) -> Iterator[Document]:
    """The documents of a path, a data frame, or an iterable of dicts, strings or documents.

    Once the last has been read, `notes` has gained whatever the user should know.
    """
    reading, shard = Reading(options), shard or Shard()
    path = _existing(source) if isinstance(source, str | os.PathLike) else None
    metadata = _metadata_table(path, reading)
    found = (
        _read_path(path, reading, notes, shard)
        if path
        else ((document, None) for document in frames.read(source, reading))
    )
    doubted = None
    for document, file in found:
        if metadata:
            document = metadata.describe(document, file)
        if file and file.doubt and document.date is file.date and file is not doubted:
            doubted = file
            outcome = (
                "Chose between the years in the path of {count}"
                if file.date
                else "Left {count} undated because the name leaves the year in doubt"
            )
            remedy = ": {examples}. To be sure, give the dates in a table with --metadata."
            reading.tally(outcome + remedy, "file", f"{file.label} ({file.doubt})")
        yield document
    if shard.count > 1:
        shard.report = {"context": reading.state(), "rows": metadata and metadata.used_rows()}
        return
    if metadata:
        metadata.report_unused()
    notes.extend(reading.notes())


def fingerprint(path: Path, options: ReadOptions) -> str:
    """A hash of everything that decides what `read_documents` yields for `path`.

    That includes where it lies, since notes and origins name its files.
    """
    path = _existing(path)
    settings = asdict(options)
    try:
        if options.metadata:
            settings["metadata"] = file_digest(_existing(options.metadata))
        if path.is_dir():
            found = [file for file in files.in_folder(path) if not _is_hidden(file)]
        else:
            found = [files.on_disk(path)]
        contents = _contents(found, path)
    except OSError as error:
        raise files.unreadable(str(error.filename or path), error) from error
    return digest(VERSION, settings, str(path.resolve()), _outer_folder(path), contents)


def _contents(found: Sequence[File], path: Path) -> str:
    """A hash of the files' bytes, which for a large source is kept until one is written to."""

    def hashed() -> str:
        return digest([(str(file.name), file.digest()) for file in found])

    places = [path / file.name if path.is_dir() else path for file in found]
    if sum(file.size for file in found) < _WORTH_REMEMBERING or not all(map(Path.exists, places)):
        return hashed()

    def build(folder: Path) -> None:
        (folder / "digest").write_text(hashed())

    return (cache.entry("hashes", stamp(*places), build) / "digest").read_text()


def _existing(source: str | os.PathLike[str]) -> Path:
    path = Path(source).expanduser()
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        raise SemasiaError(f"There is no file or folder '{str(path)[:200]}'. Check the path.")
    if not (path.is_file() or path.is_dir()):
        raise SemasiaError(
            f"{path} is a pipe or device, which cannot be read twice. Save it as a file first."
        )
    return path


def _outer_folder(path: Path) -> str:
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 (a link's own name is the one that counts)
    if absolute.suffix.lower() == ".zip":
        return absolute.stem
    return absolute.name if path.is_dir() else absolute.parent.name


def _metadata_table(path: Path | None, reading: Reading) -> MetadataTable | None:
    """The table that was named, or one called `metadata` at the top of a folder or archive."""
    if reading.options.metadata:
        return MetadataTable(files.on_disk(_existing(reading.options.metadata)), reading)
    with ExitStack() as stack:
        found: list[File] = []
        if path and path.is_dir() and not _layout_of(path, reading):
            found = [
                files.on_disk(table)
                for table in sorted(path.glob("[mM][eE][tT][aA]*"))
                if table.is_file()
            ]
        elif path and path.is_file() and path.suffix.lower() == ".zip":
            found = stack.enter_context(files.in_zip(files.on_disk(path)))
        tables = [file for file in found if _is_metadata(file)]
        if len(tables) != 1 or len(tables[0].name.parts) > 2:
            return None
        reading.metadata_table = tables[0].label
        try:
            metadata = MetadataTable(tables[0], reading)
        except NoKey as error:  # nobody asked for this table, so it must not stop the reading
            reading.remark(str(error))
            return None
        reading.remark(f"Took dates and metadata from {tables[0].label}.")
        return metadata


def _is_metadata(file: File) -> bool:
    return file.name.name.lower() in (
        "metadata.csv",
        "metadata.tsv",
        "metadata.xlsx",
    ) and not _is_hidden(file)


def _layout_of(folder: Path, reading: Reading) -> formats.Layout | None:
    if reading.options.input_format:
        return None
    return next((layout for layout in formats.LAYOUTS.values() if layout.matches(folder)), None)


def _read_path(path: Path, reading: Reading, notes: list[str], shard: Shard) -> Iterator[_Found]:
    if path.is_dir():
        if layout := _layout_of(path, reading):
            yield from ((document, None) for document in layout.read(path, reading.options, notes))
            return
        table = _existing(reading.options.metadata) if reading.options.metadata else None
        found = [
            file
            for file in files.in_folder(path)
            if not (table and file.name.name == table.name and table.samefile(path / file.name))
        ]
        yield from _read_many(found, path, reading, shard)
        return
    file = files.on_disk(path)
    if file.size == 0:
        raise SemasiaError(f"{path} is empty. Give a file with texts in it.")
    if file.suffix == ".zip":
        with files.in_zip(file) as members:
            yield from _read_many(members, path, reading, shard)
        return
    date_by_name([file], _outer_folder(path))
    yield from _read_file(file, reading)


def _read_many(
    found: Sequence[File], path: Path, reading: Reading, shard: Shard
) -> Iterator[_Found]:
    wanted = _without_strays(found, reading)
    date_by_name(wanted, _outer_folder(path))
    if shard.number:
        reading.forget()  # the first shard reports on the folder as a whole
    refusal: NoTexts | None = None
    any_read = shard.count > 1
    for file in shard.of(wanted):
        try:
            for pair in _read_file(file, reading):
                any_read = True
                yield pair
        except NoTexts as error:
            refusal = refusal or error
            reading.tally(
                "Skipped {count} in which no texts were found: {examples}.", "file", file.label
            )
    if not any_read:
        held = f"It holds {some(file.name for file in found)}" if found else "It is empty"
        raise refusal or SemasiaError(
            f"Found no texts in {path}. {held}. Give a folder of files in one of these formats: "
            f"{', '.join(formats.FORMATS)}; if their extensions are unusual, add --input-format."
        )


def _without_strays(found: Sequence[File], reading: Reading) -> list[File]:
    def is_candidate(file: File) -> bool:
        about = _ABOUT_THE_CORPUS.fullmatch(Path(file.id).name) or _is_metadata(file)
        return not _is_hidden(file) and not about

    # Files without an extension are texts where nothing else is.
    any_known = any(is_candidate(file) and formats.is_known(file) for file in found)
    wanted = []
    for file in found:
        if _is_metadata(file) and reading.metadata_table == file.label:
            continue
        readable = (
            formats.is_known(file) or reading.options.input_format or not (any_known or file.suffix)
        )
        if is_candidate(file) and not readable and file.suffix in formats.SAVE_AS:
            reading.tally(
                "Skipped {count} in a format that cannot be read: {examples}. To include that "
                f"kind, save it as {formats.SAVE_AS[file.suffix]}.",
                "file",
                file.label,
            )
        elif not (is_candidate(file) and readable):
            reading.tally("Skipped {count}: {examples}.", "hidden or stray file", file.label)
        elif file.size == 0:
            reading.tally("Skipped {count}: {examples}.", "empty file", file.label)
        else:
            wanted.append(file)
    return wanted


def _is_hidden(file: File) -> bool:
    return any(_HIDDEN.fullmatch(part) for part in file.name.parts)


def _read_file(file: File, reading: Reading) -> Iterator[_Found]:
    return ((document, file) for document in formats.format_of(file, reading).read(file, reading))
