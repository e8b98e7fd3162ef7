"""The sections of a logistic regression's report."""

from collections.abc import Iterator
from functools import partial

import matplotlib.pyplot as plt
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
from manyvars.analyses.logistic import wording
from manyvars.analyses.logistic.closing import methods, results
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import literal, number
from manyvars.documents import Block, Bullets, Figure, Heading, Note, Table, Text
from manyvars.messages import Flag, Setting
from manyvars.methods import design, logistic
from manyvars.methods.logistic import Logistic

__all__ = ["SECTIONS", "fit", "methods", "request", "results"]
THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def request(settings: Settings) -> dict:
    """Read the columns that the formulas need. A computed response leaves its column as it is."""
    found = for_formulas(settings["formula"], settings)
    return found | {"response_kind": "mixed", "event": None} if _computed(settings) else found


def fit(table: reading.Table, settings: Settings) -> Logistic:
    """Fit the model. Reading has put the event last, unless the formula computes it."""
    event = settings["event"] if _computed(settings) else None
    model = logistic.fit(table.x, table.y, event=event, **arguments(table, settings))
    return with_logs(model, table)


def variables(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """Name the event, and describe the predictors within each outcome."""
    terms, (other, event) = checks.terms_of(model, table), map(design.level_text, model.outcomes)
    response = terms.design.formula.left
    if not table.event_known and response.keeps_levels:
        text = (
            f"The event is that '{terms.response}' is '{event}', only because that comes after "
            f"'{other}'. If you meant the other, every odds ratio is upside down: use "
        )
        yield Note(
            Flag("event_guessed", text, Setting("event", other), ".", columns=response.columns)
        )
    events, rows = wording.events(model)
    weighted = ""
    if model.weights is not None:
        weighted = f", or {model.weights @ model.recorded['event'] / rows:.1%} with the weights"
    yield Heading("The variables")
    yield Text(
        f"The event is that {wording.event(model, terms, 'is')} and not “{literal(other)}”. It "
        f"occurs in {events:,} of {rows:,} rows ({events / rows:.1%}{weighted})."
    )
    found = model.descriptives()
    sides = [found[found["outcome"] == outcome] for outcome in (other, event)]
    headers = f"{other} (n = {rows - events:,})", f"{event} (n = {events:,})"
    cells = {h: described.summaries(side, sides[0]) for h, side in zip(headers, sides, strict=True)}
    yield Table(
        pd.DataFrame(cells, described.labels(sides[0], table.label)),
        f"The predictors by {literal(terms.response)}, as {described.caption(model, found)}",
    )


def models(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """Compare nested models."""
    return comparison.section(model, ["nagelkerke_r_squared", "auc"])


def odds_ratios(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """The odds ratios, in words, as tables and as a figure."""
    terms, ratios = checks.terms_of(model, table), model.odds_ratios()
    kind = survey.kind(model, "profile-likelihood")
    example = ""
    if found := sentences.example(terms, model.coefficients):
        factor = sentences.figures(found[0], sentences.exponential)[0]
        example = (
            f"For example, the model multiplies the odds by {factor} {found[1]}. The probability "
            "changes by a factor nearer to 1."
        )
    yield Heading("The odds ratios")
    yield Text(f"""
        An odds ratio above 1 means that the event is more likely, between rows that are alike in
        any other predictors. {example}

        {sentences.verdict(terms, model.coefficients, "1", kind)}
    """)
    tests = model.coefficients[["estimate", "std_error", "statistic", "p_value"]]
    formats: dict = sentences.common_decimals(tests) | {"statistic": 2, "p_value": "p"}
    formats |= dict.fromkeys(["ratio", "conf_low", "conf_high"], sentences.ratio_format(ratios))
    yield Table(
        terms.labelled(tests.join(ratios.rename(columns={"estimate": "ratio"}))),
        f"""Coefficients in log-odds with Wald tests, and odds ratios with 95% {kind} intervals.
        {terms.references()}""",
        formats,
        sentences.HEADERS
        | {"statistic": "*z*" if model.sample.plain else "*t*", "ratio": "Odds ratio"},
        rows=sentences.MOST_SHOWN,
    )
    if len(crude := _crude(model, terms)):
        both = crude.add_prefix("crude_").join(ratios)
        baseline = (
            " Inside an interaction, an adjusted ratio holds only where its partner is 0 or at "
            "its reference."
        )
        yield Table(
            terms.labelled(both),
            f"""Crude odds ratios, from each predictor alone on the same rows, beside those adjusted
            for the others, with 95% intervals. A gap between the two may be confounding, though
            adjusting for a strong predictor moves an odds ratio away from 1 even without
            any.{baseline if model.design.interactions else ""}""",
            sentences.ratio_format(pd.concat([crude, ratios.loc[both.index]])),
            sentences.beside("crude_", "Adjusted", "Crude"),
        )
    if not forest.slopes(terms):
        return
    yield Figure(
        "odds-ratios",
        forest.caption(terms, "Odds ratios"),
        "Each odds ratio as a point, with its interval as a line, on a logarithmic axis.",
        partial(plots.intervals, forest.rows(terms, model.odds_ratios(per_sd=True)), ratios=True),
    )


def predicted(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """Explain any interactions and transformations by predicted probabilities."""
    terms = checks.terms_of(model, table)
    what = f"probability of “{design.level_text(model.outcomes[1])}”"
    yield from effects.section(terms, model.typical, what, probability=True)
    yield from effects.simple_table(effects.simple_effects(terms, model.linear), "in log-odds")


def missing(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """Set the imputed result beside the complete rows'."""
    complete = model.complete_case.coefficients if model.complete_case else None
    terms = checks.terms_of(model, table)
    return imputed.section(model, terms, model.coefficients, complete, ratios=True)


def goodness(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """The overall test, and how well held-out rows are classified."""
    found, rates, test = model.statistics, model.thresholds, wording.overall_test(model)
    outcomes = [design.level_text(outcome) for outcome in model.outcomes]
    half, event = rates.loc[0.5], literal(outcomes[1])
    better = (
        f"The model is {'clearly' if found.p_value < 0.05 else 'not clearly'} better than one with "
        f"no predictors ({test})."
    )
    unseen = "each row is predicted by a model that has not seen it"
    if model.sample.clusters is not None:
        unseen += ", nor any other row of its cluster"
    yield Heading("How well the model predicts")
    yield Text(f"""
        {better if test else ""} Nagelkerke's *R*² is {number(found.nagelkerke_r_squared, 3)}.
        What follows comes from {wording.folds(model)} cross-validation, so {unseen}. The figures
        depend on the seed, the more so with few rows. {wording.imputed_validation(model)}

        Calling a row “{event}” when its probability is above 0.5 gets {found.cv_error:.1%} of rows
        wrong. Always guessing the commoner outcome gets {found.majority_error:.1%} wrong. The rule
        finds {half.sensitivity:.1%} of the events (sensitivity) and clears {half.specificity:.1%}
        of the other rows (specificity). If a miss costs more than a false alarm, lower the
        threshold.
    """)
    yield Figure(
        "probabilities",
        "Cross-validated probabilities, by what was observed. The less the two overlap, the "
        "better.",
        "Histograms of predicted probability, upwards for the events and downwards for the rest.",
        partial(plots.probabilities, model.recorded["event"], model.recorded["held_out"], outcomes),
    )
    common = min(max(round(found.events / len(model.recorded), 2), 0.01), 0.99)
    cuts = {*THRESHOLDS, *([] if THRESHOLDS[0] <= common <= THRESHOLDS[-1] else [common])}
    counts, shares = ["False alarms", "Missed", "Found"], ["Sensitivity", "Specificity", "Error"]
    weighted = (
        "" if model.weights is None else " Rows count by their weights, scaled to a mean of 1."
    )
    yield Table(
        rates.loc[sorted(cuts), "false_positives":]
        .set_axis(counts + shares, axis=1)
        .rename_axis("Threshold"),
        f"Cross-validated results at several thresholds.{weighted}",
        dict.fromkeys(counts, 0) | dict.fromkeys(shares, ".1%"),
    )


def checking(model: Logistic, table: reading.Table) -> Iterator[Block]:
    """Ranking, calibration and the assumptions."""
    terms, found, bins = checks.terms_of(model, table), model.statistics, model.calibration
    inside = bins["predicted"].between(bins["conf_low"], bins["conf_high"])
    gap = (bins["observed"] - bins["predicted"]).abs().max()
    narrow = " Those intervals ignore the clusters." if model.sample.clusters is not None else ""
    below = ""
    if found.cv_auc < 0.5:
        below = " Cross-validation tends to put a model with no skill below that."
    yield Heading("Checking the model")
    yield Bullets(
        [
            f"""**Ranking.** The area under the ROC curve (AUC) is {wording.auc(model, "cv_auc")},
            against {wording.auc(model, "auc")} on the model's own rows. It is the chance that a
            random event gets a higher probability than a random other row, and a coin would score
            0.5.{below}""",
            f"""**Calibration.** In {inside.sum()} of {len(bins)} groups of rows, the mean
            prediction lies within the 95% interval of the observed share. The largest gap is
            {100 * gap:.1f} percentage points.{narrow}""",
            *checks.items(model, terms),
        ]
    )
    yield Figure(
        "roc-calibration",
        """The ROC curve, with the threshold 0.5 marked, and calibration. A good model bows far
        above the diagonal on the left, and keeps close to it on the right.""",
        f"ROC curve with an area of {found.cv_auc:.2f}, and observed against predicted shares.",
        partial(_roc_and_calibration, model),
    )
    tests = "The predictors. One with several terms has a likelihood-ratio test of them all."
    if not model.sample.plain:
        tests = "What each predictor adds to the others, by a Wald test of all its terms."
    yield from checks.predictors(model, terms, tests)


SECTIONS = (survey.section, variables, models, odds_ratios, predicted, missing, goodness, checking)


def _crude(model: Logistic, terms: Terms) -> pd.DataFrame:
    """The crude odds ratios that mean something alone, if there are adjusted ones to set beside."""
    wanted = [name for name in model.crude.index if len(model.inputs) > 1 and terms.step(name)]
    return model.crude.loc[wanted]


def _roc_and_calibration(model: Logistic) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(7, 3.5))
    rows = model.recorded
    plots.roc(logistic.roc(rows["event"], rows["held_out"], weights=model.weights), ax=left)
    plots.calibration(model.calibration, ax=right)


def _computed(settings: Settings) -> bool:
    response = design.mentioned(settings["formula"][-1])[0] if settings["formula"] else None
    return response is not None and not response.keeps_levels
