"""Information matrices of a normal model, per row, with or without missing values.

The observed information between two parameters of the covariances is the trace of ΣₐKΣᵦW, where
K is a row's precision, u = K(x - μ) its weighted residuals, and
W = uu' - K/2. The expected information has W = K/2.
With missing values K differs by pattern, so the products of K and W are summed first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from manyvars.methods._factors.patterns import Patterns
from manyvars.methods.cfa.structure import Derivatives, Matrices

Information = Callable[[Derivatives, Derivatives], np.ndarray]


def traces(k: np.ndarray, w: np.ndarray, a: Derivatives, b: Derivatives) -> np.ndarray:
    """The trace of ΣₐKΣᵦW for each parameter of `a` and each of `b`."""
    (kx, ky), (wx, wy) = ((a.x.T @ matrix, a.y.T @ matrix) for matrix in (k, w))
    one_way = (kx @ b.x) * (wy @ b.y) + (kx @ b.y) * (wy @ b.x)
    return one_way + (ky @ b.x) * (wx @ b.y) + (ky @ b.y) * (wx @ b.x)


def expected(patterns: Patterns, at: Matrices) -> Information:
    """Fisher's information between two sets of parameters."""
    if not patterns.incomplete:
        precision = np.linalg.inv(at.implied)
        return lambda a, b: traces(precision, precision / 2, a, b)
    p = len(at.mean)
    i, j = np.triu_indices(p)
    products = np.zeros((len(i), len(i)))
    for _, precisions, counts in patterns.cases(at.mean, at.implied):
        weighted = precisions[:, i, j] * np.sqrt(counts / 2)[:, None]
        products += weighted.T @ weighted
    saturated = _paired(products, p) / patterns.n
    return lambda a, b: a.entries().T @ saturated @ b.entries()


def observed(patterns: Patterns, mean: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """The observed information of the covariances' upper triangle, and then the means."""
    p = len(mean)
    i, j = np.triu_indices(p)
    products = np.zeros((len(i), len(i) + p + 1))  # of K with W, with u and with 1
    for residuals, precisions, counts in patterns.cases(mean, covariances):
        usual = precisions[:, i, j]
        if len(counts) == 1:
            squares = (residuals.T @ residuals)[None, i, j]
        else:
            squares = np.add.reduceat(residuals[:, i] * residuals[:, j], counts.cumsum() - counts)
        sums = np.add.reduceat(residuals, counts.cumsum() - counts)
        products += usual.T @ np.c_[squares - usual * counts[:, None] / 2, sums, counts]
    place, mixed = _places(p), products[:, len(i) : -1]
    across = mixed[place[i], j[:, None]] + mixed[place[j], i[:, None]]
    rows = [[_paired(products[:, : len(i)], p), across], [across.T, products[:, -1][place]]]
    return np.block(rows) / patterns.n


def score_variance(patterns: Patterns, at: Matrices, derivatives: Derivatives) -> np.ndarray:
    """The mean product of the rows' scores, by these parameters and then by the means."""
    total = 0
    for residuals, precisions, counts in patterns.cases(at.mean, at.implied):
        usual = np.sum(derivatives.x * (precisions @ derivatives.y), axis=1).repeat(counts, axis=0)
        scores = np.c_[(residuals @ derivatives.x) * (residuals @ derivatives.y) - usual, residuals]
        total += scores.T @ scores
    return np.asarray(total) / patterns.n


def complete_trace(patterns: Patterns, r: np.ndarray) -> float:
    """The trace of the saturated model's score variance over its information, for complete rows.

    For normal rows it is about the number of parameters, and heavy tails make it larger.
    """
    p = len(r)
    cases = patterns.cases(np.zeros(p), r)
    fourth = sum(np.sum(np.vecdot(residuals @ r, residuals) ** 2) for residuals, _, _ in cases)
    return float(p + (fourth / patterns.n - p) / 2)


@dataclass(frozen=True)
class Saturated:
    """The saturated model of incomplete rows, with parameters as in `observed`."""

    information: np.ndarray
    complete: np.ndarray  # the information that complete rows would have
    sandwich: np.ndarray  # the covariances of the estimates, times n
    trace: float  # as in `complete_trace`

    @classmethod
    def of(cls, patterns: Patterns, r: np.ndarray) -> "Saturated":
        p, k = len(r), np.linalg.inv(r)
        i, j = np.triu_indices(p)
        variance = np.zeros((len(i) + p,) * 2)
        for residuals, precisions, counts in patterns.cases(np.zeros(p), r):
            usual = precisions[:, i, j].T.repeat(counts, axis=1)
            by_column = np.ascontiguousarray(residuals.T)
            scores = np.r_[by_column[i] * by_column[j] - usual, by_column]
            variance += scores @ scores.T
        information = observed(patterns, np.zeros(p), r)
        inverse = np.linalg.inv(information)
        ratio = inverse @ variance / patterns.n
        complete = block_diag(k[i][:, i] * k[j][:, j] + k[i][:, j] * k[j][:, i], k)
        return cls(information, complete, ratio @ inverse, float(np.trace(ratio)))

    def expected_statistic(self, derivatives: Derivatives) -> float:
        """A true model's mean chi-square, if the saturated estimates pass for complete rows'.

        The model has these parameters and the means free (Zhang and Savalei, 2023).
        """
        jacobian = derivatives.with_means()
        weighted = jacobian.T @ self.information
        fitted = np.linalg.solve(weighted @ jacobian, weighted)  # the model's part of any deviation
        # The trace of complete · P sandwich P', for the projection P = I - jacobian · fitted.
        shared, complete = fitted @ self.sandwich, jacobian.T @ self.complete
        explained = 2 * np.vdot(complete, shared) - np.vdot(complete @ jacobian, shared @ fitted.T)
        return float(np.vdot(self.complete, self.sandwich) - explained)


def _places(p: int) -> np.ndarray:
    """Where each entry of a symmetric matrix lies in its upper triangle, read by rows."""
    i, j = np.triu_indices(p)
    place = np.empty((p, p), int)
    place[i, j] = place[j, i] = np.arange(len(i))
    return place


def _paired(products: np.ndarray, p: int) -> np.ndarray:
    """From the sums of K[a, b] W[c, d], the trace of ΣₐKΣᵦW for each two covariances."""
    place, (k, m) = _places(p), np.triu_indices(p)
    products, rows = products + products.T, []
    for i in range(p):
        pair = products[place[i, :, None], place[i:, None, :]]  # K[i, ·] W[j, ·] and its mirror
        rows.append(pair[:, k, m] + pair[:, m, k])
    return np.vstack(rows)
