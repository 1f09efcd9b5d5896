"""A recipe with the user's settings applied and every value checked, before any work starts."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

from semasia.engine.recipe import CONFIRM, SCREEN, SECOND_RECIPES, STAGES, Part, Recipe
from semasia.engine.registry import (
    PARTS,
    Positive,
    RegisteredPart,
    Trait,
    Traits,
    Whole,
    find_recipe,
    load_installed_parts,
)
from semasia.support.errors import SemasiaError, require, unknown

_USUAL = {SCREEN: Part("discover", words=150), CONFIRM: Part("contextual", words=20)}


def run_settings(
    *,
    seeds: Positive = 1,
    min_uses: Positive = 1,
    vocabulary_min_uses: Positive = 1,
    copies: Literal["keep", "once"] = "keep",
    names: Literal["keep", "aside"] = "keep",
) -> None:
    """Average the scores of `seeds` seeds; score words with `min_uses` uses in every period.

    Words that are not targets need `vocabulary_min_uses` as well, unless hardly any have them.
    Reprints and repeated passages count `once` or are kept. A word that is a name in some uses is
    judged on the others if `names` are set `aside`.
    """


class Step(NamedTuple):
    """A part with all its settings."""

    stage: str
    name: str
    part: RegisteredPart
    settings: dict[str, Any]

    @property
    def takes(self) -> Sequence[Trait]:
        """The traits that its input must have."""
        return self._traits(self.part.takes)

    @property
    def gives(self) -> Sequence[Trait] | None:
        """The traits of its output, if the part declares them."""
        return None if self.part.gives is None else self._traits(self.part.gives)

    def __call__(self, job: Any, *inputs: Any) -> Any:
        self.check_input(*inputs[:1])
        return self.part(job, *inputs, **self.settings)

    def check_input(self, given: Any = None) -> None:
        """What an outside part gives may be known only now."""
        for trait in self.takes:
            if not trait.holds(given):
                raise self.lacks(trait, "the part before it")

    def lacks(self, trait: Trait, giver: str) -> SemasiaError:
        """The error for an input that lacks `trait`."""
        return SemasiaError(
            f"The {self.stage} {self.name} needs {trait.name}, which {giver} does not give. "
            + trait.remedy
        )

    def _traits(self, declared: Traits) -> Sequence[Trait]:
        return declared(self.settings) if callable(declared) else declared


class SecondPlan(NamedTuple):
    """Another recipe, which chooses so many words to score, or scores so many again."""

    plan: "Plan"
    words: int


@dataclass(frozen=True)
class Plan:
    """What the runner runs."""

    name: str
    recipe: Recipe
    steps: dict[str, Step]
    run: dict[str, Any]
    screen: SecondPlan | None = None
    confirm: SecondPlan | None = None

    @property
    def second_plans(self) -> dict[str, SecondPlan]:
        """By stage."""
        return {stage: found for stage in SECOND_RECIPES if (found := getattr(self, stage))}

    @property
    def settings(self) -> dict[str, Any]:
        """Every choice, named as `--set` takes it."""
        flat: dict[str, Any] = {}
        for stage, step in self.steps.items():
            flat[stage] = step.name
            flat |= {f"{stage}.{key}": value for key, value in step.settings.items()}
        for stage, (plan, words) in self.second_plans.items():
            flat[stage] = plan.name
            flat |= {f"{stage}.{k}": v for k, v in {"words": words, **plan.settings}.items()}
        return flat | {f"run.{key}": value for key, value in self.run.items()}

    def check(self, *, control: str | None = None, unit: str | None = None, seed: int = 0) -> None:
        """Refuse parts that do not fit together, and options that this plan would ignore."""
        given: Sequence[Trait] | None = ()
        giver = "this recipe"
        for step in self.steps.values():
            for trait in step.takes:
                if given is not None and trait not in given:
                    raise step.lacks(trait, giver)
            given, giver = step.gives, f"the {step.stage} {step.name}"
        heeded = {option for step in self.steps.values() for option in step.part.options}
        for option, field in (("control", control), ("unit", unit)):
            if field is not None and option not in heeded:
                raise SemasiaError(f"Recipe {self.name} has no --{option}. Use --recipe discover.")
        if seed < 0:
            raise SemasiaError("The seed must be 0 or more.")
        for stage, second in self.second_plans.items():
            second.plan.check()
            if "encoder" in second.plan.steps:
                require("encoders", "torch", "transformers", purpose=f"The {stage} stage")

    def for_timeline(self) -> "Plan":
        """The stages that run on more than two periods; refuses a plan that cannot."""
        measure = self.steps["measure"]
        if measure.part.over_time is None:
            advice = "Use the default recipe or one with word vectors, such as change-point."
            if "space" in self.steps and "senses" not in self.steps:
                advice = "Add --set measure=cosine, or use --recipe change-point."
            raise SemasiaError(
                f"The measure {measure.name} of {self.name} compares two periods only, so it "
                f"cannot make a timeline. {advice}"
            )
        if self.run["seeds"] > 1:
            raise SemasiaError("A timeline does not average over seeds. Run it once per --seed.")
        for stage in self.second_plans:
            raise SemasiaError(f"A timeline has no {stage} stage. Add --set {stage}.words=0.")
        if not measure.part.over_time.decides:
            return self
        return replace(self, steps={k: step for k, step in self.steps.items() if k != "decision"})


def make_plan(name: str, recipe: Recipe, changes: Mapping[str, Any] | None = None) -> Plan:
    """Apply changes such as `{"space.dim": "100"}`, or `{"decision": "top"}` to swap a part."""
    load_installed_parts()
    changes = {key.strip().lower(): value for key, value in (changes or {}).items()}
    second = [_second_plan(stage, recipe, changes) for stage in SECOND_RECIPES]
    parts = recipe.parts
    for stage in STAGES:
        if stage in changes and (swap := str(changes.pop(stage))) != getattr(
            parts.get(stage), "name", None
        ):
            parts[stage] = Part(swap)
    parts = {stage: parts[stage] for stage in STAGES if stage in parts}
    if "space" in parts and "encoder" in parts:
        raise SemasiaError(f"Recipe {name} has both a space and an encoder. Keep one of them.")

    functions: dict[str, Callable[..., Any]] = {}
    for stage, part in parts.items():
        if part.name not in PARTS[stage]:
            raise unknown(stage, part.name, PARTS[stage])
        functions[stage] = PARTS[stage][part.name].function
    functions["run"] = run_settings
    chosen = {stage: part.settings for stage, part in parts.items()} | {"run": dict(recipe.run)}
    given = {f"{stage}.{key}": value for stage in chosen for key, value in chosen[stage].items()}
    given |= {key.replace("-", "_"): value for key, value in changes.items()}

    known = [f"{stage}.{key}" for stage in functions for key in _defaults(functions[stage])]
    for key in given:
        if key not in known:
            raise unknown(f"setting of {name}", key, known)
    settings = {stage: _checked(stage, function, given) for stage, function in functions.items()}
    steps = {s: Step(s, p.name, PARTS[s][p.name], settings[s]) for s, p in parts.items()}
    return Plan(name, recipe, steps, settings["run"], *second)


def _second_plan(stage: str, recipe: Recipe, changes: dict[str, Any]) -> SecondPlan | None:
    """That of the stage screen or confirm, if asked for. Takes its settings out of `changes`."""
    prefix, own = f"{stage}.", getattr(recipe, stage)
    if not (own or stage in changes or f"{prefix}words" in changes):
        return None
    part = own or _USUAL[stage]
    name = str(changes.pop(stage, part.name))
    settings = {k: v for k, v in part.settings.items() if name == part.name or k == "words"}
    settings |= {k.removeprefix(prefix): changes.pop(k) for k in [*changes] if k.startswith(prefix)}
    words = settings.pop("words", _USUAL[stage].settings["words"])
    if not (words := _convert(f"{prefix}words", words, Whole)):
        return None
    name, second = find_recipe(name)
    if second.confirm or any(key.partition(".")[0] in SECOND_RECIPES for key in settings):
        raise SemasiaError(f"The recipe {name} of the {stage} stage names a third. Remove that.")
    return SecondPlan(make_plan(name, replace(second, screen=None), settings), words)


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


def _checked(stage: str, function: Callable[..., Any], given: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(function, include_extras=True)
    settings = {}
    for key, default in _defaults(function).items():
        name = f"{stage}.{key}"
        if name in given:
            settings[key] = _convert(name, given[name], hints.get(key, type(default)))
        elif default is inspect.Parameter.empty:
            raise SemasiaError(f"This recipe needs a value for {name}. Add --set {name}=VALUE.")
        else:
            settings[key] = default
    return settings


def _convert(name: str, value: Any, kind: Any) -> Any:
    if isinstance(value, str):
        value = value.strip()
        if any(get_origin(option) in (tuple, list) for option in (kind, *get_args(kind))):
            value = [item.strip() for item in value.strip("[]()").split(",") if item.strip()]
        elif value.startswith(".") and value[1:].isdecimal():
            value = "0" + value
    try:
        # Paths and NumPy numbers from Python callers become plain values first.
        plain = msgspec.to_builtins(
            value, enc_hook=lambda v: v.item() if hasattr(v, "item") else str(v)
        )
        converted = msgspec.convert(plain, kind, strict=False)
    except msgspec.ValidationError as error:
        raise SemasiaError(f"{name} cannot be '{value}'. {error}.".replace("`", "")) from error
    if isinstance(converted, float) and not math.isfinite(converted):
        raise SemasiaError(f"{name} cannot be '{value}'. Give a finite number.")
    return converted
