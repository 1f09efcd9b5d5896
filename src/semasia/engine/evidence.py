"""Gathers what a reader needs to judge a score: quotations, neighbours, collocates and senses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache as once
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from semasia.corpus.periods.period import Period
from semasia.corpus.periods.quotations import quote, unseen
from semasia.corpus.periods.selection import Chronology
from semasia.engine.carriers import carriers
from semasia.engine.context_uses import ContextUses, quick_contexts
from semasia.engine.job import HasNeighbours, HasTellingUses, Job, Outcome
from semasia.engine.use_vectors import EncodedUses
from semasia.results.record import Evidence, PeriodEvidence, first_later_period
from semasia.senses.sense import Senses
from semasia.spaces.collocates import context_words, distinctive
from semasia.support.hashing import generator
from semasia.support.progress import progress

if TYPE_CHECKING:
    from semasia.senses.description import WordSenses
    from semasia.senses.sources import ContextSource, EncoderSource

_QUOTATIONS = 4  # of each kind, per period
_RELATED_WORDS = 10
_MOST_USES = 2_000
_FEWEST_TO_STANDARDISE = 20

_TIMELINE_RELATED = 8
_TIMELINE_USES = 300  # per period
_MOST_ROWS = 2_500  # words times periods, where the words were not asked for


def gather_evidence(outcome: Outcome, rows: np.ndarray) -> dict[str, Evidence]:
    """Evidence for these rows of the table, by word."""
    rows = rows[outcome.ids[rows] >= 0]
    if outcome.job.chronology:
        return _over_time(outcome, rows, outcome.job.chronology)
    return _in_two_periods(outcome, rows)


def _in_two_periods(outcome: Outcome, rows: np.ndarray) -> dict[str, Evidence]:
    ids, names = outcome.ids[rows], outcome.table["word"].gather(rows).to_list()
    corpus, representation = outcome.job.corpus, outcome.representation
    scored = outcome.table["score"].is_not_null().to_numpy()[rows]
    neighbours: list[dict[int, list[int]]] = [{} for _ in corpus.periods]
    if isinstance(representation, HasNeighbours) and scored.any():
        found = representation.neighbours(ids[scored], _RELATED_WORDS)
        neighbours = [dict(zip(ids[scored], map(list, near), strict=True)) for near in found]

    evidence = {}
    senses = find_senses(outcome.job, representation, ids)
    all_uses = [period.uses(ids) for period in corpus.periods]
    for row, (word, name) in enumerate(zip(ids, names, strict=True)):
        random = generator("evidence", outcome.job.seed, corpus.vocabulary[word])
        uses = [random.permutation(of_period[row])[:_MOST_USES] for of_period in all_uses]
        around = [
            context_words(period, at) for period, at in zip(corpus.periods, uses, strict=True)
        ]
        ranked = [at[:0] for at in uses]
        if scored[row] and isinstance(representation, HasTellingUses):
            ranked = [
                at[np.argsort(-t)]
                for at, t in zip(uses, representation.telling(word, uses), strict=True)
            ]
        sides, quoted = [], set[str]()
        for number, period in enumerate(corpus.periods):
            telling = _from_different_documents(period, ranked[number])
            drawn = uses[number][~np.isin(uses[number], telling)][:_QUOTATIONS]
            collocates = distinctive(
                around[number],
                around[1 - number],
                period.counts,
                len(period.text.ids),
                _RELATED_WORDS + 1,
            )
            sides.append(
                PeriodEvidence(
                    period=period.name,
                    neighbours=[corpus.vocabulary[n] for n in neighbours[number].get(word, [])],
                    collocates=[corpus.vocabulary[n] for n in collocates if n != word][
                        :_RELATED_WORDS
                    ],
                    telling=unseen(quote(period, telling), quoted),
                    sampled=unseen(quote(period, np.sort(drawn)), quoted),
                )
            )
        evidence[name] = Evidence(name, sides, senses[row])
    return evidence


def _from_different_documents(period: Period, ranked: np.ndarray) -> np.ndarray:
    """The best use of each document before any document's second best."""
    _, firsts = np.unique(period.document_of(ranked), return_index=True)
    repeated = ~np.isin(np.arange(len(ranked)), firsts)
    return ranked[np.argsort(repeated, kind="stable")[:_QUOTATIONS]]


