"""Recipes in the terminal."""

import inspect
from typing import Any

import polars as pl
from rich.text import Text

from semasia.engine.plan import Plan, SecondPlan, run_settings
from semasia.engine.recipe import SCREEN
from semasia.report.layout import grid


def catalogue_view(recipes: pl.DataFrame) -> list[Any]:
    """A line per recipe."""
    table = grid("recipe", "what it does")
    table.columns[0].no_wrap = True
    for name, summary in recipes.select("recipe", "summary").iter_rows():
        table.add_row(name, summary)
    return [table, "", "`semasia recipes NAME` shows a recipe's parts, settings and source."]


def plan_view(plan: Plan) -> list[Any]:
    """Each part with its settings, then the citation and departures."""
    table = grid("stage", "part", "settings", "what it does")
    for column in table.columns[:3]:
        column.no_wrap = True
    rows = [(s.stage, s.name, s.part.function, s.settings) for s in plan.steps.values()]
    for stage, (second, words) in plan.second_plans.items():
        row = stage, second.name, SecondPlan, {"words": words}
        rows.insert(0 if stage == SCREEN else len(rows), row)
    for stage, name, function, settings in [*rows, ("run", "", run_settings, plan.run)]:
        about = (inspect.getdoc(function) or "").partition("\n\n")[0].replace("\n", " ")
        table.add_row(
            stage, name, "\n".join(f"{stage}.{k}={v}" for k, v in settings.items()), about
        )
    notes = {"Cites": plan.recipe.cites, "Departs": plan.recipe.departs}
    return [
        Text.assemble((plan.name, "bold"), f": {plan.recipe.summary}"),
        "",
        table,
        "",
        *(f"{label}: {text}" for label, text in notes.items() if text),
        "Change a setting with --set STAGE.KEY=VALUE, or a part with --set STAGE=PART.",
    ]
