"""Tables of numbers as coloured cells."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from manyvars.plots._drawing import marks
from manyvars.plots._drawing.numerals import Numbers
from manyvars.plots.style import DIVERGING, INK, SEQUENTIAL, WIDTH

_MOST_NUMBERED = (60, 20)  # rows and columns; past these a number would be too small to read
_FEW_ACROSS = 6  # columns of numbers that leave room for a questionnaire's sentences
_SHORT_NAME, _LONG_NAME = 30, 46  # characters


def heatmap(
    table: pd.DataFrame,
    *,
    digits: int = 2,
    limit: float | None = None,
    cut: float = 0,
    label: str = "",
    signed: bool = False,
    ax: Axes | None = None,
) -> None:
    """Draw a table as cells that are shaded by their values and show them.

    Blue is positive and red negative. A table too large for numbers gets a colour bar, and a minus
    sign in its negative cells.

    Parameters
    ----------
    table : DataFrame
        The names of its index and columns title the axes. Missing cells are left empty.
    digits : int
    limit : float, optional
        The size at which the shade is darkest. By default, the largest in the table.
    cut : float
        Smaller values go unprinted.
    label : str
        The title of any colour bar.
    signed : bool
        Keep the two-sided colours even if no value is negative, so that tables can be compared.
    ax : Axes, optional
        Where to draw. By default, a new figure.
    """
    values = table.to_numpy(float, na_value=np.nan)
    down, across = values.shape
    row_names, column_names = name_rows(table.index, across), marks.shorten(table.columns)
    margin = 0.5 + 0.075 * max(map(len, row_names))
    width = min(WIDTH, margin + 0.9 * across + 0.3)
    cell = (width - margin) / across
    size = min(10.5, 58 * cell, 480 / down)
    level = max(map(len, column_names)) * size * 0.52 < 72 * cell
    foot = 0.6 if level else 0.5 + 0.05 * max(map(len, column_names))
    ax = marks.axes(ax, min(9.5, foot + down * min(cell, 0.42 if down < 15 else 0.3)), width)

    limit = limit or float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1
    signed = signed or bool((values < 0).any())
    colours = DIVERGING if signed else SEQUENTIAL
    mesh = ax.pcolormesh(
        np.arange(across + 1) - 0.5,
        np.arange(down + 1) - 0.5,
        values,
        cmap=colours,
        vmin=-limit * signed,
        vmax=limit,
        edgecolors="white" if max(down, across) <= 60 else "none",
        linewidth=0.6,
    )
    numbered = down <= _MOST_NUMBERED[0] and across <= _MOST_NUMBERED[1]
    rows, columns = np.nonzero(np.abs(values) >= cut if numbered else values < -0.05 * limit)
    shown = values[rows, columns]
    light = mesh.to_rgba(shown)[:, :3] ** 2.2 @ [0.2126, 0.7152, 0.0722] > 0.24
    strings = [f"{value:z,.{digits}f}" if numbered else "-" for value in shown]
    Numbers(ax, columns, rows, strings, (0.86, 0.8), colour=[INK if b else "white" for b in light])
    if not numbered:
        bar = ax.figure.colorbar(mesh, ax=ax, shrink=0.5, aspect=25, pad=0.02)
        bar.set_label(label, parse_math=False)

    slant: dict = {} if level else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    if not level and across > _MOST_NUMBERED[1]:
        slant = {"rotation": 90}
    ax.set_xticks(range(across), column_names, size=size, parse_math=False, **slant)
    ax.set_yticks(range(down), row_names, size=size, parse_math=False)
    ax.tick_params(length=0)
    ax.set(ylim=(down - 0.5, -0.5), frame_on=False)
    marks.title_axes(ax, [table.columns.name or "", table.index.name or ""])


def name_rows(names: pd.Index, across: int = 0) -> list[str]:
    """Shorten the rows' names to the room that is left beside `across` columns of numbers."""
    return marks.shorten(names, _LONG_NAME if across <= _FEW_ACROSS else _SHORT_NAME)


def correlations(r: pd.DataFrame, cluster: bool = False, ax: Axes | None = None) -> None:
    """Draw a correlation matrix.

    Parameters
    ----------
    r : DataFrame
    cluster : bool
        Put variables that rise together side by side.
    ax : Axes, optional
        Where to draw. By default, a new figure.
    """
    if cluster and len(r) > 2:
        from scipy.cluster.hierarchy import leaves_list, linkage

        distances = 1 - r.fillna(0).to_numpy()[np.triu_indices(len(r), 1)]
        order = leaves_list(linkage(distances.clip(0), "complete", optimal_ordering=True))
        r = r.iloc[order, order]
    heatmap(r.mask(np.eye(len(r), dtype=bool)), limit=1, label="Correlation", ax=ax)
