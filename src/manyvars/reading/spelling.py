"""How numbers, dates and missing values are written in cells."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from manyvars.prose import listing

MANY_WORDS = 300
SPACES = " \u00a0\u2009\u202f"
UNITS = "$€£¥₹%"
PADDING = " \t\r\n\0\x1a\u00a0\u200b\ufeff\u3000"
RULE = "-–= "  # what a line drawn below the names is made of
DATES = "dates or times"  # as the reason for leaving a column out
# Programs write these for "no value". Among numbers they are missing; among words, answers.
NO_VALUE = frozenset(
    {"na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", ".", "..", "...", "?"}
    | {"#n/a", "#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#spill!", "#calc!"}
)
UNANSWERED = NO_VALUE | {"-", "--", "–", "—", "missing", "unknown", "refused", "no answer"}
UNANSWERED |= {"don't know", "do not know", "dont know", "dk", "not applicable", "no response"}
UNANSWERED |= {"can't say", "prefer not to say", "prefer not to answer", "refusal", "not answered"}
UNANSWERED |= {"not sure", "unsure", "no opinion", "i don't know", "does not apply", "declined"}
UNANSWERED |= {"i prefer not to say", "i prefer not to answer", "rather not say", "can't choose"}


def number_pattern(decimal: str) -> str:
    """A regular expression for a number with this decimal mark, thousands marks and unit."""
    point, comma = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:{comma}[0-9]{{2}})*{comma}|[{SPACES}'’])[0-9]{{3}}"
    grouped += f"(?:(?:{comma}|[{SPACES}'’])[0-9]{{3}})*"
    digits = f"(?:(?:{grouped}|[0-9]+)(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    sign, unit = "[-+−]?", f"[{UNITS}]"
    before = f"(?:{sign}(?:{unit}[{SPACES}]?)?|{unit}[{SPACES}]?{sign})"
    return f"{before}{digits}(?:[{SPACES}]?{unit})?"


NUMBER = re.compile(f"(?:{number_pattern('.')}|{number_pattern(',')})")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt)?(?:[-+]\d\d?:?\d*)?"
_DAY = (
    r"\d{4}[-/.] ?\d{1,2}[-/.] ?\d{1,2}|\d{1,2}[-/.] ?\d{1,2}[-/.] ?(?:\d\d){1,2}"
    rf"|\d{{1,2}}(?:st|nd|rd|th|\.)?[- ]?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?,? \d{{4}}|\d{{4}}年\d+月\d+日"
)
DATE = re.compile(rf"(?:(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:[t, ]+{_TIME}.*)?|{_TIME})", re.IGNORECASE)

is_number = NUMBER.fullmatch
is_date = DATE.fullmatch


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Whether a cell is a number or a date."""
    return bool(is_number(text) or is_date(text))


def matching(words: pd.Index, pattern: re.Pattern) -> np.ndarray:
    """Mark the words that match. Arrow is faster for many, but is slow to compile a pattern."""
    if len(words) <= MANY_WORDS:
        return np.array([bool(pattern.fullmatch(word)) for word in words.tolist()], bool)
    return words.str.fullmatch(pattern.pattern, case=not pattern.flags & re.IGNORECASE)


def as_text(value: object) -> str:
    """Write a value as a label: 2.0 as "2", and truth values as R and Excel do."""
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def spell(value: object, decimal: str | None = None) -> str:
    """Write a typed cell as text. 1.234 gets a fourth decimal, so it cannot be taken for 1234."""
    text = as_text(value)
    if not isinstance(value, float):
        return text
    text += "0" * (text[-4:-3] == ".")
    return text.replace(".", ",") if decimal == "," else text


@lru_cache(maxsize=4096)
def is_unanswered(text: str) -> bool:
    """Whether these are words for "no answer", such as "Don't know / Refused"."""
    plain = text.casefold().replace("’", "'").strip()
    return plain in UNANSWERED or all(part.strip() in UNANSWERED for part in plain.split("/"))


def tidy(text: str) -> str:
    """Compose accents, drop invisible characters, and make each run of white space one space."""
    if text.isascii() and text.isalnum():
        return text
    visible = re.sub("[\0\ufeff\u200b\u200e\u200f]", "", unicodedata.normalize("NFC", text))
    return " ".join(visible.split())


def carried(cells: Iterable[str]) -> list[str]:
    """Headings, each carried into the empty cells on its right."""
    filled: list[str] = []
    for cell in cells:
        filled.append(cell or (filled[-1] if filled else ""))
    return filled


def quoted(items: Iterable[object], most: int = 8) -> str:
    """List a user's names or values in a message, cutting long ones and long lists short."""
    texts = [as_text(item) for item in items]
    shown = [f"'{text if len(text) <= 80 else text[:77] + '...'}'" for text in texts[:most]]
    return listing(shown + [f"{len(texts) - most:,} more"] * (len(texts) > most))
