"""The panels and curves of a plot of predicted values."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients.grids import (
    MOST_LINES,
    MOST_TICKS,
    Predict,
    View,
    chosen_values,
    combinations,
    is_continuous,
    value_text,
)
from manyvars.analyses._coefficients.terms import Terms
from manyvars.methods.design.variables import LOGARITHMS
from manyvars.plots.effects import Curve, Panel, predicted_values

POINTS = 60  # along a curve
WIDE_RANGE = 100  # a logged column whose ends differ by this factor gets a logarithmic axis


def panels_of(terms: Terms, wanted: list[View]) -> Iterator[tuple[View, list]]:
    """A third column gets a panel for each of its values."""
    for view in wanted:
        for third in _settings(terms, view[2:], 3):
            yield view, third


def takes_dots(terms: Terms, view: View) -> bool:
    """Whether every row belongs to one curve: a number on the axis, and otherwise groups."""
    return [name for name in view if is_continuous(terms, name)] == [view[0]]


def draw(
    terms: Terms,
    panels: list[tuple[View, list]],
    predict: Predict,
    what: str,
    probability: bool,
    data: pd.DataFrame | None,
) -> None:
    """Predict along each curve, and draw them with any `data` as dots."""
    drawn = []
    for view, third in panels:
        curves = {}
        for second in _settings(terms, view[1:2], MOST_LINES):
            if curve := _curve(terms, view, second + third, predict, data):
                curves["".join(map(value_text, second))] = curve
        title = f"{terms.label(view[2])} = {value_text(third[0])}" if third else ""
        legend = terms.label(view[1]) if view[1:] else ""
        logarithmic = is_continuous(terms, view[0]) and _logarithmic(terms, view[0])
        drawn.append(Panel(curves, terms.label(view[0]), legend, title, logarithmic))
    response = terms.design.formula.left.columns[0]
    logarithmic = response in terms.design.logged or _logarithmic(terms, response)
    logarithmic &= not probability and terms.design.has_own_units
    predicted_values(
        drawn, what[:1].upper() + what[1:], logarithmic=logarithmic, shares=probability
    )


def _settings(terms: Terms, column: View, most: int) -> list[list]:
    """Each chosen value of one column, as a list; or one empty list, if there is no column."""
    return [[value] for value in chosen_values(terms, column[0], most)] if column else [[]]


def _curve(
    terms: Terms, view: View, fixed: list, predict: Predict, data: pd.DataFrame | None
) -> Curve | None:
    """Predict along a view's first column with the others `fixed`, if any row is in that group."""
    focal, design = view[0], terms.design

    def in_group(rows: pd.DataFrame) -> pd.DataFrame:
        for name, value in zip(view[1:], fixed, strict=True):
            rows = rows if is_continuous(terms, name) else rows[rows[name] == value]
        return rows

    if (values := in_group(terms.rows)[focal]).empty:
        return None
    along = chosen_values(terms, focal, MOST_TICKS)
    ticks = list(map(value_text, along))
    if is_continuous(terms, focal):
        spacing = np.geomspace if _logarithmic(terms, focal) else np.linspace
        ticks = along = list(spacing(values.min(), values.max(), POINTS))
    table = predict(combinations(terms, view, [along, *([one] for one in fixed)])).set_axis(ticks)
    if data is None or not takes_dots(terms, view) or (rows := in_group(data)).empty:
        return Curve(table)
    y = design.response(rows).to_numpy(float)
    heights = design.own_units(y) if design.has_own_units else y
    return Curve(table, np.c_[rows[focal].to_numpy(float), heights])


def _logarithmic(terms: Terms, name: Hashable) -> bool:
    formula, column = terms.design.formula, terms.rows[name]
    uses = [v for v in (formula.response, *formula.variables) if v and v.columns == (name,)]
    logged = any(variable.function in LOGARITHMS for variable in uses)
    return logged and column.max() > WIDE_RANGE * column.min()
