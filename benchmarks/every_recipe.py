"""Every recipe on Latin and on planted change: quality, spread over seeds, time and memory.

    python benchmarks/every_recipe.py DATA WORK [--latin-seeds 0,1] [--planted-seeds 0,1]

Prints the rows of docs/measurements.md. Each finished run is kept in WORK, so the script can be
stopped and resumed. Processor time and memory are those of the whole Latin command with `--jobs 1`,
from an empty cache and with seed 0. To be affordable without a GPU, recipes with an encoder get one
seed, 25 uses a period and every fifth planted target, and are not timed.
"""

import argparse
import json
import logging
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from measuring import Dataset, cold_comparison, latin
from sklearn.metrics import roc_auc_score

import semasia
from semasia.api.read import read_periods
from semasia.benchmark.gold import read_answers, table_answers
from semasia.benchmark.metrics import evaluate, spearman
from semasia.engine.plan import make_plan
from semasia.engine.runner import run
from semasia.methods import RECIPES, SETS, clustering, find_recipe
from semasia.reading.wordlists import read_targets

NAMES = [name for name, recipe in RECIPES.items() if not (recipe.encoder or recipe.senses)]
NAMES = [name for name in NAMES if name not in SETS["study"]] + ["contextual"]
NAMES += [
    name for name in clustering.recipes.RECIPES if name != "hu-senses"
]  # it needs a dictionary
NEED_TAGS = {"cic-nlp"}
PLANTED_TARGETS = 180


def planted(data, folder):
    if not (folder / "gold.txt").is_file():
        script = Path(__file__).with_name("make_stand_in.py")
        command = [sys.executable, script, data, folder, f"--targets={PLANTED_TARGETS}"]
        subprocess.run(command, check=True, stdout=sys.stderr)
    corpora = [folder / "T0.txt.gz", folder / "T1.txt.gz"]
    return Dataset(corpora, folder / "targets.txt", folder / "gold.txt")


def quality(table, dataset):
    gold = read_answers(dataset.gold)
    labels = {word: gold.labels[word] for word in table["word"]}
    evaluation = evaluate(table_answers(table), replace(gold, labels=labels))
    scored = table.drop_nulls("score")
    uses = np.log(scored["count_1"] + scored["count_2"])
    return {
        "scored": scored.height,
        "accuracy": evaluation["accuracy"],
        "spearman": evaluation["spearman"],
        "auc": roc_auc_score([labels[word] for word in scored["word"]], scored["score"]),
        "frequency": float(spearman(scored["score"].to_numpy(), uses.to_numpy())),
    }


@cache
def periods(*corpora):
    return read_periods(corpora, None, [], reading={})


def scores(dataset, recipe, seed, settings=None, step=1):
    """The table alone, without the time that its evidence takes."""
    plan, targets = make_plan(*find_recipe(recipe), settings), read_targets(dataset.targets)
    return run(plan, periods(*dataset.corpora), targets[::step], seed=seed).table


def measured(work, name, dataset, recipe, seed):
    file = work / f"{name}-{recipe}-{seed}.json"
    if not file.is_file():
        print(file.stem, file=sys.stderr)
        cost = {}
        if RECIPES[recipe].encoder:
            step = 1 if name == "latin" else 5
            table = scores(dataset, recipe, seed, {"encoder.uses": 25}, step)
        elif name == "latin" and seed == 0:
            cost = cold_comparison(dataset, recipe, work / recipe, "--jobs", 1)._asdict()
            table = semasia.load(work / recipe).table
        else:
            table = scores(dataset, recipe, seed)
        file.write_text(json.dumps(quality(table, dataset) | cost))
    return json.loads(file.read_text())


def cell(runs, key, spread=True):
    """The mean over seeds, and their standard deviation where they differ."""
    values = np.array([found[key] for found in runs], float)
    if not len(values) or np.isnan(values).any():
        return "–"
    varies = spread and np.ptp(values) > 0
    return f"{values.mean():.2f}" + (f" ± {values.std(ddof=1):.2f}" if varies else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    for flag in ("--latin-seeds", "--planted-seeds"):
        parser.add_argument(flag, type=lambda seeds: [*map(int, seeds.split(","))], default="0,1")
    parser.add_argument("--recipes", type=lambda names: names.split(","), default=NAMES)
    arguments = parser.parse_args()
    logging.getLogger("semasia").setLevel(logging.ERROR)
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    real, made = latin(arguments.data), planted(arguments.data, work / "planted")

    print(
        "| Recipe | Latin ρ | Latin accuracy | ρ with frequency | Planted AUC | Planted accuracy "
        "| Seconds | MB |\n|---|---|---|---|---|---|--:|--:|"
    )
    for recipe in arguments.recipes:
        seeds = slice(1 if RECIPES[recipe].encoder else None)
        on_planted = [
            measured(work, "planted", made, recipe, s) for s in arguments.planted_seeds[seeds]
        ]
        on_latin = [
            measured(work, "latin", real, recipe, s)
            for s in sorted({0, *arguments.latin_seeds})[seeds]
            if recipe not in NEED_TAGS
        ]
        cost = [
            f"{on_latin[0][key]:,.0f}" if on_latin and key in on_latin[0] else "–"
            for key in ("processor_seconds", "megabytes")
        ]
        note = (
            f" ({on_latin[0]['scored']} of 40)" if on_latin and on_latin[0]["scored"] < 40 else ""
        )
        cells = [
            f"`{recipe}`",
            cell(on_latin, "spearman") + note,
            cell(on_latin, "accuracy", spread=False),
            cell(on_latin, "frequency", spread=False),
            cell(on_planted, "auc"),
            cell(on_planted, "accuracy", spread=False),
            *cost,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
