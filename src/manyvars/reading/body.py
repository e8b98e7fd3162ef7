"""The rows below a header, gathered into the chosen columns. None is lost without a count."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.reading import layout, limits
from manyvars.reading.shape import Row, Shape
from manyvars.reading.source import Cells, Source
from manyvars.reading.spelling import PADDING

TAIL = 40  # the rows in which notes are sought
BATCH = 50_000  # cells held as Python strings at a time
FEWEST_IN_BATCH = 250  # rows, so that a wide table has few batches

# One row's cells, a table of many regular rows, or a number of empty rows.
Lines = Iterable[list[str] | pa.Table | int]


class Run(NamedTuple):
    """Consecutive rows of one width, held by column."""

    number: int  # of the first row
    cells: pa.Table

    def rows(self, start: int = 0) -> list[Row]:
        """The rows from `start` on, without the empty ones."""
        part = self.cells.slice(start)
        cells = pa.concat_arrays([chunk for column in part.columns for chunk in column.chunks])
        text = pc.utf8_ltrim(cells, " ").to_numpy(zero_copy_only=False)
        lines = enumerate(text.reshape(-1, len(part)).T.tolist(), self.number + start)
        return [Row(n, cells) for n, cells in lines if "".join(cells).strip(PADDING)]

    def is_all_data(self, header: list[str], width: int) -> bool:
        """Whether the rows have this width, and none is empty or a repeat of the header."""
        if self.cells.num_columns != width or len(self.cells) <= TAIL:
            return False
        doubtful = np.arange(len(self.cells))
        for i, name in enumerate(header or [""] * width):
            cells = pc.utf8_trim(self.cells[i].take(doubtful), PADDING)
            doubtful = doubtful[pc.is_in(cells, pa.array(["", name.strip(PADDING)])).to_numpy()]
            if not len(doubtful):
                return True
        return False


def numbered(lines: Lines, file: str) -> Iterator[Row | Run]:
    """Number the rows as an editor does, and pass over the empty ones."""
    number = 1
    for item in lines:
        if isinstance(item, list):
            if any(cell.strip(PADDING) for cell in item):
                yield Row(number, item)
            number += 1
        elif isinstance(item, int):
            number += item
        else:
            yield Run(number, item)
            number += len(item)
        if number > limits.MAX_LINES:
            limits.require(number, limits.MAX_LINES, file, "lines")


@dataclass
class Body:
    """Reads the data rows of a source, and writes what it passes over into its notes."""

    source: Source
    width: int
    header: list[str]  # as it stands in the file
    shape: Shape
    verbatim: bool
    short: list[int] = field(default_factory=list)
    again: list[int] = field(default_factory=list)

    def columns(
        self, items: Iterator[Row | Run], positions: list[int], check: limits.Check
    ) -> list[Cells]:
        """Gather the columns at these positions."""
        tables, count = [], 0
        for table in self._batches(self._data(items), positions):
            check(count := count + len(table))
            tables.append(table)
        self._account()
        if not tables:
            return [pa.chunked_array([], pa.string()) for _ in positions]
        return pa.concat_tables(tables).columns

    def _batches(
        self, body: Iterator[list[str] | pa.Table], positions: list[int]
    ) -> Iterator[pa.Table]:
        names = list(map(str, positions))  # as the tables of regular rows are named
        for kind, items in groupby(body, type):
            if kind is pa.Table:
                yield from (table.select(positions) for table in cast(Iterator[pa.Table], items))
                continue
            while batch := list(islice(items, BATCH // self.width + FEWEST_IN_BATCH)):
                cells, count = pa.array(batch, pa.list_(pa.string())).flatten(), len(batch)
                chosen = cells.take(np.add.outer(positions, np.arange(count) * self.width).ravel())
                yield pa.table(
                    [chosen.slice(i, count) for i in range(0, len(chosen), count)], names
                )

    def _data(self, items: Iterator[Row | Run]) -> Iterator[list[str] | pa.Table]:
        """Give the data rows, all of one width. The last few wait until the file's end is known."""
        held: deque[Row] = deque()
        names = Row(0, self.header)
        all_answers = self.shape.values(names) + self.shape.repeats(names) >= len(names.filled())
        # Where two files were joined, the header comes again.
        rejoined = None if all_answers or self.verbatim or self.width == 1 else self.header
        for item in self._sorted_out(items):
            if isinstance(item, pa.Table):
                yield from map(self._even, held)
                held.clear()
                yield item
            elif item.cells == rejoined:
                self.again.append(item.number)
            else:
                held.append(item)
                if len(held) > TAIL:
                    yield self._even(held.popleft())
        notes = [] if self.verbatim else layout.find_notes(list(held), self.shape)
        yield from (self._even(row) for row in held if row not in notes)
        if len(notes) == 1:
            self.source.notes.append(f"Row {notes[0].number:,} is a note below the table.")
        elif notes:
            self.source.notes.append(
                f"{len(notes)} rows, from row {notes[0].number:,} on, are notes below the table."
            )

    def _sorted_out(self, items: Iterator[Row | Run]) -> Iterator[Row | pa.Table]:
        """Give tables of what is surely data, and one by one the rows that need a look."""
        for sure, group in groupby(items, self._is_all_data):
            if not sure:
                for item in group:
                    yield from item.rows() if isinstance(item, Run) else [item]
                continue
            runs = cast(Iterator[Run], group)
            last = next(runs)
            for run in runs:
                yield last.cells
                last = run
            yield last.cells.slice(0, len(last.cells) - TAIL)
            yield from last.rows(len(last.cells) - TAIL)

    def _is_all_data(self, item: Row | Run) -> bool:
        return isinstance(item, Run) and item.is_all_data(self.header, self.width)

    def _even(self, row: Row) -> list[str]:
        cells, width = row.cells, self.width
        if len(cells) == width:
            return cells
        named = max((i + 1 for i, name in enumerate(self.header) if name.strip()), default=width)
        if len(cells) > width and "".join(cells[named:]).strip(PADDING):
            raise UserError(
                f"Row {row.number:,} of '{self.source.name}' has {len(cells)} cells and the header "
                f"has {width}. Put quotation marks around any value that holds the separator, or "
                "check ",
                Setting("separator"),
                " and ",
                Setting("header_row"),
                ".",
                code="long_row",
            )
        if len(cells) < named:
            self.short.append(row.number)
        return cells[:width] + [""] * (width - len(cells))

    def _account(self) -> None:
        if self.again:
            self.source.notes.append(
                f"Rows that repeat the column names were skipped ({len(self.again):,}, the first "
                f"being row {self.again[0]:,})."
            )
        if self.short:
            text = (
                f"'{self.source.name}' has rows with fewer cells than the header "
                f"({len(self.short):,}, the first being row {self.short[0]:,}). Their last cells "
                "were taken to be empty: check that no value has slipped into the wrong column."
            )
            self.source.flags.append(Flag("short_rows", text))
