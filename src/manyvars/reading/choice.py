"""Which of the loaded columns to analyse."""

import numpy as np

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.reading import remarks, roles, suitability
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.request import Request
from manyvars.reading.source import NAMELESS

FOR_WORDS: tuple[Part, ...] = (
    " If the words are ordered answers, give their order, as in ",
    Setting("order", "Low<Middle<High"),
    f".{suitability.OTHER_METHODS}",
)
FEWEST_COMPLETE = 0.1  # of the rows; below this, mostly empty columns give way


def choose(
    draft: Draft, asked: Request, taken: set[str | None], impute: bool
) -> tuple[list[str], dict[str, str]]:
    """Give the columns that suit, and the reason why each other one is left out.

    `taken` holds the columns that were found to be counts, weights, clusters or the id.
    """
    candidates = [draft.columns[n] for n in asked.kinds if n in asked.named or n not in taken]
    scale_of = {item: scale for scale, items in asked.scales.items() for item in items}
    used, left_out = [], {}
    for column in candidates:
        name = column.name
        kind, declared = asked.kinds[name], name in asked.categorical
        if name in asked.named:
            suitability.require(column, kind, declared, draft.rows, alone=name == asked.response)
            used.append(column)
        elif name in scale_of:
            left_out[name] = f"an item of the scale '{scale_of[name]}'"
        elif column.role == NAMELESS and column.gaps == len(draft.rows):
            continue  # just a trailing separator
        elif reason := (
            column.role
            or (len(draft.rows) - column.gaps > 2 and roles.role(column, bool(asked.response)))
            or suitability.reason_to_leave_out(column, kind, declared, draft.rows, candidates)
        ):
            left_out[name] = reason
        else:
            used.append(column)
    draft.flags += remarks.on_merged(
        [c for c in candidates if left_out.get(c.name) == suitability.SPARSE_TEXT]
    )
    if not impute:
        used = _with_complete_rows(used, asked.named, left_out, draft)
    if all(column.name == asked.response for column in used):
        reasons = "; ".join(f"'{name}': {why}" for name, why in list(left_out.items())[:8])
        raise UserError(
            f"No column suits this analysis ({reasons or 'all are empty'}). Name the columns in ",
            Setting("columns"),
            ", or if they were not told apart, give ",
            Setting("separator"),
            " or ",
            Setting("header_row"),
            ".",
            *FOR_WORDS * (suitability.TEXT in left_out.values()),
            code="no_columns",
        )
    return [column.name for column in used], left_out


def complete_rows(columns: list[Column]) -> np.ndarray:
    """Mark the rows that have a value in every column."""
    complete = np.ones(len(columns[0].values), bool)
    for column in columns:
        if column.gaps:
            complete &= ~column.missing
    return complete


def gaps(columns: list[Column]) -> dict[str, int]:
    """Count the missing cells of the columns that have any."""
    return {column.name: column.gaps for column in columns if column.gaps}


def _with_complete_rows(
    used: list[Column], named: set[str], left_out: dict[str, str], draft: Draft
) -> list[Column]:
    """Leave out the columns that leave almost no row complete, or are constant in those rows."""
    rows = len(draft.rows)
    sparse = [c.name for c in used if 2 * c.gaps >= rows and c.name not in named]
    fewest = max(FEWEST_COMPLETE * rows, 2)
    if 0 < len(sparse) < len(used) - 1 and complete_rows(used).sum() < fewest:
        left_out |= dict.fromkeys(sparse, "mostly empty")
        used = [column for column in used if column.name not in left_out]
        draft.flags.append(remarks.on_sparse(sparse))
    while missing := gaps(used):
        complete = complete_rows(used)
        cure = f"Most is missing in {remarks.most_missing(missing)}. Choose other columns with "
        if complete.sum() < 2:
            few = "Only one" if complete.any() else "No"
            raise UserError(
                f"{few} row is complete. {cure}", Setting("columns"), ".", code="no_rows"
            )
        name = next((column.name for column in used if _is_constant(column, complete)), None)
        if name is None:
            break
        if name in named:
            raise UserError(
                f"Column '{name}' is constant in the complete rows. {cure}",
                Setting("columns"),
                ".",
                code="unsuitable",
                columns=[name],
            )
        left_out[name] = "constant in the complete rows"
        used = [column for column in used if column.name != name]
    return used


def _is_constant(column: Column, complete: np.ndarray) -> bool:
    values = (column.values if column.is_numeric else column.values.codes)[complete]
    return bool(values[0] == values[-1] and (values == values[0]).all())
