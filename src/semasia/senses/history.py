"""Whether a word's uses differ in time, and what became of each sense."""

import numpy as np
from scipy.special import ndtri

from semasia.senses.sample import Sample, memberships
from semasia.senses.sense import Fate

_ALPHA = 0.01
_PERMUTATIONS = 299
_FEWEST_USES = 5
_STRAY = 0.1  # of its share at the other end: no grouping is free of misplaced uses
_NOTABLE = 0.1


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


def fates(members: np.ndarray, periods: np.ndarray, texts: np.ndarray, cut: int = 1) -> list[Fate]:
    """For each column of `members`, which has a row per use and a 1 at the use's sense.

    The periods before `cut` are held against the others.
    """
    ends = np.stack([periods < cut, periods >= cut])
    if not ends.any(axis=1).all():
        return ["uncertain"] * members.shape[1]
    counts = ends @ members
    shares = counts / ends.sum(axis=1, keepdims=True)
    deviations = _deviations(members, ends[1], texts)
    sure = np.abs(deviations) >= ndtri(1 - _ALPHA / max(members.shape[1], 2))
    return [_fate(*of_sense) for of_sense in zip(shares.T, counts.T, sure, strict=True)]


def _fate(shares: np.ndarray, counts: np.ndarray, sure: bool) -> Fate:
    rising = shares[1] > shares[0]
    absent, notable = shares.min() <= _STRAY * shares.max(), np.ptp(shares) >= _NOTABLE
    if sure and absent and counts.max() >= _FEWEST_USES:
        return "gained" if rising else "lost"
    if sure and notable:
        return "grew" if rising else "shrank"
    return "uncertain" if absent else "kept"


def _deviations(members: np.ndarray, late: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Each sense's excess in late texts, in deviations of its permutation distribution."""
    texts = memberships(2 * texts + late)
    sizes, is_late = texts.sum(axis=0), late @ texts > 0
    weights = np.sqrt(sizes)[:, None]
    shares = texts.T @ members / sizes[:, None]
    excess = weights * (shares - (weights * shares).sum(axis=0) / weights.sum())
    total, drawn = len(sizes), is_late.sum()
    variance = drawn * (total - drawn) / (total * (total - 1)) * np.square(excess).sum(axis=0)
    return excess[is_late].sum(axis=0) / np.sqrt(np.maximum(variance, 1e-9))
