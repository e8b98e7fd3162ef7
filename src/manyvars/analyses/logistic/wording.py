"""What the body and the closing paragraphs of a logistic regression's report both say."""

import numpy as np

from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import f_test, literal, number, p_value
from manyvars.methods._shared.folds import FOLDS
from manyvars.methods.design import level_text
from manyvars.methods.logistic import Logistic


def event(model: Logistic, terms: Terms, verb: str) -> str:
    """Such as: low is “yes”."""
    return f"{literal(terms.response)} {verb} “{literal(level_text(model.outcomes[1]))}”"


def events(model: Logistic) -> tuple[int, int]:
    """The events, and the rows, among those whose outcome was recorded."""
    return int(model.statistics["events"]), len(model.recorded)


def overall_test(model: Logistic) -> str:
    """The test of all slopes. With few clusters there is none."""
    found = model.statistics
    if model.sample.plain:
        chi_square = number(found.null_deviance - found.deviance, 2)
        return (
            f"likelihood-ratio test, χ²({found.df_model:.0f}) = {chi_square}, "
            f"{p_value(found.p_value)}"
        )
    if np.isnan(found.p_value):
        return ""
    return f"Wald test, {f_test(found.f, found.df_model, found.df_error, found.p_value)}"


def auc(model: Logistic, name: str) -> str:
    """An AUC with its interval."""
    value, low, high = model.statistics[[name, f"{name}_low", f"{name}_high"]]
    return f"{value:.3f} (95% CI {low:.3f} to {high:.3f})"


def folds(model: Logistic) -> str:
    """Such as "ten-fold"."""
    return "ten-fold" if model.sample.unit_count >= FOLDS else f"{model.sample.unit_count}-fold"


def imputed_validation(model: Logistic) -> str:
    """Why validation on imputed data flatters a model, and the figure to set against it."""
    if model.sample.imputations is None:
        return ""
    judged = ""
    if len(model.recorded) < len(model.rows):
        judged = f", and judged only the {len(model.recorded):,} recorded outcomes"
    text = (
        f"Cross-validation used the first completed table{judged}. The outcome helped to impute "
        "the table, so the result may be a little too good"
    )
    if model.complete_case is None:
        return f"{text}."
    return f"{text}; in the complete rows alone, its AUC was {auc(model.complete_case, 'cv_auc')}."
