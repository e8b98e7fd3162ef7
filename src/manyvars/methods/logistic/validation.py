"""Each row's probability from a fit that left its fold out."""

import numpy as np
from scipy.special import expit

from manyvars.methods import binomial
from manyvars.methods._glm.fits import Fit
from manyvars.methods._glm.folds import assign
from manyvars.methods._shared.rows import blocks
from manyvars.methods.design import gram

_STEPS = 20
_SETTLED = 1e-14  # the expected size of the next step, in squared standard errors


def held_out(fit: Fit, folds: int, random: np.random.Generator) -> np.ndarray:
    """Cross-validate once.

    All the refits step together from the full fit, each with its curvature held at the start's. One
    that does not settle is then found by Newton's method.
    """
    q, y, w = fit.basis.q, fit.y, fit.sample.w
    fold = assign(fit, folds, random)
    members = np.split(np.argsort(fold, kind="stable"), np.cumsum(np.bincount(fold))[:-1])
    parts = [q[rows] for rows in members]
    lost = [gram(part, fit.working[rows]) for part, rows in zip(parts, members, strict=True)]
    inverses = np.linalg.inv(fit.information * (1 + 1e-9) - np.array(lost))
    weighted = fit.weighted_residuals
    scores = -np.array([weighted[rows] @ part for part, rows in zip(parts, members, strict=True)])
    points = np.tile(fit.coefficients, (len(members), 1))
    unsettled, before = np.arange(len(members)), np.zeros(len(members))
    for _ in range(_STEPS):
        steps = np.einsum("kij,kj->ki", inverses[unsettled], scores)
        points[unsettled] += steps
        size = np.abs((steps * scores).sum(axis=1))
        moving = ~(size**2 <= _SETTLED * before)
        unsettled, before = unsettled[moving], size[moving]
        if not unsettled.size:
            break
        scores = np.zeros((len(unsettled), q.shape[1]))
        for rows in blocks(len(y), 2048):
            residuals = y[rows] - binomial.probabilities(points[unsettled] @ q[rows].T)
            scores += (residuals * w[rows] * (fold[rows] != unsettled[:, None])) @ q[rows]
    for k in unsettled:
        refit = binomial.maximise(q, y, fit.coefficients, w * (fold != k), tolerance=1e-4)
        points[k] = refit.coefficients
    log_odds = np.empty(len(y))
    for part, member, point in zip(parts, members, points, strict=True):
        log_odds[member] = part @ point
    return expit(log_odds)
