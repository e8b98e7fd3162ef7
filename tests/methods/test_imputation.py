import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from support import assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import imputation
from manyvars.methods._glm.estimates import Estimates, pooled
from manyvars.methods.imputation import matching


def test_rubins_rules_are_mices():
    estimates, errors, theirs = (
        r_table("glm-rubin", n) for n in ("estimates", "std_errors", "pooled")
    )
    pd.testing.assert_frame_equal(
        imputation.pool(estimates, errors, 149), theirs, check_names=False
    )


def test_a_joint_test_of_one_coefficient_is_its_pooled_t_test():
    estimates, errors = (
        r_table("glm-rubin", name)["Solar.R"] for name in ("estimates", "std_errors")
    )
    each = [
        Estimates(np.array([b]), np.array([[se**2]]), 149)
        for b, se in zip(estimates, errors, strict=True)
    ]
    test, theirs = pooled(each).test(), r_table("glm-rubin", "pooled").loc["Solar.R"]
    assert_close([test.f**0.5, test.df_error, test.p_value], theirs[["statistic", "df", "p_value"]])


def test_a_joint_test_of_two_coefficients_is_rs_d1():
    values = r_table("glm-rubin", "estimates")[["Solar.R", "Wind"]].to_numpy()
    covariances = r_table("glm-rubin", "covariances").to_numpy().reshape(-1, 2, 2)
    each = [Estimates(b, v, np.inf) for b, v in zip(values, covariances, strict=True)]
    assert_close(pooled(each).test(), r_fit("glm-rubin"))


def test_a_donor_is_any_of_the_five_nearest_and_no_other():
    random = np.random.default_rng(0)
    donors = random.normal(size=40)
    for recipient in (-9, 0.1, 0.7, 9):
        chosen = matching.match(donors, np.full(200, recipient), random)
        assert set(chosen) == set(np.argsort(np.abs(donors - recipient))[:5])


def test_tied_donors_all_serve():
    chosen = matching.match(np.repeat([0.0, 9.0], 30), np.zeros(5000), np.random.default_rng(0))
    assert len(set(chosen)) > 25
    assert chosen.max() < 30


def test_observed_values_stay_and_imputed_ones_are_borrowed():
    data = datasets.penguins()
    imputations = imputation.impute(data, imputations=3, iterations=2)
    assert len(imputations) == 3
    for completed in imputations:
        pd.testing.assert_frame_equal(completed.mask(data.isna()), data)
        assert all(completed[name].isin(data[name].dropna()).all() for name in data)


def test_a_category_follows_predictors_that_no_single_score_could_order():
    data = datasets.penguins().dropna().drop(columns=["island", "year"])
    hidden = np.arange(len(data)) % 4 == 0
    completed = imputation.impute(data.assign(species=data["species"].mask(hidden)), imputations=5)
    assert np.mean([(one["species"] == data["species"])[hidden] for one in completed]) > 0.9


@pytest.mark.parametrize("discrete", [False, True])
def test_intervals_cover_a_mean_that_is_missing_at_random(discrete):
    random, covered = np.random.default_rng(0), []
    for seed in range(80):
        x = random.choice([-1.0, 1.0], 200) if discrete else random.normal(size=200)
        y = pd.Series(x + random.normal(size=200)).mask(random.random(200) < expit(x - 0.5))
        sets = imputation.impute(pd.DataFrame({"x": x, "y": y}), imputations=8, seed=seed)
        values = y.to_numpy()
        filled = np.array([np.r_[y.dropna(), values[donors]] for donors in sets.donors["y"]])
        means, errors = filled.mean(axis=1), filled.std(axis=1, ddof=1) / np.sqrt(200)
        found = imputation.pool(pd.DataFrame(means), pd.DataFrame(errors), 199).iloc[0]
        covered.append(found["conf_low"] < 0 < found["conf_high"])
    assert np.mean(covered) > 0.87  # three binomial standard errors below 0.95


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(-9, 9))
def test_row_order_and_units_change_no_donor(seed, power):
    data = datasets.airquality().iloc[:, :4]
    moved = data.assign(Ozone=data["Ozone"] * 2.0**power).sample(frac=1, random_state=seed)
    before, after = (next(iter(imputation.impute(one, imputations=2))) for one in (data, moved))
    assert_close(after["Ozone"].sort_index() / 2.0**power, before["Ozone"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.assign(Ozone=d["Ozone"].head(6)), "'Ozone' has only 5 values"),
        (lambda d: d.assign(Ozone=np.nan), "'Ozone' has fewer than two"),
        (lambda d: d.assign(a=d.index.astype(str), b=d.index.astype(str)), "past the limit"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(UserError, match=message):
        imputation.impute(change(datasets.airquality().reset_index(drop=True)))


def test_rare_levels_stay_rare_and_a_level_keeps_to_where_it_occurs():
    random = np.random.default_rng(1)
    rows = pd.DataFrame(random.normal(size=(1200, 6))).add_prefix("x")
    rows["sex"] = random.choice(["f", "m"], 1200)
    kinds = random.choice(list("abcdefghijkl"), 1200, p=[0.78] + [0.02] * 11)
    rows["kind"] = np.where((rows["sex"] == "f") & (random.random(1200) < 0.3), "pregnant", kinds)
    gone = np.arange(1200) % 3 == 0
    tables = imputation.impute(rows.assign(kind=rows["kind"].mask(gone)), imputations=10)
    drawn = pd.concat(table[gone] for table in tables)
    shares = [one["kind"].value_counts(normalize=True) for one in (drawn, rows[~gone])]
    assert (shares[0] - shares[1]).abs().max() < 0.03
    assert (drawn.loc[drawn["sex"] == "m", "kind"] == "pregnant").mean() < 0.01
