"""What every recipe and every registered part must do."""

import inspect

import pytest
from tiny_encoder import save_bert
from toy import PERIODS, planted, split, topic_words
from toy_topics import CHANGED, STABLE, tagged_corpus

from semasia.engine.plan import make_plan
from semasia.engine.recipe import Part, Recipe
from semasia.engine.registry import PARTS
from semasia.engine.runner import run
from semasia.methods import RECIPES, clustering
from semasia.support.errors import SemasiaError

NAMES = [name for name, recipe in RECIPES.items() if recipe.encoder is None]
ENCODED = [name for name, recipe in RECIPES.items() if recipe.encoder]
TARGETS = [*CHANGED, *STABLE, "onlyearly", "onlylate", "nowhere", "once"]
BLIND = {
    "majority": "it has no ranking",
    "freq-diff": "the planted words keep their frequency",
    "diacr-freq": "the planted words keep their frequency",
    "entropy-diff": "the new contexts are as varied as the old",
    "giulianelli-ed": "the new contexts are as varied as the old",
}
# The toy corpus has 100 words, all of them frequent, in topics of 12.
FOR_A_TOY = {
    "space.dim": 16,
    "space.subsample": 0,
    "measure.k": 10,
    "space.cap": 10,
    "space.shift": 2,
    "encoder.uses": 30,
    # Compiling UMAP takes most of a minute; tests/senses runs it once, uncompiled.
    "senses.reduction": "pca",
}


def static(stage):
    """The parts of a stage that live beside the static spaces."""
    modules = ("counted", "trained", "alignments", "space_measures", "word_profiles", "baselines")
    return [n for n, part in PARTS[stage].items() if part.__module__.endswith(modules)]


def outcome(recipe, corpus, targets=TARGETS, settings=None, **options):
    known = make_plan("test", recipe).settings
    changes = {key: value for key, value in (FOR_A_TOY | (settings or {})).items() if key in known}
    return run(make_plan("test", recipe, changes), corpus, targets, **options)


@pytest.fixture(scope="module")
def corpus():
    return tagged_corpus()


@pytest.mark.parametrize("name", NAMES)
def test_every_target_is_accounted_for_and_a_cold_rerun_is_identical(name, corpus, request):
    first = outcome(RECIPES[name], corpus, jobs=1).table
    request.getfixturevalue("empty_cache")
    assert first.equals(outcome(RECIPES[name], corpus, jobs=2).table)
    status = dict(first.select("word", "status").rows())
    assert sorted(status) == sorted(TARGETS)
    assert {status[word] for word in (*CHANGED, *STABLE)} == {"ok"}
    assert status["onlyearly"] == "absent in period 2"
    assert status["onlylate"] == "absent in period 1"
    assert (first["score"].is_null() == (first["status"] != "ok")).all()
    assert first.filter(first["status"] != "ok")["changed"].is_null().all()


@pytest.mark.parametrize("name", [name for name in NAMES if name not in BLIND])
def test_replaced_meanings_rank_above_untouched_words(name, corpus):
    table = outcome(RECIPES[name], corpus, [*CHANGED, *STABLE]).table
    assert set(table["word"][: len(CHANGED)]) == set(CHANGED)
    if RECIPES[name].senses:  # labelled by the counts of clusters, and not by a threshold
        assert table["changed"][: len(CHANGED)].min() == 1
    else:
        assert table["changed"].is_sorted(descending=True)


@pytest.mark.parametrize("name", NAMES)
def test_the_whole_vocabulary_can_be_scored(name, corpus):
    assert outcome(RECIPES[name], corpus, None).table["score"].count() > 90


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("text", ["a", "a b a b a b", "a\na\na\nb\nb\nb\nc\nc\nc\na\na"])
def test_next_to_no_text_gives_a_status_or_a_message(name, text):
    try:
        table = outcome(RECIPES[name], split([text], [text + " z"], tokenised=True), ["a"]).table
    except SemasiaError:
        return
    assert (table["score"][0] is None) == (table["status"][0] != "ok")


