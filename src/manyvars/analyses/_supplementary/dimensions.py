"""The dimensions of a map, described by the supplementary columns."""

from collections.abc import Iterator

import pandas as pd

from manyvars import reading
from manyvars.analyses._supplementary.colouring import maps
from manyvars.analyses._supplementary.wording import MOST_TOLD, opening
from manyvars.analyses.wording import listing, literal, names
from manyvars.documents import Block, Data, Table, Text
from manyvars.documents.numbers import decimals
from manyvars.methods import supplementary

_MOST_DIMENSIONS = 5  # that are shown; the CSV file has them all
_NOTABLE_V = 1.96
_CAPTIONS = {  # of the statistics that describe a whole column
    "correlation": "Correlations of the supplementary numbers with the dimensions.",
    "eta_squared": "The share of each dimension's variance between a column's categories (η²).",
}


def section(scores: pd.DataFrame, table: reading.Table) -> Iterator[Block]:
    """Give the tables and the coloured maps. `scores` has a row for each of the table's."""
    if table.supplementary.columns.empty:
        return
    found = supplementary.by_dimension(scores, table.supplementary)
    yield from opening(table, found["variable"], "dimensions")
    if found.empty:
        return
    yield Text(_links(found, table))
    shown = list(scores.columns[:_MOST_DIMENSIONS])
    named = found.assign(variable=found["variable"].map(table.label))
    named = named.rename(columns={"variable": "Column", "category": "Category", "n": "Rows"})
    parts = dict(list(named.groupby("statistic")))
    for statistic, caption in _CAPTIONS.items():
        if statistic in parts:
            rows = parts[statistic].set_index("Column")[["Rows", *shown]]
            yield Table(rows, caption, dict.fromkeys(shown, 2))
    if "mean" in parts:
        means, v = (parts[key].set_index(["Column", "Category"]) for key in ("mean", "v_test"))
        yield Table(
            means[["Rows", *shown]],
            "The mean position of each supplementary category. Bold marks a mean that is over "
            f"{_NOTABLE_V} standard errors from that of rows drawn at random (the v-test).",
            dict.fromkeys(shown, decimals(scores[shown].std().max(), 3)),
            bold=v[shown].abs() > _NOTABLE_V,
        )
    yield from maps(scores, table)
    yield Data("supplementary", found)


def results(scores: pd.DataFrame, table: reading.Table) -> Iterator[Block]:
    """Give the paragraph for "Results"."""
    found = supplementary.by_dimension(scores, table.supplementary)
    if len(found):
        yield Text(f"Supplementary variables took no part in the analysis. {_links(found, table)}")


def _links(found: pd.DataFrame, table: reading.Table) -> str:
    """Name the dimension with which each column goes most."""
    whole = found[found["statistic"].isin(_CAPTIONS)]
    links = []
    for _, row in whole.head(MOST_TOLD).iterrows():
        values = row.drop(["variable", "category", "statistic", "n"]).astype(float).fillna(0)
        best, symbol = values.abs().idxmax(), "*r*" if row["statistic"] == "correlation" else "η²"
        label = names([table.label(row["variable"])])
        links.append(f"{label} with {literal(best)} ({symbol} = {values[best]:z.2f})")
    rest = " The others are in the tables." if len(whole) > MOST_TOLD else ""
    lead = "Each column's strongest link was as follows:" if links[1:] else "The strongest link was"
    return f"{lead} {'' if links[1:] else 'that of '}{listing(links)}.{rest}"
