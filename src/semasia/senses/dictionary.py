"""Matches a word's uses to a dictionary's glosses and examples, and groups those that fit none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semasia.encoders.context import Context
from semasia.reading.dictionaries import Definition, headword_of
from semasia.reading.sense_tables import cut_example
from semasia.senses.inventory import Heading, Inventory
from semasia.senses.sample import Sample, memberships
from semasia.senses.sources import Source
from semasia.spaces.space import unit_rows

_MOST_EXAMPLES = 20  # of a sense
_FEWEST_USES = 4  # of a sense that the dictionary lacks
_NEIGHBOURS, _NEIGHBOURHOOD = 5, 0.06  # uses, or this share of them


class MatchSettings(NamedTuple):
    """What differs between kinds of use vectors."""

    gloss_share: float
    """Of a sense's direction; the rest is its examples'."""
    sharpness: float
    """The log odds that one unit of cosine with that direction is worth."""
    learning: float
    """The same for the cosine with the uses that have the sense so far."""
    least_fit: float
    """A neighbourhood of uses with a lower cosine fits no sense."""
    rivalry: float
    """How much it counts against them that other uses fit their best sense better."""


MATCHING = {
    "contexts": MatchSettings(0.5, 20, 12, 0.1, 0.75),
    "encoder": MatchSettings(0.55, 30, 12, 0.28, 0.75),
}
_COMMON = 0.5  # of a sense's fit to the word as a whole, which says little about any one use
_PER_EXAMPLE, _PER_RANK = 0.5, 1.0


def directions(source: Source, word: int, definitions: Sequence[Definition]) -> np.ndarray:
    """(2, senses, dimensions): where each gloss points, and where its examples lie."""
    headword = headword_of(definitions[0].word)[0]
    glosses, examples = source.glosses(word, [d.gloss or d.examples[0] for d in definitions])
    shown = [definition.examples[:_MOST_EXAMPLES] for definition in definitions]
    if contexts := [Context(*cut_example(headword, text)) for texts in shown for text in texts]:
        owners = np.repeat(np.arange(len(shown)), list(map(len, shown)))
        sums = (owners == np.arange(len(shown))[:, None]) @ source.examples(word, contexts)
        examples = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), examples)
    return np.stack([glosses, examples])


def matched(
    induced: Inventory,
    definitions: Sequence[Definition],
    glosses_and_examples: np.ndarray,
    settings: MatchSettings,
) -> Inventory:
    """The dictionary's senses, and after them those of the `induced` that it lacks."""
    sample, shares = induced.sample, [settings.gloss_share, 1 - settings.gloss_share]
    senses = np.tensordot(shares, glosses_and_examples, 1).astype(np.float32)
    odds = settings.sharpness * sample.vectors @ senses.T
    constants = np.array([_prior(d) for d in definitions]) - _COMMON * odds.mean(axis=0)
    odds += constants
    described = np.column_stack([settings.sharpness * senses, constants])
    headings = [Heading(d.sense, "dictionary", d.gloss, listed=(d.sense,)) for d in definitions]
    beliefs, lack = softmax(odds, axis=1), _lack(sample, senses, settings)

    new = memberships(induced.beliefs.argmax(axis=1)) * (lack > 0)[:, None]
    new = new[:, [len(set(sample.texts[uses > 0])) >= _FEWEST_USES for uses in new.T]]
    for number, uses in enumerate(new.T > 0, start=1):
        # As likely as the listed sense that they come nearest, so that likeness to each other
        # decides which uses join them.
        described = np.vstack([described, described[odds[uses].mean(axis=0).argmax()]])
        headings.append(Heading(f"new-{number}"))
    beliefs = np.hstack([beliefs * ~new.any(axis=1, keepdims=True), new]).astype(np.float32)
    groups = np.arange(len(headings))
    inventory = Inventory(sample, headings, groups, beliefs, settings.learning, described=described)
    return replace(inventory.settled(new.any(axis=1)), lack=float(np.sort(lack)[-_FEWEST_USES:][0]))


def _prior(definition: Definition) -> float:
    """Dictionaries give more examples of commoner senses, and WordNet lists them first."""
    return _PER_EXAMPLE * np.log1p(len(definition.examples)) - _PER_RANK * np.log1p(definition.rank)


def _lack(sample: Sample, senses: np.ndarray, settings: MatchSettings) -> np.ndarray:
    """How badly each use fits. It is judged with its neighbours, since one use is mostly noise."""
    size = max(_NEIGHBOURS, int(_NEIGHBOURHOOD * len(sample)))
    nearest = np.argsort(-sample.cosines, axis=1)[:, :size]
    fits = unit_rows(sample.vectors[nearest].sum(axis=1)) @ senses.T
    own, rivals = fits.max(axis=1), fits.max(axis=0)[fits.argmax(axis=1)]
    return settings.least_fit - own + settings.rivalry * (rivals - own)
