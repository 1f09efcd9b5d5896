"""The steps of any training: the learning rate, and saving and carrying on."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from semasia.support.errors import SemasiaError
from semasia.support.progress import progress

_WARM_UP_SHARE = 0.06


class Stepper:
    """AdamW at a rate that rises and then falls in a line. `state` is all that a step changes."""

    def __init__(
        self,
        state: Mapping[str, torch.Tensor],
        learning_rate: float,
        betas: tuple[float, float] = (0.9, 0.999),
    ) -> None:
        self._state, self._learning_rate = state, learning_rate
        self._trained = [tensor for tensor in state.values() if tensor.requires_grad]
        self.optimiser = torch.optim.AdamW(self._trained, betas=betas, weight_decay=0.01)

    def run(
        self, gradients: Callable[[int], float], steps: int, folder: Path, save_every: float
    ) -> int:
        """Take the steps that those saved in `folder` leave, and return how many were saved.

        `gradients` is given a step's number, and returns the loss that it differentiated.
        """
        file = folder / "state.safetensors"
        first = self._restore(file) if file.exists() else 0
        saved = time.monotonic()
        with progress("Training", steps, "steps") as bar, _postponed_interrupt() as interrupted:
            bar.update(first)
            for step in range(first, steps):
                self._update(gradients(step), step, steps)
                bar.update()
                if interrupted.is_set() or time.monotonic() - saved >= save_every:
                    self._store(file, step + 1)
                    saved = time.monotonic()
                if interrupted.is_set():
                    raise KeyboardInterrupt
        return first

    def _update(self, loss: float, step: int, steps: int) -> None:
        if not math.isfinite(loss):
            raise SemasiaError(
                f"Training broke down at step {step + 1}. Start again in another folder with a "
                "smaller --learning-rate."
            )
        warm_up = math.ceil(steps * _WARM_UP_SHARE)
        share = min((step + 1) / warm_up, (steps - step) / max(steps - warm_up, 1))
        self.optimiser.param_groups[0]["lr"] = self._learning_rate * share
        torch.nn.utils.clip_grad_norm_(self._trained, 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def _store(self, file: Path, steps_taken: int) -> None:
        tensors = {}
        for name, weight in self._state.items():
            for kind, tensor in {"weight": weight, **self.optimiser.state.get(weight, {})}.items():
                tensors[f"{name}/{kind}"] = tensor.detach().cpu().contiguous()
        file.parent.mkdir(exist_ok=True)
        draft = file.with_suffix(".draft")
        save_file(tensors, draft, {"steps": str(steps_taken)})
        draft.replace(file)

    def _restore(self, file: Path) -> int:
        with safe_open(file, "pt") as stored, torch.no_grad():
            for key in stored.keys():  # noqa: SIM118 (it is not a dict)
                name, kind = key.split("/")
                weight, tensor = self._state[name], stored.get_tensor(key).clone()
                if kind == "weight":
                    weight.copy_(tensor)
                else:
                    on = "cpu" if kind == "step" else weight.device
                    self.optimiser.state[weight][kind] = tensor.to(on)
            return int(stored.metadata()["steps"])


@contextmanager
def _postponed_interrupt() -> Iterator[threading.Event]:
    """Note Ctrl-C instead of raising it, so that no half-updated weights are saved.

    A second Ctrl-C acts at once.
    """
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def note(number: int, frame: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
