"""Estimates with their confidence intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.markers import CARETLEFT, CARETRIGHT

from manyvars.plots._drawing import marks
from manyvars.plots.style import GREY

_LIMITS = ["conf_low", "conf_high"]


def intervals(
    table: pd.DataFrame | Mapping[str, pd.DataFrame],
    ratios: bool = False,
    xlabel: str | None = None,
    ax: Axes | None = None,
) -> None:
    """Plot each term's estimate and confidence interval, leaving out the intercept.

    `table` has terms as its index, and the columns `estimate`, `conf_low` and `conf_high`.
    A dict of such tables draws them side by side, with its keys as the legend.
    With `ratios`, the values are odds ratios and the axis is logarithmic. An interval that would
    flatten the others runs off the scale, with an arrowhead.
    """
    given = {"": table} if isinstance(table, pd.DataFrame) else table
    tables = {
        name: t.drop(index=["(Intercept)", "Intercept"], errors="ignore")
        for name, t in given.items()
    }
    if ratios:  # an infinite ratio cannot be drawn
        tables = {name: t[["estimate", *_LIMITS]].clip(1e-100, 1e100) for name, t in tables.items()}
    view = _view(pd.concat(tables), ratios)
    terms = pd.Index(list(dict.fromkeys(term for t in tables.values() for term in t.index)))
    rows = min((0.2 + 0.13 * len(tables)) * len(terms), max(5, 0.19 * len(terms)))
    ax = marks.axes(ax, 1 + 0.3 * (len(tables) > 1) + rows)
    ax.axvline(1 if ratios else 0, color=GREY, lw=0.9, ls="--")
    for i, (name, t) in enumerate(tables.items()):
        y = terms.get_indexer(t.index) + (i - (len(tables) - 1) / 2) * 0.7 / len(tables)
        colour, marker = marks.look(i)
        ax.hlines(y, t["conf_low"], t["conf_high"], color=colour, lw=1.8)
        ax.plot(t["estimate"], y, marker, color=colour, ms=6, label=name)
        if view is not None:
            _overflow(ax, t, y, view, colour)
    ax.set_yticks(range(len(terms)), marks.shorten(terms, 40), parse_math=False)
    ax.set_ylim(len(terms) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    what = "Odds ratio (log scale)" if ratios else "Coefficient"
    ax.set_xlabel(xlabel or f"{what}, with its 95% interval", parse_math=False)
    if view is not None:
        ax.set_xlim(*view)
        marks.note(ax, "An arrowhead marks an interval that runs off the scale.")
    if ratios:
        ax.set_xscale("log")
        logarithmic_ticks(ax.xaxis)
    if len(tables) > 1:
        marks.as_typed(ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0))


def _view(table: pd.DataFrame, ratios: bool) -> np.ndarray | None:
    """Limits that leave out the intervals so wide that they would flatten the rest, if any are."""
    ends = table[_LIMITS].dropna().to_numpy(float)
    ends = np.log(ends) if ratios else ends
    if len(ends) < 2:
        return None
    widths = ends[:, 1] - ends[:, 0]
    usual = np.r_[0, ends[widths <= 10 * np.quantile(widths, 0.5, method="lower")].ravel()]
    if not 0 < 5 * np.ptp(usual) < np.ptp(np.r_[0, ends.ravel()]):
        return None
    view = np.array([usual.min(), usual.max()]) + 0.3 * np.ptp(usual) * np.array([-1, 1])
    return np.exp(view) if ratios else view


def _overflow(ax: Axes, table: pd.DataFrame, y: np.ndarray, view: np.ndarray, colour: str) -> None:
    """Point to where intervals leave the view, and write out the estimates that lie beyond it."""
    for edge, sign, limit, head in zip(
        view, (-1, 1), _LIMITS, (CARETLEFT, CARETRIGHT), strict=True
    ):
        rows = y[sign * table[limit] > sign * edge]
        ax.plot(np.full(len(rows), edge), rows, marker=head, ls="", color=colour, ms=7, mew=0)
        for value, height in zip(table["estimate"], y, strict=True):
            if sign * value > sign * edge:
                text, side = f"{value:.3g}".replace("-", "−"), "right" if sign > 0 else "left"
                label = ax.annotate(text, (edge, height), (-10 * sign, 0), "data", "offset points")
                label.set(size=9.5, ha=side, va="center", bbox={"fc": "white", "lw": 0, "pad": 1})


def logarithmic_ticks(axis: Axis) -> None:
    """Mark a logarithmic axis with plain numbers, enough of them to read it by."""
    low, high = axis.get_view_interval()
    if high / low < 3:
        axis.set_major_locator(ticker.MaxNLocator(6))
    else:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high / low < 1000 else (1,)))
    axis.set_major_formatter(lambda value, _: f"{value:,.6g}")
    axis.set_minor_locator(ticker.NullLocator())
