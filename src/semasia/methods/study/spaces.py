"""The two SGNS systems of the static-versus-contextual study (You 2021)."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Literal

import numpy as np

from semasia.corpus.periods.period import Text
from semasia.engine.job import Job
from semasia.engine.registry import Whole, part
from semasia.engine.word_vectors import ALIGNED_SPACES, Spaces, cached_space
from semasia.support.errors import SemasiaError
from semasia.support.executor import side_by_side

if TYPE_CHECKING:
    from semasia.spaces.space import Space

_DIMENSIONS = {"de": 300, "sv": 300}
_EPOCHS = {"en": 30}
_LEMMA_CUTS = {"en": (4, 4), "de": (39, 39), "sv": (42, 65)}
_WORDS_PER_CUT = 1_600_000
_LOWEST_LEMMA_CUT = 4
_RAW_CUT = 5


@part("space", "study-sgns", gives=ALIGNED_SPACES)
def study_sgns(
    job: Job,
    *,
    text: Literal["lemmas", "original"] = "lemmas",
    dim: Whole = 0,
    epochs: Whole = 0,
    min_count: Whole = 0,
) -> Spaces:
    """SGNS on lemmas or on raw text, aligned by Procrustes; a setting of 0 follows the study.

    On raw text a word's vector is the unweighted mean over its forms.
    """
    from semasia.spaces.alignment import procrustes
    from semasia.spaces.word2vec import Training, train

    words, lang = job.corpus, job.corpus.matching.lang or ""
    if text == "lemmas" and words.matching.layer != "lemma":
        raise SemasiaError(
            "This recipe reads lemmas, but the words are counted by form. Name the language "
            "with --lang or give a corpus that has lemmas, and leave out --layer form."
        )
    read = words if text == "lemmas" else words.with_layer("form")
    training = Training(
        dim=dim or _DIMENSIONS.get(lang, 100),
        epochs=epochs or _EPOCHS.get(lang, 5),
        window=10,
        negatives=5,
        subsample=0,
        min_count=1,
    )
    cuts = [
        min_count
        or (_lemma_cut(lang, number, len(period.text.ids)) if text == "lemmas" else _RAW_CUT)
        for number, period in enumerate(read.periods)
    ]
    job.summary["study_sgns"] = {"dim": training.dim, "epochs": training.epochs, "min_count": cuts}

    def space(number: int) -> "Space":
        period, cut = read.periods[number], cuts[number]
        thin = without_rare_words if text == "lemmas" else without_rare_sentences

        def build() -> "Space":
            kept = thin(period.text, period.counts < cut)
            label = f"Training {period.name}"
            size = len(read.vocabulary)
            return train([kept], size, training, job.seed, label=label, jobs=job.jobs).space

        key = [period.digest, text, cut, asdict(training), job.seed]
        return cached_space("study-sgns", key, build)

    first, *later = side_by_side(space, range(len(read.periods)), job.jobs)
    pairs = [procrustes(first, other, centre=True) for other in later]
    aligned = [pairs[0][0], *(pair[1] for pair in pairs)]
    if read is not words:
        layers = zip(aligned, read.periods, words.periods, strict=True)
        aligned = [mean_over_forms(s, raw.text.ids, lemmas.text.ids) for s, raw, lemmas in layers]
    return Spaces(aligned, words.counts, aligned=True)


def _lemma_cut(lang: str, period: int, size: int) -> int:
    """The study's own cut on corpora of its size, and one in proportion on smaller ones."""
    proportional = max(round(size / _WORDS_PER_CUT), _LOWEST_LEMMA_CUT)
    return (
        min(proportional, _LEMMA_CUTS[lang][min(period, 1)])
        if lang in _LEMMA_CUTS
        else proportional
    )


def without_rare_words(text: Text, rare: np.ndarray) -> Text:
    """The text less its `rare` words, and then less its sentences of under two words."""
    kept = ~rare[text.ids]
    lengths = _per_sentence(text, kept)
    return _select(text, kept, np.where(lengths >= 2, lengths, 0))


def without_rare_sentences(text: Text, rare: np.ndarray) -> Text:
    """The text less every sentence that holds a `rare` word."""
    clean = _per_sentence(text, rare[text.ids]) == 0
    return _select(text, np.ones(len(text.ids), bool), np.diff(text.sentences) * clean)


def _per_sentence(text: Text, flags: np.ndarray) -> np.ndarray:
    return np.add.reduceat(flags, text.sentences[:-1], dtype=np.int64)


def _select(text: Text, kept: np.ndarray, lengths: np.ndarray) -> Text:
    kept = kept & np.repeat(lengths > 0, np.diff(text.sentences))
    return Text(text.ids[kept], np.append(0, np.cumsum(lengths[lengths > 0])))


def mean_over_forms(space: "Space", forms: np.ndarray, lemmas: np.ndarray) -> "Space":
    """For each lemma, the mean vector of the forms that stand at its positions."""
    from scipy import sparse

    from semasia.corpus.arrays import SLICE
    from semasia.spaces.space import Space

    parts = (slice(start, start + SLICE) for start in range(0, len(forms), SLICE))
    pairs = [np.unique(lemmas[part].astype(np.int64) << 32 | forms[part]) for part in parts]
    lemma, form = np.divmod(np.unique(np.concatenate(pairs)), 1 << 32)
    rows = space.rows(form)
    ids, which, sizes = np.unique(lemma[rows >= 0], return_inverse=True, return_counts=True)
    shares = (1 / sizes[which], (which, rows[rows >= 0]))
    means = sparse.csr_array(shares, (len(ids), len(space.ids)), np.float32) @ space.vectors
    return Space(ids.astype(np.int32), means)
