"""What training asks of use vectors.

A batch seldom holds two uses of one word, so a use is compared with the word's latest uses from
earlier batches (Wang et al. 2020, Cross-Batch Memory), and with its senses' glosses (Blevins &
Zettlemoyer 2020).
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch.nn import functional

from semasia.encoders.labelled import Label

_REMEMBERED = 4  # uses of each sense
_PAIR_SHARPNESS = 8.0
_GLOSS_SHARPNESS = 16.0
_OTHER_WORDS_WEIGHT = 0.25
_RELATED = 0.7
"""How far two senses count as one, if their glosses say the same."""


class Objective(torch.nn.Module):
    """The loss of a batch of standardised use vectors."""

    memory: torch.Tensor
    seen: torch.Tensor
    sources: torch.Tensor
    glosses: torch.Tensor

    def __init__(
        self,
        labels: Sequence[Label],
        width: int,
        glosses: Mapping[str, np.ndarray],
        gloss_weight: float,
    ) -> None:
        super().__init__()
        senses = sorted({(label.word, label.sense) for label in labels})
        self._numbers = {sense: number for number, sense in enumerate(senses)}
        self._senses_of: dict[str, list[int]] = {}
        for number, (word, _) in enumerate(senses):
            self._senses_of.setdefault(word, []).append(number)
        shape = len(senses), _REMEMBERED
        self.register_buffer("memory", torch.zeros(*shape, width, dtype=torch.float16))
        self.register_buffer("sources", torch.full(shape, -1))
        self.register_buffer("seen", torch.zeros(len(senses), dtype=torch.long))
        size = len(next(iter(glosses.values()), [0]))
        table = np.array([glosses.get(sense, np.zeros(size)) for _, sense in senses], np.float32)
        self.register_buffer("glosses", torch.from_numpy(table), persistent=False)
        self._glossed = np.count_nonzero(table, axis=1) > 0
        self._gloss_weight = gloss_weight
        self.border = torch.nn.Parameter(torch.tensor(0.5))
        self.to_gloss = torch.nn.Parameter(torch.randn(size, width) * 0.1 / width**0.5)

    def forward(
        self, vectors: torch.Tensor, labels: Sequence[Label], passages: Sequence[int]
    ) -> torch.Tensor:
        """Remembers the vectors too. `passages` numbers the passage of each."""
        own = np.array([self._numbers[label.word, label.sense] for label in labels])
        rivals = [self._senses_of[label.word] for label in labels]
        rows = np.repeat(np.arange(len(labels)), list(map(len, rivals)))
        senses = np.concatenate(rivals)
        unit = functional.normalize(vectors)
        for sense, passage, vector in zip(own, passages, unit.detach(), strict=True):
            slot = int(self.seen[sense]) % _REMEMBERED
            self.memory[sense, slot], self.sources[sense, slot] = vector, passage
            self.seen[sense] += 1
        loss = self._pairs(unit, own, rows, senses, vectors.new_tensor(passages, dtype=torch.long))
        if self._glossed[own].any():
            loss = loss + self._gloss_weight * self._glosses(vectors, own, rows, senses)
        return loss

    def _pairs(
        self,
        unit: torch.Tensor,
        own: np.ndarray,
        rows: np.ndarray,
        senses: np.ndarray,
        passages: torch.Tensor,
    ) -> torch.Tensor:
        """One border for all words between the cosines within a sense and across senses."""
        cosines = (self.memory[senses].float() @ unit[rows, :, None])[..., 0]
        sources = self.sources[senses]
        usable = ((sources >= 0) & (sources != passages[rows, None])).float()
        same = unit.new_tensor(senses == own[rows])
        related = (self.glosses[senses] * self.glosses[own[rows]]).sum(1).clamp_min(0)
        wanted = torch.maximum(same, _RELATED * related)[:, None].expand_as(cosines)
        # A use weighs the same however many senses its word has, and both answers weigh the same.
        kinds = passages.new_tensor(2 * rows) + same.long()
        counts = unit.new_zeros(2 * len(own)).index_add(0, kinds, usable.sum(1))
        weights = usable / counts[kinds, None].clamp_min(2)
        totals = unit.new_zeros(2).index_add(0, same.long(), weights.sum(1))
        weights = weights / totals[same.long(), None].clamp_min(len(own) / 4)
        logits = _PAIR_SHARPNESS * (cosines - self.border)
        return functional.binary_cross_entropy_with_logits(logits, wanted, weights, reduction="sum")

    def _glosses(
        self, vectors: torch.Tensor, own: np.ndarray, rows: np.ndarray, senses: np.ndarray
    ) -> torch.Tensor:
        """Each use should choose its gloss among its word's, and among the batch's."""
        shown, columns = np.unique(np.concatenate([own, senses]), return_inverse=True)
        rival = np.zeros((len(own), len(shown)), bool)
        rival[rows, columns[len(own) :]] = True
        asked, known = self._glossed[own], self._glossed[shown]
        guesses = functional.normalize(vectors[asked] @ self.to_gloss.T)
        logits = _GLOSS_SHARPNESS * guesses @ self.glosses[shown].T
        answers = logits.new_tensor(columns[: len(own)][asked], dtype=torch.long)

        def among(allowed: np.ndarray) -> torch.Tensor:
            barred = logits.new_tensor(~allowed, dtype=torch.bool)
            return functional.cross_entropy(logits.masked_fill(barred, -torch.inf), answers)

        return among(rival[asked] & known) + _OTHER_WORDS_WEIGHT * among(known)
