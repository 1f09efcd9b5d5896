"""From texts to a saved result, with the command that does the same."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Literal

import msgspec

import semasia
from semasia.api.read import read_sources
from semasia.corpus.periods.selection import select
from semasia.corpus.text.lemmas import languages
from semasia.report.html.page import fragment
from semasia.results import folder
from semasia.support.errors import SemasiaError
from semasia.support.folders import check_output


class Choices(msgspec.Struct):
    kind: Literal["compare", "timeline"] = "compare"
    periods: str = ""
    every: int | None = None
    lang: str = ""
    recipe: Literal["discover", "meaning", "meaning-fast"] = "discover"

    @property
    def options(self) -> dict[str, Any]:
        """Named as both the flags and the arguments are."""
        own: dict[str, Any] = {"every": self.every}
        if self.kind == "compare":
            own = {"periods": self.periods, "recipe": self.recipe != "discover" and self.recipe}
        return {name: value for name, value in (own | {"lang": self.lang}).items() if value}


@dataclass(frozen=True)
class Start:
    sources: Sequence[Path]
    reading: Mapping[str, Any]
    out: Path | None = None
    dictionary: str | None = None

    def overview(self) -> str:
        """What was read, and the form."""
        found = semasia.inspect(*self.sources, **self.reading)
        corpora = read_sources(self.sources, None, self.reading)
        try:
            selection = select(corpora, None)
            periods = list(selection.periods)
        except SemasiaError:
            periods = []
        by_source = len(corpora) == 2 and not self.reading.get("period_field")
        return fragment(
            "read.html",
            summary=found.summary,
            findings=[
                finding for finding in found.findings if finding.kind != "periods" or not periods
            ],
            periods=periods[:2] if len(periods) > 1 and not by_source else [],
            by_source=by_source,
            languages=sorted(languages()),
        )

    def command(self, choices: Choices) -> str:
        words = ["semasia", choices.kind, *map(str, self.sources)]
        for name, value in {**self.reading, **choices.options, "out": self._place()}.items():
            for item in value if isinstance(value, list) else [value]:
                words += [f"--{name.replace('_', '-')}", *[str(item)] * (item is not True)]
        return shlex.join(words)

    def run(self, choices: Choices) -> Path:
        place, is_timeline = self._place(), choices.kind == "timeline"
        check_output(place, folder.is_timeline if is_timeline else folder.is_result)
        make: Any = semasia.timeline if is_timeline else semasia.compare
        make(*self.sources, **choices.options, **self.reading).save(place)
        return place

    def _place(self) -> Path:
        """A new folder, beside the texts and not among them."""
        if self.out:
            return self.out
        first = self.sources[0].resolve()
        is_inside = any(Path.cwd().is_relative_to(source.resolve()) for source in self.sources)
        stem = (first.parent if is_inside else Path()) / f"{first.name.partition('.')[0]}-result"
        names = (Path(f"{stem}-{number}") if number > 1 else stem for number in count(1))
        return next(name for name in names if not name.exists())
