import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from support import REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import classes, discriminant
from manyvars.methods.scaling import standardise

PRIORS = [0.1, 0.2, 0.3, 0.4]


def outside(name):
    """A data set from R, whose last column is the response."""
    data = pd.read_csv(REFERENCE / "data" / f"classify-{name}.csv").dropna()
    return data.iloc[:, :-1], data.iloc[:, -1]


def iris():
    data = datasets.iris()
    return data.drop(columns="Species"), data["Species"]


def boston():
    data = datasets.boston()
    return data.drop(columns="crim"), pd.qcut(data["crim"], 4, labels=False)


def food():
    data = datasets.inspections()
    return data[["violation_count"]], data["results"]


def cushings(name):
    return r_table("classify-cushings", name).reset_index()


def assert_like_r(x, y, case):
    tables = discriminant.fit(x, y).tables()
    ours, theirs = tables["scaling"].set_index("variable"), r_table(case, "scaling")
    assert list(ours.index) == list(theirs.index) and list(ours) == list(theirs)
    assert_close(ours, theirs, signs=True)
    assert_close(tables["fit"].set_index("statistic")["value"][r_fit(case).index], r_fit(case))


@pytest.mark.parametrize(("load", "case"), [(boston, "boston-lda"), (food, "food")])
def test_the_books_data_agree_with_r(load, case):
    assert_like_r(*load(), case)


@pytest.mark.parametrize("name", ["glass", "cushings", "pima", "biopsy"])
def test_other_data_agree_with_r(name):
    assert_like_r(*outside(name), f"classify-{name}")


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_posteriors_agree_with_mass(method):
    x, y = outside("cushings")
    fit = getattr(discriminant, method)
    assert_close(fit(x, y).posterior(x[x.columns[::-1]]), cushings(method))
    left_out = discriminant.leave_one_out(fit(x, y, PRIORS), x, y)
    assert_close(left_out, cushings(f"{method}_left_out"))


def test_scores_and_wilks_lambda_agree_with_r():
    result = discriminant.fit(*outside("cushings"), priors=PRIORS)
    assert_close(result.scores, cushings("scores"), signs=True)
    assert_close(result.functions.at["LD1", "wilks_lambda"], cushings("wilks").iat[0, 0])


def test_structure_and_box_m_follow_their_definitions():
    x, y = iris()
    result = discriminant.fit(x, y)
    both = x.join(result.scores)
    within = (both - both.groupby(y).transform("mean")).corr()
    assert_close(result.structure, within.loc[x.columns, ["LD1", "LD2"]])
    own = [np.cov(rows.T) for _, rows in x.groupby(y)]
    m = 49 * sum(np.log(np.linalg.det(np.mean(own, axis=0)) / np.linalg.det(s)) for s in own)
    assert_close(result.box_m[["chi_square", "df"]], [m * (1 - (3 / 49 - 1 / 147) * 43 / 60), 20])
    assert_close(result.means, x.groupby(y).mean())


@pytest.mark.parametrize("fit", [discriminant.lda, discriminant.qda])
def test_leave_one_out_equals_refitting_with_the_priors_of_all_rows(fit):
    x, y = outside("cushings")
    model = fit(x, y)
    refits = [fit(x.drop(i), y.drop(i), model.priors).posterior(x.loc[[i]]) for i in x.index]
    assert_close(discriminant.leave_one_out(model, x, y), pd.concat(refits))


@pytest.mark.parametrize("solver", ["svd", "eigen"])
def test_rescaled_library_coefficients_are_those_of_mass(solver):
    x, y = outside("cushings")
    z = standardise(x)
    ours = discriminant.coefficients(LinearDiscriminantAnalysis(solver).fit(z, y), z, y)
    assert_close(ours, r_table("classify-cushings", "scaling"), signs=True)
    assert_close(ours, discriminant.fit(x, y).scaling)


