"""The multivariate tests, and their approximations by F."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import fdtrc

from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import squared_lengths

SHUFFLES = 1999
MOST_SHUFFLED = 50_000  # rows times columns; in a larger table the approximation by F is good
_AT_ONCE = 50  # shuffles


def f_table(f: ArrayLike, df1: ArrayLike, df2: ArrayLike, **before: ArrayLike) -> pd.DataFrame:
    """A row for each F statistic, with its degrees of freedom and p-value, after `before`."""
    columns = before | {"f": f, "df1": df1, "df2": df2, "p_value": fdtrc(df1, df2, f)}
    values = np.column_stack(np.broadcast_arrays(*columns.values()))
    return pd.DataFrame(values, columns=list(columns))


def criteria(roots: np.ndarray, p: int, q: int, df: int) -> pd.DataFrame:
    """The four tests as in R's `summary.manova`, from the eigenvalues of W⁻¹B.

    There are `p` columns, and `q` and `df` degrees of freedom in B and W.
    """
    s, b = min(p, q), max(p, q)
    pillai, lawley, roy = (roots / (1 + roots)).sum(), roots.sum(), roots.max()
    df1 = np.array([s * b, s * b, b])
    df2 = np.array([s * (df - p + s), s * (df - p - 1) + 2, df - b + q])
    ratios = [pillai / (1 / (1 + roots)).sum(), lawley / s, roy]
    f = np.where(df2 > 0, ratios * df2 / df1, np.nan)
    table = f_table(f, df1, df2, value=[pillai, lawley, roy])
    rows = np.insert(table.to_numpy(), 1, wilks(roots, p, q, df).iloc[0], axis=0)
    names = pd.Index(["pillai", "wilks", "hotelling_lawley", "roy"], name="test")
    return pd.DataFrame(rows, names, table.columns)


def wilks(roots: np.ndarray, p: int, q: int, df: int) -> pd.DataFrame:
    """Wilks's lambda for each eigenvalue together with all later ones, and Rao's F for it."""
    minus_log = np.log1p(roots)[::-1].cumsum()[::-1]
    a, b = p - np.arange(len(roots)), q - np.arange(len(roots))
    power = np.sqrt(np.maximum((a * b) ** 2 - 4, 1) / np.maximum(a**2 + b**2 - 5, 1))
    df2 = (df - (p - q + 1) / 2) * power - a * b / 2 + 1
    f = np.expm1(minus_log / power) * df2 / (a * b)
    return f_table(f, a * b, df2, wilks=np.exp(-minus_log))


def johansen(means: np.ndarray, covariances: np.ndarray, counts: np.ndarray) -> pd.DataFrame:
    """Johansen's test of equal means, which lets each group have its own covariance matrix.

    The axes are test, group and column; `counts` may lack the first. For one column it is Welch's
    analysis of variance.
    """
    g, p = means.shape[1:]
    weights = np.linalg.inv(covariances) * counts[..., None, None]
    shares = np.linalg.inv(weights.sum(axis=1, keepdims=True)) @ weights
    means = (means - means[:, :1])[..., None]
    gaps = means - (shares @ means).sum(axis=1, keepdims=True)
    value = (gaps * (weights @ gaps)).sum(axis=(1, 2, 3))
    rest = np.eye(p) - shares
    traces = np.einsum("tgii->tg", rest) ** 2 + np.einsum("tgij,tgji->tg", rest, rest)
    a, df1 = (traces / (counts - 1)).sum(axis=1) / 2, p * (g - 1)
    f = value / (df1 + 2 * a - 6 * a / (df1 + 2))
    return f_table(f, df1, df1 * (df1 + 2) / (3 * a), value=value)


def hotelling(t_squared: np.ndarray, p: int, df: ArrayLike) -> pd.DataFrame:
    """Refer T² of `p` columns, whose covariance matrix has `df` degrees of freedom, to F."""
    df2 = np.subtract(df, p - 1)
    return f_table(t_squared * df2 / df / p, p, df2, t_squared=t_squared)


def krishnamoorthy_yu(tests: pd.DataFrame) -> pd.DataFrame:
    """Refer Johansen's statistics of two groups to an F that keeps its level in small samples."""
    p = int(tests["df1"].iloc[0])
    df = 1.5 * tests["df2"].to_numpy() * (p + 1) / (p + 2)  # like Welch's, from the same traces
    return hotelling(tests["value"].to_numpy(), p, df)


def permutation_p(values: np.ndarray, codes: np.ndarray, seed: int) -> float:
    """The share of random regroupings, the real one included, with as large a Pillai's trace."""
    if values.size > MOST_SHUFFLED:
        return np.nan
    # In this basis the trace is the sum over groups of |sum of rows|² / size.
    basis = np.linalg.qr(values - values.mean(axis=0))[0]
    counts = np.bincount(codes)
    observed = sum((basis[codes == c].sum(axis=0) ** 2).sum() / n for c, n in enumerate(counts))
    # Rows and groups are put in an order of their own, so that the given one has no say.
    basis, sizes = basis[np.argsort(squared_lengths(basis))], np.sort(counts)
    rng, traces = np.random.default_rng(seed), np.empty(SHUFFLES)
    for batch in blocks(SHUFFLES, _AT_ONCE):
        shuffles = len(traces[batch])
        members = np.concatenate([rng.permutation(len(basis)) for _ in range(shuffles)])
        layout = np.ones(len(members)), members, np.r_[0, np.tile(sizes, shuffles).cumsum()]
        sums = sparse.csr_array(layout) @ basis  # a row for each group of each shuffle
        traces[batch] = squared_lengths(sums).reshape(shuffles, -1) @ (1 / sizes)
    return (1 + np.count_nonzero(traces >= observed * (1 - 1e-9))) / (SHUFFLES + 1)
