"""The columns of a regression described, from their observed values and with any weights."""

from collections.abc import Hashable
from itertools import islice

import numpy as np
import pandas as pd

from manyvars.methods._glm.sample import Sample
from manyvars.methods._glm.transformations import as_modelled, transformed
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods.design import level_text

MOST_CORRELATED = 100


def describe(
    sample: Sample, columns: list[Hashable], rows: np.ndarray | None = None
) -> pd.DataFrame:
    """A row for each number (`n`, `mean`, `sd`, `min`, `max`) or `level` (`n`, `share`)."""
    found: list[dict] = []
    factors = _factors(sample)
    for name, column in sample.data[columns].items():
        seen = column.notna().to_numpy()
        chosen = seen if rows is None else seen & rows
        w = sample.w[chosen]
        if is_number(column) and name not in factors:
            values = column.to_numpy(float, na_value=np.nan)[chosen]
            found.append({"variable": name, "n": len(w), **_moments(values, w)})
            continue
        coded = categories(column[seen]).cat
        codes, size = coded.codes.to_numpy()[chosen[seen]], len(coded.categories)
        counts = np.bincount(codes, minlength=size)
        shares = np.bincount(codes, w, minlength=size) / (w.sum() or 1)
        found += [
            {"variable": name, "level": level_text(level), "n": n, "share": share}
            for level, n, share in zip(coded.categories.tolist(), counts, shares, strict=True)
        ]
    return pd.DataFrame(
        found, columns=["variable", "level", "n", "share", "mean", "sd", "min", "max"]
    )


def correlations(sample: Sample, columns: list[Hashable]) -> pd.DataFrame:
    """The correlations of the first 100 numeric columns, each pair from the rows that have both.

    A column that the model takes as a logarithm or a root is correlated as that.
    """
    factors = _factors(sample)
    numbers = (name for name in columns if name not in factors and is_number(sample.data[name]))
    numeric = list(islice(numbers, MOST_CORRELATED))
    data = sample.data[numeric]
    if (formula := sample.designs[-1].formula).typed:
        for name, variable in transformed(data, formula).items():
            if str(variable.function).startswith(("log", "sqrt")):
                data[name] = as_modelled(variable, data)
                numeric[numeric.index(name)] = variable.name
    values = data.to_numpy(float, na_value=np.nan)
    values = (values - np.nanmean(values, axis=0)) * (root := np.sqrt(sample.w)[:, None])
    seen = ~np.isnan(values) * root
    values = np.nan_to_num(values, copy=False)
    # Entry (i, j) of each sums over the rows that have both columns: the weights, x_i and x_i².
    totals, sums, squares = seen.T @ seen, values.T @ seen, (values**2).T @ (seen > 0)
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / totals
        r = (values.T @ values - sums * sums.T / totals) / np.sqrt(spread * spread.T)
    return pd.DataFrame(r, pd.Index(numeric, name="variable"), numeric)


def weighted_sd(values: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The SD of each column, as the root of R's `survey::svyvar`."""
    squares = w @ (values - w @ values / w.sum()) ** 2
    return np.sqrt(squares / w.sum() * len(w) / (len(w) - 1))


def _factors(sample: Sample) -> set[Hashable]:
    return {v.columns[0] for v in sample.designs[-1].counts if v.function == "factor"}


def _moments(values: np.ndarray, w: np.ndarray) -> dict[str, float]:
    if len(w) < 2:
        return {}
    mean, sd = w @ values / w.sum(), float(weighted_sd(values, w))
    return {"mean": mean, "sd": sd, "min": values.min(), "max": values.max()}