def test_sample_covariance_makes_the_librarys_qda_that_of_mass():
    x, y = outside("cushings")
    estimator = discriminant.SampleCovariance()
    library = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=estimator)
    assert_close(library.fit(x, y).predict_proba(x), cushings("qda"))


@given(st.integers(0, 1000))
def test_row_order_units_and_names_change_nothing(seed):
    rng = np.random.default_rng(seed)
    x, y = outside("cushings")
    moved = (x * 10.0 ** rng.integers(-4, 7, 2) + 1000).sample(frac=1, random_state=seed)
    names = dict(zip("abcu", rng.permutation(["<b>x</b>", "=1+1", "$a$", "Ж"]), strict=True))
    before, after = discriminant.fit(x, y), discriminant.fit(moved, y.map(names)[moved.index])
    assert_close(after.scaling, before.scaling)
    assert_close(after.summary(), before.summary())


def test_lda_is_reported_when_qda_alone_fails():
    result = discriminant.fit(*boston())
    assert list(result.summary().index) == ["LDA", "Largest class"]
    assert "'zn'" in result.flags[0] and "only LDA" in result.flags[0]


def test_a_class_of_one_row_is_flagged_and_that_row_is_an_error():
    x, y = iris()
    result = discriminant.fit(x, y.mask(y.index == 0, "alone"))
    assert result.posteriors["LDA"].at[0, "alone"] == 0
    assert_close(result.posteriors["LDA"].sum(axis=1), np.ones(150))
    assert "'alone' (1)" in result.flags[0]


def test_a_far_row_is_named_and_still_classified():
    x, y = iris()
    x.iloc[7, 0] = 999
    result = discriminant.fit(x, y)
    assert any("farthest: '7'" in flag for flag in result.flags)
    assert all(posterior.notna().all(axis=None) for posterior in result.posteriors.values())


def test_a_class_that_is_never_predicted_is_flagged_and_keeps_its_column():
    rng = np.random.default_rng(0)
    y = pd.Series(np.arange(400) < 20)
    result = discriminant.fit(pd.DataFrame({"x": rng.normal(size=400)}), y)
    assert result.confusions["LDA"].to_numpy().tolist() == [[380, 0], [20, 0]]
    assert any("LDA never predicts 'True'" in flag for flag in result.flags)
    assert any("no better" in flag for flag in result.flags)


def test_qda_is_preferred_only_when_it_is_clearly_better():
    y = np.arange(400) % 2
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 2)) * (1 + 3 * y[:, None]))
    assert discriminant.fit(x, y).better == "QDA"
    slightly = discriminant.fit(*outside("cushings"))
    assert slightly.summary()["error"].idxmin() == "QDA" and slightly.better == "LDA"


def test_well_behaved_data_raise_no_flag():
    assert discriminant.fit(*iris()).flags == []


def test_a_categorical_predictor_is_dummy_coded():
    x, y = iris()
    odd = x.index % 2 == 1
    text = discriminant.fit(x.assign(side=np.where(odd, "Right", "left")), y)
    assert text.scaling.index[-1] == "side = Right"
    assert_close(text.scaling, discriminant.fit(x.assign(side=odd), y).scaling)
    assert "two values" in text.flags[0]


