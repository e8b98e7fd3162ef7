"""A logistic regression's Methods and Results, ready for a thesis."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses._coefficients import checks, comparison, effects, imputed, sentences, survey
from manyvars.analyses.logistic import wording
from manyvars.analyses.wording import names, number
from manyvars.documents import Block, Reference, Text
from manyvars.methods.logistic import Logistic

_SOURCES = (
    "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two "
    "or more correlated receiver operating characteristic curves: A nonparametric approach. "
    "*Biometrics*, 44, 837–845.",
    "Hosmer, D. W., & Lemeshow, S. (1989). *Applied Logistic Regression*. Wiley.",
)


def methods(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """What was fitted, and how it was checked."""
    terms = checks.terms_of(model, table)
    intervals = (
        "Intervals came from the profile likelihood, and the coefficients' *p*-values from Wald "
        "tests."
        if model.sample.plain
        else ""
    )
    whole = ", keeping each cluster whole" if model.sample.clusters is not None else ""
    design = " extended to the sampling design" if model.sample.surveyed else ""
    yield Text(
        "We used logistic regression (Hosmer & Lemeshow, 1989) to model the odds that "
        f"{wording.event(model, terms, 'was')} from "
        f"{names(map(terms.term, model.design.positions), 30)}. "
        f"{terms.references('were')} "
        f"{comparison.methods(model)} {intervals} We judged predictions by {wording.folds(model)} "
        f"cross-validation{whole}. Intervals for the area under the ROC curve (AUC) were those of "
        f"DeLong et al. (1988){design}."
    )
    yield from map(Reference, _SOURCES)
    yield from survey.methods(model, table)
    yield from imputed.methods(model, terms)


def results(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """The fit, every odds ratio, and what the checks found."""
    terms, found, half = checks.terms_of(model, table), model.statistics, model.thresholds.loc[0.5]
    (events, rows), test = wording.events(model), wording.overall_test(model)
    verdict = "fitted" if found.p_value < 0.05 else "did not fit"
    which = "The final model" if model.comparison is not None else "The model"
    overall = f"{which} {verdict} clearly better than one with no predictors ({test})."
    yield Text(
        f"In {events:,} of {rows:,} rows ({events / rows:.1%}), "
        f"{wording.event(model, terms, 'was')}. "
        f"{comparison.findings(model)} {overall if test else ''} Nagelkerke's *R*² was "
        f"{number(found.nagelkerke_r_squared, 3)} and McFadden's "
        f"{number(found.mcfadden_r_squared, 3)}."
    )
    opening = f"The {'adjusted ' if len(model.inputs) > 1 else ''}odds ratio was"
    simple = effects.simple_effects(terms, model.linear)
    yield Text(
        sentences.findings(terms, model.coefficients, opening, sentences.exponential),
        " ",
        effects.simple_findings(simple, "odds ratio", sentences.exponential),
    )
    few = ""
    if any(flag.code == "few_events" for flag in model.flags):
        rarer = min(events, rows - events)
        few = f"The rarer outcome had only {rarer:,} rows, so the odds ratios may be exaggerated."
    yield Text(
        f"{checks.caveats(model, terms)} {few} The AUC was {wording.auc(model, 'auc')} on the "
        f"model's own rows, and {wording.auc(model, 'cv_auc')} in cross-validation. At a "
        f"threshold of 0.5 the cross-validated error rate was {found.cv_error:.1%} (sensitivity "
        f"{half.sensitivity:.1%}, specificity {half.specificity:.1%}), against "
        f"{found.majority_error:.1%} for always guessing the commoner outcome. "
        f"{wording.imputed_validation(model)}"
    )
    complete = model.complete_case.coefficients if model.complete_case else None
    yield from imputed.findings(model, terms, model.coefficients, complete, ratios=True)
