"""The report of a correspondence analysis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._correspondence import (
    FORMATS,
    GREENACRE,
    HOW_TO_NAME,
    doubts,
    poles,
    poorly_shown,
    titled,
)
from manyvars.analyses.ca.naming import Side, sides
from manyvars.analyses.ca.supplementary import active, supplementary, supplementary_names
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, literal, names, number, p_value
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.documents.numbers import decimals
from manyvars.errors import UserError
from manyvars.methods import ca
from manyvars.methods._correspondence import LEVEL
from manyvars.methods.ca.model import FAITHFUL, TwoWay
from manyvars.plots.categories import correspondence_map

_MOST_COLUMNS = 8  # that a table on a page can hold
_CELLS = 10  # that are listed
_TINY_MASS = 0.001  # one that needs a second decimal as a percentage
_RESIDUALS = "A residual is in standard errors; chance puts about one cell in twenty beyond ±2."
_TESTS = (
    "Each test asks whether this dimension and the later ones hold more than chance; all but the "
    "first are approximate."
)


def fit(table: reading.Table, settings: Settings) -> TwoWay:
    """Analyse the table of counts, or the cross-table of two columns."""
    if table.form == "counts" and _is_distances(table.x):
        raise UserError(
            "The table is symmetric with an empty diagonal, so it looks like distances and not "
            "counts. Distances suit mds or hclust.",
            code="not_counts",
        )
    x, totals = active(table)
    model = ca.fit(x, seed=settings["seed"])
    return replace(model, flags=[*totals, *model.flags])


def association(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """The table, its test, and the cells that depart most from independence."""
    rows, columns = sides(model, table)
    yield Heading("Are rows and columns associated?")
    yield Text(f"""
        The table has {_size(model, table)}. {_verdict(model)} The total inertia, which measures the
        strength of the association whatever the sample size, is
        {number(model.eigenvalues.sum())}. Cramér's *V*, its counterpart on a scale from 0 to 1, is
        {model.cramers_v:.2f}.
    """)
    counts = model.counts.set_axis(rows.labels).set_axis(columns.labels, axis=1)
    long, short = rows, columns
    if counts.shape[1] > _MOST_COLUMNS:
        counts, long, short = counts.T, columns, rows
    if counts.shape[1] <= _MOST_COLUMNS:
        overall = short.points.masses.set_axis(short.labels).to_frame("All").T
        profiles = 100 * pd.concat([overall, counts.div(counts.sum(axis=1), axis=0)])
        totals = np.r_[model.n, counts.sum(axis=1)]
        profiles.insert(counts.shape[1], "Total", totals, allow_duplicates=True)
        yield Table(
            profiles.rename_axis(long.title),
            f"The profiles: how each of the {long.phrase} is spread over the {short.phrase}, in "
            "per cent. Under independence every line would equal the first.",
            dict.fromkeys(profiles, 1) | {"Total": "g"},
            rows=30,
        )
    yield _cells_table(model, rows, columns)


def _cells_table(model: TwoWay, rows: Side, columns: Side) -> Table:
    """The cells with the largest residuals."""
    residuals = model.residuals.to_numpy()
    largest = pd.Series(np.abs(residuals).round(8).ravel()).nlargest(_CELLS).index
    i, j = np.unravel_index(largest, residuals.shape)
    observed, expected = model.counts.to_numpy()[i, j], model.expected.to_numpy()[i, j]
    cells = {"Observed": observed, "Expected": expected, "Ratio": observed / expected}
    index = [f"{a} with {b}" for a, b in zip(rows.labels[i], columns.labels[j], strict=True)]
    tested = {} if np.isnan(model.p_value) else {"Residual": residuals[i, j]}
    return Table(
        pd.DataFrame(cells | tested, pd.Index(index, name="Cell")),
        f"The cells that depart most from independence. {_RESIDUALS if tested else ''}",
        {"Observed": "g", "Expected": 1, "Ratio": 2, "Residual": 1},
    )


def how_many(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """How the inertia is shared out."""
    summary = model.summary()
    shown = summary["share"].iloc[:2].sum()
    if len(summary) <= 2:
        verdict = (
            f"A table of this size has only {count(len(summary), 'dimension')}, so the map is "
            "exact. That would be true of any such table, and is no finding."
        )
    else:
        verdict = (
            f"The first two of the {len(summary):,} dimensions hold {shown:.1%} of the inertia, "
            f"and the third, which the map omits, holds {summary['share'].iloc[2]:.1%}."
        )
        if shown < FAITHFUL:
            verdict += (
                f" With {1 - shown:.0%} left out, check what the map shows against the table."
            )
    yield Heading("How many dimensions?")
    yield Text(f"""
        Each dimension gives the rows and the columns scores that correlate as highly as possible.
        Its inertia is the square of that correlation. {verdict}
    """)
    tested = not np.isnan(model.p_value)
    headers = {"eigenvalue": "Inertia", "chi_square": "χ²", "df": "df", "p_value": "*p*"}
    yield Table(
        summary.loc[:, : "p_value" if tested else "cumulative"].rename_axis("Dimension"),
        f"The inertia of each dimension. {_TESTS if tested else ''}",
        {
            "eigenvalue": decimals(model.eigenvalues.iloc[0], 3) + 1,
            "correlation": 2,
            "share": ".1%",
            "cumulative": ".1%",
            "chi_square": 1,
            "df": ".0f",
            "p_value": "p",
        },
        headers={name: name.title() for name in summary} | headers,
        rows=10,
    )
    if len(summary) > 3:
        yield Figure(
            "scree",
            "The inertias in order.",
            f"Line chart of the inertias, starting from {model.eigenvalues.iloc[0]:.3g}.",
            lambda: plots.scree(model.eigenvalues, label="Dimension"),
        )


def meaning(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """The map, and the points that make its dimensions."""
    both = sides(model, table)
    plane = model.rows.coordinates.columns[:2]
    is_exact = len(model.eigenvalues) <= len(plane)
    yield Heading("The map")
    yield Text(HOW_TO_NAME.format("points"))
    yield Bullets(
        f"**{name}** contrasts {_contrast(model, both, name)}" for name in model.interpreted
    )
    cos2 = pd.concat([side.points.cos2 for side in both])
    yield Text(f"""
        Two rows that lie close together have similar profiles, and so do two columns. A row and a
        column that lie far out in the same direction occur together more often than independence
        would have it. The *distance* from a row to a column has no meaning.
        {"" if is_exact else poorly_shown(cos2, "points")}
    """)
    points = [titled(side.named(side.points.coordinates), model.eigenvalues) for side in both]
    yield Figure(
        "map",
        "The symmetric map: both rows and columns are in principal coordinates.",
        f"Map of the table's {len(points[0]):,} rows and {len(points[1]):,} columns.",
        lambda: correspondence_map(*points, masses=[side.points.masses for side in both]),
    )
    for side in both:
        yield _points_table(side, model.eigenvalues[plane], is_exact)


def _points_table(side: Side, inertias: pd.Series, is_exact: bool) -> Table:
    """One side's points on the dimensions of the map. If that is exact, every cos² is 1."""
    own, plane = side.points, inertias.index
    frame, bold = own.masses.to_frame("Mass"), pd.DataFrame(index=own.masses.index)
    formats = FORMATS | {"Mass": ".2%" if own.masses.min() < _TINY_MASS else ".1%"}
    for name in plane:
        frame[name], frame[f"{name} (%)"] = own.coordinates[name], own.contributions[name]
        formats |= {name: 3, f"{name} (%)": 1}
        bold[f"{name} (%)"] = own.contributions[name] > 100 / len(frame)
    if not is_exact:
        frame["Cos²"] = own.cos2[plane].sum(axis=1)
    order = np.argsort(-own.contributions[plane] @ inertias, kind="stable")
    return Table(
        side.named(frame).iloc[order],
        f"The {side.phrase}, by their part in the map: the share of the total (mass), and the "
        "coordinate on each dimension with the contribution to it (%; in bold if above the "
        f"average).{'' if is_exact else ' Cos² is that of the whole map.'}",
        formats,
        bold=side.named(bold).iloc[order],
        rows=30,
    )


