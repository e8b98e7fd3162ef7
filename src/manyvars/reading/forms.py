"""What the tables that are not a list of cases share: square matrices and two-way counts."""

from typing import Any

import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.options import Options
from manyvars.reading.schema import NUMBERS, Schema
from manyvars.reading.source import NAMELESS
from manyvars.reading.table import Table

# The options that need cases, and those of them that each form can honour all the same.
FOR_CASES = ["response", "against", "groups", "join", "categorical", "order", "reverse", "where"]
FOR_CASES += ["reference", "impute", "counts", "weights", "clustered_by", "supplementary"]
FOR_CASES += ["scale", "sample_size", "log"]
HONOURED = {
    "distances": {"join", "supplementary", "categorical"},
    "correlations": {"sample_size"},
    "counts": {"where", "supplementary"},
}


def filled(draft: Draft) -> list[Column]:
    """The columns, without those that a trailing separator makes."""
    return [c for c in draft.columns.values() if c.gaps < len(draft.rows) or c.role != NAMELESS]


def label_column(draft: Draft) -> Column | None:
    """The column that names the rows: the id, or the first if it holds distinct words."""
    if draft.id:
        return draft.columns[draft.id]
    return next(filter(holds_labels, filled(draft)[:1]), None)


def holds_labels(column: Column) -> bool:
    """Whether a column has a different word in every row."""
    return not column.is_numeric and not column.gaps and column.is_distinct


def refuse_options(options: Options, form: str) -> None:
    """Refuse the options that this form cannot honour."""
    honoured = HONOURED[form] | ({"scale"} if options.items else set())
    for name in (name for name in FOR_CASES if name not in honoured):
        value = getattr(options, name)
        if (isinstance(value, pd.DataFrame) or value) and str(value) != "none":
            what = "a table of counts" if form == "counts" else f"a matrix of {form}"
            why = "does not apply to that" if name == "sample_size" else "needs a row for each case"
            raise UserError(
                f"The data are {what}, but ", Setting(name), f" {why}.", code="wrong_form"
            )


def table(x: pd.DataFrame, form: str, rows_read: int, draft: Draft, **more: Any) -> Table:
    """Make the table, with the account that `draft` holds."""
    return Table(
        x=x,
        form=form,
        schema=Schema(codings=dict.fromkeys(x, NUMBERS), id=draft.id),
        dropped=x.iloc[:0],
        files=draft.files,
        rows_read=rows_read,
        excluded=dict(draft.excluded),
        unmatched=draft.unmatched,
        notes=draft.notes,
        flags=draft.flags,
        **more,
    )
