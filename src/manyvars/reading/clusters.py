"""The people or groups that have several rows each, known by a column's name or its values."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.reading import nouns, people, roles
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.request import Request

LEAST_REPEATED = 0.1  # of the rows; fewer that share an identifier look like double entries
FEWEST_NUMBERED = 20  # units, where only their numbering and equal sizes show that they are
BALANCED = 0.7  # of the units: so many have the usual number of rows
LEAST_SERIAL = 100  # consecutive numbers that start lower may well be weeks or doses
TRIAL = 10_000  # the first rows, in which most pairs of columns prove not to be nested
MOST_ALIKE = 5  # columns that are compared with each other; later ones are variables
CALENDAR = {(1, 24), (1, 31), (1, 52), (1, 53)}  # the ranges of hours, days and weeks
_LETTERED = re.compile(r"([^\W\d_]{1,8})[-_ ]?\d+")  # as in M01 or P-003


def find(draft: Draft, asked: Request, usable: bool) -> str | None:
    """Give the column of clusters, and mark as identifiers the columns that repeat like one."""
    if given := asked.clustered_by:
        draft.exclude(draft.columns[given].missing, f"no value in '{given}'")
        if draft.columns[given].is_constant:
            raise UserError(f"Column '{given}' has only one value, so it cannot give clusters.")
    if draft.counts:
        return given or None
    taken = {*draft.joined, *asked.named, *asked.supplementary}
    free = [column for name, column in draft.columns.items() if name not in taken]
    named = [c for c in free if _is_named_unit(c, draft) and roles.holds_clusters(c)]
    alike = list(islice((c for c in free if not c.role and _repeats_like_units(c)), MOST_ALIKE))
    known = named + [draft.columns[name] for name in [given, *asked.groups] if name]
    if known:  # whatever varies within them, or is shared by several, is a variable
        guessed = [c for c in alike if any(_is_nested(c, unit) for unit in known)]
    else:
        guessed = _guess(alike, draft)
    for column in guessed:
        column.role = roles.NAMES if people.holds_names(column) else roles.IDENTIFIER
    if given is not None or asked.groups:
        return given or None
    found = [column for column in named if not _is_numbered_within(column, named)] or guessed
    if not found:
        _flag_doubtful(alike, draft, usable)
        return None
    column = min(found, key=lambda column: len(column.tally))  # schools rather than their pupils
    return _flagged(column, draft, usable, is_guess=not named)


def numbered(column: Column) -> pd.Categorical:
    """Number the clusters, so that no identifier can reach a report. A row with none is its own."""
    codes = pd.factorize(column.values)[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(column.gaps)
    return pd.Categorical.from_codes(codes, pd.RangeIndex(1, codes.max() + 2).astype("str"))


def _is_named_unit(column: Column, draft: Draft) -> bool:
    """Whether the user, the file or its name says that a column holds people or groups."""
    given = column.name == draft.id or column.role == roles.IDENTIFIER
    return given or nouns.names_units(nouns.words(column.name))


def _repeats_like_units(column: Column) -> bool:
    """Whether a column holds names, codes such as M01, or numbers with equally many rows."""
    if column.is_numeric and not column.is_whole:
        return False
    if nouns.FACTORS.intersection(name := nouns.words(column.name)):
        return False
    if _is_plain(column):
        return _numbers_units(column, name)
    if not roles.holds_clusters(column):
        return False
    codes = [_LETTERED.fullmatch(word) for word in people.sample(column)]
    letters = {code[1].lower() for code in codes if code}
    coded = all(codes) and len(letters) <= 2 and nouns.FACTORS.isdisjoint(letters)
    return coded or people.holds_names(column)


def _numbers_units(column: Column, name: list[str]) -> bool:
    low, high = column.ends
    fits = low >= 1 and FEWEST_NUMBERED <= high - low + 1 <= len(column.values) / 2
    if not _is_place(column) and (not fits or (low, high) in CALENDAR):
        return False
    units, sizes = len(column.tally), np.bincount(column.tally)
    if units < FEWEST_NUMBERED or not roles.holds_clusters(column):
        return False
    balanced = sizes.max() >= BALANCED * units and sizes.argmax() > 1 and high - low < 1.5 * units
    return (balanced or _is_place(column)) and not roles.holds_years(column, name)


def _guess(alike: list[Column], draft: Draft) -> list[Column]:
    """The likeliest of these columns to hold units, and those that contain it or lie within it."""
    likely = (c for c in sorted(alike, key=_is_plain) if not _may_be_amount(c, draft))
    if (first := next(likely, None)) is None:
        return []
    return [c for c in alike if _is_nested(c, first) or _is_nested(first, c)]


def _may_be_amount(column: Column, draft: Draft) -> bool:
    """Whether small numbers lack both signs of a unit: a trait of its own, and its occasions."""
    if not _is_plain(column) or _is_place(column) or column.ends[0] >= LEAST_SERIAL:
        return False
    others = (c for c in draft.columns.values() if c is not column and not c.is_constant)
    return not any(
        nouns.OCCASIONS.intersection(nouns.words(other.name))
        or (_is_nested(column, other) and len(other.tally) < len(column.tally))
        for other in others
    )


def _is_numbered_within(column: Column, named: list[Column]) -> bool:
    """Whether individuals are numbered anew in each group, so that they seem to be the fewer."""
    return not nouns.INDIVIDUALS.isdisjoint(nouns.words(column.name)[:1]) and any(
        nouns.GROUPS.intersection(nouns.words(group.name))
        and len(group.tally) > len(column.tally)
        and not _is_nested(group, column)
        for group in named
    )


def _is_nested(inner: Column, outer: Column) -> bool:
    """Whether each value of `inner` goes with only one of `outer`."""
    if inner is outer:
        return True
    parts = (slice(TRIAL), slice(None))
    groups = (pd.Series(outer.values[rows]).groupby(inner.values[rows]) for rows in parts)
    return not any((group.nunique() > 1).any() for group in groups)


def _is_plain(column: Column) -> bool:
    return column.is_numeric and not column.answers


def _is_place(column: Column) -> bool:
    return " ".join(nouns.words(column.name)) in nouns.PLACES


def _flag_doubtful(alike: list[Column], draft: Draft, usable: bool) -> None:
    for column in alike[:1]:
        cure: list[Part] = ["add ", Setting("clustered_by", column.name)]
        draft.flag(
            "doubtful_role",
            f"'{column.name}' has {len(column.tally):,} numbers, most with equally many rows. The "
            "rows were taken as independent. If it numbers people or groups, ",
            *(cure if usable else ["they are not, and it is no variable"]),
            ".",
            columns=[column.name],
        )


def _flagged(column: Column, draft: Draft, usable: bool, is_guess: bool) -> str | None:
    """Say that a column repeats, and give its name if it is to be used as clusters."""
    name, counts = column.name, column.tally
    if (shared := int(counts[counts > 1].sum())) < LEAST_REPEATED * len(draft.rows):
        text = (
            f"{shared:,} rows share their value of '{name}' with another row. All were used, as "
            "separate cases. If some were entered twice, remove them."
        )
        draft.flag("repeated_id", text, columns=[name])
        return None
    text = f"'{name}' repeats: {counts.sum():,} rows come from {len(counts):,} people or groups"
    variable: list[Part] = [". If it is a variable, name it in ", Setting("columns")]
    cure = [*variable * is_guess, "."]
    if not usable:
        text += (
            ". This analysis takes the rows as independent, so its tests and intervals may be too "
            "confident"
        )
        draft.flag("clusters_unused", text, *cure, columns=[name])
        return None
    text += ", and the analysis allows for that. If the rows are independent, add "
    draft.flag("clusters_found", text, Setting("clustered_by", "none"), *cure, columns=[name])
    return name
