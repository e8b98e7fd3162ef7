"""Cross-validation of rows that come in clusters, such as the visits of one patient.

Left out alone, such a row is predicted from the rest of its own cluster, which flatters the fit.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._shared.checks import require_same_rows
from manyvars.methods._shared.rows import distinct

FOLDS = 10
FEWEST = 3  # clusters
TESTS_UNCLUSTERED = Flag(
    "tests_unclustered",
    "Only the results of cross-validation allow for the clusters. The other tests take the rows as "
    "independent, so their p-values may be far too small.",
)


@dataclass(frozen=True)
class Folds:
    """Each row's `cluster` and `fold`, both numbered from 0. No cluster is split between folds."""

    cluster: np.ndarray
    fold: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame, clusters: ArrayLike, seed: int, strata: np.ndarray) -> Self:
        """Deal the clusters out, so that the folds hold the `strata` in about the same shares."""
        require_same_rows(rows, clusters, "clustered_by")
        cluster, names = pd.factorize(pd.Series(clusters))
        if cluster.min() < 0:
            raise UserError("Some rows have no cluster. Drop those rows.", code="missing_values")
        if len(names) < FEWEST:
            raise UserError(
                f"Cross-validation needs at least {FEWEST} clusters, and ",
                Setting("clustered_by"),
                f" gives {len(names)}. Name the column of the people or sites that gave the rows.",
                code="too_few_clusters",
            )
        # The lots come from the rows' values, so neither their order nor any name has a say.
        points, places = distinct(rows.to_numpy())
        lots = np.random.default_rng(seed).random(len(points))[places]
        by_cluster, by_stratum = (np.bincount(codes, lots) % 1 for codes in (cluster, strata))
        # Clusters with the same mix of strata follow each other, and so go to different folds.
        mix = np.bincount(cluster, by_stratum[strata]) / np.bincount(cluster)
        turn = np.lexsort((by_cluster, mix.round(6))).argsort()
        return cls(cluster, turn[cluster] % FOLDS)

    def __len__(self) -> int:
        return int(self.fold.max()) + 1
