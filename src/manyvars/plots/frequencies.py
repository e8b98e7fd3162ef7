"""Bar charts of how often each category occurs."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from manyvars.plots._drawing import marks
from manyvars.plots._drawing.numerals import Numbers
from manyvars.plots.style import BLUE, GREY

_MOST_PANELS, _MOST_BARS = 12, 8


def category_bars(data: pd.DataFrame, ax: Axes | None = None) -> None:
    """Draw a bar chart of each column's categories, with their counts, all on one scale.

    Only the first 12 columns are drawn, and a column's rarest categories are pooled past the 8th.
    """
    columns = [_counts(column) for _, column in data.iloc[:, :_MOST_PANELS].items()]
    across = min(2, len(columns))
    # Each panel is one unit wide, and each bar or title one unit high.
    heights = [max(map(len, columns[i : i + across])) + 1.6 for i in range(0, len(columns), across)]
    ax = marks.axes(ax, 0.4 + 0.235 * sum(heights))
    longest = max(counts.max() for counts in columns)
    style: dict = {"va": "center", "parse_math": False, "in_layout": False}
    bars, bases, ends = [], [], []
    for i, (title, counts) in enumerate(zip(marks.shorten(data, 22), columns, strict=False)):
        left, top = i % across + 0.47, sum(heights[: i // across])
        ax.text(left, top, title, weight="bold", size=11, **style)
        bases.append([(left, top + 0.5), (left, top + len(counts) + 0.5)])
        for line, (name, rows) in enumerate(zip(marks.shorten(counts.index), counts, strict=True)):
            y, right = top + line + 1, left + 0.38 * rows / longest
            ax.text(left - 0.015, y, name, ha="right", size=10, **style)
            bars.append([(left, y - 0.36), (right, y - 0.36), (right, y + 0.36), (left, y + 0.36)])
            ends.append((right + 0.015, y, f"{rows:,}"))
    ax.add_collection(PolyCollection(bars, facecolors=BLUE))
    ax.add_collection(LineCollection(bases, colors=GREY, linewidths=0.7))
    end_x, end_y, strings = zip(*ends, strict=True)
    Numbers(ax, end_x, end_y, strings, room=(0.135, 0.9), size=10, align=0)
    ax.set(xlim=(0, across), ylim=(sum(heights) - 1, -0.6), xticks=[], yticks=[], frame_on=False)
    ax.set_xlabel("Number of rows")
    if data.shape[1] > _MOST_PANELS:
        marks.note(ax, f"The first {_MOST_PANELS} of {data.shape[1]} columns are shown.")


def _counts(column: pd.Series) -> pd.Series:
    counts = column.value_counts().sort_index().rename(str)
    counts = counts[counts > 0]
    if len(counts) <= _MOST_BARS:
        return counts
    common = counts.nlargest(_MOST_BARS - 1)
    rest = {f"({len(counts) - len(common):,} others)": counts.sum() - common.sum()}
    return pd.concat([common, pd.Series(rest)])
