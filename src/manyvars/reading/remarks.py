"""What a report should say about the values that were read. It quotes analysed columns only."""

import filecmp
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from manyvars.messages import Flag, Setting
from manyvars.prose import listing
from manyvars.reading.column import Column
from manyvars.reading.numerals import COMMAS, LEAST_CELLS
from manyvars.reading.people import holds_names
from manyvars.reading.roles import possible_role
from manyvars.reading.spelling import RULE, as_text, quoted, tidy
from manyvars.reading.values import SHORT_CODE

MOST_DESCRIBED = 8  # cells quoted from the rows of units
CAPITALS = {"YES", "NO", "TRUE", "FALSE", "MALE", "POS", "NEG", "LOW", "HIGH"}  # words, not codes
STRAY_BELOW = 200  # if all other values are smaller, a few thousands stand out
MOST_DROPPED = 0.2  # of the rows; a greater loss is flagged


def on_spelling(columns: list[Column], categorical: set[str]) -> list[str]:
    """Say which columns had decimal commas, units, missing marks or labelled codes."""
    where = defaultdict(list)
    for column in columns:
        for style in column.style:
            where[f"Numbers are written with {style}"].append(column.name)
        for mark in column.marks:
            where[f"{quoted([mark])} was taken as missing"].append(column.name)
        if column.declared:
            where[f"The file declares {column.declared} as missing"].append(column.name)
        if column.answers and not column.scores and column.name not in categorical:
            where["The codes of labelled values were used as numbers"].append(column.name)
    return [f"{what}, in {quoted(names)}." for what, names in where.items()]


def on_described(columns: list[Column]) -> list[str]:
    """Show what the rows of units or wording say, so that a row of data would be noticed."""
    cells = [
        f"{quoted([tidy(cell)])} for '{c.name}'"
        for c in columns
        for cell in c.described
        if cell.strip(RULE)
    ]
    more = " and so on" * (len(cells) > MOST_DESCRIBED)
    return (
        [f"Below the names, the file has {', '.join(cells[:MOST_DESCRIBED])}{more}."]
        if cells
        else []
    )


def on_decimals(columns: list[Column]) -> list[Flag]:
    """Flag decimal commas in a file whose other columns have decimal points."""
    commas = [column.name for column in columns if COMMAS in column.style]
    others = (c for c in columns if c.is_numeric and COMMAS not in c.style)
    if not commas or all(c.is_whole or c.gaps == len(c.values) for c in others):
        return []
    text = (
        f"Commas in {quoted(commas)} look like decimal marks, but other columns have points. If "
        "they separate several answers, such as 1,3, give each answer a column of its own."
    )
    return [Flag("mixed_decimals", text, columns=commas)]


def on_thousands(columns: list[Column], rows: np.ndarray) -> list[Flag]:
    """Flag a stray 3,450 among numbers such as 3.45, where the mark may be a slip."""
    flags = []
    for column in (column for column in columns if "thousands marks" in column.style):
        size = np.abs(np.nan_to_num(column.values))
        large = size >= 1000
        if 0 < large.sum() < LEAST_CELLS < len(column.present) and size[~large].max() < STRAY_BELOW:
            text = (
                f"In '{column.name}', data row {rows[large.argmax()]:,} was read as "
                f"{as_text(float(column.values[large][0]))}, far above the other values. If its "
                "mark is meant as a decimal mark, correct it."
            )
            flags.append(Flag("stray_thousands", text, columns=[column.name]))
    return flags


def on_merged(columns: list[Column]) -> list[Flag]:
    """Flag groups that are named in their first row only, as merged cells are saved as text."""
    names = [
        column.name
        for column in columns
        if not column.missing[0] and column.is_distinct and len(column.tally) > 1
    ]
    text = (
        f"Each value of {quoted(names)} stands once, above empty cells, so it was left out. If "
        "those were merged cells, copy each value down to its rows."
    )
    return [Flag("named_once", text, columns=names)] if names else []


def on_na(columns: list[Column]) -> list[Flag]:
    """Flag NA among short codes, where it may be one of them."""
    names = [
        column.name
        for column in columns
        if "NA" in column.marks
        and not column.is_numeric
        and all(SHORT_CODE.fullmatch(word) and word not in CAPITALS for word in column.tally.index)
    ]
    text = f"NA was taken as missing in {quoted(names)}. If it is a category there, rename it."
    return [Flag("na_among_codes", text, columns=names)] if names else []


def on_labelled(columns: list[Column]) -> list[Flag]:
    """Flag labelled codes that were used as numbers, with nothing to show that they are ordered."""
    coded = [column for column in columns if column.is_labelled]
    sets = Counter(tuple(column.answers.values()) for column in coded)
    alone = [
        column.name
        for column in coded
        if not column.ordinal
        and sets[tuple(column.answers.values())] == 1
        and len(column.tally) > 2
    ]
    text = (
        f"The codes of {quoted(alone)} were used as amounts. If the categories have no order, "
        "leave them out."
    )
    return [Flag("codes_as_amounts", text, columns=alone)] if alone else []


def on_roles(columns: list[Column]) -> list[Flag]:
    """Flag columns that were not asked for by name, and may be identifiers or dates."""
    found = defaultdict(list)
    for column in columns:
        if role := possible_role(column):
            found[role].append(column.name)
    return [
        Flag(
            "doubtful_role",
            f"{quoted(names)} {'was' if len(names) == 1 else 'were'} analysed, but may hold "
            f"{role}. If so, choose the others with ",
            Setting("columns"),
            ".",
            columns=names,
        )
        for role, names in found.items()
    ]


def on_names(columns: list[Column]) -> list[Flag]:
    """Flag people's names in columns that the user chose to analyse."""
    names = [column.name for column in columns if holds_names(column)]
    text = (
        f"The categories of {quoted(names)} seem to be people's names, which this report may show. "
        "Before you pass it on, replace them by codes."
    )
    return [Flag("names_shown", text, columns=names)] if names else []


def on_totals(count: int) -> str:
    """Account for the rows that were found to be totals."""
    if count == 1:
        return (
            "One row is labelled as a summary of others, as its numbers bear out. It is not data."
        )
    return (
        f"{count:,} rows are labelled as summaries, as their numbers bear out. They are not data."
    )


def on_sparse(names: list[str]) -> Flag:
    """Flag the columns that were left out so that some rows would be complete."""
    return Flag(
        "mostly_empty",
        f"Almost no row has a value in every column, so those that are mostly empty were left "
        f"out: {quoted(names)}. To choose for yourself, use ",
        Setting("columns"),
        ".",
        columns=names,
    )


def on_copies(paths: list[Path]) -> list[Flag]:
    """Flag files with the same contents."""
    return [
        Flag(
            "copy", f"'{second.name}' is a copy of '{first.name}', so its rows were counted twice."
        )
        for first, second in combinations(paths, 2)
        if filecmp.cmp(first, second, shallow=False)
    ]


def on_dropped(missing: dict[str, int], dropped: int, rows: int) -> list[Flag]:
    """Flag the loss of many rows."""
    if dropped <= MOST_DROPPED * rows:
        return []
    text = (
        f"{dropped:,} of the {rows:,} rows were dropped as incomplete, and those that remain "
        f"may not be typical. Most is missing in {most_missing(missing)}."
    )
    return [Flag("many_dropped", text, columns=missing)]


def most_missing(missing: dict[str, int]) -> str:
    """Name the three columns with most missing cells."""
    worst = sorted(missing, key=missing.__getitem__, reverse=True)[:3]
    return listing(f"'{name}' ({missing[name]:,})" for name in worst)
