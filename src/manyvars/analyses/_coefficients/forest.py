"""What the forest plot of a model's slopes shows, and its caption."""

import pandas as pd

from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import listing

MOST_PLOTTED = 40


def rows(terms: Terms, table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a table of slopes that a plot shows, with their labels."""
    return terms.labelled(table.loc[slopes(terms)[:MOST_PLOTTED]])


def caption(terms: Terms, what: str) -> str:
    """The caption of that plot, whose estimates are per standard deviation."""
    shown, design = slopes(terms), terms.design
    parts = [design.parts[k] for k in design.names.get_indexer(shown[:MOST_PLOTTED])]
    numbers = [p for p in parts if any(part.level is None for part in p)]
    indicators = [len(p) == 1 and terms.is_indicator(p[0].variable) for p in numbers]
    steps = []
    if not all(indicators):
        steps.append("for a rise of one standard deviation in each numeric term")
    if any(indicators):
        steps.append("for 1 against 0 where those are the only values")
    if len(numbers) < len(parts):
        steps.append(
            "for each category" + " against its reference level" * design.formula.intercept
        )
    notes = f" The first {MOST_PLOTTED} terms are shown." if len(shown) > MOST_PLOTTED else ""
    if len(shown) < len(design.parts[design.slopes]):
        notes += " Curves and interactions with a number are left to the predicted values."
    return f"{what} {listing(steps)}.{notes}"


def slopes(terms: Terms) -> list[str]:
    """The slopes that mean something by themselves.

    One SD of x² with x held still does not. Nor does a term that interacts with a number, since
    it holds only where that number is 0.
    """
    design = terms.design
    tied = {
        v for term in design.interactions if not set(term) <= design.counts.keys() for v in term
    }
    named = zip(design.names[design.slopes], design.parts[design.slopes], strict=True)
    return [
        name
        for name, parts in named
        if all(
            part.variable not in tied and (part.level is not None or terms.stands_alone(part))
            for part in parts
        )
    ]
