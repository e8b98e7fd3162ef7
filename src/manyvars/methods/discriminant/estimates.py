"""The priors, means and covariance matrices of normal classes, and those that are refused."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import require_full_rank, require_numbers
from manyvars.methods._shared.sphering import inverse, root_of
from manyvars.methods._shared.wording import some
from manyvars.prose import listing

Priors = ArrayLike | dict | str | None
_FLAT = 1e-8  # an SD within classes that counts as none, relative to the range of their means


def centred(x: pd.DataFrame, classes: pd.Categorical) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """The class means, and for each class its rows' deviations from its mean."""
    require_numbers(x)
    columns = x.to_numpy(float).T
    parts = [columns.compress(classes.codes == c, axis=1).T for c in range(len(classes.categories))]
    means = [part.mean(axis=0) for part in parts]
    for part, mean in zip(parts, means, strict=True):
        part -= mean
    return pd.DataFrame(means, classes.categories, x.columns), parts


def sphere_of(parts: list[np.ndarray], means: pd.DataFrame, where: str) -> np.ndarray:
    """The inverse root of these classes' pooled covariance matrix, refused if that is singular."""
    root = root_of(parts) / np.sqrt(sum(len(part) - 1 for part in parts))
    spread = np.linalg.norm(root, axis=0)
    flat = means.columns[spread <= _FLAT * np.ptp(means.to_numpy(), axis=0)]
    if len(flat):
        subject = f"Column {some(flat)} is" if len(flat) == 1 else f"Columns {some(flat)} are"
        raise UserError(
            f"{subject} constant {where}. Leave out what does not vary.",
            code="constant_within",
            columns=flat,
        )
    require_full_rank(root, means.columns, f" {where}")
    return inverse(root)


def own_spheres(parts: list[np.ndarray], means: pd.DataFrame, kind: str) -> list[np.ndarray]:
    """The same for each class's own covariance matrix. `kind` is what to call a class."""
    for name, rows in zip(means.index, parts, strict=True):
        if len(rows) <= means.shape[1]:
            raise UserError(
                f"{kind.capitalize()} '{name}' has too few rows ({len(rows)}) for a covariance "
                f"matrix of its own, which needs {means.shape[1] + 1}. Merge it with another, or "
                "use fewer columns.",
                code="small_class",
            )
    named = zip(means.index, parts, strict=True)
    return [sphere_of([rows], means, f"within {kind} '{name}'") for name, rows in named]


def priors_of(classes: pd.Categorical, priors: Priors) -> pd.Series:
    """Each class's prior probability, from any of the ways to state them."""
    names = classes.categories
    if priors is None or isinstance(priors, str):
        shares = np.bincount(classes.codes) / len(classes)
        named = {None: shares, "proportional": shares, "equal": np.ones(len(names)) / len(names)}
        values = named.get(priors, np.array([]))
    elif isinstance(priors, dict | pd.Series):
        given = pd.Series(priors).rename(index=str)
        given = given[~given.index.duplicated(keep=False)]  # a class named twice has no share
        values = given.reindex(names.map(str).union(given.index, sort=False)).to_numpy(float)
    else:
        values = np.asarray(priors, float)
    if values.shape != names.shape or not (values > 0).all() or abs(values.sum() - 1) > 1e-5:
        raise UserError(
            "The value of ",
            Setting("priors"),
            " must be 'proportional', 'equal', or positive numbers that sum to 1, one each for "
            + listing(names, "'{}'")
            + ". Write them with decimal points, as in A=0.2,B=0.8.",
            code="bad_priors",
        )
    return pd.Series(values / values.sum(), names)
