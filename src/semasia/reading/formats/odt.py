"""OpenDocument text, as LibreOffice saves it. A file is a document."""

from collections.abc import Iterator

from semasia.reading.document import Document
from semasia.reading.files import File, parts_of
from semasia.reading.formats import markup
from semasia.reading.options import Reading

_SIGNS = {"s": " ", "tab": " ", "line-break": markup.LINE_END}
_NOT_TEXT = {
    **dict.fromkeys(["note", "annotation"], "notes"),
    "tracked-changes": "deletions",
    "table-of-content": "tables of contents",
    **dict.fromkeys(["ruby-text", "binary-data", "scripts", "automatic-styles", "desc"], ""),
}


def read(file: File, reading: Reading) -> Iterator[Document]:
    left_out: dict[str, int] = {}
    with parts_of(file) as part:
        root = markup.xml_tree(part("content.xml"), None)
    text = markup.running_text(
        root,
        ("p", "h"),
        lambda element: _SIGNS.get(element.tag),
        lambda element: _NOT_TEXT.get(element.tag),
        left_out,
    )
    yield markup.document(file, reading, text, left_out)
