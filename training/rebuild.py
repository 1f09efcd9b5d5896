"""Rebuilds the weights of `meaning` and `meaning-fast`, and puts them in the package.

    python training/rebuild.py DATA WORK [--model meaning-fast] [--jobs N]

DATA holds senses/, the files that the model card lists. Progress is kept in WORK, so the command
can be stopped and started again.
"""

import argparse
import hashlib
import json
import lzma
import shutil
from collections import defaultdict
from pathlib import Path

from safetensors.numpy import save_file

from semasia.encoders import adapters, adapting, glosses
from semasia.encoders.checkpoints import locate
from semasia.encoders.labelled import Label, Passage
from semasia.encoders.settings import SenseTraining, Shape
from semasia.spaces.space import unit_rows

XLMR = "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
# The base, its shape, the peak learning rate and the number of passages.
MODELS = {
    "meaning": (XLMR, Shape(layers=11, frozen=3), 1e-3, 18_000),
    "meaning-fast": (glosses.MODEL, Shape(layers=8), 2e-3, 18_000),
}
INVENTORIES = {"noad": "noad", "semcor": "wordnet", "wordnet-examples": "wordnet"}
# Those of DWUG EN, which include SemEval-2020's.
BENCHMARK_TARGETS = """
afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas
graft grain head heel include land lane lass maxim multitude ounce part pick pin plane player prop
quilt rag rally record relationship risk savage stab stroke thump tip tree twist word
"""
LONGEST_PASSAGE = 300


def is_set_aside(lemma):
    """A tenth of the English lemmas, on which no shipped model is ever trained."""
    return int.from_bytes(hashlib.sha256(lemma.lower().encode()).digest()[:8]) % 10 == 0


def rows(data, name):
    with lzma.open(data / "senses" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def labelled(data, inventories, wanted):
    """The passages with uses of `wanted` lemmas that have several senses."""
    labels, senses = defaultdict(list), defaultdict(set)
    for name, inventory in inventories.items():
        for row in rows(data, name):
            if wanted(row["lemma"]):
                word, lemma = f"{inventory} {row['lemma']} {row['pos']}", row["lemma"]
                span = row["start"], row["end"]
                labels[row["text"]].append(
                    Label(*span, lemma.replace("_", " "), word, row["sense"])
                )
                senses[word].add(row["sense"])
    passages = (
        Passage(text, [label for label in found if len(senses[label.word]) > 1])
        for text, found in labels.items()
    )
    return [p for p in passages if p.labels and len(p.text) <= LONGEST_PASSAGE]


def worth(passage):
    """Labels for each piece that has to be read. Nouns count more, as most targets are nouns."""
    labels = sum(1.5 if label.word.endswith("NOUN") else 1 for label in passage.labels)
    return labels / (len(passage.text) / 4.5 + 3)


def gloss_vectors(data, passages, jobs):
    senses = {label.sense for passage in passages for label in passage.labels}
    known = {r["sense"]: r["gloss"] for r in rows(data, "wordnet-glosses") if r["sense"] in senses}
    texts = sorted(set(known.values()))
    vectors = glosses.Glosses(None, jobs).sentences(texts)
    save_file({"mean": vectors.mean(axis=0)}, glosses.MEAN)
    by_text = dict(zip(texts, unit_rows(vectors - vectors.mean(axis=0)), strict=True))
    return {sense: by_text[text] for sense, text in known.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", choices=MODELS)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    targets = set(BENCHMARK_TARGETS.split())
    usable = labelled(
        given.data, INVENTORIES, lambda lemma: not (is_set_aside(lemma) or lemma.lower() in targets)
    )
    usable.sort(key=worth, reverse=True)
    for name in [given.model] if given.model else MODELS:
        base, shape, rate, size = MODELS[name]
        passages = usable[:size]
        done = adapting.train(
            passages,
            [],
            adapters.Model(base, locate(base), shape),
            given.work / name,
            SenseTraining(epochs=1, learning_rate=rate, precision="int8"),
            glosses=gloss_vectors(given.data, passages, given.jobs),
            device="cpu",
            jobs=given.jobs,
            save_every=60,
        )
        shutil.copyfile(given.work / name / adapters.FILE, adapters.SHIPPED[name])
        print(f"{name}: {done.steps:,} steps on {done.uses:,} uses")


if __name__ == "__main__":
    main()
