"""From a formula and its rows to a fitted mixed model."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import design
from manyvars.methods._shared.checks import require_numbers, require_same_rows
from manyvars.methods._shared.columns import is_number
from manyvars.methods._shared.threads import one_thread
from manyvars.methods.mixed import groupings, notation
from manyvars.methods.mixed.equations import Equations
from manyvars.methods.mixed.flags import flags
from manyvars.methods.mixed.model import MixedModel
from manyvars.methods.mixed.notation import Notation
from manyvars.methods.mixed.search import Maximum, maximise

_EXACT = 1e-11  # residuals below this share of the response's spread are rounding error
_NOISELESS = 1e-5  # the same, for the residual SD beside what the fixed terms leave
_INSIDE = 1e-7  # a unit vector this close to a space lies in it


@one_thread()
def fit(
    x: pd.DataFrame,
    y: pd.Series | None = None,
    *,
    formula: str | Sequence[str],
    reference: Mapping[Hashable, object] | None = None,
    reml: bool = True,
) -> MixedModel:
    """Fit a linear mixed model.

    Parameters
    ----------
    x : DataFrame
        Complete rows, one for each measurement, with the predictors and the groups.
    y : Series, optional
        The response, unless it is a column of `x`.
    formula : str or list of str
        As in lme4: `y ~ x + (1 | g)`, `(x | g)` for a random slope, `(x || g)` to leave out its
        correlation, `(1 | a/b)` for b within a, `(1 | a) + (1 | b)` for crossed groups. Several
        nested formulas are compared by maximum likelihood, and the last is returned.
    reference : mapping, optional
        For a categorical predictor, the level that the others are compared with.
    reml : bool, default True
        Whether to maximise the restricted likelihood, or the ordinary one.

    Returns
    -------
    MixedModel
    """
    rows, name = x, None
    if y is not None:
        require_same_rows(x, y)
        name = "y" if getattr(y, "name", None) is None else y.name
        rows = x.copy(deep=False)
        rows[name] = pd.Series(y).array
    texts = [formula] if isinstance(formula, str) else list(formula)
    written = [notation.read(text) for text in texts]
    notation.require_random(written)
    problems = [_Problem.of(one, rows, name, reference or {}) for one in written]
    last = problems[-1]
    used = {c for coding in last.designs for variable in coding.counts for c in variable.columns}
    for column in (reference or {}).keys() - used:
        raise UserError(
            Setting("reference"), f" names '{column}', which is not a categorical predictor."
        )
    comparison = _compare(problems) if len(problems) > 1 else None
    model = MixedModel(
        notation=last.notation,
        basis=last.basis,
        groupings=last.groupings,
        response=last.response,
        least_squares=last.least_squares,
        maximum=last.maximise(reml),
        comparison=comparison,
    )
    return replace(model, flags=flags(model))


@dataclass(frozen=True)
class _Problem:
    """One formula, coded. The search works on what least squares leaves, to keep its digits."""

    notation: Notation
    basis: design.Basis
    groupings: list[groupings.Grouping]
    response: pd.Series
    least_squares: np.ndarray  # the coefficients of `basis.q`
    residuals: np.ndarray  # those of least squares

    @classmethod
    def of(
        cls, written: Notation, rows: pd.DataFrame, name: Hashable, reference: Mapping
    ) -> "_Problem":
        text = written.fixed
        left_side, variables, _ = design.mentioned(text)
        if left_side is None:
            if name is None:
                raise UserError(f"The formula '{written.text}' has no response. Begin it with y ~.")
            text = f"{design.quoted(name)} ~ {text.removeprefix('~')}"
        # A dot stands for the other columns, but not for the groups.
        named = {c for v in (left_side, *variables) if v for c in v.columns}
        known = [c for c in rows.columns if c in named or c not in written.groups]
        fixed = design.parse(text, known)
        if not (fixed.intercept or fixed.terms):
            raise UserError("A mixed model needs an intercept or another fixed term.")
        basis = groupings.coding(fixed, rows, reference)
        response = _measurement(basis.design.response(rows), written)
        random = groupings.learn(written.random, rows, basis, reference)
        values = response.to_numpy(float)
        least_squares = basis.q.T @ values
        residuals = values - basis.q @ least_squares
        if np.abs(residuals).max() < _EXACT * np.ptp(values):
            raise _no_noise(response)
        for grouping in random:
            if not grouping.varies(values):
                raise UserError(
                    f"'{response.name}' is the same in all rows of each group of "
                    f"'{grouping.name}'. Keep one row for each group, and use regression.",
                    code="constant_in_groups",
                    columns=grouping.columns,
                )
        return cls(written, basis, random, response, least_squares, residuals)

    @property
    def designs(self) -> list[design.Design]:
        return [self.basis.design, *(d for grouping in self.groupings for d in grouping.designs)]

    @property
    def parameters(self) -> int:
        return len(self.least_squares) + 1 + sum(int(g.fitted.free.sum()) for g in self.groupings)

    def maximise(self, reml: bool) -> Maximum:
        effects = [grouping.fitted for grouping in self.groupings]
        try:
            found = maximise(Equations(effects, np.c_[self.basis.q, self.residuals]), reml)
        except np.linalg.LinAlgError:  # the noise was lost in the rounding of far larger effects
            raise _no_noise(self.response) from None
        if np.sqrt(found.curvature.point.variance) < _NOISELESS * self.residuals.std():
            raise _no_noise(self.response)
        return found

    def deviance(self) -> tuple[float, bool]:
        """−2 log likelihood at the ordinary maximum, and whether the search for it converged."""
        if self.groupings:
            found = self.maximise(reml=False)
            return found.curvature.point.deviance, found.converged
        return len(self.residuals) * (1 + np.log(2 * np.pi * np.mean(self.residuals**2))), True

    def contains(self, other: "_Problem") -> bool:
        """Whether the other model is a special case of this one."""
        missed = 1 - ((self.basis.q.T @ other.basis.q) ** 2).sum(axis=0)
        ours, theirs = (
            [(set(g.columns), set(d.names)) for g in problem.groupings for d in g.designs]
            for problem in (self, other)
        )
        random = all(
            any(groups == our_groups and effects <= our_effects for our_groups, our_effects in ours)
            for groups, effects in theirs
        )
        return random and bool((missed < _INSIDE).all()) and self.parameters > other.parameters


def _measurement(response: pd.Series, written: Notation) -> pd.Series:
    values = response.nunique()
    if values == 2 or not is_number(response):
        groups = Setting("clustered_by", *written.groups[:1])
        cure = (
            ("Two outcomes suit logistic, with ", groups, " to allow for the groups.")
            if values == 2
            else ("Score ordered answers with ", Setting("order"), ". Classes suit discriminant.")
        )
        raise UserError(
            f"The response '{response.name}' has {values:,} categories, and a linear mixed model "
            "needs a measurement. ",
            *cure,
            code="not_a_measurement",
            columns=[response.name],
        )
    require_numbers(response.to_frame())
    return response.astype(float)


def _no_noise(response: pd.Series) -> UserError:
    return UserError(
        f"The model fits '{response.name}' exactly, or so nearly that the noise cannot be "
        "estimated. Look for a predictor that was computed from the response, or for repeated "
        "rows.",
        code="exact_fit",
        columns=[response.name],
    )


def _compare(problems: list[_Problem]) -> pd.DataFrame:
    """Test each model against the one before it, by the ratio of their ordinary likelihoods."""
    for small, large in pairwise(problems):
        if not (small.response.equals(large.response) and large.contains(small)):
            raise UserError(
                f"'{small.notation.text}' is not a simpler case of '{large.notation.text}'. To be "
                "compared, each formula must keep the response and all the terms of the one before "
                "it, and add to them.",
                code="not_nested",
            )
    table = pd.DataFrame(
        [(p.notation.text, p.parameters, *p.deviance()) for p in problems],
        pd.RangeIndex(1, len(problems) + 1, name="model"),
        ["formula", "parameters", "deviance", "converged"],
    )
    table["aic"] = table["deviance"] + 2 * table["parameters"]
    table["bic"] = table["deviance"] + np.log(len(problems[0].residuals)) * table["parameters"]
    table["df"] = table["parameters"].diff()
    table["statistic"] = (-table["deviance"].diff()).clip(lower=0)
    table["p_value"] = chdtrc(table["df"], table["statistic"])
    variances = pd.Series([p.parameters - len(p.least_squares) for p in problems], table.index)
    return table.assign(adds_random=variances.diff() > 0)
