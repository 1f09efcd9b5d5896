"""One table from a quick run over all words and a thorough one over the words that it chose."""

from dataclasses import replace

import polars as pl

from semasia.engine.job import OK, Outcome
from semasia.support.errors import count

SCREENED_OUT = "screened out"

_LEVEL = 0.05


def with_screened_out(thorough: Outcome, quick: Outcome) -> Outcome:
    """The thorough run's rows, and then a row without a score for each of the other words.

    The words were chosen in the very texts that then test them. So q is taken over all words, as
    if those screened out had failed the second test, and a changed word needs q under the level.
    """
    screen = quick.table.select("word", screen_score="score", screen_p="p")
    others = quick.table.join(thorough.table, "word", "anti", maintain_order="left")
    status = pl.when(pl.col("status") == OK).then(pl.lit(SCREENED_OUT)).otherwise("status")
    others = others.select("word", "count_1", "count_2", status=status).sort("word")
    table = pl.concat([thorough.table, others], how="diagonal")
    table = table.join(screen, "word", "left", maintain_order="left")
    job = replace(thorough.job, targeted=False, vocabulary_min_uses=quick.job.vocabulary_min_uses)
    if table["p"].count():
        table = _with_error_control(table)
    job.remark(
        f"{quick.job.recipe} screened {count(table.height, 'word')}, and the first "
        f"{thorough.table.height:,} were scored. To score more, raise --set screen.words=N."
    )
    return thorough._replace(
        table=table.drop("screen_p"), ids=job.corpus.vocabulary.ids(table["word"]), job=job
    )


def _with_error_control(table: pl.DataFrame) -> pl.DataFrame:
    """A word has two tries, one by each recipe, so each gets half of the error rate."""
    from scipy.stats import false_discovery_control

    tries = 1 + bool(table["screen_p"].count())
    p = table.select((tries * pl.min_horizontal("p", "screen_p")).clip(0, 1).fill_null(1))
    q = pl.Series(false_discovery_control(p.to_series().to_numpy())).round_sig_figs(8)
    scored, sure = pl.col("score").is_not_null(), pl.col("q") < _LEVEL
    table = table.with_columns(p=pl.when(scored).then(p.to_series()), q=pl.when(scored).then(q))
    kinds = (
        pl.when(sure).then(name).alias(name) for name in ("kind", "kind_reason") if name in table
    )
    return table.with_columns(*kinds, changed=pl.col("changed") * sure.cast(pl.Int8))
