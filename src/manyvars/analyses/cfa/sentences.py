"""Sentences on a confirmatory model. Those in the past tense also make up the results."""

import numpy as np

from manyvars import reading
from manyvars.analyses._factors.goodness import advice_on_test, tested
from manyvars.analyses._factors.wording import correlated, labels, span
from manyvars.analyses.wording import listing, literal, p_value
from manyvars.methods._factors.indices import LEVEL
from manyvars.methods.cfa import Confirmatory


def normality(model: Confirmatory) -> str:
    """Whether the items looked normal, and so which statistics are used."""
    if model.sample.rows is None:
        return "Normality could not be checked from a matrix, and was assumed."
    use = "so we report robust statistics"
    if not model.needs_robust:
        use = "so we report ordinary statistics"
    elif model.robust is None:
        use = "so we report robust standard errors"
        use += " (no robust test could be computed)" * bool(model.indices.test.df)
    if model.kurtosis is None:
        return f"Too few rows were complete to check normality, {use}."
    z, p = model.kurtosis[["statistic", "p_value"]]
    rows = " in the complete rows" * model.sample.incomplete
    test = f"Mardia's test of kurtosis{rows}, *z* = {z:.2f}, {p_value(p)}"
    if p < LEVEL:
        return f"The items were not jointly normal ({test}), {use}."
    if model.needs_robust:
        use = f"but values were missing, {use}"
    return f"The kurtosis was compatible with normality ({test}), {use}."


def fit(model: Confirmatory) -> str:
    """The test and the indices."""
    if not model.indices.test.df:
        return "The model had no degrees of freedom, so its fit could not be tested."
    fit, by_grade = model.preferred, dict[str, list[str]]()
    for index, (word, _) in model.grades.items():
        by_grade.setdefault(word, []).append(index)
    grades = listing(f"{word} by the {listing(own)}" for word, own in by_grade.items())
    kind = "scaled" if fit is model.robust else "likelihood-ratio"
    tli = "" if np.isnan(fit.tli) else f"the TLI {fit.tli:.3f}, "
    return (
        f"The {kind} test {tested('exact fit', fit.test)}. The CFI was {fit.cfi:.3f}, {tli}the "
        f"RMSEA {fit.rmsea:.3f} (90% CI {fit.rmsea_low:.3f} to {fit.rmsea_high:.3f}) and the SRMR "
        f"{model.srmr:.3f}. By convention, the fit was {grades}."
    )


def advice(model: Confirmatory) -> str:
    """What to make of the fit."""
    fit = model.preferred
    if not fit.test.df:
        return "Such a model reproduces the correlations whether or not it is true."
    poor = any(grade == "poor" for grade, _ in model.grades.values())
    return (
        f"{advice_on_test(fit.test, poor, fit.rmsea_high)} The cut-offs are conventions, and no "
        "substitute for the residuals. If the scales were formed by exploring these same rows, a "
        "good fit confirms nothing."
    )


def estimates(model: Confirmatory, table: reading.Table) -> str:
    """The range of the loadings and of the factors' correlations, and any improper solution."""
    loadings = model.standardised.groupby("factor", sort=False)["loading"]
    parts = [f"{span(own.abs())} for {literal(factor)}" for factor, own in loadings]
    size = " in size" * bool((model.standardised["loading"] < 0).any())
    text = f"The standardised loadings{size} were {listing(parts)}."
    if len(model.scales) > 1:
        text += " " + correlated("factors", model.factor_correlations)
    for pair in model.estimates("unique_covariance").to_dict("records"):
        items = labels([pair["first"], pair["second"]], table)
        text += f" The unique parts of {items} correlated {pair['estimate']:z.2f}."
    if not model.proper:
        text += (
            " The solution was improper: it implies a negative variance or impossible correlations."
        )
    return text


def consistency(model: Confirmatory) -> str:
    """The reliability of each scale's sum, by the model."""
    parts = [
        f"{value:.2f} for {literal(name)}" for name, value in model.reliability["omega"].items()
    ]
    return (
        f"By this model, the reliability (ω) of the summed items was {listing(parts)}."
        * model.proper
    )
