"""Pairs of rows, with their distance in the data and on the map."""

import numpy as np
import pandas as pd

from manyvars.methods._shared.rows import blocks
from manyvars.methods.distances import Space

MAX_PAIRS = 50_000  # a classical map's Shepard plot and stress use a sample of pairs beyond this


def table(
    space: Space, points: np.ndarray, coordinates: pd.DataFrame, sampled: bool, seed: int
) -> pd.DataFrame:
    """All pairs, or a sample that the order of the rows does not affect."""
    n, mapped = len(points), coordinates.to_numpy()
    if not sampled:
        (first, second), distances = np.triu_indices(n, 1), space.pairs(points)
    else:
        rng = np.random.default_rng(seed)
        order = np.lexsort(points.T) if space.is_plain else space.order(points)
        places = rng.integers(n, size=MAX_PAIRS)
        first, second = order[places], order[(places + rng.integers(1, n, size=MAX_PAIRS)) % n]
        parts = [space.paired(points[first[b]], points[second[b]]) for b in blocks(MAX_PAIRS, 512)]
        distances = np.hstack(parts)
    return pd.DataFrame(
        {
            "first": coordinates.index[first],
            "second": coordinates.index[second],
            "distance": distances,
            "map_distance": np.linalg.norm(mapped[first] - mapped[second], axis=1),
        }
    )
