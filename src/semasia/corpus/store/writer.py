"""Documents, or several stores, to one store, in memory that depends only on the vocabulary."""

import hashlib
import json
import shutil
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl

from semasia.corpus.arrays import SLICE, batches, boundaries, ranges, run_sums
from semasia.corpus.store.format import (
    DOCUMENT_COLUMNS,
    DTYPES,
    META,
    Store,
    write_header,
    write_types,
)
from semasia.corpus.text.segmentation import is_unspaced, word_boundaries
from semasia.corpus.text.tokens import Block, Tokeniser, Types, is_wrapped, resolve_breaks
from semasia.reading.document import Coded, Document, Tokens
from semasia.support.parallel import checkpoint
from semasia.support.progress import progress

_BATCH_BYTES = 1 << 20
_BATCH_ROWS = 50_000
_BATCH_TOKENS = 20_000
_BETWEEN_DOCUMENTS = b"\n\n"


def write_store(
    folder: Path, documents: Iterable[Document], notes: list[str], tokenised: bool = False
) -> None:
    """Fill an empty folder. `notes` is saved last, as readers add to it while they are read."""
    with ExitStack() as files, progress("Reading", unit="tokens") as bar:
        writer = _Writer(folder, files, tokenised, bar)
        for document in documents:
            writer.add(document)
        table = writer.finish()
    types = {layer: list(found) for layer, found in writer.types.items()}
    _locate(folder, table, types["form"]).write_parquet(folder / "documents.parquet")
    write_types(folder, types)
    write_header(folder, list(types), notes)


