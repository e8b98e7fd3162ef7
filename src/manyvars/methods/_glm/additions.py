"""Would a square, an interaction or a set of categories improve the model?

Each is tested from one step of weighted least squares: R's `add1`, with the F test for a linear
model and the score test for a logistic one.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._glm.estimates import Estimates, pooled
from manyvars.methods._glm.fits import Fit, Solver, deleted_residuals
from manyvars.methods._glm.flags import FEW_CLUSTERS
from manyvars.methods._shared.rows import blocks
from manyvars.methods.design import Design, Variable, gram, orthogonalise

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


def tests(fits: Sequence[Fit], solve: Solver, robust: bool) -> pd.DataFrame:
    """For each addition: `kind`, `variables`, `df`, `p_value`, and its `gain` in deviance.

    `robust` tests take their errors from a sandwich, so an uneven spread cannot pass for a curve.
    """
    candidates = _candidates(fits[0].basis.design, fits[0].rows)
    rows = []
    try:
        steps = [list(_steps(fit, candidates, robust)) for fit in _recorded(fits, solve)]
    except UserError:  # the rows with a response cannot carry the model, so nothing is tested
        candidates, steps = [], []
    for candidate, *found in zip(candidates, *steps, strict=True):
        if all(found) and len({len(estimates.values) for estimates, _ in found}) == 1:
            test = pooled([estimates for estimates, _ in found]).test()
            rows.append((*candidate, test.df, test.p_value, np.mean([gain for _, gain in found])))
    return pd.DataFrame(rows, columns=["kind", "variables", "df", "p_value", "gain"]).dropna()


def _recorded(fits: Sequence[Fit], solve: Solver) -> Iterator[Fit]:
    """The fits without the imputed responses, which follow the model and so hide its faults."""
    sample, basis = fits[0].sample, fits[0].basis
    if (seen := sample.responded).all():
        yield from fits[:MOST_IMPUTATIONS]
        return
    for fit in fits[: 1 if sample.data[seen].notna().all(axis=None) else MOST_IMPUTATIONS]:
        part = sample.part(fit.rows, seen)
        yield solve(part, part.data, orthogonalise(basis.design, part.data, basis))


def _candidates(design: Design, rows: pd.DataFrame) -> list[Addition]:
    mains = [term[0] for term in design.positions if len(term) == 1]
    # A column with a square or a polynomial of its own has had its curve attended to.
    single = [
        v for v in mains if design.formula.reused.isdisjoint(v.columns) and v.function != "poly"
    ]
    lines = [v for v in single if v not in design.counts]
    found = [Addition("square", (v,)) for v in lines]
    found += [
        Addition("categories", (v,))
        for v in lines
        if v.tree is None and few_whole_numbers(rows[v.key].to_numpy(float))
    ]
    if len(mains) <= MOST_CROSSED:
        sizes = {v: len(design.positions[v,]) for v in single}
        found += [
            Addition("interaction", (a, b))
            for a, b in combinations(single, 2)
            if (a, b) not in design.positions and sizes[a] * sizes[b] <= MOST_ADDED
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
    q = fit.basis.q
    products = [
        np.vstack([added[:, rows] for added in batch]) * fit.working[rows] @ q[rows]
        for rows in blocks(len(q))
    ]
    shared = np.sum(products, axis=0)
    slopes = shared @ fit.bread  # of the added columns on the model's
    explained = slopes @ q.T if robust else None
    edges = np.cumsum([0, *map(len, batch)])
    for added, own in zip(batch, map(slice, edges, edges[1:]), strict=True):
        squares = gram(added.T, fit.working)
        information = squares - slopes[own] @ shared[own].T
        spreads, axes = np.linalg.eigh(information)
        new = spreads > _NEW * squares.diagonal().max()  # false for a 0/1 column squared
        if not new.any() or len(fit.y) - len(fit.coefficients) - new.sum() < 1:
            yield None
            continue
        # Where all are new, keep the columns as they are, so that imputations can be pooled.
        axes = np.eye(len(new)) if new.all() else axes[:, new]
        outside = None if explained is None else np.dot(axes.T, added - explained[own])
        score = axes.T @ (added @ fit.weighted_residuals)
        yield _step(fit, score, np.linalg.inv(axes.T @ information @ axes), outside)


def _step(fit: Fit, score: np.ndarray, bread: np.ndarray, outside: np.ndarray | None) -> _Step:
    """One step of least squares. A sandwich needs the added columns' parts `outside` the model."""
    values = bread @ score
    gain = min(score @ values, fit.deviance)
    if outside is None:
        left, df = max(fit.deviance - gain, _EXACT * fit.deviance), fit.df(len(score))
        dispersion = 1 if fit.dispersion is None else left / df
        return _Step(Estimates(values, bread * dispersion, df), gain / fit.deviance)
    residuals = fit.weighted_residuals
    # The smaller model's residuals give a score test. That stays safe with sparse cells or few
    # clusters but can miss a strong curve, so a single coefficient gets an HC3 Wald test instead.
    if len(score) == 1 and (fit.sample.clusters is None or fit.sample.unit_count >= FEW_CLUSTERS):
        leverage = fit.leverage + fit.working * bread.item() * outside[0] ** 2
        residuals = deleted_residuals(
            residuals - fit.working * values.item() * outside[0], leverage
        )
    covariance = bread @ fit.sample.meat((outside * residuals).T) @ bread
    return _Step(Estimates(values, covariance, fit.df(), True), gain / fit.deviance)
