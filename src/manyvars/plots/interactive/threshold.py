"""A slider for the threshold that turns probabilities into classes."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from manyvars.plots.interactive.display import show
from manyvars.plots.style import BLUE, GREY, INK, ORANGE

_CORNERS = [  # the count, its name, and its corner of the histogram
    ("false_negatives", "missed", "left", "top"),
    ("true_positives", "found", "right", "top"),
    ("true_negatives", "cleared", "left", "bottom"),
    ("false_positives", "false alarms", "right", "bottom"),
]
_WIDTH, _HEIGHT = 310, 230


def threshold(
    table: pd.DataFrame,
    outcomes: Sequence[str] = ("no event", "event"),
    start: float = 0.5,
    on_paper: Sequence[float] = (),
) -> None:
    """Show the confusion counts and the place on the ROC curve as a slider moves the threshold.

    Parameters
    ----------
    table : DataFrame
        From `logistic.thresholds`.
    outcomes : pair of str
        The names of the other outcome and of the event.
    start : float
        The threshold that is shown first.
    on_paper : list of float, optional
        The thresholds that the PDF prints. By default, the first.
    """
    step = float(table.index[1] - table.index[0])
    slider = alt.binding_range(min=0, max=1, step=step, name="Threshold ")
    cut = alt.param("cut", value=round(start / step) * step, bind=slider)
    rows = alt.Chart(table.assign(alarms=1 - table["specificity"]).reset_index())
    chosen = rows.transform_filter(f"abs(datum.threshold - cut) < {step / 2}")

    counts = [
        chosen.transform_calculate(text=f"datum.{count} + ' {name}'")
        .mark_text(align=side, baseline=edge, fontWeight=600)  # type: ignore[arg-type]
        .encode(
            x=alt.value(4 if side == "left" else _WIDTH),
            y=alt.value(0 if edge == "top" else _HEIGHT - 3),
            text="text:N",
            color=alt.value(ORANGE if edge == "top" else BLUE),
        )
        for count, name, side, edge in _CORNERS
    ]
    rule = chosen.mark_rule(color=INK, strokeDash=[4, 3]).encode(
        x="threshold:Q", y=alt.value(18), y2=alt.value(_HEIGHT - 20)
    )
    left = alt.layer(_histogram(table, outcomes), rule, *counts, width=_WIDTH, height=_HEIGHT)

    x = alt.X("alarms:Q", title="1 − specificity").axis(tickCount=3)
    y = alt.Y("sensitivity:Q", title="Sensitivity").axis(tickCount=3)
    curve = rows.mark_line(color=GREY).encode(x, y, order="threshold:Q")
    dot = chosen.mark_circle(size=110, color=INK, opacity=1).encode(x, y)
    error = (
        chosen.transform_calculate(text="'error ' + format(datum.error, '.1%')")
        .mark_text(align="right", fontWeight=600)
        .encode(x=alt.value(170), y=alt.value(_HEIGHT - 10), text="text:N")
    )
    right = alt.layer(curve, dot, error, width=170, height=_HEIGHT)
    description = "Predicted probabilities by outcome, and the ROC curve, at a chosen threshold"
    states = [{"cut": round(round(value / step) * step, 5)} for value in dict.fromkeys(on_paper)]
    show(alt.hconcat(left, right, description=description).add_params(cut), states)


def _histogram(table: pd.DataFrame, outcomes: Sequence[str]) -> alt.Chart:
    """Events upwards and the rest downwards. Rows on the wrong side of the threshold are pale."""
    edges = table.index.to_series()
    steps = table[["false_negatives", "true_negatives"]].diff() * [1, -1]
    bars = steps.assign(low=edges.shift(), high=edges).dropna().melt(["low", "high"])
    room = 0.13 * (bars["value"].max() - bars["value"].min())
    heights = [bars["value"].min() - room, bars["value"].max() + room]
    correct = "(datum.value > 0) == (datum.low + datum.high > 2 * cut)"
    return (
        alt.Chart(bars.loc[bars["value"] != 0, ["low", "high", "value"]])
        .mark_rect()
        .encode(
            alt.X("low:Q", title="Predicted probability").scale(domain=[0, 1]).axis(tickCount=5),
            alt.X2("high:Q"),
            alt.Y("value:Q", title=f"Rows ({outcomes[1]} up, {outcomes[0]} down)")
            .scale(domain=heights, nice=False)
            .axis(labelExpr="abs(datum.value)", tickCount=5),
            y2=alt.datum(0),
            color=alt.condition("datum.value > 0", alt.value(ORANGE), alt.value(BLUE)),
            opacity=alt.condition(correct, alt.value(1), alt.value(0.35)),
        )
    )
