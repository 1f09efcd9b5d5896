"""TEI XML: one document for each `<TEI>`, parsed as a stream. Nothing is ever fetched."""

from collections.abc import Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from semasia.reading import limits, stream
from semasia.reading.dates import dates_in_name, parse_date
from semasia.reading.document import Date, Document, Tokens
from semasia.reading.files import File, too_long
from semasia.reading.formats.tei_text import RunningText
from semasia.reading.options import NoTexts, Reading
from semasia.reading.stream import Opening, Piece
from semasia.support.errors import SemasiaError

_DOCUMENTS = ("TEI", "TEI.2")
_TOO_AMPLIFIED = expat.errors.codes[expat.errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH]

_ABOUT_THE_SOURCE = (".//sourceDesc", ".//profileDesc/creation", ".//correspDesc")
_OTHER_DATES = {
    "title",
    "author",
    "editor",
    "persName",
    "note",
    "respStmt",
    "series",
    "provenance",
    "acquisition",
    "additional",
}


def read(file: File, reading: Reading) -> Iterator[Document]:
    return stream.documents(_Reader(file, reading).pieces(), file, reading, None)


class _Reader:
    def __init__(self, file: File, reading: Reading) -> None:
        self.file, self.reading = file, reading
        self.path: list[str] = []
        self.header: TreeBuilder | None = None
        self.text: RunningText | None = None
        self.inner_depth = 0
        """Where the header or text that is being read began."""
        self.opening = Opening(1)
        self.ready: list[Piece] = []
        parser = self.parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # so that an undeclared entity is reported to us, not an error
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.SkippedEntityHandler = self._undeclared_entity
        parser.ExternalEntityRefHandler = self._external_entity
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)

    def pieces(self) -> Iterator[Piece]:
        encoding = self.reading.options.encoding
        found = False
        fed = held = 0  # the parser starts an unfinished tag anew, so chunks grow with it
        # Without --encoding the parser gets bytes, and follows the file's own declaration.
        with self.file.text(encoding) if encoding else self.file.binary() as source:
            while True:
                chunk = source.read(max(limits.BLOCK, min(held, limits.LINE - held)))
                self._feed(
                    chunk.lstrip()
                    if fed == 0 and chunk[:1].isspace() and chunk[1:2] != b"\0"
                    else chunk,
                    not chunk,
                )
                fed += len(chunk)
                if (held := fed - self.parser.CurrentByteIndex) >= limits.LINE:
                    raise too_long(self.file.label)
                found = found or bool(self.ready)
                yield from self.ready
                self.ready.clear()
                if not chunk:
                    break
        if not found:
            raise NoTexts(
                f"{self.file.label} has nothing in a <text> element. Give a file with texts in it."
            )

    def _feed(self, chunk: str | bytes, is_last: bool) -> None:
        try:
            self.parser.Parse(chunk, is_last)
        except expat.ExpatError as error:
            where = f"{self.file.label}, line {error.lineno},"
            if error.code == _TOO_AMPLIFIED:
                raise SemasiaError(
                    f"{where} has entities that expand to over 100 times the size of the file, "
                    "which is the limit. Remove them."
                ) from error
            raise SemasiaError(
                f"{where} is not well-formed XML: {expat.ErrorString(error.code)}. Mend that line "
                "or, if the file is not in the encoding it declares, name it with --encoding."
            ) from error
        except (ValueError, LookupError) as error:  # a declared encoding that expat lacks
            raise self.file.not_text(None) from error

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        name = qualified.rpartition(":")[2]
        if not self.path and name not in (*_DOCUMENTS, "teiCorpus", "teiCorpus.2", "text"):
            raise NoTexts(
                f"{self.file.label} is XML but not TEI: it starts with <{name}>. Convert it to "
                "TEI, a table or plain text; if it has a token a line, add --input-format vertical."
            )
        self.path.append(name)
        if len(self.path) > limits.NESTING:
            raise SemasiaError(
                f"{self.file.label}, line {self.parser.CurrentLineNumber}, is inside over "
                f"{limits.NESTING} elements, which is the limit. Close the elements above it."
            )
        if not (self.header or self.text):
            self._begin(name, attributes)
        if self.header:
            self.header.start(name, attributes)
        elif self.text:
            self.text.start(name, attributes)

    def _begin(self, name: str, attributes: dict[str, str]) -> None:
        if name in _DOCUMENTS or len(self.path) == 1:
            self.opening = Opening(
                self.parser.CurrentLineNumber, {"id": attributes.get("xml:id", "")}
            )
            if name == "text":
                self.opening.attributes |= attributes
        if name == "teiHeader":
            self.header, self.inner_depth = TreeBuilder(), len(self.path)
        elif name == "text":
            self.text, self.inner_depth = RunningText(self._emit), len(self.path)

    def _end(self, qualified: str) -> None:
        is_outermost = len(self.path) == self.inner_depth
        name = self.path.pop()
        if self.header:
            self.header.end(name)
            if is_outermost:
                self.opening.attributes |= _header_attributes(self.header.close())
                self.header = None
        elif self.text:
            self.text.end(name)
            if is_outermost:
                self.text.finish()
                self.text = None

    def _characters(self, text: str) -> None:
        if self.header:
            self.header.data(text)
        elif self.text:
            self.text.characters(text)

    def _emit(self, passage: str | Tokens) -> None:
        self.ready.append((self.opening, passage))

    def _undeclared_entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" in html5:  # &eacute; and the like, which older editions take from a DTD
            self._characters(html5[f"{name};"])
        elif not is_parameter:
            self._left_out(name)

    def _external_entity(self, name: str | None, *_: str | None) -> int:
        if name is not None:
            self._left_out(name.rpartition("\f")[2])
        else:  # an empty DTD in place of the one that is not fetched
            self.parser.ExternalEntityParserCreate(None).Parse("", True)
        return 1

    def _left_out(self, name: str) -> None:
        self.reading.tally(
            "Left out {count} to an entity that is defined outside the file: {examples}. "
            "Nothing is fetched; to include them, expand the entities first.",
            "reference",
            f"&{name}; in {self.file.label}, line {self.parser.CurrentLineNumber}",
        )


