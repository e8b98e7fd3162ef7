"""Phrases that the sections of every report use. All give Markdown."""

import re
from collections.abc import Iterable

from manyvars.documents.numbers import number
from manyvars.prose import listing, literal, p_value

__all__ = ["count", "f_test", "listing", "literal", "names", "number", "p_value"]

_PHRASE = re.compile(r", | and |\w{2}[.?!]$|^(\S+ ){3}")  # it would blur a list's items


def names(items: Iterable[object], most: int = 12) -> str:
    """List a user's names in a sentence, escaped: "a, b and c", or "a, b and 9 more"."""
    items = list(items)
    if len(items) > most + 1:
        return listing([*map(_name, items[:most]), f"{len(items) - most:,} more"])
    return listing(map(_name, items))


def _name(item: object) -> str:
    """A label that is a phrase or a sentence goes in quotation marks."""
    text = str(item)
    if " " in text and _PHRASE.search(text):
        return f"“{literal(text.removesuffix('.'))}”"
    return literal(text)


def count(how_many: int, thing: str, things: str = "") -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{how_many:,} {thing if how_many == 1 else things or thing + 's'}"


def f_test(f: float, df: float, df_error: float, p: float) -> str:
    """Write "F(2, 17.5) = 3.10, p = 0.070"."""
    both = ", ".join(f"{one:.{int(one < 100)}f}".removesuffix(".0") for one in (df, df_error))
    return f"*F*({both}) = {number(f, 2)}, {p_value(p)}"
