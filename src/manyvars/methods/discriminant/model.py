"""LDA and QDA of one table, each judged by leave-one-out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Flag
from manyvars.methods._shared.checks import require_choice
from manyvars.methods._shared.folds import TESTS_UNCLUSTERED, Folds
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.classes import confusion, rates
from manyvars.methods.classes.flags import (
    cluster_flags,
    code_flags,
    collinearity_flags,
    result_flags,
    size_flags,
)
from manyvars.methods.classes.inputs import classes_of
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.discriminant.deviations import Deviations
from manyvars.methods.discriminant.estimates import Priors
from manyvars.methods.discriminant.normal import Rule, lda, most_probable, qda
from manyvars.methods.discriminant.spread import Axes, axes_of, box_m
from manyvars.methods.discriminant.validation import leave_folds_out, leave_one_out, mcnemar
from manyvars.methods.model import SEED, Predictor, Transformer

RULES = ("auto", "lda", "qda")
CLEARLY = 0.05  # the p-value of McNemar's test below which QDA is taken in place of LDA
QDA_ROWS = 3  # for each column, in the smallest class, below which QDA is flagged as unstable


@dataclass(frozen=True, kw_only=True)
class Discriminant(Predictor, Transformer):
    """LDA and QDA of one table. `predict` uses `rule`, and `transform` gives LDA's scores.

    Attributes
    ----------
    actual : Series
        The class of each row.
    priors : Series
        The probability of each class, before a row is seen.
    means : DataFrame
        Those of each class, in the columns' own units.
    scaling : DataFrame
        The coefficients of the columns, each divided by its SD over all rows.
    standardised : DataFrame
        The same for columns divided by their pooled SD within classes, as SPSS prints them.
    structure : DataFrame
        The pooled correlations, within classes, of the columns with the scores.
    functions : DataFrame
        Each discriminant's share of the separation, and Wilks's test of it and those after it.
    scores : DataFrame
        Those of each row. Their pooled SD within classes is 1.
    distances, outliers : Series
        The Mahalanobis distance from each row to its class's mean, and the improbable ones.
    rules : dict of Rule
        The fits, by "LDA" and, if it could be fitted, "QDA".
    posteriors, confusions : dict of DataFrame
        For each rule, the leave-one-out probabilities and confusion table.
    folds : Folds or None
        The folds that were left out in place of single rows, if the rows come in clusters.
    mcnemar : float
        The p-value of McNemar's test that the two rules are right equally often.
    better : str
        "QDA" if it is right more often with p below 0.05, or else "LDA".
    rule : str
        The rule that was asked for, or else `better`.
    asked : bool
        Whether `rule` was asked for.
    box_m : Series or None
        Box's test of equal covariance matrices, if QDA could be fitted.
    """

    actual: pd.Series
    priors: pd.Series
    means: pd.DataFrame
    scaling: pd.DataFrame
    standardised: pd.DataFrame
    structure: pd.DataFrame
    functions: pd.DataFrame
    scores: pd.DataFrame
    distances: pd.Series
    outliers: pd.Series
    rules: dict[str, Rule]
    posteriors: dict[str, pd.DataFrame]
    confusions: dict[str, pd.DataFrame]
    folds: Folds | None = field(repr=False)
    mcnemar: float
    better: str
    rule: str
    asked: bool
    box_m: pd.Series | None
    axes: Axes = field(repr=False)
    predictors: Predictors = field(repr=False)

    @property
    def inputs(self) -> Sequence[Hashable]:
        return self.predictors.inputs

    @property
    def predictions_note(self) -> str:
        return f"The class is that with the highest posterior probability by {self.rule}."

    def summary(self) -> pd.DataFrame:
        """Compare the rules with guessing the largest class.

        Returns
        -------
        DataFrame
            The leave-one-out `error` and `balanced accuracy` of each.
        """
        rows = {
            name: [1 - np.trace(table) / len(self.actual), rates(table)["recall"].mean()]
            for name, table in self.confusions.items()
        }
        largest = self.actual.value_counts(normalize=True).max()
        rows["Largest class"] = [1 - largest, 1 / len(self.priors)]
        return pd.DataFrame(rows, ["error", "balanced accuracy"]).T.rename_axis("rule")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables. QDA's statistics are missing if it could not be fitted."""
        summary = self.summary().reindex(["LDA", "QDA", "Largest class"])
        statistics = {
            "n": len(self.actual),
            "loo_error_lda": summary.at["LDA", "error"],
            "loo_error_qda": summary.at["QDA", "error"],
            "majority_error": summary.at["Largest class", "error"],
            "balanced_accuracy_lda": summary.at["LDA", "balanced accuracy"],
            "balanced_accuracy_qda": summary.at["QDA", "balanced accuracy"],
            **({} if self.box_m is None else self.box_m.add_prefix("box_m_")),
            "mcnemar_p_value": self.mcnemar,
        }
        predictions = {"actual": self.actual}
        classes = pd.DataFrame({"rows": self.actual.value_counts(sort=False).to_numpy()})
        classes = classes.set_axis(self.priors.index).assign(prior=self.priors)
        for name, posterior in self.posteriors.items():
            predictions[name.lower()] = most_probable(posterior)
            predictions[f"{name.lower()}_posterior"] = posterior.max(axis=1)
            found = rates(self.confusions[name]).drop(columns="rows")
            classes = classes.join(found.add_suffix(f"_{name.lower()}"))
        counts = pd.concat({name: t.stack() for name, t in self.confusions.items()})
        counts.index.names = ["method", "actual", "predicted"]
        return {
            "scaling": self.scaling.reset_index(names="variable"),
            "fit": of_statistics(statistics),
            **self.axes.tables(),
            "classes": classes.reset_index(names="class"),
            "means": self.means.stack().rename_axis(["class", "variable"]).reset_index(name="mean"),
            "confusion": counts.reset_index(name="rows"),
            "scores": by_row(self.scores),
            "predictions": by_row(pd.DataFrame(predictions)),
        }

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        return self.rules[self.rule].predict(self.predictors.numbers(x))

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        posterior = self.rules[self.rule].posterior(self.predictors.numbers(x))
        predicted = most_probable(posterior).rename("predicted")
        return pd.concat([predicted, posterior.add_prefix("posterior_")], axis=1)

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        return self.axes.scores(self.predictors.numbers(x))


