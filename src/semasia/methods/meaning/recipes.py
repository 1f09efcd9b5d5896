"""Recipes on the use vectors of a model that was trained to tell senses apart."""

from semasia.engine.recipe import Part, Recipe


def _with_model(model: str, summary: str) -> Recipe:
    return Recipe(
        summary=summary,
        encoder=Part("word-in-context", model=model),
        measure=Part("sense-distance"),
        decision=Part("new-senses"),
        kind=Part("rescoring"),
        run={"min_uses": 2, "vocabulary_min_uses": 50, "copies": "once", "names": "aside"},
        cites=(
            "semasia's own. The model is trained on SemCor, WordNet and the sense labels of Yuan "
            "et al. (2016), Semi-supervised Word Sense Disambiguation with Neural Models"
        ),
    )


RECIPES = {
    "meaning": _with_model(
        "meaning", "The most accurate: XLM-R, trained to tell a word's senses apart."
    ),
    "meaning-fast": _with_model(
        "meaning-fast", "The same with a smaller model, for whole vocabularies."
    ),
}
