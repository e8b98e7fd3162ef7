"""Delimited text, perhaps gzipped, cut into cells.

Long stretches of regular lines go to Arrow's reader, and all others to `csv`.
"""

import codecs
import csv
import gzip
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.csv

from manyvars.errors import UserError
from manyvars.messages import Flag
from manyvars.reading import dialects, grid, limits
from manyvars.reading.body import TAIL, Lines
from manyvars.reading.dialects import Dialect
from manyvars.reading.options import Options
from manyvars.reading.source import Source
from manyvars.reading.spelling import is_number, is_unanswered

STRETCH = 2**20  # characters read at a time
FIRST_STRETCH = 2**15  # the same within the head, which `csv` reads
# Arrow has a cost for each column of each stretch, so a wide table is read in longer ones.
COLUMNS_IN_STRETCH, LONGEST_STRETCH = 200, 2**25
_R_ROW = re.compile(r'"[^"]*"[,;\t ][^"]')  # a quoted label, and then a number


def open_text(path: Path, zipped: bool, options: Options) -> Source:
    """Open delimited text, with the given encoding and separator or those that it seems to have."""
    opener: Callable[..., Any] = partial(gzip.open if zipped else open, path)
    with opener("rb") as binary:
        _require_bounded(binary, path.name)
        binary.seek(0)
        blocks = iter(lambda: binary.read(2**16) + binary.readline(2**16), b"")
        encoding = options.encoding or dialects.detect_encoding(blocks)
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding  # skips a BOM
    with opener("rt", encoding=codec) as file:
        top = list(islice(filter(str.strip, file.readlines(STRETCH)), grid.HEAD))
    if wrapped := dialects.detect_wrapping(top, options.separator):
        top = [dialects.unwrapped(line, wrapped) for line in top]
    table = [line for line in top if not line.startswith("# ")] or top
    dialect = dialects.detect_dialect(table, options.separator, path.name)
    stray: list[int] = []

    def lines() -> Lines:
        with opener("rt", encoding=codec) as file:
            yield from _Splitter(file, dialect, wrapped, path.name, stray).rows()
        if stray:
            flags.append(_on_stray_quotes(stray, path.name))

    flags: list[Flag] = []
    mark = dialects.SEPARATORS.get(dialect.delimiter, repr(dialect.delimiter))
    format = f"text (separated by {mark}, {encoding}{', gzip' * zipped})"
    like_r = len(top) > 1 and top[0].startswith('"') and bool(_R_ROW.match(top[1]))
    source = grid.open_rows(path.name, format, lines(), options, like_r)
    flags[:0] = source.flags
    source.flags = flags
    source.decimal = "." if dialect.delimiter == "," else None
    return source


