from functools import partial

import numpy as np
import pandas as pd
from sklearn.manifold import ClassicalMDS

from benchmarks.cases import Case
from benchmarks.cases.kmeans import overlapping_groups
from manyvars.analyses.wording import count
from manyvars.methods import mds
from manyvars.methods.mds.kruskal import starts_for
from manyvars.methods.scaling import standardise

# With its default tolerances monoMDS is up to four times as quick, but stops short of our stress.
R_NONMETRIC = """apart <- dist(scale(d)); first <- cmdscale(apart)
for (shake in seq(0, 2, length.out = {starts}))
  vegan::monoMDS(apart, first + rnorm(length(first), sd = shake * sd(first)), maxit = 500,
                 sratmax = 1 - 1e-9, sfgrmin = 1e-9)"""


def correlated_columns() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    return pd.DataFrame(rng.normal(size=(3_000, 8)) @ rng.normal(size=(8, 8))).add_prefix("x")


def with_spectrum(data: pd.DataFrame, metric: str) -> object:
    model = ClassicalMDS(len(data), metric=metric)  # it keeps one eigenvalue per dimension
    with np.errstate(invalid="ignore"):
        return model.fit(standardise(data))


CASES = [
    Case(
        f"Classical MDS with its spectrum, {metric.title()}, 3,000 rows",
        correlated_columns,
        ours=partial(mds.fit, metric=metric),
        plain=partial(with_spectrum, metric=metric),
        r=f'cmdscale(dist(scale(d), "{metric}"), k = 2, eig = TRUE)',
    )
    for metric in ("euclidean", "manhattan")
] + [
    Case(
        f"Non-metric MDS, {rows} rows, {count(starts_for(rows), 'start')}",
        partial(overlapping_groups, rows),
        ours=partial(mds.fit, nonmetric=True),
        plain=None,
        r=R_NONMETRIC.format(starts=starts_for(rows)),
    )
    for rows in (300, 900)
]
