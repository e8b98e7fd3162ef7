"""The three ways to find unrotated factors.

factor_analyzer has no principal axis iteration, makes one start, and fills gaps with medians.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from manyvars.methods._factors import likelihood
from manyvars.methods._factors.likelihood import FLOOR, Optimum
from manyvars.methods._factors.sample import Sample
from manyvars.methods._shared.columns import correlations
from manyvars.methods._shared.threads import one_thread

EXTRACTIONS = ("ml", "minres", "paf")
_STEPS = 2000
_SETTLED = 1e-6  # an iteration ends when nothing moves by more


@one_thread()
def extract(sample: Sample, factors: int, extraction: str, seed: int) -> tuple[Optimum, float]:
    """Find the factors, and their likelihood-ratio statistic per row."""
    r = sample.correlations.to_numpy()
    if extraction == "ml":
        optimum = likelihood.maximise(r, factors, seed)
        if sample.incomplete:
            return _fit_incomplete(sample, optimum)
    else:
        optimum = (_minimum_residuals if extraction == "minres" else _principal_axes)(r, factors)
    return optimum, sample.misfit(np.zeros(len(r)), optimum.implied)


def _fit_incomplete(sample: Sample, first: Optimum) -> tuple[Optimum, float]:
    """EM: expect the complete rows' moments under the factor model, and refit it to those."""
    optimum, mean, implied = first, np.zeros(len(first.loadings)), first.implied
    for _ in range(_STEPS):
        mean, expected, _ = sample.patterns.expect(mean, implied)
        factors, sds = first.loadings.shape[1], np.sqrt(np.diag(expected))
        optimum = likelihood.best_optimum(correlations(expected), factors, [optimum.uniquenesses])
        implied, before = optimum.implied * np.outer(sds, sds), implied
        if settled := bool(np.abs(implied - before).max() < _SETTLED):
            break
    optimum = replace(optimum, converged=optimum.converged and settled, restarted=first.restarted)
    return optimum, sample.misfit(mean, implied)


def _minimum_residuals(r: np.ndarray, factors: int) -> Optimum:
    def misfit(uniquenesses: np.ndarray) -> tuple[float, np.ndarray]:
        loadings = _axes(r, uniquenesses, factors)
        residuals = r - loadings @ loadings.T - np.diag(uniquenesses)
        return np.sum(residuals**2) / 2, -np.diag(residuals)

    options = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": _STEPS}
    run = minimize(misfit, _start(r), jac=True, bounds=[(FLOOR, 1)] * len(r), options=options)
    loadings = _axes(r, run.x, factors)
    return Optimum(
        loadings, run.x, bool(np.abs(_uniquenesses(loadings) - run.x).max() < 100 * _SETTLED)
    )


def _principal_axes(r: np.ndarray, factors: int) -> Optimum:
    uniquenesses = _start(r)
    for _ in range(_STEPS):
        loadings = _axes(r, uniquenesses, factors)
        uniquenesses, before = _uniquenesses(loadings), uniquenesses
        if settled := bool(np.abs(uniquenesses - before).max() < _SETTLED):
            break
    return Optimum(loadings, uniquenesses, settled)


def _start(r: np.ndarray) -> np.ndarray:
    """One minus each variable's squared multiple correlation with the others."""
    return (1 / np.diag(np.linalg.inv(r))).clip(FLOOR, 1)


def _axes(r: np.ndarray, uniquenesses: np.ndarray, factors: int) -> np.ndarray:
    """The principal axes of the correlations, with communalities on their diagonal."""
    values, vectors = np.linalg.eigh(r - np.diag(uniquenesses))
    return (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :factors]


def _uniquenesses(loadings: np.ndarray) -> np.ndarray:
    return np.maximum(1 - (loadings**2).sum(axis=1), FLOOR)
