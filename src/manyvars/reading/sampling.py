"""What a row stands for: several cases, or a weighted case."""

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import limits, nouns, roles, suitability, values
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.options import Options
from manyvars.reading.request import Request

COUNTS = {"freq", "frequency", "frequencies", "count", "counts", "n", "number", "cases", "people"}
COUNTS |= {"persons", "wt", "weight", "total", "num", "obs", "observed", "anzahl", "effectif"}
SURE_COUNTS = {"freq", "frequency", "frequencies", "count", "counts", "n"}
WIDEST_COUNTS = 12  # columns in a table of categories and counts
LONGEST_COUNTS = 200  # its rows, if no name shows which column holds the counts


def hints(names: list[str], rows: int | None) -> list[str]:
    """The columns to load beside the chosen ones, because they may hold counts or clusters."""
    short = rows is not None and rows <= LONGEST_COUNTS
    if len(names) <= WIDEST_COUNTS and (short or any(_names_counts(n, COUNTS) for n in names)):
        return names
    return [name for name in names if nouns.names_units(nouns.words(name))]


def repeat_by_counts(draft: Draft, asked: Request, options: Options, whole: bool) -> None:
    """Repeat each row as often as its count says.

    `whole` says that every column is loaded, without which no guess is made.
    """
    name = asked.counts
    if name is None and whole:
        name = _guess_counts(draft, asked, options)
    if not name:
        return
    draft.counts, column = name, draft.columns[name]
    suitability.require_decimal(column)
    # A row with a bad count is refused later, unless the user has left it out by then.
    times = np.nan_to_num(_counts(column), nan=1)
    limits.on_size(options.max_rows, len(draft.columns))(cases := int(times.sum()))
    if not cases:
        raise UserError(f"Every count in '{name}' is 0.", code="bad_counts", columns=[name])
    note = f"Each of the {len(draft.rows):,} rows stands for as many cases as '{name}' gives"
    draft.take(np.repeat(np.arange(len(draft.rows)), times.astype(int)))
    draft.notes.append(f"{note}, {cases:,} in all. From here on, a row means one case.")
    if asked.counts is None and not _names_counts(name, SURE_COUNTS):
        draft.flag(
            "counts_guessed",
            f"'{name}' was taken for the number of cases in each row. If it is not, add ",
            Setting("counts", "none"),
            ".",
            columns=[name],
        )


def require_counts(draft: Draft) -> None:
    """Refuse a row whose count is not a whole number of 0 or more."""
    if not draft.counts or not (bad := np.isnan(_counts(draft.columns[draft.counts]))).any():
        return
    raise UserError(
        f"Column '{draft.counts}' cannot be counts, which are whole numbers of 0 or more, with "
        f"none missing (see data row {draft.rows[bad.argmax()]:,}). Correct it, or for sampling "
        "weights use ",
        Setting("weights"),
        ".",
        code="bad_counts",
        columns=[draft.counts],
    )


def find_weights(draft: Draft, asked: Request, usable: bool) -> str | None:
    """Give the column of weights, and leave out the rows that have no weight."""
    name = draft.weight if asked.weights is None else asked.weights
    if not name or name in (asked.response, draft.counts):
        return None
    if not usable:
        draft.flag(
            "weights_unused",
            f"The file is weighted by '{name}', but this analysis cannot use weights. Its results "
            "describe the rows as they are, not the population that they were weighted to.",
            columns=[name],
        )
        return None
    column = draft.columns[name]
    if not column.is_numeric:
        suitability.refuse_strays(column, "numeric", draft.rows)
    suitability.require_decimal(column)
    if not column.is_numeric or column.ends[0] < 0:
        raise UserError(
            f"Column '{name}' cannot be weights, which are numbers of 0 or more.",
            code="bad_weights",
            columns=[name],
        )
    draft.exclude(~(column.values > 0), f"a weight of 0 or none in '{name}'")
    if asked.weights is None:
        draft.flag(
            "weights_found",
            f"The file is weighted by '{name}', which was used as sampling weights. For an "
            "unweighted analysis, add ",
            Setting("weights", "none"),
            ". If each weight is a number of identical cases, use ",
            Setting("counts", name),
            ".",
            columns=[name],
        )
    return name


def _guess_counts(draft: Draft, asked: Request, options: Options) -> str | None:
    """The one column of amounts in a table that has each combination of categories once."""
    columns = [c for name, c in draft.columns.items() if name not in draft.joined]
    if not 3 <= len(columns) <= WIDEST_COUNTS:
        return None
    columns = [c for c in columns if not c.role and not c.is_constant]
    columns = [c for c in columns if not (roles.role(c, True) and c.is_distinct)]
    named = [c for c in columns if _names_counts(c.name, COUNTS)]
    amounts = named or [c for c in columns if c.is_numeric and not c.answers]
    if len(amounts) != 1 or not _holds_counts(counts := amounts[0]):
        return None
    sure = _names_counts(counts.name, SURE_COUNTS)
    in_use = {asked.response, asked.weights, asked.id, *asked.named, *asked.supplementary}
    factors = [column for column in columns if column is not counts]
    if counts.name in in_use or len(factors) < 2 or not all(map(_holds_categories, factors)):
        return None
    combinations = pd.DataFrame({column.name: column.values for column in factors})
    crossed = np.prod([float(len(column.tally)) for column in factors]) <= 2 * len(draft.rows)
    worded = all(column.answers or not column.is_numeric for column in factors)
    if combinations.duplicated().any() or not (crossed or (sure and worded)):
        return None
    return counts.name if named or options.kind == "categorical" or asked.response else None


def _names_counts(name: str, words: set[str]) -> bool:
    return name.strip(" _.").casefold() in words


def _counts(column: Column) -> np.ndarray:
    """The whole numbers of 0 or more in a column, with NaN for any other cell."""
    numbers = column.values if column.is_numeric else values.numbers_among(column)
    return np.where((numbers >= 0) & (numbers % 1 == 0), numbers, np.nan)


def _holds_counts(column: Column) -> bool:
    return column.is_whole and not column.gaps and column.ends[0] >= 0 < column.ends[1]


def _holds_categories(column: Column) -> bool:
    if column.is_numeric and not column.is_labelled:
        return column.has_few_values
    return len(column.tally) < len(column.values)