class _Writer:
    def __init__(self, folder: Path, files: ExitStack, tokenised: bool, bar: Any) -> None:
        self.types = {"form": Types()}
        self._folder, self._stack, self._tokenised, self._bar = folder, files, tokenised, bar
        self._files: dict[str, BinaryIO] = {}
        self._tokenise = Tokeniser(self.types["form"], tokenised)
        self._waiting: list[bytes] = []  # short documents are tokenised many at a time
        self._cuts: list[np.ndarray] = []  # between their words, where no space is
        self._bytes = self._bytes_done = self._tokens = 0
        self._last_sentence = -1
        self._held = _TokenBuffer(self.types["form"])
        self._unplaced: list[tuple[dict[str, Any], int]] = []  # rows, and their first held token
        self._coded: dict[str, tuple[list[str], array]] = {}  # a reader's strings, and our numbers
        self._rows: list[dict[str, Any]] = []
        self._tables: list[pl.DataFrame] = []

    def add(self, document: Document) -> None:
        row: dict[str, Any] = {"id": document.id, "origin": document.origin, "byte": self._bytes}
        if self._held.size:
            self._unplaced.append((row, self._held.size))
        row["presplit"] = self._tokenised
        wrapped: bool | None = None
        unspaced = False if self._tokenised else None
        for passage in _cut_between_words(document):
            if isinstance(passage, Tokens):
                self._add_tokens(passage)
                row["presplit"] = True
                continue
            text = _encode(passage)
            wrapped = is_wrapped(text) if wrapped is None else wrapped
            unspaced = is_unspaced(passage, text) if unspaced is None else unspaced
            if unspaced:
                self._add_cuts(text, [*word_boundaries(passage), *(document.mark or ())[1:]])
            self._add_text(text, text if self._tokenised else resolve_breaks(text, wrapped))
            if mark := document.mark:
                row["mark_word"] = mark.word
                row["mark_start"] = row["byte"] + len(_encode(passage[: mark.start]))
                row["mark_end"] = row["byte"] + len(_encode(passage[: mark.end]))
        if self._held.size:
            self._held.end_document()
        else:
            self._add_text(_BETWEEN_DOCUMENTS, _BETWEEN_DOCUMENTS)
        if document.date:
            row["earliest"], row["latest"], row["date"] = document.date
        row["period"] = document.period
        row["format"], row["dated_by"] = document.format or None, document.dated_by or None
        if document.left_out:
            row["left_out"] = json.dumps(document.left_out)
        row.update((META + field, value) for field, value in document.metadata.items())
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self._flush_rows()

    def finish(self) -> pl.DataFrame:
        self._flush_tokens()
        self._flush_text()
        self._write("text", np.empty(0))
        self._write_sentences(np.array([self._tokens]))
        self._flush_rows()
        return pl.concat(self._tables, how="diagonal")

    def _add_cuts(self, text: bytes, characters: list[int]) -> None:
        """For the text that is added next."""
        self._flush_tokens()
        first_bytes = np.flatnonzero(np.frombuffer(text + b" ", np.uint8) & 0xC0 != 0x80)
        self._cuts.append(first_bytes[characters] + (self._bytes - self._bytes_done))

    def _add_text(self, original: bytes, resolved: bytes) -> None:
        self._flush_tokens()
        self._file("text").write(original)
        self._waiting.append(resolved)
        self._bytes += len(original)
        if self._bytes - self._bytes_done >= _BATCH_BYTES:
            self._flush_text()

    def _flush_text(self) -> None:
        cuts = np.concatenate(self._cuts) if self._cuts else None
        self._write_block(self._tokenise(b"".join(self._waiting), cuts), {})
        self._waiting.clear()
        self._cuts.clear()

    def _add_tokens(self, tokens: Tokens) -> None:
        if not tokens.forms:
            return
        if not all(map(bytes.isspace, self._waiting)):
            self._flush_text()
        self._waiting.clear()
        self._bytes_done = self._bytes
        given = {"form": tokens.forms, "lemma": tokens.lemmas, "tag": tokens.tags}
        self._held.add(tokens, {k: self._number(k, v) for k, v in given.items() if v is not None})
        if self._held.size >= _BATCH_TOKENS:
            self._flush_tokens()

    def _flush_tokens(self) -> None:
        if not self._held.size:
            return
        text, block, annotations = self._held.take()
        starts = np.append(block.starts, len(text)) + self._bytes
        for row, token in self._unplaced:
            row["byte"] = int(starts[token])
        self._unplaced.clear()
        self._file("text").write(text)
        self._bytes += len(text)
        self._write_block(block, annotations)

    def _number(self, layer: str, tokens: Sequence[str]) -> np.ndarray:
        if layer not in self.types:
            self.types[layer] = Types()
            for start in range(0, self._tokens, SLICE):
                self._write(layer, np.full(min(SLICE, self._tokens - start), -1))
        types = self.types[layer]
        if isinstance(tokens, Coded):
            if self._coded.get(layer, (None,))[0] is not tokens.values:
                self._coded[layer] = tokens.values, array("i")
            known = self._coded[layer][1]
            known.extend(map(types.__getitem__, tokens.values[len(known) :]))
            numbers = np.frombuffer(known, np.int32)[tokens.codes]
        else:
            numbers = np.fromiter(map(types.__getitem__, tokens), np.int32, len(tokens))
        if layer != "form" and "" in types:
            numbers[numbers == types[""]] = -1
        return numbers

    def _write_block(self, block: Block, annotations: dict[str, np.ndarray]) -> None:
        checkpoint()
        size = len(block.forms)
        layers = {"form": block.forms, **annotations}
        for layer in self.types:
            self._write(layer, layers[layer] if layer in layers else np.full(size, -1))
        self._write("start", block.starts + self._bytes_done)
        self._write("length", np.minimum(block.lengths, np.iinfo(np.uint16).max))
        self._write_sentences(np.append(0, block.sentence_starts + self._tokens))
        self._tokens += size
        self._bytes_done = self._bytes
        self._bar.update(size)

    def _write_sentences(self, starts: np.ndarray) -> None:
        new = starts[np.diff(starts, prepend=-1) > 0]
        new = new[new > self._last_sentence]
        if len(new):
            self._write("sentences", new)
            self._last_sentence = int(new[-1])

    def _flush_rows(self) -> None:
        self._flush_tokens()
        fields = {key: pl.String for row in self._rows for key in row if key.startswith(META)}
        schema: dict[str, Any] = {**DOCUMENT_COLUMNS, "byte": pl.Int64, **fields}
        self._tables.append(pl.DataFrame(self._rows, schema=schema))
        self._rows.clear()

    def _write(self, name: str, values: np.ndarray) -> None:
        self._file(name).write(values.astype(DTYPES[name], copy=False).tobytes())

    def _file(self, name: str) -> BinaryIO:
        if name not in self._files:
            self._files[name] = self._stack.enter_context((self._folder / f"{name}.bin").open("wb"))
        return self._files[name]


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")  # JSON can hold lone surrogates; each becomes one '?'


def _cut_between_words(document: Document) -> Iterator[str | Tokens]:
    """Passages of moderate size, cut at a space so that no cut word or blank line is parted."""
    held = ""
    for passage in document.passages:
        if isinstance(passage, Tokens) or document.mark:
            yield from (held, passage) if held else (passage,)
            held = ""
            continue
        for start in range(0, len(passage), _BATCH_BYTES):
            held += passage[start : start + _BATCH_BYTES]
            if len(held) > _BATCH_BYTES and (cut := _last_word_end(held)):
                yield held[:cut]
                held = held[cut:]
    if held:
        yield held


