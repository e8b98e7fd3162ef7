"""Means and covariances of incomplete rows, by full-information maximum likelihood.

Each row contributes the normal likelihood of the values that it has. The estimates agree with
`lavaan::lavCor(missing = "fiml")`. No well-kept Python library computes them.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._factors.patterns import Patterns, observed_moments, rows_together
from manyvars.methods._shared.checks import require_independent, require_names, require_numbers
from manyvars.methods._shared.columns import correlations

MOST_COLUMNS = 300
MOST_STEPS = 2000
TOLERANCE = 1e-7  # EM stops when no standardised mean or covariance moves by more
_FEWEST_TOGETHER = 3  # rows in which a pair of columns must both be present
_THIN = 0.1  # a pair seen together in a smaller share of the rows is flagged
_SINGULAR = 1e-7  # an eigenvalue of the standardised covariances


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """The normal distribution under which the observed values are likeliest.

    Attributes
    ----------
    means : Series
    covariances : DataFrame
        With divisor n, as maximum likelihood gives them.
    n : int
        The rows that have at least one value.
    together : DataFrame
        For each pair of columns, the number of rows that have both.
    log_likelihood : float
    flags : list of Flag
    """

    means: pd.Series
    covariances: pd.DataFrame
    n: int
    together: pd.DataFrame
    log_likelihood: float
    flags: list[Flag]

    @property
    def correlations(self) -> pd.DataFrame:
        """The covariances, scaled to a diagonal of ones."""
        return correlations(self.covariances)


def fit(x: pd.DataFrame) -> Estimate:
    """Estimate the columns' means and covariances from every observed value, by the EM algorithm.

    The estimates are consistent if values are missing at random: whether one is missing may
    depend on the row's observed values, but not also on the missing value itself.

    Parameters
    ----------
    x : DataFrame
        Up to 300 numeric columns, with NaN for a missing value. Empty rows are ignored.

    Returns
    -------
    Estimate
    """
    together = _together(x)
    centre, scale = observed_moments(x)
    patterns = Patterns.of_rows(x, centre, scale)
    mean, covariances = np.zeros(len(centre)), np.eye(len(centre))
    for _ in range(MOST_STEPS):
        step = patterns.expect(mean, covariances)
        moved = max(np.abs(step.mean - mean).max(), np.abs(step.covariances - covariances).max())
        mean, covariances, deviance = step
        if np.linalg.eigvalsh(covariances)[0] < _SINGULAR:
            _refuse_singular(x)
        if moved < TOLERANCE:
            break
    return Estimate(
        means=pd.Series(centre + scale * mean, x.columns, name="mean"),
        covariances=pd.DataFrame(covariances * np.outer(scale, scale), x.columns, x.columns),
        n=patterns.n,
        together=together,
        log_likelihood=float(-deviance / 2 - np.diag(together) @ np.log(scale)),
        flags=_flag_thin(together, patterns.n) + ([] if moved < TOLERANCE else [_UNFINISHED]),
    )


def fill(x: pd.DataFrame, means: pd.Series, covariances: pd.DataFrame) -> pd.DataFrame:
    """Replace each missing value by its expectation, given the rest of its row.

    That suits scores. It does not suit further tests, as filled values vary too little.

    Parameters
    ----------
    x : DataFrame
        Numeric columns, with NaN for a missing value. An empty row stays empty.
    means : Series
    covariances : DataFrame
        Those of a normal distribution, in the order of the columns of `x`.

    Returns
    -------
    DataFrame
    """
    values = x.to_numpy(float, na_value=np.nan, copy=True)
    centre, scale = np.asarray(means), np.sqrt(np.diag(covariances))
    precision = np.linalg.inv(correlations(np.asarray(covariances)))
    gappy = np.flatnonzero(np.isnan(values).any(axis=1))
    for block in Patterns.of_rows(x.take(gappy), centre, scale).incomplete:
        expected = centre + scale * block.fill(np.zeros_like(centre), precision)[0]
        rows = gappy[block.rows]
        values[rows] = np.where(np.isnan(block.values), expected, values[rows])
    return pd.DataFrame(values, x.index, x.columns, copy=False)


_UNFINISHED = Flag(
    "fiml_unconverged",
    f"The estimates from the incomplete rows were still moving after {MOST_STEPS:,} steps, so the "
    "data say little about some correlations. Leave out the columns with the most missing values.",
)


def _together(x: pd.DataFrame) -> pd.DataFrame:
    """Count the rows that have both of each pair of columns. Refuse what cannot be estimated."""
    require_names(x)
    n, p = int(x.notna().any(axis=1).sum()), x.shape[1]
    if p > min(MOST_COLUMNS, n - 1):
        raise UserError(
            Setting("impute", True),
            f" takes at most {MOST_COLUMNS} columns, and needs more rows than columns. There are "
            f"{p:,} columns and {n:,} rows. Choose fewer columns, or use the complete rows.",
            code="too_wide",
        )
    together = rows_together(x)
    for name in x.columns[np.diag(together) < _FEWEST_TOGETHER]:
        raise UserError(f"Column '{name}' is all but empty. Leave it out.", columns=[name])
    for _, column in x.items():
        require_numbers(column.dropna().to_frame())
    for i, j in np.argwhere(together < _FEWEST_TOGETHER):
        raise UserError(
            f"Columns '{x.columns[i]}' and '{x.columns[j]}' are both present in only "
            f"{together[i, j]} of the rows, so nothing shows how they correlate. Leave one out.",
            code="never_together",
            columns=[x.columns[i], x.columns[j]],
        )
    return pd.DataFrame(together, x.columns, x.columns)


def _refuse_singular(x: pd.DataFrame) -> None:
    complete = x.dropna()
    if len(complete) > x.shape[1] and (complete.nunique() > 1).all():
        require_independent(complete)  # names the columns, if the complete rows show them
    raise UserError(
        "The correlations cannot be estimated from the incomplete rows: some columns are "
        "collinear, or too few rows have them all. Leave out any total, and the columns with the "
        "most missing values.",
        code="fiml_singular",
    )


def _flag_thin(together: pd.DataFrame, n: int) -> list[Flag]:
    counts = together.to_numpy() + n * np.eye(len(together), dtype=int)
    i, j = np.unravel_index(counts.argmin(), counts.shape)
    if counts[i, j] >= _THIN * n:
        return []
    pair = [together.columns[i], together.columns[j]]
    text = (
        f"Only {counts[i, j]:,} of the {n:,} rows have both '{pair[0]}' and '{pair[1]}'. Their "
        "correlation is far less certain than the number of rows suggests."
    )
    return [Flag("thin_overlap", text, columns=pair)]
