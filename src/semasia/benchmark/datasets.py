"""A benchmark on disk: its texts, its gold and its language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from semasia.benchmark.gold import Answers, NoAnswers, read_answers
from semasia.benchmark.published import Task, task_of
from semasia.reading.formats import semeval, wug
from semasia.support.errors import SemasiaError, some

_LANGUAGES = {
    "en": "eng english",
    "de": "ger german",
    "sv": "swe swedish",
    "la": "lat latin",
    "it": "ita italian",
    "es": "spa spanish",
}
_LANG_OF = {name: code for code, names in _LANGUAGES.items() for name in (code, *names.split())}

_NAME = re.compile(r"(?:t|corpus[_-])([01])(?:[._-].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Dataset:
    name: str
    sources: tuple[Path, ...]
    gold: Answers
    lang: str | None
    task: Task | None
    """The shared task whose gold this is."""

    @property
    def targets(self) -> list[str]:
        return sorted({*(self.gold.labels or ()), *(self.gold.scores or ())})


def find_dataset(
    folder: Path, name: str, gold: Path | None, lang: str | None, periods: Sequence[str] | None
) -> Dataset:
    """The language is `lang`, or else that of a known gold, or else in the folder's name."""
    if not folder.is_dir():
        raise SemasiaError(f"There is no folder {folder}. Check the path.")
    whole = wug.matches(folder) or len(semeval.corpora(folder)) > 1
    sources = (folder,) if whole else corpora(folder)
    if not sources:
        raise SemasiaError(
            f"{folder} holds no texts in a benchmark's layout. Give a SemEval-2020 folder "
            "(corpus1/ and corpus2/, each with lemma/ or token/), a WUG folder "
            "(data/WORD/uses.csv), or DIACR-Ita's two corpora as T0.txt and T1.txt."
        )
    try:
        answers = read_answers(gold or folder, periods)
    except NoAnswers as error:
        if gold is None:
            raise SemasiaError(
                f"{folder} has no gold: no gold.txt, truth/, stats/, clusters/ or judgments. "
                "Name it with --gold."
            ) from error
        raise
    task = task_of(answers)
    named = [_LANG_OF.get(part) for part in re.findall("[a-z]+", folder.resolve().name.lower())]
    lang = lang or (task and task.lang) or next(filter(None, reversed(named)), None)
    return Dataset(name, sources, answers, lang, task)


def short_names(folders: Sequence[Path]) -> list[str]:
    """Each folder's name, with as many parents as it takes to tell them apart."""
    paths = [folder.resolve().parts for folder in folders]
    for depth in range(1, max(map(len, paths)) + 1):
        names = ["/".join(parts[-depth:]) for parts in paths]
        if len(set(names)) == len(names):
            return names
    return [f"{parts[-1]} ({number})" for number, parts in enumerate(paths, start=1)]


def corpora(folder: Path) -> tuple[Path, ...]:
    """The earlier and the later corpus, or nothing if the folder is not of this layout.

    They are files or folders named T0 and T1, or corpus_0 and corpus_1 as in the trial data,
    here or in `vertical/`.
    """
    for place in (folder / "vertical", folder):
        named = [(_NAME.fullmatch(path.name), path) for path in sorted(place.glob("*"))]
        periods = [[path for match, path in named if match and match[1] == n] for n in "01"]
        if not all(periods):
            continue
        for found in periods:
            if len(found) > 1:
                raise SemasiaError(
                    f"{place} has several corpora for one period: {some(p.name for p in found)}. "
                    "Keep one, or move the two to use into a folder named vertical."
                )
        return periods[0][0], periods[1][0]
    return ()
