"""The weights of factor scores."""

import numpy as np
import pandas as pd

from manyvars.methods._shared.checks import require_choice


def score_weights(
    method: str, loadings: pd.DataFrame, phi: pd.DataFrame, unique: np.ndarray, r: np.ndarray
) -> pd.DataFrame:
    """Bartlett's or the regression weights, given the unique and the whole covariances."""
    require_choice("method", method, ("bartlett", "regression"))
    pattern = loadings.to_numpy()
    if method == "bartlett":
        precise = np.linalg.solve(unique, pattern).T
        weights = np.linalg.solve(precise @ pattern, precise).T
    else:
        weights = np.linalg.solve(r, pattern @ phi.to_numpy())
    return pd.DataFrame(weights, loadings.index, loadings.columns)
