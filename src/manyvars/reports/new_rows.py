"""Predictions, scores or clusters for new rows, and which of those rows the model cannot judge."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import count, literal
from manyvars.documents import Block, Data, Heading, Note, Table, Text
from manyvars.documents.numbers import Format, decimals
from manyvars.errors import UserError
from manyvars.messages import Flag
from manyvars.methods._shared.tables import by_row
from manyvars.methods._shared.wording import some
from manyvars.methods.model import Predictor, Transformer

FAR = 0.5  # SDs beyond a column's lowest or highest value
REMOTE = 1.5  # times the Mahalanobis distance of the most remote row that was fitted
_ROWS_PER_COLUMN = 5  # with fewer, any new row is remote by that distance
_MOST_FITTED = 20_000  # rows from which the distance is judged
_SHOWN_ROWS, _SHOWN_COLUMNS = 20, 7
_HEADERS = {"predicted": "Predicted", "conf_low": "Lower", "conf_high": "Upper"}


def section(model: Predictor | Transformer, table: reading.Table, source: Any) -> Iterator[Block]:
    """Apply the model to the rows of `source`."""
    new = table.schema.code(source)
    inputs = [name for name in model.inputs if name in new]
    flags, unseen = _unseen(
        new, table.x[[name for name in inputs if name not in model.open_columns]]
    )
    if unseen.all():
        raise UserError("No new row can be used. ", *flags, code="unseen_category")
    known = new[~unseen]
    parts = [model.predictions(known)] if isinstance(model, Predictor) else []
    parts += [model.transform(known)] if isinstance(model, Transformer) else []
    results = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    results = results.set_axis(np.flatnonzero(~unseen)).reindex(range(len(new))).set_axis(new.index)

    empty = results.iloc[:, 0].isna().to_numpy()
    if (incomplete := empty & ~unseen).any():
        named = _rows(new.index[incomplete])
        text = f"Some new rows lack a value that the model needs, and have no result: {named}."
        flags.append(Flag("new_rows_incomplete", text))
    # A row of counts is placed by its profile, so its size does not matter.
    numbers = new[inputs if table.form == "cases" else []].select_dtypes("number")
    outside, far = _outside(numbers, table.x)
    yield from map(Note, flags + outside)

    reach = ""
    if far.any():
        reach = f"{count(far.sum(), 'row lies', 'rows lie')} far outside the data, as named above."
    elif numbers.shape[1]:
        reach = f"No value lies over {FAR} standard deviations beyond the range of its column."
    yield Heading("New rows")
    yield Text(
        f"The model was applied to {count(len(new), 'new row')}, read and coded as the first were",
        f"; {empty.sum():,} could be given no result. " if empty.any() else ". ",
        f"{reach} The results hold only for rows from the same population as the first.",
    )
    yield _shown(results, model)
    yield Data("new_predictions", by_row(results.assign(outside_data=far)))


def _shown(results: pd.DataFrame, model: Predictor | Transformer) -> Table:
    headers = model.shown_predictions or {
        name: _HEADERS.get(name) or literal(f"{name[0].upper()}{name[1:]}".replace("_", " ", 1))
        for name in results.columns[:_SHOWN_COLUMNS]
    }
    shown = results[list(headers)].rename_axis("Row")
    numbers = shown.select_dtypes("float")
    shares = numbers.columns[(numbers.min() >= 0) & (numbers.max() <= 1)]
    is_number = "predicted" in numbers and "predicted" not in shares  # then none is a probability
    # A score near zero needs no more decimals than the others.
    formats: dict[str, Format] = {
        name: decimals(size, 3) for name, size in numbers.abs().max().items() if size > 0
    }
    return Table(
        shown,
        f"The new rows. {model.predictions_note} `new_predictions.csv` has all the results.",
        None if is_number else formats | dict.fromkeys(shares, "probability"),
        headers,
        rows=_SHOWN_ROWS,
    )


def _rows(ids: pd.Index) -> str:
    return f"{'row' if len(ids) == 1 else 'rows'} {some(ids)}"


def _unseen(new: pd.DataFrame, fitted: pd.DataFrame) -> tuple[list[Flag], np.ndarray]:
    flags, rows = [], np.zeros(len(new), bool)
    for name, column in fitted.select_dtypes("category").items():
        strange = (new[name].notna() & ~new[name].isin(column.dropna().unique())).to_numpy()
        if strange.any():
            text = (
                f"The model has not seen {some(new[name][strange].unique())} in '{name}', so these "
                f"new rows have no result: {_rows(new.index[strange])}."
            )
            flags.append(Flag("unseen_category", text, columns=[name]))
            rows |= strange
    return flags, rows


def _outside(new: pd.DataFrame, fitted: pd.DataFrame) -> tuple[list[Flag], np.ndarray]:
    """Flag rows beyond a column's range, and then rows whose combination of values is remote."""
    fitted, flags = fitted[new.columns], []
    margin = FAR * fitted.std()
    beyond = (new < fitted.min() - margin) | (new > fitted.max() + margin)
    far = beyond.any(axis=1).to_numpy()
    if far.any():
        columns = new.columns[beyond.any()]
        text = (
            f"Some new rows lie far outside the data, over {FAR} standard deviations beyond the "
            f"range of {some(columns)}: {_rows(new.index[far])}. Their results are extrapolations. "
            "Look for a slip, a missing-value code or another unit."
        )
        flags.append(Flag("new_rows_outside", text, columns=columns))
    fitted = fitted.dropna()
    if new.shape[1] > 1 and len(fitted) > _ROWS_PER_COLUMN * new.shape[1]:
        fitted = fitted.iloc[:: -(-len(fitted) // _MOST_FITTED)]
        scaled, others = (
            ((rows - fitted.mean()) / fitted.std()).to_numpy() for rows in (fitted, new)
        )
        precision = np.linalg.pinv(np.cov(np.nan_to_num(scaled).T), hermitian=True)
        inside, squares = (((z @ precision) * z).sum(axis=1) for z in (scaled, others))
        if (remote := (squares > REMOTE**2 * inside.max()) & ~far).any():
            text = (
                "Some new rows combine their values in a way that lies far outside the data (over "
                f"{REMOTE} times the largest Mahalanobis distance in it): "
                f"{_rows(new.index[remote])}. Their results are extrapolations."
            )
            flags.append(Flag("new_rows_remote", text))
            far = far | remote
    return flags, far
