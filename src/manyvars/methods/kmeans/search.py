"""The search for the least sum of squares within 1, 2, ... clusters."""

from collections.abc import Iterator

import numpy as np

from manyvars.methods._clustering.result import USUAL_K
from manyvars.methods.distances.matrices import components
from manyvars.methods.kmeans.descent import (
    Rows,
    add_centres,
    hartigan,
    lloyd,
    means,
    nearest,
    seed_centres,
)

SEARCH_ROWS = 5_000  # with more distinct rows, the search runs on a sample
_POLISH_ROWS = 30_000  # with more, its best solutions are compared on a larger sample
_SEARCH_DIMENSIONS, _LEADING = 100, 20  # with more columns, it runs on the leading components
_FEWEST_STARTS, _MOST_STARTS, _STARTS_TIMES_ROWS = 12, 64, 24_000  # of each kind, in a round
_FINALISTS_TIMES_ROWS = 4_000  # the best starts of a round, which get Hartigan's moves
_SURVIVORS = 6  # the best solutions, which the next round tries to improve
_POLISHED = 3  # those of them that are followed to the end
_EASY = 0.3  # if this share of a round's starts reach its best solution, the search ends
_ROUGH, _FINE = 3e-4, 5e-5  # the relative fall in WCSS at which Lloyd's steps stop
_SAME = 2e-6  # solutions whose WCSS differ by a smaller share count as one


def partitions(rows: Rows, k_max: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Label the rows for k = 1 to `k_max`: search a sketch of them, and then polish on all.

    The sketch is a sample of a long table, and the leading components of a wide one.
    """
    sample, larger = rows.sample(SEARCH_ROWS, rng), rows.sample(_POLISH_ROWS, rng)
    sketch = sample
    if sample.points.shape[1] > _SEARCH_DIMENSIONS:
        sketch = Rows(components(sample.points, _LEADING), sample.weights)
    best = centres = np.zeros((1, 1, sketch.points.shape[1]))
    wcss = sketch.total
    yield np.zeros(len(rows), np.uint8)
    for k in range(2, k_max + 1):
        # Far out on the elbow the shape matters, and not the last per cent.
        rounds = 1 if k > USUAL_K else (k if sketch is rows else 2)
        best, wcss = _improve(sketch.for_search(wcss), best, rounds, rng)
        if sketch is rows:
            centres = best
        elif sketch is sample:
            centres = _from_sample(larger.for_search(wcss), best, centres[:1], rng)
        else:
            quick, centres = (
                larger.for_search(wcss),
                means(sample, nearest(sketch, best[:_POLISHED]), k),
            )
            centres = hartigan(quick, nearest(quick, centres), k, _SAME)[0]
        if larger is rows:
            centres = centres[: _POLISHED if sketch is rows else 1]
            centres = hartigan(rows, nearest(rows, centres), k)[0]
        else:
            centres = lloyd(rows, centres[:1], _FINE)[0]
        yield nearest(rows, centres[:1])[0]


def _from_sample(
    rows: Rows, best: np.ndarray, fewer: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Follow a sample's best solutions on more rows, beside starts that add a centre to `fewer`.

    A sample alone misleads where many solutions are nearly as good.
    """
    added = add_centres(rows, fewer.repeat(2 * _SURVIVORS, axis=0), best.shape[1], rng)
    centres = lloyd(rows, np.concatenate([best, added]), _FINE)[0]
    return lloyd(rows, centres[:_POLISHED], _SAME)[0]


def _improve(
    rows: Rows, fewer: np.ndarray, rounds: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """The best few solutions with one centre more than those of `fewer`, and the least WCSS.

    Adding a centre to those keeps the elbow falling. Each further round takes the best so far and
    moves one of their centres, which finds the least WCSS far more often than new starts alone.
    """
    k, count = fewer.shape[1] + 1, _STARTS_TIMES_ROWS // len(rows)
    count = int(np.clip(count, _FEWEST_STARTS, _MOST_STARTS))
    parents = fewer[np.arange(count) % len(fewer)]
    best, least, idle = np.empty((0, k, fewer.shape[2])), np.empty(0), 0
    for done in range(rounds):
        new = seed_centres(rows, k, count // 3 if done or k > USUAL_K else count, rng)
        found, wcss = lloyd(rows, np.concatenate([add_centres(rows, parents, k, rng), new]), _ROUGH)
        is_easy = (wcss <= wcss[0] * (1 + _SAME)).mean() > _EASY
        finalists = _distinct(found, wcss, max(2, _FINALISTS_TIMES_ROWS // len(rows)))[0]
        found, wcss = hartigan(rows, nearest(rows, finalists), k)
        idle = idle + 1 if done and wcss[0] >= least[0] * (1 - _SAME) else 0
        best, least = _distinct(np.concatenate([best, found]), np.r_[least, wcss], _SURVIVORS)
        if is_easy or idle >= max(2, k // 3):
            break
        kept = rng.random((count, k)).argsort(axis=1)[:, 1:, None]
        parents = np.take_along_axis(best[np.arange(count) % len(best)], kept, 1)
    return best, least[0]


def _distinct(centres: np.ndarray, wcss: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """One copy of each of the best solutions, with its centres in a fixed order.

    Rounding decides which copy of a solution comes first, and must not steer the search.
    """
    order = wcss.argsort(kind="stable")
    order = order[np.diff(wcss[order], prepend=-np.inf) > _SAME * wcss[order]][:most]
    places = (centres[order] @ np.sqrt(2 + np.arange(centres.shape[2]))).argsort(kind="stable")
    return np.take_along_axis(centres[order], places[..., None], axis=1), wcss[order]
