"""How well a confirmatory model fits, plainly and allowing for items that are not normal."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.methods import normality
from manyvars.methods._factors import indices
from manyvars.methods._factors.indices import FAIR_CFI, FAIR_RMSEA, GOOD_CFI, ChiSquare
from manyvars.methods._factors.patterns import Patterns
from manyvars.methods._factors.sample import Sample
from manyvars.methods._shared.columns import column_blocks
from manyvars.methods.cfa.structure import Matrices

GOOD_RMSEA, GOOD_SRMR = 0.06, 0.08  # those of Hu and Bentler
_ROWS_PER_ITEM = 2  # complete rows, without which normality is not tested
_SINGULAR = 1e-12  # the least eigenvalue of their covariances, as a share of the largest


@dataclass(frozen=True, kw_only=True)
class Indices:
    """The test of a model, and the indices that follow from it.

    Attributes
    ----------
    test : ChiSquare
        That the model is exactly right.
    baseline : ChiSquare
        That nothing is correlated.
    scaling : float
        What the likelihood ratio was divided by: 1, unless the statistics are robust.
    cfi, tli : float
        The share of the baseline's misfit that the model removes, in all and per degree of freedom.
    rmsea, rmsea_low, rmsea_high : float
        The misfit per degree of freedom, and its 90% interval.
    """

    test: ChiSquare
    baseline: ChiSquare
    scaling: float
    cfi: float
    tli: float
    rmsea: float
    rmsea_low: float
    rmsea_high: float

    def row(self) -> dict[str, float]:
        """Give the test and the indices by name."""
        names = ["cfi", "tli", "rmsea", "rmsea_low", "rmsea_high"]
        return self.test._asdict() | {name: getattr(self, name) for name in names}


class Misfit(NamedTuple):
    """A likelihood-ratio statistic."""

    statistic: float
    df: int
    scaling: float = 1  # its mean per degree of freedom, if the model is true

    @property
    def excess(self) -> float:
        return self.statistic - self.scaling * self.df if self.df else 0

    @property
    def test(self) -> ChiSquare:
        return indices.chi_square(self.statistic / self.scaling, self.df)


def baseline(sample: Sample) -> Misfit:
    """The misfit of the model in which nothing is correlated."""
    p = len(sample.columns)
    return Misfit(sample.n * sample.misfit(*sample.baseline), p * (p - 1) // 2)


def measure(n: int, model: Misfit, null: Misfit) -> Indices:
    """Find the indices. With scaling factors, they are the robust ones of Brosseau-Liard et al."""
    test, df, scaling = model.test, model.df, model.scaling
    low, high = indices.rmsea_interval(test, n / scaling)
    return Indices(
        test=test,
        baseline=null.test,
        scaling=float(scaling),
        cfi=float(1 - model.excess / max(model.excess, null.excess)) if model.excess > 0 else 1.0,
        tli=indices.tli(model.excess + df, df, null.excess + null.df, null.df),
        rmsea=indices.rmsea(test, n / scaling),
        rmsea_low=low,
        rmsea_high=high,
    )


def grades(fit: Indices, srmr: float) -> dict[str, tuple[str, float]]:
    """Whether each index, as it is printed, is good, acceptable or poor; and its value."""
    cfi, rmsea, srmr = (round(value, 3) for value in (fit.cfi, fit.rmsea, srmr))
    words = ["poor", "acceptable", "good"]
    return {
        "CFI": (words[sum(cfi >= least for least in (FAIR_CFI, GOOD_CFI))], cfi),
        "RMSEA": (words[sum(rmsea <= most for most in (FAIR_RMSEA, GOOD_RMSEA))], rmsea),
        "SRMR": ("good" if srmr <= GOOD_SRMR else "poor", srmr),
    }


def baseline_trace(rows: pd.DataFrame) -> float:
    """What `information.complete_trace` is for the model in which nothing is correlated."""
    total = 0.0
    for columns in column_blocks(rows):
        squares = (columns - np.nanmean(columns, axis=1, keepdims=True)) ** 2
        total += np.sum(1 + np.nanmean(squares**2, axis=1) / np.nanmean(squares, axis=1) ** 2) / 2
    return total


def srmr(sample: Sample, at: Matrices) -> float:
    """The root mean square of the standardised residuals. Means count if they had to be fitted."""
    residuals = (sample.correlations.to_numpy() - at.implied)[np.triu_indices(len(at.mean))]
    return float(np.sqrt(np.mean(np.r_[residuals, at.mean if sample.incomplete else []] ** 2)))


def kurtosis(patterns: Patterns) -> pd.Series | None:
    """Mardia's test of kurtosis, on the complete rows, if there are enough."""
    n, sums = patterns.products[0, 0], patterns.products[0, 1:]
    if n < _ROWS_PER_ITEM * len(sums):
        return None
    variances, axes = np.linalg.eigh(patterns.products[1:, 1:] - np.outer(sums, sums) / n)
    if variances[0] <= _SINGULAR * variances[-1]:
        return None
    sphered = ((block.values - sums / n) @ (axes / variances**0.5) for block in patterns.complete)
    return normality.kurtosis(np.concatenate([np.vecdot(z, z) for z in sphered]), len(sums))
