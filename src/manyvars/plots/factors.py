"""Figures for factor analysis: the loadings as a table and as a path diagram."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import PercentFormatter

from manyvars.plots._drawing import marks
from manyvars.plots._drawing.numerals import Numbers
from manyvars.plots.heatmaps import heatmap, name_rows
from manyvars.plots.style import BLUE, GREY, INK, ORANGE, PALE

_MOST_VARIABLES = 60
_MOST_FACTORS = 15
_NONE = 1e-9  # a loading or a correlation that is held at zero
_MOST_NUMBERED = 6  # factors; between more, the arcs lie too close to carry numbers
_FACTOR, _EDGE = 0.66, 0.08  # where a path diagram's ovals stand, and their least half-width
_SHORT, _LONG = 12, 20  # characters in a line of the narrowest and of the widest oval


def factor_loadings(
    loadings: pd.DataFrame, cut: float = 0.2, sort: bool = True, ax: Axes | None = None
) -> None:
    """Draw the loadings as a shaded table.

    A very large table is cut to its first 15 factors and the 60 variables that load most on them,
    as a note then says.

    Parameters
    ----------
    loadings : DataFrame
        A row for each variable and a column for each factor.
    cut : float
        Smaller loadings go unprinted.
    sort : bool
        Group the variables by the factor on which they load most.
    ax : Axes, optional
        Where to draw. By default, a new figure.
    """
    table = marks.strongest(loadings, _MOST_VARIABLES, _MOST_FACTORS)
    table = _grouped(table) if sort else table
    ax = marks.axes(ax, *_table_size(table))
    heatmap(table.rename_axis(index="Variable", columns="Factor"), limit=1, cut=cut, ax=ax)
    marks.note_cut(ax, table, loadings, "factors")


def path_diagram(
    loadings: pd.DataFrame,
    factor_correlations: pd.DataFrame | None = None,
    cut: float = 0.3,
    ax: Axes | None = None,
    *,
    sort: bool = True,
) -> None:
    """Draw arrows from the factors to the variables, and arcs between correlated factors.

    A variable's largest loading is a solid arrow; its others are dashed, with the largest of them
    in brackets. Large tables are cut as in `factor_loadings`.

    Parameters
    ----------
    loadings : DataFrame
        A row for each variable and a column for each factor.
    factor_correlations : DataFrame, optional
    cut : float
        Smaller loadings and correlations are not drawn, and nor are zeros.
    ax : Axes, optional
        Where to draw. By default, a new figure.
    sort : bool
        Group the variables by the factor on which they load most.
    """
    table = marks.strongest(loadings, _MOST_VARIABLES, _MOST_FACTORS)
    table = _grouped(table) if sort else table
    down, across = table.shape
    ax = marks.axes(ax, _height(max(down, 2 * across)))
    heights = (np.arange(across) + 0.5) * down / across - 0.5
    ax.set(xlim=(0, 1), ylim=(down - 0.4, -0.6), xticks=[], frame_on=False)
    phi = np.eye(across) if factor_correlations is None else factor_correlations.to_numpy(float)
    arcs = np.triu(np.abs(phi[:across, :across]), 1) >= max(cut, _NONE)
    _label_rows(ax, table.index, arcs.sum())  # each arc's number needs room
    ax.set_xlabel("Variables (left), loadings and factors (right)")
    _arrows(ax, table.to_numpy(float), heights, cut)
    names = marks.wrap(table.columns, _LONG)
    width = max(_SHORT, *(len(line) for name in names for line in name.splitlines()))
    for name, height in zip(names, heights, strict=True):
        oval = {"boxstyle": "round,pad=0.5,rounding_size=1", "fc": "white", "ec": INK}
        # Invisible text of one length gives every oval one size.
        blank = "\n".join(["0" * width] * len(name.splitlines()))
        ax.text(_FACTOR, height, blank, ha="center", va="center", alpha=0, bbox=oval)
        ax.text(_FACTOR, height, name, ha="center", va="center", parse_math=False)
    _arcs(ax, phi, arcs, heights, _FACTOR + _EDGE * width / _SHORT)
    marks.note_cut(ax, table, loadings, "factors")


def communalities(uniquenesses: pd.Series, ax: Axes | None = None) -> None:
    """Split each variable's variance into the part that the factors explain and the unique rest.

    Parameters
    ----------
    uniquenesses : Series
        By variable. Of more than 60, the 60 largest are drawn, as a note then says.
    ax : Axes, optional
        Where to draw. By default, a new figure.
    """
    common = 1 - uniquenesses.iloc[marks.largest(uniquenesses, _MOST_VARIABLES)]
    rows = np.arange(len(common))
    ax = marks.axes(ax, _height(len(common)), 6)
    thick = min(11, 400 / len(common))
    ax.hlines(rows, 0, common, color=BLUE, lw=thick, label="Communality")
    ax.hlines(rows, common, 1, color=PALE, lw=thick, label="Uniqueness")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0, handlelength=1)
    ax.set(xlim=(0, 1), ylim=(len(common) - 0.4, -0.6), xlabel="Share of the variable's variance")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.spines["left"].set_visible(False)
    _label_rows(ax, common.index)
    if len(common) < len(uniquenesses):
        marks.note(ax, f"Shown: the {len(common)} least well explained of {len(uniquenesses)}.")


def _arrows(ax: Axes, values: np.ndarray, heights: np.ndarray, cut: float) -> None:
    rows, columns = np.nonzero(np.abs(values) >= max(cut, _NONE))
    if not len(rows):
        return
    sizes = values[rows, columns]
    ranks = np.argsort(np.argsort(-np.abs(values), axis=1), axis=1)[rows, columns]
    main, second = ranks == 0, ranks == 1
    tip = 0.19 if second.any() else 0.09
    # Each path ends level, so that one arrowhead serves all the paths to a variable.
    x = [_FACTOR - _EDGE, tip + 0.04, tip]
    paths = [np.c_[x, [heights[j], i, i]] for i, j in zip(rows, columns, strict=True)]
    lines = LineCollection(
        paths,
        colors=np.where(sizes < 0, ORANGE, BLUE).tolist(),
        linewidths=0.3 + 1.7 * np.abs(sizes).clip(max=1),
        linestyles=["-" if solid else "--" for solid in main],
    )
    ax.add_collection(lines, autolim=False)
    for side, colour in ((sizes >= 0, BLUE), (sizes < 0, ORANGE)):
        tips = rows[main & side]
        ax.plot(np.full(len(tips), tip), tips, "<", color=colour, ms=6, mew=0)
    for chosen, form, right in ((main, "{:z.2f}", 0.07), (second, "({:z.2f})", 0.17)):
        strings = [form.format(size) for size in sizes[chosen]]
        Numbers(ax, right, rows[chosen], strings, (0.095, 0.9), size=10, align=1)


def _arcs(ax: Axes, phi: np.ndarray, drawn: np.ndarray, heights: np.ndarray, edge: float) -> None:
    first, second = np.nonzero(drawn)
    if not len(first):
        return
    angle = np.linspace(0, np.pi, 41)[:, None]
    x = edge + np.sin(angle) * (0.96 - edge) * (second - first) / max(len(drawn) - 1, 2)
    y = heights[first] + (1 - np.cos(angle)) / 2 * (heights[second] - heights[first])
    arcs = LineCollection(list(np.stack([x.T, y.T], axis=2)), colors=GREY, linewidths=1)
    ax.add_collection(arcs, autolim=False)
    if len(drawn) <= _MOST_NUMBERED:
        plate = {"fc": "white", "lw": 0, "pad": 1}
        for across, down, value in zip(x[20], y[20], phi[first, second], strict=True):
            text = f"{value:z.2f}".replace("-", "−")
            ax.text(across, down, text, size=9.5, ha="center", va="center", bbox=plate)


def _grouped(loadings: pd.DataFrame) -> pd.DataFrame:
    sizes = loadings.abs().to_numpy()
    return loadings.iloc[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]


def _height(rows: int) -> float:
    return min(9.5, 0.9 + 0.23 * rows)


def _table_size(table: pd.DataFrame) -> tuple[float, float]:
    longest = max(map(len, name_rows(table.index, table.shape[1])))
    return _height(len(table)), min(7, 1 + 0.075 * longest + 0.9 * table.shape[1])


def _label_rows(ax: Axes, names: pd.Index, across: int = 0) -> None:
    size = min(10.5, 520 / len(names))
    ax.set_yticks(range(len(names)), name_rows(names, across), size=size, parse_math=False)
    ax.tick_params(axis="y", length=0)
