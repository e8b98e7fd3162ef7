"""Refusals that the methods share. Each names the column and the cure."""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError, suggestion
from manyvars.messages import Setting
from manyvars.methods._shared.columns import column_blocks, covariance_root
from manyvars.methods._shared.wording import some

METRICS = {"euclidean": 2, "manhattan": 1}  # the power to which each raises the differences
_ROUNDING = 1e-13  # values this close, relatively, differ by rounding alone: 0.1 + 0.2 and 0.3
_EXTREME = 1e50  # beyond this range or its inverse, powers of the values overflow or vanish


def require_rows(data: pd.DataFrame, needed: int, purpose: str) -> None:
    """Refuse a table with fewer than `needed` rows."""
    if len(data) < needed:
        raise UserError(
            f"Too few rows: {purpose} needs at least {needed:,} complete rows, and there are "
            f"{len(data):,}. Use fewer columns, above all those with missing values, or more data.",
            code="too_few_rows",
        )


def require_same_rows(x: pd.DataFrame, y: ArrayLike, what: str = "the response") -> None:
    """Refuse a column that cannot be matched to the rows of `x` by position."""
    index = y.index if isinstance(y, pd.Series) else None
    if np.size(y) != len(x):
        raise UserError(
            f"The predictors have {len(x):,} rows and {what} has {np.size(y):,}. Take both "
            "from one table, after dropping its incomplete rows."
        )
    if index is not None and not index.equals(x.index) and index.isin(x.index).all():
        raise UserError(
            f"The predictors and {what} have their rows in different orders. Match them with "
            "`y.loc[x.index]`, or pair them as they stand with `y.set_axis(x.index)`."
        )


def require_names(data: pd.DataFrame) -> None:
    """Refuse two columns of one name."""
    for name in data.columns[data.columns.duplicated()]:
        raise UserError(
            f"Two columns are named '{name}'. Rename one, or leave it out.",
            code="same_name",
            columns=[name],
        )


def require_numbers(data: pd.DataFrame, varying: bool = True) -> None:
    """Refuse columns that are not numeric, not complete and finite, or (if `varying`) constant."""
    require_names(data)
    for name, kind in data.dtypes.items():
        if not pd.api.types.is_numeric_dtype(kind):
            raise UserError(
                f"Column '{name}' is not numeric. Leave it out, or code it as numbers.",
                code="not_numeric",
                columns=[name],
            )
    if data.empty:
        return
    ends = [(part.min(axis=1), part.max(axis=1)) for part in column_blocks(data)]
    for name, low, high in zip(data.columns, *np.concatenate(ends, axis=1).tolist(), strict=True):
        if not (math.isfinite(low) and math.isfinite(high)):
            raise UserError(
                f"Column '{name}' has missing or infinite values. Drop those rows.",
                code="missing_values",
                columns=[name],
            )
        if varying and high - low <= _ROUNDING * abs(high):
            but = "" if low == high else ", to 13 digits"
            raise UserError(
                f"Column '{name}' is constant (always {low:g}{but}). Leave it out.",
                code="constant",
                columns=[name],
            )
        if varying and not 1 / _EXTREME < high - low < _EXTREME:
            raise UserError(
                f"Column '{name}' runs from {low:.3g} to {high:.3g}, too extreme to compute with. "
                "Look for a missing-value code, or change its unit.",
                code="extreme",
                columns=[name],
            )


def require_levels(column: pd.Series, most: int) -> None:
    """Refuse a categorical column with one level, over `most`, or one for every row."""
    levels = column.cat.categories
    if len(levels) == 1:
        raise UserError(
            f"Column '{column.name}' is constant (always {levels[0]}). Leave it out.",
            code="constant",
            columns=[column.name],
        )
    if len(levels) > most or len(levels) == len(column):
        every = " (a different value in every row)" if len(levels) == len(column) else ""
        raise UserError(
            f"Column '{column.name}' has {len(levels):,} categories, too many to analyse{every}. "
            "Leave it out, or merge them into a few.",
            code="too_many_categories",
            columns=[column.name],
        )


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value of an option that is not among its choices."""
    if value not in choices:
        raise UserError(
            Setting(name),
            f" cannot be '{value}'.{suggestion(str(value), choices)} "
            f"Choose one of: {', '.join(choices)}.",
            code="bad_value",
        )


def require_independent(data: pd.DataFrame) -> None:
    """Refuse a column that is a constant plus a weighted sum of the columns before it."""
    require_full_rank(covariance_root(data), data.columns)


def require_full_rank(
    root: np.ndarray, names: pd.Index, where: str = "", sources: pd.Index | None = None
) -> None:
    """The same, from the triangle R in the QR decomposition of the centred columns.

    `sources` names the user's column behind each, where several code one category.
    """
    r = root / np.linalg.norm(root, axis=0)
    for j in np.flatnonzero(np.abs(np.diag(r)) < 1e-7):  # the tolerance of R's lm
        weights = np.linalg.solve(r[:j, :j], r[:j, j])
        used = (names if sources is None else sources)[:j][np.abs(weights) > 1e-6].unique()
        own = names[j] if sources is None else sources[j]
        others = some(used.drop(own, errors="ignore"))
        if own in used:
            others += ", with its own other levels"
        raise UserError(
            f"Column '{names[j]}' is collinear{where}: it can be computed exactly from {others}. "
            "Leave one of these columns out.",
            code="collinear",
            columns=[own],
        )
