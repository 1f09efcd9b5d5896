"""The forward pass of a masked language model, for one masked place per use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from semasia.encoders import runtime
from semasia.encoders.checkpoints import Checkpoint
from semasia.encoders.context import Context
from semasia.encoders.pieces import Cutter, Window, batches
from semasia.encoders.settings import SubstituteSettings
from semasia.support.errors import SemasiaError
from semasia.support.parallel import checkpoint as stop_if_cancelled

_PIECES_PER_BATCH = 1024
_STAND_IN = "a"  # holds the mask's place while the text is cut into pieces


class Guesser:
    """A loaded model with its trained head."""

    def __init__(self, checkpoint: Checkpoint, settings: SubstituteSettings) -> None:
        self._settings = settings
        self._tokenizer = runtime.load_tokenizer(checkpoint)
        self._device = runtime.choose_device(settings.device)
        dtype = runtime.choose_dtype(settings.precision, self._device)
        model, missing = runtime.load_with_head(checkpoint, dtype)
        if missing or self._tokenizer.mask_token_id is None:
            raise SemasiaError(
                f"'{checkpoint.name}' was saved without the part that predicts masked words. "
                "Set encoder.model to a masked language model, such as XLM-R or BERT."
            )
        self._model = model.eval().to(self._device)
        longest = runtime.longest_input(model.config, self._tokenizer)
        self._cutter = Cutter(self._tokenizer, longest, settings.window)

    def guess(self, contexts: Sequence[Context], jobs: int | None) -> np.ndarray:
        """The likeliest pieces for each use, none of them special."""
        size = self._model.config.vocab_size - len(self._tokenizer.all_special_ids)
        found = np.zeros((len(contexts), min(self._settings.count, size)), np.int32)
        windows = self._cutter.windows([self._slot(c) for c in contexts]) if contexts else []
        with runtime.threads(jobs), torch.inference_mode():
            for batch in batches([len(window.ids) for window in windows], _PIECES_PER_BATCH):
                stop_if_cancelled()
                logits = self._logits([windows[index] for index in batch]).float()
                logits[:, self._tokenizer.all_special_ids] = -torch.inf
                found[batch] = logits.topk(found.shape[1]).indices.cpu().numpy()
        return found

    def _slot(self, context: Context) -> Context:
        conjunction = self._settings.conjunction
        kept = f"{context.target} {conjunction} " if conjunction else ""
        before, after = context.before + kept, context.after
        # Spaces keep the stand-in from merging with the rest of a compound.
        return Context(before.rstrip() + " ", _STAND_IN, " " * after[:1].isalnum() + after)

    def _logits(self, windows: list[Window]) -> Any:
        shape = (len(windows), len(windows[0].ids))
        ids = torch.full(shape, self._tokenizer.pad_token_id or 0)
        attended = torch.zeros(shape, dtype=torch.int64)
        for row, window in enumerate(windows):
            ids[row, : len(window.ids)] = torch.tensor(window.ids)
            attended[row, : len(window.ids)] = 1
        masked = list(range(len(windows))), [window.pooled[0] for window in windows]
        ids[masked] = self._tokenizer.mask_token_id
        # Scoring the whole vocabulary at every place would cost more than all the layers.
        head = self._model.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, inputs: (inputs[0][masked],)):
            inputs = {"input_ids": ids, "attention_mask": attended}
            return self._model(**{k: v.to(self._device) for k, v in inputs.items()}).logits
