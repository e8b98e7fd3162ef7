"""Changes of scale: reversed items, logarithms, and the means of items."""

from dataclasses import replace

import numpy as np

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.reading import suitability
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.request import Request

LEAST_ANSWERED = 0.8  # of a scale's items, for a row to have a score
Ends = tuple[float, float]


def find_ends(draft: Draft, asked: Request) -> dict[str, Ends]:
    """The ends of the scale on which each reversed item is turned.

    They are those of the wording for scored answers, and otherwise the lowest and highest answers
    to the item, or to all items of its scale.
    """
    for name in dict.fromkeys([*asked.items, *asked.reverse]):
        column = draft.columns.get(name)
        if column is None or (name not in asked.items and not column.is_numeric):
            raise UserError(
                f"Column '{name}' is not a numeric item, so ",
                Setting("reverse"),
                " cannot turn it.",
            )
        if not column.is_numeric or not column.is_constant:
            suitability.require(column, "numeric", False, draft.rows, alone=False)
    ends = {}
    for name in asked.reverse:
        fellows = [item for items in asked.scales.values() if name in items for item in items]
        spans = [_span(draft.columns[item]) for item in fellows or [name]]
        ends[name] = _shared(_span(draft.columns[name]), spans)
    return ends


def turned(column: Column, ends: Ends | None) -> Column:
    """Turn an item round, if it has the ends of a scale to be turned on."""
    if ends is None:
        return column
    answers = {sum(ends) - code: label for code, label in column.answers.items()}
    return replace(column, values=sum(ends) - column.values, answers=answers)


def logged(column: Column, rows: np.ndarray, are_new: bool = False) -> Column:
    """Take natural logarithms. `rows` numbers the rows, for a refusal."""
    if column.ends[0] <= 0:
        unfit = column.values <= 0
        cure: list[Part] = ["If they stand for no value, mark them with ", Setting("missing")]
        cure += [". If they are real, as zeros among counts are, a logarithm does not suit: "]
        cure += ["use the column as it is, or put its square root in the file."]
        raise UserError(
            Setting("log"),
            f" needs numbers above 0, but '{column.name}' has {unfit.sum():,} of 0 or less (see "
            f"{'new' if are_new else 'data'} row {rows[unfit.argmax()]:,}). ",
            *(["Correct or remove those rows."] if are_new else cure),
            code="bad_log",
            columns=[column.name],
        )
    return replace(column, values=np.log(column.values), answers={})


def mean(items: list[np.ndarray]) -> np.ndarray:
    """Each row's mean of the items that it answers, or NaN if it answers too few."""
    table = np.array(items)
    answered = np.isfinite(table).sum(axis=0)
    enough = answered >= LEAST_ANSWERED * len(items) - 1e-9
    return np.where(enough, np.nansum(table, axis=0) / np.maximum(answered, 1), np.nan)


def add_means(draft: Draft, asked: Request, ends: dict[str, Ends]) -> None:
    """Add a column for each scale."""
    for scale, items in asked.scales.items():
        values = [turned(draft.columns[item], ends.get(item)).values for item in items]
        draft.columns[scale] = Column(scale, mean(values))


def _span(column: Column) -> Ends:
    scores = [score for score in column.scores.values() if score == score]
    return (min(scores), max(scores)) if scores else column.ends


def _shared(own: Ends, spans: list[Ends]) -> Ends:
    """Widen an item's range to its fellows' usual one, which one stray answer cannot move."""
    lows, highs = (sorted(ends) for ends in zip(*spans, strict=True))
    usual = min(1, len(spans) - 2) if len(spans) > 1 else 0
    return min(own[0], lows[usual]), max(own[1], highs[-1 - usual])
