"""People's corrections, and the TOML file that keeps them.

The model's groups of uses change when a corpus grows, and so do their numbers. A correction is
therefore tied to uses: each is recorded by its id, with its wording in case it leaves the corpus.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock

from semasia.corpus.text.spelling import fold
from semasia.support.errors import SemasiaError, check_version
from semasia.support.folders import replacing

FILE = "corrections.toml"
FORMAT = 1

Verdict = Literal["", "accepted", "rejected"]

_HEADER = "# Corrections for semasia. Remarks belong in a word's `note`: comments are not kept.\n"


class _Table(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelled key is refused, since the next save would drop it."""


class CorrectedSense(_Table):
    """Uses are wordings by id, with the word between asterisks."""

    name: str = ""
    added: bool = False
    """Whether people set it up, and not the model or a dictionary."""
    listed: list[str] = []
    """The ids of the dictionary's senses that it stands for."""
    merged: list[str] = []
    """The ids of the senses that people merged into it. No other sense gets them."""
    uses: dict[str, str] = {}
    """Those that people gave this sense."""
    typical: dict[str, str] = {}
    """Those that the model found typical of it, by which it is recognised in later runs."""


class WordCorrections(_Table):
    verdict: Verdict = ""
    note: str = ""
    dictionary: str = ""
    """The one with which the senses were corrected."""
    unclear: dict[str, str] = {}
    """The uses to which people gave no sense."""
    senses: dict[str, CorrectedSense] = {}

    @property
    def bears_on_senses(self) -> bool:
        return bool(self.senses or self.unclear)

    @property
    def use_tables(self) -> list[dict[str, str]]:
        """Every table of wordings by id: the unclear uses, and each sense's own and typical."""
        of_senses = (uses for own in self.senses.values() for uses in (own.uses, own.typical))
        return [self.unclear, *of_senses]


class Corrections(_Table):
    format: int
    words: dict[str, WordCorrections] = {}

    def key(self, word: str) -> str:
        """How the file spells a word."""
        same = (known for known in self.words if fold(known) == fold(word))
        return word if word in self.words else next(same, word)

    def of(self, word: str) -> WordCorrections:
        return self.words.get(self.key(word)) or WordCorrections()


def read_corrections(path: Path | None) -> Corrections:
    """None at all if the file is not there yet."""
    if path is None or not path.exists():
        return Corrections(FORMAT)
    try:
        content = msgspec.toml.decode(path.read_text(encoding="utf-8-sig")) or {"format": FORMAT}
        check_version(content.get("format", FORMAT), FORMAT, path)
        return msgspec.convert(content, Corrections)
    except (msgspec.MsgspecError, UnicodeError, TypeError, RecursionError) as error:
        raise SemasiaError(
            f"Cannot read the corrections in {path}: {error}. Mend that, and save it as UTF-8; "
            "the file has not been touched."
        ) from error


@contextmanager
def editing(path: Path) -> Iterator[Corrections]:
    """The file's content, which is then written back whole. One program edits it at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        corrections = read_corrections(path)
        yield corrections
        corrections.words = {w: c for w, c in corrections.words.items() if c != WordCorrections()}
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(_HEADER.encode() + msgspec.toml.encode(corrections))
            file.flush()
            os.fsync(file.fileno())
