"""What the clusters are: their sizes, means, members and picture."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses import _supplementary
from manyvars.analyses._clustering.words import is_named
from manyvars.analyses._supplementary.clusters import MOST_CLUSTERS, category_table, rounded
from manyvars.analyses.wording import count, listing, literal, names
from manyvars.documents import Block, Bullets, Data, Figure, Heading, Table, Text
from manyvars.methods import supplementary
from manyvars.methods._clustering.result import Clustering
from manyvars.methods._clustering.validity import SCALED_ROWS
from manyvars.methods.signs import orient, signs
from manyvars.plots import classification, clusters, maps

MOST_NAMED = 200  # rows that are listed and labelled
MARKED = 0.5  # SDs from the overall mean
TYPICAL = 0.75  # a category's share of a cluster


def what(model: Clustering, table: reading.Table) -> Iterator[Block]:
    """The clusters' sizes, profiles and members."""
    if model.k == 1:
        return
    sizes, columns = model.summary["size"], list(model.space.levels)
    yield Heading("What the clusters are")
    yield Text(
        ""
        if model.distinct
        else "These are only a way to divide the rows, but may still be useful. ",
        f"The clusters are numbered from the largest ({count(sizes.iloc[0], 'row')}) to the "
        f"smallest ({count(sizes.iloc[-1], 'row')}). ",
        f"From the lowest mean to the highest, they differ most on {_most_unlike(model, table)}. "
        if not model.profiles.empty
        else "",
        "Name each cluster after its profile. Do not test these differences for significance: the "
        "clusters were built to differ on these columns, and would do so even in noise."
        if model.space.columns
        else "",
    )
    found = supplementary.by_cluster(model.clusters, table.x[columns])
    yield Bullets(_portrait(model, table, found, j) for j in sizes.index[: 2 * MOST_CLUSTERS])
    if not model.centres.empty:
        yield from _means(model, table)
    yield from category_table(found, table, "category")
    if columns:
        yield Data("categories", found)


def picture(model: Clustering, table: reading.Table) -> Iterator[Block]:
    """The clusters on the plane that shows the most."""
    points, view = plane(model, table)
    groups = model.clusters.iloc[points.index].rename("Cluster")
    if points.shape[1] == 1:
        yield Figure(
            "clusters",
            f"The clusters on {view}",
            f"{count(model.k, 'histogram')}, one for each cluster.",
            lambda: classification.class_histograms(points.iloc[:, 0], groups),
        )
        return
    yield Figure(
        "clusters",
        f"The clusters on {view}",
        f"Scatterplot of the rows in {count(model.k, 'cluster')}.",
        lambda: scatter(model, table, points, groups),
    )


def scatter(
    model: Clustering, table: reading.Table, points: pd.DataFrame, groups: pd.Series
) -> None:
    """Draw the rows on their `plane`, with their names if they are few."""
    labels = table.x.index if _names_rows(table) else False
    maps.scatter(points, groups, labels=labels, equal=not _shows_columns(model))


def supplementary_columns(model: Clustering, table: reading.Table) -> Iterator[Block]:
    """The clusters, described by columns that did not shape them."""
    if len(table.supplementary.columns):
        points = plane(model, table)[0]
        yield from _supplementary.clusters.section(
            model.clusters, points, table, equal=not _shows_columns(model)
        )


def plane(model: Clustering, table: reading.Table) -> tuple[pd.DataFrame, str]:
    """Up to two coordinates of the rows, indexed by position, and words for a caption."""
    space, x = model.space, table.x
    if _shows_columns(model):
        points = x.rename(columns=table.label).reset_index(drop=True)
        return points, "the two columns." if x.shape[1] == 2 else "the one column."
    placed, rows = space.place(x), np.arange(len(x))
    if not space.is_plain and len(x) > SCALED_ROWS:
        rows = np.sort(np.random.default_rng(0).permutation(space.order(placed))[:SCALED_ROWS])
    flat = space.principal_coordinates(placed[rows], 2)
    points = pd.DataFrame(flat, rows, range(1, flat.shape[1] + 1))
    hidden = "Clusters that overlap here may be apart in other directions."
    if not space.is_plain:
        sample = f" among a sample of {len(rows):,} rows" if len(rows) < len(x) else ""
        view = f"a map of the distances{sample}, by classical scaling. {hidden}"
        return orient(points).add_prefix("Dim"), view
    share = (flat**2).sum() / (placed.var(axis=0).sum() * len(x))
    view = f"the first two principal components, which hold {share:.0%} of the variance. {hidden}"
    return (points * signs(placed.T @ flat)).add_prefix("PC"), view


