"""Each module here lists, as `CASES`, the costly work of one method."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Case:
    """One piece of work done three ways, each on the table that `data` makes."""

    name: str
    data: Callable[[], pd.DataFrame]
    ours: Callable[[pd.DataFrame], object]
    plain: Callable[[pd.DataFrame], object] | None  # the obvious library route, if there is one
    r: str  # R code; the table is the data frame `d`, with text columns as factors
    r_checks: str = ""  # further R code, for work that our fit includes and R's usual call does not
