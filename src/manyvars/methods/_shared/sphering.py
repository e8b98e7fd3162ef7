"""Sphering: turning centred columns into as many uncorrelated ones of variance 1."""

import numpy as np
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dtrtri

from manyvars.methods._shared.rows import blocks, triangle

_WELL_CONDITIONED = 1e-3  # the least share of a column's SD that earlier ones leave unexplained


def root_of(parts: list[np.ndarray]) -> np.ndarray:
    """A triangle R such that R'R is the matrix of sums of squares and products of all these rows.

    Cholesky's way is several times as quick as QR, but too inexact for nearly collinear columns.
    """
    products = sum(part.T @ part for part in parts)
    try:
        root = np.linalg.cholesky(products, upper=True)
        if (np.diag(root) > _WELL_CONDITIONED * np.sqrt(np.diag(products))).all():
            return root
    except np.linalg.LinAlgError:
        pass
    return triangle(part[rows] for part in parts for rows in blocks(len(part), 4096))


def inverse(triangular: np.ndarray) -> np.ndarray:
    """Invert an upper triangle. That of a covariance matrix's root is its *sphere*."""
    return dtrtri(triangular)[0]


def sphered(deviations: np.ndarray, sphere: np.ndarray) -> np.ndarray:
    """`deviations @ sphere`, at half the cost since that is a triangle. It may overwrite them."""
    return dtrmm(1.0, sphere, deviations, side=1, overwrite_b=True)


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    """The sum of the squares in each row."""
    return np.einsum("ij,ij->i", rows, rows)
