"""All that the reference takes from semasia's internal modules."""

import inspect
from typing import get_type_hints

import typer

import semasia.recipes.parts  # noqa: F401 (registers the parts)
from semasia.cli import app
from semasia.recipes.catalogue import RECIPES
from semasia.recipes.plan import run_settings
from semasia.recipes.registry import PARTS

__all__ = ["COMMANDS", "PARTS", "RECIPES", "run_settings", "settings_of"]

COMMANDS = typer.main.get_command(app).commands


def settings_of(part):
    """The name, type and default of each of a part's settings."""
    hints = get_type_hints(part, include_extras=True)
    parameters = inspect.signature(part).parameters.values()
    return [(p.name, hints[p.name], p.default) for p in parameters if p.kind is p.KEYWORD_ONLY]
