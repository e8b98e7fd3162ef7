"""Which rows to leave out and predict: all of them if that is quick, or else a sample by class."""

import numpy as np

from manyvars.methods.knn.search import Voters

ALWAYS_WHOLE = 20_000  # distinct rows
SAMPLE = 5000  # rows, shared among the strata by their sizes
_RARE = 1000  # rows
_QUICK = 12e6  # the most effort, as `Voters.effort` counts it, to spend on all the rows
_MOST_VOTES = 5e7  # counts held at once: rows times values of k times classes
_NEAR = 15  # points round each row of a rare class


def kept_whole(classes: int) -> int:
    """The size up to which a class is not sampled."""
    return min(_RARE, ALWAYS_WHOLE // classes)


def choose(
    voters: Voters, codes: np.ndarray, k_values: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows to predict, and the number of rows that each stands for.

    The rows near a rare class are the ones that may be mistaken for it. They form strata of their
    own, or its precision would rest on a few rows of great weight.
    """
    n, g, searches = len(codes), len(voters.classes), np.count_nonzero(voters.counts)
    if searches <= ALWAYS_WHOLE or (
        searches * k_values * g <= _MOST_VOTES and searches * voters.effort <= _QUICK
    ):
        return np.arange(n), np.ones(n)
    least = min(_RARE, SAMPLE // g)
    rare = (np.bincount(codes) <= kept_whole(g))[codes]
    near = np.zeros(len(voters.points), bool)
    if rare.any():
        near[voters.nearest(voters.points[np.unique(voters.places[rare])], _NEAR)] = True
    strata = 2 * voters.ranks[codes] + near[voters.places]
    order = np.lexsort((voters.places, strata))  # so that the given order has no say
    weights = np.zeros(n)
    for rows in np.split(order, np.flatnonzero(np.diff(strata[order])) + 1):
        size = len(rows) if rare[rows[0]] else max(least, round(SAMPLE * len(rows) / n))
        size = min(size, len(rows))
        weights[rng.choice(rows, size, replace=False)] = len(rows) / size
    return np.flatnonzero(weights), weights[weights > 0]
