"""The fit of a one-way MANOVA, with its follow-up and its checks."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods import normality
from manyvars.methods._shared.checks import require_rows
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.classes.flags import (
    code_flags,
    collinearity_flags,
    size_flags,
)
from manyvars.methods.classes.inputs import classes_of
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.discriminant.deviations import Deviations
from manyvars.methods.discriminant.estimates import centred, own_spheres, priors_of, sphere_of
from manyvars.methods.discriminant.normal import Rule
from manyvars.methods.discriminant.spread import Axes, axes_of, box_m, eigenvalues
from manyvars.methods.manova import follow_up
from manyvars.methods.manova.criteria import criteria, permutation_p
from manyvars.methods.manova.flags import BOX_LEVEL, UNBALANCED, permutation_flags, spread_flags
from manyvars.methods.model import SEED, Transformer

MOST_COLUMNS = 500


@dataclass(frozen=True, kw_only=True)
class Manova(Transformer):
    """A one-way MANOVA. `transform` gives scores on the discriminants.

    Attributes
    ----------
    groups : Series
        The group of each row.
    counts : Series
        The rows in each group.
    means, sds : DataFrame
        By group (down) and column.
    within, between : DataFrame
        The matrices W and B of sums of squares and products.
    tests : DataFrame
        The `value`, `f`, `df1`, `df2` and `p_value` of "pillai", "wilks", "hotelling_lawley" and
        "roy", and of "johansen" if every group has a covariance matrix of its own.
    main : str
        The test to report: "johansen" if the groups differ in both spread and size, or "pillai".
    permutation_p : float
        The p-value of Pillai's trace by shuffling. It is missing past 50,000 values.
    welch : bool
        Whether Box's test gave p < 0.001, so that the next three use each group's own spread.
    anovas : DataFrame
        An analysis of variance of each column, with `p_holm` and `eta_squared`.
    pairs : DataFrame
        For each pair of up to 20 groups, Mahalanobis's `distance` and a test on all columns.
    differences : DataFrame
        For each column and pair, the `estimate` and its simultaneous 95% interval.
    axes : Axes
        The discriminants: their `functions`, `standardised` coefficients and `structure`.
    scores : DataFrame
        Those of each row.
    distances, outliers : Series
        The Mahalanobis distance from each row to its group's mean, and the improbable ones.
    box_m : Series or None
        Box's test of equal covariance matrices, if every group has one.
    mardia : DataFrame
        Mardia's tests of the deviations from the group means.
    """

    groups: pd.Series
    counts: pd.Series
    means: pd.DataFrame
    sds: pd.DataFrame
    within: pd.DataFrame
    between: pd.DataFrame
    tests: pd.DataFrame
    main: str
    permutation_p: float
    welch: bool
    anovas: pd.DataFrame
    pairs: pd.DataFrame
    differences: pd.DataFrame
    axes: Axes = field(repr=False)
    scores: pd.DataFrame
    distances: pd.Series
    outliers: pd.Series
    box_m: pd.Series | None
    mardia: pd.DataFrame
    predictors: Predictors = field(repr=False)

    @property
    def inputs(self) -> Sequence[Hashable]:
        return self.predictors.inputs

    @property
    def predictions_note(self) -> str:
        return "These are scores on the discriminants. To predict groups, use `discriminant`."

    @property
    def eta_squared(self) -> float:
        """Pillai's trace as a share of its largest possible value: SPSS's partial eta squared."""
        return self.tests.at["pillai", "value"] / min(self.means.shape[1], len(self.means) - 1)

    @property
    def adjusted_eta_squared(self) -> float:
        """The same, less the share that chance gives, in the manner of an adjusted R²."""
        n, most = len(self.groups), max(self.means.shape[1], len(self.means) - 1)
        return 1 - (1 - self.eta_squared) * (n - 1) / (n - 1 - most)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables."""
        statistics = {
            "n": len(self.groups),
            "groups": len(self.means),
            "eta_squared": self.eta_squared,
            "adjusted_eta_squared": self.adjusted_eta_squared,
            "permutation_p_value": self.permutation_p,
            "welch": int(self.welch),
            **({} if self.box_m is None else self.box_m.add_prefix("box_m_")),
        }
        means = pd.DataFrame({"mean": self.means.stack(), "sd": self.sds.stack()})
        means = means.rename_axis(["group", "variable"]).reset_index()
        return {
            "tests": self.tests.reset_index(),
            "fit": of_statistics(statistics),
            "means": means.assign(rows=self.counts.to_numpy().repeat(self.means.shape[1])),
            "anovas": self.anovas.reset_index(),
            "pairs": self.pairs.reset_index(),
            "differences": self.differences.reset_index(),
            **self.axes.tables(),
            "normality": self.mardia.reset_index(names="test"),
            "scores": by_row(self.scores),
        }

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        return self.axes.scores(self.predictors.numbers(x))


