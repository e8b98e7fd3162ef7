"""Formulas, surveys, imputation and new rows, in linear and logistic regression."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.diagnostic import het_breuschpagan
from support import CLOSED_FORM, ITERATED, REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import logistic, regression
from manyvars.methods._glm import flags, folds
from manyvars.methods._glm.fits import fit_each
from manyvars.methods.regression.squares import solve

TOLERANCE = {regression: CLOSED_FORM, logistic: ITERATED}
SCHOOLS = "~ ell + meals + stype"
LOG_PIMA = "diabetes ~ glucose + log(insulin) + age"
NESTED = {
    "whiteside": (regression, ["Gas ~ Temp", "Gas ~ Temp + Insul", "Gas ~ Temp * Insul"]),
    "whiteside-slopes": (regression, ["Gas ~ Insul - 1", "Gas ~ Insul / Temp - 1"]),
    "mammals": (regression, [f"log(brain) ~ {x}" for x in (1, "log(body)", "poly(log(body), 3)")]),
    "birthwt": (logistic, ["low ~ factor(race)", "low ~ factor(race) + smoke * scale(lwt)"]),
    "pima": (logistic, ["diabetes ~ glucose", LOG_PIMA, f"{LOG_PIMA} + I(age^2)"]),
}
SURVEYS = {
    "apiclus1": (regression, f"api00 {SCHOOLS}", "pw", "dnum"),
    "apistrat": (regression, f"api00 {SCHOOLS}", "pw", None),
    "orthodont": (regression, "distance ~ age + Sex", None, "Subject"),
    "apistrat-logistic": (logistic, f"sch.wide {SCHOOLS}", "pw", "dnum"),
    "bacteria": (logistic, "y ~ trt + week", None, "ID"),
}


def data(case):
    return pd.read_csv(
        REFERENCE / "data" / f"glm-{case.partition('-')[0]}.csv",
        keep_default_na=False,
        na_values=[""],
    )


def nested(case):
    rows = data(case).dropna(subset=["glucose", "insulin"] if case == "pima" else [])
    return NESTED[case][0].fit(rows, formula=NESTED[case][1]), rows


@pytest.mark.parametrize("case", NESTED)
def test_nested_formulas_and_new_rows_are_rs(case):
    model, rows = nested(case)
    for name in ("coefficients", "comparison"):
        theirs = r_table(f"glm-{case}", name)
        ours = model.tables()[name].set_index(theirs.index.name)
        assert list(ours.index) == list(theirs.index)
        assert_close(ours[theirs.columns], theirs, TOLERANCE[NESTED[case][0]])
    assert_close(model.statistics[["n", "aic"]], r_fit(f"glm-{case}"))
    theirs = r_table(f"glm-{case}", "new")
    assert_close(
        pickle.loads(pickle.dumps(model)).predictions(rows.head(6))[theirs.columns], theirs
    )


@pytest.mark.parametrize("case", ["whiteside", "mammals"])
def test_standardised_slopes_and_changes_in_r_squared_are_rs(case):
    model = nested(case)[0]
    assert_close(model.standardised["estimate"], r_table(f"glm-{case}", "standardised")["beta"])
    change = r_table(f"glm-{case}", "models")["r_squared"].diff()
    assert_close(model.comparison["r_squared_change"], change)


def test_predictions_of_a_logarithm_are_also_given_in_the_datas_units():
    model, rows = nested("mammals")
    ours = model.predictions(rows.head(6)).filter(like="original_")
    assert_close(ours, np.exp(r_table("glm-mammals", "new")))


@pytest.mark.parametrize("case", ["birthwt", "pima"])
def test_crude_ratios_the_auc_interval_and_nagelkerke_are_rs(case):
    model = nested(case)[0]
    crude, measures = r_table(f"glm-{case}", "crude"), r_table(f"glm-{case}", "measures")["value"]
    assert_close(model.crude.loc[crude.index], crude, ITERATED)
    assert_close(model.statistics[measures.index], measures)


@pytest.mark.parametrize(
    ("case", "method", "formula"),
    [("pima", logistic, "diabetes ~ ."), ("birthwt", regression, "bwt ~ age + lwt + factor(race)")],
)
def test_added_squares_and_interactions_are_tested_as_by_add1(case, method, formula):
    tried = method.fit(data(case).dropna(), formula=formula).additions
    ours = tried["p_value"].set_axis(map(flags.added_term, tried["kind"], tried["variables"]))
    theirs = r_table(f"glm-{case}-added", "added")["p_value"]
    assert_close(ours[theirs.index], theirs, TOLERANCE[method])


@pytest.mark.parametrize("case", SURVEYS)
def test_survey_errors_are_svyglms_with_t_on_the_clusters(case):
    method, formula, weights, clusters = SURVEYS[case]
    rows = data(case)
    ours = method.fit(rows, formula=formula, weights=weights, clustered_by=clusters).coefficients
    theirs = r_table(f"glm-{case}", "coefficients")
    assert_close(ours.loc[theirs.index, theirs.columns], theirs)
    df = (rows[clusters].nunique() if clusters else len(rows)) - 1
    assert_close(ours["conf_high"], ours["estimate"] + stats.t.ppf(0.975, df) * ours["std_error"])


def test_weighted_descriptives_and_wald_tests_are_the_survey_packages():
    formulas = ["api00 ~ ell", f"api00 {SCHOOLS}"]
    model = regression.fit(data("apistrat"), formula=formulas, weights="pw", clustered_by="dnum")
    theirs = r_fit("glm-apistrat-weighted")
    df = theirs["clusters"] - 1
    assert_close(model.comparison["statistic"][2], theirs["wald"] / 3 * (df - 2) / df)
    assert_close(model.descriptives().loc[0, ["mean", "sd"]], theirs[["mean", "sd"]])
    assert_close(model.correlations().iloc[0, 1], theirs["correlation"])
    assert_close(model.statistics["r_squared"], theirs["r_squared"])


def test_whole_weights_give_the_fit_of_repeated_rows():
    rows = data("birthwt").assign(w=np.arange(189) % 3 + 1)
    weighted = logistic.fit(rows, formula="low ~ lwt + smoke", weights="w")
    repeated = logistic.fit(rows.loc[rows.index.repeat(rows["w"])], formula="low ~ lwt + smoke")
    same = ["auc", "training_error", "majority_error", "nagelkerke_r_squared"]
    assert_close(weighted.statistics[same], repeated.statistics[same])


def test_validation_leaves_clusters_out_whole():
    rows = data("orthodont")
    model = regression.fit(rows, formula="distance ~ age + Sex", clustered_by="Subject")
    fit = fit_each(model.sample, model.design, solve)[0]
    fold = pd.Series(folds.assign(fit, 10, np.random.default_rng(1)))
    assert (fold.groupby(rows["Subject"]).nunique() == 1).all()
    errors = [
        rows["distance"][fold == k]
        - regression.fit(rows[fold != k], formula="distance ~ age + Sex").predict(rows[fold == k])
        for k in range(10)
    ]
    assert_close(model.statistics["cv_rmse"], np.sqrt(np.mean(pd.concat(errors) ** 2)))


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(-6, 6))
def test_row_order_cluster_names_and_the_weights_unit_change_nothing(seed, power):
    rows = data("apistrat")
    moved = rows.assign(pw=rows["pw"] * 10.0**power, dnum=[f"d{-k}" for k in rows["dnum"]])
    before, after = (
        logistic.fit(one, formula=f"sch.wide {SCHOOLS}", weights="pw", clustered_by="dnum")
        for one in (rows, moved.sample(frac=1, random_state=seed))
    )
    assert_close(after.coefficients, before.coefficients)
    assert_close(after.statistics, before.statistics)


@pytest.mark.parametrize(
    ("case", "method", "formula"),
    [
        ("airquality-imputed", regression, "log(Ozone) ~ Solar.R + Wind + Temp"),
        ("glm-students-imputed", regression, "Height ~ ."),
        ("glm-pima-imputed", logistic, "diabetes ~ ."),
    ],
)
def test_imputed_fits_agree_with_mice(case, method, formula):
    rows = datasets.airquality() if case.startswith("air") else data(case[4:])
    model, theirs = method.fit(rows, formula=formula, impute=True), r_table(case, "coefficients")
    ours = model.coefficients.loc[theirs.index]
    assert ((ours["estimate"] - theirs["estimate"]).abs() < theirs["std_error"] / 4).all()
    assert ((ours["std_error"] / theirs["std_error"] - 1).abs() < 0.15).all()
    assert model.statistics["n"] == len(rows)
    complete = method.fit(rows.dropna(subset=list(model.sample.data)), formula=formula)
    assert_close(model.complete_case.coefficients, complete.coefficients)


def test_imputation_keeps_an_interaction():
    random = np.random.default_rng(1)
    rows = pd.DataFrame({"x": random.normal(size=3000), "g": random.choice(["a", "b"], 3000)})
    rows["y"] = np.where(rows["g"] == "a", 1, -1) * rows["x"] + random.normal(size=3000)
    rows.loc[:899, "x"], rows.loc[900:1499, "y"] = np.nan, np.nan
    found = regression.fit(rows, formula="y ~ x * g", impute=True, imputations=10).coefficients
    assert found.loc["x:gb", "conf_low"] < -2 < found.loc["x:gb", "conf_high"]


def test_an_imputed_model_predicts_incomplete_rows_with_wider_intervals():
    rows = datasets.airquality()
    model = regression.fit(rows, formula="Ozone ~ Solar.R + Temp", impute=True, imputations=5)
    new = pd.DataFrame({"Solar.R": [200, 200, np.nan], "Temp": [80, np.nan, np.nan]})
    found = model.predictions(new)
    assert_close(found["predicted"][0], model.coefficients["estimate"] @ [1, 200, 80])
    widths = found["conf_high"] - found["conf_low"]
    assert widths[1] > 3 * widths[0]
    assert found.iloc[2].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": ["api00 ~ ell", "api00 ~ meals"]}, "not nested"),
        ({"formula": ["api00 ~ ell", "api00 ~ sqrt(ell) + meals"]}, "not nested"),
        ({"formula": ["api00 ~ ell", "log(api00) ~ ell + meals"]}, "different responses"),
        ({"formula": ["api00 ~ ell", "api00 ~ scale(ell)"]}, "the same model"),
        ({"formula": "api00 ~ 1"}, "at least one predictor"),
        ({"formula": "~ ell"}, "Give the response"),
        ({"weights": "ell"}, "must be above zero"),
        ({"weights": "size"}, "not a column"),
        ({"clustered_by": "sch.wide"}, "fewer than 3 clusters"),
        ({"imputations": 5}, "no effect without impute"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(UserError, match=message):
        regression.fit(data("apiclus1"), **{"formula": "api00 ~ meals"} | options)


@pytest.mark.parametrize(
    ("response", "method"), [("stype", "'discriminant'"), ("api00", "'regression'.*Poisson")]
)
def test_a_response_that_is_not_binary_is_sent_to_its_own_method(response, method):
    with pytest.raises(UserError, match=method):
        logistic.fit(data("apiclus1"), formula=f"{response} ~ meals")


def test_an_event_must_be_one_of_the_two_values():
    with pytest.raises(UserError, match=r"'Maybe' is not a value of 'sch\.wide'"):
        logistic.fit(data("apiclus1"), formula="sch.wide ~ meals", event="Maybe")


@pytest.mark.parametrize(
    ("case", "method", "formula", "code", "words", "cure"),
    [
        ("mammals", regression, "brain ~ body", "logarithms", "", "log(brain) ~ log(body)"),
        ("whiteside", regression, "Gas ~ Insul + Temp", "interaction", "0.00073", "+ Insul:Temp"),
        ("pima", logistic, "diabetes ~ .", "curved", "p = 0.0014", "diabetes ~ . + I(age^2)"),
    ],
)
def test_advice_is_a_formula_that_mends_the_fault(case, method, formula, code, words, cure):
    rows = data(case).dropna()
    flag = next(flag for flag in method.fit(rows, formula=formula).flags if flag.code == code)
    assert words in flag
    assert flag.settings[0].value.endswith(cure)
    assert code not in [f.code for f in method.fit(rows, formula=flag.settings[0].value).flags]


def test_no_logarithm_is_advised_for_negative_values_nor_few_rows_blamed_when_there_are_many():
    random = np.random.default_rng(0)
    x = pd.DataFrame({"a": random.normal(size=2236)})
    found = " ".join(regression.fit(x, np.exp(x["a"] + random.normal(size=2236)) - 1).flags)
    assert "skewed" in found
    assert "ogarithm" not in found
    assert "only" not in found


@pytest.mark.parametrize(
    ("values", "suits"), [([0, 0, 0, 1, 1, 2, 9, 14], "Poisson"), ([1, 2, 3, 4] * 2, "ordinal")]
)
def test_counts_and_grades_are_told_their_method(values, suits):
    x = pd.DataFrame({"a": np.random.default_rng(0).normal(size=80)})
    assert suits in regression.fit(x, pd.Series(values * 10)).flags[0]


def test_a_category_within_one_cluster_is_flagged_and_suggests_no_interaction():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(60, 2)), columns=["x", "y"]).assign(c=list("abc") * 20)
    model = regression.fit(rows, formula="y ~ x + c", clustered_by=rows["c"])
    assert [flag.code for flag in model.flags] == ["few_clusters", "confined_levels"]


@pytest.mark.parametrize("formula", ["visit ~ age", "score ~ factor(person)"])
def test_a_model_that_fits_every_clusters_mean_is_refused(formula):
    rows = pd.DataFrame({"person": np.repeat(range(12), 4), "visit": [1, 2, 3, 4] * 12})
    rows = rows.assign(age=rows["person"] ** 2, score=np.random.default_rng(0).normal(size=48))
    with pytest.raises(UserError, match="mean of every cluster"):
        regression.fit(rows, formula=formula, clustered_by=rows["person"])


def test_an_uneven_spread_does_not_pass_for_a_curve():
    """The classical F test of the square rejects in most of these straight-line samples."""
    random, alarms = np.random.default_rng(1), 0
    for _ in range(20):
        x = random.lognormal(size=300)
        model = regression.fit(pd.DataFrame({"x": x}), pd.Series(x + x * random.normal(size=300)))
        alarms += model.columns["curved"].item()
    assert alarms <= 3


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"clustered_by": "g"}])
def test_a_curve_that_makes_the_spread_uneven_is_still_found(options):
    random = np.random.default_rng(1)
    for x in random.lognormal(sigma=0.7, size=(5, 120)):
        rows = pd.DataFrame({"x": x, "y": x**2 + random.normal(size=120), "g": np.arange(120) // 3})
        model = regression.fit(rows.assign(w=rows["g"] % 3 + 1), formula="y ~ x", **options)
        assert model.columns["curved"].item()


def test_imputed_responses_have_no_residuals():
    rows = datasets.airquality()
    model = regression.fit(rows, formula="Ozone ~ Wind + Temp", impute=True, imputations=3)
    assert model.rows["cooks"].isna().equals(rows["Ozone"].isna())
    assert "leverage_one" not in [flag.code for flag in model.flags]
    seen = rows["Ozone"].notna()
    x = rows.loc[seen, ["Wind", "Temp"]].assign(constant=1)
    theirs = het_breuschpagan(model.rows["residuals"][seen], x)[1]
    assert_close(model.statistics["breusch_pagan_p"], theirs)


@pytest.mark.parametrize("method", [regression, logistic])
def test_imputed_responses_do_not_hide_a_curve(method):
    """With only the response missing, the tests are those of the complete rows."""
    rows = datasets.airquality()[["Ozone", "Wind", "Temp"]]
    if method is logistic:
        rows["Ozone"] = (rows["Ozone"] > 30).astype(float).where(rows["Ozone"].notna())
    imputed = method.fit(rows, formula="Ozone ~ Wind + Temp", impute=True, imputations=3)
    complete = method.fit(rows.dropna(), formula="Ozone ~ Wind + Temp")
    assert len(imputed.additions) == 3
    assert_close(imputed.additions["p_value"], complete.additions["p_value"], TOLERANCE[method])


def test_new_rows_get_robust_limits_where_the_spread_is_uneven():
    random = np.random.default_rng(1)
    x = random.uniform(1, 10, 200)
    rows = pd.DataFrame({"x": x, "y": np.exp(x / 4 + x**2 / 50 * random.normal(size=200))})
    model = regression.fit(rows, formula="log(y) ~ x")
    theirs = ols("np.log(y) ~ x", rows).fit(cov_type="HC3", use_t=True).get_prediction(rows.head())
    found, robust = model.predictions(rows.head()), ["robust_conf_low", "robust_conf_high"]
    assert_close(found[robust], theirs.conf_int())
    assert_close(found[list(model.shown_predictions)[1:3]], np.exp(theirs.conf_int()))
