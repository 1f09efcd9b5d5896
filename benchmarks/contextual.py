"""How well `contextual` ranks and labels DWUG's words, and what each of its steps adds.

    python benchmarks/contextual.py DATA

The uses are DWUG's and the gold is SemEval-2020's. Each variant reuses the cached use vectors.
The last lines choose the decision's quantile on two languages and score it on the third, and
count the words that pass the test once their uses' periods are shuffled.
"""

import argparse
from pathlib import Path

import numpy as np

from semasia.api.read import read_periods
from semasia.benchmark.gold import read_answers, table_answers
from semasia.benchmark.metrics import evaluate
from semasia.engine.plan import make_plan
from semasia.engine.runner import run
from semasia.methods import find_recipe
from semasia.statistics.resampling import permutation_p
from semasia.support.parallel import available_cores

LANGUAGES = {"en": "english", "de": "german", "sv": "swedish"}
QUANTILES = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
VARIANTS = {
    "contextual": ("contextual", {}),
    "  not smoothed": ("contextual", {"measure.smooth": False}),
    "  not standardised": ("contextual", {"encoder.standardise": False}),
    **{name: (name, {}) for name in ("apd", "samd", "amd", "prt")},
}


def outcome(corpus, gold, recipe, settings):
    plan = make_plan(*find_recipe(recipe), settings)
    return run(plan, corpus, list(gold.scores), jobs=available_cores())


def figures(corpus, gold, recipe, settings):
    found = evaluate(table_answers(outcome(corpus, gold, recipe, settings).table), gold)
    return found["spearman"], found["accuracy"]


def significant_by_chance(corpus, gold):
    """How many words pass the test that a label needs, with their uses dealt out at random."""
    ran, random = outcome(corpus, gold, "contextual", {}), np.random.default_rng(0)
    passed = 0
    for earlier, later in ran.representation.each(ran.job.words):
        pool = random.permutation(np.concatenate([earlier.vectors, later.vectors]))
        halves = np.split(pool, [len(earlier.vectors)])
        passed += permutation_p(*((half, np.arange(len(half))) for half in halves), random) <= 0.05
    return passed


def line(values):
    return " ".join(f"{value:.3f}" for value in (*values, np.mean(values)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    tasks = [
        (
            read_periods([data / "dwug" / code], None, [], reading={}),
            read_answers(data / "semeval2020" / name),
        )
        for code, name in LANGUAGES.items()
    ]
    print(f"{'':20}Spearman, then accuracy: {', '.join(LANGUAGES)} and their mean")
    for name, variant in VARIANTS.items():
        ranking, labels = zip(*(figures(*task, *variant) for task in tasks), strict=True)
        print(f"{name:20}{line(ranking)}    {line(labels)}", flush=True)

    grid = np.array(
        [
            [figures(*task, "contextual", {"decision.quantile": q})[1] for task in tasks]
            for q in QUANTILES
        ]
    )
    for quantile, accuracies in zip(QUANTILES, grid, strict=True):
        print(f"{f'quantile {quantile}':47}{line(accuracies)}")
    held_out = [
        grid[np.delete(grid, n, axis=1).mean(axis=1).argmax(), n] for n in range(len(tasks))
    ]
    print(f"{'quantile chosen on the other two':47}{line(held_out)}")
    passed = sum(significant_by_chance(*task) for task in tasks)
    print(f"p <= .05 with shuffled periods: {passed} of {sum(len(g.scores) for _, g in tasks)}")


if __name__ == "__main__":
    main()
