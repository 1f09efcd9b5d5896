"""The default sense induction: many small groups of uses, merged while they are alike.

Likeness is measured against the corpus's ordinary words, so that a word may end with one sense.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from semasia.senses.history import differs_in_time
from semasia.senses.inventory import CLEAR, Inventory
from semasia.senses.sample import Sample, memberships
from semasia.spaces.space import unit_rows

_FEWEST_TEXTS = 3
_ONE_AUTHOR = 0.8
_ONE_FORM = 0.85
_USUAL_AGE_GAP = 0.15
_AGE_WEIGHT = 4.0


@dataclass(frozen=True, kw_only=True)
class InductionSettings:
    """What differs between kinds of use vectors."""

    groups: int
    neighbours: int
    alike: float
    """Two groups at least this alike are one sense."""
    age_allowance: float
    """How much more alike two senses may be if they belong to different times."""
    by_own_coherence: bool = False
    """Whether a word with unusually set contexts is held to its own standard of likeness."""
    contact_weight: float = 1.35
    """How much two groups gain in likeness if their uses are each other's neighbours."""
    form_bonus: float = 0.5
    """The same if they differ in inflection, which would explain why their vectors do."""
    fewest_uses: int = 5
    smallest_share: float = 0.03
    """With `fewest_uses`, the least that a sense must have of the sample."""
    sharpness: float
    """The log odds that one unit of cosine is worth."""


FOR_CONTEXTS = InductionSettings(
    groups=25, neighbours=10, alike=0.45, age_allowance=0.8, by_own_coherence=True, sharpness=15
)
FOR_ENCODERS = InductionSettings(
    groups=15, neighbours=15, alike=1.32, age_allowance=0.0, sharpness=40
)
FOR_TRAINED = replace(
    FOR_ENCODERS,
    groups=10,
    alike=0.975,
    age_allowance=0.15,
    contact_weight=0.5,
    form_bonus=0.0,
    fewest_uses=3,
    smallest_share=0.015,
)


class ReferenceLevels(NamedTuple):
    """What is usual for the corpus's ordinary words."""

    coherence: float
    shift: float

    @classmethod
    def of(cls, samples: list[Sample]) -> "ReferenceLevels":
        """The median coherence and the upper quartile of the shifts."""
        if not samples:
            return cls(1.0, np.inf)
        coherence = float(np.median([sample.coherence() for sample in samples]))
        shift = float(np.quantile([sample.shift() for sample in samples], 0.75))
        return cls(max(coherence, 0.01), shift)


def induce(
    sample: Sample,
    levels: ReferenceLevels,
    settings: InductionSettings,
    random: np.random.Generator,
) -> Inventory:
    """The word's senses, commonest first.

    Dates play no part unless the word's uses differ in time, beyond both chance and the drift of
    most words. Then they help to keep senses apart and to place doubtful uses.
    """
    labels = np.zeros(len(sample), int)
    dated = False
    if len(sample) >= 2 * settings.fewest_uses:
        dated = sample.shift() > levels.shift and differs_in_time(sample, random)
        labels = _merged(sample, _small_groups(sample, settings), levels, settings, dated)
    private = _private(sample, labels)
    if private.all():
        labels, private = np.zeros_like(labels), ~private

    members = memberships(labels[~private])
    beliefs = np.zeros((len(sample), members.shape[1]), np.float32)
    beliefs[~private] = members
    while True:
        beliefs = Inventory.of(sample, beliefs, settings.sharpness, dated).settled(private).beliefs
        clear = beliefs >= CLEAR
        sound = [_is_sense(sample, uses, settings) for uses in clear.T]
        if all(sound) or len(sound) == 1:
            break
        beliefs = np.delete(beliefs, np.where(sound, np.inf, clear.sum(axis=0)).argmin(), axis=1)
    beliefs = beliefs[:, np.argsort(-clear.sum(axis=0), kind="stable")]
    return Inventory.of(sample, beliefs, settings.sharpness, dated)


