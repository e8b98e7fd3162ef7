"""One step of predictive mean matching, as in R's mice."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv, dtrtrs

DONORS = 5
_RIDGE = 1e-5  # as in mice: keeps collinear predictors solvable
_DECIMALS = 9  # predictions that agree this far are tied


# From donors and their residuals, what to add to their predictions and to the recipients'.
Shift = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


class Step(NamedTuple):
    """The regression of one incomplete column's `terms` on its `predictors`, all in `matrix`."""

    matrix: np.ndarray
    terms: slice
    predictors: np.ndarray
    random: np.random.Generator

    def donors(
        self,
        observed: np.ndarray,
        recipients: np.ndarray,
        products: np.ndarray,
        shift: Shift | None = None,
    ) -> np.ndarray:
        """For each row of `recipients`, one of the `observed` rows, whose `products` are given.

        A number has one term. A category's terms ask in turn "this level, or a later one?".
        """
        matrix, terms, predictors, random = self
        donors, undecided = np.empty(len(recipients), int), np.arange(len(recipients))
        for target in range(terms.start, terms.stop):
            fitted, drawn = coefficients(products, target, predictors, random)
            given, wanted = (matrix @ fitted)[observed], recipients @ drawn
            if shift is not None:
                shifts = shift(observed, matrix[observed, target] - given)
                given, wanted = given + shifts[0], wanted + shifts[1]
            donors[undecided] = observed[match(given, wanted[undecided], random)]
            if target + 1 < terms.stop:
                level = matrix[:, target] == 1
                done = matrix[observed[level[observed]]]
                products = products - done.T @ done
                observed = observed[~level[observed]]
                undecided = undecided[~level[donors[undecided]]]
        return donors


def coefficients(
    products: np.ndarray, target: int, predictors: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A regression's least-squares coefficients, and a draw of them from their posterior.

    `products` are the cross-products of all columns in the donors' rows, the constant first.
    """
    square, shared = products[predictors][:, predictors], products[predictors, target]
    diagonal = square.diagonal()
    # A predictor that is zero in every donor gets a coefficient of zero.
    np.fill_diagonal(square, np.where(diagonal > 1e-6, diagonal * (1 + _RIDGE), 1e12))
    root, best, _ = dposv(square, shared)
    rss = max(products[target, target] - best @ shared, 0)
    sigma = np.sqrt(rss / random.chisquare(max(products[0, 0] - len(best), 1)))
    fitted, drawn = np.zeros((2, len(products)))
    fitted[predictors] = best
    drawn[predictors] = best + sigma * dtrtrs(root, random.standard_normal(len(best)))[0]
    return fitted, drawn


def match(donors: np.ndarray, recipients: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each recipient's prediction, the place of one of the nearest donors' predictions."""
    order = np.argsort(donors)
    ranked, k = donors[order].round(_DECIMALS), min(DONORS, len(donors))
    # The k nearest are neighbours in rank, and their run moves up at each of these midpoints.
    first = np.searchsorted((ranked[:-k] + ranked[k:]) / 2, recipients)
    chosen = first + random.integers(k, size=len(recipients))
    if len(tied := np.flatnonzero(ranked[1:] == ranked[:-1])):
        # Any donor of a tie may serve. Random weights (a Bayesian bootstrap) carry the
        # uncertainty that the drawn coefficients cannot when predictions take few values.
        edges = np.concatenate([[0], random.exponential(size=len(donors)).cumsum()])
        lots = random.random(len(chosen))
        at = np.isin(chosen, np.concatenate([tied, tied + 1]), kind="table")
        low, high = (
            edges[ranked.searchsorted(ranked[chosen[at]], side)] for side in ("left", "right")
        )
        chosen[at] = edges[:-1].searchsorted(low + (high - low) * lots[at], "right") - 1
    return order[chosen]
