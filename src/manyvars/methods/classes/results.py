"""The confusion table and its rates."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.methods.classes.inputs import categorical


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
