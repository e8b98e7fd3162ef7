"""What a report says about multiple imputation, and how its result differs from complete cases."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients import described, sentences
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import count, names, number
from manyvars.documents import Block, Data, Heading, Note, Reference, Table, Text
from manyvars.documents.numbers import steady_decimals
from manyvars.messages import Flag
from manyvars.methods._glm.completion import products, skewed_and_transformed
from manyvars.methods._glm.model import GeneralisedLinear
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.design import level_text
from manyvars.methods.imputation import Imputations
from manyvars.methods.imputation.matching import DONORS

FAR = 1  # complete-case standard errors by which an estimate must move to be named

_SOURCES = (
    "Barnard, J., & Rubin, D. B. (1999). Small-sample degrees of freedom with multiple imputation. "
    "*Biometrika*, 86, 948–955.",
    "Rubin, D. B. (1987). *Multiple Imputation for Nonresponse in Surveys*. Wiley.",
    "van Buuren, S., & Groothuis-Oudshoorn, K. (2011). mice: Multivariate imputation by chained "
    "equations in R. *Journal of Statistical Software*, 45(3), 1–67.",
)


def section(
    model: GeneralisedLinear,
    terms: Terms,
    pooled: pd.DataFrame,
    complete: pd.DataFrame | None,
    ratios: bool = False,
) -> Iterator[Block]:
    """Describe the imputed values, and set the `pooled` coefficients beside the `complete` ones."""
    if (imputations := model.sample.imputations) is None:
        return
    n, kept = (int(model.statistics[name]) for name in ("n", "complete_rows"))
    used = "the model's other columns, the response included"
    if auxiliary := model.sample.auxiliary:
        used += f", and in {names(map(terms.label, auxiliary))}"
    yield Heading("What imputation changed")
    yield Text(f"""
        Only {kept:,} of the {n:,} rows ({kept / n:.1%}) are complete. The missing values were
        filled in {len(imputations)} times, each time with values borrowed from rows that are alike
        in {used}. The model was fitted to each completed table, and the intervals above include how
        much those fits differ. This is right if values are *missing at random*: if what is recorded
        in those columns explains which ones are missing. The data cannot show that.
    """)
    means = _imputed_means(imputations)
    yield _means_table(means, imputations.data, terms)
    yield Data("imputed_values", means)
    if complete is None:
        return
    yield Text(_moved(terms, pooled, complete, ratios))
    after, before = _conclusions(terms, pooled), _conclusions(terms, complete)
    if len(changed := after.index[after != before]):
        text = (
            f"The conclusion for {some(changed)} depends on how "
            "missing values are handled: imputation and the complete rows disagree. Report both."
        )
        yield Note(Flag("conclusion_moved", text))
    sides = [table[sentences.LIMITS].iloc[terms.design.slopes] for table in (pooled, complete)]
    sides = [sentences.exponential(side) for side in sides] if ratios else sides
    both = sides[0].join(sides[1].add_prefix("complete_"))
    decimals = sentences.ratio_format(pd.concat(sides))
    if not ratios:
        decimals = sentences.common_decimals(pooled.iloc[terms.design.slopes]).get("estimate")
    yield Table(
        terms.labelled(both.join(pooled["missing_information"])),
        f"""{"Odds ratios" if ratios else "Coefficients"} with 95% intervals, after imputation
        (*n* = {n:,}) and from the complete rows (*n* = {kept:,}). FMI is the fraction of the
        information on a term that the missing values take away.""",
        dict.fromkeys(both, decimals) | {"missing_information": ".0%"},
        sentences.beside("complete_", "Imputed", "Complete") | {"missing_information": "FMI"},
        rows=sentences.MOST_SHOWN,
    )


def findings(
    model: GeneralisedLinear,
    terms: Terms,
    pooled: pd.DataFrame,
    complete: pd.DataFrame | None,
    ratios: bool = False,
) -> Iterator[Block]:
    """The paragraph of a Results section, if the complete rows could be fitted too."""
    if complete is not None:
        kept = model.statistics["complete_rows"]
        yield Text(
            f"We compared these results with those from the {kept:,.0f} complete rows. ",
            _moved(terms, pooled, complete, ratios),
        )


def methods(model: GeneralisedLinear, terms: Terms) -> Iterator[Block]:
    """The sentences of a Methods section."""
    if (imputations := model.sample.imputations) is None:
        return
    used = "every variable of the analysis, the response included"
    if auxiliary := model.sample.auxiliary:
        used += f", with {names(map(terms.label, auxiliary), 30)} as auxiliary information"
    if products(imputations.data, model.design.formula):
        used += ", and products to match its interactions or curves"
    if model.sample.weights is not None:
        used += ", as well as the weights"
    if very_skewed := skewed_and_transformed(imputations.data, model.design.formula):
        used += (
            f". It took the very skewed {names(map(terms.label, very_skewed))} as the model does"
        )
    if model.sample.clusters is not None:
        used += (
            ". To keep the rows of a cluster alike, it had a random intercept and the clusters' "
            "means, and a variable that was constant within clusters was imputed once for each"
        )
    redrawn = ""
    gaps = imputations.data[list(imputations.donors)]
    if model.sample.clusters is None and not all(is_number(gaps[name]) for name in gaps):
        redrawn = ", and a last draw of each category from logistic regressions"
    checked = " As a check, we also fitted the complete rows alone." if model.complete_case else ""
    yield Text(f"""
        Assuming that values were missing at random, we made {len(imputations)} imputations by
        chained equations (van Buuren & Groothuis-Oudshoorn, 2011), with predictive mean matching
        ({DONORS} donors, {count(imputations.iterations, "iteration")}){redrawn}. The imputation
        model held {used}. Estimates were pooled by Rubin's (1987) rules, with Barnard and Rubin's
        (1999) degrees of freedom, and joint tests were pooled Wald tests.{checked}
    """)
    yield from map(Reference, _SOURCES)


def _moved(terms: Terms, pooled: pd.DataFrame, complete: pd.DataFrame, ratios: bool) -> str:
    """Say whether any conclusion moved, and how far the estimates did."""
    null = "1" if ratios else "zero"
    after, before = _conclusions(terms, pooled), _conclusions(terms, complete)
    text = f"No conclusion moved: the same intervals exclude {null} with imputation and without."
    if (changed := after != before).any():
        kinds = {
            f"excludes {null} only after imputation": changed & (before == 0),
            f"excludes {null} only in the complete rows": changed & (after == 0),
            f"lies on the other side of {null} after imputation": after * before < 0,
        }
        parts = [f"{what} for {names(after.index[at])}" for what, at in kinds.items() if at.any()]
        opening = "One conclusion" if changed.sum() == 1 else f"{changed.sum()} conclusions"
        text = f"{opening} moved: the 95% interval {'; it '.join(parts)}."
    pooled, complete = terms.slopes(pooled), terms.slopes(complete)
    shift = ((pooled["estimate"] - complete["estimate"]) / complete["std_error"]).abs().dropna()
    if shift.empty:
        return text
    if len(far := shift.index[shift > FAR]):
        return (
            f"{text} The estimate moved by more than its complete-case standard error for "
            f"{names(far)} (up to {number(shift.max(), 1)} times that)."
        )
    return (
        f"{text} No estimate moved by more than its complete-case standard error; the largest "
        f"shift, for {names([shift.idxmax()])}, was {number(shift.max(), 2)} of that."
    )


def _conclusions(terms: Terms, table: pd.DataFrame) -> pd.Series:
    """The side of zero on which each slope's interval lies: 1, -1, or 0 for neither."""
    slopes = terms.slopes(table)
    return np.sign(slopes["estimate"]) * sentences.excludes_zero(slopes)


