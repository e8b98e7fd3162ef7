"""What a report calls a mixed model's terms, effects and groupings. All give plain text."""

from manyvars import reading
from manyvars.analyses._coefficients.terms import Terms
from manyvars.methods.design import INTERCEPT
from manyvars.methods.mixed import MixedModel
from manyvars.methods.mixed.groupings import Grouping


def terms_of(model: MixedModel, table: reading.Table) -> Terms:
    """The wording of the fixed part."""
    assert table.y is not None
    return Terms(model.basis.design, table.x.assign(**{str(table.y.name): table.y}), table.label)


def grouping_label(grouping: Grouping, table: reading.Table) -> str:
    """Its column's label, or those of the columns that it combines."""
    return " × ".join(map(table.label, grouping.columns))


def effect_labels(grouping: Grouping, table: reading.Table) -> dict[str, str]:
    """A label for each of its random effects, by name."""
    codings = (Terms(coding, table.x, table.label) for coding in grouping.designs)
    labels = (pair for terms in codings for pair in terms.labels.items())
    return {name: "intercept" if name == INTERCEPT else label for name, label in labels}
