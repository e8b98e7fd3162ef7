"""How columns were coded, kept so that new rows can be coded in the same way."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import (
    categories,
    formats,
    joining,
    loading,
    ordinal,
    rows,
    scales,
    suitability,
)
from manyvars.reading.column import Column, as_matrix, vocabulary
from manyvars.reading.options import Data, Options
from manyvars.reading.source import Source
from manyvars.reading.spelling import as_text, is_unanswered, quoted, tidy


@dataclass(frozen=True)
class Coding:
    """How one column's values become numbers or categories.

    Attributes
    ----------
    scores : dict
        The score of each ordered answer.
    ends : tuple or None
        The ends of the scale, if the column is reversed.
    labels : dict
        The category of each value.
    levels : list of str or None
        The categories in order, or None for a column of numbers.
    ordered : bool
        Whether that order is one of amount.
    log : bool
        Whether the numbers are replaced by their natural logarithms.
    """

    scores: dict[str, float] = field(default_factory=dict)
    ends: scales.Ends | None = None
    labels: dict = field(default_factory=dict)
    levels: list[str] | None = None
    ordered: bool = False
    log: bool = False

    def categories(self, column: Column, rows: slice | np.ndarray) -> pd.Categorical:
        """Code some rows of a scored and reversed column. Unseen categories come last."""
        levels = self.levels or []
        codes, found = _factorized(column.values[rows])
        known = {as_text(value): label for value, label in self.labels.items()}
        alike = {categories.plain(level): level for level in levels}
        place = {level: i for i, level in enumerate(levels)}
        positions = []
        for value in found:
            own = tidy(column.answers.get(value, "")) or as_text(value)
            label = own if own in place else known.get(as_text(value))
            label = label or alike.get(categories.plain(own), own)
            positions.append(place.setdefault(label, len(place)))
        dtype = vocabulary(tuple(place), self.ordered)
        return pd.Categorical.from_codes(
            np.array([*positions, -1])[codes], dtype=dtype, validate=False
        )


NUMBERS = Coding()


def _factorized(values: Any) -> tuple[np.ndarray, list]:
    """Each row's position among the values that occur, or -1, and those values."""
    codes, found = pd.factorize(values)
    if isinstance(values, np.ndarray):
        return codes, found.tolist()
    words = values.categories.tolist()
    return codes, [words[code] for code in found.codes]


@dataclass(frozen=True, kw_only=True)
class Schema:
    """Codes new rows as the first were coded.

    Attributes
    ----------
    codings : dict
        The `Coding` of each column that was used.
    scales : dict
        Each scale's name, and the names of its items.
    missing : list of tuple
        Each missing code, after its column or None.
    id : str or None
        The column that names the rows.
    response : str or None
        The column that new rows need not have.
    options : Options
        How the first file was opened.
    decimal : str or None
        Its decimal mark, for new rows that do not show their own.
    lookups : dict
        Each column that was joined by id, with its file's ids, for new rows that lack it.
    """

    codings: dict[str, Coding] = field(repr=False)
    scales: dict[str, list[str]] = field(default_factory=dict)
    missing: list[tuple[str | None, str]] = field(default_factory=list)
    id: str | None = None
    response: str | None = None
    options: Options = field(default_factory=Options, repr=False)
    decimal: str | None = None
    lookups: dict[str, tuple[pd.Index, Column]] = field(default_factory=dict, repr=False)

    def code(self, new: Data) -> pd.DataFrame:
        """Code raw rows: missing codes, ordered answers, reversals, scales, logs and categories.

        Parameters
        ----------
        new : DataFrame, path or list of paths
            Rows in the form of the first ones. Columns are matched by name, and one that was
            joined by id is looked up by their ids.

        Returns
        -------
        DataFrame
            Every row, in the columns that were used and that `new` has, without the response.
            Missing values stay missing, and an unseen category becomes a further category. The
            index is the id, or the row's number from 1.
        """
        sources = self._open(new)
        for source in sources:
            source.decimal = source.decimal or self.decimal
        header = loading.header(sources[0])
        found = [n for n in self.codings if n != self.response and header.match(n)]
        id = self.id if self.id and header.match(self.id) else None
        wanted = [*found, *([id] if id else [])] or header.names[:1]
        options = Options(decimal=self.options.decimal)
        draft = loading.load(sources, wanted, id, self.missing, options, keep_totals=True)
        if draft.ids is not None:
            for name in self.lookups.keys() - found:
                draft.columns[name] = joining.look_up(draft.ids, *self.lookups[name])
        found = [name for name in self.codings if name in draft.columns and name != self.response]
        columns = {name: self._prepared(draft.columns[name], draft.rows) for name in found}
        for scale, items in self.scales.items():
            if scale in self.codings and all(item in columns for item in items):
                columns[scale] = Column(scale, scales.mean([columns[i].values for i in items]))
        for name in (name for name in list(columns) if self.codings[name].log):
            columns[name] = scales.logged(columns[name], draft.rows, are_new=True)
        return self.frame(columns.values(), rows.row_names(draft))

    def frame(
        self, columns: Iterable[Column], index: pd.Index, kept: np.ndarray | None = None
    ) -> pd.DataFrame:
        """Code columns that are already scored and reversed, in the rows marked as `kept`."""
        rows = slice(None) if kept is None or kept.all() else np.flatnonzero(kept)
        index = index[rows]
        columns = list(columns)
        numeric = [c for c in columns if self.codings[c.name].levels is None]
        names = pd.Index([column.name for column in numeric], dtype="str")
        frame = pd.DataFrame(as_matrix(numeric, rows, len(index)), index, names, copy=False)
        if len(numeric) == len(columns):
            return frame
        codings = ((c, self.codings[c.name]) for c in columns)
        words = {
            c.name: coding.categories(c, rows) for c, coding in codings if coding.levels is not None
        }
        return pd.concat([frame, pd.DataFrame(words, index)], axis=1)[[c.name for c in columns]]

    def _open(self, new: Data) -> list[Source]:
        """Open new rows as the first were opened, unless they are saved in another way."""
        with suppress(UserError):
            sources = formats.open_all(new, self.options)
            if any(map(loading.header(sources[0]).match, self.codings)):
                return sources
        return formats.open_all(new, Options(decimal=self.options.decimal))

    def _prepared(self, column: Column, numbers: np.ndarray) -> Column:
        coding = self.codings[column.name]
        if not column.is_numeric and (coding.levels is None or coding.ends):
            column = ordinal.scored(column, self._scores(column, coding, numbers))
        if coding.levels is None:
            suitability.require_decimal(column)
        return scales.turned(column, coding.ends) if column.is_numeric else column

    def _scores(self, column: Column, coding: Coding, numbers: np.ndarray) -> dict[str, float]:
        known = {categories.plain(word): score for word, score in coding.scores.items()}
        scores = {}
        for word in column.tally.index:
            if categories.plain(word) in known:
                scores[word] = known[categories.plain(word)]
            elif (coding.scores or column.answers) and re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", word):
                scores[word] = float(word)
            elif not (coding.scores and is_unanswered(word)):
                suitability.refuse_strays(column, "numeric", numbers)
                raise UserError(
                    f"In the new rows, '{column.name}' holds {quoted([word])}, which is neither a "
                    "number nor an answer that was scored. Correct it, or mark it with ",
                    Setting("missing", f"{column.name}={word}"),
                    ".",
                    code="stray_cell",
                    columns=[column.name],
                )
        return scores
