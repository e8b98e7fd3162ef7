import numpy as np
import pandas as pd
import pytest
from support import REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError
from manyvars.analyses._coefficients import curves, forest, sentences
from manyvars.analyses._coefficients.terms import Terms
from manyvars.documents import Figure
from manyvars.methods import regression

WHITESIDE, MAMMALS, BIRTHWT, SCHOOLS = (
    REFERENCE / f"data/glm-{name}.csv" for name in ("whiteside", "mammals", "birthwt", "apiclus1")
)


def report(data, **options):
    return manyvars.analyse("regression", data, **options)


def table(found, name):
    return found.tables[name].set_index(found.tables[name].columns[0])


def worded(x, y):
    model = regression.fit(pd.DataFrame(x), pd.Series(y))
    return Terms(model.design, model.sample.data, str), model.coefficients


def test_the_report_agrees_with_r():
    found, fit = report(ROOT / "data/boston.csv", response="medv"), r_fit("boston-all")
    assert_close(table(found, "coefficients"), r_table("boston-all", "coefficients"))
    assert_close(table(found, "fit")["value"][fit.index], fit)
    assert "accounted for 74.1% of the variance" in found.text
    assert "coefficients were robust (HC3" in found.text
    assert "evidence of a curved relation" in found.text
    assert "residuals were skewed" in found.text
    results = found.text.rpartition("Results")[2]
    assert all(f"unit of {name} (95% CI" in results for name in ("indus", "age", "lstat"))


def test_categories_are_named_as_in_r_and_rare_ones_flagged():
    found = report(REFERENCE / "data/cars93-price.csv", response="Price", categorical="Cylinders")
    theirs = r_table("cars93-price", "coefficients")
    assert_close(table(found, "coefficients").loc[theirs.index], theirs)
    assert "“Driver & Passenger” for AirBags" in found.text
    assert "rare categories" in found.text
    assert "AirBags = Driver only" in found.text


def test_an_interaction_with_a_chosen_reference_through_the_command(analyse):
    formulas = ["--formula", "Gas ~ Temp + Insul", "--formula", "Gas ~ Temp * Insul"]
    found = analyse("regression", WHITESIDE, *formulas, "--reference", "Insul=Before")
    slopes = r_table("glm-whiteside-slopes", "coefficients")
    theirs = slopes.loc[["InsulBefore:Temp", "InsulAfter:Temp"], ["estimate", "std_error"]]
    effects = found.table("simple_effects")
    assert_close(effects[theirs.columns][:2], theirs)
    before, after = (slopes.at[f"Insul{when}:Temp", "estimate"] for when in ("Before", "After"))
    gap = found.table("coefficients").at["InsulAfter", "estimate"]
    assert_close(effects["estimate"][2:], [gap + (after - before) * t for t in (1.4, 4.9, 8.5)])
    assert_close(found.table("coefficients").loc["Temp", theirs.columns], theirs.iloc[0])
    assert_close(
        found.table("comparison").iloc[0, :3], r_table("glm-whiteside", "comparison").loc[3]
    )
    assert "for each extra unit of Temp when Insul is “Before”" in found.word_text
    assert "The predicted mean of Gas" in found.word_text


def test_one_predictor_has_one_p_value_in_the_results():
    found = report(MAMMALS, response="brain", id="name")
    results = found.text.rpartition("Results")[2].partition("We kept")[0]
    assert results.count("p = 0.215") == 2
    assert "p < 0.001" not in results
    assert found.flags[0].code == "logarithms"


def test_logarithms_are_explained_and_predicted_in_the_datas_units():
    new = pd.DataFrame({"name": ["cat", "whale"], "body": [3.3, 140_000]})
    found = report(MAMMALS, formula="log(brain) ~ log(body)", id="name", predict=new)
    data = np.log(pd.read_csv(MAMMALS, index_col=0))
    line = np.polyfit(data["body"], data["brain"], 1)
    assert f"multiplied by {2 ** line[0]:.2f} for each doubling of body" in found.text
    for name, body, column in [
        ("predicted_values", found.tables["predicted_values"]["body"], "predicted"),
        ("new_predictions", new["body"], "original_predicted"),
    ]:
        assert_close(found.tables[name][column], np.exp(np.polyval(line, np.log(body))))
    assert "'whale'" in next(flag for flag in found.flags if flag.code == "new_rows_outside")


def test_numbers_that_may_be_codes_are_asked_about():
    flag = report(BIRTHWT, response="bwt", columns="age,lwt,race,smoke").flags[0]
    assert "−511 for 2 and −399 for 3" in flag
    assert (flag.option, flag.columns) == ("categorical", ("race",))


