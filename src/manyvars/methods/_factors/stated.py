"""What the user states: scales, and names for the factors or components."""

from collections.abc import Hashable, Mapping, Sequence

import pandas as pd

from manyvars.errors import UserError, suggestion
from manyvars.messages import Setting

Scales = Mapping[str, Sequence[Hashable]]

_TAKEN = ("id", "variable", "uniqueness", "factor", "component")  # headings in the result tables


def stated_scales(scales: Scales | None, columns: pd.Index) -> dict[str, list[Hashable]]:
    """Check that each scale has two or more different items, all among the columns."""
    found = {str(name): list(dict.fromkeys(items)) for name, items in (scales or {}).items()}
    for name, items in found.items():
        for item in (item for item in items if item not in columns):
            raise UserError(
                f"The scale '{name}' has the item '{item}', which is not among the columns "
                f"analysed.{suggestion(str(item), columns)}",
                code="no_such_column",
                columns=[item],
            )
        if len(items) < 2:
            raise UserError(
                f"The scale '{name}' needs at least two items, and three are safer. Add some in ",
                Setting("scale"),
                ".",
                code="short_scale",
            )
    return found


def require_distinct(names: Sequence[str], option: str) -> None:
    """Refuse names that could not head the columns of a table."""
    for place, name in enumerate(names):
        if not str(name).strip() or name in _TAKEN or name in names[:place]:
            raise UserError(
                f"The name '{name}' is empty, repeated or needed for the result tables. Choose "
                "another in ",
                Setting(option),
                ".",
                code="bad_name",
            )


def number_named(names: Sequence[str] | None, number: int | None, option: str) -> int | None:
    """How many are wanted: the `number` given in `option`, or else one for each name."""
    if names is None:
        return number
    if isinstance(names, str):
        raise UserError(f"Give the names as a list, such as ['{names}'].", code="bad_name")
    require_distinct(list(names), "names")
    if number is not None and number != len(names):
        raise UserError(
            Setting(option, number),
            f" needs {number} in ",
            Setting("names"),
            f", not {len(names)}. Give one name to each, in order.",
            code="names_mismatch",
        )
    return len(names)
