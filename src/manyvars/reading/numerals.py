"""Text to numbers: decimal and thousands marks, units, and marks for "no value"."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading.column import FEW_VALUES
from manyvars.reading.source import Cells, Text
from manyvars.reading.spelling import NO_VALUE, SPACES, UNITS, number_pattern

MARKS = {".": "point", ",": "comma"}
COMMAS = "decimal commas"  # as a column's style
TRIAL = 200  # the first cells, on which a column of words fails at once
BLOCK = 50_000  # cells of short columns that are converted together
# One cell in ten ends in 0 and loses a decimal, so a real mark shows far more often than this.
LEAST_SHARE, LEAST_CELLS = 0.04, 3
fits = {mark: re.compile(number_pattern(mark)).fullmatch for mark in MARKS}

_BLANK = pa.array(["", "NA"])
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_WORD = re.compile(r"(?!NA$)[^\W\d]")
_UNIT = re.compile(r"[-+−]?[\d.,]+ ([^\W\d][\w/²³]{0,7}|°[CF]?)")
_EITHER = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*$"  # 1,234 or 1.234

Converted = tuple[int, np.ndarray]  # a column's position, and its numbers


class Numbers(NamedTuple):
    values: np.ndarray
    marks: tuple[str, ...] = ()  # those taken as missing
    style: tuple[str, ...] = ()


def known_decimal(name: str) -> str:
    """Turn a decimal mark, or its name, into the mark."""
    mark = {word: mark for mark, word in MARKS.items()}.get(name, name)
    if mark not in MARKS:
        raise UserError(Setting("decimal"), f" takes 'point' or 'comma', not '{name}'.")
    return mark


def plain(cells: dict[int, Cells], positions: list[int], decimal: str) -> Iterator[Converted]:
    """Convert those of these columns that hold only numbers such as -1.5, with this decimal mark.

    Neighbours are tried together, so that a wide table costs little for each column.
    """
    hopeful = [i for i in positions if not _WORD.match(cells[i][0].as_py() or "")]
    step = max(1, BLOCK // len(cells[hopeful[0]])) if hopeful else 1
    for start in range(0, len(hopeful), step):
        yield from _plain(cells, hopeful[start : start + step], decimal)


def shown_decimal(text: pa.ChunkedArray) -> str | None:
    """The decimal mark that a column's numbers show. A stray cell does not outvote the rest."""
    marked = text.filter(pc.match_substring_regex(text, "[.,][0-9]"))
    either = _matching(marked, _EITHER)
    needs = {mark: _matching(marked, f"^{number_pattern(mark)}$") - either for mark in MARKS}
    mark = max(MARKS, key=needs.__getitem__)
    enough = needs[mark] >= min(either, max(LEAST_CELLS, LEAST_SHARE * either))
    return mark if needs[mark] > 0 and enough else None


def fits_either(text: pa.ChunkedArray) -> bool:
    """Whether some cell, such as 1,234, means one thing with each decimal mark."""
    return _matching(text, _EITHER) > 0


def convert(text: pa.ChunkedArray, decimal: str) -> Numbers | None:
    """Convert `text`, or give None if some cell is neither a number nor a missing mark."""
    text = blanked(text, pc.is_in(text, _BLANK))
    for part in (text[:TRIAL], text):
        other = pc.invert(pc.match_substring_regex(part, f"^{number_pattern(decimal)}$"))
        marks = pc.unique(part.filter(other)).to_pylist()
        if any(mark.casefold() not in NO_VALUE for mark in marks):
            return None
    text = blanked(text, other)
    thousands = "," if decimal == "." else "."
    style = [COMMAS] * (decimal == "," and _matching(text, ",") > 0)
    if _matching(text, f"[{thousands}{SPACES}'’{UNITS}−]"):
        units = [unit for unit in UNITS if _matching(text, f"[{unit}]")]
        if len(units) > 1 or (units == ["%"] and _matching(text, "[0-9]$")):
            return None  # 12% beside 0.3, or dollars beside euros
        style += [f"a {unit} sign, which was dropped" for unit in units]
        style += ["thousands marks"] * (_matching(text, f"[0-9][{thousands}{SPACES}'’][0-9]") > 0)
        text = pc.replace_substring_regex(text, f"[{thousands}{SPACES}'’{UNITS}]", "")
        text = pc.replace_substring(text, "−", "-")
    values = pc.cast(pc.replace_substring(text, ",", "."), "float64").to_numpy()
    return None if np.isinf(values).any() else Numbers(values, tuple(marks), tuple(style))


def with_unit(text: pa.ChunkedArray, decimal: str) -> Numbers | None:
    """Convert measurements that all end in one unit, as "40.3 mm" does. A few may be groups."""
    unit = _UNIT.fullmatch(pc.first(blanked(text, pc.is_in(text, _BLANK))).as_py() or "")
    if not unit or len(text) <= FEW_VALUES:
        return None
    bare = pc.replace_substring_regex(text, rf"([0-9]) ?{re.escape(unit[1])}$", r"\1")
    numbers = None if _matching(text, "[0-9]$") else convert(bare, decimal)
    return numbers and numbers._replace(
        style=(*numbers.style, f"the unit {unit[1]}, which was dropped")
    )


def blanked(text: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    """Make the marked cells missing."""
    return pc.if_else(where, None, text) if pc.any(where).as_py() else text


def as_cells(words: Iterable[str | None]) -> pa.ChunkedArray:
    """Hold text as Arrow does."""
    return pa.chunked_array([pa.array(list(words), pa.string())])


def _plain(cells: dict[int, Cells], positions: list[int], decimal: str) -> list[Converted]:
    text = pa.concat_arrays([chunk for i in positions for chunk in cast(Text, cells[i]).chunks])
    if decimal == ",":
        validity, offsets, data = text.buffers()
        swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
        text = pa.Array.from_buffers(text.type, len(text), [validity, offsets, swapped])
    with suppress(pa.ArrowInvalid):
        for part in (text[:TRIAL], text):
            blank = pc.or_(pc.equal(part, _BLANK[0]), pc.equal(part, _BLANK[1]))
            numbers = pc.cast(blanked(part, blank), pa.float64())
        values = numbers.to_numpy(zero_copy_only=False)
        if np.isfinite(values).sum() + numbers.null_count == len(values):
            return list(zip(positions, values.reshape(len(positions), -1), strict=True))
    if not (half := len(positions) // 2):
        return []
    return _plain(cells, positions[:half], decimal) + _plain(cells, positions[half:], decimal)


def _matching(text: pa.ChunkedArray, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(text, pattern), min_count=0).as_py())
