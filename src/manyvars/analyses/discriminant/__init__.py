"""Linear and quadratic discriminant analysis."""

from manyvars.analyses import options
from manyvars.analyses.options import Option
from manyvars.analyses.spec import Reads, Spec

SPEC = Spec(
    title="Discriminant analysis",
    summary="Predicts a class from numeric columns, and shows what separates the classes",
    chapter="06-lda-qda",
    reads=Reads(kind="numeric", response_kind="categorical"),
    options=(
        options.RESPONSE,
        Option(
            "priors",
            "list",
            "equal, or CLASS=SHARE for every class (default: the classes' shares of the rows)",
            shown="A=0.2,B=0.8",
        ),
        Option(
            "rule",
            "text",
            "the rule that predicts; auto takes LDA unless QDA is clearly better",
            default="auto",
            allowed=("auto", "lda", "qda"),
        ),
        options.CLUSTERED_BY,
        options.PREDICT,
    ),
    example={"files": ["iris.csv"], "response": "Species"},
)
