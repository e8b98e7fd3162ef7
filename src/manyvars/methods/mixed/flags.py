"""What is fragile in a mixed model."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from manyvars.messages import Flag, Part, Setting
from manyvars.methods import design
from manyvars.methods._glm.flags import of_design, p_text
from manyvars.methods._glm.predictors import inflation
from manyvars.methods._shared.wording import some
from manyvars.methods.mixed import checks
from manyvars.methods.mixed.groupings import Grouping
from manyvars.methods.mixed.model import MixedModel
from manyvars.methods.mixed.variation import Variation
from manyvars.methods.regression.flags import like_counts

FEW_GROUPS = 6
FEW_VALUES = 7  # a response with no more values than this is more like grades than a measurement
SKEWED, HEAVY_TAILED = 1, 3  # skewness and excess kurtosis
UNEVEN = 1.5  # a ratio of residual SDs
CLEAR = 0.01  # the p-value below which a curve or a missing slope is flagged
TOO_SMALL = 1.15  # the factor on a standard error that makes a missing slope matter
ROWS_FOR_SHAPE = 60  # with fewer rows, chance alone often passes the three limits above
_MOST_NAMED = 7  # rows
_OUTLIER_LEVEL = 0.01  # the chance that any of n normal values is flagged


def flags(model: MixedModel) -> list[Flag]:
    """Flag singular fits, few groups, missing slopes, curves and odd residuals."""
    coding = model.basis.design
    found = [*_convergence(model), *of_design(coding, inflation(model.basis))]
    for part in model.random.values():
        found += [
            *_singular(part),
            *_few_groups(part.grouping),
            *_slopes_between_groups(part.grouping),
        ]
        found += [*_still_correlated(part.grouping), *_missing_slopes(model, part.grouping)]
    return [*found, *_curves(model), *_response(model), *_residuals(model), *_outliers(model)]


def outlier_limit(rows: int) -> float:
    """The number of residual SDs that so many normal values would seldom pass."""
    return float(-ndtri(_OUTLIER_LEVEL / 2 / rows))


def _convergence(model: MixedModel) -> Iterator[Flag]:
    compared = model.comparison is None or model.comparison["converged"].all()
    if not (model.maximum.converged and compared):
        yield Flag(
            "not_converged",
            "The search for the variances did not settle, so do not report these results. Use "
            "fewer random slopes, or || to leave out their correlations.",
        )


def _singular(part: Variation) -> Iterator[Flag]:
    if not part.singular:
        return
    name, zero = part.grouping.name, part.sds.index[part.sds == 0]
    if len(part.sds) == 1:
        cause = f"the groups of '{name}' differ no more than chance would make them"
        cure = "If the groups are part of the design, keep the term and say that its estimate is 0."
    elif len(zero):
        cause = f"the SD of {some(zero)} between the groups of '{name}' is estimated as 0"
        cure = "Leaving that effect out of the random term gives the same fit."
    else:
        cause = f"the random effects of '{name}' are estimated as " + (
            "perfectly correlated" if len(part.sds) == 2 else "exact combinations of each other"
        )
        cure = (
            "The data cannot support so many. Try || in place of |, or fewer slopes, and see "
            "whether the fixed effects change."
        )
    yield Flag(
        "singular",
        f"The fit is singular: {cause}. That is the edge of what is possible, and no proof that "
        f"the true value lies there. The degrees of freedom may be too high. {cure}",
        columns=part.grouping.columns,
    )


def _few_groups(grouping: Grouping) -> Iterator[Flag]:
    if grouping.fitted.groups < FEW_GROUPS:
        yield Flag(
            "few_groups",
            f"'{grouping.name}' has only {grouping.fitted.groups} groups, so the variance between "
            f"them is poorly known; about {FEW_GROUPS} is the usual minimum. If these very groups "
            "are of interest, make them a fixed term.",
            columns=grouping.columns,
        )


def _slopes_between_groups(grouping: Grouping) -> Iterator[Flag]:
    values = grouping.fitted.values @ np.linalg.inv(grouping.whitening)
    idle = [
        name
        for name, column in zip(grouping.names, values.T, strict=True)
        if name != design.INTERCEPT and not grouping.varies(column)
    ]
    if idle:
        yield Flag(
            "slope_between_groups",
            f"{some(idle)} never changes within a group of '{grouping.name}', so no group has a "
            "slope for it, and its random effect only lets the groups' variance differ. Unless "
            "you mean that, take it out of the random term.",
            columns=grouping.columns,
        )


def _still_correlated(grouping: Grouping) -> Iterator[Flag]:
    for term, coding in zip(grouping.terms, grouping.designs, strict=True):
        if term.separated and len(coding.names) > 1:
            yield Flag(
                "still_correlated",
                f"As in lme4, || separates whole terms only, so {some(coding.names)} still "
                f"correlate within '{grouping.name}'. For a category, a simpler model has one "
                "variance for all its levels, as in (1 | group/category).",
                columns=grouping.columns,
            )


def _missing_slopes(model: MixedModel, grouping: Grouping) -> Iterator[Flag]:
    found = checks.missing_slopes(model, grouping).sort_values("ratio", ascending=False)
    found = found[(found["p_value"] < CLEAR) & (found["ratio"] > TOO_SMALL)]
    if found.empty:
        return
    effects = some(found.index.str.strip("`"))
    cure: list[Part] = ["The groups have too few rows for another random effect."]
    if grouping.fitted.groups < FEW_GROUPS:
        cure = ["So few groups suit a fixed term, with an interaction for each such effect."]
    elif grouping.fitted.groups * (len(grouping.names) + 1) < len(model.response):
        formula = model.notation.adding(grouping.terms[0], found.index[0])
        cure = ["Add a random slope: ", Setting("formula", formula), "."]
    yield Flag(
        "missing_slope",
        f"The groups of '{grouping.name}' differ in the effect of {effects}, and the "
        "model does not allow for that. The standard error may be too small by a factor of "
        f"{'up to' if len(found) > 1 else 'about'} {found['ratio'].iloc[0]:.1f}. ",
        *cure,
        columns=grouping.columns,
    )


def _curves(model: MixedModel) -> Iterator[Flag]:
    found = checks.squared_terms(model)
    named = [
        f"'{name.strip('`')}' ({p_text(p)})"
        for name, p in found[found < CLEAR].sort_values().items()
    ]
    if named:
        yield Flag(
            "curved",
            f"A squared term would improve the fit for {some(named, '{}')}, so the line is only an "
            "average slope. To draw the curve, use ",
            Setting("formula", f"{model.notation.text} + I({found.idxmin()}^2)"),
            ".",
        )


def _response(model: MixedModel) -> Iterator[Flag]:
    y, name = model.response, model.response.name
    if (values := y.nunique()) <= FEW_VALUES:
        yield Flag(
            "few_values",
            f"'{name}' takes only {values} values. The model treats them as equally spaced "
            "measurements, which is rough for grades and for small counts.",
        )
    elif like_counts(y.to_numpy(float)):
        yield Flag(
            "count_response",
            f"'{name}' holds whole numbers that trail off upwards from zero. If they count events, "
            "a Poisson or negative binomial model suits them better, such as statsmodels' GEE or "
            "R's glmer. manyvars has neither.",
        )


def _residuals(model: MixedModel) -> Iterator[Flag]:
    y = model.response
    if len(y) < ROWS_FOR_SHAPE:
        return
    shape = checks.residual_shape(model)
    ratio, end = max(shape.spread, 1 / shape.spread), "high" if shape.spread > 1 else "low"
    uneven = f"are {ratio:.1f} times as spread out at {end} fitted values as at the other end"
    faults = {
        f"are skewed (skewness {shape.skewness:.1f})": abs(shape.skewness) > SKEWED,
        f"have heavy tails (excess kurtosis {shape.kurtosis:.1f})": shape.kurtosis > HEAVY_TAILED,
        uneven: ratio >= UNEVEN,
    }
    if not any(faults.values()):
        return
    left = model.basis.design.formula.left
    cure: list[Part] = []
    stretched = shape.skewness > SKEWED or shape.spread > UNEVEN
    if stretched and not model.basis.design.has_own_units and left.tree is None and y.min() >= 0:
        right = model.notation.text.split("~", 1)[-1].strip()
        function = "log" if y.min() > 0 else "sqrt"
        logged = f"{function}({design.quoted(left.columns[0])}) ~ {right}"
        cure = [" A transformation may help: ", Setting("formula", logged), "."]
    yield Flag(
        "residuals",
        f"The residuals {some([fault for fault, found in faults.items() if found], '{}')}. This "
        "harms the intervals for single rows more than those of the fixed effects.",
        *cure,
    )


def _outliers(model: MixedModel) -> Iterator[Flag]:
    sizes = model.residuals.abs() / model.statistics["sigma"]
    limit = outlier_limit(len(sizes))
    if len(far := sizes[sizes > limit].sort_values(ascending=False)):
        yield Flag(
            "outliers",
            f"Rows over {limit:.1f} residual SDs from the fit: {some(far.index)} (up to "
            f"{far.iloc[0]:.1f}). Check their values, and compare with a fit that uses ",
            Setting("drop_rows", [str(row) for row in far.index[:_MOST_NAMED]]),
            ".",
        )
