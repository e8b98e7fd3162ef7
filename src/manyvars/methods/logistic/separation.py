"""Separation: predictors that foretell the outcome of some rows without error.

The likelihood then has no maximum, and the libraries report huge coefficients as if converged.
"""

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._glm.predictors import key
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.binomial import Maximum
from manyvars.methods.design import Basis, Design, Term, columns_of, level_text

_FLAT = 1e-7  # an information this small, in some direction, may mean that there is no maximum
_ROWS_TAKEN = 100  # by the linear programme at each round


def require_overlap(design: Design, rows: pd.DataFrame, y: np.ndarray, outcomes: pd.Index) -> None:
    """Refuse a column that separates the outcomes, wholly or in part, on its own."""
    groups = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
    for variable, *others in design.positions if design.formula.intercept else []:
        name, column = variable.key, variable.evaluate(rows, design.state)
        if others or not isinstance(column, pd.Series):
            continue
        if is_number(column) and not design.is_indicator(variable, rows):
            values = column.to_numpy(float)
            parts = values[groups[0]], values[groups[1]]
            low, high = sorted((part.min(), part.max(), k) for k, part in enumerate(parts))
            if low[1] <= high[0]:
                raise UserError(
                    f"Column '{name}' separates the outcomes: it is at most {low[1]:g} whenever "
                    f"the response is '{outcomes[low[2]]}', and at least {high[0]:g} whenever it "
                    f"is '{outcomes[high[2]]}'. With such separation its odds ratio has no finite "
                    "estimate. Leave it out, and check whether it was measured after the outcome.",
                    code="separation",
                    columns=variable.columns,
                )
            continue
        coded = categories(column).cat
        shares = np.bincount(coded.codes, y) / np.bincount(coded.codes)
        if len(pure := coded.categories[shares % 1 == 0]):
            raise UserError(
                f"Column '{name}' separates the outcomes: the response never varies within "
                f"{'category' if len(pure) == 1 else 'categories'} {some(map(level_text, pure))}. "
                "With such separation an odds ratio has no finite estimate. Merge categories, drop "
                "those rows, or leave the column out.",
                code="separation",
                columns=variable.columns,
            )


def require_maximum(basis: Basis, y: np.ndarray, best: Maximum) -> None:
    """Refuse a fit that has no true maximum, naming a smallest set of columns that separates."""
    # Rounding alone can halt the climb, but only where the likelihood has gone flat.
    if best.converged and np.linalg.eigvalsh(best.information)[0] > _FLAT:
        return
    needed = list(basis.design.positions)
    if not _separates(basis, y, needed):
        if best.converged:
            return
        raise UserError(
            "The logistic regression does not converge. Look for extreme values, such as a code "
            "for a missing answer, and for columns that nearly repeat each other."
        )
    for term in needed[::-1]:
        fewer = [other for other in needed if other != term]
        if fewer and _separates(basis, y, fewer):
            needed = fewer
    named = some(map(key, needed), most=10)
    cause, cure = f"The term {named} separates the outcomes: it", "it"
    if len(needed) > 1:
        cause = f"Together, columns {named} separate the outcomes: a weighted sum of them"
        cure = "one of them"
    raise UserError(
        f"{cause} foretells the response of some or all rows without error. With such separation "
        f"the odds ratios have no finite estimates. Leave {cure} out, or use more rows.",
        code="separation",
        columns=columns_of(v for term in needed for v in term),
    )


def _separates(basis: Basis, y: np.ndarray, terms: list[Term]) -> bool:
    """Whether a sum of these terms puts no row on the wrong side of zero, and some on the right.

    This is a linear programme. It starts with no rows and takes in those that its answer gets
    wrong, so it stays small however many there are.
    """
    from scipy.optimize import linprog

    places = [place for term in terms for place in basis.design.positions[term]]
    columns = basis.triangle[:, [0] * basis.design.formula.intercept + places]
    sign = 2 * y - 1
    total = sign @ basis.q @ columns
    taken = np.array([], int)
    while True:
        sides = 100 * sign[taken, None] * basis.q[taken] @ columns
        weights = linprog(-total, -sides, np.zeros(len(taken)), bounds=(-1, 1)).x
        margins = sign * (basis.q @ (columns @ weights))
        margins[taken] = np.maximum(margins[taken], 0)
        wrong = np.flatnonzero(margins < -1e-9)  # the solver's tolerance, after that factor 100
        if not wrong.size:
            return bool(margins.max() > 1e-5)
        taken = np.r_[taken, wrong[np.argsort(margins[wrong])[:_ROWS_TAKEN]]]
