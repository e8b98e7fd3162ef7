"""The result of fitting a linear mixed model."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from manyvars.methods import design
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods.imputation.pooling import inference
from manyvars.methods.mixed.groupings import Grouping
from manyvars.methods.mixed.hypotheses import type_two
from manyvars.methods.mixed.likelihood import Point
from manyvars.methods.mixed.notation import Notation
from manyvars.methods.mixed.search import Maximum
from manyvars.methods.mixed.variation import Variation, variations
from manyvars.methods.model import Predictor

_UPPER = 0.975  # for 95% intervals
_HEADERS = {
    "predicted": "Predicted",
    "conf_low": "Typical, from",
    "conf_high": "to",
    "pred_low": "This row, from",
    "pred_high": "to",
}


@dataclass(frozen=True, kw_only=True)
class MixedModel(Predictor):
    """A linear mixed model.

    `predict` adds a group's own effects where the fit has seen that group. For a group that is new,
    missing or not given, it predicts for an average group. Predictions are on the formula's scale.

    Attributes
    ----------
    coefficients : DataFrame
        By term: `estimate`, `std_error`, Satterthwaite's `df`, `statistic`, `p_value`, and the 95%
        limits `conf_low` and `conf_high`.
    tests : DataFrame
        By term, the type II test: `statistic` (F), `df`, `df_denominator` and `p_value`.
    variances : DataFrame
        The `sd` and `variance` of each `group` and `term`, and of the residuals.
    random : dict of str to Variation
        For each grouping, its covariance matrix and each group's predicted effects.
    statistics : Series
        `n`, `reml_criterion` or `deviance`, `sigma`, `icc`, and the marginal and conditional R².
    response, fitted, residuals : Series
        On the formula's scale. The fitted values include each group's effects.
    comparison : DataFrame or None
        If there were several formulas, each one's test against the one before it.
    aliases : dict of str to Index
        For a grouping that may be people, what `tables` calls the groups in place of their labels.
    """

    notation: Notation
    basis: design.Basis = field(repr=False)
    groupings: list[Grouping] = field(repr=False)
    response: pd.Series = field(repr=False)
    least_squares: np.ndarray = field(repr=False)
    maximum: Maximum = field(repr=False)
    comparison: pd.DataFrame | None = field(default=None, repr=False)
    aliases: dict[str, pd.Index] = field(default_factory=dict, repr=False)

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that new rows must have. Those of the groups may be absent."""
        return list(dict.fromkeys([*self._predictors, *self.notation.groups]))

    @property
    def open_columns(self) -> list[Hashable]:
        """The columns of groups, in which new rows may have new values."""
        return [name for name in self.notation.groups if name not in self._predictors]

    @property
    def predictions_note(self) -> str:
        """A sentence on what the results for new rows are."""
        return (
            "Each has its prediction, a 95% interval for what is typical of such rows, and a wider "
            "one for the row itself. A group that the fit has seen gets its own effects; a new one "
            "is taken as average, and only the wider interval allows for its being otherwise."
        )

    @property
    def shown_predictions(self) -> dict[str, str]:
        """The columns of `predictions` that a report shows, in the data's units if it can."""
        prefix = "original_" if self.basis.design.has_own_units else ""
        return {prefix + name: text for name, text in _HEADERS.items()} | {"new_group": "New group"}

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        names = self.basis.design.names
        return self.linear(np.eye(len(names))).set_axis(names)

    @cached_property
    def tests(self) -> pd.DataFrame:
        return type_two(self.basis, self.maximum.curvature, self._beta)

    @cached_property
    def random(self) -> dict[str, Variation]:
        return variations(self.groupings, self._point)

    @property
    def variances(self) -> pd.DataFrame:
        parts = [(name, *sd) for name, part in self.random.items() for sd in part.sds.items()]
        parts.append(("Residual", None, np.sqrt(self._point.variance)))
        table = pd.DataFrame(parts, columns=["group", "term", "sd"])
        return table.assign(variance=table["sd"] ** 2)

    @cached_property
    def fitted(self) -> pd.Series:
        own = sum(part.in_rows(part.grouping.fitted) for part in self.random.values())
        return pd.Series(self.basis.q @ self._beta + own, self.response.index, name="fitted")

    @property
    def residuals(self) -> pd.Series:
        return (self.response - self.fitted).rename("residual")

    @cached_property
    def statistics(self) -> pd.Series:
        point = self._point
        # The fit used orthonormal columns, and the restricted likelihood depends on their units.
        units = -2 * np.log(np.abs(np.diag(self.basis.to_terms))).sum()
        fixed = (self.basis.q @ self._beta).var(ddof=1)
        groups = sum(part.mean_variance for part in self.random.values())
        total = fixed + groups + point.variance
        return pd.Series(
            {
                "n": len(self.response),
                "reml_criterion" if point.reml else "deviance": point.deviance + point.reml * units,
                "sigma": np.sqrt(point.variance),
                "icc": groups / (groups + point.variance),
                "marginal_r_squared": fixed / total,
                "conditional_r_squared": (fixed + groups) / total,
                "singular": any(part.singular for part in self.random.values()),
            },
            dtype=float,
        )

    def linear(self, contrasts: np.ndarray) -> pd.DataFrame:
        """Estimate and test weighted sums of the coefficients.

        Parameters
        ----------
        contrasts : ndarray
            A row of weights for each sum, with a column for each coefficient.

        Returns
        -------
        DataFrame
            A row for each sum, with the columns of `coefficients`.
        """
        weights = contrasts @ self.basis.to_terms
        estimate = weights @ self._beta
        error = np.sqrt(((weights @ self._point.covariance) * weights).sum(axis=1))
        df = self.maximum.curvature.df(weights)
        table = inference(estimate, error, df)
        table.insert(2, "df", df)
        return table

    def typical(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Predict for an average group, in the response's own units.

        Parameters
        ----------
        rows : DataFrame
            Complete rows of the fixed terms' columns, coded as for the fit.

        Returns
        -------
        DataFrame
            `predicted`, with the 95% limits `conf_low` and `conf_high`.
        """
        coding = self.basis.design
        found = self.linear(coding.matrix(rows)).rename(columns={"estimate": "predicted"})
        return coding.in_own_units(
            found[["predicted", "conf_low", "conf_high"]].set_axis(rows.index)
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables."""
        variances, seen = self.variances, Counter[str]()
        terms = [(g.name, len(d.names)) for g in self.groupings for d in g.designs]
        names: list[str] = []
        for name, size in terms:  # lme4 numbers a grouping's later terms
            names += [f"{name}.{seen[name]}" if seen[name] else name] * size
            seen[name] += 1
        parts = self.random.values()
        effects = [part.table(self.aliases.get(name)) for name, part in self.random.items()]
        tables = {
            "coefficients": self.coefficients.reset_index(),
            "variances": variances.assign(group=[*names, "Residual"]),
            "correlations": pd.concat([part.correlations for part in parts], ignore_index=True),
            "tests": self.tests.reset_index(),
            "random_effects": pd.concat(effects, ignore_index=True),
            "predictions": by_row(pd.concat([self.fitted, self.residuals], axis=1)),
            "fit": of_statistics(self.statistics),
        }
        if self.comparison is not None:
            tables["comparison"] = self.comparison.drop(columns="adds_random").reset_index()
        return {name: table for name, table in tables.items() if len(table)}

    @property
    def _point(self) -> Point:
        return self.maximum.curvature.point

    @property
    def _beta(self) -> np.ndarray:
        return self.least_squares + self._point.beta

    @property
    def _predictors(self) -> list[Hashable]:
        codings = [self.basis.design, *(d for g in self.groupings for d in g.designs)]
        return list(dict.fromkeys(name for coding in codings for name in coding.formula.columns))

    def _fixed(self, rows: pd.DataFrame) -> np.ndarray:
        basis = self.basis
        return (basis.design.matrix(rows) - basis.centre) / basis.scale @ basis.inverse

    def _columns(self, new: Any) -> pd.DataFrame:
        if isinstance(new, pd.DataFrame):
            absent = [name for name in self.open_columns if name not in new]
            new = new.reindex(columns=[*new.columns, *absent]) if absent else new
        return super()._columns(new)

    def _usable(self, x: pd.DataFrame) -> np.ndarray:
        return super()._usable(x[self._predictors])

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        own = sum(part.in_rows(part.grouping.effects(x)) for part in self.random.values())
        return pd.Series(self._fixed(x) @ self._beta + own)

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        fixed, point = self._fixed(x), self._point
        pairs = [(part, part.grouping.effects(x)) for part in self.random.values()]
        own, taken = point.solution.uncertainty([effects for _, effects in pairs])
        left = fixed - taken[:, :-1]
        mean = point.variance * own + ((left @ point.covariance) * left).sum(axis=1)
        unseen = sum(part.variance_in_rows(e) * (e.codes < 0) for part, e in pairs)
        predicted = fixed @ self._beta + sum(part.in_rows(e) for part, e in pairs)
        t = stdtrit(self.maximum.curvature.df(fixed), _UPPER)
        table = pd.DataFrame({"predicted": predicted})
        for name, variance in {"conf": mean, "pred": mean + unseen + point.variance}.items():
            margin = t * np.sqrt(variance)
            table[f"{name}_low"], table[f"{name}_high"] = predicted - margin, predicted + margin
        new = np.any([effects.codes < 0 for _, effects in pairs], axis=0)
        if not self.basis.design.has_own_units:
            return table.assign(new_group=new)
        own_units = self.basis.design.in_own_units(table).add_prefix("original_")
        return table.assign(new_group=new).join(own_units)
