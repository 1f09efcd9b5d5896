"""The commands that train a model: `adapt` and `train`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semasia.cli import options
from semasia.cli.options import text_flag
from semasia.cli.output import show, tell
from semasia.support.errors import count


@options.with_reading_flags
def adapt(
    sources: options.Sources,
    out: Annotated[Path, text_flag("--out", "DIR", "The folder for the adapted model.")],
    model: Annotated[
        str,
        Option(
            "--model", metavar="NAME|DIR", help="The Hugging Face model or folder to start from."
        ),
    ] = "FacebookAI/xlm-roberta-base",
    epochs: Annotated[int, Option(min=1, metavar="N", help="Passes over the corpus.")] = 1,
    max_steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many training steps.")
    ] = None,
    batch_size: Annotated[int, Option(min=1, metavar="N", help="Passages per training step.")] = 16,
    length: Annotated[int, Option(min=8, metavar="N", help="Word pieces per passage.")] = 128,
    learning_rate: Annotated[
        float, Option(min=1e-9, max=1, metavar="RATE", help="The peak learning rate.")
    ] = 5e-5,
    device: Annotated[
        str, Option(metavar="NAME", help="The device to train on: auto, cpu, cuda or mps.")
    ] = "auto",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Continue an encoder's training on a corpus.

    If training is interrupted, the same command resumes it.

    \b
    Example:
      semasia adapt letters/ --out letters-model
      semasia compare letters/ --word wit --recipe contextual --set encoder.model=letters-model
    """
    from semasia.api.adapt import adapt as train_further
    from semasia.encoders.settings import Training

    training = Training(
        epochs=epochs,
        max_steps=max_steps,
        batch_size=batch_size,
        length=length,
        learning_rate=learning_rate,
        seed=seed,
    )
    try:
        done = train_further(sources, out, model, training, device=device, jobs=jobs, **reading)
    except KeyboardInterrupt:
        tell("Stopped. The same command carries on from the last saved step.")
        raise
    earlier = f", {done.resumed_at:,} of them in an earlier run" if done.resumed_at else ""
    show(
        f"Trained for {done.steps:,} steps{earlier}, on a corpus of {done.pieces:,} word pieces.",
        f"Loss on held-out passages: {done.loss_before:.3f} before, {done.loss_after:.3f} after.",
        f"Use it with: --set {shlex.quote(f'encoder.model={out}')}",
    )


def train(
    uses: Annotated[
        list[Path],
        Argument(metavar="USES", help="Tables with word, sense and text, or WUG folders."),
    ],
    out: Annotated[Path, text_flag("--out", "DIR", "The folder for the trained model.")],
    model: Annotated[
        str,
        Option(
            "--model",
            metavar="NAME|DIR",
            help="Start from meaning, meaning-fast, an earlier --out, or a Hugging Face model.",
        ),
    ] = "meaning",
    epochs: Annotated[int, Option(min=1, metavar="N", help="Passes over the uses.")] = 3,
    batch_size: Annotated[int, Option(min=4, metavar="N", help="Passages per training step.")] = 32,
    learning_rate: Annotated[
        float, Option(min=1e-9, max=1, metavar="RATE", help="The peak learning rate.")
    ] = 3e-4,
    int8: Annotated[
        bool, Option("--int8", help="Compute in 8-bit integers, which is faster on a processor.")
    ] = False,
    lang: Annotated[
        str | None, text_flag("--lang", "CODE", "The language, to find a word's inflected forms.")
    ] = None,
    encoding: Annotated[
        str | None, text_flag("--encoding", "NAME", "The tables' encoding, if it is not UTF-8.")
    ] = None,
    device: Annotated[
        str, Option(metavar="NAME", help="The device to train on: auto, cpu, cuda or mps.")
    ] = "auto",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
) -> None:
    """Train a word-in-context model on sense-labelled uses or WUG judgments.

    If training is interrupted, the same command resumes it.

    \b
    Example:
      semasia train labelled.csv --out own-model
      semasia compare letters/ --word wit --recipe meaning --set encoder.model=own-model
    """
    from semasia.api.train import train as train_on
    from semasia.encoders.settings import SenseTraining

    training = SenseTraining(
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        precision="int8" if int8 else "float32",
        seed=seed,
    )
    try:
        done, held_out = train_on(
            uses, out, model, training, lang=lang, encoding=encoding, device=device, jobs=jobs
        )
    except KeyboardInterrupt:
        tell("Stopped. The same command carries on from the last saved step.")
        raise
    earlier = f", {done.resumed_at:,} of them in an earlier run" if done.resumed_at else ""
    check = "There were too few uses to hold some out, so the gain is unmeasured."
    if done.auc_before is not None and done.auc_after is not None:
        check = (
            f"AUC for same or different sense, on {held_out} that it did not train on: "
            f"{done.auc_before:.3f} before, {done.auc_after:.3f} after."
        )
        if done.auc_after <= done.auc_before:
            check += " That is no gain: add uses, or keep the model that you started from."
    show(
        f"Trained for {count(done.steps, 'step')}{earlier}, on {count(done.uses, 'use')}.",
        check,
        f"Use it with: --recipe meaning --set {shlex.quote(f'encoder.model={out}')}",
    )
