"""The tables of a regression's terms and predictors."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from manyvars.methods._glm.estimates import Estimates, Test
from manyvars.methods.design import Basis, Design, Term

LIMITS = ["estimate", "conf_low", "conf_high"]


def key(term: Term) -> Hashable:
    """A column's own name, or R's name for a term of the formula."""
    return term[0].key if len(term) == 1 else ":".join(variable.name for variable in term)


def keys(design: Design) -> pd.Index:
    """Those names, for all the terms."""
    return pd.Index([key(term) for term in design.positions], name="variable", tupleize_cols=False)


def describe(basis: Basis, rows: pd.DataFrame) -> pd.DataFrame:
    """Each coefficient's `column`, `level`, `mean` and `sd`, and if it is a 0/1 `indicator`."""
    found = []
    for parts in basis.design.parts:
        single = len(parts) == 1
        level = parts[0].level if single else None
        column = key(tuple(part.variable for part in parts)) if parts else None
        found.append((column, level, single and basis.design.is_indicator(parts[0].variable, rows)))
    table = pd.DataFrame(found, basis.design.names, ["column", "level", "indicator"], dtype=object)
    table = table.assign(mean=basis.centre, sd=basis.scale).astype({"indicator": bool})
    return table[["column", "level", "mean", "sd", "indicator"]]


def inflation(basis: Basis) -> pd.Series:
    """Each term's variance inflation factor; for several coefficients, GVIF to the power 1/df."""
    values = []
    for places in basis.design.positions.values():
        columns, rows = basis.triangle[:, places], basis.inverse[places]
        logarithm = np.linalg.slogdet((columns.T @ columns) @ (rows @ rows.T))[1]
        values.append(np.exp(logarithm / len(places)))
    series = pd.Series(values, keys(basis.design), name="vif")
    return series if basis.design.formula.intercept else series * np.nan


def testable(design: Design) -> list[Term]:
    """The terms that no interaction contains, which are those that R's `drop1` tests."""
    higher = [set(term) for term in design.interactions]
    return [term for term in design.positions if not any(set(term) < other for other in higher)]


def wald_tests(basis: Basis, estimates: Estimates) -> pd.DataFrame:
    """Each term's `df`, and its `f` and `p_value` given the others, unless one of them holds it."""
    by_term, positions = estimates.mapped(basis.inverse), basis.design.positions
    tests = {term: by_term.part(positions[term]).test() for term in testable(basis.design)}
    rows = [
        (len(places), *((tests[term].f, tests[term].p_value) if term in tests else [np.nan] * 2))
        for term, places in positions.items()
    ]
    return pd.DataFrame(rows, keys(basis.design), ["df", "f", "p_value"])


def overall_test(design: Design, estimates: Estimates) -> Test:
    """Wald's test that every slope is zero."""
    return estimates.part(range(len(design.parts))[design.slopes]).test()


def per_sd(coefficients: pd.DataFrame, terms: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Estimates and limits for a rise of one SD in each number. Categories and 0/1 stay."""
    numeric = [any(part.level is None for part in parts) for parts in design.parts]
    step = terms["sd"].where(np.array(numeric) & ~terms["indicator"], 1)
    return coefficients[LIMITS].mul(step, axis=0).iloc[design.slopes]
