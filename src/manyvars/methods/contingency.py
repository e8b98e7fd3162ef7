"""Two-way tables of counts: making one, and testing its independence by simulation."""

import numpy as np

_ROUNDING = 1e-7  # a table that ties with the observed one may differ from it by this, relatively


def crossed(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Count the cases in each pair of categories, which are numbered from 0."""
    cells = rows.astype(np.intp) * shape[1] + columns
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def simulated_p_value(counts: np.ndarray, statistic: float, tables: int, seed: int) -> float:
    """The p-value of Pearson's `statistic` among random tables with the same totals."""
    from scipy.stats import random_table  # slow to import, and seldom needed

    # Sorted, so that the order of the table does not change the draws.
    rows, columns = (np.sort(counts.sum(axis=axis)).astype(int) for axis in (1, 0))
    drawn = random_table(rows, columns).rvs(tables, random_state=np.random.default_rng(seed))
    expected = np.outer(rows, columns) / rows.sum()
    chance = ((drawn - expected) ** 2 / expected).sum(axis=(1, 2))
    return (1 + int((chance >= statistic * (1 - _ROUNDING)).sum())) / (1 + tables)
