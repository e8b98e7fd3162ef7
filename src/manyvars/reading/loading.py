"""The chosen columns of one or more files, parsed and stacked."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from manyvars.errors import UserError
from manyvars.messages import Flag
from manyvars.reading import aggregates, limits, names, numerals, remarks, totals, values
from manyvars.reading.column import GLANCE, Column, summarise
from manyvars.reading.draft import Draft
from manyvars.reading.formats import readable
from manyvars.reading.names import Header
from manyvars.reading.options import Options
from manyvars.reading.source import Cells, Source
from manyvars.reading.spelling import is_number
from manyvars.reading.table import File
from manyvars.reading.values import Decimal

Codes = list[tuple[str | None, str]]  # each missing code, and its column if it has one
VOTERS = 60  # the first columns, which show the decimal mark for those that do not show their own
MOST_FLAGGED = 3  # rows of a file that are labelled like totals


class _Part(NamedTuple):
    columns: dict[str, Column]
    ids: pd.Categorical | None
    rows: int
    doubtful: list[int]  # rows that are labelled like totals
    asides: dict[str, np.ndarray]


def header(source: Source) -> Header:
    """A source's column names, made distinct."""
    return Header(names.distinct(source.names), source.name)


def load(
    sources: list[Source],
    wanted: list[str],
    id: str | None,
    codes: Codes,
    options: Options,
    optional: Iterable[str] = (),
    keep_totals: bool = False,
) -> Draft:
    """Read the `wanted` columns of every source, and those `optional` ones that all have."""
    headers = [header(source) for source in sources]
    shared = [name for name in optional if all(each.match(name) for each in headers)]
    wanted = list(dict.fromkeys(wanted + shared))
    parts: list[_Part] = []
    files: list[File] = []
    flags: list[Flag] = []
    asides: dict[str, list[int]] = defaultdict(list)
    for source, own in zip(sources, headers, strict=True):
        earlier = sum(part.rows for part in parts)
        positions = {name: own.position[own.find(name)] for name in wanted}
        check = limits.on_size(options.max_rows, len(wanted), earlier - source.skip)
        part = _load(source, positions, id, codes, options.decimal, check, keep_totals)
        parts.append(part)
        files.append(File(source.name, source.format, part.rows, source.notes))
        flags += source.flags
        for row in part.doubtful[:MOST_FLAGGED]:
            name = earlier + row + 1 if part.ids is None else part.ids[row]
            flags.append(totals.flag(earlier + row + 1, name, "is labelled like a total"))
        for reason, marked in part.asides.items():
            asides[reason] += (np.flatnonzero(marked) + earlier + 1).tolist()
    columns = (
        parts[0].columns
        if len(parts) == 1
        else {name: values.stack([part.columns.pop(name) for part in parts]) for name in wanted}
    )
    ids = values.stack_words([part.ids for part in parts]) if id else None
    rows = np.arange(1, sum(part.rows for part in parts) + 1)
    return Draft(columns, rows, ids, files, {k: np.array(v) for k, v in asides.items()}, flags, id)


