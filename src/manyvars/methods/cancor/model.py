"""The fit of a canonical correlation analysis."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import block_diag

from manyvars.errors import UserError
from manyvars.methods import normality
from manyvars.methods._shared.checks import require_rows, require_same_rows
from manyvars.methods._shared.folds import TESTS_UNCLUSTERED, Folds
from manyvars.methods._shared.sphering import inverse, sphered, squared_lengths
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods._shared.threads import one_thread
from manyvars.methods._shared.wording import some
from manyvars.methods.cancor import checks
from manyvars.methods.cancor.sets import Side, SpheredSet
from manyvars.methods.cancor.validation import cross_validated, deal
from manyvars.methods.classes.flags import (
    collinearity_flags,
)
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.manova.criteria import criteria, wilks
from manyvars.methods.model import SEED, Transformer
from manyvars.methods.signs import signs

MOST_COLUMNS = 1000  # in the two sets together
_PERFECT = 1e-10  # the unexplained share of a variance that is rounding error


@dataclass(frozen=True, kw_only=True)
class Canonical(Transformer):
    """Canonical correlations. `transform` gives the variates U1, U2, ... and V1, V2, ...

    Attributes
    ----------
    correlations : DataFrame
        By dimension from 1: the `correlation`; `wilks`, `f`, `df1`, `df2` and `p_value`, which test
        it together with all later ones; and `validated`, its value in 10-fold cross-validation.
    tests : DataFrame
        The four multivariate tests that the sets are uncorrelated.
    first, second : Side
        The weights, structure correlations and redundancy of `x` and of `y`.
    scores : DataFrame
        Each row's variates.
    curvature : Series
        The `gain` in R² of V1 from the square of U1, and its `p_value`.
    distances, outliers : Series
        Each row's Mahalanobis distance in both sets together, and the improbable ones.
    mardia : DataFrame
        Mardia's tests of both sets together.
    folds : Folds
        Those of the cross-validation.
    """

    correlations: pd.DataFrame
    tests: pd.DataFrame
    first: Side
    second: Side
    scores: pd.DataFrame
    curvature: pd.Series
    distances: pd.Series
    outliers: pd.Series
    mardia: pd.DataFrame
    folds: Folds = field(repr=False)

    @property
    def inputs(self) -> Sequence[Hashable]:
        return [*self.first.predictors.inputs, *self.second.predictors.inputs]

    @property
    def predictions_note(self) -> str:
        return "These are scores on the variates of the first set (U) and of the second (V)."

    @property
    def significant(self) -> int:
        """The number of sequential tests with p < 0.05, up to the first without."""
        return int((self.correlations["p_value"] < checks.LEVEL).cummin().sum())

    def redundancy(self) -> pd.DataFrame:
        """Give the shares of each set's standardised variance, by dimension.

        Returns
        -------
        DataFrame
            What its own variate holds (`first_extracted`, `second_extracted`), and what the other
            set's variate explains (`first_redundancy`, `second_redundancy`).
        """
        columns = {
            f"{name}_{kind}": getattr(side, kind).to_numpy()
            for name, side in self._sides.items()
            for kind in ("extracted", "redundancy")
        }
        return pd.DataFrame(columns, self.correlations.index)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables."""
        statistics = {"n": len(self.scores), "significant_dimensions": self.significant}
        return {
            "correlations": self.correlations.reset_index(),
            "fit": of_statistics(statistics | self.curvature.add_prefix("curvature_").to_dict()),
            "tests": self.tests.reset_index(),
            "weights": self._by_variable("weights"),
            "raw_weights": self._by_variable("raw"),
            "structure": self._by_variable("structure"),
            "cross_structure": self._by_variable("cross"),
            "redundancy": self.redundancy().reset_index(),
            "normality": self.mardia.reset_index(names="test"),
            "scores": by_row(self.scores),
        }

    @property
    def _sides(self) -> dict[str, Side]:
        return {"first": self.first, "second": self.second}

    def _by_variable(self, kind: str) -> pd.DataFrame:
        names = [f"Dim{j}" for j in self.correlations.index]
        parts = {n: getattr(side, kind).set_axis(names, axis=1) for n, side in self._sides.items()}
        return pd.concat(parts, names=["set", "variable"]).reset_index()

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([self.first.scores(x), self.second.scores(x)], axis=1)


