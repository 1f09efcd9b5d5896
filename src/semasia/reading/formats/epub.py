"""EPUB: a book's chapters in reading order, as one document."""

import posixpath
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from semasia.reading.dates import parse_date
from semasia.reading.document import Document
from semasia.reading.files import File, MissingPart, parts_of
from semasia.reading.formats import html, markup
from semasia.reading.options import Reading, Unsupported

_FIELDS = {"title": "title", "creator": "author", "language": "language"}


def read(file: File, reading: Reading) -> Iterator[Document]:
    left_out: dict[str, int] = {}
    with parts_of(file) as part:
        container = markup.xml_tree(part("META-INF/container.xml"), None)
        name = next((item.get("full-path", "") for item in container.iter("rootfile")), "")
        package = markup.xml_tree(part(name), None)
        items = {item.get("id"): item for item in package.iter("item")}
        spine = dict.fromkeys(items.get(entry.get("idref")) for entry in package.iter("itemref"))
        chapters = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(item.get("href"))))
            for item in spine
            if item is not None
            and item.get("href")
            and "html" in item.get("media-type", "html")
            and "nav" not in item.get("properties", "").split()
        )
        if not _encrypted(part).isdisjoint(chapters):
            raise Unsupported(file.label, "an e-book with copy protection", "Get an open copy.")
        text = "".join(html.text(html.tree(part(name), None), left_out) for name in chapters)
    book = markup.document(file, reading, text, left_out, package)
    about = {field: markup.text_of(package.find(f".//{tag}")) for tag, field in _FIELDS.items()}
    book.metadata = {field: value for field, value in about.items() if value}
    # Any other date in a package is the e-book's, not the text's.
    original = markup.text_of(package.find(".//date[@event='original-publication']"))
    markup.settle_date(book, parse_date(original), "date of original publication", reading)
    yield book


def _encrypted(part: Callable[[str], File]) -> set[str]:
    try:
        listed = markup.xml_tree(part("META-INF/encryption.xml"), None)
    except MissingPart:
        return set()
    return {unquote(item.get("URI", "")) for item in listed.iter("CipherReference")}
