"""What the results of linear and logistic regression have in common."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from manyvars.methods._glm.completion import complete
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.tables import of_statistics
from manyvars.methods.design import Basis, Design
from manyvars.methods.imputation.pooling import inference
from manyvars.methods.model import Predictor

MOST_KNOWN = 10_000  # rows of the fit from which new rows are imputed


@dataclass(frozen=True, kw_only=True)
class GeneralisedLinear(Predictor):
    """A linear or logistic regression.

    Attributes
    ----------
    coefficients : DataFrame
        By term: `estimate`, `std_error`, `statistic`, `p_value`, `conf_low` and `conf_high`. After
        imputation, also `df` and the fraction of `missing_information`.
    terms : DataFrame
        Each term's `column`, `level`, `mean` and `sd`, and whether it is a 0/1 `indicator`.
    columns : DataFrame
        Each predictor's test given the others, its `vif`, and whether it is `curved`.
    additions : DataFrame
        The squares, interactions and recodings that were tried, with their `p_value` and `gain`.
    statistics : Series
        The fit as a whole.
    rows : DataFrame
        Each row's fitted value and influence; after imputation, in the first completed table. A row
        whose response was imputed has no residual or influence.
    comparison : DataFrame or None
        With several formulas, each model's fit and its test against the one before.
    complete_case : model or None
        After imputation, the same model fitted to the complete rows, if it can be.
    sample : Sample
        The `data`, `weights`, `clusters` and `imputations`.
    """

    coefficients: pd.DataFrame
    terms: pd.DataFrame
    columns: pd.DataFrame
    additions: pd.DataFrame = field(repr=False)
    statistics: pd.Series
    rows: pd.DataFrame = field(repr=False)
    comparison: pd.DataFrame | None = None
    complete_case: Self | None = field(default=None, repr=False)
    sample: Sample = field(repr=False)
    basis: Basis = field(repr=False)
    estimates: Estimates = field(repr=False)

    @property
    def design(self) -> Design:
        """The formula and its coding."""
        return self.basis.design

    @property
    def references(self) -> dict:
        """Each categorical predictor's reference level."""
        return self.design.references

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that new rows must have."""
        return self.design.formula.columns

    def linear(self, matrix: np.ndarray, estimates: Estimates | None = None) -> pd.DataFrame:
        """The linear predictor and its interval, for rows of the design matrix or differences."""
        constant = matrix[:, :1] if self.design.formula.intercept else 0
        standardised = (matrix - constant * self.basis.centre) / self.basis.scale
        return (estimates or self.estimates).table(standardised @ self.basis.inverse)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the results as tables, by the names of their CSV files."""
        tables = {
            "coefficients": self.coefficients.reset_index(),
            "fit": of_statistics(self.statistics),
            "predictors": self.columns.reset_index(),
        }
        if self.comparison is not None:
            first = ["model", "df", "statistic", "p_value"]
            models = self.comparison.reset_index()
            tables["models"] = models
            tests = models.iloc[1:].astype({"df": int}).reset_index(drop=True)
            tables["comparison"] = tests[[*first, *models.columns.drop(first)]]
        if self.complete_case is not None:
            tables["complete_case_coefficients"] = self.complete_case.coefficients.reset_index()
        return tables

    @property
    def _imputed_note(self) -> str:
        if self.sample.imputations is None:
            return ""
        return " A new row's missing values are imputed from its others, which widens its interval."

    def _usable(self, x: pd.DataFrame) -> np.ndarray:
        seen = x.notna().to_numpy()
        return seen.all(axis=1) if self.sample.imputations is None else seen.any(axis=1)

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        return self._predictions(x)["predicted"]

    def _linear_predictor(
        self, x: pd.DataFrame, estimates: Estimates | None = None
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """With its interval; and its value in each completion, if new rows had to be imputed."""
        if x.notna().all(axis=None):
            table = self.linear(self.design.matrix(x), estimates)
            return table, table["estimate"].to_numpy()[None]
        each = [self.linear(self.design.matrix(rows), estimates) for rows in self._completions(x)]
        values, errors, df = (
            np.array([t[c] for t in each]) for c in ("estimate", "std_error", "df")
        )
        error = np.sqrt((errors**2).mean(axis=0) + values.var(axis=0, ddof=1))
        return inference(values.mean(axis=0), error, df.mean(axis=0)), values

    def _completions(self, x: pd.DataFrame) -> list[pd.DataFrame]:
        """Impute new rows from the model's own, without the response, which they do not have."""
        known = self.sample.tables[0][self.inputs]
        if len(known) > MOST_KNOWN:
            known = known.sample(MOST_KNOWN, random_state=self.sample.seed)
        x = x.astype(dict.fromkeys(known.select_dtypes("number"), float))
        stacked = pd.concat([known, x], ignore_index=True)
        imputations = complete(stacked, self.design.formula, self.sample.seed)
        return [rows.iloc[len(known) :].set_axis(x.index) for rows in imputations]

    def _by_row(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Mark the rows that have imputed values, and show no imputed response as observed."""
        if self.sample.imputations is None:
            return rows
        imputed = self.sample.data.isna().any(axis=1).to_numpy()
        return rows.assign(observed=rows["observed"].where(self.sample.responded), imputed=imputed)
