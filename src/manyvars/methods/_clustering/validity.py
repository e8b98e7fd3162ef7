"""How well clusters are separated, and whether they come back in a resample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from manyvars.methods.cloud import few_valued
from manyvars.methods.distances import Space
from manyvars.methods.distances.matrices import ABOUT_ZERO

CHECK_ROWS = 2_000  # with more rows, silhouettes and stability come from a sample
RESAMPLES = 30
GAP_ROWS = 10_000  # the most in which to look for gaps
SCALED_ROWS = 1_000  # the most that are given coordinates, where rows are not plain numbers
CLEAR_DIP = 2.5  # a gap has under half the rows of either side, and so many standard errors fewer
_WINDOW = 0.3  # the stretch in which rows are counted, as a share of the way between two means
_ROWS_PER_DIMENSION = 10  # with fewer, the shape of the clusters is too uncertain to use


def silhouettes(
    space: Space, points: np.ndarray, partitions: Sequence[np.ndarray], order: np.ndarray, seed: int
) -> tuple[dict[int, pd.DataFrame], list[float]]:
    """The silhouettes of partitions into 1, 2, ... clusters.

    Returns, by k, a table of `cluster` and `silhouette` that is indexed by position; and the mean
    for each partition. Many points are stood in for by an equal sample from each cluster, drawn
    from `order`.
    """
    sampled = len(order) > CHECK_ROWS
    tables: dict[int, pd.DataFrame] = {}
    drawn, means = order, [np.nan]
    for k, labels in enumerate(partitions[1:], 2):
        if sampled:
            rng, ordered = np.random.default_rng(seed), labels[order]
            members = [order[ordered == j] for j in range(k)]
            drawn = np.hstack([rng.choice(m, min(len(m), CHECK_ROWS // k), False) for m in members])
        if sampled or not tables:
            distances = space.between(points[drawn], points[drawn])
        tables[k] = _widths(distances, labels[drawn], drawn)
        by_cluster = tables[k].groupby("cluster")["silhouette"].mean()
        means.append(float(by_cluster @ np.bincount(labels) / len(labels)))
    return tables, means


def crossed(
    labels: np.ndarray, again: np.ndarray, k: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Count the rows by their cluster in each of two partitions."""
    return np.bincount(labels.astype(int) * k + again, weights, k * k).reshape(k, k)


def overlaps(
    labels: np.ndarray, again: np.ndarray, k: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Each cluster's Jaccard overlap with its best match in `again`, or NaN if it has no rows."""
    both = crossed(labels, again, k, weights)
    either = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
    return np.where(both.any(axis=1), (both / either.clip(1)).max(axis=1), np.nan)


def gaps(points: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """For the pairs of neighbouring clusters that link them all, whether rows thin out between.

    Rows are counted along a tube through the two means. One cloud, even a skewed or a flat one,
    has no dip there.
    """
    present, labels = np.unique(labels, return_inverse=True)
    points, rng = points.copy(), np.random.default_rng(0)
    for j in few_valued(points):  # the step from one rating to the next is no gap
        points[:, j] += np.diff(np.unique(points[:, j])).min() * rng.uniform(-0.5, 0.5, len(points))
    means = pd.DataFrame(points).groupby(labels).mean().to_numpy()
    if len(points) >= _ROWS_PER_DIMENSION * points.shape[1]:
        within = points - means[labels]
        values, axes = np.linalg.eigh(within.T @ within)
        to_round = axes / np.sqrt(values.clip(ABOUT_ZERO * (values[-1] or 1)))
        points, means = points @ to_round, means @ to_round
    found = [
        (present[a] + 1, present[b] + 1, _dips(points - means[a], means[b] - means[a], own))
        for a, b in _neighbours(means)
        for own in [(labels == a) | (labels == b)]
    ]
    return pd.DataFrame(sorted(found), columns=["cluster", "neighbour", "gap"])


def _widths(distances: np.ndarray, labels: np.ndarray, positions: np.ndarray) -> pd.DataFrame:
    labels = labels.astype(int)
    member, sizes = np.eye(labels.max() + 1, dtype=bool)[labels], np.bincount(labels)
    totals = distances @ member
    own = totals[member] / (sizes[labels] - 1).clip(1)
    other = np.where(member, np.inf, totals / sizes).min(axis=1)
    width = np.where(sizes[labels] > 1, (other - own) / np.maximum(own, other).clip(1e-300), 0)
    return pd.DataFrame({"cluster": labels + 1, "silhouette": width}, positions)


def _neighbours(means: np.ndarray) -> list[tuple[int, int]]:
    """The edges of the means' minimum spanning tree."""
    ranks = pdist(means).argsort().argsort() + 1  # a length of 0 would be taken for no edge
    edges = minimum_spanning_tree(np.triu(squareform(ranks)))
    return list(zip(*edges.nonzero(), strict=True))


def _dips(points: np.ndarray, step: np.ndarray, own: np.ndarray) -> bool:
    """Whether the points thin out on the way from the origin to `step`."""
    along = points @ step / (step @ step or 1)
    aside = (points**2).sum(axis=1) - along**2 * (step @ step)
    along = np.sort(along[aside <= np.quantile(aside[own], 0.9) + ABOUT_ZERO * (step @ step)])

    def counts(*middles: float) -> np.ndarray:
        edges = np.add.outer([-_WINDOW / 2, _WINDOW / 2], middles)
        return np.diff(along.searchsorted(edges), axis=0)

    side, dip = min(counts(0).max(), counts(1).max()), counts(0.35, 0.5, 0.65).min()
    return bool(dip < side / 2 and side - dip > CLEAR_DIP * np.sqrt(side + dip))
