"""What is fragile in a multiple correspondence analysis."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag
from manyvars.methods._correspondence import (
    LEVEL,
    RARE,
    RARE_PART,
    TOTAL,
    curvature,
    excluding,
    horseshoe,
    ties,
)
from manyvars.methods._shared.wording import some
from manyvars.methods.contingency import crossed
from manyvars.methods.mca.model import Correspondence

_MANY = 8  # categories, from which one column may outweigh the others
_DOMINANT = 0.5  # as a share of the total inertia
_ARCH = 0.4  # the share of Dim2 that a parabola must explain. Unordered columns dilute it
_ARCH_POINTS = 15  # fewer categories fit a parabola that well by chance


def flags(model: Correspondence, burt: np.ndarray) -> list[Flag]:
    """Flag totals, rare categories, repeated or dominant columns, chance, ties and an arch."""
    counts, sizes, n = model.counts, model.sizes, len(model.individuals)
    rare = counts[counts < RARE * n].sort_values(kind="stable")
    return [
        *_totals(counts[2 * counts >= n], sizes),
        *_rare(rare, model.contributions[model.interpreted]),
        *_few_rows(len(counts), n),
        *_nested(burt, sizes),
        *_dominant(sizes),
        *_chance(model.association[2]),
        *ties(model.eigenvalues, np.sqrt(2 / n) * model.eigenvalues, len(model.interpreted)),
        *_arch(model),
    ]


def _totals(majorities: pd.Series, sizes: pd.Series) -> Iterator[Flag]:
    """Among the categories with half the cases or more, find the margins of a published table."""
    for name, level in majorities.index:
        if TOTAL.search(level) and sizes[name] > 2:
            yield Flag(
                "total_category",
                f"'{level}' of '{name}' has at least as many cases as the other categories "
                "together. If it is a total, cases are counted twice and the map is wrong: add ",
                excluding(name, [level]),
                ".",
                columns=[name],
            )


def _rare(rare: pd.Series, contributions: pd.DataFrame) -> Iterator[Flag]:
    if rare.empty:
        return
    named = [f"'{level}' of '{name}' (n = {rows:,})" for (name, level), rows in rare.items()]
    columns = rare.index.unique("variable")
    yield Flag(
        "rare_categories",
        f"Rare categories, with under {RARE:.0%} of the rows: {some(named, '{}')}. A rare "
        "category can lie far out on the map without shaping it, so read the contributions.",
        columns=columns,
    )
    for dimension, share in contributions.loc[rare.index].sum().items():
        if share > RARE_PART:
            yield Flag(
                "rare_dimension",
                f"{dimension} owes {share:.0f}% of its inertia to rare categories, so it may "
                "describe only a few rows. Merge rare categories with similar ones, and run again.",
                columns=columns,
            )


def _few_rows(categories: int, n: int) -> Iterator[Flag]:
    if categories > n:
        yield Flag(
            "few_rows",
            f"There are more categories ({categories:,}) than rows ({n:,}), so the map will change "
            "much from sample to sample. If the file is a table of counts, it suits ca.",
        )


def _nested(burt: np.ndarray, sizes: pd.Series) -> Iterator[Flag]:
    """Find pairs of columns in which each category of one lies wholly in one of the other."""
    column = np.repeat(np.arange(len(sizes)), sizes)
    inner, outer = np.divmod(np.flatnonzero(burt == burt.diagonal()[:, None]), len(burt))
    inside = crossed(column[inner], column[outer], (len(sizes), len(sizes)))
    fixes = inside == sizes.to_numpy()[:, None]
    found = np.argwhere(np.triu(fixes | fixes.T, 1))
    if len(found):
        pairs = [f"'{a}' with '{b}'" for a, b in sizes.index.to_numpy()[found]]
        yield Flag(
            "collinear",
            "Some columns are collinear, in that one's category fixes the other's: "
            f"{some(pairs, '{}')}. Such a pair makes a strong dimension by itself. If one is a "
            "recoding, leave it out.",
            columns=sizes.index[np.unique(found)],
        )


def _dominant(sizes: pd.Series) -> Iterator[Flag]:
    share = (sizes.max() - 1) / (sizes - 1).sum()
    if len(sizes) > 2 and sizes.max() >= _MANY and share > _DOMINANT:
        yield Flag(
            "dominant_column",
            f"Column '{sizes.idxmax()}' brings {share:.0%} of the total inertia, merely because it "
            f"has {sizes.max()} categories. Merge some of them to give the columns more equal "
            "weight.",
            columns=[sizes.idxmax()],
        )


def _chance(p_value: float) -> Iterator[Flag]:
    if p_value >= LEVEL:
        yield Flag(
            "chance",
            "The columns are no more strongly associated than independent ones often are "
            f"(p = {p_value:.2f}, by the sum of the chi-square statistics of all pairs). The map "
            "may show chance alone.",
        )


def _arch(model: Correspondence) -> Iterator[Flag]:
    if len(model.counts) >= _ARCH_POINTS and len(model.beyond_chance) > 1:
        share = curvature(model.coordinates, model.shares)
        if share > _ARCH:
            yield horseshoe(share)
