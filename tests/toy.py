"""Small made-up corpora, and a way to run the command line on them."""

import json
from typing import NamedTuple

import numpy as np
import pytest

from semasia.api.read import read_periods
from semasia.cli import main

PERIODS = "1800..1899,1900..1999"
TOPICS = ("farm", "ship", "court", "music")
GLUE = ("the", "of", "and", "a", "in")


def topic_words(topic):
    return [topic + vowel + consonant for vowel in "aeiou" for consonant in "dnrs"]


def planted(documents=40, sentences=30, seed=0):
    """Dated documents in which `mouse` moves from farms to ships and `horse` stays on the farm."""
    random = np.random.default_rng(seed)
    rows = []
    for number in range(2 * documents):
        later = number >= documents
        lines = []
        for topic in random.choice(TOPICS, sentences):
            words = [*random.choice(topic_words(topic), 7), *random.choice(GLUE, 3)]
            if topic == ("ship" if later else "farm") and random.random() < 0.5:
                words.append("mouse")
            if topic == "farm" and random.random() < 0.5:
                words.append("horse")
            lines.append(" ".join(random.permutation(words)).capitalize() + ".")
        year = 1800 + 100 * later + number % documents
        rows.append({"id": f"d{number}", "year": year, "text": " ".join(lines)})
    return rows


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def split(*sources, periods=None, tokenised=False, notes=None, **matching):
    """A `SplitCorpus`; a source may be a list of texts."""
    notes = [] if notes is None else notes
    return read_periods(sources, periods, notes, **matching, reading={"tokenised": tokenised})


def sentences(corpus, period=0):
    text = corpus.periods[period].text
    edges = zip(text.sentences[:-1], text.sentences[1:], strict=True)
    return [[corpus.vocabulary[word] for word in text.ids[a:b]] for a, b in edges]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        header, *lines = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, line, strict=True)) for line in lines]


def command(capsys, *arguments):
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return Ran(stop.value.code, *capsys.readouterr())
