from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from support import CLOSED_FORM, ITERATED, REFERENCE, assert_close, r_table

from manyvars import UserError, datasets
from manyvars.methods import kmeans
from manyvars.methods._clustering import validity
from manyvars.methods.kmeans import descent
from manyvars.methods.scaling import standardise


@pytest.fixture(scope="module")
def boston():
    return kmeans.fit(datasets.boston())


def groups(n, seed=0, apart=8):
    """Three round groups, holding a half, a third and a sixth of the rows."""
    truth = np.array([0, 0, 0, 1, 1, 2])[np.arange(n) % 6]
    noise = np.random.default_rng(seed).normal(size=(n, 3))
    return pd.DataFrame(apart * np.eye(3)[truth] + noise, columns=list("abc")), truth + 1


def test_boston_matches_r(boston):
    assert_close(boston.tables()["wcss"]["wcss"], r_table("boston-kmeans", "wcss")["wcss"])
    assert boston.k == 2
    assert boston.flags == []
    assert boston.search_size is boston.sample_size is None


@pytest.mark.parametrize("name", ["glass", "biopsy", "longley"])
def test_wcss_is_as_low_as_the_best_of_300_starts_in_r(name):
    x = pd.read_csv(REFERENCE / "data" / f"distances-{name}.csv")
    ours, theirs = kmeans.fit(x).path["wcss"], r_table(f"{name}-kmeans", "wcss")["wcss"]
    assert_close(ours[:4], theirs[:4])
    assert (ours <= theirs * (1 + CLOSED_FORM)).all()  # at larger k, R may miss the best


def test_one_start_of_the_library_usually_misses_the_best(boston):
    z = standardise(datasets.boston())
    single = np.array([KMeans(4, random_state=seed).fit(z).inertia_ for seed in range(20)])
    assert (single >= boston.path["wcss"][4] * (1 - CLOSED_FORM)).all()
    assert (single > boston.path["wcss"][4] * (1 + ITERATED)).mean() > 0.5


def test_the_library_agrees_on_the_solution_and_its_silhouettes(boston):
    z = standardise(datasets.boston())
    plain = KMeans(2, init=boston.profiles.to_numpy()).fit(z)
    assert (plain.labels_ + 1 == boston.clusters).all()
    assert_close(boston.summary["wcss"].sum(), plain.inertia_)
    widths = silhouette_samples(z, boston.clusters)
    assert_close(boston.silhouettes["silhouette"].sort_index(), widths)
    assert_close(boston.path["silhouette"][2], widths.mean())


def test_silhouettes_count_repeated_rows_and_give_a_lone_row_zero():
    x = pd.DataFrame({"a": [0, 0, 0, 1, 5, 5, 6, 40]}, index=list("stuvwxyz"))
    result = kmeans.fit(x, clusters=3)
    expected = silhouette_samples(x, result.clusters)
    assert_close(result.silhouettes["silhouette"].sort_index(), expected)
    assert result.clusters.tolist() == [1, 1, 1, 1, 2, 2, 2, 3]


def test_it_finds_the_best_of_all_possible_partitions():
    x = np.random.default_rng(3).normal(size=(8, 2))
    member = np.eye(3)[list(product(range(3), repeat=8))]
    between = (np.einsum("pik,ij->pkj", member, x) ** 2).sum(axis=2) / member.sum(axis=1).clip(1)
    assert_close(kmeans.elbow(pd.DataFrame(x), 3)[3], (x**2).sum() - between.sum(axis=1).max())


def test_real_groups_are_found_numbered_by_size_and_stable():
    x, truth = groups(120)
    result = kmeans.fit(x.set_axis([f"row {i}" for i in range(120)]))
    assert result.clusters.tolist() == truth.tolist()
    assert result.summary["stability"].min() > 0.99
    assert result.flags == []
    assert_close(result.centres, x.groupby(truth).mean())
    tables = result.tables()
    assert tables["clusters"].iloc[3].tolist() == ["row 3", 2]
    assert tables["fit"].set_index("statistic")["value"][["n", "k"]].tolist() == [120, 3]


def test_a_large_table_is_searched_on_a_sample_that_keeps_its_outliers():
    x, _ = groups(32_000, apart=2)
    x.iloc[:3] += 300
    result = kmeans.fit(x, clusters=4, standardise=False)
    assert result.search_size and result.sample_size
    assert result.summary["size"].tolist()[-1] == 3
    assert result.summary["size"].sum() == len(x)
    assert "very few rows" in " ".join(result.flags)
    for k in (4, 10):
        assert result.path["wcss"][k] < 1.01 * KMeans(k, n_init=5, random_state=0).fit(x).inertia_


def test_a_sampled_silhouette_is_close_to_the_exact_one(monkeypatch):
    monkeypatch.setattr(validity, "CHECK_ROWS", 300)
    x, _ = groups(600, apart=4)
    result = kmeans.fit(x, clusters=3)
    exact = silhouette_samples(standardise(x), result.clusters).mean()
    assert len(result.silhouettes) <= 300
    assert result.path["silhouette"][3] == pytest.approx(exact, abs=0.02)


def test_a_long_elbow_keeps_falling_and_keeps_up_with_the_library():
    x = standardise(datasets.boston()[["rm", "lstat"]])
    wcss = kmeans.elbow(x, k_max=50)
    assert (wcss.diff().dropna() < 0).all()
    assert wcss[50] < KMeans(50, n_init=10, random_state=0).fit(x).inertia_


