"""The systems of SemEval-2020 Task 1 and DIACR-Ita that need no vectors."""

from semasia.engine.recipe import Part, Recipe
from semasia.methods.citations import DIACR_ITA, SEMEVAL

RECIPES = {
    "freq-diff": Recipe(
        summary="Baseline: the difference in relative frequency.",
        measure=Part("frequency-difference"),
        decision=Part("mean-plus-sd", t=0.0),
        cites=SEMEVAL,
        departs="Calling a word changed above the targets' mean is our choice.",
    ),
    "majority": Recipe(
        summary="Baseline: every word is stable, and there is no ranking.",
        measure=Part("constant"),
        decision=Part("never"),
        cites=SEMEVAL,
    ),
}


DIACR = {
    "diacr-freq": Recipe(
        summary="Baseline: the difference in raw frequency.",
        measure=Part("frequency-difference", relative=False),
        decision=Part("mean-plus-sd", t=0.0),
        run={"vocabulary_min_uses": 30},
        cites=DIACR_ITA,
        departs="Raw counts are our reading; measure.relative=true gives shares.",
    ),
    "cic-nlp": Recipe(
        summary="Change in a word's parts of speech; needs a tagged corpus.",
        measure=Part("tag-profile"),
        decision=Part("top-share"),
        run={"vocabulary_min_uses": 30},
        cites="Angel et al. (2020), CIC-NLP at DIACR-Ita",
        departs="Shares of each word's four commonest tags are our choice.",
    ),
}
