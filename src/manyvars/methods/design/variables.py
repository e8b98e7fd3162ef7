"""The variables of a formula: a column, or arithmetic on columns such as `log(x + 1)`.

formulaic would run these as Python. Here their syntax tree is walked, and only the operations
listed below exist.
"""

import ast
import operator
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from manyvars.errors import UserError, suggestion
from manyvars.methods._shared.wording import some
from manyvars.methods.design.tokens import Token, quoted, spelt

MOST_TOKENS = 200
MOST_DEGREE = 10
LOGARITHMS = ("log", "log2", "log10")
# What a call learnt from the first rows, such as the mean that `scale` subtracts.
State = dict[Hashable, dict]

_SPELLING = {"^": "**", "&": "and", "|": "or", "!": "not", "TRUE": "True", "FALSE": "False"}
_ALIASES = {"as.factor": "factor"}
_INSTEAD = {
    "cut": " For a cut-off, write I(x >= 65).",
    "relevel": " The option 'reference' sets a reference level.",
} | dict.fromkeys(["ns", "bs", "rcs", "s"], " For a curve, write poly(x, 3).")
_OPERATORS: dict[type, Callable] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_EQUALITY: dict[type, Callable] = {ast.Eq: operator.eq, ast.NotEq: operator.ne}


def _log(x: np.ndarray, base: float = np.e) -> np.ndarray:
    return np.log(x) / np.log(base)


# Wrapped, or NumPy would take a second argument as the array to overwrite.
_ELEMENTWISE: dict[str, Callable] = {
    "log": _log,
    "log2": lambda x: np.log2(x),
    "log10": lambda x: np.log10(x),
    "log1p": lambda x: np.log1p(x),
    "sqrt": lambda x: np.sqrt(x),
    "exp": lambda x: np.exp(x),
    "abs": lambda x: np.abs(x),
    "sin": lambda x: np.sin(x),
    "cos": lambda x: np.cos(x),
}


def _mean(learnt: dict, /, x: np.ndarray) -> float:
    return learnt.setdefault("mean", np.mean(x))


def _sd(learnt: dict, /, x: np.ndarray) -> float:
    return learnt.setdefault("sd", np.std(x, ddof=1))


def _scale(learnt: dict, /, x: np.ndarray, center: float = 1, scale: float = 1) -> np.ndarray:
    if not {float(center), float(scale)} <= {0, 1}:
        raise ValueError("center and scale are TRUE or FALSE")
    x = x - _mean(learnt, x) * center
    return x / learnt.setdefault("sd", np.sqrt(x @ x / max(len(x) - 1, 1)) if scale else 1)


def _poly(learnt: dict, /, x: np.ndarray, degree: float = 1, raw: float = 0) -> np.ndarray:
    from formulaic.transforms.poly import poly

    most = learnt.setdefault("most", min(MOST_DEGREE, len(np.unique(x)) - 1))
    if degree not in range(1, most + 1):
        raise UserError(f"The degree of this poly() must be a whole number from 1 to {most}.")
    return np.asarray(poly(x, int(degree), raw=bool(raw), _state=learnt))


_STATEFUL: dict[str, Callable] = {"scale": _scale, "poly": _poly, "mean": _mean, "sd": _sd}
FUNCTIONS = ["I", "factor", *_ELEMENTWISE, *_STATEFUL]


