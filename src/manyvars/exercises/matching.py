"""Decide whether two encoded answers say the same thing."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

Encoded = dict[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_QUALIFIER = re.compile(r"__|\s*[=:]\s*|\[t\.|\]$")  # as in Tea__black, Tea: black or Tea[T.black]
_TOLERANCE = 1e-3
_ZERO = 1e-6  # relative to the largest value
_DIGITS = np.array([[2], [3], [4]])  # to which a value may be rounded; more are within tolerance
_LISTED = 3  # a longer answer is a table, in which a small entry may be rounded to zero


def equivalent(given: Encoded, right: Encoded, ignore: str = "", any_order: bool = False) -> bool:
    """Compare two answers.

    `ignore` may name "signs", "order" and "labels" as arbitrary. With "share" the right answer is
    a share and a percentage will do; with "percent" it is the other way round. With `any_order`,
    values under labels of the student's own may stand in another order.
    """
    ours, theirs = aligned(given, right), table(right)
    if theirs.size == 1 and not is_numeric(theirs) and ours.size == 2:  # ("Tea", "black")
        ours = np.array([["__".join(map(str, ours.flat))]], object)
    if ours.shape != theirs.shape:
        return False
    if "labels" in ignore:  # the same groups, under other names
        return bool((pd.factorize(ours.ravel())[0] == pd.factorize(theirs.ravel())[0]).all())
    one_list = theirs.shape[1] == 1
    own_labels = any_order and has_labels(given) and _places(given, right, "rows") is None
    if right.get("unordered") or (one_list and ("order" in ignore or own_labels)):
        ours, theirs = (np.array(sorted(one, key=_rank), object) for one in (ours, theirs))
    counts, words = _are(theirs, int), _are(theirs, str)
    if not (all(map(_same_name, ours[words], theirs[words])) and is_numeric(ours[~words])):
        return False
    ours, theirs = (np.where(words, 0, one).astype(float) for one in (ours, theirs))
    if "order" in ignore and not one_list:
        gaps = np.abs(np.abs(theirs)[:, :, None] - np.abs(ours)[:, None, :]).sum(axis=0)
        ours = ours[:, linear_sum_assignment(gaps)[1]]
    if "signs" in ignore:
        ours = ours * np.where((ours * theirs).sum(axis=0) < 0, -1, 1)
    units = [theirs]
    if "share" in ignore:
        units.append(np.where(~counts & (np.abs(theirs) <= 1), 100 * theirs, theirs))
    if "percent" in ignore:
        units.append(np.where(counts, theirs, theirs / 100))
    exact = (ours[counts] == theirs[counts]).all()
    return bool(exact) and any(_close(ours[~counts], one[~counts]) for one in units)


def table(answer: Encoded) -> np.ndarray:
    """The values, with words in lower case and "yes" as True."""

    def plain(value: object) -> object:
        if not isinstance(value, str):
            return value
        word = value.strip().casefold()
        return _WORDS.get(word, word)

    return np.array([[plain(value) for value in row] for row in answer["values"]], object, ndmin=2)


def aligned(given: Encoded, right: Encoded) -> np.ndarray:
    """The given values, turned and sorted to match the right answer's labels where they can."""
    values, shape = table(given), table(right).shape
    if values.shape != shape and values.T.shape == shape:
        values, given = values.T, {"rows": given.get("columns"), "columns": given.get("rows")}
    for axis, name in enumerate(("rows", "columns")):
        if (places := _places(given, right, name)) is not None:
            values = values.take(places, axis)
    return values


def is_numeric(values: np.ndarray) -> bool:
    return not any(isinstance(value, str) for value in values.flat)


def has_labels(answer: Encoded) -> bool:
    """Whether its rows have names, and are not just counted from 0."""
    rows = answer.get("rows") or []
    return rows != [str(number) for number in range(len(rows))]


def _are(values: np.ndarray, kind: type) -> np.ndarray:
    return np.array([isinstance(value, kind) for value in values.flat], bool).reshape(values.shape)


def _places(given: Encoded, right: Encoded, axis: str) -> list[int] | None:
    """Where each of the right answer's labels stands among the given ones, if that is plain."""
    ours, theirs = (
        [frozenset(re.findall(r"[^\W\d_]+|\d+", label.casefold())) for label in one.get(axis) or ()]
        for one in (given, right)
    )
    if not ours or len(ours) != len(theirs):
        return None
    # Labels match by the words that they share, such as "LDA" and "error of lda".
    likeness = np.array([[len(a & b) / (len(a | b) or 1) for b in ours] for a in theirs])
    places = likeness.argmax(axis=1)
    is_plain = (
        (likeness == likeness.max(axis=1, keepdims=True)).sum() == len(set(places)) == len(ours)
    )
    return places.tolist() if is_plain else None


def _rank(row: np.ndarray) -> tuple:
    return (True, _parts(row[0])[-1]) if isinstance(row[0], str) else (False, row[0])


def _parts(name: str) -> list[str]:
    return [
        " ".join(re.findall(r"[^\W_]+|[<>+%]", part)) for part in _QUALIFIER.split(name) if part
    ] or [""]


def _same_name(ours: object, theirs: str) -> bool:
    """Whether it is the name, with any punctuation, and with or without its variable's name."""
    given, right = _parts(str(ours)), _parts(theirs)
    return " ".join(given) in (" ".join(right), right[-1])


def _close(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether each value is within 0.1%, or is rightly rounded to two or more significant digits.

    Two or more decimals will also do, if they leave two digits in the largest value.
    """
    size = np.abs(theirs).max(initial=0)
    if size < 1e-12:
        return bool((np.abs(ours) < 1e-9).all())
    good = np.abs(ours - theirs) <= _TOLERANCE * np.abs(theirs) + _ZERO * size
    powers = np.floor(np.log10(np.maximum(np.abs(theirs), _ZERO * size)))
    good |= _is_rounded(ours, theirs, 10 ** (powers + 1 - _DIGITS))
    decimals = max(2, 1 - powers.max()) + np.arange(6)[:, None]
    good |= _is_rounded(ours, theirs, 10.0**-decimals) & ((ours != 0) | (ours.size > _LISTED))
    return bool(good.all())


def _is_rounded(ours: np.ndarray, theirs: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Whether each value is the right one, rounded to the step in any row of `steps`."""
    is_multiple = np.abs(ours / steps - (ours / steps).round()) < 1e-6
    return (is_multiple & (np.abs(ours - theirs) <= 0.505 * steps)).any(axis=0)
