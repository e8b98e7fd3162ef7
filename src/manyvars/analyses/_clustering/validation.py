"""Whether the clusters are there: single clouds, gaps, silhouettes and resamples."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses._clustering.description import picture
from manyvars.analyses.wording import count, listing
from manyvars.documents import Block, Figure, Heading, Reference, Table, Text
from manyvars.methods import cloud
from manyvars.methods._clustering import validity
from manyvars.methods._clustering.flags import CLEAR_SILHOUETTE, STABLE, WEAK_SILHOUETTE
from manyvars.methods._clustering.result import Clustering, Partitions
from manyvars.plots import clusters

LOW_POWER_ROWS = 50
SIGCLUST = Reference(
    "Liu, Y., Hayes, D. N., Nobel, A., & Marron, J. S. (2008). Statistical significance of "
    "clustering for high-dimension, low-sample size data. *Journal of the American Statistical "
    "Association*, 103, 1281–1293."
)
_SILHOUETTES = Reference(
    "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the interpretation and validation of "
    "cluster analysis. *Journal of Computational and Applied Mathematics*, 20, 53–65."
)
_STABILITY = Reference(
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. *Computational Statistics & "
    "Data Analysis*, 52, 258–271."
)


def any_clusters(model: Partitions, table: reading.Table) -> Iterator[Block]:
    """The comparison with single clouds, and the picture of the rows."""
    comparison = model.cloud
    assert comparison is not None
    yield Heading("Are there clusters at all?")
    yield Text(
        "The method divides any data, even one cloud of points, and the slices of a cloud can be "
        f"stable and score a high silhouette. So {clouds(model)} were drawn, and divided into "
        f"{model.k} in the same way. In that comparison, the share of the sum of squares between "
        f"the clusters was {comparison.observed:.1%} for the data, and from "
        f"{comparison.clouds.min():.1%} to {comparison.clouds.max():.1%} for the clouds."
    )
    yield Text(verdict(model))
    yield cloud_figure(comparison, share=True)
    yield from picture(model, table)


def cloud_figure(comparison: cloud.Comparison, share: bool) -> Figure:
    """The data's score beside the clouds'. `share` says whether it is one of sums of squares."""
    return Figure(
        "cloud",
        "The data beside single clouds. Clusters count as found if the data beat every "
        "normal cloud.",
        f"Dot plot. {count(comparison.rivals, 'cloud')} of {len(comparison.clouds)} did as well "
        "as the data.",
        lambda: clusters.single_cloud(comparison, share=share),
    )


def separation(model: Partitions, table: reading.Table) -> Iterator[Block]:
    """Each cluster's silhouette and stability."""
    summary, sizes = model.summary, model.summary["size"]
    shaky = (summary["stability"].fillna(0) < STABLE).sum()
    stable = "All reach it, though even a stable cluster may be just a slice of a cloud."
    if shaky:
        stable = f"Treat with caution the {count(shaky, 'cluster')} that did not reach it."
    meaning = "These clusters may be slices of one cloud, so that is no sign of real groups."
    if model.distinct:
        meaning = (
            f"By the usual limits of {WEAK_SILHOUETTE} and {CLEAR_SILHOUETTE}, that suggests "
            f"{_structure(model)} structure."
        )
    yield Heading("How distinct and stable are they?")
    yield Text(f"""
        The mean silhouette is {model.silhouette:.2f}. {meaning}

        To see whether the clusters would come back, the rows were resampled and clustered afresh
        {validity.RESAMPLES} times. A cluster's stability is its mean overlap with its closest
        match, from 0 to 1, and should be at least {STABLE}. {stable} {_sampled(model)}
    """)
    shown = summary.assign(share=sizes / sizes.sum())[["size", "share", "silhouette", "stability"]]
    yield Table(
        shown.rename_axis("Cluster").rename(index=str, columns=str.capitalize),
        "The size, mean silhouette and stability of each cluster.",
        {"Share": ".1%", "Silhouette": 2, "Stability": 2},
        {"Size": "Rows"},
        rows=model.k,
    )
    yield Figure(
        "silhouettes",
        "The rows' silhouettes, sorted within each cluster. A row near or below 0 is on a border.",
        f"Sorted silhouettes in {model.k} clusters, with a mean of {model.silhouette:.2f}.",
        lambda: clusters.silhouettes(model.silhouettes, sizes),
    )


def clouds(model: Clustering) -> str:
    """Say how many clouds were drawn, and like what."""
    assert model.cloud is not None
    whose = "the data"
    if model.cloud.rows < len(model.clusters):
        whose = f"a sample of {model.cloud.rows:,} rows"
    if model.space.matrix is not None:
        whose = f"a classical scaling of {whose}"
    elif model.cloud.reduced:
        whose = f"up to {cloud.MOST_DIMENSIONS} principal components of {whose}"
    cut = " (cut into the same categories or ratings)" if model.cloud.lumpy else ""
    return f"{len(model.cloud.clouds)} single normal clouds{cut} with the covariance of {whose}"


