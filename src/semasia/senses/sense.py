"""A word's senses, as plain data. Lists by period follow the order of the result's periods."""

from dataclasses import dataclass, field, replace
from typing import Literal

from semasia.corpus.periods.quotations import Quotation, unseen

Fate = Literal["gained", "lost", "grew", "shrank", "kept", "uncertain"]
Origin = Literal["model", "dictionary", "people"]

QUOTATIONS = 4
"""Of a sense, shared out among its periods."""


@dataclass(frozen=True)
class Sense:
    """One group of uses."""

    labels: list[str]
    """The context words that set it apart, strongest first."""
    fate: Fate
    """From before the word's change to after it; `uncertain` if it is missing on one side, but
    too rare on the other to say that this is more than chance."""
    shares: list[float]
    """Its share of each period's clear uses; 0 where the period has none."""
    uses: list[int]
    """Its uses per period."""
    documents: list[int]
    """How many documents those come from."""
    typical: list[Quotation]
    """Its most typical uses in the periods that have it, by date."""
    earliest: Quotation | None
    """The first use that surely has it; None where the texts have no dates."""
    carried_by: list[str] = field(default_factory=list)
    """If it was gained, the words used most like it before; if lost, those used so afterwards."""
    id: str = ""
    """The dictionary's id, or else a number."""
    origin: Origin = "model"
    """Who says that the word has this sense."""
    name: str = ""
    """What people have called it."""
    gloss: str = ""
    """The dictionary's."""
    synonyms: list[str] = field(default_factory=list)
    """Words that are used as it is, and so might stand in its place."""
    construction: str = ""
    """The phrase that is most typical of it, as the texts spell it."""
    low: list[float] = field(default_factory=list)
    """With `high`, the 95% interval of each share."""
    high: list[float] = field(default_factory=list)
    latest: Quotation | None = None
    """The last use that surely has it."""
    doubtful: list[Quotation] = field(default_factory=list)
    """Uses that may have it too, from before `earliest` and, if it was lost, after `latest`."""
    by_people: int = 0
    """How many of its uses people have labelled."""
    merged: bool = False
    """Whether people made it of several."""

    @property
    def title(self) -> str:
        """Its name, or its gloss, or else a description."""
        like = "like " + ", ".join(self.synonyms[:3]) if self.synonyms else ""
        phrase = f"“{self.construction}”" if self.construction else ""
        near = "near " + ", ".join(self.labels[:3]) if self.labels and not (like and phrase) else ""
        described = "; ".join(filter(None, (phrase, like, near)))
        return self.name or self.gloss or described or "no typical context"

    @property
    def typical_after_earliest(self) -> list[Quotation]:
        """`typical`, for showing beside `earliest`."""
        return unseen(self.typical, {self.earliest.wording} if self.earliest else set())


@dataclass(frozen=True)
class UseMap:
    """Sampled uses in a plane, like ones close together: lists with an entry per use."""

    x: list[float]
    """From -1 to 1, as is `y`."""
    y: list[float]
    sense: list[int]
    """An index into the word's senses."""
    period: list[int]
    """An index into the periods."""
    use: list[int] = field(default_factory=list)
    """Its place among the uses that were read, which go by period and then by date."""


@dataclass(frozen=True)
class Senses:
    """All the senses of one word."""

    senses: list[Sense]
    """Commonest first; a word with one sense has one."""
    map: UseMap
    basis: Literal["contexts", "encoder"]
    """Whether uses were compared by the words around them or by an encoder's vectors."""
    unclear: list[int] = field(default_factory=list)
    """Per period, the uses that lie between senses, far from all, or are one writer's habit."""
    complete: bool = False
    """Whether every use was read, and not only a sample."""
    unattested: dict[str, str] = field(default_factory=dict)
    """The glosses of the dictionary's senses that no use has, by id."""
    lack: float | None = None
    """With a dictionary, higher the surer it is that the word has a sense that is not listed."""

    @property
    def numbers(self) -> list[str]:
        """A short label for each sense: its id where all ids are numbers, and else its place."""
        ids = [sense.id for sense in self.senses]
        return ids if all(map(str.isdecimal, ids)) else [str(n + 1) for n in range(len(ids))]

    def __post_init__(self) -> None:
        # The earliest results have no ids.
        self.senses[:] = [
            s if s.id else replace(s, id=str(n)) for n, s in enumerate(self.senses, 1)
        ]
