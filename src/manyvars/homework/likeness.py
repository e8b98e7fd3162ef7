"""Wrong answers that would have been right for another student's data."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from manyvars.homework.course import Question

# Each matching digit after the first makes chance about ten times less likely. With five, a class
# of 200 gives a false match for fewer than one in a hundred of those who get everything wrong.
ENOUGH_DIGITS = 5
_MOST_DIGITS = 6  # later ones differ between libraries


@dataclass(frozen=True)
class Likeness:
    """The answers of `id` to these `questions` are those of the paper of `other`."""

    id: str
    other: str
    questions: list[int]


def find(wrong: dict[tuple[str, int], dict], keys: dict[str, list[Question]]) -> Iterator[Likeness]:
    """Compare each `wrong` answer, by student and question, with every student's right one."""
    # By the question and its number of values, and then by student.
    right: dict[tuple[int, int], dict[str, list[float]]] = defaultdict(dict)
    for id, questions in keys.items():
        for question in questions:
            if "key" in question and (sizes := _magnitudes(question["key"]["answer"])):
                right[question["number"], len(sizes)][id] = sizes
    tables = {shape: np.array(list(sizes.values())) for shape, sizes in right.items()}

    evidence: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for (id, number), answer in wrong.items():
        given = np.array(_magnitudes(answer))
        if (shape := (number, len(given))) not in tables:
            continue
        digits = np.array([min(_digits(value), _MOST_DIGITS) for value in given.tolist()])
        step = 10 ** (np.floor(np.log10(given)) + 1 - digits)  # a unit in the last digit given
        matches = (np.abs(tables[shape] - given) <= 0.51 * step).all(axis=1)
        for other in np.array(list(right[shape]))[matches]:
            evidence[id, str(other)][number] = int((digits - 1).sum())
    for (id, other), weights in evidence.items():
        if other != id and sum(weights.values()) >= ENOUGH_DIGITS:
            yield Likeness(id, other, sorted(weights))


def _digits(value: float) -> int:
    """How many significant digits it was written with."""
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def _magnitudes(answer: dict) -> list[float]:
    """An answer's numbers, without their signs or order. Counts and zeros say too little."""
    values = (value for row in answer["values"] for value in row)
    return sorted(abs(value) for value in values if isinstance(value, float) and value)
