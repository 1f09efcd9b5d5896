import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from toy import PERIODS, command, planted, write_jsonl

import semasia
from semasia import Part, Recipe, SemasiaError
from semasia.engine.registry import PARTS
from semasia.statistics import thresholds

EARLIER, LATER = ["a a a b c null =x@y Über old"], ["a b b b c null über new"]


def frequencies(targets=None, **options):
    return semasia.compare(EARLIER, LATER, recipe="freq-diff", targets=targets, **options)


@pytest.fixture
def dated(tmp_path):
    return write_jsonl(tmp_path / "dated.jsonl", planted(6, 10))


def test_every_target_gets_a_score_or_a_reason():
    result = frequencies(["a", "C", "UͤBER", "über", "old", "new", "nan", "null"])
    rows = {row["word"]: row for row in result.table.to_dicts()}
    assert rows["a"]["score"] == pytest.approx(3 / 10 - 1 / 8)
    assert (rows["a"]["count_1"], rows["a"]["count_2"], rows["a"]["changed"]) == (3, 1, 1)
    assert rows["UͤBER"]["score"] == rows["über"]["score"] == rows["null"]["score"]
    assert result.table["status"].to_list()[-3:] == [
        "absent in both periods",
        "absent in period 1",
        "absent in period 2",
    ]
    assert rows["old"]["score"] is rows["old"]["changed"] is None


def test_one_target_has_no_label_unless_the_vocabulary_decides():
    alone = frequencies(["b"])
    assert alone.table["changed"].to_list() == [None]
    assert "too few" in alone.warnings[-1]
    assert frequencies(["b"], settings={"decision.over": "vocabulary"}).table["changed"][0] == 1


def test_decisions_by_hand():
    scores = np.array([1, 1, 1, 5, np.nan])
    assert thresholds.mean_plus_sd(scores, 1) == pytest.approx(2 + 3**0.5)
    assert np.isnan(thresholds.mean_plus_sd(scores, 2))  # four scores cannot reach that far
    np.testing.assert_equal(thresholds.top(scores, 2), [0, 0, 0, 1, np.nan])
    assert np.isnan(thresholds.top(scores, 4)).all()
    swapped = frequencies(settings={"decision": "cut", "decision.at": ".2"})
    assert swapped.table.filter(changed=1)["word"].to_list() == ["b"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"recipe": "freq-dif"}, "Did you mean 'freq-diff'"),
        ({"settings": {"decision.tt": 1}}, "Did you mean 'decision.t'"),
        ({"settings": {"decision.t": "high"}}, "decision.t cannot be 'high'"),
        ({"settings": {"run.seeds": 0}}, ">= 1"),
        ({"control": "genre"}, "has no --control"),
        ({"periods": "1800..1810"}, "two periods"),
        ({"targets": []}, "empty"),
        ({"encodin": "x"}, "Did you mean 'encoding'"),
    ],
)
def test_bad_requests_name_their_cause(options, cause):
    with pytest.raises(SemasiaError, match=cause):
        semasia.compare(EARLIER, LATER, **{"recipe": "freq-diff", **options})


def test_a_part_from_outside_is_averaged_over_seeds(monkeypatch):
    monkeypatch.setitem(PARTS, "measure", dict(PARTS["measure"]))

    @semasia.register("measure", "seed")
    def seed(job, representation, words, *, times=1.0):
        return np.full(len(words), job.seed * times)

    recipe = Recipe(measure=Part("seed", times=2), run={"seeds": 3})
    row = semasia.compare(EARLIER, LATER, recipe=recipe, seed=1).table.row(0, named=True)
    assert (row["score"], row["seed_sd"]) == (4, 2)


