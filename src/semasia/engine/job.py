"""What the runner hands to the parts of a recipe, and what they hand back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypedDict, TypeVar, runtime_checkable

import numpy as np
import polars as pl

from semasia.corpus.periods.selection import Chronology
from semasia.corpus.periods.split import SplitCorpus, comparable

Detail = TypeVar("Detail")

OK = "ok"
TOO_RARE = "too rare"


class Summary(TypedDict, total=False):
    """What a run finds about the corpus as a whole. It is saved as JSON with the result."""

    periods: list[dict[str, Any]]
    remarks: list[str]
    """Sentences that are printed with the table."""
    copies: list[dict[str, Any]]
    """Per period, the words and the documents that were set aside as copies."""
    threshold: float
    reference_words: int
    """How many words the threshold was taken from."""
    untested: bool
    """True if the decision could label no word, and has said why."""
    test: str
    """A timeline's test for change points."""
    drift: dict[str, Any]
    appeared: dict[str, Any]
    vanished: dict[str, Any]
    study_sgns: dict[str, Any]
    shuffle_check: dict[str, Any]
    confirm: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Job:
    """One run of one recipe."""

    corpus: SplitCorpus
    words: np.ndarray
    """Ids of the words to score; each has enough uses."""
    targeted: bool = True
    """False where `words` is the whole shared vocabulary."""
    min_uses: int = 1
    vocabulary_min_uses: int = 1
    """The same for words that the user did not name; never below `min_uses`."""
    seed: int = 0
    jobs: int = 1
    control: str | None = None
    """A column of the periods' documents within whose values to compare."""
    unit: str | None = None
    """A column of the periods' documents whose values are the independent units."""
    chronology: Chronology | None = None
    """The periods of a timeline, the empty ones too; None in a comparison of two."""
    recipe: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those of all stages, named as `--set` takes them."""
    notes: list[str] = field(default_factory=list)
    """Warnings for the user, as whole sentences."""
    summary: Summary = field(default_factory=lambda: Summary())
    revisions: dict[str, str] = field(default_factory=dict)
    """What the settings alone do not pin, such as a model's revision."""

    def shared_words(self, min_uses: int = 1) -> np.ndarray:
        """Ids of all words with at least so many uses in every period."""
        return np.flatnonzero(self.corpus.use_counts.min(axis=0) >= max(min_uses, 1))

    def comparable_words(self, min_uses: int = 1) -> np.ndarray:
        """Ids of all words with so many uses both before and after the end of some period.

        With two periods these are the shared words.
        """
        return np.flatnonzero(comparable(self.corpus.use_counts, min_uses))

    def remark(self, sentence: str) -> None:
        """Tell the user something about the result that is no warning."""
        if sentence not in self.summary.setdefault("remarks", []):
            self.summary["remarks"].append(sentence)


@dataclass(frozen=True, eq=False)
class Scores(Generic[Detail]):
    """A measure's answer, in the order of the words it was asked about."""

    values: np.ndarray
    """Higher is more change; NaN where there is no score."""
    reason: str | Sequence[str] = TOO_RARE
    """Why a value is NaN: one reason for all, or one entry per word."""
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    """More columns for the table, such as `low`, `high`, `p` and `q`."""
    detail: Detail = None  # type: ignore[assignment]
    """Whatever the decision needs beyond these, such as cluster counts."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TimelineScores(Scores[Detail]):
    """A measure's answer over many periods. Periods are those of `job.corpus`."""

    later: np.ndarray
    """The first period after each word's change point; NaN without a score."""
    paths: np.ndarray
    """Shaped (words, 3, periods): the position, and the two ends of its interval."""
    labels: np.ndarray | None = None
    """From a measure whose own test decides."""


Measure = Callable[[np.ndarray], Scores]
"""The recipe's measure, ready to score any words; decisions call it for reference words."""


class Outcome(NamedTuple):
    """A finished run."""

    table: pl.DataFrame
    ids: np.ndarray
    """The vocabulary id of each row of the table, or -1."""
    job: Job
    representation: Any
    """That of the first seed; None if nothing could be scored or the recipe has none."""
    scores: Scores | None = None
    """The measure's answer for `job.words`; None if nothing could be scored."""

    def by_row(self, values: np.ndarray) -> np.ndarray:
        """Values that are given for `job.words`, for each row of the table."""
        return for_ids(self.ids, self.job.words, values)


def for_ids(ids: np.ndarray, words: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The `values` of sorted `words` in the order of `ids`; NaN or None for other ids."""
    known, shape = np.isin(ids, words), (len(ids), *values.shape[1:])
    found = np.full(shape, np.nan) if values.dtype.kind in "fiub" else np.full(shape, None, object)
    found[known] = values[np.searchsorted(words, ids[known])]
    return found


@runtime_checkable
class HasNeighbours(Protocol):
    """A representation whose nearest neighbours are shown as evidence."""

    def neighbours(self, words: np.ndarray, count: int) -> Sequence[Sequence[Sequence[int]]]:
        """Word ids, nearest first, indexed by period and then by word."""


@runtime_checkable
class HasTellingUses(Protocol):
    """A representation that knows which uses show the difference best."""

    def telling(self, word: int, uses: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For the uses in each period, how typical they are of it as against the other."""


class Rescored(NamedTuple):
    """A word's score from some of its uses."""

    score: float
    """0 if they are too few."""
    shift: float
    holds: bool
    """Whether they still show a change."""


@runtime_checkable
class Rescores(Protocol):
    """The `detail` of a measure that can score a part of a word's uses again."""

    def rescoring(self, word: int) -> tuple[list[np.ndarray], Callable[[np.ndarray], Rescored]]:
        """The positions that were read in each period, and what a mask over all of them gives."""
