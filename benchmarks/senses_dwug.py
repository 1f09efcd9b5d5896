"""Sense induction against DWUG's clusters, by the adjusted Rand index, averaged over words.

    python benchmarks/senses_dwug.py DATA [--published] [--every 4] [--uses 50]

Uses that DWUG calls noise are left out. The default's settings are chosen from a grid on one
language and scored on the other. `--published` adds the clustering recipes with their own encoders,
which is slow: `--every` takes every so many words, and `--uses` that many a period.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from semasia.api.read import read_periods
from semasia.benchmark.wug_gold import clusters
from semasia.engine.job import Job
from semasia.engine.plan import make_plan
from semasia.engine.runner import represent
from semasia.engine.senses import SenseFinder
from semasia.methods import clustering, find_recipe
from semasia.senses.induction import FOR_ENCODERS, induce
from semasia.support.parallel import available_cores

LANGUAGES = ("en", "de")
GRID = [
    replace(FOR_ENCODERS, groups=groups, alike=alike)
    for groups, alike in product((10, 15, 25), (1.0, 1.15, 1.32, 1.5, 1.7))
]
PUBLISHED = [n for n, r in clustering.recipes.RECIPES.items() if r.senses and n != "hu-senses"]


class Task:
    def __init__(self, folder, every, uses, precision="auto"):
        self.precision = precision
        corpus = read_periods([folder], None, [], reading={})
        names = corpus.marked_words[::every]
        self.gold, self.uses = list(map(clusters(folder).get, names)), uses
        self.words = corpus.vocabulary.ids(map(corpus.matching.word, names))
        self.job = Job(corpus, self.words, jobs=available_cores())

    def made_by(self, recipe):
        plan = make_plan(*find_recipe(recipe))
        changes = dict.fromkeys(["encoder.uses", "senses.uses"], self.uses)
        changes["encoder.precision"] = self.precision
        changes = {key: value for key, value in changes.items() if key in plan.settings}
        return represent(make_plan(*find_recipe(recipe), changes), self.job)

    def index(self, found):
        """`found` has, for each word, the positions per period and a label for each in a row."""
        indices = []
        for gold, (positions, labels) in zip(self.gold, found, strict=True):
            places = zip(self.job.corpus.periods, positions, strict=True)
            uses = [use for p, at in places for use in p.documents["id"].gather(p.document_of(at))]
            pairs = [(gold[use], n) for use, n in zip(uses, labels, strict=True) if use in gold]
            indices.append(adjusted_rand_score(*zip(*pairs, strict=True)))
        return np.mean(indices)

    def induced(self, recipe, grid):
        """The index of the default induction for each of the settings, then that of one cluster."""
        source = SenseFinder(self.job, self.made_by(recipe)).source
        words = [
            ([u.positions for u in uses], source.sample(uses)) for uses in source.each(self.words)
        ]
        with threadpool_limits(1):
            for settings in grid or [source.settings]:
                random = np.random.default_rng(0)
                yield self.index(
                    (
                        at,
                        induce(sample, source.levels, settings, random)
                        .odds(sample.periods)
                        .argmax(1),
                    )
                    for at, sample in words
                )
        yield self.index((at, np.zeros(len(sample))) for at, sample in words)

    def published(self, recipe):
        """A word that could not be clustered counts as one cluster."""
        return self.index(
            (word.positions, np.concatenate(word.labels or [0 * at for at in word.positions]))
            for word in self.made_by(recipe).each(self.words)
        )


def row(name, values):
    cells = " | ".join(f"{value:.3f}" for value in (*values, np.mean(values)))
    print(f"| {name} | {cells} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--published", action="store_true")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--uses", type=int, default=100)
    given = parser.parse_args()
    tasks = [Task(given.data / "dwug" / code, given.every, given.uses) for code in LANGUAGES]

    print("| System | English | German | Mean |\n|---|--:|--:|--:|")
    *grid, lumped = np.array([list(task.induced("contextual", GRID)) for task in tasks]).T
    best = np.argmax(grid, axis=0)
    row("default, settings from the other language", [grid[best[1]][0], grid[best[0]][1]])
    row("default, as shipped", grid[GRID.index(FOR_ENCODERS)])
    row("default, with no encoder", [next(task.induced("discover", None)) for task in tasks])
    row("one cluster", lumped)
    for recipe in PUBLISHED if given.published else ():
        row(f"`{recipe}`", [task.published(recipe) for task in tasks])


if __name__ == "__main__":
    main()
