"""Small texts of word ids with known structure."""

import numpy as np

from semasia.corpus.periods.period import Text
from semasia.spaces.space import unit_rows

TOPICS, TOPIC_SIZE = 8, 12
VOCABULARY = TOPICS * TOPIC_SIZE


def text_of(sentences):
    ids = np.array([word for sentence in sentences for word in sentence], np.int32)
    return Text(ids, np.cumsum([0, *map(len, sentences)]))


def topical(seed, sentences=1500, swap=None):
    """Each sentence keeps to one topic: the words that are equal modulo TOPICS."""
    random = np.random.default_rng(seed)
    ids = random.integers(TOPIC_SIZE, size=(sentences, 8)) * TOPICS
    ids += random.integers(TOPICS, size=(sentences, 1))
    if swap:
        a, b = swap
        ids = np.where(ids == a, b, np.where(ids == b, a, ids))
    return text_of(ids)


def topic_purity(space):
    """The share of words whose nearest neighbour is of their own topic."""
    vectors = unit_rows(space.vectors)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -2)
    return np.mean(space.ids[cosines.argmax(axis=1)] % TOPICS == space.ids % TOPICS)