def _load(
    source: Source,
    positions: dict[str, int],
    id: str | None,
    codes: Codes,
    given: str | None,
    check: limits.Check,
    keep_totals: bool,
) -> _Part:
    order = list(dict.fromkeys([*positions.values(), *(aside.column for aside in source.asides)]))
    with readable(source.name):
        cells = dict(zip(order, source.load(order, check), strict=True))
    check(len(cells[order[0]]))
    if source.skip:
        cells = {i: column[source.skip :] for i, column in cells.items()}
    if not (rows := len(cells[order[0]])):
        raise UserError(f"'{source.name}' has no rows of data. Check that it was saved in full.")
    ids = values.as_typed(cells[positions[id]]) if id else None
    asides: dict[str, np.ndarray] = {}
    for position, pattern, reason in source.asides:
        marked = pd.Series(values.as_typed(cells[position])).str.fullmatch(pattern, na=False)
        asides[reason] = asides.get(reason, False) | marked.to_numpy(bool)

    decimal = Decimal(given, given or _usual_decimal(source))
    commas = _convert_plain(cells, source, decimal)
    columns = {}
    described = list(source.described.values())
    for name, i in positions.items():
        column = Column(
            name,
            cells.pop(i),
            source.answers.get(i, {}),
            i in source.ordinal,
            source.labels.get(i),
            source.roles.get(i),
            decimal="," if i in commas else ".",
            style=(numerals.COMMAS,) if i in commas else (),
            declared=source.declared.get(i),
            described=tuple(c for row in described for c in row[i : i + 1]),
        )
        columns[name] = values.parse(column, [c for n, c in codes if n in (name, None)], decimal)
    summarise(columns.values())
    pa.default_memory_pool().release_unused()
    if not given:
        source.flags += remarks.on_decimals(list(columns.values()))

    source.notes += [f"Row {n} describes the columns, and is not data." for n in source.described]
    found, doubtful = ([], []) if keep_totals else totals.find(columns.values())
    if found:
        source.notes.append(remarks.on_totals(len(found)))
        kept = np.delete(np.arange(rows), found)
        columns = {name: values.parse_again(column.take(kept)) for name, column in columns.items()}
        ids = None if ids is None else ids[kept]
        asides = {reason: marked[kept] for reason, marked in asides.items()}
        rows, doubtful = len(kept), np.searchsorted(kept, doubtful).tolist()
    exported = aggregates.REASON in asides  # by a data bank, whose layout leaves no doubt
    marked, regions = aggregates.find(columns.values(), [] if exported else source.flags)
    doubtful = sorted({*doubtful, *regions})
    if marked.any():
        asides[aggregates.REASON] = asides.get(aggregates.REASON, False) | marked
    if aggregates.REASON in asides:
        doubtful = [row for row in doubtful if not asides[aggregates.REASON][row]]
    return _Part(columns, ids, rows, doubtful, asides)


def _convert_plain(cells: dict[int, Cells], source: Source, decimal: Decimal) -> set[int]:
    """Convert the columns of plain numbers in bulk, and give those read with decimal commas."""

    def waiting() -> list[int]:
        text = (i for i, column in cells.items() if not isinstance(column, np.ndarray))
        return [i for i in text if not source.answers.get(i)]

    commas = set()
    for i, numbers in numerals.plain(cells, waiting() if decimal.usual == "," else [], ","):
        if (numbers[:GLANCE] % 1 > 0).any() or _has(cells[i], ","):
            commas.add(i)
        cells[i] = numbers
    for i, numbers in numerals.plain(cells, waiting(), "."):
        if (
            decimal.usual == "."
            or not _has(cells[i], ".")
            or (not decimal.given and numerals.shown_decimal(cells[i][: numerals.BLOCK]) == ".")
        ):
            cells[i] = numbers
    return commas


def _has(text: Cells, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(text, mark)).as_py())


def _usual_decimal(source: Source) -> str | None:
    """The mark that the tops of the columns agree on, or else the one that the format suggests."""
    rows = [row[:VOTERS] for row in source.head[source.skip :]]
    tops = ([row[i].strip() for row in rows if i < len(row)] for i in range(VOTERS))
    marked = ([cell for cell in top if "." in cell or "," in cell] for top in tops)
    numbers = [top for top in marked if top and 2 * sum(bool(is_number(c)) for c in top) > len(top)]
    if source.decimal == "." and not any("," in cell for top in numbers for cell in top):
        return "."
    shown = [(numerals.shown_decimal(numerals.as_cells(set(top))), top) for top in numbers]
    marks = {mark for mark, _ in shown} - {None}
    if len(marks) != 1 or marks == {source.decimal}:
        return source.decimal
    # One cell may be a slip, so it settles nothing for the other columns.
    return marks.pop() if sum(len(top) for mark, top in shown if mark) > 1 else None
