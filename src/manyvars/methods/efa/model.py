"""A fitted factor model: its tables, its measures of fit and its scores."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._factors import indices
from manyvars.methods._factors.indices import ChiSquare
from manyvars.methods._factors.likelihood import AT_FLOOR
from manyvars.methods._factors.rotation import OBLIQUE
from manyvars.methods._factors.sample import Sample, SampleModel
from manyvars.methods._factors.scoring import score_weights
from manyvars.methods._shared.tables import by_row, of_eigenvalues, of_statistics
from manyvars.methods.efa.adequacy import bartlett_n
from manyvars.methods.parallel import Parallel
from manyvars.methods.reliability import scales as main_factors


@dataclass(frozen=True, kw_only=True)
class FactorModel(SampleModel):
    """The result of `efa.fit` or `efa.fit_correlations`. `transform` gives Bartlett scores.

    Attributes
    ----------
    rotation, extraction : str
    ordinal : bool
        Whether the correlations are polychoric.
    chosen : bool
        Whether the user set the number of factors.
    correlations : DataFrame
        Those that were factored.
    eigenvalues : Series
        Of `correlations`, by dimension from 1.
    unrotated, loadings : DataFrame
        A row for each variable. After an oblique rotation, `loadings` is the pattern matrix.
    uniquenesses : Series
    factor_correlations : DataFrame
    test : ChiSquare
        That these factors are enough. With no degrees of freedom it has no statistic.
    sphericity : ChiSquare
        Bartlett's test that nothing is correlated.
    kmo : float
    item_kmo : Series
    reliability : DataFrame
        By factor: `items`, `alpha`, `standardised_alpha` and `omega`.
    parallel : Parallel
        Always of the Pearson correlations.
    scales : dict
        The items of each scale that the user stated.
    smoothed : bool
        Whether polychoric correlations were repaired, which voids KMO and both tests.
    complete_cases : FactorModel or None
        If incomplete rows were used, the same model without them, where that can be fitted.
    """

    rotation: str
    extraction: str
    ordinal: bool
    chosen: bool
    correlations: pd.DataFrame
    eigenvalues: pd.Series
    unrotated: pd.DataFrame
    loadings: pd.DataFrame
    uniquenesses: pd.Series
    factor_correlations: pd.DataFrame
    test: ChiSquare
    sphericity: ChiSquare
    kmo: float
    item_kmo: pd.Series
    reliability: pd.DataFrame
    parallel: Parallel
    scales: dict[str, list[Hashable]]
    smoothed: bool

    @property
    def data(self) -> pd.DataFrame | None:
        """The rows that were fitted, unless only their correlations were."""
        return self.sample.rows

    @property
    def oblique(self) -> bool:
        """Whether there are factors that were allowed to correlate."""
        return self.factors > 1 and self.rotation in OBLIQUE

    @property
    def interpretable(self) -> bool:
        """Whether each factor is meant to have variables of its own, as unrotated ones are not."""
        return self.factors == 1 or self.rotation != "none"

    @property
    def factors(self) -> int:
        """The number of factors."""
        return self.loadings.shape[1]

    @property
    def explained(self) -> float:
        """The share of the variables' variance that the factors account for, in any rotation."""
        return float(1 - self.uniquenesses.mean())

    @property
    def shares(self) -> pd.Series:
        """Each factor's part of `explained`. Correlated factors split what they share."""
        structure = self.loadings @ self.factor_correlations
        return (self.loadings * structure).mean().rename("share")

    @property
    def heywood(self) -> pd.Index:
        """The variables whose uniqueness fell to the least value allowed."""
        return self.uniquenesses.index[self.uniquenesses < AT_FLOOR]

    @property
    def residuals(self) -> pd.DataFrame:
        """The observed correlations minus those that the model implies."""
        return self.correlations - self._implied()

    @property
    def rmsr(self) -> float:
        """The root mean square of the residual correlations."""
        pairs = np.triu_indices(len(self.correlations), 1)
        return float(np.sqrt(np.mean(self.residuals.to_numpy()[pairs] ** 2)))

    @property
    def rmsea(self) -> float:
        """Misfit per degree of freedom. Unlike the chi-square, it does not grow with the sample."""
        return indices.rmsea(self.test, self.n - 1)

    @property
    def rmsea_interval(self) -> tuple[float, float]:
        """The 90% confidence interval of the RMSEA."""
        return indices.rmsea_interval(self.test, self.n - 1)

    @property
    def complete_rmsea(self) -> float:
        """Roughly the RMSEA that complete rows would give, since missing values hide misfit.

        A pair of values is seen in a share (1 - missing)² of the rows, and so is its misfit.
        """
        return self.rmsea / (1 - self.sample.missing)

    @property
    def tli(self) -> float:
        """The Tucker-Lewis index: 0 for no correlations explained, and about 1 for all of them."""
        ours, theirs = (bartlett_n(self.n, len(self.loadings), k) for k in (self.factors, 0))
        baseline = self.sphericity.chi_square * ours / theirs
        return indices.tli(self.test.chi_square, self.test.df, baseline, self.sphericity.df)

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """Set each stated scale's items against the factors.

        Returns
        -------
        DataFrame
            A row for each `scale` and `variable`: the `factor` that explains most of the scale,
            the variable's `loading` on it, and the factor on which it loads most (`found`), which
            is missing if no loading reaches 0.3.
        """
        found = main_factors(self.loadings)["factor"]
        rows = []
        for scale, items in self.scales.items():
            factor = (self.loadings.loc[items] ** 2).sum().idxmax()
            rows += [(scale, i, factor, self.loadings.loc[i, factor], found[i]) for i in items]
        return pd.DataFrame(rows, columns=["scale", "variable", "factor", "loading", "found"])

    @property
    def merged_scales(self) -> pd.Series:
        """By factor: the stated scales that fall on it, where there are several."""
        scales = self.agreement.groupby("factor", sort=False)["scale"].unique()
        return scales[scales.map(len) > 1]

    def weights(self, method: str = "bartlett") -> pd.DataFrame:
        """Find the weights that turn standardised variables into factor scores.

        Parameters
        ----------
        method : {"bartlett", "regression"}

        Returns
        -------
        DataFrame
            A row for each variable and a column for each factor.
        """
        # At the maximum of the likelihood the implied correlations give the same weights as the
        # observed ones, and they are never nearly singular.
        implied = self.extraction == "ml" or self.smoothed
        r = self._implied() if implied else self.correlations.to_numpy()
        unique = np.diag(self.uniquenesses)
        return score_weights(method, self.loadings, self.factor_correlations, unique, r)

    def scores(self, method: str = "bartlett", x: pd.DataFrame | None = None) -> pd.DataFrame:
        """Estimate each row's standing on the factors.

        Parameters
        ----------
        method : {"bartlett", "regression"}
        x : DataFrame, optional
            Other rows to score. Their columns are matched by name, and standardised like the
            fitted rows, or by their own means and SDs if only correlations were fitted.

        Returns
        -------
        DataFrame
            A column for each factor.
        """
        weights, sample = self.weights(method), self.sample
        if x is None:
            if sample.rows is None:
                raise UserError("This model was fitted to correlations alone. Give rows as `x`.")
            return sample.scores(sample.rows, weights, self._implied())
        if sample.rows is None:
            sample = Sample.of_rows(self._columns(x), impute=False)
        return self._apply(x, lambda rows: sample.scores(rows, weights, self._implied()))

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables. `scores` holds Bartlett's; both kinds need the rows."""
        statistics = {
            "n": self.n,
            "factors": self.factors,
            **self.test._asdict(),
            "kmo": self.kmo,
            **{f"bartlett_{name}": value for name, value in self.sphericity._asdict().items()},
            "rmsea": self.rmsea,
            **dict(zip(["rmsea_low", "rmsea_high"], self.rmsea_interval, strict=True)),
            "tli": self.tli,
            "rmsr": self.rmsr,
            "proportion_explained": self.explained,
            "smoothed": int(self.smoothed),
        }
        loadings = self.loadings.assign(uniqueness=self.uniquenesses)
        tables = {
            "eigenvalues": of_eigenvalues(self.eigenvalues),
            "loadings": loadings.reset_index(names="variable"),
            "factor_correlations": self.factor_correlations.reset_index(names="factor"),
            "fit": of_statistics(pd.Series(statistics).dropna()),
            "parallel_analysis": self.parallel.table.reset_index(),
            "kmo": self.item_kmo.to_frame().reset_index(names="variable"),
        }
        # Once scales are stated, a report's table `reliability` is theirs.
        by_factor = "factor_reliability" if self.scales else "reliability"
        tables[by_factor] = self.reliability.reset_index(names="factor")
        if self.scales:
            tables["agreement"] = self.agreement
        if self.sample.rows is not None:
            tables["scores"] = by_row(self.scores("bartlett"))
            tables["regression_scores"] = by_row(self.scores("regression"))
        return tables

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        return self.sample.scores(x, self.weights(), self._implied())

    def _implied(self) -> np.ndarray:
        loadings = self.unrotated.to_numpy()
        return loadings @ loadings.T + np.diag(self.uniquenesses)
