"""What the exports' modules share."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from manyvars.reading.limits import Check
from manyvars.reading.source import Aside, Cells, Source

BOOKKEEPING = "the program's own record, not an answer"
Rows = list[list[str]]


def keys(names: Iterable[str]) -> list[str]:
    """Names without case, spaces and signs, so that "Start Date" and "StartDate" are one."""
    return [re.sub(r"[\W_]", "", name).lower() for name in names]


def row(source: Source, number: int) -> list[str]:
    """One of the first rows below the names, with a cell for each name."""
    cells = source.head[number] if number < len(source.head) else []
    return [cell.strip() for cell in [*cells, *[""] * len(source.names)][: len(source.names)]]


def mark_bookkeeping(source: Source, pattern: str, names: Iterable[str] | None = None) -> None:
    """Mark the columns whose keys match, so that they are used only if they are named."""
    for i, key in enumerate(keys(source.names if names is None else names)):
        if re.fullmatch(pattern, key):
            source.roles[i] = BOOKKEEPING


def label_items(source: Source) -> None:
    """Label each item of a grid, which is worded "Question [item]", by the item alone."""
    for i, name in enumerate(source.names):
        if grid := re.fullmatch(r"(?s).+ \[(.+)\]\s*", source.labels.get(i, name)):
            source.labels[i] = " ".join(grid[1].split())


def set_aside(source: Source, key: str, pattern: str, reason: str) -> None:
    """Set aside the rows whose cells match `pattern`, in the column whose key matches `key`."""
    found = (i for i, own in enumerate(keys(source.names)) if re.fullmatch(key, own))
    source.asides += [Aside(i, pattern, reason) for i in found]


def rewrite(
    source: Source, columns: Iterable[int], pattern: str, replacement: str, note: str
) -> None:
    """Rewrite the cells that match as they are loaded, and say so if any did."""
    inner, chosen = source.load, set(columns)

    def load(positions: list[int], check: Check) -> list[Cells]:
        loaded, count = inner(positions, check), 0
        for at, (i, cells) in enumerate(zip(positions, loaded, strict=True)):
            if i in chosen and not isinstance(cells, np.ndarray):
                count += pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()
                loaded[at] = pc.replace_substring_regex(cells, pattern, replacement)
        if count:
            source.notes.append(f"{note} ({count:,} {'cell' if count == 1 else 'cells'}).")
        return loaded

    source.load = load
