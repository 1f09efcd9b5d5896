import json

import numpy as np
import polars as pl
import pytest
from toy import command, write_jsonl
from toy_history import history

import semasia
from semasia import SemasiaError
from semasia.report.portrait import portrait_of

SMALL = {"space.dim": 16}
WORDS = ["mouse", "crane", "horse"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("history") / "history.jsonl", history())


@pytest.fixture(scope="module")
def followed(source):
    return semasia.timeline(source, every=10, settings=SMALL)


def row(found, word):
    return found.table.row(by_predicate=pl.col("word") == word, named=True)


def test_sudden_and_gradual_changes_are_dated_and_told_apart(followed):
    mouse, crane, horse = (row(followed, word) for word in WORDS)
    assert (mouse["changed"], mouse["pace"], mouse["duration"]) == (1, "sudden", None)
    assert 1855 <= mouse["year_low"] <= 1860 <= mouse["year_high"] <= 1865
    assert (crane["changed"], crane["pace"]) == (1, "gradual")
    assert crane["duration"] > 60
    assert (horse["changed"], horse["year"], horse["pace"]) == (0, None, None)


def test_paths_follow_the_planted_course(followed):
    mouse, horse = (followed.paths.filter(word=word) for word in ("mouse", "horse"))
    assert mouse["high"][:6].max() < mouse["low"][6:].min()
    assert horse["position"].abs().max() < mouse["position"].max() / 20
    assert mouse["uses"].sum() == row(followed, "mouse")["uses"]
    size = followed.summary["periods"][0]["words"]
    assert mouse["per_million"][0] == pytest.approx(1e6 * mouse["uses"][0] / size, abs=0.01)


def test_evidence_has_every_period(followed):
    first, *_, last = followed.evidence["mouse"].periods
    assert first.telling[0].date.startswith("180")
    assert first.collocates[0].startswith("farm")
    assert last.neighbours[0].startswith(("ship", "crane"))


def test_a_row_is_the_same_in_every_list_and_for_any_jobs(source, followed, empty_cache):
    asked = semasia.timeline(source, every=10, targets=["mouse", "unicorn"], settings=SMALL, jobs=1)
    assert row(asked, "mouse") == row(followed, "mouse")
    assert (row(asked, "unicorn")["score"], row(asked, "unicorn")["status"]) == (None, "absent")
    nothing = semasia.timeline(source, every=10, targets=["unicorn"], settings=SMALL)
    assert nothing.table["status"].to_list() == ["absent"]


def test_shuffled_dates_give_no_change_points():
    rows = history()
    years = np.random.default_rng(0).permutation([r["year"] for r in rows]).tolist()
    shuffled = [r | {"year": year} for r, year in zip(rows, years, strict=True)]
    assert semasia.timeline(shuffled, every=10, settings=SMALL).table["year"].count() <= 1


def test_thin_and_empty_periods_are_not_zeros():
    rows = [r for r in history() if not 1820 <= r["year"] < 1840]
    rows.append({"id": "scrap", "year": 1835, "text": "A farmad of the farmen."})
    found = semasia.timeline(rows, every=10, targets=["mouse"], settings=SMALL)
    assert [p["status"] for p in found.summary["periods"][1:5]] == ["ok", "empty", "thin", "ok"]
    gaps = found.paths[2:4].select("status", "per_million", "position").rows()
    assert gaps == [("empty period", None, None), ("thin period", None, None)]
    assert "no text in 1 period: 1820..1829" in " ".join(found.warnings)
    assert abs(row(found, "mouse")["year"] - 1860) <= 2
    farm, sea = sorted(found.evidence["mouse"].senses.senses, key=lambda sense: sense.shares[-1])
    assert (farm.uses[2:4], farm.shares[4], sea.shares[6]) == ([0, 0], 1, 1)


def test_years_before_the_common_era(tmp_path, capsys):
    path = write_jsonl(tmp_path / "old.jsonl", history(start=-100))
    ran = command(
        capsys, "timeline", path, "--every", 20, "--word", "mouse", "--set", "space.dim=16"
    )
    assert ran.status == 0
    for text in ("100 BCE–20 CE", "40 BCE", "100–81 BCE", "1–19", "sudden"):
        assert text in ran.out


def test_named_periods_may_be_uneven_and_open(source, capsys):
    flags = "--periods", "..1829,1830..1859,1860s,1880..", "--set", "space.dim=16"
    ran = command(capsys, "timeline", source, *flags, "--word", "mouse", "--format", "json")
    found = json.loads(ran.out)
    assert [p["last_year"] for p in found["summary"]["periods"]] == [1829, 1859, 1869, 1919]
    assert abs(found["table"][0]["year"] - 1860) <= 2
    assert "10 documents dated outside" in ran.err


