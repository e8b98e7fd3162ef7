"""Numbers, rounded for a reader."""

import math
from collections.abc import Iterable
from numbers import Integral
from statistics import median

import pandas as pd

Format = int | str  # as `number` takes it

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
GROUPED_FROM = 10_000  # a smaller number has no comma, as it may be a year
_PLAIN_POWERS = range(-4, 9)  # outside these, a power of ten is written
_EXTRA_DECIMALS = 3  # that a column's largest value may get, for the sake of its smallest
_ROUNDING_ERROR = 1e-10  # relative to the largest value in a column


def number(value: float, form: Format | None = None) -> str:
    """Write a number for a reader.

    Parameters
    ----------
    value : float
        The number. A missing one becomes a dash.
    form : int or str, optional
        Decimals, "p" for a p-value, "probability" for one that must not round to 0 or 1, "g" for
        a value as recorded, or a format specification such as ".1%".
        The default is three significant digits, whatever the units.

    Returns
    -------
    str
    """
    if pd.isna(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if form == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if form == "probability":
        is_rounded = 0 < value < 0.001 or 0.999 < value < 1
        return ("< 0.001" if value < 0.5 else "> 0.999") if is_rounded else f"{value:.3f}"
    if form == "g":
        form = 0 if 1e3 <= abs(value) < 1e15 else "z.4g"
    if form is None and (isinstance(value, Integral) or value == 0):
        form = 0
    if form is None:
        digits, power = f"{value:.2e}".split("e")
        if int(power) not in _PLAIN_POWERS:
            return f"{digits} × 10{str(int(power)).translate(_SUPERSCRIPT)}".replace("-", "−")
        form = decimals(value, 3)
    if isinstance(form, int):
        form = f"z{',' if abs(value) >= GROUPED_FROM else ''}.{form}f"
    return format(value, form).replace("-", "−")


def steady_decimals(values: Iterable[float]) -> int | None:
    """One number of decimals for a whole column, or None if its sizes differ too much for that."""
    sizes = [abs(value) for value in values if math.isfinite(value)]
    sizes = [size for size in sizes if size > _ROUNDING_ERROR * max(sizes)]
    if not sizes:
        return 0
    if not all(_power(size) in _PLAIN_POWERS for size in (median(sizes), max(sizes))):
        return None
    if all(size == round(size) for size in sizes):
        return 0
    most = decimals(max(sizes), 3) + _EXTRA_DECIMALS
    wanted = max(decimals(median(sizes), 3), decimals(min(sizes), 2))
    return wanted if wanted <= most else None


def _power(value: float) -> int:
    return int(f"{value:.2e}".partition("e")[2])


def decimals(value: float, significant: int) -> int:
    """The decimals that give a value this many significant digits."""
    return max(0, significant - 1 - _power(value))
