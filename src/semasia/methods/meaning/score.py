"""The score of `meaning`, from two sets of use vectors, each shaped (uses, dimensions).

Distances between the periods rank words well, but mostly by how many senses they have. Novelty
shows a gained or lost sense, but is noisy. The score needs both.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import comb

from semasia.spaces.space import unit_rows

_NEAREST_OF = 10
_NOVEL_SHARE = 12


class Distances(NamedTuple):
    """All on the scale of a cosine distance."""

    distance: float
    """Between the periods, less half of that within them. Cubed before it is averaged, so that
    pairs with different senses count and the noise between like uses does not."""
    novelty: float
    """How much further the most novel uses are from the other period than from their own."""
    shift: float
    """The mean distance between the periods less that within them, which is 0 by chance."""

    @property
    def score(self) -> float:
        """A weighted geometric mean."""
        return (self.distance**3 * max(self.novelty, 0)) ** 0.25

    @property
    def cautious_score(self) -> float:
        """For a few uses, among which some look novel by chance."""
        return self._replace(novelty=min(self.novelty, self.shift)).score


def distances(earlier: np.ndarray, later: np.ndarray) -> Distances:
    """Each period needs two uses.

    >>> distances(np.eye(2)[[0, 0]], np.eye(2)[[1, 1]]).score
    1.0
    """
    sides = [unit_rows(np.asarray(uses, float)) for uses in (earlier, later)]
    across = np.clip(1 - sides[0] @ sides[1].T, 0, 2)
    within = [_without_diagonal(np.clip(1 - unit @ unit.T, 0, 2)) for unit in sides]
    cubed = np.mean(across**3) - sum(np.mean(own**3) for own in within) / 4
    size = min(_NEAREST_OF, len(earlier) - 1, len(later) - 1)
    widest = []
    for own, other in zip(within, (across, across.T), strict=True):
        gaps = np.sort(_nearest(other, size) - _nearest(own, size))
        widest.append(gaps[-max(2, len(gaps) // _NOVEL_SHARE) :].mean())
    shift = across.mean() - sum(own.mean() for own in within) / 2
    return Distances(float(np.cbrt(max(cubed, 0))), float(np.mean(widest)), float(shift))


def _nearest(rows: np.ndarray, size: int) -> np.ndarray:
    """The least of `size` random entries of each row, on average; a larger period is no nearer.

    >>> _nearest(np.array([[3.0, 0.0, 6.0]]), 2).tolist()
    [1.0]
    """
    entries = rows.shape[1]
    chances = comb(np.arange(entries)[::-1], size - 1) / comb(entries, size)
    return np.sort(rows, axis=1) @ chances


def _without_diagonal(square: np.ndarray) -> np.ndarray:
    return square[~np.eye(len(square), dtype=bool)].reshape(len(square), -1)
