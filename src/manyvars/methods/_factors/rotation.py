"""Rotations of factor loadings, as R's `factanal` gives them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.checks import require_choice
from manyvars.methods.signs import signs

ROTATIONS = ("none", "varimax", "promax", "oblimin")
OBLIQUE = ("promax", "oblimin")
_PROMAX_POWER = 4
_VARIMAX_GAIN = 1e-5  # R stops when the criterion grows by a smaller share
_CONVERGED = 1e-3  # the largest gradient of the oblimin criterion at a solution
_STEPS = 5000


def rotate(
    loadings: pd.DataFrame, rotation: str = "promax", *, names: Sequence[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rotate unrotated loadings; return the new loadings and the factors' correlations.

    The factors are ordered by their sums of squared loadings, and signed so that their loadings
    sum above zero. Loadings and correlations are ordered and signed together.

    Parameters
    ----------
    loadings : DataFrame
        A row for each variable and a column for each unrotated factor.
    rotation : {"promax", "none", "varimax", "oblimin"}
    names : list of str, optional
        For the rotated factors, in place of F1, F2, ...

    Returns
    -------
    loadings, factor_correlations : DataFrame
    """
    require_choice("rotation", rotation, ROTATIONS)
    before = loadings.to_numpy(float)
    turn = _rotation_matrix(before, rotation)
    turn = turn[:, np.argsort(-((before @ turn) ** 2).sum(axis=0), kind="stable")]
    turn = turn * signs(pd.DataFrame(before @ turn, loadings.index))
    names = list(names or (f"F{j + 1}" for j in range(len(turn))))
    phi = np.linalg.inv(turn.T @ turn) if rotation in OBLIQUE else np.eye(len(turn))
    np.fill_diagonal(phi, 1)
    return pd.DataFrame(before @ turn, loadings.index, names), pd.DataFrame(phi, names, names)


def oblimin_converged(loadings: pd.DataFrame, factor_correlations: pd.DataFrame) -> bool:
    """Whether the oblimin criterion is level at these loadings, which `Rotator` does not say."""
    pattern = loadings.to_numpy()
    others = 1 - np.eye(pattern.shape[1])
    slope = pattern.T @ (pattern * (pattern**2 @ others)) @ np.linalg.inv(factor_correlations)
    return bool(np.abs(slope * others).max() < _CONVERGED)


def rotation_flags(rotation: str, loadings: pd.DataFrame, phi: pd.DataFrame) -> list[Flag]:
    """Flag a rotation that did not finish."""
    if rotation != "oblimin" or oblimin_converged(loadings, phi):
        return []
    text = "The oblimin rotation did not converge. Keep fewer, or try "
    return [Flag("rotation_unconverged", text, Setting("rotation", "promax"), ".")]


def _rotation_matrix(loadings: np.ndarray, rotation: str) -> np.ndarray:
    """The matrix by which the rotation multiplies the loadings."""
    if rotation == "none" or loadings.shape[1] == 1:
        return np.eye(loadings.shape[1])
    if rotation == "oblimin":
        from factor_analyzer import Rotator  # loads scikit-learn, which nothing else here needs

        return np.linalg.inv(Rotator("oblimin", max_iter=_STEPS).fit(loadings).rotation_).T
    turn = _varimax(loadings[loadings.any(axis=1)])  # a row of zeros has no direction
    return turn if rotation == "varimax" else turn @ _promax(loadings @ turn)


def _varimax(loadings: np.ndarray) -> np.ndarray:
    """Kaiser's rotation of the rows scaled to length one. It stops where R's does."""
    rows = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
    turn, criterion = np.eye(rows.shape[1]), 0.0
    for _ in range(_STEPS):
        turned = rows @ turn
        left, values, right = np.linalg.svd(rows.T @ (turned**3 - turned * (turned**2).mean(0)))
        turn, criterion, before = left @ right, values.sum(), criterion
        if criterion <= before * (1 + _VARIMAX_GAIN):
            break
    return turn


def _promax(varimax: np.ndarray) -> np.ndarray:
    """Tilt the axes towards a power of the loadings. `Rotator` would first rescale the rows."""
    target = varimax * np.abs(varimax) ** (_PROMAX_POWER - 1)
    tilt = np.linalg.lstsq(varimax, target)[0]
    tilt /= np.linalg.norm(tilt, axis=0)  # a weak factor's target is tiny
    return tilt * np.linalg.norm(np.linalg.inv(tilt), axis=1)  # gives each factor variance one
