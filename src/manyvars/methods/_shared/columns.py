"""A table's columns as numbers or as categories. Nothing here copies a whole table."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._shared.rows import blocks, triangle

_BLOCK_CELLS = 2**18
_Matrix = TypeVar("_Matrix", pd.DataFrame, np.ndarray)


def is_number(column: pd.Series) -> bool:
    """Whether a column enters as one slope. True and False are categories, as in R."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def categories(column: pd.Series) -> pd.Series:
    """The column as a Categorical of the levels that occur. Text sorts without regard to case."""
    if column.isna().any():
        raise UserError(f"Column '{column.name}' has missing values. Drop those rows.")
    if isinstance(column.dtype, pd.CategoricalDtype):
        uses = np.bincount(column.array.codes, minlength=len(column.cat.categories))
        return column if uses.all() else column.cat.remove_unused_categories()  # which sorts
    key = None if is_number(column) else lambda level: (str(level).casefold(), str(level))
    return column.astype(pd.CategoricalDtype(sorted(column.unique(), key=key)))


def moments(x: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and sample SD."""
    parts = [(part.mean(axis=1), part.std(axis=1, ddof=1)) for part in column_blocks(x)]
    means, sds = np.concatenate(parts, axis=1)
    return means, sds


def column_blocks(x: pd.DataFrame) -> Iterator[np.ndarray]:
    """The numbers, a few columns at a time, with each column as one contiguous row."""
    for some in blocks(max(1, x.shape[1]), max(1, _BLOCK_CELLS // max(1, len(x)))):
        yield np.ascontiguousarray(x.iloc[:, some].to_numpy(float, na_value=np.nan).T)


def covariance_root(x: pd.DataFrame) -> np.ndarray:
    """A triangle R such that R'R is the covariance matrix, found without forming that matrix.

    Forming it would square the condition number, and so lose the small eigenvalues.
    """
    means = moments(x)[0]
    root = triangle(x.iloc[rows].to_numpy(float) - means for rows in blocks(len(x), 4096))
    return root / np.sqrt(len(x) - 1)


def weighted_sums(x: pd.DataFrame, centre: np.ndarray, weights: pd.DataFrame) -> pd.DataFrame:
    """Scores: `(x - centre) @ weights`, with columns matched by position."""
    sums = np.empty((len(x), weights.shape[1]), order="F")
    for rows in blocks(len(x)):
        sums[rows] = (x.iloc[rows].to_numpy(float, na_value=np.nan) - centre) @ weights.to_numpy()
    return pd.DataFrame(sums, x.index, weights.columns, copy=False)


def correlations(covariances: _Matrix) -> _Matrix:
    """Scale a covariance matrix to a diagonal of ones."""
    sd = np.sqrt(np.diag(covariances))
    return covariances / np.outer(sd, sd)
