"""Predicted values that explain a model's interactions and transformations in the data's units."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients import sentences
from manyvars.analyses._coefficients.curves import draw, panels_of, takes_dots
from manyvars.analyses._coefficients.grids import (
    MOST_LINES,
    MOST_TICKS,
    Predict,
    chosen_values,
    combinations,
    is_continuous,
    value_text,
    views,
)
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import listing, literal, names, p_value
from manyvars.documents import Block, Data, Figure, Heading, Table, Text
from manyvars.documents.numbers import steady_decimals
from manyvars.methods.design.variables import LOGARITHMS

MOST_PANELS = 6
MOST_CONTRASTS = 24

Contrast = Callable[[np.ndarray], pd.DataFrame]  # differences of design rows -> their tests


def section(
    terms: Terms,
    predict: Predict,
    what: str,
    *,
    probability: bool = False,
    data: pd.DataFrame | None = None,
) -> Iterator[Block]:
    """Draw and list predictions, if the model has an interaction or a transformation.

    `predict` gives values in the units that `what` names, in plain text. If the terms' rows hold
    imputed values, `data` holds them as they were recorded.
    """
    if not (wanted := views(terms)):
        return
    panels = list(itertools.islice(panels_of(terms, wanted), MOST_PANELS + 1))
    shown = list(dict.fromkeys(view for view, _ in panels[:MOST_PANELS]))
    others = any(len(view) < len(terms.design.formula.columns) for view in shown)
    held = " Other predictors are held at their median or commonest category." if others else ""
    cut = f" The first {MOST_PANELS} panels are shown." if len(panels) > MOST_PANELS else ""
    yield Heading("What the model predicts")
    yield Text(
        "The coefficients of an interaction or a transformation are hard to read by themselves. "
        f"The figure shows what they add up to, as the predicted {literal(what)}.{held}"
    )
    dots, note = None, ""
    if not (others or probability) and any(takes_dots(terms, view) for view in shown):
        dots = terms.rows if data is None else data.dropna()
        note = f" The dots are the {'data' if len(dots) == len(terms.rows) else 'complete rows'}."
    yield Figure(
        "predicted-values",
        f"""The predicted {literal(what)}, with 95% intervals. No curve goes beyond the
        range of the data.{note}{cut}""",
        f"Predicted {what} against {listing(terms.label(view[0]) for view in shown)}.",
        partial(draw, terms, panels[:MOST_PANELS], predict, what, probability, dots),
    )
    grids = [
        combinations(terms, view, [chosen_values(terms, name) for name in view]) for view in shown
    ]
    where = [
        "; ".join(f"{terms.label(name)} = {value_text(row[name])}" for name in view)
        for view, grid in zip(shown, grids, strict=True)
        for row in grid[list(view)].to_dict("records")
    ]
    grid = pd.concat(grids, ignore_index=True)
    found = predict(grid)[["predicted", "conf_low", "conf_high"]].set_axis(grid.index)
    yield Table(
        found.set_axis(pd.Index(where, name="Where")),
        f"""The predicted {literal(what)}, with 95% intervals. A number with many values is set to
        its 10th, 50th and 90th percentiles.""",
        ".1%" if probability else steady_decimals(found.to_numpy().ravel()),
        sentences.HEADERS,
        rows=30,
    )
    yield Data("predicted_values", pd.concat([grid, found], axis=1))


def simple_effects(terms: Terms, contrast: Contrast) -> pd.DataFrame:
    """For each interaction of two columns, the effect of the first at each value of the second.

    Where a number meets groups, the groups are also compared at three values of the number.
    """
    found = [pd.DataFrame(columns=["column", "effect", "where"])]
    pairs = [view for view in views(terms) if len(view) == 2]
    pairs += [(b, a) for a, b in pairs if is_continuous(terms, a) and not is_continuous(terms, b)]
    for focal, moderator in pairs:
        uses = [v for v in terms.design.formula.variables if focal in v.columns]
        logged = uses[0].function in LOGARITHMS
        if len(uses) > 1 or not (uses[0].keeps_levels or logged or uses[0].function == "scale"):
            continue  # a curve has no single slope
        base, *levels = chosen_values(terms, focal, MOST_TICKS)
        if uses[0] in terms.design.counts:
            base, *levels = terms.design.counts[uses[0]].index[:MOST_TICKS]
        if uses[0] in terms.design.counts or not is_continuous(terms, focal):
            steps = {
                f"{terms.label(focal)}, {value_text(one)} against {value_text(base)}": one
                for one in levels
            }
        elif logged:
            steps = {f"{terms.label(focal)}, per doubling": 2 * base}
        elif terms.design.is_logarithm(uses[0]):  # the column itself holds logarithms
            steps = {f"{terms.recorded(uses[0])}, per doubling": base + np.log(2)}
        else:
            steps = {f"{terms.label(focal)}, per unit": base + 1}
        values = chosen_values(terms, moderator)
        start = terms.design.matrix(combinations(terms, (focal, moderator), [[base], values]))
        for effect, value in steps.items():
            end = terms.design.matrix(combinations(terms, (focal, moderator), [[value], values]))
            where = [f"{terms.label(moderator)} = {value_text(one)}" for one in values]
            found.append(contrast(end - start).assign(column=focal, effect=effect, where=where))
    return pd.concat(found, ignore_index=True)


def simple_table(effects: pd.DataFrame, units: str) -> Iterator[Block]:
    """The table of simple effects, if there are any."""
    if effects.empty:
        return
    index = pd.Index(effects["effect"] + ", where " + effects["where"], name="Effect")
    yield Table(
        effects[[*sentences.LIMITS, "p_value"]].set_axis(index),
        f"""Simple effects: what one predictor does at set values of the one it interacts with,
        {units}, with 95% intervals.""",
        sentences.common_decimals(effects) | {"p_value": "p"},
        sentences.HEADERS,
        rows=MOST_CONTRASTS,
    )
    yield Data("simple_effects", effects.drop(columns="column"))


def linear_findings(terms: Terms, coefficients: pd.DataFrame, effects: pd.DataFrame) -> Text:
    """A linear model's slopes and simple effects: as ratios, if its response is a logarithm."""
    opening, ratio = f"The mean of {literal(terms.response)} differed by", None
    if terms.logged:
        opening, ratio = f"The {literal(terms.typical)} was multiplied by", terms.design.own_units
    simple = simple_findings(effects, "ratio" if ratio else "difference", ratio)
    return Text(sentences.findings(terms, coefficients, opening, ratio), " ", simple)


def simple_findings(effects: pd.DataFrame, what: str, ratio: sentences.Ratio | None = None) -> str:
    """The simple effects of as many columns as a few sentences can hold."""
    found, so_far = [], effects.groupby("column", sort=False).size().cumsum()
    quoted = effects[effects["column"].isin(so_far.index[so_far <= MOST_LINES])]
    for effect, rows in quoted.groupby("effect", sort=False):
        parts = []
        for _, row in rows.iterrows():
            shown = sentences.figures(row[sentences.LIMITS].to_numpy(float), ratio)
            middle, details = sentences.interval(shown, p_value(row.p_value))
            parts.append(f"{middle} where {literal(row['where'])} {details}")
        found.append(f"For {names([effect])}, the {what} was {listing(parts)}.")
    return " ".join(found)