@one_thread()
def fit(
    x: pd.DataFrame,
    y: ArrayLike,
    *,
    priors: Priors = None,
    rule: str = "auto",
    clustered_by: ArrayLike | None = None,
    seed: int = SEED,
) -> Discriminant:
    """Fit LDA and QDA, and judge both by leave-one-out.

    Parameters
    ----------
    x : DataFrame
        The predictors. A categorical one enters as a 0/1 column for each level after its first.
    y : array-like
        The class of each row.
    priors : {"proportional", "equal"}, dict or list, optional
        As for `lda`.
    rule : {"auto", "lda", "qda"}, default "auto"
        The rule that predicts new rows. "auto" takes LDA, unless QDA is clearly better.
    clustered_by : array-like, optional
        The person or group that each row belongs to. Ten folds of whole clusters are then left out
        in turn, and not single rows.
    seed : int, default 1
        Seeds those folds.

    Returns
    -------
    Discriminant
        If QDA was not asked for and cannot be fitted, a flag says why.
    """
    require_choice("rule", rule, RULES)
    classes = classes_of(x, y)
    predictors = Predictors.of(x)
    x, counts = predictors.numbers(x), np.bincount(classes.codes)
    linear = lda(x, classes, priors)
    rules, flags = {"LDA": linear}, code_flags(x) + size_flags(classes)
    try:
        rules["QDA"] = qda(x, classes, priors)
    except UserError as error:
        if rule == "qda":
            raise
        opening = "QDA could not be fitted, so only LDA is reported. "
        flags.append(Flag("no_qda", opening, *error.parts, columns=error.columns))

    axes = axes_of(linear, counts)
    if clustered_by is None:
        folds, clusters = None, None
        posteriors = {name: leave_one_out(one, x, classes) for name, one in rules.items()}
    else:
        folds = Folds.of(x, clustered_by, seed, classes.codes)
        clusters = folds.cluster
        posteriors = {name: leave_folds_out(one, x, classes, folds) for name, one in rules.items()}
        flags += [*cluster_flags(classes, clusters), TESTS_UNCLUSTERED]
    predicted = {name: most_probable(p).array for name, p in posteriors.items()}
    right = {name: guess.codes == classes.codes for name, guess in predicted.items()}
    better, p_value = _better_rule(right, clusters)
    chosen = better if rule == "auto" else rule.upper()

    rough = "The error rates still hold, but the posterior probabilities and tests are only rough."
    deviations = Deviations(linear, x, classes.codes, "class", rough)
    flags += result_flags(chosen, classes, right[chosen], clusters, priors=linear.priors)
    flags += collinearity_flags(axes.inflation, "Within classes, other columns", "discriminants")
    flags += deviations.flags
    if "QDA" in rules and counts.min() < QDA_ROWS * x.shape[1]:
        text = (
            f"QDA estimates the covariances of {x.shape[1]} columns from only {counts.min()} rows "
            "in the smallest class, so it is unstable. Prefer LDA, or use fewer columns."
        )
        flags.append(Flag("unstable_qda", text))
    return Discriminant(
        actual=pd.Series(classes, x.index),
        priors=linear.priors,
        means=linear.means,
        scaling=axes.scaling,
        standardised=axes.standardised,
        structure=axes.structure,
        functions=axes.functions,
        scores=axes.scores(x),
        distances=deviations.distances,
        outliers=deviations.outliers,
        rules=rules,
        posteriors=posteriors,
        confusions={name: confusion(classes, guess) for name, guess in predicted.items()},
        folds=folds,
        mcnemar=p_value,
        better=better,
        rule=chosen,
        asked=rule != "auto",
        box_m=box_m(linear, rules["QDA"], counts) if "QDA" in rules else None,
        axes=axes,
        predictors=predictors,
        flags=flags,
    )


def _better_rule(right: dict[str, np.ndarray], clusters: np.ndarray | None) -> tuple[str, float]:
    """The rule to prefer, given the rows that each got `right`, and McNemar's p-value."""
    if "QDA" not in right:
        return "LDA", np.nan
    gains = right["QDA"].astype(np.int8) - right["LDA"]
    p = mcnemar(gains, clusters)
    return "QDA" if gains.sum() > 0 and p < CLEARLY else "LDA", p
