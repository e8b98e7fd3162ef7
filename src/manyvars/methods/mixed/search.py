"""The search for the variances that maximise the likelihood."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize

from manyvars.methods.mixed.equations import Equations
from manyvars.methods.mixed.likelihood import Curvature, Point

_CONVERGED = 1e-7  # the fall in deviance that one more Newton step may still promise
_NEARLY_CONVERGED = 1e-3  # the same, once no step does better
_LARGEST_SD = 1.6e6  # in residual SDs
_REACH = 200  # one quasi-Newton search may multiply the largest SD by at most this
_EM_GAIN = 0.2  # the fall in deviance for each row that earns another EM step
_MOST_EM_STEPS, _MOST_NEWTON_STEPS = 60, 12


@dataclass(frozen=True)
class Maximum:
    """Where the search ended."""

    curvature: Curvature
    converged: bool


def maximise(equations: Equations, reml: bool) -> Maximum:
    """Search by quasi-Newton steps, then finish with Newton's.

    θ needs no bounds, since ΛΛ' is a covariance matrix whatever its signs. But a zero SD is then
    always a stationary point, so where the deviance curves down from it the search starts again.
    """
    point = _quasi_newton(_starting_point(equations, reml))
    for _ in range(_MOST_NEWTON_STEPS):
        curvature = Curvature(point)
        step = -curvature.inverse @ point.gradient
        if curvature.downhill is not None:
            better = _quasi_newton(point.at(point.theta + 0.1 * curvature.downhill))
        elif -step @ point.gradient < _CONVERGED:
            curvature.point = point.at(point.theta + step)
            if (np.abs(step) > curvature.steps).any():  # it would show in the degrees of freedom
                curvature = Curvature(curvature.point)
            return Maximum(curvature, converged=True)
        else:
            trials = (point.at(point.theta + step / 4**i) for i in range(5))
            better = next((trial for trial in trials if trial.deviance < point.deviance), point)
        if better.deviance >= point.deviance:
            break
        point = better
    return Maximum(curvature, converged=abs(step @ curvature.point.gradient) < _NEARLY_CONVERGED)


def _starting_point(equations: Equations, reml: bool) -> Point:
    """Take the spread of the predicted effects as θ, again and again while that helps much.

    This is nearly the EM algorithm. It finds the size and the direction of effects that dwarf the
    noise, where the deviance has narrow valleys in which a search would stall.
    """
    layout = equations.effects
    identity = np.concatenate([np.eye(len(e.free))[e.free] for e in layout])
    point = Point(equations, identity / 2, reml)
    for _ in range(_MOST_EM_STEPS):
        parts = []
        for e, effects in zip(layout, point.solution.effects(point.residual), strict=True):
            covariance = effects.T @ effects / e.groups / point.variance * (e.free | e.free.T)
            noise = np.eye(len(e.free)) * e.groups / equations.rows
            parts.append(np.linalg.cholesky(covariance + noise)[e.free])
        if np.abs(theta := np.concatenate(parts)).max() > _LARGEST_SD:
            break
        guess = point.at(theta)
        if point.deviance - guess.deviance < _EM_GAIN * equations.rows:
            break
        point = guess
    return point


def _quasi_newton(start: Point) -> Point:
    """Search on a scale on which the deviance curves about equally in every direction.

    An SD is known to within a factor, once it is well above the noise in a group's mean, and the
    more closely the more groups there are. Hence θ = noise × sinh(position / precision).
    """
    equations = start.solution.equations
    groups = np.concatenate([np.full(e.free.sum(), e.groups) for e in equations.effects])
    noise, precision = np.sqrt(groups / equations.rows), np.sqrt(4 * groups)
    best = start

    def deviance(position: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best
        point = start.at(noise * np.sinh(position / precision))
        best = min(best, point, key=lambda p: p.deviance)
        return point.deviance, point.gradient * noise * np.cosh(position / precision) / precision

    farthest = np.arcsinh(min(_LARGEST_SD, _REACH * np.abs(start.theta).max()) / noise) * precision
    bounds = Bounds(-farthest, farthest)
    options = {"ftol": 1e-14, "gtol": 1e-4, "maxcor": 40, "maxfun": 2000}
    position = np.arcsinh(start.theta / noise) * precision
    minimize(deviance, position, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return best
