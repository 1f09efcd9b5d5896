"""The workbench as a user starts it, through its routes and in a browser."""

import csv
import io
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect
from toy import PERIODS, command, write_jsonl
from toy_markup import MARKUP
from toy_senses import gains_ships, texts

import semasia
from semasia.workbench.concordance import Query
from semasia.workbench.desk import Conflict, Desk, Edit


@contextmanager
def serving(*arguments, cwd=None):
    line = [sys.executable, "-m", "semasia", "serve", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, cwd=cwd) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def fetch(address, body=None, **headers):
    request = Request(address, body and json.dumps(body).encode(), headers)
    try:
        with build_opener(ProxyHandler({})).open(request) as answer:
            return answer.status, answer.read()
    except HTTPError as error:
        return error.code, error.read()


@pytest.fixture
def folder(tmp_path):
    rows = [row | {"title": MARKUP} for row in texts(gains_ships)]
    semasia.compare(write_jsonl(tmp_path / "texts.jsonl", rows), periods=PERIODS).save(
        tmp_path / "r"
    )
    return tmp_path / "r"


def test_it_answers_only_with_the_token_and_its_own_host(folder):
    with serving(folder) as address:
        root, uses = f"http://{urlsplit(address).netloc}/", "uses?word=bank"
        assert urlsplit(address).hostname == "127.0.0.1"
        assert json.loads(fetch(address + uses)[1])["total"] == 180
        assert [fetch(root + path)[0] for path in ("", uses, f"wrong/{uses}")] == [403] * 3
        assert fetch(address + uses, Host="other.example")[0] == 400
        assert fetch(address + "edit")[0] == fetch(address + "../result.json")[0] == 404
        assert fetch(address + uses + "&page=-1")[0] == 400
        assert b"nearest spellings are: bank" in fetch(address + "word?word=bnak")[1]
        asked = urlencode({"word": "bank", "sense": "2", "sort": "right"})
        sheet = fetch(f"{address}uses.csv?{asked}")[1].decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(sheet)))
        following = [row["right"].split()[0] for row in rows]
        assert (len(rows), following) == (26, sorted(following))


def test_a_port_that_is_taken_and_a_missing_source(folder, capsys):
    with serving(folder) as address:
        ran = command(capsys, "serve", folder, "--port", urlsplit(address).port)
    assert (ran.status, "Cannot listen" in ran.err) == (2, True)
    assert "There is no" in command(capsys, "serve", folder / "nothing").err


def test_the_concordance_filters_and_pages(folder):
    uses = Desk(folder).concordance("Bank")

    def total(**asked):
        return uses.page(Query("bank", **asked))["total"]

    assert (total(period="1900..1999"), total(sense="2"), total(sense="?")) == (90, 26, 0)
    assert total(field="author", value="A1-3", sense="2") == 5
    lines = uses.page(Query("bank", near="shipad"))["lines"]
    assert lines
    assert all("shipad" in (line["left"] + line["right"]).lower() for line in lines)
    assert [len(uses.page(Query("bank", page=n))["lines"]) for n in (0, 4, 99)] == [40, 20, 20]
    whole = uses.document(0, 10_000)
    assert whole["left"] + whole["keyword"] + whole["right"] == texts(gains_ships)[0]["text"]
    assert (whole["more"], uses.document(0, 5)["more"]) == (False, True)


def test_two_tabs_do_not_overwrite_each_other_and_undo_goes_back(folder):
    one, other = Desk(folder), Desk(folder)
    first = one.word("bank")["version"]
    one.edit(Edit("bank", first, "name", "2", "shore"))
    with pytest.raises(Conflict):
        other.edit(Edit("bank", first, "name", "2", "vessel"))
    other.edit(Edit("horse", first, "mark", verdict="rejected"))
    one.edit(Edit("bank", one.word("bank")["version"], "merge", "1", "2"))
    assert [sense["title"] for sense in other.word("bank")["senses"]] == ["shore"]
    for _ in range(2):
        one.edit(Edit("bank", one.word("bank")["version"], "undo"))
    assert (one.word("bank")["version"], one.word("bank")["undo"]) == (first, False)
    assert one.word("horse")["verdict"] == "rejected"


def test_without_its_corpus_it_says_so_and_serves_what_the_result_holds(folder):
    (folder.parent / "texts.jsonl").unlink()
    desk = Desk(folder)
    found = desk.word("mouse")
    assert "no longer there" in found["trouble"]
    assert ("<mark>mouse</mark>" in found["html"], found["periods"]) == (True, None)
    desk.edit(Edit("mouse", found["version"], "mark", verdict="accepted"))
    assert "Accepted by people" in repr(semasia.load(folder).explain("mouse"))


def test_from_texts_to_corrections_that_outlast_a_killed_server(folder, page, accessible):
    shutil.rmtree(folder)
    with serving("texts.jsonl", cwd=folder.parent) as address:
        page.own_server = address
        page.goto(address)
        page.fill("[name=later]", "1900..1999")
        line = "semasia compare texts.jsonl --periods 1800..1829,1900..1999 --out texts-result"
        expect(page.locator("#command")).to_have_text(line)
        accessible(page)
        page.click("text=Find the changed words")
        page.fill("#search", "bank")
        page.keyboard.press("Enter")
        page.locator("[data-sense='2']").get_by_text("Its uses").click()
        expect(page.locator("#range")).to_have_text("1–26 of 26 uses")
        page.reload()
        expect(page.locator("#range")).to_have_text("1–26 of 26 uses")
        page.locator("#lines input").first.focus()
        page.keyboard.press("Enter")
        expect(page.locator("#cited")).to_contain_text(MARKUP)
        accessible(page)
        page.keyboard.press("Escape")
        for key, size in (("0", 25), ("1", 24), ("u", 25)):
            page.keyboard.press(key)
            expect(page.locator("#range")).to_have_text(f"1–{size} of {size} uses")
        page.locator("[data-sense='2']").get_by_text("Rename").click()
        page.fill("#typed", MARKUP)
        page.keyboard.press("Enter")
        expect(page.locator("[data-sense='2'] h3")).to_have_text(f"2. {MARKUP}")
        page.fill("#note", "A new sense.")
        page.click("text=Accept >> visible=true")
        expect(page.locator("#verdict")).to_contain_text("accepted")
        expect(page.locator("#evidence .chart svg")).to_have_count(2)
        page.locator("[data-kind=sense-shares] .mark-rect.role-mark path").first.click()
        expect(page.locator("#range")).to_have_text("1–40 of 90 uses")
        accessible(page)
        page.set_viewport_size({"width": 360, "height": 700})
        page.wait_for_function("() => document.documentElement.scrollWidth === 360")
        assert page.locator("img").count() == 0
        page.goto("about:blank")
    result = semasia.load(folder.parent / "texts-result")
    assert [(sense.name, sense.uses) for sense in result.explain("bank").senses][1] == (
        MARKUP,
        [0, 25],
    )
    page.goto(result.report(folder.parent).as_uri() + "?show=Accepted#word=bank")
    expect(page.locator("#mark")).to_have_text("Note: A new sense.")
    assert page.locator("#table tbody a").all_text_contents() == ["bank"]
