"""A store in the formats of the shared tasks, one file for each year or period."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from semasia.corpus.arrays import batches
from semasia.corpus.periods.matching import Matching, hyphenated_words, mended_forms
from semasia.corpus.store.format import Store
from semasia.corpus.text.spelling import is_word
from semasia.support.errors import SemasiaError

FOLDERS = {"semeval-form": "token", "semeval-lemma": "lemma", "vertical": "vertical"}
"""Each export's folder. SemEval's two have a sentence a line, and match line by line."""

_UNKNOWN = "_"
_TOKENS_AT_ONCE = 100_000


def by_year(documents: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Documents under a name that reading turns back into their date."""
    groups = {}
    for (first, last, period), table in documents.group_by("earliest", "latest", "period"):
        years = dict.fromkeys(
            f"{-year}BC" if year < 0 else str(year) for year in (first, last) if year
        )
        groups["_".join(filter(None, [period, "-".join(years)])) or "undated"] = table
    return groups


def write_exports(
    folder: Path, store: Store, kinds: Sequence[str], groups: Mapping[str, pl.DataFrame]
) -> list[str]:
    """Write `folder/KIND/GROUP.txt`. Returns those paths, from `folder` on."""
    if "semeval-lemma" in kinds and "lemma" not in store.layers:
        raise SemasiaError("There are no lemmas to export. Add --lang or --tagger.")
    lines = _Lines(store)
    written = []
    for kind in kinds:
        (folder / FOLDERS[kind]).mkdir(parents=True, exist_ok=True)
        for name, documents in sorted(groups.items()):
            path = f"{FOLDERS[kind]}/{re.sub(r'[^0-9A-Za-z._-]', '_', name)}.txt"
            with (folder / path).open("a", encoding="utf-8", newline="\n") as file:
                for first, end in documents.select("first_sentence", "end_sentence").iter_rows():
                    file.writelines(lines.of(kind, store.sentences[first : end + 1]))
            written.append(path)
    return written


class _Lines:
    def __init__(self, store: Store) -> None:
        self._store = store
        standard = Matching(variants=store.header.get("variants", {})).standard
        forms = [standard(form) for form in mended_forms(store, hyphenated_words([store]))]
        self._is_word = np.array([is_word(form) for form in forms])
        self._types = {
            layer: np.array(
                [*("_".join(cell.split()) or _UNKNOWN for cell in found), _UNKNOWN], object
            )
            for layer, found in (store.types | {"form": forms}).items()
        }

    def of(self, kind: str, edges: np.ndarray) -> Iterator[str]:
        for batch in batches(edges, _TOKENS_AT_ONCE):
            span = slice(edges[batch.start], edges[batch.stop])
            cells, words = self._column("form", span), self._is_word[self._store.ids["form"][span]]
            if kind != "semeval-form":
                lemmas = self._column("lemma", span)
                lemmas = np.where(lemmas == _UNKNOWN, cells, lemmas)
                cells = (
                    cells + "\t" + self._column("tag", span) + "\t" + lemmas
                    if kind == "vertical"
                    else lemmas
                )
            inner = (edges[batch.start : batch.stop + 1] - span.start).tolist()
            for sentence in map(slice, inner[:-1], inner[1:]):
                if kind == "vertical":
                    yield "\n".join(cells[sentence]) + "\n\n"
                elif words[sentence].any():
                    kept = (
                        cells[sentence][words[sentence]]
                        if kind == "semeval-lemma"
                        else cells[sentence]
                    )
                    yield " ".join(kept) + "\n"

    def _column(self, layer: str, span: slice) -> np.ndarray:
        if layer not in self._types:
            return np.full(span.stop - span.start, _UNKNOWN, object)
        return self._types[layer][self._store.ids[layer][span]]
