"""Parts: post-processing and alignment of static spaces."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from semasia.engine.job import Job
from semasia.engine.registry import Whole, part
from semasia.engine.word_vectors import (
    ALIGNED_SPACES,
    COUNT_SPACES,
    DENSE,
    SEPARATE_SPACES,
    SPARSE,
    Spaces,
)
from semasia.support.errors import SemasiaError


@part("postprocess", "components", takes=[DENSE], gives=SEPARATE_SPACES)
def components(
    job: Job, spaces: Spaces, *, remove: Whole = 1, alpha: Annotated[float, Meta(ge=-1, le=1)] = 0.0
) -> Spaces:
    """Rescale the principal axes by their eigenvalues to the `alpha`; `remove` the leading ones."""
    from semasia.spaces.alignment import similarity_order, without_top_components

    if remove >= spaces.periods[0].vectors.shape[1]:
        raise SemasiaError("postprocess.remove would leave nothing. Set it below space.dim.")
    return spaces.each(lambda space: without_top_components(similarity_order(space, alpha), remove))


@part("alignment", "procrustes", takes=[DENSE], gives=ALIGNED_SPACES)
def procrustes(job: Job, spaces: Spaces, *, centre: bool = True) -> Spaces:
    """The best rotation, after scaling vectors to length 1 and, with `centre`, centring them."""
    from semasia.spaces.alignment import procrustes

    first, *later = spaces.periods
    pairs = [procrustes(first, space, centre=centre) for space in later]
    return replace(spaces, periods=[pairs[0][0], *(pair[1] for pair in pairs)], aligned=True)


@part("alignment", "cca", takes=[DENSE], gives=ALIGNED_SPACES)
def cca(job: Job, spaces: Spaces) -> Spaces:
    """Canonical correlation, fitted on the shared words that are not targets."""
    from semasia.spaces.alignment import canonical

    *earlier, last = spaces.periods
    pairs = [canonical(space, last, exclude=job.words if job.targeted else ()) for space in earlier]
    return replace(spaces, periods=[*(pair[0] for pair in pairs), pairs[0][1]], aligned=True)


@part("alignment", "column-intersection", takes=[SPARSE], gives=COUNT_SPACES)
def column_intersection(job: Job, spaces: Spaces) -> Spaces:
    """Keep the context words that all periods have."""
    from semasia.spaces.alignment import intersect_columns

    return replace(spaces, periods=intersect_columns(*spaces.periods), aligned=True)
