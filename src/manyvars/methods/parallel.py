"""Horn's parallel analysis: which eigenvalues are larger than those of pure noise?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.methods._factors.patterns import rows_together
from manyvars.methods._shared.rows import blocks
from manyvars.methods.model import SEED

_WORK = 5e8  # a draw costs about rank² × variables steps; all the draws may take this many
_CELLS = 2e8  # likewise, the cells that all the shuffled draws may copy
_BATCH = 2e6  # numbers held at once
_FEWEST_DRAWS, _MOST_DRAWS = 50, 1000
_NOT_NORMAL = 0.1  # skewness or excess kurtosis of a chance correlation that moves the percentile
_ROWS_PER_DRAW = 20  # one shuffle of n rows serves n / 20 draws


@dataclass(frozen=True)
class Parallel:
    """Observed eigenvalues beside those of uncorrelated data, and how many each rule keeps.

    Attributes
    ----------
    table : DataFrame
        By dimension from 1: `observed`, and the `mean` and `percentile_95` of the noise.
    by_mean, by_percentile : int
        How many leading eigenvalues exceed each.
    draws : int
    shuffled : bool
        Whether the noise was the data's own columns, shuffled, and not normal.
    """

    table: pd.DataFrame
    by_mean: int
    by_percentile: int
    draws: int
    shuffled: bool = False


def analyse(
    eigenvalues: ArrayLike,
    n: int,
    draws: int | None = None,
    seed: int = SEED,
    *,
    data: pd.DataFrame | None = None,
) -> Parallel:
    """Compare all the eigenvalues of a correlation matrix of `n` rows with those of noise.

    Each rule keeps the leading eigenvalues until one fails to exceed the mean, or the 95th
    percentile, of its counterpart in uncorrelated data.

    Parameters
    ----------
    eigenvalues : array-like
    n : int
    draws : int, optional
        By default 1,000, falling towards 50 for large tables.
    seed : int
    data : DataFrame, optional
        The rows themselves. Without them the noise is normal, which skewed or rare answers beat
        too often by chance. With them, each column is shuffled instead wherever that matters,
        and the noise allows for missing values.

    Returns
    -------
    Parallel
    """
    observed = np.sort(np.asarray(eigenvalues, float))[::-1]
    variables = round(observed.sum())  # the trace: right even if zero eigenvalues were left off
    if variables < len(observed) or not np.isclose(observed.sum(), variables, rtol=1e-3):
        raise UserError(
            "Parallel analysis needs all the eigenvalues of a correlation matrix, which add up to "
            "the number of variables. Standardise the variables, and keep every component."
        )
    _require_draws(n, _MOST_DRAWS if draws is None else draws)
    affordable = _WORK / (min(n, variables) ** 2 * variables)
    margins = None if data is None else _margins(data)
    if margins is not None:
        affordable = min(affordable, _CELLS / margins.size)
    draws = draws or int(np.clip(affordable, _FEWEST_DRAWS, _MOST_DRAWS))
    rng = np.random.default_rng(seed)
    roots = _normal(n, variables, draws, rng) if margins is None else _shuffled(margins, draws, rng)
    noise = _eigenvalues(roots, None if data is None else _widening(data))[:, : len(observed)]
    table = pd.DataFrame(
        {
            "observed": observed,
            "mean": noise.mean(axis=0),
            "percentile_95": np.percentile(noise, 95, axis=0),
        },
        index=pd.RangeIndex(1, len(observed) + 1, name="dimension"),
    )
    by_mean, by_percentile = (
        int(np.cumprod(observed > table[rule].to_numpy()).sum())
        for rule in ("mean", "percentile_95")
    )
    return Parallel(table, by_mean, by_percentile, draws, shuffled=margins is not None)


def random_eigenvalues(n: int, variables: int, draws: int = 1000, seed: int = SEED) -> np.ndarray:
    """Draw the eigenvalues of the correlations of independent normal columns.

    Parameters
    ----------
    n, variables : int
        The numbers of rows and of columns. The time taken does not depend on `n`.
    draws, seed : int

    Returns
    -------
    ndarray
        A row for each draw, largest first.
    """
    _require_draws(n, draws)
    return _eigenvalues(_normal(n, variables, draws, np.random.default_rng(seed)))


def _require_draws(n: int, draws: int) -> None:
    if n < 3 or draws < 1:
        raise UserError("Parallel analysis needs at least 3 rows and at least 1 draw.")


def _eigenvalues(roots: Iterator[np.ndarray], widening: np.ndarray | None = None) -> np.ndarray:
    """The eigenvalues of correlation matrices that come in batches of roots A, with R = AA'."""
    found = []
    for root in roots:
        variables, length = root.shape[1:]
        if widening is not None:
            products = root @ root.mT * widening
        else:
            products = root.mT @ root if length <= variables else root @ root.mT
        values = np.linalg.eigvalsh(products.astype(float))[:, ::-1]
        found.append(np.pad(values, ((0, 0), (0, variables - values.shape[1]))))
    return np.vstack(found)


