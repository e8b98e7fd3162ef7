"""A draw of a category from logistic regressions, as in R's mice.

Matching is much quicker, and brings a chain to the same place. But its few donors leave a noise
of their own in the estimates, so each category is drawn this way once, at the end.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from manyvars.methods import binomial

_PRIOR = 1 / 4  # the weight of a made-up row
_TOLERANCE = 1e-3  # in log-odds: far below the spread of the draw


def donors(
    known: np.ndarray, levels: np.ndarray, wanted: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """For each row of `wanted`, the place of a row of `known` that has the level drawn for it.

    Both hold the predictors, a constant first. Each regression asks "this level, or a later one?".
    """
    _, first = np.unique(levels, return_index=True)
    drawn = np.zeros(len(wanted), int)
    for level in range(len(first) - 1):
        left, undecided = levels >= level, np.flatnonzero(drawn == level)
        coefficients = _posterior(known[left], levels[left] > level, random)
        later = binomial.probabilities(wanted[undecided] @ coefficients)
        drawn[undecided] += random.random(len(undecided)) < later
    return first[drawn]


def _posterior(x: np.ndarray, y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draw coefficients. A light made-up row of each outcome, for each slope, stops separation.

    This is a log-F prior. It leaves the intercept alone, so a rare level stays rare.
    """
    slopes = np.eye(x.shape[1])[1:]
    outcomes = np.repeat([0.0, 1.0], len(slopes))
    weights = np.r_[np.ones(len(y)), np.full(len(outcomes), _PRIOR)]
    best = binomial.maximise(
        np.vstack([x, slopes, slopes]), np.r_[y, outcomes], weights=weights, tolerance=_TOLERANCE
    )
    noise = random.standard_normal(x.shape[1])
    return best.coefficients + solve_triangular(cholesky(best.information), noise)
