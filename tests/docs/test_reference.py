"""The generated reference describes everything that tests/promises/surface.txt promises."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROMISED = (ROOT / "tests/promises/surface.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture
def pages(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs/tools")
    return runpy.run_path(str(ROOT / "docs/tools/reference.py"))["pages"]()


def sections(page):
    """The text under each heading."""
    _, *pieces = re.split(r"(?m)^#+ (.*)\n", page.replace(r"\_", "_"))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def place_of(promise):
    """The page, the heading and, unless the heading is enough, the row of its table."""
    match promise.split():
        case ["semasia", command, flag, *_]:
            return "commands", f"semasia {command}", flag if flag[0] == "-" else flag.upper()
        case ["--recipe", name]:
            return "recipes", name, None
        case ["--set", part]:
            return "parts", part, None
        case ["--set", part, "--set", setting]:
            return "parts", part, setting
    name, parameter = re.match(r"([\w.]+)(?:\((\w+))?", promise).groups()
    return "python", f"semasia.{name}", parameter


def test_every_promise_has_a_description(pages):
    found = {name: sections(page) for name, page in pages.items()}
    missing = []
    for promise in PROMISED:
        page, heading, row = place_of(promise)
        described = rf"(?m)^\| `{re.escape(row)}` \|.*\| [^|]*\w[^|]* \|$" if row else r"\w"
        if not re.search(described, found[page].get(heading, "")):
            missing.append(promise)
    assert PROMISED
    assert missing == []


def test_rows_give_the_values_and_defaults_of_the_code(pages):
    compare = sections(pages["commands"])["semasia compare"]
    assert "| `--format` | `table` or `tsv` or `json` |" in compare
    sgns = sections(pages["parts"])["space=sgns"]
    assert "| `space.dim` | integer, at least 1, at most 4,096 | `100` |" in sgns