def _header_attributes(header: Element) -> dict[str, str]:
    """Title, author, genre, language and date, as far as the header has them."""
    found = {
        "title": _text(header.find(".//titleStmt/title")),
        "author": _name(header.find(".//titleStmt/author")),
        "genre": _text(header.find(".//textClass/classCode"))
        or _text(header.find(".//textClass//term")),
        "language": next((element.get("ident", "") for element in header.iter("language")), ""),
    }
    dates = [
        date
        for path in _ABOUT_THE_SOURCE
        for part in header.iterfind(path)
        for date in _dates(part)
    ]
    readable = [(date, written) for written in dates if (date := parse_date(written))]
    if dates:
        # Later dates are those of reprints and transcriptions.
        found["date"] = min(readable, key=lambda pair: _order(pair[0]))[1] if readable else dates[0]
    return found


def _order(date: Date) -> tuple[int, int, int]:
    return date.latest, -date.earliest, -len(date.label)


def _dates(part: Element) -> Iterator[str]:
    waiting = [part]
    while waiting:
        element = waiting.pop()
        if element.tag in ("date", "origDate"):
            if written := _written(element):
                yield written
        elif element.tag not in _OTHER_DATES and element.get("type") != "digitalSource":
            waiting.extend(element)


def _written(date: Element) -> str:
    if when := date.get("when") or date.get("when-iso") or date.get("value"):
        return when
    start, end = date.get("from") or date.get("notBefore"), date.get("to") or date.get("notAfter")
    if start and end:
        return f"{start} to {end}"
    text = _text(date)
    if not parse_date(text) and len(inside := dates_in_name(text)) == 1:  # "anno 1650"
        return inside[0].label
    return text or (f"after {start}" if start else f"before {end}" if end else "")


def _name(author: Element | None) -> str:
    if author is not None and (surname := _text(author.find(".//surname"))):
        return ", ".join(filter(None, [surname, _text(author.find(".//forename"))]))
    return _text(author)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
