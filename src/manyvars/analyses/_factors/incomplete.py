"""A fit to all the rows, set beside the same fit to the complete ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._factors import sources
from manyvars.analyses.wording import count, listing, literal, number
from manyvars.documents import Block, Data, Heading, Note, Table, Text
from manyvars.messages import Flag, Setting
from manyvars.methods._factors.sample import Sample, SampleModel
from manyvars.methods._shared.wording import some

SAME = 0.95  # the congruence from which two columns of loadings count as the same
SHIFT = 0.05  # a loading that crosses a threshold by moving less has not changed its meaning
DRIFT = 0.01  # nor has an index of fit that changes its grade by moving less

_Model = TypeVar("_Model", bound=SampleModel)


@dataclass(frozen=True)
class Summary:
    """What is compared of one fit."""

    loadings: pd.DataFrame
    cut: float  # the size from which a loading is interpreted
    numbers: dict[str, str]  # as they are shown
    verdicts: dict[str, object]  # conclusions, each under a phrase such as "the kind of solution"
    grades: dict[str, tuple[str, float]] = field(default_factory=dict)  # by index, with its value


def section(
    model: _Model, summary: Callable[[_Model], Summary], table: reading.Table
) -> Iterator[Block]:
    """Say how incomplete rows were used, and what difference they made."""
    sample = model.sample
    if sample.estimate is None or sample.rows is None:
        return
    yield Heading("With and without the incomplete rows")
    if not sample.incomplete:
        yield Text("No row was partly filled, so ", Setting("impute", True), " changed nothing.")
        return
    complete = len(sample.rows.dropna())
    yield Text(f"""
        The results above use all {sample.n:,} rows that have any value, of which
        {sample.n - complete:,} are incomplete; {sample.missing:.1%} of the values are missing.
        Each row contributes the values that it has. This is right if, among rows that are alike in
        their recorded values, the missing values are like the recorded ones. The data cannot show
        that.
    """)
    if model.complete_cases is None:
        yield Text(f"The same model could not be fitted to the {count(complete, 'complete row')}.")
        return
    ours, theirs = summary(model), summary(model.complete_cases)
    matched, congruence, moved = _compare(ours, theirs, table)
    sides = {"All rows": ours, "Complete rows": theirs}
    rows = {
        name: {"Rows": number(n)} | side.numbers
        for (name, side), n in zip(sides.items(), (sample.n, complete), strict=True)
    }
    yield Table(pd.DataFrame(rows).rename_axis("Result"), "The same analysis of both sets of rows.")
    alike = {"Congruence": congruence, "Largest change": (ours.loadings - matched).abs().max()}
    yield Table(
        pd.DataFrame(alike).rename_axis("Loadings on"),
        "How alike the two sets of loadings are. The congruence is 1 if they are proportional.",
        3,
    )
    yield Text(verdict(model, summary, table))
    if moved:
        text = f"The complete rows alone lead to another conclusion about {listing(moved)}."
        yield Note(Flag("conclusion_moved", f"{text} Report both results."))
    yield Data("complete_case_loadings", matched.reset_index(names="variable"))


def verdict(model: _Model, summary: Callable[[_Model], Summary], table: reading.Table) -> str:
    """Whether any conclusion moved, by stated thresholds."""
    if model.complete_cases is None:
        return ""
    ours, theirs = summary(model), summary(model.complete_cases)
    _, congruence, moved = _compare(ours, theirs, table)
    if moved:
        return (
            f"The complete rows alone led to another conclusion about {literal(listing(moved))}. "
            f"The lowest congruence between the two sets of loadings was {congruence.min():.3f}."
        )
    graded = f"no index of fit changed its grade by a change of {DRIFT} or more, "
    return (
        f"With the complete rows alone, no conclusion moved: every congruence was at least {SAME}, "
        f"no loading crossed {ours.cut} in size by a change of {SHIFT} or more, "
        f"{graded if ours.grades else ''}and {listing(ours.verdicts)} stayed the same."
    )


def method(sample: Sample) -> Iterator[Block]:
    """The sentence for the methods."""
    if sample.incomplete:
        yield Text("""
            We handled missing values by full-information maximum likelihood (Enders & Bandalos,
            2001), taking them to be missing at random.
        """)
        yield sources.ENDERS


def _matched(ours: pd.DataFrame, theirs: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Put their columns in our order and sign, and give Tucker's congruence of each pair."""
    from scipy.optimize import linear_sum_assignment  # slow to load, and pca has no other use

    a, b = (side.to_numpy() / np.linalg.norm(side, axis=0) for side in (ours, theirs))
    rows, columns = linear_sum_assignment(np.abs(a.T @ b), maximize=True)
    cosines = (a.T @ b)[rows, columns]
    matched = (theirs.iloc[:, columns] * np.sign(cosines)).set_axis(ours.columns, axis=1)
    return matched, pd.Series(np.abs(cosines), ours.columns)


def _compare(
    ours: Summary, theirs: Summary, table: reading.Table
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """What `_matched` gives, and the conclusions that differ."""
    matched, congruence = _matched(ours.loadings, theirs.loadings)
    moved = [
        f"{what} ({theirs.verdicts[what]}, against {found} with all the rows)"
        for what, found in ours.verdicts.items()
        if found != theirs.verdicts[what]
    ]
    for index, (grade, value) in ours.grades.items():
        other, other_value = theirs.grades[index]
        if grade != other and abs(value - other_value) >= DRIFT:
            moved.append(f"the grade of the {index} ({other}, against {grade} with all the rows)")
    if unlike := some(congruence.index[congruence < SAME], "{}"):
        moved.append(f"the meaning of {unlike} (congruence under {SAME})")
    crossed = (ours.loadings.abs() >= ours.cut) != (matched.abs() >= ours.cut)
    crossed &= (ours.loadings - matched).abs() >= SHIFT
    if columns := some(map(table.label, crossed.index[crossed.any(axis=1)])):
        moved.append(f"which loadings reach {ours.cut} for {columns}")
    return matched, congruence, moved
