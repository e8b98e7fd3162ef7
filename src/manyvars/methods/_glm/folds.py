"""Folds for cross-validation."""

import numpy as np

from manyvars.methods._glm.fits import Fit


def assign(fit: Fit, folds: int, random: np.random.Generator) -> np.ndarray:
    """Each row's fold. A cluster stays whole, and every fold has about the same share of events."""
    sample = fit.sample
    columns = np.array([fit.basis.q @ fit.coefficients, fit.y, np.ones(len(fit.y))]).T
    predicted, observed, sizes = sample.totals(columns).T
    strata = observed / sizes if fit.dispersion is None else np.zeros(len(sizes))
    # Shuffle from an order that the data set, and not the file, decides.
    scale = 1 if fit.dispersion is None else fit.y.std()
    ranked = np.lexsort(((predicted / sizes / scale).round(8), observed / sizes))
    shuffled = ranked[np.argsort(strata[ranked] + random.random(len(ranked)))]
    fold = np.empty(len(ranked), int)
    fold[shuffled] = np.arange(len(ranked)) % folds
    return fold[sample.units]
