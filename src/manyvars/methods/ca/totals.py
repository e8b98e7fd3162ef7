"""The rows of a published table that count other rows' cases again."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.methods._correspondence import TOTAL, ZERO

_ROUNDED = 0.01  # how far a labelled total may miss the sum of its parts, relatively
_LONG_ODDS = 1000  # against a row's being that sum by chance, for a total with another label
_MOST_LEVELS = 6  # of subtotals within subtotals


def find(counts: pd.DataFrame, kept: np.ndarray | None = None) -> np.ndarray:
    """Mark the totals and subtotals; with `kept`, only those kept beside a part of theirs."""
    values, kept = counts.to_numpy(float), np.ones(len(counts), bool) if kept is None else kept
    keys, counted, again = _keys(values), kept.copy(), np.zeros(len(counts), bool)
    rows = np.flatnonzero(keys > 0)
    for _ in range(_MOST_LEVELS):
        if len(rows) < 3 or not (found := dict(_totals(values, keys, counts.index, rows))):
            break
        for total, parts in found.items():
            again[total] = kept[total] and counted[parts].any()
            counted[parts] |= kept[total]
        rows = np.setdiff1d(rows, list(found))
    return again


def times_counted(values: np.ndarray) -> int:
    """How many breakdowns of the same cases the rows hold, such as by sex and then by age."""
    ends = _keys(values).cumsum()
    times = ends[-1] / ends
    for last in np.flatnonzero(np.isclose(times, times.round(), ZERO, 0))[:-1]:
        first = values[: last + 1].sum(axis=0)
        is_repeated = np.allclose(first * times[last].round(), values.sum(axis=0), ZERO)
        if last and is_repeated and _beats_chance(first, len(values) / 3):
            return int(times[last].round())
    return 1


def _totals(
    values: np.ndarray, keys: np.ndarray, labels: pd.Index, rows: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Each of `rows` that is the sum of all the others or of a run of them, with those parts."""
    largest = rows[keys[rows].argmax()]
    if np.isclose(2 * keys[largest], keys[rows].sum(), _ROUNDED):
        own, others = values[largest], rows[rows != largest]
        is_named = _is_labelled(labels[[largest]])[0]
        if _is_sum(own, values[others], is_named) and (is_named or _beats_chance(own, 1)):
            yield largest, others
            return
    for way in (rows, rows[::-1]):
        places, starts, ends, is_exact = _runs(keys[way])
        labelled = _is_labelled(labels[way[places]])
        is_exact[is_exact] = _beats_chance(values[way[places[is_exact]]], len(rows) / 3)
        sums = []
        for i in np.flatnonzero(labelled | is_exact):
            total, parts = way[places[i]], way[starts[i] : ends[i]]
            if _is_sum(values[total], values[parts], labelled[i]):
                sums.append((total, parts))
        # A repeated row is a subtotal of one part only where most such sums have more parts.
        longer = [(total, parts) for total, parts in sums if len(parts) > 1]
        yield from sums if 2 * len(longer) > len(sums) else longer


def _is_sum(total: np.ndarray, parts: np.ndarray, is_labelled: bool) -> bool:
    return np.allclose(total, parts.sum(axis=0), _ROUNDED if is_labelled else ZERO)


def _runs(keys: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows that are about the sum of a run, which starts at the top or just below them.

    For each: its place, the run's start and end, and whether the keys add up exactly.
    """
    edges, places = np.r_[0, keys.cumsum()], np.tile(np.arange(len(keys)), 2)
    starts = np.r_[np.zeros(len(keys), int), 1 : len(keys) + 1]
    wanted = edges[starts] + keys[places]
    ends = np.searchsorted((edges[1:] + edges[:-1]) / 2, wanted)  # the nearest edge
    miss = np.abs(edges[ends] - wanted)
    apart = np.where(starts > 0, ends > starts, (ends > 1) & (ends <= places))
    near = apart & (miss <= _ROUNDED * keys[places])
    return places[near], starts[near], ends[near], miss[near] <= ZERO * edges[-1]


def _keys(values: np.ndarray) -> np.ndarray:
    """One number for each row, which adds up as the rows do, and which two seldom share."""
    return values @ np.sqrt(np.linspace(2, 3, values.shape[1]))


def _is_labelled(labels: pd.Index) -> np.ndarray:
    return np.array([bool(TOTAL.search(str(label))) for label in labels.tolist()], bool)


def _beats_chance(counts: np.ndarray, tried: float) -> np.ndarray:
    """Two counts of about k are equal by chance less than once in √k times."""
    return np.log1p(counts).sum(axis=-1) / 2 > np.log(_LONG_ODDS * tried)
