"""The folder in which a training works, and in which it leaves the model and a record."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from semasia.support.errors import SemasiaError

_STATE = "unfinished"


@dataclass(frozen=True)
class Workplace:
    """A folder that holds anything else, or other training, is refused."""

    out: Path
    record_name: str
    command: str

    def record(self) -> dict[str, Any]:
        """What an earlier run wrote; empty for a new folder."""
        out = self.out
        try:
            return json.loads((out / self.record_name).read_bytes())
        except (OSError, ValueError):
            if out.exists() and (not out.is_dir() or any(out.iterdir())):
                raise SemasiaError(
                    f"{out} exists and was not written by semasia {self.command}. Choose a new or "
                    "empty folder for --out."
                ) from None
            return {}

    def finish(
        self, about: dict[str, Any], train: Callable[[Path], dict[str, Any]]
    ) -> dict[str, Any]:
        """The outcome of `train`, which is given a folder for its progress and runs only once.

        `about["key"]` names all that decides the weights.
        """
        out, record = self.out, self.record()
        if record and record.get("key") != about["key"]:
            raise SemasiaError(
                f"{out} holds training on other texts, or with another model or other settings. "
                "Repeat that command to carry on with it, or choose another --out folder."
            )
        try:
            out.mkdir(parents=True, exist_ok=True)
            if not record:
                self._write(about)
            with FileLock(out / ".lock", timeout=0):
                if done := self.record().get("outcome"):
                    return {**done, "resumed_at": done["steps"]}
                outcome = train(out / _STATE)
                self._write({**about, "outcome": outcome})
                shutil.rmtree(out / _STATE, ignore_errors=True)
        except Timeout as error:
            raise SemasiaError(
                f"Another run is training in {out}. Wait for it, or stop it."
            ) from error
        except OSError as error:
            raise SemasiaError(
                f"Cannot write to {out}: {error.strerror or error}. Choose another --out folder, "
                "or make room and repeat the command."
            ) from error
        return outcome

    def _write(self, record: dict[str, Any]) -> None:
        draft = self.out / f".{self.record_name}.{os.getpid()}"
        draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        draft.replace(self.out / self.record_name)
