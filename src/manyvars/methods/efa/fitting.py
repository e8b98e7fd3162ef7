"""From rows or correlations to a rotated factor model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Part, Setting
from manyvars.methods import polychoric, reliability
from manyvars.methods._factors.rotation import ROTATIONS, rotate
from manyvars.methods._factors.sample import Sample
from manyvars.methods._factors.stated import Scales, number_named, stated_scales
from manyvars.methods._shared.checks import require_choice
from manyvars.methods.efa import adequacy, flags
from manyvars.methods.efa.extraction import EXTRACTIONS, extract
from manyvars.methods.efa.model import FactorModel
from manyvars.methods.model import SEED

MOST_VARIABLES = 300
_EMPTY = 1e-4  # the length of a column of loadings that explains nothing


@dataclass(frozen=True)
class _Choices:
    factors: int | None
    rotation: str
    extraction: str
    names: Sequence[str] | None
    scales: Scales | None
    seed: int


def fit(
    x: pd.DataFrame,
    *,
    factors: int | None = None,
    rotation: str = "promax",
    extraction: str = "ml",
    ordinal: bool = False,
    impute: bool = False,
    names: Sequence[str] | None = None,
    scales: Scales | None = None,
    seed: int = SEED,
) -> FactorModel:
    """Fit and rotate a factor model of the columns of `x`.

    Parameters
    ----------
    x : DataFrame
        From 3 to 300 numeric columns.
    factors : int, optional
        How many. By default one for each of `names`, or else as many as parallel analysis keeps
        by the mean rule.
    rotation : {"promax", "none", "varimax", "oblimin"}
    extraction : {"ml", "minres", "paf"}
        Maximum likelihood, minimum residuals, or iterated principal axes.
    ordinal : bool
        Factor the polychoric correlations. Parallel analysis, alpha, omega and the scores still
        use the answers as they are scored.
    impute : bool
        Use incomplete rows too, by full-information maximum likelihood.
    names : list of str, optional
        For the factors, in place of F1, F2, ...
    scales : dict, optional
        The items of each intended scale. They are compared with the factors, and do not shape them.
    seed : int

    Returns
    -------
    FactorModel
    """
    choices = _checked(x.shape[1], _Choices(factors, rotation, extraction, names, scales, seed))
    if ordinal and impute:
        raise UserError(
            Setting("ordinal", True),
            " cannot be combined with ",
            Setting("impute", True),
            ", whose likelihood takes the answers for normal measurements. With five or more "
            "answers to an item, drop the first. With fewer, drop the second.",
            code="options_clash",
        )
    model = _fit_rows(x, choices, ordinal, impute)
    same = replace(choices, factors=model.factors)
    return replace(model, refit=partial(_fit_rows, choices=same))


def fit_correlations(
    r: pd.DataFrame,
    n: int,
    factors: int | None = None,
    rotation: str = "promax",
    seed: int = SEED,
    *,
    extraction: str = "ml",
    names: Sequence[str] | None = None,
    scales: Scales | None = None,
) -> FactorModel:
    """Fit a factor model from the correlations (or covariances) of `n` rows alone.

    Parameters
    ----------
    r : DataFrame
        A symmetric, positive definite matrix.
    n : int
    factors, rotation, seed, extraction, names, scales
        As in `fit`.

    Returns
    -------
    FactorModel
        It has no scores of its own.
    """
    choices = _checked(np.shape(r)[1], _Choices(factors, rotation, extraction, names, scales, seed))
    return _fit(Sample.of_matrix(r, n), choices)


def _fit_rows(
    x: pd.DataFrame, choices: _Choices, ordinal: bool = False, impute: bool = False
) -> FactorModel:
    return _fit(Sample.of_items(x, impute), choices, polychoric.fit(x) if ordinal else None)


def _fit(
    sample: Sample, choices: _Choices, ordinal: polychoric.Polychoric | None = None
) -> FactorModel:
    scales = stated_scales(choices.scales, sample.columns)
    factored = Sample.of_matrix(ordinal.correlations, sample.n) if ordinal else sample
    n, r, p = sample.n, factored.correlations, len(sample.columns)
    # The noise that parallel analysis draws is that of Pearson correlations.
    horn = sample.parallel(np.linalg.eigvalsh(sample.correlations), choices.seed)
    k = choices.factors or int(np.clip(horn.by_mean, 1, _most_factors(p)))
    optimum, misfit = extract(factored, k, choices.extraction, choices.seed)
    if np.linalg.norm(optimum.loadings[:, -1]) < _EMPTY:
        cure: list[Part] = ["Ask for fewer, as in ", Setting("factors", k - 1), "."]
        raise UserError(
            f"Too many factors: factor {k} has no correlation left to explain. ",
            *(cure if k > 1 else ["Choose columns that are related."]),
            code="too_many",
        )
    unrotated, _ = rotate(pd.DataFrame(optimum.loadings, r.index), "none")
    loadings, factor_correlations = rotate(unrotated, choices.rotation, names=choices.names)
    item_kmo, kmo = adequacy.kmo(r)
    model = FactorModel(
        sample=sample,
        rotation=choices.rotation,
        extraction=choices.extraction,
        ordinal=ordinal is not None,
        chosen=choices.factors is not None,
        correlations=r,
        eigenvalues=pd.Series(np.linalg.eigvalsh(r)[::-1], range(1, p + 1), name="eigenvalue"),
        unrotated=unrotated,
        loadings=loadings,
        uniquenesses=pd.Series(optimum.uniquenesses, r.index, name="uniqueness"),
        factor_correlations=factor_correlations,
        test=adequacy.bartlett_test(misfit, n, p, k),
        sphericity=adequacy.bartlett_test(factored.misfit(*factored.baseline), n, p, 0),
        kmo=kmo,
        item_kmo=item_kmo,
        reliability=reliability.by_factor(sample.covariances, loadings),
        parallel=horn,
        scales=scales,
        smoothed=bool(ordinal and ordinal.smoothed),
    )
    found = [
        *sample.flags,
        *(flags.of_polychoric(ordinal) if ordinal else []),
        *([] if model.chosen else flags.of_choice(model)),
        *flags.of_model(model, optimum),
    ]
    return replace(model, flags=found)


def _most_factors(p: int) -> int:
    return max(k for k in range(p) if adequacy.degrees_of_freedom(p, k) >= 0)


def _checked(p: int, choices: _Choices) -> _Choices:
    require_choice("rotation", choices.rotation, ROTATIONS)
    require_choice("extraction", choices.extraction, EXTRACTIONS)
    if not 3 <= p <= MOST_VARIABLES:
        raise UserError(
            f"Factor analysis takes from 3 to {MOST_VARIABLES} numeric columns, and was given "
            f"{p:,}. Choose {'more' if p < 3 else 'fewer'} columns, or use the method pca."
        )
    factors = number_named(choices.names, choices.factors, "factors")
    if factors is None:
        return choices
    if not isinstance(factors, int | np.integer) or factors < 1:
        raise UserError(f"The number of factors must be a whole number from 1 up, not {factors}.")
    if factors > _most_factors(p):
        raise UserError(
            f"Too many factors: {p} variables can identify at most {_most_factors(p)}, not "
            f"{factors}. Add columns, or use ",
            Setting("factors", _most_factors(p)),
            " or fewer.",
            code="too_many",
        )
    return replace(choices, factors=factors)
