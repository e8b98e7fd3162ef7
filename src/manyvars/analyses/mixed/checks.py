"""What a report checks in a mixed model: its residuals, slopes, curves and coded predictors."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from manyvars import plots, reading
from manyvars.analyses.mixed.naming import grouping_label, terms_of
from manyvars.analyses.wording import literal, number, p_value
from manyvars.documents import Block, Bullets, Figure, Heading, Note
from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods import design, mixed
from manyvars.methods._glm.additions import few_whole_numbers
from manyvars.methods._shared.wording import some
from manyvars.methods.mixed import MixedModel, checks, flags

_MOST_RECODED = 2  # columns that are fitted again as categories


def checking(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """What was checked, what was found, and the residual plots."""
    shape, rows = checks.residual_shape(model), len(model.response)
    scaled = model.residuals / model.statistics["sigma"]
    rough = " With so few rows these are rough, and raise no flag."
    rough = rough if rows < flags.ROWS_FOR_SHAPE else ""
    yield Heading("Checking the model")
    yield Bullets(
        [
            f"""**Residuals.** Their skewness is {number(shape.skewness, 2)} (our bar is
            ±{flags.SKEWED}), and their excess kurtosis {number(shape.kurtosis, 1)} (our bar is
            {flags.HEAVY_TAILED}). Their SD at the highest third of the fitted values is
            {shape.spread:.2f} times that at the lowest (our bar is a factor of {flags.UNEVEN}
            either way).{rough} The largest is {scaled.abs().max():.1f} SDs from the fit (our bar is
            {flags.outlier_limit(rows):.1f}).""",
            *_slopes(model, table),
            *_curves(model, table),
            """**Not checked.** The model assumes that a group's effects are unrelated to its
            predictors, that neighbouring occasions are no more alike than the random effects make
            them, and that whether a row is missing does not depend on its unseen value.""",
        ]
    )
    unused = np.zeros(rows)  # for the leverages and Cook's distances, which are not drawn
    columns = model.fitted, model.residuals, scaled, unused, unused
    yield Figure(
        "residuals",
        "Each row's distance from its own group's prediction, with the most extreme rows named. In "
        "a sound model the trend on the left is flat, and the points on the right follow the line.",
        "Residuals against fitted values, and their normal Q-Q plot.",
        partial(plots.diagnostics, *columns, ("residuals", "qq")),
    )


def maybe_categories(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """Ask about predictors with a few whole numbers, and say what they give as categories."""
    coding = model.basis.design
    sloped = {name for g in model.groupings for d in g.designs for name in d.formula.columns}
    curved = {name for v in coding.formula.variables if v.tree for name in v.columns}
    doubtful = [
        variable
        for variable in coding.formula.variables
        if variable not in coding.counts
        and variable.columns[0] not in {*sloped, *curved, *model.notation.groups}
        and few_whole_numbers(table.x[variable.key].to_numpy(float))
    ]
    for place, variable in enumerate(doubtful):
        name = variable.key
        values = some(sorted(table.x[name].unique()), "{:g}")
        otherwise = _recoded(model, table, variable) if place < _MOST_RECODED else ""
        text = (
            f"Is '{name}' a number, or a code for categories? It takes only the values {values}, "
            f"and was fitted as a number. {otherwise}If these are codes, use "
        )
        yield Note(
            Flag("maybe_categories", text, Setting("categorical", [name]), ".", columns=[name])
        )


def _recoded(model: MixedModel, table: reading.Table, variable: design.Variable) -> str:
    coding = model.basis.design
    terms = [term for term in coding.positions if variable in term]
    if terms != [(variable,)] or not coding.formula.intercept:
        return ""
    try:
        recoded = table.x.astype({variable.key: "category"})
        other = mixed.fit(recoded, table.y, formula=model.notation.text)
    except UserError:
        return ""
    (slope,), steps = (
        one.coefficients["estimate"].iloc[one.basis.design.positions[variable,]]
        for one in (model, other)
    )
    levels = other.basis.design.counts[variable].index
    each = [f"{number(step)} for {level:g}" for step, level in zip(steps, levels[1:], strict=True)]
    return (
        f"The difference is {number(slope)} for each step. As categories, compared with "
        f"{levels[0]:g}, it is {some(each, '{}')}. "
    )


def _slopes(model: MixedModel, table: reading.Table) -> Iterator[str]:
    terms = terms_of(model, table)
    labels = {variable.name: terms.name(variable) for variable in terms.design.formula.variables}
    found = [
        (row.ratio, row.p_value, labels[str(name)], grouping_label(grouping, table))
        for grouping in model.groupings
        for name, row in checks.missing_slopes(model, grouping).iterrows()
    ]
    if found:
        ratio, p, name, groups = max(found)
        yield f"""**Missing random slopes.** Of the main effects that change within groups and have
            no random slope there, {literal(name)} varies most between groups (those of
            {literal(groups)}): {ratio:.2f} times as much as noise would make it ({p_value(p)}). Our
            bar is {flags.TOO_SMALL} times, with *p* < {flags.CLEAR}."""


def _curves(model: MixedModel, table: reading.Table) -> Iterator[str]:
    if len(found := checks.squared_terms(model)):
        name = terms_of(model, table).labels[str(found.idxmin())]
        yield f"""**Straight lines.** The squared term that would help most is that of
            {literal(name)} ({p_value(found.min())}; our bar is {flags.CLEAR})."""
