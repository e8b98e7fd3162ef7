"""Which columns a method can use: as numbers, as categories, or not at all."""

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.reading import numerals
from manyvars.reading.column import FEW_VALUES, Column
from manyvars.reading.limits import MAX_CATEGORIES
from manyvars.reading.options import Kind
from manyvars.reading.spelling import DATE, DATES, NO_VALUE, NUMBER, is_unanswered, matching, quoted

USUAL_CATEGORIES = 50  # a column with more is used only if it is named
LARGEST_CODE = 9_999  # larger numbers are amounts, however few they are
DATE_TRIAL = 300  # different values, which show whether a column holds dates

EMPTY, CONSTANT = "empty", "constant"
TEXT, CONTINUOUS = "categories, not numbers", "continuous, not categories"
FREE_TEXT, SPARSE_TEXT = "free text or names", "text, and mostly empty"
OTHER_METHODS = " For categories, use the method 'mca'; to cluster mixed columns, 'hclust'."
_AS_GROUPS = (" or name it in ", Setting("categorical"), " if each value is a group.")
CURES: dict[str, tuple[Part, ...]] = {
    EMPTY: ("is empty. {drop}.",),
    CONSTANT: ("is constant: it has only one value. {drop}.",),
    DATES: ("holds dates or times. {drop}, or turn it into a number, such as an age in days.",),
    TEXT: (
        "holds categories ({values}), and this analysis needs numbers. {drop}, code it as "
        "numbers, or give the order of its answers, as in ",
        Setting("order", "Low<Middle<High"),
        ".",
    ),
    CONTINUOUS: (
        "is continuous ({count:,} different values), and this analysis needs categories. "
        "{drop}, cut it into groups,",
        *_AS_GROUPS,
    ),
    FREE_TEXT: (
        "holds free text or names ({values}). {drop}, give it as ",
        Setting("id"),
        ",",
        *_AS_GROUPS,
    ),
}


def require(column: Column, kind: Kind, declared: bool, rows: np.ndarray, alone: bool) -> None:
    """Refuse a column that the user named, if the method cannot use it.

    `rows` numbers the rows. `alone` is true of a response, which cannot just be left out.
    """
    if found := problem(column, kind, declared, rows):
        drop = "Choose another column" if alone else "Leave it out"
        words = {
            "values": quoted(column.tally.index[:4], 3),
            "count": len(column.tally),
            "drop": drop,
        }
        cure = (part.format(**words) if isinstance(part, str) else part for part in CURES[found])
        other = _method_for(column, found) if alone else OTHER_METHODS * (found == TEXT)
        raise UserError(
            f"Column '{column.name}' ", *cure, other, code="unsuitable", columns=[column.name]
        )


def reason_to_leave_out(
    column: Column, kind: Kind, declared: bool, rows: np.ndarray, others: list[Column]
) -> str | None:
    """Say why a variable that the user did not name is left out, or give None if it suits."""
    if not column.is_numeric and len(column.values) > column.gaps > len(column.values) / 2:
        return SPARSE_TEXT
    if found := problem(column, kind, declared, rows):
        return found
    if not column.is_numeric:
        if column.is_distinct and len(column.tally) > 2:
            return FREE_TEXT
        many = len(column.tally) > USUAL_CATEGORIES
        return f"more than {USUAL_CATEGORIES} categories" if many else None
    if kind == "categorical" and not (declared or column.answers) and column.ends[1] > LARGEST_CODE:
        return "amounts, not categories"
    if kind == "numeric" and column.is_labelled and not _is_rating(column, others):
        return "labelled categories, not numbers"
    return None


def problem(column: Column, kind: Kind, declared: bool, rows: np.ndarray) -> str | None:
    """Why a method cannot use this column. What only the user can settle is refused."""
    if column.is_constant:
        return EMPTY if column.gaps == len(column.values) else CONSTANT
    if declared:
        return TEXT if kind == "numeric" else None
    if column.role == DATES or (not column.is_numeric and _holds_dates(column)):
        return DATES
    if column.is_numeric:
        require_decimal(column)
        if kind != "numeric" and column.is_labelled and not column.scores:
            return FREE_TEXT if _are_names(column) else None
        return CONTINUOUS if kind == "categorical" and not column.has_few_values else None
    if not column.answers:
        refuse_strays(column, kind, rows)
    if _are_names(column):
        return FREE_TEXT
    return TEXT if kind == "numeric" else None


def require_decimal(column: Column) -> None:
    """Refuse numbers such as 1,234 if nothing shows which mark sets off decimals."""
    if column.decimal is None:
        raise UserError(
            f"Column '{column.name}' has numbers with one mark and three digits after it, which "
            "may be decimals or thousands. Name the decimal mark: ",
            Setting("decimal", "point"),
            " or ",
            Setting("decimal", "comma"),
            ".",
            code="decimal_unclear",
            columns=[column.name],
        )


