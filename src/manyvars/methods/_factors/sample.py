"""What a model of correlations is fitted to: complete rows, incomplete rows, or a matrix."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods import fiml, parallel
from manyvars.methods._factors.patterns import Patterns, observed_moments
from manyvars.methods._shared.checks import require_full_rank, require_numbers, require_rows
from manyvars.methods._shared.columns import correlations, covariance_root, moments, weighted_sums
from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.wording import some
from manyvars.methods.model import Transformer

_ROUNDING = 1e-12  # an eigenvalue of a correlation matrix that is this small is zero
_INVOLVED = 0.5  # a variable's weight in that eigenvalue's vector, as a share of the largest
_FILLED = 100_000  # rows at a time


@dataclass(frozen=True)
class Sample:
    """The number of rows and their moments, with the rows themselves if they are known."""

    n: int
    columns: pd.Index
    root: np.ndarray  # R such that R'R is the covariance matrix, with divisor n - 1
    rows: pd.DataFrame | None = None
    means: np.ndarray | None = None
    estimate: fiml.Estimate | None = None  # if incomplete rows are used

    @classmethod
    def of_rows(cls, x: pd.DataFrame, impute: bool) -> "Sample":
        """Take complete rows, or with `impute` all the values that there are."""
        if not impute:
            require_numbers(x)
            return cls(len(x), x.columns, covariance_root(x), x, moments(x)[0])
        found = fiml.fit(x)
        root = np.linalg.cholesky(found.covariances * found.n / (found.n - 1), upper=True)
        return cls(found.n, x.columns, root, x, found.means.to_numpy(), found)

    @classmethod
    def of_items(cls, x: pd.DataFrame, impute: bool) -> "Sample":
        """The same for a factor model, which needs correlations of full rank."""
        require_rows(x, x.shape[1] + 1, f"a factor analysis of {x.shape[1]} variables")
        sample = cls.of_rows(x, impute)
        require_full_rank(sample.root, x.columns)
        return sample

    @classmethod
    def of_matrix(cls, r: pd.DataFrame, n: int, singular: bool = False) -> "Sample":
        """Take the correlations or covariances of `n` rows, `singular` ones only if allowed."""
        r = pd.DataFrame(r)
        require_numbers(r, varying=False)
        if r.shape[0] != r.shape[1] or (np.diag(r) <= 0).any():
            raise UserError("Give a square correlation matrix, or use `fit` for a table of rows.")
        scaled = correlations(r.to_numpy(float))
        if not np.allclose(scaled, scaled.T):
            raise UserError("The correlation matrix is not symmetric. Fill in both its triangles.")
        values, vectors = np.linalg.eigh(scaled)
        if values[0] < (-_ROUNDING if singular else _ROUNDING):
            weights = pd.Series(np.abs(vectors[:, 0]), r.columns).sort_values(ascending=False)
            involved = weights.index[weights >= _INVOLVED * weights.max()]
            raise UserError(
                "The correlation matrix is not positive definite: its least eigenvalue is "
                f"{values[0]:z.3f}, and rests mostly on {some(involved)}. Look there for a typing "
                "error or a variable that is a sum of others, and leave one out with ",
                Setting("columns"),
                ". If each pair had its own rows, compute the matrix from complete ones.",
                code="not_positive_definite",
                columns=involved,
            )
        if n <= len(r):
            raise UserError(f"Too few rows: n must exceed the number of variables, {len(r)}.")
        return cls(n, r.columns, (vectors * np.sqrt(values.clip(0))).T * np.sqrt(np.diag(r)))

    @cached_property
    def sds(self) -> np.ndarray:
        return np.linalg.norm(self.root, axis=0)

    @cached_property
    def covariances(self) -> pd.DataFrame:
        return pd.DataFrame(self.root.T @ self.root, self.columns, self.columns)

    @cached_property
    def correlations(self) -> pd.DataFrame:
        return correlations(self.covariances)

    @property
    def flags(self) -> list[Flag]:
        return self.estimate.flags if self.estimate else []

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of values in each column."""
        if self.estimate is None:
            return np.full(len(self.columns), self.n)
        return np.diag(self.estimate.together)

    @property
    def missing(self) -> float:
        """The share of the values that the rows used lack."""
        return float(1 - self.counts.mean() / self.n)

    @property
    def incomplete(self) -> bool:
        return self.missing > 0

    @property
    def units(self) -> np.ndarray:
        """The SDs with divisor n. In these units the likeliest covariances are the correlations."""
        return self.sds * np.sqrt(1 - 1 / self.n)

    def row_patterns(self) -> Patterns:
        """A copy of all the rows, centred and in `units`."""
        if self.rows is None or self.means is None:
            raise UserError("This model was fitted to correlations alone, and has no rows.")
        return Patterns.of_rows(self.rows, self.means, self.units)

    @cached_property
    def patterns(self) -> Patterns:
        """What the likelihood needs of those rows: only their moments, if they are complete."""
        if self.incomplete:
            return self.row_patterns()
        return Patterns.of_moments(self.correlations.to_numpy(), self.n)

    @cached_property
    def least_deviance(self) -> float:
        """That of the saturated model, which leaves every mean and covariance free."""
        return self.patterns.expect(np.zeros(len(self.sds)), self.correlations.to_numpy()).deviance

    def misfit(self, mean: np.ndarray, covariances: np.ndarray) -> float:
        """The likelihood-ratio statistic of these standardised moments, per row."""
        return (self.patterns.expect(mean, covariances).deviance - self.least_deviance) / self.n

    @cached_property
    def baseline(self) -> tuple[np.ndarray, np.ndarray]:
        """The standardised means and covariances of the best model with nothing correlated."""
        if self.rows is None or not self.incomplete:
            return np.zeros(len(self.columns)), np.eye(len(self.columns))
        means, sds = observed_moments(self.rows)
        return (means - self.means) / self.units, np.diag((sds / self.units) ** 2)

    def parallel(self, eigenvalues: np.ndarray, seed: int) -> parallel.Parallel:
        """Compare the eigenvalues of the correlations with those of noise."""
        rows = self.rows
        if rows is not None and len(rows) > self.n:
            rows = rows.dropna(how="all")
        return parallel.analyse(eigenvalues, self.n, seed=seed, data=rows)

    def scores(
        self, x: pd.DataFrame, weights: pd.DataFrame, implied: np.ndarray | None = None
    ) -> pd.DataFrame:
        """Weigh the standardised columns of `x`.

        If incomplete rows were fitted, a missing value counts as what the rest of its row
        predicts, by the correlations that the model implies or else by the sample's.
        """
        if self.means is None:
            raise UserError(
                "This model was fitted to correlations alone, so it has no means with which to "
                "score rows. Fit it to the rows themselves.",
                code="no_rows",
            )
        weights = weights / self.sds[:, None]
        if self.estimate is None:
            return weighted_sums(x, self.means, weights)
        r = self.correlations if implied is None else implied
        normal = pd.Series(self.means), pd.DataFrame(r * np.outer(self.sds, self.sds))
        filled = (fiml.fill(x.iloc[rows], *normal) for rows in blocks(len(x), _FILLED))
        return pd.concat([weighted_sums(part, self.means, weights) for part in filled])


@dataclass(frozen=True, kw_only=True)
class SampleModel(Transformer):
    """A model of a `Sample`. If it used incomplete rows, it scores incomplete rows too."""

    sample: Sample = field(repr=False)
    refit: Callable[[pd.DataFrame], Any] | None = field(default=None, repr=False)

    @cached_property
    def complete_cases(self) -> Self | None:
        """If incomplete rows were used, the same model without them, where that can be fitted."""
        if self.refit is None or self.sample.rows is None or not self.sample.incomplete:
            return None
        try:
            return self.refit(self.sample.rows.dropna())
        except UserError:
            return None

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.sample.n

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that new rows must have."""
        return list(self.sample.columns)

    def _usable(self, x: pd.DataFrame) -> np.ndarray:
        if self.sample.estimate is None:
            return super()._usable(x)
        return x.notna().any(axis=1).to_numpy()
