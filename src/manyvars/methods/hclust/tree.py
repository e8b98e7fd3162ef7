"""Growing and cutting a tree. A tree is SciPy's linkage matrix."""

import numpy as np
from scipy.cluster import hierarchy

from manyvars.methods.distances import Space
from manyvars.methods.hclust import ties, ward

MAX_ROWS = 10_000  # whose distances are stored
FEW_ROWS = 2_000  # with more points, the way through their distances sets the time
_PROBES = 200  # points that show which lie in the middle, and whether distances are tied


def grow_as_in_r(space: Space, points: np.ndarray, linkage: str) -> np.ndarray:
    """Grow the tree, breaking ties as R does if the distances can be stored."""
    if len(points) <= FEW_ROWS or (len(points) <= MAX_ROWS and has_ties(space, _probes(points))):
        return ties.linkage(space.pairs(points), linkage)
    return grow(space, points, linkage)


def grow(space: Space, points: np.ndarray, linkage: str) -> np.ndarray:
    """Merge the closest clusters until one is left, breaking ties in whatever way is quickest."""
    if len(points) <= FEW_ROWS:
        return hierarchy.linkage(space.pairs(points), linkage)
    if linkage == "ward" and space.metric == "euclidean":
        return ward.linkage(points)
    # SciPy reads the distances of early points fastest, and those of central points most often.
    order = space.between(_probes(points), points).sum(axis=0).argsort()
    tree = hierarchy.linkage(space.pairs(points[order]), linkage)
    nodes = np.r_[order, len(points) + np.arange(len(tree))]
    tree[:, :2] = np.sort(nodes[tree[:, :2].astype(int)], axis=1)
    return tree


def has_ties(space: Space, points: np.ndarray) -> bool:
    """Whether any two pairs of points are equally far apart."""
    return not np.diff(np.sort(space.pairs(points))).all()


def cut(tree: np.ndarray, k: int) -> np.ndarray:
    """Label the points by undoing the last k - 1 merges, even if their heights are tied."""
    n = len(tree) + 1
    tops = np.arange(2 * n - 1)
    tops[tree[: n - k, :2].astype(int)] = np.arange(n, 2 * n - k)[:, None]
    for _ in range(n.bit_length()):  # each round doubles the way climbed
        tops = tops[tops]
    return np.unique(tops[:n], return_inverse=True)[1]


def _probes(points: np.ndarray) -> np.ndarray:
    return points[:: 1 + len(points) // _PROBES]
