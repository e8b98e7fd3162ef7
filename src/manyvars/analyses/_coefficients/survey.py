"""What a report says about sampling weights and clusters."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses.wording import literal, number
from manyvars.documents import Block, Heading, Reference, Text
from manyvars.methods._glm.model import GeneralisedLinear

_LUMLEY = "Lumley, T. (2010). *Complex Surveys: A Guide to Analysis Using R*. Wiley."


def kind(model: GeneralisedLinear, plain: str) -> str:
    """The word for a model's intervals: `plain`, without weights, clusters or imputation."""
    if model.sample.plain:
        return plain
    if model.sample.clusters is not None:
        return "cluster-robust"
    return "design-based" if model.sample.surveyed else "pooled"


def section(model: GeneralisedLinear, table: reading.Table) -> Iterator[Block]:
    """Describe the weights and clusters, and what they cost."""
    sample = model.sample
    if not sample.surveyed:
        return
    given = {"weights": sample.weights, "clusters": sample.clusters}
    yield Heading(" and ".join(name for name in given if given[name] is not None).capitalize())
    if (weights := sample.weights) is not None:
        low, high = (number(float(value), "g") for value in (weights.min(), weights.max()))
        effect = f"Every row has the weight {low}, so the weights change no estimate."
        if low != high:
            effect = (
                f"The weights run from {low} to {high}. Being unequal, they leave about as much "
                f"information as {len(weights) ** 2 / (sample.w @ sample.w):,.0f} equally weighted "
                f"rows would hold (Kish's effective size). Means, shares and measures of fit "
                "below are weighted too."
            )
        yield Text(
            f"Each row counts in proportion to {literal(table.label(weights.name))}, taken as a "
            f"sampling weight. {effect}"
        )
    if (clusters := sample.clusters) is not None:
        sizes = clusters.value_counts()
        low, high = (f"{size:,}" for size in (sizes[sizes > 0].min(), sizes.max()))
        yield Text(f"""
            The {len(clusters):,} rows come in {sample.unit_count:,} clusters of
            {literal(table.label(clusters.name))}, with {low if low == high else f"{low} to {high}"}
            rows each. Rows of a cluster tend to be alike, so the standard errors rest on how the
            clusters differ, and the *t* tests have {sample.unit_count - 1} degrees of freedom.
            Clustering changes no estimate.
        """)


def methods(model: GeneralisedLinear, table: reading.Table) -> Iterator[Block]:
    """The sentences of a Methods section."""
    sample = model.sample
    if not sample.surveyed:
        return
    text, clustering = "", ""
    if sample.weights is not None:
        text = f"Rows were weighted by {literal(table.label(sample.weights.name))}. "
    if sample.clusters is not None:
        name = literal(table.label(sample.clusters.name))
        clustering = f" that allowed for the {sample.unit_count:,} clusters of {name}"
    yield Text(f"""
        {text}Standard errors were linearisation (sandwich) estimates{clustering}, without strata or
        a finite-population correction (Lumley, 2010). Intervals and tests used *t* on
        {sample.unit_count - 1} degrees of freedom, and joint tests were adjusted Wald *F* tests.
    """)
    yield Reference(_LUMLEY)
