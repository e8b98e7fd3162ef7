"""Which columns and which groups differ, with allowance for the number of comparisons."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import squared_lengths
from manyvars.methods.manova.criteria import f_table, hotelling, johansen, krishnamoorthy_yu

LEVEL = 0.05  # the chance of any false finding in one family of comparisons
MOST_PAIRED = 20  # groups
_CELLS = 2**16  # in the covariance matrices of the tests that are made at once


@dataclass(frozen=True)
class Groups:
    """Each group's size, means and sums of squares and products, and LDA's pooled `sphere`."""

    counts: np.ndarray
    means: pd.DataFrame
    products: np.ndarray
    sphere: np.ndarray

    @property
    def df(self) -> int:
        """The degrees of freedom within groups."""
        return int((self.counts - 1).sum())

    @property
    def covariances(self) -> np.ndarray:
        """Each group's own matrix, which is missing for a group of one row."""
        return self.products / np.where(self.counts > 1, self.counts - 1, np.nan)[:, None, None]

    @property
    def variances(self) -> np.ndarray:
        """By group and column."""
        return np.einsum("gii->gi", self.covariances)

    @property
    def pooled(self) -> np.ndarray:
        """Each column's variance within groups."""
        return np.einsum("gii->i", self.products) / self.df

    @property
    def effects(self) -> np.ndarray:
        """The group means less the mean of all rows."""
        means = self.means.to_numpy()
        return means - self.counts @ means / self.counts.sum()

    @property
    def pairs(self) -> np.ndarray:
        """Two rows, with the positions of the earlier and the later group of each pair."""
        g = len(self.counts)
        return np.array(np.triu_indices(g if g <= MOST_PAIRED else 0, 1))

    def unpooled_tests(self, sets: np.ndarray) -> pd.DataFrame:
        """Johansen's test of each row's groups, in pooled SDs so that units cost no digits."""
        sd = np.sqrt(self.pooled)
        effects, covariances = self.effects / sd, self.covariances / np.outer(sd, sd)
        batches = (sets[some] for some in blocks(len(sets), 1 + _CELLS // len(sd) ** 2))
        return pd.concat(johansen(effects[b], covariances[b], self.counts[b]) for b in batches)


def anovas(groups: Groups, welch: bool) -> pd.DataFrame:
    """An analysis of variance of each column: the usual one, or Welch's."""
    between, q = groups.counts @ groups.effects**2, len(groups.counts) - 1
    if welch:
        own = groups.variances.T[..., None, None]
        table = johansen(groups.effects.T[..., None], own, groups.counts).drop(columns="value")
    else:
        table = f_table(between / q / groups.pooled, q, groups.df)
    eta_squared = between / (between + groups.pooled * groups.df)
    table = table.assign(p_holm=holm(table["p_value"].to_numpy()), eta_squared=eta_squared)
    return table.set_axis(groups.means.columns.rename("variable"))


def pair_tests(groups: Groups, welch: bool) -> pd.DataFrame:
    """For each pair: Mahalanobis's distance, and Hotelling's T², pooled or not."""
    (first, second), p, df = groups.pairs, groups.means.shape[1], groups.df
    squares = squared_lengths((groups.effects[second] - groups.effects[first]) @ groups.sphere)
    if welch and len(first):
        table = krishnamoorthy_yu(groups.unpooled_tests(groups.pairs.T))
    else:
        table = hotelling(squares / (1 / groups.counts[first] + 1 / groups.counts[second]), p, df)
    table.insert(0, "distance", np.sqrt(squares))
    names = groups.means.index
    index = pd.MultiIndex.from_arrays([names[second], names[first]], names=["group", "minus"])
    return table.assign(p_holm=holm(table["p_value"].to_numpy())).set_axis(index)


def differences(groups: Groups, welch: bool) -> pd.DataFrame:
    """Every pair's difference in every column, with Bonferroni's simultaneous intervals."""
    (first, second), counts = groups.pairs, groups.counts[:, None]
    estimate = groups.effects[second] - groups.effects[first]
    squares = (groups.variances if welch else groups.pooled) / counts
    variance, df = squares[first] + squares[second], groups.df
    if welch:
        terms = squares**2 / (counts - 1)
        df = variance**2 / (terms[first] + terms[second])
    margin = np.sqrt(variance) * stdtrit(df, 1 - LEVEL / 2 / max(estimate.size, 1))
    columns = {
        "estimate": estimate,
        "std_error": np.sqrt(variance),
        "conf_low": estimate - margin,
        "conf_high": estimate + margin,
        "cohens_d": estimate / np.sqrt(groups.pooled),
    }
    names, p = groups.means.index, groups.means.shape[1]
    levels = [
        groups.means.columns.repeat(len(first)),
        *(names[np.tile(k, p)] for k in (second, first)),
    ]
    index = pd.MultiIndex.from_arrays(levels, names=["variable", "group", "minus"])
    return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()}, index)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. statsmodels has them too, but takes a second to import."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
