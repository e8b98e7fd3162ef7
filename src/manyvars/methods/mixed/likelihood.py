"""The profiled likelihood, its curvature, and Satterthwaite's degrees of freedom."""

from functools import cached_property

import numpy as np

from manyvars.methods.mixed.equations import Equations, Solution

SINGULAR = 1e-4  # as in lme4: an SD below this share of the residual SD is zero
_STEP = 1e-5  # for differences of the gradient, relative to the size of θ
_FLAT = 1e-7  # a curvature below this share of the largest is no curvature
_SADDLE = 1e-3  # a negative curvature beyond this share of the largest shows a way down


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
        self.steps = steps = _STEP * np.maximum(np.abs(point.theta), 0.1)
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
        self.downhill = vectors[:, 0] if values[0] < -_SADDLE * np.abs(values).max() else None

    def df(self, contrasts: np.ndarray) -> np.ndarray:
        """Satterthwaite's degrees of freedom for each row of `contrasts` times β.

        σ is profiled out, so its own uncertainty enters as the residual degrees of freedom.
        """
        variances = ((contrasts @ self.point.covariance) * contrasts).sum(axis=1)
        change = np.array([((contrasts @ slope) * contrasts).sum(axis=1) for slope in self.slopes])
        relative = np.divide(change, variances, np.zeros_like(change), where=variances > 0)
        return 1 / (((self.inverse @ relative) * relative).sum(axis=0) + 1 / self.point.df)
