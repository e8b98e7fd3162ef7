"""What every clustering gives."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._clustering.validity import CHECK_ROWS
from manyvars.methods._shared.columns import moments
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods.cloud import Comparison
from manyvars.methods.distances import Space
from manyvars.methods.model import Predictor

MAX_K = 100
USUAL_K = 10  # the most clusters that are tried, unless more are asked for


@dataclass(frozen=True, kw_only=True)
class Clustering(Predictor):
    """Rows divided into clusters, which are numbered from 1, largest first.

    Attributes
    ----------
    k : int
        The number of clusters.
    chosen : bool
        Whether the data chose it.
    clusters : Series
        Each row's cluster.
    summary : DataFrame
        By cluster: its `size`, and the method's measures of it.
    centres : DataFrame
        The clusters' means of the numeric columns, in their own units.
    profiles : DataFrame
        The same, in standard deviations from the overall mean.
    cloud : Comparison or None
        The comparison with single clouds of the same covariance, if there are two clusters or more.
    gaps : DataFrame
        For each `cluster` and `neighbour`, whether there is a `gap`: a stretch with fewer rows.
    space : Space
        The scaling of the columns, and the distance.
    """

    k: int
    chosen: bool
    clusters: pd.Series
    summary: pd.DataFrame
    centres: pd.DataFrame
    profiles: pd.DataFrame
    cloud: Comparison | None
    gaps: pd.DataFrame
    space: Space

    @property
    def found(self) -> bool:
        """Whether the clusters beat those of a single cloud with the same covariance."""
        return self.cloud is not None and self.cloud.found

    @property
    def distinct(self) -> bool:
        """Whether they were `found`, and one skewed or flat cloud does not explain them either."""
        return self.found and self.cloud is not None and not self.cloud.shaped_rivals

    @property
    def inputs(self) -> list[Hashable]:
        self.space.require_columns()
        return self.space.columns

    def _tables(self, **statistics: float) -> dict[str, pd.DataFrame]:
        fit = {"n": len(self.clusters), "k": self.k, **statistics}
        fit |= {"clusters_found": int(self.found), "clusters_distinct": int(self.distinct)}
        tables = {
            "fit": of_statistics(fit),
            "clusters": by_row(self.clusters),
            "cluster_summary": self.summary.reset_index(),
        }
        if not self.centres.empty:
            tables["centres"] = self.centres.T.add_prefix("cluster_").reset_index(names="variable")
        return tables


@dataclass(frozen=True, kw_only=True)
class Partitions(Clustering):
    """A clustering that is chosen from a partition for each number of clusters.

    Attributes
    ----------
    partitions : DataFrame
        Each row's cluster, for every number that was tried.
    path : DataFrame
        By that number: the mean `silhouette`, and the method's own measures.
    silhouettes : DataFrame
        By row, or sampled row: `cluster` and `silhouette`.
    sample_size : int or None
        About the most rows that gave silhouettes and stability, if not all did.
    """

    partitions: pd.DataFrame
    path: pd.DataFrame
    silhouettes: pd.DataFrame
    sample_size: int | None

    @property
    def silhouette(self) -> float:
        """The mean silhouette of all rows."""
        return float(self.path["silhouette"][self.k])


def require_k(k: int, least: int, most: int) -> None:
    """Refuse a number of clusters that these data cannot have."""
    most = min(most, MAX_K)
    if not isinstance(k, int | np.integer) or not least <= k <= most:
        raise UserError(
            Setting("clusters"),
            f" must be a whole number from {least} to {most} for these data, not {k}.",
            code="bad_value",
        )


def largest_first(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Renumber clusters from 0 by falling size. Equal sizes go by their first row."""
    codes = pd.factorize(labels)[0]
    return np.argsort(np.argsort(-np.bincount(codes, weights), kind="stable")).astype("u1")[codes]


def describe(
    x: pd.DataFrame,
    space: Space,
    partitions: list[np.ndarray],
    k: int,
    widths: pd.DataFrame,
    stability: np.ndarray,
    **measures: np.ndarray,
) -> dict:
    """The fields of `Partitions` that follow from the labels and silhouettes of k clusters.

    Labels count from 0. `measures` are the method's own, by cluster.
    """
    clusters = pd.Series(partitions[k - 1].astype(int) + 1, x.index, name="cluster")
    numeric = x[space.numeric].astype(float)
    centres = numeric.groupby(clusters.to_numpy()).mean().rename_axis(index="cluster", columns=None)
    silhouette = widths.groupby("cluster")["silhouette"].mean()
    summary = {"size": np.bincount(partitions[k - 1]), **measures, "silhouette": silhouette}
    means, sds = moments(numeric)
    numbers = pd.RangeIndex(1, len(partitions) + 1, name="k")
    return {
        "k": k,
        "space": space,
        "clusters": clusters,
        "partitions": pd.DataFrame(np.array(partitions).T + 1, x.index, numbers),
        "summary": pd.DataFrame(summary).assign(stability=stability),
        "centres": centres,
        "profiles": (centres - means) / sds,
        "silhouettes": widths.set_axis(x.index[widths.index]),
        "sample_size": CHECK_ROWS if len(x) > CHECK_ROWS else None,
    }


def by_k(columns: dict[str, object]) -> pd.DataFrame:
    """A table with a row for 1, 2, ... clusters."""
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="k"))
