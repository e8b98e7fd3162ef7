"""Sentences on a factor model. Those in the past tense also make up the results."""

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._factors import wording
from manyvars.analyses._factors.goodness import advice_on_test, largest_residual, tested
from manyvars.analyses._factors.wording import labels
from manyvars.analyses.wording import count, listing, literal, names
from manyvars.methods import reliability
from manyvars.methods._factors.indices import CLOSE_RMSEA, FAIR_CFI, FAIR_RMSEA, GOOD_CFI, grade
from manyvars.methods.efa import FactorModel
from manyvars.methods.reliability import SALIENT

_KMO = {0.0: "unacceptable", 0.5: "poor", 0.6: "mediocre", 0.7: "middling", 0.8: "good"}


def adequacy(model: FactorModel) -> str:
    """KMO and Bartlett's test."""
    if model.smoothed:
        return "The correlations had to be smoothed, so KMO and the tests of fit are not reported."
    word = _KMO[max(least for least in _KMO if round(model.kmo, 2) >= least)]
    return (
        f"The Kaiser-Meyer-Olkin measure (KMO) was {model.kmo:.2f}, conventionally {word}; "
        f"the lowest value for one variable was {model.item_kmo.min():.2f}. Bartlett's "
        f"test {tested('the hypothesis of no correlation', model.sphericity)}."
    )


def choice(model: FactorModel) -> str:
    """How many factors parallel analysis suggested, and how many were chosen or kept."""
    horn = model.parallel
    return (
        f"Parallel analysis of the eigenvalues of the Pearson correlations ({wording.draws(horn)}) "
        f"suggested {count(horn.by_mean, 'factor')} by the mean rule and {horn.by_percentile} by "
        f"the 95th percentile. We {'chose' if model.chosen else 'kept'} "
        f"{count(model.factors, 'factor')}, which accounted for {model.explained:.1%} of the "
        "variance."
    )


def pattern(model: FactorModel, table: reading.Table) -> list[str]:
    """Which variables belong to each factor, which to several, and how the factors correlate."""
    if not model.interpretable:
        return ["The factors were not interpreted, being unrotated."]
    scales = reliability.scales(model.loadings).sort_values("loading", key=abs, ascending=False)
    sentences = []
    for factor, share in model.shares.items():
        # Among correlated factors, one that mostly offsets others can get a share below zero.
        size = f" ({share:.1%} of the variance)" if share > 0 else ""
        members = _members(scales["loading"][scales["factor"] == factor], table)
        sentences.append(f"{literal(factor)}{size} was marked {members}.")
    salient = (model.loadings.abs() >= SALIENT).sum(axis=1)
    for words, which in {"More than one": salient > 1, "No": salient == 0}.items():
        if which.any():
            variables = labels(salient.index[which], table)
            sentences.append(f"{words} loading reached {SALIENT} for {variables}.")
    if model.oblique:
        sentences.append(wording.correlated("factors", model.factor_correlations))
    return sentences


def agreement(model: FactorModel, table: reading.Table) -> str:
    """How far the factors bear out the stated scales."""
    if not model.scales or not model.interpretable:
        return ""
    items = model.agreement
    astray = items[items["found"] != items["factor"]]
    text = (
        f"Of the {len(items)} items of the stated scales, {len(items) - len(astray)} loaded most, "
        f"and by at least {SALIENT}, on the factor of their own scale."
    )
    if len(astray):
        text += f" The {'exception was' if len(astray) == 1 else 'exceptions were'} "
        text += f"{labels(astray['variable'].drop_duplicates(), table)}."
    for factor, scales in model.merged_scales.items():
        text += f" The scales {names(scales)} shared one factor, {literal(factor)}."
    return text


def fit(model: FactorModel, table: reading.Table) -> str:
    """The size and the test of the misfit, and any Heywood case."""
    text = f"The root mean square of the residual correlations (RMSR) was {model.rmsr:.3f}."
    if model.test.df == 0:
        text += " No degrees of freedom were left to test the fit."
    elif not model.smoothed:
        low, high = model.rmsea_interval
        text += (
            f" The likelihood-ratio test {tested('the model', model.test)}. The root mean square "
            f"error of approximation (RMSEA) was {model.rmsea:.3f} (90% CI {low:.3f} to "
            f"{high:.3f}), conventionally a {grade(model.rmsea)} fit."
        )
        if (complete := grade(model.complete_rmsea)) != grade(model.rmsea):
            text += (
                " Missing values lower it, however: complete rows would give about "
                f"{model.complete_rmsea:.3f}, a {complete} fit."
            )
        if not np.isnan(model.tli):
            text += f" The Tucker-Lewis index (TLI) was {model.tli:.3f}"
            text += f", under the usual {FAIR_CFI:.2f}." if round(model.tli, 3) < FAIR_CFI else "."
        if model.ordinal:
            text += (
                " On polychoric correlations, χ² and these indices tend to overstate the misfit."
            )
    if len(model.heywood):
        text += (
            f" The solution was improper, with a Heywood case in {labels(model.heywood, table)}."
        )
    return text


def advice(model: FactorModel, table: reading.Table) -> str:
    """What to make of the fit."""
    text = "A residual is an observed correlation minus the one that the model implies."
    if model.test.df == 0:
        return f"{text} With no degrees of freedom, small residuals are no evidence for the model."
    text += " An RMSR under about 0.05 is usually thought small."
    if not model.smoothed:
        text += (
            f" By convention an RMSEA up to {CLOSE_RMSEA} is close and up to {FAIR_RMSEA} fair, "
            f"and a TLI from {FAIR_CFI:.2f} is acceptable and from {GOOD_CFI} good."
        )
        poor = grade(model.complete_rmsea) == "poor"
        text += f" {advice_on_test(model.test, poor, model.rmsea_interval[1])}"
        if model.extraction != "ml":
            text += " The test is meant for maximum likelihood, and is a little harsh on this fit."
    return f"{text} {largest_residual(model.residuals, table)}"


def consistency(model: FactorModel) -> str:
    """Alpha and omega of each factor's variables, if they make scales and none are stated."""
    scales = [
        f"{row['alpha']:.2f} for {literal(factor)}"
        + (f" (ω = {row['omega']:.2f})" if pd.notna(row["omega"]) else "")
        for factor, row in model.reliability.iterrows()
        if row["items"] > 1
    ]
    if not scales or model.scales or not model.interpretable:
        return ""
    omega = " (with McDonald's ω)" if model.reliability["omega"].notna().any() else ""
    basis = ", computed from the answers as scored," if model.ordinal else ""
    return f"Cronbach's α{omega}{basis} was {listing(scales)}."


def _members(loadings: pd.Series, table: reading.Table) -> str:
    sides = {"": loadings.index[loadings > 0], "negatively ": loadings.index[loadings < 0]}
    ways = [f"{way}by {labels(side, table)}" for way, side in sides.items() if len(side)]
    return ", and ".join(ways) or "by no variable"
