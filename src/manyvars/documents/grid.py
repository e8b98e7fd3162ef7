"""A table's cells as a reader sees them, which every renderer sets in its own way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from manyvars.documents.blocks import Table
from manyvars.documents.markup import one_line
from manyvars.documents.numbers import GROUPED_FROM, Format, number, steady_decimals
from manyvars.prose import literal

_ROUNDED = re.compile(r"([<>] |−)?[\d,.]*%?")


@dataclass(frozen=True)
class Column:
    """One column of a table. The `header` is Markdown, and the `cells` are plain text."""

    header: str
    cells: list[str]
    bold: list[bool]
    is_numeric: bool = False


def columns(table: Table) -> list[Column]:
    """Round the rows that are shown. The index comes first, unless it only counts the rows."""
    frame = table.frame.head(table.rows)
    bold = np.zeros(frame.shape, bool)
    if table.bold is not None:
        marks = table.bold.reindex(columns=frame.columns.unique())[frame.columns]
        marks = marks if marks.index.equals(table.frame.index) else marks.reindex(frame.index)
        bold = marks.head(table.rows).eq(True).to_numpy()

    def header(name: Any) -> str:
        return (table.headers or {}).get(name, "" if name is None else literal(name))

    found = []
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        for level, name in enumerate(frame.index.names):
            labels = [one_line(str(label)) for label in frame.index.get_level_values(level)]
            found.append(Column(header(name), labels, [False] * len(frame)))
    for (name, values), strong in zip(frame.items(), bold.T, strict=True):
        form = table.formats.get(name) if isinstance(table.formats, Mapping) else table.formats
        numbers = [value for value in values.dropna() if _is_number(value)]
        form = steady_decimals(numbers) if form is None else form
        if isinstance(form, int) and any(abs(value) >= GROUPED_FROM for value in numbers):
            form = f"z,.{form}f"  # a comma in one number, and so in all
        cells = [_cell(value, form) for value in values]
        found.append(
            Column(header(name), cells, strong.tolist(), bool(numbers) or _look_numeric(cells))
        )
    return found


def _look_numeric(cells: list[str]) -> bool:
    """Whether text holds numbers that a section has rounded itself."""
    return all(_ROUNDED.fullmatch(cell) for cell in cells)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _cell(value: Any, form: Format | None) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return number(value, form) if _is_number(value) else one_line(str(value))
