"""Vertical files, a token a line: DIACR-Ita, TreeTagger, Sketch Engine, CWB, Korp and DDC tabs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from semasia.reading import fields, limits, stream
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats import vertical_lines
from semasia.reading.formats.vertical_lines import (
    LOOK_CLOSER,
    NOTHING,
    TAG,
    Columns,
    LineTable,
    attributes,
    is_comment,
)
from semasia.reading.options import Reading
from semasia.reading.stream import Opening, Piece
from semasia.support.errors import SemasiaError

_SAMPLE_LINES = 400
_ENOUGH_LINES = 10
_MOST_DISTINCT_LINES = 500_000
_LONGEST_SENTENCE = 500_000


def read(file: File, reading: Reading) -> Iterator[Document]:
    return stream.documents(
        _Reader(file, reading).pieces(), file, reading, reading.options.date_column
    )


def resembles(head: str) -> bool:
    """Whether the start of a file looks like a token a line."""
    if head.startswith("%%$DDC:"):
        return True
    lines = _token_lines(head)
    lines = lines[_preamble(lines) :]
    rows = [line.split("\t") for line in lines]
    if any(len(row) > 1 for row in rows):
        # A play or a transcript has tabs too, but phrases and sentences after them.
        tokens = [row for row in rows if len(row) > 1 and not _is_speech(row)]
        return len(tokens) >= 0.8 * len(rows)
    if _other_separator(lines):
        return True
    return (
        len(lines) > 3
        and re.search(r"(?m)^<(s|doc|text)\b.*>$", head) is not None
        and not any(" " in line or "<" in line[1:] for line in lines)
    )


def is_evident(head: str) -> bool:
    """Whether a file that may as well be a table shows which of its columns are a tagger's."""
    lines = _token_lines(head)
    rows = [line.split("\t") for line in lines[_preamble(lines) :]]
    return bool(rows and (vertical_lines.is_header(rows[0]) or vertical_lines.evident(rows)))


def _is_speech(cells: Sequence[str]) -> bool:
    first, second = cells[0].strip(), cells[1].strip()
    is_phrase = " " in second and " " not in first and len(cells) == 2
    is_sentence = re.search(r"[a-z][.!?]$", second) and not first.endswith(".")
    return bool(is_phrase or is_sentence) or any(cell.count(" ") >= 3 for cell in cells[:3])


def _other_separator(lines: Sequence[str]) -> str | None:
    """What stands between the three columns of a file without tabs, one of them a tag."""
    for separator in " ;,":
        rows = [line.split(separator) for line in lines if separator == " " or " " not in line]
        tagged = [row for row in rows if len(row) == 3 and (row[1].isupper() or row[2].isupper())]
        if len(tagged) >= max(3, 0.8 * len(lines)) and not all(map(str.isupper, lines)):
            return separator
    return None


