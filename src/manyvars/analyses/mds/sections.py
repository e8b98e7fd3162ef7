"""The report of a multidimensional scaling."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from manyvars import reading
from manyvars.analyses import _supplementary
from manyvars.analyses._clustering import words
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, literal
from manyvars.documents import Block, Figure, Heading, Reference, Table, Text
from manyvars.documents.numbers import decimals
from manyvars.methods import mds, supplementary
from manyvars.methods.mds import MDS, kruskal
from manyvars.methods.mds.flags import POOR_CLASSICAL_STRESS, POOR_STRESS
from manyvars.plots import distances, maps

GOOD, ROUGH = 0.15, POOR_CLASSICAL_STRESS  # limits for the stress of a classical map
KRUSKAL_GOOD, KRUSKAL_FAIR = 0.05, 0.1
STRONG = 0.5  # a correlation
_MISPLACED = 0.05  # of the mean distance
_MOST_COLUMNS = 40
_HOLLOW = {"few_rows": "there are so few rows", "degenerate": "rows have collapsed onto points"}


def request(settings: Settings) -> dict:
    """Gower's distance takes categories too."""
    return {"kind": "mixed"} if settings["metric"] == "gower" else {}


def fit(table: reading.Table, settings: Settings) -> MDS:
    """Draw up the map."""
    chosen = {key: settings[key] for key in ("dimensions", "nonmetric", "seed")}
    if table.form == "distances":
        words.require_no_metric(settings)
        return mds.from_distances(table.x, **chosen)
    metric = settings["metric"] or "euclidean"
    return mds.fit(table.x, metric=metric, standardise=settings["standardise"], **chosen)


def the_map(model: MDS, table: reading.Table) -> Iterable[Block]:
    """The map, and what its axes go with."""
    points, named = model.coordinates, words.is_named(table)
    aim = "follow the order of" if model.nonmetric else "imitate"
    yield Heading("The map")
    yield Text(f"""
        Each point is a row, placed so that the distances on the map {aim}
        {words.distances(model.space)}. Only distances have a meaning: the map may be turned or
        mirrored. {_axes(model, table, "goes")}
    """)
    kind = "Non-metric" if model.nonmetric else "Classical"
    views = {"map": [0, 1], "map-3": [0, 2]} if points.shape[1] > 2 else {"map": [0, 1]}
    for name, columns in views.items():
        draw = partial(distances.line, points.iloc[:, 0], labels=named)
        if points.shape[1] > 1:
            draw = partial(maps.scatter, points.iloc[:, columns], labels=named, equal=True)
        which = f": dimensions 1 and {columns[1] + 1}" * (len(views) > 1)
        yield Figure(
            name,
            f"{kind} scaling{which}. "
            + ("Both axes have the same scale." if points.shape[1] > 1 else "Rows are in order.")
            + (" Rows are named where there is room." if named else ""),
            f"Scatterplot of {len(points):,} rows.",
            draw,
        )
    r = model.correlations
    if len(r):
        cut = len(r) > _MOST_COLUMNS
        r = r.loc[r.abs().max(axis=1).nlargest(_MOST_COLUMNS).index] if cut else r
        r = r.rename(index=table.label).rename_axis("Column")
        yield Table(
            r,
            f"Correlations of the {f'{len(r)} most related ' if cut else ''}columns with the "
            f"dimensions. Those of size {STRONG} or more are in bold.",
            2,
            bold=r.abs() >= STRONG,
        )
    if len(shares := _eta_squared(model, table)):
        yield Table(
            shares.rename(index=table.label).rename_axis("Column"),
            "The share of each dimension's variance between a column's categories (η²).",
            2,
        )


def faithfulness(model: MDS, table: reading.Table) -> Iterable[Block]:
    """The goodness of fit, the stress and the Shepard plot."""
    pairs, stress = model.pairs, model.stress
    yield Heading("How faithful is the map?")
    if model.nonmetric:
        yield Text(f"""
            Kruskal's stress is {stress:.3f}. It is 0 if the map's distances are in exactly the
            order of the data's. By the usual limits of {KRUSKAL_GOOD}, {KRUSKAL_FAIR} and
            {POOR_STRESS}, that is {_grade(model)}. Stress rises with the number of rows and falls
            with the dimensions, so those limits are only a guide.
        """)
    else:
        yield from _spectrum(model)
        verdict = "a good" if stress < GOOD else "a rough" if stress < ROUGH else "a poor"
        yield Text(f"""
            The stress is {_short(stress)}{_sampled(model)}: that is the root mean square error of
            the map's distances, as a share of the root mean square distance in the data. By limits
            of {GOOD} and {ROUGH}, the map is {verdict} guide to the distances on the whole. Before
            you call two nearby rows alike, look at the data.
        """)
    sampled = "sampled " if model.sample_size else ""
    yield Figure(
        "shepard",
        f"Shepard plot. Each point is a {sampled}pair of rows; those below the line are too close "
        "on the map.",
        f"Distances on the map against those in the data. The stress is {_short(stress)}.",
        lambda: distances.shepard(
            pairs["distance"], pairs["map_distance"], fitted=pairs.get("fitted")
        ),
    )
    errors = (pairs["map_distance"] - pairs.get("fitted", pairs["distance"])).abs()
    worst = pairs.loc[errors[errors > _MISPLACED * pairs["distance"].mean()].nlargest(5).index]
    if len(worst):
        headers = {"first": "Row", "second": "Other row", "distance": "In the data"}
        yield Table(
            worst.astype({"first": str, "second": str}).reset_index(drop=True),
            f"The {sampled}pairs whose distance the map gets most wrong.",
            dict.fromkeys(worst.columns[2:], decimals(pairs["distance"].mean(), 3)),
            headers=headers | {"map_distance": "On the map", "fitted": "Due by its order"},
        )


