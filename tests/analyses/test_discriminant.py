import pandas as pd
import pytest
from support import REFERENCE, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError, datasets
from manyvars.methods import discriminant

DATA = REFERENCE / "data"


def cushings(**options):
    return manyvars.analyse(
        "discriminant", DATA / "classify-cushings.csv", response="Type", **options
    )


def test_the_report_agrees_with_r(analyse):
    report = analyse("discriminant", DATA / "classify-pima.csv", "--response", "type")
    expected = r_fit("classify-pima")
    for name in ("scaling", "standardised"):
        assert_close(report.table(name), r_table("classify-pima", name), signs=True)
    assert_close(report.fit[expected.index], expected)
    errors = f"{expected['loo_error_lda']:.1%} for LDA and {expected['loo_error_qda']:.1%} for QDA"
    assert errors in report.text and errors in report.word_text


def test_lda_is_reported_when_qda_alone_fails():
    report = manyvars.analyse("discriminant", DATA / "classify-glass.csv", response="type")
    assert "Class 'Tabl' has too few rows" in report.text and "quadratic form" not in report.text


@pytest.mark.parametrize("rule", ["lda", "qda"])
def test_new_rows_get_the_posteriors_of_mass(rule):
    new = pd.read_csv(DATA / "classify-cushings.csv").drop(columns="Type").iloc[:, ::-1]
    report = cushings(rule=rule, predict=new)
    found, expected = (
        report.tables["new_predictions"],
        r_table("classify-cushings", rule).reset_index(),
    )
    assert_close(found.filter(like="posterior_"), expected)
    assert list(found["predicted"]) == list(expected.idxmax(axis=1))
    assert f"{rule.upper()} was chosen in advance" in report.text


@pytest.mark.parametrize("priors", ["u=0.4,a=0.1,b=0.2,c=0.3", [0.1, 0.2, 0.3, 0.4]])
def test_stated_priors_give_the_answers_of_mass(priors):
    report = cushings(priors=priors)
    expected = r_table("classify-cushings", "lda_left_out").reset_index()
    assert_close(report.model.posteriors["LDA"], expected)
    assert "priors of 0.1 for a, 0.2 for b" in report.text


@pytest.mark.parametrize("priors", ["a=x,b=1,c=1,u=1", "uniform", "a=.9,a=.1,b=.2,c=.3,u=.4"])
def test_impossible_priors_are_refused(priors):
    with pytest.raises(UserError, match="priors must be"):
        cushings(priors=priors)


def test_equal_priors_are_named():
    assert "with equal priors" in cushings(priors="equal").text


def test_a_discriminant_that_follows_no_column_is_called_a_contrast():
    pima = pd.read_csv(DATA / "classify-pima.csv")
    twin = pima["ped"] + 0.01 * (pima["type"] == "Yes") + 1e-4 * (pima.index % 7)
    data = pima[["ped", "type"]].assign(twin=twin)
    assert "It is a contrast" in manyvars.analyse("discriminant", data, response="type").text


def test_a_named_categorical_predictor_is_coded_in_new_rows_too():
    data = datasets.penguins().dropna()
    options = {"response": "species", "columns": ["body_mass_g", "sex"], "predict": data[:4]}
    report = manyvars.analyse("discriminant", data, **options)
    numbers = data[["body_mass_g"]].assign(male=data["sex"] == "male")
    expected = discriminant.fit(numbers, data["species"]).scores[:4]
    assert_close(report.tables["new_predictions"].filter(like="LD"), expected)
    assert "except the reference (female for sex)" in report.text


def test_labels_stand_for_names_in_the_text_but_not_in_the_tables(tmp_path):
    data = pd.read_csv(DATA / "classify-pima.csv")
    data.to_stata(tmp_path / "pima.dta", write_index=False, variable_labels={"glu": "Glucose"})
    report = manyvars.analyse("discriminant", tmp_path / "pima.dta", response="type")
    assert "correlated most with Glucose" in report.text
    assert "glu" in list(report.tables["scaling"]["variable"])
