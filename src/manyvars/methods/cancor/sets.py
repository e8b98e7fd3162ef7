"""One of the two sets of columns: its sphering, and what its canonical variates say of it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from manyvars.methods._shared.checks import require_full_rank, require_numbers
from manyvars.methods._shared.columns import weighted_sums
from manyvars.methods._shared.sphering import inverse, root_of, sphered, squared_lengths
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.normality import consequence, shape_flags


@dataclass(frozen=True)
class Side:
    """The canonical variates of one set. Each has a mean of 0 and a sample SD of 1.

    Attributes
    ----------
    means, sds : Series
        Those of the columns.
    weights : DataFrame
        The weights of the standardised columns, with a column for each variate.
    structure : DataFrame
        The correlations of the columns with their own set's variates.
    cross : DataFrame
        Their correlations with the other set's variates.
    inflation : Series
        Each column's variance inflation factor within its set.
    """

    means: pd.Series
    sds: pd.Series
    weights: pd.DataFrame
    structure: pd.DataFrame
    cross: pd.DataFrame
    inflation: pd.Series
    predictors: Predictors = field(repr=False)

    @property
    def raw(self) -> pd.DataFrame:
        """The weights of the columns in their own units."""
        return self.weights.div(self.sds, axis=0)

    @property
    def extracted(self) -> pd.Series:
        """The share of the set's standardised variance that each of its own variates holds."""
        return (self.structure**2).mean()

    @property
    def redundancy(self) -> pd.Series:
        """The share that each variate of the other set explains."""
        return (self.cross**2).mean()

    def scores(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Score rows on this set's variates.

        Parameters
        ----------
        rows : DataFrame
            Complete rows with this set's columns. They need not have the other set's.

        Returns
        -------
        DataFrame
            A column for each variate.
        """
        numbers = self.predictors.numbers(rows[self.predictors.inputs])
        return weighted_sums(numbers, self.means.to_numpy(), self.raw)


class SpheredSet:
    """A set of columns, written to `z` as that many uncorrelated ones of variance 1."""

    def __init__(
        self, rows: pd.DataFrame, predictors: Predictors, which: str, z: np.ndarray
    ) -> None:
        self.predictors, x = predictors, predictors.numbers(rows)
        require_numbers(x)
        values = x.to_numpy()
        self.means = pd.Series(values.mean(axis=0), x.columns)
        deviations = np.subtract(values, self.means.to_numpy(), out=z)
        root = root_of([deviations]) / np.sqrt(len(x) - 1)
        require_full_rank(root, x.columns, f" within the {which} set")
        self.flags = shape_flags(x, deviations, consequence(len(x), "the table"))
        z[:] = sphered(deviations, inverse(root))
        self.sds = pd.Series(np.linalg.norm(root, axis=0), x.columns)
        self.root = root / self.sds.to_numpy()  # of the correlation matrix

    def side(self, rotation: np.ndarray, correlations: np.ndarray, letter: str) -> Side:
        """The results for the variates `z @ rotation`."""
        sphere, index = inverse(self.root), self.means.index
        names = [f"{letter}{j + 1}" for j in range(len(correlations))]
        structure = pd.DataFrame(self.root.T @ rotation, index, names)
        return Side(
            means=self.means,
            sds=self.sds,
            weights=pd.DataFrame(sphere @ rotation, index, names),
            structure=structure,
            cross=structure * correlations,
            inflation=pd.Series(squared_lengths(sphere), index),
            predictors=self.predictors,
        )
