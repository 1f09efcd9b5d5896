"""All that the reference takes from semasia's internal modules."""

import inspect
from typing import get_type_hints

import typer

from semasia.cli import app
from semasia.engine import registry
from semasia.engine.plan import make_plan, run_settings
from semasia.methods import RECIPES

__all__ = ["COMMANDS", "CONFIRM", "PARTS", "RECIPES", "needs_of", "run_settings", "settings_of"]

COMMANDS = typer.main.get_command(app).commands
PARTS = {
    stage: {name: part.function for name, part in parts.items() if part.built_in}
    for stage, parts in registry.PARTS.items()
}
"""The function of each of semasia's own parts, by stage and name."""

_confirming = make_plan("discover", RECIPES["discover"], {"confirm.words": 1}).confirm.plan.name
_confirmed = make_plan("discover", RECIPES["discover"], {"confirm": _confirming}).confirm.words
CONFIRM = {"recipe": _confirming, "words": _confirmed}
"""The defaults of the confirm stage."""


def settings_of(function):
    """The name, type and default of each of a part's settings."""
    hints = get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, hints[p.name], p.default) for p in parameters if p.kind is p.KEYWORD_ONLY]


def needs_of(stage, name):
    """What a part needs from the stage before it, in words, with its default settings."""
    part = registry.PARTS[stage][name]
    defaults = {key: default for key, _, default in settings_of(part.function)}
    traits = part.takes(defaults) if callable(part.takes) else part.takes
    return list(dict.fromkeys(trait.name for trait in traits))
