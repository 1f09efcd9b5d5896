import numpy as np
import pytest
from toy import GLUE, PERIODS, TOPICS, command, planted, topic_words, write_jsonl

import semasia
from semasia import SemasiaError


def discover(rows, **options):
    return semasia.compare(rows, periods=PERIODS, **options)


def changed(result):
    return result.table.filter(changed=1)["word"].to_list()


def row(result, word):
    return result.table.filter(word=word).row(0, named=True)


def with_word(rows, word, topic_of, seed=0, times=3):
    """Adds sentences that put `word` among the words of the topic that `topic_of` gives a row."""
    random = np.random.default_rng(seed)
    for document in rows:
        for _ in range(times if topic_of(document) else 0):
            words = [*random.choice(topic_words(topic_of(document)), 6), *random.choice(GLUE, 1)]
            document["text"] += (
                " " + " ".join([words[0].title(), *words[1:4], word, *words[4:]]) + "."
            )
    return rows


def moving(document):
    return "court" if document["year"] < 1900 else "music"


@pytest.fixture(scope="module")
def result():
    return discover(planted(), shuffle_check=True)


def test_only_the_planted_word_is_called_changed(result):
    assert changed(result) == ["mouse"]
    mouse = row(result, "mouse")
    assert mouse["low"] < mouse["score"] < mouse["high"]
    assert mouse["p"] <= mouse["q"] < 1e-4
    assert row(result, "horse")["score"] < 0.01


def test_the_evidence_shows_the_change(result):
    for side, topic in zip(result.evidence["mouse"].periods, ("farm", "ship"), strict=True):
        assert (
            sum(word.startswith(topic) for word in side.neighbours[:3] + side.collocates[:3]) >= 5
        )
        assert len({quotation.document for quotation in side.telling}) == len(side.telling) > 0


def test_shuffled_dates_show_no_change(result):
    assert result.summary["shuffle_check"]["changed"] == 0
    assert row(result, "mouse")["shuffled_score"] < 0.05


def test_a_target_gets_its_row_of_the_full_list(result, empty_cache):
    alone = discover(planted()[::-1], targets=["mouse"], jobs=1)
    assert alone.table.equals(result.table.filter(word="mouse").drop("shuffled_score"))


@pytest.mark.parametrize(
    ("word", "flag"),
    [
        ("Smith", "name"),
        ("1848", "numeral"),
        ("XIV", "numeral"),
        ("NATO", "abbreviation"),
        ("tхe", "debris"),
    ],
)
def test_what_is_no_ordinary_word_is_flagged_and_can_be_brought_back(word, flag):
    filler = [f"{a}{b}{c}o" for a in "bdfgklmnprst" for b in "aeiou" for c in "lmnr"]
    rows = with_word(planted(15), word, moving)
    for number, document in enumerate(rows):  # so that the word is not among the commonest
        document["text"] += (
            " " + " ".join(np.random.default_rng(number).permutation(filler * 4)) + "."
        )
    held = row(discover(rows, targets=[word]), word)
    assert (held["flag"], held["changed"]) == (flag, 0)
    assert changed(discover(rows, targets=[word], settings={"decision.allow": flag})) == [word]


def test_a_capital_makes_no_name_where_nouns_have_them():
    random = np.random.default_rng(0)
    articles = ["der", "die", "das", "den", "dem", "des", "ein", "eine", "einer", "einem"]
    rows = []
    for number in range(20):
        nouns = [w.title() for w in random.choice([*topic_words("farm"), "strom"], 300)]
        phrases = [f"{random.choice(articles)} {noun} sieht" for noun in nouns]
        phrases[5::30] = ["Herr Müller"] * 10
        rows.append({"year": 1890 + number, "text": " ".join(phrases) + "."})
    result = discover(rows, targets=["Strom", "Müller"])
    assert (row(result, "Strom")["flag"], row(result, "Müller")["flag"]) == (None, "name")


@pytest.mark.parametrize("name_tag", ["PROPN", "np1", "NOUN"])
def test_tagged_text_has_its_names_flagged_whatever_the_tagset(tmp_path, name_tag):
    lines = []
    for document in with_word(planted(15), "Smith", moving):
        lines.append(f'<doc year="{document["year"]}">')
        for token in document["text"].replace(".", " .").split():
            lines.append(f"{token}\t{name_tag if token == 'Smith' else 'NOUN'}\t{token}")
    (tmp_path / "a.vert").write_text("\n".join(lines))
    result = discover(tmp_path / "a.vert", targets=["Smith", "mouse/NOUN"])
    assert (row(result, "Smith")["flag"], changed(result)) == ("name", ["mouse/NOUN"])


