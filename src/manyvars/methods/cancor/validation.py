"""How well canonical correlations hold in rows that had no part in their weights."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.methods._shared.folds import FOLDS, Folds

_SINGULAR = 1e-8  # a variance, where that of all rows is 1
_DIGITS = 8  # of a distance, that do not depend on the order of the rows


def deal(z: np.ndarray, distances: pd.Series, clusters: ArrayLike | None, seed: int) -> Folds:
    """Deal out the clusters, or else single rows, by lots in which the file's order has no say.

    The lots are drawn in order of the rows' Mahalanobis `distances`. Rows at the same distance, as
    in a balanced design, are ordered by an arbitrary weighted sum of their sphered values `z`.
    """
    n, k = z.shape
    tie_break = np.tanh(z @ np.random.default_rng(0).normal(0, 1 / k, k)) / 10 ** (_DIGITS + 1)
    order = distances.round(_DIGITS) + tie_break
    if clusters is not None:
        return Folds.of(order.to_frame(), clusters, seed, strata=np.zeros(n, int))
    fold = np.empty(n, np.int8)
    fold[np.argsort(order.to_numpy())] = np.random.default_rng(seed).permutation(n) % FOLDS
    return Folds(np.arange(n), fold)


def cross_validated(z: np.ndarray, p: int, folds: Folds) -> np.ndarray:
    """Each pair's correlation in rows that had no part in its weights; missing if too few rows.

    `z` holds both sphered sets, of which the first has `p` columns.
    """
    n, k = z.shape
    whole, sums = z.T @ z, np.zeros((3, min(p, k - p)))
    for fold in range(len(folds)):
        held = z.T.compress(folds.fold == fold, axis=1).T
        rest = n - len(held)
        mean = -held.sum(axis=0) / rest  # of the other rows, since all sum to 0
        covariance = (whole - held.T @ held) / rest - np.outer(mean, mean)
        spectra = [np.linalg.eigh(part) for part in (covariance[:p, :p], covariance[p:, p:])]
        if rest <= k or min(values[0] for values, _ in spectra) < _SINGULAR:
            return np.full(sums.shape[1], np.nan)
        a, b = (vectors / np.sqrt(values) for values, vectors in spectra)
        left, _, right = np.linalg.svd(a.T @ covariance[:p, p:] @ b, full_matrices=False)
        held -= mean
        u, v = held[:, :p] @ (a @ left), held[:, p:] @ (b @ right.T)
        # A fold may flip both variates of a pair, which leaves these sums as they are.
        sums += [np.einsum("ij,ij->j", one, other) for one, other in ((u, v), (u, u), (v, v))]
    return sums[0] / np.sqrt(sums[1] * sums[2])
