"""Rows of tests, quoted in a sentence or set in a table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from manyvars.analyses import wording
from manyvars.analyses.wording import number, p_value
from manyvars.documents import Table


def chi_square(test: pd.Series, statistic: str = "chi_square") -> str:
    """Write "χ²(4) = 9.10, p = 0.059"."""
    return f"χ²({test['df']:.0f}) = {number(test[statistic], 2)}, {p_value(test['p_value'])}"


def f_test(test: pd.Series) -> str:
    """Quote one row of a table of F tests."""
    return wording.f_test(*test[["f", "df1", "df2", "p_value"]])


def f_columns(tests: pd.DataFrame) -> dict:
    """The headers and formats of a table of F tests."""
    whole = np.allclose(tests["df2"] % 1, 0)
    return {
        "f": ("*F*", 2),
        "df1": ("*df*₁", ".0f"),
        "df2": ("*df*₂", ".0f" if whole else ".1f"),
        "p_value": ("*p*", "p"),
    }


def headed(frame: pd.DataFrame, caption: str, columns: Mapping, rows: int = 60) -> Table:
    """A table of those `columns`, each with its header and format."""
    formats = {name: form for name, (_, form) in columns.items()}
    headers = {name: header for name, (header, _) in columns.items()}
    return Table(frame[list(columns)], caption, formats, headers, rows=rows)
