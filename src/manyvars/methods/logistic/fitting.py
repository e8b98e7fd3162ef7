"""From a table to a fitted logistic regression."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from manyvars.errors import UserError
from manyvars.methods import binomial
from manyvars.methods._glm import assembly, nested, predictors
from manyvars.methods._glm.arguments import Column, prepare
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.fits import Fit, fit_each, pool_fits
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.folds import FOLDS
from manyvars.methods.logistic import flags, likelihood, validation
from manyvars.methods.logistic.model import Logistic
from manyvars.methods.logistic.outcomes import outcomes_of
from manyvars.methods.logistic.probabilities import classify
from manyvars.methods.model import SEED


def fit(
    x: pd.DataFrame,
    y: pd.Series | None = None,
    *,
    event: object = None,
    formula: str | Sequence[str] | None = None,
    reference: Mapping[Hashable, object] | None = None,
    weights: Column = None,
    clustered_by: Column = None,
    impute: bool = False,
    imputations: int | None = None,
    auxiliary: Sequence[Hashable] = (),
    seed: int = SEED,
) -> Logistic:
    """Model the odds of an event, with 95% profile intervals and ten-fold cross-validation.

    Parameters
    ----------
    x : DataFrame
        The predictors: numbers, and categories as text, True/False or Categoricals.
    y : Series, optional
        The response, with two values, unless a formula names it among the columns of `x`.
    event : object, optional
        The value whose odds are modelled. By default it is the later of the two.
    formula, reference, weights, clustered_by, impute, imputations, auxiliary : optional
        As for `regression.fit`. Cross-validation keeps each cluster whole.
    seed : int, default 1
        For the folds and the imputations.

    Returns
    -------
    Logistic
    """
    sample = prepare(
        x, y, formula, reference, weights, clustered_by, impute, imputations, auxiliary, seed
    )
    return assembly.fitted(sample, partial(_model, outcomes_of(sample, event)))


def profile_intervals(model: Any, level: float = 0.95) -> pd.DataFrame:
    """Give profile-likelihood intervals for a statsmodels logistic fit, as R's `confint` does.

    Parameters
    ----------
    model : statsmodels result
        From `logit` or a binomial `glm`, with an intercept and no weights.
    level : float, default 0.95

    Returns
    -------
    DataFrame
        By term: `estimate`, `conf_low` and `conf_high`.
    """
    source = model.model
    link = getattr(getattr(source, "family", None), "link", source)
    extras = [getattr(source, name, None) for name in ("freq_weights", "var_weights")]
    if (
        type(link).__name__ != "Logit"
        or getattr(source, "offset", None) is not None
        or any(weights is not None and (weights != 1).any() for weights in extras)
        or not np.isin(source.endog, [0, 1]).all()
        or (source.exog[:, 0] != 1).any()
    ):
        raise UserError(
            "profile_intervals needs a logistic fit to a response of 0s and 1s, with the "
            "intercept first and no weights or offset."
        )
    x = pd.DataFrame(source.exog[:, 1:], columns=source.exog_names[1:])
    best = _maximum(x, pd.Series(source.endog, name=source.endog_names))
    limits = likelihood.profile_limits(best, special.ndtri((1 + level) / 2))
    estimates = best.basis.to_terms @ best.coefficients
    return pd.DataFrame(np.c_[estimates, limits], source.exog_names, predictors.LIMITS)


def cross_validate(
    x: pd.DataFrame, y: pd.Series, folds: int = FOLDS, repeats: int = 1, seed: int = SEED
) -> pd.DataFrame:
    """Give each row's probability from a fit that left its fold out.

    Parameters
    ----------
    x : DataFrame
        The predictors.
    y : Series
        The response. The event is its later value.
    folds : int, default 10
        Every fold has nearly the same share of events.
    repeats : int, default 1
    seed : int, default 1

    Returns
    -------
    DataFrame
        One column for each repeat.
    """
    if not 2 <= folds <= len(x):
        raise UserError(f"folds must be between 2 and the number of rows, not {folds}.")
    best, random = _maximum(x, y), np.random.default_rng(seed)
    runs = {run: validation.held_out(best, folds, random) for run in range(1, repeats + 1)}
    return pd.DataFrame(runs, x.index)


def _maximum(x: pd.DataFrame, y: pd.Series) -> Fit:
    sample = prepare(x, y)
    solve = partial(likelihood.solve, outcomes_of(sample, None))
    return fit_each(sample, sample.designs[0], solve)[0]


def _model(outcomes: pd.Index, sample: Sample) -> Logistic:
    solve = partial(likelihood.solve, outcomes)
    fits = fit_each(sample, sample.designs[-1], solve)
    first, estimates = fits[0], pool_fits(fits)
    rows = _rows(first)
    statistics = _statistics(fits, estimates, rows)
    tests = _ratio_tests(first) if sample.plain else predictors.wald_tests(first.basis, estimates)
    fields = assembly.shared_fields(
        fits,
        solve,
        coefficients=likelihood.coefficients(fits),
        tests=tests,
        rows=rows,
        own_flags=flags.own(first, statistics, outcomes),
    )
    return Logistic(
        **fields,
        outcomes=outcomes,
        statistics=statistics,
        comparison=nested.compare(fits, solve, likelihood.measures),
        estimates=estimates,
    )


def _rows(fit: Fit) -> pd.DataFrame:
    leverage, recorded = fit.leverage, np.where(fit.sample.responded, 1, np.nan)
    pearson = fit.weighted_residuals**2 / np.where(fit.working > 0, fit.working, np.inf)
    columns = {
        "event": fit.y,
        "probability": special.expit(fit.basis.q @ fit.coefficients),
        "held_out": validation.held_out(fit, FOLDS, np.random.default_rng(fit.sample.seed)),
        "cooks": recorded * pearson * leverage / (1 - leverage) ** 2 / len(fit.coefficients),
    }
    return pd.DataFrame(columns, fit.rows.index)


def _statistics(fits: list[Fit], estimates: Estimates, rows: pd.DataFrame) -> pd.Series:
    first, sample = fits[0], fits[0].sample
    y, w, held_out = first.y, sample.w * sample.responded, rows["held_out"].to_numpy()
    found = {"n": len(y), **likelihood.measures(fits)}
    design = first.basis.design
    df = len(design.parts[design.slopes])
    if sample.plain:
        fall = max(found["null_deviance"] - found["deviance"], 0)
        test = {"p_value": special.chdtrc(df, fall)}
    else:
        f, _, df_error, p = predictors.overall_test(design, estimates)
        test = {"p_value": p, "f": f, "df_error": df_error}
    share = np.average(y, weights=w)
    found |= {
        "training_error": np.average(classify(rows["probability"]) != y, weights=w),
        "events": y[sample.responded].sum(),
        "df_model": df,
        **test,
        "majority_error": min(share, 1 - share),
        "cv_error": np.average(classify(held_out) != y, weights=w),
        **likelihood.auc_interval(
            "cv_auc", [likelihood.auc_with_variance(first, held_out)], sample
        ),
        "max_cooks_distance": rows["cooks"].max(),
    }
    return pd.Series(found | sample.sizes)


def _ratio_tests(fit: Fit) -> pd.DataFrame:
    """R's `drop1`, for terms with several coefficients. A single one has its Wald test."""
    basis, tested, rows = fit.basis, set(predictors.testable(fit.basis.design)), []
    for term, places in basis.design.positions.items():
        rise = np.nan
        if len(places) > 1 and term in tested:
            free = basis.without(places)
            rise = binomial.maximise(basis.q, fit.y, free=free, tolerance=1e-5).deviance
            rise = max(rise - fit.deviance, 0)
        rows.append((len(places), rise, special.chdtrc(len(places), rise)))
    return pd.DataFrame(rows, predictors.keys(basis.design), ["df", "chi_square", "p_value"])
