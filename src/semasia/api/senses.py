"""`sense_uses`, `entries`, `dictionary_gaps` and `correct`: from a corpus to a dictionary entry."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from semasia.api.explain import Entry, entry_of, keep_corrected
from semasia.api.lookup import Dictionary, Found, Lookup
from semasia.api.read import Targets, list_targets
from semasia.api.results import holds_report, load
from semasia.engine.plan import make_plan
from semasia.engine.recipe import Recipe
from semasia.methods import find_recipe
from semasia.reading.sense_tables import read_corrected_uses
from semasia.results import folder
from semasia.results.record import Record
from semasia.senses.correcting import Corrector
from semasia.senses.corrections import Corrections, WordCorrections, editing
from semasia.senses.sense import QUOTATIONS
from semasia.support.errors import SemasiaError, some, warn
from semasia.support.executor import placed
from semasia.support.progress import progress

Words = str | Targets | None
File = str | PathLike[str] | None

_FEWEST_FOR_GAPS = 20
_GAPS = pl.Schema(
    {"word": pl.String, "lack": pl.Float64, "uses": pl.Int64, "unlisted_uses": pl.Int64}
    | dict.fromkeys(("unlisted", "quotation", "citation", "lost", "unattested"), pl.String)
)


def open_lookup(
    sources: Sequence[Any],
    *,
    dictionary: Dictionary = None,
    corrections: File = None,
    periods: str | Iterable[Any] | None = None,
    recipe: str | PathLike[str] | Recipe | None = None,
    settings: Mapping[str, Any] | None = None,
    layer: str | None = None,
    lang: str | None = None,
    keep_case: bool = False,
    seed: int = 0,
    **reading: Any,
) -> tuple[Lookup, Record | None]:
    """In texts, or in those of a result, which is returned too."""
    record = result_among(sources)
    if record is None:
        plan = make_plan(*find_recipe(recipe or "discover"), settings)
        plan.check(seed=seed)
        found = Lookup.in_texts(sources, periods, plan, (layer, lang, keep_case), seed, reading)
    else:
        where = reading.pop("where", None)
        own: dict[str, Any] = {"periods": periods, "set": settings, "layer": layer, "lang": lang}
        own["seed"] = seed
        own |= {"keep_case": keep_case, "recipe": recipe != record.recipe["name"] and recipe}
        if given := [f"--{k.replace('_', '-')}" for k, v in (own | reading).items() if v]:
            raise SemasiaError(
                f"A result has its own periods, recipe and way of reading. Leave out "
                f"{some(given)}, or give the texts in place of the result."
            )
        found = replace(Lookup.in_result(record, "A result does not hold every use"), where=where)
    file = Path(corrections) if corrections else found.file
    return replace(found, dictionary=dictionary, file=file), record


def result_among(sources: Sequence[Any]) -> Record | None:
    """The result, if that is what the only source is."""
    if len(sources) != 1:
        return None
    if isinstance(only := sources[0], str | PathLike):
        is_saved = folder.is_result(Path(only)) or folder.is_timeline(Path(only))
        return load(only) if is_saved else None
    return only if isinstance(only, Record) else None


def look_up(
    sources: Sequence[Any], words: Words, options: dict[str, Any], for_gaps: bool = False
) -> Iterable[Found]:
    """The words given; or else the dictionary's, or those of a result or of a WUG folder."""
    if (file := options.get("corrections")) and not Path(file).is_file():
        raise SemasiaError(f"There is no file {file}. Make it with `semasia correct`.")
    lookup, record = open_lookup(sources, **options)
    listed = lookup.finder.job.corpus.marked_words
    if words is not None:
        listed = list_targets([words] if isinstance(words, str) else words)
    elif lookup.dictionary and (for_gaps or not listed):
        least = _FEWEST_FOR_GAPS if for_gaps and not listed else 1
        if not (listed := lookup.headwords(least)):
            raise SemasiaError(
                f"No headword of the dictionary has {least} or more uses in the texts. Name words "
                "with --word, and the language with --lang so that inflected forms count."
            )
    elif record is not None:
        table = record.table if record.request["targeted"] else record.table.filter(changed=1)
        listed = table["word"].to_list()
    if not listed:
        raise SemasiaError("Which word? Name it with --word.")
    with progress("Finding senses", len(listed)) as bar:
        for found in lookup.each(listed, read_all=not for_gaps):
            yield found
            bar.update()


@placed
def sense_uses(
    *sources: Any, words: Words = None, jobs: int | None = None, **options: Any
) -> pl.DataFrame:
    """Every use of the words with its sense and a confidence, by word and then by date.

    The sources are texts, or one result or its folder. The options are the flags of
    `semasia senses`: `dictionary`, `corrections`, `recipe`, `periods`, `where` and so on.
    """
    return pl.concat(found.uses() for found in look_up(sources, words, options))


@placed
def entries(
    *sources: Any,
    words: Words = None,
    by: str | None = None,
    quotations: int = QUOTATIONS,
    jobs: int | None = None,
    **options: Any,
) -> list[Entry]:
    """Each word's senses with their shares and so many `quotations`, ready to print or export.

    `by` names a metadata field by which to break them down. The rest is as in `sense_uses`.
    """
    return [entry_of(found, by, quotations) for found in look_up(sources, words, options)]


