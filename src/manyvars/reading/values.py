"""From a column's cells to numbers or clean text, with what is missing marked as missing."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from manyvars.errors import UserError
from manyvars.reading import numerals
from manyvars.reading.column import SHARED, Column, vocabulary
from manyvars.reading.source import Cells
from manyvars.reading.spelling import NO_VALUE, PADDING, as_text, tidy

MOST_TIDIED = 10_000  # more different words are free text, which is never analysed
# Beside one of these, or among the short codes of a column so named, NA is a place.
REGIONS = {"EU", "EMEA", "APAC", "LATAM", "MEA", "ANZ", "OCE", "ROW", "Europe", "Asia"}
REGIONS |= {"Africa", "Oceania", "Asia Pacific", "Latin America", "South America"}
PLACE = re.compile("region|country|continent|market|territory|geo|iso", re.IGNORECASE)
SHORT_CODE = re.compile("[A-Z]{2,5}")
_NA = pa.scalar("NA")
_DIGIT = re.compile("[0-9]")


class Decimal(NamedTuple):
    """What is known of a file's decimal mark."""

    given: str | None  # by the user, which overrules the numbers
    usual: str | None  # for a column whose own numbers do not show it


def parse(column: Column, codes: list[str], decimal: Decimal) -> Column:
    """Turn a column of cells into numbers if all are, and else into words."""
    cells = column.values
    if isinstance(cells, np.ndarray):
        column.values = cells.astype(float, copy=False)
    else:
        column = _from_text(column, codes, decimal)
    for code in codes:
        meant = [value for value, label in column.answers.items() if label.lower() == code.lower()]
        with suppress(ValueError):
            number = float(code.replace(",", "."))
            meant += [number, float(np.float32(number))] if number % 1 else [number]  # for Stata
        if (found := pd.Series(column.values, copy=False).isin(meant).to_numpy()).any():
            values = column.values.copy()
            values[found] = np.nan
            column = replace(column, values=values, marks=(*column.marks, code))
    return column


def parse_again(column: Column) -> Column:
    """Give numbers for a column of words if the rows that held its words have gone."""
    if column.is_numeric or column.answers or column.tally.empty:
        return column
    if not numerals.convert(numerals.as_cells(column.tally.index), column.decimal or "."):
        return column
    cells = replace(column, values=numerals.as_cells(column.values.astype("str")))
    return parse(cells, [], Decimal(column.decimal, None))


def numbers_among(column: Column) -> np.ndarray:
    """The numbers in a column that also has words, with NaN for those."""
    mark = column.decimal or "."
    words = (word if numerals.fits[mark](word) else None for word in column.values.categories)
    found = numerals.convert(numerals.as_cells(words), mark)
    codes = column.values.codes
    return np.append(found.values, np.nan)[codes] if found else np.full(len(codes), np.nan)


def as_typed(cells: Cells) -> pd.Categorical:
    """Cells as the text that was typed, as ids are kept."""
    if isinstance(cells, np.ndarray):
        text = pd.Series(cells).astype("str").str.removesuffix(".0")
    else:
        text = pc.utf8_normalize(pc.utf8_trim(cells, PADDING), "NFC").to_pandas()
    return pd.Categorical.from_codes(*pd.factorize(text.mask(text == "")))


def stack(parts: list[Column]) -> Column:
    """Join one column's parts from several files."""
    first = parts[0]
    answers: dict = {}
    for code, label in (answer for part in parts for answer in part.answers.items()):
        if answers.setdefault(code, label).casefold() != label.casefold():
            raise UserError(
                f"In column '{first.name}', {as_text(code)} means '{answers[code]}' in "
                f"one file and '{label}' in another. Give the files the same codes.",
                columns=[first.name],
            )
    numeric = all(part.is_numeric for part in parts)
    values = [part.values for part in parts]
    return replace(
        first,
        values=np.concatenate(values) if numeric else stack_words(values),
        answers=answers,
        parts=len(parts),
        decimal=first.decimal if all(part.decimal for part in parts) else None,
        marks=tuple(dict.fromkeys(mark for part in parts for mark in part.marks)),
        style=tuple(dict.fromkeys(style for part in parts for style in part.style)),
    )


def stack_words(parts: list) -> pd.Categorical:
    """Join parts that hold words, or numbers to be taken as words."""
    words = [as_typed(part) if isinstance(part, np.ndarray) else part for part in parts]
    return pd.api.types.union_categoricals(words)


def _from_text(column: Column, codes: list[str], decimal: Decimal) -> Column:
    """Interpret each different cell once, and spread the results over the rows."""
    encoded = pc.dictionary_encode(column.values.combine_chunks(), null_encoding="encode")
    rows = encoded.indices.to_numpy()
    text = pa.chunked_array([pc.utf8_trim(encoded.dictionary, PADDING)])
    marks: list[str] = []
    if codes:
        coded = pc.is_in(pc.utf8_lower(text), pa.array([code.lower() for code in codes]))
        marks += text.filter(coded).to_pylist()
        text = numerals.blanked(text, coded)
    mark, numbers = decimal.given or decimal.usual, None
    if not column.answers and not _are_words(text):
        mark = decimal.given or numerals.shown_decimal(text) or decimal.usual
        numbers = numerals.convert(text, mark or ".") or numerals.with_unit(text, mark or ".")
    if numbers:
        mark = mark or (None if numerals.fits_either(text) else ".")
        found = tuple(dict.fromkeys([*marks, *numbers.marks]))
        return replace(
            column, values=numbers.values[rows], decimal=mark, marks=found, style=numbers.style
        )
    words = text[:MOST_TIDIED].to_pylist()
    if len(text) <= MOST_TIDIED:
        text = numerals.as_cells(words := [word and tidy(word) for word in words])
    blanks, has_na = [""], pc.index(text, _NA).as_py() >= 0
    if has_na and "NA" not in column.answers and not _names_places(column.name, words):
        blanks, marks = [*blanks, "NA"], [*marks, "NA"]
    text = numerals.blanked(text, pc.is_in(text, pa.array(blanks)))
    distinct = pc.dictionary_encode(text.combine_chunks())
    positions = np.nan_to_num(distinct.indices.to_numpy(zero_copy_only=False), nan=-1).astype(int)
    values = pd.Categorical.from_codes(positions[rows], dtype=_dtype(distinct), validate=False)
    return replace(column, values=values, decimal=mark or ".", marks=tuple(dict.fromkeys(marks)))


def _dtype(encoded: pa.DictionaryArray) -> pd.CategoricalDtype:
    if len(words := encoded.dictionary) <= SHARED:
        return vocabulary(tuple(words.to_pylist()))
    return pd.CategoricalDtype(pd.Index(pd.array(words, "str")))


def _are_words(text: pa.ChunkedArray) -> bool:
    """Whether the first different cells have no digit, and are not all marks for "no value"."""
    first = [cell for cell in text[: numerals.TRIAL].to_pylist() if cell]
    worded = any(cell.casefold() not in NO_VALUE for cell in first)
    return worded and not _DIGIT.search("".join(first))


def _names_places(name: str, words: list[str | None]) -> bool:
    """Whether NA stands among these words for North America or Namibia."""
    codes = bool(PLACE.search(name)) and all(map(SHORT_CODE.fullmatch, filter(None, words)))
    spelt_out = any(word and word.startswith(("North Am", "Americas")) for word in words)
    return codes or not (spelt_out or REGIONS.isdisjoint(words))
