"""The uses of one word from which its senses are found."""

from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays with an entry per use."""

    vectors: np.ndarray
    """Rows of length 1."""
    periods: np.ndarray
    texts: np.ndarray
    """The independent texts, as numbers; as a rule, documents."""
    authors: np.ndarray
    """Authors where they are known, and otherwise texts."""
    forms: np.ndarray
    """The inflection and spelling, as numbers."""

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def apart(self) -> np.ndarray:
        """1 for each pair of uses from different texts; a text resembles itself anyway."""
        return (self.texts[:, None] != self.texts).astype(np.float32)

    @cached_property
    def cosines(self) -> np.ndarray:
        """Of every pair of uses."""
        return self.vectors @ self.vectors.T

    @cached_property
    def cosines_apart(self) -> np.ndarray:
        """The same, with 0 for the pairs within a text."""
        return self.cosines * self.apart

    @cached_property
    def late(self) -> np.ndarray:
        """Which uses are in the later half of the periods that have any."""
        attested = np.unique(self.periods)
        return self.periods >= attested[len(attested) // 2]

    def mean_cosines(self, members: np.ndarray) -> np.ndarray:
        """Between groups, given as columns of weights, over pairs from different texts."""
        pairs = members.T @ self.apart @ members
        return members.T @ self.cosines_apart @ members / np.maximum(pairs, 1e-6)

    def fits(self, beliefs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each use's cosine with each group's uses from other texts, and the groups' centres,
        whose products with other use vectors are on the same scale."""
        sums, others = self.cosines_apart @ beliefs, self.apart @ beliefs
        sizes = beliefs.sum(axis=0) + 1e-6
        within = (beliefs * sums).sum(axis=0) / np.maximum((beliefs * others).sum(axis=0), 1e-6)
        lengths = np.sqrt(np.maximum(within, 0) + 1 / sizes)
        centres = (beliefs / sizes / lengths).T @ self.vectors
        return sums / np.maximum(others, 0.5) / lengths, centres

    def extended(self, vectors: np.ndarray, periods: np.ndarray) -> "Sample":
        """With more uses at the end, each from a text of its own."""
        own = self.texts.max() + 1 + np.arange(len(vectors))
        pairs = zip(astuple(self), (vectors, periods, own, own, 0 * own), strict=True)
        return Sample(*map(np.concatenate, pairs))

    def coherence(self) -> float:
        """The mean cosine of two uses from one half of the periods."""
        halves = memberships(self.late.astype(int))
        pairs = np.diag(halves.T @ self.apart @ halves)
        return float(np.diag(self.mean_cosines(halves)) @ pairs / max(pairs.sum(), 1))

    def shift(self) -> float:
        """The cosine distance between the halves' mean uses, which is about 0 by chance."""
        means = self.mean_cosines(np.eye(2, dtype=np.float32)[self.late.astype(int)])
        return float(1 - 2 * means[0, 1] / max(means[0, 0] + means[1, 1], 1e-6))


def memberships(labels: np.ndarray) -> np.ndarray:
    """A column of 0 and 1 for each distinct label, in ascending order."""
    return (labels[:, None] == np.unique(labels)).astype(np.float32)
