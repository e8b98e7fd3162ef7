"""The report of a Gaussian mixture."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses import _supplementary
from manyvars.analyses._clustering import description, validation, words
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, number
from manyvars.documents import Block, Data, Figure, Heading, Reference, Table, Text
from manyvars.methods import mixture
from manyvars.methods.mixture import Mixture, search
from manyvars.methods.mixture.flags import CLEAR_BIC, UNSURE, runner_up
from manyvars.plots import mixtures

_SHAPES = {
    "full": "each with its own covariance matrix",
    "tied": "sharing one covariance matrix",
    "diagonal": "each with its own variances and no correlations",
}
_MOST_DOUBTFUL = 10


def fit(table: reading.Table, settings: Settings) -> Mixture:
    """Fit the mixtures and choose one."""
    return mixture.fit(
        table.x, **{key: settings[key] for key in ("clusters", "covariance", "seed")}
    )


def which_model(model: Mixture, table: reading.Table) -> Iterable[Block]:
    """BIC for each number of components and each shape."""
    bic = model.bic
    shapes = listing(f"{_SHAPES[name]} ({name})" for name in bic).replace(" and each", ", or each")
    yield Heading("How many components, and of what shape?")
    yield Text(f"""
        A mixture takes each row to come from one of several normal distributions, its components.
        They were fitted {shapes}. BIC weighs a model's likelihood against its number of parameters.
        Lower is better, and a lead of {CLEAR_BIC} is strong evidence. This report uses
        {_kept(model)}, {_why(model)}. {_runner_up(model)}
    """)
    yield Figure(
        "bic",
        "BIC by the number of components and their shape. A ring marks the choice.",
        f"Line chart of BIC. The choice is {count(model.k, 'component')}, {model.covariance}.",
        lambda: mixtures.bic_curves(bic, (model.k, model.covariance)),
    )
    yield Table(
        bic.rename(index=str, columns=str.capitalize).rename_axis(index="Components", columns=None),
        "BIC on the standardised columns, with the choice in bold. R's mclust reverses its sign."
        + (" A cell is empty if every fit collapsed." if bic.isna().any(axis=None) else ""),
        1,
        bold=pd.DataFrame(True, [str(model.k)], [model.covariance.capitalize()]),
    )


def any_clusters(model: Mixture, table: reading.Table) -> Iterable[Block]:
    """The comparison with one normal cloud, and the picture of the rows."""
    yield Heading("Are there clusters at all?")
    if (comparison := model.cloud) is None:
        yield Text(
            "**No clusters were found:** one normal cloud describes the rows best."
            if model.is_best
            else "One component was asked for, so the rows are treated as one normal cloud."
        )
    else:
        yield Text(f"""
            One normal distribution has a BIC of {number(model.single_bic, 1)}, against
            {number(_bic(model), 1)} for this mixture, which must lead by {CLEAR_BIC}. As a second
            check, the same mixture was fitted to {validation.clouds(model)}. Over one component, it
            gained {comparison.observed:.3f} in log-likelihood per row for the data, and up to
            {comparison.clouds.max():.3f} for the clouds.

            {validation.verdict(model)}
        """)
        yield validation.cloud_figure(comparison, share=False)
    points, view = description.plane(model, table)
    if points.shape[1] == 1:
        yield from description.picture(model, table)
        return
    yield Figure(
        "clusters",
        f"The rows on {view} Each ellipse holds 90% of a component.",
        f"Scatterplot of the rows, with the ellipses of {count(model.k, 'component')}.",
        lambda: _draw(model, table, points),
    )


def how_sure(model: Mixture, table: reading.Table) -> Iterable[Block]:
    """The rows' probabilities."""
    columns = model.centres.columns
    keys = pd.MultiIndex.from_product([model.summary.index, columns], names=["cluster", "variable"])
    spread = pd.DataFrame(model.covariances.reshape(len(keys), -1), keys, columns)
    yield Data("covariances", spread.reset_index(allow_duplicates=True))
    if model.k == 1:
        return
    unsure = model.uncertainty > 1 - UNSURE
    yield Heading("How sure is each row's cluster?")
    yield Text(f"""
        Each row has a probability of belonging to each component, and its cluster is the most
        probable. That probability is below {UNSURE} for {count(unsure.sum(), "row")}
        ({unsure.mean():.1%}). If the model is right, about {model.uncertainty.mean():.1%} of the
        rows are in the wrong cluster. `clusters.csv` has all the probabilities.
    """)
    yield Table(
        model.summary.rename(index=str).rename_axis("Cluster"),
        "Each cluster's rows, its component's share of the population, and the rows' mean "
        "probability of belonging to it.",
        {"weight": ".1%", "probability": 2},
        {"size": "Rows", "weight": "Share", "probability": "Mean probability"},
    )
    if unsure.any():
        rows = np.argsort(-model.uncertainty.to_numpy(), kind="stable")[: unsure.sum()]
        shares = model.probabilities.iloc[rows[:_MOST_DOUBTFUL]]
        shares = shares.loc[:, shares.max() >= 0.005].add_prefix("Cluster ")
        label = shares.index.name if words.is_named(table) and shares.index.name else "Row"
        yield Table(
            shares.rename(index=str).rename_axis(index=label, columns=None),
            "The most doubtful rows, and their probabilities.",
            2,
        )


SECTIONS = (
    which_model,
    any_clusters,
    description.what,
    how_sure,
    description.supplementary_columns,
)


def methods(model: Mixture, table: reading.Table) -> Iterable[Block]:
    """What was done."""
    search_ = "the best of many starts"
    if len(table.x) > search.SEARCH_ROWS:
        first = f"{search.POLISH_ROWS:,} and then briefly on " * (len(table.x) > search.POLISH_ROWS)
        search_ += f" on a sample of {search.SEARCH_ROWS:,} rows, refined on {first}all rows"
    yield Text(
        f"""We fitted Gaussian mixtures (Fraley & Raftery, 2002) to {words.variables(model.space)}
        by the EM algorithm, with 1 to {len(model.bic)} components and {listing(model.bic)}
        covariance matrices. Each fit was {search_}; fits in which a component collapsed onto a few
        rows were discarded. We kept {_kept(model)}, {_why(model)}.""",
        f""" We counted clusters as found only if BIC was at least {CLEAR_BIC} below that of one
        normal distribution, and the gain in likelihood exceeded that in each of
        {validation.clouds(model)}."""
        if model.cloud
        else "",
    )
    yield Reference(
        "Fraley, C., & Raftery, A. E. (2002). Model-based clustering, discriminant analysis and "
        "density estimation. *Journal of the American Statistical Association*, 97, 611–631."
    )


def results(model: Mixture, table: reading.Table) -> Iterable[Block]:
    """What was found."""
    bic = number(_bic(model), 1)
    if model.k == 1:
        none = "We found no evidence of clusters. " if model.is_best else ""
        yield Text(f"{none}One normal distribution had a BIC of {bic}. {_runner_up(model)}")
        return
    outcome = "We found no evidence of clusters: the mixture did not clearly beat one normal cloud."
    if model.found:
        outcome = f"The mixture beat every single normal cloud. {validation.outcome(model)}"
    yield Text(f"""
        The mixture of {_kept(model)} had a BIC of {bic}, against {number(model.single_bic, 1)} for
        one normal distribution. {_runner_up(model)} {outcome} The clusters held
        {description.held(model)} rows. {description.differences(model, table)} The rows' mean
        probability of belonging to their own cluster was {1 - model.uncertainty.mean():.2f}.
    """)
    yield from _supplementary.clusters.results(model.clusters, table)


def _bic(model: Mixture) -> float:
    return float(model.bic[model.covariance][model.k])


def _kept(model: Mixture) -> str:
    return f"{model.k} {model.covariance} components" if model.k > 1 else "one component"


def _why(model: Mixture) -> str:
    if model.chosen:
        return "the model with the lowest BIC"
    shape = ", in the shape with the lowest BIC" if model.bic.shape[1] > 1 else ""
    return f"a number set in advance{shape}"


def _runner_up(model: Mixture) -> str:
    rival = runner_up(model.bic, model.k, model.covariance)
    if rival is None:
        return ""
    return (
        f"The best model with another number of components ({rival.k}, {rival.shape}) had a BIC "
        f"{number(abs(rival.lead), 1)} {'higher' if rival.lead >= 0 else 'lower'}."
    )


def _draw(model: Mixture, table: reading.Table, points: pd.DataFrame) -> None:
    """The plane is linear in the columns, so each component is normal on it too."""
    some = slice(None, None, 1 + len(points) // search.POLISH_ROWS)
    design = np.c_[np.ones(len(points))[some], model.space.place(table.x.iloc[some])]
    weights = np.linalg.lstsq(design, points.to_numpy()[some])[0]
    slopes = weights[1:] / model.space.scale[:, None]
    groups = model.clusters.astype(pd.CategoricalDtype(model.summary.index)).rename("Cluster")
    description.scatter(model, table, points, groups)
    means = weights[0] + model.profiles.to_numpy() @ weights[1:]
    mixtures.ellipses(plt.gca(), means, slopes.T @ model.covariances @ slopes)
