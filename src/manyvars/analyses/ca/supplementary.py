"""Rows, columns and descriptions that are placed on the map without shaping it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._correspondence import MOST_MARKERS, titled
from manyvars.analyses.ca.naming import sides
from manyvars.analyses.wording import literal
from manyvars.documents import Block, Data, Figure, Heading, Table, Text
from manyvars.messages import Flag
from manyvars.methods._shared.checks import require_levels
from manyvars.methods._shared.columns import categories, correlations, is_number
from manyvars.methods.ca import Points, TwoWay, totals
from manyvars.methods.ca.counts import as_totals
from manyvars.plots.categories import correspondence_map, qualified

_MOST_LEVELS = 200


def supplementary_names(table: reading.Table) -> list[str]:
    """What the user named as supplementary."""
    return [*table.supplementary_rows, *map(table.label, table.supplementary.columns)]


def active(table: reading.Table) -> tuple[pd.DataFrame, list[Flag]]:
    """What is to shape the map, without the totals that count supplementary lines too."""
    x = table.x.drop(index=table.supplementary_rows)
    if table.form != "counts" or not supplementary_names(table):
        return x, []
    whole = pd.concat([table.x, _count_columns(table.supplementary)], axis=1)
    row, column = (
        lines.index[totals.find(lines, lines.index.isin(shaping))]
        for lines, shaping in ((table.x, x.index), (whole.T, x.columns))
    )
    flags = [*as_totals("row", row), *as_totals("column", column)]
    return x.drop(index=row, columns=column), flags


def supplementary(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """Place counts and categories as points, and correlate other numbers with the dimensions."""
    if not supplementary_names(table):
        return
    if model.from_cases:  # a published table's totals may be among the cases, but not on the map
        first, second = (
            table.x[axis.name].astype("category").cat.rename_categories(str).isin(axis)
            for axis in model.counts.axes
        )
        inside = (first & second).to_numpy()
        table = replace(table, x=table.x[inside], supplementary=table.supplementary[inside])
    extra = table.supplementary if model.from_cases else table.supplementary.loc[model.counts.index]
    numbers = [name for name, column in extra.items() if is_number(column)]
    counts = extra[[]] if model.from_cases else _count_columns(extra)
    groups = extra.drop(columns=numbers)
    yield Heading("Supplementary points")
    yield Text("These took no part in making the map, so they can help to explain it.")
    yield from _points(model, table, dict(_placed(model, table, counts, groups)))
    yield from _correlations(model, table, extra[numbers].drop(columns=counts.columns))
    if groups.shape[1] and not model.from_cases and model.rows.coordinates.shape[1] > 1:
        yield from _marked(model, groups.iloc[:, 0].rename(table.label(groups.columns[0])))


def _count_columns(columns: pd.DataFrame) -> pd.DataFrame:
    """Those that hold a whole number of zero or more in every row."""
    numbers = columns.select_dtypes("number")
    return numbers.loc[:, ((numbers >= 0) & (numbers % 1 == 0)).all()]


def _placed(
    model: TwoWay, table: reading.Table, counts: pd.DataFrame, groups: pd.DataFrame
) -> Iterator[tuple[tuple[str, str], Points]]:
    """Each set of points, under its side of the table and its variable."""
    if table.supplementary_rows:
        rows = table.x.loc[table.supplementary_rows, model.counts.columns]
        yield ("row", ""), model.columns.place(rows)
    if counts.shape[1]:
        yield ("column", ""), model.rows.place(counts.rename(columns=table.label).T)
    for name, column in groups.items():
        require_levels(categories(column.dropna()), _MOST_LEVELS)
        if model.from_cases:
            crossed = pd.crosstab(column.array, table.x.iloc[:, 0].astype(str).array)
            crossed = crossed.reindex(columns=model.counts.index, fill_value=0)
            yield ("column", table.label(name)), model.rows.place(crossed)
        else:
            sums = model.counts.groupby(column).sum()
            yield ("row", table.label(name)), model.columns.place(sums)


def _points(
    model: TwoWay, table: reading.Table, placed: dict[tuple[str, str], Points]
) -> Iterator[Block]:
    if not placed:
        return
    parts = []
    for (side, variable), points in placed.items():
        frame = points.coordinates.assign(cos2=points.cos2.iloc[:, :2].sum(axis=1, min_count=1))
        frame = frame.rename(lambda name, v=variable: qualified(v, name) if v else str(name))
        parts.append(frame.rename_axis("id").reset_index().assign(side=side))
    found = pd.concat(parts, ignore_index=True)
    found = found[["side", *found.columns.drop("side")]]
    both, plane = sides(model, table), list(model.rows.coordinates.columns[:2])
    yield Text(
        f"Each category is placed like a column, by how its cases are spread over the "
        f"{both[0].phrase}."
        if model.from_cases
        else "Each is placed by its profile. A column of whole numbers is taken as counts, and a "
        "category stands for the sum of its rows."
    )
    active = [titled(side.named(side.points.coordinates), model.eigenvalues) for side in both]
    yield Figure(
        "supplementary",
        "The symmetric map, with the supplementary points as hollow squares.",
        f"Map of the table's rows and columns, with {len(found):,} supplementary points.",
        lambda: correspondence_map(
            *active,
            masses=[side.points.masses for side in both],
            supplementary=found.set_index("id")[plane],
        ),
    )
    yield Table(
        found.set_index("id")[["side", *plane, "cos2"]].rename_axis("Point"),
        "The supplementary points: their coordinates, and the cos² of the whole map.",
        dict.fromkeys(plane, 3) | {"cos2": 2},
        headers={"side": "Placed as", "cos2": "Cos²"},
    )
    yield Data("supplementary", found)


def _correlations(model: TwoWay, table: reading.Table, numbers: pd.DataFrame) -> Iterator[Block]:
    if not numbers.shape[1]:
        return
    scores = model.transform(table.x) if model.from_cases else model.rows.coordinates
    weights = np.ones(len(scores)) if model.from_cases else model.rows.masses.to_numpy()
    found = pd.DataFrame(np.nan, numbers.columns.rename("variable"), scores.columns)
    for name, column in numbers.items():
        if column.nunique() > 1:
            known = column.notna().to_numpy()
            covariances = np.cov(np.c_[column, scores][known].T, aweights=weights[known])
            with np.errstate(invalid="ignore"):  # the rows that have a value may share one place
                found.loc[name] = correlations(covariances)[0, 1:]
    yield Table(
        found.iloc[:, :2].rename(table.label).rename_axis("Column"),
        "Correlations with "
        + (
            "each case's place, midway between its two categories."
            if model.from_cases
            else "the rows' coordinates, each row being weighted by its mass."
        ),
        2,
    )
    yield Data("supplementary_correlations", found.reset_index())


def _marked(model: TwoWay, groups: pd.Series) -> Iterator[Block]:
    if groups.nunique() <= MOST_MARKERS:
        rows = titled(model.rows.coordinates, model.eigenvalues)
        yield Figure(
            "rows",
            f"The rows, marked by *{literal(groups.name)}*.",
            f"Map of the table's {len(rows):,} rows, with a marker for each category.",
            lambda: plots.scatter(rows, groups, labels=True, equal=True),
        )
