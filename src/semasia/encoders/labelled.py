"""Passages with sense-labelled uses, and how training varies their wording."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semasia.spaces.space import unit_rows

_MISREAD = dict(zip("sfcehbnuiltrmoa", "ffecbhunl1fcnao", strict=True))
_MISREAD_SHARE = 0.05


class Label(NamedTuple):
    """One use in a passage."""

    start: int
    end: int
    lemma: str
    word: str
    """Only uses of one word are compared: a lemma within one inventory of senses."""
    sense: str


class Passage(NamedTuple):
    """A sentence or two. It is read once, however many of its words are labelled."""

    text: str
    labels: Sequence[Label]


def reworded(
    passage: Passage, lemma_share: float, misread: bool, random: np.random.Generator
) -> Passage:
    """The passage with some targets as their lemmas and, if `misread`, a scanner's errors.

    Of labels that overlap without coinciding, the first is kept.

    >>> label = Label(4, 8, "bat", "bat", "animal")
    >>> reworded(Passage("Two bats flew.", [label]), 1, False, np.random.default_rng(0)).text
    'Two bat flew.'
    """

    def around(text: str) -> str:
        if not misread:
            return text
        wrong = random.random(len(text)) < _MISREAD_SHARE
        return "".join(_MISREAD.get(c, c) if bad else c for c, bad in zip(text, wrong, strict=True))

    text, done, placed = "", 0, {}
    labels = []
    for label in sorted(passage.labels):
        span = label.start, label.end
        if label.start >= done:
            text += around(passage.text[done : label.start])
            as_lemma = random.random() < lemma_share
            target = label.lemma if as_lemma else passage.text[label.start : label.end]
            placed[span] = len(text), len(text) + len(target)
            text, done = text + target, label.end
        if span in placed:
            labels.append(label._replace(start=placed[span][0], end=placed[span][1]))
    return Passage(text + around(passage.text[done:]), labels)


def pair_auc(vectors: np.ndarray, labels: Sequence[Label]) -> float | None:
    """How often two uses of a word with one sense have a higher cosine than two with different.

    None unless there are pairs of both kinds.
    """
    from sklearn.metrics import roc_auc_score

    unit = unit_rows(vectors)
    words, senses = np.array([(label.word, label.sense) for label in labels]).reshape(-1, 2).T
    same, cosines = [], []
    for word in np.unique(words):
        rows = np.flatnonzero(words == word)
        pairs = np.triu_indices(len(rows), 1)
        same += (senses[rows, None] == senses[rows])[pairs].tolist()
        cosines += (unit[rows] @ unit[rows].T)[pairs].tolist()
    return float(roc_auc_score(same, cosines)) if len(set(same)) == 2 else None
