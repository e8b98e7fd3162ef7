"""The report of a canonical correlation analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._classes import assumptions, axes, named_columns, rates
from manyvars.analyses._classes.quoting import f_columns, f_test, headed
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, names, number, p_value
from manyvars.documents import Block, Figure, Heading, Reference, Table, Text
from manyvars.methods import cancor
from manyvars.methods.cancor import Canonical, Side
from manyvars.methods.cancor.checks import LEVEL
from manyvars.plots import canonical, maps

_NOTABLE = 0.3  # a weight of this size is named if its sign is not that of its correlation
_MOST_PAIRS = 10  # rows of a table


request = named_columns


def fit(table: reading.Table, settings: Settings) -> Canonical:
    """Relate the columns named in `against` to all the others."""
    x, y = table.x.drop(columns=table.against), table.x[table.against]
    return cancor.fit(x, y, clustered_by=table.clusters, seed=settings["seed"])


def strength(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """The correlations, their tests and their cross-validation."""
    pairs, first = model.correlations, model.correlations.iloc[0]
    validated = "There were too few rows, or too few in some category, to cross-validate it."
    if not np.isnan(first["validated"]):
        validated = f"""In rows that were left out of the fit
        ({rates.validation(model.folds, table)}) it is {number(first["validated"], 2)}."""
    yield Heading("How closely are the two sets related?")
    yield Text(f"""
        The first set is {_members(model.first, table)}. The second is
        {_members(model.second, table)}. A canonical variate is a weighted sum of the columns of one
        set: U for the first and V for the second. U1 and V1 are the two that correlate most. Each
        later pair correlates as much as it can while being uncorrelated with the earlier ones.

        The first canonical correlation is {first["correlation"]:.2f}. It is biased upwards, since
        the weights were chosen to make it high. {validated} {_tests_sentence(model)}
    """)
    yield headed(
        pairs.rename(index=str).rename_axis("Pair"),
        """The canonical correlations. Each test covers that pair and all those after it. Pairs
        that are nearly tied swap places between folds, which unsettles their validated values.""",
        {
            "correlation": ("*r*", 3),
            "validated": ("Cross-validated *r*", 3),
            "wilks": ("Wilks's Λ", 3),
        }
        | f_columns(pairs),
        rows=_MOST_PAIRS,
    )
    plane = model.scores[["U1", "V1"]].set_axis(
        ["U1, from the first set", "V1, from the second set"], axis=1
    )
    yield Figure(
        "first_pair",
        "The rows on the first pair. Look for a curve, or for a few rows that make the slope.",
        f"Scatterplot of U1 and V1, which correlate at {first['correlation']:.2f}.",
        lambda: maps.scatter(plane),
    )


def meaning(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """Weights and structure correlations."""
    shown = min(axes.SHOWN, len(model.correlations))
    chance = "The tests gave no evidence for " + (
        "any pair" if model.significant == 0 else f"the pairs after pair {model.significant}"
    )
    yield Heading("What do the variates stand for?")
    yield Text(f"""
        Name a variate by its correlations with the columns (the structure correlations). The
        weights say what each column adds to the others in its set, and are less stable.
        {_structure_sentence(model, table)} {_suppressors_sentence(model, table)} The signs of a
        pair can be turned round together.
        {f"{chance}, so those values may be chance alone." * (model.significant < shown)}
    """)
    for which, side in (("first", model.first), ("second", model.second)):
        yield Table(
            axes.side_by_side({"r": side.structure, "b": side.weights}, _labels(side, table)),
            f"""The {which} set: structure correlations (r), and weights of the standardised columns
            (b). Each variate has a standard deviation of 1. {axes.cut_sentence(side.weights)}""",
            2,
        )
    first, second = (
        s.structure.rename(index=_labels(s, table)) for s in (model.first, model.second)
    )
    r = model.correlations["correlation"].head(shown)
    yield Figure(
        "structure",
        """Each column's correlation with its own set's variate. Within a pair, long bars on the
        same side belong to columns that tend to be high together.""",
        f"Bars of the structure correlations of both sets, for {count(shown, 'pair')}.",
        lambda: canonical.structure_bars(first, second, r),
    )


def redundancy(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """How much of each set the other explains."""
    shares = model.redundancy()
    total = shares.sum()
    yield Heading("How much of each set does the other explain?")
    yield Text(f"""
        Two variates can correlate highly and yet hold little of their sets. Redundancy is the share
        of one set's standardised variance that the other set's variate explains.
        {_redundancy_sentence(model)} Over all pairs, the second set explains
        {total["first_redundancy"]:.1%} of the first, and the first
        {total["second_redundancy"]:.1%} of the second. Each total is the mean *R*² of that set's
        columns, when each is regressed on the whole of the other set.
    """)
    yield headed(
        shares.rename(index=str).rename_axis("Pair"),
        "The share of each set's variance that its own variate holds, and that the other explains.",
        {
            "first_extracted": ("First set, by U", ".1%"),
            "first_redundancy": ("First set, by V", ".1%"),
            "second_extracted": ("Second set, by V", ".1%"),
            "second_redundancy": ("Second set, by U", ".1%"),
        },
        rows=_MOST_PAIRS,
    )


def checks(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """Straightness, normality and outliers."""
    curve, width = model.curvature, len(model.first.means) + len(model.second.means)
    straight = "U1 has only two values, so there is no curve to look for."
    if not np.isnan(curve["gain"]):
        straight = f"""Adding the square of U1 to the line for V1 explains a further
        {curve["gain"]:.1%} of its variance ({p_value(curve["p_value"])}). Curves between single
        columns were not looked for."""
    yield Heading("Are the assumptions met?")
    yield Text(f"""
        Correlations measure straight-line relations. {straight}

        The tests need independent rows, and in a small sample at least one set that is normal. For
        both sets together, {assumptions.mardia_sentence(model.mardia)}
        {assumptions.outlier_sentence(model.outliers)} There are
        {number(len(model.scores) / width)} rows for each column.
    """)
    yield assumptions.distances_figure(model.distances, None, width, "")


SECTIONS = (strength, meaning, redundancy, checks)


def methods(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """How the analysis was done."""
    codings = (axes.coding_sentence(s.predictors, table.label) for s in (model.first, model.second))
    validated = f"We re-estimated the correlations by {rates.validation(model.folds, table)}."
    yield Text(f"""
        We related a first set of variables ({_members(model.first, table)}) to a second
        ({_members(model.second, table)}) by canonical correlation analysis (Hotelling, 1936).
        {" ".join(codings)} We tested the pairs of variates in sequence by Wilks's Λ, with Rao's
        *F* approximation, at the {LEVEL:.0%} level.
        {validated * bool(model.correlations["validated"].notna().any())} We
        interpreted the variates by their structure correlations, measured the variance explained by
        redundancy (Stewart & Love, 1968), and checked normality with Mardia's (1970) tests.
    """)
    yield Reference(
        "Hotelling, H. (1936). Relations between two sets of variates. *Biometrika*, 28, 321–377."
    )
    yield assumptions.MARDIA
    yield Reference(
        "Stewart, D., & Love, W. (1968). A general canonical correlation index. "
        "*Psychological Bulletin*, 70, 160–163."
    )


def results(model: Canonical, table: reading.Table) -> Iterable[Block]:
    """What it found."""
    pairs = model.correlations.head(axes.SHOWN)
    values, validated = (
        listing(number(r, 2) for r in pairs[c]) for c in ("correlation", "validated")
    )
    subject = (
        "The canonical correlation was" if len(pairs) == 1 else "The canonical correlations were"
    )
    if len(pairs) < len(model.correlations):
        subject = f"The first {len(pairs)} canonical correlations were"
    checked = f" ({validated} in cross-validation)" if pairs["validated"].notna().any() else ""
    yield Text(f"""
        {subject} {values}{checked}. {_tests_sentence(model)} {_structure_sentence(model, table)}
        {_redundancy_sentence(model)} {assumptions.mardia_sentence(model.mardia)}
        {assumptions.dependence_sentence(table)}
    """)


def _labels(side: Side, table: reading.Table) -> axes.Labels:
    return side.predictors.labels(table.label)


def _members(side: Side, table: reading.Table) -> str:
    return names(map(table.label, side.predictors.inputs))


def _tests_sentence(model: Canonical) -> str:
    """The overall test, and the one at which the sequence stopped."""

    def wilks(row: pd.Series) -> str:
        return f"Wilks's Λ = {number(row['wilks'])}, {f_test(row)}"

    pairs, found = model.correlations, model.significant
    if found == 0:
        return f"The sets were not significantly related ({wilks(pairs.iloc[0])})."
    related = f"The sets were significantly related ({wilks(pairs.iloc[0])})."
    if found == len(pairs):
        return related + f" Tested in sequence, every pair had *p* < {LEVEL}." * (found > 1)
    return f"""{related} Tested in sequence, {count(found, "pair")} had *p* < {LEVEL}, and what
    remained did not ({wilks(pairs.iloc[found])})."""


def _structure_sentence(model: Canonical, table: reading.Table) -> str:
    """The columns that go with the first pair, and with each later one that the tests support."""
    sentences = []
    for j in range(min(max(model.significant, 1), axes.SHOWN)):
        u, v = (
            axes.strongest(side.structure.iloc[:, j], _labels(side, table))
            for side in (model.first, model.second)
        )
        sentences.append(f"U{j + 1} correlated most with {u}; V{j + 1} with {v}.")
    return " ".join(sentences)


def _suppressors_sentence(model: Canonical, table: reading.Table) -> str:
    found: list[str] = []
    for side in (model.first, model.second):
        weights, r = side.weights.iloc[:, 0], side.structure.iloc[:, 0]
        against = weights.index[(weights * r < 0) & (weights.abs() >= _NOTABLE)]
        found += [_labels(side, table)[name] for name in against]
    return f"""In the first pair, the weight and the correlation of {names(found)} have opposite
    signs. Such a weight corrects for other columns, and is no evidence of an opposite
    relation.""" * bool(found)


def _redundancy_sentence(model: Canonical) -> str:
    first = model.redundancy().iloc[0]
    return f"""V1 explained {first["first_redundancy"]:.1%} of the variance of the first set, and U1
    {first["second_redundancy"]:.1%} of that of the second."""
