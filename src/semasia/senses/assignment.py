"""Gives every use of a word a sense and a confidence, or marks it unclear."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from semasia.corpus.periods.quotations import undated_id, use_ids
from semasia.encoders.context import Context
from semasia.encoders.sampling import Uses
from semasia.reading.dictionaries import Definition
from semasia.reading.sense_tables import cut_example
from semasia.senses.corrections import WordCorrections
from semasia.senses.dictionary import MATCHING, directions, matched
from semasia.senses.induction import induce
from semasia.senses.inventory import CLEAR, Inventory
from semasia.senses.relearning import relearned
from semasia.senses.sources import Source
from semasia.support.hashing import generator

_FAR = 4.5  # deviations below a sense's usual fit
_LEAST_DEVIATION = 0.04
_SURE, _PLAIN = (0.1, 0.2), (0.5, 0.5)  # quantiles of a sense's fits, and of its margins


@dataclass(frozen=True, eq=False)
class Assignment:
    """The arrays have an entry for each use that was read, by period and then by position."""

    source: Source
    word: int
    inventory: Inventory
    periods: np.ndarray
    positions: np.ndarray
    rows: np.ndarray
    """The use's row in the inventory's sample, or -1."""
    nearest: np.ndarray
    """The likeliest of the inventory's headings."""
    confidence: np.ndarray
    clear: np.ndarray
    sure: np.ndarray
    """Clear even if its date were unknown, and not among the least typical of its sense."""
    plain: np.ndarray
    """More typical than most uses of its sense, so that it has that sense whatever its date."""
    merit: np.ndarray
    """Higher for a use that is central to its sense and far from the others."""
    by_people: np.ndarray
    unread: np.ndarray
    """How many of each period's uses have no entry."""
    missing: int = 0
    """How many of the uses that people labelled are not in the corpus."""

    def per_period(self, chosen: np.ndarray | None = None) -> list[np.ndarray]:
        """The positions of all uses, or of those that a mask has `chosen`."""
        chosen = np.ones(len(self.periods), bool) if chosen is None else chosen
        return [self.positions[chosen & (self.periods == n)] for n in range(len(self.unread))]

    @cached_property
    def ids(self) -> list[str]:
        """They are stable only if every use was read."""
        return use_ids(self.source.corpus.periods, self.per_period())


def assign(
    source: Source,
    word: int,
    drawn: Sequence[Uses],
    everywhere: Sequence[np.ndarray],
    *,
    read_all: bool = True,
    definitions: Sequence[Definition] = (),
    corrections: WordCorrections | None = None,
) -> Assignment:
    """Senses are found in the `drawn` sample. `everywhere` has all the word's positions."""
    random = generator("induction", source.seed, source.corpus.vocabulary[word])
    inventory = induce(source.sample(drawn), source.levels, source.settings, random)
    if definitions:
        described = directions(source, word, definitions)
        inventory = matched(inventory, definitions, described, MATCHING[source.basis])
    others = [np.setdiff1d(at, part.positions) for at, part in zip(everywhere, drawn, strict=True)]
    parts = source.at(word, others) if read_all else ()
    if not (corrections and corrections.bears_on_senses):
        return _judged(source, word, inventory, drawn, parts, everywhere)

    ids = use_ids(source.corpus.periods, everywhere)
    in_order = ((n, at) for n, of_period in enumerate(everywhere) for at in of_period.tolist())
    places = dict(zip(ids, in_order, strict=True))
    places |= _redated(places, corrections)
    vectors = _Recorded(source, word, drawn, places)
    typical = {key: vectors.of(sense.typical) for key, sense in corrections.senses.items()}
    labelled = {key: vectors.of(sense.uses) for key, sense in corrections.senses.items()}
    inventory = relearned(inventory, corrections.senses, typical, labelled)
    labels = dict.fromkeys(corrections.unclear, -1)
    for number, heading in enumerate(inventory.headings):
        if heading.key:
            labels |= dict.fromkeys(corrections.senses[heading.key].uses, number)
    given = {places[use]: sense for use, sense in labels.items() if use in places}
    found = _judged(source, word, inventory, drawn, parts, everywhere)
    return replace(_with_labels(found, given), missing=len(labels) - len(given))


def _redated(
    places: Mapping[str, tuple[int, int]], corrections: WordCorrections
) -> dict[str, tuple[int, int]]:
    """The places of the recorded uses that now have another date."""
    recorded = {use for uses in corrections.use_tables for use in uses}
    others = {undated_id(use): at for use, at in places.items() if use not in recorded}
    gone = sorted(recorded - places.keys())
    return {use: others.pop(undated_id(use)) for use in gone if undated_id(use) in others}


class _Recorded:
    """Vectors for the uses that corrections record; from the wording if the corpus lacks one."""

    def __init__(
        self,
        source: Source,
        word: int,
        drawn: Sequence[Uses],
        places: Mapping[str, tuple[int, int]],
    ) -> None:
        self._source, self._word, self._places, self._size = source, word, places, len(drawn)
        self._known = _by_place(enumerate(drawn))
        self._none = drawn[0].vectors[:0]

    def of(self, uses: Mapping[str, str]) -> np.ndarray:
        places = [self._places[use] for use in uses if use in self._places]
        new = [place for place in places if place not in self._known]
        asked = [np.array(sorted(at for p, at in new if p == n), int) for n in range(self._size)]
        self._known |= _by_place(self._source.at(self._word, asked))
        rows = [self._known[place][None] for place in places if place in self._known]
        spelling = self._source.corpus.vocabulary[self._word]
        gone = [text for use, text in uses.items() if text and use not in self._places]
        if contexts := [Context(*cut_example(spelling, text)) for text in gone]:
            rows.append(self._source.examples(self._word, contexts))
        return np.concatenate([self._none, *rows])


