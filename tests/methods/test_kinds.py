"""Kinds of change, against a made-up language in which each is planted."""

import re

import numpy as np
import pytest
from toy import PERIODS, command, planted, split, write_jsonl
from toy_grammar import KINDS, WORDS, documents

import semasia
from semasia.methods.discover.phrases import REACH, moved_phrases
from semasia.methods.discover.word_classes import WordClasses
from semasia.statistics.neighbours import cluster_test


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("grammar") / "texts.jsonl", documents())


@pytest.fixture(scope="module")
def result(source):
    return semasia.compare(source, periods=PERIODS, targets=[*KINDS, "plane", "horse"])


def reason(result, word):
    return result.table.filter(word=word)["kind_reason"].item()


def test_each_planted_kind_is_named_and_a_stable_word_has_none(result):
    assert dict(result.table["word", "kind"].rows()) == KINDS | {"plane": "sense", "horse": None}
    assert result.table["changed"].sum() == 5
    assert all(reason(result, word).startswith(f"{kind}: ") for word, kind in KINDS.items())


def test_a_reason_can_be_checked_in_the_texts(source, result):
    said = re.fullmatch(
        r'phrase: (\d+)% of later uses are "ice berg"; without them the score is 0\.0\d',
        reason(result, "berg"),
    )
    later = " ".join(row["text"] for row in documents() if row["year"] == 1900)
    assert int(said[1]) == round(100 * later.count("ice berg") / later.count(" berg"))
    assert 'without "jet plane"' in reason(result, "plane")


def test_the_terminal_leads_with_senses_and_filters(source, capsys, tmp_path):
    start = ["compare", source, "--periods", PERIODS]
    listed = re.findall(r"yes \(([a-z ]+)\)", command(capsys, *start).out)
    assert listed[:2] == ["sense", "sense"]
    assert listed == sorted(listed, key=lambda kind: kind != "sense")

    asked = [*start, "--kind", "Word_Class, topic", "--format", "tsv", "--out", tmp_path / "out"]
    lines = command(capsys, *asked).out.splitlines()
    assert {line.split("\t")[0] for line in lines[1:]} == {"hammer", "thing"}
    assert semasia.load(tmp_path / "out").table.height > 300

    assert "phrase" in command(capsys, *start, "--kind", "phrases").err
    assert "no kinds" in command(capsys, *start, "--recipe", "majority", "--kind", "sense").err


def test_any_recipe_can_end_in_kinds(source):
    settings = {"kind": "rescoring", "decision": "cut", "decision.at": 0}
    found = semasia.compare(
        source, periods=PERIODS, targets=["mouse", "berg"], recipe="freq-diff", settings=settings
    )
    assert dict(found.table["word", "kind"].rows()) == {"mouse": "sense", "berg": "phrase"}


def test_tags_give_the_word_classes_where_there_are_any(tmp_path):
    def token(number, form, tag):
        return f"{number}\t{form}\t{form}\t{tag}\t_\t_\t_\t_\t_\t_\n"

    for name, tags in (("then", ["NOUN"] * 4), ("now", ["NOUN", "VERB", "VERB", "AUX"])):
        lines = (token(1, "we", "PRON") + token(2, "hammer", tag) + "\n" for tag in tags)
        (tmp_path / f"{name}.conllu").write_text("".join(lines))
    corpus = split(tmp_path / "then.conllu", tmp_path / "now.conllu")
    hammer = corpus.vocabulary.ids(["hammer"])
    classes = WordClasses(corpus.periods, np.zeros((2, 4)), corpus.vocabulary.words)
    found = classes.of([period.uses(hammer)[0] for period in corpus.periods])
    assert found.names == ["as noun", "as verb"]
    assert found.shares(np.repeat([0, 1.0], 4)) == pytest.approx([0.25, 0.75])


def test_a_phrase_grows_as_far_as_its_words_are_fixed():
    around = np.random.default_rng(0).integers(1_000, 9_000, (40, 2 * REACH))
    around[20:30, REACH - 3 : REACH + 1] = [101, 102, 103, 104]
    best, *_ = moved_phrases(around, np.arange(40) >= 20, np.ones(40))
    assert best.words == {-3: 101, -2: 102, -1: 103, 1: 104}
    assert best.shares == pytest.approx((0, 0.5))


def test_a_small_tight_cluster_is_found_and_chance_is_not():
    random = np.random.default_rng(0)
    late, units = np.arange(300) >= 150, np.arange(300) // 2
    chance = [cluster_test(random.normal(size=(300, 40)), late, units, random).p for _ in range(60)]
    assert 0.35 < np.mean(chance) < 0.65
    assert min(chance) > 0.001
    vectors = random.normal(size=(300, 40))
    vectors[-40:] += 1.5 * random.normal(size=40)
    assert cluster_test(vectors, late, units, random).p < 1e-4


def test_more_uses_can_show_a_smaller_sense(source):
    table = semasia.compare(source, periods=PERIODS).table
    detectable = dict(table["word", "detectable"].rows())
    assert 0 < detectable["the"] < detectable[WORDS["adjective", 0][0]] <= 1


def test_a_lost_sense_names_the_word_that_took_it_over():
    rows = planted()
    for row in rows[40:]:
        row["text"] = row["text"].replace("horse", "pony").replace("Horse", "Pony")
    found = semasia.compare(rows, periods=PERIODS, targets=["mouse"]).explain("mouse")
    by_fate = {sense.fate: sense.carried_by for sense in found.senses}
    assert all(word.startswith(("farm", "pony")) for word in by_fate["lost"])
    assert all(word.startswith("ship") for word in by_fate["gained"])
    assert len(by_fate["lost"]) == len(by_fate["gained"]) == 4
    assert "q < 0.001" in repr(found)


def test_uses_that_are_all_alike_do_not_cluster_by_their_order():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(3, 40))[random.integers(3, size=300)]
    assert cluster_test(vectors, np.arange(300) >= 150, np.arange(300), random).p > 0.01
