"""Points in a plane: the scatterplot and the biplot."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from manyvars.plots._drawing import marks
from manyvars.plots.labels import MOST_LABELS, label_points
from manyvars.plots.style import GREY, INK, PALE

ARROW = "#a84400"  # the book's orange, darkened to be legible as text
_MOST_POINTS = 5000


def scatter(
    points: pd.DataFrame,
    groups: ArrayLike | None = None,
    *,
    labels: bool | Iterable[object] = False,
    equal: bool = False,
    ax: Axes | None = None,
) -> None:
    """Plot one column against another. A large table is shown by a seeded sample, as a note says.

    Parameters
    ----------
    points : DataFrame
        Its first two columns are drawn, and their names title the axes.
    groups : array-like, optional
        A label for each row, shown by colour and marker.
    labels : bool or iterable, default False
        True to name the points by the index, or a name for each row ("" for none). Where not all
        fit, the outermost win.
    equal : bool, default False
        Whether both axes have one scale, as a map needs.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 5.2 if equal or labels is not False else 4.2)
    names = _named(points, labels)
    remark = _draw_points(ax, points, groups, names, equal)
    _name_points(ax, points, names)
    if remark:
        marks.note(ax, remark)


def shaded(
    points: pd.DataFrame, values: pd.Series, *, equal: bool = True, ax: Axes | None = None
) -> None:
    """Plot the first column of `points` against the second, shading each point by a number.

    Parameters
    ----------
    points : DataFrame
        The coordinates. Their names title the axes.
    values : Series
        A number for each row, by position. Rows without one are grey crosses. The outer 2% at each
        end share the last colour, so that an outlier does not take the whole scale.
    equal : bool, default True
        Whether both axes have one scale.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 5.2 if equal else 4.2)
    shown = marks.sample(marks.as_groups(None, len(points)), _MOST_POINTS)
    x, y = points.iloc[shown, :2].to_numpy(float, na_value=np.nan).T
    shades = values.to_numpy(float, na_value=np.nan)[shown]
    size, unknown = _dot_size(len(shown)), np.isnan(shades)
    low, high = values.quantile([0.02, 0.98])
    limits: dict = {"vmin": low, "vmax": high} if low < high else {}
    ax.plot(x[unknown], y[unknown], "x", color=GREY, ms=size, mew=0.8, zorder=1)
    dots = ax.scatter(x, y, size**2, shades, cmap="viridis", **limits)
    bar = ax.figure.colorbar(dots, ax=ax, shrink=0.6, aspect=25, pad=0.02)
    bar.set_label(marks.wrap([values.name], 40)[0], parse_math=False)
    bar.set_ticks(MaxNLocator(6, integer=not (shades[~unknown] % 1).any()))
    bar.outline.set_visible(False)
    marks.title_axes(ax, points.columns)
    if equal:
        plane(ax, points.columns)
    if len(shown) < len(points):
        marks.note(ax, _sample_remark(len(shown), len(points)))


def biplot(
    scores: pd.DataFrame,
    arrows: pd.DataFrame,
    groups: ArrayLike | None = None,
    *,
    labels: bool | Iterable[object] = False,
    stretch: float | None = None,
    ax: Axes | None = None,
) -> None:
    """Plot rows as points and variables as labelled arrows, on axes of equal scale.

    Parameters
    ----------
    scores, arrows : DataFrame
        The points and the arrows' tips. The first two columns of each are used.
    groups, labels
        As for `scatter`.
    stretch : float, optional
        What the arrows are multiplied by; by default, enough to fill the cloud of points. A note
        gives the factor unless it is 1.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 5.6)
    names = _named(scores, labels)
    remark = _draw_points(ax, scores, groups, names, equal=True, alpha=0.55)
    stretch = arrow_stretch(scores, arrows) if stretch is None else stretch
    tips = arrows.iloc[:, :2].to_numpy(float) * stretch
    colour = ARROW if groups is None else INK
    lengths = np.hypot(*tips.T)
    # The shafts are plain lines, which the labels know to avoid; `quiver` adds the heads.
    shafts = [[(0, 0), tip * 0.97] for tip in tips]
    ax.add_collection(LineCollection(shafts, colors=colour, linewidths=1.1, zorder=3))
    ax.quiver(
        *np.zeros_like(tips).T,
        *tips.T,
        color=colour,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=0.01,
        headwidth=7,
        headlength=9,
        headaxislength=8,
        zorder=3,
    )
    ax.update_datalim(tips * 1.2)
    ax.autoscale_view()
    size = 10.5 if len(arrows) <= 15 else 9
    style: dict = {"colour": colour, "size": size, "weight": 700, "outward": True}
    label_points(ax, tips[:, 0], tips[:, 1], arrows.index, priority=lengths, **style)
    _name_points(ax, scores, names)
    if stretch != 1:
        remark += f" Arrows are drawn at {stretch:,g} times their length."
    if remark:
        marks.note(ax, remark.strip())


