"""The result of a logistic regression."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.special import expit

from manyvars.errors import UserError
from manyvars.methods._glm import descriptives, predictors
from manyvars.methods._glm.fits import fit_each
from manyvars.methods._glm.model import GeneralisedLinear
from manyvars.methods._glm.predictors import LIMITS
from manyvars.methods._glm.sample import learn_like
from manyvars.methods._shared.tables import by_row
from manyvars.methods.design import level_text
from manyvars.methods.logistic import likelihood
from manyvars.methods.logistic.probabilities import calibration, classify, thresholds
from manyvars.prose import literal

ROWS_PER_BIN = 30
MOST_CRUDE = 60  # predictors that get a crude odds ratio


@dataclass(frozen=True, kw_only=True)
class Logistic(GeneralisedLinear):
    """A fitted logistic regression.

    `predict` gives the probability of the event. `predictions` adds its 95% limits, `conf_low` and
    `conf_high`.

    Attributes
    ----------
    outcomes : Index
        The other outcome, then the event.
    coefficients : DataFrame
        In log-odds, by term: `estimate`, `std_error`, `statistic`, `p_value`, and the profile
        limits `conf_low` and `conf_high`. With weights, clusters or imputation they are Wald's.
    statistics : Series
        `n`, the deviances, two pseudo-R², the AUC with DeLong's limits, and the cross-validated
        error and AUC.
    columns : DataFrame
        Each predictor's `vif`, whether it is `curved`, and a joint test of its terms.
    rows : DataFrame
        `event` (0 or 1), `probability`, `held_out` (cross-validated) and `cooks`.
    comparison : DataFrame or None
        With several formulas: each model's fit, and its test against the one before.
    complete_case : Logistic or None
        After imputation, the fit to the complete rows.
    flags : list of Flag
        What is fragile in the fit.
    """

    outcomes: pd.Index

    def odds_ratios(self, per_sd: bool = False) -> pd.DataFrame:
        """Give the odds ratios and their limits.

        Parameters
        ----------
        per_sd : bool, default False
            Whether a numeric predictor rises by one SD, and not by one unit.

        Returns
        -------
        DataFrame
        """
        table = predictors.per_sd(self.coefficients, self.terms, self.design)
        with np.errstate(over="ignore"):
            return np.exp(table if per_sd else self.coefficients.loc[table.index, LIMITS])

    @cached_property
    def crude(self) -> pd.DataFrame:
        """The odds ratios of up to 60 predictors, each alone in the model, on the same rows."""
        design, solve = self.design, partial(likelihood.solve, self.outcomes)
        groups: dict[tuple, list] = {}  # a column keeps its square with it
        for term in design.positions:
            if len(term) == 1 and design.formula.intercept:
                groups.setdefault(term[0].columns, []).append(term)
        found = [self.coefficients[LIMITS].iloc[:0]]
        for terms in list(groups.values())[:MOST_CRUDE]:
            alone = learn_like(
                replace(design.formula, terms=tuple(terms)), design, self.sample.tables[0]
            )
            try:
                table = likelihood.coefficients(fit_each(self.sample, alone, solve))
            except UserError:
                continue
            names = design.names[[place for term in terms for place in design.positions[term]]]
            found.append(table[LIMITS].iloc[1:].set_axis(names))
        with np.errstate(over="ignore"):
            return np.exp(pd.concat(found))

    def descriptives(self) -> pd.DataFrame:
        """Describe the predictors by `outcome`: `mean` and `sd`, or each `level`'s `share`."""
        return self._descriptives.copy()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the results as tables, by the names of their CSV files."""
        rows, events = self.rows.drop(columns="event"), self.rows["event"]
        for name, codes in {"predicted": classify(rows["probability"]), "observed": events}.items():
            rows.insert(0, name, pd.Categorical.from_codes(codes.astype(int), self.outcomes))
        return super().tables() | {
            "odds_ratios": self.odds_ratios().join(self.crude.add_prefix("crude_")).reset_index(),
            "descriptives": self.descriptives(),
            "thresholds": self.thresholds.reset_index(),
            "calibration": self.calibration,
            "predictions": by_row(self._by_row(rows)),
        }

    @cached_property
    def recorded(self) -> pd.DataFrame:
        """The `rows` whose outcome was recorded, and not imputed."""
        return self.rows[self.sample.responded]

    @property
    def weights(self) -> np.ndarray | None:
        """The weights of those rows, scaled to a mean of 1, if there are weights."""
        w = self.sample.w[self.sample.responded]
        return None if self.sample.weights is None else w / w.mean()

    @cached_property
    def thresholds(self) -> pd.DataFrame:
        """The cross-validated confusion table and its rates, at each threshold."""
        return thresholds(self.recorded["event"], self.recorded["held_out"], weights=self.weights)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """The cross-validated predictions against the observed shares, in up to ten bins."""
        rows, bins = self.recorded, min(10, max(2, len(self.recorded) // ROWS_PER_BIN))
        return calibration(rows["event"], rows["held_out"], bins, weights=self.weights)

    @property
    def predictions_note(self) -> str:
        """A sentence of Markdown on what the results for new rows are."""
        event = literal(level_text(self.outcomes[1]))
        return f"Each has its probability of “{event}”, with a 95% interval.{self._imputed_note}"

    def typical(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Give the probability and its limits, for rows that are already coded."""
        return self._predictions(rows)

    @cached_property
    def _descriptives(self) -> pd.DataFrame:
        groups = {
            level_text(outcome): self.sample.responded & (self.rows["event"] == code).to_numpy()
            for code, outcome in enumerate(self.outcomes)
        }
        tables = {k: descriptives.describe(self.sample, self.inputs, v) for k, v in groups.items()}
        return pd.concat(tables, names=["outcome"]).reset_index("outcome").reset_index(drop=True)

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        log_odds, each = self._linear_predictor(x)
        limits = expit(log_odds[LIMITS[1:]])
        return limits.assign(predicted=expit(each).mean(axis=0))[["predicted", *limits]]
