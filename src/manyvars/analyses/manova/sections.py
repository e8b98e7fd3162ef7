"""The report of a one-way MANOVA."""

from collections.abc import Iterable

import numpy as np

from manyvars import reading
from manyvars.analyses._classes import assumptions, axes, named_columns
from manyvars.analyses._classes.quoting import f_columns, f_test, headed
from manyvars.analyses.manova import comparisons
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import literal, names, number, p_value
from manyvars.documents import Block, Heading, Reference, Text
from manyvars.methods import manova
from manyvars.methods.manova import Manova
from manyvars.methods.manova.criteria import SHUFFLES
from manyvars.methods.manova.flags import BOX_LEVEL, UNBALANCED
from manyvars.methods.manova.follow_up import LEVEL

_TESTS = {
    "pillai": "Pillai's trace",
    "wilks": "Wilks's Λ",
    "hotelling_lawley": "Hotelling–Lawley trace",
    "roy": "Roy's largest root",
    "johansen": "Johansen's statistic",
}
_MOST_LISTED = 8  # columns whose own test is written out under "Results"


def request(settings: Settings) -> dict:
    """The groups are read as a categorical response is."""
    return {"response": settings["group"]} | named_columns(settings)


def fit(table: reading.Table, settings: Settings) -> Manova:
    """Compare the groups."""
    assert table.y is not None
    return manova.fit(table.x, table.y, seed=settings["seed"])


def overall(model: Manova, table: reading.Table) -> Iterable[Block]:
    """The multivariate tests and the size of the effect."""
    two = len(model.means) == 2
    clear = comparisons.differ(model)
    verdict = "They differ by more than" if clear else "They differ by no more than"
    unproved = "" if clear else "That does not show that they are equal."
    hotelling = f"""With two groups the four classical tests are one, Hotelling's *T*² =
        {number(model.tests.at["hotelling_lawley", "value"] * (len(model.groups) - 2), 2)}."""
    yield Heading("Do the groups differ?")
    yield Text(f"""
        MANOVA compares the groups' means in all {model.means.shape[1]} columns at once, and allows
        for the correlations between the columns. {verdict} chance could explain at the
        {LEVEL:.0%} level ({_test(model, model.main)}). {unproved} {_shuffled(model)}
        {hotelling if two else ""}

        The effect size, partial η², is {model.eta_squared:.3f}: the share of the variance that
        lies between the groups,
        {"on the discriminant" if two else "averaged over the discriminants"}.
        Chance inflates it, and adjusted for that it is {number(model.adjusted_eta_squared, 3)}.
    """)
    bound = "" if two else "Roy's *p*-value is only a lower bound."
    if model.box_m is not None:
        bound += " Johansen's test alone does not assume equal covariance matrices."
    yield headed(
        model.tests.rename(index=_TESTS).rename_axis("Test"),
        f"Tests that all groups have the same means. {bound}",
        {"value": ("Value", 3)} | f_columns(model.tests),
    )


def directions(model: Manova, table: reading.Table) -> Iterable[Block]:
    """The discriminants."""
    labels = model.predictors.labels(table.label)
    clear = comparisons.differ(model)
    chance = "As the groups did not clearly differ, this direction may be that of chance alone."
    yield Heading("In which directions do they differ?")
    yield Text(f"{axes.introduction(model.axes, labels, 'groups')} {'' if clear else chance}")
    if len(model.axes.functions) > 1:
        yield axes.functions_table(model.axes)
    yield axes.coefficients_table(model.axes, labels, "groups")
    yield axes.scores_figure(model.axes, model.scores, model.groups, "groups")


def checks(model: Manova, table: reading.Table) -> Iterable[Block]:
    """Equal covariance matrices, normality and outliers."""
    ratio = model.counts.max() / model.counts.min()
    sizes = (
        f"the largest has {ratio:.1f} times the rows of the smallest"
        if ratio > 1
        else "all are of one size"
    )
    yield Heading("Are the assumptions met?")
    yield Text(f"""
        The classical tests take the groups to have equal covariance matrices.
        {assumptions.box_sentence(model.box_m, BOX_LEVEL)} Inequality matters most when one group
        has over {UNBALANCED} times the rows of another, and here {sizes}.

        They also take the deviations from the group means to be normal, which matters less as the
        groups grow. {assumptions.mardia_sentence(model.mardia)}
        {assumptions.outlier_sentence(model.outliers)}

        Every test here needs independent rows, and no check of these columns can show that. If a
        person or a site gave several rows, use the method `mixed`.
    """)
    yield assumptions.distances_figure(model.distances, model.groups, model.means.shape[1], "group")


