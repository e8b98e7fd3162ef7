"""A model's predicted values, with their intervals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from manyvars.plots._drawing import marks
from manyvars.plots.coefficients import logarithmic_ticks
from manyvars.plots.style import BLUE, INK, WIDTH

MOST_DOTS = 1000  # for each curve
_DASHES = {"s": "--", "^": "-.", "v": "--", "P": "-."}  # by marker, for print without colour


class Curve(NamedTuple):
    """`predicted`, `conf_low` and `conf_high` by a predictor's values; and any data, as (x, y)."""

    table: pd.DataFrame
    dots: np.ndarray | None = None


class Panel(NamedTuple):
    """Named curves, with titles for the horizontal axis, the legend and the panel."""

    curves: Mapping[str, Curve]
    xlabel: str
    legend: str = ""
    title: str = ""
    logarithmic: bool = False


def predicted_values(
    panels: Sequence[Panel], ylabel: str, *, logarithmic: bool = False, shares: bool = False
) -> None:
    """Draw predictions: a band along a number, or a point and a bar at each category.

    Parameters
    ----------
    panels : list of Panel
        They share the vertical axis.
    ylabel : str
    logarithmic, shares : bool, default False
        Whether that axis is logarithmic, or shows percentages.
    """
    across = min(len(panels), 3 if len(panels) in (3, 5, 6) else 2)
    down = -(-len(panels) // across)
    height = 3.8 if len(panels) == 1 else 2.9 * down + 0.5 * any(panel.legend for panel in panels)
    figure, axes = plt.subplots(down, across, figsize=(WIDTH, height), sharey=True, squeeze=False)
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    keys: dict[str, list[str]] = {}  # each legend's entries, which keep one look in every panel
    for panel in (panel for panel in panels if panel.legend):
        keys[panel.legend] = list(dict.fromkeys([*keys.get(panel.legend, []), *panel.curves]))
    looks = {(title, name): marks.look(i) for title in keys for i, name in enumerate(keys[title])}
    for ax, panel in zip(axes.flat, panels, strict=False):
        plain = (INK if keys else BLUE, "o")
        _panel(ax, panel, [looks.get((panel.legend, n), plain) for n in panel.curves], 60 // across)
        if panel.legend and len(keys) > 1:
            above = {"loc": "lower left", "bbox_to_anchor": (0, 1.1 if panel.title else 1)}
            _legend(ax, [ax], panel.legend, 60 // across, above)
    if len(keys) == 1:
        _legend(figure, figure.axes, next(iter(keys)), 80, {"loc": "outside upper left"})
    for ax in axes[:, 0]:
        ax.set_ylabel(marks.wrap([ylabel], 30)[0], parse_math=False)
    if logarithmic:
        axes[0, 0].set_yscale("log")
        logarithmic_ticks(axes[0, 0].yaxis)
    if shares:
        axes[0, 0].yaxis.set_major_formatter(ticker.PercentFormatter(1))
        axes[0, 0].set_ylim(0, min(1, axes[0, 0].get_ylim()[1]))


def _panel(ax: Axes, panel: Panel, looks: list[tuple[str, str]], letters: int) -> None:
    names = list(panel.curves)
    for i, (name, (table, dots)) in enumerate(panel.curves.items()):
        colour, marker = looks[i]
        limits = table["conf_low"], table["conf_high"]
        if pd.api.types.is_numeric_dtype(table.index):
            ax.fill_between(table.index, *limits, color=colour, alpha=0.16, lw=0)
            ax.plot(
                table.index, table["predicted"], _DASHES.get(marker, "-"), color=colour, label=name
            )
            ax.locator_params(axis="x", nbins=letters // 8 + 2)
        else:
            x = np.arange(len(table)) + (i - (len(names) - 1) / 2) * 0.5 / len(names)
            ax.vlines(x, *limits, color=colour, lw=1.8)
            ax.plot(x, table["predicted"], marker, color=colour, ms=6, label=name)
            _category_ticks(ax, table.index, letters)
        if dots is not None:
            shown = dots[:: -(-len(dots) // MOST_DOTS)]
            ax.plot(*shown.T, marker, color=colour, ms=4, alpha=0.55, mew=0)
    if panel.logarithmic:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.6g}")  # a hundredfold range has ticks enough
        ax.xaxis.set_minor_locator(ticker.NullLocator())
    ax.set_xlabel(marks.wrap([panel.xlabel], letters)[0], parse_math=False)
    ax.set_title(marks.wrap([panel.title], letters)[0], parse_math=False)


def _legend(owner: Axes | Figure, axes: list[Axes], title: str, letters: int, place: dict) -> None:
    lines = {str(line.get_label()): line for ax in axes for line in ax.lines}
    lines = {name: line for name, line in lines.items() if name and not name.startswith("_child")}
    names = marks.shorten(list(lines), letters)
    columns = max(1, letters // (max(map(len, names)) + 7))
    box = owner.legend(lines.values(), names, ncols=columns, alignment="left", **place)
    box.set_title(marks.wrap([title], letters)[0])
    box.get_title().set_fontsize(10.5)
    marks.as_typed(box)


def _category_ticks(ax: Axes, names: pd.Index, letters: int) -> None:
    crowded = max(map(len, names)) * len(names) > 1.2 * letters
    style: dict = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    ax.set_xticks(range(len(names)), marks.shorten(names, 20), parse_math=False, **style)
    ax.set_xlim(-0.5, len(names) - 0.5)
