"""The profiled likelihood, its maximum, and Satterthwaite's degrees of freedom."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import Bounds, minimize

from manyvars.methods.mixed.equations import Equations, Solution

SINGULAR = 1e-4  # as in lme4: an SD below this share of the residual SD is zero
_STEP = 1e-5  # for differences of the gradient, relative to the size of θ
_FLAT = 1e-7  # a curvature below this share of the largest is no curvature
_CONVERGED = 1e-7  # the fall in deviance that one more Newton step may still promise
_LARGEST = 1.6e6  # that the search lets an SD be, in residual SDs
_REACH = 200  # times its largest SD, that one search may go from its start
_MUCH = 0.2  # a fall in deviance, for each row
_MOST_GUESSES, _MOST_ROUNDS = 60, 12


class Point:
    """The best β and σ for one θ, and the deviance there: −2 log likelihood, restricted or not."""

    def __init__(self, equations: Equations, theta: np.ndarray, reml: bool) -> None:
        self.theta, self.reml = theta, reml
        self.solution = Solution(equations, theta)
        products = self.solution.products
        self._inverse = np.linalg.inv(products[:-1, :-1])
        self.beta = self._inverse @ products[:-1, -1]
        self.residual = np.r_[-self.beta, 1]  # [X y] times this is y − Xβ
        self.df = equations.rows - reml * len(self.beta)
        self.variance = max(products[-1] @ self.residual / self.df, np.finfo(float).tiny)
        self.covariance = self.variance * self._inverse
        self.deviance = (
            self.solution.log_determinant
            + reml * np.linalg.slogdet(products[:-1, :-1])[1]
            + self.df * (1 + np.log(2 * np.pi * self.variance))
        )

    @cached_property
    def gradient(self) -> np.ndarray:
        """The derivative of the deviance with respect to θ."""
        weights = np.outer(self.residual, self.residual) / self.variance
        weights[:-1, :-1] += self.reml * self._inverse
        return self.solution.gradient(weights)

    def at(self, theta: np.ndarray) -> "Point":
        """The same likelihood at another θ."""
        return Point(self.solution.equations, theta, self.reml)


class Curvature:
    """The Hessian of the deviance at a point, and how the covariance of β changes with θ there."""

    def __init__(self, point: Point) -> None:
        self.point = point
        steps = _STEP * np.maximum(np.abs(point.theta), 0.1)
        hessian, slopes = [], []
        for step, shift in zip(steps, np.diag(steps), strict=True):
            near = point.at(point.theta + shift)
            hessian.append((near.gradient - point.gradient) / step)
            slopes.append((near.covariance - point.covariance) / step)
        self.slopes = np.array(slopes)
        # In units of θ's own size, so that one huge variance does not look flat.
        units = np.maximum(np.abs(point.theta), 1)
        values, vectors = np.linalg.eigh(
            np.add(hessian, np.transpose(hessian)) * units * units[:, None] / 2
        )
        vectors *= units[:, None]
        curved = values > _FLAT * np.abs(values).max()
        self.inverse = vectors[:, curved] / values[curved] @ vectors[:, curved].T
        self.downhill = vectors[:, 0] if values[0] < -1e-3 * np.abs(values).max() else None

    def df(self, contrasts: np.ndarray) -> np.ndarray:
        """Satterthwaite's degrees of freedom for each row of `contrasts` times β.

        σ is profiled out, so its own uncertainty enters as the residual degrees of freedom.
        """
        variances = ((contrasts @ self.point.covariance) * contrasts).sum(axis=1)
        change = np.array([((contrasts @ slope) * contrasts).sum(axis=1) for slope in self.slopes])
        relative = np.divide(change, variances, np.zeros_like(change), where=variances > 0)
        return 1 / (((self.inverse @ relative) * relative).sum(axis=0) + 1 / self.point.df)

    def f_test(self, contrasts: np.ndarray, beta: np.ndarray) -> tuple[float, float]:
        """F for the hypothesis that all these contrasts of `beta` are zero, and its denominator's
        degrees of freedom by the method of Fai and Cornelius, as in lmerTest."""
        variances, vectors = np.linalg.eigh(contrasts @ self.point.covariance @ contrasts.T)
        separate = vectors.T @ contrasts
        f = float(np.mean((separate @ beta) ** 2 / variances))
        df = self.df(separate)
        if np.ptp(df) < 1e-8:
            return f, float(df.mean())
        if df.min() <= 2:
            return f, 2.0
        expected = (df / (df - 2)).sum()
        return f, float(2 * expected / (expected - len(df)))


@dataclass(frozen=True)
class Maximum:
    """Where the search ended."""

    curvature: Curvature
    converged: bool


def maximise(equations: Equations, reml: bool) -> Maximum:
    """Search by quasi-Newton steps, then finish with Newton's.

    θ needs no bounds, since ΛΛ' is a covariance matrix whatever its signs. But a zero SD is then
    always a level point, so where the deviance curves down from it the search starts again.
    """
    point = _descend(_first_guess(equations, reml))
    for _ in range(_MOST_ROUNDS):
        curvature = Curvature(point)
        step = -curvature.inverse @ point.gradient
        if curvature.downhill is not None:
            better = _descend(point.at(point.theta + 0.1 * curvature.downhill))
        elif -step @ point.gradient < _CONVERGED:
            curvature.point = point.at(point.theta + step)  # too small a step to change the rest
            return Maximum(curvature, converged=True)
        else:
            trials = (point.at(point.theta + step / 4**i) for i in range(5))
            better = next((trial for trial in trials if trial.deviance < point.deviance), point)
        if better.deviance >= point.deviance:
            break
        point = better
    return Maximum(curvature, converged=abs(step @ curvature.point.gradient) < 1e4 * _CONVERGED)


def _first_guess(equations: Equations, reml: bool) -> Point:
    """Take the spread of the predicted effects as θ, again and again while that helps much.

    This is nearly the EM algorithm. It finds the size and the direction of effects that dwarf the
    noise, where the deviance has narrow valleys in which a search would stall.
    """
    layout = equations.effects
    point = Point(
        equations, np.concatenate([np.eye(len(e.free))[e.free] for e in layout]) / 2, reml
    )
    for _ in range(_MOST_GUESSES):
        parts = []
        for e, effects in zip(layout, point.solution.effects(point.residual), strict=True):
            covariance = effects.T @ effects / e.groups / point.variance * (e.free | e.free.T)
            noise = np.eye(len(e.free)) * e.groups / equations.rows
            parts.append(np.linalg.cholesky(covariance + noise)[e.free])
        if np.abs(theta := np.concatenate(parts)).max() > _LARGEST:
            break
        guess = point.at(theta)
        if point.deviance - guess.deviance < _MUCH * equations.rows:
            break
        point = guess
    return point


def _descend(start: Point) -> Point:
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

    farthest = np.arcsinh(min(_LARGEST, _REACH * np.abs(start.theta).max()) / noise) * precision
    bounds = Bounds(-farthest, farthest)
    options = {"ftol": 1e-14, "gtol": 1e-4, "maxcor": 40, "maxfun": 2000}
    position = np.arcsinh(start.theta / noise) * precision
    minimize(deviance, position, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return best
