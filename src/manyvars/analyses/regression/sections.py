"""The sections of a linear regression's report."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._coefficients import (
    checks,
    comparison,
    described,
    effects,
    forest,
    imputed,
    sentences,
    survey,
)
from manyvars.analyses._coefficients.request import arguments, for_formulas, with_logs
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.regression import wording
from manyvars.analyses.regression.closing import methods, results
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import literal, number
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.methods import regression
from manyvars.methods._glm import descriptives
from manyvars.methods.regression import Regression

__all__ = ["SECTIONS", "fit", "methods", "request", "results"]
MOST_CORRELATED = 10  # columns whose correlations fit across a page
HELPS = 0.005  # the least cut in the error of prediction that is called one


def request(settings: Settings) -> dict:
    """Read the columns that the formulas need."""
    return for_formulas(settings["formula"], settings)


def fit(table: reading.Table, settings: Settings) -> Regression:
    """Fit the model."""
    model = with_logs(regression.fit(table.x, table.y, **arguments(table, settings)), table)
    if model.design.formula.left.key in table.logged:  # the fit may advise the logarithm it has
        return replace(model, flags=[flag for flag in model.flags if flag.code != "logarithms"])
    return model


def variables(model: Regression, table: reading.Table) -> Iterator[Block]:
    """The correlations and, as the opening tables ignore weights, any weighted summaries."""
    weighted, r = model.sample.weights is not None, model.correlations()
    if weighted or len(r) > 1:
        yield Heading("The variables")
    if weighted:
        found = model.descriptives()
        yield Table(
            pd.DataFrame(
                {"Summary": described.summaries(found)}, described.labels(found, table.label)
            ),
            f"The variables, as {described.caption(model, found)}",
        )
    if len(r) > MOST_CORRELATED:
        first = f"the first {len(r)}" if len(r) == descriptives.MOST_CORRELATED else "the"
        yield Text(f"`correlations.csv` holds the correlations of {first} numeric variables.")
    elif len(r) > 1:
        places = [str(k) for k in range(1, len(r) + 1)]
        names = [f"{k}. {table.label(name)}" for k, name in zip(places, r.index, strict=True)]
        below = r.where(np.tri(len(r), k=-1, dtype=bool)).set_axis(places, axis=1).iloc[:, :-1]
        pairs = " Each pair uses the rows that have both." if model.sample.imputations else ""
        yield Table(
            below.set_axis(pd.Index(names, name="Variable")),
            f"{'Weighted ' * weighted}Pearson correlations of the numeric variables.{pairs}",
            2,
        )


def models(model: Regression, table: reading.Table) -> Iterator[Block]:
    """Compare nested models."""
    return comparison.section(model, ["r_squared", "adj_r_squared", "r_squared_change"])


def coefficients(model: Regression, table: reading.Table) -> Iterator[Block]:
    """The coefficients, in words, as a table and as a figure."""
    terms, chosen = checks.terms_of(model, table), wording.chosen(model)
    yield Heading("The coefficients")
    yield Text(f"""
        Each slope is a difference in the mean of {literal(terms.response)}, between rows that are
        alike in any other predictors. {_example(terms, chosen)}

        {sentences.verdict(terms, chosen, "zero", wording.kind(model))}
    """)
    beta = "β is the slope in standard deviations of the response for one of the term."
    yield _coefficient_table(
        terms,
        model.coefficients.assign(beta=model.standardised["estimate"]),
        f"""Coefficients, with {wording.usual_kind(model)} tests and 95% intervals. {beta}
        {terms.references()}""",
    )
    if model.uneven:
        caption = (
            "The coefficients with robust (HC3) tests and intervals, which suit these data better."
        )
        yield _coefficient_table(terms, model.robust, caption)
    if not forest.slopes(terms):
        return
    sides = {wording.usual_kind(model).capitalize(): model.per_sd()}
    caption = forest.caption(terms, "Coefficients")
    if not model.sample.surveyed:
        sides["Robust (HC3)"] = model.per_sd(robust=True)
        caption += " Robust intervals do not assume that the residuals have a constant spread."
    yield Figure(
        "coefficients",
        caption,
        "Each coefficient as a point, with its 95% interval as a line.",
        partial(
            plots.intervals,
            {name: forest.rows(terms, side) for name, side in sides.items()},
            xlabel="Difference in the response, with its 95% interval",
        ),
    )


def predicted(model: Regression, table: reading.Table) -> Iterator[Block]:
    """Explain any interactions and transformations by predicted values."""
    terms = checks.terms_of(model, table)
    yield from effects.section(terms, model.typical, terms.typical, data=model.sample.data)
    units = f"in units of {literal(terms.response)}"
    yield from effects.simple_table(wording.simple_effects(model, terms), units)


def missing(model: Regression, table: reading.Table) -> Iterator[Block]:
    """Set the imputed result beside the complete rows'."""
    terms = checks.terms_of(model, table)
    return imputed.section(model, terms, wording.chosen(model), wording.complete(model))


