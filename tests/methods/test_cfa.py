from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ITERATED, REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import cfa

FIVE = {trait: [f"{trait}{i}" for i in range(1, 6)] for trait in "ACENO"}
THREE = {
    "industry": ["x1", "x2", "x3"],
    "early": ["y1", "y2", "y3", "y4"],
    "late": ["y5", "y6", "y7", "y8"],
}
PAIRS = [("y1", "y5"), ("y2", "y4"), ("y6", "y2")]
CASES = ["bfi", "bfi-gaps", "democracy", "democracy-gaps"]
LAVAAN = {
    "chi_square": "chisq",
    "df": "df",
    "cfi": "cfi",
    "tli": "tli",
    "rmsea": "rmsea",
    "rmsea_low": "rmsea.ci.lower",
    "rmsea_high": "rmsea.ci.upper",
    "srmr": "srmr",
    "log_likelihood": "logl",
    "aic": "aic",
    "bic": "bic",
    "robust_chi_square": "chisq.scaled",
    "robust_scaling": "chisq.scaling.factor",
}


def data(name):
    return pd.read_csv(REFERENCE / "data" / f"factors-{name}.csv")


@cache
def fitted(case):
    if case.startswith("bfi"):
        gaps = case.endswith("gaps")
        return cfa.fit(data("bfi") if gaps else data("bfi").dropna(), scales=FIVE, impute=gaps)
    if case.endswith("gaps"):
        return cfa.fit(data(case), scales=THREE, impute=True)
    return cfa.fit(data(case), scales=THREE, correlate=PAIRS)


def statistics(model):
    return model.tables()["fit"].set_index("statistic")["value"]


def by_pair(table):
    return table.set_axis(
        [frozenset(pair) for pair in zip(table["first"], table["second"], strict=True)]
    )


def codes(model):
    return {flag.code for flag in model.flags}


def holzinger(*groups):
    pupils = datasets.holzinger()
    names = pupils.columns[pupils.columns.str.match(r"t\d\d_")]
    factors = ["spatial", "verbal", "speed", "memory"]
    return pupils, {f: [names[i - 1] for i in g] for f, g in zip(factors, groups, strict=False)}


@pytest.mark.parametrize("case", ["nine", "pasteur"])
def test_the_books_models_agree_with_lavaan(case):
    pupils, scales = holzinger([1, 2, 4], [6, 7, 9], [10, 12, 13])
    if case == "pasteur":
        pupils, scales = holzinger(range(1, 5), range(5, 10), range(10, 14), range(14, 20))
        pupils = pupils[pupils["school"] == "Pasteur"]
    model, theirs = cfa.fit(pupils, scales=scales), r_table(f"holzinger-{case}", "standardised")
    ours = model.tables()["standardised"].set_index("factor")
    assert list(ours["variable"].items()) == list(theirs["variable"].items())
    assert_close(ours[["loading", "std_error"]], theirs[["loading", "std_error"]], 1e-5)
    fit = r_fit(f"holzinger-{case}")
    assert_close(statistics(model)[fit.index], fit, 1e-5)


@pytest.mark.parametrize("case", CASES)
def test_fit_and_omega_agree_with_lavaan(case):
    model, theirs = fitted(case), r_fit(f"cfa-{case}")
    assert_close(statistics(model)[list(LAVAAN)], theirs[list(LAVAAN.values())], 1e-4)
    assert_close(model.robust.baseline.chi_square, theirs["baseline.chisq.scaled"], 1e-4)
    assert_close(model.reliability["omega"], theirs.filter(like="omega"), 1e-4)


@pytest.mark.parametrize("case", CASES)
def test_robust_indices_agree_with_lavaan(case):
    names = ["cfi", "tli", "rmsea", "rmsea_low", "rmsea_high"]
    theirs = r_fit(f"cfa-{case}")[[f"{LAVAAN[name]}.robust" for name in names]]
    assert_close([getattr(fitted(case).robust, name) for name in names], theirs, 1e-4)


@pytest.mark.parametrize("case", CASES)
def test_estimates_errors_and_scores_agree_with_lavaan(case):
    model, theirs = fitted(case), by_pair(r_table(f"cfa-{case}", "parameters").reset_index())
    ours, numbers = by_pair(model.parameters), theirs.columns[2:]
    assert len(ours) == len(theirs)
    assert_close(ours.loc[theirs.index, numbers].abs(), theirs[numbers].abs(), ITERATED)
    scores = r_table(f"cfa-{case}", "scores").reset_index()
    assert_close(model.scores().head(12), scores, ITERATED, signs=True)


@pytest.mark.parametrize("case", CASES)
def test_modification_indices_agree_with_lavaan(case):
    theirs = by_pair(r_table(f"cfa-{case}", "modifications").reset_index())
    ours = by_pair(fitted(case).modifications.head(8)).loc[theirs.index]
    assert_close(ours[["index", "expected"]].abs(), theirs[["index", "expected"]].abs(), ITERATED)


