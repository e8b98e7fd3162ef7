"""What is fragile in a correspondence analysis."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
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
from manyvars.methods.ca.model import Points, TwoWay

_SMALL_COUNT, _SMALL_SHARE = 5, 0.2  # Cochran's rule: at most a fifth of expected counts under 5
_ARCH = 0.8  # the share of Dim2 that a parabola in Dim1 must explain
_ARCH_POINTS = 5  # fewer points fit a parabola too easily
_ROUNDED = 0.02  # how far rounded percentages may miss their total, relatively
_PERFECT = 1 - 1e-7  # an eigenvalue above this is 1
_MAKERS = 3  # the most points that are said to make a dimension


def flags(model: TwoWay, totals: dict[str, pd.Index]) -> list[Flag]:
    """Flag a total, non-counts, small counts, chance, blocks, ties and arches.

    `totals` names the rows and the columns that were left out as totals.
    """
    found = [*_wider_total(model), *_not_counts(model), *_small(model)]
    found += [*_chance(model), *_blocks(model)]
    if not np.isnan(model.p_value):
        # A correlation r has a standard error of about (1 − r²) / √n, and an eigenvalue is r².
        values = model.eigenvalues
        found += ties(values, 2 * values**0.5 * (1 - values) / model.n**0.5, len(model.interpreted))
    return [*found, *_rare(model, totals), *_arch(model)]


def small_expected(counts: np.ndarray) -> tuple[float, float]:
    """The smallest expected count, and the share of them that are under 5."""
    rows, columns = np.sort(counts.sum(axis=1)), counts.sum(axis=0)
    small = rows.searchsorted(_SMALL_COUNT * rows.sum() / columns).sum()
    return rows[0] * columns.min() / rows.sum(), small / counts.size


def is_sparse(smallest: float, share_small: float) -> bool:
    """Whether the expected counts are too small for the chi-square law, by Cochran's rule."""
    return smallest < 1 or share_small > _SMALL_SHARE


def _sides(model: TwoWay) -> dict[str, Points]:
    return {"row": model.rows, "column": model.columns}


def _wider_total(model: TwoWay) -> Iterator[Flag]:
    """Find a labelled total that also counts lines which were filtered out of the table."""
    for side, points in _sides(model).items():
        largest = points.masses.nlargest(1).index
        if len(points.masses) < 3 or not TOTAL.search(str(largest[0])):
            continue
        counts = model.counts if side == "row" else model.counts.T
        if (2 * counts.loc[largest[0]] >= counts.sum()).all():
            yield Flag(
                "total_category",
                f"The {side} {some(largest)} holds, in every cell, at least as much as the others "
                "together. If it is a total, cases are counted twice and the map is wrong: add ",
                _without(model, side, largest),
                ".",
            )


def _not_counts(model: TwoWay) -> Iterator[Flag]:
    for side, points in _sides(model).items():
        totals = points.masses * model.n
        if np.allclose(totals, 100, _ROUNDED) or np.allclose(totals, 1, _ROUNDED):
            yield Flag(
                "percentages",
                f"Every {side} adds up to about {totals.mean():.0f}. If these are shares, the "
                f"{side}s all get the same weight, whatever their size, and a test of "
                "independence means nothing. Use the counts if you have them.",
            )
    if model.stacked > 1:
        yield Flag(
            "stacked",
            f"The table seems to hold {model.stacked} breakdowns of the same cases, such as by sex "
            "and by age. The map shows them together, but there is no test of independence, since "
            f"each case counts {model.stacked} times. For a test, analyse one breakdown at a time.",
        )
    elif np.isnan(model.p_value):
        yield Flag(
            "not_counts",
            "Some values are not whole numbers, so there is no test of independence. The map is "
            "sound only if all are amounts in one unit, which it makes sense to add up. Columns "
            "in different units suit pca.",
        )


def _small(model: TwoWay) -> Iterator[Flag]:
    smallest, share = small_expected(model.counts.to_numpy())
    if is_sparse(smallest, share) and not np.isnan(model.p_value):
        cure = (
            f"so the p-value comes from {model.simulated:,} random tables with the same totals. "
            "The tests of the later dimensions and the residuals are only rough"
            if model.simulated
            else "so the p-values and the residuals are only rough"
        )
        yield Flag(
            "small_counts",
            f"Of the expected counts, {share:.0%} are under "
            f"{_SMALL_COUNT} and the smallest is {smallest:.2g}, {cure}. Merging rare "
            "categories would steady the map.",
        )


def _chance(model: TwoWay) -> Iterator[Flag]:
    if model.p_value >= LEVEL:
        yield Flag(
            "chance",
            "The rows and columns are no more strongly associated than independent ones often "
            f"are (p = {model.p_value:.2f}). The map may show chance alone.",
        )


def _blocks(model: TwoWay) -> Iterator[Flag]:
    if perfect := int((model.eigenvalues > _PERFECT).sum()):
        yield Flag(
            "separate_blocks",
            f"The table falls into {perfect + 1} blocks that share no row or column. "
            f"{'Dim1 only tells' if perfect == 1 else f'The first {perfect} dimensions only tell'} "
            "them apart, so analyse each block by itself.",
        )


def _rare(model: TwoWay, totals: dict[str, pd.Index]) -> Iterator[Flag]:
    """Find a dimension that is made by a few points which together hold few of the cases."""
    for side, points in _sides(model).items():
        for dimension, parts in points.contributions[model.interpreted].items():
            top = parts.nlargest(_MAKERS)
            makers = top.index[: (top.cumsum() <= RARE_PART).sum() + 1]
            mass = points.masses[makers].sum()
            if parts[makers].sum() > RARE_PART and mass < RARE:
                several = len(makers) > 1
                cure = _without(model, side, makers, totals[side])
                advice = f" See whether the map holds without {'them' if several else 'it'}, using "
                yield Flag(
                    "rare_dimension",
                    f"{dimension} owes {parts[makers].sum():.0f}% of its inertia to the "
                    f"{side}{'s' * several} {some(makers)}, with only {mass:.1%} of the total.",
                    *((advice, cure, ".") if len(parts) - len(makers) > 1 else ()),
                )


def _without(model: TwoWay, side: str, names: pd.Index, total: Iterable = ()) -> Setting:
    """The setting that keeps these rows or columns from shaping the map.

    A filter takes out their `total` too, since it would no longer be the sum of the rest.
    """
    if model.from_cases:
        return excluding(names.name, [*names, *total])
    # A name on both sides of a table would be taken for the column's.
    if side == "row" and names.astype(str).isin(model.counts.columns.astype(str)).any():
        return Setting("drop_rows", [*names, *total])
    return Setting("supplementary", names.tolist())


def _arch(model: TwoWay) -> Iterator[Flag]:
    sides = [side for side in (model.rows, model.columns) if len(side.masses) >= _ARCH_POINTS]
    if sides and model.rows.coordinates.shape[1] > 1:
        share = min(curvature(side.coordinates, side.masses) for side in sides)
        if share > _ARCH:
            yield horseshoe(share)
