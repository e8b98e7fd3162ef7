"""How far to trust a tree: the distances that it keeps, resamples, and single clouds."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from manyvars.methods import cloud
from manyvars.methods._clustering import validity
from manyvars.methods._shared.rows import blocks
from manyvars.methods.distances.space import PLAIN, Space
from manyvars.methods.hclust.tree import cut, grow

CLOUD_ROWS = 400
STABILITY_ROWS = 1_000


def cophenetic_correlation(space: Space, points: np.ndarray, tree: np.ndarray) -> float:
    """The correlation, over all pairs, of the distance with the height at which the two merge.

    SciPy's `cophenet` stores both for every pair. Here the sums are gathered a block at a time:
    in the dendrogram's order, two leaves merge at the highest link between neighbours on the way.
    """
    n, (order, links, pairs) = len(points), _leaves(tree)
    mean = np.average(tree[:, 2], weights=pairs)
    points, links = points[order], links - mean
    total = squares = products = 0.0
    for rows in blocks(n - 1, max(16, 2**17 // n)):
        distances = space.between(points[:-1][rows], points[rows.start + 1 :])
        size, onward = len(distances), links[rows.start :]
        earlier = np.tri(size, k=-1, dtype=bool)
        distances[:, :size][earlier] = 0
        within = np.maximum.accumulate(np.where(earlier, -mean, onward[:size]), axis=1)
        beyond = np.maximum.outer(within[:, -1], np.maximum.accumulate(onward[size:]))
        products += np.einsum("ij,ij", distances[:, :size], within)
        products += np.einsum("ij,ij", distances[:, size:], beyond)
        total, squares = total + distances.sum(), squares + np.vdot(distances, distances)
    spread = (squares - total**2 / pairs.sum()) * (pairs @ (tree[:, 2] - mean) ** 2)
    return float(products / np.sqrt(spread)) if spread > 0 else np.nan


def _leaves(tree: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leaves' order, the height at which each joins the next, and the pairs in each merge."""
    n, children = len(tree) + 1, tree[:, :2].astype(int)
    order, last = hierarchy.leaves_list(tree), list(range(n))
    for right in children[:, 1].tolist():
        last.append(last[right])
    links = np.empty(n)
    links[np.take(last, children[:, 0])] = tree[:, 2]
    return order, links[order[:-1]], np.r_[np.ones(n), tree[:, 3]][children].prod(axis=1)


def stability(
    space: Space, points: np.ndarray, labels: np.ndarray, k: int, linkage: str, seed: int
) -> np.ndarray:
    """Each cluster's mean Jaccard overlap with its best match in a resample, as in `clusterboot`.

    A cluster that no resample reaches gets NaN.
    """
    rng, found = np.random.default_rng(seed), []
    space, points = space.stored(points[: validity.CHECK_ROWS])
    for _ in range(validity.RESAMPLES):
        drawn = np.unique(rng.integers(len(points), size=min(len(points), STABILITY_ROWS)))
        again = np.arange(len(drawn))
        if len(drawn) > k:
            again = cut(grow(space, points[drawn], linkage), k)
        found.append(validity.overlaps(labels[drawn], again, k))
    return np.ma.masked_invalid(found).mean(axis=0).filled(np.nan)


def against_clouds(
    space: Space, points: np.ndarray, k: int, linkage: str, seed: int, gap: bool
) -> cloud.Comparison:
    """Compare the share of the sum of squared distances that lies between k clusters."""
    # Among many columns no one category makes lumps, and clouds cut into them all would be slow.
    is_wide = space.nominal and points.shape[1] > 2 * cloud.MOST_DIMENSIONS
    if space.matrix is not None or is_wide:
        points = space.principal_coordinates(
            points, cloud.MOST_DIMENSIONS + 1 if is_wide else cloud.MOST_DIMENSIONS
        )
        space = PLAIN

    def share_between(points: np.ndarray) -> float:
        distances = space.pairs(points)
        member = np.eye(k)[cut(hierarchy.linkage(distances, linkage), k)]
        squares = squareform(distances**2, checks=False) @ member
        within = (squares * member).sum(axis=0) / member.sum(axis=0)
        return float(1 - within.sum() * len(points) / (squares.sum() or 1))

    return cloud.compare(points, share_between, seed, gap, space.nominal)
