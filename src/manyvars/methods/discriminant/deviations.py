"""The rows' deviations from their class means, and whether those look normal."""

import numpy as np
import pandas as pd

from manyvars.methods import normality
from manyvars.methods._shared.sphering import sphered, squared_lengths
from manyvars.methods.discriminant.normal import Rule


class Deviations:
    """The `sphered` deviations, their Mahalanobis `distances`, the `outliers`, and `flags`.

    `kind` is what to call a class, and `consequence` says what a column that is not normal harms.
    """

    def __init__(
        self, linear: Rule, x: pd.DataFrame, codes: np.ndarray, kind: str, consequence: str
    ) -> None:
        counts, means = np.bincount(codes), linear.means.to_numpy()
        deviations = np.subtract(x.to_numpy(float), means.T[:, codes].T, order="F")
        self.flags = normality.shape_flags(x, deviations, consequence)
        self.sphered = sphered(deviations, linear.spheres[0])
        self.distances = pd.Series(np.sqrt(squared_lengths(self.sphered)), x.index)
        self.outliers = normality.outliers(self.distances, x.shape[1], counts[codes], len(counts))
        self.flags += normality.outlier_flags(self.outliers, f"the {kind} mean")
