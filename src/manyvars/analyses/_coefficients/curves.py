"""The panels and curves of a plot of predicted values."""

from collections.abc import Hashable, Iterator

import numpy as np

from manyvars.analyses._coefficients.grids import (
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

POINTS = 60  # along a curve
WIDE_RANGE = 100  # a logged column whose ends differ by this factor gets a logarithmic axis


def panels_of(terms: Terms, wanted: list[View]) -> Iterator[tuple[View, list]]:
    """A third column gets a panel for each of its values."""
    for view in wanted:
        for third in [[value] for value in chosen_values(terms, view[2], 3)] if view[2:] else [[]]:
            yield view, third


def _logarithmic(terms: Terms, name: Hashable) -> bool:
    formula, column = terms.design.formula, terms.rows[name]
    uses = [v for v in (formula.response, *formula.variables) if v and v.columns == (name,)]
    logged = any(variable.function in LOGARITHMS for variable in uses)
    return logged and column.max() > WIDE_RANGE * column.min()


def draw(
    terms: Terms,
    panels: list[tuple[View, list]],
    predict: Predict,
    what: str,
    probability: bool,
    dotted: bool,
) -> None:
    """Predict along each curve, and draw them. With `dotted`, the data are drawn too."""
    from manyvars.plots.effects import Curve, Panel, predicted_values

    response, drawn = terms.design.formula.left.columns[0], []
    for view, third in panels:
        focal, curves = view[0], {}
        logarithmic = is_continuous(terms, focal) and _logarithmic(terms, focal)
        for second in [[value] for value in chosen_values(terms, view[1])] if view[1:] else [[]]:
            rows, fixed = terms.rows, dict(zip(view[1:], second + third, strict=True))
            for name, value in fixed.items():
                rows = rows if is_continuous(terms, name) else rows[rows[name] == value]
            if rows.empty:
                continue
            along = chosen_values(terms, focal, MOST_TICKS)
            if is_continuous(terms, focal):
                spacing = np.geomspace if logarithmic else np.linspace
                along = list(spacing(rows[focal].min(), rows[focal].max(), POINTS))
            found = predict(
                combinations(terms, view, [along, *([value] for value in fixed.values())])
            )
            numeric = is_continuous(terms, focal)
            own = dotted and numeric and not any(is_continuous(terms, name) for name in fixed)
            dots = rows[[focal, response]].to_numpy(float) if own else None
            if dots is not None and response in terms.design.logged and terms.design.has_own_units:
                dots = np.c_[dots[:, 0], np.exp(dots[:, 1])]
            table = found.set_axis(along if numeric else list(map(value_text, along)))
            curves["".join(map(value_text, second))] = Curve(table, dots)
        title = f"{terms.label(view[2])} = {value_text(third[0])}" if third else ""
        legend = terms.label(view[1]) if view[1:] else ""
        drawn.append(Panel(curves, terms.label(focal), legend, title, logarithmic))
    logarithmic = response in terms.design.logged or _logarithmic(terms, response)
    logarithmic &= not probability and terms.design.has_own_units
    predicted_values(
        drawn, what[:1].upper() + what[1:], logarithmic=logarithmic, shares=probability
    )
