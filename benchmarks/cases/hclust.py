from functools import partial

import pandas as pd
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist

from benchmarks.cases import Case
from benchmarks.cases.kmeans import overlapping_groups
from manyvars.methods import hclust
from manyvars.methods.scaling import standardise

# Our fit includes its checks, so R too grows trees of 30 resamples and of 20 clouds, the fewest
# that we draw. It is spared the silhouettes.
R_TREE = """grow <- function(apart) hclust(apart, "{linkage}"); distances <- {distances}
apart <- distances(d); cor(apart, cophenetic(grow(apart)))"""
R_CHECKS = """for (i in 1:30) cutree(grow(distances(d[unique(sample(2000, 1000, TRUE)), ])), 3)
for (i in 1:20) cutree(grow(dist(matrix(rnorm(400 * min(30, ncol(d))), 400))), 3)"""
R_EUCLIDEAN = "(function(x) dist(scale(x)))"


def with_cophenetic(data: pd.DataFrame) -> float:
    distances = pdist(standardise(data))
    return cophenet(linkage(distances, "ward"), distances)[0]


def with_categories() -> pd.DataFrame:
    data = overlapping_groups(4_000)
    return data.assign(
        **{name: pd.qcut(data[name], 4, labels=list("abcd")) for name in ("x0", "x1")}
    )


CASES = [
    *(
        Case(
            f"{rule.title()} linkage, {rows:,} x {columns}",
            partial(overlapping_groups, rows, columns),
            ours=partial(hclust.fit, linkage=rule),
            plain=with_cophenetic if rows == 10_000 else None,
            r=R_TREE.format(linkage=rule.replace("ward", "ward.D2"), distances=R_EUCLIDEAN),
            r_checks=R_CHECKS,
        )
        for rule, rows, columns in [
            ("ward", 10_000, 8),
            ("ward", 2_000, 300),
            ("average", 6_000, 8),
            ("complete", 6_000, 8),
            ("single", 6_000, 8),
        ]
    ),
    Case(
        "Average linkage of Gower's distances, 4,000 x 8",
        with_categories,
        ours=hclust.fit,
        plain=None,
        r=R_TREE.format(linkage="average", distances="cluster::daisy"),
        r_checks=R_CHECKS,
    ),
]