def test_a_word_carried_by_one_document_is_flagged():
    rows = with_word(planted(15), "rare", lambda d: d["year"] < 1900 and "court")
    with_word(rows, "rare", lambda d: d["year"] == 1903 and "music", times=40)
    found = row(discover(rows), "rare")
    assert (found["flag"], found["changed"]) == ("one document", 0)


def test_words_that_come_or_go_are_listed_apart():
    result = discover(with_word(planted(15), "radio", lambda d: d["year"] >= 1900 and "music"))
    assert result.summary["appeared"]["commonest"] == ["radio"]
    assert "radio" not in result.table["word"]


def test_control_keeps_a_shift_of_genres_from_passing_for_change():
    rows = planted(50, 15)
    for number, document in enumerate(rows):
        document["Genre"] = "Law" if (number % 5 == 0) == (document["year"] >= 1900) else "arts"
    with_word(rows, "bar", lambda d: "court" if d["Genre"] == "Law" else "music")
    # The words that `mouse` and `bar` moved next to differ slightly too, and may just pass.
    found = discover(rows)
    assert changed(found)[:2] == ["mouse", "bar"]
    assert all(row(found, word)["score"] < 0.02 for word in changed(found)[2:])
    controlled = discover(rows, control="genre")
    assert changed(controlled) == ["mouse"]
    assert row(controlled, "bar")["score"] < 0.02


def test_control_on_a_field_that_the_periods_do_not_share_says_so():
    rows = [d | {"genre": "novel" if d["year"] < 1900 else "magazine"} for d in planted(6)]
    with pytest.raises(SemasiaError, match="share no value of 'genre'"):
        discover(rows, control="genre", targets=["the"])
    with pytest.raises(SemasiaError, match="Did you mean 'genre'"):
        discover(rows, control="gnre")


def test_unit_keeps_a_few_authors_habits_from_passing_for_change():
    rows = planted(48, 15)
    for number, document in enumerate(rows):
        document["author"] = number // 8
    habits = dict(enumerate(TOPICS[n] for n in (0, 0, 0, 1, 2, 3, 1, 1, 1, 2, 2, 0)))
    with_word(rows, "quirk", lambda d: habits[d["author"]])
    assert row(discover(rows), "quirk")["q"] < 0.05
    assert row(discover(rows, unit="author"), "quirk")["p"] > 0.1


def test_one_file_a_period_is_tested_in_blocks():
    rows = planted()
    result = semasia.compare(
        *([" ".join(d["text"] for d in half)] for half in (rows[:40], rows[40:]))
    )
    assert changed(result) == ["mouse"]
    assert any("blocks" in warning for warning in result.warnings)


def test_too_few_documents_are_ranked_and_not_tested(capsys, tmp_path):
    file = write_jsonl(tmp_path / "few.jsonl", planted(3, 300))
    ran = command(capsys, "compare", file, "--periods", PERIODS, "--format", "tsv")
    assert ran.rows[0]["word"] == "mouse"
    assert {(line["p"], line["changed"]) for line in ran.rows} == {("", "0")}
    assert "Too few documents to test" in ran.err


def test_identical_periods_show_nothing():
    rows = planted(10)
    assert semasia.compare(rows, rows).table["score"].max() == 0


def test_confirm_adds_the_encoders_score_to_the_first_words(tmp_path):
    pytest.importorskip("transformers")
    from tiny_encoder import save_bert

    save_bert(tmp_path / "model")
    settings = {"confirm.encoder.model": tmp_path / "model"}
    result = discover(planted(10), confirm=3, settings=settings)
    second = result.table.drop_nulls("confirm_score")
    assert second["word"].to_list() == result.table["word"].to_list()[:3]
    assert second.sort("confirm_score")["word"][-1] == "mouse"
    assert result.table["score"].equals(discover(planted(10)).table["score"])
    assert any("no independent test" in remark for remark in result.summary["remarks"])
    result.save(tmp_path / "out")
    assert semasia.load(tmp_path / "out").table.equals(result.table)


def test_periods_of_another_style_get_a_warning(result):
    rows = planted()
    for document in rows[40:]:
        document["text"] = document["text"].replace(" the ", " we ").replace(" of ", " you ")
    assert any("different genres" in warning for warning in discover(rows).warnings)
    assert not any("different genres" in warning for warning in result.warnings)


def test_a_word_too_rare_to_be_a_neighbour_still_has_its_own(monkeypatch):
    monkeypatch.setattr("semasia.engine.context_uses._MOST_NEIGHBOURS", 60)
    found = discover(with_word(planted(), "suit", moving, times=1), targets=["suit"])
    then, now = found.evidence["suit"].periods
    assert then.neighbours[0].startswith("court")
    assert now.neighbours[0].startswith("music")
