"""word2vec trained on all periods at once, so that their spaces need no alignment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semasia.corpus.periods.period import Text
from semasia.spaces import simd
from semasia.spaces.space import Space, row_table, trained_ids
from semasia.spaces.windows import Source
from semasia.spaces.word2vec import Model, Training, finished, learn, random_rows, schedule

_PULLS_PER_EPOCH = 20


@dataclass(frozen=True, eq=False)
class Tagging:
    """One row per word for all periods, and for tagged words a further row per later period."""

    ids: NDArray[np.int32]
    shared: NDArray[np.int32]
    """Each vocabulary id's row in a layer without tags."""
    tagged: list[NDArray[np.int32]]
    """The same per period, in the layer with tags."""
    origins: np.ndarray
    """For each row of the layer with tags, its word's row without."""
    present: list[NDArray[np.int32]]
    """Per period, the words frequent enough there to be given a vector."""

    @classmethod
    def of(
        cls, texts: Sequence[Text], vocabulary_size: int, min_count: int, targets: ArrayLike | None
    ) -> "Tagging":
        """Tag `targets`, or else every word."""
        ids = trained_ids(texts, vocabulary_size, min_count)
        split = ids if targets is None else np.intersect1d(ids, targets).astype(np.int32)
        shared = row_table(ids, vocabulary_size)
        tagged = [shared.copy() for _ in texts]
        for later, rows in enumerate(tagged[1:]):
            rows[split] = len(ids) + later * len(split) + np.arange(len(split))
        origins = np.append(np.arange(len(ids)), np.tile(shared[split], len(texts) - 1))
        present = [trained_ids([text], vocabulary_size, min_count) for text in texts]
        return cls(ids, shared, tagged, origins, present)

    def spaces(self, vectors: np.ndarray, variances: np.ndarray | None = None) -> list[Space]:
        """Each period's share of the layer with tags."""
        return [
            Space(ids, vectors[rows[ids]], None if variances is None else variances[rows[ids]])
            for ids, rows in zip(self.present, self.tagged, strict=True)
        ]


def temporal_referencing(
    texts: Sequence[Text],
    vocabulary_size: int,
    training: Training,
    seed: int,
    targets: ArrayLike | None = None,
) -> list[Space]:
    """One model in which a target has a word vector per period, but one context vector.

    Other words have the same vector in every period. Dubossarsky et al. (2019).
    """
    tagging = Tagging.of(texts, vocabulary_size, training.min_count, targets)
    inputs = random_rows(len(tagging.origins), training.dim, seed)
    inputs[:] = inputs[tagging.origins]
    outputs = simd.matrix(len(tagging.ids), training.dim)
    sources = [
        Source(t, rows, tagging.shared) for t, rows in zip(texts, tagging.tagged, strict=True)
    ]
    for batch, rate in schedule(sources, training, seed, "Training", (inputs, outputs)):
        learn(batch, inputs, outputs, training, rate)
    return tagging.spaces(finished(inputs, training))


def dynamic_bernoulli(
    texts: Sequence[Text],
    vocabulary_size: int,
    training: Training,
    seed: int,
    *,
    start: Model,
    precision: float,
) -> list[Space]:
    """CBOW whose predicted words have a vector per period, tied by a random walk.

    The loss gains precision · |vector now - vector before|² / 2. `start` is a model of all texts
    with the same `min_count`. Rudolph & Blei (2018).
    """
    tagging = Tagging.of(texts, vocabulary_size, training.min_count, None)
    size = len(tagging.ids)
    inputs, outputs = simd.matrix(size, training.dim), simd.matrix(size * len(texts), training.dim)
    inputs[:, : training.dim] = start.inputs
    outputs[:, : training.dim] = start.outputs[tagging.origins]
    sources = [
        Source(t, tagging.shared, rows) for t, rows in zip(texts, tagging.tagged, strict=True)
    ]
    pulled = np.zeros(1)
    for batch, rate in schedule(sources, training, seed, "Training", (inputs, outputs, pulled)):
        learn(batch, inputs, outputs, training, rate)
        epochs = (batch.done - pulled[0]) * training.epochs
        if epochs >= 1 / _PULLS_PER_EPOCH:
            pull_together(np.split(outputs, len(texts)), precision * rate * epochs)
            pulled[0] = batch.done
    return tagging.spaces(finished(outputs, training))


def pull_together(periods: Sequence[np.ndarray], amount: float) -> None:
    """Descend |a - b|² / 2 for each two neighbours, by the exact path, which cannot overshoot."""
    for earlier, later in pairwise(periods):
        step = (later - earlier) * np.float32((1 - np.exp(-2 * amount)) / 2)
        earlier += step
        later -= step
