"""The one runner: a plan and a corpus in, a table of scores and labels out.

The stages run in order: screen, `represent` (space or encoder, postprocess, alignment, senses), the
measure, the decision, the kind of each change, and last confirm.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from semasia.corpus.periods.aside import without_copies, without_names
from semasia.corpus.periods.selection import Chronology
from semasia.corpus.periods.split import SplitCorpus, shuffle_dates
from semasia.corpus.periods.targets import with_targets
from semasia.engine.job import OK, Job, Measure, Outcome, Scores
from semasia.engine.plan import Plan, SecondPlan
from semasia.engine.recipe import REPRESENTING
from semasia.engine.rows import choose_rows, tabulate
from semasia.engine.screening import with_screened_out
from semasia.engine.timeline import begin_timeline, with_full_periods
from semasia.results.table import reading_order
from semasia.support.errors import SemasiaError, count, some
from semasia.support.hashing import digest


def run(
    plan: Plan,
    corpus: SplitCorpus | Chronology,
    targets: Sequence[str] | None = None,
    *,
    shuffle_check: bool = False,
    **options: Any,
) -> Outcome:
    """Score the targets, or else every word with enough uses. `options` are fields of `Job`.

    Two periods give a comparison, and a `Chronology` gives a timeline.
    """
    if isinstance(corpus, Chronology):
        plan, options["chronology"], corpus = plan.for_timeline(), corpus, corpus.corpus
    elif targets is not None:
        corpus = with_targets(corpus, targets, options.setdefault("notes", []))
    plan.check()
    if plan.screen and targets is None:
        outcome = _screen(plan, plan.screen, corpus, options)
    else:
        outcome = _score(plan, corpus, targets, options)
    if shuffle_check:
        outcome = _check_shuffled(replace(plan, confirm=None), outcome, targets)
    return _confirm(plan.confirm, outcome) if plan.confirm else outcome


def _score(
    plan: Plan, corpus: SplitCorpus, targets: Sequence[str] | None, options: dict[str, Any]
) -> Outcome:
    floors = plan.run["min_uses"], plan.run["vocabulary_min_uses"]
    job = Job(corpus, np.empty(0, int), targets is not None, *floors, **options)
    job = set_aside(plan, replace(job, recipe=plan.name, settings=plan.settings))
    job, rows = choose_rows(job, targets)
    if job.chronology:
        begin_timeline(job, job.chronology, plan.steps["measure"].part.over_time)

    representation, scores, labels = None, None, np.empty(0)
    if len(job.words):
        # BLAS sums in another order on more threads, which would change the last digits.
        with threadpool_limits(1, "blas"):
            representation, scores, labels = (_follow if job.chronology else _compare)(plan, job)
            if "kind" in plan.steps:
                kinds = plan.steps["kind"](job, representation, scores, labels)
                scores = replace(scores, columns=scores.columns | kinds)
    blank = dict.fromkeys(["kind", "kind_reason"] * ("kind" in plan.steps), np.empty(0, object))
    table, ids = tabulate(job, rows, scores or Scores(np.empty(0), columns=blank), labels)
    _note_gaps(plan, job, table)
    return Outcome(table, ids, job, representation, scores)


def set_aside(plan: Plan, job: Job) -> Job:
    """The job without the uses in copies and the uses as names, if the plan asks for that."""
    if job.corpus.marked_words:  # the source has chosen its uses
        return job
    whole = (replace(p, aside=p.aside[:0]) if len(p.aside) else p for p in job.corpus.periods)
    corpus = replace(job.corpus, periods=tuple(whole))
    if plan.run["copies"] == "once":
        corpus, job.summary["copies"] = without_copies(corpus, job.notes.append, job.remark)
    if plan.run["names"] == "aside":
        corpus = without_names(corpus, plan.run["min_uses"])
    chronology = job.chronology and replace(job.chronology, corpus=corpus)
    return replace(job, corpus=corpus, chronology=chronology)


def represent(plan: Plan, job: Job) -> Any:
    """What the stages before the measure make of the corpus."""
    representation = None
    for stage, step in plan.steps.items():
        if stage in ("space", "encoder"):
            representation = step(job)
        elif stage in REPRESENTING:
            representation = step(job, representation)
    return representation


def _compare(plan: Plan, job: Job) -> tuple[Any, Scores, np.ndarray]:
    """Two periods: the measure, averaged over the seeds, and then the decision."""
    seeded = [replace(job, seed=job.seed + offset) for offset in range(plan.run["seeds"])]
    representations = [represent(plan, one) for one in seeded]
    step = plan.steps["measure"]

    def measure(words: np.ndarray) -> Scores:
        pairs = zip(seeded, representations, strict=True)
        first, *others = (_checked(step(*pair, words), words, step.name) for pair in pairs)
        if not others:
            return first
        values = np.stack([scores.values for scores in (first, *others)])
        columns = {**first.columns, "seed_sd": values.std(axis=0, ddof=1)}
        return replace(first, values=values.mean(axis=0), columns=columns)

    scores = measure(job.words)
    return representations[0], scores, _decide(plan, job, scores, measure)


def _follow(plan: Plan, job: Job) -> tuple[Any, Scores, np.ndarray]:
    """Many periods: the measure's form over time, and then the decision unless it decides."""
    step = plan.steps["measure"]
    over_time = step.part.over_time
    assert job.chronology
    assert over_time
    representation = represent(
        plan, with_full_periods(job) if over_time.needs_full_periods else job
    )
    step.check_input(representation)
    scores = over_time.function(job, representation, job.words, **step.settings)
    if over_time.decides:
        return representation, scores, scores.labels

    def no_other_words(_: np.ndarray) -> Scores:
        raise SemasiaError("This decision does not work on a timeline. Use decision=stands-out.")

    # Decisions are written for two periods.
    halved = replace(job, corpus=job.chronology.halves)
    return representation, scores, _decide(plan, halved, scores, no_other_words)


