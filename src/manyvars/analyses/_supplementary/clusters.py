"""Clusters, described by the supplementary columns."""

from collections.abc import Iterator

import pandas as pd

from manyvars import reading
from manyvars.analyses._supplementary.colouring import maps
from manyvars.analyses._supplementary.wording import MOST_TOLD, opening
from manyvars.analyses.wording import listing, names, number, p_value
from manyvars.documents import Block, Data, Table, Text
from manyvars.methods import supplementary

MOST_CLUSTERS = 8  # that fit across a page; the CSV files have them all
_PLAIN_POWER = 7  # of ten, beyond which a number is written with its power
_ROOMY = 5  # columns that leave room for two numbers in each cell


def section(
    clusters: pd.Series, points: pd.DataFrame, table: reading.Table, equal: bool
) -> Iterator[Block]:
    """Give the tables, and colour the map `points`, which is indexed by the rows' positions."""
    if table.supplementary.columns.empty:
        return
    found = supplementary.by_cluster(clusters, table.supplementary)
    yield from opening(table, found["variable"], "clusters")
    if found.empty:
        return
    yield from category_table(found, table, "supplementary category")
    means, sds = (
        _across(found[found["statistic"] == name], table).droplevel("Category")
        for name in ("mean", "sd")
    )
    if len(means):
        cells, roomy = rounded(means, sds["All"]), means.shape[1] <= _ROOMY
        yield Table(
            cells + " (" + rounded(sds, sds["All"]) + ")" if roomy else cells,
            f"The mean{' (and *SD*)' * roomy} of each supplementary number, by cluster.",
        )
    tests = supplementary.tests(clusters, table.supplementary)
    if len(tests):
        yield from _tests(tests, table)
    yield from maps(points, table, points.index, equal)
    yield Data("supplementary", found)
    yield Data("supplementary_tests", tests)


def category_table(found: pd.DataFrame, table: reading.Table, what: str) -> Iterator[Block]:
    """Show the categories' counts and shares from `supplementary.by_cluster`, if there are any."""
    counts, shares = (found[found["statistic"] == name] for name in ("count", "share"))
    if len(counts):
        counts, shares = _across(counts, table), _across(shares, table)
        if counts.shape[1] > _ROOMY:
            yield Table(shares, f"The share of each cluster that is in each {what}.", ".0%")
            return
        cells = counts.map(number, form=0) + " (" + shares.map(number, form=".0%") + ")"
        yield Table(cells, f"The rows in each {what}, and their share of the cluster.")


def results(clusters: pd.Series, table: reading.Table) -> Iterator[Block]:
    """Give the paragraph for "Results"."""
    tests = supplementary.tests(clusters, table.supplementary)
    told = [
        f"{names([table.label(row.variable)])} was {row.value:.2f} ({row.measure}; "
        f"{'*H*' if row.test == 'Kruskal-Wallis' else 'χ²'}({row.df}) = {row.statistic:.1f}, "
        f"{'simulated ' if 'simulated' in row.test else ''}{p_value(row.p_value)})"
        for row in tests.head(MOST_TOLD).itertuples()
    ]
    if told:
        yield Text(
            "Among the variables that took no part in the clustering, the clusters' association "
            f"with {listing(told[:1] + [f'with {more}' for more in told[1:]])}.",
            " The others are in the tables." if len(tests) > MOST_TOLD else "",
        )


def _tests(tests: pd.DataFrame, table: reading.Table) -> Iterator[Block]:
    rand = tests["adjusted_rand"].notna().any()
    yield Text(
        "These columns may be tested, unless they were computed from those that made the clusters. "
        "Each measure runs from 0, for no association, to 1. A small *p*-value says that the "
        "clusters differ on that column, not that they are separate groups.",
        " The adjusted Rand index is 1 if the clusters are the categories, and about 0 by chance."
        if rand
        else "",
    )
    shown = tests.set_axis(pd.Index(tests["variable"].map(table.label), name="Column"))
    shown = shown[["measure", "value", "test", "p_value", *["adjusted_rand"] * int(rand)]]
    yield Table(
        shown,
        "How far the clusters differ on each supplementary column.",
        {"value": 2, "p_value": "p", "adjusted_rand": 2},
        {name: name.capitalize() for name in shown}
        | {"p_value": "*p*", "adjusted_rand": "Adjusted Rand"},
    )


def _across(rows: pd.DataFrame, table: reading.Table) -> pd.DataFrame:
    """Label some rows of `by_cluster`, and keep the largest clusters and the total."""
    index = [
        rows["variable"].map(table.label).rename("Column"),
        rows["category"].rename("Category"),
    ]
    values = rows.drop(columns=["variable", "category", "statistic"]).set_index(index)
    kept = values[[*values.columns[:-1][:MOST_CLUSTERS], "all"]]
    return kept.rename(columns=lambda name: name.replace("_", " ").capitalize())


def rounded(values: pd.DataFrame, sds: pd.Series) -> pd.DataFrame:
    """Write each row with the decimals that give two digits of its column's SD."""
    powers = [int(f"{sd:.1e}".partition("e")[2]) for sd in sds]
    cells = [
        [number(value, max(0, 1 - power) if abs(power) < _PLAIN_POWER else None) for value in row]
        for row, power in zip(values.to_numpy(), powers, strict=True)
    ]
    return pd.DataFrame(cells, values.index, list(values.columns))
