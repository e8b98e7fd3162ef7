"""Which rows to analyse, and what to call them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from manyvars.errors import UserError, suggestion
from manyvars.messages import Flag, Setting
from manyvars.reading import roles
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.filters import Condition
from manyvars.reading.names import Header
from manyvars.reading.options import Names, listed
from manyvars.reading.request import NONE
from manyvars.reading.spelling import quoted


def drop(draft: Draft, typed: Names) -> None:
    """Leave out the rows that the user named by id, or else by number or range of numbers."""
    ids = pd.Index([]) if draft.ids is None else draft.ids.categories
    pieces = split(draft, typed)
    if NONE in pieces and NONE not in ids:  # previews and aggregates stay
        draft.asides, pieces = {}, [piece for piece in pieces if piece != NONE]
    unwanted = np.zeros(len(draft.rows), bool)
    own = row_names(draft) if pieces else ids
    total = sum(file.rows for file in draft.files if not file.joined)
    for piece in pieces:
        span = re.fullmatch(r"(\d+)(?:[:-](\d+))?", piece)
        if piece in ids:
            found = np.asarray(draft.ids == piece)
        elif span and (draft.ids is None or not ids.str.isdecimal().all()):
            found = (draft.rows >= int(span[1])) & (draft.rows <= int(span[2] or span[1]))
        else:
            found = np.asarray(own == piece)
        emptied = draft.counts and (piece in ids or (span and 0 < int(span[1]) <= total))
        if not found.any() and not emptied:  # a row with a count of 0 has gone already
            how = ["Rows are known by number from 1, unless you give ", Setting("id"), "."]
            raise UserError(
                Setting("drop_rows"),
                f" names '{piece}', which is not a row. ",
                *(how if draft.ids is None else [suggestion(piece, ids).strip()]),
                code="no_such_row",
            )
        unwanted |= found
    draft.exclude(unwanted, f"named for exclusion ({quoted(pieces, 20)})")


def split(draft: Draft, typed: Names) -> list[str]:
    """Split a list of rows at its commas, but for those within an id."""
    if not listed(typed):
        return []
    ids = pd.Index([] if draft.ids is None else draft.ids.categories, dtype="str")
    known = Header(ids[ids.str.contains(",", regex=False)])
    return [known.match(piece) or piece for piece in known.split(typed)]


def keep_where(draft: Draft, condition: Condition, columns: dict[str, Column]) -> None:
    """Keep the rows that are known to meet the condition."""
    meets = condition.test(columns)
    unknown, fails = meets.isna(), ~meets.to_numpy(bool, na_value=True)
    cure = (" Check ", Setting("where"), ".")
    draft.exclude(fails, f'the condition "{condition.text}" is false', *cure)
    draft.exclude(unknown[~fails], "a value that the condition needs is missing", *cure)


def set_aside(draft: Draft, wanted: Collection[str] = ()) -> None:
    """Leave out previews and aggregates, unless the user chose only such rows, or `wanted` one."""
    for reason, numbers in draft.asides.items():
        marked = np.isin(draft.rows, numbers)
        if wanted:
            marked &= ~row_names(draft).astype("str").isin(wanted)
        if marked.any() and not marked.all():
            draft.exclude(marked, reason)
            text = "To keep such rows, add "
            draft.notes.append(Flag("set_aside", text, Setting("drop_rows", NONE), "."))


def check_labels(draft: Draft, index: bool) -> None:
    """Keep unnamed row labels as ids if they are distinct words, or a DataFrame's index.

    E-mail addresses are too private to be shown unasked.
    """
    if draft.id is None or draft.ids is None:
        return
    usable = not draft.ids.isna().any() and len(draft.ids.categories) == len(draft.ids)
    if usable and index:
        return
    if not usable or draft.columns[draft.id].is_numeric or _has_address(draft.ids.categories):
        draft.id = draft.ids = None
        return
    text = "The rows are known by the labels in the first column, which has no name. To hide them"
    draft.notes.append(Flag("row_labels", f"{text}, add ", Setting("id", "none"), "."))


def _has_address(labels: pd.Index) -> bool:
    return bool(labels.astype("str").str.contains("@", regex=False).any())


def row_names(draft: Draft, used: np.ndarray | None = None) -> pd.Index:
    """The ids, or the row numbers. Rows that share one become "M01.1", "M01.2" and so on.

    The ids of the rows marked as `used` are checked.
    """
    if draft.ids is None:
        index = pd.Index(draft.rows, name="row")
    else:
        index = pd.Index(draft.ids, dtype="str", name="id" if _is_nameless(draft) else draft.id)
        if used is not None:
            _require_ids(index[used], draft.rows[used])
        if index.hasnans:
            index = index.where(index.notna(), "row " + pd.Index(draft.rows).astype("str"))
    if index.is_unique:
        return index
    text = pd.Series(index.astype("str"))
    turn = (text.groupby(text, dropna=False).cumcount() + 1).astype("str")
    return pd.Index(text + "." + turn, name=index.name)


def _is_nameless(draft: Draft) -> bool:
    return draft.id is None or (draft.id == "Column 1" and bool(draft.columns[draft.id].role))


def _require_ids(index: pd.Index, rows: np.ndarray) -> None:
    """Refuse an id that is missing, or that has too few values to be people or groups."""
    cure = ("Give each row an id of its own, or leave out ", Setting("id"), " to number the rows.")
    if index.hasnans:
        row = rows[index.isna()][0]
        raise UserError(f"Column '{index.name}' is empty in data row {row}. ", *cure, code="bad_id")
    own = index[~pd.Index(rows).duplicated()]
    if own.has_duplicates and own.nunique() < roles.FEWEST_CLUSTERS:
        repeated = quoted(own[own.duplicated()].unique(), 3)
        raise UserError(f"Column '{index.name}' repeats {repeated}. ", *cure, code="bad_id")