@dataclass(frozen=True)
class Variable:
    """A column or a function of columns.

    Attributes
    ----------
    name : str
        As R prints it.
    columns : tuple
        The columns that it reads.
    tree : ast.expr or None
        Its arithmetic, with `v0`, `v1`, ... for those columns; None for a column as it stands.
    """

    name: str
    columns: tuple[Hashable, ...]
    tree: ast.expr | None = field(default=None, compare=False, repr=False)

    @property
    def function(self) -> str | None:
        """The function, if this is a call on one bare column, such as `log(x)` or `poly(x, 2)`."""
        match self.tree:
            case ast.Call(func=ast.Name(id=name), args=[ast.Name(), *_]):
                return name
        return None

    @property
    def divisor(self) -> float | None:
        """The number in `I(x / 10)`, if it is that."""
        match self.tree:
            case ast.Call(
                ast.Name("I"), [ast.BinOp(ast.Name(), ast.Div(), ast.Constant(float(by)))]
            ):
                return by
        return None

    @property
    def spelt(self) -> str:
        """As it is typed in a formula."""
        return quoted(self.key) if self.tree is None else self.name

    @property
    def keeps_levels(self) -> bool:
        """Whether its categories, if it has any, are its column's own values."""
        return self.tree is None or self.function == "factor"

    @property
    def key(self) -> Hashable:
        """The column's own name, or the name of the expression."""
        return self.columns[0] if self.tree is None else self.name

    def evaluate(self, rows: pd.DataFrame, state: State) -> pd.Series | np.ndarray:
        """The values in these rows: a Series, or a matrix for `poly`. An empty `state` learns."""
        if self.tree is None:
            return rows[self.columns[0]]
        try:
            with np.errstate(all="ignore"):
                values = self.walk(self.tree, rows, state)
            if np.shape(values)[:1] != (len(rows),):
                raise ValueError("not one value for each row")
        except UserError:
            raise
        except (TypeError, ValueError, KeyError) as error:
            raise UserError(
                f"'{self.name}' cannot be computed. Check its arguments. Inside a function, a "
                "formula takes columns, numbers, + - * / ^ and comparisons."
            ) from error
        if isinstance(values, pd.Series):
            return values.rename(self.name)
        self._require_finite(values, rows)
        return values if values.ndim == 2 else pd.Series(values, rows.index, name=self.name)

    def walk(self, node: ast.expr, rows: pd.DataFrame, state: State) -> Any:
        """The value of one part of the tree."""

        def numbers(part: ast.expr) -> np.ndarray:
            return self._numbers(self.walk(part, rows, state))

        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return rows[self.columns[int(name[1:])]]
            case ast.UnaryOp(op=op, operand=operand):
                return _OPERATORS[type(op)](numbers(operand))
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as op], comparators=[right]):
                sides = self.walk(left, rows, state), self.walk(right, rows, state)
                return np.asarray(_EQUALITY[type(op)](*sides), bool)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return _OPERATORS[type(op)](numbers(left), numbers(right))
            case ast.BoolOp(op=op, values=values):
                return _OPERATORS[type(op)].reduce([numbers(part) for part in values])  # type: ignore[attr-defined]
            case ast.Call(func=ast.Name(id="I"), args=[inner], keywords=[]):
                return self.walk(inner, rows, state)
            case ast.Call(func=ast.Name(id="factor"), args=[inner], keywords=[]):
                return pd.Series(self.walk(inner, rows, state), rows.index).astype("category")
            case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
                given = [numbers(part) for part in args]
                named = {str(keyword.arg): numbers(keyword.value) for keyword in keywords}
                if name in _STATEFUL:
                    return _STATEFUL[name](self.learnt(node, state), *given, **named)
                return _ELEMENTWISE[name](*given, **named)
        raise ValueError("not arithmetic")

    def learnt(self, call: ast.expr, state: State) -> dict:
        """What one call in this variable has learnt."""
        return state.setdefault((self.name, call.col_offset), {})

    def _numbers(self, values: Any) -> np.ndarray:
        if isinstance(values, pd.Series) and not pd.api.types.is_numeric_dtype(values):
            raise UserError(
                f"'{self.name}' needs numbers, but column '{values.name}' holds categories. "
                "Use the column as it stands."
            )
        return np.asarray(values, float)

    def _require_finite(self, values: np.ndarray, rows: pd.DataFrame) -> None:
        bad = ~np.isfinite(values).reshape(len(rows), -1).all(axis=1)
        if not bad.any():
            return
        column = self.columns[0]
        cure = "Choose another transformation, or leave those rows out."
        if str(self.function).startswith("log"):
            cure = "A logarithm needs values above zero."
            if rows[column].min() == 0:
                cure += " Add 1 inside it, take a square root, or leave those rows out."
        raise UserError(
            f"'{self.name}' has no finite value in {bad.sum():,} of {len(rows):,} rows: "
            f"{some(rows.index[bad], most=3)}. {cure}",
            code="not_finite",
            columns=[str(name) for name in self.columns],
        )


def from_tokens(tokens: Sequence[Token]) -> Variable:
    """The variable that a name, or a call with its brackets, stands for."""
    name = spelt(tokens)
    if len(tokens) == 1:
        return Variable(name, (tokens[0].text,))
    if len(tokens) > MOST_TOKENS:
        raise UserError(f"The term '{name[:40]}…' is too long. Compute it as a column first.")
    columns: dict[str, int] = {}
    words = []
    for (kind, text), following in zip(tokens, [*tokens[1:], None], strict=True):
        if kind == "function":
            words.append(_function(text))
        elif kind == "name" and following == Token("symbol", "="):
            words.append(text if text.isidentifier() else "?")
        elif kind == "name":
            words.append(f"v{columns.setdefault(text, len(columns))}")
        elif kind in ("number", "string"):
            words.append(repr(float(text) if kind == "number" else text))
        else:
            words.append(_SPELLING.get(text, text))
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
    except SyntaxError:
        tree = None
    if tree is None or not columns:
        raise UserError(f"The term '{name}' cannot be read as arithmetic on columns.")
    return Variable(name, tuple(columns), tree)


def _function(name: str) -> str:
    if _ALIASES.get(name, name) not in FUNCTIONS:
        hint = _INSTEAD.get(name) or suggestion(name, FUNCTIONS)
        raise UserError(
            f"A formula has no function '{name}'.{hint} It knows "
            f"{', '.join(FUNCTIONS)}. Put a column's name between backticks if it has brackets.",
            code="unknown_function",
        )
    return _ALIASES.get(name, name)
