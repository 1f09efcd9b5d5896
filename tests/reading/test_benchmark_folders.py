import csv
import gzip

import pytest
from toy import sentences, split
from toy_benchmarks import use, write_semeval, write_wug

from semasia import SemasiaError
from semasia.reading.options import ReadOptions
from semasia.reading.sources import read_documents

USES = [
    use('" The bags, he said, were "heavy"', "bags", "old"),
    use("A bag of tricks.", "bag", "old"),
    use("Ein ſchoͤner bag; 𝔉 bag", "bag", "new"),
]


def marked(folder):
    notes = []
    documents = list(read_documents(folder, ReadOptions(), notes))
    texts = [(d, "".join(d.passages)) for d in documents]
    return [(text, text[d.mark.start : d.mark.end], d.period) for d, text in texts], notes


EXPECTED = [
    (row["context"], form, row["grouping"])
    for row, form in zip(USES, ["bags", "bag", "bag"], strict=True)
]


@pytest.mark.parametrize(("name", "end"), [("uses.csv", "\n"), ("uses.tsv", "\r\n")])
def test_a_lone_quote_opens_no_cell(tmp_path, name, end):
    write_wug(tmp_path, {"bag_nn": USES}, name, end)
    for folder in (tmp_path, tmp_path / "data", tmp_path / "data" / "bag_nn"):
        assert marked(folder) == (EXPECTED, [])


@pytest.mark.parametrize("separator", "\t,;")
def test_uses_saved_by_a_spreadsheet_are_the_same_uses(tmp_path, separator):
    (tmp_path / "data" / "bag_nn").mkdir(parents=True)
    with (tmp_path / "data/bag_nn/uses.csv").open("w", encoding="utf-8-sig", newline="") as file:
        header = [name.upper() for name in USES[0]]
        body = [row.values() for row in USES]
        csv.writer(file, delimiter=separator).writerows([["Uses"], [], header, *body, [""] * 3])
    assert marked(tmp_path) == (EXPECTED, [])


@pytest.mark.parametrize("span", ["9:15", "0:1", "2:99", "3:8", "5:2", "", "two"])
def test_a_span_that_is_not_on_the_word_is_reported_and_left_out(tmp_path, span):
    write_wug(tmp_path, {"bag_nn": [*USES, {**USES[1], "indexes_target_token": span}]})
    found, (note,) = marked(tmp_path)
    assert found == EXPECTED
    assert "1 use whose indexes_target_token" in note
    assert "uses.csv, line 5" in note


def test_irregular_forms_and_untidy_spans_are_kept(tmp_path):
    rows = [
        use("She went home.", "went", 1),
        use("We went on.", "went", 1),
        use("I go, now", " go,", 2),
    ]
    write_wug(tmp_path, {"go_vb": rows})
    assert [form for _, form, _ in marked(tmp_path)[0]] == ["went", "went", "go"]


def test_groupings_are_the_periods_and_only_marked_uses_count(tmp_path):
    rows = [use("a bag and a bag", "bag", grouping) for grouping in (10, 2, "2.0", 3)]
    write_wug(tmp_path, {"bag": rows})
    assert [period.name for period in split(tmp_path).periods] == ["2", "3", "10"]
    corpus = split(tmp_path, periods="2,10")
    assert corpus.marked_words == ["bag"]
    assert corpus.use_counts[:, corpus.vocabulary.index["bag"]].tolist() == [2, 1]


def test_a_table_without_the_columns_names_them(tmp_path):
    write_wug(tmp_path, {"bag": [{"context": "a bag", "grouping": 1}]})
    with pytest.raises(SemasiaError, match="context, grouping, indexes_target_token"):
        marked(tmp_path)


RAW = ["The mice , it seems , ran .", "", "Two old bags were n't there !"]
LEMMAS = ["the mouse it seem run", "", "two bag_nn be not there"]


def test_forms_get_their_lemmas_line_by_line(tmp_path):
    write_semeval(tmp_path, token=[RAW, RAW[:1]], lemma=[LEMMAS, LEMMAS[:1]])
    corpus = split(tmp_path)
    assert [period.name for period in corpus.periods] == ["corpus1", "corpus2"]
    assert sentences(corpus) == [LEMMAS[0].split(), ["two", "old", "bag_nn", "be", "not", "there"]]
    period = corpus.periods[0]
    (context,) = period.contexts(period.uses([corpus.vocabulary.index["bag_nn"]])[0])
    assert context[:3] == ("Two old ", "bags", " were n't there !")
    apart = split(tmp_path / "corpus1", tmp_path / "corpus2")
    assert apart.vocabulary.words == corpus.vocabulary.words


def test_either_layer_may_be_missing(tmp_path):
    write_semeval(tmp_path / "raw", token=[RAW, RAW])
    write_semeval(tmp_path / "lemmas", lemma=[LEMMAS, LEMMAS])
    assert split(tmp_path / "raw").matching.layer == "form"
    assert sentences(split(tmp_path / "lemmas"))[0] == LEMMAS[0].split()


def test_layers_that_are_not_parallel_are_never_paired(tmp_path):
    write_semeval(tmp_path, token=[[RAW[2], RAW[0]]] * 2, lemma=[LEMMAS[::2]] * 2)
    notes = []
    assert sentences(split(tmp_path, layer="form", notes=notes))[0] == LEMMAS[0].split()
    assert "not the same sentences" in notes[0]


def test_a_layer_that_ends_early_is_an_error(tmp_path):
    write_semeval(tmp_path, token=[RAW, RAW], lemma=[LEMMAS, LEMMAS])
    (tmp_path / "corpus2/lemma/text.txt.gz").write_bytes(gzip.compress(LEMMAS[0].encode()))
    with pytest.raises(SemasiaError, match="lemma/ ends after"):
        split(tmp_path)


def test_a_form_with_long_endings_is_on_its_word(tmp_path):
    write_wug(tmp_path, {"lukea": [use("Syö susi luetungin lamban", "luetungin", 1)]})
    assert [form for _, form, _ in marked(tmp_path)[0]] == ["luetungin"]