def _small_groups(sample: Sample, settings: InductionSettings) -> np.ndarray:
    """Average linkage, whose stray uses then join the nearest group of some size."""
    distances = squareform(np.maximum(1 - sample.cosines, 0).astype(float), checks=False)
    size = min(settings.groups, len(sample) // 4)
    labels = hierarchy.fcluster(hierarchy.linkage(distances, "average"), size, "maxclust")
    members = memberships(labels)
    members = members[
        :, members.sum(axis=0) >= min(settings.fewest_uses - 1, members.sum(axis=0).max())
    ]
    nearest = (sample.vectors @ unit_rows(members.T @ sample.vectors).T).argmax(axis=1)
    return np.where(members.any(axis=1), members.argmax(axis=1), nearest)


def _merged(
    sample: Sample,
    labels: np.ndarray,
    levels: ReferenceLevels,
    settings: InductionSettings,
    dated: bool,
) -> np.ndarray:
    members = memberships(labels)
    # Sums over pairs of groups, and over single groups, both of which add up as groups merge.
    tables = (sample.cosines_apart, sample.apart, _links(sample, settings.neighbours))
    between = np.stack([members.T @ table @ members for table in tables])
    forms = members.T @ memberships(sample.forms)
    halves = np.eye(2)[sample.late.astype(int)]
    ages = members.T @ (halves * len(sample) / 2 / np.maximum(halves.sum(axis=0), 1))

    usual = max(levels.coherence, sample.coherence() if settings.by_own_coherence else 0)
    while (size := members.shape[1]) > 1:
        cosines = between[0] / np.maximum(between[1], 1)
        likeness = cosines / usual + settings.contact_weight * _contact(between[2])
        shares = forms / forms.sum(axis=1, keepdims=True)
        by_form = np.minimum(shares[:, None], shares).sum(axis=2) <= 1 - _ONE_FORM
        likeness += settings.form_bonus * by_form
        ranking = likeness.copy()
        if dated:
            age = (ages[:, 1] + 1) / (ages.sum(axis=1) + 2)
            gaps = _AGE_WEIGHT * np.maximum(np.abs(age[:, None] - age) - _USUAL_AGE_GAP, 0)
            ranking -= gaps * ~by_form
            likeness = np.maximum(ranking, likeness - settings.age_allowance)
        ranking[(likeness < settings.alike) | np.eye(size, dtype=bool)] = -np.inf
        if np.isneginf(ranking.max()):
            break
        kept, gone = np.unravel_index(ranking.argmax(), ranking.shape)
        join = np.eye(size, dtype=np.float32)
        join[gone, kept] = 1
        join = np.delete(join, gone, axis=1)
        members, between = members @ join, join.T @ between @ join
        forms, ages = join.T @ forms, join.T @ ages
    return members.argmax(axis=1)


def _links(sample: Sample, neighbours: int) -> np.ndarray:
    """The graph that ties each use to its nearest uses from other texts."""
    count = max(2, min(neighbours, len(sample) // 6))
    cosines = sample.cosines_apart + 2 * sample.apart
    bar = np.partition(cosines, -count, axis=1)[:, [-count]]
    links = (cosines >= bar) * sample.apart
    return links + links.T


def _contact(links: np.ndarray) -> np.ndarray:
    """The links between two groups, as a share of what a random cut of the pair would sever."""
    ends = np.diag(links)[:, None] + links
    return links * (ends + ends.T) / np.maximum(ends * ends.T, 1e-9)


def _private(sample: Sample, labels: np.ndarray) -> np.ndarray:
    """The uses of groups that belong to one writer."""
    owned = [label for label in np.unique(labels) if _is_one_voice(sample, labels == label)]
    return np.isin(labels, owned)


def _is_one_voice(sample: Sample, uses: np.ndarray) -> bool:
    return np.unique(sample.authors[uses], return_counts=True)[1].max() >= _ONE_AUTHOR * uses.sum()


def _is_sense(sample: Sample, uses: np.ndarray, settings: InductionSettings) -> bool:
    return (
        uses.sum() >= max(settings.fewest_uses, settings.smallest_share * len(sample))
        and len(np.unique(sample.texts[uses])) >= _FEWEST_TEXTS
        and not _is_one_voice(sample, uses)
    )
