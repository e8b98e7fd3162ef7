"""What is fragile in a principal component analysis."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Part, Setting
from manyvars.methods._factors.flags import ROWS_PER_VARIABLE
from manyvars.methods._factors.rotation import rotation_flags
from manyvars.methods._shared.wording import some, unit_flags
from manyvars.methods.normality import long_tailed
from manyvars.methods.pca.model import Components
from manyvars.prose import listing

_ZERO = 1e-14  # an eigenvalue of the correlations below this is rounding error
_NEAR_ZERO = 0.01
_INVOLVED, _NEARLY_INVOLVED = 1e-6, 0.1  # a column's weight in an empty direction, of the largest
_MOST_NAMED = 8
_CHI_SQUARE_95 = 5.99  # on 2 degrees of freedom
_FARTHEST = 0.01  # the share of the rows that should not hold
_TOO_MUCH = 1 / 3  # this share of a component's variance,
_FAR = 3  # if one of them lies so many SDs out


def of_model(model: Components, rotation: str) -> Iterator[Flag]:
    """Flag thin or collinear data, and components that are chance, tied or due to a few rows."""
    sample, keep = model.sample, model.keep
    n, p = sample.n, len(sample.columns)
    if not model.standardised:
        # Two rows, one SD apart, have the columns' SDs in the same proportions.
        yield from unit_flags(pd.DataFrame([0 * sample.sds, sample.sds], columns=sample.columns))
    yield from _rows(n, p)
    if n > p and np.linalg.eigvalsh(sample.correlations)[0] < _NEAR_ZERO:
        yield from _dependence(sample.root / sample.sds, sample.columns)
    if model.parallel and not model.parallel.by_percentile:
        yield Flag(
            "no_structure",
            "Even the first eigenvalue is no larger than uncorrelated columns often give. "
            "The components may be chance alone.",
        )
    if model.rotation == "none":
        cure: list[Part] = [
            " Those that are kept may be easier to name after ",
            Setting("rotation", "varimax"),
            ".",
        ]
        yield from _ties(model.eigenvalues.iloc[: keep + 1], n, *(cure if keep > 1 else []))
    else:  # the rotation mixes the kept ones anyway
        yield from _ties(model.eigenvalues.iloc[keep - 1 : keep + 1], n)
        relative = model.loadings / np.sqrt(model.eigenvalues.sum() / p)
        yield from rotation_flags(rotation, relative, model.component_correlations)
    if rotation != model.rotation:
        text = " had nothing to turn, since only one component was kept."
        yield Flag("one_component", Setting("rotation", rotation), text)
    if sample.rows is not None:
        yield from _outliers(model.leading_scores.iloc[:, :keep].dropna(), sample.rows)


def _rows(n: int, p: int) -> Iterator[Flag]:
    if n <= p:
        yield Flag(
            "wide",
            f"With {n} rows for {p:,} columns, at most {n - 1} components have any variance, and "
            "the first ones would look large even in pure noise.",
        )
    elif n < ROWS_PER_VARIABLE * p:
        text = f"With only {n:,} rows for {p} columns, another sample may give other loadings."
        yield Flag("few_rows", text)


def _dependence(correlation_root: np.ndarray, columns: pd.Index) -> Iterator[Flag]:
    _, singular, directions = np.linalg.svd(correlation_root)
    exact = singular[-1] ** 2 < _ZERO
    empty = directions[singular**2 < (_ZERO if exact else _NEAR_ZERO)]
    weight = np.linalg.norm(empty, axis=0)
    involved = columns[weight > (_INVOLVED if exact else _NEARLY_INVOLVED) * weight.max()]
    if len(involved) > _MOST_NAMED:
        involved = columns[np.argsort(-weight)[: len(involved)]]
    yield Flag(
        "collinear",
        f"Columns {some(involved, most=_MOST_NAMED)} are {'' if exact else 'nearly '}collinear: "
        f"one can be computed {'exactly' if exact else 'almost exactly'} from the rest, which "
        f"leaves an eigenvalue {'of' if exact else 'near'} zero. What they share is counted "
        "more than once. If one is a total, a difference or a copy, leave it out.",
        columns=involved,
    )


def _ties(eigenvalues: pd.Series, n: int, *cure: Part) -> Iterator[Flag]:
    """Find neighbours that Anderson's test of equal eigenvalues does not tell apart at 5%.

    The statistic is n log(arithmetic mean² / geometric mean²), and about chi-square on 2 df.
    """
    values, names = eigenvalues.to_numpy(), eigenvalues.index
    larger, smaller = values[:-1], values[1:]
    close = (larger + smaller) ** 2 / 4 < larger * smaller * np.exp(_CHI_SQUARE_95 / n)
    if close.any():
        starts, ends = np.flatnonzero(np.diff(close, prepend=False, append=False)).reshape(-1, 2).T
        runs = listing(
            f"{names[start]} {'with' if end == start + 1 else 'to'} {names[end]}"
            for start, end in zip(starts, ends, strict=True)
        )
        yield Flag(
            "tied_components",
            f"Some components are too close in variance to be told from their neighbours ({runs}). "
            "Another sample could swap or mix them, so read them together and do not name each.",
            *cure,
        )


def _outliers(scores: pd.DataFrame, x: pd.DataFrame) -> Iterator[Flag]:
    n = len(scores)
    few = max(1, int(n * _FARTHEST))
    for name, column in scores.items():
        squares = column.to_numpy() ** 2
        farthest = np.partition(squares, -few)[-few:]
        if farthest.sum() > _TOO_MUCH * squares.sum() and farthest.max() > _FAR**2 * squares.mean():
            row = f"row '{scores.index[squares.argmax()]}'"
            source = f"{row} alone" if few == 1 else f"{few:,} of the {n:,} rows, above all {row}"
            long = long_tailed(x)
            yield Flag(
                "outliers",
                f"{name} owes {farthest.sum() / squares.sum():.0%} of its variance to {source}. "
                "Look for an error, a missing-value code or a skewed column, and compare with ",
                Setting("drop_rows", [str(scores.index[squares.argmax()])]),
                *((", or with ", Setting("log", long)) if long else ()),
                ".",
            )
