"""Leave-one-out for LDA and QDA. scikit-learn has no closed form, and would refit for each row."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cases import Case
from manyvars.methods import discriminant

VISITS = 6  # rows in a cluster


def data(rows: int, columns: int, classes: int) -> pd.DataFrame:
    """Classes of unequal size, mean and spread, in a last column `y`."""
    rng = np.random.default_rng(1)
    sizes = np.linspace(2, 1, classes)
    group = rng.choice(classes, rows, p=sizes / sizes.sum())
    x = rng.normal(size=(rows, columns)) * (1 + group[:, None] / classes)
    x += rng.normal(size=(classes, columns))[group] / np.sqrt(columns)
    return (
        pd.DataFrame(x)
        .add_prefix("x")
        .assign(y=pd.Categorical(group).rename_categories("c{}".format))
    )


def ours(d: pd.DataFrame) -> list[pd.Series]:
    """What `CV = TRUE` does: fit, then give each row's left-out posteriors and class."""
    x, y = d.drop(columns="y"), d["y"]
    models = discriminant.lda(x, y), discriminant.qda(x, y)
    return [discriminant.most_probable(discriminant.leave_one_out(m, x, y)) for m in models]


CASES = [
    Case(
        f"LDA and QDA leave-one-out, {rows:,} x {columns}, {classes} classes",
        partial(data, rows, columns, classes),
        ours,
        plain=None,
        r="x <- d[-ncol(d)]; MASS::lda(x, d$y, CV = TRUE); MASS::qda(x, d$y, CV = TRUE)",
    )
    for rows, columns, classes in [(88_000, 8, 3), (4000, 400, 3), (30_000, 20, 40)]
]
CASES.append(
    Case(
        "LDA and QDA in 10 folds of whole clusters, 60,000 x 12, 4 classes",
        partial(data, 60_000, 12, 4),
        lambda d: discriminant.fit(d.drop(columns="y"), d["y"], clustered_by=d.index // VISITS),
        plain=None,
        r=f"""x <- as.matrix(d[-ncol(d)]); fold <- (seq_len(nrow(d)) - 1) %/% {VISITS} %% 10
for (i in split(seq_len(nrow(d)), fold)) for (rule in c(MASS::lda, MASS::qda))
  predict(rule(x[-i, ], d$y[-i]), x[i, ])""",
    )
)
