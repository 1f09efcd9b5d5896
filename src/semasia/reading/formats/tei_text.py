"""The running text of a TEI document, from the parser's events."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from semasia.reading import limits
from semasia.reading.document import Contraction, Tokens, leave_out
from semasia.reading.stream import TOKENS_PER_BLOCK, Sentences, one_lemma

# By element, or by element and type, the reason that `inspect` gives.
_LEFT_OUT = {
    **dict.fromkeys(["note", "div notes"], "notes"),
    "speaker": "speakers' names",
    "fw": "running heads and page numbers",
    "div contents": "tables of contents",
    **dict.fromkeys(["del", "surplus"], "deletions"),
    **dict.fromkeys(["figDesc", "desc", "stage interjection"], "editors' descriptions"),
    "formula": "formulas",
    **dict.fromkeys(["am", "metamark", "index", "wit", "witDetail", "gap", "teiHeader"], ""),
    **dict.fromkeys(["interpGrp", "spanGrp", "linkGrp", "binaryObject"], ""),
}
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
_ALTERNATIVES = {"choice", "app", "rdgGrp"}
_EDITORS_READING = {"corr", "expan", "ex", "reg", "lem"}

_MOST_LOST_LETTERS = 20

# XML cannot hold these characters, so they are free to stand for breaks and an illegible letter.
_BREAK, _BREAK_IN_WORD, _LOST = "\x01", "\x02", "\x03"
_LOST_LETTERS = re.compile(r"(?<=\w)(\x03++)(?=\w)|(?<=\w)(\x03+)|(\x03++)(?=\w)|\x03+")
_GAP = re.compile(r"([-‐¬⸗\xad]?)([ \t\r\n\x01\x02]+)")


class _Word(NamedTuple):
    form: str
    lemma: str
    tag: str
    join: str
    contraction: Contraction | None = None
    """The one that this word begins."""


_SENTENCE_END = _Word("", "", "", "")


@dataclass
class _Frame:
    """An open element whose content is dealt with when it ends."""

    depth: int
    name: str
    attributes: dict[str, str]
    content: list[str | _Word] = field(default_factory=list)
    readings: list[tuple[str, list[str | _Word]]] = field(default_factory=list)
    parts: list[_Word] = field(default_factory=list)
    """Words inside this word that have no text of their own, as in ParlaMint."""


class RunningText:
    """Turns the content of `<text>` into paragraphs, or into tokens where it has `<w>`."""

    def __init__(self, emit: Callable[[str | Tokens], None], left_out: dict[str, int]) -> None:
        self._emit, self._left_out = emit, left_out
        self._reason = ""
        self._frames = [_Frame(0, "", {})]
        self._depth = 0
        self._muted_at = 0
        self._open_sentences = 0
        self._held = 0
        self._paragraphs: list[str] = []
        self._characters = 0
        self._sentences = Sentences()

    def start(self, name: str, attributes: dict[str, str], parent: str) -> None:
        self._depth += 1
        if self._muted_at:
            return
        frame = self._frames[-1]
        kind = f"{name} {attributes.get('type')}" if name in ("div", "stage") else name
        if kind in _LEFT_OUT:
            self._muted_at, self._reason = self._depth, _LEFT_OUT[kind]
            if name in ("gap", "speaker"):
                frame.content.append(_gap(attributes) if name == "gap" else " ")
        elif name in _ALTERNATIVES or name in ("w", "pc") or frame.name in _ALTERNATIVES:
            self._frames.append(_Frame(self._depth, name, attributes))
        elif name in _BREAKS:
            in_word = attributes.get("break") == "no" or frame.name == "w"
            frame.content.append(_BREAK_IN_WORD if in_word else _BREAK)
        else:
            self._boundary("p" if name == "seg" and parent == "u" else name)
            self._open_sentences += name == "s"

    def characters(self, text: str) -> None:
        if self._muted_at:
            leave_out(self._left_out, self._reason, text if self._reason else "")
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
        name, content, outer = frame.name, frame.content, self._frames[-1]
        if name in _ALTERNATIVES and frame.readings:
            name, content = min(frame.readings, key=lambda found: found[0] not in _EDITORS_READING)
            for _, other in frame.readings:
                if other is not content:
                    leave_out(self._left_out, "variant readings", _joined(other))
        elif name in _ALTERNATIVES:
            content = []
        elif name in ("w", "pc"):
            content = _words(frame, outer)
        if outer.name in _ALTERNATIVES:
            outer.readings.append((name, content))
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
                if word.contraction:
                    sentences.contractions[len(sentences.forms)] = word.contraction
                sentences.add(word.form.strip(), word.lemma, word.tag)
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


def _words(frame: _Frame, outer: _Frame) -> list[str | _Word]:
    """What a `<w>` or `<pc>` comes to."""
    given = frame.attributes
    lemma = one_lemma(given.get("lemma") or given.get("hw", ""))
    inner = [part for part in frame.content if isinstance(part, _Word)]
    if inner and (not lemma or all(word.lemma for word in inner)):
        return frame.content
    universal = re.search(r"UPosTag=(\w+)", given["msd"]) if "msd" in given else None
    tag = universal[1] if universal else given.get("pos") or given.get("type")
    form, join = _joined(frame.content).strip(), given.get("join", "")
    word = _Word(form, lemma, tag or given.get("ana", "").lstrip("#"), join)
    if not form:
        if outer.name == "w" and (norm := given.get("norm") or lemma).strip():
            outer.parts.append(word._replace(form=norm))
        return []
    if not frame.parts:
        return [word]
    parts = frame.parts
    parts[-1] = parts[-1]._replace(join="right" if join in ("right", "both") else "")
    parts[0] = parts[0]._replace(contraction=Contraction(form, len(parts)))
    return [*parts]


def _gap(attributes: dict[str, str]) -> str:
    """Illegible letters stay in their word. Any larger gap parts two words."""
    extent = " ".join(attributes.get(name, "") for name in ("quantity", "extent", "unit")).strip()
    is_unmeasured = not extent and attributes.get("reason", "illegible").startswith("illegible")
    if not (is_unmeasured or "letter" in extent or "char" in extent):
        return " "
    number = re.match(r"\d{1,3}", extent)
    return _LOST * min(int(number[0]) if number else 1, _MOST_LOST_LETTERS)


def _joined(content: list[str | _Word]) -> str:
    text = "".join(part if isinstance(part, str) else part.form for part in content)
    text = _GAP.sub(_close_gap, text)
    return _LOST_LETTERS.sub(_bullets, text) if _LOST in text else text


def _bullets(lost: re.Match[str]) -> str:
    """TCP's sign for an illegible letter. At either end of a word, a word joiner tells it from
    the bullet of a list."""
    inside, last, first = ("•" * len(letters or "") for letters in lost.groups())
    return inside or (last and f"\u2060{last}") or (first and f"{first}\u2060")


def _close_gap(match: re.Match[str]) -> str:
    hyphen, gap = match.groups()
    if _BREAK_IN_WORD in gap:
        return ""
    if not hyphen or not (_BREAK in gap or "\n" in gap):
        return hyphen + " "
    # Whether a plain hyphen belongs to the word is decided later, by the corpus's own spelling.
    return "" if hyphen in "¬\xad" else "-\n"
