"""The search behind nearest neighbours: the votes for many k at once, ties included.

Identical rows are merged into one point with a count for each class, so that the work depends on
the number of distinct points however many rows tie.
"""

from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._shared.checks import METRICS, require_choice, require_numbers, require_rows
from manyvars.methods._shared.columns import moments
from manyvars.methods._shared.rows import distinct
from manyvars.methods._shared.wording import some

_TIED = 1e-7  # distances this close, relatively, differ only by rounding
_ROUNDING = 1e-13  # the same for distances near 0, relative to the spread of the points
_TREE_COLUMNS = 9  # with more columns, a k-d tree is slower than trying every point
_SMALL = 1e8  # points squared times columns: then a tree is done before scikit-learn has loaded
_COMPACT = 100_000  # points; more are sampled, so a quick build matters more than a quick search
_THREADED = 300  # rows from which a search uses every core
_BLOCK = 2_000_000  # numbers held at a time


def class_counts(places: np.ndarray, codes: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The number of rows of each class (across) at each point (down)."""
    counts = np.zeros(shape, np.int32)
    np.add.at(counts, (places, codes), np.int32(1))
    return counts


def leading(tally: np.ndarray) -> np.ndarray:
    """Which classes, on the last axis, have the most votes."""
    return tally == tally.max(axis=-1, keepdims=True)


class Voters:
    """Training rows, scaled and ready to be searched."""

    def __init__(
        self, x: pd.DataFrame, classes: pd.Categorical, metric: str, standardise: bool
    ) -> None:
        require_choice("metric", metric, METRICS)
        self.columns, self.classes, self.power = x.columns, classes.categories, METRICS[metric]
        self.origin, self.unit = np.zeros(x.shape[1]), np.ones(x.shape[1])
        values = _values(x)
        if standardise:
            self.origin, sd = moments(x)
            self.unit = np.where(np.ptp(values, axis=0) > 0, sd, 1)
        self.points, self.places = distinct(self._scale(values))
        self.codes = classes.codes
        self.counts = class_counts(self.places, self.codes, (len(self.points), len(self.classes)))
        # An order of the classes that comes from where their rows lie, not from their names.
        marks = np.random.default_rng(0).random(len(self.points))[self.places]
        self.ranks = np.bincount(classes.codes, marks).argsort().argsort()
        self.centre, self.spread = self.points.mean(axis=0), self.points.std(axis=0).max()
        n, p = self.points.shape
        self.in_tree = p <= _TREE_COLUMNS or n * n * p <= _SMALL
        self._index = self._build_index()

    def without(self, rows: np.ndarray) -> Self:
        """The voters but for the marked rows, on the same scale. They serve only to `tally`."""
        counts = self.counts - class_counts(self.places[rows], self.codes[rows], self.counts.shape)
        rest, present = copy(self), counts.any(axis=1)
        rest.points, rest.counts = self.points[present], counts[present]
        rest._index = rest._build_index()
        return rest

    @property
    def effort(self) -> float:
        """Roughly the microseconds of one search for 50 neighbours, as measured on normal data."""
        n, p = self.points.shape
        if self.in_tree:
            return 10 + 2.6 * 1.6**p
        return 20 + n * (0.002 + p * (0.00005 if self.power == 2 else 0.0007))

    def locate(self, new: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The distinct points of new rows, on the voters' scale, and each row's place in them."""
        if absent := [name for name in self.columns if name not in new.columns]:
            raise UserError(f"The new rows lack {some(absent)}.", code="no_such_column")
        return distinct(self._scale(_values(new[self.columns])))

    def nearest(self, new: np.ndarray, m: int) -> np.ndarray:
        """The places of the `m` points nearest to each new one."""
        if self.in_tree:
            workers = -1 if len(new) > _THREADED else 1
            return self._index.query(new, m, p=self.power, workers=workers)[1].reshape(len(new), m)
        return self._index.kneighbors(new - self.centre, m, return_distance=False)

    def lots(self, new: np.ndarray, seed: int) -> np.ndarray:
        """A uniform number for each point, which does not depend on what others come with it."""
        place = ((new - self.centre) / (self.spread or 1)).round(6) + 0.0
        hashes = pd.util.hash_pandas_object(pd.DataFrame(place).assign(seed=seed), index=False)
        return (hashes.to_numpy() >> 11) / 2**53

    def tally(self, new: np.ndarray, ks: np.ndarray) -> np.ndarray:
        """The votes, by row of `new`, by k and by class."""
        tally = np.empty((len(new), len(ks), len(self.ranks)), np.int32)
        waiting, m = np.arange(len(new)), int(ks.max()) + 4
        while len(waiting):  # look farther for the rows whose ties ran past the points found
            m = min(m, len(self.points))
            step = max(1, _BLOCK // (max(m, len(ks)) * max(new.shape[1], len(self.ranks))))
            unfinished = []
            for block in np.split(waiting, range(step, len(waiting), step)):
                tally[block], complete = self._tally_nearest(new[block], ks, m)
                unfinished.append(block[~complete])
            waiting, m = np.concatenate(unfinished), 2 * m
        return tally

    def winners(self, tally: np.ndarray, lots: np.ndarray) -> np.ndarray:
        """The class that wins each vote. `lots`, uniform on 0 to 1, choose among tied classes."""
        order = self.ranks.argsort()
        so_far = leading(tally[:, order]).cumsum(axis=1, dtype=np.int16)
        return order[(so_far > (lots * so_far[:, -1])[:, None]).argmax(axis=1)]

    def _build_index(self) -> Any:
        if self.in_tree:
            from scipy.spatial import KDTree

            compact = len(self.points) <= _COMPACT
            return KDTree(self.points, leafsize=32, compact_nodes=compact, balanced_tree=False)
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors(algorithm="brute", p=self.power).fit(self.points - self.centre)

    def _scale(self, values: np.ndarray) -> np.ndarray:
        scaled = values - self.origin
        scaled /= self.unit
        return scaled

    def _tally_nearest(
        self, new: np.ndarray, ks: np.ndarray, m: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The votes among the `m` nearest points, and whether those hold every tied voter."""
        found = self.nearest(new, m)
        # Measured afresh, since the brute-force search is too inexact to tell ties.
        distances = np.linalg.norm(self.points[found] - new[:, None], self.power, axis=2)
        order = distances.argsort(axis=1)
        distances = np.take_along_axis(distances, order, axis=1)
        running = self.counts[np.take_along_axis(found, order, axis=1)].cumsum(axis=1)

        # For each point, the last of those at the same distance.
        ends = np.diff(distances, append=np.inf) > _TIED * distances + _ROUNDING * self.spread
        last = np.minimum.accumulate(np.where(ends, np.arange(m), m)[:, ::-1], axis=1)[:, ::-1]
        # The point that holds the k-th row. Offsets let one search serve all the new rows.
        row = np.arange(len(new))[:, None]
        totals = running.sum(axis=2)
        offsets = row * (totals.max() + 1)
        kth = np.searchsorted((totals + offsets).ravel(), ks + offsets) - row * m
        reach = last[row, kth]
        return running[row, reach], (reach.max(axis=1) < m - 1) | (m == len(self.points))


def _values(x: pd.DataFrame) -> np.ndarray:
    require_rows(x, 1, "nearest neighbours")
    require_numbers(x, varying=False)
    return x.to_numpy(float)
