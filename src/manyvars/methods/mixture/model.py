"""Choosing a mixture by BIC, and reading it as clusters."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._clustering import flags, validity
from manyvars.methods._clustering.result import USUAL_K, Clustering, require_k
from manyvars.methods._shared.checks import require_choice, require_independent, require_rows
from manyvars.methods._shared.tables import by_row
from manyvars.methods.distances import Space
from manyvars.methods.mixture import search
from manyvars.methods.mixture.flags import CLEAR_BIC, of_choice, of_columns
from manyvars.methods.mixture.shapes import SHAPES
from manyvars.methods.model import SEED

FIRST_K = 6  # more components are tried, up to 10, only while BIC still improves
ROWS_PER_COMPONENT, FEWEST_TRIED = 5, 4  # on a tiny table, BIC would reward one for each pair
MAX_K = 20
MAX_COLUMNS = 50
MIN_ROWS = 10


@dataclass(frozen=True, kw_only=True)
class Mixture(Clustering):
    """A mixture of normal distributions. `predictions` gives new rows' probabilities.

    Attributes
    ----------
    k : int
        The number of components. They are numbered from 1, largest first.
    covariance : {"full", "tied", "diagonal"}
        Their shape: mclust's VVV, EEE or VVI.
    bic : DataFrame
        By number of components, a column for each shape. Lower is better, the columns are
        standardised, and NaN marks a model with no proper fit.
    log_likelihood : float
        Of the standardised columns.
    probabilities : DataFrame
        Each row's probability of belonging to each component.
    clusters : Series
        Each row's most probable component.
    summary : DataFrame
        By cluster: `size`, the component's `weight`, and its rows' mean `probability`.
    centres, profiles : DataFrame
        The components' means: in the columns' own units, and in SDs from the overall mean.
    covariances : ndarray
        The components' covariance matrices, in the columns' own units.
    cloud : Comparison or None
        The comparison with single clouds of the same covariance, unless k is 1.
    single_bic : float
        The BIC of one normal distribution. `found` needs one lower by 6, and a win over the clouds.
    """

    covariance: str
    bic: pd.DataFrame
    single_bic: float
    log_likelihood: float
    probabilities: pd.DataFrame
    covariances: np.ndarray
    _fit: search.Fit

    @property
    def found(self) -> bool:
        return super().found and bool(self._fit.bic <= self.single_bic - CLEAR_BIC)

    @property
    def is_best(self) -> bool:
        """Whether no model that was tried has a lower BIC."""
        return bool(np.isclose(self._fit.bic, self.bic.min(axis=None), rtol=0, atol=1e-3))

    @property
    def predictions_note(self) -> str:
        return "Each gets its most probable cluster, and its probability of belonging to each."

    @property
    def uncertainty(self) -> pd.Series:
        """Each row's probability of not belonging to its cluster."""
        values = 1 - self.probabilities.to_numpy().max(axis=1)
        return pd.Series(values, self.clusters.index, name="uncertainty")

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = self._tables(
            bic=self._fit.bic,
            log_likelihood=self.log_likelihood,
            parameters=self._fit.shape.parameters(self.k),
        )
        shares = self.probabilities.add_prefix("probability_")
        tables["clusters"] = by_row(pd.concat([self.clusters, self.uncertainty, shares], axis=1))
        bic = self.bic.melt(value_name="bic", ignore_index=False).reset_index()
        return {"bic": bic} | tables

    def _predict(self, x: pd.DataFrame) -> pd.Series:
        return self._predictions(x)["predicted"]

    def _predictions(self, x: pd.DataFrame) -> pd.DataFrame:
        shares = self._fit.probabilities(self.space.place(x))
        table = pd.DataFrame(shares, x.index, self.summary.index).add_prefix("probability_")
        table.insert(0, "predicted", pd.array(shares.argmax(axis=1) + 1, "Int64"))
        return table.rename_axis(columns=None)


