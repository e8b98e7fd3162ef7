"""The report on an exploratory factor analysis."""

from collections.abc import Iterator

import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._factors import incomplete, matrix, sources, wording
from manyvars.analyses.efa import sentences
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, names, number
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.messages import Setting
from manyvars.methods import efa
from manyvars.methods._factors.indices import grade
from manyvars.methods.efa import FactorModel
from manyvars.methods.reliability import ACCEPTABLE, SALIENT

_EXTRACTIONS = {
    "ml": ("maximum likelihood (Lawley & Maxwell, 1971)", sources.LAWLEY),
    "minres": ("minimum residuals (Harman, 1967)", sources.HARMAN),
    "paf": ("iterated principal axes (Harman, 1967)", sources.HARMAN),
}


def fit(table: reading.Table, settings: Settings) -> FactorModel:
    """Factor the rows, or their matrix."""
    keywords = ("factors", "rotation", "extraction", "names", "seed")
    chosen: dict = {name: settings[name] for name in keywords} | {"scales": table.scales}
    if n := matrix.sample_size(table, settings):
        return efa.fit_correlations(table.x, n, **chosen)
    return efa.fit(table.x, ordinal=settings["ordinal"], impute=settings["impute"], **chosen)


def how_many(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """Whether the correlations are worth factoring, and how many factors they support."""
    horn = model.parallel
    yield Heading("Are there factors, and how many?")
    yield Text(f"""
        The analysis explains the {_kind(model)} correlations among the columns by a few unobserved
        factors. {sentences.adequacy(model)}
        (KMO nears 1 when the correlations run through shared factors, and not just between pairs.)
    """)
    yield Text(
        f"{sentences.choice(model)} No rule settles this number. Try its neighbours with ",
        Setting("factors"),
        ", and prefer a solution that fits and that you can interpret.",
    )
    yield Figure(
        "scree",
        "Eigenvalues of the Pearson correlations. The broken lines show what uncorrelated columns "
        "would give, and factors are counted until the solid line first falls below them.",
        f"Line chart of the eigenvalues, of which {horn.by_mean} stand above the mean of noise.",
        lambda: plots.scree(horn.table["observed"], horn.table, label="Dimension"),
    )


def meaning(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """The loadings, and the correlations of the factors."""
    loadings = model.loadings.rename(table.label).rename_axis("Column")
    phi = model.factor_correlations
    sense = (
        "slope on a factor, the others held fixed" if model.oblique else "correlation with a factor"
    )
    opening = f"A loading is a standardised column's {sense}. A factor's sign is arbitrary. "
    yield Heading("What the factors mean")
    if model.interpretable:
        yield Text(
            f"{opening}A column marks the factor on which it loads most, if that loading is at "
            f"least {SALIENT} in size. Name each factor after what its columns share."
        )
    else:
        yield Text(f"{opening}Choose a ", Setting("rotation"), " before you name the factors.")
    yield Bullets(sentences.pattern(model, table))
    if model.interpretable:
        yield from wording.naming(loadings.columns)
    yield from wording.wide_tables(
        loadings,
        model.uniquenesses.set_axis(loadings.index).rename("Uniqueness"),
        loadings.abs() >= SALIENT,
        f"{'Pattern loadings' if model.oblique else 'Loadings'}, in bold from {SALIENT} in size. "
        "The uniqueness is the share of a column's variance that the factors leave unexplained.",
    )
    shown = f"{len(loadings)} columns' loadings on {count(model.factors, 'factor')}"
    yield Figure(
        "loadings",
        "The loadings, with columns grouped by factor. Those under 0.2 in size are left blank.",
        f"Shaded table of {shown}.",
        lambda: plots.factor_loadings(loadings),
    )
    if model.interpretable and 1 < model.factors <= wording.MOST_IN_DIAGRAM:
        yield Figure(
            "path-diagram",
            f"Path diagram of the loadings, and any factor correlations, of at least {SALIENT} in "
            "size. A dashed arrow, with its number in brackets, is a second loading.",
            f"Arrows for {shown}.",
            lambda: plots.path_diagram(loadings, phi),
        )
    if model.oblique:
        yield wording.correlation_table(phi, "factor")


def stated_scales(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """The scales that the user intended, against the factors that were found."""
    if not model.scales:
        return
    yield Heading("Do the factors match your scales?")
    if not model.interpretable:
        yield Text("Unrotated factors cannot show that. Choose a ", Setting("rotation"), ".")
        return
    items = model.agreement
    found = pd.crosstab(items["scale"], items["found"].fillna(""))
    columns = [*model.loadings, *[""] * ("" in found)]
    counts = found.reindex(index=list(model.scales), columns=columns, fill_value=0)
    own = items.groupby("scale")["factor"].first()
    bold = pd.DataFrame({name: own[counts.index] == name for name in counts})
    yield Text(f"""
        The scales played no part in finding the factors. A scale's factor is the one with the
        largest sum of squared loadings on its items. {sentences.agreement(model, table)} To test
        the scales as a model, best on new rows, use the method `cfa`.
    """)
    yield Table(
        counts.rename_axis(index="Scale", columns=None),
        "How many of each scale's items load most on each factor. The scale's factor is in bold.",
        headers={"": f"Under {SALIENT}"},
        bold=bold,
    )


def goodness(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """How well the factors reproduce the correlations."""
    yield Heading("How well does it fit?")
    yield Text(sentences.fit(model, table))
    yield Text(sentences.advice(model, table))


def scores(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """The factor scores, and the reliability of each factor's columns as a scale."""
    yield Heading("Scales and scores")
    if model.sample.rows is None:
        yield Text("A matrix of correlations has no rows, so there are no factor scores.")
    else:
        yield Text(f"""
            `scores.csv` gives each row's Bartlett factor scores, which are not shrunk: use them to
            compare groups, or as a response. `regression_scores.csv` gives scores shrunk towards
            the mean: use those as predictors. Both are estimates, computed from the standardised
            columns. {"The scores, α and ω treat the answers as evenly spaced." * model.ordinal}
        """)
        yield wording.scores_use(model.sample, "regression_scores")
    if not sentences.consistency(model):
        return
    found = model.reliability
    low = found.index[found["alpha"].round(2) < ACCEPTABLE]
    yield Text(
        f"""
        You may prefer to add up the columns that mark each factor. Cronbach's α estimates how
        reliable that sum is, and {ACCEPTABLE} is a common minimum.
        {f"It falls short for {names(low)}." if len(low) else ""} The standardised α and
        McDonald's ω are for the sum of the standardised columns: if they are much higher, use that.
    """,
        " These groups were chosen by the data. For scales that you intended, use ",
        Setting("scale"),
        ".",
    )
    yield Table(
        found.rename(columns={"items": "Columns"}).rename_axis("Factor"),
        "Reliability of each factor's columns, with any that load negatively reversed. "
        "Alpha needs two columns, and omega three that are not collinear.",
        dict.fromkeys(found, 2) | {"Columns": 0},
        {"alpha": "α", "standardised_alpha": "Standardised α", "omega": "ω"},
    )


def complete_rows(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """The same analysis without the incomplete rows."""
    return incomplete.section(model, _summary, table)


SECTIONS = (how_many, meaning, stated_scales, goodness, scores, complete_rows)


def methods(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """What was done."""
    extraction, source = _EXTRACTIONS[model.extraction]
    tested = model.test.df > 0 and not model.smoothed
    indices = ", a χ² test with Bartlett's correction, the RMSEA and the TLI (Tucker & Lewis, 1973)"
    yield Text(f"""
        We ran an exploratory factor analysis of the {_kind(model)} correlations of
        {len(model.loadings)} variables, by {extraction},
        {wording.ROTATIONS[model.rotation if model.factors > 1 else "none"]}. To judge the number of
        factors we used {wording.cited(model.parallel)}. We assessed fit by the residual
        correlations{indices * tested}.
        {f"We interpreted loadings of {SALIENT} or more in size." * model.interpretable}
    """)
    yield from [source, *wording.parallel_sources(model.parallel), *[sources.TUCKER] * tested]
    yield from incomplete.method(model.sample)


def results(model: FactorModel, table: reading.Table) -> Iterator[Block]:
    """What was found."""
    yield Text(
        f"{sentences.adequacy(model)} {sentences.choice(model)} {sentences.fit(model, table)}"
    )
    yield Text(f"""
        {" ".join(sentences.pattern(model, table))} {sentences.agreement(model, table)}
        {sentences.consistency(model)} {incomplete.verdict(model, _summary, table)}
    """)


def _kind(model: FactorModel) -> str:
    return "polychoric" if model.ordinal else "Pearson"


def _summary(model: FactorModel) -> incomplete.Summary:
    """What is compared between all the rows and the complete ones."""
    numbers = {
        "Factors by parallel analysis": number(model.parallel.by_mean),
        "Variance explained": number(model.explained, ".1%"),
        "RMSEA": number(model.rmsea, 3),
        "TLI": number(model.tli, 3),
    }
    verdicts: dict = {"the number of factors by parallel analysis": model.parallel.by_mean}
    grades = {"RMSEA": (grade(model.rmsea), model.rmsea)} if model.test.df else {}
    return incomplete.Summary(model.loadings, SALIENT, numbers, verdicts, grades)
