"""ALTO, the XML in which libraries publish the OCR of newspapers and books."""

from collections.abc import Iterator

from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.formats import markup, mets
from semasia.reading.formats.markup import Element
from semasia.reading.options import Reading

_MARGINS = ("TopMargin", "BottomMargin", "LeftMargin", "RightMargin")


def read(file: File, reading: Reading) -> Iterator[Document]:
    root = markup.xml_tree(file, reading.options.encoding)
    blocks = []
    left_out: dict[str, int] = {}
    for block in root.iter("TextBlock"):
        lines = [_line(line) for line in block.iter("TextLine")]
        if next(block.iterancestors(*_MARGINS), None) is None:
            blocks.append(lines)
        else:
            leave_out(left_out, "margins", " ".join(lines))
    page = markup.document(file, reading, markup.printed_text(blocks), left_out, root)
    yield mets.described(page, file, reading)


def _line(line: Element) -> str:
    """Both halves of a cut word carry the whole word, if the OCR engine knew it."""
    words: list[str] = []
    is_whole = False
    for element in line:
        if element.tag == "String":
            half, whole = element.get("SUBS_TYPE"), element.get("SUBS_CONTENT")
            written = element.get("CONTENT", "")
            is_whole = bool(whole) and half in ("HypPart1", "HypPart2")
            if not is_whole:
                words.append(written.rstrip("-") + "-" if half == "HypPart1" else written)
            elif half == "HypPart1":
                words.append(whole)
            elif not whole.endswith(written[-1:]):  # the full stop after the second half
                words.append(written[len(written.rstrip(".,;:!?")) :])
        elif element.tag == "HYP" and words and not is_whole:
            words[-1] = words[-1].rstrip("-") + "-"
    return " ".join(words)
