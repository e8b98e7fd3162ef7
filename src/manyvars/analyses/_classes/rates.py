"""How well each class was predicted."""

from collections.abc import Iterable

import pandas as pd

from manyvars import reading
from manyvars.analyses.wording import literal
from manyvars.documents import Block, Figure, Table, Text
from manyvars.messages import Setting
from manyvars.methods import classes
from manyvars.methods._shared.folds import Folds
from manyvars.plots import classification


def error_kind(folds: Folds | None) -> str:
    """What to call an error in rows that were left out."""
    return "leave-one-out" if folds is None else "cross-validated"


def validation(folds: Folds | None, table: reading.Table) -> str:
    """Name the cross-validation, for the methods."""
    if folds is None:
        return "leave-one-out cross-validation"
    whole = "" if table.clusters is None else f" that kept {_clusters(folds, table)} whole"
    return f"{len(folds)}-fold cross-validation{whole}"


def explanation(folds: Folds | None, table: reading.Table, rows: str = "Each row") -> Text:
    """Say how `rows` were predicted, and what that takes for granted."""
    if folds is None:
        return Text(
            f"""{rows} was predicted from all the other rows (leave-one-out). That flatters the rule
            if one person or site gave several rows: if so, name their column in """,
            Setting("clustered_by"),
            ".",
        )
    return Text(f"""
        {rows} was predicted from other clusters only: {_clusters(folds, table)} were dealt into
        {len(folds)} folds, and each fold was left out in turn. So the errors are those to expect
        in a new cluster.
    """)


def _clusters(folds: Folds, table: reading.Table) -> str:
    assert table.clusters is not None
    return (
        f"the {folds.cluster.max() + 1:,} clusters of {literal(table.label(table.clusters.name))}"
    )


def by_class(confusion: pd.DataFrame, rule: str, drawn: pd.Series | None = None) -> Iterable[Block]:
    """The rates and the picture of the confusion table of `rule`.

    `drawn` counts each class's rows in the sample, if the table was estimated from one.
    """
    rates, remark = classes.rates(confusion), ""
    if drawn is not None:
        rates.insert(1, "drawn", drawn.to_numpy())
        remark = "These are estimates: the sample is weighted to stand for all the rows."
    yield Table(
        rates.rename_axis("Class"),
        f"""Results by class for {rule}. Recall is the share of the class that was found, and
        precision the share of the predictions of that class that were right. {remark}""",
        {"rows": ",.0f", "drawn": ",.0f", "recall": ".1%", "precision": ".1%"},
        headers={"rows": "Rows", "drawn": "Sampled", "recall": "Recall", "precision": "Precision"},
    )
    right = (rates["recall"] * rates["rows"]).sum() / rates["rows"].sum()
    yield Figure(
        "confusion",
        f"""Rows by actual class and the class predicted by {rule}, shaded by their share of the
        actual class. {remark}""",
        f"Confusion table of {len(rates)} classes; {right:.0%} of the rows lie on its diagonal.",
        lambda: classification.confusion(confusion),
    )
