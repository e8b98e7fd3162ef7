"""Rows as points, and the distances between them."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist, squareform

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import (
    require_choice,
    require_levels,
    require_names,
    require_numbers,
)
from manyvars.methods._shared.columns import categories, is_number, moments
from manyvars.methods._shared.rows import blocks, distinct
from manyvars.methods.distances.matrices import checked, components, double_centred, from_products

METRICS = ("euclidean", "manhattan", "gower")
_IN_SCIPY = {"euclidean": "euclidean", "manhattan": "cityblock"}
MAX_LEVELS = 100
_PRODUCT_COLUMNS = 30  # with more, Euclidean distances come quicker from a matrix product
_CACHED = 32_768  # distances that are worked on together, and stay in the processor's cache
_CANCELLED = 1e-5  # of two points' squared lengths: a smaller squared distance has lost its digits


@dataclass(frozen=True)
class Space:
    """How rows become points, and how far apart points are.

    Attributes
    ----------
    metric : {"euclidean", "manhattan", "gower", "given"}
        The last is for a matrix of distances, where a point is just the number of its row.
    standardised : bool
        Whether numbers are divided by their SD.
    columns : list
        A point's coordinates: numbers and ordered categories first, then unordered categories.
    centre, scale : ndarray
        What is taken from each of the first kind, and what it is then divided by.
    levels : dict
        The categories of each categorical column.
    matrix : ndarray or None
        The given distances.
    summed : tuple of int
        The coordinates in the table's own order, in which Gower's distance adds them up.
    """

    metric: str
    standardised: bool
    columns: list[Hashable]
    centre: np.ndarray
    scale: np.ndarray
    levels: dict[Hashable, pd.Index] = field(default_factory=dict)
    matrix: np.ndarray | None = None
    summed: tuple[int, ...] = ()

    @classmethod
    def of(cls, x: pd.DataFrame, metric: str = "euclidean", standardise: bool = True) -> "Space":
        """Learn the scaling of complete rows, refusing columns that do not suit the metric."""
        require_choice("metric", metric, METRICS)
        if x.columns.empty:
            raise UserError("Distances need at least one column, and there is none.")
        if metric == "gower":
            return _gower_space(x, standardise)
        require_numbers(x)
        centre, sd = moments(x)
        scale = sd if standardise else np.ones_like(sd)
        return cls(metric, standardise, list(x.columns), centre, scale)

    @classmethod
    def given(cls, distances: pd.DataFrame) -> "Space":
        """Take a square matrix as the distances, refusing one that cannot be."""
        return replace(PLAIN, metric="given", matrix=checked(distances))

    @property
    def nominal(self) -> int:
        """How many of a point's coordinates, the last ones, are codes of unordered categories."""
        return len(self.columns) - len(self.centre)

    @property
    def numeric(self) -> list[Hashable]:
        """The columns that hold numbers."""
        return [name for name in self.columns if name not in self.levels]

    @property
    def is_plain(self) -> bool:
        """Whether points are ordinary coordinates, of which a mean can be taken."""
        return self.matrix is None and not self.nominal

    @property
    def _is_wide_euclidean(self) -> bool:
        return self.metric == "euclidean" and len(self.columns) > _PRODUCT_COLUMNS

    def stored(self, points: np.ndarray) -> tuple["Space", np.ndarray]:
        """A space that looks these points' distances up, and the points that stand for them."""
        matrix = squareform(self.pairs(points))
        return replace(PLAIN, metric="given", matrix=matrix), np.arange(len(points))[:, None]

    def place(self, x: pd.DataFrame) -> np.ndarray:
        """Turn complete rows into points."""
        if self.matrix is not None:
            return np.arange(len(x))[:, None]
        x = x[self.columns]
        for name, levels in self.levels.items():
            x[name] = _codes(x[name], levels)
        points = x.to_numpy(float, copy=True)
        points[:, : len(self.centre)] -= self.centre
        points[:, : len(self.centre)] /= self.scale
        return points

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Give the distance from each of the first points to each of the second."""
        if self.matrix is not None:
            return self.matrix.take(first[:, 0], axis=0).take(second[:, 0], axis=1)
        if self._is_wide_euclidean:
            return _by_products(first, second)
        if self.metric == "gower":
            return self._gower(first, second)
        return cdist(first, second, _IN_SCIPY[self.metric])

    def _gower(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Add the columns' shares in the order of R's `daisy`, since rounding settles ties."""
        sums, across = np.zeros((len(first), len(second))), np.ascontiguousarray(second.T)
        for rows in blocks(len(first), 1 + _CACHED // max(len(second), 1)):
            total, share = sums[rows], np.empty_like(sums[rows])
            for j in self.summed:
                if j < len(self.centre):
                    total += np.abs(np.subtract(first[rows, j, None], across[j], share), share)
                else:
                    total += first[rows, j, None] != across[j]
        return np.divide(sums, len(self.columns), sums)

    def paired(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Give the distance from each of the first points to the second in the same place."""
        if self.matrix is not None:
            return self.matrix[first[:, 0], second[:, 0]]
        numbers, codes = np.split(first - second, [len(self.centre)], axis=1)
        sums = np.linalg.norm(numbers, 2 if self.metric == "euclidean" else 1, axis=1)
        if self.metric == "gower":
            return (sums + (codes != 0).sum(axis=1)) / len(self.columns)
        return sums

    def pairs(self, points: np.ndarray) -> np.ndarray:
        """Give the distance within each pair of points, in SciPy's condensed order."""
        if self.metric in _IN_SCIPY and not self._is_wide_euclidean:
            return pdist(points, _IN_SCIPY[self.metric])
        n, done = len(points), 0
        distances = np.empty(n * (n - 1) // 2)
        for rows in blocks(n, 128):
            block = self.between(points[rows], points[rows.start :])
            later = block[~np.tri(*block.shape, dtype=np.bool)]
            distances[done : (done := done + len(later))] = later
        return distances

    def order(self, points: np.ndarray) -> np.ndarray:
        """Put the points' positions in an order that does not depend on the order of the rows."""
        if self.matrix is not None:
            return np.lexsort([self.matrix.max(axis=1), np.sort(self.matrix).sum(axis=1)])
        keys = points.copy()
        for column in keys.T[len(self.centre) :]:  # a category's name must not matter either
            column[:] = np.bincount(column.astype(int)).argsort().argsort()[column.astype(int)]
        return distinct(keys)[1].argsort(kind="stable")

    def principal_coordinates(self, points: np.ndarray, dimensions: int) -> np.ndarray:
        """Give at most so many ordinary coordinates that stand in for the points.

        They are principal components of numbers, and otherwise come from classical scaling.
        """
        if self.is_plain:
            return components(points, dimensions)
        return from_products(double_centred(self.between(points, points)), dimensions)

    def require_columns(self) -> None:
        """Refuse new rows if the distances were given, since there is no way to compute theirs."""
        if self.matrix is not None:
            raise UserError(
                "A matrix of distances has no columns by which to place new rows, so ",
                Setting("predict"),
                " cannot be used. Add their distances to the matrix, and analyse it again.",
                code="no_prediction",
            )


PLAIN = Space("euclidean", False, [], np.empty(0), np.empty(0))  # for points that are ready made


def gower(x: pd.DataFrame) -> np.ndarray:
    """Compute Gower's distances, as R's `cluster::daisy` does.

    Each column adds from 0 to 1, and the distance is the mean. A number adds its difference as a
    share of its range, an ordered category does so by its rank, and any other adds 1 if it differs.

    Parameters
    ----------
    x : DataFrame
        Complete rows of numbers and categories.

    Returns
    -------
    ndarray
        One distance for each pair of rows: the condensed form that SciPy's `linkage` takes.
    """
    space = Space.of(x, "gower")
    return space.pairs(space.place(x))


def _by_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Euclidean distances from inner products. Those of very close points are found directly."""
    a, b = first - second[0], second - second[0]
    lengths = np.add.outer(np.vecdot(a, a), np.vecdot(b, b))
    squares = lengths - 2 * a @ b.T
    close = squares <= _CANCELLED * lengths
    for row in np.flatnonzero(close.any(axis=1)):
        squares[row, close[row]] = ((first[row] - second[close[row]]) ** 2).sum(axis=1)
    return np.sqrt(squares, out=squares)


def _gower_space(x: pd.DataFrame, standardise: bool) -> Space:
    if not standardise:
        raise UserError(
            "Gower's distance always divides a number by its range, so ",
            Setting("standardise", False),
            " cannot be used with it. Drop that setting, or analyse numeric columns alone.",
        )
    require_names(x)
    coded = {name: categories(column) for name, column in x.items() if not is_number(column)}
    for column in coded.values():
        require_levels(column, MAX_LEVELS)
    numbers = x.drop(columns=list(coded))
    require_numbers(numbers)
    levels = {name: column.cat.categories for name, column in coded.items()}
    ordered = [name for name, column in coded.items() if column.cat.ordered]
    columns = [*numbers, *ordered, *(name for name in coded if name not in ordered)]
    values = numbers.to_numpy(float)
    ranges = np.r_[np.ptp(values, axis=0), [len(levels[name]) - 1 for name in ordered]]
    lowest = np.r_[values.min(axis=0), np.zeros(len(ordered))]
    summed = tuple(pd.Index(columns).get_indexer(x.columns))
    return Space("gower", False, columns, lowest, ranges, levels, summed=summed)


def _codes(column: pd.Series, levels: pd.Index) -> np.ndarray:
    codes = levels.get_indexer(column)
    for value in column[codes < 0]:
        raise UserError(
            f"Column '{column.name}' has the category '{value}', which the model has not seen. "
            "Correct its spelling, or leave that row out.",
            code="unseen_category",
            columns=[column.name],
        )
    return codes
