"""Methods that cluster a word's uses, or compare them pair by pair.

recipes        the published systems
substitutes    an encoder that gives each use as the words that could replace it
clusterings    the senses stage (with algorithms, blocks and scan)
measures       measures and decisions on the clusters
pair_measures  measures on the distances between single uses
"""

from semasia.methods.clustering import clusterings, measures, pair_measures, recipes, substitutes

__all__ = ["clusterings", "measures", "pair_measures", "recipes", "substitutes"]
