"""Recognise a square matrix, whole or as one triangle, and say what it holds."""

import re

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.reading import numerals
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.source import Source
from manyvars.reading.spelling import quoted

SMALLEST = 3  # rows
ASYMMETRY = 0.011  # of a distance, or of 1 for a correlation: what rounding can explain
MOST_ODD = 0.1  # of the pairs; if more differ, the table is not a mistyped matrix
MOST_SPARE = 4  # rows or columns beside a matrix: labels, means, SDs and sample sizes
SUMMARY = re.compile(r"m|means?|sds?|std\.? ?dev\.?|standard deviations?|n", re.IGNORECASE)
NUMBERED = re.compile(r"(\d+)[.)]? +(.+)")  # as in "2. Vocabulary"
DASHES = ("-", "–", "—", "--")


def may_be_one(source: Source) -> bool:
    """Whether a source may be a square matrix, so that all of it must be loaded."""
    if source.rows is not None:
        return abs(source.rows - len(source.names)) <= MOST_SPARE
    names = set(map(_plain, source.names))
    return all(_plain(row[0]) in names for row in source.head[:SMALLEST])


def aliases(source: Source) -> dict[str, str]:
    """For a published matrix with columns 1, 2, 3, the number of each variable named in a row."""
    numbers = {name.strip(" ."): name.strip() for name in source.names}
    rows = [NUMBERED.fullmatch(row[0].strip()) for row in source.head] if may_be_one(source) else []
    return {
        name: numbers[row[1]]
        for row in rows
        if row and row[1] in numbers
        for name in row.group(0, 2)
    }


def find(
    draft: Draft, labels: list[str] | None, body: list[Column], unclear: str
) -> tuple[str, pd.DataFrame, dict[str, str]] | None:
    """Give the form, the whole matrix and its name for each column, or None if there is none.

    `unclear` is the form of a triangle that has no diagonal, and values between 0 and 1.
    """
    # A published matrix has means and SDs on one side only. A variable's name is on both.
    sides = {*(labels or [])} ^ {column.name for column in body}
    spare = sorted(filter(SUMMARY.fullmatch, sides)) if labels else []
    if labels and spare:
        kept = np.flatnonzero(~np.isin(labels, spare))
        body = [column.take(kept) for column in body if column.name not in spare]
        labels = [labels[i] for i in kept]
    if (laid_out := _laid_out(len(labels or draft.rows), labels, body)) is None:
        return None
    given, matched = laid_out
    values, diagonal = _mirrored(given.to_numpy(), matched), np.diag(given)
    off = ~np.eye(len(given), dtype=bool)
    if np.isnan(values[off]).mean() > MOST_ODD * matched:
        return None
    within_one = np.nanmax(np.abs(values)) <= 1
    odd = np.abs(values - values.T) > ASYMMETRY * (1 if within_one else np.abs(values))
    form = _form(values, diagonal, within_one, unclear)
    if (
        not form
        or odd[off].mean() > max(MOST_ODD, 2 / off.sum()) * matched
        or (form == "covariances" and not matched)
    ):
        if matched:
            draft.flag(
                "square_table",
                "The rows and columns have the same names, but the table is not a symmetric matrix "
                "of distances or correlations. Each row was taken for a case.",
            )
        return None
    if (wrong := np.argwhere(off & (odd | np.isnan(values)))).size:
        a, b = given.index[wrong[0]]
        raise UserError(
            f"The data look like a matrix of {form}, but the value for '{a}' and '{b}' is missing "
            "or differs between the two halves. Correct it.",
            code="bad_matrix",
        )
    values = (values + values.T) / 2
    if form == "covariances":
        draft.notes.append("The file holds covariances, which were turned into correlations.")
        form, values = "correlations", values / np.sqrt(np.outer(diagonal, diagonal))
    np.fill_diagonal(values, form == "correlations")
    if spare:
        draft.notes.append(f"Beside the matrix, {quoted(spare)} went unused.")
    names = dict(zip((column.name for column in body), given.columns, strict=False))
    return form, pd.DataFrame(values, given.index.rename("id"), given.columns), names


def _laid_out(
    size: int, labels: list[str] | None, body: list[Column]
) -> tuple[pd.DataFrame, bool] | None:
    """The numbers with the same names down and across, and whether the file names both alike."""
    if size < SMALLEST - 1 or abs(len(body) - size) > 1:
        return None
    across = [column.name for column in body]
    spelt = {_plain(name): name for name in across}
    down = [spelt.get(_plain(label), label) for label in labels or []]
    matched = len(set(down) & set(across)) >= max(size, len(body), SMALLEST) - 1
    if not matched and len(body) != size:
        return None
    if not matched:  # no labels, or columns 1, 2, 3 beside rows with names
        across = down = down or across
    # A triangle without its diagonal lacks the first name down, or the first across.
    names = list(dict.fromkeys(across + down if down[0] in across else down + across))
    if len(names) < SMALLEST or len(set(down)) < size:
        return None
    numbers = [_numbers(column) for column in body]
    if any(column is None for column in numbers):
        return None
    return pd.DataFrame(np.array(numbers).T, down, across).reindex(names, columns=names), matched


def _mirrored(given: np.ndarray, matched: bool) -> np.ndarray:
    """The values off the diagonal, with each gap filled from the other half."""
    values = given.copy()
    np.fill_diagonal(values, np.nan)
    for half in (np.triu_indices(len(values), 1), np.tril_indices(len(values), -1)):
        if matched and not np.nan_to_num(values[half]).any():  # a triangle padded with zeros
            values[half] = np.nan
    return np.where(np.isnan(values), values.T, values)


def _form(values: np.ndarray, diagonal: np.ndarray, within_one: bool, unclear: str) -> str | None:
    known, negative = diagonal[~np.isnan(diagonal)], np.nanmin(values) < 0
    if within_one and (known == 1).all():
        return "correlations" if len(known) or negative else unclear
    if (known == 0).all() and not negative:
        return "distances"
    bound = np.sqrt(np.abs(np.outer(diagonal, diagonal)))
    return "covariances" if (diagonal > 0).all() and not (np.abs(values) > bound).any() else None


def _numbers(column: Column) -> np.ndarray | None:
    """A column's numbers, without the stars and dashes of a published matrix."""
    if column.is_numeric:
        return column.values
    words = [word.rstrip("*†") for word in column.values.categories]
    cells = numerals.as_cells(None if word in DASHES else word for word in words)
    found = numerals.convert(cells, numerals.shown_decimal(cells) or column.decimal or ".")
    return None if found is None else np.append(found.values, np.nan)[column.values.codes]


def _plain(name: str) -> str:
    """A name without what R changes in a column's name: Hook.of.Holland is "Hook of Holland"."""
    return re.sub(r"[\W_]+|^X(?=\d)", "", name).casefold()
