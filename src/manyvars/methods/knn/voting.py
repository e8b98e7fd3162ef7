"""Votes, predictions and error rates, straight from training rows."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.methods._shared.checks import require_same_rows
from manyvars.methods._shared.folds import Folds
from manyvars.methods.classes.inputs import categorical, classes_of
from manyvars.methods.knn.search import Voters, class_counts, leading
from manyvars.methods.model import SEED

EQUAL = 1e-12  # errors this close differ only by rounding


def errors(
    x: pd.DataFrame,
    y: ArrayLike,
    k_max: int = 25,
    test: tuple[pd.DataFrame, ArrayLike] | None = None,
    metric: str = "euclidean",
    *,
    standardise: bool = True,
) -> pd.Series:
    """Find the error for every k up to `k_max`, from one search.

    Parameters
    ----------
    x : DataFrame
        The training rows.
    y : array-like
        Their classes.
    k_max : int, default 25
        The most neighbours to try.
    test : (DataFrame, array-like), optional
        Rows to predict, and their classes. By default each training row is left out in turn.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        The distance.
    standardise : bool, default True
        Whether to divide each column by its SD in the training rows.

    Returns
    -------
    Series
        The share of wrong predictions, by k.
    """
    classes = classes_of(x, y)
    voters = Voters(x, classes, metric, standardise)
    ks = np.arange(checked_k(k_max, len(x) - (test is None))) + 1
    if test is None:
        return leave_out(voters, np.arange(len(x)), ks, np.ones(len(x)))[2]
    require_same_rows(*test)
    actual = categorical(test[1])
    points, places = voters.locate(test[0])
    codes = classes.categories.get_indexer(actual.categories)[actual.codes]
    known = codes >= 0  # a class that the training rows lack is never predicted
    counts = class_counts(places[known], codes[known], (len(points), len(classes.categories)))
    return _errors(voters.tally(points, ks), counts, len(codes), ks)


def votes(
    x: pd.DataFrame,
    y: ArrayLike,
    new: pd.DataFrame,
    k: int | range,
    metric: str = "euclidean",
    *,
    standardise: bool = True,
) -> pd.DataFrame:
    """Count each class's votes for new rows. Ties can make more than `k` voters.

    Parameters
    ----------
    x, y, metric, standardise
        As for `errors`.
    new : DataFrame
        The rows to vote on, in the units of `x`.
    k : int or range
        The number of neighbours.

    Returns
    -------
    DataFrame
        A column for each class; or with a range of k, for each (k, class).
    """
    voters = Voters(x, classes_of(x, y), metric, standardise)
    points, places = voters.locate(new)
    ks = np.array([checked_k(each, len(x)) for each in np.atleast_1d(k)])
    tally = voters.tally(points, ks)[places].reshape(len(new), -1)
    table = pd.DataFrame(tally, new.index, pd.MultiIndex.from_product([ks, voters.classes]))
    return table if isinstance(k, range) else table[k]


def predict(
    x: pd.DataFrame,
    y: ArrayLike,
    new: pd.DataFrame,
    k: int,
    metric: str = "euclidean",
    seed: int = SEED,
    *,
    standardise: bool = True,
) -> pd.Series:
    """Predict the class of new rows, as `fit(x, y, neighbours=k).predict(new)` does.

    Parameters
    ----------
    x, y, metric, standardise
        As for `errors`.
    new : DataFrame
        The rows to predict, in the units of `x`.
    k : int
        The number of neighbours.
    seed : int, default 1
        Seeds the fair lot that settles a tied vote.

    Returns
    -------
    Series
        Categorical.
    """
    voters = Voters(x, classes_of(x, y), metric, standardise)
    return classify(voters, new, checked_k(k, len(x)), seed)[0]


def best_k(errors: pd.Series) -> int:
    """Pick the k with the lowest error. Among equals it is the largest, whose vote is steadiest.

    Parameters
    ----------
    errors : Series
        Error rates by k.

    Returns
    -------
    int
    """
    return int(errors.index[errors <= errors.min() + EQUAL].max())


def classify(voters: Voters, new: pd.DataFrame, k: int, seed: int) -> tuple[pd.Series, np.ndarray]:
    """The winning class of each new row, and the votes for every class."""
    points, places = voters.locate(new)
    tally = voters.tally(points, np.array([k]))[:, 0]
    winners = voters.winners(tally, voters.lots(points, seed))[places]
    return pd.Series(pd.Categorical.from_codes(winners, voters.classes), new.index), tally[places]


def checked_k(k: int, most: int) -> int:
    """Refuse a number of neighbours that `most` voters cannot supply."""
    if not 1 <= k <= most or k != int(k):
        raise UserError(
            f"The number of neighbours must be a whole number from 1 to {most:,} for these rows, "
            f"not {k}.",
            code="bad_value",
        )
    return int(k)


def leave_out(
    voters: Voters,
    rows: np.ndarray,
    ks: np.ndarray,
    weights: np.ndarray,
    folds: Folds | None = None,
) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """The votes on these rows by all the others, or by those of the other `folds`.

    Identical rows share one search, so it gives the distinct votes, each row's place among them,
    and the errors.
    """
    g, codes = len(voters.classes), voters.codes[rows]
    keys = voters.places[rows] * g + codes
    keys = keys if folds is None else keys * len(folds) + folds.fold[rows]
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    points = voters.points[voters.places[rows[first]]]
    if folds is None:
        tally = voters.tally(points, ks + 1)
        tally[np.arange(len(first)), :, codes[first]] -= 1  # a row does not vote for itself
    else:
        tally = np.empty((len(first), len(ks), g), np.int32)
        for fold in range(len(folds)):
            held = folds.fold == fold
            own = held[rows[first]]
            tally[own] = voters.without(held).tally(points[own], ks)
    counts = np.bincount(places * g + codes, weights, len(first) * g).reshape(-1, g)
    return tally, places, _errors(tally, counts, weights.sum(), ks)


def _errors(tally: np.ndarray, counts: np.ndarray, n: float, ks: np.ndarray) -> pd.Series:
    """`counts` holds the rows of each class at each point. A tie of t classes is 1/t right."""
    leaders = leading(tally)
    right = (np.einsum("pkc,pc->pk", leaders, counts) / leaders.sum(axis=2)).sum(axis=0)
    return pd.Series(((n - right) / n).clip(0), pd.Index(ks, name="k"), name="error")
