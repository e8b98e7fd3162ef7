"""The normal likelihood of rows with missing values, for any means and covariances.

All is worked from the precision matrix K, the inverse of the covariances. Given a row's other
values, its missing ones m have covariance inv(K[m, m]), which is as small as the gap. So rows
with equally many gaps go through in one batch, however many patterns they have.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.methods._shared.columns import column_blocks
from manyvars.methods._shared.rows import blocks

_CELLS = 1_000_000  # a block holds about this many numbers if each row needs a square matrix
_FEWEST_ROWS = 256


class Expected(NamedTuple):
    """The moments that the complete rows are expected to have, and the fit to what was seen."""

    mean: np.ndarray
    covariances: np.ndarray  # with divisor n
    deviance: float  # minus twice the log likelihood


@dataclass(frozen=True)
class Block:
    """Rows that lack equally many values, with those of one pattern side by side."""

    rows: np.ndarray  # their positions in the table
    values: np.ndarray
    gaps: np.ndarray  # for each pattern, the columns that it lacks
    counts: np.ndarray  # for each pattern, its number of rows

    def fill(self, mean: np.ndarray, precision: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows' deviations with gaps at their expectations, and each gap's covariances."""
        conditional = np.linalg.inv(precision[self.gaps[:, :, None], self.gaps[:, None, :]])
        deviations = self.values - mean
        if not self.gaps.size:
            return deviations, conditional
        at = np.arange(len(self.rows))[:, None], self.gaps.repeat(self.counts, axis=0)
        deviations[at] = 0
        weighted = (deviations @ precision)[at]
        deviations[at] = -np.einsum("ijk,ik->ij", conditional.repeat(self.counts, axis=0), weighted)
        return deviations, conditional


class Cases(NamedTuple):
    """What the derivatives of a block's likelihood are made of. Both are zero at the gaps."""

    residuals: np.ndarray  # by row: the precision of its observed values times their deviations
    precisions: np.ndarray  # by pattern: that precision
    counts: np.ndarray  # by pattern: its number of rows


@dataclass(frozen=True)
class Patterns:
    """A table's rows, grouped by the values that they lack."""

    n: int
    products: np.ndarray  # the complete rows' sums of products, after a first column of ones
    complete: list[Block]
    incomplete: list[Block]

    @classmethod
    def of_rows(cls, x: pd.DataFrame, centre: np.ndarray, scale: np.ndarray) -> "Patterns":
        """Group the rows of `(x - centre) / scale`. Empty rows are left out."""
        p = x.shape[1]
        missing = x.isna().to_numpy()
        lacking = missing.sum(axis=1)
        order = np.lexsort((*np.packbits(missing, axis=1).T, lacking))
        complete: list[Block] = []
        incomplete: list[Block] = []
        for size in np.unique(lacking[lacking < p]):
            alike = order[lacking[order] == size]
            for part in blocks(len(alike), max(_FEWEST_ROWS, _CELLS // p**2)):
                rows = alike[part]
                values = (x.take(rows).to_numpy(float, na_value=np.nan) - centre) / scale
                (incomplete if size else complete).append(_block(rows, values))
        products = np.zeros((p + 1, p + 1))
        for block in complete:
            padded = np.c_[np.ones(len(block.rows)), block.values]
            products += padded.T @ padded
        return cls(int((lacking < p).sum()), products, complete, incomplete)

    @classmethod
    def of_moments(cls, covariances: np.ndarray, n: int) -> "Patterns":
        """Stand in for `n` complete rows with means of zero and these covariances."""
        products = n * np.pad(covariances, (1, 0))
        products[0, 0] = n
        return cls(n, products, [], [])

    def expect(self, mean: np.ndarray, covariances: np.ndarray) -> Expected:
        """The E step of the EM algorithm. The covariances must be positive definite."""
        p = len(mean)
        precision = np.linalg.inv(covariances)
        centring = np.c_[-mean, np.eye(p)]
        total, squares = centring @ self.products[0], centring @ self.products @ centring.T
        unseen = np.zeros(p * p)
        log_det, cells = self.n * np.linalg.slogdet(covariances)[1], self.n * p
        for block in self.incomplete:
            deviations, conditional = block.fill(mean, precision)
            total += deviations.sum(axis=0)
            squares += deviations.T @ deviations
            places = block.gaps[:, :, None] * p + block.gaps[:, None, :]
            weighted = conditional * block.counts[:, None, None]
            unseen += np.bincount(places.ravel(), weighted.ravel(), p * p)
            log_det -= block.counts @ np.linalg.slogdet(conditional)[1]
            cells -= len(block.rows) * block.gaps.shape[1]
        shift = total / self.n
        return Expected(
            mean + shift,
            (squares + unseen.reshape(p, p)) / self.n - np.outer(shift, shift),
            float(log_det + np.sum(precision * squares) + cells * np.log(2 * np.pi)),
        )

    def cases(self, mean: np.ndarray, covariances: np.ndarray) -> Iterator[Cases]:
        """Go through all the rows, a block at a time."""
        precision = np.linalg.inv(covariances)
        for block in self.complete + self.incomplete:
            deviations, conditional = block.fill(mean, precision)
            lost = precision[block.gaps]
            yield Cases(
                deviations @ precision, precision - lost.mT @ conditional @ lost, block.counts
            )


def observed_moments(x: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The mean and SD (with divisor n) of the values that each column has."""
    parts = [(np.nanmean(part, axis=1), np.nanstd(part, axis=1)) for part in column_blocks(x)]
    means, sds = np.concatenate(parts, axis=1)
    return means, sds


def rows_together(x: pd.DataFrame) -> np.ndarray:
    """For each pair of columns, count the rows that have both."""
    parts = (x.iloc[rows].notna().to_numpy(float) for rows in blocks(len(x)))
    return np.asarray(sum(part.T @ part for part in parts), int)


def _block(rows: np.ndarray, values: np.ndarray) -> Block:
    masks = np.isnan(values)
    starts = np.flatnonzero(np.r_[True, (masks[1:] != masks[:-1]).any(axis=1)])
    gaps = np.nonzero(masks[starts])[1].reshape(len(starts), -1)
    return Block(rows, values, gaps, np.diff(starts, append=len(rows)))
