"""Predictors as a table of numbers, coded alike for the first rows and for new ones."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from manyvars.errors import UserError
from manyvars.methods import design
from manyvars.methods._shared.checks import require_levels, require_names
from manyvars.methods._shared.columns import categories

MOST_LEVELS = 30  # of a categorical predictor


@dataclass(frozen=True)
class Predictors:
    """Replaces each categorical column by a 0/1 column for each level after its first.

    Attributes
    ----------
    inputs : list
        The columns that it takes.
    sources : dict
        For each column that it gives, the input and the level, which is None for a number.
    coding : Design or None
        None if every input is a number.
    """

    inputs: list[Hashable]
    sources: dict[Hashable, tuple[Hashable, Hashable | None]]
    coding: design.Design | None

    @classmethod
    def of(cls, x: pd.DataFrame, *, every_level: bool = False) -> Self:
        """Learn the coding from complete rows.

        With `every_level`, the first of three or more levels has a column too, so that distances
        do not depend on which is first.
        """
        if x.shape[1] == 0:
            raise UserError("There must be at least one predictor. Choose some columns.")
        require_names(x)
        kinds = {name: pd.api.types.is_numeric_dtype(kind) for name, kind in x.dtypes.items()}
        if all(kinds.values()):
            return cls(list(x), {name: (name, None) for name in x}, None)
        for name in (name for name, numeric in kinds.items() if not numeric):
            require_levels(categories(x[name]), MOST_LEVELS)
        as_floats = x.astype({name: float for name, numeric in kinds.items() if numeric})
        coding = design.learn(design.additive(x.columns), as_floats)
        if every_level:
            firsts = [(design.Part(v, n.index[0]),) for v, n in coding.counts.items() if len(n) > 2]
            coding = replace(coding, parts=coding.parts + firsts)
        pairs = [(part.variable.key, part.level) for (part,) in coding.parts[1:]]
        return cls(list(x), {_name(*pair): pair for pair in pairs}, coding)

    def numbers(self, x: pd.DataFrame) -> pd.DataFrame:
        """Code complete rows that hold the inputs, in order."""
        if self.coding is not None:
            return pd.DataFrame(self.coding.matrix(x)[:, 1:], x.index, list(self.sources))
        for name, kind in x.dtypes.items():
            if not pd.api.types.is_numeric_dtype(kind):
                raise UserError(f"Column '{name}' should hold numbers.", columns=[name])
        return pd.DataFrame(
            x.to_numpy(float, na_value=float("nan")), x.index, x.columns, copy=False
        )

    def labels(self, label: Callable[..., str]) -> dict[Hashable, str]:
        """What to call each column that it gives, if `label` says what to call an input."""
        return {name: str(_name(label(one), level)) for name, (one, level) in self.sources.items()}


def _name(column: Hashable, level: Hashable | None) -> Hashable:
    return column if level is None else f"{column} = {level}"
