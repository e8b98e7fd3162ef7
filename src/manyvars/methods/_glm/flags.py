"""What both regressions warn of."""

from collections import Counter

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._glm.fits import Fit
from manyvars.methods._glm.predictors import key
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.wording import some
from manyvars.methods.design import Design, Formula, Variable, columns_of

HIGH_VIF = 5
HIGH_COOKS = 0.5
RARE = 5  # a level with fewer rows than this is rare
ROWS_PER_SLOPE = 10
FEW_CLUSTERS = 30
CONFINED = 3  # a category found in fewer clusters than this has no sound clustered error
HIGH_MISSING_INFORMATION = 0.5
# An addition is flagged if its p-value, times the number of its kind that were tried, is below its
# level here, and if it removes this share of the deviance.
LEVELS = {"square": 0.05, "interaction": 0.01}
LEAST_GAIN = 0.005
SURE = 0.001  # a curve with a larger p-value than this is worded as a possibility
MOST_NAMED = 7  # rows or columns in a cure
MOST_SPELT = 8  # with more columns than this, a suggested formula has a dot


def significant(additions: pd.DataFrame, kind: str) -> pd.DataFrame:
    """The additions of one kind that clearly improve the model, the most helpful first."""
    tried = additions[additions["kind"] == kind]
    passed = (tried["p_value"] * len(tried) < LEVELS[kind]) & (tried["gain"] > LEAST_GAIN)
    return tried[passed].sort_values("gain", ascending=False)


def added_term(kind: str, variables: tuple[Variable, ...]) -> str:
    """A square or an interaction, as it is written in a formula."""
    names = [variable.spelt for variable in variables]
    return f"I({names[0]}^2)" if kind == "square" else ":".join(names)


def p_text(p: float) -> str:
    """A p-value in plain text, to two digits."""
    return "p < 0.0001" if p < 1e-4 else f"p = {p:#.2g}"


def shared(fit: Fit, vif: pd.Series, additions: pd.DataFrame, cooks: pd.Series) -> list[Flag]:
    """Flags on the formula, rare levels, overlap, curves, interactions, influence and clusters."""
    design = fit.basis.design
    added = _additions(design.formula, additions)
    found = [*of_design(design, vif), *_influence(cooks, bool(added)), *added]
    return found + _clusters(fit.sample, len(fit.coefficients)) + _confined_levels(fit)


def of_design(design: Design, vif: pd.Series) -> list[Flag]:
    """Flags on a missing intercept, rare levels and predictors that overlap."""
    return _formula(design) + _rare_levels(design) + _overlap(design, vif)


def imputed(sample: Sample, coefficients: pd.DataFrame) -> list[Flag]:
    """Flags on chains that did not settle, and on results that rest mostly on imputed values."""
    if sample.nothing_to_impute:
        text = (
            "Nothing was imputed, as no value in the model's columns is missing. If a code such as "
            "999 stands for missing, name it with "
        )
        return [Flag("nothing_to_impute", text, Setting("missing"), ".")]
    if sample.imputations is None:
        return []
    found, m = [], len(sample.imputations)
    if drifting := sample.imputations.drifting:
        text = (
            f"After {sample.imputations.iterations} iterations the imputed values of "
            f"{some(drifting)} were still drifting, so the standard errors may be wrong. This "
            "happens when incomplete columns nearly repeat each other: leave one out."
        )
        found.append(Flag("imputation_unsettled", text, columns=drifting))
    share = coefficients["missing_information"]
    if len(high := share.index[share > HIGH_MISSING_INFORMATION]):
        text = (
            f"Over {HIGH_MISSING_INFORMATION:.0%} of the information is missing for {some(high)} "
            f"(up to {share.max():.0%}). Those estimates lean heavily on the assumption that "
            "values are missing at random."
        )
        found.append(Flag("missing_information", text))
    if m < 100 * share.max():  # White, Royston and Wood's rule
        text = (
            f"With {share.max():.0%} of the information missing, {m} imputations leave the "
            "results somewhat dependent on the seed. For a final report, use "
        )
        enough = int(np.ceil(10 * share.max()) * 10)
        found.append(Flag("few_imputations", text, Setting("imputations", enough), "."))
    return found


