"""What a TEI header says of its text. Of its many dates, only some can be the text's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from semasia.reading.dates import between, first_date, is_blank, parse_date
from semasia.reading.document import Date
from semasia.reading.formats.markup import Element, text_of
from semasia.reading.options import Reading

_ABOUT_THE_SOURCE = ("sourceDesc", "creation", "correspDesc")
_OF_THE_WORK = {"written", "print", "premiere"}
"""DraCor's types of event, and of date in its older files."""
_OF_NAMES_AND_NOTES = {
    *("title", "series", "seriesStmt", "note", "notesStmt", "respStmt", "availability"),
    *("author", "editor", "persName", "person", "listPerson", "birth", "death", "floruit"),
    *("org", "listOrg", "place", "listPlace", "additional", "revisionDesc", "correspContext"),
}
_OF_OTHER_THINGS = {
    *("event", "listEvent", "relatedItem", "physDesc", "bindingDesc", "binding"),
    *("provenance", "acquisition"),
}
_STAMPS = ("access", "download", "retriev", "digiti")


class Candidate(NamedTuple):
    """One date in a header."""

    written: str
    date: Date | None
    place: str
    fits: bool = True
    """False for a date of something else, which can only cast doubt."""


@dataclass
class Header:
    """Title, author, genre, language and dates, as far as it has them."""

    fields: dict[str, str] = field(default_factory=dict)
    dates: list[Candidate] = field(default_factory=list)
    element: Element = None

    def read(self, header: Element) -> None:
        self.element = header
        self.fields = {
            "title": text_of(header.find(".//titleStmt/title")),
            "author": _name(header.find(".//titleStmt/author")),
            "genre": text_of(header.find(".//textClass/classCode"))
            or text_of(header.find(".//textClass//term")),
            "language": next((item.get("ident", "") for item in header.iter("language")), ""),
        }
        found = [
            candidate
            for part in header.iter(*_ABOUT_THE_SOURCE)
            if part.getparent().tag != "biblFull"
            for candidate in _dates(part, part.tag, fits=True)
        ]
        if not any(candidate.fits for candidate in found):
            found += (c for s in header.iter("setting") for c in _dates(s, "setting", fits=True))
        # A file cannot be published before its source was, so such a date is the text's own, and
        # the source's is that of a download. GermaParl's headers are like that.
        latest = max((c.date.earliest for c in found if c.date), default=None)
        for element in header.iterfind("fileDesc/publicationStmt/date"):
            for own in _dated(element, "publicationStmt/date"):
                if own.date and latest is not None and own.date.latest < latest:
                    found.append(own)
        self.dates += found


def event_dates(attributes: Mapping[str, str]) -> list[Candidate]:
    """That of an event in `standOff`, if it is the writing, printing or premiere of the work."""
    kind = attributes.get("type")
    written, date = _from_attributes(attributes)
    return [Candidate(written, date, f"event '{kind}'")] if kind in _OF_THE_WORK and written else []


def choose(
    found: list[Candidate], in_name: Date | None, reading: Reading, origin: str
) -> tuple[Date | None, str] | None:
    """The earliest date that fits, since later ones are of reprints, and its place."""
    fitting = [(c.date, c.place) for c in found if c.fits and c.date]
    if not fitting:
        unread = next((candidate for candidate in found if candidate.fits), None)
        if unread and in_name is None and not is_blank(unread.written):
            reading.unreadable_date(unread.written, origin)
            return None, unread.place
        return None
    date, place = min(fitting, key=lambda c: (c[0].latest, -c[0].earliest, -len(c[0].label)))
    others = [(c.date, c.place) for c in found if c.date]
    reading.compare_dates(date, [*others, (in_name, "its name")] if in_name else others, origin)
    if date.label.endswith((" or later", " or earlier")):
        reading.tally(
            "Took the one bound that is given for the date of {count}: {examples}.",
            "document",
            f"{origin} ({date.label})",
        )
    return date, place


def _dates(element: Element, part: str, fits: bool) -> Iterator[Candidate]:
    kind = element.get("type", "")
    if element.tag in _OF_NAMES_AND_NOTES:
        return
    if kind == "digitalSource":  # in which DraCor nests the original
        for original in element.iterfind(".//*[@type='originalSource']"):
            yield from _dates(original, part, fits)
        return
    is_stamp = any(word in kind.lower() for word in _STAMPS)
    fits = fits and not is_stamp and (element.tag not in _OF_OTHER_THINGS or kind in _OF_THE_WORK)
    if element.tag in ("date", "origDate"):
        parent = element.getparent().tag
        yield from _dated(element, "/".join(dict.fromkeys([part, parent, element.tag])), fits)
        return
    if element.tag in ("origin", "creation", "event", "binding"):
        written, date = _from_attributes(element.attrib)
        if written:
            yield Candidate(written, date, f"{part}//{element.tag}", fits)
    for child in element:
        yield from _dates(child, part, fits)


def _dated(element: Element, place: str, fits: bool = True) -> Iterator[Candidate]:
    written, date = _from_attributes(element.attrib)
    if not written and (written := text_of(element)):
        date = parse_date(written) or first_date(written)
    if written:
        yield Candidate(written, date, place, fits)


def _from_attributes(attributes: Mapping[str, str]) -> tuple[str, Date | None]:
    """The date as it is written in TEI's attributes for dates, and as read."""

    def first(*names: str) -> str:
        spellings = (name + suffix for name in names for suffix in ("", "-iso"))
        return next(filter(None, map(attributes.get, spellings)), "")

    if when := first("when", "value"):
        return when, parse_date(when)
    written = first("from", "notBefore"), first("to", "notAfter")
    start, end = map(parse_date, written)
    if start and end:
        return " to ".join(written), between(start, end)
    if bound := start or end:
        side = "later" if start else "earlier"
        return "".join(written), bound._replace(label=f"{bound.label} or {side}")
    return " to ".join(filter(None, written)), None


def _name(author: Element | None) -> str:
    if author is not None and (surname := text_of(author.find(".//surname"))):
        return ", ".join(filter(None, [surname, text_of(author.find(".//forename"))]))
    return text_of(author)
