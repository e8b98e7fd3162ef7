"""The group means, and the comparisons that follow a MANOVA."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from manyvars import reading
from manyvars.analyses._classes.quoting import f_columns, headed
from manyvars.analyses.wording import count, literal, names, number
from manyvars.documents import Block, Figure, Heading, Table, Text
from manyvars.documents.numbers import steady_decimals
from manyvars.methods.manova import Manova
from manyvars.methods.manova.follow_up import LEVEL, MOST_PAIRED
from manyvars.plots import coefficients, heatmaps

_MOST_DIFFERENCES = 60
_MOST_ACROSS = 5  # columns of means in a table
_MOST_DRAWN, _MOST_INTERVALS = 30, 60  # columns in the figure; its groups times columns


def differ(model: Manova) -> bool:
    """Whether the main test is significant."""
    return bool(model.tests.at[model.main, "p_value"] < LEVEL)


def group_means(model: Manova, table: reading.Table) -> Iterable[Block]:
    """Means and SDs, and the profile of each group."""
    labels, counts = model.predictors.labels(table.label), model.counts
    sizes = " to ".join(f"{n:,}" for n in sorted({counts.min(), counts.max()}))
    yield Heading("The groups")
    yield Text(f"There are {len(counts)} groups of {sizes} rows.")
    sized = [f"{name} (n = {n:,})" for name, n in counts.items()]
    cells = pd.DataFrame({name: _mean_and_sd(model, name) for name in labels}, sized)
    cells = cells.rename(columns=labels)
    by_group = len(counts) > max(_MOST_ACROSS, len(labels))
    cells = cells.rename_axis("Group") if by_group else cells.T.rename_axis("Column")
    cut = f" Only the first {_MOST_ACROSS} {'columns' if by_group else 'groups'} are shown."
    yield Table(
        cells.iloc[:, :_MOST_ACROSS],
        "Means, with standard deviations in brackets." + cut * (cells.shape[1] > _MOST_ACROSS),
    )
    yield _profiles(model, labels)


def columns(model: Manova, table: reading.Table) -> Iterable[Block]:
    """An analysis of variance of each column."""
    anovas = model.anovas.rename(index=model.predictors.labels(table.label))
    clear = anovas.index[anovas["p_holm"] < LEVEL]
    verdict = f"the groups differ in {names(clear)}"
    if len(clear) == len(anovas):
        verdict = "the groups differ in every column"
    elif clear.empty:
        verdict = "no single column shows a difference"
    jointly = """The groups can differ in a combination of columns and in none alone: see the
        discriminants below."""
    yield Heading("Which columns differ?")
    yield Text(f"""
        A significant MANOVA does not protect the tests that follow it from false findings, so the
        {len(anovas)} *p*-values here are adjusted by Holm's method. After that, at the
        {LEVEL:.0%} level, {verdict}. {jointly if differ(model) and clear.empty else ""}
        {"A large *p*-value does not show that the means are equal." * (len(clear) < len(anovas))}
    """)
    yield headed(
        anovas.rename_axis("Column"),
        f"""{"Welch's" if model.welch else "One-way"} analysis of variance of each column. η² is the
        share of its variance that lies between the groups.""",
        f_columns(anovas) | {"p_holm": ("Holm's *p*", "p"), "eta_squared": ("η²", 3)},
    )


def groups(model: Manova, table: reading.Table) -> Iterable[Block]:
    """Each pair of groups, on all columns together and then on each."""
    pairs, gaps = model.pairs, model.differences
    yield Heading("Which groups differ, and by how much?")
    if pairs.empty:
        yield Text(f"""
            Pairs are not compared among more than {MOST_PAIRED} groups. Merge the groups into
            fewer, or keep the rows of those that you want to compare.
        """)
        return
    clear = ((gaps["conf_low"] > 0) | (gaps["conf_high"] < 0)).sum()
    yield Text(f"""
        {pairs_sentence(model)} That distance counts standard deviations within groups, along the
        direction that best separates the two.

        The intervals for the differences in single columns hold jointly: with at least
        {1 - LEVEL:.0%} confidence, all {len(gaps):,} cover their true values (Bonferroni's method).
        Of these, {count(clear, "excludes", "exclude") if clear else "none excludes"} zero.
    """)
    if len(pairs) > 1:
        test = (
            "Krishnamoorthy and Yu's *T*², with each group's own covariance matrix"
            if model.welch
            else "Hotelling's *T*², with the covariance matrix pooled over all groups"
        )
        yield headed(
            pairs.rename_axis(["Group", "Against"]),
            f"Each pair on all columns together: Mahalanobis's distance *D*, and {test}.",
            {"distance": ("*D*", 2)} | f_columns(pairs) | {"p_holm": ("Holm's *p*", "p")},
        )
    limits = gaps[["estimate", "conf_low", "conf_high"]].head(_MOST_DIFFERENCES)
    by_column = limits.groupby("variable", sort=False)
    shown = pd.concat(_with_interval(rows) for _, rows in by_column).assign(d=gaps["cohens_d"])
    shown = shown.rename(index=model.predictors.labels(table.label), level="variable")
    cut = f"These are the first {_MOST_DIFFERENCES} of the {len(gaps):,} in `differences.csv`."
    yield Table(
        shown.rename_axis(["Column", "Group", "Minus"]),
        f"""Differences of means in original units, with simultaneous {1 - LEVEL:.0%} intervals from
        {"each group's own" if model.welch else "the pooled"} variance. Cohen's *d* is the
        difference in pooled standard deviations. {cut * (len(gaps) > _MOST_DIFFERENCES)}""",
        {"d": 2},
        {"d": "*d*"},
    )


def pairs_sentence(model: Manova) -> str:
    """How many pairs differ, and how far apart the farthest two groups lie."""
    pairs = model.pairs
    if pairs.empty:
        return ""
    distance = f"a Mahalanobis distance of {number(pairs['distance'].max(), 2)}"
    if len(pairs) == 1:
        return f"The two means were {distance} apart."
    one, other = map(literal, pairs["distance"].idxmax())
    return f"""On all columns together, {(pairs["p_holm"] < LEVEL).sum()} of the {len(pairs)} pairs
    of groups differed (Holm's *p* < {LEVEL}). The farthest apart were {other} and {one}, at
    {distance}."""


def _with_interval(limits: pd.DataFrame) -> pd.DataFrame:
    """One column's differences as text, with decimals that suit its unit."""
    decimals = steady_decimals([(limits["conf_high"] - limits["conf_low"]).max()])
    text = limits.map(number, form=decimals)
    interval = text["conf_low"] + " to " + text["conf_high"]
    return pd.DataFrame({"Difference": text["estimate"], "Interval": interval})


def _mean_and_sd(model: Manova, name: object) -> list[str]:
    means, sds = model.means[name], model.sds[name]
    decimals = steady_decimals([sds.max()])
    return [
        f"{number(m, decimals)} ({number(s, decimals)})" for m, s in zip(means, sds, strict=True)
    ]


def _profiles(model: Manova, labels: dict) -> Figure:
    counts, df = model.counts, (model.counts - 1).sum()
    sd = np.sqrt(np.diag(model.within) / df)
    gaps = (model.means - counts @ model.means / counts.sum()) / sd
    caption = "Each group's means, in pooled standard deviations from the mean of all rows"
    low, high = gaps.min(axis=None), gaps.max(axis=None)
    alt = f"The {len(counts)} groups' standardised means, which run from {low:.1f} to {high:.1f}."
    if gaps.size > _MOST_INTERVALS or len(counts) > _MOST_ACROSS + 1:
        shown = gaps.iloc[:, :_MOST_DRAWN].rename(columns=labels).T
        cut = f" The first {_MOST_DRAWN} columns are shown." * (len(labels) > _MOST_DRAWN)
        return Figure(
            "means", f"{caption}.{cut}", alt, lambda: heatmaps.heatmap(shown, label="SDs")
        )
    tables = {}
    for group, n in counts.items():
        spread, free = (model.sds.loc[group] / sd, n - 1) if model.welch else (1, df)
        gap, margin = gaps.loc[group], stdtrit(free, 1 - LEVEL / 2) * spread / np.sqrt(n)
        limits = {"estimate": gap, "conf_low": gap - margin, "conf_high": gap + margin}
        tables[str(group)] = pd.DataFrame(limits).rename(index=labels)
    return Figure(
        "means",
        f"{caption}, each with its own {1 - LEVEL:.0%} interval.",
        alt,
        lambda: coefficients.intervals(tables, xlabel="Group mean, in SDs from the overall mean"),
    )
