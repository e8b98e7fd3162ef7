import numpy as np
import pandas as pd
import pytest
from support import ITERATED, REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars
from manyvars import UserError, datasets
from manyvars.documents import Figure
from manyvars.plots import groups as plots

SLEEP = ROOT / "data" / "sleep.csv"
OATS = REFERENCE / "data" / "mixed-oats.csv"
SLOPES = "Reaction ~ Days + (Days | Subject)"


def run(data=SLEEP, **options):
    return manyvars.analyse("mixed", data, **options)


def test_the_command_agrees_with_r(analyse):
    formulas = ["--formula", "Y ~ N + (1 | B/V)", "--formula", "Y ~ N * V + (1 | B/V)"]
    report = analyse("mixed", OATS, *formulas)
    for name in ("coefficients", "comparison", "tests"):
        theirs = r_table("mixed-oats", name)
        assert_close(report.table(name)[theirs.columns], theirs, ITERATED)
    assert_close(
        report.table("variances")["sd"], r_table("mixed-oats", "variances")["sd"], ITERATED
    )
    assert_close(report.fit[["n", "reml_criterion"]], r_fit("mixed-oats"))
    assert "V × B nested in B" in report.word_text
    assert "What the model predicts" in report.text


def test_the_results_quote_every_effect_with_the_sds():
    text = run(formula=SLOPES).text.partition("Results")[2]
    assert "10.5 for each extra unit of Days (95% CI 7.2 to 13.7, p < 0.001)" in text
    assert "24.7 for intercept and 5.92 for Days" in text
    assert "25.6 for the residuals" in text


def test_crossed_groups_with_no_predictor():
    penicillin = REFERENCE / "data" / "mixed-penicillin.csv"
    report = run(penicillin, formula="diameter ~ 1 + (1 | plate) + (1 | sample)")
    assert "plate crossed with sample" in report.text
    assert "The mean of diameter was 23.0" in report.text


def test_a_singular_fit_is_flagged_and_reported():
    report = run(REFERENCE / "data" / "mixed-dyestuff.csv", formula="Yield ~ (1 | Batch)")
    assert [flag.code for flag in report.flags] == ["singular"]
    assert "The fit was singular" in report.text.partition("Results")[2]


def test_without_a_formula_the_groups_get_intercepts():
    short = run(response="Reaction", clustered_by="subject")
    long = run(formula="Reaction ~ Days + (1 | Subject)")
    pd.testing.assert_frame_equal(short.tables["coefficients"], long.tables["coefficients"])


def test_new_rows_may_be_of_known_or_new_groups():
    new = pd.DataFrame({"Days": [0, 0], "Subject": [308, 1]})
    report = run(formula=SLOPES, predict=new)
    expected = [report.model.fitted.iloc[0], r_table("sleep", "coefficients")["estimate"].iloc[0]]
    assert_close(report.tables["new_predictions"]["predicted"], expected)
    assert "unseen_category" not in [flag.code for flag in report.flags]


def test_the_reference_level_is_followed():
    report = run(OATS, formula="Y ~ N * V + (1 | B/V)", reference="V=Victory")
    ours = report.tables["coefficients"].set_index("term")["estimate"]["VGolden.rain"]
    assert_close(ours, -r_table("mixed-oats", "coefficients")["estimate"]["VVictory"], ITERATED)


def test_a_few_whole_numbers_are_asked_about():
    oats = pd.read_csv(OATS)
    coded = oats.assign(V=pd.factorize(oats["V"], sort=True)[0] + 1)
    (flag,) = [
        f for f in run(coded, formula="Y ~ N + V + (1 | B)").flags if f.option == "categorical"
    ]
    means = oats.groupby("V")["Y"].mean()  # the design is balanced
    assert f"{means['Marvellous'] - means['Golden.rain']:.2f} for 2" in flag


def test_the_advice_on_an_outlier_can_be_followed():
    (flag,) = [f for f in run(formula=SLOPES, id="Subject").flags if f.code == "outliers"]
    again = run(formula=SLOPES, id="Subject", drop_rows=flag.settings[0].value)
    assert len(again.model.response) == 180 - len(flag.settings[0].value)


def test_a_column_may_be_both_a_number_and_a_grouping():
    report = run(formula="Reaction ~ Days + (1 | Subject) + (1 | Days)")
    assert report.tables["coefficients"]["term"].tolist() == ["(Intercept)", "Days"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"response": "Reaction"}, r"Reaction ~ Days \+ \(1 \| Subject\)"),
        ({"formula": "Reaction ~ Days"}, "suit regression"),
        ({"formula": SLOPES, "clustered_by": "Subject"}, "cannot go with a formula"),
        ({"formula": SLOPES, "reference": "subject=308"}, "no reference level"),
        ({"clustered_by": "Subject", "response": "Days", "reference": "Subject=308"}, "no refer"),
        ({"clustered_by": "Days", "response": "Days"}, "not the response"),
        ({"formula": SLOPES, "response": "Days"}, "contradicts"),
        ({"formula": SLOPES, "weights": "Days"}, "not for mixed"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(UserError, match=message):
        run(**options)


def test_a_wide_table_is_told_to_become_long():
    with pytest.raises(UserError, match="give each its own row"):
        run(datasets.depression(), formula="bdi.8m ~ treatment + (1 | patient)")


def named_sleep():
    data = datasets.sleep()
    return data.assign(Subject="Ann Zq" + data["Subject"].astype(str))


def test_no_group_is_named_anywhere(monkeypatch):
    drawn = []
    monkeypatch.setattr(plots, "caterpillar", lambda effects, errors: drawn.extend(effects.index))
    data = named_sleep()
    data.loc[5::10, "Reaction"] = None  # so that the dropped rows are compared with the others
    report = run(data, formula=SLOPES, predict=data.head(3))
    for block in report.body:
        if isinstance(block, Figure) and block.name == "random-effects-1":
            block.draw()
    assert drawn == [f"row {first}" for first in range(1, 180, 10)]
    assert report.tables["random_effects"]["level"].unique().tolist() == drawn
    assert "Zq" not in report.text + "".join(table.to_csv() for table in report.tables.values())


def test_groups_are_named_if_they_are_the_id():
    report = run(named_sleep(), formula=SLOPES, id="Subject")
    assert report.tables["random_effects"]["level"].iloc[0] == "Ann Zq308"


def test_new_rows_of_a_logged_response_are_given_in_its_own_units():
    new = pd.DataFrame({"Days": [0, 5], "Subject": [308, 1]})
    option = run(formula=SLOPES, log="Reaction", predict=new)
    formula = run(formula="log(Reaction) ~ Days + (Days | Subject)", predict=new)
    ours, theirs = (r.tables["new_predictions"].filter(like="original_") for r in (option, formula))
    assert ours.shape == (2, 5) and ours["original_predicted"].between(200, 400).all()
    assert_close(ours, theirs, ITERATED)


def test_a_logged_response_is_not_advised_to_take_logarithms():
    data = datasets.sleep().assign(Reaction=np.exp(np.random.default_rng(0).lognormal(size=180)))
    flags = run(data, formula="Reaction ~ Days + (1 | Subject)", log="Reaction").flags
    (flag,) = [flag for flag in flags if flag.code == "residuals"]
    assert "skewed" in flag and "transformation" not in flag
