"""The EM algorithm, with many starts run side by side in one array.

scikit-learn's `GaussianMixture` needs many starts and a tight tolerance to reach R's optimum. It
runs them one after another, without acceleration, and so takes many times as long as R.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from manyvars.methods._shared.rows import blocks
from manyvars.methods.kmeans.descent import Rows, lloyd, nearest, seed_centres
from manyvars.methods.mixture.shapes import Shape

_LEAST_LOG = -50.0  # a probability below exp of this is as good as 0, and slow to compute with
_BLOCK = 2**16  # memberships computed at once, which then stay in the processor's cache
_KEPT_ROWS = 20_000
_COARSE = 5e-6  # of the log-likelihood: a tolerance for hopeless fits, still finer than mclust's
_HOPELESS_CYCLES = 200  # that a fit would need, at its present pace, to reach the target
_LONGEST_LEAP = 64.0
_SMALL = 3  # times the fewest rows that can fill all dimensions
_THIN = 0.01  # of the pooled variance in some direction


class Sample:
    """Points, ready for the components of one shape."""

    def __init__(self, points: np.ndarray, name: str) -> None:
        self.points = points
        self.shape = Shape(name, points.T @ points / len(points))

    @cached_property
    def statistics(self) -> np.ndarray:
        return self.shape.statistics(self.points)

    def __len__(self) -> int:
        return len(self.points)

    def sums(self, labels: np.ndarray, k: int) -> np.ndarray:
        """Start from partitions. A slight share of every point keeps any part from collapsing."""
        member = labels[:, None] == np.arange(k)[:, None]
        prior = 1 / len(self)
        return (member * (1 - prior) + prior / k) @ self.statistics.T / len(self)

    def labels(self, sums: np.ndarray) -> np.ndarray:
        """Each point's most probable component in one fit."""
        return (self.shape.coefficients(sums[None])[0][0] @ self.statistics).argmax(axis=0)

    def step(self, sums: np.ndarray, of: "Sample | None" = None) -> tuple[np.ndarray, np.ndarray]:
        """One round of EM: the new sums, and the mean log-likelihood of the old.

        The old sums may be those `of` another sample.
        """
        coefficients, likelihood = (of or self).shape.coefficients(sums)
        new = np.zeros((sums.shape[0] * sums.shape[1], sums.shape[2]))
        for statistics in self._parts(max(256, min(_BLOCK // len(new), 8192))):
            shares, logs = memberships(coefficients, statistics)
            new += shares.reshape(len(new), -1) @ statistics.T
            likelihood += logs.sum(axis=1) / len(self)
        return new.reshape(sums.shape) / len(self), likelihood

    def _parts(self, size: int) -> Iterator[np.ndarray]:
        """The statistics in blocks. Those of very many points are not kept."""
        for block in blocks(len(self), size):
            kept = len(self) <= _KEPT_ROWS
            yield self.statistics[:, block] if kept else self.shape.statistics(self.points[block])


def memberships(coefficients: np.ndarray, statistics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each start: the components' probabilities for each point, and its log-density."""
    flat = coefficients.reshape(-1, len(statistics))
    shares = (flat @ statistics).reshape(*coefficients.shape[:2], -1)
    top = shares.max(axis=1, keepdims=True)
    shares -= top
    np.exp(np.maximum(shares, _LEAST_LOG, out=shares), out=shares)
    total = shares.sum(axis=1, keepdims=True)
    shares *= 1 / total
    return shares, (top + np.log(total))[:, 0]


def maximise(
    sample: Sample, sums: np.ndarray, tolerance: float, cycles: int, target: float = -np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """Run EM until a cycle adds less than `tolerance` to the mean log-likelihood.

    A cycle takes two steps and leaps along their path (SQUAREM, by Varadhan and Roland). The
    result is the fits that did not collapse and their likelihoods, best first. Those that would
    need very many cycles to reach the likelihood `target` stop sooner.
    """
    if not len(sums):
        return sums, np.empty(0)
    sums, (ahead, likelihood) = sums.copy(), sample.step(sums)
    moving, reach = np.flatnonzero(np.isfinite(likelihood)), np.full(len(sums), 4.0)
    for _ in range(cycles):
        if not moving.size:
            break
        start, first, before = sums[moving], ahead[moving], likelihood[moving]
        second, plain = sample.step(first)
        pace, bend = first - start, second - 2 * first + start
        ratio = np.sqrt((pace**2).sum(axis=(1, 2)) / ((bend**2).sum(axis=(1, 2)) + 1e-100))
        length = ratio.clip(1, reach[moving])[:, None, None]
        leap = start + 2 * length * pace + length**2 * bend
        sound = (leap[..., 0] > 0.1 * second[..., 0]).all(axis=1)
        leap = np.where(sound[:, None, None], leap, second)
        after, leapt = sample.step(leap)
        better = leapt >= plain
        reach[moving] = np.where(better & sound, 2 * reach[moving], length[:, 0, 0] / 2)
        reach.clip(1, _LONGEST_LEAP, out=reach)
        sums[moving] = np.where(better[:, None, None], leap, first)
        ahead[moving] = np.where(better[:, None, None], after, second)
        likelihood[moving] = np.where(np.isfinite(plain), np.maximum(leapt, plain), -np.inf)
        enough = np.minimum((target - before) / _HOPELESS_CYCLES, _COARSE * np.abs(before))
        enough = enough.clip(tolerance)
        # A failed leap gains only one step's worth, which is no sign of having arrived.
        moving = moving[likelihood[moving] - before > np.where(better, enough, enough / 8)]
    order = np.argsort(-likelihood, kind="stable")[: np.isfinite(likelihood).sum()]
    return sums[order], likelihood[order]


def is_proper(sample: Sample, sums: np.ndarray) -> np.ndarray:
    """Mark the fits with no component that owes its likelihood to a few rows lying in a line."""
    if sample.shape.name == "tied" or sums.shape[1] == 1 or not len(sums):
        return np.ones(len(sums), bool)
    weights, _, covariances = sample.shape.estimates(sums)
    if sample.shape.name == "diagonal":
        needed, pooled = 2, np.einsum("sk,skj->sj", weights, covariances)
        thinnest = (covariances / pooled[:, None]).min(axis=-1)
    else:
        needed, pooled = sample.shape.columns + 1, np.einsum("sk,skij->sij", weights, covariances)
        to_round = np.linalg.inv(np.linalg.cholesky(pooled))[:, None]
        thinnest = np.linalg.eigvalsh(to_round @ covariances @ to_round.mT)[..., 0]
    sizes = weights * len(sample)
    return ~((sizes < needed - 0.5) | (sizes < _SMALL * needed) & (thinnest < _THIN)).any(axis=1)


def partitions(points: np.ndarray, k: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Partitions to start from: half by k-means, and half around random points.

    The second half ignore the correlations, to find groups that lie side by side along a trend.
    """
    values, axes = np.linalg.eigh(points.T @ points)
    rows, sphered = Rows(points), Rows(points @ axes / np.sqrt(values.clip(1e-9 * values[-1])))
    centres = lloyd(rows, seed_centres(rows, k, count // 2, rng), 1e-2)[0]
    scattered = seed_centres(sphered, k, count - count // 2, rng)
    return np.vstack([nearest(rows, centres), nearest(sphered, scattered)])


def splits(sample: Sample, sums: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Partitions with one more part than a fit has components.

    Each component in turn is cut in two. Then, `count` times, a random neighbourhood is set apart.
    """
    labels, k = sample.labels(sums), len(sums)
    found = np.tile(labels, (k + count, 1))
    for new in found[k:]:
        squares = ((sample.points - rng.choice(sample.points)) ** 2).sum(axis=1)
        new[squares.argsort()[: int(len(new) * rng.uniform(0.2, 1) / (k + 1)) + 2]] = k
    for j, new in enumerate(found[:k]):
        members = sample.points[labels == j]
        if len(members) > 1:
            members = members - members.mean(axis=0)
            axis = np.linalg.eigh(members.T @ members)[1][:, -1]
            new[labels == j] = np.where(members @ axis > 0, j, k)
    return found
