"""Prints results in the three formats."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from semasia.cli.options import Format
from semasia.support.errors import printable

if TYPE_CHECKING:
    import polars as pl


def show(*renderables: Any) -> None:
    """Print for a reader. Users' text is never taken for markup, and never steers the terminal."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 140
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    for renderable in renderables:
        if isinstance(renderable, str):
            console.print(printable(renderable), soft_wrap=width is not None)
        else:
            console.print(_Printable(renderable))


class _Printable:
    def __init__(self, renderable: Any) -> None:
        self._renderable = renderable

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        for segment in console.render(self._renderable, options):
            yield type(segment)(printable(segment.text), segment.style)


def emit(
    form: Format, table: "pl.DataFrame", for_reader: Callable[[], list[Any]], **beside: Any
) -> None:
    """Print `table` as TSV, as JSON with the values `beside` it, or as `for_reader` lays it out."""
    from semasia.results.table import to_tsv

    if form is Format.tsv:
        sys.stdout.write(printable(to_tsv(table)))
    elif form is Format.json:
        whole = {**beside, "table": table.to_dicts()}
        print(printable(json.dumps(whole, ensure_ascii=False, indent=1)))
    else:
        show(*for_reader())
    sys.stdout.flush()


def tell(message: str) -> None:
    """Say something that is not a result."""
    print(printable(message), file=sys.stderr)
