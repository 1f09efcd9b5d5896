"""Methods with one vector per word and period.

recipes     the published systems
counted     spaces from counts (with glove and dynamic)
trained     spaces from the word2vec kernel (with models, fasttext, gaussian and joint)
alignments  post-processing, and making the periods comparable
measures    the measures (with neighbourhood and profiles)
timeline    cosine distance over many periods
"""

from semasia.methods.static import alignments, counted, measures, recipes, trained

__all__ = ["alignments", "counted", "measures", "recipes", "trained"]
