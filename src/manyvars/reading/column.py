"""One column's values, with what its file says about them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

FEW_VALUES = 12  # whole numbers with no more values than this can be categories
SHORT = 10_000  # rows, up to which columns are summarised together
BLOCK = 2**18  # cells summarised at a time
SHARED = 250  # different words, up to which columns may well have the same ones
GLANCE = 64  # the first values, which usually settle a question about all of them


@dataclass
class Column:
    """Floats, or a Categorical of text. New values make a new column, so summaries are cached."""

    name: str
    values: Any
    answers: dict = field(default_factory=dict)  # value -> its label, in order
    ordinal: bool = False  # whether that order is known to be one of amount
    label: str | None = None
    role: str | None = None  # why the file says that it is not a variable
    decimal: str | None = "."  # None if its numbers fit both marks and nothing settles it
    scores: dict[str, float] = field(default_factory=dict)  # the words that became numbers
    marks: tuple[str, ...] = ()  # the missing marks and codes found
    style: tuple[str, ...] = ()  # such as "decimal commas"
    declared: str | None = None  # the codes that the file says are missing
    described: tuple[str, ...] = ()  # its cells in the rows of units or wording
    parts: int = 1  # the files that it was stacked from
    is_numeric: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_numeric = isinstance(self.values, np.ndarray)

    def take(self, rows: np.ndarray) -> "Column":
        """The same column in some of its rows."""
        return replace(self, values=self.values[rows])

    @cached_property
    def missing(self) -> np.ndarray:
        return np.isnan(self.values) if self.is_numeric else self.values.isna()

    @cached_property
    def gaps(self) -> int:
        """The number of missing cells."""
        return int(np.count_nonzero(self.missing))

    @property
    def present(self) -> Any:
        """The values that are not missing."""
        return self.values[~self.missing] if self.gaps else self.values

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The lowest and highest numbers."""
        low = np.fmin.reduce(self.values, initial=np.inf)
        return float(low), float(np.fmax.reduce(self.values, initial=-np.inf))

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds whole numbers only."""
        if not self.is_numeric or self.ends[0] % 1 or self.ends[1] % 1:
            return False
        return not np.count_nonzero(self.values > np.floor(self.values))

    @cached_property
    def tally(self) -> pd.Series:
        """The rows that have each value, for the values that occur."""
        if self.is_numeric:
            values, counts = np.unique(self.present, return_counts=True)
            return pd.Series(counts, values)
        words = self.values.categories
        counts = np.bincount(self.present.codes, minlength=len(words))
        tally = pd.Series(counts, words)
        return tally if counts.all() else tally[counts > 0]

    @cached_property
    def words(self) -> list:
        """The values that occur, as a list, which is quicker to go through than an index."""
        return self.tally.index.tolist()

    @property
    def is_constant(self) -> bool:
        """Whether it has fewer than two different values."""
        return self.ends[0] >= self.ends[1] if self.is_numeric else len(self.tally) < 2

    @property
    def is_distinct(self) -> bool:
        """Whether no value comes twice."""
        if self.is_numeric and len(set(first := self.present[:GLANCE].tolist())) < len(first):
            return False
        return len(self.tally) == len(self.values) - self.gaps

    @property
    def is_labelled(self) -> bool:
        """Whether the file has a label for every value."""
        return bool(self.answers) and bool(self.tally.index.isin(list(self.answers)).all())

    @property
    def has_few_values(self) -> bool:
        """Whether it holds a few whole numbers, which could be the codes of categories."""
        return self.is_whole and len(self.tally) <= min(FEW_VALUES, len(self.present) - 1)


@lru_cache(maxsize=256)
def vocabulary(words: tuple[str, ...], ordered: bool = False) -> pd.CategoricalDtype:
    """The type of a column of these words. It is slow to make, and many columns share theirs."""
    return pd.CategoricalDtype(pd.Index(words, dtype="str"), ordered)


def as_matrix(columns: list[Column], rows: slice | np.ndarray, count: int) -> np.ndarray:
    """`count` rows of some columns of numbers, copied only once."""
    matrix = np.empty((len(columns), count))
    for values, column in zip(matrix, columns, strict=True):
        values[:] = column.values[rows]
    return matrix.T


def summarise(columns: Iterable[Column]) -> None:
    """Fill the caches of many short columns at once, which is far quicker than one by one."""
    waiting = [c for c in columns if c.is_numeric and 0 < len(c.values) <= SHORT]
    waiting = [column for column in waiting if "ends" not in vars(column)]
    step = BLOCK // len(waiting[0].values) if waiting else 1
    for start in range(0, len(waiting), step):
        block = np.array([column.values for column in waiting[start : start + step]])
        gaps = np.isnan(block).sum(axis=1).tolist()
        lows = np.fmin.reduce(block, axis=1, initial=np.inf).tolist()
        highs = np.fmax.reduce(block, axis=1, initial=-np.inf).tolist()
        broken = (block > np.floor(block)).any(axis=1).tolist()
        for i, column in enumerate(waiting[start : start + step]):
            whole = not broken[i] and gaps[i] < block.shape[1]
            vars(column).update(gaps=gaps[i], ends=(lows[i], highs[i]), is_whole=whole)
