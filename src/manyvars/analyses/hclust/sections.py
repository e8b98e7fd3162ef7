"""The report of a hierarchical clustering."""

from collections.abc import Iterable

from manyvars import reading
from manyvars.analyses import _supplementary
from manyvars.analyses._clustering import description, validation, words
from manyvars.analyses.spec import Settings
from manyvars.documents import Block, Figure, Heading, Reference, Table, Text
from manyvars.methods import hclust
from manyvars.methods.hclust import Hierarchy
from manyvars.plots import trees

FAITHFUL = 0.75  # a cophenetic correlation
_RULES = {
    "ward": "Ward's linkage, which merges the two whose union adds least to the sum of squares",
    "average": "average linkage: the mean distance between their rows",
    "complete": "complete linkage: the distance between their farthest rows",
    "single": "single linkage: the distance between their nearest rows",
}


def request(settings: Settings) -> dict:
    """A metric that cannot take categories leaves them out."""
    return {"kind": "numeric"} if settings["metric"] in ("euclidean", "manhattan") else {}


def fit(table: reading.Table, settings: Settings) -> Hierarchy:
    """Grow the tree and cut it."""
    chosen = {key: settings[key] for key in ("clusters", "linkage", "seed")}
    if table.form == "distances":
        words.require_no_metric(settings)
        return hclust.from_distances(table.x, **chosen)
    return hclust.fit(
        table.x, metric=settings["metric"], standardise=settings["standardise"], **chosen
    )


def the_tree(model: Hierarchy, table: reading.Table) -> Iterable[Block]:
    """The dendrogram, and how well it keeps the distances."""
    r, whole = model.cophenetic_correlation, len(table.x) <= trees.MOST_LEAVES
    gower = """Each column adds from 0 to 1 to Gower's distance: a number by its difference as a
        share of its range, an ordered category by its rank, and any other by whether it differs."""
    faithful = "reaches" if r >= FAITHFUL else "is below"
    yield Heading("The tree")
    yield Text(f"""
        The tree is built from {words.distances(model.space)}.
        {gower if model.space.metric == "gower" else ""} Each row starts as a cluster, and the two
        closest clusters merge until one is left. Closeness is judged by {_RULES[model.linkage]}.

        The cophenetic correlation, between two rows' distance and the height at which they merge,
        is {r:.2f}. That {faithful} {FAITHFUL}, a rough bar for a tree that may be read as a summary
        of all the distances. It does not say whether there are clusters.
    """)
    yield Figure(
        "dendrogram",
        f"The {'' if whole else 'top of the '}dendrogram, cut at the dashed line. Read the heights "
        "of the merges: neighbours in the order need not be alike, as any branch may be turned.",
        f"Dendrogram of {len(table.x):,} rows, cut into {model.k} clusters.",
        lambda: trees.dendrogram(model.tree, table.x.index, model.clusters),
    )


def how_many(model: Hierarchy, table: reading.Table) -> Iterable[Block]:
    """The last merges and the silhouette."""
    yield Heading("How many clusters?")
    yield Text(f"""
        A good place to cut is just below a long branch, where the next merge would be much higher
        than the last. {validation.choice(model)}
    """)
    yield Figure(
        "choice",
        "The height of the merge that leaves each number of clusters, and their mean silhouette. A "
        "ring marks the choice.",
        f"Two line charts. With {model.k} clusters, the mean silhouette is {model.silhouette:.2f}.",
        lambda: trees.choice_of_cut(model.path, model.k),
    )
    sizes = model.partitions.apply(lambda labels: labels.value_counts().agg(["max", "min"])).T
    yield Table(
        model.path.join(sizes).rename(index=str).rename_axis("Clusters"),
        "The last merges, and the rows in the largest and the smallest cluster after each.",
        {"silhouette": 2},
        {"height": "Height", "silhouette": "Silhouette", "max": "Largest", "min": "Smallest"},
        rows=20,
    )


SECTIONS = (
    the_tree,
    how_many,
    validation.any_clusters,
    description.what,
    validation.separation,
    description.supplementary_columns,
)


def methods(model: Hierarchy, table: reading.Table) -> Iterable[Block]:
    """What was done."""
    ward, gower = model.linkage == "ward", model.space.metric == "gower"
    linkage = f"{model.linkage} linkage (Sneath & Sokal, 1973)"
    yield Text(f"""
        We ran an agglomerative hierarchical clustering of
        {words.distances(model.space, cite=True)},
        with {"Ward's linkage (Ward, 1963; `ward.D2` in R)" if ward else linkage}.
        We cut the tree into {model.k} clusters, {validation.why(model)}.
    """)
    yield from validation.methods(model)
    yield from [words.GOWER] if gower else []
    yield Reference(
        "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. *Journal of "
        "the American Statistical Association*, 58, 236–244."
        if ward
        else "Sneath, P. H. A., & Sokal, R. R. (1973). *Numerical taxonomy*. Freeman."
    )


def results(model: Hierarchy, table: reading.Table) -> Iterable[Block]:
    """What was found."""
    yield Text(f"""
        The tree's cophenetic correlation was {model.cophenetic_correlation:.2f}. Its {model.k}
        clusters held {description.held(model)} rows. {description.differences(model, table)}
        {validation.results(model)}
    """)
    yield from _supplementary.clusters.results(model.clusters, table)