def _over_time(outcome: Outcome, rows: np.ndarray, chronology: Chronology) -> dict[str, Evidence]:
    """A period is set against those on the other side of the word's change point."""
    job, representation = outcome.job, outcome.representation
    periods, vocabulary = job.corpus.periods, job.corpus.vocabulary
    if not job.targeted:
        unchanged = outcome.table["changed"].fill_null(0).to_numpy()[rows] == 0
        rows = np.sort(rows[np.argsort(unchanged, kind="stable")][: _MOST_ROWS // len(periods)])
    ids, each = outcome.ids[rows], 2 if job.targeted else 1
    years, scored = outcome.table["year"].gather(rows), outcome.table["score"].is_not_null()
    places = [first_later_period(job.summary["periods"], year) for year in years]
    cuts = np.clip(np.searchsorted(chronology.places, places), 1, len(periods) - 1)
    neighbours = {}
    if isinstance(representation, HasNeighbours) and len(ids):
        found = representation.neighbours(ids, _TIMELINE_RELATED)
        represented = np.flatnonzero(~chronology.small | (len(found) == len(periods)))
        neighbours = dict(zip(represented.tolist(), found, strict=True))

    all_uses = [period.uses(ids) for period in periods]
    chosen: list[list[np.ndarray]] = [[] for _ in periods]
    collocates: list[list[list[int]]] = [[] for _ in periods]
    for number, word in enumerate(ids):
        random = generator("evidence", job.seed, vocabulary[word])
        uses = [random.permutation(of_period[number])[:_TIMELINE_USES] for of_period in all_uses]
        cut = int(cuts[number])
        around = [context_words(period, at) for period, at in zip(periods, uses, strict=True)]
        opposite = np.concatenate(around[cut:]), np.concatenate(around[:cut])
        tells = scored[int(rows[number])] and sum(map(len, uses[:cut])) * sum(map(len, uses[cut:]))
        ranked = (
            _by_telling(representation, uses, cut)
            if tells and isinstance(representation, ContextUses)
            else [at[:0] for at in uses]
        )
        for n, period in enumerate(periods):
            telling = ranked[n][:each]
            chosen[n] += [telling, np.sort(uses[n][~np.isin(uses[n], telling)][:each])]
            size, other = len(period.text.ids), opposite[n >= cut]
            near = distinctive(around[n], other, period.counts, size, _TIMELINE_RELATED + 1)
            collocates[n].append(near[near != word][:_TIMELINE_RELATED].tolist())

    blank = [PeriodEvidence(str(span), [], [], [], []) for span in chronology.spans]
    sides = [list(blank) for _ in ids]
    for n, (place, period) in enumerate(zip(chronology.places, periods, strict=True)):
        quotations = iter(quote(period, np.concatenate([np.empty(0, np.int64), *chosen[n]])))
        for number, of_word in enumerate(sides):
            of_word[place] = replace(
                blank[place],
                neighbours=[vocabulary[w] for w in neighbours[n][number]]
                if n in neighbours
                else [],
                collocates=[vocabulary[w] for w in collocates[n][number]],
                telling=list(islice(quotations, len(chosen[n][2 * number]))),
                sampled=list(islice(quotations, len(chosen[n][2 * number + 1]))),
            )
    names = outcome.table["word"].gather(rows).to_list()
    senses = (s and _placed(s, chronology) for s in find_senses(job, representation, ids, cuts))
    return {found[0]: Evidence(*found) for found in zip(names, sides, senses, strict=True)}


def _placed(found: Senses, chronology: Chronology) -> Senses:
    """With an entry for the empty periods too."""
    places = chronology.places.tolist()

    def padded(values: list[Any], blank: float = 0) -> list[Any]:
        by_place = dict(zip(places, values, strict=True))
        return [by_place.get(place, blank) for place in range(len(chronology.spans))]

    senses = [
        replace(s, shares=padded(s.shares, 0.0), uses=padded(s.uses), documents=padded(s.documents))
        for s in found.senses
    ]
    uses = replace(found.map, period=[places[period] for period in found.map.period])
    return replace(found, senses=senses, map=uses, unclear=padded(found.unclear))


def _by_telling(contexts: ContextUses, uses: list[np.ndarray], cut: int) -> list[np.ndarray]:
    """Each period's uses, those most like its own side of the cut first."""
    vectors = [contexts.vectors.use_vectors(number, at) for number, at in enumerate(uses)]
    way = np.concatenate(vectors[cut:]).mean(axis=0) - np.concatenate(vectors[:cut]).mean(axis=0)
    return [
        at[np.argsort(vectors[number] @ (way if number < cut else -way), kind="stable")]
        for number, at in enumerate(uses)
    ]


def find_senses(
    job: Job, representation: Any, words: np.ndarray, cuts: np.ndarray | None = None
) -> list[Senses | None]:
    """The senses of each word id; None for a word with no use.

    In a timeline, `cuts` has the first period after each word's change.
    """

    @once
    def contexts() -> ContextUses:
        return representation if isinstance(representation, ContextUses) else quick_contexts(job)

    def with_carriers(word: int, sampled: "WordSenses") -> Senses:
        found = sampled.senses()
        for number, sense in enumerate(found.senses):
            if sense.fate in ("gained", "lost"):
                sizes = job.corpus.counts.sum(axis=1)
                later = np.arange(len(sizes)) >= sampled.cut
                period = int((sizes * (later == (sense.fate == "lost"))).argmax())
                words = carriers(contexts(), word, sampled.uses_of(number), period, sense.labels)
                found.senses[number] = replace(sense, carried_by=words)
        return found

    found = []
    with progress("Finding senses", len(words)) as bar:
        for word, sampled in zip(
            words, sampled_senses(job, representation, words, cuts), strict=True
        ):
            found.append(with_carriers(word, sampled) if sampled else None)
            bar.update()
    return found


def sampled_senses(
    job: Job, representation: Any, words: np.ndarray, cuts: np.ndarray | None = None
) -> Iterator["WordSenses | None"]:
    """Each word's sampled uses, grouped into senses."""
    from semasia.senses.description import WordSenses

    if not len(words):
        return
    words = np.asarray(words)
    with threadpool_limits(1, "blas"):
        source = sense_source(job, representation)
        rates = job.corpus.counts.sum(axis=0) / job.corpus.counts.sum()
        all_uses = zip(*(period.uses(words) for period in job.corpus.periods), strict=True)
        cuts = np.ones(len(words), int) if cuts is None else cuts
        for word, cut, uses, everywhere in zip(
            words, cuts, source.each(words), all_uses, strict=True
        ):
            attested = any(len(part.positions) for part in uses)
            yield WordSenses(source, int(word), uses, everywhere, rates, cut) if attested else None


def sense_source(job: Job, representation: Any) -> "ContextSource | EncoderSource":
    """The recipe's own use vectors if it has any, and otherwise those of the default recipe."""
    from semasia.senses.induction import FOR_ENCODERS, FOR_TRAINED
    from semasia.senses.sources import REFERENCE_WORDS, ContextSource, EncoderSource

    vectors = getattr(representation, "use_vectors", representation)
    if isinstance(vectors, EncodedUses):
        references = vectors.few_references(REFERENCE_WORDS)
        size = sum(len(part.positions) for uses in references for part in uses)
        if size >= _FEWEST_TO_STANDARDISE:
            settings = FOR_TRAINED if vectors.trained else FOR_ENCODERS
            return EncoderSource(job.corpus, job.unit, job.seed, vectors.each, references, settings)
    contexts = vectors if isinstance(vectors, ContextUses) else quick_contexts(job)
    return ContextSource(job.corpus, job.unit, job.seed, contexts.space.vectors)
