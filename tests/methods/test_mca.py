from itertools import combinations

import numpy as np
import pandas as pd
import prince
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from support import REFERENCE, assert_close, r_table

from manyvars import UserError, datasets
from manyvars.methods import mca

SURVEY = datasets.tea()
TEA = SURVEY[["Tea", "How", "how", "sugar", "where", "lunch"]]


def plain(data, **options):
    return prince.MCA(engine="scipy", **{"n_components": 5} | options).fit(data)


def flagged(data, words):
    return any(words in flag for flag in mca.fit(data).flags)


@pytest.mark.parametrize("case", ["tea", "mca-farms", "mca-survey", "mca-mtcars"])
def test_tables_agree_with_r(case):
    file = REFERENCE / "data" / f"{case}.csv"
    tables = mca.fit(TEA if case == "tea" else pd.read_csv(file, keep_default_na=False)).tables()
    assert_close(tables["eigenvalues"][["eigenvalue", "proportion"]], r_table(case, "eigenvalues"))
    assert_close(tables["eta2"][["Dim1", "Dim2", "Dim3"]], r_table(case, "eta2"))
    theirs = r_table(case, "categories").reset_index().astype({"category": str})
    ours, theirs = (
        table.query("dimension <= 3").pivot(index=["variable", "category"], columns="dimension")
        for table in (tables["categories"], theirs)
    )
    assert list(ours.index) == list(theirs.index)
    for measure in ["coordinate", "contribution", "cos2", "v_test"]:
        assert_close(ours[measure], theirs[measure], signs=measure in ("coordinate", "v_test"))


def test_individuals_and_supplementary_variables_agree_with_r():
    result = mca.fit(TEA, dimensions=3)
    people = [result.individuals, result.individual_contributions, result.individual_cos2]
    assert_close(np.hstack(people), r_table("mca-tea-extras", "individuals"), signs=True)
    extra = mca.describe(SURVEY[["sex", "age_Q"]], result.individuals)
    ours = np.hstack([extra.coordinates, extra.cos2, extra.v_tests])
    assert_close(ours, r_table("mca-tea-extras", "supplementary"), signs=True)
    assert_close(extra.eta2, r_table("mca-tea-extras", "eta2"))


def test_the_burt_table_gives_what_prince_gives():
    data = SURVEY.drop(columns="age")
    ours, theirs = mca.fit(data), plain(data)
    assert_close(ours.eigenvalues[:5], theirs.eigenvalues_)
    assert_close(ours.individuals, theirs.row_coordinates(data), signs=True)
    names = [f"{variable}__{category}" for variable, category in ours.coordinates.index]
    assert_close(ours.coordinates, theirs.column_coordinates(data).loc[names], signs=True)


def test_describing_active_columns_gives_their_own_coordinates():
    described = mca.describe(TEA, plain(TEA).row_coordinates(TEA))
    assert_close(described.v_tests, mca.fit(TEA).v_tests, signs=True)


@pytest.mark.parametrize("correction", ["benzecri", "greenacre"])
def test_corrected_shares_do_not_depend_on_the_dimensions_kept(correction):
    everything = plain(TEA, n_components=11, correction=correction).percentage_of_variance_
    assert_close(100 * mca.fit(TEA, dimensions=2).summary()[correction], everything)


def test_greenacre_divides_by_the_mean_inertia_of_the_pairs():
    pairs = [pd.crosstab(TEA[a], TEA[b]) for a, b in combinations(TEA, 2)]
    between = np.mean([chi2_contingency(table, correction=False)[0] / 300 for table in pairs])
    first = r_table("tea", "eigenvalues")["eigenvalue"].iloc[0]
    assert_close(
        mca.fit(TEA).summary()["greenacre"].iloc[0], (1.2 * (first - 1 / 6)) ** 2 / between
    )


def test_unused_levels_are_dropped():
    rows = TEA[TEA["How"] != "other"]
    assert_close(mca.fit(rows).eigenvalues, mca.fit(rows.astype(str)).eigenvalues)
    assert ("How", "other") not in mca.fit(rows).counts.index


def test_booleans_stay_apart_from_zeros_and_ones():
    data = TEA.assign(sugar=TEA["sugar"] == "sugar", lunch=TEA["lunch"].cat.codes)
    result = mca.fit(data)
    assert list(result.counts.index[[10, 11, 15, 16]].get_level_values(1)) == [
        "False",
        "True",
        "0",
        "1",
    ]
    assert_close(result.eigenvalues, r_table("tea", "eigenvalues")["eigenvalue"])


def test_more_categories_than_rows():
    data = SURVEY.iloc[:12].drop(columns="age").loc[:, lambda table: table.nunique() > 1]
    result = mca.fit(data)
    assert len(result.eigenvalues) == 11
    assert_close(
        result.individuals, plain(data.astype(str)).row_coordinates(data.astype(str)), signs=True
    )
    assert_close(result.eigenvalues.sum(), data.nunique().sum() / data.shape[1] - 1)


def test_columns_with_over_127_categories():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(0, [127, 126, 140], (3000, 3))).astype(str).add_prefix("x")
    assert_close(mca.fit(data).eigenvalues[:5], plain(data).eigenvalues_)


