"""Logistic regression: profile intervals and cross-validation."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.cases import Case
from manyvars.methods import logistic


def events(rows: int, columns: int, levels: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)))
    y = random.random(rows) < expit(x @ np.linspace(-0.4, 0.6, columns) * min(8 / columns, 1) - 1)
    groups = {"g": [f"g{k}" for k in random.integers(levels, size=rows)]} if levels else {}
    return x.add_prefix("x").assign(**groups, y=y.astype(int))


def data() -> pd.DataFrame:
    return events(88_000, 8)


def plain_profile(d: pd.DataFrame) -> list[float]:
    """statsmodels has no profile interval, so search for each limit by refitting."""
    x, y = sm.add_constant(d.drop(columns="y")).to_numpy(), d["y"].to_numpy()
    full = sm.Logit(y, x).fit(disp=False)

    def excess(value: float, j: int) -> float:
        model = sm.Logit(y, np.delete(x, j, 1), offset=value * x[:, j], check_rank=False)
        return 2 * (full.llf - model.fit(np.delete(full.params, j), disp=False).llf) - 1.96**2

    return [
        brentq(excess, b + 1.8 * step, b + 2.1 * step, (j,), xtol=1e-6)
        for j, (b, error) in enumerate(zip(full.params, full.bse, strict=True))
        for step in (-error, error)
    ]


CASES = [
    Case(
        "Logistic fit with profile intervals, 88,000 x 8",
        data,
        ours=lambda d: logistic.fit(d.drop(columns="y"), d["y"]),
        plain=plain_profile,
        r="confint(glm(y ~ ., binomial, d))",
    ),
    Case(
        "Logistic fit with profile intervals, 1,900 x 45",
        lambda: events(1900, 45),
        ours=lambda d: logistic.fit(d, formula="y ~ ."),
        plain=None,
        r="confint(glm(y ~ ., binomial, d))",
    ),
    Case(
        "Logistic fit with profile intervals, 4,300 x 3 and 35 categories",
        lambda: events(4300, 3, levels=35),
        ours=lambda d: logistic.fit(d, formula="y ~ ."),
        plain=None,
        r="confint(glm(y ~ ., binomial, d))",
    ),
    Case(
        "10-fold cross-validation of a logistic fit, 88,000 x 8",
        data,
        ours=lambda d: logistic.cross_validate(d.drop(columns="y"), d["y"]),
        plain=lambda d: cross_val_predict(
            LogisticRegression(C=np.inf), d.drop(columns="y"), d["y"], cv=10, method="predict_proba"
        ),
        r="""fold <- sample(rep_len(1:10, nrow(d)))
        for (k in 1:10) predict(glm(y ~ ., binomial, d[fold != k, ]), d[fold == k, ])""",
    ),
]