def _preamble(lines: Sequence[str]) -> int:
    """How many lines of title stand above the tokens: those that fill too few columns."""
    filled = [sum(bool(cell.strip()) for cell in line.split("\t")) for line in lines]
    usual = min(sorted(filled)[len(filled) // 2], 3) if filled else 0
    return next((number for number, cells in enumerate(filled[:10]) if cells >= usual), 0)


def _token_lines(head: str) -> list[str]:
    lines = head.split("\n")
    whole = lines[:-1] if len(head) >= limits.HEAD else lines
    tokens = (
        line.strip(" ")
        for line in whole
        if (bare := line.strip()) and not TAG.fullmatch(bare) and not is_comment(bare)
    )
    return list(islice(tokens, _SAMPLE_LINES))


class _Reader:
    def __init__(self, file: File, reading: Reading) -> None:
        self.file, self.reading = file, reading
        head = file.head(reading.options.encoding)
        lines = _token_lines(head)
        title = lines[: _preamble(lines)]
        self.title, lines = [line.strip() for line in title], lines[len(title) :]
        self.separator = (
            "\t" if any("\t" in line for line in lines) else _other_separator(lines) or " "
        )
        if self.separator in ",;":
            raise SemasiaError(
                f"{file.label} has a token a line, with '{self.separator}' between the columns, "
                "which is also a token. Save it with tabs between the columns."
            )
        rows = [line.split(self.separator) for line in lines]
        self.header = lines[0] if rows and vertical_lines.is_header(rows[0]) else None
        self.columns = self._choose_columns(head, rows)
        escaped = re.search(r"(?m)^<\w[^\t]*>$", head) is not None
        self.at_full_stops = not re.search(r"\n[^\S\n]*+\n(?=[^\S\n]*+\S)|</?(s|sentence)\b", head)
        settings = (self.columns, self.separator, escaped, reading.options.date_column)
        # The files of a folder mostly have the same lines.
        shared = reading.carried.get("vertical")
        self.table: LineTable = (
            shared if shared is not None and shared.settings == settings else LineTable(*settings)
        )
        reading.carried["vertical"] = self.table
        self.is_wide = self.separator == "\t" and bool(rows) and len(rows[-1]) > self.columns.width
        self.above = self.title + ([self.header.strip()] if self.header else [])
        self.held: list[np.ndarray] = []
        self.open: list[tuple[str, dict[str, str]]] = []
        self.opening = Opening(1)

    def _choose_columns(self, head: str, rows: list[list[str]]) -> Columns:
        if flag := self.reading.options.columns:
            given = vertical_lines.from_flag(flag)
            if rows and given.width > (width := max(map(len, rows))):
                raise SemasiaError(
                    f"--columns names {given.width} columns, but {self.file.label} has {width}. "
                    "List the columns that it has, in order."
                )
            return given
        declared = re.findall(r"(?m)^%%\$DDC:index\[\d+\]=(\w+)", head)
        if cwb := re.search(r"#vrt positional-attributes: (.*?) *-->", head):
            declared = cwb[1].split()
        if named := vertical_lines.named(rows[0] if self.header else declared):
            return named
        columns = vertical_lines.evident(rows)
        if columns is None and not rows[-1][0].isdigit():
            if len(rows[-1]) == 2:
                columns = Columns(pos=1)  # what is no lemma can only be a tag
            elif len(rows[-1]) == 3 and len(rows) < _ENOUGH_LINES:
                columns = Columns(0, 1, 2)  # too short to show anything but the usual order
        if columns is None:
            raise SemasiaError(
                f"{self.file.label} has columns, but it is not plain which hold the words and "
                "which their lemmas or tags. Name them in order with --columns, such as "
                "form,pos,- (- skips one); if it is running text, add --input-format text."
            )
        if columns.lemma not in (None, 2):
            self.reading.remark(
                f"Took column {(columns.lemma or 0) + 1} of the vertical files for the lemma, "
                "since it resembles the words. To say otherwise, use --columns."
            )
        return columns

    def pieces(self) -> Iterator[Piece]:
        first_line = 1
        for block in self.file.line_blocks(self.reading.options.encoding):
            block = self._without_title(block if block.endswith("\n") else block + "\n")
            text = block.encode()
            starts, ends = self._lines(text)
            codes = self.table.codes(text, starts, ends)
            start = 0
            for at in np.flatnonzero(codes == LOOK_CLOSER).tolist():
                whole = text[starts[at] : ends[at]].decode()
                line, number, before = whole.strip(), first_line + at, self.opening
                if tag := TAG.fullmatch(line):
                    self._tag(tag[1] or "", tag[2] or "", tag[3] or "", number)
                elif is_comment(line):
                    self._ddc_field(line, number)
                else:
                    codes[at] = self._faulty(whole, number)
                if self.opening is not before:
                    self.held.append(codes[start:at])
                    start = at
                    yield from self._release(before)
            self.held.append(codes[start:])
            first_line += len(codes)
            yield from self._release_whole_sentences()
        yield from self._release(self.opening)

    def _lines(self, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        """Where each line starts, and where its last column of interest ends."""
        data = np.frombuffer(text, np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        starts = np.append(0, ends[:-1] + 1)
        if self.is_wide:  # further columns, such as a parser's, would make nearly every line new
            tabs = np.append(np.flatnonzero(data == ord("\t")), len(data))
            after_the_last = np.searchsorted(tabs, starts) + self.columns.width - 1
            ends = np.minimum(ends, tabs[np.minimum(after_the_last, len(tabs) - 1)])
        return starts, ends

    def _release(self, opening: Opening) -> Iterator[Piece]:
        codes, self.held = np.concatenate([np.empty(0, np.int32), *self.held]), []
        if tokens := self.table.tokens(codes, self.at_full_stops):
            yield opening, tokens

    def _release_whole_sentences(self) -> Iterator[Piece]:
        codes = np.concatenate(self.held)
        ends = np.flatnonzero(self.table.sentence_ends(codes, self.at_full_stops))
        cut = ends[-1] + 1 if len(ends) else len(codes) if len(codes) > _LONGEST_SENTENCE else 0
        if len(codes) >= stream.TOKENS_PER_BLOCK or len(self.table.forms) > _MOST_DISTINCT_LINES:
            self.held, rest = [codes[:cut]], codes[cut:]
            yield from self._release(self.opening)
            if len(self.table.forms) > _MOST_DISTINCT_LINES:
                self.table, rest = self.table.afresh(rest)
                self.reading.carried["vertical"] = self.table
            self.held = [rest]

    def _without_title(self, block: str) -> str:
        """The first block with its title and header made empty lines."""
        if not self.above:
            return block
        lines = block.split("\n")
        for at, line in enumerate(lines):
            if self.above and line.strip() == self.above[0]:
                lines[at] = ""
                if self.above.pop(0) in self.title:
                    where = f"{self.file.label}, line {at + 1}"
                    self.reading.tally(
                        "Skipped {count} above the columns: {examples}.", "line", where
                    )
        return "\n".join(lines)

    def _faulty(self, line: str, number: int) -> int:
        self.reading.tally(
            "Found {count} with a column missing, and kept what was there: {examples}.",
            "token line",
            f"{self.file.label}, line {number}",
        )
        cells = line.strip(" ").split(self.separator) + [""] * self.columns.width
        return self.table.add(cells) if cells[self.columns.form].strip() else NOTHING

    def _ddc_field(self, line: str, number: int) -> None:
        name, _, value = line.removeprefix("%%$DDC:meta.").partition("=")
        if name == "n_":
            self.opening = Opening(number)
        elif name == "date_" or not name.endswith("_"):
            self.opening.attributes[name] = value

    def _tag(self, closes: str, name: str, rest: str, number: int) -> None:
        name = name.lower()
        depth = next((n for n, (opened, _) in enumerate(self.open) if opened == name), None)
        if depth is not None:
            del self.open[depth:]
        elif closes:
            return
        if not closes:
            self.open.append((name, attributes(name, rest)))
        if len(self.open) > limits.NESTING:
            raise SemasiaError(
                f"{self.file.label}, line {number}, is inside over {limits.NESTING} tags, which is "
                "the limit. Close the tags above it."
            )
        self.opening = Opening(number)
        for _, given in self.open:
            self.opening.attributes = fields.within(self.opening.attributes, given)
