"""Rows of text, from a delimited file or a spreadsheet, opened as a source."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.reading import exports, layout, limits, roles, subheadings
from manyvars.reading.body import Body, Lines, Run, numbered
from manyvars.reading.options import Options, listed
from manyvars.reading.shape import Row, Shape
from manyvars.reading.source import Cells, Source
from manyvars.reading.spelling import PADDING, RULE, carried, is_value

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
    flags = _name_row_labels(name, head[given or 0 :], shape, like_r) if given != -1 else []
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
        [""] * max(len(row.cells) for row in head) if top < 0 else _names(head, top, start, given)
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
    for above, row in pairwise(head[top:-1]):
        if _has_code(row, options) or subheadings.describes(row, above, shape):
            break
        if not subheadings.is_under_title(row, above, shape):
            rival = subheadings.could_be_names(row, shape) and not shape.is_labelled(row)
            if rival and not options.verbatim:
                raise _two_headers(name, above, row)
            break
        top += 1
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


def _names(head: list[Row], top: int, start: int, given: int | None) -> list[str]:
    """The header's cells, completed from a second row of headings if they need it."""
    own = list(head[top].cells)
    own[0] = own[0].removeprefix("# ") if own[0].strip("# ") else own[0]
    if _are_distinct(own):
        return own
    above = below = own
    if top and given is None and _is_heading(head[top - 1], head[top]):
        above = _completed(head[top - 1].cells, own, own)
    if start > top + 1 and any(cell.strip(RULE) for cell in head[top + 1].cells):
        below = _completed(own, head[top + 1].cells, own)
    # A row above that tells no names apart is a title.
    return above if above is not own and _are_distinct(list(filter(None, above))) else below


def _are_distinct(names: list[str]) -> bool:
    return len({name.strip(PADDING) for name in names} - {""}) == len(names)


def _is_heading(row: Row, header: Row) -> bool:
    return len(row.filled()) > 1 and not layout.is_title(row, header) and not row.has_address()


def _completed(upper: list[str], lower: list[str], own: list[str]) -> list[str]:
    """Complete `own`, which is one of two rows, from the other where its names repeat or lack."""
    tops, lows = (
        [c.strip() for c in [*row, *[""] * len(own)][: len(own)]] for row in (upper, lower)
    )
    groups = carried(tops)
    names = groups if own is upper else lows
    uses = Counter(names)
    both = [" ".join(dict.fromkeys(pair)).strip() for pair in zip(groups, lows, strict=True)]
    return [
        name if name and uses[name] == 1 else both[i] if lows[i] else tops[i]
        for i, name in enumerate(names)
    ]


def _name_row_labels(name: str, rows: list[Row], shape: Shape, like_r: bool) -> list[Flag]:
    """Give an empty name to the row labels, if the header is one cell short, as R writes it."""
    header, *body = rows
    labels = [row.cells[0].strip() for row in body]
    short = bool(body) and all(len(row.cells) == len(header.cells) + 1 for row in body)
    if not short or len(set(labels)) < len(labels) or shape.words(body[0]):
        return []
    if (not (shape.numeric or like_r) and len(header.cells) == 1) or layout.TITLE.match(
        header.cells[0]
    ):
        return []
    counted = labels == [str(i + 1) for i in range(len(labels))]
    unnamed = counted and not roles.could_number_rows(header.cells[0])
    if not (like_r or unnamed or any(row.cells[-1].strip() for row in body)):
        text = (
            f"Each row of '{name}' ends with a separator that its header lacks, which was ignored. "
            "If its first column holds row names, as R writes them, start the header with one."
        )
        return [Flag("spare_separator", text)]
    header.cells.insert(0, "")
    text = (
        f"The header of '{name}' is one name short, so its first column was taken for row names, "
        "as R writes them. If that is wrong, mend the header."
    )
    return [Flag("short_header", text)]
