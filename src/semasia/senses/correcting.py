"""Turns what people ask for (name, merge, split, move) into corrections that are tied to uses."""

from collections.abc import Iterable, Mapping
from itertools import chain, count

import numpy as np

from semasia.corpus.periods.quotations import undated_id
from semasia.reading.sense_tables import NO_SENSE, sense_name
from semasia.senses.corrections import CorrectedSense, WordCorrections
from semasia.senses.description import WordSenses
from semasia.support.errors import SemasiaError, some

_TYPICAL = 8  # uses by which a sense is recognised again


class Corrector:
    """Changes `corrections`, from which the senses that were `found` follow.

    Senses are named by id or by name, as they stand in `found`.
    """

    def __init__(self, word: str, found: WordSenses, corrections: WordCorrections) -> None:
        self._word, self._found, self._corrections = word, found, corrections
        self._rows = {use.casefold(): row for row, use in enumerate(found.uses.ids)}
        self._keys = {n: heading.key for n, heading in enumerate(found.headings) if heading.key}

    def name(self, sense: str, name: str) -> None:
        key, name = self._key(sense), " ".join(name.split())
        if name and (other := self._known(name)) not in (None, key, self._number(sense)):
            raise SemasiaError(
                f"'{name}' already stands for sense {self._id(other)} of '{self._word}'. Choose "
                "another name, or merge the two."
            )
        self._corrections.senses[key].name = name

    def merge(self, senses: Iterable[str]) -> None:
        """The first keeps its id, and its name if it has one."""
        key, *others = dict.fromkeys(map(self._key, senses))
        if not others:
            raise SemasiaError("Name two senses or more to merge, as in --merge 1,3.")
        kept = self._corrections.senses[key]
        for other in others:
            gone = self._corrections.senses.pop(other)
            kept.merged = [*kept.merged, other, *gone.merged]
            kept.name, kept.listed = kept.name or gone.name, [*kept.listed, *gone.listed]
            kept.uses, kept.typical = kept.uses | gone.uses, kept.typical | gone.typical
        self._keys = {n: key if own in others else own for n, own in self._keys.items()}

    def move(self, labels: Mapping[str, str]) -> None:
        """Give uses, by id, a sense that the word has, or '?' for none."""
        given = {sense for sense in labels.values() if sense_name(sense) not in NO_SENSE}
        if new := sorted(sense for sense in given if self._known(sense) is None):
            raise SemasiaError(f"'{self._word}' has no sense {some(new)}. Add one with --split.")
        self.label(labels)

    def split(self, labels: Mapping[str, str]) -> None:
        """Give uses, by id, a new sense."""
        for name in set(labels.values()):
            if sense_name(name) in NO_SENSE or self._known(name) is not None:
                raise SemasiaError(
                    f"'{name}' cannot name a new sense of '{self._word}'. Choose another name, or "
                    "move the uses to the sense that has it."
                )
        self.label(labels)

    def label(self, labels: Mapping[str, str], keep_senses: bool = True) -> None:
        """Give uses, by id, a sense; an unknown sense is a new one, and '?' is none.

        Without `keep_senses`, labels that name several senses, all new, replace the model's senses.
        """
        if missing := [use for use in labels if use.strip().casefold() not in self._rows]:
            raise SemasiaError(
                f"'{self._word}' has no use with the id {some(missing)}. Take the ids from the "
                "column `use` of `semasia senses`, for the same texts."
            )
        uses, corrections = self._found.uses, self._corrections
        rows = np.array([self._rows[use.strip().casefold()] for use in labels], int)
        given = set(map(sense_name, labels.values())) - NO_SENSE
        all_new = len(given) > 1 and all(self._number(sense) is None for sense in given)
        if given and (keep_senses or not all_new):
            for number in np.unique(uses.nearest[rows]).tolist():
                self._anchored(number)
        outdated = self._outdated_ids()
        for row, sense, wording in zip(rows, labels.values(), self._wordings(rows), strict=True):
            is_none = sense_name(sense) in NO_SENSE
            target = corrections.unclear if is_none else self._sense_for(sense).uses
            self._forget(uses.ids[row], *outdated.get(undated_id(uses.ids[row]), ()))
            target[uses.ids[row]] = wording
        for key, own in list(corrections.senses.items()):
            if own.added and not (own.uses or own.typical):
                del corrections.senses[key]

    def check_export(self, labels: Mapping[str, str], exported: Mapping[str, str]) -> None:
        """Refuse `labels` whose ids stood for other senses when the uses had those `exported`."""
        for sense in set(map(sense_name, labels.values())):
            then = (use.casefold() for use, own in exported.items() if sense_name(own) == sense)
            now = self._found.uses.nearest[[self._rows[use] for use in then if use in self._rows]]
            known = self._known(sense)
            if len(now) and np.mean([self._keys.get(n, n) == known for n in now.tolist()]) < 0.5:
                raise SemasiaError(
                    f"Sense {sense} of '{self._word}' is no longer what it was when this table was "
                    "exported. Export it again and copy your changes over, or give senses by name."
                )

    def _outdated_ids(self) -> dict[str, list[str]]:
        """Recorded ids that the corpus lacks, by the part that outlasts a corrected date."""
        outdated: dict[str, list[str]] = {}
        for use in chain.from_iterable(self._corrections.use_tables):
            if use.casefold() not in self._rows:
                outdated.setdefault(undated_id(use), []).append(use)
        return outdated

    def _forget(self, *ids: str) -> None:
        for uses in self._corrections.use_tables:
            for use in ids:
                uses.pop(use, None)

    def _number(self, sense: str) -> int | None:
        """The heading with this id, or else with this name."""
        for field in ("id", "name"):
            for number, heading in enumerate(self._found.headings):
                if (own := getattr(heading, field)) and sense_name(own) == sense_name(sense):
                    return number
        return None

    def _known(self, sense: str) -> int | str | None:
        """A corrected sense's key, or the number of a heading that has none yet."""
        if (number := self._number(sense)) is not None:
            return self._keys.get(number, number)
        named = self._corrections.senses.items()
        names = ((key, name) for key, own in named for name in (own.name or key, *own.merged))
        return next((key for key, name in names if sense_name(name) == sense_name(sense)), None)

    def _id(self, known: int | str | None) -> str | None:
        return self._found.headings[known].id if isinstance(known, int) else known

    def _key(self, sense: str) -> str:
        if (known := self._known(sense)) is None:
            ids = some((self._found.headings[n].id for n in self._found.shown()), 12)
            raise SemasiaError(f"'{self._word}' has no sense '{sense}'. Its senses are: {ids}.")
        return self._anchored(known) if isinstance(known, int) else known

    def _sense_for(self, sense: str) -> CorrectedSense:
        if self._known(sense) is not None:
            return self._corrections.senses[self._key(sense)]
        name = " ".join(sense.split())
        taken = {*self._corrections.senses, *(heading.id for heading in self._found.headings)}
        taken |= {other for own in self._corrections.senses.values() for other in own.merged}
        is_id = name.replace(".", "").isdecimal()
        key = name if is_id else next(n for n in map(str, count(1)) if n not in taken)
        added = self._corrections.senses[key] = CorrectedSense("" if is_id else name, added=True)
        return added

    def _anchored(self, number: int) -> str:
        """A heading's key among the corrections. A new one is tied to its most typical uses."""
        if self._keys.get(number) not in self._corrections.senses:
            heading, uses = self._found.headings[number], self._found.uses
            rows = np.flatnonzero(uses.clear & (uses.nearest == number))
            rows = rows[np.argsort(-uses.merit[rows], kind="stable")[:_TYPICAL]]
            typical = dict(zip((uses.ids[row] for row in rows), self._wordings(rows), strict=True))
            self._corrections.senses[heading.id] = CorrectedSense(
                listed=list(heading.listed), typical=typical
            )
            self._keys[number] = heading.id
        return self._keys[number]

    def _wordings(self, rows: np.ndarray) -> list[str]:
        parts = ((q.left, q.keyword, q.right) for q in self._found.quote(rows))
        return ["*".join(part.replace("*", "") for part in three) for three in parts]