@given(st.integers(0, 10_000))
def test_order_and_names_change_nothing(seed):
    shuffled = TEA.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    renamed = shuffled.astype(str).map(lambda level: f"<b>{level[::-1]}").add_prefix("=")
    assert_close(mca.fit(renamed).individuals.sort_index(), mca.fit(TEA).individuals)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEA[["Tea"]], "at least two columns"),
        (TEA.head(2), "Too few rows"),
        (TEA.assign(age=SURVEY["age"]), "'age' is continuous"),
        (TEA.assign(half=TEA["Tea"].cat.codes / 2), "'half' is continuous"),
        (TEA.assign(Tea=TEA["Tea"].where(TEA.index > 0)), "'Tea' has missing values"),
        (TEA.assign(same="a"), "'same' is constant"),
        (TEA.assign(name=TEA.index.astype(str)), "'name' has .*a different value in every row"),
        (TEA[["sugar"]].assign(copy=TEA["sugar"]), "'sugar' and 'copy' are collinear"),
        (pd.DataFrame({f"x{j}": (TEA.index // 2).astype(str) for j in range(21)}), "the limit"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(UserError, match=message):
        mca.fit(data)


def test_supplementary_columns_must_be_those_of_the_same_rows():
    with pytest.raises(UserError, match="same rows"):
        mca.describe(SURVEY[["sex"]][::-1], mca.fit(TEA).individuals)


def test_tea_is_flagged_for_its_rare_category_and_its_near_tie():
    rare, tie = mca.fit(TEA).flags
    assert "'other' of 'How' (n = 9)" in rare
    assert "Dim1 and Dim2" in tie


def test_a_dimension_made_by_a_few_rows_is_flagged():
    odd = TEA.astype(str)
    odd.loc[:2, ["Tea", "How", "sugar"]] = "no answer"
    assert flagged(odd, "Dim1 owes")


def test_recoded_and_dominant_columns_are_flagged():
    assert flagged(TEA.assign(shop=TEA["where"] == "tea shop"), "'where' with 'shop'")
    assert flagged(TEA.assign(age=SURVEY["age"].astype("category")), "'age' brings")


def test_exactly_independent_columns_are_flagged_as_chance_and_tied():
    data = pd.MultiIndex.from_product([[*"ab"], [*"cde"], [*"fg"], range(5)]).to_frame(index=False)
    assert flagged(data, "chance alone")
    assert flagged(data, "too close to tell apart")
    assert not mca.fit(data).summary()[["benzecri", "greenacre"]].any(axis=None)


def test_new_rows_are_placed_as_r_places_individuals():
    model = mca.fit(TEA, dimensions=3)
    new = TEA.astype(str).iloc[:, ::-1].assign(extra=1)
    theirs = r_table("mca-tea-extras", "individuals").iloc[:, :3]
    assert_close(model.transform(new), theirs, signs=True)
    with pytest.raises(UserError, match="'Tea' has the category 'white'"):
        model.transform(new.assign(Tea="white"))


def test_a_gap_in_a_column_of_numbers_does_not_hide_its_categories():
    cars = pd.read_csv(REFERENCE / "data" / "mca-mtcars.csv")
    model = mca.fit(cars)
    placed = model.transform(cars.assign(cyl=cars["cyl"].where(cars.index > 0)))
    assert placed.iloc[0].isna().all()
    assert_close(placed[1:], model.individuals[1:])


@pytest.mark.parametrize("rows", [30, 300])
def test_unrelated_columns_seldom_pass_the_chance_limit(rows):
    rng = np.random.default_rng(0)
    tables = (pd.DataFrame(rng.integers(0, [2, 3, 3, 4, 5], (rows, 5))) for _ in range(40))
    models = [mca.fit(table) for table in tables]
    assert sum(model.eigenvalues.iloc[0] > model.chance_limit for model in models) <= 2


def test_the_association_is_the_sum_of_the_pairs_chi_squares():
    tests = [chi2_contingency(pd.crosstab(TEA[a], TEA[b]), False) for a, b in combinations(TEA, 2)]
    total = np.sum([(test.statistic, test.dof) for test in tests], axis=0)
    assert_close(mca.fit(TEA).association[:2], total)


def test_ordered_answers_to_one_trait_are_flagged_as_a_horseshoe():
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(500, 1)) + rng.normal(size=(500, 4)) / 2
    answers = pd.DataFrame(np.digitize(scores, [-1, -0.3, 0.3, 1]))
    assert "horseshoe" in [flag.code for flag in mca.fit(answers).flags]
    unrelated = pd.DataFrame(rng.permuted(answers, axis=0))
    assert "horseshoe" not in [flag.code for flag in mca.fit(unrelated).flags]


def test_a_third_dimension_that_is_read_is_checked_for_rare_categories():
    """Two common traits with six items each, and a rare one with two."""
    traits = np.random.default_rng(1).random((2000, 3)) < [0.5, 0.5, 0.02]
    traits[:1000, 1] = traits[:1000, 0]
    model = mca.fit(pd.DataFrame(traits.repeat([6, 6, 2], axis=1)).rename(columns=str))
    assert list(model.interpreted) == ["Dim1", "Dim2", "Dim3"]
    assert [flag[:4] for flag in model.flags if flag.code == "rare_dimension"] == ["Dim3"]
