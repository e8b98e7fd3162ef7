"""The sections on the groups: what they are, and how much they differ."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses.mixed.naming import effect_labels, grouping_label, terms_of
from manyvars.analyses.wording import listing, literal, number
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.methods.design import INTERCEPT
from manyvars.methods.mixed import MixedModel
from manyvars.methods.mixed.groupings import Grouping
from manyvars.methods.mixed.variation import Variation
from manyvars.plots import groups as plots

_MOST_OCCASIONS = 20  # values of a predictor, for it to be drawn as each group's path
_MOST_FIGURES = 3  # of the groups' effects


def structure(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """The number and sizes of the groups, how they lie in each other, and their raw paths."""
    yield Heading("The groups")
    yield Text(f"""
        Rows of one group tend to be alike, so they are not independent. The model allows for that
        by giving each group its own *random effects*: departures from the average, which are taken
        as draws from a normal distribution. {layout_sentence(model, table)}
    """)
    sizes = {
        grouping_label(grouping, table): [len(n := grouping.sizes), n.min(), np.median(n), n.max()]
        for grouping in model.groupings
    }
    columns = ["Groups", "Fewest rows", "Median", "Most rows"]
    yield Table(
        pd.DataFrame(sizes.values(), pd.Index(sizes, name="Grouping"), columns),
        "The number of groups, and the rows in a group.",
        "g",
    )
    grouping = model.groupings[0]
    candidates = [
        name for d in (*grouping.designs, model.basis.design) for name in d.formula.columns
    ]
    for name in candidates:
        column = table.x[name]
        if column.nunique() <= _MOST_OCCASIONS and grouping.varies(pd.factorize(column)[0]):
            x = column.rename(table.label(name))
            y = model.response.rename(terms_of(model, table).response)
            yield Figure(
                "groups",
                f"The data, before any model. Each thin line joins the means of one group of "
                f"{_emphasised(grouping, table)}, and the thick line those of all rows.",
                f"Lines of {y.name} against {x.name}, one for each group.",
                partial(plots.paths, x, y, grouping.fitted.codes),
            )
            return


def layout_sentence(model: MixedModel, table: reading.Table) -> str:
    """Say how many groups there are, and which groupings are nested or crossed."""
    counted = [f"{g.fitted.groups:,} groups of {_emphasised(g, table)}" for g in model.groupings]
    relations = [
        f"{_emphasised(a, table)} {'nested in' if a.lies_within(b) else 'crossed with'} "
        f"{_emphasised(b, table)}"
        for a, b in combinations(model.groupings, 2)
    ]
    arranged = f", with {listing(relations)}" if relations else ""
    return f"The {len(model.response):,} rows fell into {listing(counted)}{arranged}."


def variation(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """The SDs of the random effects, what they mean, and each group's own effects."""
    fit = model.statistics
    yield Heading("How much the groups differ")
    labels = [
        f"{grouping_label(part.grouping, table)}: {effect}"
        for part in model.random.values()
        for effect in effect_labels(part.grouping, table).values()
    ]
    frame = model.variances[["sd", "variance"]].set_axis([*labels, "Residual"])
    yield Table(
        frame.rename_axis("Source"),
        "The SD and variance of each random effect, and of the residuals.",
        headers={"sd": "SD", "variance": "Variance"},
    )
    yield from _correlations(model, table)
    yield Bullets(line for part in model.random.values() for line in _ranges(model, part, table))
    slopes = any(grouping.names != [INTERCEPT] for grouping in model.groupings)
    what = "on average, as slopes make it vary" if slopes else "the intraclass correlation"
    yield Text(f"""
        Of the variance that the fixed effects leave, {fit["icc"]:.0%} lies between groups ({what}).
        {shares_sentence(model, table)}
        The fixed effects explain {fit["marginal_r_squared"]:.1%} of all the variance (the marginal
        *R*²), and together with the groups {fit["conditional_r_squared"]:.1%} (the conditional
        *R*²).
    """)
    varying = [part for part in model.random.values() if part.sds.any()]
    for i, part in enumerate(varying[:_MOST_FIGURES], 1):
        grouping = part.grouping
        names = model.aliases.get(grouping.name, grouping.labels)
        names = names.rename(grouping_label(grouping, table))
        effects, errors = (
            values.set_axis(names).rename(columns=effect_labels(grouping, table))
            for values in (part.effects, part.errors)
        )
        unnamed = """Groups may be people, so the report and `random_effects.csv` call each after
            its first row in the data."""
        yield Figure(
            f"random-effects-{i}",
            f"""The groups of {_emphasised(grouping, table)}: each one's predicted departure from
            the average, with a 95% interval. Predictions are shrunk towards zero, most for the
            groups with the fewest rows. {unnamed if grouping.name in model.aliases else ""}""",
            f"Dot plot of the predicted effects of {len(effects):,} groups, with intervals.",
            partial(plots.caterpillar, effects, errors),
        )


