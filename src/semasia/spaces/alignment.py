"""Brings periods' spaces into one coordinate system, and transforms a space before that."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from semasia.spaces.space import Space, shared_ids, unit_rows
from semasia.support.errors import SemasiaError, count
from semasia.support.memory import release

_BLOCK_ROWS = 20_000


def centred(space: Space) -> Space:
    """Rows scaled to length 1, less their mean."""
    vectors = unit_rows(space.vectors)
    if len(vectors):
        vectors -= vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    return Space(space.ids, vectors)


def procrustes(earlier: Space, later: Space, *, centre: bool = True) -> tuple[Space, Space]:
    """Rotate `later` to lie closest to `earlier` on the words they share.

    Rows are first scaled to length 1 and, with `centre`, centred.

    Hamilton, Leskovec & Jurafsky (2016); Schlechtweg et al. (2019).
    """
    anchors = _anchors(earlier, later)
    earlier, later = (_scaled(space, centre) for space in (earlier, later))
    overlap = sum(
        (later.take(anchors[part]).T @ earlier.take(anchors[part])).astype(np.float64)
        for part in _blocks(len(anchors))
    )
    left, _, right = np.linalg.svd(overlap)
    rotation = (left @ right).astype(np.float32)
    for part in _blocks(len(later.ids)):
        later.vectors[part] = later.vectors[part] @ rotation
    return earlier, later


def canonical(earlier: Space, later: Space, *, exclude: ArrayLike = ()) -> tuple[Space, Space]:
    """Map `earlier` onto `later` through their canonical correlations (Brychcín et al. 2019).

    The map is fitted on the shared words that are not in `exclude`.
    """
    anchors, dim = _anchors(earlier, later, exclude), earlier.vectors.shape[1]
    if len(anchors) <= dim:
        raise SemasiaError(
            f"CCA can map {len(anchors)} shared words onto each other in {dim} dimensions whatever "
            "they mean. Add text, lower space.dim, or add --set alignment=procrustes."
        )
    earlier, later = (Space(s.ids, unit_rows(centred(s).vectors)) for s in (earlier, later))
    a, b = (space.take(anchors).astype(np.float64) for space in (earlier, later))
    whiten_a, whiten_b = _whitening(a), _whitening(b)
    left, _, right = np.linalg.svd(whiten_a.T @ (a.T @ b) @ whiten_b, full_matrices=False)
    mapping = whiten_a @ left @ np.linalg.pinv(whiten_b @ right.T)
    return Space(earlier.ids, earlier.vectors @ mapping.astype(np.float32)), later


def intersect_columns(*spaces: Space) -> list[Space]:
    """Empty the context columns of sparse spaces that not all of them use."""
    users = np.zeros(spaces[0].vectors.shape[1], np.int32)
    for space in spaces:
        users[space.vectors.indices] += 1  # once per column, however often it is listed
    shared = users == len(spaces)

    def restricted(space: Space) -> Space:
        vectors = sparse.csr_array(space.vectors, copy=True)
        vectors.data *= shared[vectors.indices]
        vectors.eliminate_zeros()
        return Space(space.ids, vectors)

    return [restricted(space) for space in spaces]


def _scaled(space: Space, centre: bool) -> Space:
    """A copy, which takes the place of the original in memory."""
    scaled = centred(space) if centre else Space(space.ids, unit_rows(space.vectors))
    release(space.vectors)
    return scaled


def _blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, rows, _BLOCK_ROWS))


def _whitening(rows: np.ndarray) -> np.ndarray:
    """V / S of the thin SVD, without the directions in which the rows do not vary."""
    variances, directions = np.linalg.eigh(rows.T @ rows)
    kept = variances > variances[-1] * 1e-10
    return directions[:, kept] / np.sqrt(variances[kept])


def _anchors(earlier: Space, later: Space, exclude: ArrayLike = ()) -> NDArray[np.int32]:
    anchors = np.setdiff1d(shared_ids([earlier, later]), exclude)
    if len(anchors) < 2:
        raise SemasiaError(
            f"The periods share {count(len(anchors), 'word')} to align their spaces on. "
            "Give each period more text, or set a lower space.min_count."
        )
    return anchors


def similarity_order(space: Space, alpha: float) -> Space:
    """E · Q · Λ^alpha, where EᵀE = Q Λ Qᵀ (Artetxe et al. 2018); 0 leaves cosines as they are."""
    if not alpha or not len(space.ids):
        return space
    values, directions = _eigen(space.vectors)
    scales = np.zeros_like(values)
    kept = values > values[0] * 1e-10
    scales[kept] = values[kept] ** alpha
    return Space(space.ids, space.vectors @ (directions * scales).astype(np.float32))


def without_top_components(space: Space, components: int) -> Space:
    """Centre, and remove the leading principal components (Mu & Viswanath 2018)."""
    if not components or not len(space.ids):
        return space
    vectors = space.vectors - space.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    top = _eigen(vectors)[1][:, :components].astype(np.float32)
    return Space(space.ids, vectors - (vectors @ top) @ top.T)


def _eigen(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors of the Gram matrix, largest first."""
    values, directions = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return values[::-1], directions[:, ::-1]
