"""A mixed model's Methods and Results, ready for a thesis."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses._coefficients import effects, sentences
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.mixed.groups import layout_sentence, sds_sentence, shares_sentence
from manyvars.analyses.mixed.naming import effect_labels, grouping_label, terms_of
from manyvars.analyses.wording import f_test, listing, literal, names, number, p_value
from manyvars.documents import Block, Reference, Text
from manyvars.methods.mixed import MixedModel
from manyvars.methods.mixed.groupings import Grouping

_LEVEL = 0.05
_SOURCES = (
    "Bates, D., Mächler, M., Bolker, B., & Walker, S. (2015). Fitting linear mixed-effects models "
    "using lme4. *Journal of Statistical Software*, 67(1), 1–48.",
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. "
    "*Biometrics Bulletin*, 2(6), 110–114.",
    "Nakagawa, S., & Schielzeth, H. (2013). A general and simple method for obtaining *R*² from "
    "generalized linear mixed-effects models. *Methods in Ecology and Evolution*, 4(2), 133–142.",
)
_CAVEATS = {
    "singular": "The fit was singular: at least one variance or correlation lay at its limit.",
    "not_converged": "The search for the variances did not converge.",
    "missing_slope": "A random slope seemed to be missing, so some errors may be too small.",
    "curved": "A squared term would have improved the fit.",
    "residuals": "The residuals departed from a normal distribution of constant spread.",
    "outliers": "Some rows lay far from the fit.",
}


def methods(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """What was fitted, and how it was tested."""
    terms = terms_of(model, table)
    fixed = names(map(terms.term, terms.design.positions), 30)
    fixed = f"fixed effects of {fixed}" if terms.design.positions else "a fixed intercept"
    random = [_random(grouping, table) for grouping in model.groupings]
    compared = ""
    if model.comparison is not None:
        earlier = "; ".join(map(literal, model.comparison["formula"].iloc[:-1]))
        compared = (
            f"It was the last of a nested series (after {earlier}), which we compared by "
            "likelihood-ratio tests on maximum likelihood fits."
        )
    yield Text(f"""
        {layout_sentence(model, table)} We fitted a linear mixed model of {literal(terms.response)}
        by restricted maximum likelihood (Bates et al., 2015), with {fixed}, and random effects for
        {listing(random)}: {literal(model.notation.text)}. {terms.references("were")} {compared}
        Tests and 95% intervals used Satterthwaite's (1946) degrees of freedom, and *R*² follows
        Nakagawa and Schielzeth (2013).
    """)
    yield from map(Reference, _SOURCES)


def results(model: MixedModel, table: reading.Table) -> Iterator[Block]:
    """Every fixed effect, the SDs, and what the checks found."""
    terms, fit = terms_of(model, table), model.statistics
    simple = effects.simple_effects(terms, model.linear)
    found = effects.linear_findings(terms, model.coefficients, simple).parts
    if not terms.design.positions:
        mean = sentences.figures(model.coefficients[sentences.LIMITS].to_numpy()[0])
        found = (
            f"The mean of {literal(terms.response)} was {' '.join(sentences.interval(mean))}.",
        )
    yield Text(f"{comparison_findings(model)} {_tests(model, terms)} ", *found)
    codes = dict.fromkeys(flag.code for flag in model.flags)
    yield Text(f"""
        {sds_sentence(model, table)} The groups held {fit["icc"]:.0%} of the variance left by the
        fixed effects. {shares_sentence(model, table)} The marginal *R*² was
        {number(fit["marginal_r_squared"], 3)}, and the conditional *R*²
        {number(fit["conditional_r_squared"], 3)}.
        {" ".join(_CAVEATS[code] for code in codes if code in _CAVEATS)}
    """)


def comparison_findings(model: MixedModel) -> str:
    """Quote each model's test against the one before."""
    if model.comparison is None:
        return ""
    return " ".join(
        f"Model {k} {'fitted' if row.p_value < _LEVEL else 'did not fit'} clearly better than "
        f"model {k - 1}, χ²({row.df:.0f}) = {number(row.statistic, 2)}, {p_value(row.p_value)}."
        for k, row in enumerate(model.comparison.iloc[1:].itertuples(), 2)
    )


def _random(grouping: Grouping, table: reading.Table) -> str:
    effects = names(effect_labels(grouping, table).values())
    if len(grouping.terms) < len(grouping.names):
        effects += ", allowed to correlate" + " within a term" * (len(grouping.terms) > 1)
    elif len(grouping.names) > 1:
        effects += ", uncorrelated"
    return f"{literal(grouping_label(grouping, table))} ({effects})"


def _tests(model: MixedModel, terms: Terms) -> str:
    """Quote the tests of whole terms, if some coefficient is not such a test by itself."""
    positions = terms.design.positions
    if len(positions) > sentences.MOST_QUOTED:
        return ""
    if all(len(term) == len(own) == 1 for term, own in positions.items()):
        return ""
    found = [
        f"{literal(terms.term(term))}, {f_test(*row)}"
        for term, row in zip(positions, model.tests.to_numpy(), strict=True)
    ]
    return f"The type II {'tests were' if len(found) > 1 else 'test was'}: {'; '.join(found)}."