def test_a_recipe_file_changes_its_base(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(
        'base = "freq-diff"\n[measure]\nrelative = false\n[decision]\npart = "top"\nn = 2'
    )
    table = semasia.compare(EARLIER, LATER, recipe=file).table
    assert table.select("score", "changed").rows()[:3] == [(2, 1), (2, 1), (0, 0)]
    file.write_text('format = 2\nmeasure = "constant"')
    with pytest.raises(SemasiaError, match="Upgrade"):
        semasia.compare(EARLIER, LATER, recipe=file)


def test_a_saved_result_stands_alone(tmp_path, dated, empty_cache):
    words = ["mouse", "null", "=1+1", "'=x", '"quoted', "ad hoc", "dico#2"]
    result = semasia.compare(dated, periods=PERIODS, targets=words, recipe="freq-diff")
    result.save(tmp_path / "out")
    dated.unlink()
    shutil.rmtree(empty_cache)
    loaded = semasia.load(tmp_path / "out")
    assert loaded.table.equals(result.table)
    assert (loaded.description(), loaded.evidence) == (result.description(), result.evidence)
    earlier, later = loaded.evidence["mouse"].periods
    assert earlier.sampled[0].keyword.lower() == "mouse"
    assert int(earlier.sampled[0].date) < 1900 <= int(later.sampled[0].date)
    assert "\n=" not in (tmp_path / "out" / "results.tsv").read_text()


def test_only_our_own_folder_is_overwritten(tmp_path):
    result = frequencies()
    (tmp_path / "result.json").write_text("{}")
    with pytest.raises(SemasiaError, match="stays as it is"):
        result.save(tmp_path)
    result.save(tmp_path / "out")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    frequencies(["a"]).save(tmp_path / "out")
    assert semasia.load(tmp_path / "out").table.height == 1
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_newer_or_damaged_result_says_so(tmp_path):
    frequencies().save(tmp_path)
    (tmp_path / "results.tsv").write_text("word\tscore\na\thigh\n")
    with pytest.raises(SemasiaError, match="damaged"):
        semasia.load(tmp_path)
    header = json.loads((tmp_path / "result.json").read_text())
    (tmp_path / "result.json").write_text(json.dumps(header | {"format": 99}))
    with pytest.raises(SemasiaError, match="newer semasia"):
        semasia.load(tmp_path)


def test_the_command_prints_each_format(capsys, dated):
    arguments = (
        "compare",
        dated,
        "--periods",
        PERIODS,
        "--recipe",
        "freq-diff",
        "--word",
        "[red]x",
        "--word",
        "mouse",
    )
    ran = command(capsys, *arguments, "--format", "tsv")
    assert [(row["word"], row["status"]) for row in ran.rows] == [
        ("mouse", "ok"),
        ("[red]x", "absent in both periods"),
    ]
    assert "Warning: No score for 1 target" in ran.err
    assert (
        json.loads(command(capsys, *arguments, "--format", "json").out)["table"][0]["word"]
        == "mouse"
    )
    assert "[red]x" in command(capsys, *arguments).out


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no file"), (b"", "empty"), (b"caf\xe9 x", "--encoding"), (b"...", "no words")],
)
def test_a_bad_file_gives_one_message_and_status_2(capsys, tmp_path, dated, content, cause):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    ran = command(capsys, "compare", tmp_path / "bad.txt", dated, "--recipe", "majority")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_concordance_lists_every_use_by_date(capsys, dated):
    rows = command(capsys, "concordance", dated, "--word", "Mouse", "--format", "tsv").rows
    assert len(rows) == dated.read_text().lower().count("mouse")
    assert [row["date"] for row in rows] == sorted(row["date"] for row in rows)
    assert "Did you mean mouse" in command(capsys, "concordance", dated, "--word", "mousse").err


def test_recipes_shows_settings_and_source(capsys):
    assert "freq-diff" in command(capsys, "recipes").out
    shown = command(capsys, "recipes", "freq-diff").out
    assert "decision.t=0.0" in shown
    assert "Schlechtweg" in shown


def test_help_loads_nothing_heavy(request):
    code = "import sys, semasia.cli; print({'numpy', 'polars', 'torch'} & set(sys.modules))"
    source = request.config.rootpath / "src"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=source, text=True) == "set()\n"
