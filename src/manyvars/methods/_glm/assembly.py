"""The steps from fits to a model that both regressions take."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._glm import additions, codes, flags, predictors
from manyvars.methods._glm.fits import Fit, Solver
from manyvars.methods._glm.model import GeneralisedLinear
from manyvars.methods._glm.sample import Sample
from manyvars.methods.design import Formula, quoted

_Model = TypeVar("_Model", bound=GeneralisedLinear)


def fitted(sample: Sample, build: Callable[[Sample], _Model]) -> _Model:
    """Fit the sample and, if it was imputed, its complete rows as well."""
    try:
        model = build(sample)
    except UserError as error:
        raise _with_cure(error, sample.designs[-1].formula) from None
    if sample.imputations is None:
        return model
    try:
        complete_rows = replace(sample.complete_cases(), designs=sample.designs[-1:])
        return replace(model, complete_case=build(complete_rows))
    except UserError as error:
        opening = (
            f"The model cannot be fitted to the {sample.sizes['complete_rows']:,} complete rows "
            "alone, so there is nothing to check the imputed result against. The reason: "
        )
        reason = str(error).partition(". ")[0].rstrip(".")
        return replace(model, flags=[*model.flags, Flag("no_complete_case", opening, reason, ".")])


def shared_fields(
    fits: list[Fit],
    solve: Solver,
    *,
    coefficients: pd.DataFrame,
    tests: pd.DataFrame,
    rows: pd.DataFrame,
    own_flags: list[Flag],
    uneven: bool = False,
) -> dict[str, Any]:
    """Check the fits for overlap, curves and influence, and give the fields of any model."""
    first, sample = fits[0], fits[0].sample
    tried = additions.tests(fits, solve, uneven or sample.surveyed)
    vif = predictors.inflation(first.basis)
    curved = [variable.key for (variable,) in flags.significant(tried, "square")["variables"]]
    return {
        "coefficients": coefficients,
        "terms": predictors.describe(first.basis, first.rows),
        "columns": tests.assign(vif=vif, curved=tests.index.isin(curved)),
        "additions": tried,
        "rows": rows,
        "sample": sample,
        "basis": replace(first.basis, q=first.basis.q[:0].copy()),  # its rows are not needed again
        "flags": [
            *own_flags,
            *codes.flags(fits, solve, coefficients, tried),
            *flags.shared(first, vif, tried, rows["cooks"]),
            *flags.imputed(sample, coefficients),
        ],
    }


def _with_cure(error: UserError, formula: Formula) -> UserError:
    """Spell out how to leave a column out, for a user who has written no formula."""
    blamed = [name for name in formula.columns if name in error.columns]
    if error.code not in ("collinear", "separation") or not blamed:
        return error
    if formula.typed or len(formula.terms) == 1:
        return error
    cure = Setting("formula", f"{formula.left.spelt} ~ . - {quoted(blamed[-1])}")
    more = f" To go on without '{blamed[-1]}', use ", cure, "."
    return UserError(*error.parts, *more, code=error.code, columns=error.columns)
