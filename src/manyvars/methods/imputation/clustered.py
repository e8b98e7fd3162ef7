"""Chained equations for rows that come in clusters, such as the visits of one patient.

Imputed as strangers, a cluster's rows would be less alike than they are, and its errors too small.
"""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import sparse

from manyvars.methods.imputation import matching
from manyvars.methods.imputation.chain import Chain

AGREEING = 5  # clusters that must repeat their value before a column is taken for the cluster's own


class ClusteredChain(Chain):
    """Each regression also has the clusters' means of its predictors, and a random intercept.

    A column that never varies within a cluster is imputed once for the whole cluster.
    """

    def __init__(self, data: pd.DataFrame, products: list[tuple], m: int, clusters: pd.Series):
        super().__init__(data, products, m)
        self.redrawn = []  # those regressions would know nothing of the clusters
        self.units = pd.factorize(clusters.to_numpy()[self.order], use_na_sentinel=False)[0]
        sizes = np.bincount(self.units)
        places = self.units, np.arange(len(data))
        self.averaging = sparse.csr_array((1 / sizes[self.units], places))
        # For a column that belongs to the cluster, a row of each that has its value, or else -1.
        self.sources = {name: self._sources(name) for name in self.gaps if self._is_shared(name)}

    def _is_shared(self, name: Hashable) -> bool:
        within = pd.Series(self.values[name]).groupby(self.units)
        return within.nunique().max() == 1 and (within.count() > 1).sum() >= AGREEING

    def _sources(self, name: Hashable) -> np.ndarray:
        observed = self.gaps[name][1]
        sources = np.full(self.averaging.shape[0], -1)
        sources[self.units[observed]] = observed
        if (sources < 0).any():
            self._require_donors(name, (sources >= 0).sum(), "clusters with a value")
        return sources

    def _donors(
        self, name: Hashable, rows: np.ndarray, products: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        means, (missing, observed) = self.averaging @ self.matrix, self.gaps[name]
        if name in self.sources:
            return self._for_clusters(name, means, random)[self.units[missing]]
        own = self.predictors[name]
        matrix = np.hstack([self.matrix, means[:, own[1:]][self.units]])
        predictors = np.r_[own, means.shape[1] : matrix.shape[1]]

        def shift(donors: np.ndarray, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            drawn = _intercepts(self.units[donors], residuals, len(means), random)
            return drawn[self.units[donors]], drawn[self.units[missing]]

        step, known = matching.Step(matrix, self.terms[name,], predictors, random), matrix[observed]
        return step.donors(observed, matrix[missing], known.T @ known, shift)

    def _for_clusters(
        self, name: Hashable, means: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """Each cluster's donor: a row of its own if one has the value, or one of a like cluster."""
        sources, terms = self.sources[name].copy(), self.terms[name,]
        known, unknown = np.flatnonzero(sources >= 0), sources < 0
        if unknown.any():
            means[known, terms] = self.matrix[sources[known], terms]
            step = matching.Step(means, terms, self.predictors[name], random)
            products = means[known].T @ means[known]
            sources[unknown] = sources[step.donors(known, means[unknown], products)]
        return sources


def _intercepts(
    units: np.ndarray, residuals: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Draw each cluster's intercept given its residuals, with variances estimated by moments."""
    sizes = np.bincount(units, minlength=count)
    means = np.bincount(units, residuals, count) / np.maximum(sizes, 1)
    if not (df := len(units) - np.count_nonzero(sizes)):
        return np.zeros(count)
    within = np.sum((residuals - means[units]) ** 2) / df
    between = max(np.mean(residuals**2) - within, 0)
    reliability = sizes * between / np.maximum(sizes * between + within, np.finfo(float).tiny)
    return random.normal(reliability * means, np.sqrt(between * (1 - reliability)))