def verdict(model: Clustering) -> str:
    """Say plainly whether there are clusters, and between which of them there is a gap."""
    if not model.found:
        few = len(model.clusters) < LOW_POWER_ROWS
        return "**No clusters were found:** the rows divide no better than one cloud may." + (
            f" With only {len(model.clusters)} rows, all but very distinct groups would be missed."
            if few
            else ""
        )
    lead = "**The clusters beat every cloud,** which a normal cloud seldom does."
    if not model.distinct:
        lead = "**The rows may be one skewed or flat cloud,** though they beat every normal one."
    return f"""
        {lead} Skewed and flat clouds beat normal ones too, but have no gap: no stretch between two
        clusters with under half the rows of either side (and {validity.CLEAR_DIP} standard errors
        fewer). {_gaps(model)} {_shaped(model)}
    """


def outcome(model: Clustering) -> str:
    """What "Results" adds to a win over the normal clouds."""
    gaps, borders = model.gaps["gap"].sum(), model.k - 1  # a sample may miss a tiny cluster
    if gaps == borders:
        return "There was a clear gap between neighbouring clusters."
    if gaps:
        return f"There was a clear gap at {gaps} of the {borders} borders between clusters."
    return f"There was no clear gap between any two clusters. {_shaped(model)}"


def _gaps(model: Clustering) -> str:
    pairs = model.gaps["cluster"].astype(str) + " and " + model.gaps["neighbour"].astype(str)
    apart, touching = (list(pairs[model.gaps["gap"] == gap]) for gap in (True, False))
    if not apart:
        return "No gap is clear here."
    if len(apart) == model.k - 1 > 1:
        return "Here there is a gap between all neighbours."
    rest = f", but none is clear between {_pairs(touching)}" if touching else ""
    return f"Here there is a gap between {_pairs(apart)}{rest}."


def _shaped(model: Clustering) -> str:
    assert model.cloud is not None
    if not len(model.cloud.shaped):
        return ""
    return (
        f"Of {len(model.cloud.shaped)} further clouds, with columns as skewed or flat as the "
        f"data's but one peak in each, {model.cloud.shaped_rivals or 'none'} divided as well as "
        f"the data{'' if model.distinct else ', so the groups may be slices of one cloud'}."
    )


def methods(model: Partitions) -> Iterator[Block]:
    """The paragraph of "Methods" on the checks."""
    yield Text(f"""
        We compared the clusters with those found in the same way in {clouds(model)} (after Liu et
        al., 2008), and counted them as found only if they beat every cloud. Separation was measured
        by the silhouette (Rousseeuw, 1987), and stability by the mean Jaccard overlap in
        {validity.RESAMPLES} bootstrap resamples (Hennig, 2007). {_sampled(model)}
    """)
    yield from (SIGCLUST, _SILHOUETTES, _STABILITY)


def results(model: Partitions) -> str:
    """The sentences of "Results" on the checks."""
    assert model.cloud is not None
    shares = (
        "in that comparison, the share of the sum of squares between the clusters was "
        f"{model.cloud.observed:.1%}, against up to {model.cloud.clouds.max():.1%}"
    )
    found = (
        "We found no evidence of clusters: the rows divided no better than single normal clouds "
        f"({shares}), so the groups are best read as slices of one cloud."
    )
    if model.found:
        found = f"The clusters beat those of every single normal cloud ({shares}). {outcome(model)}"
    weak = model.distinct and model.silhouette <= CLEAR_SILHOUETTE
    return (
        f"{found} The mean silhouette was {model.silhouette:.2f}"
        + (f", which suggests {_structure(model)} structure" if weak else "")
        + ". The least stable cluster had a mean overlap of "
        f"{model.summary['stability'].min():.2f} with its closest match."
    )


def why(model: Partitions) -> str:
    """Say how the number of clusters was settled."""
    if not model.chosen:
        return "as set in advance"
    if model.path["silhouette"].round(12).idxmax() == model.k:
        return "the number with the highest mean silhouette"
    return (
        "the number with the highest mean silhouette, apart from cuts that only set outliers aside"
    )


def choice(model: Partitions) -> str:
    """Explain the silhouette, and state the number of clusters."""
    peak = f" The silhouette is highest at {model.path['silhouette'].idxmax()}."
    return (
        "The silhouette, from −1 to 1, says how much nearer a row is to its own cluster than to "
        "the next. It needs at least two clusters, so it cannot tell you that there are none. This "
        f"report uses {model.k} clusters, {why(model)}.{'' if model.chosen else peak}"
    )


def _structure(model: Partitions) -> str:
    if model.silhouette > CLEAR_SILHOUETTE:
        return "clear"
    return "weak" if model.silhouette > WEAK_SILHOUETTE else "little or no"


def _sampled(model: Partitions) -> str:
    if not model.sample_size:
        return ""
    return (
        f"Silhouettes and stability were estimated on samples of up to {model.sample_size:,} rows."
    )


def _pairs(pairs: list[str]) -> str:
    if len(pairs) > 6:
        return f"{len(pairs)} pairs of neighbours"
    return "clusters " + listing(pairs[:1] + [f"between {pair}" for pair in pairs[1:]])
