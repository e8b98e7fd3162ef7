"""What the body and the closing paragraphs of a linear regression's report both say."""

from functools import partial

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients import effects, survey
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import f_test, literal, p_value
from manyvars.methods.regression import Regression

SPREAD_P = 0.05
SKEWED = 0.5


def chosen(model: Regression) -> pd.DataFrame:
    """The coefficients whose tests suit the data."""
    return model.robust if model.uneven else model.coefficients


def complete(model: Regression) -> pd.DataFrame | None:
    """The complete rows' coefficients, with the same kind of test."""
    if model.complete_case is None:
        return None
    return model.complete_case.robust if model.uneven else model.complete_case.coefficients


def kind(model: Regression) -> str:
    """The word for those tests."""
    return "robust (HC3)" if model.uneven else usual_kind(model)


def usual_kind(model: Regression) -> str:
    """The word for the tests in `model.coefficients`."""
    return survey.kind(model, "classical")


def overall_test(model: Regression) -> tuple[str, float]:
    """The test of all slopes, of the same kind, and its p-value. It may not exist."""
    found, prefix = model.statistics, "robust_" if model.uneven else ""
    if np.isnan(p := found[f"{prefix}p_value"]):
        return "", p
    test = f_test(found[f"{prefix}f"], found.df_model, found[f"{prefix}df_error"], p)
    return f"robust {test}" if model.uneven else test, p


def variance(terms: Terms) -> str:
    """What R² is a share of."""
    if terms.design.formula.intercept:
        return f"the variance of {literal(terms.response)}"
    return f"the sum of squares of {literal(terms.response)} about zero, as there is no intercept"


def simple_effects(model: Regression, terms: Terms) -> pd.DataFrame:
    """The effects within interactions, with the chosen kind of test."""
    return effects.simple_effects(terms, partial(model.linear, estimates=model.preferred))


def held_out(model: Regression) -> tuple[float, float]:
    """The errors of the model and of the mean, on rows that they did not see."""
    name = "loo" if model.sample.clusters is None else "cv"
    return model.statistics[f"{name}_rmse"], model.statistics[f"{name}_rmse_of_mean"]


def spread_varies(model: Regression) -> bool:
    """Whether the Breusch–Pagan test rejects a constant spread."""
    return bool(model.statistics["breusch_pagan_p"] < SPREAD_P)


def spread_test(model: Regression) -> str:
    """That test, quoted."""
    return f"Breusch–Pagan test, {p_value(model.statistics['breusch_pagan_p'])}"


def skewed(model: Regression) -> bool:
    """Whether the residuals are skewed enough to mention."""
    return bool(abs(model.statistics["skewness"]) >= SKEWED)
