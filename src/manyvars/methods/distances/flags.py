"""Whether a distance suits the columns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag
from manyvars.methods._shared.wording import unit_flags
from manyvars.methods.distances.space import Space

MANY_ZEROS = 0.4  # their share of the cells
_FEWEST_MAXIMA = 6  # different ones among the columns. Ratings from 0 share theirs; species do not
_LOOKED_AT = 1_000  # rows


def of_distances(x: pd.DataFrame, space: Space) -> Iterator[Flag]:
    """Flag columns of unlike spread, and a table of abundances with many absences."""
    if space.metric not in ("euclidean", "manhattan"):
        return
    if not space.standardised:
        yield from unit_flags(x)
    values = x.iloc[:: 1 + len(x) // _LOOKED_AT].to_numpy(float)
    zeros, maxima = (values == 0).mean(), np.unique(values.max(axis=0))
    if zeros >= MANY_ZEROS and values.min() == 0 and len(maxima) >= _FEWEST_MAXIMA:
        yield Flag(
            "many_zeros",
            f"About {zeros:.0%} of the values are 0, and this distance takes two rows to be alike "
            "for what both lack. If the columns are abundances, as of species, use ca, or give mds "
            "or hclust a matrix of Bray–Curtis dissimilarities.",
        )
