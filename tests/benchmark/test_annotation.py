"""From a result to a sample, and from its labels to gold."""

import csv
import shutil

import openpyxl
import pytest
from toy import PERIODS, command, planted, write_jsonl

import semasia
from semasia import SemasiaError
from semasia.benchmark import sense_gold
from semasia.benchmark.gold import read_answers
from semasia.reading.sense_tables import read_labels

ODD = ["=1+1", "a/b", ".a", "Rom", "rom"]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotation")
    rows = [*planted(), *({"year": year, "text": "Seldom seen."} for year in (1850, 1950))]
    source = write_jsonl(folder / "texts.jsonl", rows)
    targets = ["mouse", "horse", "seldom"]
    semasia.compare(source, periods=PERIODS, targets=targets, recipe="count-ci-cd").save(
        folder / "result"
    )
    return folder / "result"


@pytest.fixture(scope="module")
def sample(result):
    semasia.load(result).sample(result / "drawn", uses=30)
    return result / "drawn"


def uses_of(folder, word):
    with (folder / "data" / word / "uses.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def sheet_of(folder):
    return list(openpyxl.load_workbook(folder / "senses.xlsx").active.values)


def by_topic(sample):
    return {
        row[0]: "sea" if "ship" in f"{row[2]}{row[4]}".lower() else "farm"
        for row in sheet_of(sample)[1:]
    }


def write_labels(path, labels, separator=",", title=""):
    lines = (separator.join(row) + "\r\n" for row in [("ID", "Sense"), *labels.items()])
    path.write_text(title + "".join(lines), encoding="utf-8-sig")
    return path


def test_the_command_draws_from_frequent_targets_and_keeps_an_earlier_sample(result, capsys):
    ran = command(capsys, "sample", result, "--format", "tsv")
    assert [tuple(row.values()) for row in ran.rows] == [
        (w, "100", "100") for w in ("mouse", "horse")
    ]
    assert "under 20 uses in a period: seldom" in ran.err
    again = command(capsys, "sample", result)
    assert (again.status, "may have been filled in" in again.err) == (2, True)


def test_the_workbook_is_blind_and_shuffled_and_the_wug_files_hold_the_key(sample):
    header, *rows = sheet_of(sample)
    assert header == ("id", "word", "before", "use", "after", "sense", "note")
    uses = uses_of(sample, "mouse")
    assert [row[0] for row in rows if row[1] == "mouse"] == [use["identifier"] for use in uses]
    for order in (uses, sorted(uses, key=lambda use: use["identifier"])):
        assert 8 <= [use["grouping"] for use in order[:30]].count("1") <= 22
    for use in uses:
        start, end = map(int, use["indexes_target_token"].split(":"))
        assert use["context"][start:end].lower() == "mouse"
        assert use["grouping"] == ("1" if int(use["date"]) < 1900 else "2")


def test_a_words_sample_depends_on_the_seed_alone(result, sample, tmp_path):
    for seed in (0, 1):
        semasia.load(result).sample(tmp_path / str(seed), words="Horse", uses=30, seed=seed)
        assert (uses_of(tmp_path / str(seed), "horse") == uses_of(sample, "horse")) == (seed == 0)


def test_odd_words_and_formulas_stay_text_and_read_back(tmp_path):
    texts = [f"=SUM(A1) {word} \uffff end{n}" for word in ODD for n in range(3)]
    found = semasia.compare(
        texts, texts[::-1], targets=ODD, recipe="freq-diff", tokenised=True, keep_case=True
    )
    found.sample(tmp_path, min_uses=3)
    sheet = openpyxl.load_workbook(tmp_path / "senses.xlsx").active
    assert {(cell.value, cell.data_type) for cell in sheet["C"][1:]} == {("=SUM(A1) ", "s")}
    assert len({folder.name.lower() for folder in (tmp_path / "data").iterdir()}) == len(ODD)
    assert not any(
        cell.startswith("=") for use in uses_of(tmp_path, "=1+1") for cell in use.values()
    )
    labels = write_labels(tmp_path / "labels.csv", {row[0]: "1" for row in sheet_of(tmp_path)[1:]})
    assert sorted(semasia.gold(tmp_path, labels).table["word"]) == sorted(ODD)


def test_a_sample_is_a_source(sample):
    table = semasia.compare(sample, recipe="count-ci-cd").table
    assert table.select("word", "count_1", "count_2").rows() == [
        ("mouse", 30, 30),
        ("horse", 30, 30),
    ]


def test_a_filled_workbook_becomes_gold_that_evaluate_reads(result, sample, tmp_path, capsys):
    folder, labels = shutil.copytree(sample, tmp_path / "sample"), by_topic(sample)
    assert "has no labels" in command(capsys, "gold", folder).err
    book = openpyxl.load_workbook(folder / "senses.xlsx")
    for row in book.active.iter_rows(min_row=2):
        row[5].value = labels[row[0].value]
    book.save(folder / "senses.xlsx")
    ran = command(capsys, "gold", folder, "--out", tmp_path / "truth")
    assert "1 of 2 words changed" in ran.out
    truth = read_answers(tmp_path / "truth")
    assert truth.labels == {"mouse": 1, "horse": 0}
    assert truth.scores == pytest.approx(truth.labels, abs=0.1)
    assert semasia.evaluate(result, tmp_path / "truth")["spearman"] == pytest.approx(1)
    assert semasia.gold(folder).table.select("gained", "lost").row(0) == ("sea", "farm")


def labelled(sample, earlier, later):
    """Labels for `mouse`, with so many uses of the sense 'b' in each period."""
    labels = {}
    for grouping, size in (("1", earlier), ("2", later)):
        ids = [use["identifier"] for use in uses_of(sample, "mouse") if use["grouping"] == grouping]
        labels |= {use: "b" if number < size else "a" for number, use in enumerate(ids)}
    return labels


@pytest.mark.parametrize(
    ("earlier", "later", "semeval", "dwug", "diacr"),
    [(0, 1, 0, 0, 1), (2, 5, 1, 0, 0), (1, 5, 1, 1, 0), (15, 0, 1, 1, 0), (3, 20, 0, 0, 0)],
)
def test_each_rule(sample, tmp_path, earlier, later, semeval, dwug, diacr):
    file = write_labels(tmp_path / "labels.csv", labelled(sample, earlier, later))
    for rule, changed in {"semeval": semeval, "dwug": dwug, "diacr": diacr}.items():
        assert semasia.gold(sample, file, rule=rule).table["changed"].to_list() == [changed, None]


def test_labels_as_people_type_them_give_the_same_gold(sample, tmp_path):
    labels = labelled(sample, 0, 15)
    clean = semasia.gold(sample, write_labels(tmp_path / "clean.csv", labels)).table
    assert clean["score"][0] == pytest.approx(0.558, abs=5e-4)
    typed = {u.upper(): f" {s.upper()}" if n % 2 else s for n, (u, s) in enumerate(labels.items())}
    typed[uses_of(sample, "horse")[0]["identifier"]] = "?"
    file = write_labels(tmp_path / "typed.csv", typed, ";", "My labels\r\n\r\n")
    assert semasia.gold(sample, file).table.equals(clean)
    with pytest.raises(SemasiaError, match="line 2 labels the use 'u0'"):
        semasia.gold(sample, write_labels(tmp_path / "other.csv", {"u0": "a"}))


def test_annotators_vote_and_ties_are_listed(sample, tmp_path):
    files = [write_labels(tmp_path / f"{n}.csv", labelled(sample, 0, n)) for n in (12, 15, 18)]
    two, three = semasia.gold(sample, *files[:2]), semasia.gold(sample, *files)
    assert two.table.select("count_2", "agreement").row(0) == (27, 57 / 60)
    assert two.disputes["senses"].to_list() == ["a | b"] * 3
    assert three.table["score"][0] == pytest.approx(0.558, abs=5e-4)


def test_senses_named_differently_are_not_taken_for_disagreement(sample, tmp_path):
    labels = labelled(sample, 0, 15)
    swapped = {use: "ab"[sense == "a"] for use, sense in labels.items()}
    files = [write_labels(tmp_path / f"{n}.csv", of) for n, of in enumerate((labels, swapped))]
    made = semasia.gold(sample, *files)
    assert made.table["score"].count() == 0
    assert "under other names" in made.warnings[0]


def test_alpha_by_hand():
    # 4 of 10 pairs differ, and the 20 labels are 14 and 6: 1 - 19 * 4 / (14 * 6).
    pair = [dict(enumerate(labels)) for labels in ("0100000010", "1110010000")]
    assert sense_gold.krippendorff_alpha(pair) == pytest.approx(1 - 76 / 84)
    assert sense_gold.krippendorff_alpha([*pair, {99: "0"}]) == pytest.approx(1 - 76 / 84)


@pytest.mark.parametrize(("code", "words"), [("en", 46), ("de", 50)])
def test_dwug_clusters_give_its_published_labels(shared, code, words):
    made = semasia.gold(shared / "dwug" / code, rule="dwug").table
    published = read_answers(shared / "dwug" / code / "stats")
    assert len(published.labels) == words
    assert dict(made.select("word", "changed").rows()) == published.labels
    assert dict(made.select("word", "score").rows()) == pytest.approx(published.scores, abs=1e-6)


def test_a_sense_is_the_same_however_it_was_typed(tmp_path):
    rows = "id;sense\na;Ship\nb;ship.\nc;ｓｈｉｐ\nd;1,1\ne;1.1\nf;ship, boat\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")
    (labels,) = read_labels([tmp_path / "a.csv"], "abcdef").values()
    assert list(labels.values()) == ["ship", "ship", "ship", "1.1", "1.1", "ship, boat"]
