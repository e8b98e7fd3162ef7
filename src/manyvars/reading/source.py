"""An opened table of any format: its column names now, and the chosen columns on request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from manyvars.messages import Flag
from manyvars.reading.limits import Check

Text: TypeAlias = pa.ChunkedArray
Cells: TypeAlias = np.ndarray | Text
INDEX, NAMELESS = "the index", "no name in the header"  # roles that any format may give


class Aside(NamedTuple):
    """Rows that an export holds beside its cases, such as previews."""

    column: int
    pattern: str  # what their cells in that column match
    reason: str


@dataclass
class Source:
    """What every format gives. Columns are known by position, since names may repeat."""

    name: str
    format: str
    names: list[str]
    load: Callable[[list[int], Check], list[Cells]]
    rows: int | None = None  # if known before loading
    head: list[list[str]] = field(default_factory=list)  # the first rows below the names
    skip: int = 0  # how many of those describe the columns
    decimal: str | None = "."  # the mark to assume where the numbers do not show it
    labels: dict[int, str] = field(default_factory=dict)
    answers: dict[int, dict] = field(default_factory=dict)  # value -> its label, in order
    ordinal: set[int] = field(default_factory=set)
    roles: dict[int, str] = field(default_factory=dict)  # why a column is not a variable
    asides: list[Aside] = field(default_factory=list)
    keys: list[int] = field(default_factory=list)  # columns that say what a row belongs to
    weight: int | None = None  # the column by which the file is weighted
    declared: dict[int, str] = field(default_factory=dict)  # the codes that it says are missing
    described: dict[int, list[str]] = field(default_factory=dict)  # rows of units, by number
    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
