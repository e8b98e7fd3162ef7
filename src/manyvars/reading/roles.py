"""Columns that are not variables: row numbers, identifiers, dates and the like."""

import re

import numpy as np

from manyvars.reading import nouns, people
from manyvars.reading.column import FEW_VALUES, Column
from manyvars.reading.spelling import DATES

IDENTIFIER, ROW_NUMBERS, NAMES = "an identifier", "row numbers", "people's names"
FEWEST_CLUSTERS = 10
LARGEST_CLUSTER = 0.2  # of the rows; a commoner value is a category or an amount
LONG = 30  # rows, in which a run of numbers is no accident
FIRST_ROWS = 5
LONG_NUMBER = 1e8  # the least with nine digits, as in phone numbers
YEARS = (1900, 2040)
EXCEL_DAYS = (36_500, 50_000)  # the years 2000 to 2036

_DIALLED = re.compile(r"[0+]\d{7,}")


def role(column: Column, has_response: bool) -> str | None:
    """What a column is, if not a variable. With a response, years and durations are variables."""
    if column.is_numeric and not column.is_whole:
        return None
    if people.holds_names(column):
        return NAMES
    if column.is_numeric and column.answers:
        return None
    name = nouns.words(column.name)
    low, high = column.ends if column.is_numeric else (np.inf, np.inf)
    small = high - low + 1 < (len(column.values) - column.gaps) / column.parts and high < 100
    if small and nouns.TELLING.isdisjoint(name) and not column.name.lower().endswith("id"):
        return None  # counts or ratings, and too few different ones to number the rows
    many = column.is_numeric or len(column.tally) > FEW_VALUES  # not "Phone": yes or no
    if nouns.PHONES.intersection(name) and low > 1e5 and many:
        return "phone numbers"
    if nouns.POSTCODES.intersection(name) and low > 100:
        return "postcodes"
    if column.is_numeric:
        if _counts_rows(column, name):
            return ROW_NUMBERS
        if _holds_dates(column, name):
            return DATES
        if not has_response and holds_years(column, name):
            return "years"
        if not has_response and high > FEW_VALUES and nouns.DURATION.search(" ".join(name)):
            return "durations"
        alike = low >= LONG_NUMBER and len(f"{low:.0f}") == len(f"{high:.0f}")
        if alike and len(column.present) >= LONG and not has_response and column.is_distinct:
            return IDENTIFIER
    coded = nouns.names_code(name) or ("code" in name and not column.is_numeric)
    if (coded or nouns.names_id(name)) and len(column.tally) > FEW_VALUES:
        return IDENTIFIER
    if column.is_numeric and nouns.names_units(name) and holds_clusters(column):
        return IDENTIFIER
    serial = bool(name) and set(name) <= nouns.SERIALS and name != ["number"]
    numbered = serial or nouns.names_id(name) or (column.is_numeric and nouns.names_units(name))
    return IDENTIFIER if numbered and column.is_distinct else None


def dialled(head: list[list[str]]) -> dict[int, str]:
    """The columns whose first cells are long numbers that start with 0 or +, as no amount does."""
    tops = enumerate(zip(*head[:FIRST_ROWS], strict=False))
    return {
        i: "phone numbers or codes"
        for i, top in tops
        if _DIALLED.fullmatch(max(top, key=len)) and all(map(_DIALLED.fullmatch, filter(None, top)))
    }


def possible_role(column: Column) -> str | None:
    """What whole numbers may be, where the signs are too weak to leave them out."""
    if not column.is_whole or column.answers:
        return None
    (low, high), name, rows = column.ends, nouns.words(column.name), len(column.present)
    if name[-1:] == ["id"]:
        return "identifiers"
    if EXCEL_DAYS[0] < low < high < min(low + 2000, EXCEL_DAYS[1]):
        return "dates, which Excel stores as a count of days"
    if rows < LONG or nouns.STEPS.intersection(name) or holds_years(column, name):
        return None
    numbered = rows - 1 <= high - low <= 1.5 * rows or "".join(name).endswith(("id", "nr", "no"))
    return "identifiers" if numbered and column.is_distinct else None


def holds_clusters(column: Column) -> bool:
    """Whether a column's values could be many people or groups, each with several rows."""
    if column.is_numeric and not column.is_whole:
        return False
    rows, counts = len(column.present), column.tally
    return FEWEST_CLUSTERS <= len(counts) < rows and counts.max() <= LARGEST_CLUSTER * rows


def _counts_rows(column: Column, name: list[str]) -> bool:
    """Whether whole numbers count the rows, perhaps anew in each stacked file."""
    (low, high), rows = column.ends, len(column.present)
    if (
        rows < 2
        or high - low < min(rows, LONG) / 2 - 1
        or nouns.STEPS.intersection(name)
        or holds_years(column, name)
    ):
        return False
    values = column.present
    if values[1] - values[0] != 1:
        dense = rows >= LONG and low in (0, 1) and rows - 1 <= high - low <= 1.5 * rows
        return dense and column.is_distinct
    breaks = np.flatnonzero(np.diff(values) != 1)
    if len(breaks) >= column.parts or (values[breaks + 1] != values[0]).any():
        return rows >= LONG and low in (0, 1) and high <= 1.5 * rows and column.is_distinct
    return rows >= LONG or (low in (0, 1) and nouns.could_number_rows(column.name))


def _holds_dates(column: Column, name: list[str]) -> bool:
    low, high = column.ends
    if low >= 19000101 and high <= 21001231:
        day = column.present % 10000
        return bool(((day >= 101) & (day <= 1231)).all())
    return low > 10_000 and bool({"date", "timestamp", "dob"}.intersection(name))


def holds_years(column: Column, name: list[str]) -> bool:
    """Whether whole numbers are years, by their range or the words of their name."""
    low, high = column.ends
    named = bool({"year", "yr", "yob", "born", "birthyear"}.intersection(name))
    return (low >= YEARS[0] and high <= YEARS[1]) or (named and low >= 1000 and high <= 2100)
