"""Words in scripts that are written without spaces, by the dictionaries of ICU."""

from itertools import accumulate, takewhile
from statistics import median_low

import regex

_IDEOGRAPHIC = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ"
_ALPHABETIC = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(
    rf"([{_IDEOGRAPHIC}][{_IDEOGRAPHIC}\p{{M}}]{{0,2000}})|([{_ALPHABETIC}]{{1,2000}})"
    r"|[。！？]++[\p{Pe}\p{Pf}]*+"
)
_ANY = regex.compile(rf"[{_IDEOGRAPHIC}{_ALPHABETIC}]")
# In UTF-8 no character of these scripts begins with one of these bytes.
_OTHER_BYTES = bytes([*range(0xE0), 0xE2])
_SAMPLE = 20_000
_USUAL_WORD = {1: 3, 2: 9}
"""By group of `_RUN`, the characters that half of all words do not exceed."""


def is_unspaced(text: str, encoded: bytes) -> bool | None:
    """Whether the text needs segmenting; None if it has none of these scripts.

    It does not if someone has segmented it: then its runs are as short as words and end at spaces.
    """
    may_have_any = not text.isascii() and encoded.translate(None, _OTHER_BYTES)
    if not (may_have_any and (first := _ANY.search(text))):
        return None
    sample = text[max(first.start() - 1, 0) : first.start() + _SAMPLE]
    runs = [run for run in _RUN.finditer(sample) if run.lastindex]
    spaced = sum(" " in sample[max(run.start() - 1, 0) : run.end() + 1] for run in runs)
    length = median_low(len(run[0]) / _USUAL_WORD[run.lastindex or 1] for run in runs)
    return length > 1 or 2 * spaced < len(runs)


def word_boundaries(text: str) -> list[int]:
    """The characters at which a word of these scripts begins or ends, or one of their sentences."""
    runs = list(_RUN.finditer(text))
    if not runs:
        return []
    from icu4py.breakers import WordBreaker

    # One call for all, a run a line. Lengths are added up, as ICU's offsets count UTF-16's units.
    lines = "".join(f"{run[0]}\n" for run in runs if run.lastindex)
    words = iter(list(WordBreaker(lines, "und")))
    boundaries: list[int] = []
    for run in runs:
        if run.lastindex:
            lengths = map(len, takewhile("\n".__ne__, words))
            boundaries += accumulate(lengths, initial=run.start())
        else:
            boundaries.append(run.end())
    return boundaries
