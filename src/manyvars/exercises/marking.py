"""Mark an answer as a fair teacher would, and say what is wrong with it."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from manyvars.exercises.matching import Encoded, aligned, equivalent, is_numeric, table
from manyvars.exercises.values import encode, form, wrong_form

_NEAR = 0.05  # the relative error of an answer that is called close
_REREAD = "Reread the question and any hint, and check that you used the settings that it states."


@dataclass(frozen=True)
class Mark:
    """Whether an answer is right, a known slip or wrong. The advice never holds the answer."""

    kind: Literal["right", "slip", "wrong"]
    advice: str = ""


def key(answer: Any, slips: Any = None, ignore: str = "", also: Any = ()) -> dict[str, Any]:
    """What is stored of a solution: its `answer`, known `slips`, and what is right `also`."""
    entry = {
        "answer": encode(answer),
        "slips": [[advice, encode(value)] for advice, value in (slips or {}).items()],
        "ignore": ignore,
    }
    return entry | ({"also": [encode(value) for value in also]} if len(also) else {})


def mark(given: Encoded, expected: dict[str, Any]) -> Mark:
    """Mark an encoded answer against a `key`."""
    right, ignore = expected["answer"], expected["ignore"]
    candidates = [(Mark("right"), one) for one in (right, *expected.get("also", ()))]
    # A slip is often written without the labels that the answer has.
    labels = {name: right[name] for name in ("rows", "columns") if name in right}
    for advice, slip in expected["slips"]:
        alike = form(slip)["shape"] == form(right)["shape"]
        candidates.append((Mark("slip", advice), labels | slip if alike else slip))
    for found, value in candidates:  # a slip made exactly is no rounding of the answer
        if given["values"] == value["values"] and "rows" not in given:
            return found
    # Labels that cannot be told from ours may stand in any order, but only as a last resort.
    for any_order in (False, True):
        for found, value in candidates:
            if equivalent(given, value, ignore, any_order):
                return found
    return Mark("wrong", wrong_form(given, form(right)) or _general_advice(given, right, ignore))


def is_right(given: Encoded, expected: dict[str, Any]) -> bool:
    """Whether an answer would be marked right. This is quicker than finding what is wrong."""
    answers = (expected["answer"], *expected.get("also", ()))
    return any(equivalent(given, answer, expected["ignore"]) for answer in answers)


def verdict(answer: object, expected: dict[str, Any]) -> str:
    """The sentence that a student sees."""
    found = mark(encode(answer), expected)
    if found.kind == "right":
        return "**Right.** Compare your way with the solution's."
    return f"**Not yet.** {found.advice or _REREAD}"


def _general_advice(given: Encoded, right: Encoded, ignore: str) -> str:
    ours, theirs = aligned(given, right), table(right)
    if ours.shape == theirs.shape and is_numeric(ours) and is_numeric(theirs):
        ours, theirs = ours.astype(float), theirs.astype(float)
        for factor, advice in [
            (0.01, "This is 100 times too large. It is not asked for as a percentage."),
            (100, "This is 100 times too small. Check the unit."),
            (-1, "The size is right, and the sign is not. Which way round is the comparison?"),
        ]:
            if equivalent(encode(ours * factor), right, ignore):
                return advice
        if ours.any() and any(np.array_equal(ours, theirs.round(d)) for d in range(-8, 8)):
            return "This is rounded too far to tell. Give three significant digits."
        if np.allclose(ours, theirs, _NEAR):
            return "You are close. Check the settings, and round only at the end."
    return ""
