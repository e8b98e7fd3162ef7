import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.linalg import block_diag
from support import ITERATED, REFERENCE, assert_close, r_fit, r_table

from manyvars import UserError, datasets
from manyvars.methods import mixed
from manyvars.methods.mixed import blocks, notation

SLEEP = datasets.sleep()
SLOPES = "Reaction ~ Days + (Days | Subject)"


def data(name):
    return pd.read_csv(REFERENCE / "data" / f"mixed-{name}.csv")


def visits():
    long = datasets.depression().melt(
        ["patient", "treatment", "bdi.pre"],
        ["bdi.2m", "bdi.3m", "bdi.5m", "bdi.8m"],
        "month",
        "bdi",
    )
    return long.assign(month=long["month"].str[4].astype(int)).dropna()


def codes(frame, formula):
    return [flag.code for flag in mixed.fit(frame, formula=formula).flags]


CASES = {
    "sleep": (SLEEP, SLOPES),
    "depression": (visits(), "bdi ~ bdi.pre + month + treatment + (1 | patient)"),
    "mixed-oats": (data("oats"), "Y ~ N * V + (1 | B/V)"),
    "mixed-oats-unbalanced": (data("oats").drop(range(6, 72, 7)), "Y ~ N * V + (1 | B/V)"),
    "mixed-orthodont": (data("orthodont"), "distance ~ I(age - 11) * Sex + (age | Subject)"),
    "mixed-orthodont-uncorrelated": (
        data("orthodont"),
        "log(distance) ~ age + Sex + (age || Subject)",
    ),
    "mixed-pixel": (data("pixel"), "pixel ~ day + I(day^2) + (day | Dog) + (1 | Side:Dog)"),
    "mixed-machines": (data("machines"), "score ~ Machine + (0 + Machine | Worker)"),
    "mixed-penicillin": (data("penicillin"), "diameter ~ 1 + (1 | plate) + (1 | sample)"),
    "mixed-dyestuff": (data("dyestuff"), "Yield ~ 1 + (1 | Batch)"),
}


@pytest.mark.parametrize("case", CASES)
def test_tables_agree_with_lmertest(case):
    frame, formula = CASES[case]
    tables = mixed.fit(frame, formula=formula).tables()
    for file in (REFERENCE / "tables" / case).glob("*.csv"):
        if file.stem in ("fit", "comparison"):
            continue
        theirs = pd.read_csv(file, dtype={"level": str})
        keys = [key for key in ("group", "level", "term") if key in theirs]
        ours, theirs = (t.fillna({"term": ""}).set_index(keys) for t in (tables[file.stem], theirs))
        assert sorted(ours.index) == sorted(theirs.index)
        assert_close(ours.loc[theirs.index, theirs.columns], theirs, ITERATED)
    ours = tables["fit"].set_index("statistic")["value"]
    assert_close(ours[["n", "reml_criterion"]], r_fit(case))


@pytest.mark.parametrize(
    ("case", "simpler"),
    [
        ("mixed-oats", "Y ~ N + (1 | B/V)"),
        ("mixed-orthodont", "distance ~ I(age - 11) * Sex + (1 | Subject)"),
    ],
)
def test_formulas_are_compared_by_maximum_likelihood(case, simpler):
    frame, formula = CASES[case]
    model, theirs = mixed.fit(frame, formula=[simpler, formula]), r_table(case, "comparison")
    assert_close(model.comparison[theirs.columns], theirs, 1e-5)
    assert_close(model.statistics["reml_criterion"], r_fit(case)["reml_criterion"])


def test_the_first_formula_may_have_no_random_term():
    model = mixed.fit(SLEEP, formula=["Reaction ~ Days", SLOPES])
    line = stats.linregress(SLEEP["Days"], SLEEP["Reaction"])
    residuals = SLEEP["Reaction"] - line.intercept - line.slope * SLEEP["Days"]
    deviance = -2 * stats.norm.logpdf(residuals, scale=residuals.std(ddof=0)).sum()
    assert_close(model.comparison["deviance"][1], deviance)
    assert model.comparison["df"][2] == 3


def test_a_balanced_design_gives_the_t_test_of_each_persons_slope():
    slopes = SLEEP.groupby("Subject").apply(lambda p: np.polyfit(p["Days"], p["Reaction"], 1)[0])
    test = stats.ttest_1samp(slopes, 0)
    row = mixed.fit(SLEEP, formula=SLOPES).coefficients.loc["Days"]
    assert_close(row[["statistic", "df"]], [test.statistic, test.df], 1e-4)
    assert abs(row["df"] - test.df) < 5e-4  # so that it is right to three decimals
    assert_close(row[["conf_low", "conf_high"]], test.confidence_interval(), 1e-4)


