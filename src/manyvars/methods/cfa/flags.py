"""What is fragile in a confirmatory model."""

from collections.abc import Iterator

import numpy as np

from manyvars.messages import Flag, Setting
from manyvars.methods._factors import flags
from manyvars.methods._factors.indices import FAIR_CFI, FAIR_RMSEA, LEVEL
from manyvars.methods._shared.wording import some
from manyvars.methods.cfa.measures import GOOD_SRMR
from manyvars.methods.cfa.model import Confirmatory
from manyvars.methods.reliability import SALIENT


def of_model(model: Confirmatory) -> Iterator[Flag]:
    """Flag an improper solution, a poor fit, weak or short scales, and thin or coarse data."""
    yield from _improper(model)
    yield from flags.of_degrees(model.indices.test.df)
    if missed := _shortfalls(model):
        yield Flag(
            "poor_fit",
            f"The fit misses even a lenient convention: {some(missed, '{}')}. The loadings and "
            "correlations may be biased. See the residuals for where the model fails.",
        )
    yield from flags.of_size(model.n, len(model.sample.columns))
    yield from _items(model)
    if model.proper:
        yield from flags.of_close_factors(model.factor_correlations)


def _shortfalls(model: Confirmatory) -> list[str]:
    """The indices that miss even the lenient conventions, if the test rejects the model."""
    limits = {
        "CFI": f"under {FAIR_CFI:.2f}",
        "RMSEA": f"over {FAIR_RMSEA}",
        "SRMR": f"over {GOOD_SRMR}",
    }
    return [
        f"the {index} {value:.3f} is {limits[index]}"
        for index, (grade, value) in model.grades.items()
        if grade == "poor" and model.preferred.test.p_value < LEVEL
    ]


def _improper(model: Confirmatory) -> Iterator[Flag]:
    cure = " Do not report it as it stands: the model is wrong, or the rows are too few."
    if len(negative := model.uniquenesses.index[model.uniquenesses <= 0]):
        text = f"Improper solution: the unique variance of {some(negative)} is negative"
        yield Flag("heywood", f"{text} (a Heywood case).{cure}", columns=negative)
    elif np.linalg.eigvalsh(model.matrices.unique)[0] <= 0:
        text = "Improper solution: no unique parts could correlate as these are said to."
        yield Flag("improper", text + cure)
    phi = model.factor_correlations
    if np.linalg.eigvalsh(phi)[0] <= 0:
        i, j = np.unravel_index(np.triu(phi.abs(), 1).argmax(), phi.shape)
        yield Flag(
            "improper",
            "Improper solution: no factors could correlate as these are said to. The closest are "
            f"{phi.index[i]} and {phi.index[j]}, at {phi.iloc[i, j]:.2f}. Try them as one scale.",
        )


def _items(model: Confirmatory) -> Iterator[Flag]:
    loadings = model.loadings
    # Only items of one scale are judged, since a second loading may be anything.
    single = loadings.sum(axis=1)[np.count_nonzero(loadings, axis=1) == 1]
    if len(weak := single.index[single.abs() < SALIENT]):
        text = f"The loading is under {SALIENT} in size for {some(weak)}."
        yield Flag("weak_loading", f"{text} Such items hardly measure their factor.", columns=weak)
    if len(opposed := single.index[single <= -SALIENT]):
        yield Flag(
            "negative_loading",
            f"The loading is negative for {some(opposed)}. That does not harm the fit, but check "
            "that each factor points the way that its name says. Items that are worded the "
            "other way, and only those, belong in ",
            Setting("reverse"),
            ".",
            columns=opposed,
        )
    if short := some(name for name, items in model.scales.items() if len(items) == 2):
        text = f"A factor with two items ({short}) is identified only through the other factors"
        yield Flag("thin_factor", f"{text}, so its loadings can be unstable.")
    if coarse := flags.coarse(model.sample):
        yield flags.of_coarse(coarse, "The method efa can treat them as ordered categories.")