def _last_word_end(text: str) -> int:
    """Where a word ends that is followed by another, if possible on the same line."""
    body = text.rstrip()
    for space in " \n\t\r":
        end = body.rfind(space)
        for _ in range(100):
            if end <= 0:
                break
            head = body[:end].rstrip(" \t\r\n")
            if not head.endswith(tuple("-¬\u00ad⸗‐")):
                return len(head)
            end = body.rfind(space, 0, len(head))
    return 0


def _locate(folder: Path, table: pl.DataFrame, forms: list[str]) -> pl.DataFrame:
    """Add each document's sentences, size and hash, now that all its tokens are on disk."""
    tokens = (folder / "form.bin").stat().st_size // 4
    edges = np.append(_places(folder / "start.bin", table["byte"].to_numpy()), tokens)
    sentences = _places(folder / "sentences.bin", edges)
    return table.drop("byte").with_columns(
        first_sentence=pl.Series(sentences[:-1], dtype=pl.Int64),
        end_sentence=pl.Series(sentences[1:], dtype=pl.Int64),
        tokens=pl.Series(np.diff(edges), dtype=pl.Int64),
        hash=pl.Series(_hashes(folder / "form.bin", edges, forms)),
    )


def _places(file: Path, values: np.ndarray) -> np.ndarray:
    """`np.searchsorted` of rising values in a file of int64, a slice at a time."""
    size = file.stat().st_size // 8
    places, done = np.full(len(values), size), 0
    for start in range(0, size, SLICE):
        part = np.fromfile(file, "<i8", SLICE, offset=8 * start)
        end = max(done, int(np.searchsorted(values, part[-1], "right")))
        places[done:end] = start + np.searchsorted(part, values[done:end])
        done = end
    return places


def _hashes(file: Path, edges: np.ndarray, forms: list[str]) -> np.ndarray:
    """Per document, the sum over its tokens of a hash of the token and its place."""
    digests = b"".join(hashlib.blake2b(_encode(form), digest_size=8).digest() for form in forms)
    of_type = np.frombuffer(digests, "<u8")
    hashes = np.zeros(len(edges) - 1, np.uint64)
    pieces = np.union1d(edges, np.arange(0, edges[-1], SLICE))  # a long document goes in parts
    owners = np.searchsorted(edges, pieces[:-1], "right") - 1
    for batch in batches(pieces):
        span = pieces[batch.start : batch.stop + 1]
        places = np.arange(span[0], span[-1]) - np.repeat(edges[owners[batch]], np.diff(span))
        # Read, not mapped, so that the whole file never counts as memory in use.
        ids = np.fromfile(file, DTYPES["form"], span[-1] - span[0], offset=4 * span[0])
        mixed = of_type[ids] * (2 * places + 1).astype(np.uint64)
        np.add.at(
            hashes, owners[batch], run_sums(mixed ^ (mixed >> np.uint64(29)), span, np.uint64)
        )
    return hashes


class _Spelled(NamedTuple):
    """Tokens with their text."""

    text: bytes
    block: Block
    annotations: dict[str, np.ndarray]


