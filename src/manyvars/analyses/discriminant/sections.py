"""The report of a discriminant analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._classes import assumptions, axes, named_columns, rates
from manyvars.analyses._classes.quoting import chi_square
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, literal, number, p_value
from manyvars.documents import Block, Heading, Reference, Table, Text
from manyvars.methods import discriminant
from manyvars.methods.discriminant import Discriminant
from manyvars.methods.discriminant.estimates import Priors
from manyvars.methods.discriminant.model import CLEARLY

LEVEL = 0.05
_MOST_MEANS = 8  # classes across a table


request = named_columns


def fit(table: reading.Table, settings: Settings) -> Discriminant:
    """Fit both rules."""
    assert table.y is not None
    priors, chosen = _priors(settings["priors"]), {n: settings[n] for n in ("rule", "seed")}
    return discriminant.fit(table.x, table.y, priors=priors, clustered_by=table.clusters, **chosen)


def prediction(model: Discriminant, table: reading.Table) -> Iterable[Block]:
    """The leave-one-out errors, overall and by class."""
    summary = model.summary()
    yield Heading("How well are the classes predicted?")
    yield Text("""
        Linear discriminant analysis (LDA) takes all classes to have the same variances and
        correlations. Quadratic discriminant analysis (QDA) gives each class its own.
    """)
    yield rates.explanation(model.folds, table)
    yield Text(f"""
        The error was {_errors(model)}. Always guessing the largest class is wrong for
        {summary.at["Largest class", "error"]:.1%}. {_choice(model)}
    """)
    if not _proportional(model):
        yield Text(f"""
            We used {_stated_priors(model)}, and not the classes' shares of the rows. The error
            still counts every row alike, so judge these priors by the recall of each class.
        """)
    yield Table(
        summary.rename_axis("Rule"),
        f"""{rates.error_kind(model.folds).capitalize()} results. Balanced accuracy is the mean of
        the classes' recalls.""",
        ".1%",
        headers={"error": "Error", "balanced accuracy": "Balanced accuracy"},
    )
    yield from rates.by_class(model.confusions[model.rule], model.rule)


def separation(model: Discriminant, table: reading.Table) -> Iterable[Block]:
    """The class means and the discriminants."""
    labels = model.predictors.labels(table.label)
    clear = model.functions["p_value"].iloc[0] < LEVEL
    yield Heading("What separates the classes?")
    yield Text(f"""
        The class means differed by {"more" if clear else "no more"} than chance could explain at
        the {LEVEL:.0%} level ({_wilks(model)}). {axes.introduction(model.axes, labels, "classes")}
    """)
    means = model.means.head(_MOST_MEANS).T.rename(index=labels)
    some = f"first {_MOST_MEANS} " if len(model.means) > _MOST_MEANS else ""
    yield Table(
        means.rename_axis(index="Column", columns=None),
        f"The means of the {some}classes, in original units.",
    )
    yield axes.functions_table(model.axes)
    yield axes.coefficients_table(model.axes, labels, "classes")
    yield Table(
        axes.side_by_side({"b": model.scaling}, labels),
        """Coefficients of the columns standardised over all rows, as R's `lda` gives them after
        `scale`. They yield the same scores.""",
        2,
    )
    yield axes.scores_figure(model.axes, model.scores, model.actual, "classes")


def checks(model: Discriminant, table: reading.Table) -> Iterable[Block]:
    """Equal covariance matrices, and outliers."""
    caution = """That test also reacts to data that are not normal, and in a large sample to
        trifling differences, so choose between LDA and QDA by their errors."""
    yield Heading("Are the assumptions met?")
    yield Text(f"""
        LDA takes the classes to be normal, with equal covariance matrices.
        {assumptions.box_sentence(model.box_m, LEVEL)} {"" if model.box_m is None else caution}
        {assumptions.outlier_sentence(model.outliers)} The error rates need neither assumption.
        The *p*-values and the posterior probabilities need both.
    """)
    yield assumptions.distances_figure(model.distances, model.actual, len(model.scaling), "class")


