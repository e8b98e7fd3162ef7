"""Figures for rows that come in groups."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from manyvars.plots._drawing import marks
from manyvars.plots.style import BLUE, GREY, ORANGE, WIDTH

_MOST_PATHS = 100
_MOST_NAMED, _MOST_DRAWN = 30, 300  # groups
_MOST_PANELS = 4
_MOST_TICKS = 4  # values of a number, for each to get a tick of its own
Z = 1.96  # for 95% intervals


def paths(x: pd.Series, y: pd.Series, groups: np.ndarray, ax: Axes | None = None) -> None:
    """Draw a thin line through each group's means of `y` at each `x`, and a thick one for all.

    Parameters
    ----------
    x, y : Series
        Numbers, or for `x` categories. Their names title the axes.
    groups : array
        Each row's group. Of more than 100 groups, a seeded sample is drawn.
    ax : Axes, optional
        Where to draw. The default is a new figure.
    """
    ax = marks.axes(ax, 3.8)
    codes = pd.factorize(groups, sort=True)[0]
    across = x.cat.codes if isinstance(x.dtype, pd.CategoricalDtype) else x
    rows = pd.DataFrame({"group": codes, "x": across.to_numpy(float), "y": y.to_numpy(float)})
    shown = np.random.default_rng(0).permutation(codes.max() + 1)[:_MOST_PATHS]
    means = rows[rows["group"].isin(shown)].groupby(["group", "x"])["y"].mean().reset_index("x")
    lines = [own.to_numpy() for _, own in means.groupby(level="group")]
    ax.add_collection(LineCollection(lines, colors=GREY, linewidths=0.7, alpha=0.6))
    ax.plot(means["x"], means["y"], "o", color=GREY, ms=2.5, mew=0, alpha=0.6)
    ax.plot(rows.groupby("x")["y"].mean(), "o-", color=BLUE, linewidth=2.5)
    marks.title_axes(ax, [x.name, y.name])
    if across is not x:
        levels = x.cat.categories
        ax.set_xticks(range(len(levels)), marks.wrap(levels, 90 // len(levels)), parse_math=False)
    elif len(occasions := rows["x"].unique()) <= _MOST_TICKS:
        ax.set_xticks(occasions)
    if codes.max() >= _MOST_PATHS:
        marks.note(
            ax, f"The thin lines are a sample of {_MOST_PATHS} of {codes.max() + 1:,} groups."
        )


def caterpillar(effects: pd.DataFrame, errors: pd.DataFrame) -> None:
    """Plot each group's predicted effects with 95% intervals, in order of the first effect.

    Parameters
    ----------
    effects, errors : DataFrame
        A row for each group and a column for each effect, of which the first four are drawn. Up to
        30 groups are named, and of more than 300 only evenly spaced ranks are drawn.
    """
    order = np.argsort(effects.iloc[:, 0].to_numpy(), kind="stable")
    ranks = np.unique(np.linspace(0, len(order) - 1, _MOST_DRAWN).round().astype(int))
    shown, columns = order[ranks], effects.columns[:_MOST_PANELS]
    height = 1.4 + 0.17 * len(order) if len(order) <= _MOST_NAMED else 4.2
    _, axes = plt.subplots(1, len(columns), sharey=True, figsize=(WIDTH, height), squeeze=False)
    few = len(shown) <= 2 * _MOST_NAMED
    for ax, name, title in zip(
        axes[0], columns, marks.wrap(columns, 70 // len(columns)), strict=True
    ):
        centre, margin = effects[name].to_numpy()[shown], Z * errors[name].to_numpy()[shown]
        ax.axvline(0, color=ORANGE, linewidth=0.9, linestyle="--")
        ax.hlines(ranks + 1, centre - margin, centre + margin, color=GREY, linewidth=0.4 + few / 2)
        ax.plot(centre, ranks + 1, "o", color=BLUE, ms=4.5 if few else 2, mew=0)
        ax.set_title(title, parse_math=False)
    plt.gcf().supxlabel("Departure from the average group", size=11.5)
    first, title = axes[0, 0], marks.shorten([effects.index.name or "Group"], 30)[0]
    if len(order) <= _MOST_NAMED:
        first.set_yticks(ranks + 1, marks.shorten(effects.index[shown]), parse_math=False, size=9)
        first.set_ylabel(title, parse_math=False)
        first.set_ylim(0.3, len(order) + 0.7)
    else:
        first.set_ylabel(f"{title}, by rank", parse_math=False)
