"""Non-metric scaling, which keeps only the order of the distances.

scikit-learn's `MDS(metric_mds=False)` forces tied distances to stay tied, and descends slowly.
This minimises Kruskal's stress with ties left free, as vegan's `monoMDS` does.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg.blas import dtpmv
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import pdist

from manyvars.methods._shared.threads import one_thread
from manyvars.methods.distances.matrices import components
from manyvars.methods.signs import signs

MAX_ROWS = 1_000
MOST_STARTS = 20
_PAIRS_IN_ALL_STARTS = 100_000  # a larger map has fewer false minima, and gets fewer starts
_TIED = 1e-12  # distances this close, relative to the largest, differ by rounding alone
_MAX_STEPS = 500
# For each stage: the fall in squared stress at which a descent stops, and about how many runs.
_ROUGH, _FINE = (2e-7, 500), (1e-10, 10_000)
_FINALISTS = 2  # the best starts, which are followed to the end
_SIZE = 5.0  # of a start. The optimiser's first step has the length 1
_TOGETHER = 1e-11  # added to a distance that divides, since equal rows share a point


class Order:
    """The order of the distances in the data, in runs of pairs that get one disparity each.

    With more pairs than `runs`, neighbouring ones share a run, but for the shortest and the longest
    distances, which lie far apart.
    """

    def __init__(self, distances: np.ndarray, runs: float = np.inf) -> None:
        order, run = distances.argsort(), np.arange(len(distances))
        if len(run) > runs:
            steps = (runs / 2 * np.arccos(np.linspace(1, -1, len(run)))).astype(int)
            run = np.r_[0, (np.diff(steps) > 0).cumsum()]
        rises = np.diff(distances[order], prepend=-np.inf) > _TIED * distances.max()
        tied = np.flatnonzero(~(rises & np.r_[rises[1:], True]))
        self._runs = np.empty(len(order), np.intp)  # the run of each pair
        self._runs[order] = run
        self._sizes = np.bincount(run).astype(float)
        self._tied, self._tied_runs, self._ranks = order[tied], run[tied], rises.cumsum()[tied]

    def disparities(self, on_map: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The values nearest to the map's distances that keep that order."""
        if self._tied.size:  # these pairs follow the order on the map
            tied = on_map.take(self._tied)
            self._tied = self._tied.take((self._ranks + tied / (2 * tied.max() or 1)).argsort())
            self._runs[self._tied] = self._tied_runs
        means = np.bincount(self._runs, on_map) / self._sizes
        return isotonic_regression(means, weights=self._sizes).x.take(self._runs, None, out, "clip")


def starts_for(rows: int) -> int:
    """How many starts a map of so many rows gets."""
    return int(np.clip(2 * _PAIRS_IN_ALL_STARTS // rows**2, 1, MOST_STARTS))


@one_thread()
def solve(distances: np.ndarray, classical: np.ndarray, seed: int) -> np.ndarray:
    """The map of least stress, from the classical map and shaken copies of it.

    It is turned to its principal axes, and sized to match the distances as well as it can.
    """
    rng, (on_map, errors) = np.random.default_rng(seed), np.empty((2, len(distances)))

    def squared_stress(flat: np.ndarray, order: Order) -> tuple[float, np.ndarray]:
        points = flat.reshape(classical.shape)
        pdist(points, out=on_map)
        np.subtract(on_map, order.disparities(on_map, errors), out=errors)
        size = on_map @ on_map
        value = float(errors @ errors / size)
        np.divide(errors, np.add(on_map, _TOGETHER, out=on_map), out=errors)
        pulls = _times(errors, np.c_[points, np.ones(len(points))])
        centred = len(points) * points - points.sum(axis=0)
        return value, 2 / size * (pulls[:, -1:] * points - pulls[:, :-1] - value * centred).ravel()

    def descend(starts: Iterable[np.ndarray], tolerance: float, runs: int) -> list[np.ndarray]:
        order = Order(distances, runs)
        limits = {"maxiter": _MAX_STEPS, "ftol": tolerance, "gtol": 0}
        fits = [
            minimize(squared_stress, start, order, jac=True, method="L-BFGS-B", options=limits)
            for start in starts
        ]
        return [fit.x for fit in sorted(fits, key=lambda fit: round(fit.fun, 9))]

    first = (classical * signs(classical)).ravel() / np.linalg.norm(classical)
    shakes = np.linspace(0, 2, starts_for(len(classical))) / np.sqrt(first.size)
    starts = list(_SIZE * (first + shakes[:, None] * rng.normal(size=(len(shakes), first.size))))
    if len(starts) > _FINALISTS:
        starts = descend(starts, *_ROUGH)[:_FINALISTS]
    best = descend(starts, *_FINE)[0].reshape(classical.shape)
    points, turned = np.zeros_like(best), components(best, classical.shape[1])
    points[:, : turned.shape[1]] = turned
    pdist(points, out=on_map)
    return points * (on_map @ distances) / (on_map @ on_map)


def _times(pairs: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`squareform(pairs) @ columns`, without the square: to BLAS, `pairs` is a packed triangle."""
    product, n = np.zeros_like(columns), len(columns) - 1
    for j, column in enumerate(columns.T):
        product[1:, j] = dtpmv(n, pairs, column[:-1], lower=1)
        product[:-1, j] += dtpmv(n, pairs, column[1:], lower=1, trans=1)
    return product
