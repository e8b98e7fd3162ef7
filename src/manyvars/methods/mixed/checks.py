"""Measures of how well a mixed model's assumptions hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from manyvars.methods.design import Part
from manyvars.methods.mixed.equations import Equations, Solution
from manyvars.methods.mixed.groupings import Grouping
from manyvars.methods.mixed.model import MixedModel

_NEW = 1e-9  # a column with less than this share of its squares left over adds nothing


@dataclass(frozen=True)
class Shape:
    """The residuals' `skewness` and excess `kurtosis`; and their `spread`, which is their SD in
    the third of the rows with the highest fitted values over that in the lowest third."""

    skewness: float
    kurtosis: float
    spread: float


def residual_shape(model: MixedModel) -> Shape:
    """Describe the residuals."""
    residuals, fitted = model.residuals.to_numpy(), model.fitted.to_numpy()
    z = (residuals - residuals.mean()) / residuals.std()
    low, high = np.quantile(fitted, [1 / 3, 2 / 3])
    near = 1e-9 * np.ptp(fitted)  # tied fitted values differ by rounding
    lower, upper = z[fitted <= low + near].std(), z[fitted >= high - near].std()
    squares = z * z
    spread = upper / lower if lower and upper else 1.0
    return Shape(float((squares * z).mean()), float((squares**2).mean() - 3), float(spread))


def missing_slopes(model: MixedModel, grouping: Grouping) -> pd.DataFrame:
    """Test each main effect that changes within these groups, and has no random slope there.

    The residuals' slopes on it within the groups are set against what noise would give. The
    `ratio` of the two SDs is about the factor by which its standard error is too small. Other
    random effects take up some noise, so the `p_value` errs on the high side.
    """
    basis, codes, sizes = model.basis, grouping.fitted.codes, grouping.sizes
    present = {variable for coding in grouping.designs for variable in coding.formula.variables}
    residuals = model.residuals.to_numpy() / model.statistics["sigma"]
    found = {}
    for (variable, *others), positions in basis.design.positions.items():
        if others or variable in present:
            continue
        tests = []
        for column in (basis.q @ basis.triangle[:, positions]).T:
            within = column - (np.bincount(codes, column) / sizes)[codes]
            noise = np.bincount(codes, within**2)
            if noise.sum() > _NEW * len(codes):
                ratio = (np.bincount(codes, within * residuals) ** 2).sum() / noise.sum()
                df = noise.sum() ** 2 / (noise**2).sum()
                tests.append((min(1, len(positions) * chdtrc(df, df * ratio)), np.sqrt(ratio)))
        if tests:
            found[variable.name] = min(tests)
    return pd.DataFrame(found.values(), list(found), ["p_value", "ratio"], dtype=float)


def squared_terms(model: MixedModel) -> pd.Series:
    """For each numeric term, the p-value of adding its square, at the fitted variances."""
    basis, point = model.basis, model.maximum.curvature.point
    parts = basis.design.parts
    lines = [j for j, one in enumerate(parts) if len(one) == 1 and one[0] == Part(one[0].variable)]
    squares = (basis.q @ basis.triangle[:, lines]) ** 2
    left = squares - basis.q @ (basis.q.T @ squares)
    new = (left**2).sum(axis=0) > _NEW * (squares**2).sum(axis=0)
    names, p = basis.design.names[lines][new], len(parts)
    if not len(names):
        return pd.Series(dtype=float)
    response = model.response.to_numpy() - basis.q @ model.least_squares
    equations = Equations(point.solution.equations.effects, np.c_[basis.q, left[:, new], response])
    products = Solution(equations, point.theta).products
    rest = products[p:, p:] - products[p:, :p] @ np.linalg.solve(products[:p, :p], products[:p, p:])
    gain = rest[-1, :-1] ** 2 / np.diag(rest)[:-1]
    f = gain * (len(response) - p - 1) / (rest[-1, -1] - gain)
    return pd.Series(fdtrc(1, model.coefficients["df"][names], f), names)