def test_nested_models_are_compared_as_lavaan_does():
    restricted, general = cfa.fit(data("democracy"), scales=THREE), fitted("democracy")
    theirs = r_table("cfa-democracy", "comparison")["value"]
    tests = [cfa.compare(restricted, general, robust=robust) for robust in (True, False)]
    assert_close([test.chi_square for test in tests], theirs, ITERATED)
    assert tests[0].df == 3
    with pytest.raises(UserError, match="more degrees of freedom"):
        cfa.compare(general, restricted)
    with pytest.raises(UserError, match="same rows"):
        cfa.compare(restricted, fitted("democracy-gaps"))


def test_a_covariance_matrix_alone_agrees_with_lavaan():
    matrix = data("ability")
    scales = {"spatial": list(matrix)[:4], "verbal": list(matrix)[4:]}
    model, theirs = (
        cfa.fit_correlations(matrix, 112, scales=scales),
        r_table("cfa-ability", "standardised"),
    )
    assert_close(model.standardised[list(theirs)], theirs, ITERATED)
    assert_close(statistics(model)[["chi_square", "cfi", "srmr"]], r_fit("cfa-ability"), ITERATED)
    assert model.robust is None and "scores" not in model.tables()
    assert "thin_factor" in codes(model)
    with pytest.raises(UserError, match="correlations alone"):
        model.transform(matrix)


def test_a_negative_variance_is_shown_and_flagged():
    flowers, theirs = datasets.iris(), r_table("cfa-iris", "standardised")
    model = cfa.fit(flowers, scales={"size": list(flowers.columns[[0, 2, 3]])})
    assert_close(model.standardised[list(theirs)], theirs, ITERATED)
    assert not model.proper
    assert {"heywood", "saturated"} <= codes(model)


def test_factors_that_correlate_beyond_one_are_flagged():
    pupils, scales = holzinger([5, 6, 10], [7, 9, 12])  # both are mostly verbal
    model = cfa.fit(pupils, scales=scales)
    theirs = r_fit("holzinger-confirmatory")["improper"]
    assert_close(model.factor_correlations.iloc[0, 1], theirs, ITERATED)
    assert "improper" in codes(model) and statistics(model)["proper"] == 0


def test_robust_statistics_are_preferred_only_for_items_that_are_not_normal():
    assert fitted("bfi").preferred is fitted("bfi").robust
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(500, 1)) + rng.normal(size=(500, 5)), columns=list("abcde"))
    model = cfa.fit(x, scales={"f": list(x)})
    assert model.preferred is model.indices and model.flags == []
    assert "few_answers" in codes(cfa.fit((x > 0).astype(int), scales={"f": list(x)}))


def test_incomplete_rows_are_scored_and_set_beside_the_complete_ones():
    model, x = fitted("bfi-gaps"), data("bfi")
    assert model.n == 500 and model.scores().notna().all(axis=None)
    assert_close(model.complete_cases.loadings, fitted("bfi").loadings)
    assert_close(model.transform(x.iloc[::-1, ::-1]).sort_index(), model.scores())
    assert fitted("bfi").transform(x).dropna().index.equals(x.dropna().index)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scales": {}}, "use the method efa"),
        ({"scales": {"a": ["x1"], "b": ["y1", "y2"]}}, "at least two items"),
        ({"scales": {"a": ["x1", "x2"]}}, "not identified"),
        ({"scales": {"a": ["x1", "x2", "x9"]}}, "'x9'"),
        ({"scales": {"id": ["x1", "x2", "x3"]}}, "needed for the result tables"),
        ({"scales": THREE | {"again": THREE["early"]}}, "'early' and 'again'.*a bifactor model"),
        ({"scales": THREE, "correlate": [("x1", "x1")]}, "two different items"),
        ({"scales": THREE, "correlate": ["x1", "x2"]}, "two different items"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(UserError, match=message):
        cfa.fit(data("democracy"), **options)


@settings(max_examples=5)
@given(st.integers(0, 2**32 - 1))
def test_order_units_and_names_change_nothing(seed):
    rng, x, model = np.random.default_rng(seed), data("democracy-gaps"), fitted("democracy-gaps")
    changed = (x.iloc[rng.permutation(75), rng.permutation(11)] + 1e4) * 10.0 ** rng.integers(
        -9, 10, 11
    )
    scales = {f"<{name}>": [f"={item}" for item in items] for name, items in THREE.items()}
    other = cfa.fit(changed.add_prefix("="), scales=scales, impute=True)
    assert_close(other.standardised.iloc[:, 2:], model.standardised.iloc[:, 2:], 1e-4)
    assert_close(other.scores().loc[x.index], model.scores(), 1e-5)
    assert_close(other.robust.test, model.robust.test, 1e-4)


def test_no_robust_comparison_is_made_without_both_scaling_factors():
    restricted, general = cfa.fit(data("democracy"), scales=THREE), fitted("democracy")
    of_matrix = cfa.fit_correlations(data("democracy").cov(), 75, scales=THREE, correlate=PAIRS)
    assert_close(cfa.compare(restricted, of_matrix), cfa.compare(restricted, general))
    with pytest.raises(UserError, match="no robust difference test"):
        cfa.compare(restricted, of_matrix, robust=True)


def test_an_unknown_kind_of_estimate_is_refused():
    with pytest.raises(UserError, match="unique_covariance"):
        fitted("democracy").estimates("loadings")
