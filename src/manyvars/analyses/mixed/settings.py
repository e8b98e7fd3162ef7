"""From the settings to the columns that are read, and to the fit."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._coefficients.request import checked, for_formulas, with_logs
from manyvars.analyses.spec import Settings
from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import design, mixed
from manyvars.methods.mixed import MixedModel, notation
from manyvars.methods.mixed.flags import flags
from manyvars.methods.mixed.groupings import Grouping
from manyvars.reading.names import Header


def request(settings: Settings) -> dict[str, Any]:
    """Read the formulas' columns, and the groups as labels."""
    formulas, grouping = settings["formula"], settings["clustered_by"]
    if not formulas:
        return {} if grouping in (None, "none") else _as_groups([grouping], settings)
    if grouping is not None:
        raise UserError(
            Setting("clustered_by"),
            " cannot go with a formula, whose random terms name the groups. Give one of the two.",
            code="cannot_combine",
        )
    written = _read(formulas)
    predictors = {
        name
        for one in written
        for variable in design.mentioned(_plain(one, groups=False))[1]
        for name in variable.columns
    }
    # A column such as the year may be both a number and a grouping, and is then read as a number.
    groups = list(dict.fromkeys(g for one in written for g in one.groups if g not in predictors))
    return for_formulas([_plain(one) for one in written], settings) | _as_groups(groups, settings)


def fit(table: reading.Table, settings: Settings) -> MixedModel:
    """Fit the model. Groups may be people, so only those of the id are named in the report."""
    if formulas := settings["formula"]:
        checked([_plain(one) for one in _read(formulas)], table)
    else:
        formulas = _intercepts(table, settings["clustered_by"])
    model = with_logs(mixed.fit(table.x, table.y, formula=formulas), table)
    if model.response.name in table.logged:  # the fit may have advised the logarithm that it has
        model = replace(model, flags=flags(model))
    unnamed = [g for g in model.groupings if g.columns != (table.schema.id,)]
    return replace(model, aliases={g.name: _first_rows(g, table) for g in unnamed})


def _as_groups(groups: list, settings: Settings) -> dict[str, Any]:
    """Read these columns as labels, of which none is a reference."""
    header = Header(groups)
    if any(header.match(given.partition("=")[0]) for given in settings["reference"] or []):
        raise UserError(
            Setting("reference"),
            " names a column of groups, which have no reference level. Leave it out.",
            code="cannot_combine",
        )
    return {"groups": groups, "clustered_by": "none"}


def _first_rows(grouping: Grouping, table: reading.Table) -> pd.Index:
    """Call each group after its first row: "row 17"."""
    firsts = np.unique(grouping.fitted.codes, return_index=True)[1]
    return pd.Index([f"row {row}" for row in table.x.index[firsts]])


def _intercepts(table: reading.Table, clustered_by: str | None) -> str:
    """The formula with all the predictors, and an intercept for each group."""
    assert table.y is not None
    named = clustered_by not in (None, "none")
    found = "group" if table.clusters is None else table.clusters.name
    grouping = Header(table.x).match(clustered_by) if named else found
    if grouping is None:
        raise UserError(Setting("clustered_by"), " must name the groups, not the response.")
    fixed = design.additive(table.x.columns.drop(grouping, errors="ignore"), table.y.name)
    formula = f"{fixed.text} + (1 | {design.quoted(grouping)})"
    if not named:
        raise UserError(
            "A mixed model needs to know the groups. Name them in a formula, as in ",
            Setting("formula", formula),
            ". Independent rows suit regression.",
            code="no_random_term",
        )
    return formula


def _read(formulas: object) -> list[notation.Notation]:
    if not isinstance(formulas, list):
        raise UserError(Setting("formula"), " must be a formula, or a list of them.")
    written = [notation.read(text) for text in formulas]
    notation.require_random(written)
    return written


def _plain(written: notation.Notation, groups: bool = True) -> str:
    """An ordinary formula that mentions the same columns."""
    named = map(design.quoted, written.groups * groups)
    return " + ".join([written.fixed, *(term.effects for term in written.random), *named])
