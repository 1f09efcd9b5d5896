import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from toy import PERIODS, planted, write_jsonl
from toy_benchmarks import write_semeval
from toy_history import history
from toy_markup import FORMULA, HEBREW, MARKUP

import semasia

SMALL = {"space.dim": 16}


@pytest.fixture(scope="session")
def compared(tmp_path_factory):
    """A saved comparison in which `mouse` changed, and whose texts try to become markup."""
    swaps = {"shipad": MARKUP, "musicad": FORMULA, "farmad": HEBREW, ". ": "\n", ".": ""}
    rows = planted()
    for row in rows:
        row["author"], row["text"] = f"{MARKUP}{row['year']}", row["text"].lower()
        for old, new in swaps.items():
            row["text"] = row["text"].replace(old, new)
    folder = tmp_path_factory.mktemp("compared")
    source = write_jsonl(folder / "texts.jsonl", rows)
    settings = SMALL | {"decision.deviations": 10}  # the words that `mouse` left moved a little too
    found = semasia.compare(source, periods=PERIODS, settings=settings, tokenised=True)
    found.save(folder / "result")
    return folder / "result"


@pytest.fixture(scope="session")
def followed(tmp_path_factory):
    """A saved timeline that starts before the common era and has an empty period."""
    rows = [row for row in history(start=-100) if not -80 <= row["year"] < -60]
    folder = tmp_path_factory.mktemp("followed")
    source = write_jsonl(folder / "texts.jsonl", rows)
    semasia.timeline(source, every=20, settings=SMALL).save(folder / "result")
    return folder / "result"


@pytest.fixture(scope="session")
def benched(tmp_path_factory):
    """A saved bench. Its gold is right about `mouse`, and wrongly has `horse` changed too."""
    lines = [row["text"].lower().rstrip(".").split(". ") for row in planted()]
    halves = [[line for text in half for line in text] for half in (lines[:40], lines[40:])]
    task = write_semeval(tmp_path_factory.mktemp("task"), lemma=halves)
    gold = {"mouse": 1, "horse": 1, **{f"court{vowel}d": 0 for vowel in "aeiou"}}
    (task / "truth").mkdir()
    (task / "targets.txt").write_text("\n".join(gold))
    for name in ("binary", "graded"):
        (task / f"truth/{name}.txt").write_text("".join(f"{w}\t{n}\n" for w, n in gold.items()))
    folder = tmp_path_factory.mktemp("benched")
    semasia.bench(task, recipes=["count-ci-cd", "freq-diff"]).save(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=30_000)  # for a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test on any console error or dialog, or a request beyond its `own_server`."""
    page, faults = browser.new_page(), []

    page.own_server = "data:"

    def requested(request):
        if not (
            request.is_navigation_request() or request.url.startswith(("data:", page.own_server))
        ):
            faults.append(request.url)

    page.on("request", requested)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def accessible():
    """Fails on any fault that axe finds, in either theme."""

    def check(page):
        for theme in ("dark", "light"):
            page.evaluate("setTheme", theme)
            found = Axe().run(page).response["violations"]
            assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == []

    return check
