"""fastText, GloVe, Gaussians and the joint models."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.models.fasttext_inner import compute_ngrams
from scipy import sparse
from scipy.stats import norm
from toy_texts import VOCABULARY, text_of, topic_purity, topical

from semasia.methods.static import gaussian, joint
from semasia.methods.static.fasttext import fasttext, ngrams
from semasia.methods.static.glove import glove
from semasia.methods.static.profiles import symmetric_kl
from semasia.spaces.counts import count_space
from semasia.spaces.similarity import nearest, word_distances
from semasia.spaces.space import Space
from semasia.spaces.word2vec import Training, train

SMALL = Training(dim=20, window=4, subsample=0, min_count=1)
PERIODS = [topical(0), topical(1, swap=(0, 1))]
ALL = np.arange(VOCABULARY)
WORDS = [chr(0x4E00 + word) for word in ALL]


def two_highest(scores):
    return set(np.argsort(scores)[-2:])


@pytest.mark.parametrize("word", ["a", "rex", "schön", "imperator"])
def test_ngrams_agree_with_gensim(word):
    assert sorted(ngrams(word, (3, 6))) == sorted(compute_ngrams(word, 3, 6))


def test_fasttext_without_ngrams_is_skip_gram():
    # No word comes twice within a window, where fastText would train two copies of it.
    text = text_of([np.random.default_rng(0).permutation(VOCABULARY)])
    plain = train([text], VOCABULARY, replace(SMALL, epochs=20), 0).inputs
    ours = fasttext(text, WORDS, replace(SMALL, epochs=20), 0, lengths=(9, 9)).vectors
    np.testing.assert_allclose(ours, plain, atol=1e-5)


def test_fasttext_places_a_word_without_contexts_by_its_spelling():
    words = [*(letter * 8 for letter in WORDS), WORDS[5] * 7 + "s"]
    text = text_of([*topical(0).ids.reshape(-1, 8), [VOCABULARY]])
    space = fasttext(text, words, SMALL, 0)
    assert nearest(space, [VOCABULARY], 1)[0, 0] == 5
    assert topic_purity(Space(space.ids[:-1], space.vectors[:-1])) == 1


def test_glove_fits_the_log_counts():
    counts = np.float32(np.random.default_rng(0).integers(1, 200, (6, 6)))
    space = Space(np.arange(6, dtype=np.int32), sparse.csr_array(counts))
    model = glove(space, 0, dim=8, epochs=3000, cap=10)
    fitted = model.vectors[0] @ model.vectors[1].T + model.biases[0][:, None] + model.biases[1]
    np.testing.assert_allclose(fitted, np.log(counts), atol=0.01)


def test_glove_continued_on_a_later_period_stays_comparable():
    # GloVe learns nothing from pairs that never meet, so let all words meet now and then.
    noise = text_of(np.random.default_rng(0).integers(VOCABULARY, size=(1000, 8)))
    first, second = (count_space([t, noise], VOCABULARY, window=4, harmonic=True) for t in PERIODS)
    earlier = glove(first, 0, dim=20, epochs=30, cap=10)
    later = glove(second, 0, dim=20, epochs=30, cap=10, start=earlier)
    assert topic_purity(earlier.space) == 1
    assert two_highest(word_distances(earlier.space, later.space, ALL)) == {0, 1}


def test_gaussian_step_is_the_numerical_gradient_of_the_margin_loss():
    start = np.random.default_rng(0).uniform(0.5, 1.5, (3, 2, 5))

    def loss(rows):
        word, *contexts = rows
        true, false = (norm.logpdf(word[0], c[0], np.sqrt(word[1] + c[1])).sum() for c in contexts)
        return max(0, 1 - true + false)

    nudges = np.eye(start.size).reshape(-1, *start.shape) * 1e-6
    gradient = np.array([(loss(start + d) - loss(start - d)) / 2e-6 for d in nudges])
    words, contexts = np.float32(start[:1]), np.float32(start[1:])
    batch = tuple(map(np.int32, ([0, 0], [0, 1], [2, 2], [[0, 1], [0, 1]])))
    gaussian.descend(batch, words, contexts, np.float32(0.1))
    assert loss(start) > 0
    np.testing.assert_allclose((start - [*words, *contexts]).ravel(), 0.1 * gradient, atol=1e-6)


def test_gaussians_find_swapped_words_and_keep_variances_in_range():
    a, b = gaussian.gaussian(PERIODS, VOCABULARY, SMALL, 0)
    assert two_highest(symmetric_kl([a.vectors, b.vectors], [a.variances, b.variances])) == {0, 1}
    assert 0.0499 < a.variances.min() < a.variances.max() <= 5


def test_temporal_referencing_splits_only_the_targets():
    spaces = joint.temporal_referencing(PERIODS, VOCABULARY, SMALL, 0, targets=[0, 1, 2, 3])
    distances = word_distances(*spaces, ALL)
    assert distances[:2].min() > 10 * distances[2:4].max() > 0
    np.testing.assert_array_equal(spaces[0].vectors[4:], spaces[1].vectors[4:])


def test_temporal_referencing_is_skip_gram_when_nothing_is_tagged():
    earlier, _ = joint.temporal_referencing(PERIODS, VOCABULARY, SMALL, 0, targets=[])
    np.testing.assert_array_equal(earlier.vectors, train(PERIODS, VOCABULARY, SMALL, 0).inputs)


def test_dynamic_bernoulli_moves_less_under_a_tighter_prior():
    training = replace(SMALL, architecture="cbow")
    start = train(PERIODS, VOCABULARY, training, 0)
    loose, tight = (
        word_distances(
            *joint.dynamic_bernoulli(PERIODS, VOCABULARY, training, 0, start=start, precision=p),
            ALL,
        )
        for p in (1, 1000)
    )
    assert two_highest(loose) == {0, 1}
    assert tight.max() < loose.max() / 10


def test_the_prior_is_a_gradient_step_for_small_amounts():
    earlier, later = np.array([1.0]), np.array([3.0])
    joint.pull_together([earlier, later], 1e-3)
    np.testing.assert_allclose([earlier[0], later[0]], [1.002, 2.998], atol=1e-5)
