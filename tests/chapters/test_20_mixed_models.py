import pytest
from running import computed, run_with
from support import ITERATED, assert_close, r_fit, r_table


@pytest.fixture(scope="module")
def chapter():
    names = {
        "statsmodels": "(slopes.fe_params, slopes.bse_fe, [*sds, slopes.scale**0.5], slopes.llf)",
        "sleep": "model.coefficients",
        "depression": "trial_model.coefficients",
        "clustered": "pd.concat([ols.params, robust], axis=1)",
    }
    return computed("20", names)


def test_statsmodels_agrees_with_r(chapter):
    estimates, errors, sds, log_likelihood = chapter["statsmodels"]
    theirs = r_table("sleep", "coefficients")
    assert_close([estimates, errors], theirs[["estimate", "std_error"]].T, ITERATED)
    assert_close(sds, r_table("sleep", "variances")["sd"], ITERATED)
    assert_close(-2 * log_likelihood, r_fit("sleep")["reml_criterion"])


@pytest.mark.parametrize("case", ["sleep", "depression"])
def test_degrees_of_freedom_agree_with_r(chapter, case):
    theirs = r_table(case, "coefficients")
    assert_close(chapter[case][theirs.columns], theirs, ITERATED)


def test_the_sandwich_agrees_with_r(chapter):
    ours = chapter["clustered"].loc[["Intercept", "baseline", "month", "treatment[T.BtheB]"]]
    assert_close(ours, r_table("depression-clustered", "coefficients"))


def test_other_parameters_run_and_expose_stale_conclusions():
    false = run_with("20", first_day="2", days_kept="6", too_slow="450", trials="200", seed="7")
    assert "the mixed model copes with the dropout, and least squares does not" in false
