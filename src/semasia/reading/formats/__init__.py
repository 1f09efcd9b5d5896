"""The formats that can be read, and how a file's format is told."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from semasia.reading import fields, limits, tables
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats import conllu, delimited, semeval, vertical, wug
from semasia.reading.options import NoTexts, Reading, ReadOptions
from semasia.reading.tables import Row
from semasia.support.errors import unknown


@dataclass(frozen=True)
class Format:
    """A kind of file. Its module has `read(file, reading)`, and is imported when first needed."""

    module: str
    suffixes: tuple[str, ...]

    def read(self, file: File, reading: Reading) -> Iterator[Document]:
        return import_module(f"{__name__}.{self.module}").read(file, reading)


FORMATS = {
    "text": Format("plain", (".txt", ".text", ".md")),
    "csv": Format("delimited", (".csv", ".tsv", ".tab")),
    "excel": Format("excel", (".xlsx", ".xlsm")),
    "parquet": Format("parquet", (".parquet", ".pq")),
    "json": Format("json_values", (".json", ".jsonl", ".ndjson")),
    "vertical": Format("vertical", (".vert", ".vrt", ".vertical", ".tabs", ".tt")),
    "conllu": Format("conllu", (".conllu",)),
    "tei": Format("tei", (".xml", ".tei")),
    "pdf": Format("pdf", (".pdf",)),
}


@dataclass(frozen=True)
class Layout:
    """A kind of folder that is read as a whole, not file by file."""

    matches: Callable[[Path], bool]
    read: Callable[[Path, ReadOptions, list[str]], Iterator[Document]]
    """Takes the folder, the options, and a list to which it adds sentences for the user."""


LAYOUTS = {
    "wug": Layout(wug.matches, wug.read),
    "semeval": Layout(semeval.matches, semeval.read),
}

SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}

SAVE_AS = {
    **dict.fromkeys([".xls", ".ods", ".numbers"], ".xlsx or .csv"),
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".epub", ".html", ".htm"], "plain text"),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar", ".zip"], "a folder, by unpacking it"),
}
_TABLES = ("csv", "excel", "parquet", "json")


def is_known(file: File) -> bool:
    """Whether its extension is that of a format."""
    return file.suffix in SUFFIXES


def format_of(file: File, reading: Reading) -> Format:
    """By `--input-format`, or by the extension and, where that says little, the content."""
    if chosen := reading.options.input_format:
        if chosen.lower() not in FORMATS:
            raise unknown("input format", chosen, FORMATS)
        return FORMATS[chosen.lower()]
    _refuse_foreign(file)
    name = SUFFIXES.get(file.suffix, "text")
    if name == "tei":
        with file.binary() as stream:  # XML declares its own encoding
            head = stream.read(limits.HEAD).decode(
                reading.options.encoding or "utf-8-sig", "replace"
            )
        head = head.replace("\r\n", "\n").replace("\r", "\n")
        is_vertical = "<teiHeader" not in head and vertical.resembles(head)
        return FORMATS["vertical" if is_vertical else "tei"]
    if name in ("text", "csv", "json", "conllu"):
        head = file.head(reading.options.encoding)
        if name == "text" or file.suffix in (".tsv", ".tab"):
            name = _by_content(head, name, reading)
    return FORMATS[name]


def table_rows(file: File, reading: Reading, wanted: Sequence[str]) -> Iterator[Row]:
    """The rows of a table whose header names one of the `wanted` columns."""
    _refuse_foreign(file)
    name = SUFFIXES.get(file.suffix, "csv")
    module = FORMATS[name if name in _TABLES else "csv"].module
    return import_module(f"{__name__}.{module}").rows(file, reading, wanted)


def _refuse_foreign(file: File) -> None:
    if file.suffix in SAVE_AS:
        raise NoTexts(
            f"{file.label} is in a format that cannot be read. Save it as {SAVE_AS[file.suffix]}."
        )


def _by_content(head: str, usual: str, reading: Reading) -> str:
    options = reading.options
    if re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        return "json"
    if re.match(r"\s*<", head) and "<teiHeader" in head:
        return "tei"
    if conllu.resembles(head):
        return "conllu"
    if (
        any(name in head[:4096].lower() for name in ("date", "year"))
        or options.text_column
        or usual == "csv"
    ):
        found = delimited.find_header(head, tables.text_names(options), reading)
        if found and (usual == "csv" or options.text_column or delimited.is_table(head, *found)):
            return "csv"
    if (
        usual == "csv"
        and not options.columns
        and delimited.find_header(head.partition("\n")[0], fields.YEAR + fields.DATE, reading)
    ):
        return "csv"
    return "vertical" if options.columns or vertical.resembles(head) else usual
