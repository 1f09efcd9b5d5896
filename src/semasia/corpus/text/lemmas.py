"""Lemmas for text that came without them: from simplemma, or from a UDPipe or spaCy model."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from semasia.reading.document import Contraction, Tokens
from semasia.reading.stream import TOKENS_PER_BLOCK, Sentences
from semasia.support import cache
from semasia.support.errors import SemasiaError, require
from semasia.support.progress import progress

Tagger = Callable[[Iterable[str]], Iterator[Tokens]]
"""Turns one document's paragraphs into tokens."""

_LEMMATISED_AS = {"no": "nb", "fil": "tl", **dict.fromkeys(["hr", "sr", "bs", "cnr"], "hbs")}

_LONGEST = 100_000
"""Characters tagged at once; spaCy's parser needs about a gigabyte for as many."""


def language_code(written: str) -> str:
    """The code under which we know a language, from any of its two- or three-letter codes.

    >>> language_code("swe"), language_code("de-AT"), language_code("hr"), language_code("jpn")
    ('sv', 'de', 'hbs', 'ja')
    """
    code = written.strip().lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise SemasiaError(f"--lang takes a language code such as en, de or lat, not '{code}'.")
    if not can_lemmatise(code):
        from langcodes import Language

        code = Language.get(code).prefer_macrolanguage().language or code
    return _LEMMATISED_AS.get(code, code)


def can_lemmatise(lang: str | None) -> bool:
    """Whether there is a dictionary for this language code."""
    return lang is not None and lang in languages()


def languages() -> Collection[str]:
    """The codes of those that have a dictionary."""
    # The documented way to ask, `is_known`, takes seconds to load the dictionary.
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SUPPORTED_LANGUAGES


def lemmatise(form: str, lang: str) -> str:
    """A form's lemma. A token such as `bag_nn` or `dico#2` is one already."""
    import simplemma

    if not form.strip() or "_" in form or "#" in form:
        return form
    return simplemma.lemmatize(form, lang)


def is_known(form: str, lang: str) -> bool:
    """Whether the dictionary has this form, or each part of it between hyphens or apostrophes."""
    import simplemma

    def has(word: str) -> bool:
        return any(simplemma.is_known(case, lang) for case in {word, word.lower(), word.title()})

    parts = [part for part in re.split("[-']", form) if part]
    # One letter before or after an apostrophe is an elided word: l', 's.
    return has(form) or (parts != [form] and all(len(part) == 1 or has(part) for part in parts))


def lemmatise_all(forms: Sequence[str], lang: str) -> list[str]:
    """The lemma of every form, through the cache."""

    def build(folder: Path) -> None:
        lemmas = []
        with progress("Lemmatising", len(forms)) as bar:
            for form in forms:
                lemmas.append(lemmatise(form, lang))
                bar.update()
        (folder / "lemmas.json").write_text(json.dumps(lemmas), encoding="utf-8")

    folder = cache.entry("lemmas", [1, version("simplemma"), lang, forms], build)
    return json.loads((folder / "lemmas.json").read_bytes())


def load_tagger(choice: str) -> Tagger:
    """From `udpipe:FILE` or `spacy:NAME_OR_FOLDER`."""
    kind, _, model = choice.partition(":")
    if kind.lower() not in TAGGERS or not model:
        raise SemasiaError(
            f"Cannot read --tagger '{choice}'. Name the library and your model, as in "
            "udpipe:italian-isdt.udpipe or spacy:it_core_news_sm."
        )
    annotate = TAGGERS[kind.lower()](model)

    def tag(paragraphs: Iterable[str]) -> Iterator[Tokens]:
        sentences = Sentences()
        for words in annotate(piece for text in paragraphs for piece in _pieces(text)):
            for form, lemma, part_of_speech, glued, contraction in words:
                if contraction:
                    sentences.contractions[len(sentences.forms)] = contraction
                if glued:
                    sentences.glued.add(len(sentences.forms))
                sentences.add(form, lemma, part_of_speech)
            sentences.glued.discard(len(sentences.forms) - 1)
            sentences.end_sentence()
            if len(sentences.forms) >= TOKENS_PER_BLOCK:
                yield sentences.take()
        yield sentences.take()

    return tag


_Tagged = list[tuple[str, str, str, bool, Contraction | None]]
_Annotate = Callable[[Iterable[str]], Iterator[_Tagged]]


def _udpipe(model: str) -> _Annotate:
    require("udpipe", "ufal", purpose="Tagging with UDPipe")
    from ufal import udpipe

    loaded = udpipe.Model.load(str(Path(model).expanduser()))
    tokenizer = loaded.newTokenizer(loaded.DEFAULT) if loaded else None
    if not tokenizer:
        raise SemasiaError(
            f"{model} is no UDPipe 1 model with a tokenizer. Give the path of a .udpipe file."
        )

    def annotate(paragraphs: Iterable[str]) -> Iterator[_Tagged]:
        error = udpipe.ProcessingError()
        for paragraph in paragraphs:
            tokenizer.setText(paragraph)
            while tokenizer.nextSentence(sentence := udpipe.Sentence()):
                if not loaded.tag(sentence, loaded.DEFAULT, error):
                    raise SemasiaError(f"{model} cannot tag: {error.message} Use another model.")
                ends = {
                    token.idLast for token in sentence.multiwordTokens if not token.getSpaceAfter()
                }
                contractions = {
                    token.idFirst: Contraction(token.form, token.idLast - token.idFirst + 1)
                    for token in sentence.multiwordTokens
                }
                yield [
                    (
                        word.form,
                        word.lemma,
                        word.upostag or word.xpostag,
                        word.id in ends or not word.getSpaceAfter(),
                        contractions.get(word.id),
                    )
                    for word in list(sentence.words)[1:]  # after the root
                ]

    return annotate


def _spacy(model: str) -> _Annotate:
    require("spacy", "spacy", purpose="Tagging with spaCy")
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, ImportError) as error:
        raise SemasiaError(
            f"spaCy cannot load '{model}'. Give a model's folder, or install it with: "
            f"python -m spacy download {model}"
        ) from error
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer", first=True)

    def annotate(paragraphs: Iterable[str]) -> Iterator[_Tagged]:
        for parsed in pipeline.pipe(paragraphs, batch_size=32):
            for sentence in parsed.sents:
                yield [
                    (word.text, word.lemma_, word.pos_ or word.tag_, not word.whitespace_, None)
                    for word in sentence
                    if not word.is_space
                ]

    return annotate


TAGGERS = {"udpipe": _udpipe, "spacy": _spacy}


def _pieces(paragraph: str) -> Iterator[str]:
    start = 0
    while len(paragraph) - start > _LONGEST:
        stop = start + _LONGEST
        cut = (
            paragraph.rfind(". ", start, stop) + 1 or paragraph.rfind(" ", start, stop) + 1 or stop
        )
        yield " ".join(paragraph[start:cut].split())
        start = cut
    yield " ".join(paragraph[start:].split())
