"""The tree that R's `hclust` grows where distances are tied.

SciPy merges tied pairs in another order. Its tree is as valid, but on ratings or rounded
measurements it can differ from R's right up to the last merges.
"""

import numpy as np
from scipy.spatial.distance import num_obs_y


def linkage(distances: np.ndarray, method: str) -> np.ndarray:
    """Like SciPy's `linkage`, but of equally close pairs, the one with the earliest rows merges.

    A cluster is kept in the place of its first row. The condensed `distances` are overwritten.
    """
    if method == "ward":
        distances **= 2
    n = num_obs_y(distances)
    rows = np.arange(n)
    starts = rows * (2 * n - rows - 3) // 2 - 1  # the pair i < j is at starts[i] + j
    sizes, nodes, tree = np.ones(n), rows.copy(), np.empty((n - 1, 4))
    nearest, least = np.full(n, -1), np.full(n, np.inf)  # for each cluster, among the later ones
    active, stale = np.ones(n, bool), rows[:-1]
    for step in range(n - 1):
        for i, start in zip(stale.tolist(), starts[stale].tolist(), strict=True):
            later = distances[start + i + 1 : start + n]
            j = later.argmin()
            nearest[i], least[i] = i + 1 + j, later[j]
        a = int(least.argmin())
        b, height = int(nearest[a]), least[a]
        active[a] = active[b] = False
        others = active.nonzero()[0]
        to_a, to_b = _places(starts, others, a), _places(starts, others, b)
        size_a, size_b, from_a, from_b = sizes[a], sizes[b], distances[to_a], distances[to_b]
        # Lance and Williams's updates, in R's order of operations, since rounding settles ties.
        if method == "ward":
            size = sizes[others]
            merged = (size_a + size) * from_a + (size_b + size) * from_b - size * height
            merged /= size_a + size_b + size
        elif method == "average":
            merged = (size_a * from_a + size_b * from_b) / (size_a + size_b)
        else:
            merged = (np.maximum if method == "complete" else np.minimum)(from_a, from_b)
        distances[to_a] = merged
        distances[to_b] = distances[starts[a] + b] = least[b] = np.inf
        tree[step] = *sorted([nodes[a], nodes[b]]), height, size_a + size_b
        active[a], sizes[a], nodes[a], nearest[b] = True, size_a + size_b, n + step, -1
        stale = ((nearest[:b] == a) | (nearest[:b] == b)).nonzero()[0]
    heights = np.maximum.accumulate(tree[:, 2])  # rounding must not sink a parent
    tree[:, 2] = np.sqrt(heights) if method == "ward" else heights
    return tree


def _places(starts: np.ndarray, others: np.ndarray, row: int) -> np.ndarray:
    """Where the distances from a row to the others, which are sorted, lie in condensed form."""
    places, earlier = others + starts[row], others.searchsorted(row)
    places[:earlier] = starts[others[:earlier]] + row
    return places
