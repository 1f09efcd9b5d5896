"""A recipe: a named choice of parts and settings, as data, written in Python or in TOML."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from semasia.support.errors import SemasiaError, unknown

REPRESENTING = ("space", "encoder", "postprocess", "alignment", "senses")
STAGES = (*REPRESENTING, "measure", "decision", "kind")
"""Those that have parts, in the order in which they run."""
SCREEN, CONFIRM = SECOND_RECIPES = "screen", "confirm"
"""The first and the last stage, which each name a whole recipe in place of a part."""

FORMAT = 1
_TEXTS = ("summary", "cites", "departs")
_TABLES = (*STAGES, *SECOND_RECIPES, "run")
_MOST_BYTES = 1 << 20


@dataclass(init=False)
class Part:
    """A registered part by name, with the settings that differ from its defaults."""

    name: str
    settings: dict[str, Any]

    def __init__(self, name: str, /, **settings: Any) -> None:
        self.name, self.settings = name, settings


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Parts by stage. Only `measure` is required; without `decision`, words are only ranked."""

    summary: str = ""
    screen: Part | None = None
    """With no targets, a quicker recipe chooses the words: `Part("discover", words=150)`."""
    space: Part | None = None
    encoder: Part | None = None
    postprocess: Part | None = None
    alignment: Part | None = None
    senses: Part | None = None
    measure: Part
    decision: Part | None = None
    kind: Part | None = None
    confirm: Part | None = None
    """A recipe that scores the leading words again: `Part("contextual", words=20)`."""
    run: Mapping[str, Any] = field(default_factory=dict)
    """Settings of the runner itself: see `plan.run_settings`."""
    cites: str = ""
    departs: str = ""
    """Where this differs from the cited work, or fills in what that leaves open."""

    @property
    def parts(self) -> dict[str, Part]:
        """The stages that are used, in order."""
        return {stage: part for stage in STAGES if (part := getattr(self, stage))}


def read_recipe(path: Path, built_in: Callable[[str], Recipe]) -> Recipe:
    """A table per stage, with `part = "NAME"` and settings; `base = "RECIPE"` starts from one."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise SemasiaError(f"{path} is over 1 MB, so it is no recipe. Check the file name.")
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SemasiaError(f"Cannot open the recipe {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise SemasiaError(f"{path} is not TOML in UTF-8: {error}. Mend and save it.") from error

    if data.pop("format", FORMAT) != FORMAT:
        raise SemasiaError(f"{path} is not of recipe format {FORMAT}. Upgrade semasia to read it.")
    base = built_in(str(data.pop("base"))) if "base" in data else None
    fields: dict[str, Any] = {key: str(data.pop(key)) for key in _TEXTS if key in data}
    for key, table in data.items():
        if key not in _TABLES:
            raise unknown(f"key in {path.name}", key, (*_TABLES, "base", "format", *_TEXTS))
        settings = dict(table) if isinstance(table, dict) else {"part": table}
        if key in SECOND_RECIPES:
            settings = _dotted(settings)
        if key == "run":
            fields[key] = {**(base.run if base else {}), **settings}
            continue
        inherited = getattr(base, key, None)
        name = settings.pop("part", inherited.name if inherited else None)
        if not isinstance(name, str):
            raise SemasiaError(f'[{key}] in {path} names no part. Add a line: part = "NAME"')
        kept = inherited.settings if inherited and inherited.name == name else {}
        fields[key] = Part(name, **{**kept, **settings})
    if base:
        return replace(
            base, **{"departs": f"{base.departs} Changed in {path.name}.".strip(), **fields}
        )
    if "measure" not in fields:
        raise SemasiaError(f'{path} has no measure. Add [measure] with a part, or base = "RECIPE".')
    return Recipe(**fields)


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `encoder.uses = 50` as a table within the table.

    >>> _dotted({"words": 5, "encoder": {"uses": 50}})
    {'words': 5, 'encoder.uses': 50}
    """
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = value if isinstance(value, dict) else {"part": value}
        flat |= {key if name == "part" else f"{key}.{name}": v for name, v in inner.items()}
    return flat
