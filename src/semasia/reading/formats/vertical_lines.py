"""The columns of a vertical file, and its lines as numbers.

Each distinct line is split and tidied once. Every later occurrence costs only array arithmetic.
"""

import html
import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from semasia.reading import fields
from semasia.reading.dates import parse_date
from semasia.reading.document import Coded, Tokens
from semasia.reading.numbering import Numbering
from semasia.reading.stream import one_lemma
from semasia.support.errors import SemasiaError

_ROLES = {
    **dict.fromkeys(["form", "word", "token"], "form"),
    **dict.fromkeys(["pos", "tag", "upos"], "pos"),
    **dict.fromkeys(["lemma", "baseform"], "lemma"),
    "lempos": "lempos",
}

TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)( [^\t]*)?/?>|<[?!][^\t]*>")
DOCUMENT_TAGS = {"corpus", "doc", "document", "text", "file", "article"}
SENTENCE_TAGS = {"s", "sentence", "p", "paragraph", "head", "u"}

# A token's number is 0 or more. These stand for the other lines.
BREAK, GLUE, NOTHING = -1, -2, -3
LOOK_CLOSER = -4
"""A line that may open or close a document, or is faulty."""

_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++) *= *(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_NO_LEMMA = {"<unknown>", "@card@", "@ord@", "_", "--"}
_USUAL_TAG = re.compile(r"[A-Z][A-Z\d]\S*|[A-Z]|[a-z]{1,4}\d?")
_LABEL = re.compile(r"[A-Z\d].*|\W*")
_MOST_COLUMNS = 20
_FULL_STOPS = {".", "!", "?"}
_IS_FULL_STOP, _FOLLOWS_GLUED = 1, 2


@dataclass(frozen=True)
class Columns:
    """Positions in a token's line."""

    form: int = 0
    pos: int | None = None
    lemma: int | None = None
    lempos: bool = False
    """The lemma ends in its word class, as in Sketch Engine's `house-n`."""
    space_before: int | None = None
    """DDC's column that is 0 for a token glued to the one before."""

    @property
    def width(self) -> int:
        return 1 + max(self.form, self.pos or 0, self.lemma or 0, self.space_before or 0)


def named(written: Sequence[str]) -> Columns | None:
    """Columns by a list of names, unless it names no form."""
    roles = [_ROLES.get(fields.simple(name), fields.simple(name)) for name in written]
    if "form" not in roles:
        return None
    at = {role: roles.index(role) for role in roles}
    lempos = "lempos" in at and "lemma" not in at
    return Columns(
        at["form"], at.get("pos"), at.get("lemma", at.get("lempos")), lempos, at.get("wordsep")
    )


def from_flag(flag: str) -> Columns:
    written = re.split(r"\s*[,\s]\s*", flag.strip())
    columns = named(written)
    if columns is None or any(name.lower() not in [*_ROLES, "-", "_", ""] for name in written):
        raise SemasiaError(
            f"Cannot read --columns '{flag}'. List the columns in order, such as form,lemma,pos: "
            "form is needed, pos and lemma (or lempos) are optional, and - skips a column."
        )
    return columns


def is_header(cells: Sequence[str]) -> bool:
    """Whether a first line names the columns."""
    roles = {_ROLES.get(cell.strip().lower()) for cell in cells} - {None}
    return "form" in roles and len(roles) == min(len(cells), 3) > 1


def evident(rows: Sequence[Sequence[str]]) -> Columns | None:
    """The columns, if the lines show them: lemmas resemble the words, and tags do not."""
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 1
    words = [row for row in rows if len(row) >= width and any(map(str.isalpha, row[0]))]
    if width == 1:
        return Columns()
    if not words:
        return None

    def share(column: int, test: Callable[[str, str], object]) -> float:
        return sum(bool(test(row[column].strip(), row[0])) for row in words) / len(words)

    likeness = {n: share(n, _begins_alike) for n in range(1, min(width, _MOST_COLUMNS))}
    # Where the second resembles the words as well as the third, it is their normal spelling.
    lemma = 2 if likeness.get(2, 0) >= 0.5 else max(likeness, key=likeness.__getitem__)
    if likeness[lemma] < 0.2:
        are_tags = share(1, lambda cell, _: _USUAL_TAG.fullmatch(cell)) >= 0.8
        is_blank = width == 2 or share(2, lambda cell, _: not cell or cell in _NO_LEMMA) >= 0.8
        if are_tags and not is_blank:  # the usual order, unless the third has labels too
            return (
                None if share(2, lambda cell, _: _LABEL.fullmatch(cell)) > 0.5 else Columns(0, 1, 2)
            )
        return Columns(pos=1) if are_tags else None
    tags = (
        column
        for column in likeness
        if column != lemma and likeness[column] < 0.5 > share(column, lambda c, _: c.isdigit())
    )
    lempos = share(lemma, lambda cell, _: re.search(r".-[a-z]$", cell)) >= 0.5
    return Columns(0, next(tags, None), lemma, lempos)


def _begins_alike(cell: str, word: str) -> bool:
    start = one_lemma(cell)[:3].lower()
    return word.lower().startswith(start) if len(start) > 1 else word.lower() == start


def attributes(name: str, rest: str) -> dict[str, str]:
    """Those of a tag. CWB's `text_year` on `<text>` is just the year."""
    found = _ATTRIBUTE.findall(rest)
    return fields.with_span(
        {key.removeprefix(f"{name}_"): html.unescape(a or b or c) for key, a, b, c in found}
    )


class LineTable(dict[bytes, int]):
    """Numbers lines as they first appear."""

    def __init__(
        self, columns: Columns, separator: str, escaped: bool, date_column: str | None
    ) -> None:
        self.settings = columns, separator, escaped, date_column
        self._width = columns.width
        self.forms: list[str] = []
        self.lemmas: list[str] = []
        self.tags: list[str] = []
        self._flags = array("b")
        self._numbering = Numbering(self.__getitem__, width=4)
        self._has_lemmas = self._has_tags = False

    def codes(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The number of each of these lines."""
        return self._numbering(text, starts, ends)

    def __missing__(self, encoded: bytes) -> int:
        line = encoded.decode()
        cells = line.split(self.settings[1])
        if line[:1] in "<% \t" or len(cells) < self._width:
            bare = line.strip()
            if not bare:
                return BREAK
            if tag := TAG.fullmatch(bare):
                return self._tag(tag[1] or "", tag[2] or "", tag[3] or "")
            if is_comment(bare):
                return LOOK_CLOSER if bare.startswith("%%$DDC:meta.") else NOTHING
            cells = line.strip(" ").split(self.settings[1])
        if len(cells) < self._width or not cells[self.settings[0].form].strip():
            return LOOK_CLOSER
        number = self[encoded] = self.add(cells)
        return number

    def _tag(self, closes: str, name: str, rest: str) -> int:
        name = name.lower()
        # Any tag with a date starts a document, so most end tags may close one.
        if (name not in SENTENCE_TAGS) if closes else self.starts_document(name, rest):
            return LOOK_CLOSER
        return GLUE if name == "g" else BREAK if name in SENTENCE_TAGS else NOTHING

    def starts_document(self, name: str, rest: str) -> bool:
        """Whether a start tag has a usual name for a document, or a date."""
        if name in DOCUMENT_TAGS or not rest or rest.endswith("/") or name in ("date", "time"):
            return name in DOCUMENT_TAGS
        given = attributes(name, rest)
        found = fields.roles(tuple(given), self.settings[3])
        return any(parse_date(given[key]) for key in (found.year, found.date) if key)

    def add(self, cells: list[str]) -> int:
        """The number of a new token."""
        columns, _, escaped, _ = self.settings
        form = cells[columns.form].strip(" ")
        lemma = "" if columns.lemma is None else one_lemma(cells[columns.lemma].strip(" "))
        tag = "" if columns.pos is None else cells[columns.pos].strip(" |")
        if escaped and ("&" in form or "&" in lemma):
            form, lemma = (
                _ENTITY.sub(lambda m: html.unescape(m[0]), cell) for cell in (form, lemma)
            )
        if columns.lempos and lemma[-2:-1] == "-":
            lemma = lemma[:-2]
        flags = _IS_FULL_STOP if form in _FULL_STOPS else 0
        if columns.space_before is not None and cells[columns.space_before] == "0":
            flags |= _FOLLOWS_GLUED
        return self._append(
            form, "" if lemma in _NO_LEMMA else lemma, "" if tag == "_" else tag, flags
        )

    def _append(self, form: str, lemma: str, tag: str, flags: int) -> int:
        self.forms.append(form)
        self.lemmas.append(lemma)
        self.tags.append(tag)
        self._flags.append(flags)
        self._has_lemmas = self._has_lemmas or lemma != ""
        self._has_tags = self._has_tags or tag != ""
        return len(self.forms) - 1

    def afresh(self, codes: np.ndarray) -> tuple["LineTable", np.ndarray]:
        """An empty table, so that memory stays bounded, and `codes` as its numbers."""
        table = LineTable(*self.settings)
        self.clear()  # or the cycle through its numbering would keep it for a while
        columns = (self.forms, self.lemmas, self.tags, self._flags)
        renumbered = [
            code if code < 0 else table._append(*(column[code] for column in columns))  # type: ignore[arg-type]
            for code in codes.tolist()
        ]
        return table, np.array(renumbered, np.int32)

    def sentence_ends(self, codes: np.ndarray, at_full_stops: bool) -> np.ndarray:
        """Which of these lines end a sentence."""
        ends = codes == BREAK
        if at_full_stops:
            is_token = codes >= 0
            ends[is_token] = np.frombuffer(self._flags, np.int8)[codes[is_token]] & _IS_FULL_STOP
        return ends

    def tokens(self, codes: np.ndarray, at_full_stops: bool) -> Tokens | None:
        """What these lines hold, if anything."""
        is_token = codes >= 0
        rows = codes[is_token]
        if not len(rows):
            return None
        so_far = is_token.cumsum()
        ends = [0, *so_far[self.sentence_ends(codes, at_full_stops)].tolist(), len(rows)]
        glued = np.zeros(len(rows) + 1, bool)  # by the token after the gap
        glued[so_far[codes == GLUE]] = True
        if self.settings[0].space_before is not None:
            glued[:-1] |= np.frombuffer(self._flags, np.int8)[rows] >= _FOLLOWS_GLUED
        return Tokens(
            Coded(self.forms, rows),
            list(dict.fromkeys(ends))[1:],
            Coded(self.lemmas, rows) if self._has_lemmas else None,
            Coded(self.tags, rows) if self._has_tags else None,
            glued[1:].tolist() if glued[1:].any() else None,
        )


def is_comment(line: str) -> bool:
    """DDC's comments; `%%` with columns after it is a token."""
    return line.startswith("%%$") or (line.startswith("%%") and "\t" not in line)
