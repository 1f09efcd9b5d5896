"""Makes a word's inventory follow people's corrections."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from semasia.senses.corrections import CorrectedSense
from semasia.senses.inventory import Heading, Inventory

Vectors = Mapping[str, np.ndarray]
"""By the id of a corrected sense, a row for each of its recorded uses."""

_VOTES = 3  # typical uses in a group, by which a corrected sense claims it
_PER_VOTE = 0.05  # of cosine
_FEWEST_TO_TEACH = 3  # fewer uses that people moved to a known sense are exceptions
# What a use that people labelled weighs, in uses that the model did; less if its sense has few.
_WEIGHT, _LIGHT = 2.0, 0.3


def relearned(
    inventory: Inventory, senses: Mapping[str, CorrectedSense], typical: Vectors, labelled: Vectors
) -> Inventory:
    """A corrected sense takes the groups that hold its `typical` uses, so that renaming and merging
    move no use. Its `labelled` uses start a group of their own, which competes for the others."""
    claims = _claims(inventory, senses, typical)
    for group, key in _taken_over(inventory, claims, senses, labelled).items():
        claims[group] = [key]
    kept = np.array([len(keys) <= 1 for keys in claims])
    owners: list[str | int] = [
        claims[g][0] if claims[g] else g for g in np.flatnonzero(kept).tolist()
    ]
    seeds = [(key, rows, 1.0) for key, rows in typical.items() if len(rows) and key not in owners]
    placed = {*owners, *(key for key, _, _ in seeds)}
    for key, rows in labelled.items():
        if len(rows) >= (_FEWEST_TO_TEACH if key in placed else 1):
            seeds.append((key, rows, _WEIGHT if len(rows) >= _FEWEST_TO_TEACH else _LIGHT))
    owners += [key for key, _, _ in seeds]

    order = list(dict.fromkeys([*owners, *senses]))
    headings = _headings(inventory, order, senses, claims)
    changed = replace(inventory, headings=headings, owners=np.array(list(map(order.index, owners))))
    return _with_seeds(changed, kept, seeds) if seeds else changed


def _nearest(inventory: Inventory, vectors: np.ndarray) -> np.ndarray:
    undated = replace(inventory, dated=False)
    return undated.odds(np.zeros(len(vectors), int), vectors).argmax(axis=1)


def _claims(
    inventory: Inventory, senses: Mapping[str, CorrectedSense], typical: Vectors
) -> list[list[str]]:
    """For each group, the corrected senses that it would belong to."""
    claims: list[list[str]] = [[] for _ in inventory.owners]
    for key, sense in senses.items():
        # A sense that was typed into the file has nothing to go by but its id.
        ids = sense.listed or [key] * (not sense.typical and not sense.added)
        is_named = [h.id in ids and (h.listed or not sense.listed) for h in inventory.headings]
        groups = np.flatnonzero([bool(named) for named in is_named])
        if len(typical[key]):
            votes = np.bincount(_nearest(inventory, typical[key]), minlength=len(claims))
            unlisted = np.array([not (h.listed and len(groups)) for h in inventory.headings])
            enough = votes >= min(_VOTES, len(typical[key]))
            groups = np.union1d(groups, np.flatnonzero(enough & unlisted))
        for group in groups:
            claims[group].append(key)
    return claims


def _taken_over(
    inventory: Inventory,
    claims: list[list[str]],
    senses: Mapping[str, CorrectedSense],
    labelled: Vectors,
) -> dict[int, str]:
    """The model's groups that people never confirmed, and whose uses they gave to senses of their
    own. Each goes to the sense that its other uses are most like."""
    voters: dict[int, dict[str, int]] = {}
    for key, rows in labelled.items():
        if senses[key].added and len(rows):
            for group, uses in Counter(_nearest(inventory, rows).tolist()).items():
                voters.setdefault(group, {})[key] = uses
    taken = {}
    for group, votes in voters.items():
        if not (claims[group] or inventory.headings[group].listed):
            fits = {key: inventory.fits(labelled[key])[:, group].mean() for key in votes}
            taken[group] = max(votes, key=lambda key: fits[key] + _PER_VOTE * votes[key])
    return taken


def _headings(
    inventory: Inventory,
    order: list[str | int],
    senses: Mapping[str, CorrectedSense],
    claims: list[list[str]],
) -> list[Heading]:
    listed = {heading.id for heading in inventory.headings if heading.listed}
    merged = {name for sense in senses.values() for name in sense.merged}
    taken = {*senses, *merged, *(heading.id for heading in inventory.headings)}
    free = (number for number in map(str, count(1)) if number not in taken)
    headings = []
    for owner in order:
        if isinstance(owner, int):
            own = inventory.headings[owner]
            is_taken = (own.id in senses or own.id in merged) and not own.listed
            headings.append(own._replace(id=next(free)) if is_taken else own)
            continue
        sense = senses[owner]
        parts = [
            h
            for h, keys in zip(inventory.headings, claims, strict=True)
            if owner in keys and h.listed
        ]
        ids = tuple(part.id for part in parts)
        name = owner if owner in ids or not (ids or owner in listed) else (*ids, next(free))[0]
        origin = "dictionary" if parts else "people" if sense.added else "model"
        gloss = "; ".join(part.gloss for part in parts)
        headings.append(Heading(name, origin, gloss, sense.name, ids, owner, bool(sense.merged)))  # type: ignore[arg-type]
    return headings


def _with_seeds(
    inventory: Inventory, kept: np.ndarray, seeds: list[tuple[str, np.ndarray, float]]
) -> Inventory:
    vectors = np.concatenate([rows for _, rows, _ in seeds])
    sizes, drawn = [len(rows) for _, rows, _ in seeds], len(inventory.sample)
    beliefs = np.zeros((drawn + len(vectors), kept.sum() + len(seeds)), np.float32)
    beliefs[:drawn, : kept.sum()] = inventory.beliefs[:, kept]
    weights = np.diag([weight for _, _, weight in seeds])
    beliefs[drawn:, kept.sum() :] = np.repeat(weights, sizes, axis=0)
    described = inventory.described
    if described is not None:
        before = replace(inventory, owners=np.arange(len(kept)))
        nearest = [np.bincount(_nearest(before, rows)).argmax() for _, rows, _ in seeds]
        described = np.vstack([described[kept], described[nearest]])
    sample = inventory.sample.extended(vectors, np.full(len(vectors), -1))
    inventory = replace(inventory, sample=sample, beliefs=beliefs, described=described)
    return inventory.settled(np.arange(len(beliefs)) >= drawn)
