"""A word's senses as tables: a row for each use, or for each sense in each group of documents."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from semasia.senses.description import WordSenses
from semasia.senses.history import by_text, shares_with_intervals

USES = pl.Schema(
    dict.fromkeys(("word", "use", "date", "document", "sense", "gloss"), pl.String)
    | {"confidence": pl.Float64}
    | dict.fromkeys(("left", "keyword", "right", "source", "period"), pl.String)
    | dict.fromkeys(("nearest", "labelled_by"), pl.String)
)
BY_FIELD = pl.Schema(
    dict.fromkeys(("word", "field", "value", "sense", "gloss"), pl.String)
    | {"uses": pl.Int64}
    | dict.fromkeys(("share", "low", "high"), pl.Float64)
    | dict.fromkeys(("earliest", "earliest_document"), pl.String)
    | {"first": pl.Boolean}
)


def uses_table(
    word: str, found: WordSenses, titles: Mapping[str, str], rows: np.ndarray
) -> pl.DataFrame:
    """For these of the word's uses. `titles` has what each sense is called, by id."""
    uses, table = found.uses, []
    for row, q in zip(rows.tolist(), found.quote(rows), strict=True):
        nearest = found.headings[uses.nearest[row]].id
        sense = nearest if uses.clear[row] else None
        who = "people" if uses.by_people[row] else "model" if sense else None
        judged = sense, titles.get(sense or ""), round(float(uses.confidence[row]), 3)
        text = q.left, q.keyword, q.right, q.source or None, q.period
        table.append(
            (word, uses.ids[row], q.date or None, q.document, *judged, *text, nearest, who)
        )
    return pl.DataFrame(table, USES, orient="row")


def by_field(
    word: str,
    found: WordSenses,
    titles: Mapping[str, str],
    chosen: np.ndarray,
    field: str,
    values: pl.Series,
) -> pl.DataFrame:
    """Each sense's share and first sure use where the `values` of the uses' documents are alike.

    `first` marks where the sense is attested before anywhere else, or in the same year.
    """
    uses, shown, table = found.uses, found.shown(chosen), []
    counted, years = chosen & uses.clear, np.nan_to_num(found.years, nan=np.inf)
    sure = np.any([found.sure(number, chosen) for number in shown] or [counted], axis=0)
    firsts = {n: years[sure & (uses.nearest == n)].min(initial=np.inf) for n in shown}
    groups = pl.DataFrame({"value": values.cast(pl.String)}).with_row_index().filter(counted)
    groups = groups.group_by("value").agg("index").sort(pl.col("index").list.len(), "value")
    for value, members in groups.reverse().iter_rows():
        rows = np.array(members)
        counts = by_text(found.texts[rows], uses.nearest[rows], len(found.headings))
        shares = shares_with_intervals(counts).clip(0, 1).round(4)
        for number in shown:
            sense, dated = found.headings[number].id, (None, None, False)
            own = rows[sure[rows] & (uses.nearest[rows] == number) & np.isfinite(years[rows])]
            if len(own):
                (first,) = found.quote(own[[years[own].argmin()]])
                dated = first.date, first.document, years[own].min() == firsts[number]  # type: ignore[assignment]
            sized = int(counts[:, number].sum()), *shares[:, number].tolist()
            table.append(
                (word, field, value, sense, titles[sense], *sized, *dated[:2], bool(dated[2]))
            )
    return pl.DataFrame(table, BY_FIELD, orient="row")
