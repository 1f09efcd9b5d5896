"""The commands on a word's senses: `senses` and `correct`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import semasia
from semasia.cli import options
from semasia.cli.options import Format, text_flag
from semasia.cli.output import emit, show, tell
from semasia.support.errors import SemasiaError

Sources = Annotated[
    list[Path], Argument(metavar="SOURCE", help="Texts, or the folder of a saved result.")
]
Recipe = Annotated[
    str | None,
    text_flag("--recipe", "NAME", "Use this recipe's model, such as meaning. Default: no model."),
]
Corrections = Annotated[
    Path | None,
    text_flag("--corrections", "FILE", "The file of corrections. Default: that of the result."),
]


@options.with_reading_flags
def senses(
    sources: Sources,
    word: options.Words = None,
    targets: options.TargetsFile = None,
    recipe: Recipe = None,
    dictionary: options.Dictionary = None,
    gaps: Annotated[
        bool, Option("--gaps", help="Rank the headwords by whether the dictionary lacks a sense.")
    ] = False,
    by: options.By = None,
    corrections: Corrections = None,
    quotations: options.Quotations = 4,
    out: Annotated[
        Path | None,
        text_flag(
            "--out",
            "FILE",
            "Write the table as .xlsx, .csv or .tsv, or the entries as .md, .docx or .xml (TEI).",
        ),
    ] = None,
    form: options.OutputFormat = Format.table,
    top: options.Top = 20,
    periods: options.Periods = None,
    settings: options.Settings = None,
    layer: options.Layer = None,
    lang: options.Lang = None,
    keep_case: options.KeepCase = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Give every use of a word its sense.

    \b
    Examples:
      semasia senses speeches.csv --word engine --out engine.xlsx
      semasia senses speeches.csv --word engine --recipe meaning --dictionary wordnet
      semasia senses speeches.csv --recipe meaning --dictionary glossary.csv --gaps
    """
    import msgspec
    import numpy as np
    import polars as pl

    from semasia.api.explain import entry_of
    from semasia.api.senses import look_up
    from semasia.report import entries, sense_tables
    from semasia.report.explanation import entry_view
    from semasia.support.executor import placed

    is_sheet = _check_out(out, gaps)
    words = options.chosen_targets(targets, word)
    given: dict[str, Any] = {"recipe": recipe, "dictionary": dictionary, "seed": seed}
    given["corrections"] = corrections
    given |= {"periods": periods, "layer": layer, "lang": lang, "keep_case": keep_case}
    given |= {"settings": options.parse_settings(settings), **reading}
    if gaps and by:
        raise SemasiaError(
            "--gaps ranks whole words. Leave out --by, or choose texts with --where."
        )
    tables, described, view = [], [], []

    @placed
    def gather(*, jobs: int | None) -> None:
        for found in look_up(sources, words, given):
            if form is not Format.tsv or (out and not is_sheet):
                described.append(entry_of(found, by, quotations))
            if form is not Format.table or is_sheet:
                tables.append(found.by(by) if by else found.uses())
            if form is Format.table:
                view.extend([*entry_view(described[-1]), ""])
                rows = np.flatnonzero(found.chosen)
                shown = found.uses(sense_tables.evenly(rows, top))
                view.extend([] if by else sense_tables.uses_view(shown, len(rows)))

    if gaps:
        tables = [semasia.dictionary_gaps(*sources, words=words, jobs=jobs, **given)]
        view = sense_tables.gaps_view(tables[0], top)
    else:
        gather(jobs=jobs)
    table = pl.concat(tables or [pl.DataFrame()])
    if out and is_sheet:
        sense_tables.write_sheet(table, out)
    elif out:
        entries.export(described, out)
    beside = {e.word: {"periods": e.periods, **msgspec.to_builtins(e.senses)} for e in described}
    emit(form, table, lambda: view, words=beside)
    if out:
        tell(f"Saved in {out}")


def _check_out(out: Path | None, gaps: bool) -> bool:
    """Whether it is to hold the table, and not entries."""
    from semasia.report.entries import WRITERS
    from semasia.report.sense_tables import SHEETS
    from semasia.support.folders import check_new_file

    if out is None:
        return False
    if out.suffix.lower() not in (*SHEETS, *([] if gaps else WRITERS)):
        entries = "" if gaps else ", or with .md, .docx or .xml (TEI Lex-0) for entries"
        raise SemasiaError(
            f"Cannot tell the format from the name {out.name}. End it with .xlsx, .csv or .tsv "
            f"for the table{entries}."
        )
    check_new_file(out)
    return out.suffix.lower() in SHEETS


def _repeated(name: str, metavar: str, help: str) -> Any:
    return text_flag(name, metavar, f"{help} Repeatable.")


@options.with_reading_flags
def correct(
    sources: Sources,
    word: Annotated[str | None, text_flag("--word", "WORD", "The word to correct.")] = None,
    name: Annotated[list[str] | None, _repeated("--name", "SENSE=NAME", "Name a sense.")] = None,
    merge: Annotated[
        list[str] | None, _repeated("--merge", "SENSE,SENSE", "Make these senses one.")
    ] = None,
    split: Annotated[
        list[str] | None,
        _repeated("--split", "NAME=USE,USE", "Start a new sense from a few uses, given by id."),
    ] = None,
    move: Annotated[
        list[str] | None,
        _repeated("--move", "USE,USE=SENSE", "Give uses another sense, or ? for none."),
    ] = None,
    labels: Annotated[
        Path | None,
        text_flag("--labels", "TABLE", "A table from `semasia senses`, with your changes."),
    ] = None,
    recipe: Recipe = None,
    dictionary: options.Dictionary = None,
    corrections: Corrections = None,
    periods: options.Periods = None,
    settings: options.Settings = None,
    layer: options.Layer = None,
    lang: options.Lang = None,
    keep_case: options.KeepCase = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Name, merge or split a word's senses, or move its uses.

    \b
    The other uses are then assigned again:
      semasia correct result --word engine --name 1="steam engine" --merge 2,3
      semasia correct result --labels engine.xlsx
    """
    from semasia.report.explanation import entry_view

    moves = _pairs(move, "--move USE,USE=SENSE")
    corrected = semasia.correct(
        *sources,
        word=word,
        names=dict(_pairs(name, "--name SENSE=NAME")),
        merge=merge or (),
        split=dict(_pairs(split, "--split NAME=USE,USE")),
        move={use: sense or "?" for uses, sense in moves for use in uses.split(",")},
        labels=labels,
        recipe=recipe,
        dictionary=dictionary,
        corrections=corrections,
        periods=periods,
        settings=options.parse_settings(settings),
        layer=layer,
        lang=lang,
        keep_case=keep_case,
        seed=seed,
        jobs=jobs,
        **reading,
    )
    for entry in corrected:
        show(*entry_view(entry), "")
    tell(f"Saved in {corrections or sources[0] / 'corrections.toml'}")


def _pairs(values: list[str] | None, pattern: str) -> list[tuple[str, str]]:
    for value in values or ():
        if "=" not in value:
            raise SemasiaError(f"Cannot read '{value}'. Write {pattern}.")
    return [(a.strip(), b.strip()) for a, _, b in (v.partition("=") for v in values or ())]
