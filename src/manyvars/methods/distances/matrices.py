"""Square matrices: checking one of distances, and finding the axes that it holds."""

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh

from manyvars.errors import UserError
from manyvars.methods._shared.checks import require_numbers
from manyvars.methods._shared.threads import one_thread

ABOUT_ZERO = 1e-12  # of an eigenvalue, relative to the first
_ASYMMETRY = 1e-6  # relative to the largest distance
_DENSE_ROWS = 200  # up to here, finding all eigenvectors is as quick as finding a few


def double_centred(distances: np.ndarray) -> np.ndarray:
    """Turn a matrix of distances, in place, into the inner products of centred points."""
    distances *= distances
    distances -= distances.mean(axis=0)
    distances -= distances.mean(axis=1, keepdims=True)
    distances *= -0.5
    return distances


def leading(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The highest eigenvalues of a symmetric matrix, highest first, and their eigenvectors."""
    if len(matrix) <= max(_DENSE_ROWS, 10 * count):
        values, vectors = eigh(matrix)
    else:
        start = np.random.default_rng(0).normal(size=len(matrix))
        # ARPACK's tolerance is relative, so it never settles on an eigenvalue of 0. Lift them all.
        lift = np.abs(matrix.diagonal()).sum()
        lifted = LinearOperator(matrix.shape, lambda v: matrix @ v + lift * v, dtype=float)
        with one_thread():
            values, vectors = eigsh(lifted, count, which="LA", v0=start)
        values -= lift
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def components(points: np.ndarray, count: int) -> np.ndarray:
    """Scores on the first principal components that have any variance."""
    centred = points - points.mean(axis=0)
    if centred.shape[1] > len(centred):
        return from_products(centred @ centred.T, count)
    values, vectors = leading(centred.T @ centred, count)
    return (centred @ vectors)[:, values >= ABOUT_ZERO * values[0]]


def from_products(products: np.ndarray, count: int) -> np.ndarray:
    """The same scores, from the inner products of the centred points."""
    values, vectors = leading(products, count)
    return (vectors * np.sqrt(values.clip(0)))[:, values >= ABOUT_ZERO * values[0]]


def checked(distances: pd.DataFrame) -> np.ndarray:
    """The values of a matrix of distances, or a refusal that names the first faulty cell."""
    rows, columns = distances.shape
    if rows != columns:
        raise UserError(
            f"A matrix of distances is square, and this has {rows:,} rows and {columns:,} columns."
        )
    if distances.index.is_unique and set(distances.columns) == set(distances.index):
        distances = distances[distances.index]
    require_numbers(distances, varying=False)
    matrix = distances.to_numpy(float)
    limit = _ASYMMETRY * np.abs(matrix).max(initial=0)
    for wrong, fault in [
        (matrix < 0, "is negative"),
        (np.diag(matrix.diagonal() > limit), "is not 0. Turn similarities into distances first"),
        (np.abs(matrix - matrix.T) > limit, "differs from that back. Use the mean of the two"),
    ]:
        for i, j in np.argwhere(wrong):
            raise UserError(
                f"The distance from '{distances.index[i]}' to '{distances.index[j]}', "
                f"{matrix[i, j]:g}, {fault}.",
                code="not_distances",
            )
    if not matrix.any():
        raise UserError("All the distances are 0.", code="not_distances")
    return (matrix + matrix.T) / 2
