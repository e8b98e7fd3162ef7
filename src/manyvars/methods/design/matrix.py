"""A formula's coding, learnt from some rows and applied to any.

The columns follow R's rule for coding categories, which differs from formulaic's when an
interaction lacks a main effect. They are written in place, so a large table is not copied.
"""

import itertools
import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.errors import UserError, suggestion
from manyvars.methods._shared.checks import require_levels, require_names, require_numbers
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.design.formula import Formula, Term
from manyvars.methods.design.inverse import invert, round_trips
from manyvars.methods.design.variables import LOGARITHMS, State, Variable

INTERCEPT = "(Intercept)"
MOST_LEVELS = 200
MOST_COEFFICIENTS = 3000
MOST_CELLS = 100_000_000  # rows times coefficients: 800 MB


class Part(NamedTuple):
    """One factor of a column of the matrix: a number, a category's `level`, or a `degree`."""

    variable: Variable
    level: Hashable | None = None
    degree: int | None = None

    @property
    def name(self) -> str:
        """As R prints it: `sexM`, `poly(x, 2)1`."""
        suffix = self.degree if self.level is None else level_text(self.level)
        return f"{self.variable.name}{'' if suffix is None else suffix}"


@dataclass(frozen=True)
class Design:
    """How rows become a matrix.

    Attributes
    ----------
    formula : Formula
    parts : list of tuple of Part
        What each column of the matrix is the product of. The intercept has no parts.
    counts : dict of Variable to Series
        The rows in each level of each categorical variable, with the reference level first.
    state : dict
        What `scale`, `poly` and their like learnt from the first rows.
    invertible : bool
        False if the response's transformation loses the data's values, as a square loses a sign.
    logged : mapping
        The columns that came as natural logarithms, each with the label that it had before.
    """

    formula: Formula
    parts: list[tuple[Part, ...]]
    counts: dict[Variable, pd.Series]
    state: State
    invertible: bool
    logged: Mapping[Hashable, str] = field(default_factory=dict)

    @cached_property
    def names(self) -> pd.Index:
        """R's name for each coefficient."""
        names: dict[str, None] = {}
        for parts in self.parts:
            name = ":".join(part.name for part in parts) if parts else INTERCEPT
            while name in names:  # a column named "sexM" may stand beside "sex"
                name += "′"
            names[name] = None
        return pd.Index(list(names), name="term")

    @cached_property
    def positions(self) -> dict[Term, list[int]]:
        """Where the coefficients of each term of the formula stand."""
        found: dict[Term, list[int]] = {}
        for position, parts in enumerate(self.parts):
            if parts:
                found.setdefault(tuple(part.variable for part in parts), []).append(position)
        return found

    @property
    def interactions(self) -> list[Term]:
        """The terms of several variables."""
        return [term for term in self.positions if len(term) > 1]

    @property
    def slopes(self) -> slice:
        """Where every coefficient but the intercept stands."""
        return slice(int(self.formula.intercept), None)

    @property
    def references(self) -> dict:
        """Each categorical variable's reference level."""
        return {variable.key: counts.index[0] for variable, counts in self.counts.items()}

    def matrix(self, rows: pd.DataFrame) -> np.ndarray:
        """Code complete rows. A category that the first rows lacked raises `UserError`."""
        values = {variable: self._coded(variable, rows) for variable in self.formula.variables}
        matrix = np.ones((len(rows), len(self.parts)), order="F")
        for column, parts in zip(matrix.T, self.parts, strict=True):
            for variable, level, degree in parts:
                if level is not None:
                    column *= values[variable] == self.counts[variable].index.get_loc(level)
                else:
                    column *= values[variable][:, (degree or 1) - 1]
        return matrix

    def response(self, rows: pd.DataFrame) -> pd.Series:
        """The left side of the formula in these rows."""
        values = self.formula.left.evaluate(rows, self.state)
        if not isinstance(values, pd.Series):
            raise UserError(f"The response '{self.formula.left.name}' is not one column.")
        return values

    def is_indicator(self, variable: Variable, rows: pd.DataFrame) -> bool:
        """Whether a variable is a numeric column of 0s and 1s."""
        if variable.tree is not None or variable in self.counts:
            return False
        values = rows[variable.key].to_numpy(float)
        return bool(((values == 0) | (values == 1)).all())

    def is_logarithm(self, variable: Variable) -> bool:
        """Whether a variable is the logarithm of a column as it was recorded."""
        if variable.columns[0] in self.logged:
            return variable.tree is None
        return variable.function in LOGARITHMS

    @property
    def has_own_units(self) -> bool:
        """Whether the response was transformed, in a way that can be undone."""
        left = self.formula.left
        transformed = left.tree is not None or left.key in self.logged
        return transformed and self.own_units(np.ones(1)) is not None

    def own_units(self, values: np.ndarray) -> np.ndarray | None:
        """Undo the response's transformation, or return None if that cannot be done."""
        own = invert(self.formula.left, values, self.state) if self.invertible else None
        logged = self.formula.left.columns[0] in self.logged
        return np.exp(own) if logged and own is not None else own

    def in_own_units(self, table: pd.DataFrame) -> pd.DataFrame:
        """A prediction and its pairs of limits, with any transformation undone."""
        if not self.has_own_units:
            return table
        own = np.array(self.own_units(table.to_numpy()))
        for low in range(1, own.shape[1], 2):
            own[:, low : low + 2].sort()  # 1/y swaps the limits
        return pd.DataFrame(own, table.index, table.columns)

    def _coded(self, variable: Variable, rows: pd.DataFrame) -> np.ndarray:
        """A category's codes, or a number's values as a matrix."""
        values = variable.evaluate(rows, self.state)
        if variable not in self.counts:
            if isinstance(values, np.ndarray):
                return values
            numeric = pd.api.types.is_numeric_dtype(values)
            if not (numeric and np.isfinite(numbers := values.to_numpy(float)).all()):
                require_numbers(values.to_frame(), varying=False)
            return numbers[:, None]
        given, levels = pd.Categorical(values), self.counts[variable].index
        known = {level_text(level): code for code, level in enumerate(levels)}
        lookup = [known.get(level_text(level), -1) for level in given.categories]
        codes = np.array([*lookup, -1])[given.codes]
        if (codes < 0).any():
            raise UserError(
                f"'{variable.key}' has categories that the model was not fitted to: "
                f"{some(given[codes < 0].unique())}. It knows {some(levels)}.",
                code="unseen_category",
                columns=[str(name) for name in variable.columns],
            )
        return codes


