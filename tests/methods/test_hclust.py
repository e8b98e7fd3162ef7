import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score
from support import REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import hclust, mixture
from manyvars.methods.hclust import tree, ward
from manyvars.methods.scaling import standardise


def load(name):
    if name == "pottery":
        return datasets.pottery().drop(columns="kiln")
    if name == "penguins":
        return datasets.penguins().iloc[:, 1:7].dropna()
    file = "distances-glass" if name == "glass" else f"clusters-{name}"
    x = pd.read_csv(REFERENCE / "data" / f"{file}.csv", keep_default_na=False)
    if name == "cars":
        order = ["None", "Driver only", "Driver & Passenger"]
        x["AirBags"] = pd.Categorical(x["AirBags"], order, ordered=True)
    return x


def codes(result):
    return [flag.code for flag in result.flags]


def noise(n, p, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, p)))


@pytest.mark.parametrize(
    "case",
    ["pottery-ward", "pottery-average", "penguins-gower", "cars-gower", "faithful-average"]
    + [f"{name}-{rule}" for name in ("crabs", "glass") for rule in hclust.LINKAGES],
)
def test_tables_match_r(case):
    name, rule = case.split("-")
    tables = hclust.fit(load(name), linkage=None if rule in ("ward", "gower") else rule).tables()
    assert_close(tables["merges"][["k", "height"]], r_table(case, "merges").reset_index())
    assert_close(tables["fit"].set_index("statistic")["value"][r_fit(case).index], r_fit(case))


def test_tied_gower_distances_merge_as_in_r():
    expected = r_table("trial-gower", "merges")["height"]
    assert_close(hclust.fit(load("trial")).tree[:, 2], expected)


@pytest.mark.parametrize("name", ["roads", "voting"])
def test_given_distances_match_r(name):
    distances, case = getattr(datasets, name)(), f"{name}-distances"
    result = hclust.from_distances(distances)
    assert_close(result.path["height"][:9], r_table(case, "merges")["height"])
    assert_close(result.cophenetic_correlation, r_fit(case)["cophenetic_correlation"])
    expected = silhouette_score(distances, result.clusters, metric="precomputed")
    assert_close(result.silhouette, expected)
    with pytest.raises(UserError, match="predict"):
        result.predict(distances)


@given(st.integers(0, 999), st.integers(2, 60), st.integers(1, 5))
def test_ward_without_a_matrix_is_scipys(seed, n, p):
    points = noise(n, p, seed).to_numpy()
    points = np.vstack([points, points[:3], points[:1]]) + 1e6
    ours = ward.linkage(points)
    assert is_valid_linkage(ours)
    assert_close(cophenet(ours), cophenet(linkage(points, "ward")))


def test_wards_merges_on_a_grid_of_ties_add_up_to_the_sum_of_squares():
    points = np.indices((9, 9, 3)).reshape(3, -1).T / 10
    ours = ward.linkage(points)
    assert is_valid_linkage(ours)
    assert_close((ours[:, 2] ** 2).sum() / 2, points.var(axis=0).sum() * len(points))


def test_a_large_table_takes_the_same_route_to_the_same_answer(monkeypatch):
    monkeypatch.setattr(tree, "FEW_ROWS", 100)
    result = hclust.fit(load("glass"))
    assert_close(result.path["height"], r_table("glass-ward", "merges")["height"])


def test_tied_heights_still_give_the_clusters_asked_for():
    result = hclust.fit(pd.DataFrame({"a": np.arange(12)}), clusters=4, linkage="single")
    assert result.clusters.nunique() == 4


def test_the_pottery_has_three_sources():
    result = hclust.fit(load("pottery"))
    by_kiln = result.clusters.groupby(datasets.pottery()["kiln"]).unique()
    assert by_kiln.map(list).tolist() == [[1], [2], [2], [3], [3]]
    assert result.flags == []


def test_an_outlier_does_not_decide_the_number_of_clusters():
    x = noise(60, 2) + np.repeat([[0, 0], [9, 0]], 30, axis=0)
    x.loc[0] = 0, 60
    result = hclust.fit(x, linkage="average", standardise=False)
    assert result.path["silhouette"].idxmax() == 2
    assert result.summary["size"].tolist() == [30, 29, 1]


@pytest.mark.parametrize("rule", hclust.LINKAGES)
def test_a_new_row_joins_the_cluster_that_is_closest_by_the_linkage(rule):
    x, new = noise(30, 2) * [1, 50], noise(40, 2, seed=1) * [1, 50]
    result = hclust.fit(x, clusters=3, linkage=rule)
    members = [standardise(x)[result.clusters == j].to_numpy() for j in (1, 2, 3)]

    def cost(point, rows):
        if rule == "ward":
            return np.vstack([rows, point]).var(axis=0).sum() * (len(rows) + 1) - rows.var(
                axis=0
            ).sum() * len(rows)
        summary = {"average": np.mean, "complete": np.max, "single": np.min}[rule]
        return summary(np.linalg.norm(rows - point, axis=1))

    costs = [[cost(p, rows) for rows in members] for p in standardise(new, like=x).to_numpy()]
    assert result.predict(new).tolist() == list(np.argmin(costs, axis=1) + 1)


