"""The running text of a TEI document, from the parser's events."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from semasia.reading import limits
from semasia.reading.document import Tokens
from semasia.reading.stream import TOKENS_PER_BLOCK, Sentences

_LEFT_OUT = {
    "note",
    "fw",
    "del",
    "metamark",
    "figDesc",
    "desc",
    "formula",
    "surplus",
    "index",
    "teiHeader",
    "interpGrp",
    "spanGrp",
    "linkGrp",
    "binaryObject",
}
_LEFT_OUT_DIVISIONS = {"notes", "contents"}
_PARAGRAPHS = {
    "p",
    "ab",
    "head",
    "div",
    "div1",
    "div2",
    "div3",
    "lg",
    "item",
    "row",
    "sp",
    "speaker",
    "stage",
    "u",
    "titlePart",
    "docImprint",
    "byline",
    "dateline",
    "salute",
    "signed",
    "opener",
    "closer",
    "trailer",
    "epigraph",
    "figure",
    "castItem",
    "front",
    "body",
    "back",
    "text",
}
_APART = {"l", "cell", "label", "space", "addrLine", "s", "docAuthor"}
_BREAKS = {"lb", "pb", "cb"}
_ALTERNATIVES = {"choice", "app"}
_EDITORS_READING = {"corr", "expan", "reg", "lem"}

# XML cannot hold these two characters, so they are free to stand for breaks.
_BREAK, _BREAK_IN_WORD = "\x01", "\x02"
_GAP = re.compile(r"([-‐¬⸗\xad]?)([ \t\r\n\x01\x02]+)")


class _Word(NamedTuple):
    form: str
    lemma: str
    tag: str
    join: str


_SENTENCE_END = _Word("", "", "", "")


@dataclass
class _Frame:
    """An open element whose content is dealt with when it ends."""

    depth: int
    name: str
    attributes: dict[str, str]
    content: list[str | _Word] = field(default_factory=list)
    readings: list[tuple[str, list[str | _Word]]] = field(default_factory=list)


class RunningText:
    """Turns the content of `<text>` into paragraphs, or into tokens where it has `<w>`."""

    def __init__(self, emit: Callable[[str | Tokens], None]) -> None:
        self._emit = emit
        self._frames = [_Frame(0, "", {})]
        self._depth = 0
        self._muted_at = 0
        self._open_sentences = 0
        self._held = 0
        self._paragraphs: list[str] = []
        self._characters = 0
        self._sentences = Sentences()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._muted_at:
            return
        frame = self._frames[-1]
        if name in _LEFT_OUT or (name == "div" and attributes.get("type") in _LEFT_OUT_DIVISIONS):
            self._muted_at = self._depth
        elif name in _ALTERNATIVES or name in ("w", "pc") or frame.name in _ALTERNATIVES:
            self._frames.append(_Frame(self._depth, name, attributes))
        elif name in _BREAKS:
            in_word = attributes.get("break") == "no" or frame.name == "w"
            frame.content.append(_BREAK_IN_WORD if in_word else _BREAK)
        else:
            self._boundary(name)
            self._open_sentences += name == "s"

    def characters(self, text: str) -> None:
        if self._muted_at:
            return
        self._frames[-1].content.append(text)
        self._held += len(text)
        if self._held > 4 * limits.BLOCK and len(self._frames) == 1:  # a book in one paragraph
            self._end_paragraph(complete=False)

    def end(self, name: str) -> None:
        depth, self._depth = self._depth, self._depth - 1
        if self._muted_at:
            self._muted_at *= self._muted_at != depth
        elif self._frames[-1].depth == depth:
            self._close(self._frames.pop())
        else:
            if name == "s":
                self._open_sentences -= 1
                self._frames[-1].content.append(_SENTENCE_END)
            self._boundary(name)

    def finish(self) -> None:
        self._end_paragraph()
        self._emit_text()
        self._emit_tokens()

    def _boundary(self, name: str) -> None:
        if name in _PARAGRAPHS and len(self._frames) == 1 and not self._open_sentences:
            self._end_paragraph()
        elif name in _PARAGRAPHS or name in _APART:
            self._frames[-1].content.append(_BREAK if name == "l" else " ")

    def _close(self, frame: _Frame) -> None:
        content = frame.content
        if frame.name in _ALTERNATIVES:
            preferred = [found for name, found in frame.readings if name in _EDITORS_READING]
            content = next(iter(preferred + [found for _, found in frame.readings]), [])
        elif frame.name in ("w", "pc") and not any(isinstance(part, _Word) for part in content):
            given = frame.attributes
            lemma = given.get("lemma", "")
            tag = given.get("pos") or given.get("type") or given.get("ana", "").lstrip("#")
            # Taggers write "know|knowing" where they cannot decide.
            word = _Word(
                _joined(content), lemma.partition("|")[0] or lemma, tag, given.get("join", "")
            )
            content = [word] if word.form.strip() else []
        outer = self._frames[-1]
        if outer.name in _ALTERNATIVES:
            outer.readings.append((frame.name, content))
        else:
            outer.content += content

    def _end_paragraph(self, complete: bool = True) -> None:
        content, self._frames[0].content, self._held = self._frames[0].content, [], 0
        words = sum(isinstance(part, _Word) and bool(part.form) for part in content)
        if words and words >= sum(
            len(part.split())
            for part in content
            if isinstance(part, str) and part not in (_BREAK, _BREAK_IN_WORD)
        ):
            self._emit_text()
            self._add_tokens(content)
        elif (text := _joined(content)).strip():
            self._emit_tokens()
            if complete:
                text = text.strip() + "\n\n"
            elif (cut := text.rfind(" ") + 1) > 0:
                text, self._frames[0].content = text[:cut], [text[cut:]]
            self._paragraphs.append(text)
            self._characters += len(text)
            if self._characters >= limits.BLOCK:
                self._emit_text()

    def _add_tokens(self, content: list[str | _Word]) -> None:
        sentences = self._sentences
        for part in content:
            if part is _SENTENCE_END:
                sentences.end_sentence()
                continue
            loose = (
                [_Word(form, "", "", "") for form in _joined([part]).split()]
                if isinstance(part, str)
                else [part]
            )
            for word in loose:
                if word.join in ("left", "both"):
                    sentences.glued.add(len(sentences.forms) - 1)
                if word.join in ("right", "both"):
                    sentences.glued.add(len(sentences.forms))
                sentences.forms.append(word.form.strip())
                sentences.lemmas.append(word.lemma)
                sentences.tags.append(word.tag)
        sentences.end_sentence()
        if len(sentences.forms) >= TOKENS_PER_BLOCK:
            self._emit_tokens()

    def _emit_text(self) -> None:
        if self._paragraphs:
            self._emit("".join(self._paragraphs))
            self._paragraphs, self._characters = [], 0

    def _emit_tokens(self) -> None:
        if self._sentences.forms:
            self._emit(self._sentences.take())


def _joined(content: list[str | _Word]) -> str:
    return _GAP.sub(
        _close_gap, "".join(part if isinstance(part, str) else part.form for part in content)
    )


def _close_gap(match: re.Match[str]) -> str:
    hyphen, gap = match.groups()
    if _BREAK_IN_WORD in gap:
        return ""
    if not hyphen or not (_BREAK in gap or "\n" in gap):
        return hyphen + " "
    # Whether a plain hyphen belongs to the word is decided later, by the corpus's own spelling.
    return "" if hyphen in "¬\xad" else "-\n"
