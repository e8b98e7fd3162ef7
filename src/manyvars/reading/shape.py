"""What a file's data rows are like, so that titles, names and notes can be told from them."""

import re
from collections import Counter
from statistics import median_high
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from manyvars.reading.people import ADDRESS
from manyvars.reading.spelling import PADDING, is_unanswered, is_value

WIDTH = 30  # the first columns, which are enough to show a row's nature
MOSTLY = 0.8  # of a column's cells: if so many repeat others, it holds categories
_SIGNS = str.maketrans(ascii_uppercase + ascii_lowercase + digits, "A" * 26 + "a" * 26 + "9" * 10)


class Row(NamedTuple):
    number: int  # counts the empty rows too, as an editor does
    cells: list[str]

    def filled(self) -> dict[int, str]:
        """The cells that are not empty, by position."""
        return {
            i: bare for i, cell in enumerate(self.cells[:WIDTH]) if (bare := cell.strip(PADDING))
        }

    def first(self) -> str:
        return next(iter(self.filled().values()), "")

    def has_address(self) -> bool:
        """Whether the row holds an e-mail address, as no row of names or units does."""
        return any(map(ADDRESS.match, self.filled().values()))


class Shape:
    """The columns of a table, judged by the later of a file's first rows.

    Attributes
    ----------
    usual : int
        The cells that a row of data fills.
    used, numeric : set of int
        The columns that the data fill, and those of them that hold numbers or dates.
    answers : set of (int, str)
        The words that come more than once in their column.
    answered, categorical : set of int
        The columns with any such word, and those that mostly hold such words.
    labels : set of (int, str)
        The forms of the words in the other columns, which hold names or codes.
    """

    def __init__(self, head: list[Row]) -> None:
        uncommented = [row for row in head if not row.cells[0].startswith("# ")]
        rows = [row.filled() for row in uncommented or head]
        self.usual = max(median_high(map(len, part)) for part in (rows, rows[len(rows) // 2 :]))
        wide = [row for row in rows if 2 * len(row) > self.usual]
        body = [cell for row in wide[len(wide) // 2 :] for cell in row.items()]
        filled = Counter(i for i, _ in body)
        self.used = set(filled)

        values = Counter(i for i, cell in body if is_value(cell))
        words = Counter(i for i, cell in body if _is_word(cell))
        self.numeric = {i for i in values if values[i] > words[i]}

        different = {tuple(row.items()) for row in rows}  # a header may come twice
        uses = Counter(cell for row in different for cell in row if cell[0] not in self.numeric)
        data = [row for row in rows if any(is_value(row.get(i, "")) for i in self.numeric)]
        self.answers = {cell for row in data or rows for cell in row.items() if uses[cell] > 1}
        self.answered = {i for i, _ in self.answers}
        repeated = Counter(cell[0] for cell in body if cell in self.answers)
        self.categorical = {i for i in repeated if repeated[i] >= MOSTLY * filled[i]}

        labelling = self.used - self.numeric - self.answered
        self.labels = {(i, _form(cell)) for i, cell in body if i in labelling}

    def values(self, row: Row) -> int:
        """Count the numbers and dates that a row has in the columns of those."""
        return sum(is_value(cell) for i, cell in row.filled().items() if i in self.numeric)

    def words(self, row: Row) -> list[str]:
        """The words that a row has in those columns."""
        return [cell for i, cell in row.filled().items() if i in self.numeric and _is_word(cell)]

    def repeats(self, row: Row) -> int:
        """Count the answers that a row shares with others, as data do and names do not."""
        return len(self.answers & row.filled().items())

    def is_labelled(self, row: Row, fewest_signs: int = 2) -> bool:
        """Whether a row has a name or a code of the form that the data rows have."""
        forms = ((i, _form(cell)) for i, cell in row.filled().items())
        return any(form in self.labels and len(form[1]) >= fewest_signs for form in forms)

    def is_wide(self, row: Row) -> bool:
        """Whether a row fills more of the table than a title or a note would."""
        return 2 * len(row.filled()) > self.usual or len(row.filled()) + 1 == len(self.used) == 2


def _is_word(cell: str) -> bool:
    return not is_value(cell.strip("<>≤≥= *")) and not is_unanswered(cell)


def _form(cell: str) -> str:
    """A cell with its words and numbers reduced to one sign: "Ann Lee 12" gives "A A 9"."""
    starts = "".join(part[0] for part in re.findall(r"[^\W\d]+|\d+|.", cell[:60]))
    return starts.translate(_SIGNS)
