"""How far a difference between two samples of use vectors can be trusted.

Uses from one document are alike, so documents are what is shuffled and left out. A sample is its
vectors and, for each, the number of its document.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from semasia.spaces.space import unit_rows

Sample = tuple[np.ndarray, np.ndarray]

_PERMUTATIONS = 999
_JACKKNIFE_GROUPS = 10


def permutation_p(
    earlier: Sample, later: Sample, random: np.random.Generator, permutations: int = _PERMUTATIONS
) -> float:
    """How often documents dealt out to the periods at random lie as far apart as the real ones.

    The statistic is the squared distance between the periods' mean directions, without each
    document's product with itself. NaN unless each period has two documents.
    """
    sums = [_document_sums(*sample) for sample in (earlier, later)]
    if min(len(totals) for totals, _ in sums) < 2:
        return float("nan")
    totals, sizes = (np.concatenate(parts) for parts in zip(*sums, strict=True))
    products, pairs = totals @ totals.T, np.outer(sizes, sizes).astype(float)
    np.fill_diagonal(products, 0)
    np.fill_diagonal(pairs, 0)
    first = np.tile(np.arange(len(sizes)) < len(sums[0][1]), (permutations + 1, 1)).astype(float)
    first[1:] = random.permuted(first[1:], axis=1)
    second = 1 - first

    def mean_product(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return (one @ products * other).sum(axis=1) / (one @ pairs * other).sum(axis=1)

    apart = mean_product(first, first) + mean_product(second, second)
    apart -= 2 * mean_product(first, second)
    return float(np.mean(apart >= apart[0] - 1e-12))


def jackknife_margin(
    measure: Callable[[np.ndarray, np.ndarray], float], earlier: Sample, later: Sample
) -> float:
    """Half the width of a 95% interval, from leaving out groups of documents in turn.

    It suits measures that are smooth averages. NaN unless each period has three documents.
    """
    documents = [np.unique(numbers, return_inverse=True)[1] for _, numbers in (earlier, later)]
    counts = [min(int(numbers.max()) + 1, _JACKKNIFE_GROUPS) for numbers in documents]
    if min(counts) < 3:
        return float("nan")
    variances = []
    for side, (numbers, groups) in enumerate(zip(documents, counts, strict=True)):
        values = []
        for group in range(groups):
            vectors = [earlier[0], later[0]]
            vectors[side] = vectors[side][numbers % groups != group]
            values.append(measure(*vectors))
        variances.append((groups - 1) * np.var(values))
    return float(special.stdtrit(min(counts) - 1, 0.975) * np.sqrt(sum(variances)))


def _document_sums(vectors: np.ndarray, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, which, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    totals = np.zeros((len(sizes), vectors.shape[1]))
    np.add.at(totals, which, unit_rows(np.asarray(vectors, float)))
    return totals, sizes
