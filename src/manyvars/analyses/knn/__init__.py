"""Classification by the nearest neighbours."""

from manyvars.analyses import options
from manyvars.analyses.options import Option
from manyvars.analyses.spec import Reads, Spec

SPEC = Spec(
    title="Nearest-neighbour classification",
    summary="Predicts a class by a vote of the most similar rows",
    chapter="07-nearest-neighbours",
    reads=Reads(kind="numeric", response_kind="categorical"),
    options=(
        options.RESPONSE,
        Option("neighbours", "number", "how many vote (default: by leave-one-out)", shown="N"),
        options.METRIC,
        options.STANDARDISE,
        options.CLUSTERED_BY,
        options.PREDICT,
    ),
    libraries=("scikit-learn",),
    example={"files": ["iris.csv"], "response": "Species"},
)
