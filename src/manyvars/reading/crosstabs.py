"""A two-way table of counts."""

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import forms, roles, rows, suitability, totals
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.options import Options
from manyvars.reading.request import Request
from manyvars.reading.spelling import quoted
from manyvars.reading.table import Table

LONGEST_PAIRED = 30  # rows of a table of counts with two columns; more look like cases


def assemble(draft: Draft, asked: Request, options: Options) -> Table | None:
    """Make the table if the data are two-way counts, and give None if they are cases."""
    if asked.counts:
        return None
    label = forms.label_column(draft)
    left_out: dict[str, str] = {}
    counts = _count_columns(label, draft, asked, left_out)
    if counts is None:
        return None
    forms.refuse_options(options, "counts")
    if label is not None and draft.ids is None:
        draft.id, draft.ids = label.name, label.values
    rows_read, passive = len(draft.rows), rows.split(draft, asked.supplementary_rows)
    whole = pd.DataFrame({name: draft.columns[name].values for name in counts}, draft.rows)
    rows.drop(draft, options.drop_rows)
    if asked.where:
        rows.keep_where(draft, asked.where, draft.columns)
    rows.set_aside(draft, passive)
    if draft.excluded:  # without some rows, the analysis cannot tell their total from a row
        _exclude_totals(draft, whole, passive)
    index = rows.row_names(draft, np.ones(len(draft.rows), bool))
    x = pd.DataFrame({name: draft.columns[name].values for name in counts}, index)
    if (negative := x.columns[(x < 0).any()]).size:
        raise UserError(
            f"A table of counts cannot hold negative numbers, as {quoted(negative)} does."
        )
    if blanks := int(x.isna().sum().sum()):
        draft.flag("blank_counts", f"Empty cells of the table were taken as 0 ({blanks:,}).")
    x = x.fillna(0)
    for name in [name for name in x if totals.is_label(name) and name not in asked.named]:
        if np.allclose(2 * x[name], x.sum(axis=1), totals.ROUNDING):
            left_out[name], x = "the total of the other columns", x.drop(columns=name)
    if unknown := [name for name in passive if name not in index.astype("str")]:
        raise UserError(
            Setting("supplementary"),
            f" names {quoted(unknown)}, which is neither a row nor a column.",
        )
    if label is None and all(draft.columns[name].has_few_values for name in counts):
        draft.flag(
            "counts_guessed",
            "The numbers were taken for a table of counts. If they are the codes of categories, "
            "name two columns in ",
            Setting("columns"),
            ", or use the method 'mca'.",
        )
    draft.notes.append(f"The data are a table of counts, of {len(x):,} by {x.shape[1]:,}.")
    beside = {name: draft.columns[name].values for name in asked.supplementary}
    return forms.table(
        x,
        "counts",
        rows_read,
        draft,
        sample_size=round(x.to_numpy().sum()),
        supplementary=pd.DataFrame(beside, index),
        supplementary_rows=passive,
        left_out=left_out,
    )


def _exclude_totals(draft: Draft, whole: pd.DataFrame, passive: list[str]) -> None:
    """Leave out the rows that add up rows of the `whole` file, unless none of those is left."""
    from manyvars.methods.ca.totals import find  # which no other method should wait for

    shaping = draft.rows[~rows.row_names(draft).astype("str").isin(passive)]
    sums = whole.index[find(whole.fillna(0).clip(lower=0), whole.index.isin(shaping))]
    draft.exclude(np.isin(draft.rows, sums), "a total of other rows")


def _count_columns(
    label: Column | None, draft: Draft, asked: Request, left_out: dict[str, str]
) -> list[str] | None:
    """The columns of a two-way table, or None if the columns hold the categories of cases."""
    counts, words = [], []
    for column in (draft.columns[name] for name in asked.kinds if name in draft.columns):
        if column is label or column.gaps == len(draft.rows):
            continue
        role = column.role or (column.is_distinct and roles.role(column, has_response=True))
        if role and column.name not in asked.named:
            left_out[column.name] = role
        elif column.is_numeric and not column.answers:
            suitability.require_decimal(column)
            counts.append(column)
        else:
            words.append(column)
    if len(counts) < 2 or len(words) > (label is not None) or asked.categorical:
        return None
    for column in (column for column in words if not column.is_numeric):
        suitability.refuse_strays(column, "numeric", draft.rows)
    paired = len(counts) == 2 and (label is None or len(draft.rows) > LONGEST_PAIRED)
    if paired and all(column.has_few_values for column in counts):
        return None
    left_out |= {column.name: suitability.TEXT for column in words}
    return [column.name for column in counts]
