"""Project Gutenberg's books, without the header, the credits and the licence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from semasia.reading.dates import first_date
from semasia.reading.document import Document, leave_out
from semasia.reading.fields import tidy
from semasia.reading.files import File
from semasia.reading.options import BY_PATH, Reading
from semasia.reading.stream import text_blocks, whole_text

_START = re.compile(
    r"(?im)^[ \t]*+(?:\*{3} ?START OF TH\w+ (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*\n]{0,300}\n?[^*\n]{0,300}\*{3})?|\*END[* ]+THE SMALL PRINT).*"
)
_END = re.compile(
    r"(?im)^[ \t]*+(?:\*{3} ?)?END OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|^[ \t]*+Ende dieses Proje[ck]t Gutenberg"
)
_CREDITS = re.compile(
    r"(?i)\s*+(?:\[?Transcriber['’]?s? notes?\b|Note: Project Gutenberg"
    r"|(?:This )?(?:e-?text|e-?book)?"
    r" ?(?:was )?(?:produced|prepared|transcribed|scanned) (?:by|from)\b).*(?:\n.*\S.*)*"
)
_INSERTIONS = re.compile(
    r"<<THIS ELECTRONIC VERSION[^<>]{0,1000}>>|\[Illustration\]|(?<=\[)Illustration:"
)
_FIELD = re.compile(r"(?m)^[ \t]*+(Title|Author|Language|Original publication): (.+)")
_REASON = "Project Gutenberg's header and licence"


def resembles(head: str) -> bool:
    return ("GUTENBERG" in head or "Gutenberg" in head) and _START.search(head) is not None


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    """A document for each book, of which a file seldom has more than one."""
    text = whole_text(whole)
    books: list[Document] = []
    at = 0
    while (start := _START.search(text, at)) or not books:
        # An old book may have its small print last, after the mark of its end.
        if books and start and "SMALL PRINT" in start[0].upper():
            break
        first = start.end() if start else 0
        while credits := _CREDITS.match(text, first):
            first = credits.end()
        end = _END.search(text, first)
        front, body = text[at:first], text[first : end.start() if end else None]
        at = end.end() if end else len(text)
        left_out = {} if books else whole.left_out
        leave_out(left_out, _REASON, " ".join([front, *_INSERTIONS.findall(body)]))
        book = replace(
            whole,
            id=f"{whole.id}:{len(books) + 1}" if books else whole.id,
            passages=text_blocks(_INSERTIONS.sub("", body).strip() + "\n", whole.origin),
            left_out=left_out,
            front=front,
        )
        books.append(_described(book, file))
    leave_out(books[-1].left_out, _REASON, text[at - len(end[0]) if end else at :])
    yield from books


def _described(book: Document, file: File) -> Document:
    """The header's dates are those of the e-book, and so is a number that the file is named by."""
    about = {name.lower(): tidy(value) for name, value in _FIELD.findall(book.front)}
    printed = first_date(about.pop("original publication", ""))
    book.metadata = {**book.metadata, **about}
    if book.dated_by != BY_PATH:
        book.date, book.dated_by = file.date, ""
        numbers = re.findall(r"(?i)\[e-?(?:book|text) #(\d+)\]", book.front)
        numbers += re.findall(r"^pg(\d+)|$", file.name.name)
        if file.date and file.date.label in numbers:
            book.date, book.dated_by = None, "the number in the name is the e-book's"
        if printed and not book.date:
            book.date, book.dated_by = printed, "'Original publication' in the header"
    return book
