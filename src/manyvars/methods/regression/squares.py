"""Least squares, and what follows from its residuals."""

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import orth

from manyvars.errors import UserError
from manyvars.methods._glm import folds, predictors
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.fits import Fit, deleted_residuals
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.checks import require_numbers
from manyvars.methods._shared.folds import FOLDS
from manyvars.methods._shared.wording import some
from manyvars.methods.design import Basis, gram

_EXACT = 1e-20  # residuals with less than this share of the sum of squares are rounding errors


def solve(sample: Sample, rows: pd.DataFrame, basis: Basis) -> Fit:
    """Fit one complete table."""
    response = basis.design.response(rows)
    require_numbers(response.to_frame())
    q, y, w = basis.q, response.to_numpy(float), sample.w
    n, p = q.shape
    mean = y.mean() * basis.design.formula.intercept  # taken out first, to keep the digits
    information, coefficients = np.eye(p), (w * (y - mean)) @ q
    if sample.weights is not None:
        information = gram(q, w)
        coefficients = np.linalg.solve(information, coefficients)
    residuals = y - mean - q @ coefficients
    rss = w @ residuals**2
    if rss < _EXACT * np.sum((y - mean) ** 2):
        sizes, positions = np.abs(basis.inverse @ coefficients), basis.design.positions
        used = [
            predictors.key(t) for t, at in positions.items() if sizes[at].max() > 1e-7 * y.std()
        ]
        raise UserError(
            f"The response '{response.name}' can be computed exactly from {some(used)}. Leave out "
            "the columns that contain it.",
            code="exact_fit",
            columns=used,
        )
    coefficients[0] += mean * basis.triangle[0, 0]
    return Fit(sample, rows, basis, y, coefficients, information, residuals, w, rss, rss / (n - p))


def measures(fits: list[Fit]) -> dict[str, float]:
    """R² and its kin. Over imputations, R is averaged as Fisher's z, as in R's mice."""
    first = fits[0]
    (n, p), w, constant = first.basis.q.shape, first.sample.w, first.basis.design.formula.intercept
    shares = [1 - fit.deviance / (w @ (fit.y - constant * (w @ fit.y) / n) ** 2) for fit in fits]
    r_squared = max(shares[0], 0)
    if len(fits) > 1:
        r_squared = np.tanh(np.arctanh(np.sqrt(np.clip(shares, 0, 1 - 1e-15))).mean()) ** 2
    rss = np.mean([fit.deviance for fit in fits])
    found = {
        "r_squared": r_squared,
        "adj_r_squared": 1 - (1 - r_squared) * (n - constant) / (n - p),
        "sigma": np.sqrt(rss / (n - p)),
    }
    if first.sample.plain:
        found["aic"] = n * (np.log(2 * np.pi * rss / n) + 1) + 2 * (p + 1)  # sigma counts, as in R
    return found


def influence(fit: Fit) -> pd.DataFrame:
    """Each row's fitted value, residual, standardised residual, leverage and Cook's distance."""
    residuals = np.where(fit.sample.responded, fit.residuals, np.nan)
    standardised = residuals / np.sqrt((fit.dispersion or 1) * fit.one_minus_hat)
    cooks = fit.sample.w * standardised**2 * fit.leverage / fit.one_minus_hat
    columns = {
        "fitted": fit.y - fit.residuals,
        "residuals": residuals,
        "standardised": standardised,
        "leverage": fit.leverage,
        "cooks": cooks / len(fit.coefficients),
    }
    return pd.DataFrame(columns, fit.rows.index)


def hc3(fit: Fit) -> Estimates:
    """Sandwich errors from the residuals that each row has when it is left out."""
    held_out = deleted_residuals(fit.residuals, fit.leverage)
    return Estimates(fit.coefficients, gram(fit.basis.q, held_out**2), fit.df())


def rests_on_one_row(fit: Fit) -> np.ndarray:
    """Mark the coefficients that a row of leverage 1 decides. They have no sandwich error."""
    t = fit.basis.to_terms
    pull = np.linalg.norm(fit.basis.q[np.isnan(fit.one_minus_hat)] @ fit.bread @ t.T, axis=0)
    return pull > 1e-7 * np.linalg.norm(t, axis=1)


def held_out_errors(fit: Fit) -> dict[str, float]:
    """The root mean squared error of the model and of the mean, on rows that neither saw."""
    q, w, sample = fit.basis.q, fit.sample.w, fit.sample
    centred = fit.y - w @ fit.y / len(w)
    if sample.clusters is None:
        name, errors, of_mean = "loo", fit.residuals / fit.one_minus_hat, centred / (1 - w / len(w))
    else:
        name, errors, of_mean = "cv", fit.residuals.copy(), centred.copy()
        fold = folds.assign(fit, FOLDS, np.random.default_rng(sample.seed))
        for out in (np.flatnonzero(fold == k) for k in range(fold.max() + 1)):
            kept = fit.information - gram(q[out], w[out])
            score = fit.weighted_residuals[out] @ q[out]
            errors[out] += q[out] @ np.linalg.lstsq(kept, score, rcond=1e-10)[0]
            of_mean[out] += w[out] @ centred[out] / (len(w) - w[out].sum())
    seen = ~np.isnan(errors) & sample.responded
    return {
        f"{name}_rmse": np.sqrt(np.average(errors[seen] ** 2, weights=w[seen])),
        f"{name}_rmse_of_mean": np.sqrt(np.average(of_mean**2, weights=w * sample.responded)),
    }


def skewness(values: np.ndarray) -> float:
    """The third standardised moment."""
    centred = values - values.mean()
    return float(centred**2 @ centred / len(values) / centred.std() ** 3)


def breusch_pagan(fit: Fit) -> float:
    """The p-value of Koenker's form of the test: do the predictors explain squared residuals?"""
    q, seen = fit.basis.q, fit.sample.responded
    q = q if seen.all() else orth(q[seen])  # imputed responses would dilute any pattern
    mean = np.mean(fit.residuals[seen] ** 2)
    squares = fit.residuals[seen] ** 2 - mean
    if squares.std() < 1e-10 * mean:
        return 1.0
    explained, df = np.sum((squares @ q) ** 2), q.shape[1] - 1
    along = q.sum(axis=0)  # the test needs a constant, whether or not the model has one
    if (outside := len(q) - along @ along) > 1e-8 * len(q):
        explained, df = explained + (squares @ q @ along) ** 2 / outside, df + 1
    return float(special.chdtrc(df, explained / squares.var()))
