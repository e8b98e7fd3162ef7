"""Values such as 99 and -1 that may stand for "no answer"."""

import numpy as np

from manyvars.messages import Flag, Part, Setting
from manyvars.reading.column import FEW_VALUES, Column
from manyvars.reading.spelling import as_text, is_unanswered, quoted

HIGH = [9, 77, 88, 97, 98, 99, 99.9, 777, 888, 997, 998, 999, 999.9, 8888, 9998, 9999]
HIGH += [99999, 999999, 9999999]
CODES = frozenset([*HIGH, -1, -2, -7, -8, -9, *(-code for code in HIGH)])
_ALL = np.array(sorted(CODES), float)
SUREST = [1, 9, 99, 999, 9999]  # other high codes must lie a whole range beyond the rest
FEWEST_COUNTS = 4  # columns that start at 0 and pass a code
RARE = 2  # rows, as a count's highest value has
GAP = 0.2  # of the other values' range, by which a code lies beyond them
AMONG_CATEGORIES = {as_text(code) for code in CODES if abs(code) > 90}


def find(columns: list[Column], categorical: set[str]) -> dict[str, list[str]]:
    """Each column's likely codes. Among many counts, a rare one that others pass is a count."""
    found = {column.name: _likely(column, column.name in categorical) for column in columns}
    counts = [c for c in columns if c.is_whole and c.ends[0] == 0 and not c.answers]
    highest = np.array([c.ends[1] for c in counts if c.ends[1] not in CODES])
    for column in (column for column in counts if found[column.name]):
        passed = (highest > column.ends[1]).sum() >= max(FEWEST_COUNTS, len(counts) / 10)
        if passed and column.tally.iloc[-1] <= RARE:
            found[column.name] = [code for code in found[column.name] if code == "0"]
    return found


def on_likely(found: dict[str, list[str]]) -> list[Flag]:
    """Flag each likely code once, naming the columns that have it."""
    flags = []
    for code in dict.fromkeys(code for codes in found.values() for code in codes):
        names = [name for name, codes in found.items() if code in codes]
        cure: list[Part] = [Setting("missing", f"{names[0]}={code}")]
        if len(names) > 1:
            cure = [Setting("missing", code), " for all columns, or ", *cure, " for one"]
        flags.append(
            Flag(
                "likely_code",
                f"In {quoted(names, 4)}, {code} looks like a missing code, but was used as a real "
                "value. If it is one, add ",
                *cure,
                ".",
                columns=names,
            )
        )
    return flags


def on_unused(codes: list[tuple[str | None, str]], columns: list[Column]) -> list[Flag]:
    """Flag a missing code that matched nothing, since it may be mistyped."""
    marks = {c.name: {mark.lower() for mark in c.marks} for c in (columns if codes else [])}
    each: list[Part] = [" Give ", Setting("missing"), " once for each code."]
    anywhere = set().union(*marks.values())
    return [
        Flag(
            "unused_code",
            f"The missing code '{code}' was not found in ",
            f"'{name}'." if name else "any column.",
            *(each if "," in code else []),
        )
        for name, code in codes
        if code not in ("", "NA")
        and code.lower() not in (marks.get(name, {code.lower()}) if name else anywhere)
    ]


def _likely(column: Column, as_categories: bool) -> list[str]:
    """The values of a column that look like codes for "no answer"."""
    if as_categories:
        labels = (column.answers.get(value) or as_text(value) for value in column.words)
        return [label for label in labels if label in AMONG_CATEGORIES or is_unanswered(label)]
    low, high = column.ends
    if not column.answers and low != 0 and low not in CODES and high not in CODES:
        return []
    found = _far_codes(column.present) if low in CODES or high in CODES else []
    said = [code for code, label in column.answers.items() if is_unanswered(label)]
    found += [code for code in said if (column.values == code).any()]
    if low == 0 and high > FEW_VALUES * column.is_whole:
        found += [0.0] * _has_far_zeros(column.present)
    return list(dict.fromkeys(map(as_text, found)))


def _far_codes(values: np.ndarray) -> list[float]:
    """The usual codes that lie well outside the range of the other values."""
    coded = _ALL[np.searchsorted(_ALL[:-1], values)] == values
    rest = values[~coded]
    if not len(rest):
        return []
    low, high = rest.min(), rest.max()
    codes = np.unique(values[coded])
    codes = codes[codes > 0] if codes[0] == -high else codes  # a scale such as -2 to 2
    beyond = np.where(codes > 0, codes - high, low - codes)
    far = (beyond > max(GAP * (high - low), 1)) | ((codes < 0) & (low >= 0) & (high > 1))
    chance = (beyond < high - low) & ~np.isin(abs(codes), SUREST) & (codes > 0)
    return codes[far & ~chance].tolist()


def _has_far_zeros(values: np.ndarray) -> bool:
    """Whether a measurement has zeros well below all its other values."""
    rest = values[values != 0]
    if not FEW_VALUES < len(rest) < len(values) - 1 or rest.min() <= GAP * np.ptp(rest):
        return False
    return len(np.unique(rest)) > FEW_VALUES