def simulated(seed, crossed, schools=64):
    """Unbalanced, with slopes at two levels. The inner groups are nested in the outer, or not."""
    rng = np.random.default_rng(seed)
    inner = rng.integers(3 * schools, size=15 * schools)
    outer = rng.integers(schools, size=len(inner)) if crossed else np.sqrt(inner * schools / 3) // 1
    frame = pd.DataFrame({"a": inner, "b": outer.astype(int), "x": rng.normal(size=len(inner))})
    frame["c"] = frame["b"] // 4
    effects = {name: rng.normal(size=(2, 3 * schools))[:, frame[name]] for name in "abc"}
    own = sum(level + slope * frame["x"] / 2 for level, slope in effects.values())
    return frame.assign(y=own + frame["x"] + rng.normal(size=len(inner)))


@pytest.mark.parametrize("crossed", [False, True])
def test_large_designs_agree_with_the_whole_covariance_matrix(crossed):
    frame = simulated(1, crossed)
    model = mixed.fit(frame, formula="y ~ x + (x | a) + (x | b) + (x | c)")
    assert model.maximum.curvature.point.solution.equations.blocks.dense == crossed
    x, y = np.c_[np.ones(len(frame)), frame["x"]], frame["y"].to_numpy()
    same = {name: np.equal.outer(*[frame[name].to_numpy()] * 2) for name in "abc"}
    fitted = {name: model.random[name].covariance.to_numpy() for name in "abc"}
    noise = model.statistics["sigma"] ** 2 * np.eye(len(x))

    def criterion(covariances):
        v = noise + sum(same[name] * (x @ g @ x.T) for name, g in covariances.items())
        weighted = np.linalg.solve(v, np.c_[x, y])
        information = x.T @ weighted[:, :2]
        beta = np.linalg.solve(information, x.T @ weighted[:, 2])
        logs = np.linalg.slogdet(v)[1] + np.linalg.slogdet(information)[1]
        squares = (y - x @ beta) @ weighted @ np.r_[-beta, 1]
        return logs + squares + (len(y) - 2) * np.log(2 * np.pi), beta

    best, beta = criterion(fitted)
    assert_close(model.statistics["reml_criterion"], best, 1e-8)
    assert_close(model.coefficients["estimate"], beta)
    for name in "abc":
        for stretch in (np.diag([1.01, 0.99]), np.diag([0.99, 1.01])):
            assert criterion(fitted | {name: stretch @ fitted[name] @ stretch})[0] > best


def test_predictions_solve_hendersons_equations():
    frame, formula = CASES["mixed-pixel"]
    model = mixed.fit(frame, formula=formula)
    x = np.vander(frame["day"], 3, increasing=True)
    dogs = pd.get_dummies(frame["Dog"]).to_numpy(float)
    sides = pd.get_dummies(frame["Side"] + frame["Dog"].astype(str)).to_numpy(float)
    w = np.c_[x, np.einsum("ng,nk->ngk", dogs, x[:, :2]).reshape(len(x), -1), sides]
    noise = model.statistics["sigma"] ** 2
    dog, side = (np.linalg.inv(model.random[name].covariance) for name in ("Dog", "Side:Dog"))
    precision = w.T @ w / noise + block_diag(np.zeros((3, 3)), *[dog] * 10, *[side] * 20)
    hat = w @ np.linalg.solve(precision, w.T)
    found = model.predictions(frame)
    assert_close(found["predicted"], hat @ frame["pixel"] / noise)
    assert_close(model.predict(frame), model.fitted)
    widths = (found["pred_high"] - found["pred_low"]) / (found["conf_high"] - found["conf_low"])
    assert_close(widths, np.sqrt(1 + noise / np.diag(hat)))


def test_a_new_or_absent_group_gets_the_average_and_a_wider_interval():
    model = mixed.fit(SLEEP, formula=SLOPES)
    new = pd.DataFrame({"Days": [0, 0, 0, None], "Subject": [308, 999, None, 308]})
    found = model.predictions(new)
    intercept = r_table("sleep", "coefficients").loc["(Intercept)"]
    assert_close(found["predicted"][1:3], [intercept["estimate"]] * 2)
    assert found["new_group"][:3].tolist() == [False, True, True]
    assert found.loc[3].isna().all()
    sds = r_table("sleep", "variances")["sd"].to_numpy()
    spread = np.sqrt(intercept["std_error"] ** 2 + sds[0] ** 2 + sds[2] ** 2)
    assert_close(
        found["pred_high"][1] - found["predicted"][1], stats.t.ppf(0.975, 17) * spread, ITERATED
    )
    assert_close(model.predict(new[["Days"]][:1]), [intercept["estimate"]])


