import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import ITERATED, REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError, datasets
from manyvars.analyses._coefficients import sentences
from manyvars.analyses.wording import number

BIRTHWT, PIMA, BACTERIA = (
    REFERENCE / f"data/glm-{name}.csv" for name in ("birthwt", "pima", "bacteria")
)


def report(data, **options):
    return manyvars.analyse("logistic", data, **options)


def estimates(found):
    return found.tables["coefficients"].set_index("term")


def test_the_command_agrees_with_r(analyse):
    data = datasets.students("background")[["high_use", "failures", "absences", "sex", "studytime"]]
    found, fit = analyse("logistic", data, "--response", "high_use"), r_fit("alcohol-382")
    assert_close(found.table("coefficients"), r_table("alcohol-382", "coefficients"), ITERATED)
    assert_close(found.fit[fit.index], fit)
    assert "2.21 for sex “M” compared with “F” (95% CI 1.36 to 3.65" in found.word_text
    assert all(words in found.word_text for words in ("Crude", "Nagelkerke", "mean (SD)"))


def test_naming_the_other_event_flips_every_sign():
    found = report(REFERENCE / "data/birthwt-low.csv", response="low", event="no")
    theirs = r_table("birthwt-low", "coefficients")["estimate"]
    assert_close(estimates(found).loc[theirs.index, "estimate"], -theirs)
    assert "the odds that low was “no”" in found.text
    assert "The rarer outcome had only" not in found.text  # 59 rows for 5 slopes


def test_an_event_chosen_only_by_its_order_is_named_first():
    data = datasets.students()[["sex", "absences"]]
    flag = next(flag for flag in report(data, response="sex").flags if flag.code == "event_guessed")
    assert 'event = "F"' in flag
    assert "event_guessed" not in [f.code for f in report(data, response="sex", event="M").flags]


def test_a_formula_can_compute_the_event():
    right = "factor(race) + smoke * scale(lwt)"
    found = report(BIRTHWT, formula=f"I(bwt < 2500) ~ {right}", event="false")
    assert_close(estimates(found)["estimate"], -r_table("glm-birthwt", "coefficients")["estimate"])
    assert "predicted probability of “FALSE”" in found.text


def test_the_clearest_squared_term_is_given_with_its_p_value():
    assert "age² helps most (p = 0.0014)" in report(PIMA, response="diabetes").text


def test_an_imputed_model_says_what_moved_and_gives_every_patient_a_risk():
    patients = pd.read_csv(PIMA).head().drop(columns="diabetes")
    found = report(PIMA, response="diabetes", impute=True, imputations=10, predict=patients)
    assert "excludes 1 only after imputation for pregnant" in found.text
    assert "conclusion_moved" in [flag.code for flag in found.flags]
    risks = found.tables["new_predictions"]
    assert risks["predicted"].between(risks["conf_low"], risks["conf_high"]).all()
    results = found.text.rpartition("Results")[2]
    assert all(f"unit of {name} (95% CI" in results for name in patients)


def test_a_clustered_report_agrees_with_r():
    found = report(BACTERIA, formula=["y ~ week", "y ~ trt + week"], clustered_by="ID")
    theirs = r_table("glm-bacteria", "coefficients")
    assert_close(estimates(found).loc[theirs.index, theirs.columns], theirs)
    assert "keeping each cluster whole" in found.text
    assert "likelihood-ratio" not in found.text
    assert "profile" not in found.text


def test_the_results_admit_too_few_events():
    data = datasets.students()[["high_use", "absences", "age", "goout"]].head(60)
    found = report(data, response="high_use")
    assert f"The rarer outcome had only {data['high_use'].sum()} rows" in found.text


def test_separation_is_refused_by_name():
    data = datasets.students()[["high_use", "absences", "Dalc", "Walc"]]
    with pytest.raises(UserError, match="'Dalc' and 'Walc' separate"):
        report(data, response="high_use")


def test_odds_ratios_near_one_keep_their_digits():
    ratios = pd.DataFrame([[1.00002, 1.000012, 1.000034], [5, 3, 9]], columns=sentences.LIMITS)
    assert number(1.000012, sentences.ratio_format(ratios)) == "1.000012"
    assert sentences.ratio_format(ratios[1:]) == 2
    assert sentences.odds(ratios.iloc[0, 1:]) == ["1.000012", "1.000034"]
    assert sentences.odds([2.448, 1.0104, 5.94]) == ["2.45", "1.01", "5.94"]


@pytest.mark.parametrize(
    ("file", "options", "term", "ratio", "n"),
    [
        ("titanic.csv", {"response": "Survived"}, "SexMale", "0.0889", 2201),
        ("birthwt.sav", {"formula": "low ~ age + lwt + race + smoke"}, "smokeYes", "2.87", 189),
    ],
)
def test_counts_and_value_labels_give_the_right_odds_ratio(file, options, term, ratio, n):
    model = report(ROOT / "tests/reading/cases" / file, **options).model
    assert number(model.odds_ratios().loc[term, "estimate"]) == ratio
    assert model.statistics["n"] == n


def test_imputed_outcomes_do_not_count_as_observed():
    data = pd.read_csv(PIMA)[["diabetes", "glucose", "mass"]]
    data["diabetes"] = data["diabetes"].mask(data.index % 3 == 0)
    model = report(data, response="diabetes", impute=True, imputations=3).model
    seen, events = data["diabetes"].notna().to_numpy(), data["diabetes"].dropna() == "pos"
    held_out = model.rows["held_out"].to_numpy()[seen]
    assert model.statistics["events"] == model.thresholds.loc[0, "true_positives"] == events.sum()
    assert model.calibration["n"].sum() == model.rows["cooks"].count() == seen.sum()
    assert_close(model.statistics["cv_auc"], roc_auc_score(events, held_out))
    assert_close(model.statistics["cv_error"], ((held_out > 0.5) != events).mean())


def test_matched_cases_and_controls_are_told_what_the_model_cannot_give():
    dose = np.random.default_rng(1).normal(size=80)
    data = pd.DataFrame(
        {"status": ["case", "control"] * 40, "dose": dose, "set": np.arange(80) // 2}
    )
    flags = report(data, response="status", clustered_by="set").flags
    assert {"matched_sets", "case_control"} <= {flag.code for flag in flags}
    flags = report(BACTERIA, formula="y ~ week", clustered_by="ID").flags
    assert not {"matched_sets", "case_control"} & {flag.code for flag in flags}


@pytest.mark.parametrize("event", ["ill", "well"])
def test_matched_sets_are_seen_whichever_outcome_is_the_event(event):
    dose = np.random.default_rng(1).normal(size=90)
    data = pd.DataFrame({"y": ["ill", "well", "well"] * 30, "dose": dose, "g": np.arange(90) // 3})
    flags = report(data, response="y", event=event, clustered_by="g").flags
    assert "exactly one row of 'ill'" in next(f for f in flags if f.code == "matched_sets")


def test_a_step_of_ten_units_is_worded_as_one():
    found = report(BIRTHWT, formula="low ~ I(lwt / 10)", impute=True)
    assert "for each extra 10 units of lwt (95% CI" in found.text
    assert "nothing_to_impute" in [flag.code for flag in found.flags]