@placed
def dictionary_gaps(
    *sources: Any,
    dictionary: str | PathLike[str],
    words: Words = None,
    jobs: int | None = None,
    **options: Any,
) -> pl.DataFrame:
    """A dictionary's headwords, by how surely the texts have a sense that it lacks.

    Its senses that the texts no longer have, or never had, are listed too. The rest is as in
    `sense_uses`.
    """
    if not dictionary:
        raise SemasiaError("Gaps are those of a dictionary. Name one with --dictionary.")
    rows = []
    for found in look_up(sources, words, {**options, "dictionary": dictionary}, for_gaps=True):
        senses = found.senses(quotations=2)
        if senses.lack is None:
            continue
        new = [sense for sense in senses.senses if sense.origin != "dictionary"]
        shown = next((q for sense in new for q in sense.typical), None)
        listed = (sense for sense in senses.senses if sense.origin == "dictionary")
        texts = (
            " | ".join(sense.title for sense in new),
            shown and shown.text,
            shown and shown.citation,
            ", ".join(s.id for s in listed if s.fate in ("lost", "shrank") and not s.uses[-1]),
            ", ".join(senses.unattested),
        )
        sizes = int(found.chosen.sum()), sum(sum(sense.uses) for sense in new)
        rows.append((found.word, senses.lack, *sizes, *(text or None for text in texts)))
    return pl.DataFrame(rows, _GAPS, orient="row").sort("lack", "word", descending=[True, False])


@placed
def correct(
    *sources: Any,
    word: str | None = None,
    names: Mapping[Any, str] | None = None,
    merge: Iterable[Iterable[Any]] = (),
    move: Mapping[str, Any] | None = None,
    split: Mapping[str, Iterable[str]] | None = None,
    labels: File = None,
    jobs: int | None = None,
    **options: Any,
) -> list[Entry]:
    """Record corrections, and return the entries that follow from them.

    `names` gives senses a name, and each item of `merge` lists senses that are one. `move` gives
    uses, by id, another sense, and `split` lists the uses of each new sense by its name. `labels`
    is a table of uses and their senses. With a result, they go to its folder; with texts, to the
    file that `corrections` names. The rest is as in `sense_uses`.
    """
    groups = [[str(sense) for sense in group] for group in _lists(merge)]
    moves = {use: "?" if sense is None else str(sense) for use, sense in (move or {}).items()}
    splits = {use: name for name, uses in (split or {}).items() for use in _lists([uses])[0]}
    by_hand = bool(names or groups or moves or splits)
    if not (by_hand or labels):
        raise SemasiaError("Nothing to correct. Give --name, --merge, --split, --move or --labels.")
    if by_hand and not word:
        raise SemasiaError("Which word? Name it with --word.")
    labelled, exported = read_corrected_uses(Path(labels), word) if labels else ({}, {})
    lookup, record = open_lookup(sources, **options)
    if lookup.file is None:
        raise SemasiaError(
            "Corrections need a file. Give a saved result, whose folder keeps them, or name one "
            "with --corrections."
        )
    words = list(dict.fromkeys([*labelled, *([word] if word and by_hand else [])]))
    with editing(lookup.file) as corrections:
        for typed in words:
            corrector = corrector_for(lookup, lookup.one(typed, corrections), corrections)
            corrector.check_export(labelled.get(typed, {}), exported.get(typed, {}))
            corrector.label(labelled.get(typed, {}), keep_senses=False)
            if typed != word:
                continue
            corrector.split(splits)
            corrector.move(moves)
            for group in groups:
                corrector.merge(group)
            for sense, name in (names or {}).items():
                corrector.name(str(sense), name)
    corrected = list(replace(lookup, where=None).each(words))
    if record is not None and not options.get("corrections"):
        for found in corrected:
            keep_corrected(record, found)
        if holds_report(lookup.file.parent):
            record.report(lookup.file.parent)  # type: ignore[attr-defined]
    return [entry_of(found) for found in corrected]


def corrector_for(lookup: Lookup, found: Found, corrections: Corrections) -> Corrector:
    """For senses that follow from these corrections, which it then changes."""
    word = found.word
    key = corrections.key(lookup.headword(lookup.locate([word])[0]))
    own = corrections.words.setdefault(key, WordCorrections())
    if name := lookup.dictionary_name:
        if own.dictionary not in ("", name):
            warn([f"'{word}' was corrected with {own.dictionary}, and now goes by {name}."])
        own.dictionary = name
    return Corrector(word, found.assigned, own)


def _lists(items: Iterable[Any]) -> list[list[Any]]:
    """
    >>> _lists(["1, 2", (3, 4)])
    [['1', '2'], [3, 4]]
    """
    items = [items] if isinstance(items, str) else list(items)
    split = (map(str.strip, str(i).split(",")) if isinstance(i, str | int) else i for i in items)
    return [[part for part in parts if part != ""] for parts in split]
