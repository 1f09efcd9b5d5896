import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon
from toy import command, planted
from toy_benchmarks import use, write_semeval, write_table, write_wug

from semasia import SemasiaError
from semasia.benchmark.gold import read_answers
from semasia.benchmark.published import task_of
from semasia.benchmark.rows import paired_tests
from semasia.corpus.periods.period import Text
from semasia.methods.study import spaces as study_spaces
from semasia.spaces.space import Space

GOLD = {"mouse": 1, "horse": 0, "farmad": 0, "shipen": 0, "courtir": 0}


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    """The planted corpus in the SemEval layout; every other line has its `mouse` inflected."""
    documents = planted(documents=10, sentences=40)
    lemma = [
        [line.strip().lower() for row in half for line in row["text"].split(".")[:-1]]
        for half in (documents[:10], documents[10:])
    ]
    token = [
        [
            (line.replace("mouse", "mouses") if n % 2 else line) + " ."
            for n, line in enumerate(lines)
        ]
        for lines in lemma
    ]
    folder = write_semeval(tmp_path_factory.mktemp("toy"), token=token, lemma=lemma)
    (folder / "truth").mkdir()
    for name, unit in (("binary", 1), ("graded", 0.5)):
        lines = (f"{word}\t{label * unit}\n" for word, label in GOLD.items())
        (folder / "truth" / f"{name}.txt").write_text("".join(lines))
    return folder


def test_all_six_systems_find_the_planted_word(task, bert, tmp_path, capsys):
    settings = ["--set", f"encoder.model={bert}", "--set", "space.dim=16", "--jobs", 1]
    ran = command(capsys, "bench", task, "--recipe", "study", *settings, "--out", tmp_path / "t")
    assert ran.status == 0
    assert all(title in ran.out for title in ("Results", "Paired t-tests", "Corpora", "Targets"))

    def saved(name):
        return pl.read_csv(tmp_path / "t" / f"{name}.tsv", separator="\t")

    results = saved("results")
    assert results.select("accuracy", "tp", "tn", "status").rows() == [(1.0, 1, 4, "ok")] * 6
    assert saved("predictions").filter(changed=1)["word"].to_list() == ["mouse"] * 6
    assert saved("targets").filter(word="mouse").select("forms_1", "forms_2").row(0) == (2, 2)
    sizes = saved("corpora").filter(period="corpus1")
    assert sizes.select("layer", "types").rows() == [("lemma", 87), ("form", 88)]


