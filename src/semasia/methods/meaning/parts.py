"""Parts: the trained encoder, its measure, and the decision."""

from typing import Annotated, Literal

from msgspec import Meta

from semasia.encoders import adapters
from semasia.encoders.encoder import Encoder
from semasia.encoders.sampling import Sampler
from semasia.engine.job import Job
from semasia.engine.registry import part
from semasia.engine.use_vectors import ENCODED, USE_VECTORS, EncodedUses


@part("encoder", "word-in-context", gives=(USE_VECTORS, ENCODED))
def word_in_context(
    job: Job,
    *,
    model: str = "meaning",
    uses: Annotated[int, Meta(ge=1, le=5000)] = 100,
    target: Literal["lemma", "form"] = "lemma",
    device: str = "auto",
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto",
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
