"""Flags that mean the same in every command."""

import functools
import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semasia.support.errors import SemasiaError, unknown


class Format(StrEnum):
    """How results are printed."""

    table = "table"
    tsv = "tsv"
    json = "json"


def text_flag(name: str, metavar: str, help: str) -> Any:
    """A flag that takes one value."""
    return Option(name, metavar=metavar, help=help, show_default=False)


Sources = Annotated[
    list[Path], Argument(metavar="SOURCE", help="Files, folders, zip archives or prepared corpora.")
]
Periods = Annotated[
    str | None,
    text_flag(
        "--periods",
        "A..B,C..D",
        "Ranges of years, both ends included (1946.. has no end, and -200..-1 is BCE), or values "
        "of a metadata field.",
    ),
]
TargetsFile = Annotated[
    Path | None, text_flag("--targets", "FILE", "A file of target words, one per line.")
]
Words = Annotated[list[str] | None, text_flag("--word", "WORD", "A target word. Repeatable.")]
Settings = Annotated[
    list[str] | None,
    text_flag(
        "--set",
        "STAGE.KEY=VALUE",
        "Change a setting of the recipe, or swap a part with STAGE=PART. Repeatable.",
    ),
]
Layer = Annotated[
    str | None,
    text_flag(
        "--layer",
        "form|lemma",
        "Count word forms or lemmas. Default: lemmas, where they are available.",
    ),
]
Lang = Annotated[
    str | None,
    text_flag("--lang", "CODE", "The language code, such as en, used to lemmatise the text."),
]
KeepCase = Annotated[
    bool, Option("--keep-case", help="Count 'Bush' and 'bush' as different words.")
]
Control = Annotated[
    str | None,
    text_flag(
        "--control",
        "FIELD",
        "Compare only documents with the same value of this metadata field, such as genre.",
    ),
]
Unit = Annotated[
    str | None,
    text_flag(
        "--unit",
        "FIELD",
        "Test the documents that share this metadata field, such as author, as one unit.",
    ),
]
Kinds = Annotated[
    str | None,
    text_flag(
        "--kind",
        "KIND,...",
        "Print only these kinds of change: sense, phrase, word-class, topic, style.",
    ),
]
Dictionary = Annotated[
    str | None,
    text_flag(
        "--dictionary",
        "FILE|NAME",
        "Match uses to these senses: a table, a Wiktextract file, wordnet, or wn:LEXICON.",
    ),
]
By = Annotated[
    str | None, text_flag("--by", "FIELD", "Show the senses by a metadata field, such as author.")
]
Quotations = Annotated[
    int, Option("--quotations", min=0, metavar="N", help="Typical quotations to show for a sense.")
]
Where = Annotated[
    list[str] | None,
    text_flag(
        "--where",
        "FIELD=VALUE,...",
        "Use only these documents: country=USA,GBR or genre!=verse or year=1850..1900. Repeatable.",
    ),
]
Seed = Annotated[int, Option("--seed", min=0, metavar="N", help="The random seed.")]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs", min=1, metavar="N", help="The number of processor cores to use. Default: all."
    ),
]
Scheduler = Annotated[
    str | None,
    text_flag("--scheduler", "tcp://HOST:PORT", "Run on the Dask cluster at this address."),
]
Out = Annotated[Path | None, text_flag("--out", "DIR", "Save the result in this folder.")]
OutputFormat = Annotated[
    Format, Option("--format", case_sensitive=False, help="The output format.")
]
Top = Annotated[
    int, Option("--top", min=0, metavar="N", help="Rows to show in the terminal; 0 for all.")
]


def _reading_flag(name: str, metavar: str, help: str) -> tuple[Any, None]:
    return Annotated[str | None, text_flag(name, metavar, help)], None


_READING_FLAGS: dict[str, tuple[Any, Any]] = {
    "text_column": _reading_flag(
        "--text-column",
        "NAME",
        "The column or JSON field that holds the text. Default: text, content or the like.",
    ),
    "date_column": _reading_flag(
        "--date-column",
        "NAME",
        "The column, field or attribute that holds the date. Default: year, date or the like.",
    ),
    "date_path": _reading_flag(
        "--date-path",
        "PATH",
        "Where the date is: an XPath such as //docDate/@when, or a JSON path such as $.meta.date.",
    ),
    "date_pattern": _reading_flag(
        "--date-pattern",
        "REGEX",
        "What the date looks like in the opening of a text, such as 'Printed in {year}'.",
    ),
    "date_numbers": _reading_flag(
        "--date-numbers",
        "years|days",
        "Whether bare numbers in a date column are years or a spreadsheet's day numbers.",
    ),
    "name_pattern": _reading_flag(
        "--name-pattern",
        "PATTERN",
        "The fields in file and folder names, such as '{country}_{session}_{year}'.",
    ),
    "metadata": _reading_flag(
        "--metadata",
        "TABLE",
        "A table of dates and other metadata, matched by file name, document id or shared fields.",
    ),
    "join": _reading_flag(
        "--join",
        "FIELD,FIELD=COLUMN",
        "The fields that match the rows of --metadata with documents, such as year,country=code.",
    ),
    "where": (Where, None),
    "period_field": _reading_flag(
        "--period-field",
        "FIELD",
        "The metadata field whose values are the periods, as in --periods left,right.",
    ),
    "encoding": _reading_flag(
        "--encoding", "NAME", "The character encoding of text files. Default: UTF-8."
    ),
    "input_format": _reading_flag(
        "--input-format",
        "NAME",
        "Read every file in this format, such as text, csv, json, vertical or tei.",
    ),
    "columns": _reading_flag(
        "--columns",
        "A,B,C",
        "The order of a vertical file's columns; - skips one. For example: form,pos,lemma.",
    ),
    "ocr_lang": _reading_flag(
        "--ocr-lang",
        "NAME",
        "The language of scanned PDF pages, as Tesseract names it. Default: eng.",
    ),
    "tokenised": (
        Annotated[
            bool,
            Option(
                "--tokenised",
                help="Split tokens at white space and sentences at line ends, and nowhere else.",
            ),
        ],
        False,
    ),
}


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the reading flags to a command, which gets those that were given as `reading`."""
    own = inspect.signature(command).parameters
    takes_labels = "periods" in own and "every" not in own
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, (kind, default) in _READING_FLAGS.items()
        if takes_labels or name != "period_field"
    ]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {flag.name: value for flag in flags if (value := arguments.pop(flag.name))}
        command(**arguments, reading=given)

    parameters = [*(p for p in own.values() if p.name != "reading"), *flags]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def parse_settings(assignments: list[str] | None) -> dict[str, str]:
    """The values of `--set`."""
    for assignment in assignments or []:
        if "=" not in assignment:
            raise SemasiaError(f"--set {assignment} has no value. Write it like space.dim=100.")
    return dict(assignment.split("=", 1) for assignment in assignments or [])


def chosen_kinds(typed: str | None) -> list[str]:
    """The kinds of change that `--kind` names."""
    from semasia.results.table import KINDS

    items = (typed or "").lower().replace("-", " ").replace("_", " ").split(",")
    kinds = [" ".join(item.split()) for item in items if item.strip()]
    for kind in kinds:
        if kind not in KINDS:
            raise unknown("kind of change", kind, KINDS)
    return kinds


def chosen_targets(file: Path | None, words: list[str] | None) -> list[str] | None:
    """The words of `--targets` and `--word` together; None if neither was given."""
    from semasia.reading.wordlists import read_targets

    if file is None and not words:
        return None
    return [*(read_targets(file) if file else []), *(words or [])]
