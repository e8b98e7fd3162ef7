"""Nearest neighbours of one table, with k chosen by leave-one-out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.checks import require_numbers, require_rows
from manyvars.methods._shared.folds import Folds
from manyvars.methods._shared.tables import by_row, of_statistics
from manyvars.methods._shared.wording import unit_flags
from manyvars.methods.classes import confusion, rates
from manyvars.methods.classes.flags import (
    cluster_flags,
    code_flags,
    result_flags,
    size_flags,
)
from manyvars.methods.classes.inputs import classes_of
from manyvars.methods.classes.predictors import Predictors
from manyvars.methods.knn import sampling
from manyvars.methods.knn.search import Voters, leading
from manyvars.methods.knn.voting import best_k, checked_k, classify, leave_out
from manyvars.methods.model import SEED, Predictor

_MANY_TIES = 0.05  # of the votes


@dataclass(frozen=True, kw_only=True)
class Neighbours(Predictor):
    """Nearest neighbours. If `sampled`, the rates are weighted to stand for all the rows.

    Attributes
    ----------
    n : int
        The number of rows, all of which vote.
    errors : Series
        The leave-one-out error, by k.
    k : int
        The number of neighbours.
    tuned : bool
        Whether k was chosen by `best_k`.
    majority_error : float
        The error of always guessing the largest class.
    left_out : DataFrame
        For each row that was predicted from the others: `actual`, `predicted`, `vote_share`,
        `voters`, `tied`, and the `weight`, or number of rows for which it stands; with clusters,
        also the number of its `cluster`.
    confusion : DataFrame
        Those rows' weights, summed by actual and predicted class.
    metric, standardise, seed
        As given.
    folds : Folds or None
        The folds that were left out in place of single rows, if the rows come in clusters.
    """

    n: int
    errors: pd.Series
    k: int
    tuned: bool
    majority_error: float
    left_out: pd.DataFrame
    confusion: pd.DataFrame
    metric: str
    standardise: bool
    seed: int
    folds: Folds | None = field(repr=False)
    voters: Voters = field(repr=False)
    predictors: Predictors = field(repr=False)

    @property
    def inputs(self) -> Sequence[Hashable]:
        return self.predictors.inputs

    @property
    def predictions_note(self) -> str:
        return f"The vote share is that of the winning class, with *k* = {self.k}."

    @property
    def library(self) -> str:
        """The library that searched."""
        return "scipy" if self.voters.in_tree else "scikit-learn"

    @property
    def sampled(self) -> bool:
        """Whether only some of the rows were left out and predicted."""
        return len(self.left_out) < self.n

    @property
    def error(self) -> float:
        """The error at the chosen k."""
        return float(self.errors[self.k])

    @property
    def standard_error(self) -> float:
        """That of `error`, allowing for any clusters: a rough guide, as rows share their voters."""
        rows = self.left_out
        if self.folds is None:
            effective_rows = self.n**2 / (rows["weight"] ** 2).sum()  # Kish's
            return float(np.sqrt(self.error * (1 - self.error) / effective_rows))
        excess = rows["weight"] * ((rows["predicted"] != rows["actual"]) - self.error)
        totals = excess.groupby(rows["cluster"]).sum()
        return float(np.sqrt(len(totals)) * totals.std() / self.n)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Give the result tables."""
        by_class = rates(self.confusion)
        statistics = {
            "n": self.n,
            "n_left_out": len(self.left_out),
            "k": self.k,
            "loo_error": self.error,
            "majority_error": self.majority_error,
            "balanced_accuracy": by_class["recall"].mean(),
            "tied_votes": self.left_out["tied"].sum(),
        }
        by_class["rows"] = by_class["rows"].round().astype(int)
        by_class["left_out"] = self.left_out["actual"].value_counts(sort=False).to_numpy()
        return {
            "errors": self.errors.reset_index(),
            "fit": of_statistics(statistics),
            "classes": by_class.reset_index(),
            "confusion": self.confusion.stack().reset_index(name="rows"),
            "predictions": by_row(self.left_out),
        }

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        return self._predictions(x)["predicted"]

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        winners, tally = classify(self.voters, self.predictors.numbers(x), self.k, self.seed)
        return _outcomes(winners.array, tally).set_axis(x.index)


