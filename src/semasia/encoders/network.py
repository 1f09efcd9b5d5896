"""The forward pass: contexts in, one vector each out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from semasia.encoders import runtime
from semasia.encoders.checkpoints import Checkpoint
from semasia.encoders.context import Context
from semasia.encoders.int8 import quantise
from semasia.encoders.low_rank import merge
from semasia.encoders.pieces import Cutter, Window, batches
from semasia.encoders.settings import Settings
from semasia.support.errors import SemasiaError
from semasia.support.parallel import available_cores, in_parallel

# Pieces per batch: a CPU is fastest while the activations stay in its cache.
_CPU_BUDGET = 1024
_GPU_BUDGET = 32768
_EFFICIENT = 384  # on a CPU; a GPU would rather pad than start another batch
# A word has about eight batches.
_MOST_WORKERS = 4


class Network:
    """A loaded model that averages some layers' states over the target's pieces."""

    def __init__(
        self, checkpoint: Checkpoint, settings: Settings, adapter: Path | None = None
    ) -> None:
        self._layers, self._context_weight = settings.layers, settings.context_weight
        self._device = runtime.choose_device(settings.device)
        dtype = runtime.choose_dtype(settings.precision, self._device)
        model = runtime.load_stack(checkpoint, max(self._layers), dtype)
        tokenizer = runtime.load_tokenizer(checkpoint)
        if adapter:
            merge(model, adapter)
        if settings.precision == "int8":
            quantise(model, tokenizer)
        try:
            self._model = model.to(self._device)
        except RuntimeError as error:
            raise runtime.explained(error, self._device) from None
        self._budget = _CPU_BUDGET if self._device.type == "cpu" else _GPU_BUDGET
        longest = runtime.longest_input(self._model.config, tokenizer)
        self._cutter = Cutter(tokenizer, longest, settings.window, settings.marks)
        self._padding = tokenizer.pad_token_id or 0

    def encode(self, contexts: Sequence[Context], jobs: int | None) -> dict[str, np.ndarray]:
        """`vectors`, NaN where the target has no piece, and which contexts had to be `cut`."""
        windows = self._cutter.windows(contexts) if contexts else []
        vectors = np.full((len(windows), self._model.config.hidden_size), np.nan, np.float32)
        on_cpu = self._device.type == "cpu"
        lengths = [len(window.ids) for window in windows]
        groups = list(batches(lengths, self._budget, _EFFICIENT if on_cpu else _GPU_BUDGET // 2))
        # Whole batches side by side: threads that share one product all wait for the slowest,
        # which halves the speed when another program takes a core.
        cores = jobs or available_cores()
        workers = min(cores, _MOST_WORKERS) if on_cpu else 1

        def run(batch: list[int]) -> None:
            with torch.inference_mode():
                vectors[batch] = self._fitted([windows[index] for index in batch])

        with runtime.threads(cores // workers):
            in_parallel(run, groups, workers)
        return {"vectors": vectors, "cut": np.array([window.cut for window in windows], bool)}

    def _fitted(self, windows: list[Window]) -> np.ndarray:
        """`_forward`, in halves for as long as the device runs out of memory."""
        size = len(windows) * len(windows[0].ids)
        if size <= self._budget or len(windows) == 1:
            try:
                return self._forward(windows)
            except RuntimeError as error:
                if len(windows) == 1 or not runtime.is_out_of_memory(error):
                    raise runtime.explained(error, self._device) from None
                self._budget = size // 2
        half = len(windows) // 2
        return np.concatenate([self._fitted(windows[:half]), self._fitted(windows[half:])])

    def _forward(self, windows: list[Window]) -> np.ndarray:
        shape = (len(windows), len(windows[0].ids))
        ids = np.full(shape, self._padding, np.int64)
        attended = np.zeros(shape, np.int64)
        weights = np.zeros(shape, np.float32)
        for row, window in enumerate(windows):
            ids[row, : len(window.ids)] = window.ids
            attended[row, : len(window.ids)] = 1
            weights[row, window.pooled] = 1 / len(window.pooled)
            weights[row, window.text] += self._context_weight / len(window.text)
        states = self._model(
            input_ids=torch.from_numpy(ids).to(self._device),
            attention_mask=torch.from_numpy(attended).to(self._device),
            output_hidden_states=True,
        ).hidden_states
        pool = torch.from_numpy(weights).to(self._device)[:, None]
        pooled = torch.stack([pool @ states[layer].float() for layer in self._layers]).mean(0)
        if not pooled.isfinite().all():  # NaN is kept for a target that has no piece
            raise SemasiaError(
                "The model's states are not finite numbers. Set encoder.precision=float32; if "
                "they still are not, its weights are damaged."
            )
        return pooled[:, 0].cpu().numpy()
