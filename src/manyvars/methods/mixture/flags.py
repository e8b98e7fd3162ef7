"""What to check in a mixture."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.wording import some
from manyvars.methods.cloud import FEW_VALUES, few_valued
from manyvars.methods.normality import long_tailed

CLEAR_BIC = 6  # Kass and Raftery's "strong" evidence
UNSURE, MANY_UNSURE = 0.8, 0.2  # a row's highest probability, and the share of rows below it
SKEWED = 2.0
ROWS_PER_PARAMETER = 2
HEAPED, _HEAPED_ROWS = 0.5, 10  # the share of a cluster's rows at one value, and their least number
_LOOKED_AT = 10_000  # rows


class Rival(NamedTuple):
    """Another model, and by how much its BIC is higher."""

    k: int
    shape: str
    lead: float


def runner_up(bic: pd.DataFrame, k: int, shape: str) -> Rival | None:
    """The best model with another number of components, if any was fitted."""
    others = bic.drop(index=k).stack().dropna()
    if others.empty:
        return None
    other, its_shape = others.idxmin()
    return Rival(int(other), its_shape, others.min() - bic[shape][k])


def of_choice(
    bic: pd.DataFrame, k: int, shape: str, uncertainty: pd.Series, chosen: bool
) -> Iterator[Flag]:
    """Flag a close or open choice, and many doubtful rows."""
    rival = runner_up(bic, k, shape)
    if rival and rival.lead < CLEAR_BIC:
        verdict = f"is {-rival.lead:,.1f} lower than for the number that you set"
        if rival.lead >= 0 or chosen:
            verdict = f"is only {rival.lead:z.1f} higher, where a clear lead is {CLEAR_BIC}"
        yield Flag(
            "close_bic",
            f"With {rival.k} {'component' if rival.k == 1 else 'components'} ({rival.shape}), BIC "
            f"{verdict}. Compare the result of ",
            Setting("clusters", rival.k),
            ".",
        )
    if chosen and k == bic.index[-1]:
        yield Flag(
            "no_peak",
            f"BIC is lowest at {k} components, the most that were tried. Either there are more "
            "groups, or the components trace a shape that is not normal. Look at the picture, and "
            "if it shows more groups, give their number in ",
            Setting("clusters"),
            ".",
        )
    unsure = (uncertainty > 1 - UNSURE).mean()
    if unsure > MANY_UNSURE:
        yield Flag(
            "overlap",
            f"The components overlap: {unsure:.0%} of the rows have a probability below {UNSURE} "
            "for their own. In further work, use the probabilities and not the labels.",
        )


def of_columns(x: pd.DataFrame, clusters: pd.Series, k: int, parameters: int) -> Iterator[Flag]:
    """Flag too many columns for the rows, and columns that cannot be normal in any component."""
    if k > 1 and len(x) < ROWS_PER_PARAMETER * parameters:
        yield Flag(
            "few_rows",
            f"The mixture has {parameters:,} parameters, and {len(x):,} rows are fewer than "
            f"{ROWS_PER_PARAMETER} for each. BIC is then a weak guide, and small components may be "
            "accidents. Use fewer columns, or see whether hclust agrees.",
        )
    step = 1 + len(x) // _LOOKED_AT
    spread = x.iloc[::step].astype(float)
    few = spread.columns[few_valued(spread.to_numpy())]
    if len(few):
        yield Flag(
            "few_values",
            f"There are at most {FEW_VALUES} different values in {some(few)}, so no component can "
            "be normal there, and some may only mark those values. Leave such columns out, or use "
            "hclust.",
            columns=few,
        )
    if k > 1:
        yield from _heaps(spread.drop(columns=few), clusters.to_numpy()[::step])
    skewed = spread.columns[spread.skew().abs() > SKEWED].difference(few, sort=False)
    if k > 1 and len(skewed):
        long = long_tailed(x[skewed])
        yield Flag(
            "skewed",
            f"The skewness is beyond {SKEWED:g} in {some(skewed)}. A mixture spends components on "
            "a long tail, so see whether they remain ",
            *(["with ", Setting("log", long), "."] if long else ["without the extreme rows."]),
            columns=skewed,
        )


def _heaps(x: pd.DataFrame, clusters: np.ndarray) -> Iterator[Flag]:
    """Flag a cluster that is mostly one value of a column, which may be a limit of detection."""
    for cluster, rows in x.groupby(clusters):
        for name, column in rows.items():
            tied = np.unique_counts(column).counts.max()
            if tied >= _HEAPED_ROWS and tied > HEAPED * len(rows):
                yield Flag(
                    "heaped",
                    f"In cluster {cluster}, {tied / len(rows):.0%} of the rows have the same "
                    f"value of '{name}'. If that is a limit of detection or a rounded guess, the "
                    "cluster may only mark it. See whether it remains without that column.",
                    columns=[name],
                )
                return
