"""The report of a linear mixed model."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._coefficients import effects, forest, sentences
from manyvars.analyses.mixed.checks import checking, maybe_categories
from manyvars.analyses.mixed.closing import comparison_findings, methods, results
from manyvars.analyses.mixed.groups import structure, variation
from manyvars.analyses.mixed.naming import terms_of
from manyvars.analyses.mixed.settings import fit, request
from manyvars.analyses.wording import literal
from manyvars.documents import Block, Bullets, Figure, Heading, Table, Text
from manyvars.methods._glm import predictors
from manyvars.methods.mixed import MixedModel

__all__ = ["SECTIONS", "fit", "methods", "request", "results"]

_BOUNDARY = (
    "A test of a random effect is cautious: its *p*-value may be up to twice too large, since a "
    "variance cannot be negative."
)
_FEW_GROUPS = (
    "With few groups, a likelihood-ratio test of fixed effects gives too small a *p*-value, so "
    "prefer the *t* and *F* tests below."
)


def models(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """Nested models, compared by maximum likelihood."""
    if (compared := model.comparison) is None:
        return
    yield Heading("Comparing the models")
    yield Text(f"""
        The {len(compared)} models were fitted to the same rows by maximum likelihood, since
        restricted likelihoods (REML) cannot compare fixed effects. The rest of this report is about
        the last, fitted again by REML.
    """)
    yield Bullets(f"**Model {k}:** {literal(text)}" for k, text in compared["formula"].items())
    headers = {"parameters": "Parameters", "deviance": "Deviance", "aic": "AIC", "bic": "BIC"}
    shown = compared[[*headers, "df", "statistic", "p_value"]]
    yield Table(
        shown.set_axis(pd.Index(compared.index.astype(str), name="Model")),
        "Each model's fit, and its likelihood-ratio test against the one before. A lower AIC or "
        "BIC is better.",
        dict.fromkeys(shown, 1) | {"parameters": 0, "df": 0, "statistic": 2, "p_value": "p"},
        sentences.HEADERS | headers | {"statistic": "χ²"},
    )
    random = compared["adds_random"].iloc[1:]
    cautions = [_BOUNDARY] if random.any() else []
    cautions += [_FEW_GROUPS] if not random.all() else []
    yield Text(" ".join([comparison_findings(model), *cautions]))


def fixed_effects(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """The coefficients, and the tests of whole terms."""
    terms, found = terms_of(model, table), model.coefficients
    positions = terms.design.positions
    yield Heading("The fixed effects")
    if positions:
        yield Text(f"""
            Each slope is a difference in the mean of {literal(terms.response)} in an average group,
            between rows that are alike in any other predictors. Its degrees of freedom (*df*) show
            how much independent information it has: they are near the number of groups for a
            predictor that is constant within groups or has a random slope, and otherwise nearer
            the number of rows.

            {sentences.verdict(terms, found, "zero", "confidence")}
        """)
    yield Table(
        terms.labelled(found),
        "The fixed effects, with Satterthwaite's degrees of freedom and 95% intervals. "
        + terms.references(),
        sentences.common_decimals(found) | {"statistic": 2, "df": ".1f", "p_value": "p"},
        sentences.HEADERS | {"statistic": "*t*"},
        rows=sentences.MOST_SHOWN,
    )
    if len(forest.slopes(terms)) > 1:
        scaled = predictors.per_sd(found, predictors.describe(model.basis, table.x), terms.design)
        yield Figure(
            "coefficients",
            forest.caption(terms, "Coefficients"),
            "Each coefficient as a point, with its 95% interval as a line.",
            partial(plots.intervals, forest.rows(terms, scaled)),
        )
    if any(len(term) > 1 or len(own) > 1 for term, own in positions.items()):
        yield Table(
            model.tests.set_axis(pd.Index(map(terms.term, positions), name="Term")),
            "A test of each whole term, given all the others but the interactions that contain it "
            "(type II). A main effect is thus averaged over what it interacts with.",
            {"statistic": 2, "df": ".0f", "df_denominator": ".1f", "p_value": "p"},
            sentences.HEADERS | {"statistic": "*F*", "df_denominator": "Error *df*"},
        )


def predicted(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """Explain any interactions and transformations by predicted values."""
    terms = terms_of(model, table)
    yield from effects.section(terms, model.typical, terms.typical)
    simple = effects.simple_effects(terms, model.linear)
    yield from effects.simple_table(simple, f"in units of {literal(terms.response)}")


SECTIONS = (maybe_categories, structure, models, fixed_effects, predicted, variation, checking)
