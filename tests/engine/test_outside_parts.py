"""Measures and recipes from outside the package."""

import numpy as np
import pytest
from toy import PERIODS, command, planted, write_jsonl
from toy_benchmarks import write_semeval

import semasia
from semasia import Part, Recipe, SemasiaError
from semasia.engine import registry

ASKED = {"periods": PERIODS, "targets": ["horse", "mouse"]}
PLUG_IN = """
import semasia

@semasia.register("measure", "letters")
def letters(job, made, words):
    job.notes.append(f"Counted with seed {job.seed}.")
    lengths = [job.corpus.vocabulary[word].count("m") for word in words]
    return semasia.Scores(lengths, columns={"twice": [2 * n for n in lengths]})
"""


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    import semasia.methods  # noqa: F401

    monkeypatch.setitem(registry.PARTS, "measure", dict(registry.PARTS["measure"]))
    registry.load_installed_parts.cache_clear()


def between_means(job, made, words):
    pairs = made.word_vectors(words)
    return [np.linalg.norm(earlier.mean(0) - later.mean(0)) for earlier, later in pairs]


@pytest.mark.parametrize(
    "stages",
    [
        {"space": Part("sgns", dim=16, subsample=0), "alignment": Part("procrustes")},
        {"space": Part("count"), "alignment": Part("column-intersection")},
        {"space": Part("contexts", dim=16)},
        {"encoder": Part("transformer")},
    ],
)
def test_one_measure_serves_every_kind_of_vectors(stages, bert):
    semasia.register("measure", "mine")(between_means)
    settings = {"encoder.model": bert} if "encoder" in stages else {}
    recipe = Recipe(**stages, measure=Part("mine"))
    table = semasia.compare(planted(), **ASKED, recipe=recipe, settings=settings).table
    assert table["word"][0] == "mouse"
    assert table["score"][0] > 2 * table["score"][1]


def test_mistakes_are_named():
    semasia.register("measure", "mine")(between_means)
    with pytest.raises(SemasiaError, match="alignment=procrustes"):
        unaligned = Recipe(space=Part("svd", dim=8), measure=Part("mine"))
        semasia.compare(planted(), **ASKED, recipe=unaligned)
    semasia.register("measure", "mine")(lambda job, made, words: [1.0])
    with pytest.raises(SemasiaError, match="gave 1 score for 2 words"):
        semasia.compare(planted(), **ASKED, recipe=Recipe(measure=Part("mine")))
    with pytest.raises(SemasiaError, match="has its own measure 'cosine'"):
        semasia.register("measure", "cosine")(between_means)


def test_an_edited_measure_is_not_answered_from_the_cache(tmp_path):
    texts, scores = write_jsonl(tmp_path / "texts.jsonl", planted()), []
    for value in (1.0, 2.0):
        semasia.register("measure", "mine")(lambda job, made, words, value=value: [value] * 2)
        found = semasia.compare(texts, **ASKED, recipe=Recipe(measure=Part("mine")))
        scores.append(found.table["score"][0])
    assert scores == [1.0, 2.0]


@pytest.mark.parametrize("module", ["my_parts", "no_such_parts"])
def test_the_command_finds_an_installed_package(module, tmp_path, monkeypatch, capsys):
    (tmp_path / "my_parts.py").write_text(PLUG_IN)
    (about := tmp_path / "mine-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[semasia.parts]\nmine = {module}\n")
    monkeypatch.syspath_prepend(tmp_path)
    texts = write_jsonl(tmp_path / "texts.jsonl", planted())
    recipe = ["--recipe", "freq-diff", "--set", "measure=letters", "--format", "tsv"]
    ran = command(capsys, "compare", texts, "--periods", PERIODS, "--word", "mouse", *recipe)
    if module == "my_parts":
        assert (ran.rows[0]["score"], ran.rows[0]["twice"]) == ("1.0", "2.0")
        assert "Counted with seed 0." in ran.err
    else:
        assert (ran.status, "'mine' (no_such_parts) cannot be loaded" in ran.err) == (2, True)


def test_a_bench_names_its_recipes(tmp_path):
    halves = [[row["text"] for row in half] for half in (planted()[:40], planted()[40:])]
    task = write_semeval(tmp_path / "task", lemma=halves)
    (task / "targets.txt").write_text("mouse\nhorse\n")
    (tmp_path / "gold.txt").write_text("mouse\t1\nhorse\t0\n")
    one, other = (Recipe(measure=Part(f"frequency-{name}")) for name in ("difference", "ratio"))
    asked = {"gold": str(tmp_path / "gold.txt")}
    found = semasia.bench(str(task), recipes={"one": one, "counts": "count-ci-cd"}, **asked)
    assert found.results["recipe"].to_list() == ["one", "counts"]
    with pytest.raises(SemasiaError, match="Two recipes are called custom"):
        semasia.bench(task, recipes=[one, other], **asked)


def test_a_part_that_says_what_it_takes_is_refused_before_any_work():
    semasia.register("measure", "mine", takes="use vectors")(between_means)
    with pytest.raises(SemasiaError, match="needs a vector for each use, which the space sgns"):
        semasia.compare("no such folder", recipe=Recipe(space=Part("sgns"), measure=Part("mine")))
    with pytest.raises(SemasiaError, match="kind of input"):
        semasia.register("measure", "mine", takes="vectors")


def test_what_an_outside_part_gives_is_checked_when_it_has_run(monkeypatch):
    monkeypatch.setitem(registry.PARTS, "postprocess", dict(registry.PARTS["postprocess"]))
    semasia.register("postprocess", "same")(lambda job, made: made)
    semasia.register("postprocess", "nothing")(lambda job, made: None)
    asked = {**ASKED, "recipe": "count-ci-cd"}
    assert semasia.compare(planted(), **asked, settings={"postprocess": "same"}).summary["scored"]
    with pytest.raises(SemasiaError, match="needs sparse counts, which the part before it"):
        semasia.compare(planted(), **asked, settings={"postprocess": "nothing"})
