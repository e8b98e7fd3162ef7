"""From a table of counts, or two columns of categories, to its map."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.errors import UserError
from manyvars.methods._correspondence import dimension_names, require_dimensions, spectrum
from manyvars.methods.ca.counts import cross_table, trimmed
from manyvars.methods.ca.flags import flags, is_sparse, small_expected
from manyvars.methods.ca.model import Points, TwoWay
from manyvars.methods.ca.totals import times_counted
from manyvars.methods.contingency import simulated_p_value
from manyvars.methods.model import SEED
from manyvars.methods.signs import signs

_TABLES = 1999  # random tables for a simulated p-value
_MOST_SIMULATED = 2500  # cells; a larger table has too many for the sparse ones to matter much


def fit(x: pd.DataFrame, *, dimensions: int = 5, seed: int = SEED) -> TwoWay:
    """Run a correspondence analysis.

    Parameters
    ----------
    x : DataFrame
        A table of counts, with its rows' names as the index; or cases, as two columns of
        categories. Empty rows and columns, totals and subtotals are left out and flagged.
    dimensions : int, default 5
        The most dimensions to keep. Each is signed by the book's rule.
    seed : int
        For the p-value, which is simulated if many expected counts are small.

    Returns
    -------
    TwoWay
    """
    require_dimensions(dimensions)
    from_cases = any(dtype.kind not in "iuf" for dtype in set(x.dtypes))
    counts, totals, left_out = trimmed(cross_table(x) if from_cases else x)
    observed = counts.to_numpy(float)
    n = observed.sum()
    row_masses, column_masses = observed.sum(axis=1) / n, observed.sum(axis=0) / n
    residuals = observed / (n * row_masses[:, None])  # the profiles, standardised in place
    residuals -= column_masses
    residuals *= np.sqrt(row_masses)[:, None]
    residuals /= np.sqrt(column_masses)
    left, values, right = _decompose(residuals, dimensions)
    names = dimension_names(len(values))

    rows, columns = (
        pd.DataFrame(side / np.sqrt(masses)[:, None], labels, names[: side.shape[1]])
        for side, masses, labels in zip(
            (left, right), (row_masses, column_masses), counts.axes, strict=True
        )
    )
    flips = signs(pd.concat([rows, columns]))

    def points(coordinates: pd.DataFrame, masses: np.ndarray, own: np.ndarray) -> Points:
        weights = pd.Series(masses, coordinates.index, name="mass")
        distances = np.einsum("ij,ij->i", own, own) / weights
        return Points(weights, coordinates * flips, distances.rename("squared distance"))

    stacked = 1 if from_cases else max(times_counted(observed), times_counted(observed.T))
    p_value, simulated = np.nan, 0
    if stacked == 1 and (observed == observed.round()).all():
        p_value, simulated = _independence_test(observed, n * values.sum(), seed)
    model = TwoWay(
        counts=counts,
        eigenvalues=pd.Series(values, names, name="eigenvalue"),
        rows=points(rows, row_masses, residuals),
        columns=points(columns, column_masses, residuals.T),
        p_value=p_value,
        simulated=simulated,
        stacked=stacked,
        from_cases=from_cases,
    )
    return replace(model, flags=[*left_out, *flags(model, totals)])


def _decompose(residuals: np.ndarray, dimensions: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leading singular vectors, each times its singular value, and all the eigenvalues."""
    if len(residuals) < residuals.shape[1]:
        right, values, left = _decompose(residuals.T, dimensions)
        return left, values, right
    values, vectors = spectrum(residuals.T @ residuals, dimensions)
    values = values[:-1]  # centring takes one dimension
    kept = min(dimensions, int(np.count_nonzero(values)))
    if not kept:
        raise UserError(
            "Every row of the table has the same profile, so there is no association to map.",
            code="no_association",
        )
    vectors = vectors[:, :kept]
    return residuals @ vectors, values, vectors * np.sqrt(values[:kept])


def _independence_test(observed: np.ndarray, statistic: float, seed: int) -> tuple[float, int]:
    """The p-value of Pearson's statistic, and the number of tables simulated to find it."""
    if observed.size <= _MOST_SIMULATED and is_sparse(*small_expected(observed)):
        return simulated_p_value(observed, statistic, _TABLES, seed), _TABLES
    return float(chdtrc((len(observed) - 1) * (observed.shape[1] - 1), statistic)), 0