def refuse_strays(column: Column, kind: Kind, rows: np.ndarray) -> None:
    """Refuse numbers with a few words among them: only the user knows what the words mean."""
    if not matching(column.tally.index, NUMBER).any():
        return
    counts = column.tally[~column.tally.index.str.lower().isin(NO_VALUE)]
    numeric = matching(counts.index, NUMBER)
    numbers, words = counts[numeric], counts[~numeric]
    if numbers.empty or (numbers.sum() < words.sum() and len(numbers) <= len(words) + 1):
        return
    if len(words) > USUAL_CATEGORIES and 5 * words.sum() > counts.sum():
        return  # codes, such as ticket numbers, of which some have letters
    few = len(counts) <= FEW_VALUES and numbers.index.str.isdecimal().all()
    if kind == "categorical" and few and not any(map(is_unanswered, column.tally.index)):
        return  # such as 0, 1, 2 and "3+": categories either way, and flagged as such
    if words.empty:
        _refuse_mixed(column, numbers.index, rows)
    header: list[Part] = [" If the names are in another row, give ", Setting("header_row"), "."]
    at_top = bool(column.values[0] == words.index[0])
    cure: list[Part] = [" If the values are groups, name it in ", Setting("categorical"), "."]
    raise UserError(
        f"Column '{column.name}' holds numbers, but also {quoted(words.index, 5)} "
        f"{_see(column, words.index[0], rows)}. Correct such cells, leave the column out, or mark "
        "them as missing: ",
        Setting("missing", f"{column.name}={words.index[0][:80]}"),
        ". If the row is not data, use ",
        Setting("drop_rows"),
        ".",
        *cure * (kind != "numeric"),
        *header * at_top,
        code="stray_cell",
        columns=[column.name],
    )


def _refuse_mixed(column: Column, numbers: pd.Index, rows: np.ndarray) -> None:
    mark = column.decimal or "."
    if odd := [number for number in numbers if not numerals.fits[mark](number)]:
        cure: list[Part] = [Setting("missing", f"{column.name}={odd[0]}")]
        other = numerals.fits["," if mark == "." else "."]
        if len(odd) >= min(numerals.LEAST_CELLS, len(numbers) / 2) and all(map(other, numbers)):
            cure += [
                ". If the mark is wrong, use ",
                Setting("decimal", "comma" if mark == "." else "point"),
            ]
        raise UserError(
            f"Column '{column.name}' mixes ways of writing numbers: with a decimal "
            f"{numerals.MARKS[mark]}, {quoted(odd, 3)} cannot be read "
            f"{_see(column, odd[0], rows)}. Correct such cells, or mark them as missing: ",
            *cure,
            ".",
            code="stray_cell",
            columns=[column.name],
        )
    shapes = numbers.str.replace(r"[-+\d]", "", regex=True)
    raise UserError(
        f"Column '{column.name}' mixes ways of writing numbers, as in "
        f"{quoted(numbers[~shapes.duplicated()], 4)}. Write them all in one way.",
        code="stray_cell",
        columns=[column.name],
    )


def _method_for(response: Column, found: str) -> str:
    """Name the method that does suit a response."""
    if found == CONTINUOUS:
        counts = response.is_whole and response.ends[0] >= 0
        poisson = "; for counts, Poisson regression is in statsmodels" * counts
        return f" To explain a measurement, use the method 'regression'{poisson}."
    if found == TEXT and len(response.tally) == 2:
        return " To explain a response with two values, use the method 'logistic'."
    return (found == TEXT) * (
        " To explain several classes, use the method 'discriminant' or 'knn'; for ordered grades, "
        "ordinal logistic regression is in statsmodels."
    )


def _see(column: Column, word: str, rows: np.ndarray) -> str:
    return f"(see data row {rows[np.argmax(column.values == word)]:,})"


def _holds_dates(column: Column) -> bool:
    counts = column.tally if len(column.tally) <= DATE_TRIAL else column.tally.iloc[:DATE_TRIAL]
    rows = counts.to_numpy()
    return bool(2 * rows[matching(counts.index, DATE)].sum() > rows.sum())


def _are_names(column: Column) -> bool:
    return len(column.tally) > min(max(len(column.present) / 2, 4), MAX_CATEGORIES)


def _is_rating(column: Column, others: list[Column]) -> bool:
    """Whether labelled codes are a rating scale: declared so, or shared with another column."""
    return column.ordinal or any(
        other.answers == column.answers or other.ends == column.ends
        for other in others
        if other is not column and other.is_numeric and not other.role
    )
