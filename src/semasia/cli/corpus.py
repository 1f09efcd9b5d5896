"""The commands on a corpus alone: `inspect`, `concordance` and `prepare`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import semasia
from semasia.cli import options
from semasia.cli.options import text_flag
from semasia.cli.output import emit, show, tell
from semasia.support.errors import SemasiaError, warn


@options.with_reading_flags
def inspect(
    sources: options.Sources,
    periods: options.Periods = None,
    targets: options.TargetsFile = None,
    word: options.Words = None,
    layer: options.Layer = None,
    lang: options.Lang = None,
    keep_case: options.KeepCase = False,
    form: options.OutputFormat = options.Format.table,
    *,
    reading: dict[str, Any],
) -> None:
    """Summarise a corpus, and check it for problems.

    \b
    It takes the same sources, periods and targets as compare:
      semasia inspect speeches.csv --periods 1790..1900,1946..2020 --word engine
    """
    from semasia.report.corpus import inspection_view

    found = semasia.inspect(
        *sources,
        periods=periods,
        targets=options.chosen_targets(targets, word),
        layer=layer,
        lang=lang,
        keep_case=keep_case,
        **reading,
    )
    if form is options.Format.tsv:
        warn(finding.message for finding in found.findings)
    emit(
        form,
        found.table,
        lambda: inspection_view(found.table, found.summary, found.findings),
        **found.summary,
        findings=[finding._asdict() for finding in found.findings],
    )


@options.with_reading_flags
def concordance(
    sources: options.Sources,
    word: options.Words = None,
    targets: options.TargetsFile = None,
    periods: options.Periods = None,
    layer: options.Layer = None,
    lang: options.Lang = None,
    keep_case: options.KeepCase = False,
    shown: Annotated[
        str | None,
        text_flag(
            "--show",
            "FIELD,...",
            "The metadata fields to print. Default: two in a table, all in TSV and JSON.",
        ),
    ] = None,
    form: options.OutputFormat = options.Format.table,
    top: options.Top = 100,
    *,
    reading: dict[str, Any],
) -> None:
    """List a word's uses in context, in order of date.

    \b
    Example:
      semasia concordance speeches.csv --word engine
    """
    from semasia.report.corpus import concordance_view

    words = options.chosen_targets(targets, word)
    if words is None:
        raise SemasiaError("Which word? Name it with --word.")
    table = semasia.concordance(
        *sources,
        words=words,
        periods=periods,
        layer=layer,
        lang=lang,
        keep_case=keep_case,
        show="all" if shown is None else shown,
        **reading,
    )
    emit(form, table, lambda: concordance_view(table, top, all_fields=shown is not None))


@options.with_reading_flags
def prepare(
    sources: options.Sources,
    out: Annotated[Path, text_flag("--out", "DIR", "The folder for the prepared corpus.")],
    lang: Annotated[
        str | None,
        text_flag(
            "--lang",
            "CODE",
            "The language code, such as en, used to lemmatise and to recognise noise.",
        ),
    ] = None,
    no_clean: Annotated[
        bool, Option("--no-clean", help="Skip cleaning, and keep every paragraph.")
    ] = False,
    dictionary: Annotated[
        Path | None,
        text_flag(
            "--dictionary",
            "FILE",
            "A word list, one per line. Paragraphs with too few known words are dropped.",
        ),
    ] = None,
    variants: Annotated[
        Path | None,
        text_flag(
            "--variants", "FILE", "A table of spelling variants and their standard spellings."
        ),
    ] = None,
    tagger: Annotated[
        str | None,
        text_flag(
            "--tagger",
            "udpipe:FILE|spacy:NAME",
            "Lemmatise and tag with a UDPipe model (udpipe:FILE) or a spaCy one (spacy:NAME).",
        ),
    ] = None,
    export: Annotated[
        list[str] | None,
        text_flag(
            "--export",
            "KIND",
            "Also export the text as semeval-form, semeval-lemma or vertical. Repeatable.",
        ),
    ] = None,
    periods: Annotated[
        str | None,
        text_flag(
            "--periods",
            "A..B,C..D",
            "Export one file for each of these periods, and not one per year.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Clean and lemmatise a corpus, and store it for reuse.

    \b
    Other commands take the folder as a source:
      semasia prepare scans/ --lang it --out unita
      semasia compare unita --periods 1948..1970,1990..2014
    """
    from semasia.report.corpus import preparation_view

    corpus = semasia.prepare(
        *sources,
        out=out,
        lang=lang,
        clean=not no_clean,
        dictionary=dictionary,
        variants=variants,
        tagger=tagger,
        export=export or (),
        periods=periods,
        jobs=jobs,
        scheduler=scheduler,
        **reading,
    )
    show(*preparation_view(corpus.stores[0].header))
    tell(f"Saved in {out}")
