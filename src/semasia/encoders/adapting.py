"""Continued training on a corpus: its settings, and the folder it works in and leaves."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from semasia.encoders.checkpoints import locate
from semasia.encoders.settings import Adaptation, Training
from semasia.support.errors import SemasiaError
from semasia.support.hashing import digest

_FORMAT = 1
_RECORD = "adaptation.json"
_STATE = "unfinished"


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
    """Train `model` to predict masked pieces of `texts`, and save it in `out`.

    Progress is saved every `save_every` seconds and on Ctrl-C. The same call then carries on,
    and ends with the weights that an unbroken run would have had.
    """
    record = _read_record(out)
    checkpoint = locate(model)
    from semasia.encoders import runtime
    from semasia.encoders.training import Trainer

    trainer = Trainer(checkpoint, texts, training, device)
    key = digest(_FORMAT, checkpoint.revision, asdict(training), trainer.passages)
    if record and record.get("key") != key:
        raise SemasiaError(
            f"{out} holds training on other texts, or with another model or other settings. "
            "Repeat that command to carry on with it, or choose another --out folder."
        )
    try:
        out.mkdir(parents=True, exist_ok=True)
        about = {"format": _FORMAT, "key": key, "model": model, "revision": checkpoint.revision}
        about["training"] = asdict(training)
        if not record:
            _write_record(out, about)
        with FileLock(out / ".lock", timeout=0), runtime.threads(jobs):
            if done := _read_record(out).get("outcome"):
                return Adaptation(**{**done, "resumed_at": done["steps"]})
            outcome = trainer.run(out / _STATE, save_every)
            trainer.save(out)
            _write_record(out, {**about, "outcome": asdict(outcome)})
            shutil.rmtree(out / _STATE, ignore_errors=True)
    except Timeout as error:
        raise SemasiaError(f"Another run is training in {out}. Wait for it, or stop it.") from error
    except OSError as error:
        raise SemasiaError(
            f"Cannot write to {out}: {error.strerror or error}. Choose another --out folder, or "
            "make room and repeat the command."
        ) from error
    return outcome


def _read_record(out: Path) -> dict:
    try:
        return json.loads((out / _RECORD).read_bytes())
    except (OSError, ValueError):
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise SemasiaError(
                f"{out} exists and was not written by semasia adapt. Choose a new or empty "
                "folder for --out."
            ) from None
        return {}


def _write_record(out: Path, record: dict) -> None:
    draft = out / f".{_RECORD}.{os.getpid()}"
    draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    draft.replace(out / _RECORD)
