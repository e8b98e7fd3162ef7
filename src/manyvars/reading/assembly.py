"""The steps from files to a table: open, find the names, load, join, and assemble."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import (
    aggregates,
    cases,
    crosstabs,
    formats,
    joining,
    loading,
    matrices,
    remarks,
    rows,
    sampling,
    squares,
)
from manyvars.reading.names import Header
from manyvars.reading.numerals import known_decimal
from manyvars.reading.options import Data, Options, listed
from manyvars.reading.request import request
from manyvars.reading.source import INDEX, NAMELESS, Source
from manyvars.reading.spelling import quoted
from manyvars.reading.table import Table

LABEL_COLUMNS = 2  # the first ones, which are always loaded since they may say "Total"


def read(data: Data, **keywords: Any) -> Table:
    """Read a DataFrame or files into the rows and columns that a method needs.

    Parameters
    ----------
    data : DataFrame, path or list of paths
        Several are stacked, their columns matched by name.
    kind, response_kind : {"numeric", "categorical", "mixed"}
        What the method takes as columns (numeric by default), and as its response.
    forms : sequence of {"cases", "distances", "correlations", "counts"}
        The forms of table that the method takes. By default, only a row for each case.
    weighted, clustered : bool
        Whether the method can use weights, and clusters. If not, any that are found are flagged.
    items : bool
        Whether the method analyses the items of each scale, not their mean.
    also, groups, against : str or list of str
        Columns that are used whatever `columns` says: as any other, as categories with any number
        of levels, and as a second set.
    max_rows : int
        The method's limit.
    response : str, optional
        The column to explain.
    columns : str or list of str, optional
        Names, or ranges such as "q1:q9". By default, every column that suits.
    id : str, optional
        The column that names the rows. By default, unnamed row labels or a DataFrame's index.
    supplementary : str or list of str, optional
        Columns that describe the result without shaping it.
    join : DataFrame, path or list of them, optional
        Tables whose columns are added, matched by id or row number.
    missing : str, list or dict, optional
        Codes for "no value", each as "CODE" or "COLUMN=CODE".
    categorical, reverse, log : str or list of str, optional
        Columns that hold categories, items to turn round, and columns to replace by their natural
        logarithms.
    order : str, list or dict, optional
        Ordered answers, as "Low<Middle<High" or "COLUMN=Low<Middle<High".
    scale, reference : str, list or dict, optional
        Each scale as "NAME=ITEMS", and each reference level as "COLUMN=LEVEL".
    event : str, optional
        The category of the response to model.
    where : str, optional
        The condition that rows must meet, such as "age >= 18 and site != 'B'".
    drop_rows : str or list, optional
        Rows to leave out, by id or number. "none" keeps previews and aggregates.
    impute : bool
        Whether to keep incomplete rows.
    counts, weights, clustered_by : str, optional
        The column of counts, of sampling weights, or of clusters. "none" turns off the guess.
    sample_size : int, optional
        The cases behind a matrix of correlations.
    sheet, header_row, encoding, separator, decimal : optional
        How to open the files, where that is found wrongly.

    Returns
    -------
    Table
        The coded values, and an account of all that was left out or interpreted.

    Raises
    ------
    UserError
        If the data are unreadable, ambiguous or unsuitable. The message gives the cure.
    """
    options = Options(**{name: value for name, value in keywords.items() if value is not None})
    options = replace(options, decimal=options.decimal and known_decimal(options.decimal))
    table = _read(data, options)
    pa.default_memory_pool().release_unused()  # or the method would run beside what was read
    return table


def _read(data: Data, options: Options) -> Table:
    sources = formats.open_all(data, options)
    first, own = sources[0], loading.header(sources[0])
    others = formats.open_all(options.join, Options()) if listed(options.join) else []
    named_id = own.match(options.id) if options.id else None
    joins = joining.plan(others, own, named_id or options.id or _row_labels(first, own))
    added = [name for join in joins for name in join.names]
    if not named_id and _row_labels(first, own) and any(j.key == options.id for j in joins):
        options = replace(options, id=None)  # it names what the unnamed row labels are matched with
    asked = request(Header(own.names + added, own.file, _aliases(first, own)), options)
    if len(sources) > 1 and not asked.chosen:
        nameless = _require_same_columns(sources, own)
        asked = replace(asked, kinds={n: k for n, k in asked.kinds.items() if n not in nameless})

    id = _row_labels(first, own) if asked.id is None else asked.id or None
    if id and id not in own.position:
        raise UserError(Setting("id"), f" must be a column of '{own.file}'.")
    weight = None if first.weight is None else own.names[first.weight]
    keys = [own.names[i] for i in first.keys]
    hints = [
        *own.names[:LABEL_COLUMNS],
        *keys,
        *islice(filter(aggregates.COLUMN.search, own.names), LABEL_COLUMNS),
        *(name for name in [weight, *(j.key for j in joins)] if name),
    ]
    if asked.chosen:
        hints += own.names if squares.may_be_one(first) else sampling.hints(own.names, first.rows)
    needed = [name for name in [id, *asked.needed] if name in own.position]
    draft = loading.load(sources, needed, id, asked.missing, options, hints)
    draft.columns = {name: draft.columns[name] for name in own.names if name in draft.columns}
    draft.weight, draft.keys = weight, keys if draft.columns.keys() >= {*keys} else []
    draft.flags += remarks.on_copies(
        [Path(p) for p in listed(data) if not isinstance(p, pd.DataFrame)]
    )
    whole = len(draft.columns) == len(own.names)
    if "counts" in options.forms:
        table = crosstabs.assemble(draft, asked, options)
    else:
        table = matrices.assemble(draft, asked, options, joins) if whole else None
    if table:
        return table
    if asked.id is None:
        rows.check_labels(draft, index=first.roles.get(0) == INDEX)
    if asked.supplementary_rows:
        own.find(asked.supplementary_rows[0])
    for join in joins:
        joining.join(draft, join, asked, options)
    sampling.repeat_by_counts(draft, asked, options, whole)
    table = cases.assemble(draft, asked, options)
    in_use = {*asked.needed, draft.id, draft.counts}
    in_use |= {each.name for each in (table.weights, table.clusters) if each is not None}
    if asked.chosen and (spare := len(set(own.names + added) - in_use)):
        table.notes.append(
            f"{spare:,} other {'column was' if spare == 1 else 'columns were'} not chosen."
        )
    return table


def _aliases(source: Source, header: Header) -> dict[str, str]:
    """The other words by which a column may be named: a label of its own, or a matrix's row."""
    uses = Counter(source.labels.values())
    labels = {text: header.names[i] for i, text in source.labels.items() if uses[text] == 1}
    return labels | squares.aliases(source)


def _row_labels(source: Source, header: Header) -> str | None:
    """The first column, if it is a DataFrame's index or has no name."""
    lone_index = source.roles.get(0) == INDEX and source.roles.get(1) != INDEX
    return header.names[0] if lone_index or source.roles.get(0) == NAMELESS else None


def _require_same_columns(sources: list[Source], first: Header) -> set[str]:
    """Refuse files that cannot be stacked. Give the unnamed columns, which match no others."""
    for source in sources[1:]:
        if extra := [name for name in source.names if name.strip() and not first.match(name)]:
            raise UserError(
                f"'{source.name}' has columns that '{first.file}' lacks: {quoted(extra)}. "
                "Files are stacked, so give them the same columns, or choose with ",
                Setting("columns"),
                ". To put files side by side, use ",
                Setting("join"),
                ".",
            )
    return {first.names[i] for i, role in sources[0].roles.items() if role == NAMELESS}
