"""The report on principal components."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars import plots, reading
from manyvars.analyses import _supplementary
from manyvars.analyses._factors import incomplete, matrix, sources, wording
from manyvars.analyses.pca import sentences
from manyvars.analyses.pca.sentences import STRONG
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import literal, number
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.messages import Setting
from manyvars.methods import pca
from manyvars.methods.pca import Components

_MOST_ARROWS, _MOST_COLOURS = 12, 8
_ALL_NAMED, _SOME_NAMED, _FARTHEST = 50, 5000, 12  # rows
_MOST_LISTED = 60  # columns
_NO_PLANE = 1e-10  # the second component's SD, as a share of the first's


def fit(table: reading.Table, settings: Settings) -> Components:
    """Find the components of the rows, or of their matrix."""
    keywords = ("components", "standardise", "rotation", "names", "seed")
    chosen = {name: settings[name] for name in keywords}
    if n := matrix.sample_size(table, settings):
        return pca.fit_correlations(table.x, n, **chosen)
    return pca.fit(table.x, impute=settings["impute"], **chosen)


def how_many(model: Components, table: reading.Table) -> Iterator[Block]:
    """The eigenvalues, and the rules for how many to keep."""
    noise, fewest, most = model.parallel, model.counts.min(), model.counts.max()
    verdict = f"suggest from {fewest} to {most}, so prefer a number that you can interpret"
    scaled = "standardised" if model.standardised else "centred"
    yield Heading("How many components?")
    yield Text(
        f"Each component is a weighted sum of the {scaled} columns, and its eigenvalue is its "
        f"variance. This report keeps {sentences.kept(model)}. "
        f"{sentences.reason(model)} The usual rules "
        f"{f'all suggest {most}' if fewest == most else verdict}. To keep another number, use ",
        Setting("components"),
        ".",
    )
    guide = "The broken lines show what uncorrelated columns would give."
    yield Figure(
        "scree",
        "The eigenvalues in order. "
        + (guide if noise else "Look for the point after which the line flattens."),
        f"Line chart of the eigenvalues, falling from {model.eigenvalues.iloc[0]:.3g}.",
        lambda: plots.scree(model.eigenvalues, noise.table if noise else None),
    )
    yield Table(
        model.summary().rename_axis("Component").rename(columns=str.capitalize),
        f"The variance of each component{'' if model.rotation == 'none' else ', before rotation'}.",
        {"Share": ".1%", "Cumulative": ".1%"},
        {"Sd": "*SD*"},
        rows=max(10, model.keep),
    )
    rules = model.counts.rename(str.capitalize).rename_axis("Rule")
    yield Table(rules.to_frame("Components"), "What each rule would keep.")


def meaning(model: Components, table: reading.Table) -> Iterator[Block]:
    """The columns that go with each component."""
    marks, held = sentences.marks(model), model.held
    link, noun = (
        ("load on", "Pattern loadings on")
        if model.oblique
        else ("correlate with", "Correlations of the columns with")
    )
    yield Heading("What the components mean")
    yield Text(f"""
        {"" if model.rotation == "none" else "Rotation shares out the same variance more simply."}
        Name a component after the columns that {link} it at {STRONG} or more in size, listed here
        from the strongest. Its sign is arbitrary: only the pattern of signs has a meaning.
    """)
    yield Bullets(sentences.described(model, table))
    yield Text(sentences.coverage(model, table))
    yield from wording.naming(marks.columns)
    cut = ""
    if len(marks) > _MOST_LISTED:
        best = held.nlargest(_MOST_LISTED).index
        marks, held = marks.loc[best], held[best]
        cut = f" These are the {_MOST_LISTED} columns held best, of {len(model.held):,}."
    shown = marks.round(2).rename(table.label).rename_axis("Column")
    yield from wording.wide_tables(
        shown,
        held.set_axis(shown.index).rename("Share held"),
        shown.abs() >= STRONG,
        f"{noun} the components, in bold from {STRONG} in size, and the share of each column's "
        f"variance that the kept components hold.{cut}",
        ".0%",
    )
    caption = (
        "the weight of each column in each component. A component's squared loadings add up to 1."
    )
    if model.rotation != "none":
        caption = "each column's slope on each rotated component, whose variance is 1."
    yield Figure(
        "loadings",
        f"The loadings: {caption}",
        f"Bar chart of the loadings of {len(model.held):,} columns on the leading components.",
        lambda: plots.loading_bars(model.loadings.iloc[:, : model.keep].rename(table.label)),
    )
    if model.oblique:
        yield wording.correlation_table(model.component_correlations, "component")


def biplot(model: Components, table: reading.Table) -> Iterator[Block]:
    """The rows and the columns in the plane of the first two components."""
    scored = model.leading_scores.iloc[:, 0].notna().to_numpy()
    scores = model.leading_scores.iloc[scored, :2]
    if scores.empty or scores.iloc[:, 1].std() <= _NO_PLANE * scores.iloc[:, 0].std():
        return
    shares = (model.shares if model.rotation == "none" else model.explained).iloc[:2]
    points = (scores / scores.std()).set_axis([f"{k} ({v:.1%})" for k, v in shares.items()], axis=1)
    arrows = model.correlations.iloc[:, :2]
    arrows = arrows.iloc[np.argsort(-(arrows**2).sum(axis=1).to_numpy())[:_MOST_ARROWS]]
    spare = f" ({literal(shares.index[1])} was not kept, and only spreads the picture)"
    yield Heading("Rows and columns together")
    yield Text(f"""
        The biplot shows the first two components, which hold {shares.sum():.1%} of the
        variance{spare if model.keep == 1 else ""}.
        The farther a row lies in the direction of an arrow, the higher its value in that column
        tends to be. Long arrows at a small angle suggest correlated columns, but an angle often
        overstates a correlation, above all between short arrows. Check any row that lies far from
        the rest, since a few such rows can create a component.
    """)
    yield Figure(
        "biplot",
        "Correlation biplot. Points are standardised scores, and arrows are correlations with the "
        "components."
        + " The components correlate, though their axes are drawn at right angles." * model.oblique
        + f" Only the {_MOST_ARROWS} longest arrows are drawn." * (len(arrows) < len(model.held)),
        f"Biplot of {len(points):,} rows as points and {len(arrows)} columns as arrows.",
        lambda: plots.biplot(
            points, arrows.rename(table.label), _groups(table, scored), labels=_named(points)
        ),
    )
    yield wording.scores_use(model.sample, "scores")


def supplementary(model: Components, table: reading.Table) -> Iterator[Block]:
    """Other columns, set against the components."""
    return _supplementary.dimensions.section(model.leading_scores, table)


def complete_rows(model: Components, table: reading.Table) -> Iterator[Block]:
    """The same analysis without the incomplete rows."""
    return incomplete.section(model, _summary, table)


SECTIONS = (how_many, meaning, biplot, supplementary, complete_rows)


def methods(model: Components, table: reading.Table) -> Iterator[Block]:
    """What was done."""
    rules = "the share of variance and the mean eigenvalue"
    if model.parallel:
        rules = f"the share of variance, the mean eigenvalue and {wording.cited(model.parallel)}"
        yield from wording.parallel_sources(model.parallel)
    marks = "pattern loadings" if model.oblique else "correlations between variables and components"
    yield Text(f"""
        We ran a principal component analysis (Hotelling, 1933) of the
        {"correlation" if model.standardised else "covariance"} matrix of {len(model.held):,}
        variables, {wording.ROTATIONS[model.rotation]}. To judge the number of components we
        consulted {rules}. We interpreted {marks} of {STRONG} or more in size.
    """)
    yield sources.HOTELLING
    yield from incomplete.method(model.sample)


def results(model: Components, table: reading.Table) -> Iterator[Block]:
    """What was found."""
    yield Text(f"""
        {sentences.rules(model)} We kept {sentences.kept(model)}. {sentences.reason(model)}
        {" ".join(sentences.described(model, table))} {incomplete.verdict(model, _summary, table)}
    """)
    yield from _supplementary.dimensions.results(model.leading_scores, table)


def _groups(table: reading.Table, rows: np.ndarray) -> pd.Series | None:
    """The first supplementary column that can colour the biplot, if any can."""
    for name, column in table.supplementary[rows].select_dtypes("category").items():
        if column.notna().all() and 1 < column.nunique() <= _MOST_COLOURS:
            return column.cat.remove_unused_categories().rename(table.label(name))
    return None


def _named(points: pd.DataFrame) -> np.ndarray | bool:
    """The rows to name: all of a few, the farthest of many, and none of very many."""
    if len(points) > _SOME_NAMED:
        return False
    remoteness = (points**2).sum(axis=1).to_numpy()
    least = np.sort(remoteness)[0 if len(points) <= _ALL_NAMED else -_FARTHEST]
    return np.where(remoteness >= least, points.index, "")


def _summary(model: Components) -> incomplete.Summary:
    """What is compared between all the rows and the complete ones."""
    rule = "parallel analysis" if model.parallel else "the mean eigenvalue"
    suggested = model.parallel.by_mean if model.parallel else model.counts.iloc[1]
    numbers = {
        f"Components by {rule}": number(suggested),
        "First eigenvalue": number(model.eigenvalues.iloc[0]),
        "Variance held": number(model.explained.sum(), ".1%"),
    }
    verdicts = {f"the number of components by {rule}": suggested}
    return incomplete.Summary(sentences.marks(model), STRONG, numbers, verdicts)
