from functools import cache

import numpy as np
import pandas as pd
import pytest
from factor_analyzer import FactorAnalyzer, calculate_kmo
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ITERATED, REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import efa, reliability
from manyvars.methods._factors import rotation


@cache
def data(name):
    if name != "holzinger":
        return pd.read_csv(REFERENCE / "data" / f"efa-{name}.csv")
    pupils = datasets.holzinger()
    return pupils[pupils["school"] == "Grant-White"].loc[:, "t01_visperc":"t19_figword"]


@cache
def fitted(name, factors=None, rotation="promax", ordinal=False):
    return efa.fit(data(name), factors=factors, rotation=rotation, ordinal=ordinal)


def flagged(model, words):
    return any(words in flag for flag in model.flags)


@pytest.mark.parametrize(
    ("case", "options"),
    [
        *((f"holzinger-{how}", ("holzinger", 4, how)) for how in rotation.ROTATIONS),
        ("efa-bfi-oblimin", ("bfi", 5, "oblimin")),
        ("efa-bfi-ordinal", ("bfi", 5, "promax", True)),
        ("efa-lsat", ("lsat", 1, "promax", True)),
        ("efa-swiss-2", ("swiss", 2, "varimax")),
        ("efa-swiss-3", ("swiss", 3)),
    ],
)
def test_tables_agree_with_r_in_order_and_sign(case, options):
    tables = fitted(*options).tables()
    for name in ("eigenvalues", "loadings", "factor_correlations", "fit"):
        theirs = r_table(case, name)
        ours = tables[name].set_index(theirs.index.name).loc[theirs.index, theirs.columns]
        assert_close(ours, theirs, ITERATED)


def test_closed_forms_agree_with_r():
    model, theirs = fitted("holzinger", 4, "promax"), r_fit("holzinger-promax")
    assert_close([model.kmo, model.sphericity.chi_square], theirs[["kmo", "bartlett_chi_square"]])
    assert_close(model.eigenvalues, r_table("holzinger-promax", "eigenvalues")["eigenvalue"])
    assert_close(model.item_kmo, calculate_kmo(data("holzinger"))[0])
    assert model.flags == []


def test_bartlett_scores_agree_with_r_and_keep_the_row_names():
    scores = fitted("holzinger", 4, "promax").tables()["scores"].set_index("id")
    assert_close(scores, r_table("holzinger-promax", "bartlett_scores").reset_index(), ITERATED)
    assert scores.index.equals(data("holzinger").index)


def test_new_rows_are_scored_by_column_name_on_the_fitted_scale():
    model, x = fitted("holzinger", 4, "promax"), data("holzinger")
    assert_close(model.scores(x=x.iloc[:1, ::-1]), model.scores().iloc[:1])
    with pytest.raises(UserError, match="t02_cubes"):
        model.scores(x=x.drop(columns="t02_cubes"))


@pytest.mark.parametrize("how", rotation.ROTATIONS)
def test_rotation_keeps_the_implied_correlations(how):
    model = fitted("holzinger", 4, how)
    implied = model.loadings @ model.factor_correlations @ model.loadings.T
    assert_close(implied, model.unrotated @ model.unrotated.T)
    assert_close(np.diag(implied), 1 - model.uniquenesses)


def test_unfinished_oblimin_is_noticed():
    done, other = (fitted("holzinger", 4, how) for how in ("oblimin", "promax"))
    assert rotation.oblimin_converged(done.loadings, done.factor_correlations)
    assert not rotation.oblimin_converged(other.loadings, other.factor_correlations)


def test_correlations_or_covariances_alone_give_the_same_fit():
    x, model = data("holzinger"), fitted("holzinger", 4, "promax")
    for matrix in (x.corr(), x.cov()):
        alone = efa.fit_correlations(matrix, len(x), 4)
        assert_close(alone.loadings, model.loadings)
        assert_close(alone.test, model.test)
    assert "scores" not in alone.tables()


def test_mended_library_gives_our_unrotated_fit():
    efa.mend_factor_analyzer()
    x, model = data("holzinger"), fitted("holzinger", 4, "none")
    library = FactorAnalyzer(4, method="ml", rotation=None).fit(x)
    assert_close(library.loadings_, model.loadings, ITERATED)
    assert_close(library.sufficiency(len(x)), model.test, ITERATED)


def test_parallel_analysis_chooses_the_number_and_admits_doubt():
    model = fitted("holzinger")
    assert model.factors == 4
    assert flagged(model, "4 by the mean rule and 2 by the 95th")


def test_restarts_find_the_optimum_that_r_misses_and_say_so():
    model, theirs = fitted("crime", 1), r_fit("efa-crime")
    assert theirs["other_start"] < theirs["one_start"] - 10
    assert_close(model.test.chi_square, theirs["other_start"], ITERATED)
    assert model.loadings["F1"].sum() > 0
    assert flagged(model, "more than one peak")


def test_fragile_fits_are_flagged():
    swiss = fitted("swiss", 3)
    assert flagged(swiss, "Heywood case: the uniqueness of 'Fertility'")
    assert flagged(swiss, "no degrees of freedom")
    assert flagged(swiss, "With 47 rows")
    assert flagged(swiss, "Fewer than three variables")
    assert flagged(fitted("bfi", 5, "oblimin"), "'A1'")
    noise = efa.fit(pd.DataFrame(np.random.default_rng(1).normal(size=(200, 6))))
    assert flagged(noise, "could all be chance")


def test_smoothed_polychoric_correlations_still_give_sane_scores():
    model = efa.fit(data("bfi").head(50), factors=3, ordinal=True)
    assert model.smoothed and flagged(model, "not positive definite")
    assert (model.scores("regression").std() < 1.2).all()


