"""A table on its way: the loaded columns, and the account of what has been done to them."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Part
from manyvars.reading import values
from manyvars.reading.column import Column, summarise
from manyvars.reading.table import File


@dataclass
class Draft:
    """Rows leave only through `exclude`, so each is counted under a reason."""

    columns: dict[str, Column]
    rows: np.ndarray  # each row's number among the data rows, from 1
    ids: pd.Categorical | None  # as typed
    files: list[File]
    asides: dict[str, np.ndarray]  # reason -> the numbers of an export's rows that are not cases
    flags: list[Flag]
    id: str | None = None  # the column that `ids` came from
    counts: str | None = None  # the column by which rows were repeated
    weight: str | None = None  # the column by which the file says that it is weighted
    keys: list[str] = field(default_factory=list)  # a REDCap file's record, form and event
    joined: set[str] = field(default_factory=set)  # the columns from other files
    lookups: dict[str, tuple[pd.Index, Column]] = field(default_factory=dict)  # those, by id
    notes: list[str] = field(default_factory=list)
    excluded: Counter[str] = field(default_factory=Counter)
    unmatched: dict[str, int] = field(default_factory=dict)  # rows, for each joined file

    def take(self, positions: np.ndarray) -> None:
        """Keep the rows at these positions, which may repeat."""
        self.columns = {name: column.take(positions) for name, column in self.columns.items()}
        summarise(self.columns.values())
        self.rows = self.rows[positions]
        self.ids = None if self.ids is None else self.ids[positions]

    def exclude(self, unwanted: np.ndarray, reason: str, *cure: Part) -> None:
        """Leave out the marked rows. `reason` completes "3 rows were left out: ..."."""
        if not (count := int(np.count_nonzero(unwanted))):
            return
        if count == len(self.rows):
            raise UserError(f"Every row is left out: {reason}.", *cure, code="no_rows")
        self.excluded[reason] += count
        rows = "1 row was" if count == 1 else f"{count:,} rows were"
        self.notes.append(f"{rows} left out: {reason}.")
        self.take(np.flatnonzero(~unwanted))
        self.columns = {name: values.parse_again(c) for name, c in self.columns.items()}

    def flag(self, code: str, *parts: Part, columns: list[str] | None = None) -> None:
        """Add something that the user should check."""
        self.flags.append(Flag(code, *parts, columns=columns or ()))
