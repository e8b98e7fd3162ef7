"""What to check in a mixture."""

from collections.abc import Iterator

import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.wording import some
from manyvars.methods.cloud import FEW_VALUES, few_valued
from manyvars.methods.normality import long_tailed

CLEAR_BIC = 6  # Kass and Raftery's "strong" evidence
UNSURE, MANY_UNSURE = 0.8, 0.2  # a row's highest probability, and the share of rows below it
SKEWED = 2.0
ROWS_PER_PARAMETER = 2
_LOOKED_AT = 10_000  # rows


def of_choice(
    bic: pd.DataFrame, k: int, shape: str, uncertainty: pd.Series, chosen: bool
) -> Iterator[Flag]:
    """Flag a close or open choice, and many doubtful rows."""
    rivals = bic.drop(index=k).stack().dropna()
    if len(rivals) and (lead := rivals.min() - bic[shape][k]) < CLEAR_BIC:
        other, its_shape = rivals.idxmin()
        verdict = f"is only {lead:.1f} higher" if lead >= 0 else f"is {-lead:,.1f} lower"
        yield Flag(
            "close_bic",
            f"With {other} {'component' if other == 1 else 'components'} ({its_shape}), BIC "
            f"{verdict}, and a clear choice needs a lead of {CLEAR_BIC}. Compare the result of ",
            Setting("clusters", int(other)),
            ".",
        )
    if chosen and k == bic.index[-1]:
        yield Flag(
            "no_peak",
            f"BIC is lowest at {k} components, the most that were tried. They are probably tracing "
            "a shape that is not normal, and not counting groups.",
        )
    unsure = (uncertainty > 1 - UNSURE).mean()
    if unsure > MANY_UNSURE:
        yield Flag(
            "overlap",
            f"The components overlap: {unsure:.0%} of the rows have a probability below {UNSURE} "
            "for their own. In further work, use the probabilities and not the labels.",
        )


def of_columns(x: pd.DataFrame, k: int, parameters: int) -> Iterator[Flag]:
    """Flag too many columns for the rows, and columns that cannot be normal in any component."""
    if k > 1 and len(x) < ROWS_PER_PARAMETER * parameters:
        yield Flag(
            "few_rows",
            f"The mixture has {parameters:,} parameters, and {len(x):,} rows are fewer than "
            f"{ROWS_PER_PARAMETER} for each. BIC is then a weak guide, and small components may be "
            "accidents. Use fewer columns, or see whether hclust agrees.",
        )
    spread = x.iloc[:: 1 + len(x) // _LOOKED_AT].astype(float)
    few = spread.columns[few_valued(spread.to_numpy())]
    if len(few):
        yield Flag(
            "few_values",
            f"There are at most {FEW_VALUES} different values in {some(few)}, so no component can "
            "be normal there, and some may only mark those values. Leave such columns out, or use "
            "hclust.",
            columns=few,
        )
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