def test_a_transformed_response_is_also_predicted_in_its_own_units():
    model = mixed.fit(SLEEP, formula="I(1000 / Reaction) ~ Days + (Days | Subject)")
    found = model.predictions(SLEEP)
    assert_close(found["predicted"], model.fitted)
    assert_close(found["original_predicted"], 1000 / model.fitted)
    assert_close(found["original_pred_low"], 1000 / found["pred_high"])


def test_the_reference_level_turns_a_coefficient_round():
    frame, formula = CASES["depression"]
    model = mixed.fit(frame, formula=formula, reference={"treatment": "BtheB"})
    theirs = r_table("depression", "coefficients")["estimate"]["treatmentBtheB"]
    assert_close(model.coefficients["estimate"]["treatmentTAU"], -theirs, ITERATED)


@given(st.integers(0, 10_000), st.integers(-8, 8), st.integers(-8, 8))
def test_order_names_units_and_origin_change_nothing(seed, x_power, y_power):
    frame = SLEEP.sample(frac=1, random_state=seed)
    changed = {
        "y | (1)": (frame["Reaction"] + seed) * 10.0**y_power,
        "day of test": (frame["Days"] + seed) * 10.0**x_power,
        "<b>": frame["Subject"].str[::-1],
    }
    formula = "`y | (1)` ~ `day of test` + (`day of test` | `<b>`)"
    slope = mixed.fit(pd.DataFrame(changed), formula=formula).coefficients.iloc[1]
    theirs = r_table("sleep", "coefficients").loc["Days"]
    assert_close(slope[["statistic", "df"]], theirs[["statistic", "df"]], ITERATED)


@pytest.mark.parametrize(
    ("text", "fixed", "random"),
    [
        ("y ~ (1|g)", "y ~ 1", [("1", ("g",))]),
        ("y ~ (1|g) + x - 1", "y ~ 1 + x - 1", [("1", ("g",))]),
        ("y ~ 0 + x + (0 + x|g)", "y ~ 0 + x", [("0 + x", ("g",))]),
        ("y ~ I(a | b) + (x||g)", "y ~ I(a | b)", [("1", ("g",)), ("0 + x", ("g",))]),
        ("y ~ (a + b)^2 + (1|g/h)", "y ~ (a + b)^2", [("1", ("g",)), ("1", ("h", "g"))]),
    ],
)
def test_notation(text, fixed, random):
    read = notation.read(text)
    assert (read.fixed, [(term.effects, term.columns) for term in read.random]) == (fixed, random)


def test_a_dot_leaves_out_the_groups():
    model = mixed.fit(
        SLEEP.drop(columns="Reaction"), SLEEP["Reaction"], formula="~ . + (1 | Subject)"
    )
    assert list(model.coefficients.index) == ["(Intercept)", "Days"]


ODD = SLEEP.assign(
    row=range(180),
    one="a",
    copy=SLEEP["Subject"] + "x",
    pair=np.arange(180) // 2,
    slow=SLEEP["Reaction"] > 300,
    mean=SLEEP.groupby("Subject")["Reaction"].transform("mean"),
    exact=SLEEP["Subject"].astype(int) + SLEEP["Days"],
)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Reaction ~ Days", "suit regression"),
        ("Reaction ~ Days + 1 | Subject", "between brackets"),
        ("Reaction ~ Days * (1 | Subject)", "plus sign"),
        ("Reaction ~ Days + (1 | )", "not a random term"),
        ("Reaction ~ Days + (1 | Subject", "never closed"),
        ("Reaction ~ Days + (1 | log(Days))", "not a grouping"),
        ("Reaction ~ Days + (1 | subject)", "Did you mean 'Subject'"),
        ("Reaction ~ Days + (__import__('os') | Subject)", "__import__"),
        ("Reaction ~ Days + (1 | row)", "single row"),
        ("Reaction ~ Days + (1 | one)", "only one group"),
        ("Reaction ~ Days + (Days | pair)", "Leave out a random slope"),
        ("Reaction ~ Subject + (1 | Subject)", "not both"),
        ("Reaction ~ Days + (1 | Subject) + (1 | copy)", "same groups"),
        ("Reaction ~ Days + (1 | Subject) + (Days | Subject)", "slope alone"),
        ("slow ~ Days + (1 | Subject)", 'logistic, with clustered_by = "Subject"'),
        ("mean ~ Days + (1 | Subject)", "one row for each group"),
        ("exact ~ Days + (1 | Subject)", "exactly"),
        ([SLOPES, "Reaction ~ Days + (1 | Subject)"], "not a simpler case"),
        (["log(Reaction) ~ Days + (1 | Subject)", SLOPES], "not a simpler case"),
    ],
)
def test_refusals(formula, message):
    with pytest.raises(UserError, match=message):
        mixed.fit(ODD, formula=formula)


