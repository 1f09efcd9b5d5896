"""The command `serve`."""

import os
import sys
import webbrowser
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semasia.cli import options
from semasia.cli.options import text_flag
from semasia.cli.output import tell
from semasia.support.errors import SemasiaError, require


@options.with_reading_flags
def serve(
    sources: Annotated[
        list[Path],
        Argument(metavar="SOURCE", help="The folder of a saved result, or texts to compare."),
    ],
    port: Annotated[
        int, Option("--port", min=0, max=65535, metavar="N", help="The port. Default: a free one.")
    ] = 0,
    dictionary: options.Dictionary = None,
    out: Annotated[
        Path | None,
        text_flag("--out", "DIR", "With texts, the folder for the result. Default: a new one."),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address, and open no browser.")
    ] = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Open the workbench in a browser: the report, with the corpus behind it.

    \b
    Examples:
      semasia serve result
      semasia serve letters/
    """
    require("workbench", "starlette", "uvicorn", purpose="The workbench")
    from semasia.benchmark.tables import is_bench
    from semasia.results.folder import is_result, is_timeline
    from semasia.workbench.desk import Desk
    from semasia.workbench.server import Workbench
    from semasia.workbench.start import Start

    for source in sources:
        if not source.exists():
            raise SemasiaError(f"There is no {source}. Check the path.")
        if is_bench(source):
            raise SemasiaError(f"{source} is a bench, which has no texts. Use `semasia report`.")
    if not any(is_result(source) or is_timeline(source) for source in sources):
        workbench = Workbench(None, Start(sources, reading, out, dictionary))
    elif len(sources) > 1 or out or reading:
        raise SemasiaError("A result is served alone, and has its own folder and way of reading.")
    else:
        workbench = Workbench(Desk(sources[0], dictionary))

    def announce(address: str) -> None:
        print(address, flush=True)
        tell("The workbench is at that address, on this computer only. Ctrl-C stops it.")
        has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        if sys.stdout.isatty() and has_screen and not no_browser:
            webbrowser.open(address)

    workbench.serve(port, announce)
