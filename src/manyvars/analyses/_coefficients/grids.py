"""Which columns a plot of predicted values shows, and the rows at which it predicts."""

import itertools
from collections.abc import Callable, Hashable

import pandas as pd

from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import number
from manyvars.methods._shared.columns import is_number
from manyvars.methods.design import columns_of, level_text

MOST_LINES = 6
MOST_TICKS = 12
PERCENTILES = [0.1, 0.5, 0.9]

Predict = Callable[[pd.DataFrame], pd.DataFrame]  # rows -> predicted, conf_low, conf_high
View = tuple[Hashable, ...]  # the column along the axis, then any that it interacts with


def views(terms: Terms) -> list[View]:
    """The interactions, then the columns that are transformed or predict a transformed response."""
    formula = terms.design.formula
    read = [tuple(columns_of(term)) for term in formula.terms]
    joint = list({frozenset(columns): columns for columns in read if len(columns) > 1}.values())
    joint = [one for one in joint if not any(set(one) < set(other) for other in joint)]
    found = [
        tuple(sorted(one, key=lambda name: not is_continuous(terms, name)))[:3] for one in joint
    ]
    alone = [v.columns[0] for v in formula.variables if not v.keeps_levels]
    if formula.response and formula.response.function not in (None, "I"):
        alone += formula.columns
    covered = {name for view in found for name in view}
    return list(dict.fromkeys([*found, *((name,) for name in alone if name not in covered)]))


def is_continuous(terms: Terms, name: Hashable) -> bool:
    """Whether a column is a number with more than two values."""
    coded = any(v.keeps_levels and v.columns == (name,) for v in terms.design.counts)
    return is_number(terms.rows[name]) and not coded and terms.rows[name].nunique() > 2


def chosen_values(terms: Terms, name: Hashable, most: int = MOST_LINES) -> list:
    """Three values of a number, or the commonest categories in their own order."""
    column = terms.rows[name]
    if is_continuous(terms, name):
        return list(dict.fromkeys(column.quantile(PERCENTILES, interpolation="nearest")))
    counts = column.value_counts().sort_index()  # so that the rows' order breaks no tie
    commonest = counts[counts > 0].sort_values(ascending=False, kind="stable").head(most)
    return commonest.sort_index().index.tolist()


def value_text(value: object) -> str:
    """A number or a category, as it was recorded."""
    return number(value, "g") if isinstance(value, float) else level_text(value)


def combinations(terms: Terms, view: View, values: list) -> pd.DataFrame:
    """Every combination of these values, the first column's changing fastest; others typical."""
    grid = pd.DataFrame(itertools.product(*values[::-1]), columns=list(view[::-1]))
    typical = {
        name: terms.rows[name].quantile(0.5, interpolation="lower")
        if is_continuous(terms, name)
        else chosen_values(terms, name, 1)[0]
        for name in terms.design.formula.columns
        if name not in view
    }
    return grid.join(pd.DataFrame(typical, grid.index))[terms.design.formula.columns]
