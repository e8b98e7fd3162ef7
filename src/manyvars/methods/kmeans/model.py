"""Fitting k-means for each number of clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.methods._clustering import flags, validity
from manyvars.methods._clustering.result import (
    USUAL_K,
    Partitions,
    by_k,
    describe,
    largest_first,
    require_k,
)
from manyvars.methods._shared.checks import require_numbers, require_rows
from manyvars.methods._shared.rows import blocks, distinct, triangle
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.distances import Space
from manyvars.methods.kmeans import checks, search
from manyvars.methods.kmeans.descent import Rows, means
from manyvars.methods.model import SEED


@dataclass(frozen=True, kw_only=True)
class KMeans(Partitions):
    """A k-means solution. `predict` gives a new row the cluster with the nearest mean.

    Attributes
    ----------
    k : int
        The number of clusters. They are numbered from 1, largest first.
    clusters : Series
        Each row's cluster.
    partitions : DataFrame
        Each row's cluster, for every k that was tried.
    path : DataFrame
        By k: `wcss`, `bcss` and the mean `silhouette`.
    summary : DataFrame
        By cluster: `size`, `wcss`, `silhouette` and `stability`.
    centres, profiles : DataFrame
        The clusters' means: in the columns' own units, and in SDs from the overall mean.
    silhouettes : DataFrame
        By row, or sampled row: `cluster` and `silhouette`.
    cloud : Comparison
        The comparison with single clouds of the same covariance. `found` is its verdict.
    search_size, sample_size : int or None
        About how many rows the search began on, and how many gave silhouettes and stability.
        None stands for all.
    """

    search_size: int | None

    @property
    def predictions_note(self) -> str:
        return "Each gets the cluster whose mean is nearest."

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"wcss": self.path.reset_index()} | self._tables(**self.path.loc[self.k])

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        distances = self.space.between(self.space.place(x), self.space.place(self.centres))
        return pd.Series(distances.argmin(axis=1) + 1, x.index, "Int64")


@one_thread()
def fit(
    x: pd.DataFrame, *, clusters: int | None = None, standardise: bool = True, seed: int = SEED
) -> KMeans:
    """Cluster the rows by k-means, for every k up to 10.

    A cluster's stability is its mean overlap (Jaccard) with its closest match when a bootstrap
    resample is clustered afresh. The result does not depend on the order of the rows.

    Parameters
    ----------
    x : DataFrame
        Complete rows of numbers.
    clusters : int, optional
        How many clusters to keep. By default, the number with the highest mean silhouette.
    standardise : bool, default True
        Whether to give each column an SD of 1 first.
    seed : int, default 1
        The seed of the starts, the resamples and the clouds.

    Returns
    -------
    KMeans
    """
    require_rows(x, 3, "k-means")
    space, rng = Space.of(x, standardise=standardise), np.random.default_rng(seed)
    rows, position = _distinct_rows(x, standardise)
    most = min(len(rows), len(x) - 1)
    if clusters is not None:
        require_k(clusters, 2, most)
    solutions = _solve(rows, max(min(USUAL_K, most), clusters or 0), rng)
    require_k(clusters or 2, 2, len(solutions))
    partitions = [labels[position] for labels in solutions]
    points, order = rows.points[position], position.argsort(kind="stable")
    widths, mean_widths = validity.silhouettes(space, points, partitions, order, seed)
    wcss = np.array([_within(rows, labels).sum() for labels in solutions])
    path = by_k({"wcss": wcss, "bcss": wcss[0] - wcss, "silhouette": mean_widths})

    k = clusters or int(path["silhouette"].round(12).idxmax())
    solution = solutions[k - 1]
    stability = checks.stability(rows, means(rows, solution[None], k), wcss[k - 1], rng)
    drawn = np.random.default_rng(seed).permutation(order)[: validity.GAP_ROWS]
    gaps = validity.gaps(points[drawn], partitions[k - 1][drawn])
    model = KMeans(
        **describe(x, space, partitions, k, widths[k], stability, wcss=_within(rows, solution)),
        chosen=clusters is None,
        path=path,
        cloud=checks.against_clouds(points[drawn[: checks.CLOUD_ROWS]], k, seed, gaps["gap"].any()),
        gaps=gaps,
        search_size=search.SEARCH_ROWS if len(rows) > search.SEARCH_ROWS else None,
    )
    model.flags.extend(flags.of_partitions(model, x))
    return model


@one_thread()
def elbow(x: pd.DataFrame, k_max: int = USUAL_K, seed: int = SEED) -> pd.Series:
    """Find the least within-cluster sum of squares for each number of clusters.

    Parameters
    ----------
    x : DataFrame
        Complete rows of numbers. They are not standardised.
    k_max : int, default 10
        The most clusters.
    seed : int, default 1
        The seed of the starts.

    Returns
    -------
    Series
        The sum of squares, by k from 1.
    """
    require_numbers(x)
    rows, _ = _distinct_rows(x, standardise=False)
    require_k(k_max, 1, len(rows))
    wcss = [_within(rows, c).sum() for c in _solve(rows, k_max, np.random.default_rng(seed))]
    require_k(k_max, 1, len(wcss))
    return by_k({"wcss": wcss})["wcss"]


def _distinct_rows(x: pd.DataFrame, standardise: bool) -> tuple[Rows, np.ndarray]:
    """The centred distinct rows, in an order set by their values, and where each row went."""
    points, position = distinct(x.to_numpy(float))
    weights = np.bincount(position).astype(float)
    # Taken from the sorted points, the means and SDs do not depend on the order even by rounding.
    points -= weights @ points / len(x)
    if standardise:
        points /= np.sqrt(np.einsum("i,ij,ij->j", weights, points, points) / (len(x) - 1))
    if points.shape[1] > len(points):  # n points span at most n dimensions
        points = triangle([points.T]).T
    return Rows(points, weights), position


def _solve(rows: Rows, k_max: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Label the rows for k = 1 to `k_max`, numbering the clusters from the largest."""
    solutions = []
    for k, labels in enumerate(search.partitions(rows, k_max, rng), 1):
        if not np.bincount(labels, minlength=k).all():
            break  # beside an enormous outlier, the other rows differ by less than rounding error
        solutions.append(largest_first(labels, rows.weights))
    return solutions


def _within(rows: Rows, labels: np.ndarray) -> np.ndarray:
    """The sum of squares within each cluster."""
    centres = means(rows, labels[None], int(labels.max()) + 1)[0]
    total = np.zeros(len(centres))
    for block in blocks(len(rows)):
        gaps = rows.points[block].T - centres.T.take(labels[block], axis=1)
        total += np.bincount(labels[block], rows.weights[block] * (gaps**2).sum(axis=0), len(total))
    return total
