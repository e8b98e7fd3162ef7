"""Imputations that suit a formula: with its squares, interactions and categories."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import pandas as pd

from manyvars.methods._glm.transformations import as_modelled, given_response, transformed, uses
from manyvars.methods._shared.columns import is_number
from manyvars.methods.design import Formula, Variable, columns_of
from manyvars.methods.imputation import Imputations, impute
from manyvars.methods.imputation.multiple import ITERATIONS

LONGER = 4  # times the usual iterations, if the chains have not settled
# Matching copes with a skewed column as it stands, which is how R's mice takes it. Past this
# skewness a few rows would decide the matches, so the model's own transformation is used.
VERY_SKEWED = 3


def complete(
    data: pd.DataFrame,
    formula: Formula,
    seed: int,
    m: int | None = None,
    weights: pd.Series | None = None,
    clusters: pd.Series | None = None,
) -> Imputations:
    """Impute from every column of `data`, and from any weights and clusters."""
    scaled, skewed = data.copy(deep=False), skewed_and_transformed(data, formula)
    for name, variable in transformed(data, formula).items():
        if variable.function == "factor" or name in skewed:
            scaled[name] = as_modelled(variable, data)
    if weights is not None and weights.nunique() > 1:
        scaled[object()] = weights.to_numpy(float)
    terms = products(data, formula)
    run = partial(impute, scaled, imputations=m, products=terms, clusters=clusters, seed=seed)
    if (imputations := run()).drifting:
        imputations = run(iterations=LONGER * ITERATIONS)
    return replace(imputations, data=data)  # donors lend their values in the data's own units


def products(data: pd.DataFrame, formula: Formula) -> list[tuple[Hashable, ...]]:
    """The products of columns without which imputation would flatten an interaction or a curve."""
    found = _interactions(formula, given_response(data, formula))
    for name in filter(lambda name: is_number(data[name]), data):
        own = [v for v in uses(data, formula, name) if v.columns == (name,)]
        if len(own) > 1 or any(variable.function == "poly" for variable in own):
            found.append((name, name))
    return found + [v.columns for v in formula.variables if len(v.columns) == 2]


def skewed_and_transformed(data: pd.DataFrame, formula: Formula) -> list[Hashable]:
    """The columns that enter the imputation as the formula transforms them."""
    return [
        name
        for name, variable in transformed(data, formula).items()
        if variable.function != "factor" and abs(data[name].skew()) > VERY_SKEWED
    ]


def _interactions(formula: Formula, response: list[Variable]) -> list[tuple[Hashable, ...]]:
    """If a and b interact in predicting y, then y and b interact in predicting a."""
    products: dict[frozenset, tuple[Hashable, ...]] = {}
    for term in formula.terms:
        names = columns_of(term)
        if len(term) > 1 and len(names) > 1:
            swapped = [
                [v.columns[0], *(n for n in names if n != out)] for v in response for out in names
            ]
            products |= {frozenset(one): tuple(one) for one in [names, *swapped]}
    return list(products.values())
