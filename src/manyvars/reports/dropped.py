"""The comparison of the rows that were dropped as incomplete with those that were kept."""

from collections.abc import Collection, Hashable, Iterator

import numpy as np
import pandas as pd
from scipy import special

from manyvars import reading
from manyvars.analyses.wording import count, names, number
from manyvars.documents import Block, Data, Heading, Note, Table, Text
from manyvars.errors import UserError
from manyvars.messages import Flag, Setting
from manyvars.methods._shared.wording import some

MANY = 0.05  # the share of dropped rows above which they are compared
NOTABLE = 0.2  # a standardised difference that is conventionally small, but not negligible
LEVEL = 0.05
_IMPUTE = (" To use every row, add ", Setting("impute", True), ".")
_FEWEST = 2  # dropped rows with a value, for a column to be compared
_SHORT_OF_ROWS = {"too_few_rows", "too_wide", "exact_fit", "collinear", "separation", "constant"}
_SHORT_OF_ROWS |= {"small_class", "one_class", "empty_cell", "not_positive_definite"}


def section(
    table: reading.Table, can_impute: bool, groups: Collection[Hashable] = ()
) -> Iterator[Block]:
    """Compare the two kinds of row, if many were dropped. `groups` may name people, so stay out."""
    if not _are_many(table):
        return
    lost, kept = len(table.dropped), len(table.x)
    yield Heading("The rows that were left out", 3)
    opening = f"The {count(lost, 'incomplete row')} ({lost / (lost + kept):.1%}) "
    found = _compare(table, groups)
    if found.empty:
        yield Text(f"{opening}hold too few values to be compared with the others.")
        return
    by_column = found.groupby("variable", sort=False)
    largest, p_values = by_column["difference"].agg(lambda d: d.abs().max()), by_column["p_value"]
    clear = largest.index[(largest >= NOTABLE) & (p_values.first() * len(largest) < LEVEL)]
    rule = (
        f"by {NOTABLE} standard deviations or more, with *p* < {LEVEL} after Bonferroni's "
        f"correction for {count(len(largest), 'column')}"
    )
    if len(clear):
        labels = [table.label(name) for name in clear]
        verdict = f"They differ in {names(labels)} ({rule}), so the rows kept are not typical."
        yield Note(
            Flag(
                "dropped_rows_differ",
                f"The rows left out as incomplete differ from those kept in {some(labels)}. The "
                "results describe the complete rows, and may not hold for the whole sample.",
                *(_IMPUTE if can_impute else ()),
                columns=clear,
            )
        )
    else:
        verdict = (
            f"No column differs {rule}. The largest difference is {number(largest.max(), 2)} "
            f"standard deviations, in {names([table.label(largest.idxmax())])}."
        )
    yield Text(
        f"{opening}can be compared with the {kept:,} kept, wherever they have a value. {verdict} "
        "No comparison can show whether the missing values themselves are like the recorded ones.",
        *(_IMPUTE if can_impute and not len(clear) else ()),
    )
    yield _shown(found, table)
    yield Data("dropped_rows", found)


def as_cause(refusal: UserError, table: reading.Table | None, can_impute: bool) -> UserError:
    """Add the cause and the cure to a refusal that may come from incomplete rows."""
    if table is not None and refusal.code in _SHORT_OF_ROWS and _are_many(table):
        lost, worst = len(table.dropped), max(table.missing, key=table.missing.__getitem__)
        cause = (
            f" The cause may be that {lost:,} of the {lost + len(table.x):,} rows were dropped as "
            f"incomplete; most is missing in '{worst}'."
        )
    elif (refusal.code, refusal.option) == ("no_rows", "columns"):  # it has named the cause
        cause = ""
    else:
        return refusal
    cure = _IMPUTE if can_impute else ()
    return UserError(*refusal.parts, cause, *cure, code=refusal.code, columns=refusal.columns)


def _are_many(table: reading.Table) -> bool:
    return len(table.dropped) > MANY * (len(table.dropped) + len(table.x))


def _compare(table: reading.Table, groups: Collection[Hashable]) -> pd.DataFrame:
    """The mean of each numeric column, and the share of each category, in both kinds of row."""
    kept = table.x if table.y is None else pd.concat([table.y, table.x], axis=1)
    rows = []
    for name in kept.columns.intersection(table.dropped.columns, sort=False):
        if name not in groups and len(lost := table.dropped[name].dropna()) >= _FEWEST:
            test = _means if pd.api.types.is_numeric_dtype(kept[name]) else _shares
            rows += [(name, len(lost), *row) for row in test(kept[name], lost)]
    columns = ["variable", "dropped_n", "category", "kept", "dropped", "difference", "p_value"]
    return pd.DataFrame(rows, columns=columns)


def _means(kept: pd.Series, lost: pd.Series) -> list[tuple]:
    """Welch's test, with the difference in SDs of all the values."""
    sizes, variances = np.array([len(kept), len(lost)]), np.array([kept.var(), lost.var()])
    gap, errors = lost.mean() - kept.mean(), variances / sizes
    df = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum()
    p_value = 2 * special.stdtr(df, -abs(gap) / np.sqrt(errors.sum()))
    return [(None, kept.mean(), lost.mean(), gap / np.r_[kept, lost].std(ddof=1), p_value)]


def _shares(kept: pd.Series, lost: pd.Series) -> list[tuple]:
    """Pearson's test, with each category's difference in SDs of its 0/1 indicator."""
    both = pd.concat([one.value_counts(sort=False) for one in (kept, lost)], axis=1).fillna(0)
    both = both[both.sum(axis=1) > 0]
    counts = both.to_numpy()
    overall, shares = counts.sum(axis=1) / counts.sum(), counts / counts.sum(axis=0)
    expected = np.outer(overall, counts.sum(axis=0))
    p_value = special.chdtrc(len(counts) - 1, ((counts - expected) ** 2 / expected).sum())
    gaps = (shares[:, 1] - shares[:, 0]) / np.sqrt(overall * (1 - overall))
    return [(*row, p_value) for row in zip(both.index, *shares.T, gaps, strict=True)]


def _shown(found: pd.DataFrame, table: reading.Table) -> Table:
    is_share, first = found["category"].notna(), ~found["variable"].duplicated()
    labels = found["variable"].map(table.label)
    labels = labels.mask(is_share, labels + ": " + found["category"].astype("str"))
    shown = found[["kept", "dropped", "dropped_n", "difference", "p_value"]].astype(object)
    for side in ("kept", "dropped"):
        shown[side] = [
            number(value, ".1%" if share else None)
            for value, share in zip(found[side], is_share, strict=True)
        ]
    shown[["dropped_n", "p_value"]] = shown[["dropped_n", "p_value"]].where(first)
    return Table(
        shown.set_axis(pd.Index(labels, name="Column")),
        """Means and shares in the rows kept and left out. *n* counts the rows left out that have a
        value. The difference is in standard deviations. *p* is from Welch's or Pearson's test,
        uncorrected, and is rough where *n* is small.""",
        {"dropped_n": 0, "difference": 2, "p_value": "p"},
        {"kept": "Kept", "dropped": "Left out", "dropped_n": "*n*", "difference": "Difference"}
        | {"p_value": "*p*"},
    )
