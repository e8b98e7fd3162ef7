"""What is fragile in the classes, in their predictors, and in a rule that predicts them."""

import numpy as np
import pandas as pd

from manyvars.messages import Flag, Setting
from manyvars.methods._shared.wording import some

RARE = 10  # rows
SELDOM = 0.1  # a recall
INFLATED = 10  # a variance inflation factor: other columns predict 90% of the variance
_GLANCE = 50  # rows that rule out most columns as codes
_ROUNDING = 1e-12


def code_flags(x: pd.DataFrame) -> list[Flag]:
    """Flag columns that number the cells of a design: 1 to k, each as often as the others."""
    top = x.head(_GLANCE).to_numpy(float)
    coded = []
    for name in x.columns[((top % 1 == 0) & (top >= 1) & (top <= len(x) / 2)).all(axis=0)]:
        counts = x[name].value_counts()
        numbered = set(counts.index) == set(range(1, len(counts) + 1))
        if len(counts) > 2 and numbered and counts.min() == counts.max():
            coded.append(name)
    if not coded:
        return []
    text = (
        f"In {some(coded)}, each whole number from 1 upwards occurs equally often, as with the "
        "number of a block, an occasion or a specimen. Such a label is no measurement, and may "
        "give the classes away. If it is one, leave it out of "
    )
    return [Flag("design_code", text, Setting("columns"), ".", columns=coded)]


def cluster_flags(classes: pd.Categorical, clusters: np.ndarray | None) -> list[Flag]:
    """Flag the classes that are wholly left out when one cluster is."""
    if clusters is None:
        return []
    counts = pd.Series(clusters).groupby(classes).nunique()
    if not len(alone := counts.index[counts == 1]):
        return []
    text = (
        f"All rows of {some(alone)} come from a single cluster. With that cluster left out, "
        "nothing is known of the class, so it is never found. If the rows are independent, use "
    )
    return [Flag("class_in_one_cluster", text, Setting("clustered_by", "none"), ".")]


def size_flags(classes: pd.Categorical, kind: str = "classes") -> list[Flag]:
    """Flag the classes with too few rows to say much about."""
    counts = classes.value_counts()
    rare = [f"'{name}' ({count})" for name, count in counts[counts < RARE].items()]
    if not rare:
        return []
    text = (
        f"Rare {kind}, with fewer than {RARE} rows: {some(rare, '{}')}. What is said of them "
        "rests on very little. Consider merging each with a similar one."
    )
    return [Flag("rare_class", text)]


def collinearity_flags(inflation: pd.Series, others: str, dimensions: str) -> list[Flag]:
    """Flag the columns that `others` nearly predict, so that their coefficients are unstable."""
    inflated = inflation.index[inflation > INFLATED]
    if inflated.empty:
        return []
    text = (
        f"{others} predict over {1 - 1 / INFLATED:.0%} of the variance of {some(inflated)}. Such "
        f"coefficients are unstable: read them beside the correlations with the {dimensions}."
    )
    return [Flag("collinear", text, columns=inflated)]


def result_flags(
    rule: str,
    actual: pd.Categorical,
    right: np.ndarray,
    clusters: np.ndarray | None,
    *,
    priors: pd.Series | None = None,
    weights: np.ndarray | float = 1.0,
) -> list[Flag]:
    """Flag the classes that `rule` seldom finds, and a rule that hardly beats a guess.

    `right` marks the rows that it predicted, each of which stands for `weights` rows. A rule that
    has `priors` is judged as if the classes occurred in those shares.
    """
    codes, weights = actual.codes, np.broadcast_to(weights, len(actual))
    rows = np.bincount(codes, weights)
    recall, observed = np.bincount(codes, weights * right) / rows, rows / rows.sum()
    shares = observed if priors is None else priors.to_numpy()
    flags = _recall_flags(rule, pd.Series(recall, actual.categories), priors)

    gain = shares @ recall - shares.max()
    influence = weights * (shares / rows)[codes] * (right - recall[codes])
    error = np.linalg.norm(influence if clusters is None else np.bincount(clusters, influence))
    if gain <= 2 * error + _ROUNDING:
        guess = "the largest class" if np.allclose(shares, observed) else "one class, by its priors"
        text = f"{rule} does no better than always guessing {guess}."
        if gain > _ROUNDING:
            text = f"{rule} beats always guessing {guess} by less than two standard errors."
        flags.append(Flag("no_better_than_guess", text))
    return flags


def _recall_flags(rule: str, recall: pd.Series, priors: pd.Series | None) -> list[Flag]:
    never, seldom = recall.index[recall == 0], recall.index[(recall > 0) & (recall < SELDOM)]
    faults = [f"never predicts {some(never)} rightly"] if len(never) else []
    faults += [f"finds under {SELDOM:.0%} of the rows of {some(seldom)}"] if len(seldom) else []
    if not faults:
        return []
    text = (
        f"{rule} {', and '.join(faults)}. The overall error hides this: read the recall of "
        "each class."
    )
    equal = " To weigh the classes alike, use ", Setting("priors", "equal"), "."
    cure = equal if priors is not None and np.ptp(priors) else ()
    return [Flag("class_never_found", text, *cure)]