@one_thread()
def fit(x: pd.DataFrame, y: ArrayLike, *, seed: int = SEED) -> Manova:
    """Test whether groups have the same means in all columns, and describe how they differ.

    Parameters
    ----------
    x : DataFrame
        From 2 to 500 numeric columns.
    y : array-like
        The group of each row.
    seed : int, default 1
        Seeds the permutation test.

    Returns
    -------
    Manova
    """
    classes = classes_of(x, y, "groups", "cancor")
    counts, p = np.bincount(classes.codes), x.shape[1]
    _require_outcomes(x, len(counts))
    means, parts = centred(x, classes)
    spheres = [sphere_of(parts, means, "within every group")] * len(counts)
    linear = Rule(priors_of(classes, None), means, spheres)
    groups = follow_up.Groups(counts, means, np.array([a.T @ a for a in parts]), spheres[0])
    box, flags = _compare_spread(linear, parts, counts)
    del parts

    tests = criteria(eigenvalues(linear, counts), p, len(counts) - 1, groups.df)
    if box is not None:
        tests.loc["johansen"] = groups.unpooled_tests(np.arange(len(counts))[None]).iloc[0]
    welch = box is not None and bool(box["p_value"] < BOX_LEVEL)
    main = "johansen" if welch and counts.max() > UNBALANCED * counts.min() else "pillai"
    axes, shuffled = axes_of(linear, counts), permutation_p(x.to_numpy(float), classes.codes, seed)
    harm = normality.consequence(counts.min(), "the smallest group")
    deviations = Deviations(linear, x, classes.codes, "group", harm)
    flags += [
        *code_flags(x),
        *size_flags(classes, "groups"),
        *spread_flags(tests, main, welch, counts, p),
        *(permutation_flags(tests, shuffled) if main == "pillai" else []),
        *deviations.flags,
        *collinearity_flags(axes.inflation, "Within groups, other columns", "discriminants"),
    ]
    return Manova(
        groups=pd.Series(classes, x.index),
        counts=pd.Series(counts, means.index),
        means=means,
        sds=pd.DataFrame(np.sqrt(groups.variances), means.index, x.columns),
        within=pd.DataFrame(groups.products.sum(axis=0), x.columns, x.columns),
        between=pd.DataFrame((groups.effects.T * counts) @ groups.effects, x.columns, x.columns),
        tests=tests,
        main=main,
        permutation_p=shuffled,
        welch=welch,
        anovas=follow_up.anovas(groups, welch),
        pairs=follow_up.pair_tests(groups, welch),
        differences=follow_up.differences(groups, welch),
        axes=axes,
        scores=axes.scores(x),
        distances=deviations.distances,
        outliers=deviations.outliers,
        box_m=box,
        mardia=normality.mardia(deviations.sphered),
        predictors=Predictors.of(x),
        flags=flags,
    )


def _require_outcomes(x: pd.DataFrame, g: int) -> None:
    p = x.shape[1]
    for name, kind in x.dtypes.items():
        if not pd.api.types.is_numeric_dtype(kind):
            raise UserError(
                f"Column '{name}' holds categories, which have no mean. Leave it out. To see how "
                "its categories go with the groups, use ca. For two sets of groups at once, fit "
                "each numeric column by regression, with a formula.",
                code="not_numeric",
                columns=[name],
            )
    if p < 2:
        raise UserError(
            "MANOVA needs at least two numeric columns. For one, use regression, with that column "
            "as the response and the groups as its predictor.",
            code="too_few_columns",
        )
    if p > MOST_COLUMNS:
        raise UserError(
            f"MANOVA takes at most {MOST_COLUMNS} columns, and there are {p:,}. Choose fewer with ",
            Setting("columns"),
            ", or compare the groups on a few components from pca.",
            code="too_many_columns",
        )
    require_rows(x, p + g + 1, f"MANOVA of {g} groups on {p} columns")


def _compare_spread(
    linear: Rule, parts: list[np.ndarray], counts: np.ndarray
) -> tuple[pd.Series | None, list[Flag]]:
    """Box's test, or else a flag that says why it cannot be made."""
    try:
        own = Rule(linear.priors, linear.means, own_spheres(parts, linear.means, "group"))
    except UserError as error:
        opening = "The tests assume equal covariance matrices, and that could not be checked. "
        return None, [Flag("spread_unchecked", opening, *error.parts, columns=error.columns)]
    return box_m(linear, own, counts), []
