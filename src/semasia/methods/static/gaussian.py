"""Gaussian embeddings (Vilnis & McCallum 2015): each word a mean and a diagonal variance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from semasia.corpus.periods.period import Text
from semasia.methods.static.joint import Tagging
from semasia.spaces.simd import pointer, prefetch, vectorised
from semasia.spaces.space import Space
from semasia.spaces.windows import Source
from semasia.spaces.word2vec import Training, finished, schedule
from semasia.support.hashing import generator

VARIANCE_RANGE = 0.05, 5.0
MARGIN = 1.0


def gaussian(
    texts: Sequence[Text],
    vocabulary_size: int,
    training: Training,
    seed: int,
    targets: ArrayLike | None = None,
) -> list[Space]:
    """Gaussians for all periods from one model, with `targets` split as in Temporal Referencing.

    The energy of a pair is log N(0; difference of means, sum of variances), and the loss is
    max(0, 1 - energy with a true context + energy with a random one).
    """
    tagging = Tagging.of(texts, vocabulary_size, training.min_count, targets)
    layers = np.ones((2, len(tagging.ids), 2, training.dim), np.float32)
    layers[:, :, 0] = generator("gaussian", seed).standard_normal(layers[:, :, 0].shape, np.float32)
    layers[:, :, 0] *= 0.1
    words, contexts = layers[0][tagging.origins], layers[1]
    sources = [
        Source(t, rows, tagging.shared) for t, rows in zip(texts, tagging.tagged, strict=True)
    ]
    training = replace(training, negatives=1)
    for batch, rate in schedule(sources, training, seed, "Training", (words, contexts)):
        descend(batch.arrays, words, contexts, np.float32(rate))
    return tagging.spaces(finished(words[:, 0], training), words[:, 1])


@vectorised
def descend(batch: tuple, words: np.ndarray, contexts: np.ndarray, rate: np.float32) -> None:
    """A gradient step for each word of each window. Rows hold a mean, then a variance."""
    rows, first, last, predicted = batch
    dim = words.shape[2]
    low, high = np.float32(VARIANCE_RANGE[0]), np.float32(VARIANCE_RANGE[1])
    one, half = np.float32(1), np.float32(0.5)
    # Per dimension: 1 / variance and difference / variance, with the true and the false context.
    terms = np.empty((4, dim), np.float32)
    for centre in range(len(rows)):
        upcoming = min(centre + 2, len(rows) - 1)
        for column in range(0, 2 * dim, 16):
            prefetch(pointer(contexts), predicted[upcoming, 0] * 2 * dim + column)
            prefetch(pointer(contexts), predicted[upcoming, 1] * 2 * dim + column)
        if predicted[centre, 0] == predicted[centre, 1]:
            continue
        true, false = contexts[predicted[centre, 0]], contexts[predicted[centre, 1]]
        for other in range(first[centre], last[centre]):
            if other == centre:
                continue
            word = words[rows[other]]
            # A product of ratios spares a logarithm in each dimension.
            squares, ratio = np.float32(0), 1.0
            for i in range(dim):
                near, far = word[0, i] - true[0, i], word[0, i] - false[0, i]
                tight, loose = one / (word[1, i] + true[1, i]), one / (word[1, i] + false[1, i])
                terms[0, i], terms[1, i], terms[2, i], terms[3, i] = (
                    tight, near * tight, loose, far * loose
                )  # fmt: skip
                squares += near * near * tight - far * far * loose
                ratio *= loose * (word[1, i] + true[1, i])
            if MARGIN + (squares + np.log(ratio)) / 2 <= 0:
                continue
            for side, context, step in ((0, true, rate), (2, false, -rate)):
                for i in range(dim):
                    pull = terms[side + 1, i]
                    widen = step * half * (pull * pull - terms[side, i])
                    word[0, i] -= step * pull
                    context[0, i] += step * pull
                    word[1, i] = min(max(word[1, i] + widen, low), high)
                    context[1, i] = min(max(context[1, i] + widen, low), high)
