"""The mixed-model equations, solved from cross-products whose size does not grow with the rows.

The model is y = Xβ + Zb + e, with var(e) = σ²I and var(b) = σ²ΛΛ'. As in lme4, θ holds the free
entries of the triangular Λ. The grouping with the most effects is eliminated first, one small
block for each group. What remains falls into independent blocks if the groupings are nested, and is
one dense block if they are crossed.

statsmodels' `MixedLM` is not used: it loops over the groups in Python, takes crossed groups only
as one dense group, and has no Satterthwaite's degrees of freedom.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse

from manyvars.methods.mixed.blocks import Blocks, Matrix, diagonal, inner, quadratic


@dataclass(frozen=True)
class Effects:
    """The random effects of one grouping."""

    codes: np.ndarray  # each row's group, from 0; -1 for a group that the fit has not seen
    groups: int
    values: np.ndarray  # for each row, what each of its group's effects is multiplied by
    free: np.ndarray  # which entries of this grouping's block of Λ are parameters

    def matrix(self) -> sparse.csr_array:
        """This grouping's columns of Z: the first group's effects, then the second's, and so on."""
        n, k = self.values.shape
        columns = np.maximum(self.codes, 0)[:, None] * k + np.arange(k)
        values = self.values * (self.codes >= 0)[:, None]
        layout = (values.ravel(), columns.ravel(), k * np.arange(n + 1))
        return sparse.csr_array(layout, shape=(n, self.groups * k))


class Equations:
    """The cross-products of Z and `data` = [X y]. The first of `effects` should be the largest."""

    def __init__(self, effects: Sequence[Effects], data: np.ndarray) -> None:
        self.effects = effects
        self.rows = len(data)
        lead = effects[0]
        first, rest = split(effects)
        products = [np.bincount(lead.codes, a * b) for a in lead.values.T for b in lead.values.T]
        self.first = np.transpose(products).reshape(-1, *lead.free.shape)
        self.first_data, self.rest_data, self.data = first.T @ data, rest.T @ data, data.T @ data
        self.blocks = Blocks([(e.codes, len(e.free)) for e in effects])
        self.across: Matrix = self.blocks.store(first.T @ rest)
        self.rest: Matrix = self.blocks.store(rest.T @ rest)
        # Λ for the later groupings, with the position in θ (plus one) in place of each entry.
        numbers = self.factors(np.arange(1, 1 + sum(e.free.sum() for e in effects)))
        repeated = [
            sparse.kron(sparse.eye_array(e.groups), sparse.coo_array(block), "coo")
            for e, block in zip(effects[1:], numbers[1:], strict=True)
        ]
        self.pattern = sparse.block_diag(repeated or [np.empty((0, 0))], "csr")

    def factors(self, theta: np.ndarray) -> list[np.ndarray]:
        """Each grouping's block of Λ."""
        blocks = [np.zeros(e.free.shape) for e in self.effects]
        ends = np.cumsum([e.free.sum() for e in self.effects])
        for block, e, part in zip(blocks, self.effects, np.split(theta, ends[:-1]), strict=True):
            block[e.free] = part
        return blocks


