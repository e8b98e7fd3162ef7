"""Growing the tree, and choosing where to cut it."""

from dataclasses import dataclass, replace
from math import fsum

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._clustering import flags, validity
from manyvars.methods._clustering.result import (
    USUAL_K,
    Partitions,
    by_k,
    describe,
    largest_first,
    require_k,
)
from manyvars.methods._shared.checks import require_choice, require_rows
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.rows import blocks
from manyvars.methods.cloud import MOST_DIMENSIONS
from manyvars.methods.distances import Space
from manyvars.methods.hclust import checks
from manyvars.methods.hclust import tree as trees
from manyvars.methods.hclust.flags import of_tree
from manyvars.methods.hclust.tree import MAX_ROWS
from manyvars.methods.model import SEED

LINKAGES = ("ward", "average", "complete", "single")
MAX_WARD_ROWS = 50_000  # with Euclidean distances, which Ward's method need not store


@dataclass(frozen=True, kw_only=True)
class Hierarchy(Partitions):
    """A tree of merges, cut into clusters.

    `predict` gives a new row the cluster that is closest by the tree's own linkage.

    Attributes
    ----------
    k : int
        The number of clusters. They are numbered from 1, largest first.
    linkage : str
        How the distance between two clusters was measured.
    tree : ndarray
        SciPy's linkage matrix. Its leaves are the positions of the rows.
    cophenetic_correlation : float
        Of the distance between two rows with the height at which they merge.
    clusters : Series
        Each row's cluster.
    partitions : DataFrame
        Each row's cluster, for every k that was tried.
    path : DataFrame
        By k: the `height` at which k + 1 clusters become k, and the mean `silhouette`.
    summary : DataFrame
        By cluster: `size`, `silhouette` and `stability`.
    centres, profiles : DataFrame
        The means of the numeric columns: in their own units, and in SDs from the overall mean.
    cloud : Comparison
        The comparison with single clouds of the same covariance. `found` is its verdict.
    """

    linkage: str
    tree: np.ndarray
    cophenetic_correlation: float
    _points: np.ndarray

    @property
    def predictions_note(self) -> str:
        return "Each gets the cluster with which it would merge first. The tree is not regrown."

    def tables(self) -> dict[str, pd.DataFrame]:
        fit = {"cophenetic_correlation": self.cophenetic_correlation, "silhouette": self.silhouette}
        return {"merges": self.path.reset_index()} | self._tables(**fit)

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        new, labels = self.space.place(x), self.clusters.to_numpy()
        costs = [self._linkages(new, self._points[labels == j]) for j in self.summary.index]
        return pd.Series(np.argmin(costs, axis=0) + 1, x.index, "Int64")

    def _linkages(self, new: np.ndarray, members: np.ndarray) -> np.ndarray:
        """The height at which each new point would merge with a cluster; for Ward, its square."""
        size = len(members)
        if self.linkage == "ward" and self.space.metric == "euclidean":
            return ((new - members.mean(axis=0)) ** 2).sum(axis=1) * 2 * size / (size + 1)
        parts = (self.space.between(new[rows], members) for rows in blocks(len(new), 256))
        if self.linkage == "ward":
            within = (self.space.pairs(members) ** 2).sum() / size
            return np.hstack([(d**2).sum(axis=1) - within for d in parts]) * 2 / (size + 1)
        rule = {"average": "mean", "complete": "max", "single": "min"}[self.linkage]
        return np.hstack([getattr(distances, rule)(axis=1) for distances in parts])


def fit(
    x: pd.DataFrame,
    *,
    clusters: int | None = None,
    linkage: str | None = None,
    metric: str | None = None,
    standardise: bool = True,
    seed: int = SEED,
) -> Hierarchy:
    """Merge the rows into a tree, and cut it into clusters.

    Parameters
    ----------
    x : DataFrame
        Complete rows of numbers or categories: up to 50,000 for Ward's method on Euclidean
        distances, and otherwise 10,000.
    clusters : int, optional
        How many clusters to cut. By default, the number up to 10 with the highest mean silhouette,
        passing over cuts that only set a few outliers apart.
    linkage : {"ward", "average", "complete", "single"}, optional
        By default Ward's (R's `ward.D2`) for Euclidean distances, and otherwise average.
    metric : {"euclidean", "manhattan", "gower"}, optional
        By default Euclidean, or Gower's if any column holds categories.
    standardise : bool, default True
        Whether to give each column an SD of 1 first. Gower's distance uses the range.
    seed : int, default 1
        The seed of the resamples and the clouds.

    Returns
    -------
    Hierarchy
    """
    worded = [name for name, column in x.items() if not is_number(column)]
    metric = metric or ("gower" if worded else "euclidean")
    if worded and metric in ("euclidean", "manhattan"):
        raise UserError(
            Setting("metric", metric),
            f" needs numbers, and '{worded[0]}' holds categories. Leave it out, or use ",
            Setting("metric", "gower"),
            ".",
            columns=worded,
        )
    linkage = _checked(x, linkage, metric)
    return _fit(x, _rounded_as_in_r(Space.of(x, metric, standardise), x), clusters, linkage, seed)


