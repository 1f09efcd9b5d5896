from itertools import combinations

import numpy as np
import pytest
from tiny_encoder import save_bert
from toy import PERIODS, planted

import semasia
from semasia.encoders import adapters
from semasia.methods.meaning import survey
from semasia.methods.meaning.score import _nearest, distances


@pytest.fixture(scope="module")
def compare(tmp_path_factory, one_thread):
    model = save_bert(tmp_path_factory.mktemp("attentive"), attentive=True)
    corpus = semasia.read(planted(documents=20, sentences=15))

    def run(recipe="meaning", targets=None, **settings):
        settings = {"encoder.model": model, "encoder.uses": 40, **settings}
        return semasia.compare(
            corpus, periods=PERIODS, targets=targets, recipe=recipe, settings=settings, jobs=1
        )

    return run


def test_the_score_on_a_case_worked_by_hand():
    # The later period keeps the old sense in two uses, and has a new one in two.
    found = distances(np.eye(2)[[0, 0]], np.eye(2)[[0, 0, 1, 1]])
    assert found.shift == pytest.approx(1 / 2 - (0 + 2 / 3) / 2)
    assert found.distance**3 == pytest.approx(1 / 2 - (0 + 2 / 3) / 4)
    assert found.novelty == pytest.approx((1 / 2 + (1 - 2 / 3)) / 2)
    assert found.score == pytest.approx((1 / 3 * 5 / 12) ** 0.25)
    assert found.cautious_score == pytest.approx((1 / 3 * 1 / 6) ** 0.25)


def test_the_expected_nearest_use_is_the_mean_over_all_subsets():
    row = np.random.default_rng(0).random(7)
    assert _nearest(row[None], 3)[0] == pytest.approx(np.mean([*map(min, combinations(row, 3))]))


def test_a_new_sense_outscores_old_polysemy_however_the_uses_are_split():
    random = np.random.default_rng(0)

    def uses(senses, size):
        return np.eye(64)[np.arange(size) % senses] + random.normal(0, 0.07, (size, 64))

    even, uneven = (distances(uses(2, n), uses(2, 200 - n)) for n in (100, 20))
    assert even.shift == pytest.approx(0, abs=0.02)
    assert uneven.score == pytest.approx(even.score, abs=0.05)
    assert distances(uses(1, 100), uses(2, 100)).score > 1.5 * even.score


def test_targets_get_a_label_an_interval_and_p_whatever_else_is_listed(compare):
    mouse, horse = compare(targets=["horse", "mouse"]).table.to_dicts()
    assert (mouse["word"], mouse["changed"], horse["changed"]) == ("mouse", 1, 0)
    assert horse["high"] < mouse["low"] < mouse["score"] < mouse["high"]
    assert mouse["p"] < 0.001
    assert compare(targets=["mouse"]).table.to_dicts() == [mouse]


def test_a_vocabulary_is_read_in_rounds_and_the_planted_word_in_full(
    compare, monkeypatch, tmp_path
):
    monkeypatch.setattr(survey, "_FEWEST_TO_GO_ON", 2)
    compare("meaning-fast", **{"run.vocabulary_min_uses": 30}).save(tmp_path)
    result = semasia.load(tmp_path)
    table = result.table
    assert set(result.evidence) == set(table.drop_nulls("p")["word"])
    assert table["score"].count() == table.height > 40
    assert table.filter(changed=1)["word"].to_list() == [table["word"][0]] == ["mouse"]
    assert table["score"][0] == compare("meaning-fast", ["mouse"]).table["score"][0]
    assert table["uses_read"].median() == 20
    assert 0 < table["q"].count() == table["p"].count() < table.height / 5


def test_discover_chooses_the_words_that_the_larger_model_reads(compare):
    table = compare(**{"screen.words": 3}).table
    assert table["score"].count() == 3 < table.height
    assert table.filter(changed=1)["word"].to_list() == ["mouse"]


def test_the_shipped_model_tells_senses_apart_in_a_language_that_it_was_not_trained_on():
    from semasia.encoders.context import Context
    from semasia.encoders.encoder import Encoder

    try:
        shape = adapters.find("meaning-fast").shape
    except semasia.SemasiaError as error:
        pytest.skip(str(error))
    uses = [
        Context("Der König bewohnte ein ", "Schloss", " mit vielen Türmen."),
        Context("Wir besichtigten das ", "Schloss", " und seinen Park."),
        Context("Der Schlüssel passt nicht ins ", "Schloss", " der Tür."),
        Context("Der Dieb brach das ", "Schloss", " am Fahrrad auf."),
    ]
    vectors = Encoder("meaning-fast", shape.settings(), 1).encode(uses).vectors
    standard = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)
    shifts = [distances(standard[[0, n]], np.delete(standard, [0, n], 0)).shift for n in (1, 2, 3)]
    assert shifts[0] > 0 > max(shifts[1:])
