import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist, cosine
from scipy.special import softmax

from semasia.methods.baselines.measures import tag_distance
from semasia.methods.static import neighbourhood, profiles
from semasia.methods.static.profiles import graph_senses, unmatched_share
from semasia.spaces import similarity
from semasia.spaces.space import Space

IDS = np.arange(0, 120, 2, dtype=np.int32)
THEN, NOW = np.float32(np.random.default_rng(0).normal(size=(2, 60, 6)))
SPACES = Space(IDS, THEN), Space(IDS, NOW)
COSINES = 1 - cdist(THEN, THEN, "cosine"), 1 - cdist(NOW, NOW, "cosine")


def closest(period, row, k):
    return list(np.argsort(-COSINES[period][row])[1 : k + 1])


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK_CELLS", 1000)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("k", [5, 500])
def test_nearest_agrees_with_scipy(form, k):
    found = similarity.nearest(Space(IDS, form(THEN)), IDS, k)
    assert found.tolist() == [list(IDS[closest(0, row, k)]) for row in range(60)]


def test_neighbour_measures_equal_their_definitions():
    expected = []
    for row in range(60):
        before, after = closest(0, row, 7), closest(1, row, 7)
        a, b = (cosines[row, list({*before, *after})] for cosines in COSINES)
        expected.append(
            [
                cosine(a, b),
                np.abs(a - b).mean(),
                1 - len({*before} & {*after}) / 7,
                cosine(THEN[before].mean(axis=0), NOW[after].mean(axis=0)),
                1 - (0.3 * (1 - cosine(THEN[row], NOW[row])) + 0.7 * (1 - cosine(a, b))),
            ]
        )
    inputs = *SPACES, IDS, IDS, 7
    found = [
        neighbourhood.local_neighbourhood(*inputs),
        neighbourhood.neighbour_shift(*inputs),
        neighbourhood.neighbour_turnover(*inputs),
        neighbourhood.mapped_neighbourhood(*inputs),
        neighbourhood.move(*inputs, 0.3),
    ]
    np.testing.assert_allclose(np.transpose(found), expected, atol=1e-5)


def test_reference_divergence_over_all_words_agrees_with_scipy():
    expected = [
        stats.entropy(*(softmax(np.delete(cosines[row], row)) for cosines in COSINES))
        for row in range(60)
    ]
    found = neighbourhood.reference_divergence(*SPACES, IDS, IDS, 100, 2, 0)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_entropy_agrees_with_scipy():
    found = profiles.entropy(sparse.csr_array([[1, 0, 3, 9], [0, 0, 0, 0]]))
    np.testing.assert_allclose(found, [stats.entropy([1, 3, 9], base=2), np.nan])


def test_tag_distance_worked_by_hand():
    found = tag_distance(np.array([[4, 0], [1, 2]]), np.array([[5, 5], [10, 20]]))
    np.testing.assert_allclose(found, [0.5**0.5 + 1 + (1 - 0.5**0.5), 0], atol=1e-12)


def test_symmetric_kl_agrees_with_integration():
    p, q = stats.norm(0, 1), stats.norm(1, 2)
    forth = p.expect(lambda x: p.logpdf(x) - q.logpdf(x))
    back = q.expect(lambda x: q.logpdf(x) - p.logpdf(x))
    found = profiles.symmetric_kl(np.array([[[0.0]], [[1]]]), np.array([[[1.0]], [[4]]]))
    assert found[0] == pytest.approx((forth + back) / 2)


def test_percentiles_worked_by_hand():
    found = profiles.percentiles(np.array([2, 0, np.nan]), np.array([1, 2, 2, 5, np.nan]))
    np.testing.assert_array_equal(found, [0.75, 0, np.nan])


def test_graph_senses_agree_with_networkx():
    graph = nx.disjoint_union(nx.complete_graph(5), nx.complete_graph(4))
    graph.add_edges_from([(9, 0), (9, 5)])  # a bridge between the two senses
    kept = [node for node, value in nx.clustering(graph).items() if value >= 0.5]
    expected = {frozenset(group) for group in nx.connected_components(graph.subgraph(kept))}
    graph.add_edges_from((10, node) for node in range(10))
    space = Space(np.arange(11, dtype=np.int32), nx.to_scipy_sparse_array(graph, dtype="f4"))
    senses = graph_senses(space, 10, 100, 0.5)
    assert set(senses) == expected
    assert unmatched_share(senses, [frozenset(range(5))], 0.1) == 4 / 14
    assert np.isnan(unmatched_share(senses, [], 0.1))
