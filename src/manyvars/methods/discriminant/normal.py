"""The model behind LDA and QDA: each class is a multivariate normal. Estimates are MASS's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.methods._shared.checks import require_rows
from manyvars.methods._shared.rows import blocks
from manyvars.methods._shared.sphering import sphered, squared_lengths
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.classes.inputs import classes_of
from manyvars.methods.discriminant.estimates import (
    Priors,
    centred,
    own_spheres,
    priors_of,
    sphere_of,
)

_BLOCK = 2048  # rows


@dataclass(frozen=True)
class Rule:
    """A fitted LDA or QDA. Its methods take a table with the columns that it was fitted on.

    Attributes
    ----------
    priors : Series
        The probability of each class, before a row is seen.
    means : DataFrame
        A row for each class.
    spheres : list of ndarray
        For each class, an upper triangle that turns deviations from its mean into uncorrelated
        variables of variance 1. In LDA they are all the same.
    """

    priors: pd.Series
    means: pd.DataFrame
    spheres: list[np.ndarray]

    @property
    def pooled(self) -> bool:
        """Whether the classes share one covariance matrix, as in LDA."""
        return self.spheres[0] is self.spheres[1]

    @property
    def log_heights(self) -> np.ndarray:
        """Minus half the log determinant of each class's covariance: the log of its peak."""
        return np.array([np.log(np.abs(np.diag(sphere))).sum() for sphere in self.spheres])

    def distances(self, x: pd.DataFrame) -> pd.DataFrame:
        """Measure the squared Mahalanobis distance from each row to each class's mean.

        Parameters
        ----------
        x : DataFrame
            Complete rows.

        Returns
        -------
        DataFrame
            A column for each class.
        """
        values, means = x[self.means.columns].to_numpy(float), self.means.to_numpy()
        centres = sphered(means - means[0], self.spheres[0])
        squares = np.empty((len(x), len(means)), order="F")
        for rows in blocks(len(x), _BLOCK):
            if self.pooled:  # one sphering serves every class
                z = sphered(values[rows] - means[0], self.spheres[0])
                deviations = (z - centre for centre in centres)
            else:
                pairs = zip(means, self.spheres, strict=True)
                deviations = (sphered(values[rows] - mean, sphere) for mean, sphere in pairs)
            for c, own in enumerate(deviations):
                squares[rows, c] = squared_lengths(own)
        return pd.DataFrame(squares, x.index, self.priors.index, copy=False)

    def posterior(self, x: pd.DataFrame) -> pd.DataFrame:
        """Give the probability of each class, given each row.

        Parameters
        ----------
        x : DataFrame
            Complete rows.

        Returns
        -------
        DataFrame
            A column for each class.
        """
        return bayes(self, self.distances(x).to_numpy(), x.index)

    def predict(self, x: pd.DataFrame) -> pd.Series:
        """Give the most probable class of each row.

        Parameters
        ----------
        x : DataFrame
            Complete rows.

        Returns
        -------
        Series
            Categorical.
        """
        return most_probable(self.posterior(x))


def bayes(rule: Rule, squares: np.ndarray, index: pd.Index) -> pd.DataFrame:
    """Turn the squared Mahalanobis distances to each class into its posterior probability."""
    joint = np.log(rule.priors.to_numpy()) + rule.log_heights - squares / 2
    joint -= joint.max(axis=1, keepdims=True)
    np.exp(joint, out=joint)
    joint /= joint.sum(axis=1, keepdims=True)
    return pd.DataFrame(joint, index, rule.priors.index, copy=False)


@one_thread()
def lda(x: pd.DataFrame, y: ArrayLike, priors: Priors = None) -> Rule:
    """Fit LDA as MASS does: the pooled covariance divides by n - g, where scikit-learn takes n.

    Parameters
    ----------
    x : DataFrame
        Numeric predictors.
    y : array-like
        The class of each row.
    priors : {"proportional", "equal"}, dict or list, optional
        A probability for each class; a list is in the order of the classes. By default, their
        shares of the rows.

    Returns
    -------
    Rule
    """
    classes = classes_of(x, y)
    g = len(classes.categories)
    require_rows(x, x.shape[1] + g + 1, f"LDA of {g} classes on {x.shape[1]} columns")
    means, parts = centred(x, classes)
    pooled = sphere_of(parts, means, "within every class")
    return Rule(priors_of(classes, priors), means, [pooled] * g)


@one_thread()
def qda(x: pd.DataFrame, y: ArrayLike, priors: Priors = None) -> Rule:
    """Fit QDA as MASS does: each class's covariance divides by its rows less one.

    Parameters
    ----------
    x, y, priors
        As for `lda`. The units of the columns do not matter.

    Returns
    -------
    Rule
    """
    classes = classes_of(x, y)
    means, parts = centred(x, classes)
    return Rule(priors_of(classes, priors), means, own_spheres(parts, means, "class"))


def most_probable(posterior: pd.DataFrame) -> pd.Series:
    """Pick the class with the highest probability in each row.

    Parameters
    ----------
    posterior : DataFrame
        A column for each class.

    Returns
    -------
    Series
        Categorical.
    """
    codes = posterior.to_numpy().argmax(axis=1)
    return pd.Series(pd.Categorical.from_codes(codes, posterior.columns), posterior.index)
