"""How far rows depart from a multivariate normal: outliers, skewed columns, Mardia's tests."""

from collections.abc import Hashable
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.special import betainccinv, chdtrc, ndtr

from manyvars.messages import Flag, Part, Setting
from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import squared_lengths
from manyvars.methods._shared.wording import some

FAR_CHANCE = 0.01  # that normal data hold any row which is called an outlier
MOST_LOGGED = 20  # columns in the advice to take logarithms
SKEWED = 2  # a column's skewness, in size, from which it is flagged
LONG_TAIL = 1  # the skewness from which a logarithm would help a column
_MOST_TAILS = 12  # columns
ENOUGH_ROWS = 100  # for tests of means and correlations to bear such a column
_MOST_PRODUCTS = 3e9  # that Mardia's skewness may cost; beyond this it is missing
_TEST = ["value", "expected", "statistic", "df", "p_value"]


def mardia(sphered: np.ndarray) -> pd.DataFrame:
    """Test multivariate skewness and kurtosis, with Mardia's (1974) small-sample moments.

    Parameters
    ----------
    sphered : ndarray
        Centred rows, turned so that their columns are uncorrelated and equal in variance.

    Returns
    -------
    DataFrame
        For `skewness` and `kurtosis`: the `value`, that `expected` of normal data, the
        `statistic` (chi-square and z), `df` and `p_value`.
    """
    n, p = sphered.shape
    squares = squared_lengths(sphered)
    value = _sum_of_cubed_products(sphered) / (squares.mean() / p) ** 3 / n**2
    df = p * (p + 1) * (p + 2) / 6
    factor = (p + 1) * (n + 1) * (n + 3) / (6 * max((n + 1) * (p + 1) - 6, 1))
    skewness = [value, df / factor, factor * value, df, chdtrc(df, factor * value)]
    return pd.DataFrame([skewness, kurtosis(squares, p).tolist()], ["skewness", "kurtosis"], _TEST)


def kurtosis(squares: np.ndarray, p: int) -> pd.Series:
    """Test multivariate kurtosis alone.

    Parameters
    ----------
    squares : ndarray
        Each row's squared Mahalanobis distance, on any one scale.
    p : int
        The number of columns.

    Returns
    -------
    Series
        That row of `mardia`.
    """
    n = len(squares)
    value, mean = np.mean(squares**2) / (squares.mean() / p) ** 2, p * (p + 2) * (n - 1) / (n + 1)
    spread = 8 * p * (p + 2) * (n - 3) * (n - p - 1) * (n - p + 1) / (n + 1) ** 2
    z = (value - mean) / np.sqrt(spread / (n + 3) / (n + 5)) if spread > 0 else np.nan
    return pd.Series([value, mean, z, np.nan, 2 * ndtr(-abs(z))], _TEST)


def outliers(distances: pd.Series, p: int, sizes: np.ndarray | int, groups: int = 1) -> pd.Series:
    """Find the rows so far out that normal data would hold one in only 1 data set of 100.

    Parameters
    ----------
    distances : Series
        Each row's Mahalanobis distance from the mean of its group, by the pooled covariance.
    p : int
        The number of columns.
    sizes : ndarray or int
        The size of each row's group.
    groups : int, default 1
        The number of groups.

    Returns
    -------
    Series
        The distances of those rows, the farthest first.
    """
    # A row pulls the estimates towards itself, so its distance follows a beta, not a chi-square.
    df = len(distances) - groups
    most = df * (np.maximum(sizes, 2) - 1) / np.maximum(sizes, 2)
    share = betainccinv(p / 2, (df - p) / 2, FAR_CHANCE / len(distances))
    return distances[distances**2 > most * share].sort_values(ascending=False)


def outlier_flags(far: pd.Series, centre: str) -> list[Flag]:
    """Name the farthest of the rows from `outliers`, which lie far from `centre`."""
    if far.empty:
        return []
    rows = "row lies" if len(far) == 1 else "rows lie"
    text = (
        f"{len(far):,} {rows} much farther from {centre} than normal data would (farthest: "
        f"{some(far.index[:3])}). Look for errors, missing-value codes or skewed columns. To see "
        "whether the result depends on the farthest, repeat it with "
    )
    return [Flag("outliers", text, Setting("drop_rows", [str(i) for i in far.index[:3]]), ".")]


def shape_flags(x: pd.DataFrame, deviations: np.ndarray, consequence: str) -> list[Flag]:
    """Flag the columns that have two values, or whose `deviations` are strongly skewed."""
    values = x.to_numpy(float)
    low, high = values.min(axis=0), values.max(axis=0)
    binary = ((values == low) | (values == high)).all(axis=0)
    second = np.einsum("ij,ij->j", deviations, deviations) / len(x)
    skewness = np.einsum("ij,ij,ij->j", deviations, deviations, deviations) / len(x) / second**1.5
    skewed = (np.abs(skewness) > SKEWED) & ~binary
    flags = []
    if binary.any():
        text = f"A column with two values cannot be normal ({some(x.columns[binary])}). "
        flags.append(Flag("two_values", text + consequence, columns=x.columns[binary]))
    if skewed.any():
        text = f"Skewness is over {SKEWED} in size in {some(x.columns[skewed])}. {consequence}"
        cure = _logarithm(list(x.columns[skewed & (low > 0) & (skewness > 0)]))
        flags.append(Flag("skewed", text, *cure, columns=x.columns[skewed]))
    return flags


def long_tailed(x: pd.DataFrame) -> list[str]:
    """Name the positive columns with a long right tail, or the most skewed if they are many."""
    numbers = x.select_dtypes("number")
    skews = numbers.loc[:, numbers.min() > 0].skew().astype(float)
    return list(skews[skews > LONG_TAIL].nlargest(_MOST_TAILS).index)


def consequence(rows: int, where: str) -> str:
    """What a column that is not normal does to tests, with this many rows `where`."""
    if rows < ENOUGH_ROWS:
        return f"With only {rows} rows in {where}, the p-values are rough."
    return f"With {rows:,} rows in {where}, that should do the p-values little harm."


def _logarithm(positive: list[Hashable]) -> list[Part]:
    if not positive:
        return []
    text = f" A logarithm may suit {some(positive)}, whose values are all positive: "
    return [text, Setting("log", list(map(str, positive[:MOST_LOGGED]))), "."]


def _sum_of_cubed_products(z: np.ndarray) -> float:
    """The sum of (z_i'z_j)^3 over all pairs of rows, by whichever way is shorter."""
    n, p = z.shape
    if min(n * n * p, n * p**3) > _MOST_PRODUCTS:
        return np.nan
    if 2 * n < p * p:  # each pair of blocks of rows once, counted twice if they differ
        pairs = combinations_with_replacement(blocks(n, 256), 2)
        products = ((z[a] @ z[b].T, 1 if a == b else 2) for a, b in pairs)
        return float(sum(times * np.vdot(block * block, block) for block, times in products))
    # It is also the sum of the squares of all third moments. These are symmetric, so only those
    # (j, a, b) with j first are found, and counted once for each place that j could take.
    moments = [np.zeros((p - j, p - j)) for j in range(p)]
    for rows in blocks(n, 2048):
        columns = np.ascontiguousarray(z[rows].T)
        for j, total in enumerate(moments):
            total += (columns[j:] * columns[j]) @ columns[j:].T
    return float(
        sum(m[0, 0] ** 2 + 3 * (m[0, 1:] ** 2).sum() + 3 * (m[1:, 1:] ** 2).sum() for m in moments)
    )
