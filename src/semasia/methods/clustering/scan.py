"""SCAN, a Bayesian model of senses that drift (Frermann & Lapata 2016), fitted by MAP-EM.

A snippet of period t draws its sense from softmax(φ[t]) and its words from softmax(ψ[t, sense]).
φ and ψ are Gaussian random walks over the two periods.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

_LEVEL_PRECISION = 0.1  # the walk alone says nothing of the level, which would run off


def scan(
    snippets: Sequence[np.ndarray],
    senses: int,
    precisions: tuple[float, float],
    iterations: int,
    random: np.random.Generator,
) -> np.ndarray:
    """The likeliest sense of each snippet of both periods; -1 for one with no recurring word.

    A period's snippets are rows of word ids, padded with -1. `precisions` are those of φ and ψ.
    """
    words = np.concatenate(snippets)
    ids, seen = np.unique(words[words >= 0], return_counts=True)
    ids = ids[seen > 1]
    rows, places = np.nonzero(np.isin(words, ids))
    if not len(rows):
        return np.full(len(words), -1)
    cells = np.ones(len(rows)), (rows, np.searchsorted(ids, words[rows, places]))
    counts = sparse.csr_array(cells, shape=(len(words), len(ids)))
    bags = counts[: len(snippets[0])], counts[len(snippets[0]) :]

    phi = np.zeros((2, senses))
    psi = np.tile(np.log(seen[seen > 1] / seen.mean()), (2, senses, 1))
    beliefs = [random.dirichlet(np.ones(senses), len(part)) for part in snippets]
    for _ in range(iterations):
        phi = climb(phi, np.stack([b.sum(axis=0) for b in beliefs]), precisions[0])
        expected = np.stack([(bag.T @ b).T for bag, b in zip(bags, beliefs, strict=True)])
        psi = climb(psi, expected, precisions[1])
        beliefs = [
            softmax(bag @ log_softmax(psi[t], axis=1).T + phi[t], axis=1)
            for t, bag in enumerate(bags)
        ]
    return np.where(counts.sum(axis=1) > 0, np.concatenate(beliefs).argmax(axis=1), -1)


def climb(logits: np.ndarray, counts: np.ndarray, precision: float) -> np.ndarray:
    """A Newton step on the log posterior of two periods' logits, which the walk ties together."""
    expected = counts.sum(axis=-1, keepdims=True) * softmax(logits, axis=-1)
    slope = counts - expected - precision * (logits - logits[::-1]) - _LEVEL_PRECISION * logits
    curve = expected + precision + _LEVEL_PRECISION
    step = (curve[::-1] * slope + precision * slope[::-1]) / (curve[0] * curve[1] - precision**2)
    return logits + np.clip(step, -1, 1)
