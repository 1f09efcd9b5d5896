"""The full-text downloads of COHA and its sister corpora: running text, or word, lemma and tag.

A text opens with `@@` or `##` and its number, or has that number in the first of five columns.
For copyright, ten words in every two hundred are replaced by `@`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from semasia.reading import stream
from semasia.reading.dates import parse_date
from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.reading.stream import TOKENS_PER_BLOCK, Opening, Piece, Sentences

_OPENING = re.compile(r"(?:@@|##)(\d+)(?!\S)")
_FIRST_LINE = re.compile(r"(?:textID\t.*\n(?:-+\t.*\n)?)?\s*+(?:\d+\t\d+\t)?(?:@@\d+|##\d{4,})\s")
_NUMBERED = re.compile(r"(?:\d+\t\d+\t[^\t\n]*[^\d\t\n][^\t\n]*\t[^\t\n]*\t[^\t\n]*\n.*\n){2}")
_NAME = re.compile(r"(?i)(fic|mag|news|nf|acad|tv|mov)_(\d{4})_(\d+)")
_GAP = re.compile(r"(?<!\S)@(?:[ \xa0]@)++(?!\S)")
_PARAGRAPH = re.compile(r"(?i)(?<!\S)(?:</?[ph]>|q!)(?!\S)")
_BREAKS = {"<p>", "<P>", "<h>", "</p>", "<eos>", "<sos>", "q!", "\x1a"}
_NO_LEMMA = {"\0", "<nul>"}
_REMOVED = "words that the publisher replaced by @"


def resembles(head: str) -> bool:
    return bool(_FIRST_LINE.match(head) or _NUMBERED.match(head))


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    is_tagged = "\t" in stream.head_of(whole).lstrip().partition("\n")[0].strip()
    name = _NAME.fullmatch(file.id.rpartition("/")[2])
    first = Opening(1, {"id": name[3]} if name else {})
    lines = enumerate(_lines(whole), 1)
    pieces = _tokens(lines, first) if is_tagged else _running_text(lines, first)
    for text in stream.documents(pieces, file, reading, None):
        if name:  # whose last number may look like a year too
            text = replace(text, date=parse_date(name[2]), dated_by="file name")
            text.metadata = {"genre": name[1].upper()}
        yield text


def _lines(whole: Document) -> Iterator[str]:
    """A very long line comes in parts."""
    for block in whole.passages:
        yield from re.findall(r".+\n?|\n", str(block))


def _running_text(lines: Iterator[tuple[int, str]], opening: Opening) -> Iterator[Piece]:
    for number, line in lines:
        if match := _OPENING.match(line):
            opening, line = Opening(number, {"id": match[1]}), line[match.end() :]
        leave_out(opening.left_out, _REMOVED, " ".join(_GAP.findall(line)))
        if not line.isspace():
            yield opening, _PARAGRAPH.sub("\n\n", _GAP.sub("\n\n", line))


def _tokens(lines: Iterator[tuple[int, str]], opening: Opening) -> Iterator[Piece]:
    sentences = Sentences()
    for number, line in lines:
        cells = line.rstrip("\n").split("\t")
        text_id = cells[0] if len(cells) >= 5 else ""
        form, lemma, tag = (*cells[2 * bool(text_id) :], "", "")[:3]
        form = form.strip()
        if text_id and not text_id.isdigit():
            continue  # the header
        marked = _OPENING.match(form) if form[:2] in ("@@", "##") else None
        text_id = text_id or (marked[1] if marked else "")
        if text_id and text_id != opening.attributes.get("id"):
            if sentences.forms:
                yield opening, sentences.take()
            opening = Opening(number, {"id": text_id})
        if form == "@":
            leave_out(opening.left_out, _REMOVED, form)
        elif form and form not in _BREAKS and not marked:
            sentences.add(form, "" if lemma in _NO_LEMMA else lemma.strip(), tag.strip("\0 "))
            if form not in (".", "!", "?"):
                continue
        sentences.end_sentence()
        if len(sentences.forms) >= TOKENS_PER_BLOCK:
            yield opening, sentences.take()
    if sentences.forms:
        yield opening, sentences.take()
