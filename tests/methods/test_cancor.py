import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.multivariate.cancorr import CanCorr
from support import REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import cancor, manova
from manyvars.methods._shared.folds import FOLDS


def savings():
    data = pd.read_csv(REFERENCE / "data" / "cancor-savings.csv")
    return data[["pop15", "pop75"]], data[["sr", "dpi", "ddpi"]]


def pima():
    data = pd.read_csv(REFERENCE / "data" / "classify-pima.csv")
    return data[["npreg", "bp", "ped", "age"]], data[["glu", "skin", "bmi"]]


def pupils():
    data = datasets.holzinger()
    return data.loc[:, "t05_geninfo":"t13_sccaps"], data.loc[:, "t20_deduction":"t24_woody"]


def noise(n, p, q, seed=0):
    data = pd.DataFrame(np.random.default_rng(seed).normal(size=(n, p + q))).add_prefix("x")
    return data.iloc[:, :p], data.iloc[:, p:]


def codes(result):
    return [flag.code for flag in result.flags]


def test_the_books_data_agree_with_r():
    ours = cancor.fit(*pupils()).tables()["correlations"].set_index("dimension")
    theirs = r_table("holzinger-canonical", "correlations")
    assert_close(ours[theirs.columns], theirs)


@pytest.mark.parametrize("load", [savings, pima])
def test_other_data_agree_with_r(load):
    result, case = cancor.fit(*load()), f"cancor-{load.__name__}"
    assert_close(result.correlations[["correlation", "wilks"]], r_table(case, "correlations"))
    assert_close(result.tests, r_table(case, "tests"))
    for name in ("weights", "structure"):
        assert_close(result.tables()[name].iloc[:, 2:], r_table(case, name), signs=True)
    totals = result.redundancy().sum()[["first_redundancy", "second_redundancy"]]
    assert_close([*totals, result.curvature["p_value"]], r_fit(case)[1:])


def test_the_sequential_tests_are_those_of_statsmodels():
    x, y = pupils()
    x = x.iloc[:, 1:6]  # its degrees of freedom are right only for sets of one size
    theirs = CanCorr(y, x).corr_test().stats[["F Value", "Num DF", "Den DF", "Pr > F"]]
    result = cancor.fit(x, y)
    assert_close(result.correlations[["f", "df1", "df2", "p_value"]], theirs)
    assert result.significant == (theirs["Pr > F"] < 0.05).sum()


def test_only_the_variates_of_one_pair_correlate():
    x, y = pima()
    result = cancor.fit(x, y)
    r = np.diag(result.correlations["correlation"])
    assert_close(result.scores.cov(), np.block([[np.eye(3), r], [r, np.eye(3)]]))
    assert_close(result.transform(y.join(x)[:4]), result.scores[:4])
    assert_close(result.first.cross["U1"], x.corrwith(result.scores["V1"]))
    assert (result.first.structure.sum() > 0).all()


def test_cross_validation_equals_refitting():
    x, y = savings()
    result = cancor.fit(x, y)
    folds = pd.Series(np.random.default_rng(1).permutation(50) % FOLDS)
    folds.index = result.distances.sort_values().index
    held = []
    for _, rows in folds.groupby(folds):
        rest = cancor.fit(x.drop(rows.index), y.drop(rows.index))
        held.append(rest.transform(x.join(y).loc[rows.index]))
    u, v = np.split(pd.concat(held).to_numpy(), 2, axis=1)
    expected = (u * v).sum(axis=0) / np.sqrt((u**2).sum(axis=0) * (v**2).sum(axis=0))
    assert_close(result.correlations["validated"], expected)


def test_against_a_categorical_column_it_is_manova():
    data = datasets.skulls()
    x = data.drop(columns="epoch")
    assert_close(cancor.fit(x, data[["epoch"]]).tests, manova.fit(x, data["epoch"]).tests[:4])


@given(st.integers(0, 1000))
def test_row_order_units_and_the_order_of_the_sets_change_nothing(seed):
    rng = np.random.default_rng(seed)
    x, y = savings()
    moved = (x * 10.0 ** rng.integers(-4, 7, 2) + 1000).sample(frac=1, random_state=seed)
    before, after = cancor.fit(x, y), cancor.fit(y.loc[moved.index], moved)
    assert_close(after.correlations, before.correlations)
    assert_close(after.second.weights, before.first.weights, signs=True)


def test_noise_is_flagged_and_does_not_survive_validation():
    result = cancor.fit(*noise(60, 10, 10))
    firsts = pd.DataFrame(cancor.fit(*noise(60, 10, 10, s)).correlations.loc[1] for s in range(25))
    assert firsts["correlation"].mean() > 0.6 and abs(firsts["validated"].mean()) < 0.15
    assert {"few_rows", "shrinks"} <= set(codes(result))


def test_a_link_between_two_lone_columns_has_low_redundancy():
    x, y = noise(2000, 15, 15)
    result = cancor.fit(x, y.assign(x15=x["x0"] + y["x15"] / 3))
    assert result.correlations["correlation"].iloc[0] > 0.9 and codes(result) == ["low_redundancy"]


def test_two_equally_strong_links_are_flagged():
    x, y = noise(500, 2, 2)
    x = pd.DataFrame(np.linalg.qr(x.join(y) - x.join(y).mean())[0])  # exactly uncorrelated
    assert "nearly_tied" in codes(cancor.fit(x[[0, 1]], x[[2, 3]] + x[[0, 1]].to_numpy()))


def test_a_curve_and_a_single_column_are_flagged():
    x, y = noise(300, 2, 1)
    assert {"one_column", "curved"} <= set(codes(cancor.fit(x, y["x2"] + np.exp(x["x0"]).values)))


def test_the_fewest_rows_fit_without_validation():
    result = cancor.fit(*noise(6, 2, 2))
    assert result.correlations["correlation"].max() < 1 and "few_rows" in codes(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: (x[[]], y), "columns in both sets.*use pca"),
        (lambda x, y: (x, y.join(x["pop15"])), "Both sets hold 'pop15'"),
        (
            lambda x, y: (x, y.assign(both=x.sum(axis=1))),
            "'pop15' and 'pop75' equals one of 'both'",
        ),
        (lambda x, y: (x.assign(both=x.sum(axis=1)), y), "'both' is collinear within the first"),
        (lambda x, y: (x, y.assign(one=1)), "'one' is constant"),
        (lambda x, y: (x, y.assign(sr=y["sr"].shift())), "'sr' has missing"),
        (lambda x, y: (x[:6], y[:6]), "Too few rows"),
        (lambda x, y: (x, y[::-1]), "different orders"),
        (lambda x, y: noise(5, 1000, 1), "at most 1,000 columns"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(UserError, match=message):
        cancor.fit(*change(*savings()))


@pytest.mark.parametrize("clustered", [False, True])
def test_row_order_does_not_change_the_folds_of_a_balanced_design(clustered):
    cells = pd.DataFrame(np.indices((2,) * 4).reshape(4, -1).T.repeat(3, axis=0), dtype=float)
    x, y = cells[[0, 1]], pd.DataFrame({"u": cells[0] + cells[2], "v": cells[1] / 2 - cells[3]})
    clusters = pd.Series(x.index // 3)
    first, second = (
        cancor.fit(x[rows], y[rows], clustered_by=clusters[rows] if clustered else None)
        for rows in (slice(None), slice(None, None, -1))
    )
    assert_close(first.correlations["validated"], second.correlations["validated"])
