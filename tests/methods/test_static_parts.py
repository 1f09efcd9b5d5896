import numpy as np
import pytest
from gensim.models import KeyedVectors
from toy import PERIODS, command, planted, split, write_jsonl
from toy_topics import CHANGED, STABLE, WORDS, tagged_corpus

import semasia
from semasia.engine.job import Job, Scores
from semasia.engine.plan import make_plan
from semasia.engine.registry import PARTS
from semasia.engine.runner import run
from semasia.engine.word_vectors import import_space
from semasia.methods import RECIPES
from semasia.methods.static import models
from semasia.spaces.formats import write_word2vec
from semasia.spaces.word2vec import Training
from semasia.support import cache
from semasia.support.errors import SemasiaError


@pytest.fixture(scope="module")
def corpus():
    return tagged_corpus()


def outcome(name, corpus, settings=None, targets=(*CHANGED, *STABLE), **options):
    return run(make_plan(name, RECIPES[name], settings), corpus, targets, **options)


def test_recipes_that_share_a_space_train_it_once(corpus, empty_cache):
    for name in ("sgns-op-cd", "lnd", "schme", "cic-neighbours"):
        outcome(name, corpus)
    assert cache.usage()["word2vec"][0] == 2
    outcome("ims-vi", corpus)  # its earlier period is theirs
    assert cache.usage()["word2vec"][0] == 3
    outcome("lnd", corpus, seed=1)
    outcome("lnd", corpus, {"space.window": 3})
    assert cache.usage()["word2vec"][0] == 7


def test_the_compass_is_bit_identical_in_all_three_models(corpus):
    job, training = Job(corpus, np.empty(0)), Training("cbow", min_count=1)
    compass = models.trained(job, corpus.periods, training)
    for period in corpus.periods:
        model = models.trained(job, [period], training, compass, compass=True).model
        rows = compass.model.space.rows(model.ids)
        assert model.outputs.tobytes() == compass.model.outputs[rows].tobytes()
        assert not np.allclose(model.inputs, compass.model.inputs[rows])


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz"])
def test_exported_vectors_open_in_gensim_and_give_the_score(tmp_path, capsys, name):
    source = write_jsonl(tmp_path / "corpus.jsonl", planted())
    flags = "--recipe", "sgns-op-cd", "--word", "mouse", "--format", "tsv"
    ran = command(
        capsys, "compare", source, "--periods", PERIODS, *flags, "--vectors", tmp_path / name
    )
    earlier, later = (
        KeyedVectors.load_word2vec_format(str(file), binary="bin" in name).get_vector("mouse", True)
        for file in (tmp_path / name.replace("v", "v-1"), tmp_path / name.replace("v", "v-2"))
    )
    assert 1 - earlier @ later == pytest.approx(float(ran.rows[0]["score"]), abs=1e-4)


@pytest.mark.parametrize(
    ("recipe", "name", "message"),
    [
        ("freq-diff", "v.txt", "no dense word vectors"),
        ("ppmi-ci-cd", "v.txt", "no dense word vectors"),
        ("lnd", "v.csv", "End the name"),
        ("lnd", "missing/v.txt", "no folder"),
    ],
)
def test_vectors_that_cannot_be_exported(tmp_path, recipe, name, message):
    with pytest.raises(SemasiaError, match=message):
        semasia.compare(planted(), periods=PERIODS, recipe=recipe, vectors=tmp_path / name)


def test_pretrained_vectors_match_by_the_corpus_rules_and_exact_spelling_wins(tmp_path):
    write_word2vec(tmp_path / "v", ["Rome", "rome", "ſenſe", "SENSE", "else"], np.eye(5))
    corpus = split(["rome sense"], ["rome sense rome"])
    space = import_space(tmp_path / "v", corpus)
    assert space.take(corpus.vocabulary.ids(["rome", "sense"])).argmax(axis=1).tolist() == [1, 2]


def test_training_starts_from_the_file_and_a_changed_file_misses_the_cache(tmp_path, corpus):
    settings = {"space.pretrained": tmp_path / "v", "space.dim": 8, "space.rate": 1e-9}
    for seed in (0, 1):
        vectors = np.random.default_rng(seed).normal(size=(len(WORDS), 8))
        write_word2vec(tmp_path / "v", WORDS, vectors)
        for space in outcome("lnd", corpus, settings).representation.periods:
            np.testing.assert_allclose(space.take(corpus.vocabulary.ids(WORDS)), vectors, atol=1e-5)
    with pytest.raises(SemasiaError, match=r"--set space\.dim=8"):
        outcome("lnd", corpus, settings | {"space.dim": 9})


@pytest.mark.parametrize(
    ("name", "settings", "remedy"),
    [
        ("lnd", {"measure": "cosine"}, "alignment=procrustes"),
        ("sgns-tr-cd", {"decision.over": "vocabulary"}, "space.tag=all"),
        ("schme", {"measure.of": "cosine,cosin"}, "Did you mean 'cosine'"),
        ("ppmi-ci-cd", {"alignment": "procrustes"}, "dense word vectors"),
        ("sgns-op-cd", {"space.dim": 10**9}, "space.dim cannot be"),
    ],
)
def test_parts_that_do_not_fit_name_the_remedy(corpus, name, settings, remedy):
    with pytest.raises(SemasiaError, match=remedy):
        outcome(name, corpus, settings)


def test_a_corpus_without_tags_is_told_how_to_get_them():
    with pytest.raises(SemasiaError, match="CoNLL-U or vertical"):
        semasia.compare(planted(), periods=PERIODS, recipe="cic-nlp")


def test_cut_offs_shrink_visibly_on_a_small_corpus_unless_told_not_to(corpus):
    job = outcome("gonen", corpus).job
    lowered = [remark.split()[0] for remark in job.summary["remarks"]]
    assert lowered == [
        "space.min_count",
        "measure.neighbours_over",
        "measure.targets_over",
        "measure.k",
    ]
    strict = outcome("gonen", corpus, {"measure.full_size": 0, "measure.targets_over": 500})
    assert set(strict.table["status"]) == {"too rare"}


def test_a_rare_target_is_scored_but_stays_out_of_the_whole_vocabulary(corpus):
    assert outcome("diacr-freq", corpus, targets=["once"]).table["status"][0] == "ok"
    assert "once" not in outcome("diacr-freq", corpus, targets=None).table["word"]


@pytest.mark.parametrize(
    ("decision", "labels"),
    [
        ("top-share", [0, 0, 0, 0, 1, 1]),
        # The similarities have mean 0.59 and variance 0.1, so the cut is a score of 0.31.
        ("mean-less-variance", [0, 0, 0, 1, 1, 1]),
        ("above", [0, 1, 1, 1, 1, 1]),
        ("mixture", [0, 0, 0, 0, 1, 1]),
    ],
)
def test_decisions_worked_by_hand(corpus, decision, labels):
    scores = Scores(np.array([0, 0.2, 0.25, 0.35, 0.8, 0.85, np.nan]))
    found = PARTS["decision"][decision](Job(corpus, np.arange(7)), scores, None)
    np.testing.assert_array_equal(found, [*labels, np.nan])