def test_too_many_crossed_effects_are_refused():
    rng = np.random.default_rng(0)
    groups = rng.integers(2 * blocks.MOST_LINKED, size=(40_000, 2))
    frame = pd.DataFrame(groups, columns=["a", "b"]).assign(y=rng.normal(size=40_000))
    with pytest.raises(UserError, match="the limit is"):
        mixed.fit(frame, formula="y ~ (1 | a) + (1 | b)")


def test_singular_fits_are_flagged():
    assert codes(*CASES["mixed-dyestuff"]) == ["singular"]
    # Each person's slope is made a multiple of her level.
    own = SLEEP.groupby("Subject")["Reaction"].transform("mean") - 300
    noise = np.tile([1, -1, -1, 1, 0, 0, 1, -1, -1, 1], 18)
    tied = mixed.fit(SLEEP.assign(Reaction=own * (1 + SLEEP["Days"]) + 20 * noise), formula=SLOPES)
    assert "perfectly correlated" in tied.flags[0]
    assert "singular" not in codes(SLEEP, SLOPES)


def test_a_missing_slope_is_flagged_with_a_formula_that_cures_it():
    flags = mixed.fit(SLEEP, formula="Reaction ~ Days + (1 | Subject)").flags
    (flag,) = [flag for flag in flags if flag.code == "missing_slope"]
    cured = mixed.fit(SLEEP, formula=flag.settings[0].value)
    assert_close(cured.statistics["reml_criterion"], r_fit("sleep")["reml_criterion"])
    assert "missing_slope" not in [flag.code for flag in cured.flags]


def test_other_flags():
    pixel, growth = data("pixel"), data("orthodont")
    assert "curved" in codes(pixel, "pixel ~ day + (day | Dog) + (1 | Side:Dog)")
    assert "curved" not in codes(*CASES["mixed-pixel"])
    assert "few_groups" in codes(pixel, "pixel ~ day + (1 | Dog) + (1 | Side)")
    assert "slope_between_groups" in codes(growth, "distance ~ age + (Sex | Subject)")
    assert "still_correlated" in codes(
        data("machines"), "score ~ Machine + (0 + Machine || Worker)"
    )
    assert "outliers" in codes(SLEEP, SLOPES)
    assert "few_values" in codes(SLEEP.assign(Reaction=SLEEP["Reaction"] // 60), SLOPES)


def test_data_that_obey_the_model_are_seldom_flagged():
    def drawn(seed):
        rng = np.random.default_rng(seed)
        level, slope = rng.normal(size=(2, 18)).repeat(10, axis=1)
        return SLEEP.assign(Reaction=2 * level + slope * SLEEP["Days"] + rng.normal(size=180))

    assert sum(bool(codes(drawn(seed), SLOPES)) for seed in range(40)) <= 4


@pytest.mark.parametrize("seed", [3, 4])
def test_effects_that_dwarf_the_noise_are_found(seed):
    """In a balanced design, REML is the covariance of the groups' own lines, less their noise."""
    rng, x = np.random.default_rng(seed), np.c_[np.ones(20), np.linspace(8, 12, 20)]
    y = x @ (rng.normal(size=(2, 40)) * [[30], [3000]]) + rng.normal(size=(20, 40))
    lines, squares = np.linalg.lstsq(x, y)[:2]
    expected = np.cov(lines) - squares.mean() / 18 * np.linalg.inv(x.T @ x)
    data = pd.DataFrame({"y": y.ravel(), "x": x[:, 1].repeat(40), "g": np.tile(range(40), 20)})
    model = mixed.fit(data, formula="y ~ x + (x | g)")
    assert model.random["g"].sds.tolist() == pytest.approx(np.sqrt(np.diag(expected)), rel=1e-3)
