"""From a table of counts, or two columns of categories, to its map."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._correspondence import (
    MOST_CATEGORIES,
    TOTAL,
    ZERO,
    as_categories,
    dimension_names,
    require_dimensions,
    spectrum,
)
from manyvars.methods._shared.checks import require_names
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.ca.flags import flags, is_sparse, small_expected
from manyvars.methods.ca.model import Points, TwoWay, require_counts
from manyvars.methods.contingency import crossed, simulated_p_value
from manyvars.methods.model import SEED
from manyvars.methods.signs import signs

_TABLES = 1999  # random tables for a simulated p-value
_MOST_SIMULATED = 2500  # cells; a larger table has too many for the sparse ones to matter much
_ROUNDED = 0.01  # how far a labelled total may miss the sum of the others, relatively
_LONG_ODDS = 1000  # against a row's being that sum by chance, for a total with another label


def fit(x: pd.DataFrame, *, dimensions: int = 5, seed: int = SEED) -> TwoWay:
    """Run a correspondence analysis.

    Parameters
    ----------
    x : DataFrame
        A table of counts, with its rows' names as the index; or cases, as two columns of
        categories. Empty rows and columns, and totals, are left out and flagged.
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
    counts, left_out = _inner(_cross_table(x) if from_cases else x)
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

    p_value, simulated = _test(observed, n * values.sum(), seed)
    model = TwoWay(
        counts=counts,
        eigenvalues=pd.Series(values, names, name="eigenvalue"),
        rows=points(rows, row_masses, residuals),
        columns=points(columns, column_masses, residuals.T),
        p_value=p_value,
        simulated=simulated,
        from_cases=from_cases,
    )
    return replace(model, flags=[*left_out, *flags(model)])


def _cross_table(x: pd.DataFrame) -> pd.DataFrame:
    """Count the cases in each pair of categories."""
    if x.shape[1] != 2:
        numbers = [name for name, column in x.items() if is_number(column)]
        if numbers and len(numbers) == x.shape[1] - 1:
            raise UserError(
                f"Column '{x.columns.drop(numbers)[0]}' is not counts. If it names the table's "
                "rows, make it the index.",
                code="not_counts",
            )
        raise UserError(
            "Correspondence analysis takes a table of counts, or two columns of categories, and "
            f"there {'is one' if x.shape[1] == 1 else f'are {x.shape[1]}'}. Choose two with ",
            Setting("columns", list(x.columns[:2])) if x.shape[1] > 2 else Setting("columns"),
            ". Three or more suit mca.",
            code="not_two_columns",
            columns=x.columns,
        )
    require_names(x)
    first, second = (as_categories(column) for _, column in x.items())
    labels = [
        c.categories.map(str).rename(name) for c, name in zip((first, second), x, strict=True)
    ]
    counts = crossed(first.codes, second.codes, (len(labels[0]), len(labels[1])))
    return pd.DataFrame(counts, *labels)


def _inner(counts: pd.DataFrame) -> tuple[pd.DataFrame, list[Flag]]:
    """The table without its empty rows and columns and its totals, and flags that say so."""
    if min(counts.shape) > MOST_CATEGORIES:
        raise UserError(
            f"The table has {counts.shape[0]:,} rows and {counts.shape[1]:,} columns, and the "
            f"limit is {MOST_CATEGORIES:,} for the smaller of the two. Merge or leave out some.",
            code="too_many_categories",
        )
    require_counts(counts)
    for name in counts.index[counts.index.duplicated()]:
        raise UserError(f"Two rows are named '{name}'. Rename one, or add them together.")
    found = []
    for side in ("row", "column"):
        values = counts.to_numpy(float)
        sums = values.sum(axis=1)
        total = np.zeros(len(sums), bool)
        if len(sums) > 2:
            total[sums.argmax()] = _is_total(values, sums.argmax(), counts.index)
        reasons = {"it is the total of the others": total, "there is no count above 0": sums == 0}
        for reason, out in reasons.items():
            if out.any():
                what = f"{side}{'s' if out.sum() > 1 else ''} {some(counts.index[out])}"
                found.append(Flag("left_out", f"The map leaves out the {what}, since {reason}."))
        kept = ~total & (sums > 0)
        inner = values if kept.all() else values[kept]
        counts = pd.DataFrame(inner.T, counts.columns, counts.index[kept], copy=False)
    if min(counts.shape) < 2:
        raise UserError(
            "Correspondence analysis needs a table with counts in at least two rows and two "
            "columns, or two columns of categories.",
            code="too_few_columns",
        )
    return counts, found


def _is_total(values: np.ndarray, row: np.intp, labels: pd.Index) -> bool:
    """Whether a row is the sum of the others: by its label, or too exactly for chance."""
    own = values[row]
    others = values.sum(axis=0) - own
    if TOTAL.search(str(labels[row])):
        return bool(own.any()) and np.allclose(own, others, _ROUNDED)
    # Two counts of about k are equal by chance less than once in √k times.
    return np.allclose(own, others, ZERO) and np.log1p(own).sum() / 2 > np.log(_LONG_ODDS)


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


def _test(observed: np.ndarray, statistic: float, seed: int) -> tuple[float, int]:
    """The p-value of Pearson's statistic, and the number of tables simulated to find it."""
    if (observed != observed.round()).any():
        return np.nan, 0
    if observed.size <= _MOST_SIMULATED and is_sparse(*small_expected(observed)):
        return simulated_p_value(observed, statistic, _TABLES, seed), _TABLES
    return float(chdtrc((len(observed) - 1) * (observed.shape[1] - 1), statistic)), 0
