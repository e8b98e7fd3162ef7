"""What to check in a map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Part, Setting
from manyvars.methods.mds import kruskal

POOR_FIT = 0.5
POOR_CLASSICAL_STRESS = 0.3
POOR_STRESS = 0.2  # Kruskal's word for it
ALMOST = 0.9  # of the last eigenvalue kept
MANY_NEGATIVE = 0.2  # their share of the absolute eigenvalues
ROWS_PER_DIMENSION = 4  # Kruskal and Wish's rule, below which stress is low by chance
_MOST_DIMENSIONS = 10  # that a report takes
_DOMINANT_SHARE, _DOMINANT_ROWS = 0.25, 10  # one row's part of a dimension must exceed both
_COLLAPSED_STRESS, _COLLAPSED_PAIRS = 0.01, 0.25  # the share of pairs at one fitted distance


def of_classical(shares: np.ndarray, stress: float, coordinates: pd.DataFrame) -> Iterator[Flag]:
    """Flag a poor or fragile map, from the eigenvalues' shares of their absolute sum."""
    n, dimensions = coordinates.shape
    fit, negative = shares[:dimensions].sum(), -shares[shares < 0].sum()
    if fit < POOR_FIT or stress >= POOR_CLASSICAL_STRESS:
        poor = f"goodness of fit is only {fit:.2f}" if fit < POOR_FIT else f"stress is {stress:.2f}"
        yield Flag(
            "poor_fit",
            f"The map's {poor}. Rows that lie close together on it may differ greatly in the data.",
            *_one_more(dimensions),
        )
    if len(shares) > dimensions and shares[dimensions] > ALMOST * shares[dimensions - 1]:
        yield Flag(
            "close_eigenvalues",
            f"Dimension {dimensions + 1}, which the map leaves out, is almost as important as "
            f"dimension {dimensions}. A small change in the data could swap or mix them.",
        )
    if negative > MANY_NEGATIVE:
        cure = (" If their order is what matters, try ", Setting("nonmetric", True), ".")
        yield Flag(
            "not_euclidean",
            f"Negative eigenvalues make up {negative:.0%} of the absolute sum, so these distances "
            "are far from those of any map.",
            *(cure if n <= kruskal.MAX_ROWS else ()),
        )


def of_nonmetric(stress: float, fitted: pd.Series, coordinates: pd.DataFrame) -> Iterator[Flag]:
    """Flag a stress that is high, or low for a bad reason."""
    n, dimensions = coordinates.shape
    if stress >= POOR_STRESS:
        yield Flag(
            "poor_fit",
            f"The stress is {stress:.2f}, and from {POOR_STRESS} a map is usually called poor.",
            *_one_more(dimensions),
        )
    if n <= ROWS_PER_DIMENSION * dimensions:
        yield Flag(
            "few_rows",
            f"With only {n} rows, almost any order of distances fits in {dimensions} dimensions, "
            "so a low stress says little. Prefer the classical map.",
        )
    steps = (fitted / fitted.max()).round(2).value_counts(normalize=True)
    if stress < _COLLAPSED_STRESS and steps.iloc[0] > _COLLAPSED_PAIRS:
        yield Flag(
            "degenerate",
            "The stress is near 0 because the map has collapsed groups of rows onto points. That "
            "happens when groups are far apart. Map each by itself, or use the classical map.",
        )


def of_rows(coordinates: pd.DataFrame) -> Iterator[Flag]:
    """Flag a row that makes a dimension by itself."""
    for name, column in coordinates.items():
        weight = column**2 / ((column**2).sum() or 1)
        if weight.max() > max(_DOMINANT_SHARE, _DOMINANT_ROWS / len(column)):
            yield Flag(
                "dominant_row",
                f"Row '{weight.idxmax()}' alone makes up {weight.max():.0%} of {name}. Check it "
                "for errors, and see whether the map survives ",
                Setting("drop_rows", [str(weight.idxmax())]),
                ".",
            )


def _one_more(dimensions: int) -> tuple[Part, ...]:
    if dimensions >= _MOST_DIMENSIONS:
        return ()
    return " One more dimension may help: ", Setting("dimensions", dimensions + 1), "."
