"""The rows of a regression, with their formulas, weights, clusters and imputations."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._glm.completion import complete
from manyvars.methods._shared.checks import (
    require_names,
    require_numbers,
    require_rows,
    require_same_rows,
)
from manyvars.methods._shared.wording import some
from manyvars.methods.design import Design, Formula, additive, learn, parse
from manyvars.methods.imputation import Imputations
from manyvars.methods.model import SEED

MOST_MODELS = 10
Column: TypeAlias = pd.Series | Hashable | None  # values, or the name of a column of `x`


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
        kept = self.data.notna().all(axis=1).to_numpy()
        weights, clusters = (s if s is None else s[kept] for s in (self.weights, self.clusters))
        _check_survey(weights, clusters, kept.sum())
        rows = self.data[kept]
        return replace(self, data=rows, weights=weights, clusters=clusters, imputations=None)


def prepare(
    x: pd.DataFrame,
    y: pd.Series | None,
    *,
    formula: str | Sequence[str] | None = None,
    reference: Mapping[Hashable, object] | None = None,
    weights: Column = None,
    clustered_by: Column = None,
    impute: bool = False,
    imputations: int | None = None,
    auxiliary: Sequence[Hashable] = (),
    seed: int = SEED,
) -> Sample:
    """Check the arguments of a regression's `fit`, impute if asked to, and fix the coding."""
    require_names(x)
    named = [given for given in (weights, clustered_by) if isinstance(given, Hashable)]
    weights, clusters = _column(x, weights, "weights"), _column(x, clustered_by, "clustered_by")
    informing = [_column(x, name, "auxiliary") for name in auxiliary]
    texts = [formula] if isinstance(formula, str) else list(formula or [])
    data, formulas = _formulas(
        x.drop(columns=[n for n in (*named, *auxiliary) if n in x]), y, texts
    )
    _check_survey(weights, clusters, len(data))
    if (imputations is not None or informing) and not impute:
        cure = " has no effect without ", Setting("impute", True), "."
        raise UserError(
            Setting("auxiliary" if informing else "imputations"), *cure, code="needs_option"
        )
    require_rows(data, len(formulas[-1].terms) + 2, "this regression")
    completed = None
    if impute and data.isna().any(axis=None):
        known = pd.concat([data, *informing], axis=1)
        completed = complete(known, formulas[-1], seed, imputations, weights, clusters)
    first = data if completed is None else next(iter(completed))
    largest = learn(formulas[-1], first, reference=reference)
    smaller = [alike(one, largest, first) for one in formulas[:-1]]
    return Sample(
        data, [*smaller, largest], weights, clusters, completed, seed, impute and not completed
    )


def alike(formula: Formula, model: Design, rows: pd.DataFrame) -> Design:
    """Code another formula with a model's reference levels."""
    shared = [v for v in formula.variables if v in model.counts and v.keeps_levels]
    return learn(formula, rows, reference={v.columns[0]: model.counts[v].index[0] for v in shared})


def _formulas(
    x: pd.DataFrame, y: pd.Series | None, texts: list[str]
) -> tuple[pd.DataFrame, list[Formula]]:
    """The formulas, each with its response, and a table of just the columns that they read."""
    data, name = x, None
    if y is not None:
        require_same_rows(x, y)
        name = "y" if getattr(y, "name", None) is None else y.name
        while name in x and not texts:
            name = f"{name}′"
        data = x.drop(columns=name, errors="ignore")
        data = pd.concat([data, pd.Series(y).set_axis(x.index).rename(name)], axis=1)
    if len(texts) > MOST_MODELS:
        raise UserError(f"At most {MOST_MODELS} formulas can be compared at once.")
    opening = "" if y is None else additive([], name).text.rpartition("~")[0] + "~ "
    texts = [opening + text.strip(" ~") if "~" not in text.strip(" ~") else text for text in texts]
    formulas = [parse(text, data.columns) for text in texts] or [additive(x.columns, name)]
    last = formulas[-1]
    if last.response is None:
        raise UserError("Give the response as `y`, or on the left of a formula.")
    if y is not None and name not in last.response.columns:
        raise UserError(f"The response is '{name}', but the formula has '{last.response.name}'.")
    if not last.terms:
        raise UserError("A regression needs at least one predictor. Choose some columns.")
    _require_same_columns(formulas[:-1], last)
    return data[list(dict.fromkeys([*last.columns, *last.response.columns]))], formulas


def _require_same_columns(smaller: Iterable[Formula], last: Formula) -> None:
    for formula in smaller:
        if formula.response != last.response:
            raise UserError(
                f"'{formula.text}' and '{last.text}' have different responses, so no test can "
                "compare them. Fit each in a report of its own.",
                code="not_nested",
            )
        if extra := [name for name in formula.columns if name not in last.columns]:
            raise UserError(
                f"The models are not nested: '{formula.text}' has {some(extra)}, which the last "
                "lacks. List them from the smallest to the largest.",
                code="not_nested",
                columns=extra,
            )
        if not (formula.terms or formula.intercept):
            raise UserError(f"'{formula.text}' has nothing to fit. For the mean alone, write ~ 1.")


def _column(x: pd.DataFrame, given: Column, option: str) -> pd.Series | None:
    if given is None:
        return None
    if isinstance(given, Hashable):
        if given not in x:
            raise UserError(Setting(option), f" names '{given}', which is not a column.")
        return x[given]
    require_same_rows(x, given)
    column = pd.Series(given).set_axis(x.index)
    return column.rename(option) if column.name is None else column


def _check_survey(weights: pd.Series | None, clusters: pd.Series | None, rows: int) -> None:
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
