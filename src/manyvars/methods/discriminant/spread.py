"""How normal classes differ: the directions in which their means spread, and the usual tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.errors import UserError
from manyvars.methods._shared.columns import weighted_sums
from manyvars.methods._shared.sphering import inverse, squared_lengths
from manyvars.methods.discriminant.normal import Rule
from manyvars.methods.signs import orient

_NO_SPREAD = 1e-10  # of the class means, in SDs within classes
_NEGLIGIBLE = 1e-4  # an axis's spread, relative to the first's: MASS's tolerance


@dataclass(frozen=True)
class Axes:
    """The linear discriminants, whose scores have a pooled SD of 1 within classes.

    Attributes
    ----------
    raw, scaling, standardised : DataFrame
        The coefficients of the columns: in their own units, divided by their SD over all rows,
        and divided by their pooled SD within classes.
    structure : DataFrame
        The pooled correlations, within classes, of the columns with the scores.
    functions : DataFrame
        Each discriminant's share of the separation, and Wilks's test of it and those after it.
    centre : ndarray
        The point whose scores are 0.
    inflation : Series
        Each column's variance inflation factor within classes.
    """

    raw: pd.DataFrame
    scaling: pd.DataFrame
    standardised: pd.DataFrame
    structure: pd.DataFrame
    functions: pd.DataFrame
    centre: np.ndarray
    inflation: pd.Series

    def scores(self, x: pd.DataFrame) -> pd.DataFrame:
        """The scores of rows that have the same columns, in the same order."""
        return weighted_sums(x, self.centre, self.raw)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The result tables that describe the discriminants."""
        return {
            "standardised": self.standardised.reset_index(names="variable"),
            "structure": self.structure.reset_index(names="variable"),
            "functions": self.functions.reset_index(names="function"),
        }


def axes_of(linear: Rule, counts: np.ndarray) -> Axes:
    """The axes along which the class means, weighted by their priors, spread the most."""
    spread = _spread_of_means(linear, linear.priors.to_numpy())
    _, singular, rotation = np.linalg.svd(spread, full_matrices=False)
    if singular[0] < _NO_SPREAD:
        raise UserError(
            "The classes have identical means in every column, so no discriminant separates them. "
            "Choose other columns.",
            code="identical_means",
        )
    kept = singular > _NEGLIGIBLE * singular[0]
    sphere, means, n = linear.spheres[0], linear.means.to_numpy(), counts.sum()
    root = inverse(sphere)
    within = squared_lengths(root.T)
    between = counts @ (means - counts @ means / n) ** 2
    total_sd = np.sqrt(((n - len(counts)) * within + between) / (n - 1))[:, None]
    scaling = labelled(total_sd * (sphere @ rotation[kept].T), linear.means.columns)
    raw, within_sd = scaling / total_sd, np.sqrt(within)[:, None]
    structure = root.T @ (root @ raw.to_numpy()) / within_sd
    shares = pd.Series(singular[kept] ** 2 / (singular[kept] ** 2).sum(), scaling.columns)
    return Axes(
        raw=raw,
        scaling=scaling,
        standardised=raw * within_sd,
        structure=pd.DataFrame(structure, raw.index, raw.columns),
        functions=_wilks(linear, counts, shares),
        centre=linear.priors.to_numpy() @ means,
        inflation=pd.Series(squared_lengths(sphere) * within, raw.index),
    )


def labelled(weights: np.ndarray, columns: pd.Index) -> pd.DataFrame:
    """Name the discriminants LD1, LD2 and so on, and sign them by the book's rule."""
    return orient(pd.DataFrame(weights, columns, [f"LD{j + 1}" for j in range(weights.shape[1])]))


def eigenvalues(linear: Rule, counts: np.ndarray) -> np.ndarray:
    """Those of W⁻¹B: each discriminant's sum of squares between classes, over that within."""
    n, (g, p) = counts.sum(), linear.means.shape
    singular = np.linalg.svd(_spread_of_means(linear, counts / n), compute_uv=False)
    return singular[: min(p, g - 1)] ** 2 * n / (n - g)


def box_m(linear: Rule, quadratic: Rule, counts: np.ndarray) -> pd.Series:
    """Box's test that the classes have one covariance matrix."""
    g, p = linear.means.shape
    each = counts - 1
    m = each @ (2 * (quadratic.log_heights - linear.log_heights))
    correction = (
        ((1 / each).sum() - 1 / each.sum()) * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (g - 1))
    )
    chi_square, df = max(m * (1 - correction), 0), (g - 1) * p * (p + 1) / 2
    return pd.Series({"chi_square": chi_square, "df": df, "p_value": chdtrc(df, chi_square)})


def _spread_of_means(linear: Rule, weights: np.ndarray) -> np.ndarray:
    """The weighted class means about their centre, where the pooled covariance is the identity."""
    means = linear.means.to_numpy()
    return np.sqrt(weights)[:, None] * (means - weights @ means) @ linear.spheres[0]


def _wilks(linear: Rule, counts: np.ndarray, shares: pd.Series) -> pd.DataFrame:
    """Bartlett's test that no separation is left from each discriminant on. Priors play no part."""
    n, (g, p), before = counts.sum(), linear.means.shape, np.arange(len(shares))
    ratios = eigenvalues(linear, counts)
    minus_log = np.log1p(ratios)[::-1].cumsum()[::-1][before]
    chi_square, df = (n - 1 - (p + g) / 2) * minus_log, (p - before) * (g - 1 - before)
    columns = {
        "proportion": shares,
        "canonical_correlation": np.sqrt(ratios / (1 + ratios))[before],
        "wilks_lambda": np.exp(-minus_log),
        "chi_square": chi_square,
        "df": df,
        "p_value": chdtrc(df, chi_square),
    }
    return pd.DataFrame(columns)
