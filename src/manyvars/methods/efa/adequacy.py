"""Whether a correlation matrix is worth factoring: the KMO measure and Bartlett's tests."""

import numpy as np
import pandas as pd

from manyvars.methods._factors.indices import ChiSquare, chi_square
from manyvars.methods._shared.columns import correlations


def kmo(r: pd.DataFrame) -> tuple[pd.Series, float]:
    """The Kaiser-Meyer-Olkin measure of each variable, and of all, from their correlations.

    It is near 1 when the partial correlations are small beside the plain ones.
    """
    partial = correlations(np.linalg.inv(r))
    off_diagonal = 1 - np.eye(len(r))
    plain = (r * off_diagonal).pow(2).sum()
    both = plain + ((partial * off_diagonal) ** 2).sum(axis=0)
    return (plain / both).rename("kmo"), float(plain.sum() / both.sum())


def degrees_of_freedom(p: int, factors: int) -> int:
    """The correlations of `p` variables that are left over once the factors are fitted."""
    return ((p - factors) ** 2 - p - factors) // 2


def bartlett_n(n: int, p: int, factors: int) -> float:
    """What Bartlett puts in place of n, to bring the likelihood ratio nearer to chi-square."""
    return n - 1 - (2 * p + 5) / 6 - 2 * factors / 3


def bartlett_test(misfit: float, n: int, p: int, factors: int) -> ChiSquare:
    """Test that so many factors are enough. With none, this is the test of sphericity."""
    return chi_square(bartlett_n(n, p, factors) * misfit, degrees_of_freedom(p, factors))