def test_one_span_confines_every(source, capsys):
    flags = "--periods", "1835..1899", "--every", 25, "--set", "space.dim=16", "--word", "mouse"
    ran = command(capsys, "timeline", source, *flags, "--paths", "--format", "tsv")
    assert [r["period"] for r in ran.rows] == ["1835..1859", "1860..1884", "1885..1899"]


def test_a_file_per_period_is_tested_in_blocks():
    rows = history()
    files = [
        {"year": 1800 + n, "text": " ".join(r["text"] for r in rows[n : n + 20])}
        for n in range(0, 120, 20)
    ]
    found = semasia.timeline(files, every=20, targets=["mouse"], settings=SMALL)
    assert 1840 <= row(found, "mouse")["year"] <= 1860
    assert "blocks" in " ".join(found.warnings)


def test_control_and_unit_take_fields():
    rows = [r | {"genre": "ab"[n % 2], "author": n // 3} for n, r in enumerate(history())]
    options = {"control": "genre", "unit": "author", "settings": SMALL}
    found = semasia.timeline(rows, every=20, targets=WORDS, **options)
    assert found.summary["drift"]["unit"] == "author"
    assert [row(found, word)["changed"] for word in ("mouse", "horse")] == [1, 0]


def test_a_static_recipe_finds_the_mean_shift(source):
    found = semasia.timeline(source, every=10, targets=WORDS, recipe="count-ci-cd")
    mouse = row(found, "mouse")
    assert (mouse["changed"], mouse["year"], mouse["year_low"]) == (1, 1860, 1850)
    assert row(found, "horse")["score"] < mouse["score"] / 3
    few = semasia.timeline(source, every=40, targets=WORDS, recipe="change-point", settings=SMALL)
    assert "permuting periods" in " ".join(few.warnings)


def test_the_folder_gives_back_the_timeline(followed, tmp_path):
    followed.save(tmp_path / "out")
    loaded = semasia.load(tmp_path / "out")
    assert isinstance(loaded, semasia.Timeline)
    for name in ("table", "paths"):
        assert getattr(loaded, name).equals(getattr(followed, name))
        assert getattr(loaded, name).schema == getattr(followed, name).schema
    assert (loaded.evidence, loaded.description()) == (followed.evidence, followed.description())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": 100}, "needs 3 periods"),
        ({"every": 0}, "whole number"),
        ({"periods": "1800..1850,1851..1900"}, "semasia compare"),
        ({"periods": "1800,1801,1802", "every": 5}, "cannot go with"),
        ({"periods": "1500..1600"}, "runs from 1800 to 1919"),
        ({"periods": "1500,1600,1700"}, "none has any text"),
        ({"periods": "1800,1801,1802,1802"}, "overlap"),
        ({"recipe": "freq-diff"}, "two periods only"),
        ({"recipe": "lnd"}, "cosine"),
        ({"every": 10, "settings": {"run.min_uses": 99_999}}, "No word has"),
    ],
)
def test_bad_requests_name_their_remedy(source, options, message):
    with pytest.raises(SemasiaError, match=message):
        semasia.timeline(source, **options)


def test_a_timeline_needs_dates():
    with pytest.raises(SemasiaError, match="needs dates"):
        semasia.timeline([{"text": "No date here."}], every=10)


def test_a_word_that_goes_and_comes_back_has_two_changes():
    there, back = history(years=80), history(start=1880, years=80, seed=1)[:40]
    found = semasia.timeline([*there, *back], every=10, targets=["mouse"], settings=SMALL)
    mouse = row(found, "mouse")
    years = sorted([mouse["year"], *map(int, mouse["other_years"].split(","))])
    assert years == pytest.approx([1840, 1880], abs=3)


def test_only_changed_words_are_dated_and_fates_agree_with_the_shares(source, followed):
    strict = semasia.timeline(source, every=10, settings=SMALL | {"decision.deviations": 1e9})
    assert row(strict, "mouse")["q"] < 0.05
    assert strict.table["year"].count() == strict.table["pace"].count() == 0
    assert (row(followed, "mouse")["kind"], row(followed, "crane")["other_years"]) == (
        "sense",
        None,
    )
    for word in ("mouse", "crane"):
        portrait = portrait_of(followed, followed.evidence[word])
        for number, sense in enumerate(portrait.evidence.senses.senses):
            then, now = portrait.shares(number)
            assert (now > then) == (sense.fate in ("gained", "grew"))
            assert (min(then, now) <= max(then, now) / 10) == (sense.fate in ("gained", "lost"))