SECTIONS = (
    comparisons.group_means,
    overall,
    comparisons.columns,
    comparisons.groups,
    directions,
    checks,
)


def methods(model: Manova, table: reading.Table) -> Iterable[Block]:
    """How the analysis was done."""
    assert table.y is not None
    test = "Pillai's trace (Pillai, 1955)"
    if model.main == "johansen":
        test = f"""Johansen's (1980) test, since the groups differed both in size and in their
        covariance matrices, and also {test}"""
    shuffles = f"We also referred Pillai's trace to {SHUFFLES:,} random permutations of the groups."
    unpooled = "Krishnamoorthy and Yu's (2004) *T*²" if model.welch else "Hotelling's *T*²"
    pairs = f"We compared pairs of groups by {unpooled}, adjusted in the same way."
    intervals = f"Differences of means have Bonferroni's simultaneous {1 - LEVEL:.0%} intervals."
    yield Text(f"""
        We compared the {len(model.means)} groups of {literal(table.label(table.y.name))} on
        {names(map(table.label, model.inputs))} by one-way multivariate analysis of variance, with
        {test}. {"" if np.isnan(model.permutation_p) else shuffles} We followed it with
        {"Welch's" if model.welch else "an"} analysis of variance of each variable, with *p*-values
        adjusted by Holm's (1979) method, and with linear discriminants.
        {pairs * (len(model.pairs) > 1)} {intervals * (len(model.pairs) > 0)} We checked
        {"the covariance matrices with Box's *M* test and " * (model.box_m is not None)}normality
        with Mardia's (1970) tests.
    """)
    yield Reference(
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
        "*Scandinavian Journal of Statistics*, 6, 65–70."
    )
    if model.main == "johansen":
        yield Reference(
            "Johansen, S. (1980). The Welch-James approximation to the distribution of the "
            "residual sum of squares in a weighted linear regression. *Biometrika*, 67, 85–92."
        )
    if model.welch and len(model.pairs) > 1:
        yield Reference(
            "Krishnamoorthy, K., & Yu, J. (2004). Modified Nel and Van der Merwe test for the "
            "multivariate Behrens–Fisher problem. *Statistics and Probability Letters*, 66, "
            "161–169."
        )
    yield assumptions.MARDIA
    yield Reference(
        "Pillai, K. C. S. (1955). Some new test criteria in multivariate analysis. "
        "*Annals of Mathematical Statistics*, 26, 117–121."
    )


def results(model: Manova, table: reading.Table) -> Iterable[Block]:
    """What it found. Either every column's test is given, or none is."""
    labels, anovas = model.predictors.labels(table.label), model.anovas
    clear = comparisons.differ(model)
    tests = "; ".join(_test(model, name) for name in dict.fromkeys([model.main, "pillai"]))
    each = f"""Of the {len(anovas)} variables, {(anovas["p_holm"] < LEVEL).sum()} differed at an
    adjusted *p* < {LEVEL}, and η² ran from {anovas["eta_squared"].min():.2f} to
    {anovas["eta_squared"].max():.2f}."""
    if len(anovas) <= _MOST_LISTED:
        sizes, note = [f"η² = {share:.2f}" for share in anovas["eta_squared"]], ""
        if len(model.pairs) == 1:
            sizes = [f"*d* = {number(d, 2)}" for d in model.differences["cohens_d"]]
            note = " and Cohen's *d* for group {} minus group {}".format(
                *map(literal, model.pairs.index[0])
            )
        rows = zip(anovas.assign(p_value=anovas["p_holm"]).iterrows(), sizes, strict=True)
        written = (f"{literal(labels[n])}, {f_test(r)}, {size}" for (n, r), size in rows)
        each = f"The separate tests, with adjusted *p*-values{note}, were: {'; '.join(written)}."
    yield Text(f"""
        The groups' means {"differed" if clear else "did not differ"} significantly ({tests};
        partial η² = {model.eta_squared:.2f}). {_shuffled(model)} {each}
        {comparisons.pairs_sentence(model)} {axes.findings(model.axes, labels, "groups")}
        {assumptions.box_sentence(model.box_m, BOX_LEVEL)}
        {assumptions.mardia_sentence(model.mardia)} {assumptions.dependence_sentence(table)}
    """)


def _test(model: Manova, name: str) -> str:
    test = model.tests.loc[name]
    return f"{_TESTS[name]} = {number(test['value'])}, {f_test(test)}"


def _shuffled(model: Manova) -> str:
    if np.isnan(model.permutation_p):
        return ""
    return (
        f"A permutation test, which does not assume normality, gave {p_value(model.permutation_p)}."
    )
