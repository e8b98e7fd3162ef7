"""What a linear regression warns of, beyond what it shares with a logistic one."""

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._glm.fits import Fit
from manyvars.methods._glm.flags import ROWS_PER_SLOPE
from manyvars.methods._glm.sample import learn_like
from manyvars.methods._shared.wording import some
from manyvars.methods.design import orthogonalise, parse
from manyvars.methods.regression.squares import skewness, solve

UNEVEN_P = 0.01  # the Breusch–Pagan test must pass this, and HC3 must move
UNEVEN_CHANGE = 0.1  # some slope's standard error by this share
HIGH_SKEWNESS = 1
SKEWED_PREDICTOR = 2
FEW_ROWS = 100  # skewed residuals hardly affect the coefficients' intervals with more rows than
COCHRAN = 25  # that, and than this times the squared skewness
FEW_GRADES = 7
COUNT_SKEWNESS = 0.5
LOG_GAIN = 10  # in log-likelihood, and this much for each row, before logarithms are advised
LOG_GAIN_PER_ROW = 0.05
MOST_LOGGED = 50  # coefficients in a model that is tried again with logarithms


def own(fit: Fit, statistics: pd.Series, rows: pd.DataFrame, uneven: bool) -> list[Flag]:
    """Flags on the kind of response, the sample's size, and the residuals."""
    n, slopes, skew = statistics[["n", "df_model", "skewness"]]
    skewed = abs(skew) > max(HIGH_SKEWNESS, 3 * np.sqrt(6 / n))
    found = _response(fit)
    if not found and (skewed or statistics["breusch_pagan_p"] < UNEVEN_P):
        found += _logarithms(fit)
    if n < ROWS_PER_SLOPE * slopes:
        text = (
            f"There are only {n / slopes:.1f} rows for each slope. With fewer than about "
            f"{ROWS_PER_SLOPE}, the model tends to fit these rows much better than new ones."
        )
        found.append(Flag("few_rows", text))
    if len(alone := rows.index[rows["standardised"].isna() & rows["residuals"].notna()]):
        text = (
            f"Some rows decide a coefficient on their own (leverage 1): {some(alone)}. "
            "The residual plots and the leave-one-out error leave them out."
        )
        found.append(Flag("leverage_one", text))
    if uneven:
        text = (
            "The spread of the residuals changes with the predictors, which distorts the usual "
            "standard errors. Prefer the robust (HC3) intervals. An interval for one new row "
            "will be too wide in some places and too narrow in others."
        )
        found.append(Flag("uneven", text))
    if skewed:
        effect = "That is enough to make every interval approximate."
        if n > max(FEW_ROWS, COCHRAN * skew**2):
            effect = (
                "With this many rows the coefficients' intervals hardly suffer, but an interval "
                "for one new row does."
            )
        found.append(Flag("skewed", f"The residuals are skewed (skewness {skew:.1f}). {effect}"))
    return found


def like_counts(y: np.ndarray) -> bool:
    """Whether these are whole numbers that trail off upwards from zero. Amounts skip 1."""
    return bool(
        y.min() == 0 and (y == 1).any() and (y % 1 == 0).all() and skewness(y) > COUNT_SKEWNESS
    )


def _response(fit: Fit) -> list[Flag]:
    """Name the method that suits a response of two values, a few grades, or small counts."""
    response, y = fit.basis.design.formula.left, fit.y
    values, whole = len(pd.unique(y)), (y % 1 == 0).all()
    if values == 2:
        code = "binary_response"
        text = "has only two values. The method 'logistic' suits it better."
    elif like_counts(y):
        code = "count_response"
        text = (
            "holds whole numbers that trail off upwards from zero. If they count events, Poisson "
            "or negative binomial regression suits them better than a straight line, which can "
            "predict below zero. statsmodels has both, and manyvars has neither."
        )
    elif whole and values <= min(FEW_GRADES, len(y) / 3) and np.ptp(y) < 2 * values:
        code = "graded_response"
        text = (
            f"has only {values} values, and the model takes their steps to be equal. If they are "
            "ordered grades, ordinal logistic regression (statsmodels' OrderedModel) does not "
            "assume that. If they are unordered classes, use the method 'discriminant'."
        )
    else:
        return []
    return [Flag(code, f"The response '{response.key}' {text}", columns=response.columns)]


def _logarithms(fit: Fit) -> list[Flag]:
    """Advise logarithms only if they can be taken, and only once they are seen to fit better."""
    design, rows = fit.basis.design, fit.rows
    formula = design.formula
    bare = all(v.tree is None for v in (formula.left, *formula.variables))
    if not (bare and fit.y.min() > 0 and len(design.parts) <= MOST_LOGGED):
        return []
    numbers = {v: rows[v.key].to_numpy(float) for v in formula.variables if v not in design.counts}
    skewed = [
        v
        for v, values in numbers.items()
        if values.min() > 0 and skewness(values) > SKEWED_PREDICTOR and len(pd.unique(values)) > 2
    ]
    w, gains = fit.sample.w, {}
    for logged in [[], skewed][: 1 + bool(skewed)]:
        spelt = {v: f"log({v.spelt})" if v in logged else v.spelt for v in formula.variables}
        right = " + ".join(":".join(spelt[v] for v in term) for term in formula.terms)
        text = f"log({formula.left.spelt}) ~ {right}{'' if formula.intercept else ' - 1'}"
        try:
            basis = orthogonalise(learn_like(parse(text, rows.columns), design, rows), rows)
            rss = solve(fit.sample, rows, basis).deviance
        except UserError:
            continue
        # Box and Cox's comparison: the last term puts both likelihoods in the response's units.
        gains[text] = len(w) / 2 * np.log(fit.deviance / rss) - w @ np.log(fit.y)
    best = max(gains, key=gains.__getitem__, default="")
    if not best or gains[best] < max(LOG_GAIN, LOG_GAIN_PER_ROW * len(w)):
        return []
    text = (
        f"Logarithms suit these data much better: the log-likelihood rises by {gains[best]:,.0f}, "
        "with no more coefficients. Effects are then ratios, not differences. Try this first: "
    )
    return [Flag("logarithms", text, Setting("formula", best), ".", columns=formula.left.columns)]
