"""Figures for canonical correlation."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from manyvars.plots._drawing import marks
from manyvars.plots.style import BLUE, GREY, ORANGE, WIDTH

_MOST_VARIABLES = 20  # of each set


def structure_bars(first: pd.DataFrame, second: pd.DataFrame, correlations: pd.Series) -> None:
    """Draw the structure correlations of two sets of columns, with a panel for each pair.

    Parameters
    ----------
    first, second : DataFrame
        Each set's correlations with its own variates. A large set is cut to its 20 strongest.
    correlations : Series
        The canonical correlations of the pairs to draw.
    """
    pairs = len(correlations)
    sets = [marks.strongest(table, _MOST_VARIABLES, pairs) for table in (first, second)]
    down = [len(table) for table in sets]
    size = min(WIDTH, 3 + 1.8 * pairs), 1.2 + 0.24 * sum(down)
    layout: dict = {"sharex": True, "sharey": "row", "squeeze": False, "layout": "constrained"}
    figure, panels = plt.subplots(2, pairs, figsize=size, height_ratios=down, **layout)
    for row, table, colour, name in zip(
        panels, sets, (BLUE, ORANGE), ("First", "Second"), strict=True
    ):
        for ax, values in zip(row, table.to_numpy().T, strict=True):
            ax.barh(np.arange(len(table)), values, 0.7, color=colour)
            ax.axvline(0, color=GREY, lw=0.8)
            ax.grid(axis="x")
            ax.tick_params(axis="y", length=0)
            ax.spines["left"].set_visible(False)
        row[0].set_yticks(range(len(table)), marks.shorten(table.index, 28), parse_math=False)
        row[0].set(ylim=(len(table) - 0.5, -0.5), xlim=(-1.05, 1.05))
        row[-1].yaxis.set_label_position("right")
        row[-1].set_ylabel(
            f"{name} set", color=colour, weight="bold", rotation=0, ha="left", va="center"
        )
    for j, (ax, r) in enumerate(zip(panels[0], correlations, strict=True), 1):
        ax.set_title(f"Pair {j}: r = {r:.2f}", loc="center")
        ax.set_xticks([-1, -0.5, 0, 0.5, 1], ["−1", "", "0", "", "1"])
    cut = f" (at most {_MOST_VARIABLES} of a set)" * (sum(down) < len(first) + len(second))
    figure.supxlabel(f"Correlation with the set's own variate{cut}", size=11.5)
