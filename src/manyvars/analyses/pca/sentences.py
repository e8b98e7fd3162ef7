"""Sentences on the components. Those in the past tense also make up the results."""

import pandas as pd

from manyvars import reading
from manyvars.analyses._factors.wording import correlated, draws, labels
from manyvars.analyses.wording import count, literal, number
from manyvars.methods.pca import Components

STRONG = 0.5  # the correlation from which a column helps to name a component
HELD = 0.5  # the share of a column's variance that a fair summary holds
MOST_DESCRIBED = 6


def kept(model: Components) -> str:
    """How many components were kept, and what they hold."""
    share = model.explained.sum()
    return f"{count(model.keep, 'component')}, with {share:.1%} of the total variance"


def rules(model: Components) -> str:
    """What each rule would keep."""
    to_target, above_mean = model.counts.iloc[:2]
    text = (
        f"Reaching 85% of the variance took {count(to_target, 'component')}, "
        f"and the rule of the mean eigenvalue gave {above_mean}."
    )
    if noise := model.parallel:
        text += (
            f" Parallel analysis ({draws(noise)}) gave {noise.by_mean} by the mean and "
            f"{noise.by_percentile} by the 95th percentile."
        )
    return text


def reason(model: Components) -> str:
    """Why that many were kept."""
    noise = model.parallel
    if model.chosen:
        text = "The number was our own choice."
    elif noise is None:
        text = "The number followed the rule of the mean eigenvalue."
    elif noise.by_mean:
        text = "The number followed parallel analysis, by the mean."
    else:
        text = "Parallel analysis supported none, so it serves only as a description."
    if noise and noise.by_mean and not noise.by_percentile:
        text += " Even the first eigenvalue was within the range of chance."
    return text


def marks(model: Components) -> pd.DataFrame:
    """What the components are named by: the correlations, or after an oblique turn the pattern."""
    marks = model.correlations.iloc[:, : model.keep]
    if model.oblique:
        marks = model.loadings.div(1 if model.standardised else model.sample.sds, axis=0)
    return marks


def described(model: Components, table: reading.Table) -> list[str]:
    """Each kept component's share, and the columns that go with it."""
    sentences = []
    for name, column in marks(model).iloc[:, :MOST_DESCRIBED].items():
        size = "after rotation"
        if model.rotation == "none":
            size = f"(eigenvalue {number(model.eigenvalues[name])})"
        sentences.append(
            f"{literal(name)} accounted for {model.explained[name]:.1%} of the variance {size} and "
            f"{_meaning(column, model.oblique, table)}."
        )
    if model.keep > MOST_DESCRIBED:
        sentences.append("The later components are given in the result tables.")
    if model.oblique:
        sentences.append(correlated("components", model.component_correlations))
    return sentences


def coverage(model: Components, table: reading.Table) -> str:
    """Which columns the kept components summarise poorly."""
    weak = model.held.index[model.held.round(2) < HELD]
    if not len(weak):
        return "The solution holds at least half of the variance of every column."
    whose = "its variance" if len(weak) == 1 else "the variance of each"
    return (
        f"The solution is a poor summary of {labels(weak, table)}, holding under half of {whose}."
    )


def _meaning(marks: pd.Series, oblique: bool, table: reading.Table) -> str:
    verb, link, noun, symbol = "correlated", "with", "correlations", "*r* = "
    if oblique:
        verb, link, noun, symbol = "loaded", "on", "loadings", ""
    r = marks.sort_values(key=abs, ascending=False).round(2)
    strong = r[r.abs() >= STRONG]
    if strong.empty:
        largest = f"{labels(r.index[:1], table)} ({r.iloc[0]:.2f})"
        return f"had only weak {noun}, the largest {link} {largest}"
    phrases = []
    for way, side in {"positively": strong[strong > 0], "negatively": strong[strong < 0]}.items():
        if len(side):
            ends = " to ".join(dict.fromkeys(f"{end:.2f}" for end in side.iloc[[0, -1]]))
            phrases.append(f"{way} {link} {labels(side.index, table)} ({symbol}{ends})")
    return f"{verb} " + ", and ".join(phrases)
