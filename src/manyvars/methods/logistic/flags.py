"""What a logistic regression warns of, beyond what it shares with a linear one."""

import numpy as np
import pandas as pd

from manyvars.messages import Flag
from manyvars.methods._glm.fits import Fit
from manyvars.methods._glm.flags import ROWS_PER_SLOPE


def own(fit: Fit, statistics: pd.Series, outcomes: pd.Index) -> list[Flag]:
    """Flags on a case-control design, on few events, and on a rule that does not help."""
    found = _case_control(fit, outcomes)
    events, slopes = statistics[["events", "df_model"]]
    if (rarer := round(min(events, fit.sample.responded.sum() - events))) < ROWS_PER_SLOPE * slopes:
        text = (
            f"The rarer outcome has only {rarer:,} rows, or {rarer / slopes:.1f} for each slope. "
            f"With fewer than about {ROWS_PER_SLOPE}, odds ratios tend to be exaggerated."
        )
        found.append(Flag("few_events", text))
    if statistics["cv_error"] >= statistics["majority_error"] - 1e-12:
        text = (
            "At a threshold of 0.5, the model classifies held-out rows no better than always "
            "guessing the commoner outcome. Its odds ratios and probabilities may still be useful."
        )
        found.append(Flag("no_better_than_guessing", text))
    return found


def _case_control(fit: Fit, outcomes: pd.Index) -> list[Flag]:
    """Rows chosen by their outcome give odds ratios but no risks, and matched ones neither."""
    sample, found = fit.sample, []
    if sample.clusters is not None:
        counts = sample.totals(np.c_[1 - fit.y, fit.y])
        if counts.all() and len(single := outcomes[(counts == 1).all(axis=0)]):
            text = (
                f"Every cluster of '{sample.clusters.name}' has exactly one row of "
                f"'{single[-1]}', as matched sets do. This model ignores any matching, which tends "
                "to pull odds ratios towards 1. Conditional logistic regression (statsmodels' "
                "ConditionalLogit) allows for it."
            )
            found.append(Flag("matched_sets", text, columns=[sample.clusters.name]))
    named = {str(outcome).casefold().removesuffix("s") for outcome in outcomes}
    if named == {"case", "control"} and sample.weights is None:
        text = (
            "If cases and controls were sampled separately, the intercept, the probabilities and "
            "the error rates reflect how many of each were taken. They are not risks."
        )
        found.append(Flag("case_control", text))
    return found
