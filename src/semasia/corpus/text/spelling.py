"""When two spellings count as one word: by typography, or by the user's table of variants."""

import unicodedata
from pathlib import Path

import regex

from semasia.reading.wordlists import read_rows
from semasia.support.errors import SemasiaError

LINE_HYPHEN = "-\n"
"""Stands in a type where a line break cut the word."""

_HAS_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_SUPERSCRIPT_E = regex.compile("([aouAOU])\u0364")
_FOLDS = str.maketrans(
    {
        "ſ": "s",
        "ꝛ": "r",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
        "ﬅ": "st",
        "ﬆ": "st",
        "ĳ": "ij",
        "Ĳ": "IJ",
        "’": "'",
        "‐": "-",
        "‑": "-",
        "⸗": "-",
        "\u00a0": " ",
        "\u00ad": None,
        "\u2060": None,
        "\ufeff": None,
    }
)

_VARIANT = {"variant", "variants", "from", "old", "original", "spelling"}
_STANDARD = {"standard", "to", "new", "modern", "normalised", "normalized", "norm"}


def modernise(text: str) -> str:
    """Fold typography that was never part of the spelling, and keep the case.

    >>> modernise("Uͤber die Waſſerﬂaͤche")
    'Über die Wasserfläche'
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _SUPERSCRIPT_E.sub("\\1\u0308", text.translate(_FOLDS)))


def fold(text: str, keep_case: bool = False) -> str:
    """The spelling under which a token or a target is counted."""
    modern = modernise(text)
    # Python lowers Turkish İ to i and a combining dot, which would never meet a typed i.
    return modern if keep_case else modern.replace("İ", "i").lower()


def is_word(token: str) -> bool:
    """False for punctuation and symbols."""
    return token.isalnum() or _HAS_LETTER_OR_DIGIT.search(token) is not None


def read_variants(path: Path) -> dict[str, str]:
    """Standard spellings by folded variant, from rows of a variant and its standard spelling."""
    rows = [(row.line, [cell for cell in row.cells if cell]) for row in read_rows(path)]
    rows = [(line, cells[0].split() if len(cells) == 1 else cells) for line, cells in rows]
    columns = (0, 1)
    for number, (_, cells) in enumerate(rows[:5]):
        names = [cell.lower() for cell in cells]
        found = [
            [n for n, name in enumerate(names) if name in kind] for kind in (_VARIANT, _STANDARD)
        ]
        if all(found):
            columns, rows = (found[0][0], found[1][0]), [(n, c) for n, c in rows[number + 1 :]]
            rows = [
                (line, [cells[at] for at in columns if at < len(cells)]) for line, cells in rows
            ]
            break
    variants: dict[str, str] = {}
    for line, cells in rows:
        if len(cells) != 2:
            raise SemasiaError(
                f"Line {line} of {path} should hold a variant and its standard spelling, such as "
                "'seyn,sein'. Mend it, or head the two columns 'variant' and 'standard'."
            )
        variant, standard = fold(cells[0]), fold(cells[1], keep_case=True)
        if fold(variants.setdefault(variant, standard)) != fold(standard):
            raise SemasiaError(
                f"Line {line} of {path} spells '{cells[0]}' as '{cells[1]}', but an earlier line "
                f"as '{variants[variant]}'. Keep one of them."
            )
    variants = {
        variant: standard for variant, standard in variants.items() if variant != fold(standard)
    }
    return {variant: _final(variant, variants, path) for variant in variants}


def _final(variant: str, variants: dict[str, str], path: Path) -> str:
    """Follow a chain such as vnnd, vnd, und to its end."""
    seen, spelling = {variant}, variants[variant]
    while (key := fold(spelling)) in variants:
        if key in seen:
            raise SemasiaError(f"In {path}, '{key}' leads back to itself. Remove one of its lines.")
        seen.add(key)
        spelling = variants[key]
    return spelling
