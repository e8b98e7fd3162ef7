"""Cross-validation of rows that come in clusters, such as the visits of one patient.

Left out alone, such a row is predicted from the rest of its own cluster, and the error is too low.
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
from manyvars.methods._shared.wording import some

FOLDS = 10
FEWEST = 3  # clusters


@dataclass(frozen=True)
class Folds:
    """Each row's `cluster` and `fold`, both numbered from 0. No cluster is split between folds."""

    cluster: np.ndarray
    fold: np.ndarray

    @classmethod
    def of(cls, x: pd.DataFrame, classes: pd.Categorical, clusters: ArrayLike, seed: int) -> Self:
        """Deal the clusters out, so that the folds hold the classes in about the same shares."""
        require_same_rows(x, clusters)
        cluster = pd.factorize(pd.Series(clusters))[0]
        if cluster.min() < 0 or cluster.max() + 1 < FEWEST:
            raise UserError(
                f"Every row needs a cluster, and there must be at least {FEWEST} clusters.",
                code="too_few_clusters",
            )
        # The lots come from the rows' values, so neither their order nor any name has a say.
        points, places = distinct(x.to_numpy(float))
        lots = np.random.default_rng(seed).random(len(points))[places]
        by_cluster, by_class = (np.bincount(codes, lots) % 1 for codes in (cluster, classes.codes))
        mix = np.bincount(cluster, by_class[classes.codes]) / np.bincount(cluster)
        turn = np.lexsort((by_cluster, mix.round(6))).argsort()
        return cls(cluster, turn[cluster] % FOLDS)

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    def flags(self, classes: pd.Categorical) -> list[Flag]:
        """Flag the classes that are wholly left out when one cluster is."""
        clusters = pd.Series(self.cluster).groupby(classes).nunique()
        if not len(alone := clusters.index[clusters == 1]):
            return []
        text = (
            f"All rows of {some(alone)} come from a single cluster. With that cluster left out, "
            "nothing is known of the class, so it is never found. If the rows are independent, use "
        )
        return [Flag("class_in_one_cluster", text, Setting("clustered_by", "none"), ".")]