def _by_place(parts: Iterable[tuple[int, Uses]]) -> dict[tuple[int, int], np.ndarray]:
    return {(n, int(at)): row for n, uses in parts for at, row in zip(*uses, strict=True)}


def _judged(
    source: Source,
    word: int,
    inventory: Inventory,
    drawn: Sequence[Uses],
    others: Iterable[tuple[int, Uses]],
    everywhere: Sequence[np.ndarray],
) -> Assignment:
    """The `drawn` uses are the first of the inventory's sample."""
    size = sum(len(part.positions) for part in drawn)
    own = [array[:size] for array in _weighed(inventory, inventory.sample.periods, None)]
    parts = [[np.concatenate([part.positions for part in drawn]), *own]]
    parts += [[at, *_weighed(inventory, np.full(len(at), n), rows)] for n, (at, rows) in others]
    positions, periods, beliefs, dateless, fits = map(np.concatenate, zip(*parts, strict=True))
    uses, in_sample = np.arange(len(periods)), np.arange(len(periods)) < size
    private = np.pad(inventory.beliefs[:size].sum(axis=1) == 0, (0, len(uses) - size))
    members = (beliefs >= CLEAR) & (in_sample & ~private)[:, None]
    margin, sure, plain, typicality = _standing(dateless * ~private[:, None], fits, members)

    beliefs = np.where(plain[:, None], dateless, beliefs)
    nearest = beliefs.argmax(axis=1)
    confidence = (beliefs * typicality)[uses, nearest] * np.where(private, 0.5, 1)
    clear = confidence >= CLEAR
    arrays = {
        "periods": periods,
        "positions": positions,
        "rows": np.where(in_sample, uses, -1),
        "nearest": nearest,
        "confidence": confidence,
        "clear": clear,
        "sure": sure & clear & (nearest == dateless.argmax(axis=1)),
        "plain": plain & clear,
        "merit": fits[uses, nearest] + margin,
        "by_people": np.zeros(len(uses), bool),
    }
    order = np.lexsort((positions, periods))
    unread = list(map(len, everywhere)) - np.bincount(periods, minlength=len(everywhere))
    ordered: dict[str, Any] = {name: array[order] for name, array in arrays.items()}
    return Assignment(source, word, inventory, **ordered, unread=unread)


def _weighed(
    inventory: Inventory, periods: np.ndarray, vectors: np.ndarray | None
) -> list[np.ndarray]:
    """The periods and, per sense: the belief, that with dates left aside, and the best fit."""
    odds = (each.odds(periods, vectors) for each in (inventory, replace(inventory, dated=False)))
    fits, senses = inventory.fits(vectors), range(len(inventory.headings))
    best = np.stack([fits[:, inventory.owners == n].max(axis=1, initial=-1) for n in senses], 1)
    return [periods, *(inventory.by_sense(softmax(o, axis=1)) for o in odds), best]


def _standing(beliefs: np.ndarray, fits: np.ndarray, members: np.ndarray) -> list[np.ndarray]:
    """How uses compare with each sense's `members`; all three are shaped (uses, senses).

    Gives each use's lead over its second sense, whether it is sure and whether plain, and for
    each sense the chance that the use is not too far from it to have it.
    """
    is_likeliest = beliefs.argmax(axis=1)[:, None] == np.arange(fits.shape[1])
    fit = fits[is_likeliest]
    margin = fit - np.where(is_likeliest, 0, fits).max(axis=1, initial=0)
    (sure, plain), typicality = np.zeros((2, len(fit)), bool), np.ones(fits.shape)
    for sense in range(fits.shape[1]):
        here = beliefs[:, sense] >= CLEAR
        if (peers := members[:, sense] & here).sum() < 3:
            sure |= beliefs[:, sense] > 0.9
            continue
        for found, (by_fit, by_margin) in ((sure, _SURE), (plain, _PLAIN)):
            leads = margin >= np.quantile(margin[peers], by_margin * (fits.shape[1] > 1))
            found |= here & leads & (fit >= np.quantile(fit[peers], by_fit))
        usual = np.median(fit[peers])
        deviation = max(1.48 * np.median(np.abs(fit[peers] - usual)), _LEAST_DEVIATION)
        typicality[:, sense] = expit(2 * (_FAR + (fits[:, sense] - usual) / deviation))
    return [margin, sure, plain, typicality]


def _with_labels(found: Assignment, labels: Mapping[tuple[int, int], int]) -> Assignment:
    """People's labels stand whatever the model thinks; -1 is theirs for unclear."""
    places = zip(found.periods.tolist(), found.positions.tolist(), strict=True)
    given = np.array([labels.get(place, -2) for place in places])
    by_people, has_sense = given > -2, given >= 0
    flags: dict[str, Any] = {
        n: np.where(by_people, has_sense, getattr(found, n)) for n in ("clear", "sure", "plain")
    }
    return replace(
        found,
        nearest=np.where(has_sense, given, found.nearest),
        confidence=np.where(by_people, 1, found.confidence),
        by_people=by_people,
        **flags,
    )
