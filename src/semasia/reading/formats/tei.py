"""TEI XML, as in DraCor, TCP, ParlaMint, ELTeC and the DTA: one document for each `<TEI>`."""

from collections.abc import Iterator

from lxml.etree import TreeBuilder

from semasia.reading import stream
from semasia.reading.document import Document, Tokens
from semasia.reading.files import File
from semasia.reading.formats import markup, refusals, tei_header
from semasia.reading.formats.tei_header import Header
from semasia.reading.formats.tei_text import RunningText
from semasia.reading.formats.xml_stream import XmlReader
from semasia.reading.options import BY_PATH, Reading
from semasia.reading.stream import Opening, Piece

_DOCUMENTS = ("TEI", "TEI.2")
_CORPORA = ("teiCorpus", "teiCorpus.2")


def read(file: File, reading: Reading) -> Iterator[Document]:
    pieces = _Reader(file, reading).pieces(
        "has nothing in a <text> element. Give a file with texts in it or, if it only includes "
        "other files, their folder."
    )
    return stream.documents(pieces, file, reading, None)


class _Reader(XmlReader):
    def __init__(self, file: File, reading: Reading) -> None:
        super().__init__(file, reading)
        self.headers: list[Header] = []
        """Of the open corpora, and last of the open document."""
        self.header: TreeBuilder | None = None
        self.text: RunningText | None = None
        self.inner_depth = 0
        """Where the header or text that is being read began."""
        self.opening = Opening(1)
        self.whole: TreeBuilder | None = None
        """For --date-path, which may point anywhere in a document, so that its text must wait."""
        self.waiting: list[Piece] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self.header is None and self.text is None:
            self._begin(name, attributes)
        if self.whole is not None:
            self.whole.start(name, _unprefixed(attributes))
        if self.text is not None:
            self.text.start(name, attributes, self.path[-2] if len(self.path) > 1 else "")
        elif self.header is not None:
            self.header.start(name, _unprefixed(attributes))

    def _begin(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.path) == 1 and name not in (*_DOCUMENTS, *_CORPORA, "text"):
            raise refusals.other_xml(self.file, name)
        if self._has_header(name):
            self.headers.append(Header())
            own = attributes if name == "text" else {}
            line = self.parser.CurrentLineNumber
            self.opening = Opening(line, {"id": attributes.get("xml:id", ""), **own})
            if name not in _CORPORA and markup.has_xpath(self.reading) and self.whole is None:
                self.whole = TreeBuilder()
        if name == "teiHeader":
            self.header, self.inner_depth = TreeBuilder(), len(self.path)
        elif name == "event" and "standOff" in self.path:
            self.headers[-1].dates += tei_header.event_dates(attributes)
        elif name == "text":
            self._describe()
            self.text = RunningText(self._emit, self.opening.left_out)
            self.inner_depth = len(self.path)

    def _has_header(self, name: str) -> bool:
        return name in _DOCUMENTS or name in _CORPORA or len(self.path) == 1

    def _describe(self) -> None:
        """What a document's header does not say, that of its corpus may."""
        for header in self.headers:
            inherited = header is not self.headers[-1]
            self.opening.attributes |= {
                name: value
                for name, value in header.fields.items()
                if value and not (inherited and name == "title")
            }
        if self.whole is not None or self.opening.dated_by:
            return
        origin = f"{self.file.label}, line {self.opening.line}"
        for header in reversed(self.headers):
            if chosen := tei_header.choose(header.dates, self.file.date, self.reading, origin):
                self.opening.date, self.opening.dated_by = chosen
                return

    def end(self, name: str) -> None:
        if self.whole is not None:
            element = self.whole.end(name)
        if self.text is not None:
            self.text.end(name)
            if len(self.path) == self.inner_depth:
                self.text.finish()
                self.text = None
        elif self.header is not None:
            header = self.header.end(name)
            if len(self.path) == self.inner_depth:
                self.headers[-1].read(header)
                self.header = None
        if self.text is None and self.header is None and self._has_header(name):
            if self.whole is not None and element.getparent() is None:
                self._date_by_path(self.whole.close())
            self.headers.pop()

    def _date_by_path(self, root: markup.Element) -> None:
        trees = [root, *(h.element for h in self.headers[-2::-1] if h.element is not None)]
        found = [value for tree in trees for value in markup.follow_xpath(tree, self.reading)]
        date = self.reading.named_date(found, f"{self.file.label}, line {self.opening.line}")
        for opening, _ in self.waiting:
            opening.date, opening.dated_by = date, BY_PATH
        self.ready += self.waiting
        self.whole, self.waiting = None, []

    def characters(self, text: str) -> None:
        if self.whole is not None:
            self.whole.data(text)
        if self.text is not None:
            self.text.characters(text)
        elif self.header is not None:
            self.header.data(text)

    def _emit(self, passage: str | Tokens) -> None:
        (self.ready if self.whole is None else self.waiting).append((self.opening, passage))


def _unprefixed(attributes: dict[str, str]) -> dict[str, str]:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}
