"""The space, measure and decision of `discover`, and what it says of the corpus as a whole."""

from functools import cache as once
from typing import Any, Literal

import numpy as np

from semasia.corpus.periods.units import FEWEST_UNITS, Design, across_periods, choose_design
from semasia.engine.context_uses import CONTEXTS, DIM, WINDOW, ContextUses, context_uses
from semasia.engine.job import Job, Measure, Rescores, Scores, TimelineScores
from semasia.engine.registry import OverTime, Positive, Share, Trait, part
from semasia.engine.use_vectors import USE_VECTORS
from semasia.methods.discover.flags import FLAGS, flag_words
from semasia.support import cache
from semasia.support.errors import count, unknown
from semasia.support.hashing import generator

_FEWEST_PEERS = 10
_DATES = ("year", "year_low", "year_high", "duration")

_FUNCTION_WORDS = 100
_LISTED = 200
# One journal over a century and a spelling reform gives .18, and Latin over two millennia .15.
_MOST_STYLE_BY_TIME = 0.21
_WORDS_FOR_A_STYLE = 5_000


Flags = dict[str, np.ndarray]
"""For each flag, whether each word has it."""

TESTED_SHIFTS = Trait(
    "p values and each word's standing among its peers",
    "Add --set measure=shift, or --set decision=mean-plus-sd.",
    lambda scores: "standing" in scores.columns,
)


@part("space", "contexts", gives=(USE_VECTORS, CONTEXTS))
def contexts(job: Job, *, dim: Positive = DIM, window: Positive = WINDOW) -> ContextUses:
    """A use is the mean of the words within `window`, in one PPMI-SVD space of both periods."""
    return context_uses(job, dim, window)


def shift_over_time(
    job: Job, contexts: ContextUses, words: np.ndarray, *, units: Literal["documents", "blocks"]
) -> TimelineScores[Flags]:
    """The shift at each word's change point, tested by permuting documents, with its date."""
    from semasia.methods.discover import timeline
    from semasia.methods.discover.survey import VERSION
    from semasia.statistics.dating import Calendar, pace

    corpus, chronology = job.corpus, job.chronology
    assert chronology
    design = across_periods(corpus, job.notes, unit=job.unit, control=job.control, cut=units)
    tested = job.comparable_words(job.min_uses)
    extents = [chronology.extents[place] for place in chronology.places]
    length = float(np.median([span.last + 1 - span.first for span in extents]))
    years = extents[0].first, extents[-1].last, length

    @once
    def by_date() -> timeline.UsesByDate:
        return timeline.UsesByDate(contexts.with_roles, chronology, design)

    def test_all() -> dict[str, np.ndarray]:
        return timeline.survey_histories(
            by_date(),
            Calendar(*years),
            tested,
            [corpus.vocabulary[word] for word in tested],
            min_uses=job.min_uses,
            seed=job.seed,
            jobs=job.jobs,
        )

    dates = np.concatenate(chronology.unit_years(design)).tolist()
    key = [
        timeline.VERSION,
        VERSION,
        contexts.key,
        design.digest,
        years,
        dates,
        job.min_uses,
    ]
    found = cache.arrays("histories", key, test_all)
    level = job.settings.get("decision.q", 0.05)
    _describe_drift_over_time(job, found, level, design.name)

    rows = np.searchsorted(tested, words)
    dated = found["q"][rows] < level
    columns = {name: found[name][rows] for name in ("low", "high", "p", "q")}
    columns |= {name: np.where(dated, found[name][rows].round(), np.nan) for name in _DATES}
    columns["pace"] = np.where(dated, pace(found["sudden"][rows]), "")
    columns["duration"][columns["pace"] != "gradual"] = np.nan
    columns["other_years"] = np.full(len(words), "", object)
    usual = _usual_shift(found["shift"])
    for row in np.flatnonzero(dated & (found["standing"][rows] > 2)):
        word, random = (
            words[row],
            generator("other changes", job.seed, corpus.vocabulary[words[row]]),
        )
        later = int(found["later"][rows[row]])
        others = timeline.other_changes(by_date(), word, later, usual, job.min_uses, random)
        # The ends of a gradual change would each look like one more.
        reach = np.nan_to_num(columns["duration"][row] / 2) + length
        apart = (str(year) for year in others if abs(year - columns["year"][row]) > reach)
        columns["other_years"][row] = ", ".join(apart)
    columns |= {name: found[name][rows] for name in ("shift", "standing")}
    # A habit of spelling shows only in many uses, which a thin period does not have.
    flags = flag_words(chronology.halves, words)
    columns["flag"] = np.select(list(flags.values()), list(flags), "")
    reason = f"in fewer than {FEWEST_UNITS} {design.name}s on one side of every cut"
    cuts, paths = found["later"][rows], found["path"][rows]
    return TimelineScores(found["score"][rows], reason, columns, flags, later=cuts, paths=paths)


