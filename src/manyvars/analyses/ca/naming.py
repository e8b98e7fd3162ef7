"""What a report calls the two sides of a table."""

from dataclasses import dataclass

import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import literal
from manyvars.methods.ca import Points, TwoWay

_UNNAMED = (None, "id", "row")  # what rows are called when the file gives them no heading


@dataclass(frozen=True)
class Side:
    """The rows or the columns."""

    kind: str  # "row" or "column"
    name: str  # of the variable, or "" if the file gives none
    labels: pd.Index
    points: Points

    @property
    def title(self) -> str:
        """Plain text, for a legend or the head of a table."""
        return self.name or f"{self.kind.title()}s"

    @property
    def phrase(self) -> str:
        """Markdown, to follow "the"."""
        return f"categories of *{literal(self.name)}*" if self.name else f"{self.kind}s"

    def named(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table of these points, under their labels."""
        return frame.set_axis(self.labels.rename(self.title))


def sides(model: TwoWay, table: reading.Table) -> tuple[Side, Side]:
    """The rows and the columns, with the file's labels in place of short names."""
    down, across = model.counts.axes
    first, second = (
        "" if axis.name in _UNNAMED else table.label(axis.name) for axis in (down, across)
    )
    columns = across.map(str if model.from_cases else table.label)
    rows = Side("row", first, down.map(str), model.rows)
    return rows, Side("column", second, columns, model.columns)
