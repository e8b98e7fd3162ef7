import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS, ClassicalMDS
from support import ITERATED, REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import mds, outlines
from manyvars.methods.distances import gower, matrices
from manyvars.methods.scaling import standardise

MORAL = ["Crm_prs", "Crm_prp", "Litercy", "Donatns", "Infants", "Suicids"]
metrics = pytest.mark.parametrize("metric", ["euclidean", "manhattan"])


def load(name):
    if name == "guerry":
        return datasets.guerry().set_index("dept")[MORAL]
    return pd.read_csv(REFERENCE / "data" / f"distances-{name}.csv")


def noise(n, p, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, p)))


@metrics
@pytest.mark.parametrize("name", ["guerry", "glass", "biopsy", "longley"])
def test_tables_match_r(name, metric):
    case, tables = f"{name}-{metric}", mds.fit(load(name), metric=metric).tables()
    for table, signs in (("eigenvalues", False), ("coordinates", True)):
        theirs = r_table(case, table)
        assert list(tables[table]) == [theirs.index.name, *theirs]
        assert_close(tables[table].iloc[:, 1:], theirs, signs=signs)
    assert_close(tables["fit"].set_index("statistic")["value"][r_fit(case).index], r_fit(case))


@metrics
def test_it_equals_classical_mds_of_the_library_and_not_smacof(metric):
    x = load("guerry")
    z, result = standardise(x), mds.fit(x, metric=metric, dimensions=3)
    assert_close(result.coordinates, ClassicalMDS(3, metric=metric).fit_transform(z), signs=True)
    assert result.tables()["coordinates"]["id"].tolist() == x.index.tolist()
    assert (result.negative_share > 0.1) == (metric == "manhattan")
    smacof = MDS(3, metric=metric, init="classical_mds").fit_transform(z)
    assert np.abs(pdist(smacof) - pdist(result.coordinates)).max() > 0.5


@pytest.mark.parametrize(("metric", "name"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_pairs_stress_and_correlations(metric, name):
    x = load("guerry")
    result = mds.fit(x, metric=metric)
    true, mapped = pdist(standardise(x), name), pdist(result.coordinates)
    assert_close(result.pairs[["distance", "map_distance"]], np.c_[true, mapped])
    assert_close(result.stress, np.sqrt(((true - mapped) ** 2).sum() / (true**2).sum()))
    assert_close(result.correlations["Dim2"], x.corrwith(result.coordinates["Dim2"]))
    assert result.sample_size is None


def test_a_flat_table_is_mapped_exactly():
    x = noise(30, 2) * [1, 2] + 1e8
    result = mds.fit(x, standardise=False)
    assert_close(pdist(result.coordinates), pdist(x))
    assert_close(result.goodness_of_fit, 1)


def test_single_precision_keeps_six_digits_of_the_fit_and_all_of_the_map(monkeypatch):
    monkeypatch.setattr(mds.classical, "_SINGLE_PRECISION_ROWS", 0)
    result = mds.fit(load("biopsy"), metric="manhattan")
    assert_close(result.goodness_of_fit, r_fit("biopsy-manhattan")["goodness_of_fit"])
    assert_close(result.coordinates, r_table("biopsy-manhattan", "coordinates"), signs=True)


@pytest.mark.parametrize(
    ("metric", "n", "matrices"), [("euclidean", 10_000, 0.02), ("manhattan", 1_200, 1.3)]
)
def test_memory(metric, n, matrices):
    x = noise(n, 5)
    tracemalloc.start()
    result = mds.fit(x, metric=metric)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrices * 8 * n**2
    assert result.sample_size == len(result.pairs)
    assert (result.pairs["first"] != result.pairs["second"]).all()


@given(st.integers(0, 999), st.floats(1e-6, 1e6), st.sampled_from(["euclidean", "manhattan"]))
def test_row_order_units_and_names_change_nothing(seed, unit, metric):
    x = noise(25, 3, seed)
    other = (x.sample(frac=1, random_state=seed) + 50) * [unit, 1, -3]
    first = mds.fit(x, metric=metric)
    second = mds.fit(other.set_axis(["id", "Dim1", "<b>я</b>"], axis=1), metric=metric)
    assert_close(second.coordinates.sort_index(), first.coordinates)
    assert second.flags == first.flags


def test_flags():
    assert mds.fit(load("longley")).flags == []
    flags = " ".join(mds.fit(noise(2_000, 12)).flags)
    assert "goodness of fit is only" in flags
    assert "almost as important" in flags
    x = noise(60, 3)
    x.loc[7, 1] = 999
    flags = " ".join(mds.fit(x, standardise=False).flags)
    assert "Row '7' alone" in flags
    assert "the SD of '1' is" in flags


@pytest.mark.parametrize(
    ("x", "metric", "message"),
    [
        (noise(10_001, 2), "manhattan", "at most 10,000"),
        (noise(2, 2), "euclidean", "Too few rows"),
        (noise(9, 1), "euclidean", "Too few columns"),
        (noise(9, 2), "manhatan", "Did you mean 'manhattan'"),
        (noise(9, 2).assign(flat=1), "euclidean", "'flat' is constant"),
        (noise(9, 1).assign(twice=lambda x: 2 * x[0]), "manhattan", "'twice' is collinear"),
    ],
)
def test_refusals(x, metric, message):
    with pytest.raises(UserError, match=message):
        mds.fit(x, metric=metric)


def test_outlines_keep_every_department_and_know_its_neighbours():
    corners = outlines.corners(datasets.guerry_shapes())
    names = datasets.guerry()["Dprtmnt"]
    touching = pd.DataFrame(outlines.neighbours(corners), names, names)
    assert set(touching.index[touching["Finistere"]]) == {"Cotes-du-Nord", "Morbihan"}
    assert set(touching.index[touching["Nord"]]) == {"Pas-de-Calais", "Somme", "Aisne"}
    simple = outlines.simplify(corners)
    assert simple["region"].nunique() == 85
    assert len(simple) < len(corners) / 5
    assert (outlines.neighbours(simple) >= touching.to_numpy()).all()


def given_distances(name):
    if name == "cities":
        return pd.read_csv(REFERENCE / "data" / "clusters-cities.csv", index_col=0)
    return getattr(datasets, name)()


@pytest.mark.parametrize("name", ["roads", "voting", "cities"])
def test_given_distances_match_r(name):
    distances, case = given_distances(name), f"{name}-distances"
    result = mds.from_distances(distances.iloc[:, ::-1])
    assert_close(result.coordinates, r_table(case, "coordinates"), signs=True)
    assert_close(result.goodness_of_fit, r_fit(case)["goodness_of_fit"])
    assert mds.from_distances(distances, nonmetric=True).stress < r_fit(case)["stress"] + 1e-6


def test_identical_rows_do_not_stop_the_descent():
    found = mds.fit(load("biopsy").head(400), nonmetric=True)
    assert found.stress < r_fit("biopsy-nonmetric")["stress"] * (1 + ITERATED)


def test_a_nonmetric_map_needs_only_the_order_of_the_distances():
    distances = datasets.voting()
    first, second = (mds.from_distances(d, nonmetric=True) for d in (distances, distances**3))
    assert_close(first.stress, r_fit("voting-distances")["stress"])
    assert_close(second.stress, first.stress)
    fitted = first.pairs.sort_values(["distance", "fitted"])["fitted"]
    assert fitted.is_monotonic_increasing


def test_a_collapsed_nonmetric_map_is_flagged():
    x = noise(24, 5) + 30 * np.eye(5)[np.arange(24) % 3]
    result = mds.fit(x, nonmetric=True, standardise=False)
    assert "degenerate" in [flag.code for flag in result.flags]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "gower"])
