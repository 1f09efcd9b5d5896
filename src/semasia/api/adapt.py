"""`adapt`: continue an encoder's training on a corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from semasia.api.read import read
from semasia.corpus.corpus import Corpus
from semasia.encoders import adapting
from semasia.encoders.sampling import tidy
from semasia.encoders.settings import Adaptation, Training
from semasia.support.errors import warn

_TOKENS_PER_TEXT = 4_000


def adapt(
    sources: Sequence[Any],
    out: Path,
    model: str,
    training: Training,
    *,
    device: str = "auto",
    jobs: int | None = None,
    **reading: Any,
) -> Adaptation:
    """Train on all documents of the sources, dated or not, and save the model in `out`."""
    corpus = read(*sources, **reading)
    warn(note for store in corpus.stores for note in store.notes)
    return adapting.adapt(_texts(corpus), model, out, training, device=device, jobs=jobs)


def _texts(corpus: Corpus) -> Iterator[str]:
    """Each distinct document, spelled as `contextual` reads it, in an order of its own."""
    documents = corpus.documents.unique("hash", keep="first").sort("hash")
    for number, first, end in documents.select("store", "first_sentence", "end_sentence").rows():
        store = corpus.stores[number]
        sentences = store.sentences[first : end + 1]
        # A long document goes in parts, which end with a sentence where one is near.
        wanted = np.arange(sentences[0], sentences[-1], _TOKENS_PER_TEXT)
        ends = sentences[np.searchsorted(sentences, wanted)]
        cuts = np.union1d(np.where(ends - wanted < _TOKENS_PER_TEXT, ends, wanted), sentences[-1:])
        for start, last in zip(cuts[:-1], cuts[1:] - 1, strict=True):
            yield tidy(
                store.original(store.starts[start], store.starts[last] + store.lengths[last])
            )
