"""Masked-language-model training (Devlin et al. 2019).

Every random draw follows from the seed and the step's number, so that the weights and the
optimiser's moments are all there is to save. The piece embeddings stay as they are: they are two
thirds of a multilingual model, and a corpus in one language would touch few of them.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from semasia.encoders import runtime
from semasia.encoders.checkpoints import Checkpoint
from semasia.encoders.context import Context
from semasia.encoders.pieces import as_text, frame
from semasia.encoders.settings import Adaptation, Training
from semasia.encoders.steps import Stepper
from semasia.support.errors import SemasiaError
from semasia.support.hashing import generator

_MASKED_SHARE = 0.15
_MOST_HELD_OUT, _HELD_OUT_AT_ONCE = 64, 4


class Trainer:
    """One model and one corpus, cut into passages of equal length."""

    def __init__(
        self, checkpoint: Checkpoint, texts: Iterable[str], training: Training, device: str
    ) -> None:
        self._training = training
        self._device = runtime.choose_device(device)
        self._tokenizer = runtime.load_tokenizer(checkpoint)
        if self._tokenizer.mask_token_id is None:
            raise SemasiaError(
                f"'{checkpoint.name}' has no mask token. Choose a model like BERT or XLM-R."
            )
        torch.manual_seed(training.seed)  # for a head that the checkpoint lacks
        self._model = runtime.load_masked_model(checkpoint).to(self._device)
        self._model.get_input_embeddings().requires_grad_(False)
        trained = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        self._stepper = Stepper(trained, training.learning_rate)
        self._parts = 1  # of a batch, so that each fits in memory
        self._frame = frame(self._tokenizer)
        length = min(training.length, runtime.longest_input(self._model.config, self._tokenizer))
        self.passages = _passages(self._tokenizer, texts, length - sum(map(len, self._frame)))

    def run(self, state: Path, save_every: float) -> Adaptation:
        """Train to the end, from the progress saved in the folder `state` if there is any."""
        training = self._training
        order = generator(training.seed, "held out").permutation(len(self.passages))
        held_out, kept = np.split(order, [min(_MOST_HELD_OUT, math.ceil(len(order) / 20))])
        per_epoch = math.ceil(len(kept) / training.batch_size)
        steps = training.epochs * per_epoch
        steps = min(steps, training.max_steps or steps)
        loss_before = self._held_out_loss(held_out)

        def gradients(step: int) -> float:
            epoch, place = divmod(step, per_epoch)
            rows = shuffled(epoch)[place * training.batch_size :][: training.batch_size]
            return self._fitted(rows, step)

        shuffled = lru_cache(1)(lambda n: generator(training.seed, "epoch", n).permutation(kept))
        first = self._stepper.run(gradients, steps, state, save_every)
        pieces = int(self.passages.size)
        return Adaptation(steps, pieces, loss_before, self._held_out_loss(held_out), first)

    def save(self, folder: Path) -> None:
        with runtime.quiet():
            self._model.save_pretrained(folder)
            self._tokenizer.save_pretrained(folder)

    def _fitted(self, rows: np.ndarray, step: int) -> float:
        self._model.train()
        while (loss := self._gradients(rows, step)) is None:
            if self._parts >= len(rows):
                raise runtime.out_of_memory(self._device)
            self._parts *= 2
        return loss

    def _gradients(self, rows: np.ndarray, step: int) -> float | None:
        """The batch's loss, with its gradients summed over parts; None if memory ran out."""
        random = generator(self._training.seed, "step", step)
        torch.manual_seed(int(random.integers(2**63)))
        total = 0.0
        try:
            for part in np.array_split(rows, min(self._parts, len(rows))):
                loss = self._loss(part, random) * (len(part) / len(rows))
                loss.backward()
                total += loss.item()
        except RuntimeError as error:
            if not runtime.is_out_of_memory(error):
                raise
            self._stepper.optimiser.zero_grad()
            return None
        return total

    def _held_out_loss(self, rows: np.ndarray) -> float:
        self._model.eval()
        random = generator(self._training.seed, "held-out masks")
        parts = np.array_split(rows, math.ceil(len(rows) / _HELD_OUT_AT_ONCE))
        with torch.no_grad():
            losses = [float(self._loss(part, random)) for part in parts]
        return float(np.average(losses, weights=[len(part) for part in parts]))

    def _loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        original = self.passages[rows].astype(np.int64)
        ranks = random.random(original.shape).argsort(axis=1)
        chosen = ranks < math.ceil(original.shape[1] * _MASKED_SHARE)
        # Of the chosen pieces 80% are masked, 10% replaced at random and 10% left.
        fate = random.random(original.shape)
        noise = random.integers(len(self._tokenizer), size=original.shape)
        shown = np.where(chosen & (fate < 0.9), noise, original)
        shown[chosen & (fate < 0.8)] = self._tokenizer.mask_token_id
        opening, closing = (np.tile(np.array(ids, np.int64), (len(rows), 1)) for ids in self._frame)
        framed = np.pad(chosen, [(0, 0), (opening.shape[1], closing.shape[1])])
        ids, places, answers = (
            torch.from_numpy(array).to(self._device)
            for array in (np.hstack([opening, shown, closing]), framed, original[chosen])
        )

        def keep_chosen(module: Any, inputs: Any, output: Any) -> None:
            # Scoring the whole vocabulary at every position would cost twice the encoder.
            output["last_hidden_state"] = output["last_hidden_state"][places][None]

        halved = runtime.choose_dtype("auto", self._device) == torch.bfloat16
        with (
            self._model.base_model.register_forward_hook(keep_chosen),
            torch.autocast(self._device.type, torch.bfloat16, enabled=halved),
        ):
            logits = self._model(input_ids=ids, attention_mask=torch.ones_like(ids)).logits
        return torch.nn.functional.cross_entropy(logits[0].float(), answers)


def _passages(tokenizer: Any, texts: Iterable[str], length: int) -> np.ndarray:
    """The texts' pieces end to end, in rows of `length`."""
    remaining, plain = iter(texts), as_text(tokenizer)
    blocks = [np.empty(0, np.int32)]
    while batch := list(islice(remaining, 256)):
        batch = [plain(Context("", text, "")).text for text in batch]
        encoded = tokenizer(batch, add_special_tokens=False, verbose=False)
        blocks.append(np.fromiter(chain.from_iterable(encoded["input_ids"]), np.int32))
    pieces = np.concatenate(blocks)
    if len(pieces) < 2 * length:
        raise SemasiaError(
            f"The texts have {len(pieces)} word pieces, and training needs at least {2 * length}. "
            "Give more text."
        )
    return pieces[: len(pieces) // length * length].reshape(-1, length)
