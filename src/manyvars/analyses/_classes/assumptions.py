"""The checks of normality and of equal covariance matrices, in words and in a picture."""

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._classes.quoting import chi_square
from manyvars.analyses.wording import count, names, number, p_value
from manyvars.documents import Figure, Reference
from manyvars.methods.normality import FAR_CHANCE
from manyvars.plots import classification

MARDIA = Reference(
    "Mardia, K. V. (1970). Measures of multivariate skewness and kurtosis with applications. "
    "*Biometrika*, 57, 519–530."
)
_LEVEL = 0.05


def box_sentence(box: pd.Series | None, level: float) -> str:
    """The verdict of Box's test at this level."""
    if box is None:
        return "The covariance matrices could not be compared, as not all could be estimated."
    verdict = "rejected" if box["p_value"] < level else "did not reject"
    return f"""Box's *M* test {verdict} equal covariance matrices at the {100 * level:g}% level
    ({chi_square(box)})."""


def mardia_sentence(tests: pd.DataFrame) -> str:
    """The verdict of Mardia's tests."""
    skewness, kurtosis = tests.loc["skewness"], tests.loc["kurtosis"]
    tails = f"*z* = {number(kurtosis['statistic'], 2)}, {p_value(kurtosis['p_value'])}"
    skew = "not computed for a table this large"
    if not np.isnan(skewness["value"]):
        skew = chi_square(skewness, "statistic")
    verdict = "rejected" if (tests["p_value"] < _LEVEL).any() else "did not reject"
    return f"""Mardia's tests {verdict} multivariate normality at the {_LEVEL:.0%} level (skewness:
    {skew}; kurtosis: {tails})."""


def dependence_sentence(table: reading.Table) -> str:
    """Admit that the tests ignore any people or groups that gave several rows."""
    unused = [name for f in table.flags if f.code == "clusters_unused" for name in f.columns]
    if not (found := unused if table.clusters is None else [table.clusters.name]):
        return ""
    return f"""These tests took the rows as independent, though they came in clusters
    ({names(map(table.label, found))}), so the *p*-values may be far too small."""


def outlier_sentence(outliers: pd.Series) -> str:
    """How many rows were far out, and by what rule."""
    rows = count(len(outliers), "row") if len(outliers) else "No row"
    return f"""{rows} lay beyond the Mahalanobis distance that only 1 normal sample in
    {1 / FAR_CHANCE:.0f} of this size would reach."""


def distances_figure(distances: pd.Series, groups: pd.Series | None, p: int, kind: str) -> Figure:
    """The Q-Q plot of the distances from the mean of each row's `kind`, if there are groups."""
    centre, wider = "the mean", ""
    if groups is not None:
        centre = f"the {kind} mean"
        wider = f"A {kind} above the line is more spread out than assumed."
    most = len(distances) if groups is None else groups.value_counts().max()
    thinned = "Among the many rows, only quantiles and extremes are drawn."
    named = distances.rename(f"Distance from {centre}")
    return Figure(
        "distances",
        f"""Each row's Mahalanobis distance from {centre}, against that expected of normal data.
        {wider} A point far above the rest is an outlier.
        {thinned if most > classification.MOST_QUANTILES else ""}""",
        f"Q-Q plot of the distances. The largest is {distances.max():.3g}.",
        lambda: classification.qq_by_class(named, groups, df=p),
    )
