"""Multiple imputation, with the regression that it serves."""

import numpy as np
import pandas as pd

from benchmarks.cases import Case
from benchmarks.cases.logistic import events
from benchmarks.cases.regression import table
from manyvars.methods import logistic, regression


def with_gaps(d: pd.DataFrame) -> pd.DataFrame:
    return d.mask(np.random.default_rng(3).random(d.shape) < 0.1)


def visits() -> pd.DataFrame:
    d, person = table(3100, 4), np.arange(3100) // 5
    d["y"] += np.random.default_rng(4).normal(size=620)[person]
    return with_gaps(d).assign(person=person)


CASES = [
    Case(
        "20 imputations and a pooled regression, 10,000 x 8, a tenth missing",
        lambda: with_gaps(table(10_000, 7)),
        ours=lambda d: regression.fit(d, formula="y ~ .", impute=True, imputations=20),
        plain=None,
        r="""sets <- mice::mice(d, m = 20, maxit = 10, printFlag = FALSE)
        mice::pool(lapply(mice::complete(sets, "all"), function(one) lm(y ~ ., one)))""",
    ),
    Case(
        "40 imputations and a pooled logistic fit, 650 x 7 with a category, a tenth missing",
        lambda: with_gaps(events(650, 5, levels=4)),
        ours=lambda d: logistic.fit(d, formula="y ~ .", impute=True, imputations=40),
        plain=None,
        r="""d$g <- factor(d$g, exclude = c("", NA))
        sets <- mice::mice(d, m = 40, maxit = 10, printFlag = FALSE)
        mice::pool(lapply(mice::complete(sets, "all"), function(one) glm(y ~ ., binomial, one)))""",
    ),
    Case(
        "20 imputations within 620 clusters and a pooled regression, 3,100 x 5, a tenth missing",
        visits,
        ours=lambda d: regression.fit(
            d, formula="y ~ .", clustered_by="person", impute=True, imputations=20
        ),
        plain=None,
        # Type 3 adds a predictor's cluster means, and -2 marks the clusters.
        r="""roles <- 3 * mice::make.predictorMatrix(d)
        roles[, "person"] <- -2; roles["person", ] <- 0
        sets <- mice::mice(d, m = 20, maxit = 10, method = c(rep("2l.pan", 5), ""),
          predictorMatrix = roles, paniter = 10, printFlag = FALSE)
        mitools::MIcombine(lapply(mice::complete(sets, "all"), function(one) survey::svyglm(
          y ~ x0 + x1 + x2 + x3, survey::svydesign(~person, weights = ~1, data = one))))""",
    ),
]
