"""The table to analyse: counted from cases if need be, and without its totals and empty lines."""

import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._correspondence import MOST_CATEGORIES, as_categories
from manyvars.methods._shared.checks import require_names
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.ca import totals
from manyvars.methods.ca.model import require_counts
from manyvars.methods.contingency import crossed


def cross_table(x: pd.DataFrame) -> pd.DataFrame:
    """Count the cases in each pair of categories."""
    if x.shape[1] != 2:
        numbers = [name for name, column in x.items() if is_number(column)]
        if numbers and len(numbers) == x.shape[1] - 1:
            raise UserError(
                f"Column '{x.columns.drop(numbers)[0]}' is not counts. If it names the table's "
                "rows, make it the index.",
                code="not_counts",
            )
        raise UserError(
            "Correspondence analysis takes a table of counts, or two columns of categories, and "
            f"there {'is one' if x.shape[1] == 1 else f'are {x.shape[1]}'}. Choose two with ",
            Setting("columns", list(x.columns[:2])) if x.shape[1] > 2 else Setting("columns"),
            ". Three or more suit mca.",
            code="not_two_columns",
            columns=x.columns,
        )
    require_names(x)
    first, second = (as_categories(column) for _, column in x.items())
    labels = [
        c.categories.map(str).rename(name) for c, name in zip((first, second), x, strict=True)
    ]
    counts = crossed(first.codes, second.codes, (len(labels[0]), len(labels[1])))
    return pd.DataFrame(counts, *labels)


def trimmed(counts: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, pd.Index], list[Flag]]:
    """The table without totals and empty lines; each side's totals; and flags that name them."""
    if min(counts.shape) > MOST_CATEGORIES:
        raise UserError(
            f"The table has {counts.shape[0]:,} rows and {counts.shape[1]:,} columns, and the "
            f"limit is {MOST_CATEGORIES:,} for the smaller of the two. Merge or leave out some.",
            code="too_many_categories",
        )
    require_counts(counts)
    for name in counts.index[counts.index.duplicated()]:
        raise UserError(f"Two rows are named '{name}'. Rename one, or add them together.")
    sums, found = {}, []
    for side in ("row", "column"):  # each round ends by transposing the table
        values = counts.to_numpy(float)
        is_total, empty = totals.find(counts), values.sum(axis=1) == 0
        sums[side] = counts.index[is_total]
        found += as_totals(side, sums[side])
        found += _left_out(side, counts.index[empty], "there is no count above 0")
        kept = ~(empty | is_total)
        inner = values if kept.all() else values[kept]
        counts = pd.DataFrame(inner.T, counts.columns, counts.index[kept], copy=False)
    if min(counts.shape) < 2:
        raise UserError(
            "Correspondence analysis needs a table with counts in at least two rows and two "
            "columns, or two columns of categories.",
            code="too_few_columns",
        )
    return counts, sums, found


def as_totals(side: str, names: pd.Index) -> list[Flag]:
    """Flag these rows or columns as totals, if there are any."""
    return _left_out(side, names, f"{'each' if len(names) > 1 else 'it'} is a total of others")


def _left_out(side: str, names: pd.Index, reason: str) -> list[Flag]:
    """Flag these rows or columns, if there are any."""
    what = f"{side}{'s' * (len(names) > 1)} {some(names)}"
    return (
        [Flag("left_out", f"The map leaves out the {what}, since {reason}.")] if len(names) else []
    )
