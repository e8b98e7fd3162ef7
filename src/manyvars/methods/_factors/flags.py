"""Doubts that exploratory and confirmatory factor models share."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Part
from manyvars.methods._factors.sample import Sample
from manyvars.methods._shared.wording import some

CLOSE = 0.85  # factors that correlate more are hard to tell apart
FEWEST_ROWS, ROWS_PER_VARIABLE = 100, 5  # a common rule of thumb
FEWEST_ANSWERS = 5  # with fewer, treating an item as a measurement shrinks its loading markedly
_GLANCE = 1000  # rows, which are enough to show that most columns have many answers


def of_size(n: int, p: int) -> Iterator[Flag]:
    """Flag too few rows."""
    if n < max(FEWEST_ROWS, ROWS_PER_VARIABLE * p):
        yield Flag(
            "few_rows",
            f"With {n:,} rows for {p} variables, the loadings may change much in another sample. "
            f"A common rule of thumb asks for {FEWEST_ROWS} rows, and {ROWS_PER_VARIABLE} for each "
            "variable.",
        )


def of_degrees(df: int) -> Iterator[Flag]:
    """Flag a model that cannot fail."""
    if df == 0:
        text = "The model has no degrees of freedom left, so its fit cannot be tested."
        yield Flag("saturated", text)


def of_close_factors(phi: pd.DataFrame) -> Iterator[Flag]:
    """Flag each pair of factors that may be one."""
    for i, j in np.argwhere(np.triu(phi.abs(), 1) > CLOSE):
        yield Flag(
            "close_factors",
            f"{phi.index[i]} and {phi.index[j]} correlate {phi.iloc[i, j]:.2f}, over {CLOSE} in "
            "size, and may be one factor. Compare a model with fewer.",
        )


def coarse(sample: Sample, fewest: int = FEWEST_ANSWERS) -> list[Hashable]:
    """The columns that have fewer different answers than `fewest`."""
    if (rows := sample.rows) is None:
        return []
    first = np.sort(rows.head(_GLANCE).to_numpy(float, na_value=np.nan), axis=0)
    answers = 1 + (np.diff(first, axis=0) > 0).sum(axis=0)
    return [name for name in rows.columns[answers < fewest] if rows[name].nunique() < fewest]


def of_coarse(columns: list[Hashable], *cure: Part) -> Flag:
    """Flag items with few answers that were taken for measurements."""
    text = (
        f"There are fewer than {FEWEST_ANSWERS} different answers to {some(columns)}. Taking such "
        "items for measurements understates their loadings, and can add false factors. "
    )
    return Flag("few_answers", text, *cure, columns=columns)
