"""How LDA and QDA fare on rows that had no part in their fit."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr, chdtrc

from manyvars.methods._shared.folds import Folds
from manyvars.methods._shared.sphering import inverse, sphered, squared_lengths
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.classes.inputs import classes_of
from manyvars.methods.discriminant.estimates import centred
from manyvars.methods.discriminant.normal import Rule, bayes

_SINGULAR = 1e-10  # MASS's floor for the share of a variance that is left when rows are removed


@one_thread()
def leave_one_out(model: Rule, x: pd.DataFrame, y: ArrayLike) -> pd.DataFrame:
    """Give each row's posterior from the model refitted without that row, in closed form.

    Parameters
    ----------
    model : Rule
        From `lda` or `qda`. As in MASS, its priors stay those of all rows.
    x, y
        What it was fitted on.

    Returns
    -------
    DataFrame
        A column for each class.
    """
    codes = classes_of(x, y).codes.astype(int)
    own = np.arange(len(x)), codes
    distances = model.distances(x).to_numpy().copy("F")
    near, size = distances[own], np.bincount(codes).astype(float)
    df = np.maximum(np.full(len(size), len(x) - len(size)) if model.pooled else size - 1, 1)

    # Removing a row changes a covariance matrix by a matrix of rank one (Sherman and Morrison).
    grow = size / np.maximum(size - 1, 1)
    shrink = np.where(size > 1, np.maximum(df - 1, _SINGULAR) / df, 1)
    pull = (grow / df)[codes]
    left = np.maximum(1 - pull * near, _SINGULAR)
    to_own = (shrink * grow**2)[codes] * near / left
    if model.pooled:
        centres = (model.means - model.means.mean()).to_numpy() @ model.spheres[0]
        for column, centre in zip(distances.T, centres, strict=True):
            product = (column + near - squared_lengths(centres - centre)[codes]) / 2
            column += pull / left * product**2
            column *= shrink[codes]
    else:
        to_own += np.log(left) - x.shape[1] * np.log(shrink)[codes]
    # Without this row, its class may have no mean (LDA) or no spread (QDA) left.
    distances[own] = np.where((size > (1 if model.pooled else 2))[codes], to_own, np.inf)
    return bayes(model, distances, x.index)


def leave_folds_out(
    model: Rule, x: pd.DataFrame, classes: pd.Categorical, folds: Folds
) -> pd.DataFrame:
    """Each row's posterior from the model refitted without its fold, with the same priors."""
    spheres, identity = model.spheres, np.eye(x.shape[1])
    whole_roots = np.array([inverse(sphere) for sphere in spheres])
    # Sphered by the whole fit, each covariance matrix is near the identity, so subtracting a fold
    # from it loses few digits.
    parts = [sphered(*pair) for pair in zip(centred(x, classes)[1], spheres, strict=True)]
    part_folds = [folds.fold[classes.codes == c] for c in range(len(parts))]
    sizes, whole = np.bincount(classes.codes), np.array([z.T @ z for z in parts])
    posterior = np.empty((len(x), len(parts)))
    for fold in range(len(folds)):
        held = [z[own == fold] for z, own in zip(parts, part_folds, strict=True)]
        rest, sums = sizes - [len(z) for z in held], np.array([z.sum(axis=0) for z in held])
        shifts = -sums / np.maximum(rest, 1)[:, None]  # of the means, since all rows sum to 0
        products = whole - [z.T @ z for z in held] + sums[:, :, None] * shifts[:, None]
        df = np.maximum(rest - 1, 0)
        if model.pooled:
            products, df = products.sum(axis=0, keepdims=True), df.sum(keepdims=True)
        covariances = products / np.maximum(df, 1)[:, None, None] + _SINGULAR * identity
        roots = np.linalg.cholesky(covariances, upper=True)
        own = [sphere @ inverse(root) for sphere, root in zip(spheres, roots, strict=False)]
        means = model.means + np.einsum("ci,cij->cj", shifts, whole_roots)
        rule = Rule(model.priors, means, own * len(parts) if model.pooled else own)
        rows = x[folds.fold == fold]
        squares = np.where(rest > 0, rule.distances(rows), np.inf)
        posterior[folds.fold == fold] = bayes(rule, squares, rows.index)
    return pd.DataFrame(posterior, x.index, model.priors.index, copy=False)


def mcnemar(gains: np.ndarray, clusters: np.ndarray | None) -> float:
    """The p-value of McNemar's test. A row's gain is 1 or −1 if only one rule is right, else 0.

    It is exact for independent rows. With clusters it is a chi-square test of their net gains.
    """
    if clusters is None:
        wins, losses = (gains > 0).sum(), (gains < 0).sum()
        return min(1.0, 2 * bdtr(min(wins, losses), wins + losses, 0.5))
    net = np.bincount(clusters, gains)
    return chdtrc(1, net.sum() ** 2 / (net @ net)) if net.any() else 1.0
