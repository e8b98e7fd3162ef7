from functools import partial

import numpy as np
import pandas as pd
import prince

from benchmarks.cases import Case
from manyvars.methods import mca


def answers(rows: int, questions: int, fewest: int = 2) -> pd.DataFrame:
    """Related questions, each with the `fewest` answers or up to two more."""
    rng = np.random.default_rng(1)
    hidden = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, questions))
    hidden += rng.normal(size=hidden.shape)
    answers = (pd.qcut(column, fewest + j % 3) for j, column in enumerate(hidden.T))
    named = (one.rename_categories(lambda part: f"from {part.left}") for one in answers)
    return pd.DataFrame(dict(enumerate(named))).add_prefix("q")


def ours(data: pd.DataFrame) -> object:
    """All that FactoMineR returns, which includes each row's contributions and squared cosines."""
    result = mca.fit(data)
    return result.tables(), result.individual_contributions, result.individual_cos2


def with_prince(data: pd.DataFrame) -> object:
    model = prince.MCA(n_components=5, engine="scipy").fit(data)
    return model.row_coordinates(data), model.column_coordinates(data)


CASES = [
    Case(
        f"MCA, {rows:,} x {questions}" + f", about {fewest} categories each" * (fewest > 2),
        partial(answers, rows, questions, fewest),
        ours=ours,
        plain=with_prince,
        r="FactoMineR::MCA(d, graph = FALSE)",
    )
    for rows, questions, fewest in [(100_000, 18, 2), (200, 900, 2), (6000, 12, 40)]
]
