"""How each kind of file was read: its format, its dates, its opening, and what was left out."""

import json
from collections import Counter
from typing import Any

import polars as pl

from semasia.corpus.corpus import Corpus
from semasia.support.errors import shorten

_PLACE_IN_FILE = r"(^|, )(line|item|row|sheet|article) .*$"
_OPENING_TOKENS = 80
_OPENING_LINES = 3
_LONGEST_LINE = 110


def formats_read(corpus: Corpus) -> list[dict[str, Any]]:
    """An entry per format, the one with most text first."""
    documents = corpus.documents.with_columns(
        pl.col("format").fill_null("an unrecorded format"),
        pl.col("dated_by").fill_null("not recorded"),
    )
    kinds = [
        _kind(corpus, str(name), rows)
        for (name,), rows in documents.group_by("format", maintain_order=True)
    ]
    return sorted(kinds, key=lambda kind: -kind["tokens"])


def _kind(corpus: Corpus, name: str, documents: pl.DataFrame) -> dict[str, Any]:
    def tally(rows: pl.DataFrame, column: str) -> list[tuple[str, int]]:
        counts = rows.drop_nulls(column).group_by(column).len()
        return counts.sort("len", column, descending=[True, False]).rows()

    left_out: Counter[str] = Counter()
    for reasons, times in tally(documents, "left_out"):
        left_out.update({reason: times * words for reason, words in json.loads(reasons).items()})
    files = documents["origin"].str.replace(_PLACE_IN_FILE, "")
    is_dated = pl.col("earliest").is_not_null()
    first = documents.row(int((documents["tokens"] > 0).arg_max() or 0), named=True)
    return {
        "format": name,
        "files": files.filter(files != "").n_unique(),
        "documents": documents.height,
        "tokens": int(documents["tokens"].sum()),
        "dated_by": dict(tally(documents.filter(is_dated), "dated_by")),
        "undated": dict(tally(documents.filter(~is_dated), "dated_by")),
        "left_out": dict(left_out.most_common()),
        "example": {
            "origin": first["origin"] or first["id"],
            "date": first["date"],
            "lines": _opening(corpus, first),
        },
    }


def _opening(corpus: Corpus, document: dict[str, Any]) -> list[str]:
    if not document["tokens"]:
        return []
    store = corpus.stores[document["store"]]
    first = store.sentences[document["first_sentence"]]
    last = first + min(document["tokens"], _OPENING_TOKENS) - 1
    text = store.original(store.starts[first], store.starts[last] + store.lengths[last])
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    return [shorten(line, _LONGEST_LINE) for line in lines[:_OPENING_LINES]]
