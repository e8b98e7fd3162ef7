"""The maps of simple and multiple correspondence analysis."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from manyvars.plots._drawing import marks
from manyvars.plots.labels import label_points
from manyvars.plots.maps import ARROW, make_room, plane
from manyvars.plots.style import BLUE, COLOURS, GREY, INK, PALE

_MOST_CATEGORIES = 36
_LETTERS = 400  # in the labels of one side of a table
_OUTERMOST = 4  # points of a side that are named, however little they contribute


def category_map(
    coordinates: pd.DataFrame,
    contributions: pd.DataFrame | None = None,
    *,
    supplementary: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> None:
    """Map categories, indexed by variable and category, on their first two columns.

    Given `contributions`, a category is hollow unless it contributes more than the average to one
    of the two dimensions, and of very many only the 36 that contribute most are drawn.
    `supplementary` categories, if given, take the foreground, and the others turn grey.
    """
    ax = marks.axes(ax, 5.4)
    plane(ax, coordinates.columns)
    weight = np.hypot(*coordinates.iloc[:, :2].to_numpy().T)
    strong = np.ones(len(weight), bool)
    if contributions is not None:
        pair = contributions.iloc[:, :2]
        weight, strong = pair.max(axis=1).to_numpy(), (pair > pair.mean()).any(axis=1).to_numpy()
    shown = marks.largest(weight, _MOST_CATEGORIES)
    x, y = coordinates.iloc[shown, :2].to_numpy().T
    names = np.array(category_names(coordinates.index))[shown]
    if supplementary is None:
        _symbols(ax, coordinates.iloc[shown], strong[shown])
        label_points(ax, x, y, names, priority=weight[shown], size=10 if len(x) < 30 else 8.5)
    else:
        ax.plot(x, y, "o", color=GREY, ms=3.5, mew=0)
        _symbols(ax, supplementary, np.ones(len(supplementary), bool))
        extra_x, extra_y = supplementary.iloc[:, :2].to_numpy().T
        label_points(ax, extra_x, extra_y, category_names(supplementary.index), weight=700)
        label_points(ax, x, y, names, priority=weight[shown], colour="#5f6b77", size=9)
    make_room(ax)
    if len(shown) < len(weight):
        marks.note(ax, f"Of {len(weight):,} categories, the leading {len(shown)} are shown.")


def correspondence_map(
    rows: pd.DataFrame,
    columns: pd.DataFrame,
    *,
    masses: Sequence[pd.Series] | None = None,
    supplementary: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> None:
    """Map the rows and the columns of a table of counts together.

    Parameters
    ----------
    rows, columns : DataFrame
        Coordinates. The first two columns are drawn, and title the axes; a single one is drawn as
        two parallel lines. The name of each index goes in the legend. Of very many points, only
        the outermost are named.
    masses : pair of Series, optional
        Those of the rows and of the columns. With them, those that contribute most are named too.
    supplementary : DataFrame, optional
        The coordinates of points that did not shape the map. They are drawn hollow.
    ax : Axes, optional
        Where to draw. The default is a new figure.
    """
    flat = rows.shape[1] == 1
    ax = marks.axes(ax, 3.2 if flat else 5.2)
    sets = [(rows, "Rows", "o", BLUE), (columns, "Columns", "^", ARROW)]
    if supplementary is not None and len(supplementary):
        sets.append((supplementary.rename_axis(None), "Supplementary", "s", INK))
    if flat:
        ax.axvline(0, color=PALE, linewidth=1, zorder=0)
        ax.set(yticks=[], ylim=(len(sets) - 0.3, -0.7))
        ax.set_xlabel(str(rows.columns[0]), parse_math=False)
        ax.spines["left"].set_visible(False)
    else:
        plane(ax, rows.columns)
    size = 10.5 if sum(len(points) for points, *_ in sets) < 30 else 9
    labels = []
    for line, (points, side, marker, colour) in enumerate(sets):
        is_active = side != "Supplementary"
        xy = points.assign(line=line) if flat else points
        x, y = xy.iloc[:, :2].to_numpy(float).T
        title = marks.shorten([points.index.name or side], 28)[0]
        dots: dict = {"mfc": colour if is_active else "white", "ms": 6 if len(x) < 100 else 2.5}
        ax.plot(x, y, marker, color=colour, label=title, **dots)
        named = _worth_naming(points, masses[line] if masses is not None and is_active else None)
        labels.append((x[named], y[named], points.index[named], colour))
    # The supplementary labels get the best places, and then those of the side that has fewer.
    for x, y, names, colour in labels[2:] + sorted(labels[:2], key=lambda side: len(side[0])):
        label_points(ax, x, y, names, colour=colour, size=size)
    place: dict = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0.1}
    marks.as_typed(ax.legend(ncols=3, handletextpad=0.1, columnspacing=0.9, **place))
    make_room(ax)
    if sum(len(side[0]) for side in labels) < sum(len(points) for points, *_ in sets):
        more = "" if masses is None else " and those that contribute most"
        marks.note(ax, f"Only the outermost points{more} are named.")


def variable_map(eta2: pd.DataFrame, ax: Axes | None = None) -> None:
    """Map variables by their eta squared on the first two dimensions."""
    ax = marks.axes(ax, *((4.4, 4.8) if len(eta2) < 15 else (5.6, 6)))
    x, y = eta2.iloc[:, :2].to_numpy().T
    ax.plot(x, y, "o", color=BLUE, ms=6, mew=0, clip_on=False)
    limits = np.array([-0.03, 1.03]) * min(1, 1.3 * max(*x, *y))
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    marks.title_axes(ax, [f"Eta squared on {name}" for name in eta2])
    label_points(ax, x, y, eta2.index, priority=x + y, size=10.5 if len(x) < 15 else 9)


def category_names(index: pd.MultiIndex) -> list[str]:
    """Name each category by itself where that is clear, and otherwise as "variable: category"."""
    variables, levels = (index.get_level_values(i).astype(str) for i in (0, 1))
    unclear = levels.duplicated(keep=False) | ~levels.str.contains(r"\D")
    unclear |= levels.str.lower().isin(["yes", "no", "true", "false"])
    prefixed = variables.isin(variables[unclear]) | (variables.nunique() > len(COLOURS))
    both = zip(variables, levels, strict=True)
    return np.where(prefixed, [qualified(*key) for key in both], levels).tolist()


def qualified(variable: object, category: object) -> str:
    """Write "Sex: female", but "Do you smoke? No"."""
    return f"{variable}{'' if str(variable).endswith(('?', ':')) else ':'} {category}"


def _worth_naming(points: pd.DataFrame, masses: pd.Series | None) -> np.ndarray:
    """The places of the points that contribute most, and of a few that lie farthest out."""
    reach = (points.iloc[:, :2] ** 2).sum(axis=1).to_numpy()
    order = np.argsort(-reach * (1 if masses is None else masses.to_numpy()), kind="stable")
    letters = np.cumsum([len(str(name)) + 4 for name in points.index[order[:_LETTERS]]])
    leading = order[: max(1, np.searchsorted(letters, _LETTERS))]
    return pd.unique(np.r_[leading, np.argsort(-reach, kind="stable")[:_OUTERMOST]])


def _symbols(ax: Axes, coordinates: pd.DataFrame, filled: np.ndarray) -> None:
    """Give each variable a colour and a marker, unless there are too many to tell apart."""
    names = coordinates.index.get_level_values(0)
    variables = pd.Categorical(names, names.unique())
    few = len(variables.categories) <= len(COLOURS)
    codes = variables.codes * few
    for (code, solid), rows in coordinates.groupby([codes, filled]):
        colour, marker = marks.look(code) if few else (BLUE, "o")
        x, y = rows.iloc[:, :2].to_numpy().T
        ax.plot(x, y, marker, color=colour, mfc=colour if solid else "white", ms=5.5, mew=1.1)
    if few:
        marks.legend(ax, variables)
