"""Exploratory factor analysis."""

from manyvars.analyses import _factors, options
from manyvars.analyses.options import Option
from manyvars.analyses.spec import Spec

SPEC = Spec(
    title="Exploratory factor analysis",
    summary="Finds the traits behind a questionnaire or a set of tests",
    chapter="13-factor-analysis",
    reads=_factors.ITEMS,
    options=(
        Option("factors", "number", "how many (default: by parallel analysis)", shown="N"),
        _factors.rotation("promax"),
        Option(
            "extraction",
            "text",
            "maximum likelihood, minimum residuals or principal axes",
            default="ml",
            allowed=("ml", "minres", "paf"),
        ),
        Option(
            "ordinal",
            "switch",
            "polychoric correlations, for few answers",
            default=False,
            excludes="impute",
        ),
        _factors.NAMES,
        options.IMPUTE,
        options.PREDICT,
        options.SAMPLE_SIZE,
    ),
    example={"files": ["holzinger.csv"], "columns": ["t01_visperc:t19_figword"], "id": "case"},
)
