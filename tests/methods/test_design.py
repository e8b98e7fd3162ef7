import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, assert_close, r_table

from manyvars import UserError
from manyvars.methods import design

NAMES = {
    "body_mass_g": "y",
    "bill_length_mm": "x",
    "bill_depth_mm": "z",
    "species": "a",
    "sex": "b",
    "year": "year",
    "flipper_length_mm": "flipper length",
}
DATA = pd.read_csv(ROOT / "data/penguins.csv").dropna()[list(NAMES)].rename(columns=NAMES)
R = r_table("penguins-design", "columns")


def learnt(text, data=DATA, **options):
    return design.learn(design.parse(text, data.columns), data, **options)


@pytest.mark.parametrize("text", R.index.unique())
def test_names_order_and_values_are_rs_for_old_and_new_rows(text):
    coding, theirs = learnt(text), R.loc[[text]]
    assert list(coding.names) == list(theirs["term"])
    for rows, column in [(DATA, "fitted"), (DATA.head(), "new")]:
        assert_close(np.arange(1, len(rows) + 1) @ coding.matrix(rows), theirs[column])


@pytest.mark.parametrize(
    "left",
    ["y", "log(y)", "log(y + 1, 10)", "log2(y)", "sqrt(y)", "I(1000 / y)", "I(y^2)", "scale(y)"],
)
def test_a_transformed_response_goes_back_to_its_own_units(left):
    coding = learnt(f"{left} ~ x")
    assert_close(coding.own_units(coding.response(DATA).to_numpy()), DATA["y"])


def test_a_ratio_of_two_columns_has_no_way_back():
    assert learnt("I(y / z) ~ x").own_units(np.ones(3)) is None


def test_a_reference_level_comes_first():
    coding = learnt("y ~ a + factor(year)", reference={"a": "Gentoo", "year": "2008"})
    assert coding.references == {"a": "Gentoo", "factor(year)": 2008}
    assert list(coding.names[1:3]) == ["aAdelie", "aChinstrap"]
    for wrong in [{"a": "Emperor"}, {"x": 1}]:
        with pytest.raises(UserError, match="reference"):
            learnt("y ~ a + x", reference=wrong)


def test_an_unseen_category_is_refused_by_name():
    with pytest.raises(UserError, match=r"'a' has .* 'Emperor'"):
        learnt("y ~ a").matrix(pd.DataFrame({"a": ["Gentoo", "Emperor"]}))


@given(st.text(min_size=1).filter(lambda name: name not in DATA))
def test_any_name_can_be_quoted(name):
    data = DATA.rename(columns={"x": name})
    coding = learnt(f"y ~ log({design.quoted(name)})", data)
    assert_close(coding.matrix(data)[:, 1], np.log(DATA["x"]))


@given(st.lists(st.sampled_from([*"xab012+-*:/^().,~=|!<", "log(", "I(", "poly(", "'s'"])))
def test_any_text_is_coded_or_refused(pieces):
    try:
        coding = learnt("y ~ " + " ".join(pieces))
    except UserError:
        return
    assert np.isfinite(coding.matrix(DATA)).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ print(x)", "no function 'print'"),
        ("y ~ I(x.sum())", "no function 'x.sum'"),
        ("y ~ I((x).real)", "cannot be read"),
        ("y ~ I(x[0])", "cannot be read"),
        ("y ~ {x + 1}", "cannot be read"),
        ("y ~ I(x * 9^9^9^9)", "no finite value"),
        ("y ~ np", "'np', which is not a column"),
        ("y ~ yaer", "Did you mean 'year'"),
        ("y ~ flipper length", "backticks"),
        ("y ~ x + x^2", r"Write I\(x\^2\)"),
        ("y ~ x / 10", r"I\(x / 10\)"),
        ("y ~ x + (1 | a)", "'mixed'"),
        ("y ~ log(a)", "'a' holds categories"),
        ("y ~ log(z - 15)", "no finite value"),
        ("y ~ poly(year, 3)", "from 1 to 2"),
        ("y ~ (x + z + a + b)^99", "expands to more"),
        ("y ~ x + y", "both sides"),
        ("y + x ~ z", "left side"),
        ("y ~ log(x", "never closed"),
        ("y ~", "no right side"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(UserError, match=message):
        learnt(text)


def test_a_spline_is_sent_to_poly():
    with pytest.raises(UserError, match=r"no function 'ns'. For a curve, write poly"):
        design.parse("y ~ ns(x, 3)", ["x", "y"])


def test_an_empty_cell_of_an_interaction_is_named():
    data = DATA.query("not (a == 'Gentoo' and b == 'male')")
    with pytest.raises(UserError, match="No row has a = Gentoo together with b = male"):
        design.orthogonalise(learnt("y ~ a * b", data), data)
