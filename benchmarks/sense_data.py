"""AXOLOTL-24 and SemCor as a user would bring them: a WUG folder of uses, and a dictionary."""

import csv
import json
import lzma
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "training"))
from rebuild import is_set_aside, rows

FEWEST, MOST = 6, 20
"""Uses of a SemCor sense that count, and that are read."""


class Task(NamedTuple):
    uses: Path
    senses: list[dict]
    """The rows of the dictionary."""
    gold: dict[str, dict[str, str]]
    """By word, the sense of each use."""

    def dictionary(self, hidden=()):
        """A file without the `hidden` senses."""
        path = self.uses.with_suffix(".jsonl")
        kept = (row for row in self.senses if row["sense"] not in hidden)
        path.write_text("".join(json.dumps(row) + "\n" for row in kept))
        return path


def written(folder, uses, senses):
    """`uses` has the id, sense, text and span of each use, by word."""
    for word, of_word in uses.items():
        (folder / "data" / word).mkdir(parents=True, exist_ok=True)
        lines = [f"{use}\t1\t{text}\t{span}\n" for use, _, text, span in of_word]
        header = "identifier\tgrouping\tcontext\tindexes_target_token\n"
        (folder / "data" / word / "uses.csv").write_text(header + "".join(lines))
    return Task(folder, senses, {w: {use[0]: use[1] for use in found} for w, found in uses.items()})


def axolotl(data, split, work):
    """The later uses are to be labelled. The earlier ones are the dictionary's examples."""
    name = {"dev": "dev.fi", "test": "test.fi.gold"}[split]
    with lzma.open(data / "axolotl" / f"axolotl.{name}.tsv.xz", "rt", encoding="utf-8") as lines:
        table = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    uses, senses = defaultdict(list), []
    for row in table:
        word, text, span = row["word"], row["example"], row["indices_target_token"].split(";")[0]
        if row["period"] == "new":
            uses[word].append((row["usage_id"], row["sense_id"], text, span))
        else:
            sense = {"word": word, "sense": row["sense_id"], "gloss": row["gloss"]}
            senses.append(sense | {"example": text})
    return written(work / f"axolotl-{split}", uses, senses)


def semcor(data, work):
    """Lemmas that no shipped model was trained on, with two senses or more in SemCor.

    The dictionary has all of WordNet's senses for that part of speech, in no telling order.
    """
    found = defaultdict(lambda: defaultdict(list))
    for number, row in enumerate(rows(data, "semcor")):
        if row["lemma"].isalpha() and is_set_aside(row["lemma"]):
            use = f"u{number}", row["sense"], row["text"], f"{row['start']}:{row['end']}"
            found[f"{row['lemma']}_{row['pos'].lower()}"][row["sense"]].append(use)
    random, uses = np.random.default_rng(0), {}
    for word, by_sense in sorted(found.items()):
        common = [of_sense for of_sense in by_sense.values() if len(of_sense) >= FEWEST]
        if len(common) >= 2:
            uses[word] = [s[n] for s in common for n in random.permutation(len(s))[:MOST]]
    examples = defaultdict(list)
    for row in rows(data, "wordnet-examples"):
        examples[row["sense"]].append(row["text"])
    senses = [
        {"word": word, "sense": row["sense"], "gloss": row["gloss"], "example": example}
        for row in sorted(rows(data, "wordnet-glosses"), key=lambda row: row["gloss"])
        if (word := f"{row['lemma']}_{row['pos'].lower()}") in uses
        for example in examples[row["sense"]] or [""]
    ]
    return written(work / "semcor", uses, senses)
