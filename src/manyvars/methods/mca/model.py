"""The result of a multiple correspondence analysis."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.methods._correspondence import ZERO, positions
from manyvars.methods._shared.tables import by_row, of_eigenvalues, of_statistics
from manyvars.methods.model import Transformer


@dataclass(frozen=True)
class Categories:
    """Categories on a map's dimensions. Rows are indexed by variable and category.

    Attributes
    ----------
    counts : Series
        The number of rows in each category.
    coordinates : DataFrame
        The principal coordinates, a column for each dimension.
    """

    counts: pd.Series
    coordinates: pd.DataFrame

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each category's squared distance from the origin along each dimension."""
        return (self.coordinates**2).div(1 / self.shares - 1, axis=0)

    @property
    def v_tests(self) -> pd.DataFrame:
        """How many standard errors each category's members lie from a random group of its size."""
        n = self.counts / self.shares
        return self.coordinates.mul(np.sqrt(self.counts * (n - 1) / (n - self.counts)), axis=0)

    @cached_property
    def eta2(self) -> pd.DataFrame:
        """For each variable, the share of a dimension's variance that is between its categories."""
        return self._inertia.groupby(level="variable", sort=False).sum()

    @cached_property
    def sizes(self) -> pd.Series:
        """The number of categories of each variable."""
        return self.counts.groupby(level="variable", sort=False).size()

    @cached_property
    def shares(self) -> pd.Series:
        """The share of the rows in each category."""
        return self.counts / (self.counts.sum() / len(self.sizes))

    @cached_property
    def _inertia(self) -> pd.DataFrame:
        return (self.coordinates**2).mul(self.shares, axis=0)


@dataclass(frozen=True, kw_only=True)
class Correspondence(Categories, Transformer):
    """A multiple correspondence analysis. Dimensions are named Dim1, Dim2 and so on.

    `transform` places new rows among the `individuals`.

    Attributes
    ----------
    counts, coordinates
        Those of the categories, as in `Categories`.
    eigenvalues : Series
        All of them, where the other tables have only the leading dimensions.
    individuals : DataFrame
        The coordinates of the rows.
    distances : Series
        Each row's squared distance from the origin, in all dimensions.
    """

    eigenvalues: pd.Series
    individuals: pd.DataFrame
    distances: pd.Series

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that new rows must have."""
        return list(self.sizes.index)

    @property
    def predictions_note(self) -> str:
        """A sentence on what the results for new rows are."""
        return "Each is placed on the map of the rows by its categories."

    @property
    def association(self) -> tuple[float, int, float]:
        """The sum of every pair of columns' chi-square, its degrees of freedom and its p-value."""
        free = self.sizes - 1
        squares = len(free) ** 2 * (self.eigenvalues**2).sum()
        statistic = max(len(self.individuals) * (squares - free.sum()) / 2, 0)
        df = int(free.sum() ** 2 - (free**2).sum()) // 2
        return statistic, df, float(chdtrc(df, statistic))

    @property
    def chance_limit(self) -> float:
        """About the largest eigenvalue that as many rows of unrelated columns would give.

        It is the upper edge of the Marchenko-Pastur law, which errs on the high side.
        """
        variables = len(self.inputs)
        ratio = (len(self.counts) - variables) / len(self.individuals)
        return min((1 + ratio**0.5) ** 2 / variables, 1)

    @property
    def beyond_chance(self) -> pd.Index:
        """Those of the kept dimensions whose eigenvalue exceeds the `chance_limit`."""
        kept = self.coordinates.columns
        return kept[self.eigenvalues[kept] > self.chance_limit]

    @property
    def interpreted(self) -> pd.Index:
        """The dimensions to read: the map's two, and any others that are `beyond_chance`."""
        return self.coordinates.columns[: max(2, len(self.beyond_chance))]

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """Each category's part in each dimension's inertia, as a percentage."""
        return 100 * self._inertia / self._inertia.sum()

    @property
    def individual_contributions(self) -> pd.DataFrame:
        """Each row's part in each dimension's inertia, as a percentage."""
        return 100 * self.individuals**2 / (self.individuals**2).sum()

    @property
    def individual_cos2(self) -> pd.DataFrame:
        """The share of each row's squared distance from the origin along each dimension."""
        return (self.individuals**2).div(self.distances, axis=0)

    def summary(self) -> pd.DataFrame:
        """Tabulate each dimension's eigenvalue and its share of the inertia, raw and corrected."""
        return inertia(self.eigenvalues, len(self.sizes))

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables. Contributions are percentages."""
        measures = {
            "coordinate": self.coordinates,
            "contribution": self.contributions,
            "cos2": self.cos2,
            "v_test": self.v_tests,
        }
        size, dimensions = self.coordinates.shape
        each = self.counts.iloc[np.tile(np.arange(size), dimensions)]
        categories = each.index.to_frame(index=False).assign(
            dimension=np.arange(1, dimensions + 1).repeat(size),
            **{name: table.to_numpy().ravel("F") for name, table in measures.items()},
            rows=each.to_numpy(),
        )
        shares = self.summary().loc[:, "cumulative":].reset_index(drop=True)
        statistics = {
            "n": len(self.individuals),
            "variables": len(self.sizes),
            "categories": len(self.counts),
            "total_inertia": self.eigenvalues.sum(),
        }
        return {
            "eigenvalues": of_eigenvalues(self.eigenvalues).join(shares),
            "categories": categories,
            "eta2": self.eta2.reset_index(),
            "coordinates": by_row(self.individuals),
            "fit": of_statistics(statistics),
        }

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        standard = self.coordinates / self.eigenvalues[self.coordinates.columns] ** 0.5
        total = np.zeros((len(x), standard.shape[1]))
        for name, own in standard.groupby(level="variable", sort=False):
            total += own.to_numpy()[positions(x[name], own.index.get_level_values("category"))]
        return pd.DataFrame(total / x.shape[1], x.index, standard.columns)


def inertia(eigenvalues: pd.Series, variables: int) -> pd.DataFrame:
    """Tabulate ALL the eigenvalues with their shares: raw, by Benzécri and by Greenacre.

    Both corrections keep only what exceeds the mean eigenvalue, 1 / `variables`. Benzécri's
    shares add up to 1; Greenacre's are shares of the association between pairs of variables.

    Parameters
    ----------
    eigenvalues : Series
        Every eigenvalue of the indicator table, not only the leading ones.
    variables : int
        The number of columns analysed.

    Returns
    -------
    DataFrame
        `eigenvalue`, `share`, `cumulative`, `benzecri` and `greenacre`, by dimension.
    """
    excess = (eigenvalues - 1 / variables).where(lambda above: above > ZERO, 0)
    factor = variables / (variables - 1)
    corrected = (factor * excess) ** 2
    between = factor * ((eigenvalues**2).sum() - eigenvalues.sum() / variables)
    shares = eigenvalues / eigenvalues.sum()
    return pd.DataFrame(
        {
            "eigenvalue": eigenvalues,
            "share": shares,
            "cumulative": shares.cumsum(),
            "benzecri": corrected / (corrected.sum() or 1),
            "greenacre": corrected / max(between, ZERO),
        }
    )
