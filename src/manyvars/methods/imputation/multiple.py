"""Several completions of a table, each from a chain of its own."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._shared.checks import require_names, require_same_rows
from manyvars.methods.imputation.chain import Chain
from manyvars.methods.imputation.clustered import ClusteredChain
from manyvars.methods.model import SEED

ITERATIONS = 10
FEWEST, MOST = 20, 100  # imputations, by default
ROWS_IMPUTED = 200_000  # in all the imputations together: sets the default between those
DRIFT = 0.05  # SDs that the imputed values' mean may still move in the later iterations


@dataclass(frozen=True)
class Imputations:
    """Several completions of one table. Iterate over it for the completed DataFrames.

    Attributes
    ----------
    data : DataFrame
        The table with its missing values.
    donors : dict
        For each incomplete column, the position of the row that lent each missing cell its value:
        one row of the array for each imputation.
    trace : DataFrame
        The standardised mean of each column's imputed values, by `imputation` and `iteration`.
    """

    data: pd.DataFrame
    donors: dict[Hashable, np.ndarray]
    trace: pd.DataFrame

    def __len__(self) -> int:
        return len(self.trace.index.unique("imputation"))

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for k in range(len(self)):
            completed = self.data.copy(deep=False)
            for name, donors in self.donors.items():
                rows = np.arange(len(completed))
                rows[self.data[name].isna().to_numpy()] = donors[k]
                completed[name] = self.data[name].array.take(rows)
            yield completed

    @property
    def iterations(self) -> int:
        """How many times each chain went round the columns."""
        return int(self.trace.index[-1][1])

    @property
    def drifting(self) -> list[Hashable]:
        """The columns whose imputed values still moved one way in the later iterations."""
        last, middle = self.iterations, (self.iterations + 1) // 2
        moved = self.trace.xs(last, level="iteration") - self.trace.xs(middle, level="iteration")
        return list(moved.columns[moved.mean().abs() > np.maximum(4 * moved.sem(), DRIFT)])


def impute(
    data: pd.DataFrame,
    *,
    imputations: int | None = None,
    iterations: int = ITERATIONS,
    products: Iterable[Sequence[Hashable]] = (),
    clusters: pd.Series | None = None,
    seed: int = SEED,
) -> Imputations:
    """Complete a table several times, by predictive mean matching in chained equations.

    Every imputed value is one that was observed in its column. A category is imputed as a series
    of yes-or-no questions: by matching and then, unless there are clusters, once more by logistic
    regression.

    Parameters
    ----------
    data : DataFrame
        Numbers and categories. Include the response of the analysis that will follow.
    imputations : int, optional
        By default 100 for up to 2,000 rows, falling to 20 for 10,000 or more.
    iterations : int, default 10
        How often each chain goes round the columns.
    products : iterable of tuple, optional
        Columns whose product helps to impute the others, such as `("a", "b")` or `("a", "a")`.
    clusters : Series, optional
        Each row's cluster. The regressions then have a random intercept and the clusters' means,
        and a column that never varies within a cluster gets one value for each.
    seed : int, default 1

    Returns
    -------
    Imputations
    """
    require_names(data)
    m = int(np.clip(ROWS_IMPUTED // max(len(data), 1), FEWEST, MOST))
    m = m if imputations is None else imputations
    if m < 2 or iterations < 1:
        raise UserError("Multiple imputation needs at least 2 imputations and 1 iteration.")
    terms = list(dict.fromkeys(map(tuple, products)))
    if clusters is None:
        chain = Chain(data, terms, m)
    else:
        require_same_rows(data, clusters)
        chain = ClusteredChain(data, terms, m, clusters)
    iterations = iterations if len(chain.gaps) > 1 else 1  # one regression has nothing to wait for
    random = np.random.default_rng(seed)
    runs = [chain.run(iterations, random) for _ in range(m)]
    donors = {
        name: chain.in_given_order(name, [run[0][name] for run in runs]) for name in chain.gaps
    }
    index = pd.MultiIndex.from_product(
        [range(1, m + 1), range(1, iterations + 1)], names=["imputation", "iteration"]
    )
    trace = pd.DataFrame(np.vstack([run[1] for run in runs]), index, list(chain.gaps))
    return Imputations(data, donors, trace)
