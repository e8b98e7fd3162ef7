"""From rows or correlations, and stated scales, to a confirmatory model."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._factors.sample import Sample
from manyvars.methods._factors.stated import Scales, require_distinct, stated_scales
from manyvars.methods._shared.checks import require_names
from manyvars.methods._shared.wording import some
from manyvars.methods.cfa import flags, inference, measures
from manyvars.methods.cfa.estimation import MOST_STEPS, Likelihood
from manyvars.methods.cfa.measures import Misfit
from manyvars.methods.cfa.model import Confirmatory
from manyvars.methods.cfa.structure import Structure
from manyvars.methods.model import SEED

MOST_VARIABLES = 300
MOST_INCOMPLETE = 80  # the robust test of incomplete rows grows with the sixth power of this
_FLAT = 1e-10  # an eigenvalue of the scaled information, along which the likelihood is level
_INVOLVED = 0.1  # a parameter's weight in that direction

Pairs = Sequence[Sequence[Hashable]]


def fit(
    x: pd.DataFrame,
    *,
    scales: Scales,
    correlate: Pairs = (),
    impute: bool = False,
    seed: int = SEED,
) -> Confirmatory:
    """Fit correlated factors, each loading on its own scale's items and on no others.

    Parameters
    ----------
    x : DataFrame
        The rows. Only the scales' items are used, up to 300 of them.
    scales : dict
        Each factor's name and its two or more items. An item may be in several scales.
    correlate : list of pairs, optional
        Items whose unique parts may correlate.
    impute : bool
        Use incomplete rows too, by full-information maximum likelihood, for up to 80 items.
    seed : int
        Taken as by every method. Nothing here is random.

    Returns
    -------
    Confirmatory
    """
    require_names(x)
    scales, items = _checked(scales, x.columns)
    if impute and len(items) > MOST_INCOMPLETE:
        raise UserError(
            Setting("impute", True),
            f" takes at most {MOST_INCOMPLETE} items in this method, and there are {len(items)}. "
            "Fit the scales in groups, or use the complete rows.",
            code="too_wide",
        )
    model = _fit_rows(x[items], scales, correlate, impute)
    return replace(model, refit=partial(_fit_rows, scales=scales, correlate=correlate))


def fit_correlations(
    r: pd.DataFrame, n: int, *, scales: Scales, correlate: Pairs = ()
) -> Confirmatory:
    """Fit the model from the correlations (or covariances) of `n` rows alone.

    Parameters
    ----------
    r : DataFrame
        A symmetric, positive definite matrix.
    n : int
    scales, correlate
        As in `fit`.

    Returns
    -------
    Confirmatory
        It has neither scores nor robust statistics.
    """
    scales, items = _checked(scales, r.columns)
    if r.shape[0] == r.shape[1]:
        r = r.set_axis(r.columns).loc[items, items]
    return _fit(Sample.of_matrix(r, n), scales, correlate)


def _fit_rows(
    x: pd.DataFrame, scales: dict[str, list[Hashable]], correlate: Pairs, impute: bool = False
) -> Confirmatory:
    return _fit(Sample.of_items(x, impute), scales, correlate)


def _fit(sample: Sample, scales: dict[str, list[Hashable]], correlate: Pairs) -> Confirmatory:
    structure = _structure(sample.columns, scales, correlate)
    labels = _labels(structure, sample.columns, list(scales))
    likelihood = Likelihood(sample, structure)
    theta, converged = likelihood.maximise()
    expected = likelihood.expected_information(theta)
    _require_solution(expected, labels, converged)
    at, statistic = structure.unpack(theta), 2 * sample.n * likelihood(theta)[0]
    covariances, robust = [np.linalg.inv(expected) / sample.n], None
    if sample.rows is not None:
        inverse = np.linalg.inv(likelihood.observed_information(theta))
        robust = inference.robust(likelihood, theta, inverse, statistic)
        # Expected information, the usual choice, would need values missing completely at random.
        usual = inverse / sample.n if sample.incomplete else covariances[0]
        covariances = [usual, robust.covariances]

    fixed = _labels(structure.fixed(), sample.columns, list(scales))
    modifications = fixed.join(inference.modification_indices(likelihood, theta)).dropna()
    deviance = sample.least_deviance + statistic + 2 * sample.counts @ np.log(sample.units)
    model = Confirmatory(
        sample=sample,
        scales=scales,
        matrices=at,
        parameters=labels.join(inference.estimates(structure, theta, sample.units, covariances)),
        indices=measures.measure(
            sample.n, Misfit(statistic, structure.df), measures.baseline(sample)
        ),
        robust=robust.indices if robust else None,
        kurtosis=robust.kurtosis if robust else None,
        srmr=measures.srmr(sample, at),
        log_likelihood=float(-deviance / 2),
        modifications=modifications.sort_values("index", ascending=False, ignore_index=True),
    )
    return replace(model, flags=[*sample.flags, *flags.of_model(model)])


def _checked(scales: Scales, columns: pd.Index) -> tuple[dict[str, list[Hashable]], pd.Index]:
    found = stated_scales(scales, columns)
    if not found:
        raise UserError(
            "A confirmatory model needs its factors stated, each as in ",
            Setting("scale", {"verbal": ["q1", "q2", "q3"]}),
            ". To find factors from the data, use the method efa.",
            code="no_scales",
        )
    require_distinct(list(found), "scale")
    items = pd.Index(dict.fromkeys(item for own in found.values() for item in own))
    if len(items) > MOST_VARIABLES:
        text = f"A confirmatory model takes at most {MOST_VARIABLES} items, not {len(items):,}."
        raise UserError(text, " Fit the scales in groups.", code="too_wide")
    return found, items


def _structure(items: pd.Index, scales: Scales, correlate: Pairs) -> Structure:
    unique = np.eye(len(items), dtype=bool)
    for pair in correlate:
        places = items.get_indexer(pd.Index([] if isinstance(pair, str) else list(pair)))
        if len(places) != 2 or len(set(places) - {-1}) != 2:
            given = pair if isinstance(pair, str) else ",".join(map(str, pair))
            raise UserError(
                Setting("correlate"),
                f" takes two different items of the scales at a time, not '{given}'.",
                code="bad_value",
            )
        unique[min(places), max(places)] = True
    loadings = np.column_stack([items.isin(own) for own in scales.values()])
    structure = Structure(loadings, np.triu(np.ones((len(scales),) * 2, bool), 1), unique)
    for (inner, some_items), (outer, all_items) in permutations(scales.items(), 2):
        if set(some_items) <= set(all_items):
            raise UserError(
                "The model is not identified: "
                f"of the scales '{inner}' and '{outer}', the second has every item of the first. "
                "The factors here may all correlate, which rules out a general factor beside "
                "specific ones (a bifactor model). Leave one of the two out of ",
                Setting("scale"),
                ".",
                code="not_identified",
            )
    if structure.df < 0:
        raise UserError(
            f"The model is not identified: it has {structure.size} parameters, and the items have "
            f"only {structure.size + structure.df} variances and covariances. Add items (a lone "
            "factor needs three), or free fewer parameters.",
            code="not_identified",
        )
    return structure


def _labels(structure: Structure, columns: pd.Index, factors: list[str]) -> pd.DataFrame:
    """Name each parameter by its `kind`, and the `first` and `second` things that it links."""
    items = columns.tolist()
    rows = [("loading", factors[f], items[i]) for i, f in np.argwhere(structure.loadings)]
    rows += [("correlation", factors[f], factors[g]) for f, g in np.argwhere(structure.phi)]
    rows += [
        ("uniqueness" if i == j else "unique_covariance", items[i], items[j])
        for i, j in np.argwhere(structure.unique)
    ]
    return pd.DataFrame(rows, columns=["kind", "first", "second"])


def _require_solution(information: np.ndarray, labels: pd.DataFrame, converged: bool) -> None:
    """Refuse a fit that has no single best point, and name the factors that cause it."""
    scale = np.sqrt(np.diag(information)).clip(_FLAT)
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    if converged and values[0] > _FLAT:
        return
    weights = np.abs(vectors[: len(labels), 0])
    involved = labels[weights >= _INVOLVED * weights.max()]
    names = involved["first"][involved["kind"] == "loading"].unique()
    cause = (
        "is not identified: different parameters fit equally well"
        if converged
        else f"has no best fit: the search had not settled within {MOST_STEPS} steps"
    )
    raise UserError(
        f"The model {cause}, above all for {some(names if len(names) else involved['first'])}. "
        "Give each factor three items of its own that correlate with one another. To see what "
        "structure the items have, use the method efa.",
        code="not_identified",
    )