def test_a_row_that_is_added_again_lands_on_itself(metric):
    x = datasets.penguins().iloc[::4, 1:7].dropna()
    x = x if metric == "gower" else x.select_dtypes("number")
    result = mds.fit(x, metric=metric)
    assert_close(result.transform(x.iloc[::-1, ::-1]), result.coordinates[::-1])


def test_sampled_pairs_have_their_true_distances():
    x = datasets.penguins().iloc[:, 1:7].dropna().reset_index(drop=True)
    pairs = mds.fit(x, metric="gower").pairs
    assert_close(pairs["distance"], squareform(gower(x))[pairs["first"], pairs["second"]])


def test_what_a_nonmetric_map_cannot_do_is_refused_by_name():
    with pytest.raises(UserError, match="nonmetric takes at most 1,000"):
        mds.fit(noise(1_001, 2), nonmetric=True)
    with pytest.raises(UserError, match="predict cannot be combined with nonmetric"):
        mds.fit(noise(12, 3), nonmetric=True).transform(noise(2, 3))


def test_a_high_stress_is_flagged_though_the_goodness_of_fit_passes():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 6))) * [1.5, 1.3, 1, 1, 1, 1]
    result = mds.fit(x + 0.3 * x[[1, 0, 3, 2, 5, 4]].to_numpy(), standardise=False)
    assert result.goodness_of_fit > 0.5 and result.stress > 0.3
    assert "poor_fit" in [flag.code for flag in result.flags]


@pytest.mark.parametrize("seed", range(4))
def test_leading_eigenvalues_are_found_even_where_they_are_zero(seed):
    rows = np.random.default_rng(seed).integers([5, 5, 2, 19], size=(500, 4))
    apart = 3 * pdist(rows[:, :3], "hamming") + pdist(rows[:, 3:]) / 18
    products = matrices.double_centred(squareform(apart))
    assert_close(matrices.leading(products, 30)[0], np.linalg.eigvalsh(products)[::-1][:30])
