"""What to check in any clustering."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._clustering.result import USUAL_K, Clustering, Partitions
from manyvars.methods._shared.wording import some
from manyvars.methods.distances.flags import of_distances
from manyvars.methods.normality import long_tailed

WEAK_SILHOUETTE = 0.25
CLEAR_SILHOUETTE = 0.5
STABLE = 0.75
FEW_ROWS, SMALL_SHARE = 3, 0.01  # a cluster below either is tiny
_MOST_DROPPED = 6  # rows that are named in advice


def is_tiny(sizes: np.ndarray) -> np.ndarray:
    """Mark the clusters that are too small to be more than outliers."""
    return sizes < max(FEW_ROWS, SMALL_SHARE * sizes.sum())


def of_clustering(model: Clustering, x: pd.DataFrame) -> Iterator[Flag]:
    """Flag clusters that are not there, or that may have a dull explanation."""
    if model.k == 1:
        yield Flag(
            "no_clusters",
            "There is no evidence of clusters: one normal cloud describes the rows best.",
        )
        return
    sizes = model.summary["size"]
    tiny = sizes[is_tiny(sizes.to_numpy())]
    if not model.found:
        yield Flag(
            "no_clusters",
            f"There is no evidence of clusters: a single normal cloud with the same covariance "
            f"can be divided into {model.k} about as well as these rows. Read the groups as slices "
            "of one cloud, not as natural kinds.",
        )
    elif not model.distinct:
        yield _one_peak(x if model.space.matrix is None else x.iloc[:, :0])
    elif not model.gaps["gap"].any() and len(sizes) - len(tiny) > 1:
        yield Flag(
            "no_gap",
            "The rows do not clearly thin out between any two clusters. The groups overlap or are "
            "small, so their borders are uncertain.",
        )
    if len(tiny):
        which = some((f"cluster {j} has {size:,}" for j, size in tiny.items()), "{}")
        rows = [str(row) for row in model.clusters.index[model.clusters.isin(tiny.index)]]
        yield Flag(
            "tiny_clusters",
            f"Some clusters hold very few rows: {which}. Check whether those are outliers or "
            "errors. If so, leave them out with ",
            Setting("drop_rows", rows) if 0 < len(rows) <= _MOST_DROPPED else Setting("drop_rows"),
            ".",
        )
    if model.space.matrix is None:
        yield from _repeated_columns(x, model.clusters.to_numpy())


def of_partitions(model: Partitions, x: pd.DataFrame) -> Iterator[Flag]:
    """Flag also an unfit distance, and clusters that are weak, unstable or of no clear number."""
    yield from of_clustering(model, x)
    yield from of_distances(x, model.space)
    if model.silhouette <= WEAK_SILHOUETTE:
        yield Flag(
            "weak_silhouette",
            f"The clusters are poorly separated: the mean silhouette is {model.silhouette:.2f}, "
            f"and structure is usually read only above {WEAK_SILHOUETTE}.",
        )
    unstable = model.summary.index[model.summary["stability"] < STABLE]
    if len(unstable):
        fewer = ("; try fewer, with ", Setting("clusters", model.k - 1)) if model.k > 2 else ()
        yield Flag(
            "unstable",
            f"Unstable clusters: on resampled rows, the mean overlap is below {STABLE} for "
            f"cluster{'s' * (len(unstable) > 1)} {some(unstable, '{}')}. Another sample could "
            "well be divided differently",
            *fewer,
            ".",
        )
    if model.chosen and model.k == USUAL_K < len(model.clusters) - 1:
        yield Flag(
            "no_peak",
            f"The silhouette is highest at {USUAL_K} clusters, the most that were tried, so "
            "there are more groups, or no natural number. Look at the picture, choose a number "
            "that is useful, and set it with ",
            Setting("clusters"),
            ".",
        )


def _one_peak(x: pd.DataFrame) -> Flag:
    long = long_tailed(x)
    return Flag(
        "one_peak",
        "The rows are not one normal cloud, but one skewed or flat cloud can be divided about as "
        "well. Take the groups for natural kinds only if other columns bear them out.",
        *((" See also whether they survive ", Setting("log", long), ".") if long else ()),
        columns=long,
    )


def _repeated_columns(x: pd.DataFrame, clusters: np.ndarray) -> Iterator[Flag]:
    """Flag columns that do not vary within any cluster."""
    _, first, place = np.unique(clusters, return_index=True, return_inverse=True)
    # A look at a few rows rules out nearly every column.
    few = np.linspace(0, len(x) - 1, 50).astype(int)
    suspects = x.loc[:, (x.iloc[few].to_numpy() == x.iloc[first[place[few]]].to_numpy()).all(0)]
    fixed = [name for name, c in suspects.items() if (c.array == c.array[first[place]]).all()]
    if fixed and x.shape[1] > 1:
        yield Flag(
            "repeats_column",
            f"Within each cluster, all rows have the same value of {some(fixed)}. A column with "
            "few values splits the rows by itself, so the clusters may only repeat it. To describe "
            "the clusters by such a column without shaping them, name it in ",
            Setting("supplementary"),
            ".",
            columns=fixed,
        )