def _usual_shift(shifts: np.ndarray) -> float:
    """What the general drift does to all but a few words."""
    known = shifts[~np.isnan(shifts)]
    return float(np.quantile(known, 0.9)) if len(known) >= _FEWEST_PEERS else 0.0


@part(
    "measure",
    "shift",
    takes=[CONTEXTS],
    gives=[TESTED_SHIFTS],
    options=("control", "unit"),
    over_time=OverTime("permuted-documents", shift_over_time),
)
def shift(
    job: Job,
    contexts: ContextUses,
    words: np.ndarray,
    *,
    units: Literal["documents", "blocks"] = "documents",
) -> Scores[Flags]:
    """How far the mean use moved beyond chance, with p from permuting documents, and q.

    All words with enough uses are tested whichever were asked for, so that a word's row is the
    same in every list.
    """
    from semasia.methods.discover.small_senses import with_clusters
    from semasia.methods.discover.survey import VERSION, survey
    from semasia.spaces.unit_means import UsesByUnit

    corpus = job.corpus
    design = choose_design(corpus, job.notes, unit=job.unit, control=job.control, cut=units)
    tested = job.shared_words(job.min_uses)

    names = [corpus.vocabulary[word] for word in tested]
    vectors = once(lambda: UsesByUnit(contexts.with_roles, corpus.periods, design))
    run = job.seed, job.jobs

    key = [VERSION, contexts.key, design.digest, job.min_uses]
    found = cache.arrays("discovery", key, lambda: survey(vectors(), tested, names, *run))
    if design.testable and design.strata == 1:
        found |= cache.arrays(
            "small-senses", key, lambda: with_clusters(vectors(), tested, names, found, *run)
        )
    if not design.testable:
        found |= dict.fromkeys(
            ("p", "q", "low", "high", "detectable"), np.full(len(tested), np.nan)
        )
    if "drift" not in job.summary:
        describe_drift(job, found["shift"], found["q"], design)
        list_arrivals(job)

    rows = np.searchsorted(tested, words)
    flags = flag_words(corpus, words)
    shown = ("low", "high", "p", "q", "shift", "standing", "noise_floor", "detectable")
    columns = {name: found[name][rows] for name in shown}
    columns["flag"] = np.select(list(flags.values()), list(flags), "")
    reason = "no comparable uses" if job.control else "no context"
    return Scores(found["score"][rows], reason, columns, detail=flags)


@part("decision", "stands-out", takes=[TESTED_SHIFTS])
def stands_out(
    job: Job,
    scores: Scores[Flags],
    _: Measure,
    *,
    q: Share = 0.05,
    deviations: float = 3.0,
    allow: tuple[str, ...] = (),
) -> np.ndarray:
    """Changed if q is under `q`, the shift lies `deviations` above those of words in about as
    many documents, and the word has no flag beyond those in `allow` (which may be 'all')."""
    allowed = [flag.lower().replace("-", " ").replace("_", " ").removesuffix("s") for flag in allow]
    allowed = ["debris" if flag == "debri" else flag for flag in allowed]
    for flag in allowed:
        if flag not in (*FLAGS, "all"):
            raise unknown("flag", flag, (*FLAGS, "all"))
    changed = scores.columns["q"] < q
    if len(job.shared_words(job.min_uses)) >= _FEWEST_PEERS:
        changed &= scores.columns["standing"] > deviations
    else:
        job.notes.append(
            "Too few words have enough uses to show the general drift, so q alone decides."
        )
    barred = np.zeros(len(changed), bool)
    for flag, flagged in scores.detail.items():
        if flag not in allowed and "all" not in allowed:
            barred |= flagged
    if held := int((changed & barred).sum()):
        job.remark(
            f"{held:,} more pass the test, but are flagged as names, numerals or the like. To "
            "include them, add --set decision.allow=name,numeral or decision.allow=all."
        )
    return changed & ~barred


