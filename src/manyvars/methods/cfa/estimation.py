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
from manyvars.methods.cfa.structure import Directions, Matrices, Structure
from manyvars.methods.signs import signs

MOST_STEPS = 500
_LEVEL = 1e-8  # the search ends at this slope, or when rounding stops it
_CONVERGED = 1e-6  # the steepest slope at which a result is accepted


class _Point(NamedTuple):
    matrices: Matrices
    value: float
    precision: np.ndarray
    pull: np.ndarray  # K - KSK, which is twice the slope by the implied covariances
    mean_slopes: np.ndarray


@dataclass(frozen=True)
class Likelihood:
    """Minus the log likelihood per standardised row, beyond that of the saturated model."""

    sample: Sample
    structure: Structure
    _last: dict[bytes, _Point] = field(default_factory=dict)  # SciPy asks twice at each point

    def __call__(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        """Its value and its slopes."""
        point = self._at(theta)
        slopes = self.slopes(theta, self.structure.directions(point.matrices))
        return point.value, np.r_[slopes, point.mean_slopes]

    def slopes(self, theta: np.ndarray, directions: Directions) -> np.ndarray:
        """Its slopes along any parameters of the covariances, free or not."""
        return np.sum(directions.x * (self._at(theta).pull @ directions.y), axis=0)

    def expected_curvature(self, theta: np.ndarray) -> np.ndarray:
        """Fisher's information in one complete row."""
        point = self._at(theta)
        along, k = self.structure.directions(point.matrices), point.precision
        return block_diag(information.traces(k, k / 2, along, along), k)

    def complete_curvature(self, theta: np.ndarray) -> np.ndarray:
        """The observed information of complete rows, or of those that are expected."""
        point = self._at(theta)
        along, k = self.structure.directions(point.matrices), point.precision
        straight = information.traces(k, k / 2 - point.pull, along, along)
        return block_diag(straight + self.structure.bending(point.matrices, point.pull), k)

    def curvature(self, theta: np.ndarray) -> np.ndarray:
        """The observed information."""
        if not self.sample.incomplete:
            return self.complete_curvature(theta)
        at, pull = self._at(theta).matrices, self._at(theta).pull
        along = self.structure.directions(at).with_means()
        straight = along.T @ information.observed(self.sample.patterns, at.mean, at.implied) @ along
        return straight + np.pad(self.structure.bending(at, pull), (0, len(pull)))

    @one_thread()
    def maximise(self) -> tuple[np.ndarray, bool]:
        """Newton's method in a trust region. No bounds are set, so an improper solution shows."""
        run = minimize(
            self,
            self.structure.start(self.sample.correlations.to_numpy()),
            jac=True,
            hess=self.complete_curvature,
            method="trust-exact",
            options={"gtol": _LEVEL, "maxiter": MOST_STEPS},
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
        """With missing values, the slopes are those of the complete rows that are expected."""
        implied, sample = at.implied, self.sample
        if np.linalg.eigvalsh(implied)[0] <= 0:
            return _Point(at, np.inf, np.eye(len(implied)), 0 * implied, 0 * at.mean)
        k = np.linalg.inv(implied)
        mean, covariances, deviance = sample.patterns.expect(at.mean, implied)
        shift, value = mean - at.mean, (deviance - sample.least_deviance) / sample.n / 2
        return _Point(at, value, k, k - k @ (covariances + np.outer(shift, shift)) @ k, -k @ shift)
