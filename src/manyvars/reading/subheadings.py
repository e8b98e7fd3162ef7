"""A row of words below another: units or wording, the real names below a title, or a case.

Each needs a sign of its own, since a wrong guess would lose a row or show a person's name.
"""

import re

from manyvars.reading import layout, nouns, people
from manyvars.reading.shape import Row, Shape
from manyvars.reading.spelling import RULE, is_date

FEWEST_CATEGORICAL = 3  # columns, in all of which a case would hardly be alone in its answer
WORDS_IN_WORDING = 3
_UNITS = (
    r"[(\[<].*[)\]>]",  # anything in brackets
    r"\S*([/%‰°º$€£¥²³^]|[a-z]-[123]$)\S*( ?\S+)?",  # compound units, as in mg/l
    r"\d+ ?(-|–|to|=) ?\S.*",  # a range or a coding, as in 1 = yes
    r"[kmcdnµμuhg]?([gmlsvwja]|m[23]|hz|pa|mol|cal|bar|wh|eq)|mmhg|[br]pm|pp[mbt]|iu|ha|psu|ntu|db",
    r"[thdycfn]|hrs?|yrs?|oz|lbs?|ft|in|mi|mph|usd|eur|gbp|deg\w*( [cf])?|pct|utc|ts|rn|smp|avg",
    r"(sec|second|min|minute|hour|day|week|month|year|point|unit|count|euro|dollar|pound|mile)s?",
    r"((kilo|centi|milli)?(gram|metre|meter|litre|liter)|tonne|volt|knot|thousand|million)s?",
    r"inches|feet|celsius|kelvin|percent|ratio",
    r"number|numeric|int|integer|float|double|real|continuous|discrete|ordinal",  # types
)
UNIT = re.compile(rf"(in )?({'|'.join(_UNITS)})\.?", re.IGNORECASE)
CODE = re.compile(r"[A-Za-z]+[_.]?\d\w*|\w+_\w+")  # as in Q1_2 or body_mass
# What columns are often called, and people and their answers are not.
USUAL_NAMES = nouns.IDS | nouns.UNITS | nouns.STEPS | {"sex", "gender", "group", "date", "country"}
USUAL_NAMES |= {"weight", "height", "mass", "length", "income", "treatment", "species", "region"}
USUAL_NAMES |= {"timestamp", "record", "full", "first", "last"}


def is_unlike_data(row: Row, shape: Shape) -> bool:
    """Whether a row has no number or answer in common with the data, but has words instead."""
    cells, words = row.filled(), shape.words(row)
    if shape.values(row) or shape.repeats(row) or row.has_address():
        return False
    answers = shape.categorical & cells.keys()
    if len(answers) >= FEWEST_CATEGORICAL or 1 < len(answers) == len(shape.used):
        return True
    same_answer = len(set(words)) == 1 and len(cells) > len(words)  # a name, and "ill" twice
    return len(words) >= min(2, len(cells)) and (not same_answer or are_units(row, shape))


def are_units(row: Row, shape: Shape) -> bool:
    """Whether most of what a row has above the numbers are units."""
    return _mostly([bool(UNIT.fullmatch(word)) for word in shape.words(row)])


def describes(row: Row, above: Row, shape: Shape) -> bool:
    """Whether a row holds a rule, units, wording or further headings for the row above it."""
    if not "".join(row.filled().values()).strip(RULE):
        return True
    if not is_unlike_data(row, shape) or shape.is_labelled(row):
        return False
    return are_units(row, shape) or _continues(row, above, shape) or _spells_out(row, above, shape)


def is_under_title(row: Row, above: Row, shape: Shape) -> bool:
    """Whether a row holds the column names, and the row above it is a title after all."""
    plainer = _usual_names(row) > _usual_names(above) and not _are_codes(above)
    return could_be_names(row, shape) and (plainer or _is_signed(above))


def could_be_names(row: Row, shape: Shape) -> bool:
    """Whether a row has a different word for each column, and no person's name."""
    cells = row.filled()
    complete = shape.used - {min(shape.used)} <= cells.keys()
    distinct = len(set(cells.values())) == len(cells) > 1
    return complete and distinct and is_unlike_data(row, shape) and not _is_signed(row)


def _is_signed(row: Row) -> bool:
    """Whether a row says by whom or when a table was made, as only a title does."""
    cells = row.filled().values()
    signs = sum(bool(is_date(c) or (" " in c and people.is_name(c))) for c in cells)
    return 0 < signs < len(cells) - 1 or (signs > 0 and bool(layout.TITLE.match(row.cells[0])))


def _continues(row: Row, above: Row, shape: Shape) -> bool:
    """Whether a row completes the one above, repeats a name of it, or names no case."""
    own, upper = ({i: cell.casefold() for i, cell in r.filled().items()} for r in (row, above))
    lacking = own.keys() - upper.keys() - {min(shape.used)}
    if lacking or len(set(upper.values())) < len(upper) or own.items() & upper.items():
        return True
    worded, phrases = shape.used - shape.numeric, any(" " in cell for cell in upper.values())
    above_labels = bool(worded) and not phrases  # a title is seldom without a phrase
    return worded.isdisjoint(own) and (above_labels or not could_be_names(row, shape))


def _spells_out(row: Row, above: Row, shape: Shape) -> bool:
    """Whether one of two rows has codes or short names, and the other their wording."""
    if shape.is_labelled(row, fewest_signs=1) and not _usual_names(row):
        return False
    own, upper = (list(each.filled().values()) for each in (row, above))
    if _are_codes(above) or (_are_codes(row) and _mostly([c.endswith("?") for c in upper])):
        return True
    wording = _mostly(["?" in cell or len(cell.split()) >= WORDS_IN_WORDING for cell in own])
    return wording and not any(" " in cell for cell in upper)


def _are_codes(row: Row) -> bool:
    return _mostly([bool(CODE.fullmatch(cell)) for cell in row.filled().values()])


def _usual_names(row: Row) -> int:
    named = (set(nouns.words(cell)) for cell in row.filled().values() if not UNIT.fullmatch(cell))
    return sum(bool(words) and words <= USUAL_NAMES for words in named)


def _mostly(tests: list[bool]) -> bool:
    return 2 * sum(tests) > len(tests)