def _decide(plan: Plan, job: Job, scores: Scores, measure: Measure) -> np.ndarray:
    if "decision" not in plan.steps:
        return np.full(len(job.words), np.nan)
    return np.asarray(plan.steps["decision"](job, scores, measure), float)


def _checked(given: Any, words: np.ndarray, name: str) -> Scores:
    """A user's measure may give a plain list."""
    scores = given if isinstance(given, Scores) else Scores(given)
    values = np.asarray(scores.values, float)
    if values.shape != words.shape:
        raise SemasiaError(
            f"The measure {name} gave {count(values.size, 'score')} for "
            f"{count(len(words), 'word')}. Return one for each word, and NaN where there is none."
        )
    return replace(scores, values=values)


def _note_gaps(plan: Plan, job: Job, table: pl.DataFrame) -> None:
    scored = table.filter(pl.col("status") == OK)
    if job.targeted and scored.height < table.height:
        gaps = (
            f"{word} ({why})" for word, why in table[scored.height :, ["word", "status"]].rows()
        )
        job.notes.append(
            f"No score for {count(table.height - scored.height, 'target')}: {some(gaps)}."
        )
    relative = "decision" in plan.steps and job.targeted and not job.summary.get("untested")
    if relative and scored.height and scored["changed"].null_count() == scored.height:
        job.notes.append(
            f"{plan.name} labels a word by comparing it with the other targets, and there are too "
            "few. List more, or add --set decision=mean-plus-sd --set decision.over=vocabulary."
        )


def _leading(outcome: Outcome, size: int) -> list[str]:
    ranked = outcome.table[reading_order(outcome.table)].drop_nulls("score")
    return ranked["word"].head(size).to_list()


def _screen(plan: Plan, stage: SecondPlan, corpus: SplitCorpus, options: dict[str, Any]) -> Outcome:
    """Score, as targets, only the words that lead the list of a quicker recipe."""
    first = _score(
        stage.plan, corpus, None, {k: options[k] for k in ("seed", "jobs") if k in options}
    )
    options.setdefault("notes", []).extend(first.job.notes)
    second = _score(plan, corpus, _leading(first, stage.words), options)
    return with_screened_out(second, first)


def _check_shuffled(plan: Plan, outcome: Outcome, targets: Sequence[str] | None) -> Outcome:
    """Repeat the run with the documents dealt at random; adds the column `shuffled_score`."""
    job = outcome.job
    shuffled = shuffle_dates(job.corpus, job.seed, job.unit)
    try:
        null = run(
            plan,
            shuffled,
            targets,
            seed=job.seed,
            jobs=job.jobs,
            control=job.control,
            unit=job.unit,
        ).table
    except SemasiaError as error:
        job.notes.append(f"The run with shuffled dates failed, so there is no noise floor: {error}")
        return outcome
    scores = null["score"].drop_nulls()
    if scores.is_empty():
        job.notes.append("With dates shuffled no word could be scored, so there is no noise floor.")
        return outcome
    highest = scores.to_numpy().max()
    found = job.summary["shuffle_check"] = {
        "scored": len(scores),
        "changed": int(null["changed"].sum()),
        "share_p_under_05": (null["p"] < 0.05).mean(),
        "median_score": scores.median(),
        "score_95th_percentile": scores.quantile(0.95),
        "highest_score": highest,
        "real_scores_above_highest": int((outcome.table["score"] > highest).sum()),
    }
    job.remark(
        f"With dates shuffled, {found['changed']:,} of {count(len(scores), 'word')} are called "
        f"changed, and the highest score is {highest:.3g}. With the real dates, "
        f"{found['real_scores_above_highest']:,} score above that."
    )
    return _with_columns(outcome, null.select("word", shuffled_score="score"))


def _confirm(stage: SecondPlan, outcome: Outcome) -> Outcome:
    """Score the first words again; adds the columns `confirm_score` and `confirm_changed`."""
    job, plan = outcome.job, stage.plan
    if not (words := _leading(outcome, stage.words)):
        return outcome
    second = run(plan, job.corpus, words, seed=job.seed, jobs=job.jobs)
    job.notes.extend(second.job.notes)
    made_by = [plan.settings, second.job.revisions]
    job.revisions["confirm"] = f"{plan.name}({stage.words},{digest(made_by)[:8]})"
    agreed = int(second.table["changed"].sum())
    job.summary["confirm"] = {
        "words": len(words),
        "changed": agreed,
        "settings": plan.settings,
        **second.job.revisions,
    }
    job.remark(
        f"The recipe {plan.name} scored the first {count(len(words), 'word')} again and calls "
        f"{agreed:,} changed. They were selected for differing in these same texts, so this is a "
        "second opinion and no independent test; the order, labels, p and q are still the first "
        "recipe's."
    )
    columns = second.table.select("word", confirm_score="score", confirm_changed="changed")
    return _with_columns(outcome, columns)


def _with_columns(outcome: Outcome, columns: pl.DataFrame) -> Outcome:
    return outcome._replace(
        table=outcome.table.join(columns, "word", "left", maintain_order="left")
    )
