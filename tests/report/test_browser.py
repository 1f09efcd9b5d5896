"""The report in a real browser."""

import csv
import re
import subprocess
import sys
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect
from toy import PERIODS, planted
from toy_markup import FORMULA, HEBREW, MARKUP

import semasia


@pytest.fixture(scope="module")
def comparison(compared):
    return semasia.load(compared).report(compared, title=MARKUP).as_uri()


def listed(page):
    return page.locator("#table tbody a").all_text_contents()


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def test_it_opens_on_the_answer_and_can_be_searched_sorted_and_filtered(page, comparison, compared):
    table = semasia.load(compared).table
    page.goto(comparison)
    assert "1 word changed between 1800–1839 and 1900–1939" in page.inner_text("#words h1")
    assert listed(page) == ["mouse"]
    page.fill("#search", "COURTÉ")
    assert sorted(listed(page)) == ["courted", "courten", "courter", "courtes"]
    page.click("#table th[data-sort=word] button")
    page.click("#table th[data-sort=word] button")
    assert listed(page) == ["courtes", "courter", "courten", "courted"]
    page.fill("#search", "")
    page.select_option("#filter", "All words")
    page.click("#table th[data-sort=uses] button")
    common = table.select("word", uses=pl.col("count_1") + pl.col("count_2")).filter(
        pl.col("uses") >= 1000
    )
    page.fill("#fewest", "1000")
    assert listed(page) == common.sort("uses", descending=True)["word"].to_list()
    page.fill("#fewest", "")
    page.click("#more")
    assert len(listed(page)) == table.height


def test_a_word_opens_by_keyboard_and_by_its_link(page, comparison):
    page.goto(comparison)
    page.focus("#search")
    page.keyboard.type("mouse\n")
    expect(page.locator("#word h1")).to_be_focused()
    assert page.url == comparison + "?find=mouse&show=All+words#word=mouse"
    page.go_back()
    expect(page.locator("#search")).to_be_focused()

    page.goto("about:blank")
    page.goto(comparison + "#word=mouse")
    expect(page.locator("#evidence .chart svg")).to_have_count(2)
    assert set(page.locator("#evidence mark").all_text_contents()) == {"mouse"}
    assert {"gained", "lost"} == set(page.locator(".senses .badge").all_text_contents())
    neighbour = page.locator("#evidence .chips a").first
    name = neighbour.text_content()
    neighbour.click()
    expect(page.locator("#name")).to_have_text(name)


def test_markup_in_the_texts_stays_text(page, comparison):
    page.goto(comparison)
    expect(page.locator("#words .chart svg")).to_have_count(1)
    assert page.title() == MARKUP
    page.fill("#search", "onerror")
    page.click("#table tbody a")
    expect(page.locator("#name")).to_have_text(MARKUP)
    page.reload()
    expect(page.locator("#evidence .chart svg")).to_have_count(2)
    assert set(page.locator("#evidence mark").all_text_contents()) == {MARKUP}
    assert MARKUP in page.locator("#evidence cite").first.text_content()
    assert page.locator("img").count() == 0


def test_the_table_and_figures_can_be_saved(page, comparison, compared):
    page.goto(comparison + "?show=All+words")
    with saved(page, page.locator("#csv")).open(encoding="utf-8-sig", newline="") as file:
        scores = {row["word"]: float(row["score"]) for row in csv.DictReader(file)}
    table = semasia.load(compared).table
    assert scores == {
        "'" + word if word == FORMULA else word: score
        for word, score in table.select("word", "score").rows()
    }
    figure = ElementTree.parse(saved(page, page.get_by_role("button", name="Save as SVG")))
    texts = {node.text for node in figure.iterfind(".//{*}text")}
    assert {"mouse", "Noise floor", "General drift"} <= texts


