"""Columns from other files, matched to the rows by id or by number."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.reading import frames, loading, names, rows, values
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.names import Header
from manyvars.reading.options import Options
from manyvars.reading.request import Request
from manyvars.reading.source import INDEX, NAMELESS, Source
from manyvars.reading.spelling import as_text, quoted

KEYS = ("id", "row")  # as a report's tables call their first column


@dataclass(frozen=True)
class Join:
    """A file to join, and the names that its columns take."""

    source: Source
    key: str  # its column of ids or row numbers, or failing that its first
    keyed: bool  # whether the name of that column says so
    names: dict[str, str]  # in the joined table -> in this file


def plan(sources: list[Source], header: Header, id: str | None) -> list[Join]:
    """Find each file's key, and give its columns names that are not yet taken."""
    joins, taken = [], list(header.names)
    for source in sources:
        source.name = "the joined table" if source.name == frames.NAME else source.name
        own = loading.header(source)
        named = own.match(id) if id else None
        key = named or own.names[0]
        keyed = bool(named) or _labels_rows(key, source)
        others = [name for name in own.names if name != key or not keyed]
        new = names.distinct(taken + others)[len(taken) :]
        taken += new
        joins.append(Join(source, key, keyed, dict(zip(new, others, strict=True))))
    return joins


def join(draft: Draft, plan: Join, asked: Request, options: Options) -> None:
    """Add the wanted columns of a file. A row that has no match there gets missing values."""
    wanted, file = set(asked.needed), plan.source.name
    own = {name: original for name, original in plan.names.items() if name in wanted}
    codes = [(plan.names.get(n or ""), code) for n, code in asked.missing if n is None or n in own]
    # The file's own numbers come first, since a report's tables always have decimal points.
    plan.source.decimal = options.decimal or plan.source.decimal
    options = Options(max_rows=options.max_rows)
    other = loading.load([plan.source], [plan.key, *own.values()], plan.key, codes, options)
    place, how = _places(draft, other, plan, guess=asked.id is None)
    for name, original in own.items():
        column = _as_clusters(other.columns[original])
        draft.columns[name] = _taken(column := replace(column, name=name), place)
        if how == "id":
            draft.lookups[name] = _keys(other), column
    draft.joined |= set(own)
    draft.files.append(replace(other.files[0], joined=True))
    draft.flags += other.flags
    alone, spare = int((place < 0).sum()), len(other.rows) - len(np.unique(place[place >= 0]))
    draft.unmatched[file] = alone
    note = [f"'{file}' was joined by {how}."]
    note += [f"Rows with no match in it: {alone:,}." if alone else "Every row has a match."]
    note += [f"Its own rows that match none: {spare:,}."] * (spare > 0)
    if renamed := [name for name, original in own.items() if name != original]:
        note += [f"Its columns whose names were taken are called {quoted(renamed)}."]
    draft.notes.append(" ".join(note))


def look_up(ids: pd.Categorical, keys: pd.Index, column: Column) -> Column:
    """A joined column's values for new rows, by their ids."""
    return _taken(column, _positions(*_without_zeros(pd.Index(ids, dtype="str"), keys)))


def _labels_rows(key: str, source: Source) -> bool:
    """Whether a file's key may hold row numbers: a report's first column, or unnamed labels."""
    return key.lower() in KEYS or source.roles.get(0) in (INDEX, NAMELESS)


def _taken(column: Column, place: np.ndarray) -> Column:
    return replace(column, values=pd.api.extensions.take(column.values, place, allow_fill=True))


def _keys(other: Draft) -> pd.Index:
    """A file's ids, without the apostrophe that guards a report's from being computed."""
    return pd.Index(other.ids, dtype="str").str.replace(r"^'(?=[-=+@])", "", regex=True)


def _as_clusters(column: Column) -> Column:
    """A report numbers its clusters, but they are categories."""
    if column.name != "cluster" or not column.is_whole:
        return column
    labels = {label: label for label in map(as_text, column.tally.index.tolist())}
    return replace(column, values=values.as_typed(column.values), answers=labels)


def _places(draft: Draft, other: Draft, plan: Join, guess: bool) -> tuple[np.ndarray, str]:
    """Each row's position in the other file, or -1, and how they were matched."""
    file, keys = plan.source.name, _keys(other)
    numbers = pd.Index(draft.rows).astype("str")
    if draft.ids is not None:
        for ids in (pd.Index(draft.ids, dtype="str"), rows.row_names(draft)):
            ours, theirs = _without_zeros(ids, keys)
            known = theirs.dropna().isin(ours)
            if known.any() if plan.keyed else known.all() and keys.is_unique:
                return _lookup(ours, theirs, plan), "id"
    if guess and (twin := draft.columns.get(plan.key)) and not twin.role:
        own = pd.Index(values.stack_words([twin.values]), dtype="str")
        rival = keys.isin(own).sum() >= max(keys.isin(numbers).sum() * plan.keyed, len(keys) / 2)
        if rival and keys.is_unique and not own.equals(numbers if plan.keyed else keys):
            _refuse(
                f"The data and '{file}' both have a column '{plan.key}'. To match by it, add ",
                Setting("id", plan.key),
                ". To match by row number, add ",
                Setting("id", "none"),
            )
    if not plan.keyed:
        if len(keys) != draft.rows[-1]:
            _refuse(
                f"'{file}' has {len(keys):,} rows and the data have {draft.rows[-1]:,}, so they "
                "cannot be matched in order. Name a column that both have, with ",
                Setting("id"),
            )
        return draft.rows - 1, "the order of the rows"
    if not _labels_rows(plan.key, plan.source) or not keys.dropna().isin(numbers).all():
        _refuse(
            f"'{plan.key}' in '{file}' holds neither the ids of the data nor their row numbers. "
            "Name the column of the data that it matches, with ",
            Setting("id"),
        )
    return _lookup(numbers, keys, plan), "row number"


def _without_zeros(ids: pd.Index, keys: pd.Index) -> tuple[pd.Index, pd.Index]:
    """Let 007 match 7, as a spreadsheet saves it, unless that would confuse two ids."""
    ours, theirs = (each.str.replace(r"^0+(\d+)$", r"\1", regex=True) for each in (ids, keys))
    distinct = (ours.nunique(), theirs.nunique()) == (ids.nunique(), keys.nunique())
    return (ours, theirs) if distinct else (ids, keys)


def _lookup(own: pd.Index, keys: pd.Index, plan: Join) -> np.ndarray:
    if (known := keys.dropna()).has_duplicates:
        repeated = quoted(known[known.duplicated()].unique(), 3)
        _refuse(
            f"'{plan.source.name}' repeats {repeated} in '{plan.key}', but needs one row for each"
        )
    return _positions(own, keys)


def _positions(own: pd.Index, keys: pd.Index) -> np.ndarray:
    positions = pd.Series(np.arange(len(keys)), keys)[keys.notna()]
    return positions.reindex(own, fill_value=-1).to_numpy()


def _refuse(*parts: Part) -> None:
    raise UserError(*parts, ".", code="bad_join")
