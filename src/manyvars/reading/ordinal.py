"""Ordered answers that are written as words, and their scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import wordings
from manyvars.reading.categories import plain
from manyvars.reading.column import Column
from manyvars.reading.draft import Draft
from manyvars.reading.request import Request
from manyvars.reading.spelling import as_text, is_unanswered, quoted

Scores = dict[str, float]  # NaN for "Don't know" and the like

MOST_ANSWERS = 25  # a column with more different words is no rating
ENOUGH_ANSWERS = 150  # if so many never use a step, it was not offered
FULL_SCALE = 4  # steps
_NUMBER, _WORDS = r"(?P<n>[-+]?\d{1,3})", r"(?P<words>[^\W\d].*?)"
NUMBERED = [
    re.compile(pattern)
    for pattern in (
        rf"{_NUMBER}(?P<words>)",
        rf"[(\[]?{_NUMBER} ?[-–—=:.)\]] ?{_WORDS}",
        rf"{_NUMBER} ?\({_WORDS}\)",
        rf"{_WORDS} ?[(\[]{_NUMBER}[)\]]",
        rf"{_WORDS} [-–—=] {_NUMBER}",
    )
]
ANCHORS = [re.compile(rf"{_NUMBER} ?{_WORDS}"), re.compile(rf"{_WORDS} ?{_NUMBER}")]


def score(draft: Draft, asked: Request) -> None:
    """Score the ordered answers, or only put them in order where categories are wanted."""
    needed = set(asked.needed)
    columns = [column for column in draft.columns.values() if column.name in needed]
    given = _given(columns, asked.orders)
    columns = [column for column in columns if not column.is_numeric]
    rest = [c for c in columns if c.name not in given and 1 < len(c.tally) <= MOST_ANSWERS]
    declared = {c.name: _in_order(c.answers) for c in columns if c.ordinal and c.name not in given}
    numbered = {c.name: s for c in rest if c.name not in declared and (s := _numbered(c))}
    worded = _worded([c for c in rest if c.name not in declared and c.name not in numbered])
    ratings = {*given, *worded, *_ratings(numbered)}
    items = set(asked.items)
    for name, scores in (declared | numbered | worded | given).items():
        column, kind = draft.columns[name], asked.kinds.get(name, "mixed")
        insists = name in items or name in asked.reverse
        if kind == "categorical" or name in asked.categorical:
            as_numbers = insists
        elif kind == "numeric":
            as_numbers = insists or name in ratings or name in declared or name in asked.named
        else:
            as_numbers = insists or name in ratings
        column = replace(column, ordinal=name in ratings or name in declared)
        draft.columns[name] = scored(column, scores) if as_numbers else _ordered(column, scores)


def for_comparing(draft: Draft, asked: Request, names: list[str]) -> dict[str, Column]:
    """These columns with their ordered answers scored, for a condition to compare."""
    if all(draft.columns[name].is_numeric for name in names):
        return draft.columns
    trial = replace(draft, columns=dict(draft.columns))
    score(trial, asked)
    return {name: trial.columns[name] for name in names}


def scored(column: Column, scores: Scores) -> Column:
    """Replace each word by its score."""
    if column.is_numeric:  # labelled codes, put in another order
        column = replace(column, values=_labels(column))
    lookup = np.array([*(scores.get(word, np.nan) for word in column.values.categories), np.nan])
    steps = sorted((score, word) for word, score in scores.items() if score == score)
    answers = {score: word for score, word in reversed(steps) if word != as_text(score)}
    return replace(
        column,
        values=lookup[column.values.codes],
        answers=dict(sorted(answers.items())),
        scores=scores,
        marks=(*column.marks, *(w for w in column.tally.index if np.isnan(scores.get(w, np.nan)))),
    )


def on_scores(columns: list[Column]) -> list[str]:
    """Show the coding of the columns that were scored."""
    where = defaultdict(list)
    for column in (column for column in columns if column.scores):
        steps = sorted(
            (n, word) for word, n in column.scores.items() if n == n and word != as_text(n)
        )
        where[", ".join(f"'{word}' = {as_text(n)}" for n, word in steps)].append(column.name)
    return [f"Answers were scored as {how}, in {quoted(names)}." for how, names in where.items()]


def _ordered(column: Column, scores: Scores) -> Column:
    values = _labels(column) if column.is_numeric else column.values
    order = sorted(
        (word for word in scores if scores[word] == scores[word]), key=scores.__getitem__
    )
    return replace(column, values=values, answers={word: word for word in order})


def _labels(column: Column) -> pd.Categorical:
    return pd.Categorical(pd.Series(column.values).map(column.answers).astype("str"))


def _in_order(words: Iterable[str]) -> Scores:
    return {word: float(i) for i, word in enumerate(words, 1)}


def _given(columns: list[Column], orders: list[tuple[str | None, list[str]]]) -> dict[str, Scores]:
    """Apply each `order` to its column, or to every column that has those answers."""
    found: dict[str, Scores] = {}
    for name, order in sorted(orders, key=lambda each: each[0] is not None):
        place = {plain(word): score for word, score in _in_order(order).items()}
        nearest: tuple[int, str, list[str]] = (0, "", [])
        fitted = False
        for column in (c for c in columns if name in (c.name, None)):
            if column.is_numeric and not column.is_labelled:
                continue
            words = [column.answers.get(value, value) for value in column.tally.index[:1000]]
            known = [word for word in words if plain(word) in place]
            strays = [word for word in words if word not in known and not is_unanswered(word)]
            if known and not strays:
                own = {word: place.get(plain(word), np.nan) for word in words}
                unused = {w: place[plain(w)] for w in order if place[plain(w)] not in own.values()}
                found[column.name], fitted = own | unused, True
            elif name or len(known) > max(len(strays), 1):
                nearest = max(nearest, (len(known) + 1, column.name, strays))
        if nearest[0] and (not fitted or len(nearest[2]) == 1 < nearest[0] - len(order) + 1):
            _, column_name, strays = nearest
            raise UserError(
                f"Column '{column_name}' has {quoted(strays, 5)}, which ",
                Setting("order"),
                " lacks. Add each answer to the order, or mark it with ",
                Setting("missing", f"{column_name}={strays[0]}" if strays else ...),
                ".",
                code="bad_order",
                columns=[column_name],
            )
        if not fitted:
            raise UserError(
                f"No column that is used has the answers {quoted(order)}. Check their spelling in ",
                Setting("order"),
                ".",
                code="bad_order",
            )
    return found


def _numbered(column: Column) -> Scores | None:
    """The scores of answers that carry their number, such as "Agree (6)" or "5 - Very much"."""
    scores: Scores = {}
    labels: dict[float, str] = {}
    anchors = []
    for word in column.words:
        found = next(filter(None, (form.fullmatch(word) for form in NUMBERED + ANCHORS)), None)
        if is_unanswered(word) or (found and found["words"] and is_unanswered(found["words"])):
            scores[word] = np.nan
            continue
        if not found:
            return None
        scores[word] = number = float(found["n"])
        anchors += [number] * (found.re in ANCHORS)
        if (label := plain(found["words"])) and labels.setdefault(number, label) != label:
            return None
    numbers = [number for number in scores.values() if number == number]
    if not labels or len(set(labels.values())) < len(labels):
        return None
    # With no sign between them, as in "1 Not at all" and "12 kg", only a scale's two ends count.
    if anchors and sorted(anchors) != [min(numbers), max(numbers)]:
        return scores if wordings.ranks(tuple(labels.values())) else None
    return scores


def _ratings(numbered: dict[str, Scores]) -> list[str]:
    """The columns whose numbered answers are amounts, as "1. Single, 2. Married" are not."""
    steps = {name: {w: n for w, n in scores.items() if n == n} for name, scores in numbered.items()}
    uses = Counter(word for own in steps.values() for word in own)
    ranges = Counter(frozenset(own.values()) for own in steps.values())
    return [
        name
        for name, own in steps.items()
        if any(word == as_text(number) for word, number in own.items())
        or wordings.ranks(tuple(re.sub(r"[\W\d]+", " ", word) for word in own))
        or sum(uses[word] > 1 for word in own) >= wordings.FEWEST_STEPS
        or (len(own) >= FULL_SCALE and ranges[frozenset(own.values())] > 2)
    ]


def _worded(columns: list[Column]) -> dict[str, Scores]:
    """The scores of the usual scales. Items share a scale, though each may lack some answers."""
    answered = {c.name: _answered(c.words) for c in columns}
    placed = {}
    for column in columns:  # the rows that were left out still show which answers were offered
        offered = _answered(islice(column.values.categories, MOST_ANSWERS + 1))
        own = answered[column.name]
        ranks = wordings.ranks(offered) if len(offered) > len(own) else None
        if ranks := ranks or wordings.ranks(own):
            placed[column.name] = ranks
    seen = {word for ranks in placed.values() for word in ranks.of}
    for name, words in answered.items():
        if name not in placed and len(words) > 1 and seen.issuperset(words):
            placed |= {name: ranks} if (ranks := wordings.ranks(words, fewest=2)) else {}
    answers: dict[str, Counter[frozenset[int]]] = defaultdict(Counter)
    known: dict[str, dict[str, int]] = defaultdict(dict)
    for column in (column for column in columns if column.name in placed):
        ranks = placed[column.name]
        answers[ranks.scale][ranks.steps] += len(column.present)
        known[ranks.scale] |= ranks.of
    found = {}
    for column in (column for column in columns if column.name in placed):
        ranks = placed[column.name]
        steps = sorted(_offered(ranks.steps, answers[ranks.scale]))
        scores = {w: steps.index(r) + 1.0 for w, r in known[ranks.scale].items() if r in steps}
        found[column.name] = dict.fromkeys(column.tally.index, np.nan) | scores
    return found


def _answered(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in words if not is_unanswered(word))


def _offered(own: frozenset[int], answers: Counter[frozenset[int]]) -> frozenset[int]:
    """The steps that an item offered, judged by the steps that it and its fellows use."""
    sure = [
        s for s, count in answers.most_common() if count >= ENOUGH_ANSWERS and len(s) >= FULL_SCALE
    ]
    wider = [steps for steps in sure if steps > own]
    if own in sure:  # it may still lack an end, but no step within
        wider = [s for s in wider if all(not min(own) < step < max(own) for step in s - own)]
    if wider or own in sure:
        return max(wider, key=len) if wider else own
    return own.union(*(steps for steps in answers if steps not in sure))
