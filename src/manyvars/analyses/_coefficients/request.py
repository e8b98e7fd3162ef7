"""From the settings of a model with formulas to what is read, and to the arguments of its fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from manyvars import reading
from manyvars.analyses.spec import Settings
from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import design
from manyvars.methods._shared.wording import some

_Model = TypeVar("_Model", bound=Any)  # a model with a `basis`


def for_formulas(formulas: Sequence[str] | None, settings: Settings) -> dict[str, Any]:
    """The keywords of `reading.read` that load just the columns that these formulas need."""
    if not formulas:
        return {}
    if not isinstance(formulas, list | tuple):
        raise UserError(Setting("formula"), " must be a formula, or a list of them.")
    sides = [design.mentioned(text) for text in formulas]
    response, _, dotted = sides[-1]
    left = list(response.columns) if response else [settings["response"]]
    if left == [None]:
        raise UserError("Put the response on the left of the formula, as in y ~ a + b.")
    if settings["response"] not in (None, *left):
        raise UserError(
            Setting("response", settings["response"]),
            f" contradicts the formula, whose response is '{response.name if response else ''}'. "
            "Give only the formula.",
            code="cannot_combine",
        )
    variables = [variable for _, right, _ in sides for variable in right]
    named = [*left[1:], *design.columns_of(variables)]
    as_numbers = set(design.columns_of(v for v in variables if v.function != "factor"))
    factors = [v.columns[0] for v in variables if v.columns[0] not in as_numbers]
    found = {"response": left[0], "categorical": [*_listed(settings["categorical"]), *factors]}
    if dotted and not settings["columns"]:
        return found | {"also": list(dict.fromkeys(named))}
    if not named and not dotted:
        raise UserError("A regression needs at least one predictor. Put some in the formula.")
    return found | {"columns": list(dict.fromkeys([*_listed(settings["columns"]), *named]))}


def arguments(table: reading.Table, settings: Settings) -> dict[str, Any]:
    """The keywords of `regression.fit` and `logistic.fit`. Reading has set the reference levels."""
    formulas = settings["formula"]
    if formulas and not settings["impute"]:
        checked(formulas, table)
    return {
        "weights": table.weights,
        "clustered_by": table.clusters,
        "auxiliary": _unused(formulas, table) if formulas else [],
        **{name: settings[name] for name in ("formula", "impute", "imputations", "seed")},
    }


def with_logs(model: _Model, table: reading.Table) -> _Model:
    """Tell a model which columns reading took as logarithms, so that it can undo that."""
    coded = replace(model.basis.design, logged=table.logged)
    return replace(model, basis=replace(model.basis, design=coded))


def checked(formulas: Sequence[str], table: reading.Table) -> list[str]:
    """Refuse a chosen column that no formula has."""
    if extra := _unused(formulas, table):
        raise UserError(
            Setting("columns"),
            f" has {some(extra)}, which the formula does not use. Give the formula alone, or write "
            "a dot in it for the chosen columns.",
            code="cannot_combine",
            columns=extra,
        )
    return list(formulas)


def _unused(formulas: Sequence[str], table: reading.Table) -> list[str]:
    sides = [design.mentioned(text) for text in formulas]
    named = set(design.columns_of(v for left, right, _ in sides for v in [left, *right] if v))
    extra = [name for name in table.x if name not in named]
    absent = {str(name).casefold() for name in named if name not in table.x}
    misspelt = absent & {name.casefold() for name in extra}
    return [] if sides[-1][2] or misspelt else extra  # the parser will name a misspelling


def _listed(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []
