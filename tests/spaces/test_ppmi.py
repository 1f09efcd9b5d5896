import numpy as np
import pytest
from scipy import sparse
from toy_texts import VOCABULARY, topic_purity, topical

from semasia.methods.static.dynamic import dynamic_word2vec, factorise
from semasia.spaces.alignment import similarity_order, without_top_components
from semasia.spaces.counts import count_space
from semasia.spaces.ppmi import dice, index_vectors, ppmi, random_indexing, svd, truncated_svd
from semasia.spaces.space import Space, unit_rows


def space_of(rows):
    return Space(np.arange(len(rows), dtype=np.int32), sparse.csr_array(np.float32(rows)))


def test_ppmi_worked_by_hand():
    counts = space_of([[15, 1, 0], [1, 80, 0]])
    # The columns sum to 16 and 81, whose 0.75th powers are 8 and 27.
    expected = [[np.log(15 * 35 / (16 * 8)), 0, 0], [0, np.log(80 * 35 / (81 * 27)), 0]]
    np.testing.assert_allclose(ppmi(counts, shift=1).vectors.toarray(), expected, rtol=1e-5)
    shifted = ppmi(counts, shift=2).vectors
    np.testing.assert_allclose(shifted.data, [expected[0][0] - np.log(2)], rtol=1e-5)


def test_dice_worked_by_hand():
    weights = dice(space_of([[0, 3], [3, 2]]), np.array([4, 8])).vectors.toarray()
    assert weights.tolist() == [[0, 0.5], [0.5, 0.25]]


@pytest.mark.parametrize("dense_limit", [0, 1000])
def test_truncated_svd_agrees_with_numpy(monkeypatch, dense_limit):
    monkeypatch.setattr("semasia.spaces.ppmi._DENSE_LIMIT", dense_limit)
    size = 60
    random = np.random.default_rng(0)
    low_rank = random.normal(size=(size, 5)) * [9, 7, 5, 3, 2] @ random.normal(size=(5, size + 9))
    matrix = np.float32(low_rank + random.normal(size=low_rank.shape))
    matrix[:, 3] = 0
    left, values, right = truncated_svd(sparse.csr_array(matrix), 5)
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    np.testing.assert_allclose(values, s[:5], rtol=1e-4)
    np.testing.assert_allclose(left * values @ right.T, u[:, :5] * s[:5] @ vt[:5], atol=0.01)


def test_svd_beyond_the_rank_keeps_dot_products_and_gives_an_empty_row_no_vector():
    rows = np.float32([[1, 2, 0], [0, 0, 0], [0, 1, 3]])
    found = svd(space_of(rows), 8, power=1)
    np.testing.assert_allclose(found.vectors @ found.vectors.T, [[5, 2], [2, 10]], atol=1e-5)
    assert found.vectors.shape == (2, 8)
    assert found.ids.tolist() == space_of(rows).ids[[0, 2]].tolist()


def test_random_indexing_keeps_cosines_with_one_index_for_all_periods():
    index = index_vectors(50, 300, 0, 10).toarray()
    assert set(np.unique(index)) == {-1, 0, 1}
    assert (np.count_nonzero(index, axis=1) == 10).all()
    counts = [count_space([topical(seed)], VOCABULARY, window=3) for seed in (0, 1)]
    a, b = (unit_rows(space.vectors.toarray()) for space in counts)
    c, d = (unit_rows(random_indexing(space, 1000, 0).vectors) for space in counts)
    np.testing.assert_allclose(c @ d.T, a @ b.T, atol=0.15)


def test_alternating_least_squares_reaches_a_stationary_point_of_its_loss():
    random = np.random.default_rng(0)
    y = np.float32(random.random((3, 12, 12)))
    u, w = map(np.array, factorise([sparse.csr_array(m) for m in y], 3, 0.1, 0.5, 2, 300))

    def loss(u, w):
        fit = ((y - u @ w.transpose(0, 2, 1)) ** 2).sum() + 0.5 * ((u - w) ** 2).sum()
        return fit + sum(0.1 * (m**2).sum() + 2 * (np.diff(m, axis=0) ** 2).sum() for m in (u, w))

    for du, dw in random.normal(0, 1e-3, (20, 2, *u.shape)):
        assert loss(u + du, w + dw) > loss(u, w)


def test_dynamic_word2vec_keeps_each_periods_own_words():
    spaces = [ppmi(count_space([topical(s)], VOCABULARY, window=3), shift=1) for s in (0, 1)]
    spaces[1] = Space(spaces[1].ids[5:], spaces[1].vectors[5:])
    _, later = dynamic_word2vec(spaces, dim=8, ridge=0.1, symmetry=1, smoothness=1)
    assert list(later.ids) == list(range(5, VOCABULARY))
    assert topic_purity(later) == 1


def test_postprocessing_agrees_with_its_definitions():
    from sklearn.decomposition import PCA

    vectors = np.float32(np.random.default_rng(0).normal(1, [1, 2, 3, 4], (50, 4)))
    space = Space(np.arange(50, dtype=np.int32), vectors)
    second_order = similarity_order(space, 0.5).vectors
    gram = vectors @ vectors.T
    np.testing.assert_allclose(second_order @ second_order.T, gram @ gram, rtol=1e-3, atol=0.1)
    pca = PCA(1).fit(vectors)
    expected = vectors - pca.inverse_transform(pca.transform(vectors))
    np.testing.assert_allclose(without_top_components(space, 1).vectors, expected, atol=1e-4)
