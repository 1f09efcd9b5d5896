"""Damaged files are read or refused in words. For a long run: FUZZ_ROUNDS=3000 pytest THIS_FILE"""

import os
import random
import re

import pytest
from toy_formats import SAMPLES

from semasia.reading.wordlists import read_targets
from semasia.support.errors import SemasiaError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
SCRAPS = [
    *"\n\t ,;|\"'{}[]<>&#@*\\-0\0²水",
    "null",
    "[]",
    "{}",
    "9" * 30,
    "-1",
    "1e999",
    "</",
    "\n\n",
]


def damage(text, draw):
    """Pieces between separators are dropped, doubled, swapped or replaced."""
    pieces = re.findall(draw.choice([r"(?s)\w+|.", r"(?s)<[^<>]*>|\"[^\"]*\"|.", r".*\n|.+"]), text)
    for _ in range(draw.randint(0, 3)):
        at, other = draw.randrange(len(pieces)), draw.choice(pieces)
        pieces[at] = draw.choice(["", pieces[at] * 2, other, draw.choice(SCRAPS)])
    return "".join(pieces[: draw.randrange(len(pieces))] if draw.random() < 0.1 else pieces)


@pytest.mark.parametrize("kind", SAMPLES)
def test_no_traceback_and_no_more_text_than_went_in(read, tmp_path, kind):
    sample, draw = SAMPLES[kind], random.Random(kind)
    path = tmp_path / sample.name
    for _ in range(ROUNDS):
        content = bytearray(sample.saved(lambda text: damage(text, draw)))
        if content and draw.random() < 0.1:
            content[draw.randrange(len(content))] = draw.randrange(256)
        path.write_bytes(content)
        try:
            documents, _ = read(path, date_path=draw.choice([None, None, "//date", "$..date"]))
        except SemasiaError as error:
            assert sample.name in str(error)
        else:
            assert sum(len(d.text) + len(d.forms) for d in documents) <= 2 * len(content) + 2


def test_lists_of_targets(tmp_path):
    path, draw = tmp_path / "a.csv", random.Random(0)
    for _ in range(ROUNDS):
        path.write_text(damage('My list\n\nword,n\n"ad hoc",1\nterm,2\nTotal,3\n', draw), "utf-8")
        try:
            assert all(read_targets(path))
        except SemasiaError as error:
            assert "a.csv" in str(error)
