"""The figures that recur in the book, and its one style. Nothing here fits a model."""

from manyvars.plots.canonical import structure_bars
from manyvars.plots.categories import (
    category_map,
    category_names,
    correspondence_map,
    variable_map,
)
from manyvars.plots.classification import (
    boundaries,
    class_histograms,
    confusion,
    ellipse,
    error_curves,
    qq_by_class,
    vote,
)
from manyvars.plots.clusters import (
    choice_of_k,
    elbow,
    kmeans_steps,
    profiles,
    silhouette_by_k,
    silhouettes,
    single_cloud,
)
from manyvars.plots.coefficients import intervals
from manyvars.plots.components import loading_bars, loading_pairs, scree
from manyvars.plots.distances import regions, shepard, spectrum, two_distances
from manyvars.plots.distributions import bandwidth, densities
from manyvars.plots.effects import predicted_values
from manyvars.plots.factors import communalities, factor_loadings, path_diagram
from manyvars.plots.frequencies import category_bars
from manyvars.plots.groups import caterpillar, paths
from manyvars.plots.heatmaps import correlations, heatmap
from manyvars.plots.labels import label_points
from manyvars.plots.logistic import calibration, probabilities, roc
from manyvars.plots.maps import biplot, scatter
from manyvars.plots.mixtures import bic_curves, ellipses
from manyvars.plots.overview import scatter_matrix
from manyvars.plots.regression import diagnostics, predictions
from manyvars.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, use_style
from manyvars.plots.trees import choice_of_cut, dendrogram

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PALE",
    "PURPLE",
    "bandwidth",
    "bic_curves",
    "biplot",
    "boundaries",
    "calibration",
    "category_bars",
    "category_map",
    "category_names",
    "caterpillar",
    "choice_of_cut",
    "choice_of_k",
    "class_histograms",
    "communalities",
    "confusion",
    "correlations",
    "correspondence_map",
    "dendrogram",
    "densities",
    "diagnostics",
    "elbow",
    "ellipse",
    "ellipses",
    "error_curves",
    "factor_loadings",
    "heatmap",
    "intervals",
    "kmeans_steps",
    "label_points",
    "loading_bars",
    "loading_pairs",
    "path_diagram",
    "paths",
    "predicted_values",
    "predictions",
    "probabilities",
    "profiles",
    "qq_by_class",
    "regions",
    "roc",
    "scatter",
    "scatter_matrix",
    "scree",
    "shepard",
    "silhouette_by_k",
    "silhouettes",
    "single_cloud",
    "spectrum",
    "structure_bars",
    "two_distances",
    "use_style",
    "variable_map",
    "vote",
]
