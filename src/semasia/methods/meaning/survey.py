"""Scores words, and spends few uses on those of a whole vocabulary that show no shift."""

from dataclasses import replace

import numpy as np
from scipy.stats import false_discovery_control

from semasia.engine.job import Job
from semasia.engine.registry import PARTS
from semasia.engine.use_vectors import EncodedUses, independent_units
from semasia.methods.meaning.score import distances
from semasia.statistics.resampling import jackknife_margin, permutation_p
from semasia.support.errors import count
from semasia.support.hashing import generator

Columns = dict[str, np.ndarray]

_NAMES = ("score", "low", "high", "p", "distance", "novelty", "shift", "uses_read")
# The uses of each period that a round reads, and the share of all words that go on from it.
_ROUNDS = ((10, 1 / 3), (30, 1 / 10))
_FEWEST_TO_GO_ON = 20
_STANDING_TO_GO_ON = 3.0
# A small p is counted again more finely, so that q can be small among thousands of words.
_SMALL_P, _FINE_PERMUTATIONS = 0.003, 19_999


def in_full(job: Job, use_vectors: EncodedUses, words: np.ndarray) -> Columns:
    """Each word's score, interval and p from its whole sample."""
    columns = _blank(len(words))
    for row, uses in enumerate(use_vectors.each(words)):
        if min(len(part.positions) for part in uses) < 2:
            continue
        found = distances(uses[0].vectors, uses[1].vectors)
        units = independent_units(job, uses)
        earlier, later = ((part.vectors, own) for part, own in zip(uses, units, strict=True))
        random = generator("permutations", job.seed, job.corpus.vocabulary[words[row]])
        if (p := permutation_p(earlier, later, random)) < _SMALL_P:
            p = permutation_p(earlier, later, random, _FINE_PERMUTATIONS)
        margin = jackknife_margin(lambda *sides: distances(*sides).score, earlier, later)
        ends = np.maximum(found.score - margin, 0), found.score + margin
        _fill(columns, row, found.score, *ends, p, *found, len(earlier[0]) + len(later[0]))
    return columns


def in_rounds(job: Job, use_vectors: EncodedUses, words: np.ndarray) -> Columns:
    """The same for the words that shift most in a few uses, or that stand out in `discover`.

    The others keep a cautious score, and have no interval, p or q.
    """
    columns, prior = _blank(len(words)), _by_discover(job, words)
    unflagged = prior["flag"] == ""
    suspected = unflagged & (prior["standing"] > _STANDING_TO_GO_ON)
    rows = np.arange(len(words))
    for most, share in _ROUNDS:
        for row, uses in zip(rows.tolist(), use_vectors.each(words[rows], most), strict=True):
            sizes = [len(part.positions) for part in uses]
            if min(sizes) >= 2:
                found = distances(uses[0].vectors, uses[1].vectors)
                _fill(columns, row, found.cautious_score, *[np.nan] * 3, *found, sum(sizes))
        rows = rows[unflagged[rows] & ~suspected[rows]]
        order = np.argsort(-columns["score"][rows], kind="stable")
        rows = np.sort(rows[order[: max(int(share * len(words)), _FEWEST_TO_GO_ON)]])
    rows = np.union1d(rows, np.flatnonzero(suspected))
    for name, values in in_full(job, use_vectors, words[rows]).items():
        columns[name][rows] = values
    job.remark(
        f"Read {len(rows):,} of {count(len(words), 'word')} in full. The others shift less in a "
        "small sample, or have a flag; they are not called changed and have no p. To read any "
        "word in full, name it with --word."
    )
    return with_q(columns) | {"flag": prior["flag"]}


def with_q(columns: Columns) -> Columns:
    """Words without a p count as tests that found nothing, so choosing words cannot lower q."""
    q = false_discovery_control(np.nan_to_num(columns["p"], nan=1))
    return columns | {"q": np.where(np.isnan(columns["p"]), np.nan, q)}


def _by_discover(job: Job, words: np.ndarray) -> Columns:
    """It reads every use in seconds, and knows names, numerals and debris."""
    quiet = replace(job, notes=[], summary={})
    return PARTS["measure"]["shift"](quiet, PARTS["space"]["contexts"](quiet), words).columns


def _blank(size: int) -> Columns:
    return {name: np.full(size, np.nan) for name in _NAMES}


def _fill(columns: Columns, row: int, *values: float) -> None:
    for name, value in zip(_NAMES, values, strict=True):
        columns[name][row] = value