@pytest.fixture(scope="module")
def sentences():
    """In the tiny encoder's words: `mouse` moves from farms to ships, and `horse` stays."""
    rows = [*planted(documents=20, sentences=15), {"year": 1850, "text": "Onlyearly."}]
    return split(rows, periods=PERIODS)


@pytest.fixture(scope="module")
def tiny(one_thread, tmp_path_factory):
    bert = save_bert(tmp_path_factory.mktemp("attentive"), attentive=True)
    examples = tmp_path_factory.mktemp("dictionary") / "examples.csv"
    rows = (
        f"{word},{topic},{word} {' '.join(topic_words(topic)[start::3])}\n"
        for word in ("mouse", "horse", "courtad", "a")
        for topic in ("farm", "ship", "court")
        for start in range(3)
    )
    examples.write_text("word,sense,example\n" + "".join(rows))
    return {"encoder.model": bert, "senses.examples": examples}


@pytest.mark.parametrize("name", ENCODED)
def test_a_recipe_on_an_encoder_ranks_planted_change_first_and_repeats(
    name, sentences, tiny, request
):
    targets = ["horse", "mouse", "courtad", "onlyearly", "nowhere"]
    first = outcome(RECIPES[name], sentences, targets, tiny, jobs=1).table
    request.getfixturevalue("empty_cache")
    assert first.equals(outcome(RECIPES[name], sentences, targets, tiny, jobs=2).table)
    assert first["status"].to_list() == [
        *["ok"] * 3,
        "absent in both periods",
        "absent in period 2",
    ]
    assert first["score"].count() == first["changed"].count() == 3
    assert first["word"][0] == "mouse" or name in BLIND
    assert first["changed"][0] == 1 or name in BLIND


@pytest.mark.parametrize("name", ENCODED)
@pytest.mark.parametrize("text", ["a", "a b\na b\na b"])
def test_next_to_no_text_gives_an_encoder_a_score_or_a_status(name, text, tiny):
    corpus = split([text], [text + " z"], tokenised=True)
    table = outcome(RECIPES[name], corpus, ["a"], tiny).table
    assert (table["score"][0] is None) == (table["status"][0] != "ok")


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_says_what_it_is(name):
    assert make_plan(name, RECIPES[name]).steps
    assert RECIPES[name].summary
    assert RECIPES[name].cites or not RECIPES[name].space
    assert name not in clustering.recipes.RECIPES or (RECIPES[name].cites and RECIPES[name].departs)


@pytest.mark.parametrize(("stage", "name"), [(s, name) for s in PARTS for name in PARTS[s]])
def test_a_part_is_described_and_its_settings_are_typed(stage, name):
    part = PARTS[stage][name].function
    assert inspect.getdoc(part)
    for setting in inspect.signature(part).parameters.values():
        assert setting.kind is not setting.KEYWORD_ONLY or setting.annotation is not setting.empty


@pytest.mark.parametrize("space", static("space"))
def test_any_space_with_any_measure_or_alignment_works_or_says_why_not(space, corpus):
    others = [{"measure": Part(name)} for name in static("measure")]
    for stage in ("postprocess", "alignment"):
        others += [
            {stage: Part(name), "measure": Part("neighbour-shift")} for name in static(stage)
        ]
    worked = 0
    for parts in others:
        try:
            table = outcome(Recipe(space=Part(space), **parts), corpus).table
        except SemasiaError:
            continue
        worked += np.isfinite(table["score"].drop_nulls().to_numpy()).any()
    assert worked >= len(others) / 2


@pytest.mark.parametrize("measure", [name for name in static("measure") if name != "ensemble"])
def test_identical_periods_show_no_change(measure):
    sparse = measure in ("entropy-difference", "sense-graph")
    space = Part("gaussian" if measure == "symmetric-kl" else "ppmi" if sparse else "sgns")
    alignment = Part("procrustes") if space.name == "sgns" else None
    recipe = Recipe(space=space, alignment=alignment, measure=Part(measure))
    scores = outcome(recipe, tagged_corpus(identical=True), STABLE).table["score"]
    # Only the joint model sees the two copies in different orders.
    assert scores.abs().max() < (0.5 if space.name == "gaussian" else 1e-4)
