"""One design fitted to one complete table, and the fits to all completions taken together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._glm.estimates import Estimates, pooled
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import squared_lengths
from manyvars.methods.design import Basis, Design, orthogonalise

_ALONE = 1 - 1e-10  # a leverage of 1, but for rounding
_CANCELLED = 1e-20  # of the scores' sum of squares: cluster totals below this are rounding error


@dataclass(frozen=True)
class Fit:
    """The maximum of a likelihood. Coefficients and information are those of the basis `q`."""

    sample: Sample
    rows: pd.DataFrame
    basis: Basis
    y: np.ndarray
    coefficients: np.ndarray
    information: np.ndarray
    residuals: np.ndarray  # y less its fitted mean
    working: np.ndarray  # each row's weight in the information
    deviance: float
    dispersion: float | None  # the residual variance, where it is estimated

    @cached_property
    def bread(self) -> np.ndarray:
        """The inverse of the information."""
        return np.linalg.inv(self.information)

    @cached_property
    def weighted_residuals(self) -> np.ndarray:
        """Each row's part in the score, for a predictor of 1."""
        return self.sample.w * self.residuals

    @cached_property
    def leverage(self) -> np.ndarray:
        """The diagonal of the hat matrix."""
        q = self.basis.q
        if (self.working == 1).all():  # the information is the identity
            return squared_lengths(q)
        spread = [((q[rows] @ self.bread) * q[rows]).sum(axis=1) for rows in blocks(len(q))]
        return np.concatenate(spread) * self.working

    @cached_property
    def one_minus_hat(self) -> np.ndarray:
        """1 less the leverage. It is missing for a row that fixes its own fitted value."""
        return np.where(self.leverage > _ALONE, np.nan, 1 - self.leverage)

    def df(self, added: int = 0) -> float:
        """The degrees of freedom of its t tests, if it had some coefficients more."""
        if self.sample.surveyed:
            return self.sample.unit_count - 1
        if self.dispersion is None and self.sample.plain:
            return np.inf
        return len(self.y) - len(self.coefficients) - added

    @cached_property
    def estimates(self) -> Estimates:
        """With the model's own covariance or, for a survey, that of R's `survey::svyglm`."""
        if not self.sample.surveyed:
            return Estimates(self.coefficients, self.bread * (self.dispersion or 1), self.df())
        scores = self.basis.q * self.weighted_residuals[:, None]
        meat, clusters = self.sample.meat(scores), self.sample.clusters
        if clusters is not None and meat.trace() < _CANCELLED * np.vdot(scores, scores):
            raise UserError(
                f"The model fits the mean of every cluster of '{clusters.name}' exactly, so the "
                "clusters show no error. Either the response is fixed by the design, as a visit's "
                "number is, or the predictors identify the clusters. Check both.",
                code="exact_fit",
                columns=[clusters.name],
            )
        return Estimates(self.coefficients, self.bread @ meat @ self.bread, self.df(), True)


Solver = Callable[[Sample, pd.DataFrame, Basis], Fit]


def deleted_residuals(residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's residual from a fit without it, as in HC3; or 0, if there can be no such fit."""
    return residuals / np.where(leverage > _ALONE, np.inf, 1 - leverage)


def fit_each(sample: Sample, design: Design, solve: Solver) -> list[Fit]:
    """One fit to complete data, or one to each imputation."""
    first, *others = sample.tables
    fits = [solve(sample, first, orthogonalise(design, first))]
    read = [*design.formula.left.columns, *design.formula.columns]
    if others and sample.data[read].notna().all(axis=None):  # nothing of this design was imputed
        return fits * len(sample.tables)
    return fits + [
        solve(sample, rows, orthogonalise(design, rows, fits[0].basis)) for rows in others
    ]


def pool_fits(fits: Sequence[Fit], each: Sequence[Estimates] | None = None) -> Estimates:
    """The fits' estimates, or those given, pooled as coefficients of the first fit's basis."""
    first, *others = each or [fit.estimates for fit in fits]
    triangle = fits[0].basis.triangle
    moved = [
        one.mapped(triangle @ fit.basis.inverse) for fit, one in zip(fits[1:], others, strict=True)
    ]
    return pooled([first, *moved])


def coefficient_table(basis: Basis, estimates: Estimates) -> pd.DataFrame:
    """Each term's estimate, test and interval, in the data's units."""
    return estimates.table(basis.to_terms).set_axis(basis.design.names)
