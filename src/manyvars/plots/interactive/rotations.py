"""A switch between the rotations of one factor model."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from manyvars.plots.interactive.display import show
from manyvars.plots.style import BLUE, GREY, ORANGE, PALE

_REACH = 0.62  # the length of a loading of 1, where a factor's panel is 1 wide
_ROW = 19  # pixels


def rotations(
    solutions: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]], on_paper: Sequence[str] = ()
) -> None:
    """Show loadings as bars, with buttons that switch between rotations. The first is preselected.

    Parameters
    ----------
    solutions : dict
        From each rotation's name to its loadings and factor correlations, as `efa.rotate` returns
        them. Rotated factors are placed by the variables that they load on, for comparison.
    on_paper : list of str, optional
        The rotations that the PDF prints. By default, all.
    """
    bars = pd.concat(
        _bars(loadings, name != "none").assign(rotation=name)
        for name, (loadings, _) in solutions.items()
    )
    remarks = pd.DataFrame(
        {"rotation": name, "text": _remark(name, phi)} for name, (_, phi) in solutions.items()
    )
    names, across = list(bars["variable"].unique()), int(bars["place"].max()) + 1
    buttons = alt.binding_radio(options=list(solutions), name="Rotation ")
    choice = alt.param("choice", value=next(iter(solutions)), bind=buttons)

    def chosen(table: pd.DataFrame) -> alt.Chart:
        return alt.Chart(table).transform_filter("datum.rotation == choice")

    ticks = [place + _REACH * value for place in range(across) for value in (0, 0.5)]
    x = (
        alt.X("place:Q", title="Loading")
        .scale(domain=[-0.35, across - 0.35], nice=False)
        .axis(values=ticks, labelExpr="datum.value % 1 ? '0.5' : '0'", grid=True, gridColor=PALE)
    )
    lengths = (
        chosen(bars)
        .transform_calculate(tip=f"datum.place + {_REACH} * datum.loading")
        .mark_bar(height=_ROW - 6)
        .encode(
            x,
            alt.X2("tip:Q"),
            alt.Y("variable:N", title=None).scale(domain=names).axis(ticks=False, domain=False),
            color=alt.condition("datum.loading < 0", alt.value(ORANGE), alt.value(BLUE)),
            tooltip=["variable:N", "factor:N", alt.Tooltip("loading:Q", format=".2f")],
        )
    )
    panels = chosen(bars[["rotation", "place", "factor"]].drop_duplicates())
    chart = alt.layer(
        lengths,
        panels.mark_rule(color=GREY, aria=False).encode(x),
        panels.mark_text(align="left", dy=-10).encode(x, y=alt.value(0), text="factor:N"),
        chosen(remarks)
        .mark_text(align="left", fontWeight=700, fontSize=14)
        .encode(x=alt.value(0), y=alt.value(-34), text="text:N"),
        width=470,
        height=_ROW * len(names),
        description="Loadings of each variable on each factor, under a chosen rotation",
    )
    states = [{"choice": name} for name in solutions if name in on_paper or not on_paper]
    show(chart.add_params(choice), states)


def _bars(loadings: pd.DataFrame, rotated: bool) -> pd.DataFrame:
    """A row for each loading. Rotated factors take their places in the order of their variables."""
    weights = loadings.to_numpy() ** 4
    centres = np.arange(len(loadings)) @ weights / weights.sum(axis=0)
    rows, columns = np.indices(loadings.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "variable": loadings.index.map(str)[rows],
            "factor": loadings.columns.map(str)[columns],
            "place": centres.argsort().argsort()[columns] if rotated else columns,
            "loading": loadings.to_numpy().round(2).ravel(),
        }
    )


def _remark(name: str, phi: pd.DataFrame) -> str:
    between = phi.to_numpy()[np.triu_indices(len(phi), 1)]
    title = "Unrotated" if name == "none" else name.capitalize()
    if not between.any():
        return f"{title}: the factors are uncorrelated"
    return f"{title}: the factors correlate from {between.min():.2f} to {between.max():.2f}"
