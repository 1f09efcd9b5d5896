import pytest
from toy import PERIODS, planted, sentences, split

import semasia
from semasia.corpus.periods.split import shuffle_dates
from semasia.corpus.periods.targets import with_targets


def test_a_phrase_is_one_word():
    text = "A Steam engine, old. Steam, engine. More steam. Engine room. Very very very good."
    notes = []
    corpus = with_targets(split([text], ["b"]), ["steam engine", "very very", "engine"], notes)
    assert sentences(corpus) == [
        ["a", "steam engine", "old"],
        ["steam", "engine"],
        ["more", "steam"],
        ["engine", "room"],
        ["very very", "very", "good"],
    ]
    assert "uses of engine leave out" in notes[0]
    period = corpus.periods[0]
    phrase, after = period.uses(corpus.vocabulary.ids(["steam engine", "old"]))
    assert period.contexts(phrase)[0][:3] == ("A ", "Steam engine", ", old.")
    assert period.contexts(after)[0].keyword == "old"


def test_phrases_by_lemma_keep_their_positions_in_both_layers():
    corpus = with_targets(split(["Steam engines ran."], ["b"], lang="en"), ["steam engine"], [])
    assert sentences(corpus) == [["steam engine", "run"]]
    assert sentences(corpus.with_layer("form")) == [["steam engine", "ran"]]


@pytest.mark.parametrize(
    ("target", "keywords"),
    [
        ("plane/NOUN", ["planes", "plane"]),
        ("plane_nn", ["planes", "plane"]),
        ("plane/verb", ["planed"]),
        ("plane/NNS", ["planes"]),
        ("and/or", ["and/or"]),
    ],
)
def test_part_of_speech(tmp_path, target, keywords):
    lines = "planes\tNNS\tplane\nplaned\tVBD\tplane\nand/or\tCC\tand/or\nplane\tNN\tplane\n"
    (tmp_path / "a.vert").write_text(lines)
    assert semasia.concordance(tmp_path / "a.vert", words=target)["keyword"].to_list() == keywords


def test_part_of_speech_without_tags_is_explained():
    result = semasia.compare(["a plane"], ["a plane"], targets=["plane/NOUN"], recipe="freq-diff")
    assert result.table["status"].to_list() == ["absent in both periods"]
    assert "no part of speech 'NOUN'" in " ".join(result.warnings)


def test_a_phrase_scores_like_the_word_it_replaces():
    rows = planted(8)
    spaced = [row | {"text": row["text"].replace("ouse", "ouse trap")} for row in rows]
    options = {"periods": PERIODS, "recipe": "count-ci-cd"}
    word = semasia.compare(rows, targets=["mouse", "horse"], **options).table
    phrase = semasia.compare(spaced, targets=["mouse trap", "horse"], **options).table
    assert phrase["count_1", "count_2"].equals(word["count_1", "count_2"])
    assert phrase["score"].to_list() == pytest.approx(word["score"].to_list())
    joined = with_targets(split(spaced, periods=PERIODS), ["mouse trap"], [])
    assert "trap" not in shuffle_dates(joined, 0).vocabulary.index
