"""The benchmark tables in the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from semasia.benchmark.rows import THIN
from semasia.benchmark.tables import BenchTables
from semasia.engine.job import OK
from semasia.report.layout import figure, grid, plain


def bench_view(bench: BenchTables) -> list[Any]:
    """Results first, then what helps to read them."""
    ran = bench.results.filter(status=OK)
    view = [*_results(bench, ran), *_means(ran), *_tests(bench.tests), *_scores(ran)]
    view += _corpora(bench)
    failed = bench.results.filter(pl.col("status") != OK).select("recipe", "dataset", "status")
    if failed.height:
        view += ["Not run", *(plain(f"{r} on {d}: {why}") for r, d, why in failed.rows()), ""]
    return view[:-1]


def _section(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[Any]], *notes: str, names: int = 2
) -> list[Any]:
    """The first `names` columns are text, and the others figures."""
    table = grid(*headers, numbers=tuple(headers[names:]))
    for row in rows:
        table.add_row(*map(_cell, row))
    return [title, table, *notes, ""] if table.row_count else []


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return plain(value)
    return f"{value:,}" if isinstance(value, int) else figure(value)


def _interval(row: dict[str, Any], metric: str) -> str:
    low, high = row[f"{metric}_low"], row[f"{metric}_high"]
    return "" if low is None else f"{low:.2f} to {high:.2f}"


def _results(bench: BenchTables, ran: pl.DataFrame) -> list[Any]:
    rows: list[Sequence[Any]] = []
    for name, majority in bench.datasets.select("dataset", "majority_accuracy").rows():
        for row in bench.results.filter(dataset=name).to_dicts():
            if row["status"] != OK:
                rows.append((name, row["recipe"], "not run"))
                continue
            t = row["oracle_t"]
            oracle = "" if t is None else f"{row['oracle_accuracy']:.3f} (t={t:.1f})"
            accuracy = row["accuracy"], _interval(row, "accuracy")
            spearman = row["spearman"], _interval(row, "spearman")
            rows.append((name, row["recipe"], *accuracy, *spearman, oracle))
        if majority is not None:
            rows.append((name, "(majority class)", majority))
        for _, system, accuracy, spearman in bench.published.filter(dataset=name).rows():
            rows.append((name, f"(published: {system})", accuracy, "", spearman))
    notes = []
    if ran["oracle_t"].count():
        notes.append("Oracle: the best threshold, tuned on the gold labels, so an upper bound.")
    if bench.published.height:
        notes.append("Published figures are on the task's full corpora; compare only if these are.")
    headers = (
        "dataset",
        "recipe",
        "accuracy",
        "95% interval",
        "Spearman",
        "95% interval",
        "oracle",
    )
    return _section("Results", headers, rows, *notes)


def _means(ran: pl.DataFrame) -> list[Any]:
    if ran["dataset"].n_unique() < 2:
        return []
    means = ran.group_by("recipe", maintain_order=True).agg(
        pl.len(), pl.mean("accuracy"), pl.mean("spearman")
    )
    return _section("Means", ("recipe", "datasets", "accuracy", "Spearman"), means.rows(), names=1)


def _tests(tests: pl.DataFrame) -> list[Any]:
    headers = (
        "systems",
        "metric",
        "pairs",
        "difference",
        "t",
        "p, two-sided",
        "one-sided",
        "published",
    )
    rows = ((f"{first} - {second}", *rest) for first, second, *rest in tests.rows())
    note = "One-sided p is in the direction found. The published p (You 2021) is one-sided."
    return _section("Paired t-tests", headers, rows, note)


def _scores(ran: pl.DataFrame) -> list[Any]:
    columns = {
        "dataset": "dataset",
        "recipe": "recipe",
        "scored": "scored",
        "score_mean": "mean",
        "score_sd": "SD",
        "anisotropy": "anisotropy",
        "share_changed": "changed",
        "share_stable": "stable",
        **{cell: cell.upper() for cell in ("tp", "fp", "fn", "tn")},
    }
    rows = ran.with_columns(share_stable=1 - pl.col("share_changed")).select(*columns).rows()
    note = "Anisotropy: the mean cosine between different targets."
    return _section("Scores and confusion matrices", list(columns.values()), rows, note)


def _corpora(bench: BenchTables) -> list[Any]:
    thin = [f"under_{size}" for size in THIN]
    sizes = bench.corpora.drop(thin).with_columns(
        pl.col("ttr").map_elements("{:.1f}".format, pl.String)
    )
    headers = ("dataset", "period", "layer", "tokens", "types", "types per 1,000")
    per_period = bench.corpora.unique(["dataset", "period"], keep="first", maintain_order=True)
    rows = []
    for row in bench.datasets.to_dicts():
        name = row["dataset"]
        periods, words = per_period.filter(dataset=name), bench.targets.filter(dataset=name)
        thin_counts = (" / ".join(map(str, periods[column])) for column in thin)
        forms = " / ".join(
            f"{mean:.1f}" for mean in words.select("forms_1", "forms_2").mean().row(0)
        )
        classes = row["targets"], row["changed"], row["stable"]
        rows.append((name, row["lang"], *classes, *thin_counts, forms, row["fewer_forms_later"]))
    about = ("dataset", "lang", "targets", "changed", "stable", *(f"< {size}" for size in THIN))
    note = "< N: targets in fewer than N sentences, earlier / later. Forms: the mean per target."
    return [
        *_section("Corpora", headers, sizes.rows(), names=3),
        *_section("Targets", (*about, "forms", "fewer forms later"), rows, note),
    ]
