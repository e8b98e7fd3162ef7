"""From rows or correlations to components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._factors.rotation import ROTATIONS, rotate
from manyvars.methods._factors.sample import Sample
from manyvars.methods._factors.stated import number_named, require_distinct
from manyvars.methods._shared.checks import require_choice, require_rows
from manyvars.methods.model import SEED
from manyvars.methods.parallel import Parallel
from manyvars.methods.pca import flags
from manyvars.methods.pca.model import Components
from manyvars.methods.signs import orient

_NO_VARIANCE = 1e-20  # an eigenvalue that is this share of the first is rounding error


@dataclass(frozen=True)
class _Choices:
    components: int | None
    standardise: bool
    rotation: str
    names: Sequence[str] | None
    seed: int


def fit(
    x: pd.DataFrame,
    *,
    components: int | None = None,
    standardise: bool = True,
    rotation: str = "none",
    impute: bool = False,
    names: Sequence[str] | None = None,
    seed: int = SEED,
) -> Components:
    """Find all the principal components of the columns of `x`, each signed by the book's rule.

    Parameters
    ----------
    x : DataFrame
        Two or more numeric columns.
    components : int, optional
        How many to interpret. By default one for each of `names`, or else as many as parallel
        analysis keeps by the mean rule; without standardising, those above the mean eigenvalue.
    standardise : bool
        Divide each column by its sample SD first.
    rotation : {"none", "varimax", "promax", "oblimin"}
        For the components that are kept.
    impute : bool
        Use incomplete rows too, by full-information maximum likelihood.
    names : list of str, optional
        For the components that are kept, in place of PC1, PC2, ...
    seed : int

    Returns
    -------
    Components
    """
    choices = _Choices(components, standardise, rotation, names, seed)
    model = _fit_rows(x, choices, impute)
    same = replace(choices, components=model.keep)
    return replace(model, refit=partial(_fit_rows, choices=same))


def fit_correlations(
    r: pd.DataFrame,
    n: int,
    *,
    components: int | None = None,
    standardise: bool = True,
    rotation: str = "none",
    names: Sequence[str] | None = None,
    seed: int = SEED,
) -> Components:
    """Find the components from the correlations (or covariances) of `n` rows alone.

    Parameters
    ----------
    r : DataFrame
        A symmetric matrix with no negative eigenvalue.
    n : int
    components, standardise, rotation, names, seed
        As in `fit`.

    Returns
    -------
    Components
        It has no scores.
    """
    sample = Sample.of_matrix(r, n, singular=True)
    if not standardise and np.allclose(sample.sds, 1):
        raise UserError(
            Setting("standardise", False),
            " needs the variables' units, and correlations have none. Drop it, or give the "
            "covariances or the rows.",
            code="options_clash",
        )
    return _fit(sample, _Choices(components, standardise, rotation, names, seed))


def count(
    eigenvalues: pd.Series,
    share: float = 0.85,
    noise: Parallel | None = None,
    variables: int | None = None,
) -> pd.Series:
    """Count the components kept by cumulative `share`, mean eigenvalue and parallel analysis.

    Parameters
    ----------
    eigenvalues : Series
        All of them, largest first.
    share : float
    noise : Parallel, optional
    variables : int, optional
        Needed only when there are more of them than eigenvalues.

    Returns
    -------
    Series
        The number of components, by rule.
    """
    shares = eigenvalues / eigenvalues.sum()
    counts = {
        f"{share:.0%} of the variance": (shares.cumsum() < share - 1e-12).sum() + 1,
        "above the mean eigenvalue": (shares > 1 / (variables or len(shares)) + 1e-12).sum(),
    }
    if noise is not None:
        counts["parallel analysis, mean"] = noise.by_mean
        counts["parallel analysis, 95th percentile"] = noise.by_percentile
    return pd.Series(counts, name="components").rename_axis("rule")


def _fit_rows(x: pd.DataFrame, choices: _Choices, impute: bool = False) -> Components:
    if x.shape[1] < 2:
        raise UserError("Principal components need at least two numeric columns. Choose more.")
    require_rows(x, 3, "a principal component analysis")
    return _fit(Sample.of_rows(x, impute), choices)


def _fit(sample: Sample, choices: _Choices) -> Components:
    require_choice("rotation", choices.rotation, ROTATIONS)
    n, p = sample.n, len(sample.columns)
    wanted = number_named(choices.names, choices.components, "components")
    if wanted is not None and wanted not in range(1, min(n - 1, p) + 1):
        raise UserError(
            f"Cannot keep {wanted} components of {p:,} columns and {n:,} rows. Set ",
            Setting("components"),
            f" to a number from 1 to {min(n - 1, p)}.",
            code="too_many",
        )
    units = np.ones(p) if choices.standardise else sample.sds  # the SDs of what is analysed
    _, singular, directions = np.linalg.svd(sample.root * (units / sample.sds), full_matrices=False)
    names = [f"PC{number}" for number in range(1, len(singular) + 1)]
    if choices.names and (choices.rotation == "none" or wanted == 1):
        names[:wanted] = choices.names
        require_distinct(names, "names")
    eigenvalues = pd.Series(singular**2, names, name="eigenvalue")
    eigenvectors = orient(pd.DataFrame(directions.T, sample.columns, names))
    correlations = eigenvectors * singular / units[:, None]

    noise = sample.parallel(singular**2, choices.seed) if choices.standardise else None
    counts = count(eigenvalues, variables=p, noise=noise)
    keep = wanted or max(1, noise.by_mean if noise else int(counts["above the mean eigenvalue"]))
    model = Components(
        sample=sample,
        eigenvalues=eigenvalues,
        eigenvectors=eigenvectors,
        loadings=eigenvectors,
        correlations=correlations,
        weights=eigenvectors * units[:, None],
        component_correlations=pd.DataFrame(np.eye(keep), names[:keep], names[:keep]),
        explained=(eigenvalues / eigenvalues.sum()).iloc[:keep].rename("share"),
        held=(correlations.iloc[:, :keep] ** 2).sum(axis=1).rename("held"),
        standardised=choices.standardise,
        rotation="none",
        parallel=noise,
        counts=counts,
        keep=keep,
        chosen=wanted is not None,
    )
    if choices.rotation != "none" and keep > 1:
        model = _rotated(model, choices, units)
    return replace(model, flags=[*sample.flags, *flags.of_model(model, choices.rotation)])


def _rotated(model: Components, choices: _Choices, units: np.ndarray) -> Components:
    """Rotate the kept components, each scaled to a variance of 1."""
    variances = model.eigenvalues.iloc[: model.keep]
    if variances.iloc[-1] < _NO_VARIANCE * variances.iloc[0]:
        raise UserError(
            "A component with no variance cannot be rotated. Use ",
            Setting("components", int((variances >= _NO_VARIANCE * variances.iloc[0]).sum())),
            " or fewer.",
            code="too_many",
        )
    names = choices.names or [f"RC{number}" for number in range(1, model.keep + 1)]
    unrotated = model.eigenvectors.iloc[:, : model.keep] * np.sqrt(variances)
    size = np.sqrt(np.mean(units**2))  # a rotation's tolerances are meant for variances near 1
    pattern, phi = rotate(unrotated / size, choices.rotation, names=names)
    pattern *= size
    structure = pattern @ phi
    return replace(
        model,
        rotation=choices.rotation,
        loadings=pattern,
        correlations=structure / units[:, None],
        weights=pd.DataFrame(np.linalg.pinv(pattern).T * units[:, None], pattern.index, names),
        component_correlations=phi,
        explained=((pattern * structure).sum() / model.eigenvalues.sum()).rename("share"),
    )
