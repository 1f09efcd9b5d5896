"""MCL-WiC: whether a word has the same sense in two sentences, in five languages.

Each language's vectors are standardised by its development pairs, on which the one threshold for
all languages is chosen too. `benchmarks/meaning.py` prints the table.
"""

import json
import lzma

import numpy as np

from semasia.encoders.context import Context
from semasia.spaces.space import unit_rows

LANGUAGES = ("en", "fr", "ru", "zh", "ar")
EVERY_DEVELOPMENT_PAIR = 5


def accuracies(data, encoder):
    """On each language's 1,000 test pairs."""
    with lzma.open(data / "pairs" / "mcl-wic.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    cosines, same = {}, {}
    for lang in LANGUAGES:
        for split, every in (("dev", EVERY_DEVELOPMENT_PAIR), ("test", 1)):
            pairs = [row for row in rows if (row["lang1"], row["split"]) == (lang, split)][::every]
            vectors = encoder.encode([use(pair, side) for pair in pairs for side in "12"]).vectors
            if split == "dev":
                mean, deviation = np.nanmean(vectors, axis=0), np.nanstd(vectors, axis=0)
            unit = unit_rows(np.nan_to_num((vectors - mean) / deviation))
            cosines[split, lang] = (unit[::2] * unit[1::2]).sum(axis=1)
            same[split, lang] = np.array([pair["same"] for pair in pairs])
    known, answers = (np.concatenate([of["dev", n] for n in LANGUAGES]) for of in (cosines, same))
    cut = max(np.linspace(0, 1, 101), key=lambda cut: np.mean((known > cut) == answers))
    return [np.mean((cosines["test", n] > cut) == same["test", n]) for n in LANGUAGES]


def use(pair, side):
    context = Context.at(pair[f"text{side}"], pair[f"start{side}"], pair[f"end{side}"])
    return context._replace(target=pair["lemma"].replace("_", " "))
