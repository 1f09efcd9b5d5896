import json
import re
import shutil

import numpy as np
import pytest
from toy import PERIODS, command, planted, split, write_jsonl
from toy_senses import gains_ships, texts

import semasia
from semasia.engine import record
from semasia.engine.job import Job
from semasia.engine.senses import SenseFinder, find_senses


def explain(rows, word="bank", **options):
    return semasia.compare(rows, periods=PERIODS, targets=[word], **options).explain(word)


def summary(senses):
    return {sense.labels[0][:-2]: sense.fate for sense in senses}


def test_a_gained_sense_has_its_share_labels_and_first_use():
    found = explain(texts(gains_ships))
    old, new = found.senses
    assert summary(found.senses) == {"farm": "shrank", "ship": "gained"}
    assert (old.uses, new.uses, new.documents) == ([90, 64], [0, 26], [0, 26])
    assert new.shares == pytest.approx([0, 26 / 90], abs=1e-3)
    assert old.earliest.date == "1800"
    assert new.earliest.date in ("1904", "1905")
    assert all("ship" in q.left + q.right and q.source.startswith("A1") for q in new.typical)
    assert found.counts == [90, 90]
    points = np.array([found.map.x, found.map.y])
    sides = [points[0, np.array(found.map.sense) == sense] for sense in (0, 1)]
    assert np.abs(points).max() == 1
    assert sides[0].max() < sides[1].min() or sides[1].max() < sides[0].min()


def test_a_lost_sense_and_a_kept_one():
    found = explain(texts(lambda period, _, use: ("court", "farm", "farm", "music")[use + period]))
    assert summary(found.senses) == {"court": "lost", "farm": "kept", "music": "gained"}


def test_a_sense_that_was_there_before_grew():
    found = explain(texts(lambda period, _, use: "ship" if use <= period else "farm"))
    assert summary(found.senses) == {"farm": "shrank", "ship": "grew"}


def test_one_sense_comes_out_as_one():
    assert summary(explain(texts(lambda *_: "farm")).senses) == {"farm": "kept"}


def test_inflection_with_its_own_grammar_is_no_sense():
    forms = [["this", "bank", "is"], ["many", "banks", "are"]]
    rows = texts(lambda *_: "farm", form_of=lambda period, _: forms[period])
    assert len(explain(rows, lang="en").senses) == 1


def test_one_authors_habit_is_no_sense():
    found = explain(texts(lambda period, place, _: "ship" if period and place < 5 else "farm"))
    assert summary(found.senses) == {"farm": "kept"}
    assert found.unclear == [0, 15]


def test_quotations_keep_their_spelling():
    found = explain(texts(lambda *_: "farm", form_of=lambda *_: ["Senſe"]), "sense")
    assert {quotation.keyword for quotation in found.senses[0].typical} == {"senſe"}


def test_senses_over_several_periods():
    years = (1700, 1800, 1900, 2000)
    rows = texts(lambda period, _, use: "ship" if use < period - 1 else "farm", years=years)
    corpus = split(rows, periods=[f"{year}..{year + 99}" for year in years])
    (found,) = find_senses(
        SenseFinder(Job(corpus, np.empty(0, int)), None), corpus.vocabulary.ids(["bank"])
    )
    (new,) = (sense for sense in found.senses if sense.fate == "gained")
    assert new.shares == pytest.approx([0, 0, 1 / 3, 2 / 3], abs=0.07)
    assert new.earliest.period == "1900..1999"


def test_a_timeline_explains_too():
    years = (1700, 1800, 1900, 2000)
    rows = texts(lambda period, *_: "ship" if period > 1 else "farm", years=years)
    found = semasia.timeline(rows, every=100, targets=["bank"]).explain("bank")
    assert found.counts == [90] * 4
    assert "bank: changed around 1" in repr(found)


def test_two_plain_files_have_senses_but_no_earliest_use():
    rows = texts(gains_ships)
    halves = [[" ".join(row["text"] for row in half)] for half in (rows[:30], rows[30:])]
    found = semasia.compare(*halves, targets=["bank"]).explain("bank")
    assert summary(found.senses)["ship"] == "gained"
    assert found.senses[0].earliest is None


@pytest.mark.parametrize("recipe", ["freq-diff", "ppmi-ci-cd"])
def test_it_works_after_a_recipe_without_use_vectors(recipe):
    assert summary(explain(texts(gains_ships), recipe=recipe).senses)["ship"] == "gained"


def test_words_that_are_rare_or_absent(capsys, tmp_path):
    rows = [*planted(6, 10), {"id": "x", "year": 1950, "text": "Hapax."}]
    semasia.compare(rows, periods=PERIODS, targets=["hapax", "unicorn"]).save(tmp_path)
    assert "1950  Hapax." in command(capsys, "explain", tmp_path, "hapax").out
    assert "absent in both periods" in command(capsys, "explain", tmp_path, "unicorn").out


@pytest.fixture
def saved(tmp_path, monkeypatch, empty_cache):
    """A whole-vocabulary result with the evidence of three words, and what all words would have."""
    source = write_jsonl(tmp_path / "texts.jsonl", texts(gains_ships))
    whole = semasia.compare(source, periods=PERIODS)
    shutil.rmtree(empty_cache)
    monkeypatch.setattr(record, "_LEADING_WORDS", 3)
    semasia.compare(source, periods=PERIODS).save(tmp_path / "out")
    shutil.rmtree(empty_cache)
    return source, tmp_path / "out", whole


def test_the_folder_stands_alone_and_other_words_come_from_the_corpus(saved, capsys):
    source, folder, whole = saved
    other = min(whole.evidence.keys() - semasia.load(folder).evidence.keys())
    assert semasia.load(folder).explain(other) == whole.explain(other)

    source.write_text(source.read_text().replace("horse", "mule"))
    assert "have changed since" in command(capsys, "explain", folder, other).err
    source.unlink()
    assert "no longer there" in command(capsys, "explain", folder, other).err

    assert semasia.load(folder).explain(" MOUSE") == whole.explain("mouse")
    assert re.search(", gained: .*ship", command(capsys, "explain", folder, "mouse").out)
    rows = command(capsys, "explain", folder, "mouse", "--format", "tsv").rows
    assert {row["fate"] for row in rows} == {"gained", "lost"}
    printed = json.loads(command(capsys, "explain", folder, "mouse", "--format", "json").out)
    assert printed["senses"][0]["typical"][0]["keyword"].lower() == "mouse"

    missed = command(capsys, "explain", folder, "muose")
    assert missed.status == 2
    assert "nearest spellings are: mouse" in missed.err


def test_texts_in_memory_serve_for_other_words(monkeypatch):
    monkeypatch.setattr(record, "_LEADING_WORDS", 1)
    assert "One sense" in repr(semasia.compare(planted(), periods=PERIODS).explain("horse"))
