"""A scatterplot or biplot on which hovering names a point."""

from collections.abc import Iterable

import altair as alt
import numpy as np
import pandas as pd
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from manyvars.plots._drawing import marks
from manyvars.plots._drawing.placing import Page
from manyvars.plots.interactive.display import show
from manyvars.plots.maps import ARROW, arrow_stretch, remoteness
from manyvars.plots.style import FONTS, GREY, INK, PALE

_SIZE = np.array([540, 420])  # of the plotting area, in pixels
_FONT = FontProperties(fname=FONTS / "SourceSans3-Bold.ttf", size=13)


def points(
    coordinates: pd.DataFrame,
    groups: ArrayLike | None = None,
    *,
    arrows: pd.DataFrame | None = None,
    stretch: float | None = None,
    named: int | Iterable[object] = 12,
    details: pd.DataFrame | None = None,
) -> None:
    """Show a map of the first two columns, on which hovering names a point by the index.

    Parameters
    ----------
    coordinates : DataFrame
        The points. Nothing but what is drawn or listed here is embedded in the page.
    groups, arrows, stretch : optional
        As in `plots.biplot`.
    named : int or list
        The points that are labelled all the time: so many of the outermost, or those listed.
    details : DataFrame, optional
        More columns for the tooltip, with one row for each point.
    """
    xy = coordinates.iloc[:, :2].to_numpy(float)
    titles = [str(name) for name in coordinates.columns[:2]]
    table = pd.DataFrame(xy, columns=["x", "y"]).assign(name=coordinates.index.map(str))
    arrows = coordinates.iloc[:0] if arrows is None else arrows
    if stretch is None:
        stretch = arrow_stretch(coordinates, arrows) if len(arrows) else 1
    tips = pd.DataFrame(arrows.iloc[:, :2].to_numpy(float) * stretch, columns=["x", "y"])
    tips["name"] = arrows.index.map(str)
    if isinstance(named, int):
        chosen = table.iloc[np.argsort(-remoteness(xy), kind="stable")[:named]]
    else:
        chosen = table[coordinates.index.isin(list(named))]

    corner, unit = _frame(np.vstack([xy, tips[["x", "y"]] * 1.1, [(0, 0)]]))
    x, y = (
        channel(field, type="quantitative", title=title)
        .scale(domain=[start, start + unit * size], nice=False, zero=False)
        .axis(tickCount=7, labelFlush=False)
        for channel, field, title, start, size in zip(
            (alt.X, alt.Y), "xy", titles, corner, _SIZE, strict=True
        )
    )
    origin = alt.Chart(pd.DataFrame({"x": [0], "y": [0]})).mark_rule(color=PALE, aria=False)
    colour = ARROW if groups is None else INK
    labels = _placed(tips, chosen, xy, corner, unit)
    chart = alt.layer(
        origin.encode(x),
        origin.encode(y),
        _dots(table, groups, details, titles).encode(x, y),
        *(layer.encode(x, y) for layer in _arrows(tips, colour) + _labels(labels, colour)),
    ).properties(
        width=int(_SIZE[0]),
        height=int(_SIZE[1]),
        description=f"{len(xy):,} points by {titles[0]} and {titles[1]}",
    )
    if stretch != 1:
        note = f"Arrows are drawn at {stretch:,g} times their length."
        chart.title = alt.Title(note, orient="bottom", anchor="end", fontSize=12, fontWeight=400)
    show(chart)