def _imputed_means(imputations: Imputations) -> pd.DataFrame:
    rows = []
    for name, donors in imputations.donors.items():
        column = imputations.data[name]
        sides, level = [column.dropna(), column.iloc[donors.ravel()]], None
        if not is_number(column):
            level = sides[0].mode().iloc[0]
            sides = [side == level for side in sides]
        found = [name, level if level is None else level_text(level), donors.shape[1]]
        rows.append([*found, donors.shape[1] / len(column), *(side.mean() for side in sides)])
    return pd.DataFrame(
        rows, columns=["variable", "level", "missing", "share", "observed", "imputed"]
    )


def _means_table(means: pd.DataFrame, data: pd.DataFrame, terms: Terms) -> Table:
    shown = means[["missing", "share"]].rename(columns=str.capitalize)
    forms = [
        steady_decimals([data[name].std()]) if pd.isna(level) else ".1%"
        for name, level in zip(means["variable"], means["level"], strict=True)
    ]
    for side in ("observed", "imputed"):
        shown[side.capitalize()] = list(map(number, means[side], forms))
    return Table(
        shown.set_axis(described.labels(means, terms.label).rename("Column")),
        """The incomplete columns, with the mean of their observed and their imputed values, or the
        share of their commonest category. The two may differ, if the incomplete rows differ in
        other ways, but the imputed values should be plausible.""",
        {"Missing": 0, "Share": ".1%"},
    )
