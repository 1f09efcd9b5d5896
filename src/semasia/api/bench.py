"""`bench`: recipes against benchmarks."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from semasia.api.read import read_periods
from semasia.api.results import Bench
from semasia.benchmark import metrics
from semasia.benchmark.datasets import Dataset, find_dataset, short_names
from semasia.benchmark.gold import table_answers
from semasia.benchmark.rows import (
    RESULTS,
    Row,
    anisotropy,
    corpus_rows,
    paired_tests,
    result_row,
    target_rows,
)
from semasia.corpus.periods.selection import period_names
from semasia.corpus.periods.split import SplitCorpus
from semasia.corpus.periods.targets import find_targets, with_targets
from semasia.engine.job import OK
from semasia.engine.plan import Plan, make_plan
from semasia.engine.recipe import STAGES, Recipe
from semasia.engine.record import signature
from semasia.engine.runner import run
from semasia.methods import SETS, find_recipe
from semasia.reading.formats.wug import untagged
from semasia.support.errors import SemasiaError, count, some, unknown, warn
from semasia.support.executor import cores, placed

Value = TypeVar("Value")
Place = str | PathLike[str]
Named = Place | Recipe

_PUBLISHED = pl.Schema(
    {"dataset": pl.String, "system": pl.String, "accuracy": pl.Float64, "spearman": pl.Float64}
)


@placed
def bench(
    *datasets: Place,
    recipes: Named | Iterable[Named] | Mapping[str, Named],
    gold: Place | Iterable[Place] = (),
    lang: str | Iterable[str] = (),
    periods: str | Iterable[Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    layer: str | None = None,
    keep_case: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: Any = None,
    **reading: Any,
) -> Bench:
    """Run every recipe on every dataset. A run that fails has its reason as its `status`.

    `recipes` are names, TOML files or `Recipe`s, or a dict that names them for the tables. `gold`
    and `lang` have one entry for all datasets or one for each. A setting goes to those recipes
    that have it.
    """
    if not datasets:
        raise SemasiaError("No dataset is named. Give a SemEval-2020, WUG or DIACR-Ita folder.")
    plans = _plans(_named(recipes), settings or {})
    _refuse_if_none_fits(plans)
    pair = None if periods is None else period_names(periods)
    folders = [Path(dataset) for dataset in datasets]
    golds = _for_each(folders, [Path(path) for path in _listed(gold)], "--gold")
    langs = _for_each(folders, _listed(lang), "--lang")
    given = zip(folders, short_names(folders), golds, langs, strict=True)

    rows: dict[str, list[Row]] = defaultdict(list)
    for dataset in [find_dataset(*dataset, pair) for dataset in given]:
        notes: list[str] = []
        matching: dict[str, Any] = {"layer": layer, "lang": dataset.lang, "keep_case": keep_case}
        corpus = read_periods(dataset.sources, pair, notes, **matching, reading=reading)
        if len(corpus.periods) != 2:
            raise SemasiaError(
                f"{dataset.name} has the periods {some(p.name for p in corpus.periods)}. "
                "Name two with --periods."
            )
        corpus = with_targets(corpus, dataset.targets, notes)
        targets = _as_in_corpus(dataset, corpus, notes)
        warn(f"{dataset.name}: {note}" for note in notes)
        found = _describe(dataset, corpus, targets)
        for plan in plans:
            result, predictions = _run(plan, dataset, corpus, targets, seed)
            found["results"].append(result)
            found["predictions"] += predictions
        for name, table in found.items():
            rows[name] += [{"dataset": dataset.name, **row} for row in table]

    results = pl.DataFrame(rows.pop("results"), RESULTS).fill_nan(None)
    if OK not in results["status"]:
        raise SemasiaError(results["status"][0])
    published = pl.DataFrame(rows.pop("published"), _PUBLISHED)
    tables = {name: pl.DataFrame(table, infer_schema_length=None) for name, table in rows.items()}
    return Bench(results, published, paired_tests(results), **tables)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike | Recipe) else list(given)


def _named(recipes: Any) -> dict[str, Recipe]:
    if isinstance(recipes, Mapping):
        return {name: find_recipe(recipe)[1] for name, recipe in recipes.items()}
    named: dict[str, Recipe] = {}
    for item in _listed(recipes):
        members = SETS.get(item.strip().lower(), [item]) if isinstance(item, str) else [item]
        for name, recipe in map(find_recipe, members):
            if named.setdefault(name, recipe) != recipe:
                raise SemasiaError(
                    f"Two recipes are called {name}. Rename one file, or from Python give "
                    "`recipes` as a dict of names."
                )
    return named


def _plans(recipes: Mapping[str, Recipe], settings: Mapping[str, Any]) -> list[Plan]:
    if not recipes:
        raise SemasiaError("No recipe is named. Add --recipe A,B; `semasia recipes` lists them.")
    changes = {key.strip().lower().replace("-", "_"): value for key, value in settings.items()}
    swaps = {key: value for key, value in changes.items() if key in STAGES}
    plans, known = [], set(STAGES)
    for name, recipe in recipes.items():
        own = {*swaps, *make_plan(name, recipe, swaps).settings}
        plans.append(make_plan(name, recipe, {k: v for k, v in changes.items() if k in own}))
        known |= own
    for key in changes.keys() - known:
        raise unknown("setting", key, known)
    return plans


def _refuse_if_none_fits(plans: Sequence[Plan]) -> None:
    """Beside plans that can run, one whose parts do not fit has the reason as its status."""
    refusals = []
    for plan in plans:
        try:
            plan.check()
        except SemasiaError as error:
            refusals.append(error)
    if len(refusals) == len(plans):
        raise refusals[0]


def _for_each(folders: Sequence[Path], values: Sequence[Value], flag: str) -> list[Value | None]:
    if len(values) <= 1:
        return [next(iter(values), None)] * len(folders)
    if len(values) != len(folders):
        raise SemasiaError(
            f"{flag} is given {len(values)} times for {count(len(folders), 'dataset')}. "
            "Give it once, or once for each dataset in their order."
        )
    return list(values)


def _as_in_corpus(dataset: Dataset, corpus: SplitCorpus, notes: list[str]) -> dict[str, str]:
    """Each gold word as the texts spell it: raw text does not have the tag of `bag_nn`."""
    ids = find_targets(corpus, dataset.targets, [])
    spelled = {w: w if n >= 0 else untagged(w) for w, n in zip(dataset.targets, ids, strict=True)}
    if bare := [word for word, spelling in spelled.items() if word != spelling]:
        notes.append(f"The texts lack the tags of {some(bare, 3)}, so the bare words are scored.")
    return spelled


def _describe(
    dataset: Dataset, corpus: SplitCorpus, targets: dict[str, str]
) -> dict[str, list[Row]]:
    words = target_rows(corpus, list(targets), find_targets(corpus, targets.values(), []))
    labels = list((dataset.gold.labels or {}).values())
    changed = int(sum(labels))
    about = {
        "task": dataset.task and dataset.task.name,
        "lang": dataset.lang,
        "targets": len(targets),
        "changed": changed if labels else None,
        "stable": len(labels) - changed if labels else None,
        "majority_accuracy": max(changed, len(labels) - changed) / len(labels) if labels else None,
        "fewer_forms_later": sum(row["forms_2"] < row["forms_1"] for row in words),
    }
    return {
        "results": [],
        "predictions": [],
        "published": [figure._asdict() for figure in dataset.task.figures] if dataset.task else [],
        "datasets": [about],
        "corpora": corpus_rows(corpus, words),
        "targets": words,
    }


def _run(
    plan: Plan,
    dataset: Dataset,
    corpus: SplitCorpus,
    targets: dict[str, str],
    seed: int,
) -> tuple[Row, list[Row]]:
    started, gold = time.perf_counter(), dataset.gold
    try:
        spellings = list(dict.fromkeys(targets.values()))
        outcome = run(plan, corpus, spellings, seed=seed, jobs=cores())
        seconds = time.perf_counter() - started
        if not outcome.table["score"].count():
            raise SemasiaError(f"No target could be scored. {' '.join(outcome.job.notes)}")
        names = pl.DataFrame({"word": list(targets), "spelling": list(targets.values())})
        table = names.join(
            outcome.table.rename({"word": "spelling"}), "spelling", maintain_order="left"
        )
        evaluation = metrics.evaluate(table_answers(table), gold, seed)
    except SemasiaError as error:
        return {"recipe": plan.name, "status": str(error)}, []
    warn(f"{dataset.name}, {plan.name}: {note}" for note in outcome.job.notes)
    result = {"recipe": plan.name, "status": OK, "signature": signature(plan, outcome)}
    figures = {"anisotropy": anisotropy(outcome), "seconds": seconds}
    predictions = [
        {
            "recipe": plan.name,
            **row,
            "gold_score": (gold.scores or {}).get(row["word"]),
            "gold_changed": None
            if (label := (gold.labels or {}).get(row["word"])) is None
            else int(label),
        }
        for row in table.select("word", "score", "changed", "status").to_dicts()
    ]
    return {**result, **figures, **result_row(table, evaluation, gold)}, predictions
