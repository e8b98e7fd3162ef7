"""Fitting a map, and measuring how faithful it is."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import require_independent, require_rows
from manyvars.methods._shared.tables import by_row, of_eigenvalues, of_statistics
from manyvars.methods.distances import Space
from manyvars.methods.distances.flags import of_distances
from manyvars.methods.distances.matrices import ABOUT_ZERO
from manyvars.methods.mds import classical, flags, kruskal, pairs
from manyvars.methods.model import SEED, Transformer
from manyvars.methods.signs import orient

MAX_ROWS = 10_000


@dataclass(frozen=True, kw_only=True)
class MDS(Transformer):
    """A map of the rows. `transform` adds new rows to a classical map that was made from columns.

    Attributes
    ----------
    coordinates : DataFrame
        By row: Dim1, Dim2, ...
    nonmetric : bool
        Whether the map keeps only the order of the distances.
    eigenvalues : Series
        Of classical scaling, largest first. Negative ones show that no flat map is exact.
    goodness_of_fit : float
        The classical map's share of the sum of absolute eigenvalues.
    correlations : DataFrame
        Of each numeric column with each dimension.
    pairs : DataFrame
        By pair of rows: `first`, `second`, `distance` and `map_distance`. A non-metric map adds
        `fitted`, the values nearest to the map's distances that are in the order of the data's.
    sample_size : int or None
        The number of pairs, if they are a sample.
    space : Space
        The scaling of the columns, and the distance.
    """

    coordinates: pd.DataFrame
    nonmetric: bool
    eigenvalues: pd.Series
    goodness_of_fit: float
    correlations: pd.DataFrame
    pairs: pd.DataFrame
    sample_size: int | None
    space: Space
    _placer: classical.Placer

    @property
    def metric(self) -> str:
        """The distance, or "given"."""
        return self.space.metric

    @property
    def stress(self) -> float:
        """The typical error of a distance on the map, relative to the typical distance.

        For a non-metric map this is Kruskal's stress-1.
        """
        on_map = self.pairs["map_distance"]
        target = self.pairs["fitted" if self.nonmetric else "distance"]
        size = np.linalg.norm(on_map if self.nonmetric else target)
        return float(np.linalg.norm(on_map - target) / size)

    @property
    def negative_share(self) -> float:
        """The negative eigenvalues' share of the sum of absolute eigenvalues."""
        return float(self.eigenvalues.clip(upper=0).abs().sum() / self.eigenvalues.abs().sum())

    @property
    def inputs(self) -> list[Hashable]:
        self.space.require_columns()
        if self.nonmetric:
            raise UserError(
                Setting("predict"),
                " cannot be combined with ",
                Setting("nonmetric"),
                ": such a map has no rule for new rows. Map them with the others, or use the "
                "classical map.",
                code="no_prediction",
            )
        return self.space.columns

    @property
    def predictions_note(self) -> str:
        return "Each is placed by its distances to the rows on the map, which do not move."

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"coordinates": by_row(self.coordinates)}
        if len(self.correlations):
            tables["correlations"] = self.correlations.reset_index(names="variable")
        n = len(self.coordinates)
        if self.nonmetric:
            return tables | {"fit": of_statistics({"n": n, "stress": self.stress})}
        spectrum = of_eigenvalues(self.eigenvalues)
        fit = {
            "n": n,
            "goodness_of_fit": self.goodness_of_fit,
            "stress": self.stress,
            "negative_share": self.negative_share,
        }
        kept = spectrum.head(self.coordinates.shape[1])
        return tables | {"eigenvalues": kept, "fit": of_statistics(fit), "spectrum": spectrum}

    def _transform(self, x: pd.DataFrame) -> pd.DataFrame:
        placed = self._placer(self.space, self.space.place(x))
        return pd.DataFrame(placed, x.index, self.coordinates.columns)


