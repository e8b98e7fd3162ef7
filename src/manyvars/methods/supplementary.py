"""How columns that took no part in an analysis relate to its dimensions or clusters.

Each column is described on the rows in which it has a value. Rows are matched by position.
"""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods.contingency import crossed, simulated_p_value
from manyvars.methods.model import SEED

__all__ = ["by_cluster", "by_dimension", "tests"]

_SMALL_EXPECTED = 5  # with a smaller expected count, the chi-square test is simulated
_TABLES = 9_999  # random tables for that
_MOST_SIMULATED_CELLS = 300
_KEYS = ["variable", "category", "statistic"]


def by_dimension(scores: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """Relate columns to the dimensions of a map.

    Parameters
    ----------
    scores : DataFrame
        The rows' coordinates.
    columns : DataFrame
        Numbers or categories for the same rows. Values may be missing.

    Returns
    -------
    DataFrame
        `variable`, `category`, `statistic`, `n` and a column for each dimension. A number has its
        "correlation". A categorical column has "eta_squared", and each category its "mean" and
        "v_test": the standard errors by which that differs from the mean of rows drawn at random.
    """
    rows, scored = [], scores.notna().all(axis=1).to_numpy()
    for name, column, known in _present(columns, scored):
        values, n = scores.to_numpy(float)[known], len(column)
        centred = values - values.mean(axis=0)
        variances = pd.Series((centred**2).mean(axis=0)).replace(0, np.nan).to_numpy()
        if is_number(column):
            z = ((column - column.mean()) / column.std(ddof=0)).to_numpy()
            rows.append([name, "", "correlation", n, *(z @ centred / n / np.sqrt(variances))])
            continue
        groups = pd.DataFrame(centred).groupby(column.cat.codes.to_numpy())
        means, sizes = groups.mean().to_numpy(), groups.size().to_numpy()
        rows.append([name, "", "eta_squared", n, *(sizes @ means**2 / n / variances)])
        for level, mean, size in zip(column.cat.categories, means, sizes, strict=True):
            error = np.sqrt(variances / size * (n - size) / (n - 1))
            rows.append([name, str(level), "mean", size, *(mean + values.mean(axis=0))])
            rows.append([name, str(level), "v_test", size, *(mean / error)])
    return pd.DataFrame(rows, columns=[*_KEYS, "n", *scores.columns])


def by_cluster(clusters: pd.Series, columns: pd.DataFrame) -> pd.DataFrame:
    """Describe each cluster by other columns.

    Parameters
    ----------
    clusters : Series
        Each row's cluster.
    columns : DataFrame
        Numbers or categories for the same rows. Values may be missing.

    Returns
    -------
    DataFrame
        `variable`, `category`, `statistic`, then `cluster_1`, ... and `all`. A number has its "n",
        "mean" and "sd". Each category has its "count", and its "share" of the cluster.
    """
    labels, rows = np.unique(clusters), []
    for name, column, known in _present(columns):
        own = clusters.to_numpy()[known]
        if is_number(column):
            table = column.groupby(own).agg(["size", "mean", "std"]).reindex(labels)
            rows.append([name, "", "n", *table["size"].fillna(0), len(column)])
            rows.append([name, "", "mean", *table["mean"], column.mean()])
            rows.append([name, "", "sd", *table["std"], column.std()])
            continue
        counts = pd.DataFrame(_counts(column, own, labels), column.cat.categories)
        counts["all"] = counts.sum(axis=1)
        for statistic, table in (("count", counts), ("share", counts / counts.sum())):
            rows += [[name, str(level), statistic, *row] for level, *row in table.itertuples()]
    return pd.DataFrame(rows, columns=[*_KEYS, *(f"cluster_{j}" for j in labels), "all"])


def tests(clusters: pd.Series, columns: pd.DataFrame) -> pd.DataFrame:
    """Measure and test how far clusters differ on columns that did not shape them.

    Parameters
    ----------
    clusters, columns
        As for `by_cluster`.

    Returns
    -------
    DataFrame
        By `variable`: `n`, the `measure` and its `value`, and the `test` with its `statistic`, `df`
        and `p_value`. Numbers get eta squared and the Kruskal-Wallis test. Categories get Cramér's
        V, the chi-square test and the `adjusted_rand` index.
    """
    rows = []
    for name, column, known in _present(columns):
        own = clusters.to_numpy()[known]
        if len(labels := np.unique(own)) > 1:
            found = (
                _of_number(column, own) if is_number(column) else _of_counts(column, own, labels)
            )
            rows.append({"variable": name, "n": len(column), **found})
    names = ["variable", "n", "measure", "value", "test", "statistic", "df", "p_value"]
    return pd.DataFrame(rows, columns=[*names, "adjusted_rand"])


def _present(
    columns: pd.DataFrame, usable: np.ndarray | bool = True
) -> Iterator[tuple[Hashable, pd.Series, np.ndarray]]:
    """Each column that varies: its name, its values, and the rows that have one."""
    for name, column in columns.items():
        known = column.notna().to_numpy() & usable
        values = column[known]
        if len(values) and (values != values.iloc[0]).any():
            yield name, values.astype(float) if is_number(values) else categories(values), known


def _counts(column: pd.Series, clusters: np.ndarray, labels: np.ndarray) -> np.ndarray:
    shape = len(column.cat.categories), len(labels)
    return crossed(column.cat.codes.to_numpy(), labels.searchsorted(clusters), shape)


def _of_number(column: pd.Series, clusters: np.ndarray) -> dict[str, object]:
    def eta_squared(values: pd.Series) -> float:
        return values.groupby(clusters).transform("mean").var() / values.var()

    statistic, df = (len(column) - 1) * eta_squared(column.rank()), len(np.unique(clusters)) - 1
    return {
        "measure": "eta squared",
        "value": eta_squared(column),
        "test": "Kruskal-Wallis",
        "statistic": statistic,
        "df": df,
        "p_value": chdtrc(df, statistic),
    }


def _of_counts(column: pd.Series, clusters: np.ndarray, labels: np.ndarray) -> dict[str, object]:
    counts, n = _counts(column, clusters, labels), len(column)
    expected, df = np.outer(counts.sum(1), counts.sum(0)) / n, counts[1:, 1:].size
    statistic = ((counts - expected) ** 2 / expected).sum()
    simulated = expected.min() < _SMALL_EXPECTED and counts.size <= _MOST_SIMULATED_CELLS
    p = simulated_p_value(counts, statistic, _TABLES, SEED) if simulated else chdtrc(df, statistic)
    # The shares of all pairs of rows that share a cell, a category and a cluster.
    both, first, second = (
        (sizes / n * (sizes - 1) / (n - 1)).sum()
        for sizes in (counts, counts.sum(1), counts.sum(0))
    )
    return {
        "measure": "Cramér's V",
        "value": np.sqrt(statistic / n / (min(counts.shape) - 1)),
        "test": "chi-square, simulated" if simulated else "chi-square",
        "statistic": statistic,
        "df": df,
        "p_value": p,
        "adjusted_rand": (both - first * second) / ((first + second) / 2 - first * second or 1),
    }
