import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

from semasia.spaces.alignment import canonical, centred, intersect_columns, procrustes
from semasia.spaces.similarity import cosine_distance, word_distances
from semasia.spaces.space import Space, unit_rows
from semasia.support.errors import SemasiaError


def random_space(seed, ids=range(200), dim=8):
    vectors = np.random.default_rng(seed).normal(0.3, 1, (len(ids), dim))
    return Space(np.array(ids, np.int32), vectors.astype(np.float32))


@pytest.mark.parametrize("align", [procrustes, canonical])
def test_a_rotated_copy_with_other_rows_aligns_to_no_change(align):
    earlier = random_space(0, range(2000))
    rotation = ortho_group.rvs(8, random_state=0).astype(np.float32)
    later = Space(earlier.ids[3:], earlier.vectors[3:] @ rotation)
    distances = word_distances(*align(earlier, later), earlier.ids)
    assert np.isnan(distances[:3]).all()
    assert distances[3:].max() < 1e-4


def test_procrustes_agrees_with_scipy():
    earlier, later = random_space(0), random_space(1, range(50, 260))
    a, b = centred(earlier).vectors, centred(later).vectors
    rotation, _ = orthogonal_procrustes(b[:150], a[50:])
    np.testing.assert_allclose(procrustes(earlier, later)[1].vectors, b @ rotation, atol=1e-5)


def test_canonical_follows_the_formula_by_thin_svds():
    earlier, later = random_space(0), random_space(1)
    a, b = (unit_rows(centred(space).vectors) for space in (earlier, later))
    (ua, sa, va), (ub, sb, vb) = (np.linalg.svd(m[2:], full_matrices=False) for m in (a, b))
    p, _, q = np.linalg.svd(ua.T @ ub)
    expected = a @ (va.T / sa) @ p @ np.linalg.pinv((vb.T / sb) @ q.T)
    mapped, _ = canonical(earlier, later, exclude=[0, 1])
    np.testing.assert_allclose(mapped.vectors, expected, atol=1e-4)


def test_spaces_without_shared_words_cannot_be_aligned():
    with pytest.raises(SemasiaError, match="share 0 words"):
        procrustes(random_space(0, [0, 1]), random_space(0, [2, 3]))


def test_cca_refuses_to_fit_fewer_words_than_dimensions():
    with pytest.raises(SemasiaError, match=r"lower space\.dim"):
        canonical(random_space(0, range(8)), random_space(1, range(8)))


def test_column_intersection_worked_by_hand():
    ids = np.arange(2, dtype=np.int32)
    earlier = Space(ids, sparse.csr_array(np.float32([[3, 4, 9, 0], [0, 0, 1, 0]])))
    later = Space(ids, sparse.csr_array(np.float32([[4, 3, 0, 7], [1, 0, 0, 0]])))
    distances = word_distances(*intersect_columns(earlier, later), ids)
    np.testing.assert_allclose(distances, [1 - 24 / 25, np.nan])
    assert earlier.vectors.nnz == 4


def test_cosine_distance_spans_zero_to_two():
    same = np.float32([[1, 2], [1, 2], [1, 2]])
    distances = cosine_distance(same, np.float32([[2, 4], [-2, 1], [-1, -2]]))
    np.testing.assert_allclose(distances, [0, 1, 2], atol=1e-12)
