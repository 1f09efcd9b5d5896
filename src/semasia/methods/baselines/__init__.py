"""Methods on a word's own counts: its frequency and its parts of speech."""

from semasia.methods.baselines import measures, recipes

__all__ = ["measures", "recipes"]
