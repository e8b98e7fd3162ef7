"""From a table to a fitted linear regression."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from manyvars.methods._glm import assembly, nested, predictors
from manyvars.methods._glm.arguments import Column, prepare
from manyvars.methods._glm.descriptives import weighted_sd
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.fits import Fit, coefficient_table, fit_each, pool_fits
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.checks import require_rows
from manyvars.methods.design import additive, learn, orthogonalise
from manyvars.methods.model import SEED
from manyvars.methods.regression import flags, squares
from manyvars.methods.regression.model import Regression


def fit(
    x: pd.DataFrame,
    y: pd.Series | None = None,
    *,
    formula: str | Sequence[str] | None = None,
    reference: Mapping[Hashable, object] | None = None,
    weights: Column = None,
    clustered_by: Column = None,
    impute: bool = False,
    imputations: int | None = None,
    auxiliary: Sequence[Hashable] = (),
    seed: int = SEED,
) -> Regression:
    """Regress `y` on the columns of `x` by least squares, with 95% intervals.

    Parameters
    ----------
    x : DataFrame
        The predictors: numbers, and categories as text, True/False or Categoricals.
    y : Series, optional
        The response, unless a formula names it among the columns of `x`.
    formula : str or list of str, optional
        A model in R's notation, such as `"log(y) ~ a * b"`. Several must be nested, the largest
        last. By default every column is a main effect.
    reference : dict, optional
        For a categorical column, the level that the others are compared with.
    weights, clustered_by : Series or str, optional
        Sampling weights, and each row's cluster; or their columns in `x`. Errors are then those of
        R's `survey::svyglm`, with t on one degree of freedom fewer than there are clusters.
    impute : bool, default False
        Whether to keep incomplete rows, by multiple imputation and Rubin's rules.
    imputations : int, optional
        How many: by default from 100 for a small table to 20 for a large one.
    auxiliary : list of str, optional
        Columns of `x` that help to impute the others, and stay out of the model.
    seed : int, default 1
        For the imputations, and for the folds that validate a clustered model.

    Returns
    -------
    Regression
    """
    sample = prepare(
        x, y, formula, reference, weights, clustered_by, impute, imputations, auxiliary, seed
    )
    return assembly.fitted(sample, _model)


def vif(x: pd.DataFrame) -> pd.Series:
    """Give each column's variance inflation factor, as R's `car::vif` does.

    Parameters
    ----------
    x : DataFrame
        The predictors, without the response or an intercept.

    Returns
    -------
    Series
        A categorical column gets its generalised factor to the power 1/df, which reads the same.
    """
    require_rows(x, x.shape[1] + 2, "this regression")
    return predictors.inflation(orthogonalise(learn(additive(x.columns), x), x))


def _model(sample: Sample) -> Regression:
    fits = fit_each(sample, sample.designs[-1], squares.solve)
    first, basis, estimates = fits[0], fits[0].basis, pool_fits(fits)
    coefficients, rows = coefficient_table(basis, estimates), squares.influence(first)
    statistics = _statistics(fits, estimates, rows)
    robust_estimates = estimates if sample.surveyed else _hc3(fits)
    robust = coefficient_table(basis, robust_estimates)
    if not sample.surveyed:
        unknown = squares.rests_on_one_row(first) | (robust["std_error"] == 0)
        robust.loc[unknown, "std_error":] = np.nan
    slopes = basis.design.slopes
    change = (robust["std_error"] / coefficients["std_error"] - 1).abs().iloc[slopes].max()
    uneven = bool(change > flags.UNEVEN_CHANGE and statistics["breusch_pagan_p"] < flags.UNEVEN_P)

    fields = assembly.shared_fields(
        fits,
        squares.solve,
        coefficients=coefficients,
        tests=predictors.wald_tests(basis, estimates),
        rows=rows,
        own_flags=flags.own(first, statistics, rows, uneven),
        uneven=uneven,
    )
    if uneven:
        tests = predictors.wald_tests(basis, robust_estimates)[["f", "p_value"]]
        fields["columns"] = fields["columns"].join(tests.add_prefix("robust_"))
        overall = predictors.overall_test(basis.design, robust_estimates)
        for name in ("f", "df_error", "p_value"):
            statistics[f"robust_{name}"] = getattr(overall, name)

    comparison = nested.compare(fits, squares.solve, squares.measures, _hc3 if uneven else None)
    if comparison is not None:
        comparison["r_squared_change"] = comparison["r_squared"].diff()
    chosen = (robust if uneven else coefficients)[predictors.LIMITS]
    return Regression(
        **fields,
        robust=robust,
        uneven=uneven,
        standardised=chosen.mul(_sd_ratios(fits), axis=0).iloc[slopes],
        statistics=statistics,
        observed=basis.design.response(first.rows).astype(float).where(sample.responded),
        comparison=comparison,
        estimates=estimates,
        preferred=robust_estimates if uneven else estimates,
    )


def _hc3(fits: list[Fit]) -> Estimates:
    return pool_fits(fits, [squares.hc3(one) for one in fits])


def _statistics(fits: list[Fit], estimates: Estimates, rows: pd.DataFrame) -> pd.Series:
    first, measures = fits[0], squares.measures(fits)
    aic = {"aic": measures.pop("aic")} if first.sample.plain else {}
    n, p = first.basis.q.shape
    overall = predictors.overall_test(first.basis.design, estimates)
    found = {
        "n": n,
        **measures,
        "f": overall.f,
        "max_cooks_distance": rows["cooks"].max(),
        "df_model": overall.df,
        "df_residual": n - p,
        "p_value": overall.p_value,
        **aic,
        **squares.held_out_errors(first),
        "skewness": squares.skewness(first.residuals[first.sample.responded]),
        "breusch_pagan_p": squares.breusch_pagan(first),
        "df_error": overall.df_error,
    }
    return pd.Series(found | first.sample.sizes)


def _sd_ratios(fits: list[Fit]) -> np.ndarray:
    """Each term's SD over the response's, averaged over any imputations."""
    ratios = []
    for one in fits:
        basis, w = one.basis, one.sample.w
        sums = (w @ basis.q) @ basis.triangle
        products = ((one.information @ basis.triangle) * basis.triangle).sum(axis=0)
        sds = basis.scale * np.sqrt(np.maximum(products - sums**2 / len(w), 0) / (len(w) - 1))
        ratios.append(sds / weighted_sd(one.y, w))
    return np.mean(ratios, axis=0)
