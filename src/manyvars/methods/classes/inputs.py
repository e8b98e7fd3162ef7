"""The classes of the rows, and the responses that cannot be classes."""

import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._shared.checks import require_same_rows
from manyvars.methods._shared.columns import categories
from manyvars.methods._shared.folds import Folds
from manyvars.methods._shared.wording import some

MOST_CLASSES = 100
MOST_NUMBERED_CLASSES = 20  # a column of numbers with more values than this is a measurement
RARE = 10  # rows
_GLANCE = 50  # rows that rule out most columns as codes


def categorical(labels: ArrayLike) -> pd.Categorical:
    """The labels with their classes in order: as declared, or else sorted regardless of case."""
    values = pd.Series(labels)
    return categories(values.rename("response") if values.name is None else values).array


def classes_of(
    x: pd.DataFrame, y: ArrayLike, kind: str = "classes", instead: str = "regression"
) -> pd.Categorical:
    """The class of each row of `x`, refusing too few or too many, for which `instead` may suit."""
    require_same_rows(x, y)
    classes = categorical(y)
    count, name = len(classes.categories), getattr(y, "name", None)
    subject, columns = ("The response", []) if name is None else (f"Column '{name}'", [name])
    if count < 2:
        raise UserError(
            f"{subject} needs at least two {kind}, but its values are: "
            f"{some(classes.categories) or 'none'}. Choose another column.",
            code="one_class",
            columns=columns,
        )
    numbers = pd.api.types.is_numeric_dtype(pd.Series(y))
    if count > min(MOST_NUMBERED_CLASSES if numbers else MOST_CLASSES, max(2, len(classes) / 2)):
        declare = " If the numbers are codes, say so with ", Setting("categorical", columns), "."
        raise UserError(
            f"{subject} has {count:,} different values in {len(classes):,} rows: too many to "
            f"be {kind}. Merge them into a few. For a measurement, use {instead}.",
            *(declare if numbers and columns and count <= len(classes) / 2 else ()),
            code="too_many_classes",
            columns=columns,
        )
    return classes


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


def cluster_flags(classes: pd.Categorical, folds: Folds | None) -> list[Flag]:
    """Flag the classes that are wholly left out when one cluster is."""
    if folds is None:
        return []
    clusters = pd.Series(folds.cluster).groupby(classes).nunique()
    if not len(alone := clusters.index[clusters == 1]):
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
