"""Web pages: the text that a browser shows, without the site's menus. A file is a document."""

import codecs
import re
from collections.abc import Iterator

from lxml import etree

from semasia.reading import limits
from semasia.reading.dates import parse_date
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats import markup
from semasia.reading.formats.markup import LINE_END, Element
from semasia.reading.options import Reading
from semasia.support.errors import SemasiaError

_PARAGRAPHS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary
    table td th tr ul""".split()  # noqa: SIM905
)
_UNSEEN = frozenset(
    """head title script style template noscript iframe object svg math select button textarea
    rt rp""".split()  # noqa: SIM905
)
_SITE = "menus, headers and footers"
# By ARIA role, EPUB type, or the class that Project Gutenberg uses.
_APPARATUS = {
    **dict.fromkeys(["navigation", "banner", "contentinfo", "complementary", "search"], _SITE),
    **dict.fromkeys(["footnote", "footnotes", "endnote", "endnotes", "noteref"], "notes"),
    **dict.fromkeys(["pagebreak", "pagenum"], "running heads and page numbers"),
    "toc": "tables of contents",
}
_PUBLISHED = (
    *("article:published_time", "citation_publication_date", "citation_date", "datepublished"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "date"),
)
_CHARSET = re.compile(rb"""(?i)<(?:meta[^<>]*charset|\?xml[^<>]*encoding) ?= ?["']?([\w:.-]+)""")
_EMPTY = re.compile(r"(?i)<(title|script|style|textarea|iframe)\b([^<>]*)/>")


def read(file: File, reading: Reading) -> Iterator[Document]:
    root = tree(file, reading.options.encoding)
    left_out: dict[str, int] = {}
    page = markup.document(file, reading, text(root, left_out), left_out, root)
    stated = {
        (meta.get("name") or meta.get("property") or meta.get("itemprop", "")).lower(): content
        for meta in root.iter("meta")
        if (content := meta.get("content"))
    }
    about = {"title": markup.text_of(root.find(".//title")), "author": stated.get("author", "")}
    page.metadata = {name: value for name, value in about.items() if value}
    if name := next((name for name in _PUBLISHED if name in stated), None):
        markup.settle_date(page, parse_date(stated[name]), f"<meta> '{name}'", reading)
    yield page


def tree(file: File, encoding: str | None) -> Element:
    """Without `encoding`, the page's own declaration counts."""
    content = file.whole(encoding or _declared_encoding(file))
    content = _EMPTY.sub(r"<\1\2></\1>", content)  # XHTML's, which HTML would leave open
    content = re.sub(r"[\x00-\x08]", " ", content)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(f"{content} ".encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():  # the rest of the page would be lost
        raise SemasiaError(
            f"{file.label}, line {fatal[0].line}, cannot be read as HTML: {fatal[0].message}. "
            "Open it in a browser and save it as text."
        )
    return etree.Element("html") if root is None else root


def _declared_encoding(file: File) -> str | None:
    start = file.start(limits.HEAD)
    declared = None if start.startswith(codecs.BOM_UTF8) else _CHARSET.search(start)
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else None
        "".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise file.not_text(None) from None
    # As the HTML standard has it.
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "utf-16": None}.get(name or "", name)


def text(root: Element, left_out: dict[str, int]) -> str:
    """A page's paragraphs."""
    return markup.running_text(root, _PARAGRAPHS, _stand_in, _why_not_text, left_out)


def _stand_in(element: Element) -> str | None:
    if element.tag == "pre":
        return "".join(element.itertext()).replace("\n", LINE_END)
    return LINE_END if element.tag == "br" else None


def _why_not_text(element: Element) -> str | None:
    tag, given = element.tag, element.attrib
    if tag in _UNSEEN or "hidden" in given or re.search("display: ?none", given.get("style", "")):
        return ""
    if tag in ("header", "footer", "aside", "nav"):
        is_own = next(element.iterancestors("article", "main", "section"), None) is not None
        if tag == "nav" or not (is_own or element.find(".//h1") is not None):
            return _SITE
    kinds = f"{given.get('role', '')} {given.get('epub:type', '')}".replace("doc-", "").split()
    if "pagenum" in given.get("class", ""):
        kinds.append("pagenum")
    return next((_APPARATUS[kind] for kind in kinds if kind in _APPARATUS), None)
