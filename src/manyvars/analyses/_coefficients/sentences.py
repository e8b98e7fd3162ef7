"""Sentences on a table of coefficients. All give Markdown, and none selects by a p-value."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import count, listing, literal, names, number, p_value
from manyvars.documents.numbers import steady_decimals
from manyvars.methods._glm.predictors import LIMITS

HEADERS = {
    "estimate": "Estimate",
    "predicted": "Predicted",
    "std_error": "*SE*",
    "p_value": "*p*",
    "conf_low": "Lower",
    "conf_high": "Upper",
    "df": "*df*",
    "f": "*F*",
    "chi_square": "χ²",
    "vif": "VIF",
}
MOST_QUOTED = 15
MOST_SHOWN = 100
Ratio = Callable[[np.ndarray], np.ndarray | None]  # from a coefficient to a ratio


def exponential(values: np.ndarray) -> np.ndarray:
    """From log-odds to an odds ratio."""
    return np.exp(np.minimum(values, 700))


def excludes_zero(table: pd.DataFrame) -> pd.Series:
    """Mark the coefficients whose interval lies on one side of zero."""
    return (table["conf_low"] > 0) | (table["conf_high"] < 0)


def example(terms: Terms, table: pd.DataFrame) -> tuple[np.ndarray, str] | None:
    """The first coefficient that has a meaning by itself: its effect and limits, and its phrase."""
    for name in table.index[terms.design.slopes]:
        if step := terms.step(name):
            return step[0] * table.loc[name, LIMITS].to_numpy(float), step[1]
    return None


def verdict(terms: Terms, table: pd.DataFrame, null: str, kind: str) -> str:
    """Say which intervals exclude no effect and which do not, and what that does not show."""
    slopes = terms.slopes(table).dropna(subset="conf_low")
    clear = excludes_zero(slopes)
    text = f"No slope has a 95% {kind} interval that excludes {null}."
    if clear.any():
        rest = "" if clear.all() else f", and includes it for {names(slopes.index[~clear])}"
        text = f"The 95% {kind} interval excludes {null} for {names(slopes.index[clear])}{rest}."
    if not clear.all():
        text += f" An interval that includes {null} does not show that there is no effect."
    if far := terms.far_from_zero():
        text += (
            " A term inside an interaction holds only where its partners are 0, which lies outside "
            f"the data for {names(far)}: read the predicted values instead, or centre with "
            "`scale(x, scale = FALSE)` in the formula."
        )
    if len(slopes) >= 10:
        text += " Of terms with no effect, about one in twenty looks clear by luck."
    return f"{text} Unless a predictor was assigned at random, an association need not be a cause."


def findings(terms: Terms, table: pd.DataFrame, opening: str, ratio: Ratio | None = None) -> str:
    """Quote every slope with its interval or, if there are too many for a paragraph, none."""
    slopes = table.iloc[terms.design.slopes]
    if len(slopes) > MOST_QUOTED:
        return f"The table of coefficients gives the {count(len(slopes), 'term')} with intervals."
    effects, others = [], []
    for name, row in slopes.iterrows():
        values, step = row[LIMITS].to_numpy(float), terms.step(str(name))
        test = "" if pd.isna(row.p_value) else p_value(row.p_value)
        if step is None:
            middle, details = interval(figures(values), test)
            others.append(f"{middle} for {literal(terms.labels[str(name)])} {details}")
            continue
        size, phrase = step
        if size != 1 or terms.logged:
            test = f"*b* = {number(row.estimate)}, {test}".strip(", ")
        middle, details = interval(figures(size * values, ratio), test)
        effects.append(f"{middle} {phrase} {details}")
    text = f"{opening} {listing(effects)}." if effects else ""
    scale = " on the log-odds scale" if ratio is exponential else ""
    if others:
        text += f" The coefficient{scale} was {listing(others)}."
    return text.strip()


def interval(shown: list[str], test: str = "") -> tuple[str, str]:
    """An estimate, and the bracket that follows it."""
    middle, low, high = shown
    if low == number(np.nan):
        return middle, "(no interval, as it rests on one row)"
    return middle, f"(95% CI {low} to {high}{', ' if test else ''}{test})"


def figures(values: np.ndarray, ratio: Ratio | None = None) -> list[str]:
    """An estimate and its limits to the same decimals, which tell a ratio from 1."""
    if ratio:
        return odds(np.asarray(ratio(values)))
    largest = np.nanmax(np.abs(values))
    if not 1e-4 <= largest < 1e9:
        return [number(value) for value in values]
    width = abs(values[2] - values[1])
    needed = 1 - np.floor(np.log10(width)) if width > 1e-6 * largest else 0
    decimals = int(max(2 - np.floor(np.log10(largest)), needed, 0))
    return [number(value, decimals) for value in values]


def odds(values: Iterable[float]) -> list[str]:
    """A ratio and its limits, to the same decimals if more are needed to tell them from 1."""
    values = list(values)
    gap = np.nanmax(np.abs(np.subtract(values, 1)))
    decimals = 1 - int(np.floor(np.log10(gap))) if 1e-9 < gap < 0.1 else None
    if decimals is None and all(0.1 <= value < 100 for value in values):
        decimals = 2
    return [number(value, decimals) for value in values]


def common_decimals(table: pd.DataFrame) -> dict:
    """One number of decimals for a table's estimates, errors and limits, if one suits them all."""
    decimals = steady_decimals(table["std_error"].dropna() * (1 + 1e-9))
    return {} if decimals is None else dict.fromkeys([*LIMITS, "std_error"], decimals)


def beside(prefix: str, own: str, other: str) -> dict[str, str]:
    """The headers of a table with two estimates side by side, the `other` under a prefix."""
    limits = {prefix + name: HEADERS[name] for name in LIMITS}
    return HEADERS | limits | {"estimate": own, f"{prefix}estimate": other}


def ratio_format(ratios: pd.DataFrame) -> int | None:
    """Decimals for a table of ratios: more than two, if an interval would read "1.00 to 1.00"."""
    if not ((ratios[LIMITS] > 0.001) & (ratios[LIMITS] < 1e5)).all(axis=None):
        return None
    width = np.log(ratios["conf_high"].clip(0.5, 2) / ratios["conf_low"].clip(0.5, 2))
    narrowest = width[width > 0].min()
    if narrowest < 0.02:
        return 1 - int(np.floor(np.log10(narrowest)))
    return 2 if ratios["conf_low"].min() >= 0.05 else 3