SECTIONS = (prediction, separation, checks)


def methods(model: Discriminant, table: reading.Table) -> Iterable[Block]:
    """How the analysis was done."""
    assert table.y is not None
    rules, choice = "linear discriminant analysis (LDA; Fisher, 1936)", ""
    if "QDA" in model.rules:
        rules += " and its quadratic form (QDA)"
        test = "exact test" if model.folds is None else "test, on the net gains of the clusters,"
        choice = f"""We preferred LDA unless QDA was right more often by McNemar's {test}
        at the {CLEARLY:.0%} level."""
    if model.asked:
        choice = f"{model.rule} was chosen in advance as the rule to report."
    yield Text(f"""
        We predicted {literal(table.label(table.y.name))} ({len(model.priors)} classes) from
        {count(len(model.scaling), "standardised predictor")} by {rules}, with
        {_stated_priors(model)}. {axes.coding_sentence(model.predictors, table.label)}
        The estimates follow Venables and Ripley (2002). We measured the
        error by {rates.validation(model.folds, table)}. {choice}
    """)
    yield Reference(
        "Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. "
        "*Annals of Eugenics*, 7, 179–188."
    )
    yield Reference(
        "Venables, W. N., & Ripley, B. D. (2002). *Modern Applied Statistics with S* "
        "(4th ed.). Springer."
    )


def results(model: Discriminant, table: reading.Table) -> Iterable[Block]:
    """What it found."""
    summary, first = model.summary(), model.functions.iloc[0]
    yield Text(f"""
        The {rates.error_kind(model.folds)} error was {_errors(model)}, against
        {summary.at["Largest class", "error"]:.1%} for always predicting the largest class; the
        balanced accuracy of {model.rule} was {summary.at[model.rule, "balanced accuracy"]:.1%}.
        The class means {"differed" if first["p_value"] < LEVEL else "did not differ"}
        significantly ({_wilks(model)}).
        {axes.findings(model.axes, model.predictors.labels(table.label), "classes")}
        {assumptions.box_sentence(model.box_m, LEVEL)} {assumptions.dependence_sentence(table)}
    """)


def _priors(words: list[str] | None) -> Priors:
    """Read one word, a share for each class in order, or CLASS=SHARE for each."""
    if words is None or len(words) == 1:
        return words and words[0].lower()
    parts = pd.Series(words).str.rpartition("=")
    shares = pd.to_numeric(parts[2], errors="coerce")
    return shares.set_axis(parts[0].str.strip()) if parts[1].any() else list(shares)


def _proportional(model: Discriminant) -> bool:
    return np.allclose(model.priors, model.actual.value_counts(sort=False, normalize=True))


def _stated_priors(model: Discriminant) -> str:
    if _proportional(model):
        return "the class proportions as priors"
    if np.ptp(model.priors) == 0:
        return "equal priors"
    return "priors of " + listing(
        f"{v:.3g} for {literal(name)}" for name, v in model.priors.items()
    )


def _errors(model: Discriminant) -> str:
    errors = model.summary()["error"]
    return listing(f"{errors[name]:.1%} for {name}" for name in model.rules)


def _wilks(model: Discriminant) -> str:
    first = model.functions.iloc[0]
    return f"Wilks's Λ = {number(first['wilks_lambda'])}, {chi_square(first)}"


def _choice(model: Discriminant) -> str:
    if "QDA" not in model.rules:
        return "QDA could not be fitted, for the reason given above."
    verdict = "QDA is clearly better" if model.better == "QDA" else "QDA is not clearly better"
    if model.better == "LDA" and model.mcnemar < CLEARLY:
        verdict = "LDA is clearly better"
    test = f"{verdict} (McNemar's test at the {CLEARLY:.0%} level, {p_value(model.mcnemar)})"
    if model.asked:
        return f"{test}. The results by class are for {model.rule}, as asked."
    return f"{test}, so the results by class are for {model.rule}."
