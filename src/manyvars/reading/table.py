"""What reading gives: the checked table, and the account of how it came from the files."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from manyvars.messages import Flag

if TYPE_CHECKING:
    from manyvars.reading.schema import Schema

LONGEST_LABEL = 60  # characters; more do not fit in a sentence or on an axis


@dataclass(frozen=True)
class File:
    """One file or DataFrame, and how it was read.

    Attributes
    ----------
    name : str
        The file's name, without its folder.
    format : str
        Such as "text (separated by semicolon, cp1252)".
    rows : int
        Its rows of data.
    notes : list of str
        Sentences on the rows that are not data: titles, units, totals and footnotes.
    joined : bool
        Whether it added columns, not rows.
    """

    name: str
    format: str
    rows: int
    notes: list[str]
    joined: bool = False


@dataclass(frozen=True, kw_only=True)
class Table:
    """The rows and columns to analyse, with what was read and left out, and why.

    Every sentence is plain text. It may quote column names, and values of analysed columns.

    Attributes
    ----------
    x : DataFrame
        Floats, or Categoricals of text whose first level is the reference. The index is the id,
        or the row's number from 1. Rows are complete, unless `impute` was set.
    y : Series or None
        The response. As a Categorical, its last level is the event.
    form : str
        "cases"; or "distances", "correlations" or "counts", if `x` is such a matrix.
    sample_size : int or None
        The cases behind a matrix of correlations or a table of counts.
    weights, clusters : Series or None
        Each row's sampling weight, and the person or group that it belongs to.
    supplementary : DataFrame
        Columns that describe the result without shaping it. They may have missing values.
    supplementary_rows : list of str
        The rows of a table of counts that were named as supplementary. They are still in `x`.
    against : list of str
        The columns of `x` that form a second set.
    scales : dict
        Each scale's name, and the names of its items.
    items, scale_scores : DataFrame
        The scales' items after reversing, and their means, in all rows that pass the filters.
    dropped : DataFrame
        The analysed columns, the response too, in the rows dropped as incomplete.
    schema : Schema
        Codes new rows as these were coded.
    event_known : bool
        False if the response has two categories and only their order chose the event.
    counted_by : str or None
        The column of counts, if each of the file's rows was repeated that often.
    files : list of File
    rows_read : int
        The rows of data, or with counts the cases. Each is in `x`, `dropped` or `excluded`.
    excluded : dict
        Each reason for leaving rows out other than missing values, and how many it took.
    unmatched : dict
        Each joined file, and the number of rows that have no match in it.
    missing : dict
        The missing cells of each analysed column that has any.
    left_out : dict
        Each column that was not used, and the reason, such as "row numbers".
    labels : dict
        The file's own description of each column that has one.
    reversed : dict
        Each reversed item, and the ends of the scale on which it was turned.
    logged : dict
        Each column that was replaced by its logarithm, and its label or name before that.
    notes : list of str
        Sentences on how values were understood and rows were chosen.
    flags : list of Flag
        What the user should check.
    """

    x: pd.DataFrame
    y: pd.Series | None = None
    form: str = "cases"
    sample_size: int | None = None
    weights: pd.Series | None = None
    clusters: pd.Series | None = None
    supplementary: pd.DataFrame
    supplementary_rows: list[str] = field(default_factory=list)
    against: list[str] = field(default_factory=list)
    scales: dict[str, list[str]] = field(default_factory=dict)
    items: pd.DataFrame = field(default_factory=pd.DataFrame)
    scale_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    dropped: pd.DataFrame = field(default_factory=pd.DataFrame)
    schema: "Schema"
    event_known: bool = True
    counted_by: str | None = None
    files: list[File]
    rows_read: int
    excluded: dict[str, int] = field(default_factory=dict)
    unmatched: dict[str, int] = field(default_factory=dict)
    missing: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    reversed: dict[str, tuple[float, float]] = field(default_factory=dict)
    logged: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)

    @property
    def rows_dropped(self) -> int:
        """The number of rows left out because they are incomplete."""
        return len(self.dropped)

    def label(self, name: object, plain: bool = False) -> str:
        """Give the words by which a report calls a column.

        Parameters
        ----------
        name : str
            The column's name.
        plain : bool
            Whether to leave out that it was reversed, or replaced by its logarithm.

        Returns
        -------
        str
            Its label in the file, if that is short and no other column's; otherwise its name.
        """
        label = self._short_labels.get(name := str(name), name)
        if name in self.reversed and not plain:
            label = f"{label.removesuffix('.')} (reversed)"
        return f"log({label})" if name in self.logged and not plain else label

    @cached_property
    def _short_labels(self) -> dict[str, str]:
        # An item of a grid is labelled "Question - item", and the last part may do alone.
        short = {
            name: label if len(label) <= LONGEST_LABEL else label.rpartition(" - ")[2]
            for name, label in (self.labels | self.logged).items()
        }
        uses = Counter([*short.values(), *(name for name in self.x if short.get(name) != name)])
        return {
            n: text for n, text in short.items() if len(text) <= LONGEST_LABEL and uses[text] == 1
        }
