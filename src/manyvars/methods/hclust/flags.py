"""What to check in a tree."""

from collections.abc import Iterator

import numpy as np

from manyvars.messages import Flag, Setting
from manyvars.methods._clustering import validity
from manyvars.methods.distances import Space
from manyvars.methods.hclust import tree as trees

CHAINED = 0.9  # the largest cluster's share of the rows
MOVED = 0.02  # the share of the rows whose cluster may depend on how ties are broken
_TIED = 1e-13  # relative to the tree's height
_MOST_RETRIES, _RETRIES_TIMES_ROWS = 20, 6_000


def of_tree(
    space: Space, points: np.ndarray, tree: np.ndarray, labels: np.ndarray, linkage: str
) -> Iterator[Flag]:
    """Flag chaining, a linkage that does not suit the distance, and clusters that hang on ties."""
    largest = np.bincount(labels).max() / len(labels)
    if largest >= CHAINED and linkage != "ward":
        better = "ward" if space.metric == "euclidean" or linkage == "complete" else "complete"
        yield Flag(
            "chaining",
            f"One cluster holds {largest:.0%} of the rows: {linkage} linkage has set a few remote "
            "rows apart and left the rest together. For more even groups, try ",
            Setting("linkage", better),
            ".",
        )
    if linkage == "ward" and space.metric != "euclidean":
        yield Flag(
            "ward_not_euclidean",
            "Ward's method minimises a sum of squares only if the distances are Euclidean, which "
            "these need not be. See whether the clusters hold with ",
            Setting("linkage", "average"),
            ".",
        )
    moved = _moved_by_ties(space, points, tree, labels, linkage)
    if moved > MOVED:
        yield Flag(
            "ties",
            "Some distances are tied, so the tree depends on the order of the rows, as it does in "
            f"R. With the ties broken otherwise, {moved:.0%} of the rows changed cluster.",
        )


def _moved_by_ties(
    space: Space, points: np.ndarray, tree: np.ndarray, labels: np.ndarray, linkage: str
) -> float:
    """The largest share of the rows that change cluster when ties are broken otherwise."""
    if len(points) <= trees.FEW_ROWS:
        space, points = space.stored(points)
        tied = trees.has_ties(space, points)
    else:
        heights = tree[tree[:, 2] > 0, 2]
        tied = bool((np.diff(heights) <= _TIED * heights[-1]).any())
    if not tied:
        return 0.0
    rng, k, moved = np.random.default_rng(0), int(labels.max()) + 1, []
    for _ in range(np.clip(_RETRIES_TIMES_ROWS // len(points), 1, _MOST_RETRIES)):
        order = rng.permutation(len(points))
        again = trees.cut(trees.grow(space, points[order], linkage), k)
        both = validity.crossed(labels[order], again, k)
        moved.append(1 - min(both.max(axis=0).sum(), both.max(axis=1).sum()) / len(points))
    return max(moved)
