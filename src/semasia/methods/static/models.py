"""word2vec models of a job's periods, each trained once however many recipes use it."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from semasia.corpus.periods.period import Period
from semasia.engine.job import Job
from semasia.engine.word_vectors import VERSION, import_space
from semasia.spaces.space import unit_rows
from semasia.spaces.word2vec import Model, Training, train
from semasia.support import cache, executor
from semasia.support.errors import SemasiaError
from semasia.support.hashing import file_digest


class Trained(NamedTuple):
    """A model, with the cache key of all that went into it."""

    model: Model
    key: Any


def trained(
    job: Job,
    periods: Sequence[Period],
    training: Training,
    start: Trained | None = None,
    compass: bool = False,
) -> Trained:
    """One model of these periods together; a `compass` lends only its context vectors, frozen."""
    digests = [period.digest for period in periods]
    key = [VERSION, digests, asdict(training), job.seed, start and start.key, compass]

    size, seed, jobs = len(job.corpus.vocabulary), job.seed, job.jobs  # all that a worker needs

    def build() -> dict[str, np.ndarray]:
        model = train(
            [period.text for period in periods],
            size,
            training,
            seed,
            jobs=jobs,
            start=start.model if start else None,
            freeze="outputs" if compass else None,
            fresh_inputs=compass,
            label="Training " + (periods[0].name if len(periods) == 1 else "on all periods"),
        )
        return vars(model)

    return Trained(Model(**executor.arrays("word2vec", key, build)), key)


def normalised(start: Trained) -> Trained:
    """The same model with word vectors of length 1."""
    model = Model(start.model.ids, unit_rows(start.model.inputs), start.model.outputs)
    return Trained(model, [start.key, "unit length"])


def from_file(job: Job, name: str, dim: int) -> Trained | None:
    """The user's word vectors as a start, if a file is named. Context vectors start at zero."""
    if not name:
        return None
    path = Path(name).expanduser()
    if not path.is_file():
        raise SemasiaError(f"There is no file {path}. Check space.pretrained.")
    content = job.revisions["pretrained"] = file_digest(path)
    key = [VERSION, content, job.corpus.digest, job.corpus.matching.keep_case]
    arrays = cache.arrays("pretrained", key, lambda: import_space(path, job.corpus).arrays())
    ids, vectors = arrays["ids"], arrays["vectors"]
    if vectors.shape[1] != dim:
        raise SemasiaError(
            f"The vectors in {path} have {vectors.shape[1]} dimensions, not {dim}. "
            f"Add --set space.dim={vectors.shape[1]}."
        )
    share = job.corpus.counts[:, ids].sum() / job.corpus.counts.sum()
    job.remark(f"{path.name} has vectors for {share:.0%} of the running words.")
    return Trained(Model(ids, vectors, np.zeros_like(vectors)), key)