@one_thread()
def fit(
    x: pd.DataFrame, y: pd.DataFrame, *, clustered_by: ArrayLike | None = None, seed: int = SEED
) -> Canonical:
    """Find the pairs of weighted sums, one from each set of columns, that correlate most.

    Parameters
    ----------
    x, y : DataFrame
        Two sets of columns on the same rows, at most 1,000 in all. A categorical column enters as
        a 0/1 column for each level after its first.
    clustered_by : array-like, optional
        The person or group that each row belongs to. The cross-validation keeps each whole.
    seed : int, default 1
        Seeds the folds of the cross-validation.

    Returns
    -------
    Canonical
        Each variate of `x` is signed so that its structure correlations sum above zero, and its
        partner so that the two correlate positively.
    """
    y = pd.DataFrame(y)
    _require_two_sets(x, y)
    ours, theirs = Predictors.of(x), Predictors.of(y)
    n, p, q = len(x), len(ours.sources), len(theirs.sources)
    _require_size(x, p + q)
    z = np.empty((n, p + q), order="F")
    one, two = SpheredSet(x, ours, "first", z[:, :p]), SpheredSet(y, theirs, "second", z[:, p:])
    cross = z[:, :p].T @ z[:, p:] / (n - 1)
    left, r, right = np.linalg.svd(cross, full_matrices=False)
    flips = signs(pd.DataFrame(one.root.T @ left, one.means.index))
    left, right = left * flips, right.T * flips
    first, second = one.side(left, r, "U"), two.side(right, r, "V")
    _require_imperfect(r[0], first, second)

    joint = np.linalg.cholesky(np.block([[np.eye(p), cross], [cross.T, np.eye(q)]]), upper=True)
    both = sphered(z.copy("F"), inverse(joint))
    distances, mardia = pd.Series(np.sqrt(squared_lengths(both)), x.index), normality.mardia(both)
    del both
    outliers = normality.outliers(distances, p + q, n)
    roots = r**2 / (1 - r**2)
    table = wilks(roots, p, q, n - 1 - q).set_axis(pd.RangeIndex(1, len(r) + 1, name="dimension"))
    table.insert(0, "correlation", r)
    folds = deal(z, distances, clustered_by, seed)
    table["validated"] = cross_validated(z, p, folds)
    scores = (block_diag(left, right).T @ z.T).T
    curve = checks.curvature(scores[:, 0], scores[:, len(r)])
    inflation = pd.concat([first.inflation, second.inflation])
    flags = [
        *([] if clustered_by is None else [TESTS_UNCLUSTERED]),
        *checks.flags(table, first, second, curve, n),
        *collinearity_flags(inflation, "Other columns of the same set", "variates"),
        *one.flags,
        *two.flags,
        *normality.outlier_flags(outliers, "the mean"),
    ]
    return Canonical(
        correlations=table,
        tests=criteria(roots, p, q, n - 1 - q),
        first=first,
        second=second,
        scores=pd.DataFrame(scores, x.index, [*first.weights, *second.weights], copy=False),
        curvature=curve,
        distances=distances,
        outliers=outliers,
        mardia=mardia,
        folds=folds,
        flags=flags,
    )


def _require_two_sets(x: pd.DataFrame, y: pd.DataFrame) -> None:
    if not (x.shape[1] and y.shape[1]):
        raise UserError(
            "Canonical correlation needs columns in both sets. To summarise one set, use pca.",
            code="empty_set",
        )
    if len(shared := x.columns.intersection(y.columns)):
        raise UserError(
            f"Both sets hold {some(shared)}. Put each column in one set only.",
            code="in_both_sets",
            columns=shared,
        )
    require_same_rows(x, y.iloc[:, 0])


def _require_size(x: pd.DataFrame, width: int) -> None:
    if width > MOST_COLUMNS:
        raise UserError(
            f"Canonical correlation takes at most {MOST_COLUMNS:,} columns, and there are "
            f"{width:,}. Use a few components of each set from pca.",
            code="too_many_columns",
        )
    require_rows(x, width + 2, f"canonical correlation of {width} columns")


def _require_imperfect(r: float, first: Side, second: Side) -> None:
    if 1 - r**2 > _PERFECT:
        return
    sizes = (side.weights.iloc[:, 0].abs() for side in (first, second))
    ours, theirs = (size.index[size > 1e-4 * size.max()] for size in sizes)
    raise UserError(
        f"The sets correlate perfectly, because a weighted sum of {some(ours)} equals one of "
        f"{some(theirs)}. Leave out any column that was computed from the others.",
        code="collinear",
        columns=[*ours, *theirs],
    )