def test_unstandardised_columns_are_taken_as_they_stand():
    x, truth = groups(60)
    assert (kmeans.fit(x, clusters=3, standardise=False).clusters == truth).all()
    swamped = kmeans.fit(x.assign(d=np.arange(60) * 99), clusters=3, standardise=False)
    assert adjusted_rand_score(swamped.clusters, truth) < 0.1


@settings(max_examples=5)
@given(st.integers(0, 999), st.floats(1e-6, 1e6))
def test_row_order_units_and_names_change_nothing(seed, unit):
    x = groups(18, seed, apart=2)[0]
    other = (x.sample(frac=1, random_state=seed) + 50) * [unit, 1, 3]
    first, second = kmeans.fit(x), kmeans.fit(other.set_axis(["cluster", "=1+1", "$я$"], axis=1))
    assert second.clusters.sort_index().equals(first.clusters)
    assert_close(second.summary, first.summary)
    assert len(second.tables()["centres"]) == 3


def test_row_order_does_not_break_the_ties_of_a_grid():
    x = pd.DataFrame(list(product(range(4), repeat=2)) * 2)
    shuffled = x.sample(frac=1, random_state=0)
    assert (
        kmeans.fit(shuffled, clusters=3)
        .clusters.sort_index()
        .equals(kmeans.fit(x, clusters=3).clusters)
    )


def test_few_distinct_rows_shorten_the_path():
    x = pd.DataFrame({"a": [True, False] * 10, "b": pd.array([1] * 10 + [2] * 10, "Int64")})
    assert_close(kmeans.fit(x).path["wcss"], [38, 19, 9.5, 0])


def test_an_enormous_outlier_never_leaves_a_cluster_empty():
    result = kmeans.fit(pd.DataFrame({"a": [1, 2, 3, 5, 8, 13, 21, 1e14]}))
    assert result.summary["size"].tolist() == [7, 1]
    assert (result.partitions.nunique() == result.path.index).all()


def test_noise_is_flagged():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 8)))
    flags = " ".join(kmeans.fit(x * [99, 1, 1, 1, 1, 1, 1, 1], clusters=4).flags)
    assert "poorly separated" in flags
    assert "Unstable clusters" in flags


def test_a_dominant_column_and_a_silhouette_without_a_peak_are_flagged():
    x = pd.DataFrame({"wide": np.arange(36) // 3 * 100, "narrow": np.arange(36) % 3})
    flags = " ".join(kmeans.fit(x, standardise=False).flags)
    assert "the SD of 'wide' is" in flags
    assert "highest at 10 clusters" in flags


@pytest.mark.parametrize(
    ("columns", "k", "message"),
    [
        ({"a": [1, 2]}, None, "Too few rows"),
        ({"a": [1, 2, 3], "b": [7, 7, 7]}, None, "'b' is constant"),
        ({"a": [1, 2, 3], "b": list("xyz")}, None, "'b' is not numeric"),
        ({"a": [1, 2, np.nan]}, None, "'a' has missing"),
        ({"a": [1, 1, 2, 2, 3]}, 4, "from 2 to 3"),
        ({"a": [1, 1, 2, 2, 3]}, 1, "from 2 to 3"),
    ],
)
def test_refusals(columns, k, message):
    with pytest.raises(UserError, match=message):
        kmeans.fit(pd.DataFrame(columns), clusters=k)


def test_new_rows_are_scaled_as_the_first_were(boston):
    new = datasets.boston().iloc[::7, ::-1]
    assert (boston.predict(new) == boston.clusters[new.index]).all()


def test_a_wide_table_reaches_a_solution_that_no_single_move_improves():
    x = np.random.default_rng(0).normal(size=(220, 400))
    result = kmeans.fit(pd.DataFrame(x), clusters=3, standardise=False)
    sizes, own = result.summary["size"].to_numpy(), np.eye(3, dtype=bool)[result.clusters - 1]
    squares = ((x[:, None] - result.centres.to_numpy()) ** 2).sum(axis=2)
    assert_close(result.path["wcss"][3], squares[own].sum())
    joining = np.where(own, np.inf, squares * sizes / (sizes + 1)).min(axis=1)
    assert ((squares * sizes / (sizes - 1))[own] <= joining).all()


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_groups_within_groups_far_apart_are_resolved_in_any_unit(unit):
    x = groups(60)[0]
    far = pd.concat([x, x + 1e5]) * unit
    expected = 2 * kmeans.elbow(x, 3)[3]
    assert kmeans.elbow(far, 6)[6] / unit**2 == pytest.approx(expected, rel=1e-6)


def test_simultaneous_moves_do_not_circle_in_any_start():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=(24, 40))
    rows = descent.Rows(x - x.mean(axis=0))
    centres = descent.hartigan(rows, rng.integers(8, size=(300, 24)), 8)[0]
    squares = ((rows.points - centres[:, :, None]) ** 2).sum(axis=3)
    own = squares == squares.min(axis=1, keepdims=True)
    sizes = own.sum(axis=2, keepdims=True)
    leaving = (own * squares * sizes / (sizes - 1).clip(1)).sum(axis=1)
    assert (leaving <= np.where(own, np.inf, squares * sizes / (sizes + 1)).min(axis=1)).all()
