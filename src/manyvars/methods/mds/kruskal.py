"""Non-metric scaling, which keeps only the order of the distances.

scikit-learn's `MDS(metric_mds=False)` forces tied distances to stay tied, and descends slowly.
This minimises Kruskal's stress with ties left free, as vegan's `monoMDS` does.
"""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import pdist, squareform

from manyvars.methods._shared.threads import one_thread
from manyvars.methods.distances.matrices import components
from manyvars.methods.signs import signs

MAX_ROWS = 1_000
MOST_STARTS = 20
_PAIRS_IN_ALL_STARTS = 100_000  # a larger map has fewer false minima, and gets fewer starts
_TIED = 1e-12  # distances this close, relative to the largest, differ by rounding alone
_MAX_STEPS = 500
_ROUGH, _FINE = 2e-7, 1e-10  # the fall in squared stress at which a descent stops
_FINALISTS = 2  # the best starts, which are followed to the end
_SIZE = 5.0  # of a start. The optimiser's first step has the length 1
_POOLS = 10_000  # with more pairs, the search gives runs of neighbouring ones a single disparity


class Order:
    """The order of the distances in the data."""

    def __init__(self, distances: np.ndarray) -> None:
        self._order = distances.argsort()
        rises = np.diff(distances[self._order], prepend=-np.inf) > _TIED * distances.max()
        self._tied = np.flatnonzero(~(rises & np.r_[rises[1:], True]))
        self._ranks = rises.cumsum()[self._tied]

    def disparities(self, on_map: np.ndarray, run: int = 1) -> np.ndarray:
        """The values nearest to the map's distances that keep that order, in runs of equal ones."""
        tied = self._order[self._tied]  # these pairs follow the order on the map
        self._order[self._tied] = tied[(self._ranks + on_map[tied] / (2 * on_map.max())).argsort()]
        firsts = np.arange(0, len(on_map), run)
        sizes = np.minimum(len(on_map) - firsts, run)
        means = on_map[self._order]
        if run > 1:
            means = np.add.reduceat(means, firsts) / sizes
        fitted = np.empty_like(on_map)
        fitted[self._order] = isotonic_regression(means, weights=sizes).x.repeat(sizes)
        return fitted


def starts_for(rows: int) -> int:
    """How many starts a map of so many rows gets."""
    return int(np.clip(2 * _PAIRS_IN_ALL_STARTS // rows**2, 1, MOST_STARTS))


@one_thread()
def solve(distances: np.ndarray, classical: np.ndarray, seed: int) -> np.ndarray:
    """The map of least stress, from the classical map and shaken copies of it.

    It is turned to its principal axes, and sized to match the distances as well as it can.
    """
    order, run, rng = Order(distances), 1 + len(distances) // _POOLS, np.random.default_rng(seed)

    def squared_stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(classical.shape)
        on_map = pdist(points)
        errors, size = on_map - order.disparities(on_map, run), on_map @ on_map
        value = errors @ errors / size
        errors /= np.maximum(on_map, 1e-300, out=on_map)
        pulls = squareform(errors, checks=False) @ np.c_[points, np.ones(len(points))]
        centred = len(points) * points - points.sum(axis=0)
        return value, 2 / size * (pulls[:, -1:] * points - pulls[:, :-1] - value * centred).ravel()

    def descend(starts: Iterable[np.ndarray], tolerance: float) -> list[np.ndarray]:
        limits = {"maxiter": _MAX_STEPS, "ftol": tolerance, "gtol": 0}
        fits = [
            minimize(squared_stress, start, jac=True, method="L-BFGS-B", options=limits)
            for start in starts
        ]
        return [fit.x for fit in sorted(fits, key=lambda fit: round(fit.fun, 9))]

    first = (classical * signs(classical)).ravel() / np.linalg.norm(classical)
    shakes = np.linspace(0, 2, starts_for(len(classical))) / np.sqrt(first.size)
    starts = list(_SIZE * (first + shakes[:, None] * rng.normal(size=(len(shakes), first.size))))
    if len(starts) > _FINALISTS:
        starts = descend(starts, _ROUGH)[:_FINALISTS]
    best = descend(starts, _FINE)[0].reshape(classical.shape)
    points, turned = np.zeros_like(best), components(best, classical.shape[1])
    points[:, : turned.shape[1]] = turned
    on_map = pdist(points)
    return points * (on_map @ distances) / (on_map @ on_map)
