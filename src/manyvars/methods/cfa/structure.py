"""A stated factor model: which parameters are free, and the covariances that they imply."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

_START_UNIQUENESS = 0.2  # the least
_START_SHRINK = 0.8  # a component's loadings overstate a factor's


class Derivatives(NamedTuple):
    """How the covariances move with each of some parameters.

    Every such derivative is xy' + yx' for two vectors, which are the columns of `x` and `y`.
    """

    x: np.ndarray
    y: np.ndarray

    def part(self, which: slice) -> "Derivatives":
        return Derivatives(self.x[:, which], self.y[:, which])

    def entries(self) -> sparse.csc_array:
        """Each as a column of weights on the upper triangle, where a variance counts double."""
        i, j = np.triu_indices(len(self.x))
        weights = self.x[i] * self.y[j] + self.x[j] * self.y[i]
        return sparse.csc_array(weights / (1 + (i == j))[:, None])

    def with_means(self) -> sparse.csc_array:
        """`entries`, and then a row and a column for each mean."""
        return sparse.block_diag([self.entries(), sparse.eye_array(len(self.x))], "csc")


class Matrices(NamedTuple):
    """A model's parameters, laid out as in Σ = ΛΦΛ' + Θ."""

    loadings: np.ndarray
    phi: np.ndarray
    unique: np.ndarray
    mean: np.ndarray

    @property
    def implied(self) -> np.ndarray:
        return self.loadings @ self.phi @ self.loadings.T + self.unique


@dataclass(frozen=True)
class Structure:
    """Marks for the free entries of Λ, and of the upper triangles of Φ and Θ.

    The vector of parameters holds them in that order, and then the means. Factors have variance 1.
    """

    loadings: np.ndarray
    phi: np.ndarray
    unique: np.ndarray

    @cached_property
    def size(self) -> int:
        """The number of parameters, the means apart."""
        return int(self.loadings.sum() + self.phi.sum() + self.unique.sum())

    @property
    def df(self) -> int:
        p = len(self.loadings)
        return p * (p + 1) // 2 - self.size

    def fixed(self) -> "Structure":
        """The loadings and unique covariances that are held at zero."""
        return Structure(~self.loadings, np.zeros_like(self.phi), np.triu(~self.unique))

    def pack(self, matrices: Matrices) -> np.ndarray:
        loadings, phi, unique, mean = matrices
        return np.concatenate([loadings[self.loadings], phi[self.phi], unique[self.unique], mean])

    def units(self, sds: np.ndarray) -> np.ndarray:
        """What each parameter is multiplied by, to go from standardised items to these SDs."""
        item, (i, j) = np.nonzero(self.loadings)[0], np.nonzero(self.unique)
        return np.r_[sds[item], np.ones(self.phi.sum()), sds[i] * sds[j]]

    def unpack(self, theta: np.ndarray) -> Matrices:
        masks = self.loadings, self.phi, self.unique
        *parts, mean = np.split(theta, np.cumsum([mask.sum() for mask in masks]))
        loadings, phi, unique = (np.zeros(mask.shape) for mask in masks)
        loadings[self.loadings], phi[self.phi], unique[self.unique] = parts
        phi += phi.T + np.eye(len(phi))
        return Matrices(loadings, phi, unique + np.triu(unique, 1).T, mean)

    def derivatives(self, at: Matrices) -> Derivatives:
        axes = np.eye(len(self.loadings))
        (item, factor), (f, g), (i, j) = map(np.nonzero, (self.loadings, self.phi, self.unique))
        x = np.c_[axes[:, item], at.loadings[:, f], axes[:, i]]
        y = np.c_[(at.loadings @ at.phi)[:, factor], at.loadings[:, g], axes[:, j] / (1 + (i == j))]
        return Derivatives(x, y)

    def second_order(self, at: Matrices, residual: np.ndarray) -> np.ndarray:
        """The Hessian's term from second derivatives of Σ: half their traces with `residual`."""
        (item, factor), (f, g) = np.nonzero(self.loadings), np.nonzero(self.phi)
        loadings = residual[np.ix_(item, item)] * at.phi[np.ix_(factor, factor)]
        weighted, factor = (residual @ at.loadings)[item], factor[:, None]
        across = weighted[:, f] * (factor == g) + weighted[:, g] * (factor == f)
        block = np.block([[loadings, across], [across.T, np.zeros((len(f), len(f)))]])
        return np.pad(block, (0, self.unique.sum()))

    def standardise(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parameters for items of implied variance 1, and their slopes by those in `theta`.

        Each is divided by the roots of two variances: a loading by its item's and 1, a uniqueness
        by its item's twice, and a unique covariance by those of the two unique parts.
        """
        at, p = self.unpack(theta), len(self.loadings)
        jacobian, item, (i, j) = (
            self.derivatives(at),
            self.loadings.nonzero()[0],
            self.unique.nonzero(),
        )
        variances = np.r_[np.diag(at.implied), np.diag(at.unique), 1]
        unique_slopes = np.eye(self.size)[-len(i) :][i == j]
        log_slopes = np.vstack([2 * jacobian.x * jacobian.y, unique_slopes, np.zeros(self.size)])
        log_slopes /= variances[:, None]
        one, shift = np.full(len(item) + self.phi.sum(), 2 * p), p * (i != j)
        first, second = np.r_[item, one[len(item) :], i + shift], np.r_[one, j + shift]
        divisors = np.sqrt(np.abs(variances[first] * variances[second]))
        values = theta[: self.size] / divisors
        indirect = values[:, None] * (log_slopes[first] + log_slopes[second]) / 2
        return values, np.diag(1 / divisors) - indirect

    def start(self, r: np.ndarray) -> np.ndarray:
        """Starting values, from the first principal component of each factor's items."""
        loadings = np.zeros(self.loadings.shape)
        for factor, own in enumerate(self.loadings.T):
            values, vectors = np.linalg.eigh(r[np.ix_(own, own)])
            loadings[own, factor] = _START_SHRINK * np.sqrt(values[-1]) * vectors[:, -1]
        loadings /= self.loadings.sum(axis=1, keepdims=True)  # an item's factors share it
        sums = loadings.T @ r @ loadings
        phi = _START_SHRINK * sums / np.sqrt(np.outer(np.diag(sums), np.diag(sums)))
        unique = np.diag(np.maximum(1 - (loadings**2).sum(axis=1), _START_UNIQUENESS))
        return self.pack(Matrices(loadings, phi, unique, np.zeros(len(r))))
