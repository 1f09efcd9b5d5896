import numpy as np
import pytest
from toy import PERIODS, planted, sentences, split, write_jsonl

from semasia import SemasiaError
from semasia.corpus.periods.selection import Span, parse_spans, period_names
from semasia.corpus.periods.split import shuffle_dates


@pytest.mark.parametrize(
    "periods", ["1810..1819,1960..2010", "1810s; 1960–2010", [(1810, 1819), "1960-2010"]]
)
def test_spellings_of_periods(periods):
    assert parse_spans(period_names(periods)) == [Span(1810, 1819), Span(1960, 2010)]


@pytest.mark.parametrize(
    ("periods", "cause"),
    [
        ("1800..1900,1900..1999", "overlap"),
        ("1900..1999,1800..1899", "earlier one first"),
        ("1810-60,1900..1999", "ends before it starts"),
        ("early,late", "Cannot read"),
        ("1700..1710,1900..1999", "no documents; the corpus runs from 1800 to 1901"),
    ],
)
def test_bad_periods_name_their_cause(periods, cause):
    with pytest.raises(SemasiaError, match=cause):
        split(planted(2, 2), periods=periods)


def test_every_document_left_out_is_counted():
    dates = [-200, 50, None, 1500, "1890-1910"]
    rows = [{"year": date, "text": f"text {n}"} for n, date in enumerate(dates)]
    notes = []
    corpus = split(rows, periods="-300..-1,1..100", notes=notes)
    assert [sentences(corpus, n) for n in (0, 1)] == [[["text", "0"]], [["text", "1"]]]
    assert "1 document with no date" in notes[0]
    assert "2 documents dated outside" in notes[1]
    notes = []
    split(rows, periods="..-1,1..1899", notes=notes)
    assert "leaves the period in doubt" in notes[1]


def test_one_dated_source_is_cut_in_half():
    notes = []
    corpus = split(planted(5, 20), notes=notes)
    assert [period.name for period in corpus.periods] == ["1800..1804", "1900..1904"]
    assert "--periods 1800..1804,1900..1904" in notes[0]


def test_order_and_container_change_nothing(tmp_path):
    rows = planted(6, 5)
    expected = split(rows, periods=PERIODS).digest
    assert split(iter(rows[::-1]), periods=PERIODS).digest == expected
    files = [write_jsonl(tmp_path / f"{name}.jsonl", rows[n::2]) for n, name in enumerate("ab")]
    assert split(*files, periods=PERIODS).digest == expected
    assert split(rows[:6], rows[6:]).digest == expected


def test_other_text_under_the_same_name_is_read_again(tmp_path):
    file = tmp_path / "a.txt"
    for word in ("old", "new"):
        file.write_text(word)
        assert sentences(split(file, ["other"])) == [[word]]


@pytest.mark.parametrize("documents", [1, 10])
def test_shuffling_keeps_every_word_and_mixes_the_periods(documents):
    corpus = split(planted(documents, 200 // documents), periods=PERIODS)
    shuffled = shuffle_dates(corpus, seed=1)
    assert shuffled.vocabulary.words == corpus.vocabulary.words
    assert np.array_equal(shuffled.counts.sum(axis=0), corpus.counts.sum(axis=0))
    assert all(set(p.documents["earliest"] // 100) == {18, 19} for p in shuffled.periods)