@part("kind", "rescoring")
def rescoring(
    job: Job, representation: object, scores: Scores, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """Whether a changed word changed in sense, phrase, word class, topic or style, and why.

    The word is scored again without a phrase's uses, within one word class, and against the
    passages around it.
    """
    from semasia.methods.discover.kinds import Inquiry
    from semasia.methods.discover.uses import Examiner

    kinds, reasons = np.full((2, len(job.words)), "", object)
    rows = np.flatnonzero((labels == 1) & ~np.isnan(scores.values))
    if len(rows):
        contexts = representation if isinstance(representation, ContextUses) else None
        examiner = Examiner(contexts or context_uses(job, DIM, WINDOW))
        cuts = scores.later if isinstance(scores, TimelineScores) else np.ones(len(job.words))
        samples = examiner.samples(job.words[rows], cuts[rows].astype(int))
        for row, uses in zip(rows, samples, strict=True):
            word, rescore = int(job.words[row]), None
            if isinstance(scores.detail, Rescores):
                positions, rescore = scores.detail.rescoring(word)
                uses = examiner.sample(positions, 1)
            inquiry = Inquiry(examiner, uses, word, scores.values[row], rescore)
            kinds[row], reasons[row] = inquiry.verdict()
    return {"kind": kinds, "kind_reason": reasons}


def describe_drift(job: Job, shifts: np.ndarray, q: np.ndarray, design: Design) -> None:
    """Record how much the typical word moved, and warn where time alone would not do that."""
    from scipy.spatial.distance import jensenshannon

    known = ~np.isnan(shifts)
    if not known.any():
        return
    common = job.corpus.counts[:, :_FUNCTION_WORDS]
    style = float(np.nan_to_num(jensenshannon(*(common + 0.5), base=2)))
    drift: dict[str, Any] = {
        "median_shift": float(np.median(shifts[known])),
        "share_differing": float((q[known] < 0.05).mean()) if design.testable else None,
        "style_distance": style,
        "words_tested": int(known.sum()),
        "unit": design.name,
        "units": [len(units.strata) for units in design.periods],
    }
    job.summary["drift"] = drift
    sentence = f"General drift: the typical word shifts by {max(np.median(shifts[known]), 0):.2f}"
    if design.testable:
        sentence += (
            f", and {drift['share_differing']:.0%} of {known.sum():,} words differ (q < .05)"
        )
    job.remark(sentence + ". A word is called changed only if it shifted much more.")
    if (
        style > _MOST_STYLE_BY_TIME
        and common.sum(axis=1).min() >= _WORDS_FOR_A_STYLE
        and not job.control
    ):
        job.notes.append(
            "The periods may be of different genres: even their commonest words have very "
            f"different frequencies (Jensen-Shannon distance {style:.2f}; texts of one genre stay "
            f"under {_MOST_STYLE_BY_TIME}). Words may then be listed for a difference of genre. "
            "Compare similar texts, or use --control."
        )


def list_arrivals(job: Job) -> None:
    """Record the words that only one period has, which is no change of meaning."""
    corpus, counts = job.corpus, job.corpus.counts
    sizes = counts.sum(axis=1)
    # Missing from a much smaller period means little, so five uses must have been due there.
    due = counts * (sizes[::-1] / sizes)[:, None]
    only = (counts >= job.min_uses) & (counts[::-1] == 0) & (due >= 5)
    candidates = np.concatenate([np.flatnonzero(of_period)[: 5 * _LISTED] for of_period in only])
    ordinary = candidates[~np.any(list(flag_words(corpus, candidates).values()), axis=0)]
    arrivals: dict[Literal["appeared", "vanished"], int] = {"appeared": 1, "vanished": 0}
    for key, number in arrivals.items():
        words = [corpus.vocabulary[word] for word in ordinary[only[number, ordinary]][:_LISTED]]
        job.summary[key] = {"count": int(only[number].sum()), "commonest": words}
        if words and not job.targeted:
            job.remark(
                f"{count(job.summary[key]['count'], 'word')} {key}, and so have no score: "
                f"{', '.join(words[:10])}{', ...' if len(words) > 10 else '.'}"
            )


def _describe_drift_over_time(
    job: Job, found: dict[str, np.ndarray], level: float, unit: str
) -> None:
    known = ~np.isnan(found["shift"])
    if not known.any():
        return
    typical, share = np.median(found["shift"][known]), (found["q"][known] < level).mean()
    job.summary["drift"] = {
        "median_shift": float(typical),
        "share_differing": float(share),
        "words_tested": int(known.sum()),
        "unit": unit,
    }
    job.remark(
        f"General drift: the typical word shifts by {max(typical, 0):.2f}, and {share:.0%} of "
        f"{known.sum():,} words have a change point (q < {level:g}). A word is called changed "
        "only if it shifted much more."
    )
