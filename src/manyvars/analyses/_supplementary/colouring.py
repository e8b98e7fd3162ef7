"""Maps in the colours of the supplementary columns."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import literal
from manyvars.documents import Block, Figure
from manyvars.methods._shared.columns import is_number
from manyvars.plots import maps as plots

_MOST_MAPS = 6
_MOST_COLOURS = 16


def maps(
    points: pd.DataFrame, table: reading.Table, rows: pd.Index | None = None, equal: bool = True
) -> Iterator[Block]:
    """Draw the first two columns of `points`, once for each supplementary column.

    The points are the table's rows, or those at the positions `rows`.
    """
    shown = table.supplementary if rows is None else table.supplementary.iloc[rows]
    columns = [(name, column) for name, column in shown.items() if column.nunique() > 1]
    for number, (name, column) in enumerate(columns[:_MOST_MAPS] if points.shape[1] > 1 else [], 1):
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


def _groups(column: pd.Series) -> pd.Series:
    """The categories to colour: the commonest, the rest as one, and the missing as another."""
    groups = column.astype("category").cat.remove_unused_categories().cat.rename_categories(str)
    rare = groups.value_counts().index[_MOST_COLOURS - 1 :]
    for name, rows in (
        ("(others)", groups.isin(rare) & (len(rare) > 1)),
        ("(missing)", column.isna()),
    ):
        if rows.any():
            groups = groups.cat.add_categories([name] * (name not in groups.cat.categories))
            groups = groups.mask(rows.to_numpy(), name).cat.remove_unused_categories()
    return groups
