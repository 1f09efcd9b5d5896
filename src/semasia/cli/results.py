"""The commands that show a saved result: `explain` and `report`."""

import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semasia.cli import options
from semasia.cli.options import Format, text_flag
from semasia.cli.output import emit, tell
from semasia.support.errors import SemasiaError


def explain(
    result: Annotated[
        Path,
        Argument(metavar="RESULT_DIR", help="A folder saved by compare or timeline with --out."),
    ],
    word: Annotated[str, Argument(help="Any word or phrase of the corpus.")],
    form: options.OutputFormat = Format.table,
    dictionary: options.Dictionary = None,
    where: options.Where = None,
    by: options.By = None,
    quotations: options.Quotations = 4,
    out: Annotated[
        Path | None,
        text_flag("--out", "FILE", "Write the word's entry as .md, .docx or .xml (TEI Lex-0)."),
    ] = None,
) -> None:
    """Show a word's senses, neighbours and dated quotations.

    \b
    Examples:
      semasia explain result engine
      semasia explain result engine --dictionary wordnet --by author --out engine.docx
    """
    import msgspec

    from semasia.api.results import Bench, load
    from semasia.report.entries import check_export
    from semasia.report.explanation import explanation_view
    from semasia.results.explanation import senses_table

    if isinstance(saved := load(result), Bench):
        raise SemasiaError("A bench keeps no quotations. Give a result of compare or timeline.")
    if out:
        check_export(out)
    found = saved.explain(word, dictionary=dictionary, where=where, by=by, quotations=quotations)
    if out:
        found.export(out)
    table = found._entry.by if by and found._entry else senses_table(found)
    emit(form, table, lambda: explanation_view(found, found._entry), **msgspec.to_builtins(found))
    if out:
        tell(f"Saved in {out}")


def report(
    result: Annotated[
        Path,
        Argument(
            metavar="RESULT_DIR", help="A folder saved by compare, timeline or bench with --out."
        ),
    ],
    out: Annotated[
        Path | None,
        text_flag("--out", "FILE", "The file to write. Default: RESULT_DIR/report.html."),
    ] = None,
    word: Annotated[
        list[str] | None,
        text_flag("--word", "WORD", "Include this word's senses and quotations. Repeatable."),
    ] = None,
    top: Annotated[
        int,
        Option(
            "--top",
            min=0,
            metavar="N",
            help="Include senses and quotations for this many top words, even past 10 MB.",
        ),
    ] = 0,
    title: Annotated[str | None, text_flag("--title", "TEXT", "The title of the report.")] = None,
    show: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
) -> None:
    """Write a result as one HTML file that works offline.

    \b
    Examples:
      semasia report result --open
      semasia report result --word engine --title "Parliament, 1800-1950" --out parliament.html
    """
    from semasia.api.results import Bench, load

    if not isinstance(saved := load(result), Bench):
        path = saved.report(out or result, words=word or (), top=top, title=title)
    elif word or top:
        raise SemasiaError("A bench has no quotations to add. Drop --word and --top.")
    else:
        path = saved.report(out or result, title=title)
    print(path)
    if show and not webbrowser.open(path.resolve().as_uri()):
        tell("No browser could be started. Open the file yourself.")
