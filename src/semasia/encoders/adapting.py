"""The two kinds of training: on a corpus's texts, and on sense-labelled uses.

Progress is saved every `save_every` seconds and on Ctrl-C. The same call then carries on, and ends
with the weights that an unbroken run would have had.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from semasia.encoders import adapters
from semasia.encoders.adapters import Model
from semasia.encoders.checkpoints import locate
from semasia.encoders.labelled import Passage
from semasia.encoders.settings import Adaptation, SenseTraining, Trained, Training
from semasia.encoders.workplace import Workplace
from semasia.support.hashing import digest

_FORMAT = 1


def adapt(
    texts: Iterable[str],
    model: str,
    out: Path,
    training: Training,
    *,
    device: str = "auto",
    jobs: int | None = None,
    save_every: float = 300,
) -> Adaptation:
    """Train `model` to predict masked pieces of `texts`, and save it in `out`."""
    place = Workplace(out, "adaptation.json", "adapt")
    place.record()
    checkpoint = locate(model)
    from semasia.encoders import runtime
    from semasia.encoders.training import Trainer

    trainer = Trainer(checkpoint, texts, training, device)
    key = digest(_FORMAT, checkpoint.revision, asdict(training), trainer.passages)
    about = {"format": _FORMAT, "key": key, "model": model, "revision": checkpoint.revision}

    def work(state: Path) -> dict[str, Any]:
        with runtime.threads(jobs):
            outcome = trainer.run(state, save_every)
        trainer.save(out)
        return asdict(outcome)

    return Adaptation(**place.finish({**about, "training": asdict(training)}, work))


def train(
    passages: Sequence[Passage],
    held_out: Sequence[Passage],
    start: Model,
    out: Path,
    training: SenseTraining,
    *,
    glosses: Mapping[str, np.ndarray] | None = None,
    device: str = "auto",
    jobs: int | None = None,
    save_every: float = 300,
) -> Trained:
    """Train an adapter to tell the senses of `passages` apart, and save it in `out`.

    `glosses` has vectors of length 1 for some or all of the senses, from any sentence encoder.
    """
    glosses = glosses or {}
    described = asdict(start.shape), asdict(training)
    key = digest(_FORMAT, start.revision, described, passages, held_out, sorted(glosses))
    about = {"format": _FORMAT, "key": key, "model": start.name, "revision": start.revision}

    def work(state: Path) -> dict[str, Any]:
        from semasia.encoders import runtime
        from semasia.encoders.sense_training import SenseTrainer

        with runtime.threads(jobs):
            trainer = SenseTrainer(start, passages, glosses, training, device)
            outcome = trainer.run(held_out, state, save_every)
        adapters.save(trainer.weights(), start, out / adapters.FILE)
        return asdict(outcome)

    place = Workplace(out, "training.json", "train")
    return Trained(**place.finish({**about, "training": asdict(training)}, work))