def _frame(xy: np.ndarray) -> tuple[np.ndarray, float]:
    """The bottom left corner of a view that holds `xy`, and the length of a pixel on both axes."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    unit = 1.14 * ((high - low) / _SIZE).max() or 1.0
    return (low + high - unit * _SIZE) / 2, unit


def _dots(
    table: pd.DataFrame, groups: ArrayLike | None, details: pd.DataFrame | None, titles: list[str]
) -> alt.Chart:
    """The points. Fields have fixed names, since Vega-Lite reads dots and brackets as syntax."""
    table, channels = table.copy(), []
    tooltip = [alt.Tooltip("name:N", title="Name")]
    if groups is not None:
        kinds = pd.Categorical(groups).remove_unused_categories().rename_categories(str)
        table["group"] = np.asarray(kinds)
        title, order = str(getattr(groups, "name", None) or "Group"), list(kinds.categories)
        channels = [c("group:N", title=title).scale(domain=order) for c in (alt.Color, alt.Shape)]
        tooltip.append(alt.Tooltip("group:N", title=title))
    tooltip += [
        alt.Tooltip(f"{f}:Q", title=t, format=",.2f") for f, t in zip("xy", titles, strict=True)
    ]
    for i, (name, column) in enumerate(() if details is None else details.items()):
        table[f"detail{i}"] = column.to_numpy()
        tooltip.append(alt.Tooltip(f"detail{i}:N", title=str(name)))
    hover = alt.selection_point(name="hover", on="pointerover", clear="pointerout", empty=False)
    return (
        alt.Chart(table)
        # A wide, clear outline makes a small point easy to hit.
        .mark_point(
            filled=True,
            opacity=0.9 if len(table) < 50 else 0.6,
            stroke="transparent",
            strokeWidth=8,
        )
        .encode(
            *channels,
            tooltip=tooltip,
            size=alt.when(hover)
            .then(alt.value(220))
            .otherwise(alt.value(90 if len(table) < 50 else 55)),
        )
        .add_params(hover)
    )


def _arrows(tips: pd.DataFrame, colour: str) -> list[alt.Chart]:
    if tips.empty:
        return []
    base = alt.Chart(tips.assign(angle=90 - np.degrees(np.arctan2(tips["y"], tips["x"]))))
    head = "M0,-1L0.55,0.9L0,0.5L-0.55,0.9Z"
    return [
        base.mark_rule(color=colour, strokeWidth=1.4, aria=False).encode(
            x2=alt.datum(0), y2=alt.datum(0)
        ),
        base.mark_point(shape=head, filled=True, color=colour, opacity=1, size=130).encode(
            angle=alt.Angle("angle:Q", scale=None), tooltip=alt.Tooltip("name:N", title="Variable")
        ),
    ]


def _placed(
    tips: pd.DataFrame, chosen: pd.DataFrame, xy: np.ndarray, corner: np.ndarray, unit: float
) -> pd.DataFrame:
    """Where each label goes (x, y) and its leader line if it has one. Arrows choose first."""
    shafts = np.linspace(0, tips[["x", "y"]].to_numpy(), 30).reshape(-1, 2)
    page = Page(_SIZE, np.empty((0, 4)), (xy - corner) / unit, (shafts - corner) / unit)
    rows = []
    for arrow, batch in ((True, tips), (False, chosen)):
        pixels = (batch[["x", "y"]].to_numpy() - corner) / unit
        names = marks.shorten(batch["name"], 32)
        # The margin allows for a wider font where the reader's browser lacks ours.
        widths = [text_to_path.get_text_width_height_descent(n, _FONT, False)[0] for n in names]
        halves = np.array([(0.53 * width + 2, 7.5) for width in widths])
        places = page.place(pixels, halves, -corner / unit if arrow else None)
        for name, place in zip(names, places, strict=True):
            if place:
                line = np.full((2, 2), np.nan) if place.leader is None else place.leader
                rows.append([name, arrow, *(corner + unit * np.vstack([place.centre, line])).flat])
    return pd.DataFrame(rows, columns=["name", "arrow", "x", "y", "x0", "y0", "x1", "y1"])


def _labels(labels: pd.DataFrame, arrow_colour: str) -> list[alt.Chart]:
    lines = labels.dropna()[["x0", "y0", "x1", "y1"]].rename(columns={"x0": "x", "y0": "y"})
    leaders = alt.Chart(lines).mark_rule(color=GREY, strokeWidth=0.6, aria=False)
    layers = [] if lines.empty else [leaders.encode(x2="x1", y2="y1")]
    for arrow, rows in labels.groupby("arrow"):
        style: dict = {"color": arrow_colour, "fontWeight": 700} if arrow else {}
        text = alt.Chart(rows[["name", "x", "y"]]).encode(text="name:N")
        halo = text.mark_text(
            aria=False, stroke="white", strokeWidth=3, strokeJoin="round", opacity=0.85, **style
        )
        layers += [halo, text.mark_text(aria=False, **style)]
    return layers
