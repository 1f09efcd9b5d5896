"""Whether a word's uses differ in time, and what became of each sense."""

import numpy as np
from scipy.special import ndtri

from semasia.senses.sample import Sample, memberships
from semasia.senses.sense import Fate

_ALPHA = 0.01
_PERMUTATIONS = 299
_FEWEST_USES = 5
_STRAY = 0.1  # of its share at the other end: no grouping is free of misplaced uses
_MOST_STRAYS = 2
_NOTABLE = 0.1
_Z = 1.96


def differs_in_time(sample: Sample, random: np.random.Generator) -> bool:
    """Whether early and late texts lie further apart than 99% of their shufflings do."""
    weights = memberships(2 * sample.texts + sample.late)
    late = (sample.late @ weights > 0).astype(np.float32)
    # Between one vote for each use and one for each text.
    weights /= np.sqrt(weights.sum(axis=0))
    cosines = sample.cosines - sample.cosines.mean(axis=0)
    products = weights.T @ (cosines - cosines.mean(axis=1, keepdims=True)) @ weights
    np.fill_diagonal(products, 0)
    late -= late.mean()
    splits = np.vstack([late, random.permuted(np.tile(late, (_PERMUTATIONS, 1)), axis=1)])
    gaps = np.einsum("ij,ij->i", splits @ products, splits)
    return bool((gaps >= gaps[0]).mean() <= _ALPHA)


def shares_with_intervals(counts: np.ndarray) -> np.ndarray:
    """(3, senses): the share and the ends of its 95% interval, from counts by text and sense.

    Wilson's interval, for as many independent uses as would vary as much as these texts do.
    """
    sizes = counts.sum(axis=1, keepdims=True)
    total, texts = sizes.sum(), np.count_nonzero(sizes)
    if not total:
        return np.outer([0, 0, 1], np.ones(counts.shape[1]))
    share = counts.sum(axis=0) / total
    variance = np.square(counts - share * sizes).sum(axis=0) / total**2 * texts / max(texts - 1, 1)
    size = np.clip(share * (1 - share) / np.maximum(variance, 1e-12), texts, total)
    size = size if texts > 1 else np.ones_like(size)
    pull = _Z**2 / size
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.stack([share, *((share + pull / 2 + end) / (1 + pull) for end in (-half, half))])


def by_text(texts: np.ndarray, senses: np.ndarray, size: int) -> np.ndarray:
    """(texts, senses): how many of these uses each text has in each of `size` senses."""
    rows = np.unique(texts, return_inverse=True)[1]
    height = rows.max(initial=-1) + 1
    return np.bincount(rows * size + senses, minlength=height * size).reshape(height, size)


def fates(earlier: np.ndarray, later: np.ndarray, attested: np.ndarray) -> list[Fate]:
    """From the counts `by_text` before a word's change and after it.

    `attested`, shaped (2, senses), says where a sense cannot be called absent: it has a sure use
    there, or some uses were not read.
    """
    if not (earlier.sum() and later.sum()):
        return ["uncertain"] * earlier.shape[1]
    counts = np.stack([earlier.sum(axis=0), later.sum(axis=0)])
    shares = counts / counts.sum(axis=1, keepdims=True)
    sure = np.abs(_deviations(earlier, later)) >= ndtri(1 - _ALPHA / max(len(counts.T), 2))
    return [_fate(*each) for each in zip(shares.T, counts.T, attested.T, sure, strict=True)]


def _fate(shares: np.ndarray, counts: np.ndarray, attested: np.ndarray, sure: bool) -> Fate:
    rising, rarer = shares[1] > shares[0], shares.argmin()
    rare = shares.min() <= _STRAY * shares.max()
    absent = rare and counts[rarer] <= _MOST_STRAYS and not attested[rarer]
    if sure and absent and counts.max() >= _FEWEST_USES:
        return "gained" if rising else "lost"
    if sure and (rare or np.ptp(shares) >= _NOTABLE):
        return "grew" if rising else "shrank"
    return "uncertain" if rare else "kept"


def _deviations(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Each sense's excess in late texts, in deviations of its permutation distribution."""
    counts = np.vstack([earlier, later])
    sizes = counts.sum(axis=1, keepdims=True)
    weights, shares = np.sqrt(sizes), counts / sizes
    excess = weights * (shares - (weights * shares).sum(axis=0) / weights.sum())
    total, drawn = len(counts), len(later)
    variance = drawn * (total - drawn) / (total * (total - 1)) * np.square(excess).sum(axis=0)
    return excess[len(earlier) :].sum(axis=0) / np.sqrt(np.maximum(variance, 1e-9))
