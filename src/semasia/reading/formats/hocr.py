"""hOCR, the HTML in which Tesseract and the Internet Archive save OCR. A file is a document."""

from collections.abc import Iterator
from itertools import groupby

from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.formats import html, markup, mets
from semasia.reading.formats.markup import Element
from semasia.reading.options import Reading

_WORDS = {"ocrx_word", "ocr_word"}
# Tesseract calls the lines of headings and captions by the last three names.
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"}
_FURNITURE = {"ocr_pageno", "ocr_footer"}


def read(file: File, reading: Reading) -> Iterator[Document]:
    root = html.tree(file, reading.options.encoding)
    left_out: dict[str, int] = {}
    lines = list(_lines(root, left_out))
    blocks = ([text for _, text in run] for _, run in groupby(lines, key=lambda line: line[0]))
    page = markup.document(file, reading, markup.printed_text(blocks), left_out, root)
    yield mets.described(page, file, reading)


def _lines(root: Element, left_out: dict[str, int]) -> Iterator[tuple[Element, str]]:
    """Each line with the block that it is in. Engines leave out any level that they like."""
    waiting = [root]
    while waiting:
        element = waiting.pop()
        classes = _classes(element)
        inner = [_classes(child) for child in element]
        if classes & _FURNITURE:
            leave_out(left_out, "running heads and page numbers", " ".join(element.itertext()))
        elif any(names & _WORDS for names in inner):
            words = ("".join(map(str.strip, word.itertext())) for word in element)
            yield element.getparent() if classes & _LINES else element, " ".join(words)
        elif classes and not any(map(_classes, element.iterdescendants())):
            yield element.getparent() if classes & _LINES else element, markup.text_of(element)
        else:
            waiting += reversed(element)


def _classes(element: Element) -> set[str]:
    return {name for name in element.get("class", "").split() if name.startswith("ocr")}
