"""From a comparison back to the corpus that it was made from."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

import semasia.methods  # noqa: F401 (registers the parts)
from semasia.api.read import addresses, cut_into_spans, field_column, read, read_periods
from semasia.corpus.corpus import Corpus
from semasia.corpus.periods.matching import choose_matching
from semasia.corpus.periods.selection import Chronology
from semasia.corpus.periods.split import SplitCorpus, split
from semasia.corpus.periods.targets import find_targets, with_targets
from semasia.engine.evidence import gather_evidence
from semasia.engine.job import Job, Outcome
from semasia.engine.plan import Plan, make_plan
from semasia.engine.recipe import SECOND_RECIPES, STAGES, Part, Recipe
from semasia.engine.record import leading_rows
from semasia.engine.runner import represent, run, set_aside
from semasia.results.record import Evidence, Record, TimelineRecord
from semasia.support.errors import SemasiaError, some
from semasia.support.executor import cores

_IN_MEMORY: WeakKeyDictionary[Record, SplitCorpus] = WeakKeyDictionary()


def keep_corpus(record: Record, corpus: SplitCorpus) -> None:
    """Hold on to texts that have no path, for as long as their comparison lives."""
    _IN_MEMORY[record] = corpus


def reopen(record: Record, purpose: str, with_representation: bool = False) -> Outcome:
    """The finished run again. `purpose` says why the corpus is needed, for when it is gone."""
    request, words = record.request, record.table["word"].to_list()
    corpus, chronology = _periods(record, purpose)
    ids = find_targets(corpus, words, []) if request["targeted"] else corpus.vocabulary.ids(words)
    job = Job(
        corpus,
        np.unique(ids[record.table["score"].is_not_null().to_numpy()]),
        request["targeted"],
        seed=request["seed"],
        jobs=cores(),
        control=field_column(corpus.source, request["control"]),
        unit=field_column(corpus.source, request["unit"]),
        chronology=chronology,
        summary={"periods": record.summary["periods"]},
    )
    representation = None
    if with_representation:
        job = set_aside(plan := plan_of(record), job)
        representation = represent(plan, job)
    return Outcome(record.table, ids, job, representation)


def _periods(record: Record, purpose: str) -> tuple[SplitCorpus, Chronology | None]:
    request, words = record.request, record.table["word"].to_list()
    if not isinstance(record, TimelineRecord):
        return _corpus(record, purpose, words), None
    source = source_of(record, purpose)
    matching = choose_matching(source.stores, *(request[n] for n in ("layer", "lang", "keep_case")))
    corpus, spans = cut_into_spans(source, request["periods"], request["every"], matching, [])
    corpus = unchanged(record, with_targets(corpus, words * request["targeted"], []), purpose)
    return corpus, Chronology(corpus, spans)


def _corpus(record: Record, purpose: str, words: list[str]) -> SplitCorpus:
    if record in _IN_MEMORY:
        return _IN_MEMORY[record]
    request = record.request
    sources = [addresses()] if request.get("demo") else _paths(request["sources"], purpose)
    matching = {name: request[name] for name in ("layer", "lang", "keep_case")}
    corpus = read_periods(sources, request["periods"], [], **matching, reading=request["reading"])
    if request["targeted"]:
        corpus = with_targets(corpus, words, [])
    return unchanged(record, corpus, purpose)


def source_of(record: Record, purpose: str) -> Corpus:
    """All the texts that a result's periods were cut from."""
    if record in _IN_MEMORY:
        return _IN_MEMORY[record].source
    return read(*_paths(record.request["sources"], purpose), **record.request["reading"])


def unchanged(record: Record, corpus: SplitCorpus, purpose: str) -> SplitCorpus:
    """The corpus as the result saw it. Refuses other texts than it was made from."""
    if corpus.digest[:12] != record.summary["corpus"] and corpus.matching.attested:
        # The earliest results spell every guessed lemma as the lemmatiser does.
        documents = {period.name: period.documents for period in corpus.periods}
        corpus = split(corpus.source, documents, replace(corpus.matching, attested={}))
    if corpus.digest[:12] != record.summary["corpus"]:
        raise SemasiaError(
            f"{purpose}, so the corpus is needed, but the texts in {corpus.source.name} have "
            "changed since the comparison. Run it again."
        )
    return corpus


def _paths(sources: list[str | None], purpose: str) -> list[Any]:
    paths = [Path(source) for source in sources if source]
    if len(paths) < len(sources):
        raise SemasiaError(
            f"{purpose}, and the texts were not read from files, so they cannot be opened again. "
            "Compare again from files, or with the words you need as targets."
        )
    if missing := [path for path in paths if not path.exists()]:
        raise SemasiaError(
            f"{purpose}, so the corpus is needed, but {some(missing)} is no longer there. Put it "
            "back, or run the comparison again on its new place."
        )
    return paths


def plan_of(record: Record) -> Plan:
    """The recipe and settings that made a result's scores."""
    parts: dict[str, Any] = {s: Part(record.settings[s]) for s in STAGES if s in record.settings}
    changes = {
        key: value
        for key, value in record.settings.items()
        if "." in key and not key.startswith(SECOND_RECIPES)
    }
    return make_plan(record.recipe["name"], Recipe(**parts), changes)


def evidence_again(record: TimelineRecord, words: list[str], purpose: str) -> dict[str, Evidence]:
    """Follow more of a timeline's words as it followed the others; the tests are in the cache."""
    plan, job = plan_of(record), reopen(record, purpose).job
    assert job.chronology
    if not job.targeted:
        floor = max(plan.run["min_uses"], plan.run["vocabulary_min_uses"])
        plan = replace(plan, run={**plan.run, "min_uses": floor})
    options = {name: getattr(job, name) for name in ("seed", "jobs", "control", "unit")}
    outcome = run(plan, job.chronology, words, notes=[], **options)
    return gather_evidence(outcome, leading_rows(outcome))
