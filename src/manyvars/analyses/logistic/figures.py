"""The figures of a logistic regression's report. Matplotlib loads only when one is drawn."""

import pandas as pd

from manyvars.methods import logistic
from manyvars.methods.design import level_text


def odds_ratios(table: pd.DataFrame) -> None:
    """Odds ratios with their intervals."""
    from manyvars import plots

    plots.intervals(table, ratios=True)


def probabilities(model: logistic.Logistic) -> None:
    """The cross-validated probabilities of each outcome's rows."""
    from manyvars import plots

    outcomes = [level_text(outcome) for outcome in model.outcomes]
    plots.probabilities(model.recorded["event"], model.recorded["held_out"], outcomes)


def roc_and_calibration(model: logistic.Logistic) -> None:
    """The two, side by side."""
    import matplotlib.pyplot as plt

    from manyvars import plots

    _, (left, right) = plt.subplots(1, 2, figsize=(7, 3.5))
    plots.roc(
        logistic.roc(model.recorded["event"], model.recorded["held_out"], weights=model.weights),
        ax=left,
    )
    plots.calibration(model.calibration, ax=right)
