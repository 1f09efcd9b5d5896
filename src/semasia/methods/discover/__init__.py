"""`discover`, the default: every word tested against shuffled documents, with no model.

recipes   the choice of parts
parts     the space `contexts`, the measure `shift`, the decision `stands-out`, and `rescoring`
shift     how far a word's mean use moved beyond chance: the mathematics of the score
survey    that, with its permutation test, for every word
flags     reasons other than meaning for a high score: names, numerals, spelling
kinds     whether a change is one of sense, phrase, word class, topic or style; it draws on
          uses, phrases and word_classes
timeline  the same over many periods: change points, dates and paths
"""

from semasia.methods.discover import parts, recipes

__all__ = ["parts", "recipes"]
