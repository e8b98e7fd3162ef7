import numpy as np
import pandas as pd
import pytest
from support import ITERATED, REFERENCE, ROOT, assert_close, r_fit, r_table

import manyvars

BFI = pd.read_csv(REFERENCE / "data" / "efa-bfi.csv")
PUPILS = pd.read_csv(ROOT / "data/holzinger.csv").query("school == 1")
TESTS = PUPILS.loc[:, "t01_visperc":"t19_figword"].rename(columns=lambda name: name[:3])
FIVE = [f"{trait} scale={trait}1:{trait}5" for trait in "ACENO"]


def text(data, **options):
    return manyvars.analyse("efa", data, **options).text


def codes(report):
    return {flag.code for flag in report.flags}


def test_an_ordinal_questionnaire_agrees_with_r(analyse):
    answers = BFI.assign(A1=7 - BFI["A1"], person=[f"p{i}" for i in BFI.index])
    options = ["--id", "person", "--reverse", "A1", "--ordinal", "--factors", "5"]
    report = analyse("efa", answers, *options)
    for name in ("eigenvalues", "loadings", "factor_correlations"):
        assert_close(report.table(name), r_table("efa-bfi-ordinal", name), ITERATED)
    theirs = r_fit("efa-bfi-ordinal")
    assert_close(report.fit[theirs.index], theirs, ITERATED)
    assert report.table("scores").index.tolist() == answers["person"].tolist()
    assert f"Kaiser-Meyer-Olkin measure (KMO) was {theirs['kmo']:.2f}" in report.word_text
    assert "polychoric correlations of 25 variables" in report.text
    assert "computed from the answers as scored" in report.text


def test_a_saturated_model_with_a_heywood_case_is_reported_without_a_test():
    report = manyvars.analyse("efa", REFERENCE / "data" / "efa-swiss.csv", factors=3)
    assert "Heywood case" in report.text
    assert "likelihood-ratio test" not in report.text
    assert "chi_square" not in report.tables["fit"]["statistic"].tolist()


def test_the_pattern_names_members_reversals_and_cross_loadings():
    said = text(TESTS.assign(t08=-TESTS["t08"]), factors=4)
    assert "marked by t07, t09, t06 and t05, and negatively by t08." in said
    assert "More than one loading reached 0.3 for t13 and t16." in said
    assert "The factors correlated from 0.37 to 0.55." in said


@pytest.mark.parametrize("rotation", ["none", "varimax"])
def test_uncorrelated_factors_have_no_correlations_and_unrotated_ones_no_scales(rotation):
    said = text(TESTS, factors=4, rotation=rotation)
    assert "factors correlated" not in said
    assert ("Cronbach's α" in said) == (rotation == "varimax")


@pytest.mark.parametrize(("kept", "excused"), [(1, False), (3, True), (4, False)])
def test_only_a_small_significant_misfit_is_put_down_to_the_sample_size(kept, excused):
    report = manyvars.analyse("efa", TESTS, factors=kept)
    assert ("even a small misfit" in report.text) == excused
    assert ("poor_fit" in codes(report)) == (kept == 1)


def test_another_extraction_is_reported_with_psychs_indices():
    said = text(BFI, factors=5, extraction="minres", rotation="oblimin")
    theirs = r_fit("efa-minres-bfi")
    assert "by minimum residuals" in said
    assert f"(TLI) was {theirs['tli']:.3f}" in said
    assert f"90% CI {theirs['rmsea_low']:.3f} to {theirs['rmsea_high']:.3f}" in said


def test_stated_scales_keep_their_items_whatever_the_factors_say():
    answers = pd.read_csv(REFERENCE / "data" / "factors-bfi.csv")
    report = manyvars.analyse("efa", answers, scale=FIVE, factors=3, impute=True)
    alphas = report.tables["reliability"].set_index("scale")["alpha"]
    assert_close(alphas["N scale"], r_fit("scale-bfi")["alpha"])
    assert "shared one factor" in report.text
    assert not any("N4" in flag.columns for flag in report.flags if flag.option == "reverse")
    assert report.tables["scores"].dropna().shape == (500, 4)


def test_named_scores_feed_a_regression():
    pupils = TESTS.assign(case=PUPILS["case"], sums=PUPILS["t24_woody"])
    names = ["verbal", "spatial", "memory", "speed"]
    first = manyvars.analyse("efa", pupils, id="case", columns="t01:t19", names=names)
    theirs = r_table("holzinger-promax", "bartlett_scores").reset_index()
    joined = {"id": "case", "join": first.tables["scores"], "columns": names}
    second = manyvars.analyse("regression", pupils, response="sums", **joined)
    assert_close(second.data.x[names], theirs, ITERATED)


def test_a_matrix_of_correlations_gives_the_fit_of_its_rows():
    report = manyvars.analyse("efa", TESTS.corr(), sample_size=145, factors=4)
    ours = report.tables["loadings"].set_index("variable")
    assert_close(ours, r_table("holzinger-promax", "loadings"), ITERATED)
    assert "no factor scores" in report.text


def test_polychoric_correlations_are_advised_only_where_they_could_be_used():
    passed = (TESTS.median() < TESTS).astype(int)
    with_sex = BFI.assign(sex=BFI.index % 2)
    for data, option in (
        (passed, "ordinal"),
        (TESTS.assign(t01=passed["t01"]), "columns"),
        (with_sex, "columns"),
    ):
        flags = manyvars.analyse("efa", data, factors=1).flags
        assert [flag.option for flag in flags if flag.code == "few_answers"] == [option]


def test_columns_outside_the_stated_scales_may_have_their_own_factors():
    some = manyvars.analyse("efa", TESTS, columns="t01:t19", scale=["spatial=t01:t04"])
    every = manyvars.analyse("efa", TESTS, scale=["all=t01:t19"])
    assert "scales_and_factors" in codes(every) - codes(some)


def test_an_omega_that_cannot_be_found_is_left_out():
    rng = np.random.default_rng(1)
    items = pd.DataFrame(rng.normal(size=(200, 1)) + rng.normal(size=(200, 4))).add_prefix("q")
    items["sum"] = items.sum(axis=1) + rng.normal(0, 2e-5, 200)
    report = manyvars.analyse("efa", items, factors=1)
    assert report.tables["reliability"]["omega"].isna().all()
    assert "Cronbach's α was" in report.text
