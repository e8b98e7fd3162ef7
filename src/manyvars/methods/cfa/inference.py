"""Standard errors, the robust test, and what freeing one more parameter would gain."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.methods._factors.sample import Sample
from manyvars.methods._shared.rows import blocks
from manyvars.methods.cfa import information, measures
from manyvars.methods.cfa.estimation import Likelihood
from manyvars.methods.cfa.measures import Indices, Misfit
from manyvars.methods.cfa.structure import Derivatives, Matrices, Structure

_UNIDENTIFIED = 1e-8  # the share of a parameter's information that the others leave to it
_CANDIDATES = 128  # fixed parameters tested at a time


class Robust(NamedTuple):
    """What lavaan's estimator MLR adds."""

    covariances: np.ndarray  # of the estimates, by Huber and White's sandwich
    indices: Indices | None  # with Yuan and Bentler's scaled test, if there is one
    kurtosis: pd.Series | None


def robust(
    likelihood: Likelihood, theta: np.ndarray, inverse: np.ndarray, statistic: float
) -> Robust:
    """Allow for rows that are not normal. `inverse` is that of the observed information."""
    sample, structure = likelihood.sample, likelihood.structure
    at = structure.unpack(theta)
    patterns = sample.patterns if sample.incomplete else sample.row_patterns()
    ratio = inverse @ information.score_variance(patterns, at, structure.derivatives(at))
    covariances, kurtosis = ratio @ inverse / sample.n, measures.kurtosis(patterns)
    if not structure.df:
        return Robust(covariances, None, kurtosis)
    r, null = sample.correlations.to_numpy(), measures.baseline(sample)
    saturated = information.Saturated.of(patterns, r) if sample.incomplete else None
    whole = saturated.trace if saturated else information.complete_trace(patterns, r)
    model = Misfit(statistic, structure.df, (whole - np.trace(ratio)) / structure.df)
    null = null._replace(scaling=(whole - measures.baseline_trace(sample.rows)) / null.df)
    graded = _as_if_complete(likelihood, at, saturated, null.df) if saturated else (model, null)
    if min(model.scaling, graded[0].scaling) <= 0:
        return Robust(covariances, None, kurtosis)
    indices = measures.measure(sample.n, *graded)
    indices = replace(indices, test=model.test, baseline=null.test, scaling=float(model.scaling))
    return Robust(covariances, indices, kurtosis)


def _as_if_complete(
    likelihood: Likelihood, at: Matrices, saturated: information.Saturated, null_df: int
) -> tuple[Misfit, Misfit]:
    """The misfit that complete rows would show, of the model and of the baseline.

    Missing values hide misfit from the likelihood, and so would flatter the CFI and the RMSEA.
    """
    sample, structure = likelihood.sample, likelihood.structure
    complete = Sample(sample.n, sample.columns, sample.root)

    def misfit(mean: np.ndarray, implied: np.ndarray, free: Derivatives, df: int) -> Misfit:
        return Misfit(
            sample.n * complete.misfit(mean, implied), df, saturated.expected_statistic(free) / df
        )

    variances = Derivatives(*[np.eye(len(at.mean))] * 2)
    return (
        misfit(at.mean, at.implied, structure.derivatives(at), structure.df),
        misfit(*sample.baseline, variances, null_df),
    )


def estimates(
    structure: Structure, theta: np.ndarray, sds: np.ndarray, covariances: list[np.ndarray]
) -> pd.DataFrame:
    """The estimates in the items' units and standardised, with errors by the delta method.

    `covariances` holds those of `theta`: the ordinary ones, and then any robust ones.
    """
    units, size = structure.units(sds), structure.size
    forms = {
        "estimate": (theta[:size] * units, np.diag(units)),
        "standardised": structure.standardise(theta),
    }
    columns = {}
    for name, (values, slopes) in forms.items():
        columns[name] = values
        for kind, matrix in zip(["std_error", "robust_std_error"], covariances, strict=False):
            variances = np.vecdot(slopes @ matrix[:size, :size], slopes)
            columns[f"{name}_{kind}"] = np.sqrt(np.where(variances > 0, variances, np.nan))
    return pd.DataFrame(columns)


def modification_indices(likelihood: Likelihood, theta: np.ndarray) -> pd.DataFrame:
    """The score test of each fixed parameter, and the standardised value expected if it is freed.

    A parameter that the model could not identify gets neither.
    """
    sample, structure = likelihood.sample, likelihood.structure
    at, fixed = structure.unpack(theta), structure.fixed()
    free, candidates = structure.derivatives(at), fixed.derivatives(at)
    between = information.expected(sample.patterns, at)
    inverse = np.linalg.inv(between(free, free))
    left = np.empty(fixed.size)
    for part in blocks(fixed.size, _CANDIDATES):
        some = candidates.part(part)
        own, shared = np.diag(between(some, some)), between(some, free)
        rest = own - np.vecdot(shared @ inverse, shared)
        left[part] = np.where(rest > _UNIDENTIFIED * own, rest, np.nan)
    slopes = likelihood.gradient(theta, candidates)
    unique = np.sqrt(np.abs(np.diag(at.unique)))
    sds = np.sqrt(np.diag(at.implied))[:, None] * np.ones(len(at.phi))
    units = np.r_[sds[fixed.loadings], np.outer(unique, unique)[fixed.unique]]
    return pd.DataFrame({"index": sample.n * slopes**2 / left, "expected": -slopes / left / units})
