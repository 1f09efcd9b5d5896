"""The six systems of the static-versus-contextual study (You 2021)."""

from semasia.methods.study import recipes, spaces

__all__ = ["recipes", "spaces"]
