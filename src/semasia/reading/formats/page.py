"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it. A file is a document."""

import re
from collections.abc import Iterator

from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.formats import markup, mets
from semasia.reading.formats.markup import Element
from semasia.reading.options import Reading

_FURNITURE = {"header", "footer", "page-number", "catch-word", "signature-mark"}


def read(file: File, reading: Reading) -> Iterator[Document]:
    root = markup.xml_tree(file, reading.options.encoding)
    order = {name: place for place, name in enumerate(_reading_order(root.find(".//ReadingOrder")))}

    def place(region: Element) -> int:
        names = (element.get("id") for element in (region, *region.iterancestors()))
        return next((order[name] for name in names if name in order), len(order))

    blocks = []
    left_out: dict[str, int] = {}
    for region in sorted(root.iter("TextRegion", "TableCell"), key=place):
        # The same text may stand at every level: in the region, its lines and their words.
        lines = [
            _text(line) or " ".join(map(_text, line.iterfind("Word")))
            for line in region.iterfind("TextLine")
        ]
        if not any(lines) and region.find("TextRegion") is None:
            lines = _text(region).split("\n")
        custom = re.search(r"structure ?\{type:([\w-]+)", region.get("custom", ""))
        if region.get("type", custom and custom[1]) in _FURNITURE:
            leave_out(left_out, "running heads and page numbers", " ".join(lines))
        else:
            blocks.append(lines)
    page = markup.document(file, reading, markup.printed_text(blocks), left_out, root)
    yield mets.described(page, file, reading)


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group, key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _reading_order(member)


def _text(element: Element) -> str:
    """Of several transcriptions, the one with the lowest index is the main one."""
    main = min(element.iterfind("TextEquiv"), key=_index, default=None)
    return "" if main is None else main.findtext("Unicode") or main.findtext("PlainText") or ""


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index[:9]) if index.isdecimal() else 0
