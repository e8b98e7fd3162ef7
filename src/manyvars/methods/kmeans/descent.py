"""The steps of k-means, with many starts run side by side in one array.

Arrays of centres have the shape (starts, k, columns). Rows carry weights, so that duplicates,
samples and resamples all take the same route. scikit-learn's `KMeans` runs its starts one after
another, which takes several times as long (see the benchmarks), and has no Hartigan moves.
"""

from functools import cached_property

import numpy as np

from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import squared_lengths

MAX_STEPS = 300
_RELAXATION = 1.7  # a centre goes so many times the way to its mean: quicker, and safe under 2
_BLOCK = 2**17  # distances computed at once, which then stay in the processor's cache
_ROUNDING = 100  # a move must gain so many machine epsilons of the point's squared length
_RESOLVED = 0.02  # the least share of the total sum of squares that single precision resolves
_CAUTION = 0.6  # how far a disappointing step raises the bar for Hartigan's moves
_MOST_SETBACKS = 8  # after so many steps that raised WCSS, points move singly, so none can circle
_EMPTY = 1e-20  # the weight of a cluster with no points


class Rows:
    """Points, and how many rows of the data each one stands for."""

    def __init__(self, points: np.ndarray, weights: np.ndarray | None = None) -> None:
        # A column for each point: its coordinates, 1 and its squared length. One product with
        # these gives all the squared distances, and another all the clusters' sums and sizes.
        self.augmented = np.ones((points.shape[1] + 2, len(points)), points.dtype)
        self.augmented[:-2], self.augmented[-1] = points.T, squared_lengths(points)
        self.points = self.augmented[:-2].T
        self.weights = np.asarray(self.augmented[-2] if weights is None else weights, points.dtype)
        self.is_weighted = bool((self.weights != 1).any())
        self.weighted = self.augmented * self.weights if self.is_weighted else self.augmented

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def total(self) -> float:
        """The sum of squares around the origin."""
        return float(self.weighted[-1].sum())

    def for_search(self, wcss: float) -> "Rows":
        """The same rows in single precision, if that is fine enough for a search near this WCSS."""
        in_range = 1e-12 < self.total < 1e24
        return self._single if in_range and wcss > _RESOLVED * self.total else self

    @cached_property
    def _single(self) -> "Rows":
        return Rows(self.points.astype(np.float32), self.weights)

    def sample(self, size: int, rng: np.random.Generator) -> "Rows":
        """Draw about `size` points, reweighted to stand for all.

        Remote points are favoured: a handful of them may deserve a cluster of their own.
        """
        if len(self) <= size:
            return self
        spread = self.weighted[-1]
        share = (self.weights / self.weights.sum() + spread / self.total) / 2
        chance = np.minimum(size * share, 1)
        drawn = rng.random(len(self)) < chance
        return Rows(self.points[drawn], self.weights[drawn] / chance[drawn])


