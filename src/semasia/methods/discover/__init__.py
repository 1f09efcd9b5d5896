"""`discover`, the default: every word tested against shuffled documents, with no model.

recipes       the choice of parts
parts         the space `contexts`, the measure `shift`, the decision `stands-out`, and `rescoring`
shift         how far a word's mean use moved beyond chance
survey        that, with its permutation test, for every word; `conclude` makes the score of it
small_senses  a second test, for a small cluster of new uses
flags         reasons other than meaning for a high score: names, numerals, spelling
kinds         sense, phrase, word class, topic or style (with uses, phrases and word_classes)
timeline      the same over many periods: change points, dates and paths
"""

from semasia.methods.discover import parts, recipes

__all__ = ["parts", "recipes"]