def test_rows_and_classes_keep_their_names_and_order():
    x, y = iris()
    x = x.set_axis([f"flower {i}" for i in x.index]).rename(columns={"Sepal.Width": "class"})
    order = ["virginica", "unused", "setosa", "versicolor"]
    tables = discriminant.fit(x, pd.Categorical(y, order)).tables()
    assert tables["classes"]["class"].tolist() == ["virginica", "setosa", "versicolor"]
    assert tables["predictions"].iloc[0, :3].tolist() == ["flower 0", "setosa", "setosa"]
    assert tables["scores"]["id"].tolist() == list(x.index)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: (x.assign(one=1), y), "'one' is constant"),
        (lambda x, y: (x.assign(total=x.sum(axis=1)), y), "'total' is collinear"),
        (lambda x, y: (x.assign(code=y.factorize()[0] / 10), y), "'code' is constant within"),
        (
            lambda x, y: (x.assign(near=x.iloc[:, 0] + y.factorize()[0]), y),
            "'near' is collinear within every class",
        ),
        (lambda x, y: (x[:50], y[:50]), "'Species' needs at least two classes"),
        (lambda x, y: (x.iloc[:, 1:], x.iloc[:, 0]), "'Sepal.Length' has 35 different values"),
        (lambda x, y: (x[::25], y[::25]), "Too few rows"),
        (lambda x, y: (x, y.mask(y.index == 3)), "'Species' has missing values"),
        (lambda x, y: (x[[]], y), "at least one predictor"),
        (lambda x, y: (x.assign(name=x.index.map(str)), y), "'name' has 150 categories"),
        (lambda x, y: (pd.DataFrame({"x": [1, 2] * 75}), y), "identical means"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(UserError, match=message):
        discriminant.fit(*change(*iris()))


@pytest.mark.parametrize(
    "priors",
    [
        [0.5, 0.5],
        {"setosa": 1},
        "uniform",
        {"setosa": 0.5, "versicolor": 0.3, "virginica": 0.2, "other": 0.1},
    ],
)
def test_impossible_priors_are_refused(priors):
    with pytest.raises(UserError, match="priors must be"):
        discriminant.fit(*iris(), priors=priors)


def test_qda_is_refused_if_it_is_asked_for_and_cannot_be_fitted():
    with pytest.raises(UserError, match="'Tabl' has too few rows"):
        discriminant.fit(*outside("glass"), rule="qda")


def test_new_rows_are_scored_about_the_first_rows_centre():
    x, y = outside("cushings")
    scores = discriminant.fit(x, y, priors=PRIORS).transform(x[:5])
    assert_close(scores, cushings("scores")[:5], signs=True)


@pytest.mark.parametrize("name", ["glass", "pima"])
def test_coefficients_standardised_within_classes_agree_with_r(name):
    ours = discriminant.fit(*outside(name)).standardised
    assert_close(ours, r_table(f"classify-{name}", "standardised"), signs=True)


def test_new_rows_are_coded_as_the_first_were():
    x, y = iris()
    x = x.assign(side=np.where(x.index % 2, "right", "left"))
    result = discriminant.fit(x, y)
    assert_close(result.transform(x[1::2]), result.scores[1::2])
    with pytest.raises(UserError, match="'middle'"):
        result.predict(x.assign(side="middle"))


def test_nearly_collinear_columns_lose_no_accuracy():
    x, y = iris()
    mixed = x.assign(**{"Petal.Width": x["Sepal.Length"] + 1e-5 * x["Petal.Width"]})
    assert_close(discriminant.lda(mixed, y).posterior(mixed), discriminant.lda(x, y).posterior(x))


def test_rates_of_a_confusion_table():
    table = classes.confusion(list("aaabbc"), list("aabbab"))
    assert table.to_numpy().tolist() == [[2, 1, 0], [1, 1, 0], [0, 1, 0]]
    assert_close(classes.rates(table), [[3, 2 / 3, 2 / 3], [2, 1 / 2, 1 / 3], [1, 0, np.nan]])


def test_a_rule_is_judged_by_its_own_priors():
    rng = np.random.default_rng(0)
    rare = np.arange(2000) < 200
    x = pd.DataFrame({"x": rng.normal(size=len(rare)) + 0.9 * rare})
    usual, equal = (discriminant.fit(x, rare, priors=p).flags for p in (None, "equal"))
    assert [flag.code for flag in usual] == ["class_never_found", "no_better_than_guess"]
    assert "finds under 10% of the rows of 'True'" in usual[0] and usual[0].option == "priors"
    assert not equal  # its error is higher, but it finds two thirds of each class
