"""Rows that sum up other rows. One is removed only if both its label and its numbers say so."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from manyvars.messages import Flag, Setting
from manyvars.reading.column import Column
from manyvars.reading.spelling import matching

SUMMARIES: dict[str, list[Any]] = {
    r"(grand |sub-? ?|column )?totals?( .*)?|.* (sub)?total|sum|all(?: [^oO\W]\w*)?|overall"
    r"|summe|gesamt|insgesamt"
    r"|(?-i:World)|euro area|european union|eu[- ]?\d\d|oecd"
    r"|yhteensä|summa|totalt|totaal|totale|suma|razem|celkem|итого|всего|合计|总计|合計|합계": [
        np.nansum,
        np.nanmean,
    ],
    r"(grand |overall )?(means?|average|avg)|mittelwert|keskiarvo|moyenne": [np.nanmean],
    "median": [np.nanmedian],
    r"sd|st\.? ?dev|std\.?( ?dev)?|standard deviation": [
        lambda x, axis: np.nanstd(x, axis, ddof=1),
        np.nanstd,
    ],
    "n|count": [lambda x, axis: np.isfinite(x).sum(axis)],
    "min|minimum": [np.nanmin],
    "max|maximum": [np.nanmax],
}
LABEL = re.compile(rf"(?:{'|'.join(SUMMARIES)})\W*(?:\(.*\))?", re.IGNORECASE)
ALSO_NAMES = re.compile(r"(?i:min|max|n|all|sd)\W*")  # of people, states and answers
# Labels that may be names or answers: "Total Raisin Bran", "All day", "Men, total".
TITLE = re.compile(r"(?i:total) +[A-Z]|(?i:all) |.*, ")
ROUNDING = 1e-3  # the share by which a sum of rounded numbers may be off
SLACK, NARROW_SLACK = 1 / 4, 1 / 40  # of an SD: the most that rounding may explain
MOST_ROWS = 2_000  # with more, the label is a category
MOST_COLUMNS = 12  # of numbers, which are enough to bear a total out
FEWEST_ROWS = 5  # above a row that is flagged for its numbers alone
COMMON = 0.1  # of the rows; a value that so many have may equal the mean by design
LAST_ROWS = 6  # in which an unlabelled mean is sought

is_label = LABEL.fullmatch


def find(columns: Iterable[Column]) -> tuple[list[int], list[int]]:
    """Give the positions of the totals, and of rows that are only labelled like totals."""
    columns = list(columns)
    labelled: dict[str, list[int]] = defaultdict(list)
    for column in (column for column in columns if not column.is_numeric):
        words = column.values.categories
        for i in np.flatnonzero(matching(words, LABEL))[:MOST_ROWS]:
            found = np.flatnonzero(column.values.codes == i).tolist()
            if len(found) == 1 or (not ALSO_NAMES.fullmatch(words[i]) and len(found) <= MOST_ROWS):
                labelled[words[i]] += found
    rows = sorted({row for found in labelled.values() for row in found})
    numbers = [column.values for column in columns if column.is_numeric]
    if not rows or not numbers or len(rows) > MOST_ROWS:
        return [], []
    table = np.column_stack(numbers[:MOST_COLUMNS])
    data = np.delete(np.arange(len(table)), rows)
    borne_out = {
        word: found
        for word, found in labelled.items()
        if all(_sums_up(word, row, table, data, rows, _slack(word, found, table)) for row in found)
    }
    if len(borne_out) == 1 and re.match("(?i:min|max)", next(iter(borne_out))):
        borne_out = {}  # Max may well be the tallest
    totals = {row for found in borne_out.values() for row in found}
    doubtful = {
        found[0]
        for word, found in labelled.items()
        if len(found) == 1 and not ALSO_NAMES.fullmatch(word) and not TITLE.match(word)
    }
    return sorted(totals), sorted(doubtful - totals)


def unlabelled(numbers: np.ndarray) -> dict[int, str]:
    """Find rows that are the sum of all others, or near the end the sum or mean of those above."""
    rows, width = numbers.shape
    if rows < FEWEST_ROWS or not width:
        return {}
    total, found = numbers.sum(axis=0), {}
    top = int(np.abs(numbers[:, 0]).argmax())
    if 2 * np.isclose(2 * numbers[top], total, ROUNDING / 2, 0).sum() > width:
        found[top] = "sum"
    start = max(FEWEST_ROWS - 1, rows - LAST_ROWS)
    rounding = numbers[max(0, start - 1000) : start].std(axis=0) / 50
    for i in range(start, rows):
        above = total - numbers[i:].sum(axis=0)
        largest = np.abs(numbers[i, 0]) == np.abs(numbers[top, 0])
        if largest and 2 * np.isclose(numbers[i], above, ROUNDING, 0).sum() > width:
            found[i] = "sum"
        common = (numbers[:1000][:start] == numbers[i]).mean(axis=0) > COMMON
        if (~common).sum() > 1 and (np.abs(numbers[i] - above / i) < rounding).all():
            found[i] = "mean"
    return found


def flag(row: int, name: object, what: str) -> Flag:
    """Flag a row that was analysed although it may be a summary."""
    return Flag(
        "summary_row",
        f"Data row {row:,} {what}, and was analysed. If it is a summary, add ",
        Setting("drop_rows", str(name)),
        ".",
    )


def _slack(word: str, found: list[int], table: np.ndarray) -> float:
    """How far a summary may be off. An answer such as "All day" can be near the mean by chance."""
    at_an_end = found[0] == 0 or found[-1] >= len(table) - LAST_ROWS
    return SLACK if at_an_end and not TITLE.match(word) else NARROW_SLACK


def _sums_up(
    word: str, row: int, table: np.ndarray, data: np.ndarray, labelled: list[int], slack: float
) -> bool:
    """Whether most of a row's numbers are that summary of all data, or of the block beside it."""
    own = table[row]
    # A block runs to the nearest labelled row beyond the summaries that stand with this one.
    at = int(np.searchsorted(data, row))
    edges = np.searchsorted(data, labelled)
    above = data[edges[edges < at].max(initial=0) : at]
    below = data[at : edges[edges > at].min(initial=len(data))]
    summaries = next(
        how for label, how in SUMMARIES.items() if re.match(f"(?i:{label})(?!\\w)", word)
    )
    with warnings.catch_warnings(action="ignore"):  # of empty columns
        for block in (table[rows] for rows in (above, below, data) if len(rows) > 1):
            spread = np.nanstd(block, axis=0)
            allowed = np.minimum(_half_digit(own), slack * spread)
            allowed = np.maximum(allowed, ROUNDING * np.abs(own))
            telling = np.isfinite(own) & (spread > 0)  # not the block's own year
            tried = summaries if telling.sum() > 1 else summaries[:1]  # one may agree by chance
            agree = np.any([np.abs(how(block, 0) - own) <= allowed for how in tried], axis=0)
            if 2 * (agree & telling).sum() > telling.sum():
                return True
    return False


def _half_digit(values: np.ndarray) -> np.ndarray:
    """Half a unit in the last decimal that each value shows."""
    decimals = np.sum([np.round(values, places) != values for places in range(6)], axis=0)
    return 0.5001 * 10.0**-decimals
