"""Trains an adapter so that uses of one sense get like vectors.

Every random draw follows from the seed and the step's number, so a stopped run can carry on.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file

from semasia.encoders import runtime
from semasia.encoders.adapters import Model
from semasia.encoders.int8 import quantise
from semasia.encoders.labelled import Label, Passage, pair_auc, reworded
from semasia.encoders.low_rank import LowRank, linear_layers
from semasia.encoders.pieces import Cutter, batches, frame
from semasia.encoders.sense_losses import Objective
from semasia.encoders.settings import SenseTraining, Trained
from semasia.encoders.steps import Stepper
from semasia.support.errors import SemasiaError
from semasia.support.hashing import generator

_MOST_PIECES, _EFFICIENT = 2048, 160  # in one forward pass


class _Read(NamedTuple):
    """An entry for each label whose target has pieces."""

    vectors: torch.Tensor
    labels: list[Label]
    passages: list[int]


class SenseTrainer:
    """One model and its labelled passages."""

    def __init__(
        self,
        start: Model,
        passages: Sequence[Passage],
        glosses: Mapping[str, np.ndarray],
        training: SenseTraining,
        device: str,
    ) -> None:
        self._passages, self._training, self._shape = passages, training, start.shape
        self._device = runtime.choose_device(device)
        runtime.choose_dtype(training.precision, self._device)  # refuses int8 on a GPU
        self._tokenizer = runtime.load_tokenizer(start.base)
        self._model = model = runtime.load_stack(start.base, start.shape.layers, torch.float32)
        self._frame = frame(self._tokenizer)
        longest = runtime.longest_input(model.config, self._tokenizer)
        self._room = longest - sum(map(len, self._frame))
        self._cutter = Cutter(self._tokenizer, longest, None)

        model.requires_grad_(False)
        if not (names := linear_layers(model, start.shape.frozen, start.shape.layers)):
            raise SemasiaError(f"Cannot train '{start.name}'. Choose a model like BERT or XLM-R.")
        if training.precision == "int8":
            quantise(model, self._tokenizer, trainable=True)
        torch.manual_seed(training.seed)
        for name in names:
            model.set_submodule(name, LowRank(model.get_submodule(name), start.shape.rank))
        if start.adapter:
            model.load_state_dict(load_file(start.adapter), strict=False)
        labels = [label for passage in passages for label in passage.labels]
        self._objective = Objective(
            labels, model.config.hidden_size, glosses, training.gloss_weight
        ).to(self._device)
        try:
            model.to(self._device)
        except RuntimeError as error:
            raise runtime.explained(error, self._device) from None
        self._uses, self._glossed = len(labels), bool(glosses)
        self._adapter = {n: p for n, p in model.named_parameters() if p.requires_grad}
        self._per_epoch = math.ceil(len(passages) / training.batch_size)

    def run(self, held_out: Sequence[Passage], state: Path, save_every: float) -> Trained:
        """Train to the end, from the progress saved in the folder `state` if there is any."""
        changing = self._adapter | self._objective.state_dict(keep_vars=True)
        stepper = Stepper(changing, self._training.learning_rate, betas=(0.9, 0.98))
        steps, before = self._training.epochs * self._per_epoch, self._auc(held_out)
        first = stepper.run(self._gradients, steps, state, save_every)
        return Trained(steps, self._uses, before, self._auc(held_out), first)

    def weights(self) -> dict[str, np.ndarray]:
        """The adapter, with the map from standardised use vectors to glosses if there were any."""
        kept = self._adapter | ({"to_gloss": self._objective.to_gloss} if self._glossed else {})
        return {name: tensor.detach().cpu().numpy() for name, tensor in kept.items()}

    def _gradients(self, step: int) -> float:
        training = self._training
        epoch, place = divmod(step, self._per_epoch)
        order = generator(training.seed, "epoch", epoch).permutation(len(self._passages))
        numbers = order[place :: self._per_epoch].tolist()
        random = generator(training.seed, "step", step)
        misread = random.random(len(numbers)) < training.misread_share
        shown = [
            reworded(self._passages[number], training.lemma_share, badly, random)
            for number, badly in zip(numbers, misread, strict=True)
        ]
        try:
            vectors, labels, rows = self._read(shown)
            if not labels:
                return 0.0
            loss = self._objective(_standardised(vectors), labels, [numbers[row] for row in rows])
            loss.backward()
        except RuntimeError as error:
            if not runtime.is_out_of_memory(error):
                raise
            raise SemasiaError(
                f"A step does not fit in the memory of {self._device}. Start again in another "
                "folder with a smaller --batch-size."
            ) from None
        return loss.item()

    def _auc(self, passages: Sequence[Passage]) -> float | None:
        if not passages:
            return None
        random = generator("held out")
        with torch.no_grad():
            read = self._read([reworded(passage, 1, False, random) for passage in passages])
        return pair_auc(_standardised(read.vectors).cpu().numpy(), read.labels)

    def _read(self, passages: Sequence[Passage]) -> _Read:
        """Use vectors as `Network` makes them, but from one pass for all of a passage's labels."""
        shape, (opening, closing) = self._shape, self._frame
        encoded = self._tokenizer(
            [passage.text for passage in passages],
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,
            truncation=True,
            max_length=self._room,
        )
        texts, offsets = encoded["input_ids"], encoded["offset_mapping"]
        framed = [[*opening, *ids, *closing] for ids in texts]
        vectors, labels, rows = [], [], []
        for batch in batches(list(map(len, framed)), _MOST_PIECES, _EFFICIENT):
            ids = np.full((len(batch), len(framed[batch[0]])), self._tokenizer.pad_token_id or 0)
            attended, pools = np.zeros_like(ids), []
            for place, row in enumerate(batch):
                ids[place, : len(framed[row])] = framed[row]
                attended[place, : len(framed[row])] = 1
                for label in passages[row].labels:
                    own = self._cutter.pieces_in(label.start, label.end, texts[row], offsets[row])
                    if not own:
                        continue
                    last = min(len(texts[row]), own[-1] + 1 + shape.window)
                    near = range(max(0, own[0] - shape.window), last)
                    pool = np.zeros(ids.shape, np.float32)
                    pool[place, len(opening) :][own] = 1 / len(own)
                    pool[place, len(opening) :][near] += shape.context_weight / len(near)
                    pools.append(pool)
                    labels.append(label)
                    rows.append(row)
            weights = np.array(pools, np.float32).reshape(len(pools), ids.size)
            given = [torch.from_numpy(a).to(self._device) for a in (ids, attended, weights)]
            states = self._model(
                input_ids=given[0], attention_mask=given[1], output_hidden_states=True
            ).hidden_states[shape.layers]
            vectors.append(given[2] @ states.flatten(0, 1))
        return _Read(torch.cat(vectors), labels, rows)


def _standardised(vectors: torch.Tensor) -> torch.Tensor:
    """By the batch, as a comparison does by its reference words."""
    return (vectors - vectors.mean(0)) / (vectors.var(0, correction=0) + 1e-6).sqrt()
