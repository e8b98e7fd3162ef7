"""Predictors with a few whole numbers, which may be codes for categories."""

from dataclasses import replace

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._glm.fits import Fit, Solver, coefficient_table, fit_each, pool_fits
from manyvars.methods._glm.flags import MOST_NAMED, p_text
from manyvars.methods._glm.sample import learn_like
from manyvars.methods._shared.wording import some
from manyvars.methods.design import Variable, level_text
from manyvars.methods.design.tokens import tokenise
from manyvars.methods.design.variables import from_tokens

MOST_RECODED = 3  # columns that are refitted as categories
_RECODING_CELLS = 3_000_000  # in all of those refits; the first is always made


def flags(
    fits: list[Fit], solve: Solver, coefficients: pd.DataFrame, additions: pd.DataFrame
) -> list[Flag]:
    """For numbers that may be codes, say what the model finds if they are categories."""
    tried = additions[additions["kind"] == "categories"].sort_values("p_value")
    affordable = _RECODING_CELLS // (len(fits) * fits[0].basis.q.size)
    found, others = [], []
    for place, ((variable,), p) in enumerate(tried[["variables", "p_value"]].to_numpy()):
        wanted = place < np.clip(affordable, 1, MOST_RECODED)
        if not (wanted and (text := _as_categories(fits[0], solve, variable, coefficients, p))):
            others.append(variable.key)
            continue
        cure = Setting("categorical", [str(variable.key)])
        found.append(Flag("maybe_categories", text, cure, ".", columns=[variable.key]))
    if others:
        text = (
            f"{'Likewise, only' if found else 'Only'} a few whole numbers occur in {some(others)}, "
            "fitted with one slope. If those numbers are codes for categories, use "
        )
        cure = Setting("categorical", list(map(str, others[:MOST_NAMED])))
        found.append(Flag("maybe_categories", text, cure, ".", columns=others))
    return found


def _as_categories(
    fit: Fit, solve: Solver, variable: Variable, coefficients: pd.DataFrame, p: float
) -> str | None:
    design = fit.basis.design
    if any(variable in term for term in design.interactions):
        return None  # inside an interaction there is no one slope to compare
    factor = from_tokens(tokenise(f"factor({variable.spelt})"))
    factor = replace(factor, columns=variable.columns)
    terms = tuple((factor,) if term == (variable,) else term for term in design.positions)
    try:
        recoded = learn_like(replace(design.formula, terms=terms), design, fit.rows)
        refits = fit_each(fit.sample, recoded, solve)
    except UserError:
        return None
    estimates = coefficient_table(refits[0].basis, pool_fits(refits))["estimate"]
    levels = [level_text(level) for level in recoded.counts[factor].index]
    slope = coefficients["estimate"].iloc[design.positions[variable,][0]]
    values = np.r_[slope, estimates.iloc[recoded.positions[factor,]][1 - len(levels) :]]
    what = "odds ratio" if fit.dispersion is None else "difference"
    per_unit, *shown = map(_rounded, np.exp(values) if fit.dispersion is None else values)
    each = [f"{value} for {level}" for value, level in zip(shown, levels[1:], strict=True)]
    return (
        f"Is '{variable.key}' a number, or a code for categories? It takes only the values "
        f"{some(levels, '{}')}, and was fitted as a number: the {what} is {per_unit} for each "
        f"unit. As categories, compared with {levels[0]}, it is {some(each, '{}')} ({p_text(p)} "
        "for the gain in fit). If these are codes, use "
    )


def _rounded(value: float) -> str:
    digits = f"{value:.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return digits.replace("-", "−")
