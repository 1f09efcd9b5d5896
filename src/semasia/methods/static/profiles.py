"""Measures on one word's row of a space: its entropy, its Gaussian, the graph of its contexts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import xlogy

from semasia.spaces.space import Matrix, Space

Values = NDArray[np.float64]

ContextGroup = frozenset[int]


def entropy(rows: Matrix) -> Values:
    """The entropy in bits of each sparse row as a distribution; NaN for an empty row.

    >>> entropy(sparse.csr_array([[2, 2, 2, 2], [0, 7, 0, 0]])).round(6) + 0
    array([2., 0.])
    """
    weights = sparse.csr_array(rows, dtype=np.float64, copy=True)
    totals = weights.sum(axis=1)
    totals[totals == 0] = np.nan
    weights.data = xlogy(weights.data, weights.data)
    return (np.log(totals) - weights.sum(axis=1) / totals) / np.log(2)


def symmetric_kl(means: Sequence[np.ndarray], variances: Sequence[np.ndarray]) -> Values:
    """The mean of the two Kullback-Leibler divergences, in nats, between diagonal Gaussians."""
    then, now = (variance.astype(np.float64) for variance in variances)
    squares = (means[0] - means[1]) ** 2
    return ((then + squares) / now + (now + squares) / then - 2).sum(axis=1) / 4


def percentiles(scores: Values, population: Values) -> Values:
    """The share of the population's scores that each score reaches; NaN stays NaN."""
    known = np.sort(population[~np.isnan(population)])
    shares = np.searchsorted(known, scores, side="right") / max(len(known), 1)
    return np.where(np.isnan(scores), np.nan, shares)


def graph_senses(space: Space, word: int, contexts: int, curvature: float) -> list[ContextGroup]:
    """The senses of a word in a sparse space of association weights (Tahmasebi & Risse 2017).

    Its strongest contexts are linked where they are associated with each other. Those whose
    clustering coefficient is under `curvature` bridge senses and go; the rest fall into groups.
    """
    row = space.take([word])
    others = row.indices != word
    strongest = np.argsort(-row.data[others], kind="stable")[:contexts]
    nodes = np.sort(row.indices[others][strongest])
    links = space.take(nodes)[:, nodes].toarray() > 0
    links |= links.T
    np.fill_diagonal(links, False)
    edges = links.astype(np.float64)
    degrees = edges.sum(axis=1)
    closed = ((edges @ edges) * edges).sum(axis=1)
    kept = (degrees > 1) & (closed >= curvature * degrees * (degrees - 1))
    groups, labels = connected_components(links[kept][:, kept], directed=False)
    senses = [frozenset(nodes[kept][labels == group].tolist()) for group in range(groups)]
    return [sense for sense in senses if len(sense) > 1]


def unmatched_share(
    earlier: Sequence[ContextGroup], later: Sequence[ContextGroup], jaccard: float
) -> float:
    """The share of the senses' words that lie in a sense with no like in the other period.

    NaN unless both periods have a sense.
    """
    if not earlier or not later:
        return np.nan
    alike = np.array([[len(a & b) / len(a | b) >= jaccard for b in later] for a in earlier])
    sizes = np.array([len(sense) for sense in (*earlier, *later)])
    matched = np.append(alike.any(axis=1), alike.any(axis=0))
    return float(sizes[~matched].sum() / sizes.sum())
