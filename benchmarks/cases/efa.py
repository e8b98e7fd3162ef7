"""Exploratory factors of a questionnaire, and its polychoric correlations.

Our fit always includes parallel analysis, so R runs that too: on the wide table with as many draws
as ours, and on the tall one with 20 against our 1,000.
"""

import numpy as np
import pandas as pd

from benchmarks.cases import Case
from manyvars.methods import efa, polychoric


def parallel(draws: int) -> str:
    """Parallel analysis in R. Like ours, it decomposes the smaller matrix of products."""
    return f"""replicate({draws}, {{
      z <- scale(matrix(rnorm(prod(dim(d))), nrow(d)))
      eigen(if (nrow(z) > ncol(z)) crossprod(z) else tcrossprod(z), TRUE, TRUE)$values
    }})"""


def questionnaire(rows: int = 100_000, factors: int = 5) -> pd.DataFrame:
    """Answers to six-point items, five for each factor."""
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(rows, factors)).repeat(5, axis=1)
    hidden = 0.7 * traits + 0.7 * rng.normal(size=traits.shape)
    return pd.DataFrame(1 + np.digitize(hidden, [-1.5, -0.8, -0.2, 0.4, 1.1])).add_prefix("item")


def with_gaps(x: pd.DataFrame, share: float) -> pd.DataFrame:
    """Remove this share of the values at random."""
    return x.mask(np.random.default_rng(1).random(x.shape) < share)


def _case(rows: int, factors: int, draws: int) -> Case:
    fit = f'factanal(d, {factors}, rotation = "promax", control = list(nstart = 13))'
    return Case(
        name=f"Factors from 13 starts and parallel analysis, {rows:,} x {5 * factors}",
        data=lambda: questionnaire(rows, factors),
        ours=lambda x: efa.fit(x, factors=factors),
        plain=None,
        r=fit,
        r_checks=parallel(draws),
    )


CASES = [
    _case(70_000, 5, draws=20),
    _case(3_300, 32, draws=122),
    Case(
        name="Polychoric correlations, 100,000 x 25",
        data=questionnaire,
        ours=polychoric.fit,
        plain=None,
        r="psych::polychoric(d, correct = 0, global = FALSE)",
    ),
    Case(
        name="Five factors by full-information likelihood, 2,800 x 25, 0.7% missing",
        data=lambda: with_gaps(questionnaire(2800), 0.007),
        ours=lambda x: efa.fit(x, factors=5, impute=True),
        plain=None,
        r='lavaan::efa(d, 5, rotation = "promax", missing = "ml", se = "none")',
    ),
]
