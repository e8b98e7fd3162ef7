"""Standard errors, the robust test, and what freeing one more parameter would gain."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from manyvars.methods._shared.rows import blocks
from manyvars.methods.cfa import information, measures
from manyvars.methods.cfa.estimation import Likelihood
from manyvars.methods.cfa.measures import Indices
from manyvars.methods.cfa.structure import Structure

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
    ratio = inverse @ information.score_variance(patterns, at, structure.directions(at))
    whole, p = information.saturated_trace(patterns, sample.correlations.to_numpy()), len(at.mean)
    scaling = (whole - np.trace(ratio)) / structure.df if structure.df else 0
    scaled = None
    if scaling > 0:
        baseline = (whole - measures.baseline_trace(sample.rows)) / (p * (p - 1) / 2)
        scaled = measures.measure(sample, statistic, structure.df, scaling, baseline)
    return Robust(ratio @ inverse / sample.n, scaled, measures.kurtosis(patterns))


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
    free, candidates = structure.directions(at), fixed.directions(at)
    between = information.expected(sample.patterns, at)
    inverse = np.linalg.inv(between(free, free))
    left = np.empty(fixed.size)
    for part in blocks(fixed.size, _CANDIDATES):
        some = candidates.part(part)
        own, shared = np.diag(between(some, some)), between(free, some).T
        rest = own - np.vecdot(shared @ inverse, shared)
        left[part] = np.where(rest > _UNIDENTIFIED * own, rest, np.nan)
    slopes = likelihood.slopes(theta, candidates)
    unique = np.sqrt(np.abs(np.diag(at.unique)))
    sds = np.sqrt(np.diag(at.implied))[:, None] * np.ones(len(at.phi))
    units = np.r_[sds[fixed.loadings], np.outer(unique, unique)[fixed.unique]]
    return pd.DataFrame({"index": sample.n * slopes**2 / left, "expected": -slopes / left / units})
