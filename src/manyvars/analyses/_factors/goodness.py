"""Sentences on how well a factor model fits."""

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._factors.wording import labels
from manyvars.analyses.wording import count, p_value
from manyvars.methods._factors.indices import LEVEL, ChiSquare, grade

LARGE_RESIDUAL = 0.1


def tested(hypothesis: str, test: ChiSquare) -> str:
    """Write "rejected the model, χ²(3) = 9.10, p = 0.028"."""
    verdict = "rejected" if test.p_value < LEVEL else "did not reject"
    return f"{verdict} {hypothesis}, χ²({test.df}) = {test.chi_square:.2f}, {p_value(test.p_value)}"


def advice_on_test(test: ChiSquare, poor: bool, rmsea_high: float) -> str:
    """What to make of a model's test, given whether an index calls the fit `poor`."""
    if test.p_value < LEVEL and poor:
        return "The misfit is large as well as significant, so do not rely on this model yet."
    if test.p_value < LEVEL:
        return "The test detects even a small misfit, given enough rows, so weigh its size too."
    if grade(rmsea_high) == "poor":
        return (
            "The RMSEA's interval reaches into poor fit: these rows are too few to rule that out."
        )
    return "Other models may fit as well, so the test supports this one but does not prove it."


def largest_residual(residuals: pd.DataFrame, table: reading.Table) -> str:
    """Say how large the residual correlations get, and where."""
    values = residuals.to_numpy()
    worst = np.unravel_index(np.abs(values).argmax(), values.shape)
    large = int((np.abs(np.triu(values, 1)) > LARGE_RESIDUAL).sum())
    if not large:
        return f"No residual exceeds {LARGE_RESIDUAL} in size."
    return (
        f"Of the {len(values) * (len(values) - 1) // 2:,} residuals, "
        f"{count(large, 'exceeds', 'exceed')} {LARGE_RESIDUAL} in size. The largest is "
        f"{values[worst]:.2f}, between {labels(residuals.index[list(worst)], table)}: ask what "
        "else might link them."
    )
