"""`meaning` and `meaning-fast`: comparisons with semasia's own word-in-context models.

recipes  the two recipes
parts    the encoder, the measure and the decision
score    the formula of the score
survey   intervals and p values, and the rounds in which a whole vocabulary is read

The models and their training are in `encoders`, from `adapters` on.
"""

from semasia.methods.meaning import parts, recipes

__all__ = ["parts", "recipes"]
