"""Linear regression: wide, tall and many-category tables, and a clustered survey."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from benchmarks.cases import Case
from manyvars.methods import regression


def table(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)))
    y = x @ np.linspace(-0.4, 0.6, columns) + random.normal(size=rows)
    return x.add_prefix("x").assign(y=y)


def survey() -> pd.DataFrame:
    random, d = np.random.default_rng(2), table(200_000, 8)
    return d.assign(w=random.uniform(1, 5, len(d)), g=random.integers(5000, size=len(d)))


def districts() -> pd.DataFrame:
    codes = np.random.default_rng(2).integers(140, size=33_000)
    return table(33_000, 4).assign(g=[f"g{code}" for code in codes])


def plain_checks(d: pd.DataFrame) -> object:
    model = sm.OLS(d["y"], sm.add_constant(d.drop(columns="y"))).fit()
    return model.HC3_se, model.get_influence().cooks_distance


CASES = [
    Case(
        "Regression with influence, VIFs and HC3 errors, 3,000 x 800",
        lambda: table(3000, 800),
        ours=lambda d: regression.fit(d, formula="y ~ ."),
        plain=plain_checks,
        r="m <- lm(y ~ ., d); summary(m); cooks.distance(m); car::hccm(m); "
        "diag(solve(cor(d[-801])))",
    ),
    Case(
        "Regression with those checks and a test of each square and pair, 230,000 x 7",
        lambda: table(230_000, 7),
        ours=lambda d: regression.fit(d, formula="y ~ ."),
        plain=None,
        r="""m <- lm(y ~ ., d); summary(m); cooks.distance(m); car::hccm(m); car::vif(m)
        add1(m, reformulate(c(".^2", sprintf("I(x%d^2)", 0:6))), test = "F")""",
    ),
    Case(
        "Regression with influence, VIFs and HC3 errors, 33,000 x 4 and 140 categories",
        districts,
        ours=lambda d: regression.fit(d, formula="y ~ ."),
        plain=None,
        r="m <- lm(y ~ ., d); summary(m); cooks.distance(m); car::hccm(m); car::vif(m)",
    ),
    Case(
        "Weighted, clustered regression, 200,000 x 8",
        survey,
        ours=lambda d: regression.fit(d, formula="y ~ .", weights="w", clustered_by="g"),
        plain=None,
        r="""design <- survey::svydesign(~g, weights = ~w, data = d)
        summary(survey::svyglm(reformulate(paste0("x", 0:7), "y"), design))""",
    ),
]
