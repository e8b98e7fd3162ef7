import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture
from support import ITERATED, REFERENCE, assert_close, r_table

from manyvars import UserError, datasets
from manyvars.methods import mixture
from manyvars.methods.mixture import search
from manyvars.methods.scaling import standardise


def load(name):
    if name == "penguins":
        return datasets.penguins().iloc[:, 2:6].dropna()
    return pd.read_csv(REFERENCE / "data" / f"clusters-{name}.csv")


def groups(n, seed=0):
    """Two long groups side by side, holding two thirds and a third of the rows."""
    rng, side = np.random.default_rng(seed), np.arange(n) % 3 == 0
    along, across = 4 * rng.normal(size=n), 10 * side + rng.normal(size=n)
    return pd.DataFrame({"a": 3 * along + across, "b": 3 * along - across}), side + 1


def codes(result):
    return [flag.code for flag in result.flags]


@pytest.mark.parametrize("name", ["penguins", "faithful", "crabs"])
def test_every_bic_is_as_low_as_rs(name):
    keys = ["k", "covariance"]
    theirs = r_table(f"{name}-mixture", "bic").reset_index().set_index(keys)["bic"]
    ours = mixture.fit(load(name)).tables()["bic"].set_index(keys)["bic"][theirs.index]
    assert_close(ours[1], theirs[1])
    assert (ours <= theirs + ITERATED).all()  # R makes one start, and may miss the best


def test_old_faithful_has_rs_three_tied_components_which_the_librarys_defaults_miss():
    x = load("faithful")
    result, theirs = mixture.fit(x), r_table("faithful-mixture", "bic")["bic"].min()
    assert (result.k, result.covariance) == (3, "tied")
    assert result.bic["tied"][3] == pytest.approx(theirs, abs=ITERATED)
    z = standardise(x)
    hasty = [GaussianMixture(3, covariance_type="tied", random_state=s).fit(z) for s in range(5)]
    assert max(one.bic(z) for one in hasty) > theirs + 6


@pytest.mark.parametrize("shape", mixture.SHAPES)
def test_the_parameters_give_the_likelihood_and_are_a_fixed_point_of_em(shape):
    x = load("penguins")
    result = mixture.fit(x, clusters=4, covariance=shape)
    normals = map(multivariate_normal, result.centres.to_numpy(), result.covariances)
    joint = result.summary["weight"].to_numpy() * np.column_stack([n.pdf(x) for n in normals])
    assert_close(result.probabilities, joint / joint.sum(axis=1, keepdims=True))
    standardised = np.log(joint.sum(axis=1) * x.std().prod()).sum()
    assert_close(result.log_likelihood, standardised)
    shares = result.probabilities.to_numpy()
    assert_close(result.centres, shares.T @ x.to_numpy() / shares.sum(axis=0)[:, None], ITERATED)
    assert_close(result.predictions(x.iloc[:, ::-1]).iloc[:, 1:], shares)


def test_long_groups_side_by_side_are_found():
    x, truth = groups(300)
    result = mixture.fit(x)
    assert (result.k, result.covariance, result.flags) == (2, "tied", [])
    assert (result.clusters == truth).all()


def test_a_large_table_is_searched_on_samples_and_scored_on_all_rows(monkeypatch):
    x = groups(3_000)[0]
    exact = mixture.fit(x, clusters=2)
    monkeypatch.setattr(search, "POLISH_ROWS", 1_500)
    assert (mixture.fit(x, clusters=2).bic - exact.bic).loc[:2].abs().max(axis=None) < 0.1


def test_tight_groups_keep_their_shared_covariance_beyond_the_first_sample():
    x, truth = groups(2_400)
    result = mixture.fit(x + 5_000 * truth[:, None], covariance="tied")
    assert result.summary["size"].tolist() == [1_600, 800]


def test_no_component_collapses_onto_repeated_rows():
    x = groups(90)[0]
    result = mixture.fit(pd.concat([x, *[x.head(1)] * 5]), clusters=3, covariance="full")
    assert np.linalg.eigvalsh(result.covariances).min() > 1e-3


@settings(max_examples=3)
@given(st.integers(0, 999), st.floats(1e-6, 1e6))
def test_row_order_units_and_names_change_nothing(seed, unit):
    x = groups(90, seed)[0]
    other = (x.sample(frac=1, random_state=seed) + 50) * [unit, 3]
    first, second = mixture.fit(x), mixture.fit(other.set_axis(["cluster", "$я$"], axis=1))
    assert second.clusters.sort_index().equals(first.clusters)
    assert_close(second.bic.min(axis=None), first.bic.min(axis=None))


def test_flags():
    rng = np.random.default_rng(0)
    assert "close_bic" in codes(mixture.fit(load("faithful")))
    skewed = mixture.fit(pd.DataFrame(rng.lognormal(size=(300, 2))))
    assert {"skewed", "one_peak"} <= set(codes(skewed))
    assert "few_values" in codes(mixture.fit(groups(90)[0].assign(c=rng.integers(5, size=90))))
    assert "few_rows" in codes(mixture.fit(datasets.pottery().iloc[:, :9], clusters=3))
    forced = mixture.fit(load("faithful"), clusters=1)
    assert codes(forced) == ["close_bic"]  # and no claim that there are no clusters


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (groups(9)[0], {}, "Too few rows"),
        (pd.DataFrame(np.eye(51)), {}, "at most 50"),
        (groups(30)[0].eval("c = a + b"), {}, "'c' is collinear"),
        (groups(30)[0], {"covariance": "diag"}, "Did you mean 'diagonal'"),
        (groups(30)[0], {"clusters": 16}, "from 1 to 15"),
        (pd.DataFrame({"a": [0, 1] * 10}), {"clusters": 2, "covariance": "full"}, "collapses"),
    ],
)
def test_refusals(x, options, message):
    with pytest.raises(UserError, match=message):
        mixture.fit(x, **options)


def test_a_tiny_table_is_not_given_a_component_for_each_pair():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(16, 6)))
    assert list(mixture.fit(x).bic.index) == [1, 2, 3, 4]


def test_a_cluster_at_a_limit_of_detection_is_flagged():
    x = groups(150)[0]
    assert "heaped" not in codes(mixture.fit(x, covariance="tied"))
    below = np.where(np.arange(150) % 3 == 0, -9, np.random.default_rng(1).normal(size=150))
    (flag,) = (
        f for f in mixture.fit(x.assign(c=below), covariance="tied").flags if f.code == "heaped"
    )
    assert list(flag.columns) == ["c"]


def test_a_number_that_is_set_is_fitted_in_full_though_its_bic_is_poor():
    x = groups(1_500)[0]
    result = mixture.fit(x, clusters=4, covariance="diagonal")
    shares = result.probabilities.to_numpy()
    assert_close(result.summary["weight"], shares.mean(axis=0), ITERATED)
