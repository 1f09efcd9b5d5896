"""Parts: the trained encoder, its measure, and the decision."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from semasia.encoders import adapters
from semasia.encoders.encoder import Encoder
from semasia.encoders.sampling import Sampler
from semasia.engine.job import Job, Measure, Rescored, Scores
from semasia.engine.registry import Share, Trait, part
from semasia.engine.use_vectors import ENCODED, USE_VECTORS, EncodedUses, independent_units
from semasia.statistics import thresholds
from semasia.support.hashing import generator

_THRESHOLD = 0.3
_FEWEST_USES, _LEAST_SHIFT = 8, 0.05  # for a part of a word's uses to show a change


class ReadUses(NamedTuple):
    """What the scores rest on."""

    job: Job
    vectors: EncodedUses

    def rescoring(self, word: int) -> tuple[list[np.ndarray], Callable[[np.ndarray], Rescored]]:
        """Many senses alone keep a score high, so what is left must also have shifted."""
        from semasia.methods.meaning.score import distances
        from semasia.statistics.resampling import permutation_p

        job, uses = self.job, self.vectors.of(word)
        units = independent_units(job, uses)

        def rescore(kept: np.ndarray) -> Rescored:
            masks = np.split(kept, [len(units[0])])
            if min(map(np.count_nonzero, masks)) < _FEWEST_USES:
                return Rescored(0.0, 0.0, False)
            earlier, later = (
                (u.vectors[m], own[m]) for u, own, m in zip(uses, units, masks, strict=True)
            )
            found = distances(earlier[0], later[0])
            random = generator("rescoring", job.seed, job.corpus.vocabulary[word])
            high = found.score > job.summary.get("threshold", _THRESHOLD)
            holds = high and found.shift >= _LEAST_SHIFT
            return Rescored(
                found.score, found.shift, holds and permutation_p(earlier, later, random) <= 0.05
            )

        return [part.positions for part in uses], rescore


SENSE_DISTANCES = Trait(
    "the scores of the measure sense-distance",
    "Use that measure, or add --set decision=mean-plus-sd.",
    lambda scores: isinstance(scores.detail, ReadUses),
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
) -> Scores[ReadUses]:
    """The distance between the periods' uses, weighted by how novel some of them are."""
    from semasia.methods.meaning import survey

    if job.targeted:
        columns = survey.in_full(job, use_vectors, words)
    elif rounds:
        columns = survey.in_rounds(job, use_vectors, words)
    else:
        columns = survey.with_q(survey.in_full(job, use_vectors, words))
    return Scores(columns.pop("score"), columns=columns, detail=ReadUses(job, use_vectors))


@part("decision", "significant-above", takes=[SENSE_DISTANCES])
def significant_above(
    job: Job, scores: Scores[ReadUses], _: Measure, *, at: float = _THRESHOLD, alpha: Share = 0.05
) -> np.ndarray:
    """Changed if the score is over `at` and p is at most `alpha`; without targets, q and not p."""
    if not scores.detail.vectors.is_scaled:
        job.summary["untested"] = True
        job.notes.append(
            "No word is labelled, because the periods share too few other words to set the scale "
            "of the scores. Add text, or set a threshold with --set decision=cut."
        )
        return np.full(len(scores.values), np.nan)
    job.summary["threshold"] = at
    tested = scores.columns["p" if job.targeted else "q"]
    return thresholds.above(scores.values, at) * (tested <= alpha)
