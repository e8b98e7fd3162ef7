"""A logistic fit to one complete table, its coefficients' table, and its measures of fit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from manyvars.errors import UserError
from manyvars.methods import binomial
from manyvars.methods._glm.fits import Fit, coefficient_table, pool_fits
from manyvars.methods._glm.sample import Sample
from manyvars.methods.design import Basis
from manyvars.methods.imputation.pooling import rubin
from manyvars.methods.logistic import separation
from manyvars.methods.logistic.probabilities import auc_scores

Z = special.ndtri(0.975)


def solve(outcomes: pd.Index, sample: Sample, rows: pd.DataFrame, basis: Basis) -> Fit:
    """Maximise the likelihood, and refuse it if it has no maximum."""
    y = (basis.design.response(rows) == outcomes[1]).to_numpy(float)
    if y.min() == y.max():
        raise UserError(f"The response is '{outcomes[int(y[0])]}' in all of these rows.")
    if rows is sample.tables[0]:
        separation.require_overlap(basis.design, rows, y, outcomes)
    flat = special.logit(y.mean()) * basis.q.sum(axis=0)  # the same odds in every row
    best = binomial.maximise(basis.q, y, flat, sample.w)
    separation.require_maximum(basis, y, best)
    probability = special.expit(basis.q @ best.coefficients)
    working = sample.w * probability * (1 - probability)
    maximum = best.coefficients, best.information, y - probability, working, best.deviance
    return Fit(sample, rows, basis, y, *maximum, None)


def coefficients(fits: Sequence[Fit]) -> pd.DataFrame:
    """Wald's tests, with profile limits where there is a likelihood to profile."""
    table = coefficient_table(fits[0].basis, pool_fits(fits))
    if fits[0].sample.plain:
        table[["conf_low", "conf_high"]] = profile_limits(fits[0], Z)
    return table


def profile_limits(fit: Fit, z: float) -> np.ndarray:
    """Each coefficient's lower and upper limit."""
    best = binomial.Maximum(fit.coefficients, fit.deviance, fit.information, True)
    return binomial.profile_limits(fit.basis.q, fit.y, best, fit.basis.to_terms, z)


def measures(fits: list[Fit]) -> dict[str, float]:
    """The deviances, pseudo-R² and AUC, averaged over any imputations."""
    each = []
    for fit in fits:
        w, n = fit.sample.w, len(fit.y)
        start = special.logit(w @ fit.y / n) * fit.basis.design.formula.intercept
        null = w @ binomial.deviances(np.full(n, start), fit.y)
        nagelkerke = np.expm1((fit.deviance - null) / n) / np.expm1(-null / n)
        each.append((null, fit.deviance, 1 - fit.deviance / null, nagelkerke))
    names = ["null_deviance", "deviance", "mcfadden_r_squared", "nagelkerke_r_squared"]
    found = dict(zip(names, np.mean(each, axis=0), strict=True))
    if fits[0].sample.plain:
        found["aic"] = found["deviance"] + 2 * len(fits[0].coefficients)
    areas = [auc_with_variance(fit, special.expit(fit.basis.q @ fit.coefficients)) for fit in fits]
    return found | auc_interval("auc", areas, fits[0].sample)


def auc_with_variance(fit: Fit, probability: np.ndarray) -> tuple[float, float]:
    """The AUC of the recorded outcomes and DeLong's variance of it, a cluster's rows together."""
    seen = fit.sample.responded
    auc, scores = auc_scores(fit.y, probability, fit.sample.w * seen)
    if fit.sample.surveyed:
        return auc, fit.sample.meat(scores[:, None]).item()
    groups = scores[seen & (fit.y == 0)], scores[seen & (fit.y == 1)]
    return auc, sum(group @ group * len(group) / max(len(group) - 1, 1) for group in groups)


def auc_interval(name: str, areas: list[tuple[float, float]], sample: Sample) -> dict[str, float]:
    """An AUC with its 95% interval, pooled over any imputations."""
    values, variances = np.transpose(areas)
    df = sample.unit_count - 1 if sample.surveyed else np.inf
    margin = special.stdtrit(df, 0.975) * np.sqrt(variances.mean())
    if len(areas) > 1 and variances.any():
        parts = values.mean(keepdims=True), variances.mean(), values.var(ddof=1, keepdims=True)
        margin = rubin(*parts, len(areas), df)["conf_high"].item() - values.mean()
    low, high = np.clip([values.mean() - margin, values.mean() + margin], 0, 1)
    return {name: values.mean(), f"{name}_low": low, f"{name}_high": high}
