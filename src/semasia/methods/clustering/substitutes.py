"""The encoder part that gives each use as a bag of the words that could stand in its place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from semasia.encoders.encoder import Substituter
from semasia.encoders.sampling import Sampler, Uses
from semasia.encoders.settings import SubstituteSettings
from semasia.engine.job import Job
from semasia.engine.registry import Positive, Whole, part
from semasia.engine.use_vectors import REFERENCE_USES, USE_VECTORS, UseVectors, reference_words
from semasia.support.progress import progress

_WHOLE_SENTENCE = 512


@dataclass(frozen=True, eq=False)
class Substitutes(UseVectors):
    """Use vectors over the pieces that the model proposed for any use of the word."""

    job: Job
    substituter: Substituter
    sampler: Sampler
    most: int

    def references(self) -> list[list[Uses]]:
        return list(replace(self, most=REFERENCE_USES).each(reference_words(self.job)))

    def each(self, words: np.ndarray) -> Iterator[list[Uses]]:
        """For each word in turn, its `Uses` in every period, weighted by TF-IDF."""
        from sklearn.feature_extraction.text import TfidfTransformer

        all_uses = [period.uses(words) for period in self.sampler.corpus.periods]
        with progress("Finding substitutes", len(words)) as bar:
            for word, *uses in zip(words, *all_uses, strict=True):
                drawn = self.sampler.draw(word, uses, self.most)
                pieces = self.substituter.substitutes([c for part in drawn for c in part.contexts])
                distinct, columns = np.unique(pieces, return_inverse=True)
                bags = np.zeros((len(pieces), len(distinct)), np.float32)
                np.put_along_axis(bags, columns, 1, axis=1)
                vectors = TfidfTransformer().fit_transform(bags).toarray()
                edges = np.cumsum([len(part.positions) for part in drawn])[:-1]
                parts = zip(drawn, np.split(vectors, edges), strict=True)
                yield [Uses(part.positions, rows) for part, rows in parts]
                bar.update()


@part("encoder", "substitutes", gives=[USE_VECTORS])
def substitutes(
    job: Job,
    *,
    model: str = "FacebookAI/xlm-roberta-base",
    count: Positive = 50,
    conjunction: str = "",
    window: Whole = 0,
    uses: Annotated[int, Meta(ge=1, le=2000)] = 500,
    device: str = "auto",
    precision: Literal["auto", "float32", "bfloat16"] = "auto",
) -> Substitutes:
    """The `count` likeliest fillers of the masked target, or of "target `conjunction` MASK"."""
    settings = SubstituteSettings(
        count=count,
        window=window or None,
        conjunction=conjunction,
        device=device,
        precision=precision,
    )
    substituter = Substituter(model, settings, job.jobs)
    job.revisions["model"] = substituter.checkpoint.revision[:12]
    sampler = Sampler(
        job.corpus,
        job.seed,
        reach=2 * window or _WHOLE_SENTENCE,
        wording="tidy",
        lemma_for_form=False,
        by_sentence=False,
        resample=False,
    )
    return Substitutes(job, substituter, sampler, uses)
