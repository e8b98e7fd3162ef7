"""The report of a multiple correspondence analysis."""

from collections.abc import Iterator

import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._correspondence import (
    FORMATS,
    GREENACRE,
    HOW_TO_NAME,
    MOST_MARKERS,
    doubts,
    poles,
    poorly_shown,
    titled,
)
from manyvars.analyses._supplementary import dimensions
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, literal, names, number, p_value
from manyvars.documents import Block, Bullets, Data, Figure, Heading, Reference, Table, Text
from manyvars.methods import mca
from manyvars.methods.mca import Correspondence
from manyvars.methods.supplementary import by_dimension
from manyvars.plots.categories import qualified

_PLANE = ["Dim1", "Dim2"]
_STRONG = 0.3  # an eta squared that is set in bold
_MOST_NAMED = 100  # rows


def fit(table: reading.Table, settings: Settings) -> Correspondence:
    """Analyse the table's columns."""
    return mca.fit(table.x)


def how_many(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """The eigenvalues, against what chance would give."""
    inertia, p = model.summary(), len(model.inputs)
    plane, above = inertia.iloc[:2].sum(), int((model.eigenvalues > model.chance_limit).sum())
    chi_square, df, p_of_pairs = model.association
    third = ""
    if len(inertia) > len(_PLANE):
        third = f" The third, which the maps omit, holds {inertia['share'].iloc[2]:.1%}."
    yield Heading("How many dimensions?")
    yield Text(f"""
        Each dimension is a score for the rows that keeps the categories as far apart as possible.
        Its eigenvalue, between 0 and 1, says how well it does so. Unrelated columns would give
        eigenvalues scattered about 1/{p} = {1 / p:.3f} and, with this many rows and categories,
        seldom above {model.chance_limit:.3f}. Here {above or "none"}
        {"exceed" if above > 1 else "exceeds"} that. The chi-square statistics of all pairs of
        columns add up to χ²({df}) = {number(chi_square, 1)}, {p_value(p_of_pairs)}.

        The first two dimensions hold {plane["share"]:.1%} of the inertia (the variance).{third}
        Raw shares tend to understate what a map shows, so the table adds two corrections. For the
        first two dimensions Benzécri's, which is optimistic, gives {plane["benzecri"]:.1%}, and
        Greenacre's {plane["greenacre"]:.1%}. Say which you report.
    """)
    yield Figure(
        "scree",
        "The eigenvalues in order. The level line is the mean that unrelated columns would give.",
        f"Line chart of the eigenvalues, starting from {model.eigenvalues.iloc[0]:.3f}.",
        lambda: plots.scree(model.eigenvalues, threshold=1 / p, label="Dimension"),
    )
    yield Table(
        inertia.rename_axis("Dimension"),
        "The inertia of each dimension, with its share before and after correction.",
        dict.fromkeys(inertia, ".1%") | {"eigenvalue": 3},
        headers={name: name.title() for name in inertia} | {"benzecri": "Benzécri"},
        rows=10,
    )


def meaning(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """The categories that make each dimension beyond chance, and the map of the first two."""
    yield Heading("What the dimensions mean")
    yield Text(HOW_TO_NAME.format("categories"))
    yield Bullets(
        f"**{name}** contrasts {_contrast(model, table, name)}" for name in model.interpreted
    )
    yield Text(
        "On the map, categories that lie far out in the same direction tend to occur in the same "
        f"rows. {poorly_shown(model.cos2, 'categories')}"
    )
    points = _map(model, table)
    yield Figure(
        "categories",
        "The categories. Filled markers contribute more than the average to one of the dimensions.",
        f"Map of the categories of {len(model.inputs)} columns on the first two dimensions.",
        lambda: plots.category_map(points, model.contributions),
    )
    measures = {
        "Coordinate": model.coordinates,
        "Contribution (%)": model.contributions,
        "Cos²": model.cos2,
        "v-test": model.v_tests,
    }
    index = pd.Index([qualified(*key) for key in points.index], name="Category")
    for name in _PLANE:
        frame = pd.DataFrame({"Rows": model.counts} | {k: m[name] for k, m in measures.items()})
        yield Table(
            frame.set_axis(index).sort_values("Contribution (%)", ascending=False),
            f"The categories on {name}, by contribution. A v-test beyond ±2 marks a category that "
            "lies clearly to one side; it is descriptive, since these categories built the "
            "dimension.",
            FORMATS,
            rows=20,
        )


def columns_and_rows(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """How closely each column is tied to the dimensions, and the map of the rows."""
    eta2 = model.eta2.rename(table.label).rename_axis("Column")
    yield Heading("The columns and the rows")
    yield Text(f"""
        Eta squared (η²) is the share of a dimension's variance that lies between the categories of
        one column. {_closest(model, table, "is")} On
        the map of the rows, similar answers lie close together and identical answers fall on one
        point. An arch there usually means one strong ordering, not two.
    """)
    yield Table(
        eta2,
        f"Eta squared of each column on each dimension. Values of {_STRONG} or more are in bold.",
        2,
        bold=eta2 >= _STRONG,
    )
    yield Figure(
        "variables",
        "How strongly each column is tied to the first two dimensions.",
        f"Scatterplot of the eta squared of {len(eta2)} columns on the first two dimensions.",
        lambda: plots.variable_map(eta2),
    )
    column = table.x[model.eta2[_PLANE].sum(axis=1).idxmax()]
    groups = column.rename(table.label(column.name)) if column.nunique() <= MOST_MARKERS else None
    rows = titled(model.individuals, model.eigenvalues)
    named = rows.index.dtype.kind != "i" and rows.index.is_unique and len(rows) <= _MOST_NAMED
    marked = f", marked by *{literal(table.label(column.name))}*, the column most tied to them"
    yield Figure(
        "individuals",
        f"The rows on the first two dimensions{'' if groups is None else marked}.",
        f"Scatterplot of {count(len(rows), 'row')} on the first two dimensions.",
        lambda: plots.scatter(rows, groups, labels=named, equal=True),
    )


def supplementary(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """Describe the dimensions by other columns, and put those columns' categories on the map."""
    yield from dimensions.section(model.individuals, table)
    found = by_dimension(model.individuals, table.supplementary)
    found = found[found["statistic"] == "mean"]
    if found.empty:
        return
    # A category lies at its rows' mean, divided by the SD of all the rows.
    points = found.set_index(["variable", "category"])[model.individuals.columns].astype(float)
    points /= model.individuals.std(ddof=0)
    named = points.rename(index=table.label, level="variable")
    yield Figure(
        "supplementary-categories",
        "The supplementary categories, in bold among the others. As for those, a category's "
        "coordinate is its rows' mean position divided by the square root of the eigenvalue.",
        f"Map of {len(points):,} supplementary categories among those that made the dimensions.",
        lambda: plots.category_map(_map(model, table), supplementary=named),
    )
    yield Data("supplementary_categories", points.reset_index())


SECTIONS = (how_many, meaning, columns_and_rows, supplementary)


def methods(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """The paragraph for a thesis's Methods."""
    extra = names(map(table.label, table.supplementary.columns))
    yield Text(
        f"""
        We ran a multiple correspondence analysis (Greenacre, 2007) of the indicator table of
        {len(model.inputs)} variables ({names(map(table.label, model.inputs))}), with
        {len(model.counts):,} categories in all. We interpreted each dimension from the categories
        that contributed most to it, and give its share of the inertia both raw
        and after Benzécri's (1979) correction.
        """.rstrip()
        + (f" As supplementary variables we added {extra}." if table.supplementary.shape[1] else "")
    )
    yield GREENACRE
    yield Reference(
        "Benzécri, J.-P. (1979). Sur le calcul des taux d'inertie dans l'analyse d'un "
        "questionnaire. *Cahiers de l'Analyse des Données*, 4, 377–378."
    )


def results(model: Correspondence, table: reading.Table) -> Iterator[Block]:
    """The paragraph for a thesis's Results."""
    plane = model.summary().iloc[:2]
    yield Text(f"""
        The first two dimensions had eigenvalues of {listing(plane["eigenvalue"], "{:.3f}")} and
        accounted for {listing(plane["share"], "{:.1%}")} of the inertia
        ({listing(plane["benzecri"], "{:.1%}")} after Benzécri's correction). Judged by the
        contributions, the first dimension contrasted {_contrast(model, table, "Dim1")} The second
        contrasted {_contrast(model, table, "Dim2")} {_closest(model, table, "was")}
    """)
    yield from dimensions.results(model.individuals, table)


def _map(model: Correspondence, table: reading.Table) -> pd.DataFrame:
    points = titled(model.coordinates, model.eigenvalues)
    return points.rename(index=table.label, level="variable")


def _contrast(model: Correspondence, table: reading.Table, name: str) -> str:
    """The two ends of a dimension, and a caution if it is weak. It ends a sentence."""
    ends = poles(
        model.coordinates[name],
        model.contributions[name],
        lambda key: f"*{literal(table.label(key[0]))}* = “{literal(key[1])}”",
    )
    if not model.summary()["benzecri"][name]:
        return f"{ends}. It is no stronger than unrelated columns make it, and should not be named."
    if name not in model.beyond_chance:
        return (
            f"{ends}. Its eigenvalue is within the reach of chance, so this reading is tentative."
        )
    return f"{ends}.{doubts(model.flags, name)}"


def _closest(model: Correspondence, table: reading.Table, verb: str) -> str:
    """A sentence on the column with the largest eta squared on each dimension of the map."""
    eta2 = model.eta2[_PLANE]
    first, second = (f"*{literal(table.label(name))}*" for name in eta2.idxmax())
    one, two = (f"{value:.2f}" for value in eta2.max())
    lead = "The variable most closely tied to"
    if first == second:
        return f"{lead} both dimensions {verb} {first} (η² = {one} and {two})."
    return f"{lead} Dim1 {verb} {first} (η² = {one}), and to Dim2 {second} (η² = {two})."
