"""The account of the data that opens every report: what was read and left out, and why."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import islice

import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import count, listing, literal, names, number
from manyvars.documents import Block, Bullets, Heading, Table, Text
from manyvars.documents.markup import escaped
from manyvars.documents.numbers import decimals
from manyvars.reading import frames

_MOST_LEVELS = 8
_MOST_DECIMALS = 7
_MOST_NAMED = 200  # columns left out for one reason
_MOST_DRAWN = 1000  # ids that a figure might show
_FORMS = {
    "distances": "a matrix of distances between {} objects",
    "correlations": "a matrix of correlations or covariances between {} variables",
    "counts": "a table of counts with {} rows",
}


def section(table: reading.Table, groups: Collection[Hashable] = ()) -> Iterator[Block]:
    """Say how the files became the rows and columns that are analysed, and describe those.

    The columns in `groups` may name people, so their values are only counted.
    """
    yield Heading("The data")
    for file in table.files:
        name, rows = literal(file.name), count(file.rows, "row")
        subject = "The data" if file.name == frames.NAME else f"**{name}**"
        opening = f"{subject} was read as {literal(file.format)}, and has {rows} of data. "
        yield Text(opening, *escaped(file.notes))
    if sum(not file.joined for file in table.files) > 1:
        yield Text("The files were stacked in this order.")
    # A matrix is described in the notes.
    yield Text(*escaped(table.notes), " ", _completeness(table) if table.form == "cases" else "")
    reasons = defaultdict(list)
    for column, reason in table.left_out.items():
        reasons[reason].append(column)
    if reasons:
        yield Text(f"Left out, {count(len(table.left_out), 'column')}:")
        yield Bullets(
            Text(f"{names(columns, _MOST_NAMED)}: ", *escaped([why]))
            for why, columns in reasons.items()
        )
    if table.form == "cases":
        yield from _summaries(table, groups)


def sample(table: reading.Table) -> str:
    """Say how the sample came about, for the Methods."""
    text = ""
    if table.counted_by:
        text = f"Each row stood for the number of cases in {literal(table.counted_by)}. "
    if table.excluded:
        reasons = (f"{rows:,} ({literal(why)})" for why, rows in table.excluded.items())
        text += f"Of {table.rows_read:,} rows, we left out {listing(reasons)}. "
    return text + _completeness(table)


def _completeness(table: reading.Table) -> str:
    """Say how many rows were used, and which items were reversed."""
    used, lost = len(table.x), len(table.dropped)
    if table.form != "cases":
        used -= len(table.supplementary_rows)
        behind = table.form == "correlations" and table.sample_size
        size = f", from *n* = {table.sample_size:,} cases" if behind else ""
        return f"The data were {_FORMS[table.form].format(f'{used:,}')}{size}."
    columns = count(table.x.shape[1] + (table.y is not None), "column")
    things = ("remaining " if table.excluded else "") + ("cases" if table.counted_by else "rows")
    rows = f"{used + lost:,} {things}"
    if lost:
        text = (
            f"Of {rows}, {lost:,} ({_share(lost, used + lost)}) had a missing value in the "
            f"{columns} used and {'was' if lost == 1 else 'were'} left out, leaving *n* = {used:,}."
        )
    elif table.missing and (partial := _analysed(table).isna().any(axis=1).sum()):
        text = (
            f"All {rows} were used, though {partial:,} ({_share(partial, used)}) had a missing "
            f"value in the {columns} used."
        )
    else:
        text = f"All {rows} were complete in the {columns} used."
    scales = defaultdict(list)
    for item, ends in table.reversed.items():
        scales[ends].append(table.label(item, plain=True))
    for (low, high), items in scales.items():
        span = f"{number(low, 'g')} to {number(high, 'g')}"
        text += f" Scoring was reversed for {names(items, _MOST_NAMED)}, on a scale of {span}."
    return text


def drawn_text(table: reading.Table) -> str:
    """The user's own text that a figure may show: names, categories and the first ids."""
    words = [*table.labels.values(), *islice(table.x.index, _MOST_DRAWN)]
    for frame in (_analysed(table), table.supplementary):
        words += list(frame.columns)
        for kind in frame.dtypes:
            words += islice(getattr(kind, "categories", ()), _MOST_DRAWN)
    return "".join(set("".join(map(str, words))))


def _analysed(table: reading.Table) -> pd.DataFrame:
    return table.x if table.y is None else pd.concat([table.y, table.x], axis=1)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if part / whole >= 0.001 else "under 0.1%"


def _summaries(table: reading.Table, groups: Collection[Hashable]) -> Iterator[Table]:
    """Describe the columns used: one table for numbers and one for categories."""
    data = _analysed(table)
    note = ", without the weights" if table.weights is not None else ""
    note += ", after reversing." if table.reversed else "."
    if table.missing:
        note += f" *Missing* is counted in all {len(data) + len(table.dropped):,} rows."
    kinds = {"numeric": data.select_dtypes("number"), "categorical": data.select_dtypes("category")}
    for kind, columns in kinds.items():
        if columns.shape[1] == 0:
            continue
        shown = columns.iloc[:, : Table.rows]
        described = pd.DataFrame(index=columns.columns.rename("Column"))
        if labels := {name: table.labels[name] for name in shown if name in table.labels}:
            described["Label"] = pd.Series(labels)
        if table.missing:
            described["Missing"] = [table.missing.get(name, 0) for name in columns]
        if kind == "numeric":
            described = described.join(_moments(shown))
        else:
            described["Categories (rows)"] = pd.Series(
                {
                    n: count(c.nunique(), "group") if n in groups else _levels(c)
                    for n, c in shown.items()
                }
            )
        yield Table(
            described,
            f"The {kind} columns, in the {count(len(data), 'row')} used{note}",
            {"Minimum": "g", "Maximum": "g"},
            {"SD": "*SD*", "Minimum": "Min", "Maximum": "Max"},
        )


def _moments(numbers: pd.DataFrame) -> pd.DataFrame:
    """Means and SDs, to the decimals that suit each SD, or all alike if they can be; and ranges."""
    # A column at a time, since pandas would copy a tall table several times over.
    found = pd.DataFrame(
        [(one.mean(), one.std(), one.min(), one.max()) for _, one in numbers.items()],
        numbers.columns,
        ["Mean", "SD", "Minimum", "Maximum"],
    )
    both = found[["Mean", "SD"]]
    places = [decimals(sd, 3) if sd > 0 else 0 for sd in both["SD"]]
    places = [2 if n == 3 else n for n in places]  # as papers give an SD from 0.1 to 1
    if max(places) - min(places) <= 1 and not (both["SD"] >= 1000).any():
        places = [max(places)] * len(places)
    rows = zip(both.to_numpy(), places, strict=True)
    cells = [[number(v, n if n <= _MOST_DECIMALS else None) for v in row] for row, n in rows]
    return found.assign(**pd.DataFrame(cells, both.index, both.columns))


def _levels(column: pd.Series) -> str:
    counts = column.value_counts(sort=False)
    shown = [f"{level} ({rows:,})" for level, rows in counts.iloc[:_MOST_LEVELS].items()]
    more = [f"{len(counts) - len(shown):,} more"] if len(counts) > len(shown) else []
    return "; ".join(shown + more)
