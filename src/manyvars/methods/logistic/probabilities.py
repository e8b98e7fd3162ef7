"""How well predicted probabilities rank, and match, a two-valued outcome."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri


def roc(
    events: ArrayLike, probability: ArrayLike, *, weights: ArrayLike | None = None
) -> pd.DataFrame:
    """Give the ROC curve.

    Parameters
    ----------
    events : array of 0 and 1
    probability : array
    weights : array, optional
        Sampling weights.

    Returns
    -------
    DataFrame
        The `sensitivity` and `specificity` if rows at or above each `threshold` are called events.
    """
    _, cuts, others, found = _by_value(events, probability, weights)
    return pd.DataFrame(
        {
            "threshold": np.r_[np.inf, cuts],
            "sensitivity": np.r_[0, found.cumsum()] / found.sum(),
            "specificity": 1 - np.r_[0, others.cumsum()] / others.sum(),
        }
    )


def auc(events: ArrayLike, probability: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Give the area under the ROC curve.

    Parameters
    ----------
    events, probability, weights
        As for `roc`.

    Returns
    -------
    float
        How often an event outranks a non-event, ties counting half.
    """
    return auc_scores(events, probability, weights)[0]


def auc_scores(
    events: ArrayLike, probability: ArrayLike, weights: ArrayLike | None
) -> tuple[float, np.ndarray]:
    """The AUC, and each row's influence on it, from DeLong's placement values."""
    rank, _, others, found = _by_value(events, probability, weights)
    outranks = 1 - (others.cumsum() - others / 2) / others.sum()
    outranked = (found.cumsum() - found / 2) / found.sum()
    area = float(found @ outranks / found.sum())
    as_event, as_other = (outranks - area) / found.sum(), (outranked - area) / others.sum()
    scores = np.where(np.asarray(events, bool), as_event[rank], as_other[rank])
    return area, scores * _weights(weights, len(rank))


def thresholds(
    events: ArrayLike, probability: ArrayLike, steps: int = 100, *, weights: ArrayLike | None = None
) -> pd.DataFrame:
    """Give the confusion table and its rates when rows above 0, 0.01, ..., 1 are called events.

    Parameters
    ----------
    events, probability, weights
        As for `roc`.
    steps : int, default 100
        The number of steps from 0 to 1.

    Returns
    -------
    DataFrame
        By `threshold`: the four counts, `sensitivity`, `specificity` and `error`.
    """
    y, cuts = np.asarray(events, bool), np.arange(steps + 1) / steps
    place = np.searchsorted(cuts, np.asarray(probability, float).round(12))
    w = _weights(weights, len(y))
    missed, cleared = (
        np.bincount(place[rows], w[rows], steps + 1).cumsum().astype(w.dtype) for rows in (y, ~y)
    )
    found, alarms = missed[-1] - missed, cleared[-1] - cleared
    columns = {
        "true_negatives": cleared,
        "false_positives": alarms,
        "false_negatives": missed,
        "true_positives": found,
        "sensitivity": found / missed[-1],
        "specificity": cleared / cleared[-1],
        "error": (missed + alarms) / w.sum(),
    }
    return pd.DataFrame(columns, pd.Index(cuts, name="threshold"))


def calibration(
    events: ArrayLike, probability: ArrayLike, bins: int = 10, *, weights: ArrayLike | None = None
) -> pd.DataFrame:
    """Set predictions against outcomes, in bins with similar numbers of rows.

    Parameters
    ----------
    events, probability, weights
        As for `roc`.
    bins : int, default 10

    Returns
    -------
    DataFrame
        For each bin: the mean `predicted`, the `observed` share, `n`, and the share's 95% Wilson
        limits, `conf_low` and `conf_high`.
    """
    p = np.asarray(probability, float).round(12)
    edges = np.quantile(p, np.arange(1, bins) / bins, method="lower")
    group, w = np.searchsorted(edges, p), _weights(weights, len(p))
    sizes = np.bincount(group)
    total, predicted, observed, squares = (
        np.bincount(group, w * values)[sizes > 0] for values in (1, p, np.asarray(events, float), w)
    )
    share, effective_size = observed / total, total**2 / squares  # Kish's
    pull = ndtri(0.975) ** 2 / effective_size
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    table = pd.DataFrame({"predicted": predicted / total, "observed": share, "n": sizes[sizes > 0]})
    return table.assign(conf_low=centre - margin, conf_high=centre + margin)


def classify(probability: np.ndarray) -> np.ndarray:
    """Mark the rows that are more likely than not to be events."""
    return probability > 0.5 + 1e-12  # an even chance stays even, whatever the rounding


def _weights(weights: ArrayLike | None, rows: int) -> np.ndarray:
    return np.ones(rows, int) if weights is None else np.asarray(weights, float)


def _by_value(
    events: ArrayLike, probability: ArrayLike, weights: ArrayLike | None
) -> tuple[np.ndarray, ...]:
    """Each row's rank among the distinct probabilities; those, falling; the outcomes at each."""
    p, y = np.asarray(probability, float), np.asarray(events, float)
    order = np.argsort(-p)
    falling, w = p[order], _weights(weights, len(p))
    # Rows with equal predictors must tie, though their probabilities differ in the last digits.
    drops = falling[1:] < falling[:-1] * (1 - 1e-11)
    rank = np.empty(len(p), int)
    rank[order] = np.r_[0, drops.cumsum()]
    return (
        rank,
        falling[np.r_[drops, True]],
        np.bincount(rank, w * (1 - y)),
        np.bincount(rank, w * y),
    )
