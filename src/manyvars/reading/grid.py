"""Rows of text, from a delimited file or a spreadsheet, opened as a source."""

from collections.abc import Iterable, Mapping
from itertools import chain, pairwise

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.reading import exports, headings, layout, limits, subheadings
from manyvars.reading.body import Body, Lines, Run, numbered
from manyvars.reading.options import Options, listed
from manyvars.reading.shape import Row, Shape
from manyvars.reading.source import Cells, Source
from manyvars.reading.spelling import is_value

HEAD = 200  # the rows in which the header is sought
ABOVE_EXPORT = 25  # those in which an export's header is
MOST_SUBHEADINGS = 3


def open_rows(
    name: str, format: str, lines: Lines, options: Options, like_r: bool = False
) -> Source:
    """Find the header among `lines`, and leave the rest unread until the columns are chosen.

    `like_r` says that text is quoted as R quotes it.
    """
    rest, sought = numbered(lines, name), HEAD + max(options.header_row or 0, 0)
    first: list[Row] = []
    while len(first) < sought and (item := next(rest, None)):
        first += item.rows() if isinstance(item, Run) else [item]
        limits.require(len(first[-1].cells) if first else 0, limits.MAX_COLUMNS, name, "columns")
    head = first[:sought]
    if len(head) < 2 - options.verbatim:
        raise UserError(f"'{name}' has no rows of data. Check that it was saved in full.")
    shape = Shape(head)
    given = _given_header(name, head, options.header_row)
    flags = headings.name_row_labels(name, head[given or 0 :], shape, like_r) if given != -1 else []
    worded = (i for i, row in enumerate(head[:ABOVE_EXPORT]) if not is_value(row.cells[0]))
    export = next((i for i in worded if exports.recognise(_cells(head[i : i + 3]))), None)
    top = next((i for i in (given, export, 0 if flags else None) if i is not None), None)
    if top is None:
        top = _found_header(name, head, shape, options)
        flags += _on_doubtful_header(name, head[top], shape)
    start = top + 1
    if top not in (export, -1) and not options.verbatim:
        last = min(start + MOST_SUBHEADINGS, len(head) - 1)
        while start < last and _describes(head[start], head[start - 1], shape, options):
            start += 1
    names = (
        [""] * max(len(row.cells) for row in head)
        if top < 0
        else headings.names(head, top, start, given)
    )

    def load(positions: list[int], check: limits.Check) -> list[Cells]:
        body = Body(
            source, len(names), head[top].cells if top >= 0 else [], shape, options.verbatim
        )
        return body.columns(chain(first[start:], rest), positions, check)

    source = Source(name, format, list(names), load, head=_cells(head[start:]), flags=flags)
    source.rows = len(source.head) if len(head) < sought else None
    source.described = {row.number: row.cells for row in head[top + 1 : start]}
    if top > 0:
        above = "a row of heading" if top == 1 else f"{top:,} rows of heading"
        source.notes.append(f"The column names are in row {head[top].number}, below {above}.")
    return source


def _cells(rows: Iterable[Row]) -> list[list[str]]:
    return [row.cells for row in rows]


def _describes(row: Row, above: Row, shape: Shape, options: Options) -> bool:
    return subheadings.describes(row, above, shape) and not _has_code(row, options)


def _has_code(row: Row, options: Options) -> bool:
    """Whether a row has a missing code that the user named, which makes it data."""
    typed = options.missing
    given = chain(*map(listed, typed.values())) if isinstance(typed, Mapping) else listed(typed)
    codes = {str(code).rpartition("=")[2].strip().casefold() for code in given}
    return any(cell.casefold() in codes for cell in row.filled().values())


def _given_header(name: str, head: list[Row], header_row: int | None) -> int | None:
    """The position in `head` of the row that the user named, or -1 for none."""
    if header_row is None:
        return None
    numbers = [0] + [row.number for row in head]
    if header_row not in numbers:
        raise UserError(
            f"Row {header_row} of '{name}' is empty. Check ", Setting("header_row"), "."
        )
    return numbers.index(header_row) - 1


def _found_header(name: str, head: list[Row], shape: Shape, options: Options) -> int:
    """The position in `head` of the column names. Two rows that could both be them are refused."""
    top = layout.find_header(head, shape)
    if top is None and not options.verbatim:
        raise UserError(
            f"'{name}' seems to have no column names: it starts with data. Give the row of names, "
            "as in ",
            Setting("header_row", 1),
            ", or ",
            Setting("header_row", 0),
            " if there is none.",
            code="no_header",
        )
    top = top or 0
    commented = top > 0 and all(row.cells[0].startswith("#") for row in head[top - 1 : top + 1])
    if commented and subheadings.are_units(head[top], shape):
        return top - 1
    for above, row in pairwise(head[top:-1]):
        if _has_code(row, options):
            break
        if subheadings.is_under_title(row, above, shape):
            top += 1
            continue
        rival = subheadings.could_be_names(row, shape) and not shape.is_labelled(row)
        if rival and not (options.verbatim or subheadings.describes(row, above, shape)):
            raise _two_headers(name, above, row)
        break
    return top


def _two_headers(name: str, above: Row, row: Row) -> UserError:
    return UserError(
        f"Rows {above.number} and {row.number} of '{name}' could both be the column names. If the "
        "first is a title, add ",
        Setting("header_row", row.number),
        ". Otherwise add ",
        Setting("header_row", above.number),
        ", and if the row below it is not a case, ",
        Setting("drop_rows", "1"),
        ".",
        code="two_headers",
    )


def _on_doubtful_header(name: str, row: Row, shape: Shape) -> list[Flag]:
    if shape.numeric or 2 * shape.repeats(row) <= len(shape.used):
        return []
    text = (
        f"Row {row.number} of '{name}' was taken for the column names, though most of its words "
        "are also answers. If it is data, add "
    )
    return [Flag("doubtful_header", text, Setting("header_row", 0), ".")]