def add_centres(rows: Rows, centres: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Add centres until each start has `k`, preferring points far from the rest (k-means++)."""
    gaps = np.ones((len(centres), len(rows)))
    if centres.size:
        gaps = _squared_distances(rows, centres).min(axis=1)
    while True:
        odds = (np.maximum(gaps, 0) * rows.weights).cumsum(axis=1)
        drawn = (odds >= rng.random((len(odds), 1)) * odds[:, -1:]).argmax(axis=1)
        new = rows.points[drawn, None]
        centres = np.concatenate([centres, new], axis=1)
        if centres.shape[1] == k:
            return centres
        to_new = _squared_distances(rows, new)[:, 0]
        gaps = np.minimum(gaps, to_new) if centres.shape[1] > 1 else to_new


def seed_centres(rows: Rows, k: int, starts: int, rng: np.random.Generator) -> np.ndarray:
    """Draw `starts` sets of `k` centres from scratch."""
    return add_centres(rows, np.empty((starts, 0, rows.points.shape[1]), rows.points.dtype), k, rng)


def nearest(rows: Rows, centres: np.ndarray) -> np.ndarray:
    """For each start and point, the number of the nearest centre."""
    labels, numbers = [], np.arange(centres.shape[1], dtype=np.uint8)[:, None]
    for block in blocks(len(rows)):
        squares = _squared_distances(rows, centres, block)
        is_least = squares == squares.min(axis=1, keepdims=True)
        labels.append((is_least * numbers).max(axis=1))  # a quicker argmin
    return np.hstack(labels)


def means(rows: Rows, labels: np.ndarray, k: int) -> np.ndarray:
    """For each start, the mean of each cluster."""
    parts = (_sums(rows, _members(rows, labels[:, block], k), block) for block in blocks(len(rows)))
    return _centres_and_wcss(np.sum(list(parts), axis=0))[0]


def lloyd(rows: Rows, centres: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Assign and average until WCSS falls by less than the share `tolerance`; best start first."""
    found, wcss = centres.copy(), np.full(len(centres), np.inf)
    moving = np.arange(len(centres))
    for step in range(MAX_STEPS):
        sums = np.zeros((*centres.shape[:2], len(rows.augmented)), rows.points.dtype)
        for block in blocks(len(rows), max(1_024, _BLOCK // len(centres) // centres.shape[1])):
            member = _squared_distances(rows, centres, block)
            np.equal(member, member.min(axis=1, keepdims=True), out=member)
            sums += _sums(rows, member, block)
        middles, within = _centres_and_wcss(sums)
        lower, falling = within < wcss[moving], within < wcss[moving] * (1 - tolerance)
        found[moving[lower]], wcss[moving[lower]] = middles[lower], within[lower]
        if not falling.any():
            break
        centres = (centres + _RELAXATION * (middles - centres) if step else middles)[falling]
        moving = moving[falling]
    return _best_first(found, wcss)


def hartigan(
    rows: Rows, labels: np.ndarray, k: int, tolerance: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Move points until no single move lowers WCSS, as R does; best start first.

    A point pulls its own centre towards it, so Lloyd's steps miss such moves, above all in small
    clusters and many dimensions. Many points move at once. Their moves may spoil each other, so
    after a step that disappoints, only the best are made: one alone cannot fail.
    """
    starts, member = len(labels), _members(rows, labels, k)
    found, wcss = np.empty((starts, k, rows.points.shape[1])), np.full(starts, np.inf)
    moving, setbacks = np.arange(starts), np.zeros(starts)
    hoped: np.ndarray = np.zeros(starts)  # the sum of the gains of the last step's moves
    bar = np.zeros(starts)  # the share of the best move's gain that another must exceed
    for _ in range(MAX_STEPS):
        sums = _sums(rows, member)
        centres, within = _centres_and_wcss(sums)
        fall = wcss[moving] - within
        found[moving], wcss[moving] = centres, within
        gains, costs = _gains(rows, member, centres, sums[..., -2])
        best = gains.max(axis=1)
        going = (best > 0) & ~((fall > 0) & (fall < tolerance * within))
        if not going.any():
            break
        setbacks[moving] += fall <= 0
        bar = np.where(fall > hoped / 2, bar / 2, bar / 2 + _CAUTION)
        bar = np.maximum(bar, setbacks[moving] / _MOST_SETBACKS)
        chosen = gains > (bar * best.clip(0))[:, None]
        chosen[np.arange(len(gains)), gains.argmax(axis=1)] = True
        start, point = np.divmod(np.flatnonzero(chosen), len(rows))
        hoped = np.bincount(start, gains[start, point])
        member[start, :, point] = 0
        member[start, costs[start, :, point].argmin(axis=1), point] = 1
        if not going.all():
            member, moving, bar, hoped = member[going], moving[going], bar[going], hoped[going]
    return _best_first(found, wcss)


def _gains(
    rows: Rows, member: np.ndarray, centres: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The fall in WCSS from each point's best move, and its cost of being in each cluster."""
    sizes, costs = sizes[..., None], _squared_distances(rows, centres)
    weights = rows.weights if rows.is_weighted else 1
    after = member * (-2 * weights)  # becomes a cluster's size once the point joins or leaves it
    after += sizes + weights
    costs *= sizes
    costs /= np.maximum(after, rows.weights.min() / 2, out=after)
    saving = np.einsum("skn,skn->sn", costs, member)
    rounding = _ROUNDING * np.finfo(costs.dtype).eps * rows.augmented[-1]
    return (saving - costs.min(axis=1) - rounding) * rows.weights, costs


def _members(rows: Rows, labels: np.ndarray, k: int) -> np.ndarray:
    """1 where a point is in a cluster, in the shape (starts, k, points)."""
    return (labels[:, None] == np.arange(k, dtype=np.uint8)[:, None]).astype(rows.points.dtype)


def _squared_distances(rows: Rows, centres: np.ndarray, block: slice = slice(None)) -> np.ndarray:
    """Squared distances, in the shape (starts, k, points)."""
    flat = centres.reshape(-1, centres.shape[2])
    factors = np.ones((len(flat), len(rows.augmented)), rows.points.dtype)
    factors[:, :-2], factors[:, -2] = -2 * flat, squared_lengths(flat)
    return (factors @ rows.augmented[:, block]).reshape(*centres.shape[:2], -1)


def _sums(rows: Rows, member: np.ndarray, block: slice = slice(None)) -> np.ndarray:
    """Each cluster's sums of the coordinates, the weights and the squared lengths."""
    flat = member.reshape(-1, member.shape[2])
    return (flat @ rows.weighted[:, block].T).reshape(*member.shape[:2], -1)


def _centres_and_wcss(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each start's centres and WCSS."""
    centres = sums[..., :-2] / np.maximum(sums[..., -2:-1], _EMPTY)
    between = np.einsum("skj,skj->s", centres, sums[..., :-2])
    return centres, np.maximum(sums[..., -1].sum(axis=1) - between, 0)


def _best_first(centres: np.ndarray, wcss: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = wcss.argsort(kind="stable")
    return centres[order], wcss[order]
