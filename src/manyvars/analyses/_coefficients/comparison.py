"""Nested models, side by side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars.analyses._coefficients import sentences
from manyvars.analyses.wording import f_test, literal, number, p_value
from manyvars.documents import Block, Bullets, Heading, Table, Text
from manyvars.methods._glm.model import GeneralisedLinear

_HEADERS = sentences.HEADERS | {
    "r_squared": "*R*²",
    "adj_r_squared": "Adjusted *R*²",
    "r_squared_change": "Δ*R*²",
    "nagelkerke_r_squared": "Nagelkerke's *R*²",
    "auc": "AUC",
    "aic": "AIC",
    "deviance": "Deviance",
    "robust_p_value": "Robust *p*",
}
_FORMATS: dict = {
    "df": 0,
    "statistic": 2,
    "aic": 1,
    "deviance": 1,
    "p_value": "p",
    "robust_p_value": "p",
}


def section(model: GeneralisedLinear, measures: list[str]) -> Iterator[Block]:
    """List the models, and test each against the one before."""
    if (models := model.comparison) is None:
        return
    yield Heading("Comparing the models")
    yield Text(
        f"The {len(models)} models were fitted to the same {model.statistics['n']:,.0f} rows. "
        "The rest of this report is about the last."
    )
    yield Bullets(f"**Model {k}:** {literal(text)}" for k, text in models["formula"].items())
    shown = models.filter([*measures, "aic", "df", "statistic", "p_value", "robust_p_value"])
    lower = " A lower AIC is better." if "aic" in shown else ""
    yield Table(
        shown.set_axis(pd.Index(models.index.astype(str), name="Model")),
        f"Each model's fit, and its {kind(model)} against the one before.{lower}",
        dict.fromkeys(measures, 3) | _FORMATS,
        _HEADERS | {"statistic": "*F*" if "df_error" in models else "χ²"},
    )
    yield Text(findings(model))


def kind(model: GeneralisedLinear) -> str:
    """The name of the test that compares the models."""
    if not model.sample.plain:
        return "Wald *F* test"
    return "*F* test" if "sigma" in model.statistics else "likelihood-ratio test"


def methods(model: GeneralisedLinear) -> str:
    """The sentence of a Methods section."""
    if (models := model.comparison) is None:
        return ""
    earlier = "; ".join(f"model {k}, {literal(text)}" for k, text in models["formula"][:-1].items())
    return (
        f"This was model {len(models)} of a nested series ({earlier}), in which each was compared "
        f"with the one before by a{'n' if kind(model).startswith('*') else ''} {kind(model)}."
    )


def findings(model: GeneralisedLinear) -> str:
    """Quote each step's test and its change in R²."""
    if (models := model.comparison) is None:
        return ""
    found = []
    linear = "r_squared" in models
    name = "*R*²" if linear else "Nagelkerke's *R*²"
    shares = models["r_squared" if linear else "nagelkerke_r_squared"]
    for k, row in list(enumerate(models.to_dict("records"), 1))[1:]:
        p, test = row["p_value"], f"χ²({row['df']:.0f}) = {number(row['statistic'], 2)}"
        if np.isnan(p):
            found.append(f"There were too few clusters to test model {k} against model {k - 1}.")
            continue
        test = f"{test}, {p_value(p)}"
        if "df_error" in row:
            test = f_test(row["statistic"], row["df"], row["df_error"], p)
        if not np.isnan(robust := row.get("robust_p_value", np.nan)):
            p, test = robust, f"{test}; with robust errors, {p_value(robust)}"
        change = f"Δ*R*² = {number(row['r_squared_change'], 3)}; " if linear else ""
        found.append(
            f"Model {k} {'fitted' if p < 0.05 else 'did not fit'} clearly better than model "
            f"{k - 1}: {name} went from {number(shares[k - 1], 3)} to {number(shares[k], 3)} "
            f"({change}{test})."
        )
    return " ".join(found)