def fit(
    x: pd.DataFrame,
    y: ArrayLike,
    *,
    neighbours: int | None = None,
    k_max: int = 50,
    standardise: bool = True,
    metric: str = "euclidean",
    clustered_by: ArrayLike | None = None,
    seed: int = SEED,
) -> Neighbours:
    """Find the leave-one-out error for every k up to `k_max`, and predict each row from the others.

    Every row is predicted if there are at most 20,000 distinct ones, or if the search is quick.
    Otherwise each class is sampled, a class of up to 1,000 rows is kept whole (fewer with over 20
    classes), and the rates are weighted.

    Parameters
    ----------
    x : DataFrame
        The predictors. A categorical one enters as a 0/1 column for each level, or one for two.
    y : array-like
        The class of each row.
    neighbours : int, optional
        How many vote. By default, the number with the lowest error.
    k_max : int, default 50
        The most neighbours to try.
    standardise : bool, default True
        Whether to divide each column by its SD.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        The distance.
    clustered_by : array-like, optional
        The person or group that each row belongs to. Ten folds of whole clusters are then left out
        in turn, and not single rows.
    seed : int, default 1
        Seeds the lots that settle tied votes, and any sample or folds.

    Returns
    -------
    Neighbours
    """
    classes = classes_of(x, y)
    require_rows(x, 4, "nearest neighbours")
    predictors = Predictors.of(x, every_level=True)
    x, n = predictors.numbers(x), len(x)
    require_numbers(x)
    folds = None if clustered_by is None else Folds.of(x, clustered_by, seed, classes.codes)
    most = n - (1 if folds is None else int(np.bincount(folds.fold).max()))  # voters for any row
    ks = np.arange(checked_k(min(k_max, most), most)) + 1
    if neighbours is not None:
        ks = np.union1d(ks, checked_k(neighbours, most))
    voters, rng = Voters(x, classes, metric, standardise), np.random.default_rng(seed)
    lots = rng.random(len(voters.points))
    rows, weights = sampling.choose(voters, classes.codes, len(ks), rng)
    actual = classes[rows]
    tally, places, errors = leave_out(voters, rows, ks, weights, folds)

    k = int(neighbours or best_k(errors))
    tally = tally[places, errors.index.get_loc(k)]
    winners = voters.winners(tally, lots[voters.places[rows]])
    left_out = _outcomes(pd.Categorical.from_codes(winners, classes.categories), tally)
    left_out.insert(0, "actual", actual)
    left_out = left_out.assign(weight=weights).set_axis(x.index[rows])
    clusters = None if folds is None else folds.cluster[rows]
    if clusters is not None:
        left_out["cluster"] = clusters + 1
    rule, right = f"The vote with k = {k}", winners == actual.codes
    table = confusion(actual, left_out["predicted"], weights if len(rows) < n else None)
    flags = [
        *_sample_flags(left_out, n),
        *code_flags(x),
        *size_flags(classes),
        *cluster_flags(classes, None if folds is None else folds.cluster),
        *result_flags(rule, actual, right, clusters, weights=weights),
        *_vote_flags(errors, k, left_out, most),
        *([] if standardise else unit_flags(x)),
    ]
    return Neighbours(
        n=n,
        errors=errors,
        k=k,
        tuned=neighbours is None,
        majority_error=1 - np.bincount(classes.codes).max() / n,
        left_out=left_out,
        confusion=table,
        metric=metric,
        standardise=standardise,
        seed=seed,
        folds=folds,
        voters=voters,
        predictors=predictors,
        flags=flags,
    )


def _outcomes(winners: pd.Categorical, tally: np.ndarray) -> pd.DataFrame:
    columns = {
        "predicted": winners,
        "vote_share": tally.max(axis=1) / tally.sum(axis=1),
        "voters": tally.sum(axis=1),
        "tied": leading(tally).sum(axis=1) > 1,
    }
    return pd.DataFrame(columns)


def _sample_flags(left_out: pd.DataFrame, n: int) -> list[Flag]:
    if len(left_out) == n:
        return []
    whole = sampling.kept_whole(len(left_out["actual"].cat.categories))
    text = (
        f"Not every row was predicted. To save time on a table this large, {len(left_out):,} of "
        f"the {n:,} rows were drawn, class by class, and predictions.csv holds only those. Any "
        f"class of up to {whole:,} rows was kept whole. The errors and rates are weighted "
        "to stand for all the rows, and all rows served as neighbours."
    )
    return [Flag("sampled", text)]


def _vote_flags(errors: pd.Series, k: int, left_out: pd.DataFrame, most: int) -> list[Flag]:
    flags = []
    if k == errors.index[-1] == best_k(errors) < most and errors[k] < errors.iloc[:-1].min():
        text = f"The error is lowest at the largest k tried ({k}). Try a larger one, such as "
        flags.append(Flag("largest_k", text, Setting("neighbours", min(2 * k, most, 1000)), "."))
    if (typical := left_out["voters"].median()) >= 2 * k:
        text = (
            f"Many rows lie at equal distances, so a typical vote has {typical:,.0f} voters, not "
            f"{k}. Software that stops at exactly k will give answers that depend on row order."
        )
        flags.append(Flag("tied_distances", text))
    if (tied := np.average(left_out["tied"], weights=left_out["weight"])) > _MANY_TIES:
        text = f"{tied:.0%} of the votes are tied, and their predictions were drawn by lot."
        flags.append(Flag("tied_votes", text))
    return flags