def learn(
    formula: Formula, rows: pd.DataFrame, *, reference: Mapping[Hashable, object] | None = None
) -> Design:
    """Fix a formula's coding on complete rows.

    Parameters
    ----------
    formula : Formula
    rows : DataFrame
        Text, True/False and categorical columns are categories.
    reference : mapping, optional
        For a column, the level that the others are compared with. By default it is the first.

    Returns
    -------
    Design
    """
    require_names(rows)
    reference = dict(reference or {})
    state: State = {}
    counts: dict[Variable, pd.Series] = {}
    choices: dict[Variable, list[Part]] = {}
    require_numbers(rows[formula.columns].select_dtypes("number", exclude="timedelta"))
    for variable in formula.variables:
        values = variable.evaluate(rows, state)
        if not isinstance(values, pd.Series):
            degrees = range(1, values.shape[1] + 1) if values.shape[1] > 1 else [None]
            choices[variable] = [Part(variable, degree=degree) for degree in degrees]
        elif is_number(values):
            if variable.tree is not None:
                require_numbers(values.to_frame())
            choices[variable] = [Part(variable)]
        else:
            chosen = reference.pop(variable.columns[0], None) if variable.keeps_levels else None
            counts[variable] = _counts(values, chosen)
            choices[variable] = [Part(variable, level) for level in counts[variable].index.tolist()]
    for name in reference:  # those that no variable took
        raise UserError(
            f"A reference level was given for '{name}', which is not a categorical predictor of "
            f"this model.{suggestion(str(name), [v.columns[0] for v in counts])}"
        )
    invertible = True
    if (left := formula.response) and left.tree and all(name in rows for name in left.columns):
        invertible = round_trips(left, rows, state)  # which also teaches `state` the response
    parts = _parts(formula, choices, set(counts), len(rows))
    return Design(formula, parts, counts, state, invertible)


def level_text(level: object) -> str:
    """A level as R prints it: TRUE for True, and 2 for 2.0."""
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _counts(values: pd.Series, reference: object) -> pd.Series:
    coded = categories(values)
    require_levels(coded, MOST_LEVELS)
    counts = coded.value_counts(sort=False)
    counts.index = pd.Index(counts.index.tolist(), dtype=object)
    if reference is None:
        return counts
    others = np.array([level_text(level) != level_text(reference) for level in counts.index])
    if others.all():
        raise UserError(
            f"The reference '{reference}' is not a category of '{values.name}', which has "
            f"{some(counts.index)}."
        )
    return counts.iloc[np.argsort(others, kind="stable")]


def _parts(
    formula: Formula, choices: dict[Variable, list[Part]], categorical: set[Variable], rows: int
) -> list[tuple[Part, ...]]:
    """R's rule: a category loses its reference level if the term without it came earlier."""
    earlier: list[set[Variable]] = []
    constant = formula.intercept  # whether the columns so far can add up to a constant
    parts: list[tuple[Part, ...]] = [()] if formula.intercept else []
    for term in formula.terms:
        factors, complete = [], True
        for variable in term:
            rest = set(term) - {variable}
            contrast = variable in categorical and (
                any(rest <= other for other in earlier) if rest else constant
            )
            complete &= variable in categorical and not contrast
            factors.append(choices[variable][contrast:])
        _require_size(rows, len(parts) + math.prod(map(len, factors)))
        columns = [product[::-1] for product in itertools.product(*factors[::-1])]
        parts += columns[:-1] if complete and constant else columns  # R reports that last as NA
        constant |= complete
        earlier.append(set(term))
    return parts


def _require_size(rows: int, coefficients: int) -> None:
    if coefficients > MOST_COEFFICIENTS or rows * coefficients > MOST_CELLS:
        raise UserError(
            f"{rows:,} rows by {coefficients:,} or more terms is past the limit of "
            f"{MOST_COEFFICIENTS:,} terms or {MOST_CELLS:,} cells. Use fewer columns, categories "
            "or interactions.",
            code="too_large",
        )
