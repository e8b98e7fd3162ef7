"""Where the table lies among a file's rows: below its titles, and above its notes."""

import re
from itertools import pairwise

from manyvars.reading import totals
from manyvars.reading.shape import Row, Shape
from manyvars.reading.spelling import is_value

LONGEST_LABEL = 6  # words; a longer cell on its own is a note
LONG_SERIES = 6  # rising numbers, such as wavelengths, that are taken for names
YEAR_OR_DATE = re.compile(r"(18|19|20)\d\d|\d+[-/]\d+[-/]\d+")
TITLE = re.compile(r"#|[^:]+:$|\w+ed by\b")
NOTE = re.compile(r"(sources?|notes?)\s*:|[#*©†]+ \D|[`=_]{3}", re.IGNORECASE)


def find_header(rows: list[Row], shape: Shape) -> int | None:
    """Give the position of the column names: the fullest row of words just above the data."""
    titles = {i for i, (row, below) in enumerate(pairwise(rows)) if is_title(row, below)}
    data = _find_data(rows, shape, titles)
    above = [i for i in range(data) if shape.is_wide(rows[i]) and _could_name(rows[i], shape)]
    named = any(_fullness(rows[i], shape)[1] + 1 >= len(shape.used) for i in above)
    if data + 1 < len(rows):  # the names may themselves be numbers
        years = _are_years(rows[data], shape) and not _are_years(rows[data + 1], shape)
        if years or (not named and _is_numbered(rows[data], shape)):
            above.append(data)
    if not above:
        return None
    last_title = max((i for i in titles if i < above[-1]), default=-1)
    block = [i for i in above if i > last_title and (i == above[0] or not shape.repeats(rows[i]))]
    return max(block, key=lambda i: _fullness(rows[i], shape), default=above[0])


def is_title(row: Row, below: Row) -> bool:
    """Whether a row is set off by an empty one, or begins as a title does."""
    return below.number > row.number + 1 or bool(TITLE.match(row.cells[0]))


def find_notes(tail: list[Row], shape: Shape) -> list[Row]:
    """The notes among a file's last rows. A row with a usable value is data."""
    end = len(tail)
    while end > 1 and not _is_case(tail[end - 1], shape):
        end -= 1
    notes: list[Row] = []
    for i, row in enumerate(tail[end:], 1):
        set_off = row.number > tail[end - 1].number + i
        apart = set_off or notes or _is_prose(row, shape)
        if NOTE.match(row.first()) or (apart and not shape.values(row)):
            notes.append(row)
    return notes


def _find_data(rows: list[Row], shape: Shape, titles: set[int]) -> int:
    """The position of the first full row of numbers, or else of the second full row."""
    corner = min(shape.used)  # often empty, above the row labels
    full = [i for i, row in enumerate(rows) if len({*row.filled(), corner}) >= shape.usual]
    first = next((i for i in full if i not in titles), full[0])
    numbers = (i for i in full if shape.values(rows[i]) > len(shape.words(rows[i])))
    return next((i for i in numbers if i >= first), first + 1)


def _could_name(row: Row, shape: Shape) -> bool:
    if row.has_address():
        return False
    if shape.numeric:
        return bool(shape.words(row)) or (not shape.values(row) and not shape.repeats(row))
    compared = len(shape.answered) if len(shape.answered) > 1 else len(row.filled())
    return shape.repeats(row) < min(compared, len(row.filled())) or len(shape.used) == 1


def _fullness(row: Row, shape: Shape) -> tuple[int, int]:
    """How many columns after the first a row would name, and with how many different names."""
    names = [cell for i, cell in row.filled().items() if i in shape.used - {min(shape.used)}]
    return len(names), len(set(names))


def _are_years(row: Row, shape: Shape) -> bool:
    cells = [cell for i, cell in row.filled().items() if i in shape.numeric and is_value(cell)]
    return len(cells) > 1 and all(map(YEAR_OR_DATE.fullmatch, cells))


def _is_numbered(row: Row, shape: Shape) -> bool:
    """Whether a row of numbers is a header all the same: a rising series, or a table's top."""
    numbers = [float(cell) for cell in row.filled().values() if re.fullmatch(r"\d+\.?\d*", cell)]
    if len(numbers) < 2 or len(set(numbers)) < len(numbers):
        return bool(shape.words(row))
    corner, long = min(shape.used), len(numbers) >= LONG_SERIES
    rising = numbers == sorted(numbers) and (long or numbers[-1] <= len(numbers))
    beside_labels = corner not in row.filled() and (long or corner not in shape.numeric)
    return rising or beside_labels or bool(shape.words(row))


def _is_case(row: Row, shape: Shape) -> bool:
    if NOTE.match(row.first()) and len(row.filled()) < shape.usual and shape.values(row) < 2:
        return False
    usable = shape.values(row) or shape.repeats(row) or (not shape.numeric and shape.is_wide(row))
    return len(shape.used) == 1 or (bool(usable) and not totals.is_label(row.first()))


def _is_prose(row: Row, shape: Shape) -> bool:
    """Whether a row opens with a sentence, or has a few words where the data have numbers."""
    first, words = row.first(), shape.words(row)
    sentence = len(first.split()) > (2 if first in words else LONGEST_LABEL)
    return (sentence or (bool(words) and not shape.is_wide(row))) and not shape.is_labelled(row)