def test_a_cell_that_cannot_run_says_why_and_spares_the_others(task, capsys):
    ran = command(capsys, "bench", task, "--recipe", "monobert-token,majority", "--format", "json")
    failed, majority = json.loads(ran.out)["table"]
    assert "no --lang was given" in failed["status"]
    assert (failed["accuracy"], majority["accuracy"], majority["spearman"]) == (None, 0.8, None)
    assert command(capsys, "bench", task, "--recipe", "monobert-token").status == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "majorty"], "Did you mean 'majority'"),
        (["--recipe", "majority", "--set", "space.dim=5"], "Unknown setting"),
        (["--recipe", "majority", "--lang", "en,de"], "2 times for 1 dataset"),
    ],
)
def test_mistakes_are_refused_before_any_work(task, capsys, arguments, message):
    ran = command(capsys, "bench", task, *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_rare_words_leave_lemma_text_and_their_sentences_leave_raw_text():
    text = Text(np.array([0, 1, 2, 2, 0, 1, 0, 1], np.int32), np.array([0, 3, 5, 8]))
    rare = np.array([False, False, True])
    lemmas = study_spaces.without_rare_words(text, rare)
    assert (lemmas.ids.tolist(), lemmas.sentences.tolist()) == ([0, 1, 1, 0, 1], [0, 2, 5])
    raw = study_spaces.without_rare_sentences(text, rare)
    assert (raw.ids.tolist(), raw.sentences.tolist()) == ([1, 0, 1], [0, 3])


def test_the_studys_own_corpora_get_its_frequency_cuts():
    sizes = {"en": (6.5, 6.7), "de": (70.2, 72.3), "sv": (71, 110)}
    cuts = [
        study_spaces._lemma_cut(lang, n, s * 1e6)
        for lang in sizes
        for n, s in enumerate(sizes[lang])
    ]
    assert cuts == [4, 4, 39, 39, 42, 65]


def test_a_lemma_is_the_unweighted_mean_of_its_forms():
    space = Space(np.array([0, 1, 3], np.int32), np.array([[1, 0], [0, 1], [5, 5]], np.float32))
    forms, lemmas = np.array([0, 0, 0, 1, 2, 3, 4]), np.array([7, 7, 7, 7, 7, 2, 9])
    means = study_spaces.mean_over_forms(space, forms, lemmas)
    assert (means.ids.tolist(), means.vectors.tolist()) == ([2, 7], [[5, 5], [0.5, 0.5]])


def test_paired_tests_agree_with_scipy():
    values = np.random.default_rng(0).random((3, 3, 2))
    rows = [
        (f"d{d}", f"{model}-{text}", values[d, m, t], None)
        for d in range(3)
        for m, model in enumerate(("sgns", "mbert", "monobert"))
        for t, text in enumerate(("type", "token"))
    ]
    results = pl.DataFrame(rows, ["dataset", "recipe", "accuracy", "spearman"], orient="row")
    tests = paired_tests(results)
    assert tests["pairs"].to_list() == [6, 6, 9, 6]
    expected = [
        stats.ttest_rel(values[:, 1].ravel(), values[:, 0].ravel()),
        stats.ttest_rel(values[..., 1].ravel(), values[..., 0].ravel()),
    ]
    for row, oracle in zip(tests[[0, 2]].to_dicts(), expected, strict=True):
        assert row["t"] == pytest.approx(oracle.statistic)
        assert row["p_two_sided"] == pytest.approx(oracle.pvalue) == 2 * row["p_one_sided"]


@pytest.fixture
def graph(tmp_path):
    """Three groupings of six uses; from b to c, five uses move to another sense."""
    uses = [use("a bag", "bag", group, f"{group}{n}") for group in "abc" for n in range(6)]
    write_wug(tmp_path, {"bag": uses})
    senses = [0] * 12 + [1] * 5 + [-1]
    clusters = [
        {"identifier": u["identifier"], "cluster": s} for u, s in zip(uses, senses, strict=True)
    ]
    write_table(tmp_path / "clusters/opt/bag.csv", clusters)
    judged = [("b0", "c0", 1), ("c0", "b0", 2), ("b1", "c1", 4), ("b2", "c2", 0), ("b0", "b1", 4)]
    names = ("identifier1", "identifier2", "judgment")
    write_table(
        tmp_path / "data/bag/judgments.csv", [dict(zip(names, j, strict=True)) for j in judged]
    )
    return tmp_path


def test_gold_comes_from_stats_clusters_or_judgments(graph):
    changed, stable = read_answers(graph, ["b", "c"]), read_answers(graph, ["a", "b"])
    assert (changed.labels, stable.labels, stable.scores) == ({"bag": 1}, {"bag": 0}, {"bag": 0})
    assert changed.scores["bag"] == pytest.approx(jensenshannon([6, 0], [0, 5], base=2))
    assert read_answers(graph / "data", ["b", "c"]).scores == {"bag": -(1.5 + 4) / 2}
    rows = [
        {"lemma": "bag", "grouping": pair, "change_graded": n}
        for n, pair in enumerate(["a_b", "b_c"])
    ]
    write_table(graph / "stats/opt/stats_groupings.csv", rows)
    assert read_answers(graph, ["b", "c"]).scores == {"bag": 1}
    with pytest.raises(SemasiaError, match="several pairs of groupings"):
        read_answers(graph)


def test_dwugs_clusters_give_its_published_statistics(shared):
    published, ours = (read_answers(shared / "dwug/de" / kind) for kind in ("stats", "clusters"))
    assert len(ours.labels) == 50
    assert ours.labels == published.labels
    assert ours.scores == pytest.approx(published.scores)
    assert task_of(published) is None
    assert task_of(read_answers(shared / "semeval2020/german")).lang == "de"
