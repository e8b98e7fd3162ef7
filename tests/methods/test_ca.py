import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import ca
from manyvars.methods.ca import totals

CAITHNESS = datasets.caithness()
SMOKE, CHILDREN = (
    pd.read_csv(REFERENCE / "data" / f"ca-{name}.csv", index_col=0)
    for name in ("smoke", "children")
)
ACTIVE = CHILDREN.iloc[:14, :5]
PEOPLE = CAITHNESS.stack().index.repeat(CAITHNESS.stack()).to_frame(index=False)
TABLES = {
    "caithness": CAITHNESS,
    "authors": datasets.authors(),
    "ca-smoke": SMOKE,
    "ca-children": ACTIVE,
}


def codes(table):
    return [flag.code for flag in ca.fit(table).flags]


@pytest.mark.parametrize("case", TABLES)
def test_tables_agree_with_r(case):
    tables = ca.fit(TABLES[case]).tables()
    assert_close(tables["eigenvalues"][["eigenvalue", "proportion"]], r_table(case, "eigenvalues"))
    ours, theirs = tables["coordinates"], r_table(case, "coordinates").reset_index()
    assert ours[["side", "id"]].to_numpy().tolist() == theirs[["side", "id"]].to_numpy().tolist()
    assert_close(ours[["Dim1", "Dim2"]], theirs[["Dim1", "Dim2"]], signs=True)
    assert_close(tables["fit"].set_index("statistic")["value"][["n", "chi_square"]], r_fit(case))


def test_aids_and_supplementary_points_agree_with_r():
    model = ca.fit(ACTIVE, dimensions=2)
    for name in ("contributions", "cos2"):
        assert_close(model.tables()[name][["Dim1", "Dim2"]], r_table("ca-children", name))
    assert_close(model.residuals, r_table("ca-children", "residuals"))
    extra = model.columns.place(CHILDREN.iloc[14:, :5]), model.rows.place(CHILDREN.iloc[:14, 5:].T)
    ours = np.vstack([np.c_[points.coordinates, points.cos2] for points in extra])
    assert_close(ours, r_table("ca-children", "supplementary"), signs=True)
    assert_close(model.transform(CHILDREN.iloc[14:, ::-1]), extra[0].coordinates)


def test_two_columns_of_cases_give_their_table():
    model, table = ca.fit(PEOPLE), ca.fit(CAITHNESS)
    assert_close(model.rows.coordinates.loc[CAITHNESS.index], table.rows.coordinates)
    midway = (table.rows.coordinates.loc["blue"] + table.columns.coordinates.loc["fair"]) / 2
    assert_close(model.transform(PEOPLE[:1]).iloc[0], midway)
    with pytest.raises(UserError, match="'green', which the analysis has not seen"):
        model.transform(PEOPLE.assign(eyes="green"))


def test_a_table_with_two_rows_has_one_dimension():
    model = ca.fit(pd.DataFrame([[30, 10], [20, 40]]))
    assert_close(model.eigenvalues, [1 / 6])
    assert_close(model.rows.coordinates, [[1 / 2], [-1 / 3]], signs=True)
    assert_close(model.p_value, stats.chi2.sf(100 / 6, 1))


@given(st.integers(0, 10_000))
def test_order_names_transposing_and_multiplying_change_nothing(seed):
    shuffled = CAITHNESS.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    turned = ca.fit((1 + seed) * shuffled.T.add_prefix("<b>"))
    ours = turned.rows.coordinates.loc[CAITHNESS.columns]
    assert_close(ours, ca.fit(CAITHNESS).columns.coordinates)


def test_small_counts_get_a_simulated_p_value():
    """With equal totals, the permutation test of a 2 by 2 table is Fisher's."""
    table = pd.DataFrame([[4, 1], [1, 4]])
    model = ca.fit(table)
    assert model.p_value == pytest.approx(stats.fisher_exact(table).pvalue, abs=0.03)
    assert codes(table) == ["small_counts", "chance"]


def test_totals_and_empty_lines_are_left_out_and_named():
    table = CAITHNESS.assign(green=0, Total=CAITHNESS.sum(axis=1))
    table.loc["All"] = table.sum()
    model = ca.fit(table)
    assert_close(model.eigenvalues, r_table("caithness", "eigenvalues")["eigenvalue"])
    assert [flag.split("'")[1] for flag in model.flags] == ["All", "Total", "green"]
    assert "Total" in ca.fit(CAITHNESS.rename(columns={"red": "Total"})).counts