def from_distances(
    distances: pd.DataFrame,
    *,
    clusters: int | None = None,
    linkage: str | None = None,
    seed: int = SEED,
) -> Hierarchy:
    """Grow the tree from distances or dissimilarities that are already known.

    Parameters
    ----------
    distances : DataFrame
        A square, symmetric matrix with zeros on its diagonal. Its index names the rows.
    clusters, linkage, seed
        As for `fit`. The default linkage is average.

    Returns
    -------
    Hierarchy
    """
    linkage = _checked(distances, linkage, "given")
    return _fit(distances, Space.given(distances), clusters, linkage, seed)


def _checked(x: pd.DataFrame, linkage: str | None, metric: str) -> str:
    """Settle the linkage, and refuse a table too small or too large for it."""
    linkage = linkage or ("ward" if metric == "euclidean" else "average")
    require_choice("linkage", linkage, LINKAGES)
    if len(x) > (MAX_WARD_ROWS if (linkage, metric) == ("ward", "euclidean") else MAX_ROWS):
        raise UserError(
            f"Too many rows: hierarchical clustering takes at most {MAX_ROWS:,}, or "
            f"{MAX_WARD_ROWS:,} by Ward's method on Euclidean distances, and there are {len(x):,}. "
            "Use kmeans, or cluster a sample and place the other rows with ",
            Setting("predict"),
            ".",
            code="too_many_rows",
        )
    require_rows(x, 3, "hierarchical clustering")
    return linkage


def _rounded_as_in_r(space: Space, x: pd.DataFrame) -> Space:
    """Scale the columns to the same last digit as R does, since that settles tied distances."""
    if space.metric == "gower":
        return space
    if not space.standardised:
        return replace(space, centre=np.zeros_like(space.centre))
    columns = x.to_numpy(float).T
    centre = np.array([fsum(column.tolist()) for column in columns]) / len(x)
    squares = np.array([fsum(column.tolist()) for column in (columns - centre[:, None]) ** 2])
    return replace(space, centre=centre, scale=np.sqrt(squares / (len(x) - 1)))


def _fit(x: pd.DataFrame, space: Space, clusters: int | None, linkage: str, seed: int) -> Hierarchy:
    points = space.place(x)
    order = space.order(points)
    tree = trees.grow_as_in_r(space, points, linkage)
    most = min(int((tree[:, 2] > 0).sum()) + 1, len(x) - 1)
    require_k(2 if clusters is None else clusters, 2, most)
    partitions = []
    for k in range(1, max(min(USUAL_K, most), clusters or 0) + 1):
        partitions.append(largest_first(trees.cut(tree, k)[order])[order.argsort()])
    widths, mean_widths = validity.silhouettes(space, points, partitions, order, seed)
    path = by_k({"height": tree[::-1, 2][: len(partitions)], "silhouette": mean_widths})

    k = clusters or _best_cut(path["silhouette"], partitions)
    labels, drawn = partitions[k - 1], np.random.default_rng(seed).permutation(order)
    stability = checks.stability(space, points[drawn], labels[drawn], k, linkage, seed)
    drawn = drawn[: validity.GAP_ROWS if space.is_plain else validity.SCALED_ROWS]
    flat = (
        points[drawn]
        if space.is_plain
        else space.principal_coordinates(points[drawn], MOST_DIMENSIONS)
    )
    gaps, compared = validity.gaps(flat, labels[drawn]), points[drawn[: checks.CLOUD_ROWS]]
    model = Hierarchy(
        **describe(x, space, partitions, k, widths[k], stability),
        chosen=clusters is None,
        linkage=linkage,
        tree=tree,
        cophenetic_correlation=checks.cophenetic_correlation(space, points, tree),
        path=path,
        cloud=checks.against_clouds(space, compared, k, linkage, seed, gaps["gap"].any()),
        gaps=gaps,
        _points=points,
    )
    model.flags.extend(flags.of_partitions(model, x))
    model.flags.extend(of_tree(space, points, tree, labels, linkage))
    return model


def _best_cut(silhouettes: pd.Series, partitions: list[np.ndarray]) -> int:
    """Setting one outlier apart scores a high silhouette, so real divisions come first."""
    divided = [(~flags.is_tiny(np.bincount(labels))).sum() > 1 for labels in partitions]
    return int((silhouettes[divided] if any(divided) else silhouettes).round(12).idxmax())
