"""The two values of a logistic regression's response, and which of them is the event."""

import pandas as pd

from manyvars.errors import UserError
from manyvars.methods._glm.sample import Sample
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods._shared.wording import some
from manyvars.methods.design import level_text, quoted

MOST_CLASSES = 10  # a numeric response with more values is taken for a measurement or a count


def outcomes_of(sample: Sample, event: object) -> pd.Index:
    """The other outcome, then the event. Any other kind of response is sent to its own method."""
    y = sample.designs[-1].response(sample.tables[0])
    if (size := y.nunique()) != 2:
        levels = map(level_text, categories(y.drop_duplicates()).cat.categories)
        raise UserError(
            f"The response '{y.name}' must have exactly two values, and it has {size:,}: "
            f"{some(levels)}. {_other_method(y, size)}",
            code="not_binary",
            columns=[y.name],
        )
    outcomes = categories(y).cat.categories
    if event is None:
        return outcomes
    texts = [level_text(outcome).casefold() for outcome in outcomes]
    for values, wanted in (list(outcomes), event), (texts, level_text(event).casefold()):
        if wanted in values:
            return outcomes if wanted == values[1] else outcomes[::-1]
    raise UserError(
        f"The event '{event}' is not a value of '{y.name}', which has {some(outcomes)}."
    )


def _other_method(y: pd.Series, size: int) -> str:
    if size < 2:
        return "Choose another response, or other rows."
    counts = is_number(y) and y.min() >= 0 and (y % 1 == 0).all()
    aside = " For counts, Poisson regression is in statsmodels." if counts else ""
    if is_number(y) and size > MOST_CLASSES:
        return f"For a measurement, use the method 'regression'.{aside}"
    commonest = level_text(y.mode().iloc[0])
    test = f"{quoted(y.name)} == {commonest if is_number(y) else repr(commonest)}"
    return (
        "For several classes, use the method 'discriminant' or 'knn'. For ordered grades, ordinal "
        f"logistic regression is in statsmodels (OrderedModel).{aside} To set one value against "
        f"the rest, put a comparison such as I({test}) on the left of a formula."
    )
