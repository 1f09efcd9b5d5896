"""Recipes on the use vectors of a model that was trained to tell senses apart."""

from dataclasses import replace

from semasia.engine.recipe import Part, Recipe

_MEANING = Recipe(
    summary="The most accurate: XLM-R, trained to tell a word's senses apart.",
    screen=Part("discover", words=200),
    encoder=Part("word-in-context"),
    measure=Part("sense-distance"),
    decision=Part("significant-above"),
    kind=Part("rescoring"),
    run={"min_uses": 2, "vocabulary_min_uses": 50, "copies": "once", "names": "aside"},
    cites=(
        "semasia's own. The model is trained on SemCor, WordNet and the sense labels of Yuan et "
        "al. (2016), Semi-supervised Word Sense Disambiguation with Neural Models"
    ),
)

RECIPES = {
    "meaning": _MEANING,
    "meaning-fast": replace(
        _MEANING,
        summary="A smaller trained model, quick enough to read a whole vocabulary.",
        screen=None,
        encoder=Part("word-in-context", model="meaning-fast"),
    ),
}
