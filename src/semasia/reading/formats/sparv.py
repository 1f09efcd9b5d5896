"""The XML of Språkbanken's corpora and of Sparv: `<sentence>`s of `<w>` or `<token>` elements."""

from collections.abc import Iterator

from semasia.reading import fields, limits, stream
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats.xml_stream import XmlReader
from semasia.reading.options import Reading
from semasia.reading.stream import TOKENS_PER_BLOCK, Opening, Sentences, one_lemma

TOKENS = ("w", "token")


def read(file: File, reading: Reading) -> Iterator[Document]:
    pieces = _Reader(file, reading).pieces("has no <w> or <token>. Give a file with texts in it.")
    return stream.documents(pieces, file, reading, reading.options.date_column)


class _Reader(XmlReader):
    """A `<text>` or any dated element is a document, and inherits from the elements around it."""

    def __init__(self, file: File, reading: Reading) -> None:
        super().__init__(file, reading)
        self.sentences = Sentences()
        self.around: list[tuple[dict[str, str], bool]] = [({}, False)]
        """Per open element, the attributes that hold in it and whether it is a document."""
        self.opening = Opening(1)
        self.token: dict[str, str] | None = None
        self.letters: list[str] = []
        self.marks_spaces = b" _tail=" in file.start(limits.HEAD)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name in TOKENS:
            self.token, self.letters = attributes, []
            return
        inherited, is_document = self.around[-1][0], False
        if "sentence" not in self.path[:-1]:
            own = fields.with_span(attributes)
            roles = fields.roles(tuple(own), self.reading.options.date_column)
            is_document = name == "text" or roles.dated
            if is_document or "text" not in self.path:
                inherited = fields.within(inherited | {"id": ""}, own)
        self.around.append((inherited, is_document))
        if is_document:
            self._open()

    def characters(self, text: str) -> None:
        if self.token is not None:
            self.letters.append(text)

    def end(self, name: str) -> None:
        if name in TOKENS:
            self._add_token()
            return
        if name == "sentence":
            self.sentences.end_sentence()
        if self.around.pop()[1] or len(self.path) == 1:
            self._open()
        elif len(self.sentences.forms) >= TOKENS_PER_BLOCK and name == "sentence":
            self.ready.append((self.opening, self.sentences.take()))

    def _add_token(self) -> None:
        given, self.token = self.token, None
        if given is not None and (form := "".join(self.letters).strip() or given.get("word")):
            if self.marks_spaces and "_tail" not in given:
                self.sentences.glued.add(len(self.sentences.forms))
            lemma = one_lemma(given.get("baseform") or given.get("lemma", ""))
            self.sentences.add(form, lemma, given.get("pos") or given.get("upos", ""))

    def _open(self) -> None:
        if self.sentences.forms:
            self.sentences.glued.discard(len(self.sentences.forms) - 1)
            self.ready.append((self.opening, self.sentences.take()))
        self.opening = Opening(self.parser.CurrentLineNumber, self.around[-1][0])
