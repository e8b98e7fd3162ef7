"""The transformations that a formula applies to single columns."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from manyvars.methods._shared.columns import is_number
from manyvars.methods.design import Formula, Variable


def given_response(data: pd.DataFrame, formula: Formula) -> list[Variable]:
    """The response, unless these are new rows, which lack it."""
    return [v for v in [formula.response] if v and all(name in data for name in v.columns)]


def uses(data: pd.DataFrame, formula: Formula, name: Hashable) -> list[Variable]:
    """The variables of the formula that read a column."""
    return [v for v in (*given_response(data, formula), *formula.variables) if name in v.columns]


def transformed(data: pd.DataFrame, formula: Formula) -> dict[Hashable, Variable]:
    """The numbers that the formula uses once, alone, and through a function."""
    found = {name: uses(data, formula, name) for name in data if is_number(data[name])}
    once = {name: each[0] for name, each in found.items() if len(each) == 1}
    return {
        name: variable
        for name, variable in once.items()
        if variable.columns == (name,) and variable.tree is not None and variable.function != "poly"
    }


def as_modelled(variable: Variable, data: pd.DataFrame) -> pd.Series:
    """A column as the model takes it, such as its logarithm, with its missing values."""
    column = data[variable.columns[0]]
    seen = column.notna().to_numpy()
    values = variable.evaluate(data[seen], {})
    if not isinstance(values, pd.Series) or values.dtype == bool:
        return column
    return values.set_axis(np.flatnonzero(seen)).reindex(range(len(data))).set_axis(data.index)
