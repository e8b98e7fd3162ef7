"""Whether the first pair of variates is related in a straight line, and what else is fragile."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from manyvars.messages import Flag
from manyvars.methods.cancor.sets import Side

LEVEL = 0.05  # of the sequential tests
ROWS_PER_COLUMN = 10
SHRUNK = 0.1  # the fall in the first correlation, in rows left out, that is flagged
LOW_REDUNDANCY = 0.1
CURVED_P, CURVED_GAIN = 0.01, 0.01  # a squared term is flagged with a lower p and a higher gain
_SINGULAR = 1e-8  # a variance, where that of all rows is 1


def curvature(u: np.ndarray, v: np.ndarray) -> pd.Series:
    """What U1 squared adds to a line for V1: its `gain` in R², and its `p_value`."""
    n = len(u)
    square = u**2 - np.mean(u**2)
    square -= u * (square @ u) / (u @ u)
    if square @ square < _SINGULAR * n or n < 4:  # U1 has two values
        return pd.Series({"gain": np.nan, "p_value": np.nan})
    gain = (square @ v) ** 2 / (square @ square) / (v @ v)
    left = max(1 - (u @ v) ** 2 / (u @ u) / (v @ v) - gain, _SINGULAR)
    return pd.Series({"gain": gain, "p_value": fdtrc(1, n - 3, gain / left * (n - 3))})


def flags(table: pd.DataFrame, first: Side, second: Side, curve: pd.Series, n: int) -> list[Flag]:
    """Flag too few rows, and a first pair that shrinks, is tied, explains little or is curved."""
    found, sizes = [], (len(first.means), len(second.means))
    r, validated, p_value = table.iloc[0][["correlation", "validated", "p_value"]]
    if min(sizes) == 1:
        text = (
            "One set has a single column, so the canonical correlation is the multiple correlation "
            "of that column with the other set. The method regression says more about it."
        )
        found.append(Flag("one_column", text))
    if n < ROWS_PER_COLUMN * sum(sizes):
        text = (
            f"There are {n:,} rows for {sum(sizes)} columns, fewer than {ROWS_PER_COLUMN} for "
            "each. The correlations are then too high, and the weights unstable. Gather more "
            "rows, or use fewer columns; pca can reduce a large set to a few components."
        )
        found.append(Flag("few_rows", text))
    if r - validated > SHRUNK:
        text = (
            f"The first canonical correlation falls from {r:.2f} to {validated:.2f} in rows that "
            "were left out of the fit. Report both: new data will be nearer to the second."
        )
        found.append(Flag("shrinks", text))
    top = table.head(2)
    gap = np.ptp(np.arctanh(top["correlation"])) / np.sqrt(2 / n)  # in rough standard errors
    if len(top) == 2 and (top["p_value"] < LEVEL).all() and gap < 1:
        text = (
            "The first two correlations are within about a standard error of each other. Another "
            "sample could mix the two pairs differently, so do not lean on the meaning of either."
        )
        found.append(Flag("nearly_tied", text))
    if p_value < LEVEL and max(s.redundancy.iloc[0] for s in (first, second)) < LOW_REDUNDANCY:
        text = (
            f"The first pair correlates at {r:.2f}, but neither variate explains as much as "
            f"{LOW_REDUNDANCY:.0%} of the other set's variance. It links only a small part of each."
        )
        found.append(Flag("low_redundancy", text))
    if curve["p_value"] < CURVED_P and curve["gain"] > CURVED_GAIN:
        text = (
            f"The relation of the first pair is curved: the square of U1 explains a further "
            f"{curve['gain']:.1%} of the variance of V1. Correlations measure only its straight "
            "part. Look at the scatterplot, and for a column that needs another scale."
        )
        found.append(Flag("curved", text))
    return found
