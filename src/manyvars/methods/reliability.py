"""How reliable the sum of a scale's items is: Cronbach's alpha and McDonald's omega."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._factors import likelihood
from manyvars.methods._shared.checks import require_numbers, require_rows
from manyvars.methods._shared.columns import correlations
from manyvars.methods._shared.wording import some

SALIENT = 0.3  # the least loading that ties an item to a factor
ACCEPTABLE = 0.7  # a customary least reliability for research
WEAK_ITEM = 0.2  # a lower corrected item-total correlation is flagged
_SINGULAR = 1e-10  # an eigenvalue of the correlations


@dataclass(frozen=True, kw_only=True)
class Scale:
    """The reliability of one scale.

    Attributes
    ----------
    alpha : float
        Cronbach's alpha of the items as scored.
    omega : float
        McDonald's omega total, as `psych::omega` finds it: the share of the variance of the
        standardised items' sum that a one-factor model does not call unique. It is missing with
        fewer than three items, or collinear ones.
    n : int
        The rows that answer at least one item.
    items : DataFrame
        By item: `item_total`, its correlation with the sum of the others, and `alpha_if_dropped`.
    flags : list of Flag
    """

    alpha: float
    omega: float
    n: int
    items: pd.DataFrame
    flags: list[Flag]


def describe(items: pd.DataFrame) -> Scale:
    """Find a scale's reliability, and what each item adds to it, as `psych::alpha` does.

    Parameters
    ----------
    items : DataFrame
        The items, already reversed where they need it. Values may be missing: each covariance
        uses the rows that have both items.

    Returns
    -------
    Scale
    """
    _require_items(items)
    for _, column in items.items():
        require_numbers(column.dropna().to_frame(), varying=False)
    items = items.astype(float)
    answered, covariances = items.notna(), items.cov()
    with np.errstate(invalid="ignore", divide="ignore"):  # an item may be constant
        r = correlations(covariances) if answered.all(axis=None) else items.corr()
    return _describe(covariances, r.to_numpy(), answered.any(axis=1).sum())


def describe_covariances(covariances: pd.DataFrame, n: int) -> Scale:
    """The same as `describe`, from the items' covariances or correlations.

    Parameters
    ----------
    covariances : DataFrame
    n : int
        The number of rows behind them.

    Returns
    -------
    Scale
    """
    _require_items(covariances)
    return _describe(covariances, correlations(covariances.to_numpy()), n)


def _describe(covariances: pd.DataFrame, r: np.ndarray, n: int) -> Scale:
    cov, k = covariances.to_numpy(), len(covariances)
    others = [cov[np.ix_(rest, rest)] for rest in ~np.eye(k, dtype=bool)]
    with np.errstate(invalid="ignore", divide="ignore"):  # an item may be constant
        spread = np.sqrt(np.diag(cov) * [rest.sum() for rest in others])
        table = pd.DataFrame(
            {
                "item_total": (cov.sum(axis=1) - np.diag(cov)) / spread,
                "alpha_if_dropped": [_alpha(rest) for rest in others],
            },
            covariances.columns.rename("item"),
        )
        whole = _alpha(cov)
    flags = _flag_scale(whole, r, table)
    omega = float(1 - _variances(r)[1] / r.sum())
    return Scale(alpha=whole, omega=omega, n=int(n), items=table, flags=flags)


def alpha(items: pd.DataFrame) -> float:
    """Cronbach's alpha of the sum (or mean) of the columns, which must all point the same way.

    Parameters
    ----------
    items : DataFrame
        Complete rows of two or more items.

    Returns
    -------
    float
    """
    _require_items(items)
    require_rows(items, 2, "Cronbach's alpha")
    require_numbers(items)
    return _alpha(items.cov().to_numpy())


def scales(loadings: pd.DataFrame) -> pd.DataFrame:
    """Give each item the factor on which it loads most, and that loading.

    Parameters
    ----------
    loadings : DataFrame

    Returns
    -------
    DataFrame
        By item: `factor`, which is missing where no loading reaches 0.3 in size, and `loading`.
    """
    strongest = loadings.abs().to_numpy().argmax(axis=1)
    loading = loadings.to_numpy()[np.arange(len(loadings)), strongest]
    factor = pd.Series(loadings.columns[strongest], index=loadings.index)
    return pd.DataFrame({"factor": factor.where(np.abs(loading) >= SALIENT), "loading": loading})


def by_factor(covariances: pd.DataFrame, loadings: pd.DataFrame) -> pd.DataFrame:
    """Alpha and omega of each factor's items, those that load negatively being reversed.

    Parameters
    ----------
    covariances, loadings : DataFrame

    Returns
    -------
    DataFrame
        By factor: the number of `items`; `alpha`, for their sum as scored; `standardised_alpha`
        and `omega`, for the sum of the standardised items. Alpha needs two items and omega three.
    """
    assigned = scales(loadings)
    signs = np.sign(assigned["loading"].to_numpy())
    keyed = covariances.to_numpy() * np.outer(signs, signs)
    rows = []
    for factor in loadings.columns:
        own = np.flatnonzero(assigned["factor"] == factor)
        cov = keyed[np.ix_(own, own)]
        r = correlations(cov)
        common, unique = _variances(r)
        rows.append((len(own), _alpha(cov), _alpha(r), common / (common + unique)))
    columns = ["items", "alpha", "standardised_alpha", "omega"]
    return pd.DataFrame(rows, index=loadings.columns, columns=columns)


def _require_items(items: pd.DataFrame) -> None:
    if items.shape[1] < 2:
        raise UserError("Cronbach's alpha needs at least two items. Add the scale's other columns.")


def _flag_scale(alpha: float, r: np.ndarray, items: pd.DataFrame) -> list[Flag]:
    total = items["item_total"]
    if not np.isfinite(r).all():
        text = (
            "Some items are constant, or are never answered together, so the "
            "reliability cannot be found in full. Leave them out."
        )
        return [Flag("scale_undefined", text, columns=total.index[total.isna()])]
    # Reversed items drag down the others' item-total correlations. The first component is immune.
    side = np.sign(np.linalg.eigh(r)[1][:, -1])
    opposed = total.index[side == -(np.sign(side.sum()) or side[0])]
    if len(opposed):
        text = (
            f"The answers to {some(opposed)} run against the rest, so the mean mixes "
            "two directions. Check that the items which are worded the other way, and only "
            "those, are in "
        )
        return [Flag("scale_opposed", text, Setting("reverse"), ".", columns=opposed)]
    flags = []
    if len(weak := total.index[total < WEAK_ITEM]):
        text = f"The correlation with the other items is under {WEAK_ITEM} for "
        flags.append(Flag("scale_weak_item", f"{text}{some(weak)}.", columns=weak))
    if round(alpha, 2) < ACCEPTABLE:
        text = (
            f"Cronbach's α is {alpha:.2f}, under the customary {ACCEPTABLE}. The mean "
            "holds much error, which weakens its correlations with other variables."
        )
        flags.append(Flag("scale_unreliable", text, columns=total.index))
    return flags


def _alpha(cov: np.ndarray) -> float:
    k = len(cov)
    return float(k / (k - 1) * (1 - np.trace(cov) / cov.sum())) if k > 1 else np.nan


def _variances(r: np.ndarray) -> tuple[float, float]:
    """The common and the unique variance of the standardised items' sum, given one factor."""
    if len(r) < 3 or not np.isfinite(r).all() or np.linalg.eigvalsh(r)[0] < _SINGULAR:
        return np.nan, np.nan
    model = likelihood.maximise(r, 1, starts=1)
    return float(model.loadings.sum() ** 2), float(model.uniquenesses.sum())