def _normal(n: int, variables: int, draws: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Roots of the correlations of normal noise.

    No data are simulated: their sums of squares and products have a Wishart distribution, whose
    triangular root can be drawn directly (Bartlett's decomposition). Unlike `scipy.stats.wishart`,
    that also works with fewer rows than variables.
    """
    rank = min(n - 1, variables)
    diagonal = np.arange(rank)
    step = max(1, int(_BATCH / (variables * rank)))
    for start in range(0, draws, step):
        size = min(step, draws - start)
        root = np.tril(rng.standard_normal((size, variables, rank)), -1)
        root[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n - 1 - diagonal, (size, rank)))
        yield root / np.linalg.norm(root, axis=2, keepdims=True)


def _shuffled(margins: np.ndarray, draws: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Roots of the correlations of columns that are each put in a random order.

    Shuffling is the costly step. A shuffled column that is cut at a random place, like a pack of
    cards, is again in a random order, so one shuffle serves several draws.
    """
    variables, n = margins.shape
    for run in blocks(draws, max(1, n // _ROWS_PER_DRAW)):
        packs = sliding_window_view(np.tile(rng.permuted(margins, axis=1), 2), n, axis=1)
        cuts = rng.integers(n, size=(len(range(draws)[run]), variables))
        for batch in blocks(len(cuts), max(1, int(_BATCH / margins.size))):
            yield packs[np.arange(variables), cuts[batch]]


def _margins(data: pd.DataFrame) -> np.ndarray | None:
    """Each column centred, of length one and sorted; or None if normal noise would do as well.

    The chance correlation of two columns always has variance 1 / (n - 1). But its skewness is
    about the product of theirs over √n, and its excess kurtosis the product of theirs over n.
    With no more rows than columns, shuffling is also the quicker way.
    """
    n, variables = data.shape
    margins = np.empty((variables, n), np.float32)
    shapes = np.empty((variables, 2))
    for part in blocks(variables, max(1, int(_BATCH / n))):
        columns = data.iloc[:, part].to_numpy(float, na_value=np.nan).T
        columns = np.nan_to_num(columns - np.nanmean(columns, axis=1, keepdims=True), copy=False)
        columns /= np.linalg.norm(columns, axis=1, keepdims=True)
        squares = columns**2
        skewness, kurtosis = np.vecdot(squares, columns) * n**0.5, np.vecdot(squares, squares) * n
        margins[part], shapes[part] = columns, np.c_[skewness, kurtosis - 3]
    worst_pair = np.sort(np.abs(shapes), axis=0)[-2:].prod(axis=0) / [n**0.5, n]
    if n > variables and worst_pair.max() < _NOT_NORMAL:
        return None
    # The draws should not depend on the rows' order, nor on the columns' unless `_widening` does.
    margins.sort(axis=1)
    return margins if data.isna().any(axis=None) else margins[np.lexsort(shapes.round(9).T)]


def _widening(data: pd.DataFrame) -> np.ndarray | None:
    """How much wider each chance correlation spreads, for resting on only the rows with both."""
    if not data.isna().any(axis=None):
        return None
    together = np.maximum(rows_together(data), 2)
    widening = np.sqrt((len(data) - 1) / (together - 1))
    np.fill_diagonal(widening, 1)
    return widening
