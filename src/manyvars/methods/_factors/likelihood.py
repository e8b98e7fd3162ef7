"""The maximum-likelihood factor model of a correlation matrix, as R's `factanal` defines it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import Bounds, OptimizeResult, minimize

from manyvars.methods._shared.threads import one_thread
from manyvars.methods.model import SEED

FLOOR = 0.005  # the least uniqueness allowed, as in R
AT_FLOOR = 1.001 * FLOOR
STARTS = 10  # R's and the random ones
_ANCHORS = 3  # further starts, each with a factor on one variable
_TIE = 1e-6  # two optima whose discrepancies differ by less are one
_NEAR = 0.005  # a search that comes this near to a known optimum, in every log uniqueness, ends
_FEW = 0.15  # up to this share of the eigenvectors, finding only those is the quicker way
_CONVERGED = 1e-4  # the steepest slope at which a search counts as converged


@dataclass(frozen=True)
class Optimum:
    """Unrotated loadings and uniquenesses, and how the search for them went."""

    loadings: np.ndarray
    uniquenesses: np.ndarray
    converged: bool
    restarted: bool = False  # the usual starting point led to a worse optimum

    @property
    def implied(self) -> np.ndarray:
        return self.loadings @ self.loadings.T + np.diag(self.uniquenesses)


@one_thread()
def maximise(r: np.ndarray, factors: int, seed: int = SEED, starts: int = STARTS) -> Optimum:
    """Fit the factor model from the usual starting point and from others; keep the best.

    The others are random, but for a few in which a factor coincides with one of the most closely
    correlated variables. Such peaks are narrow, and random starts often miss them.
    """
    closest = np.argsort(-np.abs(r - np.eye(len(r))).max(axis=1))[: min(_ANCHORS, starts - 1)]
    random = np.random.default_rng(seed).uniform(0.05, 0.95, (starts - 1, len(r)))
    usual = _search_like_r(r, np.linalg.slogdet(r)[1], factors)
    return best_optimum(r, factors, [usual, *random, *(1 - r[closest] ** 2)])


def best_optimum(r: np.ndarray, factors: int, starts: list[np.ndarray]) -> Optimum:
    """The best optimum that is reached from these uniquenesses. The first wins a tie."""
    log_det = np.linalg.slogdet(r)[1]
    runs: list[OptimizeResult] = []
    peaks: list[np.ndarray] = []

    def known(logs: np.ndarray) -> bool:
        return any(np.abs(logs - peak).max() < _NEAR for peak in peaks)

    def stop_if_known(logs: np.ndarray) -> None:
        if known(logs):
            raise StopIteration

    for start in starts:
        run = minimize(
            _discrepancy,
            np.log(start.clip(FLOOR, 1)),
            args=(r, log_det, factors),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(np.log(FLOOR), 0),
            callback=stop_if_known,
            options={"ftol": 1e-14, "gtol": 1e-8, "maxiter": 2000},
        )
        if not known(run.x):
            runs.append(run)
            if _converged(run):
                peaks.append(run.x)
    least = min(run.fun for run in runs)
    best = next(run for run in runs if run.fun < least + _TIE)
    uniquenesses = np.exp(best.x)
    values, vectors = _leading_eigen(uniquenesses, r, factors)
    return Optimum(
        loadings=np.sqrt(uniquenesses)[:, None] * vectors * np.sqrt(values - 1),
        uniquenesses=uniquenesses,
        converged=_converged(best),
        restarted=best is not runs[0],
    )


def _converged(run: OptimizeResult) -> bool:
    return bool(np.all(np.abs(run.jac[run.x > np.log(AT_FLOOR)]) < _CONVERGED))


def _search_like_r(r: np.ndarray, log_det: float, factors: int) -> np.ndarray:
    """The uniquenesses that R finds, roughly. Its start and its scale decide which optimum."""

    def in_percent(percent: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = _discrepancy(np.log(percent / 100), r, log_det, factors)
        return value, gradient / percent

    start = 100 * (1 - 0.5 * factors / len(r)) / np.diag(np.linalg.inv(r))
    bounds = Bounds(100 * FLOOR, 100)
    return minimize(in_percent, start, jac=True, bounds=bounds, options={"maxcor": 5}).x / 100


def _leading_eigen(
    uniquenesses: np.ndarray, r: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The first k eigenvalues (none below 1) and vectors of r, in units of the unique SDs."""
    scaled = r / np.sqrt(np.outer(uniquenesses, uniquenesses))
    wanted = (len(r) - k, len(r) - 1) if k < _FEW * len(r) else None
    values, vectors = eigh(
        scaled, subset_by_index=wanted, driver="evx" if wanted else "evd", check_finite=False
    )
    return np.maximum(values[::-1][:k], 1), vectors[:, ::-1][:, :k]


def _discrepancy(
    logs: np.ndarray, r: np.ndarray, log_det: float, factors: int
) -> tuple[float, np.ndarray]:
    """The misfit left by the best loadings for these log uniquenesses, and its gradient.

    The misfit sums e - log(e) - 1 over the trailing eigenvalues. Taking the leading ones from
    the trace and the determinant avoids the log of a tiny, inexact eigenvalue.
    """
    uniquenesses = np.exp(logs)
    values, vectors = _leading_eigen(uniquenesses, r, factors)
    everything = np.sum(1 / uniquenesses + logs - 1) - log_det
    gradient = vectors**2 @ (values - 1) + 1 - 1 / uniquenesses
    return everything - np.sum(values - np.log(values) - 1), gradient
