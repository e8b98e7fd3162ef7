"""Would a square, an interaction or a set of categories improve the model?

Each is tested from one step of weighted least squares: R's `add1`, with the F test for a linear
model and the score test for a logistic one.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.methods._glm.estimates import Estimates, pooled
from manyvars.methods._glm.fits import Fit
from manyvars.methods._shared.rows import blocks
from manyvars.methods.design import Design, Variable, gram

MOST_CROSSED = 10  # with more main effects than this, interactions are not tested
MOST_ADDED = 20  # coefficients in an interaction that is tested
MOST_IMPUTATIONS = 20  # that these tests draw on
FEW_VALUES = range(3, 8)  # so few whole numbers may be codes for categories
_BATCH = 8_000_000  # cells of added columns held at once
_NEW = 1e-6  # a direction with less than this share outside the model adds nothing
_EXACT = 1e-20  # of the deviance, left when an addition fits exactly


class Addition(NamedTuple):
    """A `kind` ("square", "interaction" or "categories") of term, and the variables in it."""

    kind: str
    variables: tuple[Variable, ...]


class _Step(NamedTuple):
    estimates: Estimates
    gain: float  # the share of the deviance removed


def tests(fits: Sequence[Fit], robust: bool) -> pd.DataFrame:
    """For each addition: `kind`, `variables`, `df`, `p_value`, and its `gain` in deviance.

    `robust` tests take their errors from a sandwich, so an uneven spread cannot pass for a curve.
    """
    candidates = _candidates(fits[0].basis.design, fits[0].rows)
    rows = []
    steps = [list(_steps(fit, candidates, robust)) for fit in fits[:MOST_IMPUTATIONS]]
    for candidate, *found in zip(candidates, *steps, strict=True):
        if all(found) and len({len(estimates.values) for estimates, _ in found}) == 1:
            test = pooled([estimates for estimates, _ in found]).test()
            rows.append((*candidate, test.df, test.p_value, np.mean([gain for _, gain in found])))
    return pd.DataFrame(rows, columns=["kind", "variables", "df", "p_value", "gain"]).dropna()


def _candidates(design: Design, rows: pd.DataFrame) -> list[Addition]:
    readers = pd.Series(
        [name for v in design.formula.variables for name in v.columns]
    ).value_counts()
    shared = set(readers.index[readers > 1])
    mains = [term[0] for term in design.positions if len(term) == 1]
    # A column with a square or a polynomial of its own has had its curve attended to.
    single = [v for v in mains if shared.isdisjoint(v.columns) and v.function != "poly"]
    lines = [v for v in single if v not in design.counts]
    found = [Addition("square", (v,)) for v in lines]
    found += [
        Addition("categories", (v,))
        for v in lines
        if v.tree is None and few_whole_numbers(rows[v.key].to_numpy(float))
    ]
    if len(mains) <= MOST_CROSSED:
        pairs = [pair for pair in combinations(single, 2) if pair not in design.positions]
        sizes = [len(design.positions[a,]) * len(design.positions[b,]) for a, b in pairs]
        found += [
            Addition("interaction", p) for p, k in zip(pairs, sizes, strict=True) if k <= MOST_ADDED
        ]
    return found


def few_whole_numbers(values: np.ndarray) -> bool:
    """Whether a numeric column could be codes for categories."""
    return bool((values[:100] % 1 == 0).all()) and (
        len(distinct := pd.unique(values)) in FEW_VALUES and (distinct % 1 == 0).all()
    )


def _steps(fit: Fit, candidates: list[Addition], robust: bool) -> Iterator[_Step | None]:
    """Try the candidates in batches, each of which reads the model's columns once."""
    q, positions = fit.basis.q, fit.basis.design.positions
    standardised = fit.basis.triangle.T @ q.T
    terms = {
        term[0]: standardised[at[0] : at[-1] + 1]
        for term, at in positions.items()
        if len(term) == 1
    }
    batch: list[np.ndarray] = []
    for place, (kind, variables) in enumerate(candidates, 1):
        if kind == "categories":
            codes = pd.factorize(fit.rows[variables[0].key], sort=True)[0]
            batch.append((codes == np.arange(2, codes.max() + 1)[:, None]).astype(float))
        else:
            batch.append((terms[variables[0]][:, None] * terms[variables[-1]]).reshape(-1, len(q)))
        if place == len(candidates) or sum(added.size for added in batch) > _BATCH:
            yield from _batch(fit, batch, robust)
            batch = []


def _batch(fit: Fit, batch: list[np.ndarray], robust: bool) -> Iterator[_Step | None]:
    q, residuals = fit.basis.q, fit.weighted_residuals
    shared = np.add.reduce(
        [
            np.vstack([added[:, rows] for added in batch]) * fit.working[rows] @ q[rows]
            for rows in blocks(len(q))
        ]
    )
    slopes = shared @ fit.bread  # of the added columns on the model's
    if robust:
        # The model's own residuals give a score test, which few clusters cannot make too sure.
        # Without a survey they are those of a row left out, as in HC3.
        spread = residuals if fit.sample.surveyed else np.nan_to_num(residuals / fit.rest)
        explained = slopes @ q.T
    edges = np.cumsum([0, *map(len, batch)])
    for added, own in zip(batch, map(slice, edges, edges[1:]), strict=True):
        squares = gram(added.T, fit.working)
        information = squares - slopes[own] @ shared[own].T
        meat = fit.sample.meat(((added - explained[own]) * spread).T) if robust else None
        yield _step(fit, added @ residuals, information, meat, _NEW * squares.diagonal().max())


def _step(
    fit: Fit, score: np.ndarray, information: np.ndarray, meat: np.ndarray | None, least: float
) -> _Step | None:
    """Add the directions with more than the `least` information: the square of 0/1 has none."""
    spreads, axes = np.linalg.eigh(information)
    k = int((spreads > least).sum())
    if k == 0 or len(fit.y) - len(fit.coefficients) - k < 1:
        return None
    axes = np.eye(k) if k == len(score) else axes[:, -k:]
    bread = np.linalg.inv(axes.T @ information @ axes)
    values = bread @ axes.T @ score
    gain = min(score @ axes @ values, fit.deviance)
    if meat is None:
        left = max(fit.deviance - gain, _EXACT * fit.deviance)
        dispersion = 1 if fit.dispersion is None else left / fit.df(k)
        estimates = Estimates(values, bread * dispersion, fit.df(k))
    else:
        estimates = Estimates(values, bread @ axes.T @ meat @ axes @ bread, fit.df(), True)
    return _Step(estimates, gain / fit.deviance)