def test_a_weighted_clustered_report_agrees_with_r():
    options = {"weights": "pw", "clustered_by": "dnum"}
    found = report(SCHOOLS, formula="api00 ~ ell + meals + stype", **options)
    theirs = r_table("glm-apiclus1", "coefficients")
    assert_close(table(found, "coefficients")[theirs.columns], theirs)
    assert "t on 14 degrees of freedom" in found.text
    assert "classical" not in found.text
    assert "few_clusters" in [flag.code for flag in found.flags]


def test_the_imputed_result_stands_beside_the_complete_rows():
    formula = "log(Ozone) ~ Solar.R + Wind + Temp"
    found = report(ROOT / "data/airquality.csv", formula=formula, impute=True, imputations=20)
    complete = report(ROOT / "data/airquality.csv", formula=formula)
    assert_close(table(found, "complete_case_coefficients"), table(complete, "coefficients"))
    assert "Only 111 of the 153 rows" in found.text
    assert "No conclusion moved" in found.text
    assert found.tables["predictions"]["observed"].isna().sum() == 37


@pytest.mark.parametrize(
    "formula",
    [
        "bwt ~ . - low",
        "~ poly(age, 2) * factor(smoke)",
        "sqrt(bwt) ~ factor(race) * smoke * scale(lwt)",
        "I(bwt / lwt) ~ age + I(age * smoke)",
        "I(1 / bwt) ~ log(lwt) * I(age > 25)",
        "bwt ~ factor(race) - 1",
        "bwt ~ 0 + lwt",
    ],
)
def test_every_kind_of_formula_has_a_whole_report(formula):
    found = report(BIRTHWT, formula=formula, response="bwt", predict=pd.read_csv(BIRTHWT))
    assert_close(found.tables["new_predictions"]["predicted"], found.model.rows["fitted"])
    assert "nan" not in found.text.split()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "Gas ~ Temp", "response": "Insul"}, "contradicts the formula"),
        ({"formula": "Gas ~ Temp", "columns": "Temp,Insul"}, "columns has 'Insul'"),
        ({"formula": "Gas ~ temp"}, "Did you mean 'Temp'"),
        ({"formula": "Gas ~ Temp", "reference": "Insul=After"}, "not among the columns"),
        ({"formula": "Gas ~ Temp + (1 | Insul)"}, "'mixed'"),
        ({"formula": "~ Temp"}, "response on the left"),
    ],
)
def test_options_combine_or_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        report(WHITESIDE, **options)


def test_a_category_is_quoted_against_its_reference_level():
    terms, coefficients = worded({"diet": ["old", "old", "new", "new"]}, [4, 6, 1, 3])
    sentence = sentences.findings(terms, coefficients, "It was")
    assert sentence.startswith("It was 3.00 for diet “old” compared with “new” (95% CI −3.08 to")
    assert "No slope has" in sentences.verdict(terms, coefficients, "zero", "classical")


def test_a_column_of_zeros_and_ones_is_read_as_two_groups():
    terms = worded({"smoke": [0, 0, 1, 1]}, [4, 6, 1, 3])[0]
    assert terms.step("smoke") == (1, "for smoke 1 compared with 0")
    assert "standard deviation" not in forest.caption(terms, "Slopes")


def test_readable_labels_stay_distinct():
    terms = worded({"sex": list("FFFMMM"), "sex = M": [1, 5, 2, 8, 3, 4]}, [4, 6, 1, 3, 9, 2])[0]
    assert list(terms.labels.values()) == ["(Intercept)", "sex = M'", "sex = M"]


@pytest.mark.parametrize(
    ("file", "formula", "term", "column", "value"),
    [
        ("orthodont.csv", "distance ~ age + Sex", "SexMale", "std_error", "0.764"),
        ("weight_on.sav", "y ~ x", "x", "estimate", "2.47"),
    ],
)
def test_clusters_and_weights_in_the_file_are_used(file, formula, term, column, value):
    found = report(ROOT / "tests/reading/cases" / file, formula=formula)
    assert f"{table(found, 'coefficients').loc[term, column]:.3g}" == value


def test_the_option_log_reads_as_the_logarithm_in_a_formula_does():
    new = pd.read_csv(MAMMALS).head()
    by_option = report(MAMMALS, response="brain", id="name", log=["brain", "body"], predict=new)
    by_formula = report(MAMMALS, formula="log(brain) ~ log(body)", id="name", predict=new)
    pd.testing.assert_frame_equal(*(r.tables["new_predictions"] for r in (by_option, by_formula)))
    for found in by_option, by_formula:  # R's slope is 0.7517, and 2 ** 0.7517 is 1.68
        assert "mean of brain was multiplied by 1.68 for each doubling of body" in found.text


