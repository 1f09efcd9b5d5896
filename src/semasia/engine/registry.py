"""Parts and recipes by name. Importing `semasia.methods` fills both tables.

A part is a function whose keyword-only arguments are its settings, each with a type and a default:

    space, encoder                   (job) -> representation
    postprocess, alignment, senses   (job, representation) -> representation
    measure                          (job, representation, words) -> Scores
    decision                         (job, scores, measure) -> 1, 0 or NaN for each of job.words
    kind                             (job, representation, scores, labels) -> columns

A recipe with no space or encoder hands its measure None as the representation.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta

from semasia.engine.recipe import STAGES, Recipe, read_recipe
from semasia.support.errors import SemasiaError, unknown

Function = TypeVar("Function", bound=Callable[..., Any])

Positive = Annotated[int, Meta(ge=1)]
Whole = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
NonNegative = Annotated[float, Meta(ge=0)]


class Trait(NamedTuple):
    """Something that one part gives and another takes, such as aligned vectors."""

    name: str
    remedy: str
    """What to tell a user whose recipe lacks it."""
    holds: Callable[[Any], bool]
    """Whether a representation, or a measure's `Scores`, has this trait."""


Traits = Sequence[Trait] | Callable[[Mapping[str, Any]], Sequence[Trait]]
"""A list of traits, or a function that finds it from the part's settings."""


class OverTime(NamedTuple):
    """How a measure follows words through more than two periods."""

    test: str
    """The name of its test for a change point, for the signature."""
    function: Callable[..., Any]
    """Called as the measure is; returns `TimelineScores`."""
    decides: bool = False
    """Whether its test labels the words, in place of the recipe's decision."""
    needs_full_periods: bool = False
    """Whether periods with very little text are left out of the representation."""


@dataclass(frozen=True)
class RegisteredPart:
    """A part's function and what it declares."""

    function: Callable[..., Any]
    takes: Traits = ()
    """Its input must have all these traits."""
    gives: Traits | None = ()
    """Every trait of its output. None if that shows only when it runs."""
    options: tuple[str, ...] = ()
    """Which of `job.control` and `job.unit` it acts on; other recipes refuse those options."""
    over_time: OverTime | None = None
    built_in: bool = True

    def __call__(self, *inputs: Any, **settings: Any) -> Any:
        return self.function(*inputs, **settings)

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        """Makes `inspect.signature` show the part's settings."""
        return self.function


PARTS: dict[str, dict[str, RegisteredPart]] = {stage: {} for stage in STAGES}
RECIPES: dict[str, Recipe] = {}


def part(
    stage: str,
    name: str,
    *,
    takes: Traits = (),
    gives: Traits = (),
    options: tuple[str, ...] = (),
    over_time: OverTime | None = None,
) -> Callable[[Function], Function]:
    """A decorator that registers one of semasia's own parts."""

    def add(function: Function) -> Function:
        PARTS[stage][name] = RegisteredPart(function, takes, gives, options, over_time)
        return function

    return add


def outside_parts() -> set[str]:
    """The names of the parts that users registered."""
    return {name for parts in PARTS.values() for name in parts if not parts[name].built_in}


@cache
def load_installed_parts() -> None:
    """Import the modules that installed packages list under the entry point `semasia.parts`."""
    for point in metadata.entry_points(group="semasia.parts"):
        try:
            point.load()
        except Exception as error:
            raise SemasiaError(
                f"The installed parts '{point.name}' ({point.value}) cannot be loaded: {error}. "
                "Mend or uninstall their package."
            ) from error


def find_recipe(recipe: str | PathLike[str] | Recipe) -> tuple[str, Recipe]:
    """The name and recipe for a name, a TOML file or a recipe."""
    if isinstance(recipe, Recipe):
        return "custom", recipe
    if isinstance(recipe, PathLike) or recipe.lower().endswith(".toml"):
        return Path(recipe).name, read_recipe(Path(recipe), _built_in)
    return recipe.strip().lower(), _built_in(recipe)


def _built_in(name: str) -> Recipe:
    if name.strip().lower() not in RECIPES:
        raise unknown("recipe", name, RECIPES)
    return RECIPES[name.strip().lower()]
