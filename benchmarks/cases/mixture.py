from functools import partial

import pandas as pd
from sklearn.mixture import GaussianMixture

from benchmarks.cases import Case
from benchmarks.cases.kmeans import overlapping_groups
from manyvars.methods import mixture
from manyvars.methods.scaling import standardise


def one_start_each(data: pd.DataFrame) -> list[float]:
    z = standardise(data)
    return [
        GaussianMixture(k, covariance_type=shape, tol=1e-5, max_iter=1_000, random_state=1)
        .fit(z)
        .bic(z)
        for k in range(1, 7)
        for shape in ("full", "tied", "diag")
    ]


R_MIXTURES = """library(mclust)
best <- summary(mclustBIC(scale(d), 1:6, c("VVV", "EEE", "VVI"), verbose = FALSE), scale(d))"""
# Our fit includes the comparison with 20 clouds of 500 rows, so R fits as many, from one start.
R_CHECKS = """for (i in 1:20) mclustBIC(
  matrix(rnorm(500 * min(30, ncol(d))), 500), best$G, best$modelName, verbose = FALSE)"""

CASES = [
    Case(
        f"Mixtures of 1 to 6 components in 3 shapes, {rows:,} x {columns}",
        partial(overlapping_groups, rows, columns),
        ours=mixture.fit,
        plain=one_start_each if columns == 8 else None,
        r=R_MIXTURES,
        r_checks=R_CHECKS,
    )
    for rows, columns in [(10_000, 8), (2_700, 45)]
]
