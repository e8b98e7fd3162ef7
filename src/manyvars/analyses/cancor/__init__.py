"""Canonical correlation analysis."""

from manyvars.analyses import options
from manyvars.analyses.options import Option
from manyvars.analyses.spec import Reads, Spec

SPEC = Spec(
    title="Canonical correlation analysis",
    summary="Finds what two sets of numeric columns have in common",
    chapter="16-canonical-correlation",
    reads=Reads(kind="numeric"),
    options=(
        Option(
            "against",
            "columns",
            "the second set of columns; the first is all the others",
            shown="A,B",
            required=True,
            reads=True,
        ),
        options.CLUSTERED_BY,
        options.PREDICT,
    ),
    example={
        "files": ["holzinger.csv"],
        "columns": "t05_geninfo:t13_sccaps",
        "against": "t20_deduction:t24_woody",
    },
)
