"""Tells the uses of a word that are names from the others."""

import numpy as np
import polars as pl

from semasia.corpus.periods.period import Period
from semasia.corpus.periods.quotations import surroundings

_NAME_TAG = r"(?i)^(PROPN|NE|NAM|NN?PS?|NP[0-9]+|NPR|SP|PM)$"
_COMMONEST = 200


def name_rule(period: Period) -> pl.Expr:
    """Whether a row of `surroundings` is a name; null if that does not show, as after a full stop.

    Where nouns are capitalised too, as in German, a name is a word that hardly ever follows an
    article. The articles are found as the common words that lead to capitals and not to each other.
    """
    capital = r"^\p{Lu}\p{Ll}"
    opens = pl.col("first") | pl.col("-1").str.contains(r"^[.:!?\"'\p{Pi}\p{Pf}\p{Ps}\p{Pd}]")
    written: pl.Expr = pl.when(~opens).then(pl.col("form").str.contains(capital))

    common = surroundings(period, np.sort(np.argsort(-period.counts, kind="stable")[:_COMMONEST]))
    common = common.filter(pl.col("form").str.contains(r"^\p{Ll}"))
    leads = common.group_by("word").agg(
        pl.col("form").unique(), capital=pl.col("1").str.contains(capital).mean()
    )
    if (leads["capital"] > 0.4).sum() >= 8:
        articles = leads.filter(pl.col("capital") > 0.4)["form"].explode()
        articles = articles.filter(
            ~articles.is_in(["von", "nach", "zu", "in", "bei", "aus", "und"])
        )
        known = pl.concat([articles, articles.str.to_titlecase()]).implode()
        attribute = pl.col("-1").str.contains(r"^\p{Ll}{3,}e[nmrs]?$")
        introduced = (pl.col("-1").is_in(known) | attribute).fill_null(False)
        written &= introduced.mean().over("word") < 0.12
    tagsets = (words.store.types.get("tag") for words in period.maps)
    if not any(tags is not None and tags.str.contains(_NAME_TAG).any() for tags in tagsets):
        return written  # the tags, if any, do not tell names from nouns in a way that we know
    return pl.coalesce(pl.col("tag").str.contains(_NAME_TAG), written)
