"""How the groups of one grouping differ from each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from manyvars.methods.mixed.equations import Effects
from manyvars.methods.mixed.groupings import Grouping
from manyvars.methods.mixed.likelihood import SINGULAR, Point


@dataclass(frozen=True)
class Variation:
    """The random effects of one grouping.

    Attributes
    ----------
    covariance : DataFrame
        Of the effects, in the data's units.
    sds : Series
    correlations : DataFrame
        The `correlation` of each `term` with each `other` that the model lets it vary with.
    effects, errors : DataFrame
        Each group's predicted effects, and their SDs given the data, as in lme4's `ranef`.
    mean_variance : float
        What the effects add to the variance of a row, on average.
    singular : bool
        Whether some effect, or some combination of them, does not vary at all.
    """

    grouping: Grouping = field(repr=False)
    singular: bool
    _root: np.ndarray = field(repr=False)  # of the covariance, for the whitened columns
    _modes: np.ndarray = field(repr=False)
    _point: Point = field(repr=False)

    @property
    def covariance(self) -> pd.DataFrame:
        root, names = self.grouping.whitening @ self._root, self.grouping.names
        return pd.DataFrame(root @ root.T, names, names)

    @property
    def sds(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.grouping.names)

    @property
    def correlations(self) -> pd.DataFrame:
        sds, names = self.sds.where(self.sds > 0).to_numpy(), np.array(self.grouping.names)
        later, earlier = np.nonzero(np.tril(self.grouping.fitted.free, -1))
        values = self.covariance.to_numpy()[earlier, later] / (sds[earlier] * sds[later])
        pairs = {"term": names[earlier], "other": names[later], "correlation": values.clip(-1, 1)}
        return pd.DataFrame({"group": self.grouping.name} | pairs)

    @property
    def mean_variance(self) -> float:
        return float(self.variance_in_rows(self.grouping.fitted).mean())

    @cached_property
    def effects(self) -> pd.DataFrame:
        grouping = self.grouping
        return pd.DataFrame(self._modes @ grouping.whitening.T, grouping.labels, grouping.names)

    @cached_property
    def errors(self) -> pd.DataFrame:
        own, solution = self.grouping.fitted, self._point.solution
        groups = np.repeat(np.arange(own.groups), len(own.free))
        # One made-up row for each effect of each group, which is in no other grouping.
        rows = [
            replace(e, codes=groups, values=np.tile(self.grouping.whitening, (own.groups, 1)))
            if e is own
            else replace(e, codes=0 * groups - 1, values=np.zeros((len(groups), len(e.free))))
            for e in solution.equations.effects
        ]
        variances = self._point.variance * solution.uncertainty(rows)[0].clip(0)
        return pd.DataFrame(np.sqrt(variances).reshape(own.groups, -1), *self.effects.axes)

    def table(self, aliases: pd.Index | None) -> pd.DataFrame:
        """One row for each effect of each group, named by its label unless there are `aliases`."""
        levels = self.grouping.labels if aliases is None else aliases
        index = pd.MultiIndex.from_product([levels, self.grouping.names], names=["level", "term"])
        table = index.to_frame(index=False)
        table.insert(0, "group", self.grouping.name)
        effects, errors = self.effects.to_numpy().ravel(), self.errors.to_numpy().ravel()
        return table.assign(estimate=effects, std_error=errors)

    def in_rows(self, rows: Effects) -> np.ndarray:
        """What their groups' effects add to these rows. An unseen group adds nothing."""
        return np.einsum("nk,nk->n", rows.values, self._modes[rows.codes]) * (rows.codes >= 0)

    def variance_in_rows(self, rows: Effects) -> np.ndarray:
        """The variance of that, over all groups that could have been drawn."""
        return ((rows.values @ self._root) ** 2).sum(axis=1)


def variations(groupings: Sequence[Grouping], point: Point) -> dict[str, Variation]:
    """Describe each grouping at the maximum, with any negligible SD set to zero."""
    found = {}
    modes = point.solution.effects(point.residual)
    for grouping, factor, own in zip(groupings, point.solution.factors, modes, strict=True):
        directions, sds, _ = np.linalg.svd(factor)
        root = np.sqrt(point.variance) * directions * np.where(sds < SINGULAR, 0, sds)
        root[np.linalg.norm(factor, axis=1) < SINGULAR] = 0
        found[grouping.name] = Variation(grouping, bool(sds.min() < SINGULAR), root, own, point)
    return found
