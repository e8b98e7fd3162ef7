"""What simple and multiple correspondence analysis share."""

import re
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, lapack

from manyvars.errors import UserError, suggestion
from manyvars.messages import Flag, Setting
from manyvars.methods._shared.checks import require_levels
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods._shared.threads import one_thread

MOST_CATEGORIES = 3000
ZERO = 1e-10  # eigenvalues lie between 0 and 1, and one below this is rounding error
RARE = 0.05  # as a share of the cases
RARE_PART = 50  # per cent of a dimension's inertia, beyond which rare categories have made it
LEVEL = 0.05  # of the tests of independence
# A label that may name a total, as "All causes" does and "All of the time" does not.
TOTAL = re.compile(r"\b(totals?|sum)\b|^\W*all\b(?! (of|the) )", re.IGNORECASE)
_MOST_NUMBERS = 12  # whole numbers with no more values than this are taken as categories
_TIE = 0.02  # eigenvalues closer than this share of the larger are as good as equal at any n


def dimension_names(how_many: int) -> list[str]:
    """Dim1, Dim2 and so on."""
    return [f"Dim{number}" for number in range(1, how_many + 1)]


def require_dimensions(dimensions: int) -> None:
    """Refuse to keep no dimension."""
    if dimensions < 1:
        raise UserError(
            f"Cannot keep {dimensions} dimensions. Choose at least one, as with ",
            Setting("dimensions", 2),
            ".",
            code="too_few_dimensions",
        )


def as_categories(column: pd.Series) -> pd.Categorical:
    """A column's categories, or a refusal if it has measurements, one value or too many."""
    if isinstance(given := column.array, pd.Categorical):  # the usual case, checked cheaply
        missing, *counts = np.bincount(given.codes + np.intp(1)).tolist()
        is_full = not missing and all(counts) and len(counts) == len(given.categories)
        if is_full and 1 < len(counts) < min(len(given), MOST_CATEGORIES):
            return given
    coded = categories(column)
    levels = coded.cat.categories
    if is_number(column) and (len(levels) > _MOST_NUMBERS or (levels.to_numpy() % 1).any()):
        raise UserError(
            f"Column '{column.name}' is continuous, and correspondence analysis needs categories. "
            "Cut it into groups, or let it describe the map with ",
            Setting("supplementary", [column.name]),
            ". Columns of numbers suit pca, and a mixture of numbers and categories suits hclust.",
            code="continuous",
            columns=[column.name],
        )
    require_levels(coded, MOST_CATEGORIES)
    return pd.Categorical(coded)


@one_thread()
def spectrum(matrix: np.ndarray, leading: int) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues of a symmetric matrix, largest first, and the `leading` eigenvectors.

    `eigh` can give that only by finding every vector, which takes three times as long.
    """
    size = len(matrix)
    workspace = int(lapack.dsytrd_lwork(size, lower=1)[0])
    reflectors, diagonal, subdiagonal, scales, _ = lapack.dsytrd(matrix, lower=1, lwork=workspace)
    values = eigvalsh_tridiagonal(diagonal, subdiagonal, lapack_driver="sterf")[::-1]
    wanted = max(size - leading, 0), size - 1
    vectors = eigh_tridiagonal(diagonal, subdiagonal, select="i", select_range=wanted)[1]
    # Undo the reflections that made the matrix tridiagonal.
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], scales, vectors[1:], size)[0]
    return np.where(values > ZERO, values, 0), vectors[:, ::-1]


def positions(column: pd.Series, levels: pd.Index) -> np.ndarray:
    """Each value's place among `levels`, which are text. 4 and 4.0 are the same category."""

    def plain(value: object) -> str:
        return str(value).removesuffix(".0")

    codes, values = pd.factorize(column)
    known = {plain(level): i for i, level in enumerate(levels)}
    known |= {level: i for i, level in enumerate(levels)}
    places = np.array([known.get(str(value), known.get(plain(value), -1)) for value in values])
    for value in values[places < 0]:
        raise UserError(
            f"Column '{column.name}' has the category '{value}', which the analysis has not seen."
            f"{suggestion(str(value), levels)}",
            code="unseen_category",
            columns=[column.name],
        )
    return places[codes]


def excluding(column: Hashable, levels: list) -> Setting:
    """The filter that leaves out the cases in these categories."""
    return Setting("where", f"`{column}` not in {levels}")


def ties(eigenvalues: pd.Series, errors: pd.Series, leading: int) -> Iterator[Flag]:
    """Flag each of the `leading` eigenvalues that is within a standard error of the next."""
    names, values = eigenvalues.index, eigenvalues.to_numpy()[: leading + 1]
    near = np.maximum(_TIE * values, errors.to_numpy()[: leading + 1])
    for j in np.flatnonzero((values[1:] > (values - near)[:-1]) & (values[1:] > 0)):
        yield Flag(
            "tied_dimensions",
            f"{names[j]} and {names[j + 1]} have eigenvalues too close to tell apart. Another "
            "sample could swap or mix them, so read them together and do not name each.",
        )


def curvature(coordinates: pd.DataFrame, masses: pd.Series) -> float:
    """The weighted R² of Dim2 on a parabola in Dim1."""
    first, second = coordinates.to_numpy().T[:2]
    root = np.sqrt(masses.to_numpy())
    terms, target = np.vander(first / first.std(), 3) * root[:, None], second * root
    fitted = terms @ np.linalg.lstsq(terms, target)[0]
    return float(fitted @ fitted / (target @ target))


def horseshoe(share: float) -> Flag:
    """Flag an arch, given the `curvature`."""
    return Flag(
        "horseshoe",
        f"The points lie about an arch: a parabola in Dim1 explains {share:.0%} of Dim2. This is "
        "the usual sign of one strong ordering. Read the points in their order along the arch; "
        "Dim2 then sets the middle against both ends, and need not be a second trait.",
    )