def test_a_phone_needs_no_sideways_scrolling_and_hebrew_runs_from_the_right(page, comparison):
    page.set_viewport_size({"width": 360, "height": 700})
    for address, charts in (("", "#words"), (f"#word={HEBREW}", "#evidence")):
        page.goto(comparison + address)
        expect(page.locator(f"{charts} .chart svg").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    quotations = page.locator("#evidence blockquote p").evaluate_all(
        "all => all.map(p => [p.textContent, getComputedStyle(p).direction])"
    )
    assert {way for _, way in quotations} == {"rtl"}


def test_a_timeline_shows_dates_and_gaps(page, followed):
    page.goto(semasia.load(followed).report(followed).as_uri())
    expect(page.locator("#words .chart svg")).to_have_count(2)
    assert "no text" in page.locator("#texts tr", has_text="80–61 BCE").inner_text()
    page.select_option("#filter", "Sudden changes")
    assert listed(page) == ["mouse"]
    for first, last, words in (("-60", "-20", ["mouse"]), ("-10", "", []), ("", "-30", ["mouse"])):
        page.fill("#from", first)
        page.fill("#to", last)
        assert listed(page) == words
    assert not re.search(r"\w\.[A-Z]", page.inner_text("#methods p >> nth=0"))
    page.click("#table tbody a")
    expect(page.locator("#story")).to_contain_text("around 40 BCE")
    expect(page.locator("#evidence .chart svg")).to_have_count(4)
    assert "Grey periods" in page.inner_text("[data-kind=word-path] figcaption")


def test_a_bench_shows_each_recipes_errors(page, benched):
    page.goto(semasia.load(benched).report(benched).as_uri())
    expect(page.locator(".chart svg")).to_have_count(4)
    run = page.locator("details", has=page.get_by_text("count-ci-cd", exact=True))
    assert run.locator(".confusion tbody td").all_text_contents() == ["1", "1", "0", "5"]
    assert run.locator(".chips li").all_text_contents() == ["horse"]
    page.click("details:not([open]) summary")
    expect(page.locator(".chart svg")).to_have_count(5)


def test_the_link_and_the_download_hold_what_is_on_screen(page, comparison):
    page.goto(comparison)
    page.fill("#search", "court")
    page.click("#table th[data-sort=uses] button")
    shown = listed(page)
    page.reload()
    assert (len(shown), listed(page)) == (20, shown)
    with saved(page, page.locator("#csv")).open(encoding="utf-8-sig", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == shown


def test_a_word_without_a_row_gets_the_true_reason(page, tmp_path):
    more = [{"year": 1950, "text": "Radio radio ether. Ether."}, {"year": 1850, "text": "Ether."}]
    semasia.compare([*planted(), *more], periods=PERIODS).save(tmp_path)
    page.goto(semasia.load(tmp_path).report(tmp_path).as_uri())
    reasons = {
        "Radio": "new in period 2",
        "ether": "only 1 use in period 1",
        "ox": "not in the corpus",
    }
    for word, reason in reasons.items():
        page.fill("#search", word)
        expect(page.locator("#absent")).to_contain_text(reason)


def test_a_words_figures_and_quotations_can_be_taken_away(page, comparison, accessible):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(comparison)
    expect(page.locator(".sure")).to_contain_text("under 5%")
    accessible(page)
    page.click("#table tbody a")
    figure = page.locator("[data-kind=sense-shares]")
    image = ElementTree.parse(saved(page, figure.get_by_text("Save as SVG")))
    assert "mouse" in {node.text for node in image.iterfind(".//{*}text")}
    with saved(page, figure.get_by_text("Save the numbers")).open(encoding="utf-8-sig") as file:
        rows = [(row["word"], float(row["share"])) for row in csv.DictReader(file)]
    assert sorted(rows) == [("mouse", 0)] * 2 + [("mouse", 1)] * 2
    page.locator("#evidence").get_by_text("Copy").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert re.fullmatch(
        r"“.*mouse.*” — .+ \(\d{4}\)", page.evaluate("navigator.clipboard.readText()")
    )
    accessible(page)


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_limit_on_address_space_costs_only_the_figures(page, compared, tmp_path, empty_cache):
    line = [sys.executable, "-m", "semasia", "report", compared, "--out", tmp_path / "small.html"]
    subprocess.run(["sh", "-c", 'ulimit -v 8000000; exec "$@"', "-", *line], check=True)
    page.goto((tmp_path / "small.html").as_uri())
    assert listed(page) == ["mouse"]
    expect(page.get_by_text("Save the numbers")).to_be_visible()
