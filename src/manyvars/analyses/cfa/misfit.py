"""Where a confirmatory model fails: its residuals and modification indices."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtri

from manyvars import plots, reading
from manyvars.analyses._factors.goodness import largest_residual
from manyvars.analyses.wording import count
from manyvars.documents import Block, Figure, Heading, Table, Text
from manyvars.messages import Part, Setting
from manyvars.methods._factors.indices import LEVEL
from manyvars.methods.cfa import Confirmatory

_MOST_DRAWN = 40  # items
_MOST_LISTED = 8
_FULL_SHADE = 0.3  # a residual
_LINK = ["kind", "first", "second"]
_CHANGE = ["Item", "Change", "Factor or item"]


def misfit(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """The correlations that the model misses, and the parameters that would catch them."""
    if not model.indices.test.df:
        return
    residuals = model.residuals
    yield Heading("Where does it fail?")
    yield Text(
        "A residual is an observed correlation minus the one that the model implies. "
        + largest_residual(residuals, table)
    )
    worst = residuals.index.isin(residuals.abs().max().nlargest(_MOST_DRAWN).index)
    shown = residuals.loc[worst, worst].rename(index=table.label, columns=table.label)
    shown = shown.where(np.tri(len(shown), k=-1, dtype=bool)).iloc[1:, :-1]
    yield Figure(
        "residuals",
        "The residual correlations. A positive one marks two items that share more than the model "
        "allows." + f" These are the {_MOST_DRAWN} items with the largest." * (not worst.all()),
        f"Shaded triangle of the residual correlations of {worst.sum()} items.",
        lambda: plots.heatmap(shown, limit=_FULL_SHADE, label="Residual correlation"),
    )
    if len(model.modifications):
        yield from _modifications(model, table)


def _modifications(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    found = model.modifications
    bar = chdtri(1, LEVEL / len(found)) * model.preferred.scaling
    beyond = found[found["index"] > bar]
    exceed = (
        count(len(beyond), "index exceeds", "indices exceed") if len(beyond) else "none exceeds"
    )
    text = (
        "A modification index estimates how far the ordinary χ² would fall if one parameter that "
        f"is held at zero were freed. Among {len(found):,} such parameters, chance alone would "
        f"give an index over {bar:.1f} in at most about {LEVEL:.0%} of samples. Here "
        f"{exceed} it."
    )
    cure: list[Part] = []
    if len(beyond):
        pairs = [f"{a},{b}" for kind, a, b in beyond[_LINK].to_numpy() if kind != "loading"]
        example: list[Part] = [", or add the pair, as in ", Setting("correlate", pairs[:1])]
        cure = [
            " Free a parameter only if you can say why it belongs, and one at a time: name the "
            "item in a second ",
            Setting("scale"),
            *(example if pairs else []),
            ". The changed model is exploratory again, so report the change and test it on "
            "new rows.",
        ]
    yield Text(text, *cure)
    first = found.head(_MOST_LISTED)
    changes = [
        (table.label(b), "loads on", a)
        if kind == "loading"
        else (table.label(a), "correlates with", table.label(b))
        for kind, a, b in first[_LINK].to_numpy()
    ]
    yield Table(
        first[["index", "expected"]].set_axis(pd.MultiIndex.from_tuples(changes, names=_CHANGE)),
        "The largest modification indices, and the standardised value that each parameter is "
        "expected to take. A correlation is that of the two items' unique parts.",
        {"index": 1, "expected": 2},
        {"index": "Index", "expected": "Expected value"},
    )
