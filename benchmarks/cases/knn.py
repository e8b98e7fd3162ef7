"""The error of nearest neighbours for many values of k."""

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.cases import Case
from manyvars.methods import knn

TRAINING = 7000


def data() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    x = rng.normal(size=(10_000, 8))
    y = np.where(x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=len(x)) > 0.5, "yes", "no")
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def ours(d: pd.DataFrame) -> pd.Series:
    x, y = d.drop(columns="y"), d["y"]
    return knn.errors(x[:TRAINING], y[:TRAINING], 100, test=(x[TRAINING:], y[TRAINING:]))


def plain(d: pd.DataFrame) -> list[float]:
    x, y = d.drop(columns="y").to_numpy(), (d["y"] == "yes").to_numpy(int)  # text would slow it
    models = (KNeighborsClassifier(k).fit(x[:TRAINING], y[:TRAINING]) for k in range(1, 101))
    return [1 - model.score(x[TRAINING:], y[TRAINING:]) for model in models]


CASES = [
    Case(
        "kNN for k = 1..100, 7,000 training and 3,000 test rows",
        data,
        ours,
        plain,
        r=f"i <- 1:{TRAINING}; x <- as.matrix(d[1:8]); "
        "sapply(1:100, function(k) mean(class::knn(x[i, ], x[-i, ], d$y[i], k) != d$y[-i]))",
    ),
    Case(
        "kNN for k = 1..20 in 10 folds of whole clusters, 10,000 x 8",
        data,
        lambda d: knn.fit(d.drop(columns="y"), d["y"], k_max=20, clustered_by=d.index // 5),
        plain=None,
        r="""x <- scale(d[1:8]); fold <- (seq_len(nrow(d)) - 1) %/% 5 %% 10
for (i in split(seq_len(nrow(d)), fold)) for (k in 1:20) class::knn(x[-i, ], x[i, ], d$y[-i], k)""",
    ),
]
