"""Rows that come in clusters are predicted from other clusters only."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from support import assert_close

import manyvars
from manyvars import UserError
from manyvars.methods import cancor, discriminant, knn
from manyvars.methods.discriminant.validation import mcnemar


def visits(people=60, columns=4):
    """Five nearly equal rows for each person, whose class has nothing to do with them."""
    rng = np.random.default_rng(3)
    person = np.arange(people).repeat(5)
    values = rng.normal(size=(people, columns))[person] + rng.normal(0, 0.1, (len(person), columns))
    kind = pd.Series(np.array(["a", "b", "c"])[person % 3], name="kind")
    return pd.DataFrame(values).add_prefix("x"), kind, person


@pytest.mark.parametrize("rule", ["lda", "qda"])
def test_the_posteriors_are_those_of_refitting_without_each_fold(rule):
    x, y, person = visits()
    model = discriminant.fit(x, y, clustered_by=person)
    assert pd.Series(model.folds.fold).groupby(person).nunique().eq(1).all()
    for fold in range(10):
        held = model.folds.fold == fold
        refitted = getattr(discriminant, rule)(x[~held], y[~held], model.priors)
        assert_close(model.posteriors[rule.upper()][held], refitted.posterior(x[held]))


def test_the_votes_are_those_of_the_other_folds():
    x, y, person = visits()
    model = knn.fit(x, y, neighbours=7, clustered_by=person, standardise=False)
    for fold in range(10):
        held = model.folds.fold == fold
        shares = KNeighborsClassifier(7).fit(x[~held], y[~held]).predict_proba(x[held])
        assert_close(model.left_out["vote_share"][held], shares.max(axis=1))


def test_copies_of_a_row_add_no_precision():
    x, y, person = visits()
    x = x.groupby(person).transform("first")
    model = knn.fit(x, y, neighbours=1, clustered_by=person)
    assert_close(model.standard_error, np.sqrt(model.error * (1 - model.error) / 59))
    gains = np.where(person < 12, 1, np.where(person < 16, -1, 0))
    assert mcnemar(gains, person) == pytest.approx(0.0455, abs=1e-4)  # (12 - 4)² / 16 = 2²


def test_neither_order_nor_units_nor_names_change_the_errors():
    x, y, person = visits()
    order = np.random.default_rng(1).permutation(len(x))
    other = (x * [1, 10, 100, 0.1] + 5).iloc[order], y.map({"a": 3, "b": 1, "c": 2}).iloc[order]
    for fit, errors in [(knn.fit, lambda m: m.errors), (discriminant.fit, lambda m: m.summary())]:
        first, second = fit(x, y, clustered_by=person), fit(*other, clustered_by=-person[order])
        assert_close(errors(first), errors(second))


@pytest.mark.parametrize("fit", [knn.fit, discriminant.fit])
def test_a_class_from_one_cluster_is_flagged_and_two_clusters_are_refused(fit):
    x, y, person = visits()
    model = fit(x.assign(own=person == 1), y.mask(person == 0, "d"), clustered_by=person)
    assert any("'d' come from a single cluster" in flag for flag in model.flags)
    assert any("never predicts 'd'" in flag for flag in model.flags)
    with pytest.raises(UserError, match="at least 3 clusters"):
        fit(x, y, clustered_by=person % 2)


@pytest.mark.parametrize(
    ("method", "statistic"), [("knn", "loo_error"), ("discriminant", "loo_error_qda")]
)
def test_a_report_keeps_a_repeated_identifier_whole(method, statistic):
    x, y, person = visits(columns=12)
    data = x.assign(kind=y, patient=person + 100)
    whole, split = (
        manyvars.analyse(method, data, response="kind", clustered_by=by) for by in (None, "none")
    )
    errors = [r.tables["fit"].set_index("statistic")["value"][statistic] for r in (whole, split)]
    assert errors[0] > 0.5 and errors[1] < 0.25  # guessing is wrong for two thirds
    assert "kept the 60 clusters of patient whole" in whole.text
    assert "leave-one-out" not in whole.text.lower()


def test_the_results_admit_that_the_tests_ignore_clusters():
    x, y, person = visits()
    report = manyvars.analyse("manova", x.assign(kind=y, patient=person + 100), group="kind")
    assert "came in clusters (patient)" in report.text.partition("Results")[2]


def test_a_canonical_correlation_between_unrelated_sets_does_not_survive():
    x, _, person = visits(people=30, columns=16)
    data = x.assign(patient=person + 100)
    whole, split = (
        manyvars.analyse("cancor", data, against="x8:x15", clustered_by=by) for by in (None, "none")
    )
    assert whole.model.correlations["validated"][1] < 0.4
    assert split.model.correlations["validated"][1] > 0.7
    assert "kept the 30 clusters of patient whole" in whole.text
    turned = cancor.fit(x.iloc[::-1, 8:], x.iloc[::-1, :8], clustered_by=person[::-1])
    assert_close(turned.correlations["validated"], whole.model.correlations["validated"])


@pytest.mark.parametrize("fit", [knn.fit, discriminant.fit])
def test_a_rule_that_learns_nothing_from_clusters_is_nearly_always_flagged(fit):
    def flagged(seed):
        person = np.arange(24).repeat(30)
        x = pd.DataFrame(np.random.default_rng(seed).normal(size=(24, 3))[person])
        flags = fit(x, person % 2, clustered_by=person).flags
        return any(flag.code == "no_better_than_guess" for flag in flags)

    assert sum(map(flagged, range(20))) >= 17  # luck passes two standard errors once in 40


def test_clusters_in_another_order_than_the_rows_are_refused():
    x, y, person = visits()
    with pytest.raises(UserError, match="different orders"):
        knn.fit(x, y, clustered_by=pd.Series(person)[::-1])
