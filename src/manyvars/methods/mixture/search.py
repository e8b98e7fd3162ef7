"""The best fit for each number of components and each shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manyvars.methods import cloud
from manyvars.methods._shared.rows import blocks
from manyvars.methods.mixture import em
from manyvars.methods.mixture.shapes import Shape

SEARCH_ROWS = 1_000  # with more, the starts are tried on a sample
POLISH_ROWS = 20_000  # with more, the best are refined on a sample, and then briefly on all rows
CLOUD_ROWS = 500
_FEWEST_STARTS, _MOST_STARTS = 20, 128
_FEWEST_CLOUD_STARTS, _MOST_CLOUD_STARTS = 6, 90
_STARTS_TIMES_ROWS = 8_000
_COSTLY = 350  # statistics of a component. Large covariance matrices get fewer random starts
_LEADERS = 4  # the best starts, which are followed further
_ROUGH, _FINE = 1e-4, 1e-9  # tolerances, in log-likelihood per row
_LARGE_TOLERANCE = 0.01  # in log-likelihood of all rows: far less than could change a choice
_ROUGH_CYCLES, _FINE_CYCLES = 12, 300
_FEWEST_CYCLES, _CYCLES_TIMES_ROWS = 2, 1_000_000  # on all rows, after the larger sample


@dataclass(frozen=True)
class Fit:
    """One mixture of standardised points, and its log-likelihood."""

    shape: Shape
    sums: np.ndarray
    log_likelihood: float
    rows: int

    @property
    def k(self) -> int:
        return len(self.sums)

    @property
    def bic(self) -> float:
        return self.shape.parameters(self.k) * np.log(self.rows) - 2 * self.log_likelihood

    def probabilities(self, points: np.ndarray) -> np.ndarray:
        """A row for each point, and a column for each component."""
        coefficients = self.shape.coefficients(self.sums[None])[0]
        parts = (self.shape.statistics(points[rows]) for rows in blocks(len(points)))
        return np.vstack([em.memberships(coefficients, part)[0][0].T for part in parts])


class Search:
    """Fits of 1, 2, ... components to points that are standardised and in random order."""

    def __init__(
        self, points: np.ndarray, shapes: Sequence[str], wanted: int | None, seed: int
    ) -> None:
        self.points, self.wanted, self.rng = points, wanted, np.random.default_rng(seed)
        self.small = {name: em.Sample(points[:SEARCH_ROWS], name) for name in shapes}
        self.large = {name: em.Sample(points[:POLISH_ROWS], name) for name in shapes}
        self.fits: dict[tuple[int, str], Fit | None] = {}
        self.k = 0

    def extend(self) -> None:
        """Fit one more component in every shape. The shapes also start from each other's best."""
        self.k = k = self.k + 1
        points = self.points[:SEARCH_ROWS]
        count = int(np.clip(_STARTS_TIMES_ROWS // len(points), _FEWEST_STARTS, _MOST_STARTS))
        starts = em.partitions(points, k, count, self.rng) if k > 1 else np.zeros((1, len(points)))
        found: list[np.ndarray] = []
        for name in reversed(self.small):
            small, fewer = self.small[name], self.fits.get((k - 1, name))
            step = 1 + len(small.statistics) // _COSTLY
            added = [em.splits(small, fewer.sums, count // 2 // step, self.rng)] if fewer else []
            tried = np.vstack([starts[::step], *found, *added])
            self.fits[k, name] = fit = self._best(name, small.sums(tried, k))
            if fit and k > 1:
                found.append(small.labels(fit.sums))

    def _best(self, name: str, starts: np.ndarray) -> Fit | None:
        small, n = self.small[name], len(self.points)
        sums, likelihoods = em.maximise(small, starts, _ROUGH, _ROUGH_CYCLES)
        sums = sums[np.diff(likelihoods, prepend=np.inf) < -_ROUGH / 100]
        sums = sums[em.is_proper(small, sums)]
        while len(sums):  # if the leaders collapse, those behind them get their turn
            leaders, sums = np.split(sums, [_LEADERS])
            sample, leaders, likelihoods = self._polish(name, leaders)
            for best in np.flatnonzero(em.is_proper(sample, leaders)):
                return Fit(sample.shape, leaders[best], likelihoods[best] * n, n)
        return None

    def _polish(self, name: str, sums: np.ndarray) -> tuple[em.Sample, np.ndarray, np.ndarray]:
        """Follow fits of the small sample to their peak on all rows."""
        small, large, n = self.small[name], self.large[name], len(self.points)
        if n <= SEARCH_ROWS:
            return small, *em.maximise(small, sums, _FINE, _FINE_CYCLES)
        target, tolerance = self._target(small.shape, sums.shape[1]), _LARGE_TOLERANCE / n
        sums = em.maximise(large, large.step(sums, small)[0], _ROUGH, 2)[0][:1]
        if n <= POLISH_ROWS:
            return large, *em.maximise(large, sums, tolerance, _FINE_CYCLES, target)
        sums, likelihoods = em.maximise(large, sums, _ROUGH / 10, _FINE_CYCLES)
        if not len(sums):
            return large, sums, likelihoods
        whole = em.Sample(self.points, name)
        cycles = max(_FEWEST_CYCLES, _CYCLES_TIMES_ROWS // n)
        return whole, *em.maximise(whole, whole.step(sums, large)[0], tolerance, cycles, target)

    def _target(self, shape: Shape, k: int) -> float:
        """The mean log-likelihood that k components need to equal the best BIC so far."""
        rivals = [fit for fit in self.fits.values() if fit and (k != self.wanted or fit.k == k)]
        n, best = len(self.points), min((fit.bic for fit in rivals), default=np.inf)
        return (shape.parameters(k) * np.log(n) - best) / (2 * n)


def single_bic(points: np.ndarray) -> float:
    """The BIC of one normal distribution, with correlations or without, whichever is lower."""
    (n, p), total = points.shape, points.T @ points / len(points)
    logs = {"full": np.linalg.slogdet(total)[1], "diagonal": np.log(total.diagonal()).sum()}
    return min(
        n * (p * np.log(2 * np.pi * np.e) + log) + Shape(name, total).parameters(1) * np.log(n)
        for name, log in logs.items()
    )


def against_clouds(points: np.ndarray, fit: Fit, seed: int, gap: bool) -> cloud.Comparison:
    """Compare the gain in log-likelihood over one component of the same shape."""
    rng, k, points = np.random.default_rng(seed), fit.k, points[:CLOUD_ROWS]
    # The data keep their best fit as a start. In a small table that is an advantage, which more
    # starts for the clouds make up for. Ratings have so many false peaks that nothing would.
    count = 2 * (_STARTS_TIMES_ROWS // (4 * len(points))) - _FEWEST_CLOUD_STARTS
    count = int(np.clip(count, _FEWEST_CLOUD_STARTS, _MOST_CLOUD_STARTS))
    known = [] if cloud.few_valued(points) else [fit.probabilities(points).argmax(axis=1)]

    def gain(points: np.ndarray) -> float:
        sample = em.Sample(points - points.mean(axis=0), fit.shape.name)
        starts = np.vstack([em.partitions(sample.points, k, count, rng), *known])
        known.clear()
        sums, likelihoods = em.maximise(sample, sample.sums(starts, k), _ROUGH, _ROUGH_CYCLES // 2)
        single = sample.step(sample.sums(np.zeros((1, len(points))), 1))[1][0]
        best = likelihoods[em.is_proper(sample, sums)].max(initial=single)
        return float(best - single) if np.isfinite(single) else 0.0

    return cloud.compare(points, gain, seed, gap)