def supplementary_columns(model: MDS, table: reading.Table) -> Iterable[Block]:
    """The map, described by columns that did not shape it."""
    return _supplementary.dimensions.section(model.coordinates, table)


SECTIONS = (the_map, faithfulness, supplementary_columns)


def methods(model: MDS, table: reading.Table) -> Iterable[Block]:
    """What was done."""
    gower = model.metric == "gower"
    opening = (
        f"We mapped {words.distances(model.space, cite=True)} in "
        f"{count(model.coordinates.shape[1], 'dimension')} by"
    )
    yield from [words.GOWER] if gower else []
    if model.nonmetric:
        others = kruskal.starts_for(len(table.x)) - 1
        more = f" and from {count(others, 'random disturbance')} of it" if others else ""
        yield Text(f"""
            {opening} non-metric multidimensional scaling (Kruskal, 1964), leaving tied distances
            free to differ. We minimised stress-1 from the classical solution{more}, and turned the
            map to its principal axes.
        """)
        yield Reference(
            "Kruskal, J. B. (1964). Nonmetric multidimensional scaling: A numerical method. "
            "*Psychometrika*, 29, 115–129."
        )
        return
    yield Text(f"""
        {opening} classical multidimensional scaling (Torgerson, 1958). Goodness of fit is the kept
        eigenvalues' share of the sum of all absolute eigenvalues. Stress is the root mean square
        error of the mapped distances over the root mean square distance in the data.
    """)
    yield Reference("Torgerson, W. S. (1958). *Theory and methods of scaling*. Wiley.")


def results(model: MDS, table: reading.Table) -> Iterable[Block]:
    """What was found."""
    fit_ = f"Kruskal's stress-1 was {model.stress:.3f}, {_grade(model)}."
    if not model.nonmetric:
        fit_ = (
            f"The goodness of fit was {_short(model.goodness_of_fit)}, and the stress "
            f"{_short(model.stress)}{_sampled(model)}."
        )
    yield Text(f"{fit_} {_axes(model, table, 'went')}")
    yield from _supplementary.dimensions.results(model.coordinates, table)


def _spectrum(model: MDS) -> Iterable[Block]:
    kept = model.coordinates.shape[1]
    if model.metric == "euclidean":
        kind = """With Euclidean distances, the coordinates are the scores on the first principal
        components. The map can shorten a distance but never lengthen it."""
    elif round(model.negative_share, 3):
        kind = f"""Negative eigenvalues make up {model.negative_share:.1%} of that sum. They show
        that no map, of any dimension, can reproduce these distances exactly."""
    else:
        kind = "Negative eigenvalues make up under 0.1% of that sum."
    yield Text(f"""
        The goodness of fit is {_short(model.goodness_of_fit)}, where 1 is perfect. It is the share
        of the map's {count(kept, "eigenvalue")} in the sum of all absolute eigenvalues. {kind}
    """)
    yield Figure(
        "eigenvalues",
        "The eigenvalues: how much each dimension adds to the distances.",
        f"Bar chart. The map's eigenvalues are {model.goodness_of_fit:.0%} of the absolute sum.",
        lambda: distances.spectrum(model.eigenvalues, kept),
    )


def _axes(model: MDS, table: reading.Table, verb: str) -> str:
    """Name the column that goes most with each dimension."""
    r, eta2 = model.correlations, _eta_squared(model, table)
    shares = pd.concat([part for part in (r**2, eta2) if len(part)] or [r])
    links: list[str] = []
    for name, column in shares.idxmax().items() if len(shares) else ():
        symbol, values = ("*r*", r) if column in r.index else ("η²", eta2)
        links.append(
            f"{name} {'' if links else f'{verb} most '}with {literal(table.label(column))} "
            f"({symbol} = {values[name][column]:z.2f})"
        )
    return f"{listing(links)}." if links else ""


def _eta_squared(model: MDS, table: reading.Table) -> pd.DataFrame:
    """For the categorical columns of Gower's distance, by dimension."""
    found = supplementary.by_dimension(model.coordinates, table.x[list(model.space.levels)])
    found = found[found["statistic"] == "eta_squared"]
    return found.set_index("variable")[model.coordinates.columns].astype(float)


def _short(share: float) -> str:
    """Two decimals, or three if those would pass for perfection."""
    return f"{share:.{2 if 0 < round(share, 2) < 1 else 3}f}"


def _grade(model: MDS) -> str:
    """Kruskal's word for a non-metric map's stress, unless that is low for a bad reason."""
    limits = {"good": KRUSKAL_GOOD, "fair": KRUSKAL_FAIR, "rough": POOR_STRESS}
    word = next((word for word, limit in limits.items() if model.stress < limit), "poor")
    reasons = [_HOLLOW[flag.code] for flag in model.flags if flag.code in _HOLLOW]
    if reasons and model.stress < KRUSKAL_FAIR:
        return f"low, but no sign of a good map, because {listing(reasons)}"
    return f"a {word} fit"


def _sampled(model: MDS) -> str:
    return f", estimated on {model.sample_size:,} random pairs" if model.sample_size else ""
