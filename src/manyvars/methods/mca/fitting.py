"""From columns of categories to their map.

prince is not used: it decomposes the whole indicator table, whose size grows with the rows.
"""

from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement
from operator import iadd

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._correspondence import (
    MOST_CATEGORIES,
    ZERO,
    as_categories,
    dimension_names,
    require_dimensions,
    spectrum,
)
from manyvars.methods._shared.checks import require_names, require_rows
from manyvars.methods._shared.rows import blocks
from manyvars.methods.contingency import crossed
from manyvars.methods.mca.flags import flags
from manyvars.methods.mca.model import Categories, Correspondence
from manyvars.methods.signs import orient

_FEW = 6  # with no more categories than this to a column, Z'Z is quickest as a matrix product


def fit(x: pd.DataFrame, *, dimensions: int = 5) -> Correspondence:
    """Run a multiple correspondence analysis.

    Parameters
    ----------
    x : DataFrame
        Two or more complete columns of categories. Whole numbers with few values count as such.
    dimensions : int, default 5
        The most dimensions to keep. Each is signed by the book's rule.

    Returns
    -------
    Correspondence
    """
    if x.shape[1] < 2:
        raise UserError(
            "Correspondence analysis needs at least two columns of categories. Choose more, or "
            "name the columns whose numbers stand for groups with ",
            Setting("categorical"),
            ". Columns of numbers suit pca, and a table of counts suits ca.",
            code="too_few_columns",
        )
    require_dimensions(dimensions)
    require_rows(x, 3, "a correspondence analysis")
    codes, starts, counts = _encode(x)
    n, variables = x.shape
    burt = _burt(codes, starts)
    root = np.sqrt(counts.to_numpy() / n)
    if n < len(counts):
        values, vectors = _axes_by_rows(_indicators(codes, starts), root, dimensions)
    else:
        values, vectors = _axes_by_categories(burt, root, dimensions)
    values = values[: min(n - 1, len(counts) - variables)]
    rank = int(np.count_nonzero(values))
    if rank < 2:
        raise UserError(
            f"Columns '{x.columns[0]}' and '{x.columns[1]}' are collinear: every column splits the "
            "rows into the same two groups, so there is nothing to map. Choose other columns.",
            code="collinear",
            columns=x.columns,
        )
    names = dimension_names(len(values))
    kept = min(dimensions, rank)
    spread = np.sqrt(values[:kept])
    principal = vectors[:, :kept] * np.sqrt(variables) / root[:, None] * spread
    coordinates = orient(pd.DataFrame(principal, counts.index, names[:kept]))

    # Both a row's coordinates and its distance are means over its own categories.
    parts = np.c_[coordinates / spread, 1 / root**2 - 1] / variables
    means = np.zeros((n, kept + 1))
    for column, own in zip(codes, np.split(parts, starts[1:-1]), strict=True):
        means += own.take(column, axis=0)
    model = Correspondence(
        counts,
        coordinates,
        eigenvalues=pd.Series(values, names, name="eigenvalue"),
        individuals=pd.DataFrame(means[:, :kept], x.index, names[:kept]),
        distances=pd.Series(means[:, kept], x.index, name="squared distance"),
    )
    return replace(model, flags=flags(model, burt))


def describe(x: pd.DataFrame, individuals: pd.DataFrame) -> Categories:
    """Place the categories of `x` on a map of its rows, with the v-tests and eta squared.

    Parameters
    ----------
    x : DataFrame
        Complete columns of categories: those that made the map, or supplementary ones.
    individuals : DataFrame
        The coordinates of all the rows that made the map, from `fit` or from prince.

    Returns
    -------
    Categories
    """
    if not x.index.equals(individuals.index):
        raise UserError("The categories and the coordinates must be those of the same rows.")
    codes, _, counts = _encode(x)
    standard = ((individuals - individuals.mean()) / individuals.std(ddof=0)).to_numpy().T
    sums = np.vstack([np.transpose([np.bincount(c, z) for z in standard]) for c in codes])
    coordinates = pd.DataFrame(sums, counts.index, individuals.columns).div(counts, axis=0)
    return Categories(counts, coordinates)


def _encode(x: pd.DataFrame) -> tuple[list[np.ndarray], np.ndarray, pd.Series]:
    """Each column's codes, where its categories start among them all, and the rows in each."""
    require_names(x)
    columns = {name: as_categories(column) for name, column in x.items()}
    # As text, since an index would take False for 0 and True for 1.
    keys = [
        (name, str(level)) for name, one in columns.items() for level in one.categories.tolist()
    ]
    if len(keys) > MOST_CATEGORIES:
        widest = max(columns, key=lambda name: len(columns[name].categories))
        raise UserError(
            f"The columns have {len(keys):,} categories in all, and the limit is "
            f"{MOST_CATEGORIES:,}. Use fewer columns, or merge those of '{widest}'.",
            code="too_many_categories",
            columns=[widest],
        )
    codes = [column.codes for column in columns.values()]
    counts = [np.bincount(column) for column in codes]
    index = pd.MultiIndex.from_tuples(keys, names=["variable", "category"])
    starts = np.cumsum([0, *map(len, counts)])
    return codes, starts, pd.Series(np.concatenate(counts), index, name="rows")


def _indicators(
    codes: list[np.ndarray], starts: np.ndarray, rows: slice = slice(None)
) -> np.ndarray:
    """These rows of the indicator table Z, transposed."""
    sizes = np.diff(starts)
    levels = (np.arange(starts[-1]) - starts[:-1].repeat(sizes)).astype(np.int16)
    answers = np.array([column[rows] for column in codes], np.int16).repeat(sizes, axis=0)
    return (answers == levels[:, None]).astype(np.float32)


def _burt(codes: list[np.ndarray], starts: np.ndarray) -> np.ndarray:
    """Cross-tabulate every column with every other. This is Z'Z, without forming all of Z."""
    sizes, n = np.diff(starts), len(codes[0])
    exact = np.promote_types(np.float32, np.min_scalar_type(n))  # the smallest float that holds n
    if sizes.mean() <= _FEW:
        parts = (_indicators(codes, starts, rows) for rows in blocks(n))
        return reduce(iadd, ((z @ z.T).astype(exact, copy=False) for z in parts))
    burt = np.empty((starts[-1], starts[-1]), exact)
    for i, j in combinations_with_replacement(range(len(codes)), 2):
        block = crossed(codes[i], codes[j], (sizes[i], sizes[j]))
        rows, columns = slice(*starts[i : i + 2]), slice(*starts[j : j + 2])
        burt[rows, columns], burt[columns, rows] = block, block.T
    return burt


def _axes_by_categories(
    burt: np.ndarray, root: np.ndarray, dimensions: int
) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and leading vectors of S'S, where S holds Z's standardised residuals."""
    variables, expected = root @ root, np.outer(root, root)
    n = burt.trace(dtype=float) / variables
    return spectrum((burt / (n * expected) - expected) / variables, dimensions)


def _axes_by_rows(
    indicators: np.ndarray, root: np.ndarray, dimensions: int
) -> tuple[np.ndarray, np.ndarray]:
    """The same from SS', which is the smaller if there are fewer rows than categories."""
    residuals = indicators / root[:, None] - root[:, None]
    residuals /= np.sqrt(indicators.sum(dtype=float))
    values, scores = spectrum(residuals.T @ residuals, dimensions)
    return values, residuals @ scores / np.sqrt(values[: scores.shape[1]].clip(ZERO))
