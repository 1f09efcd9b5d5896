"""`Comparison.explain`: how one word changed."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import polars as pl

from semasia.corpus.text.spelling import fold
from semasia.results.explanation import ExplanationData
from semasia.results.record import Evidence, Record, TimelineRecord
from semasia.support.errors import SemasiaError, unknown


class Explanation(ExplanationData):
    """One word's senses, collocates and frequency in each period. It prints as the command does."""

    _origin: tuple[Record, Evidence]  # no field, so that it stays out of comparisons and JSON

    def __repr__(self) -> str:
        from semasia.report.explanation import explanation_text

        return explanation_text(self)

    def plot(self, kind: str = "senses") -> Any:
        """An Altair chart: `senses` or `map`; from a timeline also `path` or `frequency`."""
        from semasia.report.portrait import portrait_of

        figures = portrait_of(*self._origin).figures
        if kind not in figures:
            raise unknown(f"figure of '{self.word}'", kind, figures)
        return figures[kind].chart()

    def _repr_html_(self) -> str:
        from semasia.report.html.result import word_html
        from semasia.report.portrait import portrait_of

        return word_html(portrait_of(*self._origin))


def explain(record: Record, word: str) -> Explanation:
    """From the record alone for the targets or leading words; for others, from the corpus."""
    word = find_word(record, word)
    row = record.table.filter(pl.col("word") == word).row(0, named=True)
    counts, per_million = _frequencies(record, row)
    evidence = evidence_for(record, [word])[0] if any(counts) else Evidence(word, [])
    found = evidence.senses
    explanation = Explanation(
        word=word,
        row=row,
        counts=counts,
        per_million=per_million,
        periods=evidence.periods,
        senses=found.senses if found else [],
        unclear=found.unclear if found else [],
        map=found.map if found else None,
        basis=found.basis if found else None,
        signature=record.signature,
    )
    explanation._origin = record, evidence
    return explanation


def evidence_for(record: Record, words: list[str]) -> list[Evidence]:
    """That of words of the table, from the corpus where it was not saved; none if never used."""
    found = record.evidence
    uses = pl.sum_horizontal(pl.col("^(uses|count_1|count_2)$"))
    attested = set(record.table.filter(uses > 0)["word"])
    if missing := [word for word in words if word not in found and word in attested]:
        found = found | _from_the_corpus(record, missing)
    return [found[word] for word in words if word in found]


def _frequencies(record: Record, row: dict[str, Any]) -> tuple[list[int], list[float]]:
    if isinstance(record, TimelineRecord):
        path = record.paths.filter(pl.col("word") == row["word"]).fill_null(0)
        return path["uses"].to_list(), path["per_million"].to_list()
    counts, periods = [row["count_1"], row["count_2"]], record.summary["periods"]
    return counts, [1e6 * n / period["words"] for n, period in zip(counts, periods, strict=True)]


def find_word(record: Record, typed: str) -> str:
    """The table's spelling of a word, by the comparison's rules of case, spelling and lemma."""
    words: list[str] = record.table["word"].to_list()
    typed = " ".join(typed.split())
    if typed in words:
        return typed
    keep_case = record.request["keep_case"]
    folded = {fold(word, keep_case): word for word in reversed(words)}
    for spelling in _readings(record, typed):
        if found := folded.get(fold(spelling, keep_case)):
            return found
    close = get_close_matches(fold(typed, keep_case), folded, n=5, cutoff=0.6)
    nearest = f" The nearest spellings are: {', '.join(folded[w] for w in close)}." if close else ""
    why = "among the targets" if record.request["targeted"] else "frequent enough"
    raise SemasiaError(
        f"'{typed}' is not in this result, which has only the words that were {why}.{nearest} "
        "For another word, run it again with --word."
    )


def _readings(record: Record, typed: str) -> Iterator[str]:
    yield typed
    yield from (word for word in record.evidence if word.rpartition("_")[0] == typed.lower())
    if record.summary["layer"] == "lemma":
        from semasia.corpus.text.lemmas import can_lemmatise, lemmatise

        if can_lemmatise(lang := record.request["lang"]):
            yield (lemma := lemmatise(typed, lang))
            # A lemma that the corpus never spells is listed under one of its forms.
            words = record.table["word"]
            yield from (
                w
                for w in words.filter(words.str.starts_with(typed[:1].lower()))
                if lemmatise(w, lang) == lemma
            )


def _from_the_corpus(record: Record, words: list[str]) -> dict[str, Evidence]:
    from semasia.api.reopen import evidence_again, reopen
    from semasia.engine.evidence import gather_evidence

    saved = f"the {len(record.evidence):,} words saved with this result"
    purpose = f"'{words[0]}' is not one of {saved}"
    if isinstance(record, TimelineRecord):
        return evidence_again(record, words, purpose)
    outcome = reopen(record, purpose, with_representation=True)
    rows = record.table["word"].is_in(words).arg_true().to_numpy()
    return gather_evidence(outcome, rows)
