"""Dictionaries: a user's table, a WordNet, or a Wiktionary extract made by Wiktextract."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from semasia.reading.fields import tidy
from semasia.reading.files import on_disk
from semasia.reading.formats.wug import untagged
from semasia.reading.sense_tables import own_rows
from semasia.support.errors import SemasiaError, require, shorten, some

Wanted = Callable[[str], bool]

_NEEDED = {
    "sense": ("sense", "senseid", "sensenumber", "id"),
    "word": ("word", "lemma", "headword", "target"),
    "gloss": ("gloss", "definition", "meaning"),
}
_OPTIONAL = {
    "example": ("example", "examples", "quotation", "sentence"),
    "pos": ("pos", "partofspeech", "wordclass"),
}
_DEBIAN = "/usr/share/wordnet"
_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "s": "adj"}
_EXAMPLE = re.compile(r'"([^"]+)"')


class Definition(NamedTuple):
    """One sense of a headword."""

    word: str
    sense: str
    gloss: str
    examples: list[str]
    """The word may stand between asterisks."""
    pos: str = ""
    rank: int = 0
    """From 0, where the dictionary lists commoner senses first."""


def read_dictionary(
    name: str | os.PathLike[str], wanted: Wanted, lang: str | None = None
) -> list[Definition]:
    """The senses of the `wanted` headwords, in the dictionary's order.

    `name` is a file, a folder of WordNet's files, `wordnet` for the installed one, or `wn:LEXICON`.
    """
    path, typed = Path(name).expanduser(), str(name)
    if typed.lower() == "wordnet" and not path.exists():
        path = Path(os.environ.get("WNSEARCHDIR") or _DEBIAN)
        if not path.is_dir():
            raise SemasiaError(
                f"WordNet is not in {path}. Install it (apt install wordnet-base), give the folder "
                "that has its data.noun, or use the wn library, as in --dictionary wn:oewn:2024."
            )
    elif typed.startswith("wn:") and not path.exists():
        return list(_from_wn(typed.removeprefix("wn:"), wanted))
    if path.is_dir():
        return list(_from_wordnet(path / "dict" if (path / "dict").is_dir() else path, wanted))
    if not path.exists():
        raise SemasiaError(
            f"There is no dictionary '{typed}'. Give a table with the columns word, sense and "
            "gloss, a Wiktextract file, `wordnet`, or a lexicon of the wn library as wn:NAME."
        )
    if _is_wiktextract(path):
        return _from_wiktextract(path, wanted, lang)
    return _from_table(path, wanted)


def _from_table(path: Path, wanted: Wanted) -> list[Definition]:
    """A sense may have several rows, one for each example."""
    found: dict[tuple[str, str], Definition] = {}
    origins = {}
    for origin, row in own_rows(path, _NEEDED, _OPTIONAL):
        word, sense, gloss = tidy(row["word"]), tidy(row["sense"]), _line(row["gloss"])
        if not (word and sense):
            raise SemasiaError(f"{origin} lacks a word or a sense. Fill in both on every row.")
        known = found.get((word, sense)) or Definition(word, sense, "", [], tidy(row["pos"]))
        if gloss and known.gloss not in ("", gloss):
            raise SemasiaError(
                f"{origin} gives sense {sense} of '{word}' a second gloss, '{shorten(gloss)}'. "
                "Give each sense its own id. A spreadsheet may have turned 1.10 into 1.1."
            )
        cell = row["example"]
        lines = cell if isinstance(cell, list) else re.split(r"\s\|\s|\n", str(cell or ""))
        known.examples.extend(filter(None, map(_line, lines)))
        found[word, sense], origins[word, sense] = (
            known._replace(gloss=known.gloss or gloss),
            origin,
        )
    if not found:
        raise SemasiaError(f"{path} holds no senses. Add a row for each, below the header.")
    for key, definition in found.items():
        if not (definition.gloss or definition.examples):
            raise SemasiaError(f"{origins[key]} has no gloss and no example. Fill in one.")
    return [definition for definition in found.values() if wanted(definition.word)]


def _line(cell: object) -> str:
    return " ".join(map(tidy, cell.split())) if isinstance(cell, str) else tidy(cell)


class _Example(msgspec.Struct):
    text: str = ""
    bold_text_offsets: list[tuple[int, int]] = []

    @property
    def marked(self) -> str:
        if not self.bold_text_offsets or "*" in self.text:
            return self.text
        start, end = self.bold_text_offsets[0]
        return f"{self.text[:start]}*{self.text[start:end]}*{self.text[end:]}"


class _Sense(msgspec.Struct):
    id: str = ""
    glosses: list[str] = []
    """Those of the senses above it come first."""
    examples: list[_Example] = []
    form_of: list[object] = []
    alt_of: list[object] = []


class _Entry(msgspec.Struct):
    word: str = ""
    pos: str = ""
    lang_code: str = ""
    senses: msgspec.Raw = msgspec.Raw(b"[]")


def _is_wiktextract(path: Path) -> bool:
    file = on_disk(path)
    if file.suffix not in (".jsonl", ".json", ".ndjson"):
        return False
    head = file.head(None)
    return bool(re.search(r'"(senses|lang_code|head_templates)"\s*:', head))


def _from_wiktextract(path: Path, wanted: Wanted, lang: str | None) -> list[Definition]:
    by_language: dict[str, list[Definition]] = {}
    numbers: Counter[tuple[str, str, str]] = Counter()
    for number, line in enumerate(on_disk(path).lines(None), start=1):
        try:
            entry = msgspec.json.decode(line.strip() or "{}", type=_Entry)
            is_wanted = entry.word and wanted(entry.word)
            senses = msgspec.json.decode(entry.senses, type=list[_Sense]) if is_wanted else []
        except (msgspec.MsgspecError, RecursionError) as error:
            raise SemasiaError(
                f"{path}, line {number} is no entry of Wiktextract ({error}). Give its JSON Lines "
                "as they were downloaded, with an entry on each line."
            ) from error
        if entry.word:
            found = by_language.setdefault(entry.lang_code, [])
        for sense in senses:
            if sense.glosses and not (sense.form_of or sense.alt_of):
                numbers[key := (entry.lang_code, entry.word, entry.pos)] += 1
                name = sense.id or f"{entry.word}-{entry.pos}-{numbers[key]}"
                examples = [_line(example.marked) for example in sense.examples if example.text]
                gloss = _line(" ".join(sense.glosses))
                found.append(Definition(entry.word, name, gloss, examples, entry.pos))
    if lang in by_language:
        return by_language[lang]
    if len(by_language) > 1:
        raise SemasiaError(
            f"{path} has headwords of several languages ({some(by_language, 8)}). Name that of "
            "the texts with --lang."
        )
    return next(iter(by_language.values()), [])


def _from_wordnet(folder: Path, wanted: Wanted) -> Iterator[Definition]:
    """Princeton's database files, as wndb(5) describes them. A sense's id is its sense key."""
    if not (folder / "data.noun").is_file():
        raise SemasiaError(f"{folder} has no data.noun, so it is no WordNet. Give a file or that.")
    for part in dict.fromkeys(_PARTS.values()):
        try:
            synsets = {line[:8]: line for line in _database(folder / f"data.{part}")}
            for lemma, _, size, *rest in map(str.split, _database(folder / f"index.{part}")):
                if wanted(word := lemma.replace("_", " ")):
                    for rank, offset in enumerate(rest[-int(size) :]):
                        fields, _, text = synsets[offset].partition(" | ")
                        key = _sense_key(lemma, fields.split(), synsets)
                        gloss = text.partition('"')[0].strip(" ;:\n")
                        yield Definition(word, key, gloss, _EXAMPLE.findall(text), part, rank)
        except (LookupError, ValueError) as error:
            raise SemasiaError(
                f"WordNet's files for '{part}' in {folder} are damaged. Install them again."
            ) from error


def _database(path: Path) -> Iterator[str]:
    lines = on_disk(path).lines(None) if path.exists() else ()
    return (line for line in lines if line.strip() and not line.startswith(" "))


def _sense_key(lemma: str, fields: list[str], synsets: dict[str, str]) -> str:
    def members(fields: list[str]) -> list[tuple[str, int]]:
        pairs = fields[4 : 4 + 2 * int(fields[3], 16)]
        words = (word.partition("(")[0].lower() for word in pairs[::2])
        return [(word, int(n, 16)) for word, n in zip(words, pairs[1::2], strict=True)]

    head = ":"
    if fields[2] == "s":  # a satellite adjective names the adjective that it is similar to
        head = "{}:{:02}".format(*members(synsets[fields[fields.index("&") + 1]].split())[0])
    kind, number = 1 + list(_PARTS).index(fields[2]), dict(members(fields)[::-1])[lemma]
    return f"{lemma}%{kind}:{fields[1]}:{number:02}:{head}"


def _from_wn(lexicon: str, wanted: Wanted) -> Iterator[Definition]:
    require("wordnet", "wn", purpose="A lexicon of the wn library")
    import wn

    try:
        words = wn.Wordnet(lexicon).words()
    except wn.Error as error:
        raise SemasiaError(
            f"The wn library has no lexicon '{lexicon}'. Get it with: python -m wn download NAME"
        ) from error
    for entry in words:
        if wanted(word := str(entry.lemma())):
            for rank, sense in enumerate(entry.senses()):
                synset = sense.synset()
                # Many wordnets have no glosses of their own, but link to one that has.
                glosses = (s.definition() for s in (synset, *synset.translate(lang="en")))
                gloss = next(filter(None, glosses), ", ".join(map(str, synset.lemmas())))
                examples = [text.strip('"') for text in (*sense.examples(), *synset.examples())]
                yield Definition(word, sense.id, gloss, examples, _PARTS.get(entry.pos, ""), rank)


def headword_of(target: str) -> tuple[str, str]:
    """A target as a dictionary lists it, and the tag that it is restricted to.

    >>> headword_of("plane/NOUN"), headword_of("plane_nn"), headword_of("dico#2")
    (('plane', 'noun'), ('plane', 'nn'), ('dico', ''))
    """
    if tagged := re.fullmatch(r"(.+)/([A-Za-z]+)", target):
        return tagged[1], tagged[2].lower()
    word = untagged(target)
    return word, target[len(word) + 1 :].lower() * (target[len(word) :][:1] == "_")