def arrow_stretch(scores: pd.DataFrame, arrows: pd.DataFrame) -> float:
    """A round factor that takes the longest arrow to near the edge of the cloud of points."""
    reach = np.nanquantile(np.hypot(*scores.iloc[:, :2].to_numpy(float).T), 0.95)
    longest = np.hypot(*arrows.iloc[:, :2].to_numpy(float).T).max()
    return float(f"{reach / longest:.2g}") if reach and longest else 1.0


def remoteness(xy: np.ndarray) -> np.ndarray:
    """How far each point lies from the middle of the cloud, in SDs of each axis."""
    spread = np.nanstd(xy, axis=0)
    return np.hypot(*((xy - np.nanmean(xy, axis=0)) / np.where(spread, spread, 1)).T)


def plane(ax: Axes, titles: Iterable[object]) -> None:
    """Set up a map: one scale for both axes, faint lines through the origin, and titles."""
    ax.set_aspect("equal", adjustable="datalim")
    ax.axhline(0, color=PALE, linewidth=1, zorder=0)
    ax.axvline(0, color=PALE, linewidth=1, zorder=0)
    marks.title_axes(ax, titles)


def make_room(ax: Axes) -> None:
    """Widen the view for labels. `margins` will not do, since equal scales take them back."""
    ax.update_datalim(ax.dataLim.expanded(1.08, 1.08).corners())
    ax.autoscale_view()


def _draw_points(
    ax: Axes,
    points: pd.DataFrame,
    groups: ArrayLike | None,
    names: pd.Series,
    equal: bool,
    alpha: float = 0.8,
) -> str:
    """Draw the points, or a sample and those named, with a legend. Return any remark on that."""
    kinds = marks.as_groups(groups, len(points))
    shown = np.union1d(marks.sample(kinds, _MOST_POINTS), names.index)
    x, y = points.iloc[shown, :2].to_numpy(float, na_value=np.nan).T
    size = _dot_size(len(shown))
    marks.dots(ax, x, y, kinds.codes[shown], size, alpha if len(shown) < 1000 else 0.5)
    marks.title_axes(ax, points.columns)
    if equal:
        ax.set_aspect("equal", adjustable="datalim")
        if np.nanmin(x) < 0 < np.nanmax(x) and np.nanmin(y) < 0 < np.nanmax(y):
            plane(ax, points.columns)
    if groups is not None:
        marks.legend(ax, kinds, getattr(groups, "name", None))
    return _sample_remark(len(shown), len(points)) if len(shown) < len(points) else ""


def _dot_size(points: int) -> float:
    return float(np.interp(np.log10(points or 1), [1.7, 3.7], [5.5, 2.5]))


def _sample_remark(shown: int, rows: int) -> str:
    return f"The points are a sample of {shown:,} of the {rows:,} rows."


def _named(points: pd.DataFrame, labels: bool | Iterable[object]) -> pd.Series:
    """The names to write, indexed by the position of their rows, outermost first."""
    if labels is False:
        return pd.Series([], pd.Index([], int), object)
    names = pd.Series(points.index if labels is True else list(labels))
    named = np.flatnonzero(names.notna() & (names != ""))
    far = remoteness(points.iloc[:, :2].to_numpy(float, na_value=np.nan))[named]
    return names.iloc[named[np.argsort(-far, kind="stable")[:MOST_LABELS]]]


def _name_points(ax: Axes, points: pd.DataFrame, names: pd.Series) -> None:
    if len(names):
        x, y = points.iloc[names.index, :2].to_numpy(float, na_value=np.nan).T
        label_points(ax, x, y, names, size=9.5 if len(names) <= 60 else 8.5)
        make_room(ax)
