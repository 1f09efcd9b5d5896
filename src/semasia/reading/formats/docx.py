"""Word: the body of the text, with tracked changes accepted. A file is a document.

python-docx would pass over tracked insertions, content controls and text boxes, so the few
elements that hold text are read here.
"""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from semasia.reading.document import Document, leave_out
from semasia.reading.files import File, MissingPart, parts_of
from semasia.reading.formats import markup
from semasia.reading.formats.markup import LINE_END
from semasia.reading.options import Reading

_SIGNS = {"tab": " ", "br": LINE_END, "cr": LINE_END, "noBreakHyphen": "-", "softHyphen": "\xad"}
_NOT_TEXT = {
    **dict.fromkeys(["del", "moveFrom"], "deletions"),
    # Settings, the code of fields, reading aids, and a second copy of each text box.
    **dict.fromkeys(["pPr", "rPr", "instrText", "rt", "Fallback", "oMath"], ""),
}


def read(file: File, reading: Reading) -> Iterator[Document]:
    left_out: dict[str, int] = {}
    with parts_of(file) as part:
        main = markup.main_part(part)
        root = markup.xml_tree(part(main), None)
        for name in ("footnotes.xml", "endnotes.xml", "comments.xml"):
            with suppress(MissingPart):
                notes = markup.xml_tree(part(posixpath.join(posixpath.dirname(main), name)), None)
                leave_out(left_out, "notes", _text(notes, {}))
    # The dates among a file's properties are those of its typing.
    yield markup.document(file, reading, _text(root, left_out), left_out)


def _text(root: markup.Element, left_out: dict[str, int]) -> str:
    for element in root.iter():  # only these two hold text; the rest is layout or measurements
        element.tail = None
        if element.tag not in ("t", "delText"):
            element.text = None
    return markup.running_text(
        root,
        ("p",),
        lambda item: _SIGNS.get(item.tag),
        lambda item: _NOT_TEXT.get(item.tag),
        left_out,
    )
