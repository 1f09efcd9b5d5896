"""One pipeline: a timeline runs the same recipes, and confirm is a stage like the others."""

import polars as pl
import pytest
from toy import PERIODS, planted

import semasia
from semasia import Part, Recipe, SemasiaError

YEARS = [{**row, "year": 1800 + n} for n, row in enumerate(planted(documents=20, sentences=15))]
SECOND = {"confirm": "count-ci-cd", "confirm.words": 3, "confirm.space.window": 2}


def test_a_timeline_needs_only_a_space_and_a_measure():
    for space, measure in (("contexts", "shift"), ("count", "cosine")):
        recipe = Recipe(space=Part(space), measure=Part(measure))
        table = semasia.timeline(YEARS, every=5, targets=["mouse"], recipe=recipe).table
        assert table["status"].to_list() == ["ok"]


@pytest.mark.parametrize(
    ("settings", "refusal"),
    [
        ({"space": "count"}, "The measure shift needs .*, which the space count does not give"),
        ({"space": "svd", "measure": "cosine"}, "alignment=procrustes"),
        ({"measure": "apd"}, "two periods only"),
        (SECOND, "no confirm stage"),
    ],
)
def test_a_timeline_that_cannot_work_is_refused_before_reading(settings, refusal):
    with pytest.raises(SemasiaError, match=refusal):
        semasia.timeline("no such folder", every=5, settings=settings)


def test_confirm_is_the_same_from_settings_a_recipe_and_a_file(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(
        'base = "discover"\n[confirm]\npart = "count-ci-cd"\nwords = 3\nspace.window = 2'
    )
    by_settings = semasia.compare(planted(), periods=PERIODS, settings=SECOND)
    by_file = semasia.compare(planted(), periods=PERIODS, recipe=file)
    assert by_settings.table.equals(by_file.table)
    assert SECOND.items() <= by_file.settings.items()

    confirmed = by_file.table.drop_nulls("confirm_score")
    alone = semasia.compare(
        planted(),
        periods=PERIODS,
        targets=confirmed["word"].to_list(),
        recipe="count-ci-cd",
        settings={"space.window": 2},
    )
    assert confirmed.height == 3
    assert dict(confirmed["word", "confirm_score"].rows()) == dict(
        alone.table["word", "score"].rows()
    )

    off = semasia.compare(planted(), periods=PERIODS, recipe=file, settings={"confirm.words": 0})
    assert "confirm_score" not in off.table.columns


def test_a_screen_chooses_the_words_and_q_allows_for_all_of_them():
    stages = {"space": Part("contexts"), "measure": Part("apd"), "decision": Part("cut", at=0)}
    recipe = Recipe(screen=Part("discover", words=5), **stages)
    found = semasia.compare(planted(), periods=PERIODS, recipe=recipe)
    quick = semasia.compare(planted(), periods=PERIODS).table
    scored = found.table.drop_nulls("score")
    assert set(scored["word"]) == set(quick["word"][:5]) == set(found.evidence)
    assert found.table["status"][5:].to_list() == ["screened out"] * (quick.height - 5)
    # The decision passes all five, but not all are more than the best of the vocabulary by chance.
    assert (scored["changed"] == (scored["q"] < 0.05)).all()
    assert 0 < scored["changed"].sum() < 5
    mouse = scored.row(by_predicate=pl.col("word") == "mouse", named=True)
    assert mouse["p"] == pytest.approx(2 * quick["p"][0])
    assert mouse["q"] == pytest.approx(mouse["p"] * quick.height)
    assert found.explain("horse").senses

    targeted = semasia.compare(planted(), periods=PERIODS, targets=["horse"], recipe=recipe)
    assert targeted.table["status"].to_list() == ["ok"]