@dataclass
class _Splitter:
    """Cuts lines into cells, and lets no stray quotation mark swallow the rows below it."""

    file: IO[str]
    dialect: Dialect
    wrapped: str | None  # the outer separator, if each row lies in one cell
    name: str
    stray: list[int]  # the lines that have such a mark
    waiting: deque[str] = field(default_factory=deque)
    line: int = 0  # the number of the last line used
    last: list[str] = field(default_factory=list)

    def rows(self) -> Lines:
        while self.waiting or self._fill(self._stretch()):
            count = len(self.waiting)
            text = "".join(self.waiting)
            if not text.strip():
                yield count
            elif table := self._regular(text, count):
                yield table
            elif self.dialect.quotechar not in text:
                rows = list(self._reader(self.waiting))
                self.last = rows[-1] or self.last
                yield from rows
            else:
                end = self.line + count
                while self.line < end:
                    yield (row := self._record())
                    self.last = row or self.last
                continue
            self.line += count
            self.waiting.clear()

    def _stretch(self) -> int:
        if self.line < grid.HEAD:
            return min(FIRST_STRETCH, STRETCH)
        return min(STRETCH * (1 + len(self.last) // COLUMNS_IN_STRETCH), LONGEST_STRETCH)

    def _fill(self, size: int) -> bool:
        lines = self.file.readlines(size)
        if self.wrapped:
            lines = [dialects.unwrapped(line, self.wrapped) for line in lines]
        if self.dialect.delimiter == " ":
            lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
        self.waiting += lines
        return bool(lines)

    def _reader(self, lines: Iterable[str], **more: Any) -> Iterator[list[str]]:
        return csv.reader(lines, **self.dialect._asdict(), skipinitialspace=True, **more)

    def _record(self) -> list[str]:
        """The next row, which takes several lines if a quoted cell has line breaks."""
        taken: list[str] = []
        closed = True

        def feed() -> Iterator[str]:
            nonlocal closed
            run_on = 0
            while run_on < limits.MAX_RUN_ON and (self.waiting or self._fill(STRETCH)):
                run_on += len(self.waiting[0]) if taken else 0
                taken.append(self.waiting.popleft())
                yield taken[-1]
            closed = False

        row = next(self._reader(feed()))
        if len(taken) > 1 or not closed:
            alone = self._alone(taken[0])
            if self._are_rows(alone, taken[1:]):
                self.waiting.extendleft(reversed(taken[1:]))
                self.stray.append(self.line + 1)
                row, taken = alone, taken[:1]
            elif not closed:
                raise UserError(
                    f"A quotation mark on line {self.line + 1:,} of '{self.name}' is not closed. "
                    "Remove it, or close it.",
                    code="open_quote",
                )
        self.line += len(taken)
        if len(row) == 1 < len(self.last):  # Excel wraps a whole row if it holds a quotation mark
            inner = next(self._reader([row[0].replace("\n", " ")]), row)
            return inner if '"' in row[0] and len(inner) == len(self.last) else row
        return row

    def _alone(self, line: str) -> list[str]:
        """A line's cells, if the quotation mark that it leaves open is just a character."""
        *cells, rest = next(self._reader([line]), [""])
        if not rest.endswith("\n") and line.endswith("\n"):
            return [*cells, rest]
        more = next(self._reader([rest.rstrip("\n")], quoting=csv.QUOTE_NONE), [""])
        quote = self.dialect.quotechar
        first, *others = more or [""]
        return [*cells, first or quote, *(cell.strip(quote) for cell in others)]

    def _are_rows(self, first: list[str], lines: list[str]) -> bool:
        """Whether these lines, each on its own, are rows like the one before them."""
        rows = [first, *(self._alone(line) for line in lines if line.strip())]
        # Just below the header, only the lines themselves can show where the numbers are.
        models = [self.last, rows[-1]] if len(rows[-1]) == len(self.last) else [self.last]
        numbers = [i for row in models for i, cell in enumerate(row) if is_number(cell.strip())]
        alike = [len(row) == len(self.last) and _has_numbers(row, numbers) for row in rows]
        telling = bool(numbers) or len(first) > 2 or (len(rows) > 2 and all(alike))
        return alike[0] and (len(rows) == 1 or (telling and 2 * sum(alike[1:]) > len(alike[1:])))

    def _regular(self, text: str, lines: int) -> pa.Table | None:
        """The cells as text, if each line is one row of the usual width that `csv` reads alike."""
        delimiter, quote, escape = self.dialect
        spaced = ("  " if delimiter == " " else f"{delimiter} {quote}") in text
        small = self.line < grid.HEAD or lines <= TAIL or len(self.last) < 2
        if spaced or escape or small or not delimiter.isascii():
            return None
        names = [str(i) for i in range(len(self.last))]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data := text.encode()),
                pyarrow.csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=len(data)
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter, quote_char=quote, newlines_in_values=True
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        return table if len(table) == lines and "\n" not in table[-1][-1].as_py() else None


def _has_numbers(row: list[str], columns: list[int]) -> bool:
    """Whether a row has numbers in these columns, and no words."""
    cells = [cell for i in columns if not is_unanswered(cell := row[i].strip() or "NA")]
    return not columns or (bool(cells) and all(map(is_number, cells)))


def _require_bounded(file: IO[bytes], name: str) -> None:
    """Refuse too much text, or too long a line, without holding it in memory."""
    size = line = lines = 0
    while block := file.read(STRETCH):
        end = max(block.rfind(b"\n"), block.rfind(b"\r"))
        size, line = size + len(block), line + len(block) if end < 0 else len(block) - end
        lines += block.count(b"\n")
        limits.require(line, limits.MAX_LINE, name, "bytes in one line")
        limits.require(lines, limits.MAX_LINES, name, "lines")
        limits.require(size, limits.MAX_BYTES, name, "bytes of text")


def _on_stray_quotes(lines: list[int], name: str) -> Flag:
    others = f", and on {len(lines) - 1:,} later lines" * (len(lines) > 1)
    return Flag(
        "stray_quote",
        f"'{name}' has a quotation mark on line {lines[0]:,}{others} that is not closed in its "
        "line. The lines below look like rows, so each was read as one.",
    )
