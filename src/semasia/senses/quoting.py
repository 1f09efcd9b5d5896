"""Chooses quotations that are fit to print."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from semasia.corpus.periods.quotations import Quotation

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+")
_OPENS = regex.compile(r"""["'\p{Pi}\p{Ps}¿¡„]*[\p{Lu}\p{Lo}\p{Lt}]""")
_CLOSES = regex.compile(r"""\p{Sentence_Terminal}\s*["'\p{Pi}\p{Pf}\p{Pe}]*$""")
_DEBRIS = regex.compile(r"[\p{N}\p{S}*_|#/\\]")
_SHORT, _LONG = 7, 35  # words
_ALIKE = 0.6


def flaws(quotation: Quotation) -> float:
    """0 for a whole sentence that can be read by itself; about 1 for each thing that it lacks."""
    text = quotation.text
    size = len(_WORD.findall(text))
    return (
        (not _OPENS.match(text))
        + (not _CLOSES.search(text))
        + (text.count("(") != text.count(")") or text.count('"') % 2 == 1) / 2
        + 3 * max(_SHORT - size, 0) / _SHORT
        + max(size - _LONG, 0) / _LONG
        + min(len(_DEBRIS.findall(text)) / 8, 1.5)
    )


def are_alike(one: Quotation, other: Quotation) -> bool:
    """Whether they share most of their pairs of words, as reprints and formulas do."""
    first, second = _pairs(one), _pairs(other)
    return len(first & second) >= _ALIKE * min(len(first), len(second))


def _pairs(quotation: Quotation) -> set[tuple[str, str]]:
    words = ["", *_WORD.findall(quotation.text.casefold()), ""]
    return set(pairwise(words))


def best(ranked: Sequence[Quotation], size: int, shown: Sequence[Quotation]) -> list[Quotation]:
    """Of quotations with the most typical first, the soundest; none like another or one `shown`.

    A source is quoted twice only when no other is left.
    """
    costs = {q: flaws(q) + place / len(ranked) for place, q in reversed(list(enumerate(ranked)))}
    chosen: list[Quotation] = []
    while costs and len(chosen) < size:
        sources = {q.source or q.document for q in chosen}
        found = min(costs, key=lambda q: ((q.source or q.document) in sources, costs[q]))
        del costs[found]
        if not any(are_alike(found, other) for other in (*shown, *chosen)):
            chosen.append(found)
    return chosen
