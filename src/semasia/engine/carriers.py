"""Which words carry a gained or lost sense in the period where its own word lacks it."""

from collections.abc import Sequence

import numpy as np

from semasia.engine.context_uses import ContextUses

_CARRIERS = 4
_LEAST_LIKENESS = 0.3


def carriers(
    contexts: ContextUses, word: int, uses: Sequence[np.ndarray], period: int, beside: Sequence[str]
) -> list[str]:
    """The words whose contexts in `period` are most like these `uses` of the word, per period.

    A word that merely stands `beside` the sense, or has another grammar, could not replace it.
    """
    from semasia.spaces.space import unit_rows

    vectors = [contexts.vectors.use_vectors(number, at) for number, at in enumerate(uses)]
    sense = unit_rows(np.concatenate(vectors).mean(axis=0, keepdims=True))[0]
    means, roles = contexts.means[period], contexts.with_roles.roles
    likeness = unit_rows(means.vectors) @ sense
    grammar = np.zeros(len(means.ids))
    if word < len(roles):
        known = means.ids < len(roles)
        grammar[known] = roles[means.ids[known]] @ roles[word]
    ranked = np.argsort(-(likeness + 0.3 * grammar), kind="stable")[: 5 * _CARRIERS]
    fit = means.ids[ranked[likeness[ranked] >= _LEAST_LIKENESS]]
    spelled = (contexts.corpus.vocabulary[other] for other in fit if other != word)
    return [other for other in spelled if other not in beside][:_CARRIERS]
