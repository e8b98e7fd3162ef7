"""Nested models, each tested against the one before."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import null_space

from manyvars.errors import UserError
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.fits import Fit, Solver, fit_each, pool_fits

_OUTSIDE = 1e-8  # of a smaller model's squared length, that may lie outside the larger's span


def compare(
    last: list[Fit],
    solve: Solver,
    measure: Callable[[list[Fit]], dict[str, float]],
    robust: Callable[[list[Fit]], Estimates] | None = None,
) -> pd.DataFrame | None:
    """Each model's measures of fit, and its test against the one before; None for one model.

    The tests are those of R's `anova`. With weights, clusters or imputations they are Wald's.
    """
    sample = last[0].sample
    if len(sample.designs) == 1:
        return None
    models = [*(fit_each(sample, design, solve) for design in sample.designs[:-1]), last]
    rows: list[dict] = [
        {"formula": fits[0].basis.design.formula.text, "coefficients": len(fits[0].coefficients)}
        | measure(fits)
        for fits in models
    ]
    for row, (smaller, larger) in zip(rows[1:], pairwise(models), strict=True):
        added = _added_directions(smaller[0], larger[0])
        if sample.plain:
            row |= _by_deviance(smaller[0].deviance - larger[0].deviance, len(added), last[0])
        else:
            f, df, df_error, p = pool_fits(larger).mapped(added).test()
            row |= {"df": df, "statistic": f, "p_value": p, "df_error": df_error}
        if robust:
            row["robust_p_value"] = robust(larger).mapped(added).test().p_value
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="model"))


def _by_deviance(fall: float, df: int, last: Fit) -> dict[str, float]:
    fall = max(fall, 0)
    if last.dispersion is None:
        return {"df": df, "statistic": fall, "p_value": special.chdtrc(df, fall)}
    f = fall / df / last.dispersion
    p = special.fdtrc(df, last.df(), f)
    return {"df": df, "statistic": f, "p_value": p, "df_error": last.df()}


def _added_directions(smaller: Fit, larger: Fit) -> np.ndarray:
    """The contrasts of the larger model's basis that the smaller holds at zero."""
    inside = smaller.basis.q.T @ larger.basis.q
    before, after = (fit.basis.design.formula.text for fit in (smaller, larger))
    if len(inside) - np.sum(inside**2) > _OUTSIDE:
        raise UserError(
            f"The models are not nested: '{after}' does not contain '{before}'. List them from "
            "the smallest to the largest, or fit each in a report of its own.",
            code="not_nested",
        )
    if len(inside) == len(inside.T):
        raise UserError(
            f"'{before}' and '{after}' are the same model, so there is nothing to test. "
            "Leave one out.",
            code="not_nested",
        )
    return null_space(inside).T
