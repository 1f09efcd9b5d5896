"""A word's senses, as plain data. Lists by period follow the order of the result's periods."""

from dataclasses import dataclass, field
from typing import Literal

from semasia.corpus.periods.quotations import Quotation, unseen

Fate = Literal["gained", "lost", "grew", "shrank", "kept", "uncertain"]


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
    """The sampled uses per period that the shares rest on."""
    documents: list[int]
    """How many documents those come from."""
    typical: list[Quotation]
    """Its most typical uses in the periods that have it, by date."""
    earliest: Quotation | None
    """The first use that clearly belongs to it; None where the texts have no dates.

    An encoder reads only the sample, so with that basis it is the first of the sampled uses.
    """
    carried_by: list[str] = field(default_factory=list)
    """If it was gained, the words used most like it before; if lost, those used so afterwards."""

    @property
    def typical_after_earliest(self) -> list[Quotation]:
        """`typical`, for showing beside `earliest`."""
        return unseen(self.typical, {self.earliest.wording} if self.earliest else set())


@dataclass(frozen=True)
class UseMap:
    """Sampled uses in a plane, like ones close together: four lists with an entry per use."""

    x: list[float]
    """From -1 to 1, as is `y`."""
    y: list[float]
    sense: list[int]
    """An index into the word's senses."""
    period: list[int]
    """An index into the periods."""


@dataclass(frozen=True)
class Senses:
    """All the senses of one word."""

    senses: list[Sense]
    """Commonest first; a word with one sense has one."""
    map: UseMap
    basis: Literal["contexts", "encoder"]
    """Whether uses were compared by the words around them or by an encoder's vectors."""
    unclear: list[int] = field(default_factory=list)
    """Per period, the sampled uses that lie between senses or are one writer's habit."""
