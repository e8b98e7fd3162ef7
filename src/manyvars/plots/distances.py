"""Figures of distances, of how well a map keeps them, and of regions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from numpy.typing import ArrayLike

from manyvars.plots._drawing import marks
from manyvars.plots.maps import scatter
from manyvars.plots.style import BLUE, DIVERGING, GREY, INK, ORANGE

_MOST_PAIRS = 5000


def two_distances(first: pd.Series, second: pd.Series, ax: Axes | None = None) -> None:
    """Draw the Euclidean and the Manhattan route between two points in a plane.

    Parameters
    ----------
    first, second : Series
        Each point's two coordinates. The names label the points.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 3.3, 5.5)
    (x0, y0), (x1, y1) = first, second
    across, up = abs(x1 - x0), abs(y1 - y0)
    straight = f"Euclidean: {np.hypot(across, up):.2f}"
    around = f"Manhattan: {across + up:.2f}"
    ax.plot([x0, x1], [y0, y1], color=BLUE, label=straight)
    ax.plot([x0, x1, x1], [y0, y0, y1], "--", color=ORANGE, label=around)
    ax.plot([x0, x1], [y0, y1], "o", color=INK, ms=7)
    for point, side in ((first, np.sign(y0 - y1)), (second, np.sign(y1 - y0))):
        place: dict = {"textcoords": "offset points", "ha": "center", "va": "center"}
        ax.annotate(str(point.name), tuple(point), (0, 12 * side), parse_math=False, **place)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    ax.margins(0.2)
    ax.set_aspect("equal")
    marks.title_axes(ax, first.index)


def line(values: pd.Series, *, labels: bool = False, ax: Axes | None = None) -> None:
    """Plot a map of one dimension: each row's value against its rank.

    Parameters
    ----------
    values : Series
        Each row's coordinate.
    labels : bool, default False
        Whether to name the points by the index.
    ax : Axes, optional
        Where to draw.
    """
    points = pd.DataFrame({values.name: values, "Rank": values.rank(method="first")})
    scatter(points, labels=labels, ax=ax)


def shepard(
    distances: ArrayLike,
    on_map: ArrayLike,
    ax: Axes | None = None,
    *,
    fitted: ArrayLike | None = None,
) -> None:
    """Plot each pair's distance on a map against its distance in the data: the Shepard plot.

    A faithful map has every point on the line. Many pairs are shown by a seeded sample.

    Parameters
    ----------
    distances, on_map : array-like
        Each pair's distance in the data, and on the map.
    ax : Axes, optional
        Where to draw.
    fitted : array-like, optional
        A non-metric map's fitted distances, whose steps replace the diagonal.
    """
    ax = marks.axes(ax, 4.4, 4.8)
    x, y = np.asarray(distances, float), np.asarray(on_map, float)
    shown = marks.sample(marks.as_groups(None, len(x)), _MOST_PAIRS)
    size, alpha = (4, 0.6) if len(shown) < 600 else (2.2, 0.3)
    ax.plot(x[shown], y[shown], "o", color=BLUE, ms=size, mew=0, alpha=alpha)
    if fitted is None:
        ax.axline((0, 0), slope=1, color=INK, lw=1, ls="--")
    else:
        steps = np.asarray(fitted, float)[shown]
        ax.step(np.sort(x[shown]), np.sort(steps), where="post", color=INK, lw=1.2)
    top = 1.04 * max(x[shown].max(), y[shown].max())
    ax.set(xlim=(0, top), ylim=(0, top), aspect="equal")
    ax.set(xlabel="Distance in the data", ylabel="Distance on the map")
    if len(shown) < len(x):
        marks.note(ax, f"A sample of about {_MOST_PAIRS:,} pairs.")


def spectrum(eigenvalues: ArrayLike, kept: int = 2, ax: Axes | None = None) -> None:
    """Plot the eigenvalues of an MDS as bars: those kept, those left out, and the negative ones.

    Parameters
    ----------
    eigenvalues : array-like
        Largest first. Of a long spectrum, the 15 largest and the 10 smallest are drawn.
    kept : int, default 2
        The dimensions of the map.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 3.3)
    values = np.asarray(eigenvalues, float)
    ranks = places = np.arange(1, len(values) + 1)
    if len(values) > 26:
        ranks, places = np.r_[ranks[:15], ranks[-10:]], np.r_[1:16, 18:28]
        ax.text(16.5, 0, "…", ha="center", va="bottom")
    shown = values[ranks - 1]
    negative = shown < -1e-9 * values[0]
    for name, colour, rows in [
        ("On the map", BLUE, ranks <= kept),
        ("Left out", GREY, (ranks > kept) & ~negative),
        ("Negative", ORANGE, negative),
    ]:
        if rows.any():
            ax.bar(places[rows], shown[rows], color=colour, label=name)
    ticks = [0, 4, 9, 14, 15, 24] if len(values) > 26 else list(range(len(values)))
    ax.set_xticks(places[ticks], [f"{rank:,}" for rank in ranks[ticks]])
    ax.axhline(0, color=GREY, lw=0.7)
    ax.set(xlabel="Dimension", ylabel="Eigenvalue")
    ax.legend(loc="upper right")


def regions(corners: pd.DataFrame, values: pd.Series, ax: Axes | None = None) -> None:
    """Shade each region of a map by its value: blue above zero, and orange with a minus below.

    Parameters
    ----------
    corners : DataFrame
        A table from `methods.outlines`.
    values : Series
        One for each region, in their order.
    ax : Axes, optional
        Where to draw.
    """
    ax = marks.axes(ax, 4.8, 5.2)
    region, ring, xy = (corners[c].to_numpy() for c in ("region", "ring", ["x", "y"]))
    codes = np.where(np.diff(ring, prepend=-1) != 0, Path.MOVETO, Path.LINETO)
    drawn = np.unique(region)
    paths = [Path(xy[region == r], codes[region == r]) for r in drawn]
    shades, limit = values.to_numpy(float)[drawn], values.abs().max()
    shapes = PathCollection(paths, array=shades, cmap=DIVERGING, edgecolors=GREY, linewidths=0.4)
    shapes.set_clim(-limit, limit)
    ax.add_collection(shapes, autolim=False)
    outlines = (np.asarray(path.vertices, float) for path in paths)
    middles = np.array([(outline.min(axis=0) + outline.max(axis=0)) / 2 for outline in outlines])
    ax.plot(*middles[shades < 0].T, "_", color=INK, ms=3.5, mew=0.8)
    ax.update_datalim(xy)
    ax.margins(0.01)
    ax.set_aspect("equal")
    ax.set_axis_off()
    bar = ax.figure.colorbar(shapes, ax=ax, location="bottom", shrink=0.65, aspect=25, pad=0.03)
    bar.set_label(str(values.name), parse_math=False)
    bar.outline.set_visible(False)
