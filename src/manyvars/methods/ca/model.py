"""The result of a correspondence analysis."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.errors import UserError
from manyvars.methods._correspondence import positions
from manyvars.methods._shared.checks import require_numbers
from manyvars.methods._shared.tables import of_eigenvalues, of_statistics
from manyvars.methods.model import Transformer

FAITHFUL = 0.8  # a map with less of the inertia than this hides much


@dataclass(frozen=True)
class Points:
    """The rows, or the columns, of a table on its map.

    Attributes
    ----------
    masses : Series
        Each one's total, as a share of the table's.
    coordinates : DataFrame
        The principal coordinates, a column for each dimension.
    distances : Series
        The squared chi-square distance from the average profile, in all dimensions.
    """

    masses: pd.Series
    coordinates: pd.DataFrame
    distances: pd.Series

    @property
    def standard(self) -> pd.DataFrame:
        """The standard coordinates, which have a weighted variance of 1 on each dimension."""
        return self.coordinates / np.sqrt(self.masses @ self.coordinates**2)

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """Each point's part in each dimension's inertia, as a percentage."""
        return 100 * (self.standard**2).mul(self.masses, axis=0)

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each point's squared distance from the origin along each dimension."""
        return (self.coordinates**2).div(self.distances.where(self.distances > 0), axis=0)

    def place(self, counts: pd.DataFrame) -> "Points":
        """Place profiles over these points: each row of `counts` has a column for each point."""
        require_counts(counts)
        totals = counts.sum(axis=1)
        profiles = counts.astype(float).div(totals.where(totals > 0), axis=0)
        distances = ((profiles - self.masses) ** 2) @ (1 / self.masses)
        return Points(0.0 * totals, profiles @ self.standard, distances)


@dataclass(frozen=True, kw_only=True)
class TwoWay(Transformer):
    """A correspondence analysis. Dimensions are named Dim1, Dim2 and so on.

    `transform` places new rows of counts among the `rows`. If the fit was given cases, it takes
    cases, and puts each midway between its two categories.

    Attributes
    ----------
    counts : DataFrame
        The table that was analysed.
    eigenvalues : Series
        The inertia of every dimension, where the points have only the leading ones.
    rows, columns : Points
        Masses, coordinates, contributions and cos².
    p_value : float
        Of the chi-square test of independence. It is missing unless the counts are whole numbers,
        and count each case once.
    simulated : int
        The number of random tables behind `p_value`, or 0 if it is from the chi-square law.
    stacked : int
        How many breakdowns of the same cases the table holds. Usually 1.
    from_cases : bool
        Whether the table was made from two columns of categories.
    """

    counts: pd.DataFrame
    eigenvalues: pd.Series
    rows: Points
    columns: Points
    p_value: float
    simulated: int
    stacked: int
    from_cases: bool

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that new rows must have."""
        counts = self.counts
        return [counts.index.name, counts.columns.name] if self.from_cases else list(counts)

    @property
    def predictions_note(self) -> str:
        """A sentence on what the results for new rows are."""
        if self.from_cases:
            return "Each case is placed on the map midway between its two categories."
        return "Each is placed among the table's rows by its profile, in principal coordinates."

    @cached_property
    def n(self) -> float:
        """The total of the table."""
        return float(self.counts.to_numpy().sum())

    @property
    def chi_square(self) -> float:
        """Pearson's statistic, which is n times the total inertia."""
        return self.n * float(self.eigenvalues.sum())

    @property
    def df(self) -> int:
        """The degrees of freedom of the test of independence."""
        return (len(self.rows.masses) - 1) * (len(self.columns.masses) - 1)

    @property
    def cramers_v(self) -> float:
        """The strength of the association, from 0 to 1."""
        return float(np.sqrt(self.eigenvalues.mean()))

    @property
    def interpreted(self) -> pd.Index:
        """The dimensions to read: two, or three if the map holds under 80% of the inertia."""
        is_faithful = self.eigenvalues.iloc[:2].sum() >= FAITHFUL * self.eigenvalues.sum()
        return self.rows.coordinates.columns[: 2 if is_faithful else 3]

    @property
    def expected(self) -> pd.DataFrame:
        """The counts that independence would give."""
        products = self.n * np.outer(self.rows.masses, self.columns.masses)
        return pd.DataFrame(products, self.counts.index, self.counts.columns)

    @property
    def residuals(self) -> pd.DataFrame:
        """Adjusted residuals: each count's excess over the expected, in standard errors."""
        expected = self.expected
        variances = expected * np.outer(1 - self.rows.masses, 1 - self.columns.masses)
        return (self.counts - expected) / np.sqrt(variances)

    def summary(self) -> pd.DataFrame:
        """Tabulate each dimension's inertia and share, and test it together with all later ones.

        Returns
        -------
        DataFrame
            `eigenvalue`, `correlation` (its root), `share`, `cumulative`, and the approximate test:
            `chi_square`, `df` and `p_value`.
        """
        values = self.eigenvalues
        before = np.arange(len(values))
        table = pd.DataFrame({"eigenvalue": values, "correlation": values**0.5})
        table["share"] = values / values.sum()
        table["cumulative"] = table["share"].cumsum()
        table["chi_square"] = self.n * values[::-1].cumsum()
        table["df"] = np.prod([size - 1 - before for size in self.counts.shape], axis=0)
        later = chdtrc(table["df"], table["chi_square"]).to_numpy()[1:]
        table["p_value"] = np.nan if np.isnan(self.p_value) else [self.p_value, *later]
        return table

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables. Contributions are percentages."""
        sides = {"row": self.rows, "column": self.columns}

        def stacked(measure: str) -> pd.DataFrame:
            parts = {side: getattr(points, measure) for side, points in sides.items()}
            table = pd.concat(parts, names=["side", "id"])
            masses = np.r_[self.rows.masses, self.columns.masses]
            return table.assign(mass=masses).reset_index()

        statistics = {
            "n": self.n,
            "chi_square": self.chi_square,
            "df": self.df,
            "p_value": self.p_value,
            "total_inertia": self.eigenvalues.sum(),
            "cramers_v": self.cramers_v,
        }
        tests = self.summary().loc[:, "cumulative":].reset_index(drop=True)
        cells = pd.MultiIndex.from_product(self.counts.axes, names=["row", "column"])
        measures = {"count": self.counts, "expected": self.expected, "residual": self.residuals}
        return {
            "eigenvalues": of_eigenvalues(self.eigenvalues).join(tests),
            "coordinates": stacked("coordinates"),
            "contributions": stacked("contributions"),
            "cos2": stacked("cos2"),
            "cells": cells.to_frame(index=False).assign(
                **{name: table.to_numpy().ravel() for name, table in measures.items()}
            ),
            "fit": of_statistics(statistics),
        }

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        if not self.from_cases:
            return self.columns.place(x).coordinates
        first, second = (
            points.coordinates.to_numpy()[positions(x[name], points.masses.index)]
            for name, points in zip(self.inputs, (self.rows, self.columns), strict=True)
        )
        return pd.DataFrame((first + second) / 2, x.index, self.rows.coordinates.columns)


def require_counts(counts: pd.DataFrame) -> None:
    """Refuse a table with anything but finite numbers of zero or more."""
    require_numbers(counts, varying=False)
    for name in counts.columns[counts.to_numpy().min(axis=0, initial=0) < 0]:
        raise UserError(
            f"Column '{name}' has a negative value, so it cannot hold counts. A table of "
            "measurements suits pca.",
            code="not_counts",
            columns=[name],
        )
