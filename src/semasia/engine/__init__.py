"""The one pipeline behind `compare`, `timeline` and `bench`. In reading order:

recipe        a choice of parts and settings, as data
registry      the parts and recipes by name, and what each part takes and gives
plan          a recipe with the user's settings applied and checked
job           what a part is handed and what it hands back
runner        runs a plan's stages
screening     joins a quick run over all words and a thorough one over its first
rows          which words are listed, and the table of their scores
timeline      what a run over many periods adds: their description, and each word's path
word_vectors  the static representation: one space per period
use_vectors   the other representation: a vector per use, from an encoder or (context_uses) not
decisions     thresholds that any method can use
evidence      quotations, neighbours, collocates and senses for the leading words
carriers      the words that carry a gained or lost sense in the other period
record        the finished run as data to save
"""