def fit(
    x: pd.DataFrame,
    *,
    clusters: int | None = None,
    covariance: str | None = None,
    seed: int = SEED,
) -> Mixture:
    """Fit mixtures of normal distributions, and keep the one with the lowest BIC.

    One to six components are tried, and up to ten while BIC still improves. A fit is passed over
    if a component has collapsed onto a few rows. The result depends neither on the order of the
    rows nor on the units.

    Parameters
    ----------
    x : DataFrame
        Complete rows of at most 50 numeric columns.
    clusters : int, optional
        How many components to keep, at most 20.
    covariance : {"full", "tied", "diagonal"}, optional
        Each component has its own covariance matrix, all share one, or each has its own variances
        and no correlations. By default all three are tried.
    seed : int, default 1
        The seed of the starts and the clouds.

    Returns
    -------
    Mixture
    """
    space = _checked(x, clusters, covariance)
    points = space.place(x)
    drawn = np.random.default_rng(seed).permutation(space.order(points))
    shapes = [covariance] if covariance else SHAPES
    trials = search.Search(points[drawn], shapes, clusters, seed)
    most = int(np.clip(len(x) // ROWS_PER_COMPONENT, FEWEST_TRIED, USUAL_K))
    while trials.k < max(min(FIRST_K, most), clusters or 0):
        trials.extend()
    while not clusters and trials.k < most and _best(trials, None).k == trials.k:
        trials.extend()
    best = _best(trials, clusters)

    shares = best.probabilities(points)
    k, order = best.k, np.lexsort([-best.sums[:, 0], -_sizes(shares)])
    best, shares = replace(best, sums=best.sums[order]), shares[:, order]
    labels, numbers = shares.argmax(axis=1), pd.RangeIndex(1, k + 1, name="cluster")
    weights, means, _ = (part[0] for part in best.shape.estimates(best.sums[None]))
    sureness = pd.Series(shares.max(axis=1)).groupby(labels + 1).mean()
    summary = {"size": _sizes(shares), "weight": weights, "probability": sureness}
    bic = pd.Series({key: one.bic if one else np.nan for key, one in trials.fits.items()})
    profiles = pd.DataFrame(means, numbers, x.columns)
    drawn = drawn[: validity.GAP_ROWS]
    gaps = validity.gaps(points[drawn], labels[drawn])
    has_gap = gaps["gap"].any()
    model = Mixture(
        k=k,
        chosen=clusters is None,
        covariance=best.shape.name,
        bic=bic.unstack()[list(shapes)].rename_axis(index="k", columns="covariance"),
        single_bic=search.single_bic(points),
        log_likelihood=best.log_likelihood,
        probabilities=pd.DataFrame(shares, x.index, numbers),
        clusters=pd.Series(labels + 1, x.index, name="cluster"),
        summary=pd.DataFrame(summary, numbers),
        centres=profiles * space.scale + space.centre,
        profiles=profiles,
        covariances=best.shape.matrices(best.sums[None])[0] * np.outer(space.scale, space.scale),
        cloud=search.against_clouds(trials.points, best, seed, has_gap) if k > 1 else None,
        gaps=gaps,
        space=space,
        _fit=best,
    )
    model.flags.extend(flags.of_clustering(model, x) if k > 1 or model.is_best else [])
    model.flags.extend(of_choice(model.bic, k, model.covariance, model.uncertainty, model.chosen))
    model.flags.extend(of_columns(x, model.clusters, k, best.shape.parameters(k)))
    return model


def _checked(x: pd.DataFrame, clusters: int | None, covariance: str | None) -> Space:
    require_choice("covariance", covariance or SHAPES[0], SHAPES)
    if x.shape[1] > MAX_COLUMNS:
        raise UserError(
            f"Too many columns: a mixture takes at most {MAX_COLUMNS}, and there are "
            f"{x.shape[1]:,}. Use kmeans or hclust, or fit it to the scores from pca.",
            code="too_many_columns",
        )
    needed = max(MIN_ROWS, x.shape[1] + 2)
    require_rows(x, needed, "a mixture of these columns, unlike kmeans or hclust,")
    if clusters is not None:
        require_k(clusters, 1, min(MAX_K, len(x) // 2))
    space = Space.of(x)
    require_independent(x)
    return space


def _best(trials: search.Search, k: int | None) -> search.Fit:
    """The fit of lowest BIC, with k components if that is given."""
    fits = [one for (size, _), one in trials.fits.items() if one and k in (None, size)]
    if not fits:
        raise UserError(
            "No such mixture has a proper fit: a component always collapses onto a few rows, or "
            "onto one value of a column. Use fewer ",
            Setting("clusters"),
            ", leave out columns with few values, or use kmeans.",
            code="no_proper_fit",
        )
    return min(fits, key=lambda one: (round(one.bic, 4), SHAPES.index(one.shape.name)))


def _sizes(shares: np.ndarray) -> np.ndarray:
    return np.bincount(shares.argmax(axis=1), minlength=shares.shape[1])
