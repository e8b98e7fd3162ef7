"""The confusion table, its rates, and what they show that the overall error hides."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.wording import some
from manyvars.methods.classes.inputs import categorical

SELDOM = 0.1  # a recall
_ROUNDING = 1e-12


def confusion(
    actual: ArrayLike, predicted: ArrayLike, weights: np.ndarray | None = None
) -> pd.DataFrame:
    """Count rows by actual class (down) and predicted class (across).

    Unlike `pd.crosstab`, it keeps the column of a class that is never predicted.

    Parameters
    ----------
    actual, predicted : array-like
        A class for each row.
    weights : ndarray, optional
        How many rows each one stands for.

    Returns
    -------
    DataFrame
        A square table.
    """
    truth, guess = categorical(actual), categorical(predicted)
    names = truth.categories.append(guess.categories.difference(truth.categories))
    row, column = (names.get_indexer(c.categories)[c.codes] for c in (truth, guess))
    counts = np.bincount(row * len(names) + column, weights, minlength=len(names) ** 2)
    return pd.DataFrame(
        counts.reshape(len(names), -1), names.rename("actual"), names.rename("predicted")
    )


def rates(table: pd.DataFrame) -> pd.DataFrame:
    """Give each class's rows, recall and precision.

    Parameters
    ----------
    table : DataFrame
        A confusion table.

    Returns
    -------
    DataFrame
        `recall` is the share of the class that was found, and its mean is the balanced accuracy.
        `precision` is the share of the predictions of that class that were right.
    """
    right = pd.Series(np.diag(table), table.index)
    rows = table.sum(axis=1)
    columns = {"rows": rows, "recall": right / rows, "precision": right / table.sum()}
    return pd.DataFrame(columns).rename_axis("class")


def result_flags(table: pd.DataFrame, rule: str, priors: pd.Series | None = None) -> list[Flag]:
    """Flag the classes that `rule` seldom finds, and a rule that hardly beats a guess.

    A rule that has `priors` is judged as if the classes occurred in those shares.
    """
    by_class = rates(table)
    recall, shares = by_class["recall"], by_class["rows"] / by_class["rows"].sum()
    never, seldom = recall.index[recall == 0], recall.index[(recall > 0) & (recall < SELDOM)]
    faults = [f"never predicts {some(never)} rightly"] if len(never) else []
    faults += [f"finds under {SELDOM:.0%} of the rows of {some(seldom)}"] if len(seldom) else []
    flags = []
    if faults:
        text = (
            f"{rule} {', and '.join(faults)}. The overall error hides this: read the recall of "
            "each class."
        )
        equal = " To weigh the classes alike, use ", Setting("priors", "equal"), "."
        cure = equal if priors is not None and np.ptp(priors) else ()
        flags.append(Flag("class_never_found", text, *cure))
    weights = shares if priors is None else priors
    gain = np.dot(weights, recall) - weights.max()
    error = np.sqrt(np.dot(weights**2, recall * (1 - recall) / by_class["rows"]))
    if gain <= 2 * error + _ROUNDING:
        guess = "the largest class" if np.allclose(weights, shares) else "one class, by its priors"
        text = f"{rule} does no better than always guessing {guess}."
        if gain > _ROUNDING:
            text = f"{rule} beats always guessing {guess} by less than two standard errors."
        flags.append(Flag("no_better_than_guess", text))
    return flags
