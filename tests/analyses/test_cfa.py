import re

import numpy as np
import pandas as pd
import pytest
from support import ITERATED, REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError

DEMOCRACY = pd.read_csv(REFERENCE / "data/factors-democracy.csv")
THREE = ["industry=x1:x3", "early=y1:y4", "late=y5:y8"]


def test_the_report_agrees_with_lavaan(analyse):
    scales = [
        "spatial=t01_visperc,t02_cubes,t04_lozenges",
        "verbal=t06_paracomp,t07_sentcomp,t09_wordmean",
        "speed=t10_addition,t12_countdot,t13_sccaps",
    ]
    words = [word for scale in scales for word in ("--scale", scale)]
    report = analyse("cfa", ROOT / "data/holzinger.csv", *words)
    theirs, fit = r_table("holzinger-nine", "standardised"), r_fit("holzinger-nine")
    assert report.table("standardised")["variable"].tolist() == theirs["variable"].tolist()
    assert_close(report.table("standardised")[["loading", "std_error"]], theirs.iloc[:, 1:], 1e-5)
    assert_close(report.fit[fit.index], fit, 1e-5)
    assert "85.31" in report.word_text and "t13_sccaps loads on spatial" in report.word_text
    assert "acceptable by the CFI, poor by the RMSEA and good by the SRMR" in report.word_text


def test_freed_pairs_are_fitted_and_declared():
    report = manyvars.analyse("cfa", DEMOCRACY, scale=THREE, correlate=["y1,y5", "y2, y4", "y2,y6"])
    assert f"χ²(38) = {r_fit('cfa-democracy')['chisq']:.2f}" in report.text
    assert "except those of y1 and y5" in report.text.split("Methods")[-1]


def test_items_that_are_not_normal_get_the_robust_test_with_incomplete_rows():
    scales = [f"{trait} scale={trait}1:{trait}5" for trait in "ACENO"]
    file, theirs = REFERENCE / "data/factors-bfi.csv", r_fit("cfa-bfi-gaps")
    report = manyvars.analyse("cfa", file, scale=scales, impute=True, predict=file)
    assert f"scaled test rejected exact fit, χ²(265) = {theirs['chisq.scaled']:.2f}" in report.text
    assert "Yuan and Bentler" in report.text and "With the complete rows alone" in report.text
    scores = r_table("cfa-bfi-gaps", "scores").reset_index()
    assert_close(report.tables["new_predictions"].iloc[:12, 1:6], scores, ITERATED, signs=True)


def test_a_matrix_gives_the_ordinary_fit_and_says_what_it_cannot_check():
    report = manyvars.analyse("cfa", DEMOCRACY.corr(), sample_size=75, scale=THREE)
    rows = manyvars.analyse("cfa", DEMOCRACY, scale=THREE)
    assert_close(report.model.loadings, rows.model.loadings, 1e-5)
    assert "Normality could not be checked" in report.text


def test_an_improper_solution_is_not_offered_for_use():
    scale = "size=Sepal.Length,Petal.Length,Petal.Width"
    report = manyvars.analyse("cfa", ROOT / "data/iris.csv", scale=[scale])
    assert "heywood" in {flag.code for flag in report.flags}
    assert "The solution was improper" in report.text.split("Results")[-1]
    assert "By this model, the reliability" not in report.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "use the method efa"),
        ({"scale": THREE[:2], "columns": "y1:x3"}, "which no scale has"),
        ({"scale": THREE, "correlate": ["y1,y9"]}, "not 'y1,y9'"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(UserError, match=message):
        manyvars.analyse("cfa", DEMOCRACY, **options)


def test_the_advice_to_free_a_pair_can_be_pasted():
    pupils = pd.read_csv(ROOT / "data/holzinger.csv")
    scales = ["verbal=t05_geninfo:t09_wordmean", "speed=t10_addition:t13_sccaps,t01_visperc"]
    first = manyvars.analyse("cfa", pupils, scale=scales)
    pair = re.search(r'correlate = \["(.+?)"\]', first.text)[1]
    second = manyvars.analyse("cfa", pupils, scale=scales, correlate=[pair])
    assert chi_square(second) < chi_square(first) - 10


def test_no_pair_is_advised_whose_index_could_be_chance():
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(400, 2))
    x = pd.DataFrame(traits.repeat(6, axis=1) + rng.normal(size=(400, 12))).add_prefix("q")
    x["q0"] += 0.5 * traits[:, 1]
    text = manyvars.analyse("cfa", x, scale=["a=q0:q5", "b=q6:q11"]).text
    assert "1 index exceeds" in text and "add the pair" not in text


def test_a_model_with_no_test_claims_only_robust_errors():
    gaps = pd.read_csv(REFERENCE / "data/factors-democracy-gaps.csv")
    text = manyvars.analyse("cfa", gaps, scale=["early=y1:y3"], impute=True).text
    assert "sandwich standard errors" in text and "Yuan" not in text


def chi_square(report):
    return report.model.indices.test.chi_square
