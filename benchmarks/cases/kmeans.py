from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from benchmarks.cases import Case
from manyvars.methods import kmeans
from manyvars.methods.scaling import standardise

# On a small table we search harder, and R needs about a hundred starts for as low a WCSS.
R_SEARCH = "z <- scale(d); for (k in 1:10) suppressWarnings(kmeans(z, k, 100, nstart = {}))"
R_STARTS = {(88_000, 8): 10, (3_000, 20): 10, (1_000, 8): 100}
R_STARTS |= {(5_000, 200): 10, (300, 2_000): 10, (100, 5_000): 10}


def overlapping_groups(rows: int, columns: int = 8) -> pd.DataFrame:
    """Five groups, about as hard to tell apart whatever the number of columns."""
    rng = np.random.default_rng(1)
    centres = rng.normal(size=(5, columns)) * (8 / columns) ** 0.25
    values = centres[rng.integers(5, size=rows)] + rng.normal(size=(rows, columns))
    return pd.DataFrame(values).add_prefix("x")


def with_starts(data: pd.DataFrame, starts: int) -> list[float]:
    z = standardise(data)
    return [KMeans(k, n_init=starts, random_state=1).fit(z).inertia_ for k in range(1, 11)]


CASES = [
    Case(
        f"k-means for k = 1..10, {rows:,} x {columns:,}, beside {starts} starts",
        partial(overlapping_groups, rows, columns),
        ours=lambda data: kmeans.elbow(standardise(data)),
        plain=partial(with_starts, starts=starts),
        r=R_SEARCH.format(10),
        r_checks=R_SEARCH.format(starts - 10) if starts > 10 else "",
    )
    for (rows, columns), starts in R_STARTS.items()
]
