"""The discriminants: the directions in which classes or groups differ."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

import pandas as pd

from manyvars.analyses._classes.quoting import headed
from manyvars.analyses.wording import count, listing, literal, number
from manyvars.documents import Figure, Table
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.discriminant.spread import Axes
from manyvars.plots import classification, maps

Labels = Mapping[Hashable, str]
SHOWN = 3  # dimensions in a table of coefficients
_WEAK = 0.3  # a structure correlation
_LEADING = 3  # columns named in a sentence


def strongest(correlations: pd.Series, labels: Labels) -> str:
    """Name the strongest few correlations, down to half the size of the strongest."""
    r = correlations.sort_values(key=abs, ascending=False)
    r = r[r.abs() >= abs(r.iloc[0]) / 2].head(_LEADING)
    return listing(f"{literal(labels[name])} (*r* = {number(v, 2)})" for name, v in r.items())


def introduction(axes: Axes, labels: Labels, kind: str) -> str:
    """Say what a discriminant is, how many there are, and what the first holds and follows."""
    share = axes.functions["proportion"].iloc[0]
    first = f"The first, LD1, held {share:.1%} of the variance between {kind}."
    return f"""A discriminant is a weighted sum of the columns along which the {kind} lie far apart.
    We found {count(len(axes.functions), "discriminant")}. {first * (len(axes.functions) > 1)}
    {_structure_sentence(axes, labels, kind)} The sign of a discriminant is arbitrary."""


def findings(axes: Axes, labels: Labels, kind: str) -> str:
    """The first discriminant, for the results."""
    r = axes.functions["canonical_correlation"].iloc[0]
    return f"""The first discriminant (LD1) had a canonical correlation of {r:.2f}.
    {_structure_sentence(axes, labels, kind)}"""


def functions_table(axes: Axes) -> Table:
    """Each discriminant's share and test."""
    columns = {
        "proportion": ("Share", ".1%"),
        "canonical_correlation": ("Canonical *r*", 3),
        "wilks_lambda": ("Wilks's Λ", 3),
        "chi_square": ("χ²", 2),
        "df": ("*df*", ".0f"),
        "p_value": ("*p*", "p"),
    }
    return headed(
        axes.functions.rename_axis("Discriminant"),
        "Each discriminant's share of the separation. A test covers that one and those after it.",
        columns,
        rows=10,
    )


def side_by_side(tables: Mapping[str, pd.DataFrame], labels: Labels) -> pd.DataFrame:
    """The first few dimensions of each table, with its key after the dimension's name."""
    parts = [table.iloc[:, :SHOWN].add_suffix(f" {key}") for key, table in tables.items()]
    return pd.concat(parts, axis=1).rename(index=labels).rename_axis("Column")


def cut_sentence(table: pd.DataFrame) -> str:
    """Say that `side_by_side` left dimensions out, if it did."""
    return f"The CSV tables have all {table.shape[1]} dimensions." * (table.shape[1] > SHOWN)


def coding_sentence(predictors: Predictors, label: Callable[..., str]) -> str:
    """Say how any categorical predictors were turned into numbers."""
    if predictors.coding is None:
        return ""
    references = predictors.coding.references.items()
    each = listing(f"{literal(level)} for {literal(label(name))}" for name, level in references)
    return f"Each category entered as a 0/1 column, except the reference ({each})."


def coefficients_table(axes: Axes, labels: Labels, kind: str) -> Table:
    """The coefficients as SPSS prints them, beside the structure correlations."""
    return Table(
        side_by_side({"b": axes.standardised, "r": axes.structure}, labels),
        f"""Coefficients of the columns standardised within {kind}, as SPSS prints them (b), and the
        columns' correlations with the discriminants within {kind} (r).
        {cut_sentence(axes.structure)}""",
        2,
    )


def scores_figure(axes: Axes, scores: pd.DataFrame, groups: pd.Series, kind: str) -> Figure:
    """The rows on the first two discriminants, or histograms of the only one."""
    shares = axes.functions["proportion"]
    if len(shares) > 1:
        plane = scores.iloc[:, :2].rename(columns=lambda name: f"{name} ({shares[name]:.1%})")
        draw = partial(maps.scatter, plane, groups, equal=True)
        caption = "The rows on the first two discriminants."
    else:
        draw = partial(classification.class_histograms, scores["LD1"], groups)
        caption = "The scores on the discriminant. A dark line marks each mean."
    return Figure(
        "scores",
        f"{caption} One unit is a pooled standard deviation within {kind}.",
        f"Discriminant scores of {len(scores):,} rows in {groups.nunique()} {kind}.",
        draw,
    )


def _structure_sentence(axes: Axes, labels: Labels, kind: str) -> str:
    """Say which columns the first discriminant follows, unless there is only one."""
    if len(axes.structure) == 1:
        return ""
    b = axes.standardised["LD1"]
    if axes.structure["LD1"].abs().max() < _WEAK and b.min() < 0 < b.max():
        high, low = (
            f"{literal(labels[n])} (*b* = {number(b[n], 2)})" for n in (b.idxmax(), b.idxmin())
        )
        return f"""No column correlated as much as {_WEAK} with LD1 within {kind}. It is a contrast
        between columns, and chiefly sets {high} against {low}."""
    return f"Within {kind}, LD1 correlated most with {strongest(axes.structure['LD1'], labels)}."
