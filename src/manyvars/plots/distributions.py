"""Histograms with density curves, smoothed by R's rule."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import ArrayLike

from manyvars.plots._drawing import marks
from manyvars.plots._drawing.numerals import Numbers, brief, round_values
from manyvars.plots.style import BLUE, GREY, WIDTH

_BARS = "#c3dbec"


def bandwidth(values: ArrayLike) -> float:
    """R's default bandwidth for a density curve: 0.9 min(SD, IQR / 1.34) n^(-1/5).

    This is `bw.nrd0`. seaborn's default is wider, by far so for a skewed variable.
    """
    x = _finite(values)
    sd = x.std(ddof=1) if len(x) > 1 else 0.0
    lower, upper = np.quantile(x, [0.25, 0.75])
    spread = min(sd, (upper - lower) / 1.34) or sd or abs(x[0]) or 1.0
    return float(0.9 * spread * len(x) ** -0.2)


def densities(data: pd.DataFrame | pd.Series, adjust: float = 1, ax: Axes | None = None) -> None:
    """Draw a histogram and a density curve for each numeric column.

    The bandwidth is R's times `adjust`. Up to three columns get a density axis; more are drawn
    as small panels, each scaled to its own height.
    """
    table = pd.DataFrame(data).select_dtypes(["number", "bool"])
    count = table.shape[1]
    if count > (1 if ax else 3):
        _small_panels(table, adjust, ax)
        return
    panels = [ax] if ax else plt.subplots(1, count, figsize=(WIDTH, 3), squeeze=False)[1][0]
    names = marks.shorten(table.columns, 72 // count)
    for panel, name, (_, column) in zip(panels, names, table.items(), strict=True):
        x = _finite(column)
        panel.stairs(*_histogram(x), fill=True, color=_BARS)
        width = adjust * bandwidth(x)
        panel.plot(*curve(x, x.min() - 3 * width, x.max() + 3 * width, width), color=BLUE)
        panel.set_xlabel(name, parse_math=False)
    panels[0].set_ylabel("Density")


def curve(x: np.ndarray, low: float, high: float, width: float) -> tuple[np.ndarray, np.ndarray]:
    """A grid from `low` to `high`, which must span `x`, and the Gaussian kernel density on it."""
    size = int(np.clip(6 * (high - low) / width, 128, 1024))
    grid, step = np.linspace(low, high, size, retstep=True)
    # Each value is shared between its two grid points, so the time is linear in the rows.
    position = (x - low) / step
    left = np.minimum(position.astype(int), size - 2)
    share = position - left
    mass = np.bincount(left, 1 - share, size) + np.bincount(left + 1, share, size)
    kernel = np.exp(-0.5 * (np.arange(1 - size, size) * step / width) ** 2)
    area = max(kernel.sum() * step, width * np.sqrt(2 * np.pi))
    return grid, np.convolve(kernel, mass, "valid") / (len(x) * area)


def _small_panels(table: pd.DataFrame, adjust: float, ax: Axes | None) -> None:
    """All panels share one axes: panel (row, column) fills the unit square at (column, -row)."""
    count = table.shape[1]
    # Up to five panels in a row, or fewer where that fills the last row better.
    across = 4 if count in (4, 7, 8, 11, 12, 16) else 3 if count in (6, 9) else min(count, 5)
    down = -(-count // across)
    ax = marks.axes(ax, min(1.35 * down + 0.2, 9.5))
    bars, curves, bases, ticks = [], [], [], []
    names = marks.shorten(table.columns, 90 // across)
    for i, (_, column) in enumerate(table.items()):
        x = _finite(column)
        heights, edges = _histogram(x)
        grid, density = curve(x, edges[0], edges[-1], adjust * bandwidth(x))
        left, base = i % across + 0.07, 0.22 - i // across
        span, top = edges[[0, -1]], max(heights.max(), density.max()) / 0.58
        ends = (left, left + 0.86)
        outline = np.r_[0, heights.repeat(2), 0]
        bars.append(np.c_[np.interp(edges.repeat(2), span, ends), base + outline / top])
        curves.append(np.c_[np.interp(grid, span, ends), base + density / top])
        for value in round_values(*span):
            at = float(np.interp(value, span, ends))
            ticks.append((at, base - 0.1, brief(value)))
            bases.append([(at, base), (at, base - 0.025)])
        bases.append([(ends[0], base), (ends[1], base)])
        ax.text(left, base + 0.63, names[i], size=10.5, parse_math=False, in_layout=False)
    ax.add_collection(PolyCollection(bars, facecolors=_BARS, linewidths=0))
    ax.add_collection(LineCollection(bases, colors=GREY, linewidths=0.7))
    ax.add_collection(LineCollection(curves, colors=BLUE, linewidths=1.3))
    tick_x, tick_y, strings = zip(*ticks, strict=True)
    Numbers(ax, tick_x, tick_y, strings, room=(0.3, 0.14), size=9.5)
    ax.set(xlim=(0, across), ylim=(1 - down, 1), xticks=[], yticks=[], frame_on=False)
    ax.set_ylabel("Density (each panel on its own scale)" if down > 1 else "Density")


def _histogram(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Densities and edges. Whole numbers get bins of whole width, so none is empty by accident."""
    bins = int(np.clip(np.sqrt(len(x)), 8, 40))
    low, high = x.min(), x.max()
    if (x == np.round(x)).all():
        step = np.ceil((high - low + 1) / bins)
        bins = int(np.ceil((high - low + 1) / step))
        low, high = low - 0.5, low - 0.5 + bins * step
    return np.histogram(x, bins, (low, high), density=True)


def _finite(values: ArrayLike) -> np.ndarray:
    x = pd.Series(values).to_numpy(float, na_value=np.nan)
    return x[np.isfinite(x)]
