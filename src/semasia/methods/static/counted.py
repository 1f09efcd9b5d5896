"""Parts: the spaces made from co-occurrence counts."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from semasia.corpus.periods.period import Period
from semasia.engine.job import Job
from semasia.engine.registry import NonNegative, Positive, Share, part
from semasia.engine.word_vectors import (
    ALIGNED_SPACES,
    COUNT_SPACES,
    SEPARATE_SPACES,
    VERSION,
    Dim,
    Rate,
    Spaces,
    Window,
    cached_space,
    cached_spaces,
    per_period,
)
from semasia.support import executor

if TYPE_CHECKING:
    from semasia.methods.static.glove import Glove
    from semasia.spaces.space import Space


def _counts(period: Period, window: int, min_count: int, harmonic: bool = False) -> "Space":
    from semasia.spaces.counts import count_space

    size = period.vocabulary_size
    return cached_space(
        "counts",
        [period.digest, size, window, min_count, harmonic],
        lambda: count_space(
            [period.text], size, window=window, min_count=min_count, harmonic=harmonic
        ),
    )


def _ppmi(
    period: Period, window: int, min_count: int, smoothing: float, shift: int, min_pair: int = 1
) -> "Space":
    from semasia.spaces.ppmi import ppmi

    return ppmi(
        _counts(period, window, min_count), smoothing=smoothing, shift=shift, min_pair=min_pair
    )


@part("space", "count", gives=COUNT_SPACES)
def count(job: Job, *, window: Window = 10, min_count: Positive = 3) -> Spaces:
    """How often each word stands within `window` words of each other, inside a sentence."""
    return per_period(job, lambda period: _counts(period, window, min_count), aligned=True)


@part("space", "ppmi", gives=COUNT_SPACES)
def ppmi(
    job: Job,
    *,
    window: Window = 10,
    min_count: Positive = 3,
    smoothing: Share = 0.75,
    shift: Positive = 5,
    min_pair: Positive = 1,
) -> Spaces:
    """Positive pointwise mutual information less log `shift`, of pairs seen `min_pair` times."""
    weighting = window, min_count, smoothing, shift, min_pair
    return per_period(job, lambda period: _ppmi(period, *weighting), aligned=True)


@part("space", "dice", gives=COUNT_SPACES)
def dice(job: Job, *, window: Window = 5, min_count: Positive = 1) -> Spaces:
    """Each word's collocations, weighted by the Dice coefficient."""
    from semasia.spaces.ppmi import dice

    return per_period(job, lambda p: dice(_counts(p, window, min_count), p.counts), aligned=True)


@part("space", "svd", gives=SEPARATE_SPACES)
def svd(
    job: Job,
    *,
    dim: Dim = 100,
    window: Window = 10,
    min_count: Positive = 3,
    smoothing: Share = 0.75,
    shift: Positive = 5,
    power: Share = 0.0,
) -> Spaces:
    """The truncated SVD of PPMI, with its singular values raised to `power`."""
    from semasia.spaces.ppmi import svd

    def build(period: Period) -> "Space":
        weighting = window, min_count, smoothing, shift
        key = period.digest, weighting, dim, power
        return cached_space("svd", key, lambda: svd(_ppmi(period, *weighting), dim, power=power))

    return per_period(job, build, aligned=False)


@part("space", "random-indexing", gives=ALIGNED_SPACES)
def random_indexing(
    job: Job,
    *,
    dim: Dim = 300,
    window: Window = 10,
    min_count: Positive = 3,
    nonzeros: Positive = 10,
) -> Spaces:
    """Sums of the contexts' random index vectors, which all periods share."""
    from semasia.spaces.ppmi import random_indexing

    def build(period: Period) -> "Space":
        counts = _counts(period, window, min_count)
        return random_indexing(counts, dim, job.seed, nonzeros=nonzeros)

    return per_period(job, build, aligned=True)


@part("space", "dynamic-word2vec", gives=ALIGNED_SPACES)
def dynamic_word2vec(
    job: Job,
    *,
    dim: Dim = 50,
    window: Window = 10,
    min_count: Positive = 3,
    ridge: NonNegative = 10.0,
    symmetry: NonNegative = 100.0,
    smoothness: NonNegative = 50.0,
    passes: Positive = 5,
) -> Spaces:
    """The periods' PPMI matrices factorised together, each period's factors tied to the next's."""
    from semasia.methods.static.dynamic import dynamic_word2vec

    def build() -> list["Space"]:
        return dynamic_word2vec(
            ppmi(job, window=window, min_count=min_count, smoothing=1, shift=1).periods,
            dim=dim,
            ridge=ridge,
            symmetry=symmetry,
            smoothness=smoothness,
            passes=passes,
        )

    key = job.corpus.digest, dim, window, min_count, ridge, symmetry, smoothness, passes
    return Spaces(cached_spaces("dynamic-word2vec", key, build), job.corpus.counts, aligned=True)


@part(
    "space",
    "glove",
    gives=lambda settings: SEPARATE_SPACES if settings["start"] == "random" else ALIGNED_SPACES,
)
def glove(
    job: Job,
    *,
    dim: Dim = 100,
    window: Window = 10,
    min_count: Positive = 3,
    epochs: Positive = 15,
    rate: Rate = 0.05,
    cap: Positive = 100,
    start: Literal["random", "earlier"] = "earlier",
) -> Spaces:
    """GloVe. Each period starts from the `earlier` one's model, or at `random`."""
    from semasia.methods.static.glove import Glove, glove

    def fit(period: Period, before: "Glove | None" = None, history: tuple = ()) -> "Glove":
        def build() -> dict[str, np.ndarray]:
            counts = _counts(period, window, min_count, harmonic=True)
            label = f"Training {period.name}"
            return vars(
                glove(
                    counts, job.seed, dim=dim, epochs=epochs, rate=rate, cap=cap,
                    start=before, label=label,
                )
            )  # fmt: skip

        settings = dim, window, min_count, epochs, rate, cap, job.seed
        return Glove(**executor.arrays("glove", [VERSION, period.digest, history, settings], build))

    if start == "random":
        return per_period(job, lambda period: fit(period).space, aligned=False)
    spaces, model = [], None
    for number, period in enumerate(job.corpus.periods):
        model = fit(period, model, tuple(p.digest for p in job.corpus.periods[:number]))
        spaces.append(model.space)
    return Spaces(spaces, job.corpus.counts, aligned=True)
