from functools import partial

import numpy as np
import pandas as pd
import prince

from benchmarks.cases import Case
from manyvars.methods import ca


def counts(rows: int, columns: int) -> pd.DataFrame:
    """Counts with three dimensions of association."""
    rng = np.random.default_rng(1)
    association = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns)) / 4
    return pd.DataFrame(rng.poisson(8 * np.exp(association))).add_prefix("c")


def ours(data: pd.DataFrame) -> object:
    model = ca.fit(data)
    return [(side.contributions, side.cos2) for side in (model.rows, model.columns)]


def with_prince(data: pd.DataFrame) -> object:
    model = prince.CA(n_components=5, engine="scipy").fit(data)
    return model.row_coordinates(data), model.column_coordinates(data)


CASES = [
    Case(
        f"Correspondence analysis, {rows:,} x {columns:,}",
        partial(counts, rows, columns),
        ours=ours,
        plain=with_prince,
        r="FactoMineR::CA(d, graph = FALSE)",
    )
    for rows, columns in [(10_000, 300), (200, 5000), (1100, 800)]
]
