"""From a transformed response back to the data's own units."""

import ast
from collections.abc import Callable

import numpy as np
import pandas as pd

from manyvars.methods._shared.columns import is_number
from manyvars.methods.design.variables import State, Variable

_UNDO: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "I": lambda y: y,
    "log2": np.exp2,
    "log10": lambda y: 10**y,
    "log1p": np.expm1,
    "sqrt": lambda y: np.maximum(y, 0) ** 2,
    "exp": np.log,
}
# Solve `x op c = y` and `c op x = y` for x. A value past the pole of `c / x` stands for infinity.
_LEFT: dict[type, Callable] = {
    ast.Add: lambda y, c: y - c,
    ast.Sub: lambda y, c: y + c,
    ast.Mult: lambda y, c: y / c,
    ast.Div: lambda y, c: y * c,
    ast.Pow: lambda y, c: np.maximum(y, 0) ** (1 / c),
}
_RIGHT: dict[type, Callable] = {
    ast.Add: lambda y, c: y - c,
    ast.Sub: lambda y, c: c - y,
    ast.Mult: lambda y, c: y / c,
    ast.Div: lambda y, c: 1 / np.maximum(y / c, 0),
}


def invert(variable: Variable, values: np.ndarray, state: State) -> np.ndarray | None:
    """The values of the column at which `variable` takes these, or None if there is no way back."""

    def constant(node: ast.expr) -> float:
        return float(variable.walk(node, pd.DataFrame(), state))

    node = variable.tree
    with np.errstate(all="ignore"):
        while not isinstance(node, ast.Name | None):
            match node:
                case ast.Call(ast.Name("log"), [inner, *rest], keywords):
                    bases = [*rest, *(keyword.value for keyword in keywords)]
                    if not all(map(_is_constant, bases)):
                        return None
                    values = (constant(bases[0]) if bases else np.e) ** values
                case ast.Call(ast.Name("scale"), [inner], []):
                    learnt = variable.learnt(node, state)
                    values = values * learnt["sd"] + learnt["mean"]
                case ast.Call(ast.Name(name), [inner]) if name in _UNDO:
                    values = _UNDO[name](values)
                case ast.UnaryOp(ast.USub(), inner):
                    values = -values
                case ast.BinOp(inner, op, other) if _is_constant(other):
                    values = _LEFT[type(op)](values, constant(other))
                case ast.BinOp(other, op, inner) if _is_constant(other) and type(op) in _RIGHT:
                    values = _RIGHT[type(op)](values, constant(other))
                case _:
                    return None
            node = inner
    return values


def round_trips(variable: Variable, rows: pd.DataFrame, state: State) -> bool:
    """Whether `invert` gives these rows their own values back."""
    values = variable.evaluate(rows, state)
    if not (isinstance(values, pd.Series) and is_number(values)):
        return False
    if (back := invert(variable, values.to_numpy(float, na_value=np.nan), state)) is None:
        return False
    own = rows[variable.columns[0]].to_numpy(float, na_value=np.nan)
    return np.allclose(back, own, atol=1e-6 * np.nanstd(own), equal_nan=True)


def _is_constant(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))