def test_alpha_and_omega_agree_with_r_once_an_item_is_reversed():
    theirs, items = r_fit("efa-bfi-agreeableness"), data("bfi").iloc[:, :5]
    assert_close(reliability.alpha(items.assign(A1=7 - items["A1"])), theirs["alpha"])
    loadings = pd.DataFrame({"F1": [-0.6, 0.6, 0.6, 0.6, 0.6]}, items.columns)
    ours = reliability.by_factor(items.cov(), loadings).loc["F1"]
    assert_close(ours[["alpha", "standardised_alpha"]], theirs.iloc[:2])
    assert_close(ours["omega"], theirs["omega"], ITERATED)
    with pytest.raises(UserError, match="two items"):
        reliability.alpha(items[["A1"]])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda x: x, {"factors": 4}, "at most 3"),
        (lambda x: x, {"factors": 0}, "whole number"),
        (lambda x: x, {"ordinal": True, "impute": True}, "cannot be combined"),
        (lambda x: x, {"extraction": "pa"}, "Did you mean 'paf'"),
        (lambda x: x, {"rotation": "varimx"}, "Did you mean 'varimax'"),
        (lambda x: x, {"ordinal": True}, "'Fertility' has 46 different values"),
        (lambda x: x.iloc[:, :2], {}, "Choose more columns"),
        (lambda x: x.head(6), {}, "Too few rows"),
        (lambda x: x.assign(one=1), {}, "'one' is constant"),
        (lambda x: x.assign(total=x["Catholic"] + x["Education"]), {}, "'total' is collinear"),
        (lambda x: x.assign(gap=x["Catholic"].shift()), {}, "'gap' has missing"),
        (lambda x: x.assign(name="a"), {}, "'name' is not numeric"),
    ],
)
def test_refusals_name_the_cause(change, options, message):
    with pytest.raises(UserError, match=message):
        efa.fit(change(data("swiss")), **options)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0.2, 0.1], [0.5, 1, 0.1], [0.5, 0.5, 1]], "symmetric"),
        ([[1, 2, 3], [4, 5, 7]], "square"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, message):
    with pytest.raises(UserError, match=message):
        efa.fit_correlations(pd.DataFrame(matrix), 100, 1)


@settings(max_examples=5)
@given(st.integers(0, 2**32 - 1))
def test_order_units_and_names_change_nothing(seed):
    rng = np.random.default_rng(seed)
    x, model = data("holzinger"), fitted("holzinger", 4, "promax")
    order = rng.permutation(19)
    changed = (x.iloc[rng.permutation(len(x)), order] + 1e4) * 10.0 ** rng.integers(-9, 10, 19)
    names = ["<b>x</b>", "=1+1", "F1", "uniqueness", "id", *(f"я {i}" for i in range(14))]
    other = efa.fit(changed.set_axis(names, axis=1), factors=4)
    assert_close(other.loadings, model.loadings.iloc[order], 1e-5)
    assert_close(other.scores().loc[x.index], model.scores(), 1e-5)
    assert_close(other.kmo, model.kmo)
    assert other.tables()["loadings"]["variable"].tolist() == names


@pytest.mark.parametrize("how", ["varimax", "promax"])
def test_the_factors_shares_add_up_to_what_they_explain(how):
    model = efa.fit(datasets.holzinger().filter(regex=r"^t0\d"), factors=2, rotation=how)
    assert_close(model.shares.sum(), model.explained)
    if how == "varimax":
        assert_close(model.shares, (model.loadings**2).mean())


@pytest.mark.parametrize("how", ["ml", "minres", "paf"])
@pytest.mark.parametrize(
    ("case", "file", "k"), [("bfi", "efa-bfi", 5), ("democracy", "factors-democracy", 2)]
)
def test_extractions_and_indices_agree_with_psych(case, file, k, how):
    x, case = pd.read_csv(REFERENCE / "data" / f"{file}.csv"), f"efa-{how.removesuffix('f')}-{case}"
    model, theirs = efa.fit(x, factors=k, extraction=how, rotation="oblimin"), r_fit(case)
    assert_close(model.loadings.assign(u=model.uniquenesses), r_table(case, "loadings"), ITERATED)
    assert_close(
        model.scores("regression").head(6), r_table(case, "scores").reset_index(), ITERATED
    )
    assert_close([model.test.chi_square, model.tli, *model.rmsea_interval], theirs, ITERATED)


def test_names_set_the_number_and_head_every_table():
    model = efa.fit(data("holzinger"), names=["verbal", "spatial", "memory", "speed"])
    assert_close(model.loadings, fitted("holzinger", 4).loadings)
    assert list(model.tables()["scores"]) == ["id", "verbal", "spatial", "memory", "speed"]
    assert_close(model.transform(data("holzinger")), model.scores())


def test_a_stated_item_is_never_said_to_need_reversing():
    scales = {trait: [f"{trait}{i}" for i in range(1, 6)] for trait in "ACENO"}
    model = efa.fit(data("bfi"), factors=5, scales=scales)
    assert model.agreement.groupby("scale")["factor"].first().nunique() == 5
    assert "negative_loading" not in {flag.code for flag in model.flags}
    assert flagged(efa.fit(data("bfi"), factors=3, scales=scales), "fall on one factor")


def test_a_poor_fit_names_the_next_number_of_factors_if_that_is_identified():
    for x, advised in ((data("holzinger"), True), (datasets.usarrests(), False)):
        flag = next(flag for flag in efa.fit(x, factors=1).flags if flag.code == "poor_fit")
        assert ("factors = 2" in flag) == advised