def goodness(model: Regression, table: reading.Table) -> Iterator[Block]:
    """R², the overall test, and the error on rows left out."""
    terms, found = checks.terms_of(model, table), model.statistics
    (error, of_mean), (test, p) = wording.held_out(model), wording.overall_test(model)
    gain = 1 - error / of_mean
    worth = f"cuts the error by {gain:.0%}" if gain >= HELPS else "is of no real help in predicting"
    chance = (
        f"That is {'clearly' if p < 0.05 else 'not clearly'} more than chance would give ({test})."
    )
    unseen = "When each row is predicted from all the others"
    if model.sample.clusters is not None:
        unseen = "When whole clusters are left out, in up to ten folds, and predicted from the rest"
    yield Heading("How well the model fits")
    yield Text(f"""
        The model accounts for {found.r_squared:.1%} of {wording.variance(terms)} (adjusted *R*² =
        {number(found.adj_r_squared, 3)}). {chance if test else ""}

        {unseen}, the root mean squared error is {number(error)}. Guessing the mean gives
        {number(of_mean)}, so the model {worth}.
        {checks.first_imputation(model, "These errors and the figure")}
    """)
    recorded = model.sample.responded
    observed, fitted = model.observed[recorded], model.rows["fitted"][recorded]
    yield Figure(
        "predictions",
        "The response against its fitted value. A perfect model would put every row on the line.",
        f"Observed against fitted values, with R² = {found.r_squared:.2f}.",
        partial(plots.predictions, observed.rename(terms.response), fitted),
    )
    tests = (
        f"What each predictor adds to the others, by a {wording.kind(model)} test of all its terms."
    )
    yield from checks.predictors(model, terms, tests)


def checking(model: Regression, table: reading.Table) -> Iterator[Block]:
    """The assumptions, and the residual plots."""
    terms, skewness = checks.terms_of(model, table), model.statistics["skewness"]
    spread = "varies" if wording.spread_varies(model) else "does not clearly vary"
    advice = ""
    if model.sample.surveyed:
        advice = "The errors above do not assume that it is constant."
    elif wording.spread_varies(model):
        advice = "Compare the intervals above with those in `robust_coefficients.csv`."
        advice = "That is why the robust intervals are reported." if model.uneven else advice
    shape = "skewed" if wording.skewed(model) else "roughly symmetric"
    yield Heading("Checking the model")
    yield Bullets(
        [
            f"""**Constant variance.** The spread of the residuals {spread} with the predictors
            ({wording.spread_test(model)}; the threshold is {wording.SPREAD_P}). {advice}""",
            f"""**Normality.** The residuals are {shape} (skewness {number(skewness, 2)}; the
            threshold is ±{wording.SKEWED}); the Q-Q plot shows their tails. The more rows there
            are, the less normality matters for the intervals.""",
            *checks.items(model, terms),
        ]
    )
    yield Figure(
        "residuals",
        f"""Residual plots, with the most extreme rows named. In a sound model the two trends on the
        left are flat, the Q-Q points follow their line, and no row has a large Cook's distance.
        {checks.first_imputation(model, "The residuals and their checks")}""",
        "Residuals against fitted values and leverage, their spread, and a normal Q-Q plot.",
        partial(plots.diagnostics, **model.rows),
    )


SECTIONS = (survey.section, variables, models, coefficients, predicted, missing, goodness, checking)


def _example(terms: Terms, table: pd.DataFrame) -> str:
    if not (found := sentences.example(terms, table)):
        return ""
    values, phrase = found
    if terms.logged:
        factor = sentences.figures(values, terms.design.own_units)[0]
        return (
            "A difference in logarithms is a ratio. For example, the model multiplies the "
            f"{literal(terms.typical)} by {factor} {phrase}."
        )
    side = "higher" if values[0] > 0 else "lower"
    amount = number(abs(values[0]))
    return f"For example, the model puts {literal(terms.response)} {amount} {side} {phrase}."


def _coefficient_table(terms: Terms, table: pd.DataFrame, caption: str) -> Table:
    return Table(
        terms.labelled(table.drop(columns=["df", "missing_information"], errors="ignore")),
        caption,
        sentences.common_decimals(table) | {"statistic": 2, "p_value": "p", "beta": 2},
        sentences.HEADERS | {"statistic": "*t*", "beta": "β"},
        rows=sentences.MOST_SHOWN,
    )
