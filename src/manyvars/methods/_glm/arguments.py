"""From the arguments of a regression's `fit` to its sample."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias

import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._glm.completion import complete
from manyvars.methods._glm.sample import Sample, learn_like, require_survey
from manyvars.methods._shared.checks import require_names, require_rows, require_same_rows
from manyvars.methods._shared.wording import some
from manyvars.methods.design import Formula, additive, learn, parse, quoted
from manyvars.methods.model import SEED

MOST_MODELS = 10
Column: TypeAlias = pd.Series | Hashable | None  # values, or the name of a column of `x`


def prepare(
    x: pd.DataFrame,
    y: pd.Series | None,
    formula: str | Sequence[str] | None = None,
    reference: Mapping[Hashable, object] | None = None,
    weights: Column = None,
    clustered_by: Column = None,
    impute: bool = False,
    imputations: int | None = None,
    auxiliary: Sequence[Hashable] = (),
    seed: int = SEED,
) -> Sample:
    """Check the arguments of a regression's `fit`, impute if asked to, and fix the coding."""
    require_names(x)
    named = [given for given in (weights, clustered_by) if isinstance(given, Hashable)]
    weights, clusters = _column(x, weights, "weights"), _column(x, clustered_by, "clustered_by")
    auxiliary = [auxiliary] if isinstance(auxiliary, str) else auxiliary
    auxiliaries = [_column(x, name, "auxiliary") for name in auxiliary]
    texts = [formula] if isinstance(formula, str) else list(formula or [])
    data, formulas = _formulas(
        x.drop(columns=[n for n in (*named, *auxiliary) if n in x]), y, texts
    )
    require_survey(weights, clusters, len(data))
    if (imputations is not None or auxiliaries) and not impute:
        cure = " has no effect without ", Setting("impute", True), "."
        raise UserError(
            Setting("auxiliary" if auxiliaries else "imputations"), *cure, code="needs_option"
        )
    require_rows(data, len(formulas[-1].terms) + 2, "this regression")
    completed = None
    if impute and data.isna().any(axis=None):
        known = pd.concat([data, *auxiliaries], axis=1)
        completed = complete(known, formulas[-1], seed, imputations, weights, clusters)
    first = data if completed is None else next(iter(completed))
    largest = learn(formulas[-1], first, reference=reference)
    smaller = [learn_like(one, largest, first) for one in formulas[:-1]]
    return Sample(
        data, [*smaller, largest], weights, clusters, completed, seed, impute and not completed
    )


def _formulas(
    x: pd.DataFrame, y: pd.Series | None, texts: list[str]
) -> tuple[pd.DataFrame, list[Formula]]:
    """The formulas, each with its response, and a table of just the columns that they read."""
    data, name = x, None
    if y is not None:
        require_same_rows(x, y)
        name = "y" if getattr(y, "name", None) is None else y.name
        while name in x and not texts:
            name = f"{name}′"
        data = x.drop(columns=name, errors="ignore")
        data = pd.concat([data, pd.Series(y).set_axis(x.index).rename(name)], axis=1)
    if len(texts) > MOST_MODELS:
        raise UserError(f"At most {MOST_MODELS} formulas can be compared at once.")
    opening = "" if y is None else f"{quoted(name)} ~ "
    texts = [opening + text.strip(" ~") if "~" not in text.strip(" ~") else text for text in texts]
    formulas = [parse(text, data.columns) for text in texts] or [additive(x.columns, name)]
    last = formulas[-1]
    if last.response is None:
        raise UserError("Give the response as `y`, or on the left of a formula.")
    if y is not None and name not in last.response.columns:
        raise UserError(f"The response is '{name}', but the formula has '{last.response.name}'.")
    if not last.terms:
        raise UserError("A regression needs at least one predictor. Choose some columns.")
    _require_same_columns(formulas[:-1], last)
    return data[list(dict.fromkeys([*last.columns, *last.response.columns]))], formulas


def _require_same_columns(smaller: Iterable[Formula], last: Formula) -> None:
    for formula in smaller:
        if formula.response != last.response:
            raise UserError(
                f"'{formula.text}' and '{last.text}' have different responses, so no test can "
                "compare them. Fit each in a report of its own.",
                code="not_nested",
            )
        if extra := [name for name in formula.columns if name not in last.columns]:
            raise UserError(
                f"The models are not nested: '{formula.text}' has {some(extra)}, which the last "
                "lacks. List them from the smallest to the largest.",
                code="not_nested",
                columns=extra,
            )
        if not (formula.terms or formula.intercept):
            raise UserError(f"'{formula.text}' has nothing to fit. For the mean alone, write ~ 1.")


def _column(x: pd.DataFrame, given: Column, option: str) -> pd.Series | None:
    if given is None:
        return None
    if isinstance(given, Hashable):
        if given not in x:
            raise UserError(Setting(option), f" names '{given}', which is not a column.")
        return x[given]
    require_same_rows(x, given)
    column = pd.Series(given).set_axis(x.index)
    return column.rename(option) if column.name is None else column
