"""XML and HTML files that are read whole: their trees, their running text, and `--date-path`.

Trees have no namespaces, so that neither the readers nor a user's XPath need to name any.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

from lxml import etree

from semasia.reading import limits
from semasia.reading.document import Date, Document, leave_out
from semasia.reading.files import File, MissingPart, too_large
from semasia.reading.options import BY_PATH, NoTexts, Reading
from semasia.reading.stream import text_blocks
from semasia.support.errors import SemasiaError

Element = Any

# XML cannot hold these characters, so they are free to stand for breaks.
LINE_END, _PARAGRAPH_END = "\x01", "\x02"
_PREFIX = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.-])(?:[a-zA-Z][\w.-]*|\*):(?!:)""")


def xml_tree(file: File, encoding: str | None) -> Element:
    """Without `encoding`, the file's own declaration counts. Nothing is ever fetched."""
    content = file.whole(encoding).encode() if encoding else file.start(limits.LINE + 1)
    if len(content) > limits.LINE:
        raise too_large(file.label)
    parser = etree.XMLParser(
        encoding="utf-8" if encoding else None,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(re.sub(rb"\A(\xef\xbb\xbf)?\s+(?=<[^\0])", b"", content), parser)
    except etree.XMLSyntaxError as error:
        raise SemasiaError(
            f"{file.label}, line {error.lineno}, is not well-formed XML: {error.msg}. Mend that "
            "line or, if the file is not in the encoding it declares, name it with --encoding."
        ) from error
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        for name in [name for name in element.attrib if name[0] == "{"]:
            element.set(name.rpartition("}")[2], element.attrib.pop(name))
    return root


def main_part(part: Callable[[str], File]) -> str:
    """The name of the main part of one of Microsoft Office's packages."""
    for link in xml_tree(part("_rels/.rels"), None):
        if link.get("Type", "").endswith("/officeDocument"):
            return link.get("Target", "")
    raise MissingPart(f"{part('_rels/.rels').label} names no document. Save the file again.")


def running_text(
    root: Element,
    paragraphs: Collection[str],
    stand_ins: Callable[[Element], str | None],
    why_not_text: Callable[[Element], str | None],
    left_out: dict[str, int],
) -> str:
    """The text below `root`, with an empty line after each of the `paragraphs`.

    `stand_ins` gives the characters for an element such as a line break, and `why_not_text` the
    reason to leave one out, which is empty if its content is not even worth counting.
    """
    parts: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in paragraphs:
            parts.append(_PARAGRAPH_END)
        if event == "end":
            parts.append(element.tail or "" if element is not root else "")
        elif (reason := why_not_text(element)) is not None:
            leave_out(left_out, reason, " ".join(element.itertext()) if reason else "")
            walk.skip_subtree()
        elif (stand_in := stand_ins(element)) is not None:
            parts.append(stand_in)
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    found = (
        "\n".join(re.sub(r"[ \t\r\n]+", " ", line).strip() for line in part.split(LINE_END)).strip()
        for part in "".join(parts).split(_PARAGRAPH_END)
    )
    return "".join(f"{paragraph}\n\n" for paragraph in found if paragraph)


def printed_text(blocks: Iterable[Iterable[str]]) -> str:
    """A page's blocks of printed lines as paragraphs.

    A line break stays only after a hyphen, where the corpus's own spelling later decides.
    """
    parts: list[str] = []
    for block in blocks:
        for line in filter(None, (" ".join(line.split()) for line in block)):
            parts += [line, "\n" if line[-1] in "-¬\xad⸗‐" else " "]
        if parts and parts[-1] == " ":
            parts[-1] = "\n\n"
    return "".join(parts)


def document(
    file: File, reading: Reading, text: str, left_out: dict[str, int], root: Element | None = None
) -> Document:
    """The one document of a file, dated by `--date-path` in `root` or else by its name."""
    if not text.strip():
        raise NoTexts(f"{file.label} holds no text. Give a file with texts in it.")
    passages = text_blocks(text, file.label)
    found = Document(file.id, passages, file.date, origin=file.label, left_out=left_out)
    if root is not None and has_xpath(reading):
        found.date = reading.named_date(follow_xpath(root, reading), file.label)
        found.dated_by = BY_PATH
    return found


def settle_date(found: Document, date: Date | None, place: str, reading: Reading) -> None:
    """Date a document by what its file says at `place`, unless its name or the user has."""
    if date and not found.date and not found.dated_by:
        found.date, found.dated_by = date, place
    elif date and found.date and not found.dated_by:
        reading.compare_dates(found.date, [(date, place)], found.origin)


def has_xpath(reading: Reading) -> bool:
    path = reading.options.date_path
    return path is not None and not path.startswith("$")


def follow_xpath(root: Element, reading: Reading) -> list[str]:
    """What `--date-path` finds. An element stands for its `when` or `content`, or for its text."""
    path = reading.options.date_path or ""
    try:
        found = root.xpath(_PREFIX.sub(lambda match: match[1] or "", path))
    except (etree.XPathError, ValueError) as error:
        raise SemasiaError(
            f"Cannot follow --date-path '{path}' ({error}). Write an XPath such as "
            "//sourceDesc//date/@when."
        ) from error
    return [
        item.get("when") or item.get("content") or item.get("datetime") or text_of(item)
        if etree.iselement(item)
        else str(item)
        for item in (found if isinstance(found, list) else [found])
    ]


def text_of(element: Element | None) -> str:
    """All the text in an element, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
