"""Exports of LexisNexis, whose articles are numbered, and of Nexis Uni, whose articles end in
'End of Document'. Both come as text, Word, RTF, HTML or PDF."""

import re
from collections.abc import Iterator

from semasia.reading.dates import first_date
from semasia.reading.document import Date, Document
from semasia.reading.files import File
from semasia.reading.formats import news
from semasia.reading.formats.news import Article
from semasia.reading.options import Reading
from semasia.reading.stream import whole_text

_NUMBERED = re.compile(
    r"(?m)^[^\S\n]*+(?:FOCUS - )?(?:\d+ (?:of|van) \d+ DOCUMENT(?:S|EN)?"
    r"|Do[ck]ument \d+ (?:von|de) \d+)[^\S\n]*$"
)
_END = re.compile(r"(?m)^[^\S\n]*+End of Document[^\S\n]*$")
_BODY = re.compile(r"(?m)^[^\S\n]*+Body[^\S\n]*$")
_AFTER_THE_BODY = re.compile(r"(?m)^[^\S\n]*+(?:(?:Graphic|Classification)[^\S\n]*$|Load-Date:)")
_SURE_FIELD = re.compile(r"Length: +\d+ words|Load-Date: ")
_PAGE_NUMBER = re.compile(r"(?m)^[^\S\n]*+Page \d+ of \d+[^\S\n]*$")
_COPYRIGHT = re.compile(r"(?i)\s*(?:copyright|©|\(c\))")
_LABEL = re.compile(r"(?s)\s*([^\W\d_][\w-]*):\s*(.*)")

# The English, German and French labels of what becomes metadata. Any other word in capitals before
# a colon may be a speaker in a transcript, and so is text.
_KEPT = {
    **dict.fromkeys(["BYLINE", "AUTOR", "AUTEUR"], "author"),
    **dict.fromkeys(["SECTION", "RUBRIK", "RUBRIQUE"], "section"),
    **dict.fromkeys(["LANGUAGE", "SPRACHE", "LANGUE"], "language"),
    **dict.fromkeys(["PUBLICATION-TYPE", "TYPE-PUBLICATION"], "type"),
}
_OPENING = {"LENGTH", "LÄNGE", "LONGUEUR", "DATELINE", "HIGHLIGHT", "ENCART", "SHOW", "ANCHORS"}
_OPENING |= {"GUESTS", "SOURCE", "ORIGINE-DEPECHE", "GRAPHIC", "GRAFIK", "GRAPHIQUE", "URL"}
_OPENING |= {"NOTES", "CORRECTION", "CORRECTION-DATE", "DOCUMENT-TYPE", "JOURNAL-CODE"}
_CLOSING = {"LOAD-DATE", "DATE-CHARGEMENT", "LANGUAGE", "SPRACHE", "LANGUE", "PUBLICATION-TYPE"}


def resembles(head: str) -> bool:
    if any(word in head for word in ("DOCUMENT", "ument 1")) and _NUMBERED.search(head):
        return True
    if all(label in head for label in ("Job Number:", "Date and Time:", "Search Type:")):
        return True  # a cover page, whose list of articles may be long
    return "Body" in head and bool(_BODY.search(head) and _SURE_FIELD.search(head))


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    text = whole_text(whole)
    cover, *numbered = _NUMBERED.split(text)
    if numbered:
        return news.documents(map(_numbered, numbered), cover, whole, reading)
    parts = _END.split(text)
    rest = " ".join(part for part in parts if not _BODY.search(part))
    return news.documents(map(_of_nexis_uni, filter(_BODY.search, parts)), rest, whole, reading)


def _numbered(raw: str) -> Article:
    """The source, the date, the headline, labelled fields, the body, more fields, a copyright."""
    paragraphs = [part for part in re.split(r"\n\s*\n", raw) if part.strip()]
    dated, date = _dated(paragraphs[:5])
    source = next((part for part in paragraphs[: max(dated, 0)] if not _COPYRIGHT.match(part)), "")
    fields = {"source": source.strip().partition("\n")[0]}
    texts: list[str] = []
    has_headline = is_closed = False
    for paragraph in paragraphs[dated + 1 :]:
        match = _LABEL.match(paragraph)
        label, value = match.groups() if match else ("", "")
        is_loaded = label == "UPDATE" and len(value) < 40 and first_date(value, with_month=True)
        if label in _KEPT or label in _OPENING or label in _CLOSING or is_loaded:
            has_headline = has_headline or (len(fields) == 1 and len(texts) == 1)
            is_closed = is_closed or (label in _CLOSING and len(texts) > has_headline)
            fields[_KEPT.get(label, "")] = value
        elif not is_closed and (text := value if label in ("HEADLINE", "BODY") else paragraph):
            texts.append(text.strip())
    if not is_closed and texts and _COPYRIGHT.match(texts[-1]):
        texts.pop()
    fields.pop("", None)
    headline = texts.pop(0) if has_headline and texts else ""
    return Article(raw, date, headline, "\n\n".join(texts), fields)


def _of_nexis_uni(raw: str) -> Article:
    """The headline, the source, the date, a copyright, labelled fields, 'Body' and the body."""
    head, rest = _BODY.split(_PAGE_NUMBER.sub("", raw), maxsplit=1)
    body = _AFTER_THE_BODY.split(rest, maxsplit=1)[0]
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    # The first article follows the cover page, so its head is found from the copyright upwards.
    notices = [n for n, line in enumerate(lines) if re.match(r"Copyright |Length:", line)]
    end = notices[-2:][0] if notices else len(lines)
    first = max(end - 6, 0)
    above, date = _dated(lines[first:end][::-1])
    dated = end - 1 - above if date else min(2, end)
    headline, source = ["", "", *lines[:dated]][-2:]
    fields = {"source": source}
    for line in [*lines[dated:], *rest[len(body) :].split("\n")]:
        if (match := _LABEL.match(line)) and match[1].upper() in _KEPT:
            fields[_KEPT[match[1].upper()]] = match[2]
    return Article(raw, date, headline, body.strip(), fields)


def _dated(parts: list[str]) -> tuple[int, Date | None]:
    """The first of these that holds a date and is no field or notice, or -1."""
    for number, part in enumerate(parts):
        is_other = _COPYRIGHT.match(part) or _LABEL.match(part)
        if not is_other and (date := first_date(part[:200], with_month=True)):
            return number, date
    return -1, None
