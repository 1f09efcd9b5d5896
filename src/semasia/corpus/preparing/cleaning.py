"""DIACR-Ita's cleaning of OCR text: mend hyphens and paragraphs, and drop what is not prose.

Basile, Caputo, Caselli, Cassotti & Varvara (2020), "DIACR-Ita @ EVALITA2020: Overview of the
EVALITA2020 Diachronic Lexical Semantics (DIACR-Ita) Task". Their dictionary came from the Paisà
corpus; ours is the user's word list or simplemma's.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

import regex

from semasia.corpus.periods.matching import mend
from semasia.corpus.text.spelling import LINE_HYPHEN, is_word
from semasia.corpus.text.tokens import is_wrapped, split_tokens

FEWEST_WORDS = 5
LEAST_KNOWN = 0.6

_HYPHENS = tuple("-¬\u00ad⸗‐")
_ENDS_SENTENCE = regex.compile(r"""(?r)[.!?:…。！？][\p{Pe}\p{Pf}\p{Pi}"'_]*\Z""")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}]+")
_FIRST_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ALPHABETIC = regex.compile(r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d'’‐-]*")
_AFTER_A_SHARED_PART = {"und", "oder", "and", "or", "och", "eller"}  # Ein- und Ausgang
_LONGEST_PARAGRAPH = 20_000  # lines


@dataclass
class Dropped:
    """What one step took out."""

    paragraphs: int = 0
    words: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, paragraph: str, words: int) -> None:
        self.paragraphs += 1
        self.words += words
        if len(self.examples) < 3 and words:
            self.examples.append(paragraph[:100])


@dataclass
class Cleaning:
    """What the steps did, over all documents so far."""

    paragraphs: int = 0
    words: int = 0
    hyphens_mended: int = 0
    lines_joined: int = 0
    too_short: Dropped = field(default_factory=Dropped)
    too_few_known: Dropped = field(default_factory=Dropped)


class Cleaner:
    """`hyphenated` holds the words that the corpus spells with a hyphen inside a line."""

    def __init__(self, hyphenated: set[str], is_known: Callable[[str], bool] | None) -> None:
        self.done = Cleaning()
        self._hyphenated, self._is_known = hyphenated, is_known
        self._weigh = lru_cache(1 << 20)(self._weigh_chunk)

    def paragraphs(self, blocks: Iterable[str]) -> Iterator[str]:
        """A document's paragraphs, each on one line."""
        blocks = iter(blocks)
        first = next(blocks, "")
        wrapped = is_wrapped(first.encode())
        short = _short_line(first) if wrapped else 0
        parts: list[str] = []
        last, gap = "", False
        for line in _lines(chain([first], blocks)):
            if not line:
                gap = True
                continue
            if parts and (word := self._cut_word(parts[-1], line, gap)):
                parts[-1:] = word
                self.done.hyphens_mended += 1
            elif (
                parts
                and len(parts) < _LONGEST_PARAGRAPH
                and wrapped
                and _runs_on(last, line, gap, short)
            ):
                parts += [" ", line]
                self.done.lines_joined += 1
            else:
                if parts:
                    yield "".join(parts)
                parts = [line]
            last, gap = line, False
        if parts:
            yield "".join(parts)

    def keeps(self, paragraph: str) -> bool:
        """Whether a paragraph passes both filters; one that fails is counted."""
        weights = list(zip(*map(self._weigh, paragraph.split()), strict=True))
        words, alphabetic, known = map(sum, weights) if weights else (0, 0, 0)
        self.done.paragraphs += 1
        self.done.words += words
        if alphabetic < FEWEST_WORDS:
            self.done.too_short.add(paragraph, words)
        elif known < LEAST_KNOWN * alphabetic:
            self.done.too_few_known.add(paragraph, words)
        else:
            return True
        return False

    def _weigh_chunk(self, chunk: str) -> tuple[int, int, int]:
        """Its words, those of letters only, and those in the dictionary."""
        words = [token for token in split_tokens(chunk) if is_word(token)]
        alphabetic = [word for word in words if _ALPHABETIC.fullmatch(word)]
        known = sum(map(self._is_known, alphabetic)) if self._is_known else len(alphabetic)
        return len(words), len(alphabetic), known

    def _cut_word(self, before: str, line: str, gap: bool) -> tuple[str, str] | None:
        """Both lines with the word between them made whole, if a hyphen cut one."""
        if not before.endswith(_HYPHENS):
            return None
        head, tail = _LAST_WORD.match(before, endpos=len(before) - 1), _FIRST_WORD.match(line)
        if (
            not head
            or not tail
            or tail[0] in _AFTER_A_SHARED_PART
            or (gap and not tail[0].islower())
        ):
            return None
        return before[: head.start()], mend(
            head[0] + LINE_HYPHEN + tail[0], self._hyphenated
        ) + line[tail.end() :]


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    held = ""
    for block in blocks:
        *lines, held = (held + block).split("\n")
        yield from map(str.strip, lines)
        if len(held) > len(block):  # a line of many blocks goes in parts
            line, _, held = held.rpartition(" ")
            yield line.strip()
    yield held.strip()


def _short_line(text: str) -> int:
    """The length under which a line ends its paragraph, where no blank lines do that."""
    lengths = sorted(len(line) for line in text[:20_000].split("\n"))
    if lengths.count(0) * 30 > len(lengths):
        return 0
    return int(0.8 * lengths[len(lengths) * 3 // 4])


def _runs_on(last: str, line: str, gap: bool, short: int) -> bool:
    if gap:  # a page or column may end in mid-sentence
        return line[0].islower() and not _ENDS_SENTENCE.search(last)
    return len(last) >= short or line[0].islower() or not _ENDS_SENTENCE.search(last)