def test_a_logged_response_is_not_advised_to_be_logged():
    random = np.random.default_rng(1)
    x = random.normal(size=300)
    rows = pd.DataFrame({"x": x, "y": np.exp(np.exp(x / 2 + random.normal(size=300) / 2))})
    assert "logarithms" in [flag.code for flag in report(rows, response="y").flags]
    assert "logarithms" not in [flag.code for flag in report(rows, response="y", log="y").flags]


def test_a_collinear_column_is_refused_with_a_formula_that_works():
    data = pd.read_csv(BIRTHWT)[["bwt", "age", "race"]]
    data = data.assign(race=data["race"].map(" wbo".__getitem__), white=data["race"] == 1)
    with pytest.raises(UserError, match=r'formula = "bwt ~ \. - white"'):
        report(data, response="bwt")
    assert report(data, formula="bwt ~ . - white").model.inputs == ["age", "race"]


def test_chosen_columns_outside_the_formula_inform_the_imputation():
    random = np.random.default_rng(1)
    x, noise, error = random.normal(size=(3, 1000))
    data = pd.DataFrame({"x": x, "y": x + noise, "proxy": x + noise + error / 10})
    data["y"] = data["y"].mask((data["proxy"] > 0) & (random.random(1000) < 0.8))
    options = {"formula": "y ~ x", "impute": True, "imputations": 5}
    alone, helped = report(data, **options), report(data, columns=["proxy"], **options)
    assert table(alone, "coefficients").loc["(Intercept)", "conf_high"] < -0.1
    assert abs(table(helped, "coefficients").loc["(Intercept)", "estimate"] - noise.mean()) < 0.03
    assert "with proxy as auxiliary information" in helped.text
    assert "auxiliary" not in alone.text


def dots(monkeypatch, found):
    """The data that the report's figure of predicted values draws, as rows of (x, y)."""
    panels = []
    monkeypatch.setattr(curves, "predicted_values", lambda drawn, *_, **__: panels.extend(drawn))
    next(b for b in found.body if isinstance(b, Figure) and b.name == "predicted-values").draw()
    return np.vstack([curve.dots for panel in panels for curve in panel.curves.values()])


def test_the_dots_are_in_the_units_of_the_curve(monkeypatch):
    data = pd.read_csv(BIRTHWT)
    for left, heights in [("I(bwt / lwt)", data["bwt"] / data["lwt"]), ("log(bwt)", data["bwt"])]:
        found = report(data, formula=f"{left} ~ log(age)")
        assert_close(dots(monkeypatch, found), np.c_[data["age"], heights])


def test_the_dots_are_never_imputed_and_are_mentioned_only_if_drawn(monkeypatch):
    data = pd.read_csv(ROOT / "data/airquality.csv")[["Wind", "Ozone", "Temp"]]
    found = report(data, formula="Ozone ~ poly(Wind, 2)", impute=True, imputations=2)
    assert_close(dots(monkeypatch, found), data[["Wind", "Ozone"]].dropna().to_numpy())
    assert "The dots are the complete rows" in found.text
    assert "The dots" not in report(data, formula="Ozone ~ Wind * Temp").text


def test_row_order_does_not_decide_which_of_two_equal_groups_is_held():
    data = pd.read_csv(BIRTHWT)[:100].assign(arm=[0, 1] * 50)
    down, up = (report(rows, formula="bwt ~ log(lwt) + arm") for rows in (data, data[::-1]))
    assert_close(down.tables["predicted_values"], up.tables["predicted_values"])


def test_an_auxiliary_column_may_differ_from_a_predictor_by_case_alone():
    data = pd.read_csv(ROOT / "data/airquality.csv").rename(columns={"Temp": "wind"})
    found = report(data, formula="Ozone ~ Wind", columns="wind", impute=True, imputations=2)
    assert found.model.sample.auxiliary == ["wind"]


@pytest.mark.parametrize("left", ["I(1 / change)", "I(change^2)"])
def test_a_response_that_loses_its_sign_is_not_put_back_in_its_own_units(left):
    data = pd.read_csv(BIRTHWT).assign(change=lambda rows: rows["bwt"] - 3000.5)
    found = report(data, formula=f"{left} ~ age", predict=data.head())
    assert found.tables["new_predictions"].filter(like="original_").empty
    assert "own units" not in found.text