class _TokenBuffer:
    """Text that arrived as tokens, gathered over many documents and spelled out at once: a
    newspaper's articles are too short to be worth array arithmetic one by one."""

    def __init__(self, forms: Types) -> None:
        self._forms = forms
        self._letters = bytearray()  # each form, with a space after it
        self._edges = array("q", [0])
        self._clear()

    def _clear(self) -> None:
        self.size = 0
        self._parts: list[tuple[int, dict[str, np.ndarray]]] = []
        self._sentences = [np.zeros(1, np.int64)]
        self._glued: list[np.ndarray] = []
        self._contractions: list[tuple[int, int, bytes]] = []  # first token, end, as written
        self._documents: list[int] = []

    def add(self, tokens: Tokens, layers: dict[str, np.ndarray]) -> None:
        """`layers` has their numbers."""
        self._parts.append((self.size, layers))
        self._sentences.append(np.add([*tokens.sentence_ends, len(tokens.forms)], self.size))
        if tokens.glued is not None:
            self._glued.append(np.flatnonzero(tokens.glued) + self.size)
        end = 0
        for first, (written, size) in sorted((tokens.contractions or {}).items()):
            if end <= first < first + size <= len(tokens.forms) and written.strip():
                end = first + size
                self._contractions.append((self.size + first, self.size + end, _encode(written)))
        self.size += len(tokens.forms)

    def end_document(self) -> None:
        """A blank line follows the last token."""
        self._documents.append(self.size)

    def take(self) -> _Spelled:
        """All that is held."""
        names = {name for _, layers in self._parts for name in layers}
        columns = {name: np.full(self.size, -1, np.int32) for name in names}
        for first, layers in self._parts:
            for name, numbers in layers.items():
                columns[name][first : first + len(numbers)] = numbers
        forms = columns.pop("form")

        self._spell_new_forms()
        edges = np.frombuffer(self._edges, np.int64)
        starts = edges[forms]
        widths = edges[forms + 1] - starts
        lengths = widths - 1
        # The tokens of a contraction all stand for its letters, which the last of them spells.
        for first, end, written in self._contractions:
            starts[end - 1], widths[end - 1] = len(self._letters), len(written) + 1
            lengths[first:end] = len(written)
            self._letters += written + b" "
        for glued in self._glued:
            widths[glued] -= 1
        for first, end, _ in self._contractions:
            widths[first : end - 1] = 0
        text = np.frombuffer(self._letters, np.uint8)[ranges(starts, widths)]
        del self._letters[edges[-1] :]
        breaks = np.repeat(self._documents, len(_BETWEEN_DOCUMENTS)).astype(np.int64)
        between = np.tile(np.frombuffer(_BETWEEN_DOCUMENTS, np.uint8), len(self._documents))
        text = np.insert(text, boundaries(widths)[breaks], between)
        np.add.at(widths, breaks - 1, 1)
        block = Block(forms, boundaries(widths)[:-1], lengths, np.concatenate(self._sentences))
        self._clear()
        return _Spelled(text.tobytes(), block, columns)

    def _spell_new_forms(self) -> None:
        new = list(islice(reversed(self._forms), len(self._forms) + 1 - len(self._edges)))
        for form in reversed(new):
            self._letters += _encode(form) + b" "
            self._edges.append(len(self._letters))


def merge_stores(folder: Path, stores: Sequence[Store], notes: list[str]) -> None:
    """Fill an empty folder with the stores' documents, in order."""
    layers = list(dict.fromkeys(layer for store in stores for layer in store.layers))
    if len(stores) == 1:
        for file in stores[0].data_files:
            checkpoint()
            shutil.copyfile(file, folder / file.name)
    else:
        _join(folder, stores, layers)
    write_header(folder, layers, notes)


def _join(folder: Path, stores: Sequence[Store], layers: list[str]) -> None:
    first_byte = boundaries(np.array([len(store.text) for store in stores]))
    first_token = boundaries(np.array([len(store.starts) for store in stores]))
    first_sentence = boundaries(np.array([len(store.sentences) - 1 for store in stores]))
    types = {layer: Types() for layer in layers}
    tables = []

    def append(name: str, blocks: Iterator[np.ndarray]) -> None:
        with (folder / f"{name}.bin").open("ab") as file:
            for block in blocks:
                checkpoint()
                file.write(block.astype(DTYPES[name], copy=False).data)

    with progress("Storing", int(first_token[-1]), "tokens") as bar:
        for number, store in enumerate(stores):
            size = len(store.starts)
            for name in ("text", "length"):
                append(name, _blocks(store, name, len(store.text) if name == "text" else size))
            append("start", (b + first_byte[number] for b in _blocks(store, "start", size)))
            opening = _blocks(store, "sentences", len(store.sentences) - 1)
            append("sentences", (block + first_token[number] for block in opening))
            own = store.read_types()
            for layer in layers:
                # The last entry answers for id -1.
                renumbered = np.array(
                    [*map(types[layer].__getitem__, own.pop(layer, ())), -1], np.int32
                )
                append(layer, map(renumbered.take, _blocks(store, layer, size)))
            tables.append(
                store.documents.with_columns(
                    pl.col("mark_start", "mark_end") + int(first_byte[number]),
                    pl.col("first_sentence", "end_sentence") + int(first_sentence[number]),
                )
            )
            bar.update(size)
    append("sentences", iter([first_token[-1:]]))
    pl.concat(tables, how="diagonal").write_parquet(folder / "documents.parquet")
    write_types(folder, types)


def _blocks(store: Store, name: str, size: int) -> Iterator[np.ndarray]:
    """Read, not mapped, so that the file never counts as memory. A missing layer is all -1."""
    dtype = np.dtype(DTYPES[name])
    missing = name in ("lemma", "tag") and name not in store.layers
    for start in range(0, size, SLICE):
        count, file = min(SLICE, size - start), store.folder / f"{name}.bin"
        yield (
            np.full(count, -1)
            if missing
            else np.fromfile(file, dtype, count, offset=start * dtype.itemsize)
        )
