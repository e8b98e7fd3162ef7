"""The report of a k-means clustering."""

from collections.abc import Iterable

from manyvars import reading
from manyvars.analyses import _supplementary
from manyvars.analyses._clustering import description, validation, words
from manyvars.analyses.spec import Settings
from manyvars.documents import Block, Figure, Heading, Reference, Text
from manyvars.methods import kmeans
from manyvars.methods.kmeans import KMeans
from manyvars.plots import clusters


def fit(table: reading.Table, settings: Settings) -> KMeans:
    """Cluster the rows."""
    return kmeans.fit(
        table.x, **{key: settings[key] for key in ("clusters", "standardise", "seed")}
    )


def how_many(model: KMeans, table: reading.Table) -> Iterable[Block]:
    """The elbow and the silhouette."""
    yield Heading("How many clusters?")
    yield Text(f"""
        k-means divides the rows so that the sum of squares within the clusters is small. That sum
        falls with every cluster added, so look for an elbow after which it falls slowly.
        {validation.choice(model)} Each solution is {_search(model)}.
    """)
    yield Figure(
        "choice",
        "Sums of squares and mean silhouette, by the number of clusters. A ring marks the choice.",
        f"Two line charts. With {model.k} clusters, the mean silhouette is {model.silhouette:.2f}.",
        lambda: clusters.choice_of_k(model.path, model.k),
    )


SECTIONS = (
    how_many,
    validation.any_clusters,
    description.what,
    validation.separation,
    description.supplementary_columns,
)


def methods(model: KMeans, table: reading.Table) -> Iterable[Block]:
    """What was done."""
    yield Text(f"""
        We clustered the rows by k-means (MacQueen, 1967) on {words.variables(model.space)}, for 1
        to {len(model.path)} clusters, each time taking {_search(model)}. We kept {model.k}
        clusters, {validation.why(model)}.
    """)
    yield from validation.methods(model)
    yield Reference(
        "MacQueen, J. (1967). Some methods for classification and analysis of multivariate "
        "observations. In *Proceedings of the Fifth Berkeley Symposium on Mathematical Statistics "
        "and Probability*, 1, 281–297. University of California Press."
    )


def results(model: KMeans, table: reading.Table) -> Iterable[Block]:
    """What was found."""
    between = model.path["bcss"][model.k] / model.path["wcss"][1]
    yield Text(f"""
        The {model.k} clusters held {description.held(model)} rows and accounted for {between:.1%}
        of the total sum of squares. {description.differences(model, table)}
        {validation.results(model)}
    """)
    yield from _supplementary.clusters.results(model.clusters, table)


def _search(model: KMeans) -> str:
    if not model.search_size:
        return "the best of many starts"
    sample = f"a sample of about {model.search_size:,} rows"
    return f"the best of many starts on {sample}, refined on all rows"
