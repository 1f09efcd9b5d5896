"""A saved result with its corpus behind it."""

from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from semasia.api.explain import Entry, entry_of, evidence_for, evidence_with, resolve, row_of
from semasia.api.lookup import Dictionary, Lookup
from semasia.api.results import Reportable, load
from semasia.api.senses import corrector_for
from semasia.report.html.result import word_view
from semasia.report.portrait import portrait_of
from semasia.results import corrected
from semasia.senses.corrections import FILE, Verdict, WordCorrections, editing, read_corrections
from semasia.support.errors import SemasiaError
from semasia.support.hashing import digest
from semasia.workbench.concordance import Concordance

_KEPT_WORDS = 8

Line = Annotated[str, msgspec.Meta(max_length=300)]


class Edit(msgspec.Struct):
    """One step of correcting a word."""

    word: str
    version: str
    """That of the word's corrections which the page shows."""
    action: Literal["name", "merge", "move", "split", "mark", "undo"]
    sense: Line = ""
    other: Line = ""
    """The new name, or the sense to merge into."""
    rows: list[int] = []
    verdict: Verdict = ""
    note: Annotated[str, msgspec.Meta(max_length=10_000)] = ""


class Conflict(SemasiaError):
    """The page is out of date."""


class Desk:
    def __init__(self, folder: Path, dictionary: Dictionary = None) -> None:
        self.folder, self._dictionary = folder, dictionary
        self.record: Reportable = load(folder)
        self._file = folder / FILE
        self._undo: dict[str, list[tuple[WordCorrections, str]]] = defaultdict(list)
        self._concordance = lru_cache(_KEPT_WORDS)(self._read)

    def lookup(self) -> Lookup:
        found = Lookup.in_result(self.record, "The result does not hold every use")
        return replace(found, dictionary=self._dictionary)

    def trouble(self) -> str:
        """Why the corpus cannot be opened; empty if it can."""
        try:
            self.lookup()
        except SemasiaError as error:
            return str(error)
        return ""

    def corrections(self, word: str) -> WordCorrections:
        return read_corrections(self._file).of(word)

    def concordance(self, typed: str) -> Concordance:
        word = resolve(self.record, typed)
        return self._concordance(word, _version(_bearing(self.corrections(word))))

    def _read(self, word: str, _: str) -> Concordance:
        return Concordance(self.lookup().one(word))

    def entry(self, typed: str) -> Entry:
        found = self.concordance(typed).found
        return entry_of(replace(found, corrections=self.corrections(found.word)))

    def word(self, typed: str) -> dict[str, Any]:
        """All that a word's page shows. Without the corpus, that is what the result holds."""
        word, uses, evidence = resolve(self.record, typed), None, None
        (row, counts), own = row_of(self.record, word), self.corrections(word)
        trouble = self.trouble()
        if any(counts) and not trouble:
            try:
                uses = self.concordance(word)
                evidence = evidence_with(self.record, uses.found, uses.found.senses())
                if own.bears_on_senses and self.lookup().dictionary_name in ("", own.dictionary):
                    with suppress(SemasiaError):
                        corrected.keep(self.record, evidence, own)
            except SemasiaError as error:
                trouble = str(error)
        if evidence is None:
            with suppress(SemasiaError):
                evidence = next(iter(evidence_for(self.record, [word])), None)
        steps, senses = self._undo[word], evidence.senses if evidence else None
        return {
            "row": row,
            "html": word_view(portrait_of(self.record, evidence, row)) if evidence else "",
            "senses": [
                {"id": sense.id, "number": number, "title": sense.title, "name": sense.name}
                for sense, number in zip(senses.senses, senses.numbers, strict=True)
            ]
            if senses
            else [],
            "periods": uses.found.periods if uses else None,
            "fields": uses.fields if uses else {},
            "trouble": trouble,
            "verdict": own.verdict,
            "note": own.note,
            "version": _version(own),
            "undo": bool(steps) and steps[-1][1] == _version(own),
        }

    def edit(self, edit: Edit) -> None:
        """It is on disk when this returns."""
        word = resolve(self.record, edit.word)
        with editing(self._file) as corrections:
            before, steps = deepcopy(corrections.of(word)), self._undo[word]
            if edit.version != _version(before):
                raise Conflict(
                    f"'{word}' was corrected elsewhere in the meantime, so this change was not "
                    "made. The page now shows the current state."
                )
            if edit.action == "undo":
                if not steps or steps[-1][1] != edit.version:
                    raise SemasiaError("There is nothing to undo.")
                corrections.words[corrections.key(word)] = steps[-1][0]
            elif edit.action == "mark":
                own = corrections.words.setdefault(corrections.key(word), WordCorrections())
                own.verdict, own.note = edit.verdict, edit.note.strip()
            else:
                uses = self.concordance(word)
                uses.check(edit.rows)
                corrector = corrector_for(self.lookup(), uses.found, corrections)
                if edit.action == "name":
                    corrector.name(edit.sense, edit.other)
                elif edit.action == "merge":
                    corrector.merge([edit.other, edit.sense])
                else:
                    ids = [uses.found.assigned.uses.ids[row] for row in edit.rows]
                    act = corrector.split if edit.action == "split" else corrector.move
                    act(dict.fromkeys(ids, edit.sense))
            after = _version(corrections.of(word))
        if edit.action == "undo":
            steps.pop()
        elif after != edit.version:
            steps.append((before, after))


def _bearing(own: WordCorrections) -> WordCorrections:
    return msgspec.structs.replace(own, verdict="", note="")


def _version(own: WordCorrections) -> str:
    return digest(msgspec.json.encode(own, order="sorted").decode())[:16]