def held(model: Clustering) -> str:
    """List the clusters' sizes."""
    sizes = model.summary["size"]
    return listing(sizes, "{:,}") if model.k <= 10 else f"from {sizes.min():,} to {sizes.max():,}"


def differences(model: Clustering, table: reading.Table) -> str:
    """A sentence for "Results", if any column is numeric."""
    return (
        ""
        if model.profiles.empty
        else f"Their means differed most on {_most_unlike(model, table)}."
    )


def _most_unlike(model: Clustering, table: reading.Table) -> str:
    """List the numeric columns on which the clusters' means differ most."""
    ranges = (model.profiles.max() - model.profiles.min()).nlargest(3)
    ranges = ranges[ranges >= ranges.iloc[0] / 2]
    return listing(f"{literal(table.label(name))} ({sd:.1f} *SD*)" for name, sd in ranges.items())


def _shows_columns(model: Clustering) -> bool:
    """Whether the columns are few enough to be drawn as they are."""
    return 0 < len(model.space.columns) <= 2 and not model.space.levels


def _names_rows(table: reading.Table) -> bool:
    return is_named(table) and len(table.x) <= MOST_NAMED


def _portrait(model: Clustering, table: reading.Table, found: pd.DataFrame, j: int) -> str:
    """One cluster in a line: what marks it out, and who is in it."""
    profile, traits = model.profiles.loc[j], []
    for word, sign in (("high", 1), ("low", -1)):
        marked = (sign * profile[sign * profile >= MARKED]).sort_values(ascending=False)
        if len(marked):
            traits.append(f"{word} on {names(map(table.label, marked.index), 4)}")
    if len(profile) and not traits:
        traits.append(f"within {MARKED} *SD* of the overall mean on every number")
    if f"cluster_{j}" in found:
        shares = found[found["statistic"] == "share"]
        own = shares[f"cluster_{j}"]
        traits += [
            f"{literal(table.label(row['variable']))} is {literal(row['category'])} in "
            f"{row[f'cluster_{j}']:.0%}"
            for _, row in shares[(own >= TYPICAL) & (own > shares["all"])].head(4).iterrows()
        ]
    line = f"**Cluster {j}** ({count(model.summary['size'][j], 'row')})"
    line += f": {'; '.join(traits)}." if traits else "."
    if _names_rows(table) and model.summary["size"][j]:
        line += f" It holds {names(model.clusters.index[model.clusters == j], 30)}."
    return line


def _means(model: Clustering, table: reading.Table) -> Iterator[Block]:
    centres = model.centres.head(MOST_CLUSTERS).T
    if len(centres) > clusters.MOST_VARIABLES:
        ranges = model.profiles.max() - model.profiles.min()
        centres = centres.loc[ranges.nlargest(clusters.MOST_VARIABLES).index]
    values = table.x[centres.index]
    centres = centres.add_prefix("Cluster ").assign(All=values.mean())
    index = pd.Index(centres.index.map(table.label), name="Column")
    which = f"{MOST_CLUSTERS} largest " if model.k > MOST_CLUSTERS else ""
    cut = f", on the {len(index)} that differ most" if len(index) < model.centres.shape[1] else ""
    yield Table(
        rounded(centres.set_axis(index), values.std()),
        f"The means of the {which}clusters, in the columns' own units{cut}.",
    )
    yield Figure(
        "profiles",
        "The clusters' means, in standard deviations above or below the mean of all rows.",
        f"The standardised mean of each column in each of {model.k} clusters.",
        lambda: clusters.profiles(model.profiles.rename(columns=table.label)),
    )
