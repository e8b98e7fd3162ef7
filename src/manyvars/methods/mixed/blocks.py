"""Matrices that are block diagonal, perhaps only after their rows are put in another order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, lapack
from scipy.sparse.csgraph import connected_components

from manyvars.errors import UserError
from manyvars.methods._shared.rows import blocks

Matrix = Any  # a NumPy array or a SciPy sparse array: both have @, * and slices

MOST_LINKED = 4000  # random effects in one block, not counting those of the largest grouping
_SMALL = 20_000  # a matrix with no more cells than this is quicker to handle as an array
_CELLS = 4_000_000  # in a product that is held at one time


class Blocks:
    """How the effects of all groupings but the first fall into sets that share no rows.

    `groupings` gives each row's group and the number of effects in a group, for every grouping.
    """

    def __init__(self, groupings: Sequence[tuple[np.ndarray, int]]) -> None:
        labels = _components(groupings) if len(groupings) > 1 else np.empty(0, int)
        sizes = np.bincount(labels)[labels]
        if sizes.max(initial=0) > MOST_LINKED:
            raise UserError(
                f"The groupings link {sizes.max():,} random effects, beside those of the largest "
                f"grouping, and the limit is {MOST_LINKED:,}. Leave out a random slope or a "
                "grouping, or analyse a sample of the groups.",
                code="too_many_effects",
            )
        self.dense = len(labels) ** 2 <= max(_SMALL, 2 * sizes.sum())
        order = np.argsort(labels, kind="stable")
        self._members = [order[sizes[order] == s].reshape(-1, s) for s in np.unique(sizes)]

    def store(self, matrix: sparse.sparray) -> Matrix:
        """A cross-product in the form that is quickest to compute with."""
        cells = matrix.shape[0] * matrix.shape[1]
        full = cells <= max(_SMALL, 4 * matrix.nnz)
        return matrix.toarray() if self.dense and full else matrix.tocsr()

    def invert(self, matrix: Matrix) -> tuple[Matrix, float]:
        """The inverse and the log determinant of `matrix` + I."""
        if self.dense:
            square = matrix.toarray() if sparse.issparse(matrix) else matrix
            square[np.diag_indices_from(square)] += 1
            root = cholesky(square.T, lower=True, overwrite_a=True, check_finite=False)
            half = lapack.dpotri(root, lower=True)[0]
            return half.T + np.tril(half, -1), 2 * float(np.log(np.diag(root)).sum())
        matrix, entries, log_determinant = matrix.tocsr(), [], 0.0
        for members in self._members:  # all the blocks of one size at once
            size = members.shape[1]
            rows, columns = np.repeat(members, size), np.tile(members, size).ravel()
            squares = matrix[rows, columns].reshape(-1, size, size) + np.eye(size)
            log_determinant += np.linalg.slogdet(squares)[1].sum()
            entries.append((np.linalg.inv(squares).ravel(), rows, columns))
        values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        return sparse.csr_array((values, (rows, columns)), shape=matrix.shape), log_determinant


def diagonal(squares: np.ndarray) -> sparse.csr_array:
    """The matrix with these square blocks down its diagonal."""
    groups, k, _ = squares.shape
    layout = (np.ascontiguousarray(squares), np.arange(groups), np.arange(groups + 1))
    return sparse.bsr_array(layout, shape=(groups * k, groups * k)).tocsr()


def inner(a: Matrix, b: Matrix) -> float:
    """The sum of the products of their entries."""
    if sparse.issparse(a) and not sparse.issparse(b):
        a = a.tocoo(copy=False)  # SciPy's own product would sort the entries
        return a.data @ b[a.coords]
    return (a * b).sum()


def quadratic(rows: Matrix, middle: Matrix) -> np.ndarray:
    """The diagonal of `rows @ middle @ rows.T`, without forming that product."""
    runs = blocks(rows.shape[0], 2**17 if sparse.issparse(middle) else _CELLS // len(middle))
    middle = middle if sparse.issparse(middle) else np.ascontiguousarray(middle)
    return np.concatenate([(rows[run] * (rows[run] @ middle)).sum(axis=1) for run in runs])


def _components(groupings: Sequence[tuple[np.ndarray, int]]) -> np.ndarray:
    """Label each effect of the later groupings. Groups that share a row get the same label."""
    starts = np.cumsum([0, *(int(codes.max()) + 1 for codes, _ in groupings)])
    nodes = [codes + start for (codes, _), start in zip(groupings, starts, strict=False)]
    ends = np.tile(nodes[0], len(nodes) - 1), np.concatenate(nodes[1:])
    links = sparse.coo_array((np.ones(len(ends[0])), ends), shape=(starts[-1], starts[-1]))
    labels = np.split(connected_components(links, directed=False)[1], starts[1:-1])
    return np.concatenate(
        [np.repeat(x, k) for x, (_, k) in zip(labels, groupings, strict=True)][1:]
    )
