"""What the reports of simple and multiple correspondence analysis share."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from manyvars.analyses.wording import listing
from manyvars.documents import Reference
from manyvars.messages import Flag

GREENACRE = Reference(
    "Greenacre, M. (2007). *Correspondence Analysis in Practice* (2nd ed.). Chapman & Hall/CRC."
)
_POOR = 0.2  # a point with less cos² than this on the map is badly shown
_NAMED = 3  # points at each end of a dimension
_DOUBTS = {  # by the code of a flag whose first words name its dimensions
    "rare_dimension": " It rests largely on rare categories.",
    "tied_dimensions": " Another sample could mix it with a neighbouring dimension.",
}
HOW_TO_NAME = (
    "Name a dimension after the {} that *contribute* most to it, which need not be those that "
    "lie farthest out. The positive side comes first here, though the sign is arbitrary."
)
MOST_MARKERS = 8  # categories that can mark the rows
FORMATS: dict[str, Any] = {
    "Rows": 0,
    "Coordinate": 2,
    "Contribution (%)": 1,
    "Cos²": 2,
    "v-test": 1,
}


def titled(points: pd.DataFrame, eigenvalues: pd.Series) -> pd.DataFrame:
    """The first two dimensions, each named with its share of the inertia."""
    shares = eigenvalues / eigenvalues.sum()
    return points.iloc[:, :2].rename(columns=lambda name: f"{name} ({shares[name]:.1%} of inertia)")


def poles(coordinates: pd.Series, contributions: pd.Series, word: Callable[[Any], str]) -> str:
    """Name each end of a dimension by its leading point and a few that contribute above average.

    `word` gives a point's name in Markdown.
    """
    share = contributions.round(8).sort_values(ascending=False, kind="stable")
    positive = (coordinates[share.index] > 0).to_numpy()
    ends = [share[side].head(_NAMED) for side in (positive, ~positive)]
    strong = [end.index[: max(1, (end >= round(share.mean(), 8)).sum())] for end in ends]
    return " with ".join(listing(map(word, end)) for end in strong)


def doubts(flags: Iterable[Flag], dimension: str) -> str:
    """Sentences on what the flags hold against a dimension, to follow its reading."""
    codes = {flag.code for flag in flags if dimension in flag.split()[:3]}
    return "".join(doubt for code, doubt in _DOUBTS.items() if code in codes)


def poorly_shown(cos2: pd.DataFrame, things: str) -> str:
    """Explain cos², and count the points that the map shows badly."""
    poor = int((cos2.iloc[:, :2].sum(axis=1) < _POOR).sum())
    return (
        "Cos² is the share of a point's squared distance from the origin that a dimension shows. "
        f"Where the map shows under {_POOR:.0%}, a place on it says little: that holds for "
        f"{poor or 'none'} of the {len(cos2):,} {things}."
    )
