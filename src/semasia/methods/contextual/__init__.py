"""Methods on the use vectors of a pretrained encoder: `contextual`, APD, PRT and their kin.

recipes  the published systems
parts    the encoder, the measures and the decision by reference words

The distances themselves are in `statistics.distances`, which clustering methods use too.
"""

from semasia.methods.contextual import parts, recipes

__all__ = ["parts", "recipes"]
