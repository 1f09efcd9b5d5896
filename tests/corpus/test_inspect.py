import json
import re

import pytest
from toy import PERIODS, command, planted, split, write_jsonl

import semasia
from semasia.corpus import checks


@pytest.fixture(autouse=True)
def toy_sizes(monkeypatch):
    monkeypatch.setattr(checks, "THIN_WORDS", 1_000)


def findings(rows, **options):
    return {
        found.kind: found for found in semasia.inspect(rows, periods=PERIODS, **options).findings
    }


def test_counts(tmp_path, capsys):
    rows = [
        {"year": 1850, "text": "One two, two.", "author": "Ann"},
        {"year": 1851, "text": "Three. Four!", "author": "Bob"},
        {"year": 1853, "text": "One"},
        {"year": None, "text": "Five"},
    ]
    source = write_jsonl(tmp_path / "a.jsonl", rows)
    found = json.loads(command(capsys, "inspect", source, "--format", "json").out)
    totals = [
        found[key] for key in ("documents", "sentences", "tokens", "words", "types", "undated")
    ]
    assert totals == [4, 5, 11, 7, 5, 1]
    assert [bar["documents"] for bar in found["dates"]] == [1, 1, 0, 1]
    assert [(f["field"], f["documents"], f["values"]) for f in found["metadata"]] == [
        ("author", 2, 2)
    ]
    shown = command(capsys, "inspect", source).out
    assert "4 documents, 5 sentences, 11 tokens, 7 words, 5 types" in shown
    assert re.search("1 document with no date.*line 4", shown)


def test_one_undated_file():
    inspection = semasia.inspect(["Some text."])
    assert inspection.table["period", "words"].rows() == [("all", 2)]
    assert any("has a date" in found.message for found in inspection.findings)


def test_a_sound_corpus_has_no_findings():
    assert findings(planted(), targets=["mouse"]) == {}


def test_the_same_document_twice_is_a_warning_of_compare(tmp_path, capsys):
    rows = planted(10)
    source = write_jsonl(tmp_path / "a.jsonl", [*rows, rows[0] | {"id": "copy"}])
    ran = command(capsys, "compare", source, "--periods", PERIODS, "--recipe", "freq-diff")
    assert re.search("1 duplicate document.*line 1 and .*line 21", ran.err)


def test_thin_and_lopsided_periods():
    found = findings(planted()[38:])
    assert "1800..1899 has only" in found["thin"].message
    assert "has only 2 documents" in found["few documents"].message
    assert found["lopsided"].serious
    assert "20 times" in found["lopsided"].message


def test_dominance():
    rows = planted(10)
    for number, row in enumerate(rows):
        row |= {"author": "Ann" if number < 8 else f"n{number}", "source": "one paper"}
    found = findings(rows)["dominance"]
    assert found.serious
    assert "By author, 'Ann' makes up 80% of 1800..1899" in found.message
    assert checks.serious(split(rows, periods=PERIODS), handled=["meta:author"]) == []


def test_rare_and_absent_targets():
    rows = planted(20)
    rows[0]["text"] += " Rare rare."
    rows[-1]["text"] += " Rare."
    found = findings(rows, targets=["rare", "mouse", "unicorn"])
    assert "1 target: rare (2 and 1)" in found["rare targets"].message
    assert "unicorn (0 and 0)" in found["absent targets"].message


def test_a_jump_in_ocr_noise():
    rows = planted()
    for row in rows[:6]:
        row["text"] = row["text"].replace("the", "tbe").replace("and", "aud")
    found = findings(rows)["ocr"]
    assert found.serious
    assert re.search("In 1800..1899.*'tbe' for 'the'.*0.0% in 1900", found.message)


def test_a_jump_in_spelling():
    rows = planted()
    for row in rows[:40]:
        row["text"] = row["text"].lower().replace("music", "musick")
    found = findings(rows)["spelling"]
    assert found.serious
    assert re.search(r"musick(\w\w)/music\1", found.message)


def test_a_long_gap_in_the_dates_is_where_a_source_is_cut():
    years, notes = [1820, 1821, 1822, 1823, 1824, 1920, 1921], []
    corpus = split([{"year": year, "text": "a b"} for year in years], notes=notes)
    assert [period.name for period in corpus.periods] == ["1820..1824", "1920..1921"]
    assert "long gap" in notes[0]


def test_dates_that_leave_the_period_in_doubt_are_named(tmp_path):
    (tmp_path / "a.csv").write_text(
        "date,text\n1810,a\n1895-1905,b\nc. 1898,c\nc. 1850,d\n1950,e\n200 BC,f\n,g\n"
    )
    notes = []
    corpus = split(tmp_path / "a.csv", periods=PERIODS, notes=notes)
    assert [period.documents.height for period in corpus.periods] == [3, 1]
    for pattern in (
        "1 document whose date leaves the period in doubt.*a.csv, line 3",
        "1 approximate date.*c. 1898 in .*line 4",
        "1 document with no date.*line 8",
        "1 document dated outside",
    ):
        assert any(re.search(pattern, note) for note in notes), pattern


def test_another_language():
    rows = planted(10)
    for row in rows[10:]:
        row["text"] = row["text"][::-1]
    assert list(findings(rows)) == ["language"]


def test_lemmas_in_only_some_documents(tmp_path):
    (tmp_path / "1850.vert").write_text("dogs\tNOUN\tdog\n")
    (tmp_path / "1950.txt").write_text("dogs")
    assert "as forms in 1 document" in findings(tmp_path)["lemmas"].message
    assert "lemmas" not in findings(tmp_path, layer="form")


def test_html_left_in_the_text():
    rows = planted(10)
    rows[0]["text"] = rows[0]["text"].replace(". ", ".<br/>")
    assert "HTML left in it (br)" in findings(rows)["markup"].message


def test_text_without_spaces():
    rows = [
        {"year": year, "text": f"我们今天在这里开会讨论{year}年的问题。"} for year in (1850, 1950)
    ]
    assert "unsegmented" not in findings(rows)
    assert findings(rows, tokenised=True)["unsegmented"].serious


def test_utf8_read_as_another_encoding(tmp_path):
    for year in (1850, 1950):
        (tmp_path / f"{year}.txt").write_bytes(f"Un café, un thé, été {year}".encode())
    assert "encoding" not in findings(tmp_path)
    assert "'Ã©'" in findings(tmp_path, encoding="cp1252")["encoding"].message
