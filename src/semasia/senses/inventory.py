"""A word's senses, as groups of sampled uses by which any other use can be judged."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semasia.senses.sample import Sample
from semasia.senses.sense import Origin

CLEAR = 2 / 3
"""With less belief in its likeliest sense, a use is unclear."""

_ROUNDS = 6
_UNSEEN = 0.5  # uses, in a period where a group has none
_UNATTESTED = 0.03  # the same for a dictionary's senses, most of which no one corpus has
_FEW = 2.0  # uses; a smaller group says little about where its sense lies


class Heading(NamedTuple):
    """What a sense is called."""

    id: str
    origin: Origin = "model"
    gloss: str = ""
    name: str = ""
    listed: tuple[str, ...] = ()
    """The dictionary's senses that it stands for."""
    key: str = ""
    """Its id among the corrections, if it has any."""
    merged: bool = False
    """Whether people made it of several."""


@dataclass(frozen=True, eq=False)
class Inventory:
    """A sense has one group, or several if people merged or added to it."""

    sample: Sample
    headings: list[Heading]
    owners: np.ndarray
    """The heading of each group."""
    beliefs: np.ndarray
    """(uses, groups). A row adds up to 1, or to 0 for a use that is only one writer's habit."""
    sharpness: float
    """The log odds that one unit of cosine with a group is worth."""
    dated: bool = False
    """Whether a group's share of a period bears on that period's uses."""
    described: np.ndarray | None = None
    """(groups, dimensions + 1): the log odds that a dictionary gives, as weights and a constant."""
    lack: float | None = None
    """How badly the worst-fitting uses fit the dictionary; over 0 they are a sense of their own."""

    @cached_property
    def _geometry(self) -> tuple[np.ndarray, np.ndarray]:
        return self.sample.fits(self.beliefs)

    def fits(self, vectors: np.ndarray | None = None) -> np.ndarray:
        """Cosines with each group, for other uses or else for the sample's own."""
        return self._geometry[0] if vectors is None else vectors @ self._geometry[1].T

    def odds(self, periods: np.ndarray, vectors: np.ndarray | None = None) -> np.ndarray:
        """The log odds of each group, likewise."""
        fits, own = self.fits(vectors), vectors is None
        if self.described is None:
            in_period = periods[:, None] == self.sample.periods if self.dated else None
            sizes = self.beliefs.sum(axis=0) if in_period is None else in_period @ self.beliefs
            return self.sharpness * fits + np.log(sizes + _UNSEEN)
        vectors = self.sample.vectors if vectors is None else vectors
        sizes = np.maximum(self.beliefs.sum(axis=0) - (self.beliefs if own else 0), 0)
        usual = np.median(self.fits()[np.arange(len(self.beliefs)), self.beliefs.argmax(axis=1)])
        learned = (fits * sizes + usual * _FEW) / (sizes + _FEW)
        given = vectors @ self.described[:, :-1].T + self.described[:, -1]
        return given + self.sharpness * learned + np.log(sizes + _UNATTESTED)

    def settled(self, pinned: np.ndarray | None = None) -> "Inventory":
        """After a few rounds of EM, in which each use is judged by the other texts' uses."""
        inventory = self
        for _ in range(_ROUNDS if len(self.owners) > 1 else 1):
            beliefs = softmax(inventory.odds(self.sample.periods), axis=1).astype(np.float32)
            if pinned is not None:
                beliefs[pinned] = self.beliefs[pinned]
            inventory = replace(inventory, beliefs=beliefs)
        return inventory

    def by_sense(self, beliefs: np.ndarray) -> np.ndarray:
        """Beliefs in groups, added up for each heading."""
        return beliefs @ (self.owners[:, None] == np.arange(len(self.headings)))

    @classmethod
    def of(cls, sample: Sample, beliefs: np.ndarray, sharpness: float, dated: bool) -> "Inventory":
        """A sense for each group, numbered from 1."""
        groups = np.arange(beliefs.shape[1])
        return cls(sample, [Heading(str(n + 1)) for n in groups], groups, beliefs, sharpness, dated)
