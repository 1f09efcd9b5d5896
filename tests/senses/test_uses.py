"""Every use with its sense, for any word, with and without a dictionary."""

import csv
import json

import docx
import numpy as np
import pytest
from lxml import etree
from openpyxl import load_workbook
from toy import PERIODS, command, topic_words, write_jsonl
from toy_senses import gains_ships, texts

import semasia
from semasia.corpus.periods.quotations import Quotation
from semasia.senses import quoting
from semasia.senses.history import shares_with_intervals

TEI = {"t": "http://www.tei-c.org/ns/1.0"}
COLUMNS = ["word", "use", "date", "document", "sense", "gloss", "confidence"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("uses") / "texts.jsonl", texts(gains_ships))


def dictionary(path, *topics):
    rows = (f"Bank;{topic};{' '.join(topic_words(topic)[::2])}\n" for topic in topics)
    path.write_text("Headword;Sense;Definition\n" + "".join(rows))
    return path


def topic(row):
    return "ship" if "ship" in (row["left"] + row["right"]).lower() else "farm"


def test_every_use_has_a_row_and_its_planted_sense(source, capsys):
    rows = command(capsys, "senses", source, "--word", "bank", "--format", "tsv").rows
    assert list(rows[0])[:10] == [*COLUMNS, "left", "keyword", "right"]
    assert len(rows) == len({row["use"] for row in rows}) == 180
    assert {(topic(row), row["sense"]) for row in rows} == {("farm", "1"), ("ship", "2")}
    assert [row["date"] for row in rows] == sorted(row["date"] for row in rows)


def test_ids_outlast_a_grown_corpus_and_other_periods(source):
    before = semasia.sense_uses(source, words="bank", periods="1900..1910,1911..1999")
    grown = [*texts(gains_ships, seed=1), *texts(gains_ships)]
    after = semasia.sense_uses(({**r, "id": None} for r in grown), words="bank")
    assert set(before["use", "left"].rows()) < set(after["use", "left"].rows())


def test_uses_beyond_the_sample_count_and_forbid_a_loss():
    def topic_of(period, place, use):
        return "court" if (use == 0 and (not period or place in range(7, 100, 12))) else "farm"

    (entry,) = semasia.entries(texts(topic_of, 99), words="bank", periods=PERIODS)
    court = next(sense for sense in entry.senses.senses if sense.labels[0].startswith("court"))
    assert (court.uses, court.fate) == ([99, 8], "shrank")
    assert court.low[1] < 8 / 297 < court.high[1]
    for sense in entry.senses.senses:
        dates = [quotation.date for quotation in sense.typical]
        assert sense.earliest.date <= min(dates) <= max(dates) <= sense.latest.date


def test_undated_texts_phrases_and_absent_words(caplog):
    rows = [row["text"] for row in texts(gains_ships, form_of=lambda *_: ["river", "bank"])]
    table = semasia.sense_uses(rows, words=["river bank", "unicorn"])
    assert (table.height, set(table["keyword"]), table["date"].count()) == (180, {"river bank"}, 0)
    assert "'unicorn' does not occur" in caplog.text
    with pytest.raises(semasia.SemasiaError, match="nearest spellings are: bank"):
        semasia.sense_uses(rows, words="bnak")


@pytest.mark.parametrize("make", [semasia.compare, semasia.timeline])
def test_a_result_explains_new_words_and_phrases(make, tmp_path):
    rows = texts(gains_ships, form_of=lambda period, _: ["old", "bank"] if period else ["bank"])
    cut = {"periods": PERIODS} if make is semasia.compare else {"every": 20}
    result = make(write_jsonl(tmp_path / "texts.jsonl", rows), **cut)
    for word in ("old", "Old bank"):
        found = result.explain(word)
        assert (found.counts[0], sum(found.counts)) == (0, 90)
        assert found.senses[0].earliest.date == "1900"
    assert found.row["score"] is None
    page = result.report(tmp_path, words=["old bank"]).read_text(encoding="utf-8")
    assert "<mark>old bank</mark>" in page


def test_a_dictionary_names_the_senses_and_has_gaps(source, tmp_path):
    whole = dictionary(tmp_path / "whole.csv", "court", "ship", "farm")
    table = semasia.sense_uses(source, dictionary=whole)
    assert all(row["sense"] == topic(row) for row in table.to_dicts())
    assert table["gloss"][0].startswith("farmad")
    lacking = dictionary(tmp_path / "lacking.csv", "court", "farm")
    (full,), (gap,) = (
        semasia.dictionary_gaps(source, dictionary=file).to_dicts() for file in (whole, lacking)
    )
    assert (full["unlisted_uses"], gap["unlisted_uses"], gap["unattested"]) == (0, 26, "court")
    assert full["lack"] < 0 < gap["lack"]
    assert "ship" in gap["quotation"].lower()


