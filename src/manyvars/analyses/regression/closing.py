"""A linear regression's Methods and Results, ready for a thesis."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses._coefficients import checks, comparison, effects, imputed, survey
from manyvars.analyses.regression import wording
from manyvars.analyses.wording import listing, literal, names, number
from manyvars.documents import Block, Reference, Text
from manyvars.methods.regression import Regression

_FOX = "Fox, J., & Weisberg, S. (2019). *An R Companion to Applied Regression* (3rd ed.). Sage."
_LONG = (
    "Long, J. S., & Ervin, L. H. (2000). Using heteroscedasticity consistent standard errors in "
    "the linear regression model. *The American Statistician*, 54, 217–224."
)


def methods(model: Regression, table: reading.Table) -> Iterator[Block]:
    """What was fitted, and how it was checked."""
    terms = checks.terms_of(model, table)
    how = "least squares" if model.sample.weights is None else "weighted least squares"
    errors = (
        "" if not model.sample.plain else "Intervals and tests of the coefficients were classical."
    )
    if model.uneven:
        errors = (
            "As the residuals' spread varied, intervals and tests of the coefficients were robust "
            "(HC3; Long & Ervin, 2000)."
        )
        yield Reference(_LONG)
    validation = "leaving out each row in turn"
    if model.sample.clusters is not None:
        validation = "cross-validation in which each cluster was left out whole"
    predictors = names(map(terms.term, model.design.positions), 30)
    used = ["residual plots", "Cook's distances"]
    used += ["variance inflation factors"] if model.columns["vif"].count() > 1 else []
    how += "" if model.design.formula.intercept else ", with no intercept"
    yield Text(
        f"We regressed {literal(terms.response)} on {predictors} by {how}. "
        f"{terms.references('were')} {comparison.methods(model)} {errors} We checked the model "
        f"with {listing(used)} (Fox & Weisberg, 2019), and estimated the error of prediction by "
        f"{validation}."
    )
    yield Reference(_FOX)
    yield from survey.methods(model, table)
    yield from imputed.methods(model, terms)


def results(model: Regression, table: reading.Table) -> Iterator[Block]:
    """The fit, every slope, and what the checks found."""
    terms, found, chosen = checks.terms_of(model, table), model.statistics, wording.chosen(model)
    test = wording.overall_test(model)[0]
    yield Text(
        f"{comparison.findings(model)} The {'final ' if model.comparison is not None else ''}model "
        f"accounted for {found.r_squared:.1%} of {wording.variance(terms)} "
        f"({test}{'; ' if test else ''}adjusted *R*² = {number(found.adj_r_squared, 3)}; residual "
        f"standard error {number(found.sigma)})."
    )
    yield effects.linear_findings(terms, chosen, wording.simple_effects(model, terms))
    notes = [checks.caveats(model, terms)]
    if wording.spread_varies(model):
        notes.append(f"The residuals' spread varied ({wording.spread_test(model)}).")
    if wording.skewed(model):
        notes.append(f"The residuals were skewed (skewness {number(found.skewness, 2)}).")
    error, of_mean = wording.held_out(model)
    notes.append(
        f"The {'leave-one-out' if model.sample.clusters is None else 'cross-validated'} root mean "
        f"squared error was {number(error)}, against {number(of_mean)} for the mean alone."
    )
    yield Text(" ".join(notes))
    yield from imputed.findings(model, terms, chosen, wording.complete(model))