def fit(
    x: pd.DataFrame,
    *,
    metric: str = "euclidean",
    dimensions: int = 2,
    standardise: bool = True,
    nonmetric: bool = False,
    seed: int = SEED,
) -> MDS:
    """Place rows on a map whose distances imitate those between the rows.

    Parameters
    ----------
    x : DataFrame
        Up to 10,000 complete rows, or 1,000 for a non-metric map.
    metric : {"euclidean", "manhattan", "gower"}, default "euclidean"
        The distance. Only Gower's takes categories.
    dimensions : int, default 2
        Those of the map.
    standardise : bool, default True
        Whether to give each column an SD of 1 first.
    nonmetric : bool, default False
        Whether to keep only the order of the distances.
    seed : int, default 1
        The seed of a non-metric map's starts, and of any sample of pairs.

    Returns
    -------
    MDS
    """
    _require_size(x, dimensions, nonmetric)
    if metric != "gower" and x.shape[1] < dimensions:
        raise UserError(
            f"Too few columns: a map in {dimensions} dimensions needs at least {dimensions} "
            f"numeric columns, not {x.shape[1]}. Choose more columns."
        )
    return _fit(x, Space.of(x, metric, standardise), dimensions, nonmetric, seed)


def from_distances(
    distances: pd.DataFrame, *, dimensions: int = 2, nonmetric: bool = False, seed: int = SEED
) -> MDS:
    """Draw a map from distances or dissimilarities that are already known.

    Parameters
    ----------
    distances : DataFrame
        A square, symmetric matrix with zeros on its diagonal. Its index names the rows.
    dimensions, nonmetric, seed
        As for `fit`.

    Returns
    -------
    MDS
    """
    _require_size(distances, dimensions, nonmetric)
    return _fit(distances, Space.given(distances), dimensions, nonmetric, seed)


def _require_size(x: pd.DataFrame, dimensions: int, nonmetric: bool) -> None:
    if nonmetric and len(x) > kruskal.MAX_ROWS:
        raise UserError(
            "Too many rows: ",
            Setting("nonmetric"),
            f" takes at most {kruskal.MAX_ROWS:,}, and there are {len(x):,}. Use a sample of the "
            "rows, or the classical map.",
            code="too_many_rows",
        )
    if len(x) > MAX_ROWS:
        raise UserError(
            f"Too many rows: MDS takes at most {MAX_ROWS:,}, and there are {len(x):,}. Use a "
            "sample of the rows, or PCA, which draws the same map as Euclidean MDS.",
            code="too_many_rows",
        )
    if dimensions < 1:
        raise UserError(f"A map needs at least one dimension, not {dimensions}.")
    require_rows(x, dimensions + 1, "MDS")


def _fit(x: pd.DataFrame, space: Space, dimensions: int, nonmetric: bool, seed: int) -> MDS:
    points = space.place(x)
    values, vectors = classical.solve(space, points, dimensions)
    available = int((values > ABOUT_ZERO * values[0]).sum())
    if available < dimensions:
        if space.metric in ("euclidean", "manhattan"):
            require_independent(x.astype(float))
        raise UserError(
            f"The distances fill only {available} of the map's {dimensions} dimensions. Use ",
            Setting("dimensions", available),
            ", or see whether one column dwarfs the rest." if space.matrix is None else ".",
        )
    mapped = vectors * np.sqrt(values[:dimensions])
    if nonmetric:
        order = space.order(points)
        mapped[order] = kruskal.solve(space.pairs(points[order]), mapped[order], seed)
    names = [f"Dim{j + 1}" for j in range(dimensions)]
    coordinates = orient(pd.DataFrame(mapped, x.index, names))
    sampled = not nonmetric and len(x) * (len(x) - 1) // 2 > pairs.MAX_PAIRS
    compared = pairs.table(space, points, coordinates, sampled, seed)
    if nonmetric:
        ranked = kruskal.Order(compared["distance"].to_numpy())
        compared["fitted"] = ranked.disparities(compared["map_distance"].to_numpy())
    correlations = _unit(points[:, : len(space.numeric)]).T @ _unit(coordinates.to_numpy())
    shares = values / np.abs(values).sum()
    model = MDS(
        coordinates=coordinates,
        nonmetric=nonmetric,
        eigenvalues=pd.Series(
            values, pd.RangeIndex(1, len(values) + 1, name="dimension"), name="eigenvalue"
        ),
        goodness_of_fit=float(shares[:dimensions].sum()),
        correlations=pd.DataFrame(correlations, space.numeric, names),
        pairs=compared,
        sample_size=len(compared) if sampled else None,
        space=space,
        _placer=classical.Placer(points, coordinates.to_numpy()),
    )
    if nonmetric:
        model.flags.extend(flags.of_nonmetric(model.stress, compared["fitted"], coordinates))
    else:
        model.flags.extend(flags.of_classical(shares, model.stress, coordinates))
    model.flags.extend([*flags.of_rows(coordinates), *of_distances(x, space)])
    return model


def _unit(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0).clip(1e-300)
