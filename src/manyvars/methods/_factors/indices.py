"""Chi-square tests of a covariance structure, and the indices of fit that rest on them."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, chdtrc, chndtrinc

LEVEL = 0.05  # of every test
CLOSE_RMSEA, FAIR_RMSEA = 0.05, 0.08  # Browne and Cudeck's conventions
GOOD_CFI, FAIR_CFI = 0.95, 0.90  # conventions, for the TLI too
_TAIL = 0.05  # on each side of the RMSEA's customary 90% interval


class ChiSquare(NamedTuple):
    """The result of a chi-square test.

    Attributes
    ----------
    chi_square : float
    df : int
    p_value : float
    """

    chi_square: float
    df: int
    p_value: float


def chi_square(statistic: float, df: int) -> ChiSquare:
    """Test a statistic. With no degrees of freedom there is neither statistic nor p-value."""
    statistic = max(float(statistic), 0.0) if df else np.nan
    return ChiSquare(statistic, df, float(chdtrc(df, statistic)))


def rmsea(test: ChiSquare, n: float) -> float:
    """The root of the misfit beyond chance, per degree of freedom and per row."""
    return float(np.sqrt(max(test.chi_square / test.df - 1, 0) / n)) if test.df else np.nan


def rmsea_interval(test: ChiSquare, n: float) -> tuple[float, float]:
    """The RMSEA's 90% interval, from the noncentral chi-square distribution."""
    statistic, df, _ = test
    if not df:
        return np.nan, np.nan
    low, high = (
        chndtrinc(statistic, df, below) if chdtr(df, statistic) > below else 0.0
        for below in (1 - _TAIL, _TAIL)
    )
    return float(np.sqrt(low / df / n)), float(np.sqrt(high / df / n))


def tli(model: float, df: int, baseline: float, baseline_df: int) -> float:
    """The Tucker-Lewis index of two chi-squares."""
    room = baseline / baseline_df - 1
    return float((baseline / baseline_df - model / df) / room) if df and room > 0 else np.nan


def grade(rmsea: float) -> str:
    """The conventional word for an RMSEA, as it is printed: close, fair or poor."""
    return ["close", "fair", "poor"][np.digitize(round(rmsea, 3), [CLOSE_RMSEA, FAIR_RMSEA], True)]
