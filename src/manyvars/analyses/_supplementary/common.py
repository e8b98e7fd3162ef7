"""Maps in the colours of the supplementary columns, and the words that open their section."""

from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import listing, literal, names
from manyvars.documents import Block, Figure, Heading, Note, Text
from manyvars.messages import Flag
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.wording import some
from manyvars.plots import maps as plots

MOST_MAPS = 6
MOST_COLOURS = 16
MOST_TOLD = 8  # columns in a sentence


def maps(
    points: pd.DataFrame, table: reading.Table, rows: pd.Index | None = None, equal: bool = True
) -> Iterator[Block]:
    """Draw the first two columns of `points`, once for each supplementary column.

    The points are the table's rows, or those at the positions `rows`.
    """
    shown = table.supplementary if rows is None else table.supplementary.iloc[rows]
    columns = [(name, column) for name, column in shown.items() if column.nunique() > 1]
    for number, (name, column) in enumerate(columns[:MOST_MAPS] if points.shape[1] > 1 else [], 1):
        label, unknown = table.label(name), column.isna().any()
        if is_number(column):
            draw = partial(plots.shaded, points, column.rename(label), equal=equal)
            remark = " Grey crosses have no value." if unknown else ""
        else:
            draw = partial(plots.scatter, points, _groups(column).rename(label), equal=equal)
            remark = ""
        yield Figure(
            f"supplementary-{number}",
            f"The rows, coloured by {literal(label)}.{remark}",
            f"Scatterplot of the rows on {points.columns[0]} and {points.columns[1]}, coloured by "
            f"{label}.",
            draw,
        )


def opening(table: reading.Table, described: Iterable[object], result: str) -> Iterator[Block]:
    """Head the section, and account for missing values and for columns that cannot be described."""
    columns, described = table.supplementary, set(described)
    if idle := [name for name in columns if name not in described]:
        text = (
            f"Supplementary columns that do not vary in these rows describe nothing: {some(idle)}."
        )
        yield Note(Flag("supplementary_constant", text, columns=idle))
    if not described:
        return
    gaps = columns.drop(columns=idle).isna().sum()
    lacking = listing(f"{n:,} in {literal(table.label(name))}" for name, n in gaps.items() if n)
    yield Heading("Supplementary columns")
    yield Text(
        f"The {result} were found without {names(map(table.label, gaps.index))}, which can "
        "therefore help to interpret them.",
        f" Rows with no value ({lacking}) are left out of that column's description alone."
        if gaps.any()
        else "",
    )


def _groups(column: pd.Series) -> pd.Series:
    """The categories to colour: the commonest, the rest as one, and the missing as another."""
    groups = column.astype("category").cat.remove_unused_categories().cat.rename_categories(str)
    rare = groups.value_counts().index[MOST_COLOURS - 1 :]
    for name, rows in (
        ("(others)", groups.isin(rare) & (len(rare) > 1)),
        ("(missing)", column.isna()),
    ):
        if rows.any():
            groups = groups.cat.add_categories([name] * (name not in groups.cat.categories))
            groups = groups.mask(rows.to_numpy(), name).cat.remove_unused_categories()
    return groups