SECTIONS = (association, how_many, meaning, supplementary)


def methods(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """The paragraph for a thesis's Methods."""
    test = "We tested independence by Pearson's chi-square" + (
        f", with a *p*-value from {model.simulated:,} random tables that had the same totals."
        if model.simulated
        else "."
    )
    extra = supplementary_names(table)
    yield Text(f"""
        We ran a correspondence analysis (Greenacre, 2007) of a table with {_size(model, table)}.
        We drew the symmetric map, and interpreted each dimension from the rows and columns that
        contributed most to it. {"" if np.isnan(model.p_value) else test}
        {f"We treated {names(extra)} as supplementary." if extra else ""}
    """)
    yield GREENACRE


def results(model: TwoWay, table: reading.Table) -> Iterator[Block]:
    """The paragraph for a thesis's Results."""
    plane = model.summary().loc[model.interpreted[:2]]
    inertias = [f"{number(row.eigenvalue)} ({row.share:.1%})" for row in plane.itertuples()]
    subjects = ["The first", "The second"] if len(plane) > 1 else ["It"]
    read = [
        f"{subject} contrasted {_contrast(model, sides(model, table), name)}"
        for subject, name in zip(subjects, plane.index, strict=True)
    ]
    held = "first two dimensions had inertias" if len(plane) > 1 else "one dimension had an inertia"
    yield Text(f"""
        {_verdict(model)} The total inertia was {number(model.eigenvalues.sum())} (Cramér's *V* =
        {model.cramers_v:.2f}). The {held} of {listing(inertias)}. {" ".join(read)}
    """)


def _is_distances(x: pd.DataFrame) -> bool:
    values = x.to_numpy()
    return np.array_equal(values, values.T) and not np.diag(values).any()


def _size(model: TwoWay, table: reading.Table) -> str:
    rows, columns = (
        f"{len(side.labels):,} {side.kind}s" + (f" (*{literal(side.name)}*)" if side.name else "")
        for side in sides(model, table)
    )
    return f"{rows}, {columns} and a total of {model.n:,.0f}"


def _verdict(model: TwoWay) -> str:
    if model.stacked > 1:
        return f"The table counted each case {model.stacked} times, so independence was not tested."
    if np.isnan(model.p_value):
        return "The table's values were not all whole numbers, so independence was not tested."
    found = "were associated" if model.p_value < LEVEL else "showed no clear association"
    statistic = f"χ²({model.df}) = {number(model.chi_square, 1)}, {p_value(model.p_value)}"
    return f"The rows and columns {found}, {statistic}."


def _contrast(model: TwoWay, both: tuple[Side, Side], name: str) -> str:
    """The two ends of a dimension on each side, and a caution if it is weak. It ends a sentence."""
    rows, columns = (
        poles(
            side.named(side.points.coordinates)[name],
            side.named(side.points.contributions)[name],
            lambda label: f"“{literal(label)}”",
        )
        + (f" in *{literal(side.name)}*" if side.name else f" among the {side.kind}s")
        for side in both
    )
    p = model.summary()["p_value"][name]
    weak = f" It may be chance ({p_value(p)}), and should not be named." if p >= LEVEL else ""
    return f"{rows}, and {columns}.{weak or doubts(model.flags, name)}"