def test_a_listed_sense_that_the_texts_no_longer_have(tmp_path):
    rows = texts(lambda period, _, use: "farm" if period or use else "court")
    file = dictionary(tmp_path / "senses.csv", "court", "farm")
    assert semasia.dictionary_gaps(rows, dictionary=file)["lost"].to_list() == ["court"]


def test_by_a_field_and_where(source, tmp_path, capsys):
    semasia.compare(source, periods=PERIODS, targets=["bank"]).save(tmp_path)
    rows = command(capsys, "explain", tmp_path, "bank", "--by", "Author", "--format", "tsv").rows
    ships = {row["value"]: row for row in rows if row["sense"] == "2"}
    assert (ships["A0-0"]["uses"], ships["A1-3"]["uses"], ships["A1-3"]["share"][:4]) == (
        "0",
        "5",
        "0.33",
    )
    (first,) = (value for value, row in ships.items() if row["first"] == "True")
    assert first in ("A1-0", "A1-1")
    found = semasia.load(tmp_path).explain("bank", where="author=A1-3,A0-0", quotations=1)
    assert (found.counts, [s.uses for s in found.senses]) == ([15, 15], [[15, 10], [0, 5]])
    assert [len(sense.typical) for sense in found.senses] == [1, 1]
    assert semasia.sense_uses(tmp_path, where="year>=1925").height == 15
    assert "Leave out --lang" in command(capsys, "senses", tmp_path, "--lang", "en").err


def test_exports_keep_text_as_text(tmp_path, capsys):
    hostile = '=1+1 <b>& "x" *y* [a](b)'
    rows = [row | {"author": hostile} for row in texts(gains_ships)[25:40]]
    source = write_jsonl(
        tmp_path / "texts.jsonl", [row | {"author": None} for row in rows[:1]] + rows[1:]
    )
    for name in ("e.md", "e.docx", "e.xml", "e.xlsx", "e.csv"):
        assert not command(
            capsys, "senses", source, "--word", "bank", "--out", tmp_path / name
        ).status
    assert r'=1+1 \<b\>\& "x" \*y\* \[a\](b)' in (tmp_path / "e.md").read_text(encoding="utf-8")
    paragraphs = docx.Document(tmp_path / "e.docx").paragraphs
    assert paragraphs[0].text == "bank"
    assert any(hostile in p.text and p.runs[1].text == "bank" for p in paragraphs)
    tei = etree.parse(tmp_path / "e.xml")
    assert tei.xpath("//t:entry[@xml:id][@xml:lang]/t:form/t:orth/text()", namespaces=TEI) == [
        "bank"
    ]
    assert hostile in tei.xpath("//t:sense[@xml:id]/t:cit/t:bibl/t:title/text()", namespaces=TEI)
    cell = load_workbook(tmp_path / "e.xlsx").active["K40"]
    assert (cell.value, cell.data_type) == (hostile, "s")
    with (tmp_path / "e.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file))[-1]["source"] == f"'{hostile}"
    again = command(capsys, "senses", source, "--word", "bank", "--out", tmp_path / "e.xlsx")
    assert "stays as it is" in again.err
    printed = json.loads(
        command(capsys, "senses", source, "--word", "bank", "--format", "json").out
    )
    assert (len(printed["table"]), printed["words"]["bank"]["complete"]) == (45, True)


def test_the_interval_is_wilsons_for_independent_uses_and_wider_for_few_texts():
    alone = np.repeat(np.eye(2), [20, 80], axis=0)
    assert shares_with_intervals(alone)[:, 0] == pytest.approx([0.2, 0.1334, 0.2888], abs=2e-3)
    _, low, high = shares_with_intervals(np.repeat(20 * np.eye(2), [1, 4], axis=0))[:, 0]
    assert high - low > 0.5


def test_whole_sentences_come_first_and_no_near_copy_or_second_source():
    def quotation(document, left, right):
        return Quotation("", "", document, "", left, "bank", right)

    cut = quotation("a", "… and the ", " was far from where we stood that day")
    whole = quotation("b", "We walked along the ", " of the river until night fell.")
    reprint = quotation("c", "We walked along the ", " of the river until night came.")
    same_source = quotation("b", "The old ", " was closed for the whole of the summer.")
    assert quoting.best([cut, whole, reprint, same_source], 2, []) == [whole, cut]
