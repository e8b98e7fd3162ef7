"""A fitted confirmatory model: its estimates, its fit, its reliabilities and its scores."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from manyvars.errors import UserError
from manyvars.methods._factors.indices import LEVEL, ChiSquare, chi_square
from manyvars.methods._factors.sample import SampleModel
from manyvars.methods._factors.scoring import score_weights
from manyvars.methods._shared.checks import require_choice
from manyvars.methods._shared.columns import correlations
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods.cfa.measures import Indices, grades
from manyvars.methods.cfa.structure import Matrices

_KINDS = ("loading", "correlation", "uniqueness", "unique_covariance")


@dataclass(frozen=True, kw_only=True)
class Confirmatory(SampleModel):
    """The result of `cfa.fit` or `cfa.fit_correlations`. `transform` gives regression scores.

    Attributes
    ----------
    scales : dict
        Each factor's items.
    parameters : DataFrame
        A row for each free parameter: its `kind`, and the `first` and `second` things that it
        links. Then its `estimate` in the items' units and its `standardised` value, each with a
        standard error, and with a robust one if the rows are known. Factors have variance 1.
    indices : Indices
        The chi-square test, CFI, TLI and RMSEA.
    robust : Indices or None
        The same, allowing for items that are not normal and for missing values, as lavaan's
        estimator MLR does.
    kurtosis : Series or None
        Mardia's test, on the complete rows.
    srmr : float
    log_likelihood : float
    modifications : DataFrame
        For each parameter held at zero, largest first: its modification `index`, and the
        standardised value `expected` if it were freed.
    complete_cases : Confirmatory or None
        If incomplete rows were used, the same model without them, where that can be fitted.
    """

    scales: dict[str, list[Hashable]]
    matrices: Matrices = field(repr=False)  # for the standardised items
    parameters: pd.DataFrame
    indices: Indices
    robust: Indices | None
    kurtosis: pd.Series | None
    srmr: float
    log_likelihood: float
    modifications: pd.DataFrame

    @property
    def needs_robust(self) -> bool:
        """Whether there are rows that lack values, or whose kurtosis is untested or not normal."""
        doubted = self.kurtosis is None or self.kurtosis["p_value"] < LEVEL
        return self.sample.rows is not None and bool(doubted or self.sample.incomplete)

    @property
    def preferred(self) -> Indices:
        """The robust indices if they are needed, and otherwise the plain ones."""
        return self.robust if self.needs_robust and self.robust else self.indices

    @property
    def grades(self) -> dict[str, tuple[str, float]]:
        """For the preferred CFI and RMSEA, and the SRMR: the conventional grade, and the value."""
        return grades(self.preferred, self.srmr)

    @property
    def loadings(self) -> pd.DataFrame:
        """The standardised loadings, with a row for each item and a column for each factor."""
        sds = np.sqrt(np.diag(self.matrices.implied))[:, None]
        return pd.DataFrame(self.matrices.loadings / sds, self.sample.columns, list(self.scales))

    @property
    def factor_correlations(self) -> pd.DataFrame:
        """The correlations of the factors."""
        return pd.DataFrame(self.matrices.phi, list(self.scales), list(self.scales))

    @property
    def uniquenesses(self) -> pd.Series:
        """The share of each item's variance that the factors leave unexplained."""
        shares = np.diag(self.matrices.unique) / np.diag(self.matrices.implied)
        return pd.Series(shares, self.sample.columns, name="uniqueness")

    @property
    def residuals(self) -> pd.DataFrame:
        """The observed correlations minus those that the model implies."""
        return self.sample.correlations - correlations(self.matrices.implied)

    @property
    def proper(self) -> bool:
        """Whether the factors' and the unique parts' covariances are possible ones."""
        return all(np.linalg.eigvalsh(m)[0] > 0 for m in (self.matrices.phi, self.matrices.unique))

    @property
    def reliability(self) -> pd.DataFrame:
        """By factor: its `items`, the `omega` of their sum, and their `variance_extracted`.

        Omega is the share of the sum's implied variance that is due to the factor, once items that
        load negatively are reversed. The variance extracted is the mean squared loading.
        """
        rows, at, standardised = [], self.matrices, self.loadings
        for place, (factor, items) in enumerate(self.scales.items()):
            weights = np.sign(at.loadings[:, place]) * self.sample.sds
            omega = (weights @ at.loadings[:, place]) ** 2 / (weights @ at.implied @ weights)
            rows.append((len(items), omega, (standardised.loc[items, factor] ** 2).mean()))
        return pd.DataFrame(rows, list(self.scales), ["items", "omega", "variance_extracted"])

    def estimates(self, kind: str) -> pd.DataFrame:
        """Give the standardised estimates of one kind, with tests and 95% intervals.

        Parameters
        ----------
        kind : {"loading", "correlation", "uniqueness", "unique_covariance"}

        Returns
        -------
        DataFrame
            `first`, `second`, `estimate`, `std_error` and any `robust_std_error`. Then `p_value`,
            `conf_low` and `conf_high`, which use the robust error if `needs_robust`.
        """
        require_choice("kind", kind, _KINDS)
        rows = self.parameters[self.parameters["kind"] == kind].reset_index(drop=True)
        table = rows.filter(regex="^(first|second|standardised)").rename(
            columns=lambda name: name.removeprefix("standardised").lstrip("_") or "estimate"
        )
        value = table["estimate"]
        error = table["robust_std_error" if self.needs_robust else "std_error"]
        margin = ndtri(1 - LEVEL / 2) * error
        p = 2 * ndtr(-(value / error).abs())
        return table.assign(p_value=p, conf_low=value - margin, conf_high=value + margin)

    @cached_property
    def standardised(self) -> pd.DataFrame:
        """The `estimates` of the loadings, by scale, under `factor`, `variable`, `loading`."""
        names = {"first": "factor", "second": "variable", "estimate": "loading"}
        table = self.estimates("loading")
        pairs = list(zip(table["first"], table["second"], strict=True))
        order = [pairs.index((name, item)) for name, own in self.scales.items() for item in own]
        return table.take(order).rename(columns=names).reset_index(drop=True)

    def scores(self, method: str = "regression") -> pd.DataFrame:
        """Estimate each fitted row's standing on the factors.

        Parameters
        ----------
        method : {"regression", "bartlett"}

        Returns
        -------
        DataFrame
            A column for each factor.
        """
        rows = self.sample.rows
        return self._scores(pd.DataFrame() if rows is None else rows, method)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables. `scores` holds the regression scores, if the rows are known."""
        free = len(self.parameters) + self.sample.incomplete * len(self.sample.columns)
        statistics = {"n": self.n, **self.indices.row(), "srmr": self.srmr}
        if self.robust:
            robust = self.robust.row() | {"scaling": self.robust.scaling}
            statistics |= {
                f"robust_{name}": value for name, value in robust.items() if name != "df"
            }
        statistics |= {
            "log_likelihood": self.log_likelihood,
            "aic": 2 * (free - self.log_likelihood),
            "bic": np.log(self.n) * free - 2 * self.log_likelihood,
            "proper": int(self.proper),
        }
        tables = {
            "standardised": self.standardised,
            "fit": of_statistics(pd.Series(statistics).dropna()),
            "parameters": self.parameters,
            "factor_correlations": self.factor_correlations.reset_index(names="factor"),
            "factor_reliability": self.reliability.reset_index(names="factor"),
            "residuals": self.residuals.reset_index(names="variable", allow_duplicates=True),
            "modification_indices": self.modifications,
        }
        if self.sample.rows is not None:
            tables["scores"] = by_row(self.scores())
            tables["bartlett_scores"] = by_row(self.scores("bartlett"))
        return tables

    def _scores(self, x: pd.DataFrame, method: str) -> pd.DataFrame:
        at, sample = self.matrices, self.sample
        loadings = pd.DataFrame(at.loadings, sample.columns, list(self.scales))
        weights = score_weights(method, loadings, self.factor_correlations, at.unique, at.implied)
        # The model's own units divide by n, and its means differ a little if values are missing.
        scores = sample.scores(x, weights / np.sqrt(1 - 1 / self.n), at.implied)
        return scores - at.mean @ weights.to_numpy()

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        return self._scores(x, "regression")


def compare(restricted: Confirmatory, general: Confirmatory, robust: bool = False) -> ChiSquare:
    """Test a model against one that frees more of its parameters.

    Parameters
    ----------
    restricted, general : Confirmatory
        Fitted to the same rows and items. That the first is a special case of the second is not
        checked.
    robust : bool
        Use Satorra and Bentler's (2001) scaled difference.

    Returns
    -------
    ChiSquare
        A small p-value counts against the restricted model.
    """
    a, b = restricted.sample, general.sample
    same = a.n == b.n and set(a.columns) == set(b.columns)
    if not (same and np.allclose(a.correlations, b.correlations.loc[a.columns, a.columns])):
        raise UserError("Models can be compared only on the same rows and items.")
    first, second = restricted.indices.test, general.indices.test
    df = first.df - second.df
    if df <= 0:
        raise UserError("Give first the model with more degrees of freedom.")
    scaling = 1.0
    if robust:
        own = [(m.robust.scaling if m.robust else np.nan) for m in (restricted, general)]
        scaling = (own[0] * first.df - (own[1] * second.df if second.df else 0)) / df
        if not scaling > 0:
            raise UserError("These models have no robust difference test. Use the plain one.")
    return chi_square((first.chi_square - np.nan_to_num(second.chi_square)) / scaling, df)