def test_a_total_under_any_name_is_left_out_unless_chance_could_have_made_it():
    table = CAITHNESS.copy()
    table.loc["Yhteensä"] = CAITHNESS.sum()
    assert ca.fit(table).n == CAITHNESS.sum(axis=None)
    rounded = table.rename({"Yhteensä": "All eyes"}) + np.eye(5, dtype=int)[::-1]
    assert "All eyes" not in ca.fit(rounded).counts.index
    assert len(ca.fit(rounded.rename({"All eyes": "All of the time"})).counts) == 5
    assert len(ca.fit(pd.DataFrame([[1, 4], [5, 2], [6, 6]])).counts) == 3


def with_subtotals(table, sizes, below):
    """The table cut into blocks, each with its sum, and the sum of all, under plain labels."""
    blocks = [table[end - size : end] for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
    step = -1 if below else 1
    summed = [
        pd.concat([block.sum().to_frame(f"region {i}").T, block][::step])
        for i, block in enumerate(blocks)
    ]
    return pd.concat([table.sum().to_frame("land").T, pd.concat(summed)][::step])


PLACES = pd.DataFrame(np.random.default_rng(1).integers(40, 400, (9, 5))).rename(index="p{}".format)


@pytest.mark.parametrize("below", [False, True])
@pytest.mark.parametrize("sizes", [(4, 5), (2, 3, 4), (3, 1, 5)])
def test_subtotals_count_no_case_twice(sizes, below):
    table, plain = with_subtotals(PLACES, sizes, below), ca.fit(PLACES)
    for model in (ca.fit(table), ca.fit(table.T)):
        assert model.n == PLACES.sum(axis=None)
        assert_close(model.eigenvalues, plain.eigenvalues)
        assert "'land'" in model.flags[0]


def test_sums_of_the_top_and_bottom_answers_are_left_out():
    table = PLACES.assign(agree=PLACES[0] + PLACES[1], disagree=PLACES[3] + PLACES[4])
    assert ca.fit(table).counts.columns.tolist() == [0, 1, 2, 3, 4]


def test_a_labelled_subtotal_may_be_rounded():
    table = with_subtotals(PLACES, (4, 5), True).rename({"region 0": "North, total"})
    table.loc["North, total"] += [1, 0, -1, 0, 1]
    assert ca.fit(table).counts.index.equals(PLACES.index)


@pytest.mark.parametrize("mean", [0.3, 2, 30])
def test_no_row_of_a_random_table_is_taken_for_a_sum(mean):
    random = np.random.default_rng(1)
    for shape in [(3, 2), (8, 3), (40, 4), (600, 2), (600, 12)] * 10:
        table = pd.DataFrame(random.poisson(mean, shape))
        assert not totals.find(table).any()
        assert not totals.find(table.sort_values(list(table))).any()


def test_breakdowns_of_the_same_cases_get_a_map_but_no_test():
    by_sex = pd.DataFrame([PLACES[:4].sum() + 9, PLACES[4:].sum() - 9], ["men", "women"])
    banner = pd.concat([PLACES.sum().to_frame("Total").T, by_sex, PLACES])
    for model in (ca.fit(banner), ca.fit(banner.T)):
        assert (model.stacked, model.n) == (2, 2 * PLACES.sum(axis=None))
        assert np.isnan(model.p_value)
        assert [flag.code for flag in model.flags[:2]] == ["left_out", "stacked"]
    assert ca.fit(PLACES).stacked == 1


def test_flags():
    assert codes(CAITHNESS) == []
    assert "percentages" in codes((100 * CAITHNESS / CAITHNESS.sum()).round())
    assert "not_counts" in codes(CAITHNESS / 7)
    apart = CAITHNESS.assign(white=0)
    apart.loc["pink"] = [0, 0, 0, 0, 0, 5]
    assert {"separate_blocks", "rare_dimension"} <= set(codes(apart))
    places = np.arange(8)
    band = (200 * np.exp(-(np.subtract.outer(places, places) ** 2) / 6)).round()
    assert "horseshoe" in codes(pd.DataFrame(band))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CAITHNESS - 10, "negative value.*pca"),
        (CHILDREN, "missing"),
        (CAITHNESS[:1], "at least two rows"),
        (CAITHNESS.reset_index(), "make it the index"),
        (pd.DataFrame([[1, 2], [2, 4]]), "same profile"),
        (PEOPLE.assign(sex="f"), "suit mca"),
        (pd.concat([CAITHNESS] * 2), "Two rows are named"),
        (pd.DataFrame(np.ones((3001, 3001), np.int8)), "the limit"),
    ],
)
def test_refusals(table, message):
    with pytest.raises(UserError, match=message):
        ca.fit(table)


def test_one_of_two_columns_is_not_advised_to_be_left_out():
    counts = pd.DataFrame({"rare": [1, 30, 2], "common": [500, 400, 600]})
    flag = next(flag for flag in ca.fit(counts).flags if "column 'rare'" in flag)
    assert "supplementary" not in flag