def sds_sentence(model: MixedModel, table: reading.Table) -> str:
    """The SDs, as a sentence for the results."""
    parts = [
        f"{_sds(part, table)} between the groups of {_emphasised(part.grouping, table)}"
        + _only_correlation(part)
        for part in model.random.values()
    ]
    residual = number(model.statistics["sigma"])
    last = "; and" if len(model.variances) > 2 else " and"
    return f"The SDs were {'; '.join(parts)}{last} {residual} for the residuals."


def shares_sentence(model: MixedModel, table: reading.Table) -> str:
    """With several groupings, a sentence on each one's part of the variance that is left."""
    if len(model.random) == 1:
        return ""
    variances = [part.mean_variance for part in model.random.values()]
    total = sum(variances) + model.statistics["sigma"] ** 2
    each = (
        f"{variance / total:.0%} for {_emphasised(grouping, table)}"
        for variance, grouping in zip(variances, model.groupings, strict=True)
    )
    return f"By grouping, that is {listing(each)}."


def _sds(part: Variation, table: reading.Table) -> str:
    if part.grouping.names == [INTERCEPT]:
        return number(part.sds.iloc[0])
    labels = effect_labels(part.grouping, table)
    return listing(f"{number(sd)} for {literal(labels[name])}" for name, sd in part.sds.items())


def _only_correlation(part: Variation) -> str:
    values = part.correlations["correlation"].dropna()
    return f" (correlation {number(values.iloc[0], 2)})" if len(values) == 1 else ""


def _ranges(model: MixedModel, part: Variation, table: reading.Table) -> Iterator[str]:
    """Say what each SD means, in the response's units."""
    terms, groups = terms_of(model, table), f"groups of {_emphasised(part.grouping, table)}"
    labels = effect_labels(part.grouping, table)
    for name, sd in part.sds.items():
        what = "level" if name == INTERCEPT else f"effect of *{literal(labels[name])}*"
        margin = plots.Z * sd
        if not sd:
            yield f"The {groups} show no variation in their {what} beyond chance."
        elif not (step := name in model.coefficients.index and terms.step(name)):
            where = ", where the other random effects' predictors are 0 or at their reference"
            yield (
                f"About 95% of {groups} should have their own {what} within {number(margin)} of "
                f"the average{where if name == INTERCEPT and len(labels) > 1 else ''}."
            )
        else:
            ends = model.coefficients["estimate"][name] + margin * np.array([-1, 1])
            low, high = map(number, step[0] * ends)
            yield (
                f"In about 95% of {groups}, {literal(terms.response)} should "
                f"differ by between {low} and {high} {step[1]}."
            )


def _correlations(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    found = {}
    for part in model.random.values():
        labels = effect_labels(part.grouping, table)
        for pair in part.correlations.dropna().itertuples():
            name = f"{labels[pair.term]} with {labels[pair.other]}"
            found[f"{grouping_label(part.grouping, table)}: {name}"] = pair.correlation
    if found:
        frame = pd.Series(found).rename_axis("Effects").to_frame("Correlation")
        yield Table(frame, "How a group's random effects go together.", 2)


def _emphasised(grouping: Grouping, table: reading.Table) -> str:
    return f"*{literal(grouping_label(grouping, table))}*"
