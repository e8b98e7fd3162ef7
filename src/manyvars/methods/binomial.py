"""The logistic likelihood: its maximum, and the profile limits around it.

Every function takes a well-conditioned `basis` of predictors and a response `y` of 0s and 1s.
"""

from dataclasses import dataclass

import numpy as np

from manyvars.methods._shared.rows import blocks
from manyvars.methods.design import gram

_NEWTON_STEPS = 50
_HALVINGS = 60  # of a step that overshoots
_PROFILE_STEPS = 15
_SETTLED = 1e-11  # the expected size of a limit's next step, in squared standard errors
_CACHED, _FEWEST_ROWS = 2**15, 256  # log-odds that are computed at once, and rows in such a block


@dataclass(frozen=True)
class Maximum:
    """Where Newton's method stopped."""

    coefficients: np.ndarray
    deviance: float
    information: np.ndarray
    converged: bool


def probabilities(log_odds: np.ndarray) -> np.ndarray:
    """The inverse logit, several times as fast as SciPy's `expit`."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def deviances(log_odds: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's contribution to the deviance, accurate however extreme its log-odds."""
    size = np.abs(log_odds)
    return size + log_odds * (1 - 2 * y) + 2 * np.log1p(np.exp(-size))


def maximise(
    basis: np.ndarray,
    y: np.ndarray,
    start: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    free: np.ndarray | None = None,
    tolerance: float = 1e-8,
) -> Maximum:
    """Climb by Newton's method until no row's log-odds would move.

    Steps keep to the directions in `free`.
    Under separation the deviance settles but the log-odds never do, so `converged` is false.
    """
    weights = np.ones(len(y)) if weights is None else weights
    coefficients = np.zeros(basis.shape[1]) if start is None else start
    free = np.eye(basis.shape[1]) if free is None else free
    deviance, score, information = _derivatives(basis, y, weights, coefficients)
    for _ in range(_NEWTON_STEPS):
        move, _, rank, _ = np.linalg.lstsq(free.T @ information @ free, score @ free, rcond=1e-14)
        step = free @ move
        parts = (basis[rows] for rows in blocks(len(y)))
        if all((abs(x @ step) < tolerance * (1 + abs(x @ coefficients))).all() for x in parts):
            return Maximum(coefficients + step, deviance, information, rank == len(move))
        for length in 0.5 ** np.arange(_HALVINGS):
            trial, score, information = _derivatives(
                basis, y, weights, coefficients + length * step
            )
            if trial <= deviance * (1 + 1e-12):
                break
        coefficients, deviance = coefficients + length * step, trial
    return Maximum(coefficients, deviance, information, False)


def _derivatives(
    basis: np.ndarray, y: np.ndarray, weights: np.ndarray, point: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The deviance, the score and the information at one point."""
    deviance, score, information = 0.0, np.zeros(len(point)), np.zeros((len(point), len(point)))
    for rows in blocks(len(y)):
        log_odds, sign, w = basis[rows] @ point, 2 * y[rows] - 1, weights[rows]
        missed = probabilities(-sign * log_odds)  # keeps its digits where 1 - p would not
        deviance += w @ deviances(log_odds, y[rows])
        score += (w * sign * missed) @ basis[rows]
        information += gram(basis[rows], w * missed * (1 - missed))
    return deviance, score, information


def profile_limits(
    basis: np.ndarray, y: np.ndarray, best: Maximum, contrasts: np.ndarray, z: float
) -> np.ndarray:
    """The lowest and highest value of each contrast at which the deviance has risen by z².

    All limits are solved for at once, by Newton steps on the equations that define them, with the
    curvature held at the maximum's. A limit that does not settle is then found by bracketing.
    """
    covariance = np.linalg.inv(best.information)
    errors = np.sqrt(((contrasts @ covariance) * contrasts).sum(axis=1))
    outward = np.hstack([-contrasts.T / errors, contrasts.T / errors])  # one column per limit
    paths = covariance @ outward
    points = best.coefficients[:, None] + z * paths  # the Wald limits
    unsettled, before = np.arange(points.shape[1]), np.full(points.shape[1], z**2)
    for _ in range(_PROFILE_STEPS):
        deviance, score = _deviances_and_scores(basis, y, points[:, unsettled])
        uphill = covariance @ score
        room = best.deviance + z**2 - deviance + (score * uphill).sum(axis=0)
        step = uphill + np.sqrt(np.maximum(room, 0)) * paths[:, unsettled]
        points[:, unsettled] += step
        size = (step * (best.information @ step)).sum(axis=0)  # in squared standard errors
        moving = (size**2 > _SETTLED * before) | (room <= 0)  # steps shrink by a steady factor
        unsettled, before = unsettled[moving], size[moving]
        if not unsettled.size:
            break
    for k in unsettled:
        distance = _bracket(basis, y, best, outward[:, k], paths[:, k], z)
        points[:, k] = best.coefficients + distance * paths[:, k]
    return (np.vstack([contrasts, contrasts]) * points.T).sum(axis=1).reshape(2, -1).T


def _deviances_and_scores(
    basis: np.ndarray, y: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The deviance and the score at each column of `points`."""
    deviance, score = np.zeros(points.shape[1]), np.zeros(points.shape)
    for rows in blocks(len(y), max(_CACHED // points.shape[1], _FEWEST_ROWS)):
        log_odds = points.T @ basis[rows].T
        deviance += deviances(log_odds, y[rows]).sum(axis=1)
        score += ((y[rows] - probabilities(log_odds)) @ basis[rows]).T
    return deviance, score


def _bracket(
    basis: np.ndarray, y: np.ndarray, best: Maximum, outward: np.ndarray, path: np.ndarray, z: float
) -> float:
    """How many standard errors away a limit lies, refitting the other terms at each trial."""
    from scipy.optimize import brentq

    others = np.linalg.svd(outward[None])[2][1:].T
    headings = {0.0: path}  # each refit sets out the way that the nearest earlier one ended

    def excess(distance: float) -> float:
        if distance == 0:
            return -z
        heading = headings[min(headings, key=lambda other: abs(other - distance))]
        refit = maximise(basis, y, best.coefficients + distance * heading, None, others, 1e-6)
        headings[distance] = (refit.coefficients - best.coefficients) / distance
        return np.sqrt(max(refit.deviance - best.deviance, 0)) - z

    near, far = 0.0, z / 2
    while excess(far) < 0:
        near, far = far, 2 * far
    return brentq(excess, near, far, xtol=1e-7)
