"""The search for the likeliest parameters."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.optimize import minimize

from manyvars.methods._factors.sample import Sample
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.cfa import information
from manyvars.methods.cfa.structure import Derivatives, Matrices, Structure
from manyvars.methods.signs import signs

MOST_STEPS = 500
_GRADIENT_TOLERANCE = 1e-8  # the search ends here, or when rounding stops it
_CONVERGED = 1e-6  # the largest gradient at which a result is accepted


class _Point(NamedTuple):
    matrices: Matrices
    value: float
    precision: np.ndarray
    residual: np.ndarray  # K - KSK for the precision K: twice the gradient by the covariances
    mean_gradient: np.ndarray


@dataclass(frozen=True)
class Likelihood:
    """Minus the log likelihood per standardised row, beyond that of the saturated model."""

    sample: Sample
    structure: Structure
    _last: dict[bytes, _Point] = field(default_factory=dict)  # SciPy asks twice at each point

    def __call__(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        """Its value and its gradient."""
        point = self._at(theta)
        gradient = self.gradient(theta, self.structure.derivatives(point.matrices))
        return point.value, np.r_[gradient, point.mean_gradient]

    def gradient(self, theta: np.ndarray, derivatives: Derivatives) -> np.ndarray:
        """Its gradient by any parameters of the covariances, free or not."""
        return np.sum(derivatives.x * (self._at(theta).residual @ derivatives.y), axis=0)

    def expected_information(self, theta: np.ndarray) -> np.ndarray:
        """Fisher's information in one complete row."""
        point = self._at(theta)
        jacobian, k = self.structure.derivatives(point.matrices), point.precision
        return block_diag(information.traces(k, k / 2, jacobian, jacobian), k)

    def complete_information(self, theta: np.ndarray) -> np.ndarray:
        """The observed information of complete rows, or of the expected complete rows."""
        point = self._at(theta)
        jacobian, k = self.structure.derivatives(point.matrices), point.precision
        first_order = information.traces(k, k / 2 - point.residual, jacobian, jacobian)
        return block_diag(
            first_order + self.structure.second_order(point.matrices, point.residual), k
        )

    def observed_information(self, theta: np.ndarray) -> np.ndarray:
        """The observed information."""
        if not self.sample.incomplete:
            return self.complete_information(theta)
        at, residual = self._at(theta).matrices, self._at(theta).residual
        jacobian = self.structure.derivatives(at).with_means()
        first_order = (
            jacobian.T @ information.observed(self.sample.patterns, at.mean, at.implied) @ jacobian
        )
        return first_order + np.pad(self.structure.second_order(at, residual), (0, len(residual)))

    @one_thread()
    def maximise(self) -> tuple[np.ndarray, bool]:
        """Newton's method in a trust region. No bounds are set, so an improper solution shows."""
        run = minimize(
            self,
            self.structure.start(self.sample.correlations.to_numpy()),
            jac=True,
            hess=self.complete_information,
            method="trust-exact",
            options={"gtol": _GRADIENT_TOLERANCE, "maxiter": MOST_STEPS},
        )
        at = self.structure.unpack(run.x)
        flips = signs(pd.DataFrame(at.loadings, self.sample.columns))
        at = at._replace(loadings=at.loadings * flips, phi=at.phi * np.outer(flips, flips))
        return self.structure.pack(at), bool(np.abs(run.jac).max() < _CONVERGED)

    def _at(self, theta: np.ndarray) -> _Point:
        if (key := theta.tobytes()) not in self._last:
            self._last.clear()
            self._last[key] = self._evaluate(self.structure.unpack(theta))
        return self._last[key]

    def _evaluate(self, at: Matrices) -> _Point:
        """With missing values, the gradient is that of the expected complete rows (the E step)."""
        implied, sample = at.implied, self.sample
        if np.linalg.eigvalsh(implied)[0] <= 0:
            return _Point(at, np.inf, np.eye(len(implied)), 0 * implied, 0 * at.mean)
        k = np.linalg.inv(implied)
        mean, covariances, deviance = sample.patterns.expect(at.mean, implied)
        shift, value = mean - at.mean, (deviance - sample.least_deviance) / sample.n / 2
        return _Point(at, value, k, k - k @ (covariances + np.outer(shift, shift)) @ k, -k @ shift)
