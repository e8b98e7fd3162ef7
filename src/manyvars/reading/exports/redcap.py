"""REDCap: a record's id, its event and instance, and a status at the end of each form."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.exports._layouts import Rows, keys, mark_bookkeeping
from manyvars.reading.roles import IDENTIFIER
from manyvars.reading.source import Source

NAME = "REDCap"
OWN = "(redcap)?(repeatinstrument|repeatinstance|surveyidentifier)|.*timestamp"
FORM = {"redcaprepeatinstrument", "repeatinstrument"}
EVENT = {"redcapeventname", "eventname"}


def recognise(found: list[str], names: list[str], below: Rows) -> bool:
    own = any(name.startswith("redcap_") for name in names) or "surveyidentifier" in found
    return own or (found[0].endswith("id") and any(map(_is_status, names)))


def adapt(source: Source) -> None:
    mark_bookkeeping(source, OWN)
    mark_bookkeeping(source, "status", ("status" * _is_status(name) for name in source.names))
    source.roles.setdefault(0, IDENTIFIER)
    found = keys(source.names)
    if not FORM.isdisjoint(found):
        others = (i for wanted in (FORM, EVENT) for i, key in enumerate(found) if key in wanted)
        source.keys = [0, *others]


def join_forms(draft: Draft, wanted: Iterable[str]) -> None:
    """Keep a row for each record, or for each instance if a repeating form's columns are wanted.

    An instance has a row of its own, which takes the values of its record's other forms.
    """
    record, form, *event = (draft.columns[name] for name in draft.keys)
    repeats = ~form.missing
    columns = [c for name in wanted if (c := draft.columns.get(name)) and name not in draft.keys]
    columns = [column for column in columns if not column.role and column.name not in draft.joined]
    own = [c for c in columns if c.missing[~repeats].all() and not c.missing[repeats].all()]
    if not own:
        # A form may repeat at some events only. What every row has, such as a site, is no answer.
        answered = np.any([~c.missing for c in columns if c.gaps], axis=0)
        reason = "an instance of a repeating form, none of whose columns is used"
        draft.exclude(repeats & ~answered, reason)
        return
    used = pd.Series(form.values).isin(form.values[~np.all([c.missing for c in own], axis=0)])
    once = [column for column in columns if column.missing[repeats].all()]
    for column in once:
        draft.columns[column.name] = _spread(column, [record, *event])
    if once:
        draft.notes.append("Each instance of a repeating form took its record's other values.")
    draft.exclude(~used.to_numpy(), "not an instance of a repeating form whose columns are used")


def _spread(column: Column, by: list[Column]) -> Column:
    """Fill a column within each record, or each of its events if it was asked at several."""
    at_several = pd.Series(by[0].values[~column.missing]).duplicated().any()
    groups = [each.values for each in (by if at_several else by[:1])]
    filled = pd.Series(column.values).groupby(groups).transform("first")
    return replace(column, values=filled.to_numpy() if column.is_numeric else filled.array)


def _is_status(name: str) -> bool:
    return name.endswith("_complete") or name.startswith("Complete?")