def test_gower_codes_new_rows_and_names_an_unseen_category():
    x = load("penguins")
    result = hclust.fit(x, clusters=3)
    assert (result.predict(x.astype({"sex": str}).iloc[:, ::-1]) == result.clusters).all()
    with pytest.raises(UserError, match="'Atlantis'"):
        result.predict(x.head(1).assign(island="Atlantis"))


@settings(max_examples=5)
@given(st.integers(0, 999), st.floats(1e-6, 1e6))
def test_row_order_units_and_names_change_nothing(seed, unit):
    x = noise(25, 3, seed)
    other = (x.sample(frac=1, random_state=seed) + 50) * [unit, 1, 3]
    first, second = hclust.fit(x), hclust.fit(other.set_axis(["k", "=1+1", "$я$"], axis=1))
    assert second.clusters.sort_index().equals(first.clusters)
    assert_close(second.summary, first.summary)
    assert second.found == first.found


def test_flags():
    assert "chaining" in codes(hclust.fit(load("glass"), linkage="single"))
    assert "ward_not_euclidean" in codes(hclust.fit(load("cars"), linkage="ward"))
    assert "ties" in codes(hclust.fit(pd.DataFrame(np.indices((5, 5)).reshape(2, -1).T)))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (noise(2, 2), {}, "Too few rows"),
        (noise(10_001, 1), {"linkage": "average"}, "at most 10,000"),
        (noise(50_001, 1), {}, "50,000"),
        (noise(9, 2), {"linkage": "wrad"}, "Did you mean 'ward'"),
        (noise(9, 2), {"clusters": 9}, "from 2 to 8"),
        (noise(9, 2).assign(c=list("aab") * 3), {"metric": "euclidean"}, "gower"),
        (noise(9, 2).assign(c=list("aab") * 3), {"standardise": False}, "standardise"),
        (noise(9, 2).assign(c="a"), {}, "'c' is constant"),
    ],
)
def test_refusals(x, options, message):
    with pytest.raises(UserError, match=message):
        hclust.fit(x, **options)


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [((0, 1), -1, "negative"), ((1, 1), 2, "is not 0"), ((0, 2), 9, "differs from that back")],
)
def test_a_matrix_that_cannot_be_distances_is_refused(cell, value, message):
    matrix = squareform(pdist(noise(5, 2)))
    matrix[cell] = value
    with pytest.raises(UserError, match=message):
        hclust.from_distances(pd.DataFrame(matrix))


@pytest.mark.parametrize("shift", [0, 1])
def test_a_wide_table_with_a_category_is_set_beside_clouds_too(shift):
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.normal(size=(80, 500)) + shift * (np.arange(80) % 2)[:, None])
    model = hclust.fit(x.assign(kind=pd.Categorical(rng.choice(list("ab"), 80))), clusters=2)
    assert model.cloud.reduced
    assert model.cloud.found == bool(shift)


@pytest.mark.parametrize("columns", [3, 40])
@pytest.mark.parametrize("rule", ["average", "complete", "single"])
def test_a_tree_grown_from_the_middle_outwards_is_scipys(rule, columns, monkeypatch):
    monkeypatch.setattr(tree, "FEW_ROWS", 100)
    x = noise(400, columns) + 1e4
    result, distances = hclust.fit(x, linkage=rule, standardise=False), pdist(x)
    expected = linkage(distances, rule)
    assert_close(result.tree, expected)
    assert_close(result.cophenetic_correlation, cophenet(expected, distances)[0])


def test_copies_of_a_wide_row_are_exactly_0_apart_and_near_copies_are_not():
    x = noise(20, 50)
    x.iloc[1], x.iloc[3] = x.iloc[0], x.iloc[2] + 1e-9
    heights = hclust.fit(x, standardise=False).tree[:2, 2]
    assert heights.tolist() == [0, pytest.approx(1e-9 * 50**0.5, rel=1e-6)]


def test_abundances_with_many_absences_are_flagged_and_ratings_from_0_are_not():
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(
        rng.poisson(np.arange(1, 13) * 3, (40, 12)) * (rng.random((40, 12)) < 0.4)
    )
    assert "many_zeros" in codes(hclust.fit(counts))
    assert "many_zeros" not in codes(hclust.fit(counts.clip(upper=3)))
    assert "many_zeros" not in codes(mixture.fit(counts, clusters=2, covariance="tied"))


@pytest.mark.parametrize("few_rows", [2_000, 100])
@pytest.mark.parametrize(
    ("rule", "heights", "sizes"),
    [  # R: h <- hclust(dist(round(2 * iris[1:4])), rule); rev(h$height); table(cutree(h, 6))
        ("ward", [65.22075334329, 24.32334840802, 13.55745416706], [36, 32, 28, 28, 18, 8]),
        ("average", [8.19469379842, 4.74877618444, 3.51279603920], [58, 49, 33, 7, 2, 1]),
        ("complete", [14.45683229480, 8.42614977318, 7.0], [35, 33, 30, 22, 15, 15]),
    ],
)
def test_ties_are_broken_as_in_r(rule, heights, sizes, few_rows, monkeypatch):
    monkeypatch.setattr(tree, "FEW_ROWS", few_rows)
    x = (2 * datasets.iris().select_dtypes("number")).round()
    result = hclust.fit(x, clusters=6, linkage=rule, standardise=False)
    assert is_valid_linkage(result.tree)
    assert_close(result.path["height"][:3], heights)
    assert result.summary["size"].tolist() == sizes
