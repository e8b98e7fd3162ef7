"""The column names, where a header has two rows or lacks a name for the row labels."""

from collections import Counter

from manyvars.messages import Flag
from manyvars.reading import layout, nouns
from manyvars.reading.shape import Row, Shape
from manyvars.reading.spelling import PADDING, RULE, carried


def names(head: list[Row], top: int, start: int, given: int | None) -> list[str]:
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
    given = groups if own is upper else lows
    uses = Counter(given)
    both = [" ".join(dict.fromkeys(pair)).strip() for pair in zip(groups, lows, strict=True)]
    return [
        name if name and uses[name] == 1 else both[i] if lows[i] else tops[i]
        for i, name in enumerate(given)
    ]


def name_row_labels(name: str, rows: list[Row], shape: Shape, like_r: bool) -> list[Flag]:
    """Give an empty name to the row labels, if the header is one cell short, as R writes it."""
    header, *body = rows
    labels = [row.cells[0].strip() for row in body]
    short = bool(body) and all(len(row.cells) == len(header.cells) + 1 for row in body)
    if not short or len(set(labels)) < len(labels) or shape.words(body[0]):
        return []
    lone_word = len(header.cells) == 1 and not (shape.numeric or like_r)
    if lone_word or layout.TITLE.match(header.cells[0]):
        return []
    counted = labels == [str(i + 1) for i in range(len(labels))]
    unnamed = counted and not nouns.could_number_rows(header.cells[0])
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
