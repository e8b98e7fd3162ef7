"""The result of a linear regression."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from manyvars.methods._glm import descriptives, predictors
from manyvars.methods._glm.estimates import Estimates
from manyvars.methods._glm.model import GeneralisedLinear
from manyvars.methods._shared.tables import by_row
from manyvars.prose import literal


@dataclass(frozen=True, kw_only=True)
class Regression(GeneralisedLinear):
    """A fitted linear regression.

    `predict` gives the left side of the formula, as R does. `predictions` adds 95% limits for the
    mean (`conf_low`, `conf_high`) and for one new row (`pred_low`, `pred_high`) and, if the
    response was transformed, all five again in its own units (`original_predicted`, ...). If the
    spread is `uneven`, `robust_conf_low` and `robust_conf_high` are HC3 limits for the mean.

    Attributes
    ----------
    coefficients : DataFrame
        By term: `estimate`, `std_error`, `statistic`, `p_value`, `conf_low` and `conf_high`.
    robust : DataFrame
        The same from HC3 standard errors. With weights or clusters, `coefficients` are robust
        already, and this repeats them.
    uneven : bool
        Whether the residuals' spread varies enough to prefer `robust`.
    standardised : DataFrame
        Each slope and its limits, in SDs of the response for one SD of the term.
    statistics : Series
        `n`, `r_squared`, `sigma`, the overall `f` test, the leave-one-out error, and more.
    columns : DataFrame
        Each predictor's F test given the others, its `vif`, and whether it is `curved`.
    rows : DataFrame
        `fitted`, `residuals`, `standardised`, `leverage` and `cooks`.
    observed : Series
        The left side of the formula, where it was recorded.
    comparison : DataFrame or None
        With several formulas: each model's R², its change, and the F test of that.
    complete_case : Regression or None
        After imputation, the fit to the complete rows.
    flags : list of Flag
        What is fragile in the fit.
    """

    robust: pd.DataFrame = field(repr=False)
    uneven: bool
    standardised: pd.DataFrame = field(repr=False)
    observed: pd.Series = field(repr=False)
    preferred: Estimates = field(repr=False)

    def per_sd(self, robust: bool = False) -> pd.DataFrame:
        """Give estimates and limits for a rise of one SD in each numeric predictor that is not 0/1.

        Parameters
        ----------
        robust : bool, default False
            Whether to use the HC3 limits.

        Returns
        -------
        DataFrame
        """
        table = self.robust if robust else self.coefficients
        return predictors.per_sd(table, self.terms, self.design)

    def descriptives(self) -> pd.DataFrame:
        """Describe the response and the predictors: `mean` and `sd`, or each `level`'s `share`."""
        return descriptives.describe(self.sample, self._described)

    def correlations(self) -> pd.DataFrame:
        """Give the correlations of the response and the numeric predictors, up to 100 of them."""
        return self._correlations.copy()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the results as tables, by the names of their CSV files."""
        rows = self.rows.assign(observed=self.observed)[["observed", *self.rows]]
        return super().tables() | {
            "robust_coefficients": self.robust.reset_index(),
            "standardised_coefficients": self.standardised.reset_index(),
            "descriptives": self.descriptives(),
            "correlations": self.correlations().reset_index(allow_duplicates=True),
            "predictions": by_row(self._by_row(rows)),
        }

    def typical(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Give the fitted value and its limits in the response's own units, for coded rows."""
        mean = self.linear(self.design.matrix(rows), self.preferred)
        return self.design.in_own_units(
            mean[predictors.LIMITS].rename(columns={"estimate": "predicted"})
        )

    @property
    def predictions_note(self) -> str:
        """A sentence of Markdown on what the results for new rows are."""
        response = self.design.formula.left
        name, units = response.name, ""
        if self.design.has_own_units:
            name, units = str(response.columns[0]), " These are in the data's own units."
        typical, own = ("a robust", "a classical one") if self.uneven else ("a", "one")
        return (
            f"Each has its predicted {literal(name)}, {typical} 95% interval for the typical value "
            f"of such rows, and {own} for the row itself.{units}{self._imputed_note}"
        )

    @property
    def shown_predictions(self) -> dict[str, str]:
        """The columns of `predictions` that a report shows, with their headers."""
        prefix = "original_" if self.design.has_own_units else ""
        conf = "robust_conf" if self.uneven else "conf"
        headers = {"predicted": "Predicted", f"{conf}_low": "Typical, from", f"{conf}_high": "to"}
        headers |= {"pred_low": "This row, from", "pred_high": "to"}
        return {prefix + name: header for name, header in headers.items()}

    @property
    def _described(self) -> list:
        return list(dict.fromkeys([*self.design.formula.left.columns, *self.inputs]))

    @cached_property
    def _correlations(self) -> pd.DataFrame:
        return descriptives.correlations(self.sample, self._described)

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        mean = self._linear_predictor(x)[0]
        error = np.hypot(mean["std_error"], self.statistics["sigma"])
        margin = special.stdtrit(self.estimates.df, 0.975) * error
        table = mean[predictors.LIMITS].rename(columns={"estimate": "predicted"})
        table = table.assign(
            pred_low=mean["estimate"] - margin, pred_high=mean["estimate"] + margin
        )
        if self.uneven:
            robust = self._linear_predictor(x, self.preferred)[0][["conf_low", "conf_high"]]
            table = table.join(robust.add_prefix("robust_"))
        if not self.design.has_own_units:
            return table
        return table.join(self.design.in_own_units(table).add_prefix("original_"))