class Solution:
    """The equations at one θ. With V = I + ZΛΛ'Z', it holds log|V| and [X y]'V⁻¹[X y].

    M stands for Λ(Λ'Z'ZΛ + I)⁻¹Λ', which turns Z'r into the random effects that predict r.
    """

    def __init__(self, equations: Equations, theta: np.ndarray) -> None:
        self.equations = e = equations
        self.factors = e.factors(theta)
        lead = self.factors[0]
        blocks = lead.T @ e.first @ lead + np.eye(len(lead))
        self._m_blocks = lead @ np.linalg.inv(blocks) @ lead.T
        self._m_first = diagonal(self._m_blocks)
        self.log_determinant = float(np.linalg.slogdet(blocks)[1].sum())
        self.first = self._m_first @ e.first_data  # the effects that predict each column of data
        self.rest = e.rest_data
        if len(e.effects) > 1:
            self._solve_rest(theta)
        self.products = e.data - e.first_data.T @ self.first - e.rest_data.T @ self.rest

    def _solve_rest(self, theta: np.ndarray) -> None:
        e = self.equations
        factor = sparse.csr_array(e.pattern, copy=True)
        factor.data = theta[e.pattern.data.astype(int) - 1]
        self._carried = self._m_first @ e.across
        self._scaled = (e.rest - e.across.T @ self._carried) @ factor
        self._inverse, log_determinant = e.blocks.invert(factor.T @ self._scaled)
        self.log_determinant += log_determinant
        self._m_rest = factor @ (factor @ self._inverse).T
        self.rest = self._m_rest @ (e.rest_data - e.across.T @ self.first)
        self.first = self.first - self._carried @ self.rest

    def gradient(self, weights: np.ndarray) -> np.ndarray:
        """The derivative of log|V| + trace(`weights` @ `products`) with respect to θ."""
        e = self.equations
        groups, k, _ = e.first.shape
        unexplained = np.eye(k) - e.first @ self._m_blocks
        by_covariance = (unexplained @ e.first).sum(axis=0)
        left = e.first_data - diagonal(e.first) @ self.first
        parts = []
        if len(e.effects) > 1:
            left -= e.across @ self.rest
            passed = diagonal(unexplained) @ e.across
            rows = [passed[j::k] for j in range(k)]
            for i, j in combinations_with_replacement(range(k), 2):
                by_covariance[i, j] -= inner(rows[i].T @ rows[j], self._m_rest)
                by_covariance[j, i] = by_covariance[i, j]
            parts = self._rest_gradient(weights)
        by_covariance -= _summed(left, weights, groups)
        return np.concatenate([2 * (by_covariance @ self.factors[0])[e.effects[0].free], *parts])

    def _rest_gradient(self, weights: np.ndarray) -> list[np.ndarray]:
        e = self.equations
        left = e.rest_data - e.across.T @ self.first - e.rest @ self.rest
        parts, start = [], 0
        for effects, factor in zip(e.effects[1:], self.factors[1:], strict=True):
            k, end = len(factor), start + effects.groups * len(factor)
            slope = -_summed(left[start:end], weights, effects.groups) @ factor
            for i, j in zip(*np.nonzero(effects.free), strict=True):
                ours, theirs = (slice(start + effect, end, k) for effect in (i, j))
                slope[i, j] += inner(self._scaled[ours], self._inverse[theirs])
            parts.append(2 * slope[effects.free])
            start = end
        return parts

    def effects(self, combination: np.ndarray) -> list[np.ndarray]:
        """For each grouping, the effects (groups by rows) that predict `data @ combination`."""
        found = np.r_[self.first @ combination, self.rest @ combination]
        layout = self.equations.effects
        parts = np.split(found, np.cumsum([e.groups * len(e.free) for e in layout])[:-1])
        return [part.reshape(e.groups, -1) for part, e in zip(parts, layout, strict=True)]

    def uncertainty(self, effects: Sequence[Effects]) -> tuple[np.ndarray, np.ndarray]:
        """For rows z of Z: z'Mz, the variance of their effects over σ² if β were known, and
        z'MZ'[X y], the part of each column of the data that their effects take up."""
        first, rest = split(effects)
        variances = quadratic(first, self._m_first)
        if len(effects) > 1:
            reduced = rest - first @ sparse.csr_array(self._carried)
            variances += quadratic(reduced, self._m_rest)
        return variances, first @ self.first + rest @ self.rest


def split(effects: Sequence[Effects]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The columns of Z for the first grouping, and those for all the others."""
    first, *others = (e.matrix() for e in effects)
    return first, sparse.hstack(others, "csr") if others else sparse.csr_array((first.shape[0], 0))


def _summed(rows: np.ndarray, weights: np.ndarray, groups: int) -> np.ndarray:
    """The sum over groups of R @ weights @ R', R being the group's rows."""
    shape = (groups, -1, rows.shape[1])
    return np.einsum("gip,gjp->ij", (rows @ weights).reshape(shape), rows.reshape(shape))
