"""What a release stored opens whole. The fixtures are from made-up text, and never rewritten."""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import polars as pl
import pytest
from toy import PERIODS, command, planted

import semasia

FIRST = Path(__file__).with_name("format-1")


def holds(found, stored):
    """Whether all that was stored is there; later releases may add to it."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


def rows(file):
    return pl.read_csv(file, separator="\t", quote_char=None).to_dicts()


@pytest.mark.parametrize("kind", ["comparison", "timeline"])
def test_a_result(kind, tmp_path, empty_cache):
    folder = FIRST / kind
    result, header = semasia.load(folder), json.loads((folder / "result.json").read_bytes())
    assert holds(result.table.to_dicts(), rows(folder / "results.tsv"))
    assert kind != "timeline" or holds(result.paths.to_dicts(), rows(folder / "paths.tsv"))
    for name in ("signature", "recipe", "settings", "summary", "warnings"):
        assert holds(getattr(result, name), header[name])
    word = result.explain("mouse")
    stored = json.loads((folder / "evidence.jsonl").read_bytes())
    assert holds(msgspec.to_builtins(word.periods), stored["periods"])
    assert holds(msgspec.to_builtins(word.senses), stored["senses"]["senses"])
    assert word.senses[0].labels[0] in result.report(tmp_path).read_text(encoding="utf-8")


def test_a_bench(tmp_path):
    bench = semasia.load(FIRST / "bench")
    for file in (FIRST / "bench").glob("*.tsv"):
        assert holds(getattr(bench, file.stem).to_dicts(), rows(file))
    assert "count-ci-cd" in bench.report(tmp_path).read_text(encoding="utf-8")


def test_a_prepared_corpus():
    corpus = semasia.read(FIRST / "prepared")
    assert (corpus.documents.height, corpus.documents["tokens"].sum()) == (12, 1356)
    assert semasia.concordance(corpus, words="schöne", layer="form").rows() == [
        ("schöne", "1800", "d0", "Writer 0", "Eine ", "ſchoͤne", " Maus.")
    ]
    result = semasia.compare(corpus, periods=PERIODS, targets=["mouse"], recipe="freq-diff")
    assert result.table.select("count_1", "count_2").row(0) == (7, 9)
    assert result.summary["layer"] == "lemma"


def test_a_recipe_file():
    targets = ["horse", "mouse"]
    result = semasia.compare(
        planted(), periods=PERIODS, targets=targets, recipe=FIRST / "recipe.toml"
    )
    assert result.table.select("word", "changed").rows() == [("mouse", 1), ("horse", 0)]
    assert holds(result.settings, {"space.window": 3, "decision.n": 1, "run.min_uses": 2})


def test_corrections():
    table = semasia.sense_uses(planted(), words="mouse", corrections=FIRST / "corrections.toml")
    assert set(table.drop_nulls("sense").filter(pl.col("date") < "1900")["gloss"]) == {"animal"}
    assert table.filter(labelled_by="people")["gloss"].to_list() == [None, "vessel"]
    (entry,) = semasia.entries(planted(), words="mouse", corrections=FIRST / "corrections.toml")
    assert (entry.verdict, entry.note) == ("accepted", "From farms to ships.")


def labels(folder):
    """For the sample: one sense in each period."""
    with (FIRST / "sample/data/mouse/uses.csv").open(encoding="utf-8") as file:
        uses = list(csv.DictReader(file, delimiter="\t"))
    lines = ["id,sense", *(f"{use['identifier']},{use['grouping']}" for use in uses)]
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder / "labels.csv"


def test_a_sample(tmp_path):
    table = semasia.gold(FIRST / "sample", labels(tmp_path)).table
    assert table.select("word", "changed", "score").rows() == [("mouse", 1, 1.0)]


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("comparison/result.json", "explain comparison mouse"),
        ("timeline/result.json", "report timeline"),
        ("bench/bench.json", "report bench"),
        ("prepared/store.json", "inspect prepared"),
        ("sample/sample.json", "gold sample labels.csv"),
        ("recipe.toml", "recipes recipe.toml"),
        ("corrections.toml", "senses prepared --word mouse --corrections corrections.toml"),
    ],
)
def test_a_newer_format_asks_for_an_upgrade(file, line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(FIRST, tmp_path / "newer"))
    labels(Path())
    text = Path(file).read_text(encoding="utf-8")
    newer = text.replace('"format": 1', '"format": 99').replace("format = 1", "format = 99")
    Path(file).write_text(newer, encoding="utf-8")
    ran = command(capsys, *line.split())
    assert (ran.status, "Upgrade" in ran.err) == (2, True)


def test_a_trained_model(bert, monkeypatch):
    from safetensors.numpy import load_file

    from semasia.encoders import adapters
    from semasia.encoders.checkpoints import Checkpoint
    from semasia.encoders.network import Network

    bases = {"made/up@abc123": Checkpoint("made/up", Path(bert), "abc123")}
    monkeypatch.setattr(adapters, "locate", bases.get)
    model, name = adapters.find(str(FIRST / "trained")), "encoder.layer.2.output.dense"
    assert (model.shape.layers, model.shape.window, model.shape.context_weight) == (3, 16, 0.5)
    settings, stored = model.shape.settings("cpu", "float32"), load_file(model.adapter)
    plain, trained = (
        Network(model.base, settings, file)._model.get_submodule(name).weight.detach().numpy()
        for file in (None, model.adapter)
    )
    change = stored[f"{name}.up"].astype(float) @ stored[f"{name}.down"]
    assert trained - plain == pytest.approx(change, abs=1e-5)
