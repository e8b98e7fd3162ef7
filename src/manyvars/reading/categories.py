"""Categories in a fixed order: the first is the reference, and the response's last the event."""

import re
import unicodedata

from manyvars.errors import UserError, suggestion
from manyvars.messages import Flag, Setting
from manyvars.reading.column import Column
from manyvars.reading.limits import MAX_CATEGORIES
from manyvars.reading.names import Header
from manyvars.reading.spelling import as_text, is_number, is_unanswered, quoted, tidy

# The reference level, and then the event.
PAIRS = [("no", "yes"), ("n", "y"), ("false", "true"), ("control", "case"), ("controls", "cases")]
PAIRS += [("negative", "positive"), ("neg", "pos"), ("absent", "present"), ("unchecked", "checked")]

MOST_WITH_PAIR = 3  # categories, as in no, yes and maybe

_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:,\d{3})*(?:\.\d+)?")
_BELOW = re.compile(
    r"^(<|≤|under|below|less|fewer|up to|younger|unter|bis|moins|menos)"
    r"|(or|and) (less|fewer|under|younger)"
)
_ABOVE = re.compile(r"^(>|over|above|more|older|über|plus de|más)")
_THOUSAND = re.compile(r"(\d+(?:\.\d+)?)k\b")
_GROUPING = re.compile(r"(?<=\d)(?<!\b0)[. ](?=\d{3}\b)")  # in 1.000 and 1 000, not in 0.125
_HUMP = re.compile("[a-z]+[A-Z][a-z]*")  # as in "hAd" and "pH", where case has a meaning
_CODE = re.compile(r"^\d+\s*[-.:=)]\s*|\s*\(\d+\)$")


def levels(column: Column, flags: list[Flag], limited: bool = True) -> dict[float | str, str]:
    """Give each value that occurs its category, in the order of the categories."""
    counts = column.tally
    if limited and len(counts) > MAX_CATEGORIES:
        raise UserError(
            f"Column '{column.name}' has {len(counts):,} different values, and the limit for "
            f"categories is {MAX_CATEGORIES}. Merge them into fewer groups, or leave it out.",
            code="too_large",
            columns=[column.name],
        )
    values = column.words
    labels = [tidy(column.answers.get(value, "")) or as_text(value) for value in values]
    if column.is_numeric and len(set(labels)) < len(labels):  # two codes with one label stay apart
        labels = [
            f"{label} ({as_text(value)})" if labels.count(label) > 1 else label
            for label, value in zip(labels, values, strict=True)
        ]
    elif limited and not column.is_numeric:
        words = [label for label in labels if not is_number(label)]
        if 0 < len(words) <= len(labels) / 2 and not column.answers:
            flags.append(
                Flag(
                    "numbers_and_words",
                    f"Column '{column.name}' has numbers and also {quoted(words)}. All were taken "
                    "as categories. If one marks a missing value, name it with ",
                    Setting("missing"),
                    ".",
                    columns=[column.name],
                )
            )
        labels = _one_spelling(column.name, labels, counts.tolist(), flags)
    found = dict(zip(values, labels, strict=True))
    order = values if column.is_numeric else _sorted(found, column.answers)
    if (not column.ordinal or len(order) == 2) and (pair := _pair(labels)):
        order = sorted(order, key=lambda value: (found[value] != pair[0], found[value] != pair[1]))
    return {value: found[value] for value in order}


def has_known_event(labels: list[str]) -> bool:
    """Whether two categories say by themselves which is the event."""
    return _pair(labels) is not None


def find_level(typed: object, column: Column, found: dict, option: str) -> str:
    """The category that the user means by `typed`, which is a label or its code."""
    text, known = as_text(typed), list(dict.fromkeys(found.values()))
    by_code = {as_text(value): label for value, label in found.items()}
    level = Header(known).match(text) or by_code.get(text.removesuffix(".0"))
    if level is None:
        raise UserError(
            Setting(option),
            f" names '{text}', which is not a value of '{column.name}' in the rows used. It has "
            f"{quoted(known)}.{suggestion(text, known)}",
            code="no_such_level",
            columns=[column.name],
        )
    return level


def plain(label: str) -> str:
    """A label without what tells "male" from "Male."."""
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def _pair(labels: list[str]) -> tuple[str, str] | None:
    """The usual pair among these labels, if it is most of them."""
    answers = [label for label in labels if not is_unanswered(label)]
    if len(answers) > MOST_WITH_PAIR:
        return None
    bare = {_CODE.sub("", plain(label)): label for label in labels}
    return next(((bare[a], bare[b]) for a, b in PAIRS if a in bare and b in bare), None)


def _one_spelling(name: str, labels: list[str], counts: list[int], flags: list[Flag]) -> list[str]:
    """Merge "male", "MALE" and "male." into the commonest, unless one category would be left."""
    usual: dict[str, str] = {}
    if len(set(map(plain, labels))) == len(labels) or any(map(_HUMP.fullmatch, labels)):
        return labels
    for _, label in sorted(zip([-count for count in counts], labels, strict=True)):
        usual.setdefault(plain(label), label)
    merged = sorted(label for label in set(labels) if usual[plain(label)] != label)
    if not merged or len(usual) == 1:
        return labels
    kept = dict.fromkeys(usual[plain(label)] for label in merged)
    flags.append(
        Flag(
            "spellings_merged",
            f"In '{name}', values that differ only in letter case or a full stop were taken as "
            f"one: {quoted(merged)} became {quoted(kept)}. If they are different groups, rename "
            "them.",
            columns=[name],
        )
    )
    return [usual[plain(label)] for label in labels]


def _sorted(found: dict, answers: dict) -> list:
    """Words in the file's own order, then by their numbers, then by spelling."""
    place = {word: i for i, word in enumerate(answers)}
    bands = all(_is_band(word) or not _NUMBER.search(word) for word in found)
    dotted = not any(re.search(r"\d\.\d", _GROUPING.sub("", word)) for word in found)
    return sorted(found, key=lambda w: (place.get(w, len(place)), _rank(w, bands, dotted), w))


def _is_band(word: str) -> bool:
    """Whether a label starts from its number, as "5-9", "$10,000+" and "Under 18" do."""
    text = word.casefold()
    return bool(re.match(r"\W*\d|from |between ", text) or _BELOW.match(text) or _ABOVE.match(text))


def _rank(word: str, bands: bool, dotted: bool) -> tuple:
    text = _THOUSAND.sub(lambda found: f"{1000 * float(found[1]):.0f}", word.casefold())
    text = _GROUPING.sub("", text) if dotted else text
    numbers = [float(number.replace(",", "")) for number in _NUMBER.findall(text)]
    if bands and numbers:
        return 0, [("", numbers[0]), ("", bool(_ABOVE.match(text)) - bool(_BELOW.search(text)))]
    pieces = _NUMBER.split(unicodedata.normalize("NFD", text))
    return 1, list(zip(pieces, [*numbers, -float("inf")], strict=True))