def _formula(design: Design) -> list[Flag]:
    spans_constant = any(len(term) == 1 and term[0] in design.counts for term in design.positions)
    if design.formula.intercept or spans_constant:
        return []
    text = (
        "The formula has no intercept, so it forces the fit through zero. Unless that is known "
        "to be true, every slope is biased."
    )
    return [Flag("no_intercept", text)]


def _rare_levels(design: Design) -> list[Flag]:
    return [
        Flag(
            "rare_levels",
            f"Column '{variable.key}' has rare categories, with fewer than {RARE} rows: "
            f"{some(rare)}. Comparisons with them are unreliable; consider merging categories.",
            columns=variable.columns,
        )
        for variable, counts in design.counts.items()
        if len(rare := counts.index[counts < RARE])
    ]


def _overlap(design: Design, vif: pd.Series) -> list[Flag]:
    """A square or a product overlaps with its own parts, which does no harm."""
    read = {term: columns_of(term) for term in design.positions}
    uses = Counter(name for names in read.values() for name in names)
    alone = vif[[key(term) for term, names in read.items() if all(uses[n] == 1 for n in names)]]
    if (high := alone[alone > HIGH_VIF]).empty:
        return []
    text = (
        f"Some predictors overlap heavily with the others: {some(high.index)} (variance inflation "
        f"up to {high.max():,.1f}). Their separate effects are hard to tell apart."
    )
    return [Flag("overlap", text, columns=high.index)]


def _influence(cooks: pd.Series, curved: bool) -> list[Flag]:
    if (heavy := cooks[cooks > HIGH_COOKS].sort_values(ascending=False)).empty:
        return []
    first = " first, since one wrong value can pass for a curve or an interaction" if curved else ""
    text = (
        f"Influential rows, with a Cook's distance above {HIGH_COOKS}: {some(heavy.index)} (up to "
        f"{heavy.iloc[0]:,.2f}). Check their values{first}, and report the fit both with them and "
        "without: "
    )
    cure = Setting("drop_rows", [str(row) for row in heavy.index[:MOST_NAMED]])
    return [Flag("influential", text, cure, ".")]


def _additions(formula: Formula, additions: pd.DataFrame) -> list[Flag]:
    found, base = [], formula.text
    if len(formula.terms) > MOST_SPELT and not formula.typed:
        base = f"{formula.left.spelt} ~ ."
    for kind in LEVELS:
        if (passed := significant(additions, kind)).empty:
            continue
        variables, p = passed.iloc[0][["variables", "p_value"]]
        term = added_term(kind, variables)
        if kind == "square":
            columns = [v.key for (v,) in passed["variables"]]
            verdict = "fits poorly" if p < SURE else "may be too simple"
            text = f"A straight line {verdict} for {some(columns)}: adding {term} improves"
        else:
            columns = [v.key for v in variables]
            text = f"The effect of '{columns[0]}' depends on '{columns[1]}': adding {term} improves"
        text += f" the model ({p_text(p)}). Fit it with "
        cure = Setting("formula", f"{base} + {term}")
        found.append(Flag({"square": "curved"}.get(kind, kind), text, cure, ".", columns=columns))
    return found


def _clusters(sample: Sample, coefficients: int) -> list[Flag]:
    if sample.clusters is None or sample.unit_count >= max(FEW_CLUSTERS, 2 * coefficients):
        return []
    text = (
        f"There are only {sample.unit_count} clusters in '{sample.clusters.name}', for "
        f"{coefficients} coefficients. With fewer than about {FEW_CLUSTERS}, or than twice the "
        "coefficients, clustered standard errors tend to be too small. Treat a p-value near 0.05 "
        "with caution."
    )
    return [Flag("few_clusters", text, columns=[sample.clusters.name])]


def _confined_levels(fit: Fit) -> list[Flag]:
    """A category's residuals sum to zero, so a cluster that holds all of it shows no error."""
    design, found = fit.basis.design, []
    for variable in design.counts if fit.sample.clusters is not None else []:
        levels = np.asarray(variable.evaluate(fit.rows, design.state))
        spread = pd.Series(fit.sample.units).groupby(levels).nunique()
        if len(confined := spread.index[spread < CONFINED]):
            text = (
                f"Some categories of '{variable.key}' occur in fewer than {CONFINED} clusters: "
                f"{some(confined)}. The clustered errors of comparisons with them are far too "
                "small, so do not report those tests."
            )
            found.append(Flag("confined_levels", text, columns=variable.columns))
    return found
