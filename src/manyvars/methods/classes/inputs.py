"""The classes of the rows, and the responses that cannot be classes."""

import pandas as pd
from numpy.typing import ArrayLike

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import require_same_rows
from manyvars.methods._shared.columns import categories
from manyvars.methods._shared.wording import some

MOST_CLASSES = 100
MOST_NUMBERED_CLASSES = 20  # a column of numbers with more values than this is a measurement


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
