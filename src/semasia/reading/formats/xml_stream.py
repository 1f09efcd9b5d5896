"""XML that may be too large to hold, parsed as a stream. Nothing is ever fetched."""

from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from xml.parsers import expat

from semasia.reading import limits
from semasia.reading.files import File, too_long
from semasia.reading.options import NoTexts, Reading
from semasia.reading.stream import Piece
from semasia.support.errors import SemasiaError

_TOO_AMPLIFIED = expat.errors.codes[expat.errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH]


def first_elements(head: str | bytes) -> list[str]:
    """The names of the elements that open in the start of a file, as far as it is XML."""
    names: list[str] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, _: names.append(name.rpartition(":")[2])
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(_from_first_tag(head))
    return names


def _from_first_tag(start: str | bytes) -> str | bytes:
    """People leave empty lines above the declaration, where XML allows none."""
    return start.lstrip() if start[1:2] != b"\0" else start


class XmlReader:
    """A format's reader fills `ready` from `start`, `end` and `characters`."""

    def __init__(self, file: File, reading: Reading) -> None:
        self.file, self.reading = file, reading
        self.path: list[str] = []
        """The open elements, without prefixes; in `start` and `end` the last is the one meant."""
        self.ready: list[Piece] = []
        parser = self.parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # so that an undeclared entity is reported to us, not an error
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self.characters
        parser.SkippedEntityHandler = self._undeclared_entity
        parser.ExternalEntityRefHandler = self._external_entity
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, name: str) -> None:
        raise NotImplementedError

    def characters(self, text: str) -> None:
        raise NotImplementedError

    def pieces(self, if_none: str) -> Iterator[Piece]:
        """`if_none` ends the message about a file without text."""
        encoding = self.reading.options.encoding
        found = False
        fed = held = 0  # the parser starts an unfinished tag anew, so chunks grow with it
        # Without --encoding the parser gets bytes, and follows the file's own declaration.
        with self.file.text(encoding) if encoding else self.file.binary() as source:
            while True:
                chunk = source.read(max(limits.BLOCK, min(held, limits.LINE - held)))
                self._feed(chunk if fed else _from_first_tag(chunk), not chunk)
                fed += len(chunk)
                if (held := fed - self.parser.CurrentByteIndex) >= limits.LINE:
                    raise too_long(self.file.label)
                found = found or bool(self.ready)
                yield from self.ready
                self.ready.clear()
                if not chunk:
                    break
        if not found:
            raise NoTexts(f"{self.file.label} {if_none}")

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
        self.path.append(name := qualified.rpartition(":")[2])
        if len(self.path) > limits.NESTING:
            raise SemasiaError(
                f"{self.file.label}, line {self.parser.CurrentLineNumber}, is inside over "
                f"{limits.NESTING} elements, which is the limit. Close the elements above it."
            )
        self.start(name, attributes)

    def _end(self, _: str) -> None:
        self.end(self.path[-1])
        self.path.pop()

    def _undeclared_entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" in html5:  # &eacute; and the like, which older editions take from a DTD
            self.characters(html5[f"{name};"])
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
