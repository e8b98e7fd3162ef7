"""The rows of a regression, with their formulas, weights, clusters and imputations."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import require_numbers
from manyvars.methods.design import Design, Formula, learn
from manyvars.methods.imputation import Imputations


@dataclass(frozen=True)
class Sample:
    """What a regression was given.

    Attributes
    ----------
    data : DataFrame
        The columns of the model, the response's too, with any missing values.
    designs : list of Design
        One for each formula, from the smallest model to the largest.
    weights, clusters : Series or None
        As given.
    imputations : Imputations or None
    seed : int
    nothing_to_impute : bool
        Whether imputation was asked for, though no value is missing.
    """

    data: pd.DataFrame
    designs: list[Design]
    weights: pd.Series | None
    clusters: pd.Series | None
    imputations: Imputations | None
    seed: int
    nothing_to_impute: bool = False

    @cached_property
    def tables(self) -> list[pd.DataFrame]:
        """The complete table, or each completion of it."""
        return [self.data] if self.imputations is None else list(self.imputations)

    @cached_property
    def w(self) -> np.ndarray:
        """Each row's weight, scaled to a mean of 1."""
        given = np.ones(len(self.data)) if self.weights is None else self.weights.to_numpy(float)
        return given / given.mean()

    @cached_property
    def units(self) -> np.ndarray:
        """The number of each row's cluster. Without clusters, each row is its own."""
        return (
            np.arange(len(self.data)) if self.clusters is None else pd.factorize(self.clusters)[0]
        )

    @cached_property
    def unit_count(self) -> int:
        """The number of clusters, or else of rows."""
        return int(self.units.max()) + 1

    @cached_property
    def responded(self) -> np.ndarray:
        """Mark the rows whose response was recorded. Only those can bear a model out."""
        return self.data[list(self.designs[-1].formula.left.columns)].notna().all(axis=1).to_numpy()

    @property
    def auxiliary(self) -> list[Hashable]:
        """The columns that informed the imputation, and are not in the model."""
        used = [] if self.imputations is None else self.imputations.data.columns
        return [name for name in used if name not in self.data]

    @property
    def surveyed(self) -> bool:
        """Whether weights or clusters call for sandwich errors."""
        return self.weights is not None or self.clusters is not None

    @property
    def plain(self) -> bool:
        """Whether the likelihood and its tests hold: complete, unweighted, independent rows."""
        return not self.surveyed and self.imputations is None

    @property
    def sizes(self) -> dict[str, float]:
        """The numbers of clusters and of imputations, where there are any, for the `fit` table."""
        found: dict[str, float] = {} if self.clusters is None else {"clusters": self.unit_count}
        if self.imputations is not None:
            complete_rows = self.data.notna().all(axis=1).sum()
            found |= {"imputations": len(self.imputations), "complete_rows": complete_rows}
        return found

    def totals(self, scores: np.ndarray) -> np.ndarray:
        """Add up each column within the clusters."""
        if self.clusters is None:
            return scores
        return np.array([np.bincount(self.units, column) for column in scores.T]).T

    def meat(self, scores: np.ndarray) -> np.ndarray:
        """The covariance of the scores' sum, if clusters were drawn with replacement."""
        totals = self.totals(scores)
        return totals.T @ totals * len(totals) / (len(totals) - 1)

    def complete_cases(self) -> "Sample":
        """The complete rows alone, coded in the same way."""
        return self.part(self.data, self.data.notna().all(axis=1).to_numpy())

    def part(self, table: pd.DataFrame, kept: np.ndarray) -> "Sample":
        """Some complete rows of the data, or of one completion, as a sample of their own."""
        weights, clusters = (s if s is None else s[kept] for s in (self.weights, self.clusters))
        require_survey(weights, clusters, kept.sum())
        return replace(self, data=table[kept], weights=weights, clusters=clusters, imputations=None)


def learn_like(formula: Formula, model: Design, rows: pd.DataFrame) -> Design:
    """Code another formula with a model's reference levels."""
    shared = [v for v in formula.variables if v in model.counts and v.keeps_levels]
    return learn(formula, rows, reference={v.columns[0]: model.counts[v].index[0] for v in shared})


def require_survey(weights: pd.Series | None, clusters: pd.Series | None, rows: int) -> None:
    """Refuse weights or clusters that no errors can be estimated from."""
    if weights is not None:
        require_numbers(weights.to_frame(), varying=False)
        if bad := int((weights <= 0).sum()):
            raise UserError(
                f"Sampling weights must be above zero, and {bad:,} of {rows:,} in "
                f"'{weights.name}' are not. Leave those rows out, with ",
                Setting("where"),
                ".",
                code="bad_weights",
                columns=[weights.name],
            )
    if clusters is not None and clusters.isna().any():
        raise UserError(f"Column '{clusters.name}' has missing values. Drop those rows.")
    if clusters is not None and clusters.nunique() < 3:
        raise UserError(
            f"Column '{clusters.name}' has fewer than 3 clusters, too few to estimate errors from. "
            "Use it as a predictor instead.",
            code="few_clusters",
            columns=[clusters.name],
        )
