"""Running k-means again: on resamples, and on single clouds."""

import numpy as np

from manyvars.methods import cloud
from manyvars.methods._clustering import validity
from manyvars.methods.kmeans.descent import Rows, lloyd, nearest, seed_centres

CLOUD_ROWS = 1_000
_RESAMPLE_STARTS, _CLOUD_STARTS = 10, 8
_TOLERANCE = 1e-4


def stability(rows: Rows, centres: np.ndarray, wcss: float, rng: np.random.Generator) -> np.ndarray:
    """Each cluster's mean Jaccard overlap with its best match in a reclustered resample."""
    k, rows = centres.shape[1], rows.sample(validity.CHECK_ROWS, rng).for_search(wcss)
    labels = nearest(rows, centres)[0]
    # A point that stands for a row or for duplicates is drawn that many times on average.
    copies = np.where(rows.weights % 1 == 0, rows.weights, 1).astype(float)
    overlaps = []
    for _ in range(validity.RESAMPLES):
        counts = rng.multinomial(int(copies.sum()), copies / copies.sum())
        drawn = counts > 0
        resample = Rows(rows.points[drawn], (counts * rows.weights / copies)[drawn])
        starts = np.concatenate([centres, seed_centres(resample, k, _RESAMPLE_STARTS, rng)])
        refitted = lloyd(resample, starts, _TOLERANCE)[0][:1]
        again = nearest(rows, refitted)[0]
        overlaps.append(validity.overlaps(labels, again, k, rows.weights))
    return np.nan_to_num(overlaps).mean(axis=0)


def against_clouds(points: np.ndarray, k: int, seed: int, gap: bool) -> cloud.Comparison:
    """Compare the share of the sum of squares between k clusters, after one search for all."""
    rng = np.random.default_rng(seed)

    def share_between(points: np.ndarray) -> float:
        rows = Rows(points - points.mean(axis=0))
        quick = rows.for_search(rows.total)
        best = lloyd(quick, seed_centres(quick, k, _CLOUD_STARTS, rng), _TOLERANCE)[0][:1]
        return float(1 - lloyd(rows, best, _TOLERANCE)[1][0] / (rows.total or 1))

    return cloud.compare(points, share_between, seed, gap)
