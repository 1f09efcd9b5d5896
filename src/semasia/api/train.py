"""`train`: teach an encoder to tell senses apart, from a user's labelled uses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import regex

from semasia.benchmark import wug_gold
from semasia.corpus.text.lemmas import can_lemmatise, lemmatise
from semasia.encoders import adapters, adapting
from semasia.encoders.context import Context
from semasia.encoders.labelled import Label, Passage
from semasia.encoders.sampling import tidy
from semasia.encoders.settings import SenseTraining, Trained
from semasia.reading.formats import wug
from semasia.reading.options import ReadOptions
from semasia.reading.sense_tables import Example, read_labelled_uses
from semasia.support.errors import SemasiaError, count, some, warn
from semasia.support.hashing import generator

_REACH = 120  # characters on each side, somewhat more than the model reads
_SHORT_TEXT = 300  # characters; read whole, once for all its uses
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1_000
_FEWEST_TO_HOLD_OUT = 200
_FEWEST_WORDS_TO_HOLD_OUT = 20


def train(
    sources: Sequence[Path],
    out: Path,
    model: str,
    training: SenseTraining,
    *,
    lang: str | None = None,
    encoding: str | None = None,
    device: str = "auto",
    jobs: int | None = None,
) -> tuple[Trained, str]:
    """Train on the sources and save the model in `out`. Also says what was held out."""
    if lang and not can_lemmatise(lang):
        raise SemasiaError(
            f"No lemmas are known for '{lang}'. Leave out --lang, and put asterisks around "
            "inflected forms."
        )
    notes: list[str] = []
    uses = []
    for number, source in enumerate(dict.fromkeys(sources)):
        # Sense 1 of one file need not be sense 1 of another.
        uses += [(f"{number} {use.word}", use) for use in _read(source, lang, encoding, notes)]
    uses = _contrasting(sorted(set(uses)), notes)
    warn(notes)
    kept, held_out, described = _split(uses, training.seed)
    start = adapters.find(model)
    done = adapting.train(
        _passages(kept), _passages(held_out), start, out, training, device=device, jobs=jobs
    )
    return done, described


_Uses = list[tuple[str, Example]]
"""Each use, after the name of its word within its source."""


def _read(source: Path, lang: str | None, encoding: str | None, notes: list[str]) -> list[Example]:
    if not source.is_dir():
        return read_labelled_uses(source, partial(lemmatise, lang=lang) if lang else str, encoding)
    if not wug.matches(source):
        raise SemasiaError(
            f"{source} is a folder with no data/WORD/uses.csv. Give a WUG folder, or name the "
            "tables of labelled uses themselves."
        )
    senses = wug_gold.judged_senses(source) | wug_gold.clusters(source)
    uses = []
    for document in wug.read(source, ReadOptions(encoding=encoding), notes):
        assert document.mark
        word, start, end = document.mark
        if sense := senses.get(word, {}).get(document.id):
            (text,) = document.passages
            uses.append(Example(word, sense, *Context.at(str(text), start, end)))
    if not uses:
        raise SemasiaError(
            f"{source} has no clusters and no judgments of its uses. Add data/WORD/judgments.csv, "
            "or give a table with word, sense and text."
        )
    return uses


def _contrasting(uses: _Uses, notes: list[str]) -> _Uses:
    """Those of words with several senses."""
    sizes = Counter((word, use.sense) for word, use in uses)
    senses = Counter(word for word, _ in sizes)
    if not any(size > 1 and senses[word] > 1 for (word, _), size in sizes.items()):
        raise SemasiaError(
            "Training needs a word with two senses, and two uses of one of them, in one file. "
            "Label more uses."
        )
    if single := sorted({use.word for word, use in uses if senses[word] == 1}):
        notes.append(f"Left out {count(len(single), 'word')} with only one sense: {some(single)}.")
    return [(word, use) for word, use in uses if senses[word] > 1]


def _split(uses: _Uses, seed: int) -> tuple[_Uses, _Uses, str]:
    """Whole words are held out where there are enough, since that shows what carries over."""
    if len(uses) < _FEWEST_TO_HOLD_OUT:
        return uses, [], ""
    sizes = Counter(word for word, _ in uses)
    by_word = len(sizes) >= _FEWEST_WORDS_TO_HOLD_OUT
    keys = [word if by_word else str(number) for number, (word, _) in enumerate(uses)]
    sizes, room = Counter(keys), min(_HELD_OUT_SHARE * len(uses), _MOST_HELD_OUT)
    aside = set()
    for key in generator("held out", seed).permutation(list(sizes)).tolist():
        if sizes[key] <= room:
            aside.add(key)
            room -= sizes[key]
    kept = [use for key, use in zip(keys, uses, strict=True) if key not in aside]
    held_out = [use for key, use in zip(keys, uses, strict=True) if key in aside]
    return kept, held_out, count(len(aside), "word" if by_word else "use")


def _passages(uses: _Uses) -> list[Passage]:
    """Worded as a comparison shows uses to the model."""
    labels = defaultdict(list)
    for word, use in uses:
        context = Context(use.before, use.target, use.after).respelled(tidy)
        if len(context.text) > _SHORT_TEXT:
            context = Context(context.before[-_REACH:], context.target, context.after[:_REACH])
        lemma = wug.untagged(regex.sub(r"(?<=.)/[^/]*$", "", use.word)).replace("_", " ")
        start = len(context.before)
        label = Label(start, start + len(context.target), lemma, word, use.sense)
        labels[context.text].append(label)
    return [Passage(text, found) for text, found in labels.items()]
