"""CoNLL-U, the format of Universal Dependencies.

Only four of its ten columns are needed, so lines are split here, many times faster than a parser
that builds every token's features; the tests compare the two.
"""

import re
from collections.abc import Iterator

from semasia.reading import fields, stream
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.reading.stream import TOKENS_PER_BLOCK, Opening, Piece, Sentences
from semasia.support.errors import SemasiaError, shorten

_OF_THE_DOCUMENT = re.compile(r"(?:newdoc[ _]|meta::|doc_)(.+)|(author|title|genre|source)")
_NO_WORD = re.compile(r"\d+[.-]\d+")


def read(file: File, reading: Reading) -> Iterator[Document]:
    return stream.documents(_pieces(file, reading), file, reading, reading.options.date_column)


def resembles(head: str) -> bool:
    first = next((line for line in head.split("\n") if line.strip() and line[0] != "#"), "")
    return first.count("\t") == 9 and re.match(r"1(-\d+)?\t", first) is not None


def _pieces(file: File, reading: Reading) -> Iterator[Piece]:
    sentences = Sentences()
    forms, opening = sentences.forms, Opening(1)
    begun = False
    glued_after = ""
    for number, line in enumerate(file.lines(reading.options.encoding), 1):
        cells = line.split("\t")
        if len(cells) >= 10 and cells[0].isdigit():
            if "SpaceAfter=No" in cells[9] or cells[0] == glued_after:
                sentences.glued.add(len(forms))
            forms.append(cells[1])
            sentences.lemmas.append("" if cells[2] == "_" else cells[2])
            sentences.tags.append(cells[3] if cells[3] != "_" else cells[4].strip("_"))
            begun = True
        elif line.isspace():
            sentences.end_sentence()
            glued_after = ""
            if len(forms) >= TOKENS_PER_BLOCK:
                yield opening, sentences.take()
        elif line[0] == "#":
            name, _, value = (part.strip() for part in line[1:].partition("="))
            is_date = fields.roles((name,), reading.options.date_column).dated
            # Some treebanks date each sentence; a new date then starts a new document.
            redated = is_date and opening.attributes.get(name) != value
            if begun and (name in ("newdoc", "newdoc id", "newdoc_id") or redated):
                if forms:
                    yield opening, sentences.take()
                opening, begun = Opening(number, dict(opening.attributes) if redated else {}), False
            if not begun and (match := _OF_THE_DOCUMENT.fullmatch(name)):
                opening.attributes[match[1] or match[2]] = value
            elif not begun and is_date:
                opening.attributes[name] = value
        elif len(cells) >= 10 and _NO_WORD.fullmatch(cells[0]):
            if "-" in cells[0] and "SpaceAfter=No" in cells[9]:
                glued_after = cells[0].partition("-")[2]
        else:
            raise SemasiaError(
                f"{file.label}, line {number}, is not CoNLL-U: {shorten(line.strip())!r} should "
                "be a number and nine more columns, separated by tabs. Mend that line; for other "
                "columns, use --input-format vertical with --columns."
            )
    if forms:
        yield opening, sentences.take()
