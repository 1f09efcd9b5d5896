"""`inspect` and `concordance`: a look at a corpus before any comparison."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from difflib import get_close_matches
from typing import Any

import numpy as np
import polars as pl

from semasia.api.read import Targets, list_targets, read, read_periods, warn
from semasia.corpus.checks import (
    Finding,
    check,
    histogram,
    metadata_fields,
    period_table,
    respellings,
)
from semasia.corpus.corpus import unite
from semasia.corpus.periods.matching import choose_matching
from semasia.corpus.periods.quotations import Quotation, quote
from semasia.corpus.periods.selection import Selection, period_names, select
from semasia.corpus.periods.split import split
from semasia.corpus.periods.targets import find_targets, with_targets
from semasia.support.errors import SemasiaError, count, some


@dataclass(frozen=True, eq=False)
class Inspection:
    """What `inspect` found."""

    table: pl.DataFrame
    """Documents, sentences, tokens, words and types by period."""
    summary: dict[str, Any]
    """Totals over all that was read, with `dates` (a histogram), `spellings` and `metadata`."""
    findings: list[Finding]
    """Each has a `kind`, a `message`, and whether it is `serious`."""


def inspect(
    *sources: Any,
    periods: str | Iterable[Any] | None = None,
    targets: Targets | None = None,
    layer: str | None = None,
    lang: str | None = None,
    keep_case: bool = False,
    **reading: Any,
) -> Inspection:
    """Count what the sources hold, and check the periods that `compare` would make of them."""
    names = None if periods is None else period_names(periods)
    words = [] if targets is None else list_targets(targets)
    apart = names is None and len(sources) == 2
    corpora = [read(s, **reading) for s in sources] if apart else [read(*sources, **reading)]
    corpus = unite(corpora)
    findings = [Finding("reading", False, note) for store in corpus.stores for note in store.notes]
    try:
        selection = select(corpora, names)
    except SemasiaError as error:
        if names is not None:
            raise
        selection = Selection(corpus, {"all": corpus.documents}, [str(error)])
    findings += [Finding("periods", False, note) for note in selection.notes]
    undated = corpus.documents.filter(pl.col("earliest").is_null())
    if 0 < undated.height < corpus.documents.height and not any(
        "no date" in note for note in selection.notes
    ):
        places = some(undated["origin"].head(3), 3)
        findings.append(
            Finding(
                "undated",
                False,
                f"Found {count(undated.height, 'document')} with no date, such as {places}.",
            )
        )

    matching = choose_matching(corpus.stores, layer, lang, keep_case)
    by_period = split(selection.corpus, selection.periods, matching)
    whole = by_period
    if sum(period.documents.height for period in by_period.periods) < corpus.documents.height:
        whole = split(corpus, {"all": corpus.documents}, matching)
    notes: list[str] = []
    checked = check(with_targets(by_period, words, notes), words)
    findings = checked + findings + [Finding("targets", False, note) for note in notes]
    totals = period_table(whole).drop("period", "types").sum().row(0, named=True)
    summary = {
        **totals,
        "types": len(whole.vocabulary),
        "undated": undated.height,
        "layer": matching.layer,
        "tagged": any("tag" in store.layers for store in corpus.stores),
        "dates": histogram(corpus.documents),
        "spellings": dict(respellings(by_period)[0]),
        "metadata": metadata_fields(corpus.documents),
    }
    return Inspection(period_table(by_period), summary, list(dict.fromkeys(findings)))


def concordance(
    *sources: Any,
    words: str | Iterable[str],
    periods: str | Iterable[Any] | None = None,
    layer: str | None = None,
    lang: str | None = None,
    keep_case: bool = False,
    **reading: Any,
) -> pl.DataFrame:
    """Every use of the words in its original spelling, by word and then by date."""
    targets = list_targets([words] if isinstance(words, str) else words)
    notes: list[str] = []
    if periods is None:
        whole = read(*sources, **reading)
        notes += [note for store in whole.stores for note in store.notes]
        matching = choose_matching(whole.stores, layer, lang, keep_case)
        corpus = split(whole, {"": whole.documents}, matching)
    else:
        corpus = read_periods(
            sources, periods, notes, layer=layer, lang=lang, keep_case=keep_case, reading=reading
        )
    corpus = with_targets(corpus, targets, notes)
    rows, absent = [], []
    for target, word in zip(targets, find_targets(corpus, targets, notes), strict=True):
        if word < 0:
            close = get_close_matches(
                corpus.matching.word(target), corpus.vocabulary.words[:100_000]
            )
            absent.append(
                f"'{target}' does not occur."
                + (f" Did you mean {some(close)}?" if close else " Check its spelling.")
            )
            continue
        for period in corpus.periods:
            rows += [(target, *astuple(q)) for q in quote(period, period.uses(np.array([word]))[0])]
    if not rows:
        raise SemasiaError(" ".join(absent))
    warn(notes + absent)
    names = ["word", *(field.name for field in fields(Quotation))]
    table = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
    return table.drop("period") if periods is None else table
