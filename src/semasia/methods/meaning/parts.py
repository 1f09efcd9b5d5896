"""Parts: the trained encoder, its measure, and the decision."""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from semasia.encoders import adapters
from semasia.encoders.encoder import Encoder
from semasia.encoders.sampling import Sampler
from semasia.engine.job import Job, Measure, Scores
from semasia.engine.registry import Kind, Share, part
from semasia.engine.use_vectors import ENCODED, USE_VECTORS, EncodedUses
from semasia.statistics import thresholds


class Standardised(NamedTuple):
    """Whether the scores are on the scale for which a threshold was chosen."""

    by_reference_words: bool


SENSE_DISTANCES = Kind(
    "the scores of the measure sense-distance",
    "Use that measure, or add --set decision=mean-plus-sd.",
    lambda scores: isinstance(scores.detail, Standardised),
)


@part("encoder", "word-in-context", gives=(USE_VECTORS, ENCODED))
def word_in_context(
    job: Job,
    *,
    model: str = "meaning",
    uses: Annotated[int, Meta(ge=1, le=5000)] = 100,
    target: Literal["lemma", "form"] = "lemma",
    device: str = "auto",
    precision: Literal["fastest", "auto", "float32", "bfloat16", "int8"] = "fastest",
) -> EncodedUses:
    """A model trained to tell senses apart reads up to `uses` uses in each period.

    The layer and the window are those that it was trained with.
    """
    shape = adapters.find(model).shape
    sampler = Sampler(
        job.corpus,
        job.seed,
        reach=2 * shape.window,
        wording="tidy",
        lemma_for_form=target == "lemma",
        by_sentence=False,
        resample=False,
    )
    encoder = Encoder(model, shape.settings(device, precision), job.jobs)
    job.revisions["model"] = encoder.revision[:12]
    return EncodedUses(job, encoder, sampler, uses, standardise=True, trained=True)


@part("measure", "sense-distance", takes=[ENCODED], gives=[SENSE_DISTANCES])
def sense_distance(
    job: Job, use_vectors: EncodedUses, words: np.ndarray, *, rounds: bool = True
) -> Scores[Standardised]:
    """The distance between the periods' uses, weighted by how novel some of them are."""
    from semasia.methods.meaning import survey

    if job.targeted:
        columns = survey.in_full(job, use_vectors, words)
    elif rounds:
        columns = survey.in_rounds(job, use_vectors, words)
    else:
        columns = survey.with_q(survey.in_full(job, use_vectors, words))
    return Scores(columns.pop("score"), columns=columns, detail=Standardised(use_vectors.is_scaled))


@part("decision", "significant-above", takes=[SENSE_DISTANCES])
def significant_above(
    job: Job, scores: Scores[Standardised], _: Measure, *, at: float = 0.3, alpha: Share = 0.05
) -> np.ndarray:
    """Changed if the score is over `at` and p is at most `alpha`; without targets, q and not p."""
    if not scores.detail.by_reference_words:
        job.summary["untested"] = True
        job.notes.append(
            "No word is labelled, because the periods share too few other words to set the scale "
            "of the scores. Add text, or set a threshold with --set decision=cut."
        )
        return np.full(len(scores.values), np.nan)
    job.summary["threshold"] = at
    tested = scores.columns["p" if job.targeted else "q"]
    return thresholds.above(scores.values, at) * (tested <= alpha)
