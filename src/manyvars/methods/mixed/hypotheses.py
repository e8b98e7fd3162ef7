"""F tests of whole terms.

These are lmerTest's type II tests, except that a category is also taken to be contained in its
interaction with a number. lmerTest tests it where that number is 0, which may be far from the data.
"""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from manyvars.methods import design
from manyvars.methods.mixed.likelihood import Curvature


def type_two(basis: design.Basis, curvature: Curvature, beta: np.ndarray) -> pd.DataFrame:
    """Test each term, given the coefficients `beta` of `basis.q`."""
    positions, found = basis.design.positions, {}
    for term, own in positions.items():
        above = [j for other, at in positions.items() if set(term) < set(other) for j in at]
        contrasts = _adjusted(basis, own, above)
        f, df = _f_test(curvature, contrasts, beta)
        found[":".join(v.name for v in term)] = f, len(own), df, fdtrc(len(own), df, f)
    columns = ["statistic", "df", "df_denominator", "p_value"]
    return pd.DataFrame(found.values(), pd.Index(found, name="term"), columns)


def _adjusted(basis: design.Basis, own: list[int], above: list[int]) -> np.ndarray:
    """A term's contrasts, adjusted for all other terms but those `above` it."""
    if not above:
        return basis.to_terms[own]
    rest = [j for j in range(len(basis.scale)) if j not in own and j not in above]
    order = [*rest, *own, *above]
    r = np.linalg.qr((basis.triangle * basis.scale)[:, order], "r")
    rows = slice(len(rest), len(rest) + len(own))
    return r[rows] / np.diag(r)[rows, None] @ basis.to_terms[order]


def _f_test(curvature: Curvature, contrasts: np.ndarray, beta: np.ndarray) -> tuple[float, float]:
    """F for the hypothesis that all these contrasts are zero, and Fai and Cornelius's error df."""
    variances, vectors = np.linalg.eigh(contrasts @ curvature.point.covariance @ contrasts.T)
    uncorrelated = vectors.T @ contrasts
    f = float(np.mean((uncorrelated @ beta) ** 2 / variances))
    df = curvature.df(uncorrelated)
    if np.ptp(df) < 1e-8:
        return f, float(df.mean())
    if df.min() <= 2:
        return f, 2.0
    expected = (df / (df - 2)).sum()
    return f, float(2 * expected / (expected - len(df)))
