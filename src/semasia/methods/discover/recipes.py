"""The default recipe."""

from semasia.engine.recipe import Part, Recipe

RECIPES = {
    "discover": Recipe(
        summary="The default: every word tested, with interval, p and q; needs no model.",
        space=Part("contexts"),
        measure=Part("shift"),
        decision=Part("stands-out"),
        kind=Part("rescoring"),
        run={"min_uses": 20, "copies": "once", "names": "aside"},
        cites=(
            "semasia's own. Use vectors follow Schütze (1998), Automatic Word Sense "
            "Discrimination; q follows Benjamini & Hochberg (1995)"
        ),
    ),
}
