"""Shows a word's senses to a reader: context words, quotations and a map of the uses."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from semasia.corpus.periods.quotations import Quotation, quote, unseen
from semasia.encoders.sampling import Uses
from semasia.senses.history import fates
from semasia.senses.induction import induce
from semasia.senses.sample import Sample
from semasia.senses.sense import Fate, Sense, Senses, UseMap
from semasia.senses.sources import ContextSource, EncoderSource
from semasia.spaces.collocates import context_words
from semasia.support.hashing import generator

_LABELS = 8
_QUOTATIONS = 4  # of a sense, shared out among its periods
_MAPPED_USES = 100
_FEWEST_CONTEXT_WORDS = 5
_MOST_SEARCHED = 1_000  # uses per period, for the earliest of a sense

_FUNCTION_WORD = 0.002  # of the text


class WordSenses:
    """A word's sampled uses and the sense of each."""

    def __init__(
        self,
        source: ContextSource | EncoderSource,
        word: int,
        uses: Sequence[Uses],
        everywhere: Sequence[np.ndarray],
        rates: np.ndarray,
        cut: int = 1,
    ) -> None:
        """`everywhere` has all the word's positions per period; `rates` each word's frequency.

        `cut` is the first period after the word's change.
        """
        self._source, self._corpus, self._word = source, source.corpus, word
        self._everywhere, self._rates, self.cut = everywhere, rates, cut
        self._random = generator("induction", source.seed, self._corpus.vocabulary[word])
        self.positions = np.concatenate([part.positions for part in uses])
        self.sample = source.sample(uses)
        self.grouping = induce(self.sample, source.levels, source.settings, self._random)
        senses = np.arange(self.grouping.fits.shape[1])
        self.members = (self.grouping.labels[:, None] == senses) & self.grouping.clear[:, None]
        """(uses, senses), without the unclear uses."""
        pairs = [(p, part.positions) for p, part in zip(self._corpus.periods, uses, strict=True)]
        self._context_words = np.concatenate([context_words(*pair) for pair in pairs])
        self._documents = np.concatenate([period.document_of(at) for period, at in pairs])

    @cached_property
    def fates(self) -> list[Fate]:
        """What became of each sense."""
        clear, sample = self.grouping.clear, self.sample
        return fates(
            self.members[clear] * 1.0, sample.periods[clear], sample.texts[clear], self.cut
        )

    def senses(self) -> Senses:
        """As plain data."""
        in_period = self.sample.periods == np.arange(len(self._corpus.periods))[:, None]
        counts = in_period.astype(int) @ self.members
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        senses, quoted = [], set[str]()
        for sense, inside in enumerate(self.members.T):
            labels = self._labels(inside)
            typical = unseen(self._typical(sense, labels, shares[:, sense]), quoted)
            earliest = self._earliest(sense, shares[:, sense])
            senses.append(
                Sense(
                    labels=[self._corpus.vocabulary[word] for word in labels],
                    fate=self.fates[sense],
                    shares=shares[:, sense].round(4).tolist(),
                    uses=counts[:, sense].tolist(),
                    documents=[len(set(self._documents[inside & here])) for here in in_period],
                    typical=typical,
                    earliest=earliest,
                )
            )
        unclear = in_period.sum(axis=1) - counts.sum(axis=1)
        return Senses(senses, self._map(), self._source.basis, unclear.tolist())

    def uses_of(self, sense: int) -> list[np.ndarray]:
        """The positions of a sense's clear uses, per period."""
        inside, periods = self.members[:, sense], range(len(self._corpus.periods))
        return [self.positions[inside & (self.sample.periods == number)] for number in periods]

    def _labels(self, inside: np.ndarray) -> list[int]:
        outside = self.grouping.clear & ~inside
        texts = self.sample.texts
        ranked = label_words(self._context_words, inside, outside, texts, self._rates).tolist()
        spelled = self._corpus.vocabulary
        telling = (w for w in ranked if w != self._word and _is_readable(spelled[w]))
        return [word for word, _ in zip(telling, range(_LABELS), strict=False)]

    def _typical(self, sense: int, labels: list[int], shares: np.ndarray) -> list[Quotation]:
        """Central uses that show a label and enough context, from different documents."""
        merit = self.grouping.fits[:, sense] + self._margins(self.grouping.fits, sense)
        merit += 0.1 * np.isin(self._context_words, labels).any(axis=1)
        merit -= (self._context_words >= 0).sum(axis=1) < _FEWEST_CONTEXT_WORDS
        ranked = np.argsort(-merit, kind="stable")
        ranked = ranked[self.members[ranked, sense]]
        periods = self._established(sense, shares)
        if len(periods) > _QUOTATIONS:
            periods = periods[np.linspace(0, len(periods) - 1, _QUOTATIONS).round().astype(int)]
        found = []
        for period in periods:
            here = ranked[self.sample.periods[ranked] == period]
            here = here[np.sort(np.unique(self._documents[here], return_index=True)[1])]
            chosen = self.positions[here[: min(3, _QUOTATIONS // len(periods))]]
            found += quote(self._corpus.periods[period], np.sort(chosen))
        return found

    def _established(self, sense: int, shares: np.ndarray) -> np.ndarray:
        """The periods that have the sense, less those with only stray uses of one that moved."""
        moved = self.fates[sense] in ("gained", "lost")
        return np.flatnonzero(shares > moved * shares.max() / 10)

    def _earliest(self, sense: int, shares: np.ndarray) -> Quotation | None:
        fits, inside = self.grouping.fits, self.members[:, sense]
        least_fit = np.quantile(fits[inside, sense], 0.1)
        least_margin = np.quantile(self._margins(fits[inside], sense), 0.3)

        def are_clear(found: np.ndarray) -> np.ndarray:
            plain = (found[:, sense] >= least_fit) & (self._margins(found, sense) >= least_margin)
            return plain | (found.shape[1] == 1)

        for number in self._established(sense, shares):
            period = self._corpus.periods[number]
            dated = period.documents["earliest"].is_not_null().to_numpy()
            here = self.sample.periods == number
            found = self.positions[here & inside & are_clear(fits)]
            found = found[dated[period.document_of(found)]]
            if not len(found):
                continue
            others = self._everywhere[number]
            others = others[(others < found.min()) & dated[period.document_of(others)]]
            others = np.setdiff1d(others, self.positions[here])[:_MOST_SEARCHED]
            if isinstance(self._source, ContextSource) and len(others):
                vectors = self._source.vectors(number, others)
                found = np.append(found, others[are_clear(vectors @ self.grouping.centres.T)])
            return quote(period, found.min(keepdims=True))[0]
        return None

    @staticmethod
    def _margins(fits: np.ndarray, sense: int) -> np.ndarray:
        return fits[:, sense] - np.delete(fits, sense, axis=1).max(axis=1, initial=0)

    def _map(self) -> UseMap:
        uses = np.sort(self._random.permutation(np.flatnonzero(self.grouping.clear))[:_MAPPED_USES])
        x, y = plane(self.sample, uses).astype(float).round(2).T.tolist()
        return UseMap(x, y, self.grouping.labels[uses].tolist(), self.sample.periods[uses].tolist())


def _is_readable(word: str) -> bool:
    """Not a number, and not a lone letter of an alphabet."""
    return any(map(str.isalpha, word)) and len(word.encode()) > (2 if len(word) == 1 else 1)


def label_words(
    around: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    texts: np.ndarray,
    rates: np.ndarray,
) -> np.ndarray:
    """Ids of the words that stand near the uses `inside` more than near those `outside`, and more
    than their `rates` in the corpus explain; strongest first. Each text counts once."""
    rows, places = np.nonzero((around >= 0) & inside[:, None])
    words = around[rows, places].astype(np.int64)
    ids, seen = np.unique(words, return_counts=True)
    attested = np.unique(
        np.unique(texts[rows] * len(rates) + words) % len(rates), return_counts=True
    )[1]
    there = np.sort(around[(around >= 0) & outside[:, None]])
    elsewhere = np.searchsorted(there, ids, "right") - np.searchsorted(there, ids)
    expected = len(words) * np.maximum(elsewhere / max(len(there), 1), rates[ids])
    strength = np.sqrt(attested) * np.log(seen / (expected + 0.5))
    strength[rates[ids] > _FUNCTION_WORD] /= 3
    fit = (attested >= 2) & (seen > 2 * expected)
    return ids[fit][np.argsort(-strength[fit], kind="stable")]


def plane(sample: Sample, uses: np.ndarray) -> np.ndarray:
    """Two principal coordinates within [-1, 1] for these uses.

    Each use is first blended with those like it, since most of a single vector is noise.
    """
    pulls = np.maximum(sample.cosines[uses], 0) ** 2
    pulls[np.arange(len(uses)), uses] = 0
    pulls /= np.maximum(pulls.sum(axis=1, keepdims=True), 1e-9)
    pulls[np.arange(len(uses)), uses] = 0.25
    pulls -= pulls.mean(axis=0)
    variances, axes = np.linalg.eigh(pulls @ sample.cosines @ pulls.T)
    points = (axes * np.sqrt(np.maximum(variances, 0)))[:, :-3:-1]
    points = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    return points / max(np.abs(points).max(), 1e-6)
