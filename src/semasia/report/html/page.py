"""Templates, and the file that holds a page with all that it needs."""

import base64
import hashlib
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache as once
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import jinja2
import msgspec
import polars as pl
from markupsafe import Markup

from semasia.corpus.periods.quotations import Quotation
from semasia.reading.dates import year_label
from semasia.report.entries import authority
from semasia.report.figures.figure import SENSE_COLOURS, Figure
from semasia.report.layout import figure, period_label, span_label
from semasia.support import cache
from semasia.support.errors import SemasiaError, count, warn
from semasia.support.folders import replacing
from semasia.support.version import __version__

_OURS = b'<meta name="generator" content="semasia'
_BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
_NO_FIGURES = (
    "The page has no figures, only their numbers, because the chart library could not be unpacked. "
    "That takes much address space, so make one report without `ulimit -v`; the cache keeps it."
)
_LETTER = re.compile(r"[^\W\d_]")


def as_json(value: Any) -> Markup:
    """JSON for a script element. With no '<' in it, no text can end the element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def columns(table: pl.DataFrame) -> dict[str, Any]:
    """A table by column; text that repeats is given once, as `labels` and `codes`."""
    packed: dict[str, Any] = {}
    for column in table.iter_columns():
        values = packed[column.name] = column.to_list()
        if column.dtype == pl.String and 4 * len(distinct := dict.fromkeys(values)) < len(values):
            numbers = {label: number for number, label in enumerate(distinct)}
            packed[column.name] = {"labels": list(numbers), "codes": [numbers[v] for v in values]}
    return packed


def direction(quotation: Quotation) -> str:
    """That of the quoted word. A browser would go by the first letter, which may be a siglum's."""
    first = _LETTER.search(quotation.keyword + quotation.right + quotation.left)
    return "rtl" if first and unicodedata.bidirectional(first[0]) in ("R", "AL") else "ltr"


@once
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "json": as_json,
        "authority": authority,
        "direction": direction,
        "figure": figure,
        "count": count,
        "number": "{:,}".format,
        "percent": lambda share: "none" if share is None else f"{share:.0%}",
        "period": period_label,
        "year": year_label,
        "packed": lambda data: {name: columns(table) for name, table in data.items()},
    }
    environment.globals |= {"version": __version__, "span": span_label, "colours": SENSE_COLOURS}
    return environment


def fragment(template: str, **values: Any) -> Markup:
    """A template, filled in."""
    return Markup(_environment().get_template(template).render(values))


def static(name: str) -> Markup:
    """One of our own scripts or style sheets."""
    return Markup((resources.files(__package__) / "static" / name).read_text(encoding="utf-8"))


def page(
    template: str, figures: Iterable[Figure] | None, scripts: list[str], /, **values: Any
) -> str:
    """A whole page. Its policy lets only these scripts run, and nothing be fetched from elsewhere.

    With `served` among the values, it is the workbench's.
    """
    served = values.setdefault("served", None)
    sources = [static(name) for name in ("common.js", "figures.js", *scripts)]
    sources += [] if figures is None else [_vega()]
    hashes = (base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in sources)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    # Vega compiles its expressions to functions; they come from our charts, never from data.
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src {allowed} 'unsafe-eval'"
    policy += "; connect-src 'self'" * bool(served)
    specs = {drawn.kind: drawn.spec() for drawn in figures or ()}
    sheets = ("content.css", "page.css", *["workbench.css"] * bool(served))
    styles = Markup().join(map(static, sheets))
    return fragment(template, policy=policy, styles=styles, scripts=sources, specs=specs, **values)


def _vega() -> Markup:
    """Vega, Vega-Lite and Vega-Embed, which vl-convert bundles without a network.

    Its JavaScript engine kills its process under a limit on address space, so it gets its own.
    """

    def build(folder: Path) -> None:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _BUNDLE], capture_output=True, check=True
        )
        (folder / "vega.js").write_bytes(done.stdout)

    try:
        folder = cache.entry("vega", metadata.version("vl-convert-python"), build)
    except subprocess.CalledProcessError:
        warn([_NO_FIGURES])
        return Markup()
    return Markup((folder / "vega.js").read_text(encoding="utf-8"))


def is_report(path: Path) -> bool:
    """Whether semasia wrote this file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _OURS in file.read(400)


def check_place(path: Path) -> None:
    """Refuse a path that holds anything but an earlier report."""
    if path.exists() and not is_report(path) and not (path.is_file() and not path.stat().st_size):
        raise SemasiaError(
            f"{path} exists and is not a report, so it stays as it is. Choose another file name."
        )


def write(html: str, path: Path) -> Path:
    """Write the page whole or not at all."""
    check_place(path)
    with replacing(path) as draft:
        draft.write_bytes(html.encode())
    return path
