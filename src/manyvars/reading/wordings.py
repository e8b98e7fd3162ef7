"""The usual English answers of rating scales, and where each stands on its scale."""

import re
from functools import lru_cache
from typing import NamedTuple

# Each scale with two poles, and the words for its lower and upper pole.
POLES = {
    "agreement": ("disagree", "agree"),
    "satisfaction": ("dissatisfied|unsatisfied", "satisfied"),
    "likelihood": ("unlikely", "likely"),
    "importance": ("unimportant", "important"),
    "accuracy": ("inaccurate", "accurate"),
}
STRENGTHS = [
    "slightly|a little|mildly",
    "somewhat|partly|partially|tend to|rather|fairly|quite",
    "moderately",
    "",
    "mostly",
    "strongly|very",
    "very strongly|completely|totally|extremely|entirely|fully|definitely",
]
MIDDLE = re.compile(r"neutral|undecided|neither(\W.*)?")
# Each scale that rises from nothing, with its steps.
LADDERS = {
    "frequency": [
        "never|none of the time|at no time",
        "almost never|hardly ever",
        "very rarely|very seldom",
        "rarely|seldom|a little of the time",
        "occasionally|once in a while",
        "sometimes|some of the time",
        "about half the time|about half of the time",
        "fairly often|quite often",
        "often|frequently",
        "usually|most of the time",
        "very often|very frequently",
        "almost always|nearly always",
        "always|all of the time|all the time",
    ],
    "days": ["not at all", "several days", "more than half the days", "nearly every day"],
    "degree": [
        f"(?:{strength})(?: (?:satisfied|important|likely))?"
        for strength in (
            "not at all|not",
            "not very|not so",
            "slightly|a little|a little bit",
            "somewhat",
            "moderately",
            "quite a bit|quite a lot",
            "very|very much",
            "extremely|completely",
        )
    ],
}
FEWEST_STEPS = 3  # two words of a ladder may be anything


class Ranks(NamedTuple):
    """Where some answers stand on a scale. With two poles, 0 is the middle."""

    scale: str
    of: dict[str, int]

    @property
    def steps(self) -> frozenset[int]:
        """The steps that must have been offered: one pole's are mirrored in the other."""
        ranks = frozenset(self.of.values())
        return ranks | {-rank for rank in ranks} if self.scale in POLES else ranks


@lru_cache(maxsize=256)  # the items of a survey share their answers
def ranks(words: tuple[str, ...], fewest: int = FEWEST_STEPS) -> Ranks | None:
    """Place these answers on a usual scale, or give None if some answer is not on it."""
    plain = {
        word: " ".join(word.casefold().replace("_", " ").strip(". ").split()) for word in words
    }
    for scale in [*POLES, *LADDERS]:
        found = {}
        for word, text in plain.items():
            if (rank := _rank(text, scale)) is None:
                break
            found[word] = rank
        else:
            steps = set(found.values())
            if len(steps) >= fewest or (scale in POLES and any(steps)):
                return Ranks(scale, found)
    return None


def _rank(text: str, scale: str) -> int | None:
    if scale in LADDERS:
        return next((i for i, step in enumerate(LADDERS[scale]) if re.fullmatch(step, text)), None)
    if MIDDLE.fullmatch(text):
        return 0
    for sign, pole in zip((-1, 1), POLES[scale], strict=True):
        if found := re.fullmatch(rf"(?:i )?(?:(.+) )?(?:{pole})(?: (.+))?", text):
            strength = found[1] or found[2] or ""
            steps = (i for i, step in enumerate(STRENGTHS, 1) if re.fullmatch(step, strength))
            return next((sign * step for step in steps), None)
    return None
