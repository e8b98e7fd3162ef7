"""A design matrix in a form that is safe to fit, whatever the units of its columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import qr, solve_triangular

from manyvars.errors import UserError
from manyvars.methods._shared.checks import require_full_rank, require_rows
from manyvars.methods._shared.rows import blocks
from manyvars.methods.design.matrix import Design, Part


@dataclass(frozen=True)
class Basis:
    """The standardised design matrix `(matrix - centre) / scale`, held as `q @ triangle`.

    Attributes
    ----------
    design : Design
    q : ndarray
        Orthonormal columns that span the matrix.
    triangle : ndarray
    centre, scale : ndarray
        Each column's mean and SD. The intercept is left as it is, and without one nothing is
        centred.
    """

    design: Design
    q: np.ndarray
    triangle: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    @cached_property
    def inverse(self) -> np.ndarray:
        """The matrix that turns coefficients of `q` into those of the standardised columns."""
        return solve_triangular(self.triangle, np.eye(len(self.triangle)))

    @cached_property
    def to_terms(self) -> np.ndarray:
        """The matrix that turns coefficients of `q` into those of the terms, in their units."""
        unscale = np.diag(1 / self.scale)
        unscale[0] -= self.centre / self.scale
        return unscale @ self.inverse

    def without(self, positions: list[int]) -> np.ndarray:
        """The directions in `q` that remain when these columns are left out."""
        return np.linalg.qr(np.delete(self.triangle, positions, axis=1))[0]


def orthogonalise(design: Design, rows: pd.DataFrame, like: Basis | None = None) -> Basis:
    """Code complete rows, and refuse terms that cannot be told apart.

    Parameters
    ----------
    design : Design
    rows : DataFrame
    like : Basis, optional
        Take the centre and scale from this one, so that the two fits can be averaged.

    Returns
    -------
    Basis
    """
    size = len(design.parts)
    require_rows(rows, size + 1, f"a regression with {size} coefficients")
    matrix = design.matrix(rows)
    first = int(design.formula.intercept)
    centre, scale = (like.centre, like.scale) if like else (np.zeros(size), np.ones(size))
    for j in range(first, size):
        column = matrix[:, j]
        if column.min() == column.max() and (first or not column.any()):
            raise UserError(_constant(design.parts[j]), code="empty_cell")
        if not like:
            centre[j], scale[j] = column.mean() * first, column.std(ddof=1) or 1
        column -= centre[j]
        column /= scale[j]
    q, triangle = qr(matrix, overwrite_a=True, mode="economic", check_finite=False)
    if size > first:
        names = pd.Index([_described(parts) for parts in design.parts[first:]])
        terms = [" × ".join(str(p.variable.key) for p in parts) for parts in design.parts[first:]]
        require_full_rank(triangle[first:, first:], names, sources=pd.Index(terms))
    return Basis(design, q, triangle, centre, scale)


def gram(q: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return `q.T @ diag(weights) @ q` without a second copy of `q`."""
    total = np.zeros((q.shape[1],) * 2)
    for rows in blocks(len(q)):
        rooted = q[rows].T * np.sqrt(weights[rows])
        total += rooted @ rooted.T  # NumPy sees the symmetry, which halves the work
    return total


def _described(parts: tuple[Part, ...]) -> str:
    return " × ".join(
        f"{part.variable.key}{part.degree or ''}"
        + ("" if part.level is None else f" = {part.level}")
        for part in parts
    )


def _constant(parts: tuple[Part, ...]) -> str:
    if all(part.level is not None for part in parts):
        cause = f"No row has {_described(parts).replace(' × ', ' together with ')}"
    else:
        cause = f"The term '{_described(parts)}' is the same in every row"
    return f"{cause}, so its coefficient cannot be estimated. Merge categories, or drop the term."
