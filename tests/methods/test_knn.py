import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import REFERENCE, assert_close, r_table

from manyvars import UserError
from manyvars.methods import knn
from manyvars.methods.classes import rates
from manyvars.methods.knn import sampling
from manyvars.methods.scaling import standardise


def outside(name):
    """A data set from R, whose last column is the response."""
    data = pd.read_csv(REFERENCE / "data" / f"classify-{name}.csv").dropna()
    return data.iloc[:, :-1], data.iloc[:, -1]


def discrete(seed, n=80, p=2, levels=4):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.integers(levels, size=(n, p))).add_prefix("x")
    return x, pd.Series(rng.choice(list("abc"), n))


def continuous(n, p):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(n, p))).add_prefix("x")
    return x, x["x0"] + rng.normal(size=n) > 0


def error_by_definition(x, y, k, metric):
    distances = cdist(x, x, metric)
    np.fill_diagonal(distances, np.inf)
    voters = distances <= np.sort(distances)[:, [k - 1]]
    own = pd.get_dummies(y, dtype=int).to_numpy()
    tally = voters @ own
    leaders = tally == tally.max(axis=1, keepdims=True)
    return 1 - ((leaders * own).sum(axis=1) / leaders.sum(axis=1)).mean()


def test_errors_agree_with_r():
    tables = knn.fit(*outside("pima")).tables()
    ours, theirs = tables["errors"].set_index("k"), r_table("classify-pima-knn", "errors")
    assert list(ours.index) == list(range(1, 51))
    assert_close(ours.loc[theirs.index], theirs)
    assert tables["fit"].iloc[0].tolist() == ["n", 200]


@pytest.mark.parametrize("k", [1, 4, 15])
def test_tied_neighbours_vote_as_in_r(k):
    ours = knn.fit(*outside("biopsy"), neighbours=k, standardise=False).left_out["vote_share"]
    assert_close(ours, r_table("classify-biopsy", "vote_shares").reset_index()[f"k{k}"])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("p", "levels"), [(1, 3), (3, 4), (7, 2), (14, 2)])
def test_leave_one_out_follows_the_definition_despite_rounding(p, levels, metric):
    x, y = discrete(p, 120, p, levels)
    scipy_name = metric.replace("manhattan", "cityblock")
    expected = [error_by_definition(x, y, k, scipy_name) for k in range(1, 13)]
    assert_close(
        knn.errors(x / 10 + 100.3, y, 12, metric=metric, standardise=False), expected, 1e-12
    )


@pytest.mark.parametrize("p", [3, 12])
def test_without_ties_the_library_agrees(p):
    x, y = continuous(300, p)
    x /= x[:200].std()
    errors = knn.errors(x[:200], y[:200], 15, test=(x[200:], y[200:]))
    for k in (1, 7, 15):
        library = KNeighborsClassifier(k).fit(x[:200], y[:200])
        assert_close(errors[k], 1 - library.score(x[200:], y[200:]))
        assert_close(knn.votes(x[:200], y[:200], x[200:], k) / k, library.predict_proba(x[200:]))
        assert list(knn.predict(x[:200], y[:200], x[200:], k)) == list(library.predict(x[200:]))


@given(st.integers(0, 1000))
def test_row_order_units_and_names_change_nothing(seed):
    rng = np.random.default_rng(seed)
    x, y = discrete(seed)
    moved = (x * 10.0 ** rng.integers(-3, 6, 2) + 7).sample(frac=1, random_state=seed)
    names = dict(zip("abc", rng.permutation(["<b>x</b>", "=1+1", "Ж"]), strict=True))
    before, after = (
        knn.fit(x, y, neighbours=2),
        knn.fit(moved, y.map(names)[moved.index], neighbours=2),
    )
    assert_close(after.errors, before.errors, 1e-12)
    predicted = after.left_out["predicted"].sort_index()
    assert list(predicted) == list(before.left_out["predicted"].map(names))


def test_votes_for_a_range_of_k_are_those_of_each_k():
    x, y = discrete(1)
    together = knn.votes(x, y, x + 0.3, range(1, 20, 6))
    assert all(together[k].equals(knn.votes(x, y, x + 0.3, k)) for k in (1, 7, 13, 19))


def test_a_tied_vote_favours_no_class():
    x, y = pd.DataFrame({"x": np.zeros(6)}), list("aabbcc")
    new = pd.DataFrame({"x": np.arange(3000.0)})
    assert (knn.votes(x, y, new, 1) == 2).all(axis=None)
    assert (knn.predict(x, y, new, 1).value_counts() - 1000).abs().max() < 100  # four SDs
    assert_close(knn.errors(x, y, 1, test=(new, ["c"] * 3000)), [2 / 3])


def test_a_row_is_its_own_neighbour_only_in_the_training_error():
    x, y = continuous(100, 2)
    assert knn.errors(x, y, 1, test=(x, y))[1] == 0 < knn.errors(x, y, 1)[1]


def test_when_every_row_votes_the_error_is_the_minority_share():
    x, y = outside("pima")
    assert_close(knn.errors(x, y, 199)[199], (y == "Yes").mean())


def test_a_test_class_that_training_lacks_is_an_error():
    x, y = continuous(50, 2)
    assert knn.errors(x, y, 1, test=(x[:2], ["new", "new"]))[1] == 1


def test_many_tied_rows_need_no_sample():
    x, y = discrete(0, n=100_000)
    result = knn.fit(x, y)
    assert not result.sampled
    assert_close(result.left_out["voters"], x.groupby(list(x)).transform("size") - 1)
    assert any("equal distances" in flag for flag in result.flags)


@pytest.fixture
def small_samples(monkeypatch):
    for name, value in {"ALWAYS_WHOLE": 200, "_QUICK": 0, "SAMPLE": 300, "_RARE": 50}.items():
        monkeypatch.setattr(sampling, name, value)


def with_rare_class(n=4000, rare=40):
    x, y = continuous(n, 3)
    x.iloc[:rare] = x.iloc[:rare] / 2 + 1.5
    return x, y.map({True: "high", False: "low"}).mask(x.index < rare, "rare")


def test_a_sample_keeps_a_rare_class_whole_and_is_weighted(request):
    x, y = with_rare_class()
    whole = knn.fit(x, y, neighbours=5)
    request.getfixturevalue("small_samples")
    part = knn.fit(x, y, neighbours=5)
    assert part.sampled and not whole.sampled and part.flags[0].code == "sampled"
    rows = part.left_out.drop(columns="weight")
    assert rows.equals(whole.left_out.loc[rows.index, rows.columns])
    assert_close(part.confusion.sum(axis=1), y.value_counts().sort_index())
    assert_close(part.confusion.loc["rare"], whole.confusion.loc["rare"])
    assert_close(rates(part.confusion).loc["rare"], rates(whole.confusion).loc["rare"], 0.05)
    assert abs(part.error - whole.error) < 3 * part.standard_error
    assert part.majority_error == whole.majority_error


def test_a_sample_depends_on_neither_row_order_nor_names(small_samples):
    x, y = with_rare_class()
    renamed = y.map({"high": "c", "low": "b", "rare": "a"})
    assert_close(knn.fit(x[::-1], renamed[::-1]).errors, knn.fit(x, y).errors)


def test_every_row_of_a_tall_narrow_table_is_predicted():
    assert not knn.fit(*continuous(25_000, 2), k_max=3).sampled


def test_every_way_to_predict_standardises_by_the_training_rows():
    x, y = load_wine(return_X_y=True, as_frame=True)
    train, new, known, actual = x[::2], x[1::2], y[::2], y[1::2]
    library = make_pipeline(StandardScaler(), KNeighborsClassifier(5)).fit(train, known)
    shares = library.predict_proba(new)
    clear = shares.max(axis=1) > 0.5
    predicted = knn.fit(train, known, neighbours=5).predict(new)
    assert list(predicted[clear]) == list(library.predict(new)[clear])
    assert list(knn.predict(train, known, new, 5)) == list(predicted)
    assert_close(knn.votes(train, known, new, 5) / 5, shares)
    assert (predicted != actual).mean() < 0.07 > knn.errors(train, known, test=(new, actual))[5]
    assert (knn.predict(train, known, new, 5, standardise=False) != actual).mean() > 0.2


@pytest.mark.parametrize("name", ["pima", "sonar"])
def test_new_rows_get_the_classes_and_votes_of_r(name):
    x, y = outside(name)
    found = knn.fit(x[::2], y[::2], neighbours=7).predictions(x[1::2])
    expected = r_table(f"classify-{name}-knn", "new").reset_index()
    assert list(found["predicted"]) == list(expected["predicted"])
    # R lets an eighth row vote if its squared distance is within 0.01% of the seventh's.
    z = standardise(x, like=x[::2])
    squares = np.sort(cdist(z[1::2], z[::2], "sqeuclidean"))
    clear = squares[:, 7] > 1.0001 * squares[:, 6]
    assert_close(found["vote_share"][clear], expected["vote_share"][clear])


def test_a_new_rows_lot_does_not_depend_on_the_rows_beside_it():
    x, y = continuous(200, 2)
    model = knn.fit(x[:100], y[:100], neighbours=2)
    together = model.predictions(x[100:])
    assert together["tied"].sum() > 10
    assert model.predictions(x[100::3]).equals(together[::3])


def test_the_best_k_is_the_largest_of_equals():
    assert knn.best_k(pd.Series([0.3, 0.1, 0.2, 0.1, 0.2], range(1, 6))) == 4


def test_a_small_table_stops_at_all_the_other_rows():
    assert knn.fit(*continuous(12, 2)).errors.index[-1] == 11


def test_flags():
    x, y = outside("pima")
    assert knn.fit(x, y).flags == []
    assert "SD of 'glu'" in knn.fit(x, y, standardise=False).flags[-1]
    assert any("drawn by lot" in flag for flag in knn.fit(x, y, neighbours=2).flags)
    assert any("never predicts 'Yes'" in flag for flag in knn.fit(x, y, neighbours=199).flags)
    assert any("largest k tried" in flag for flag in knn.fit(x, y, k_max=3).flags)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x, y: knn.fit(x.assign(one=1), y), "'one' is constant"),
        (lambda x, y: knn.fit(x, x["bmi"]), "'bmi' has .* different values"),
        (lambda x, y: knn.fit(x[:3], y[:3]), "Too few rows"),
        (lambda x, y: knn.fit(x, y, neighbours=200), "from 1 to 199"),
        (lambda x, y: knn.fit(x, y, neighbours=0), "from 1 to 199"),
        (lambda x, y: knn.fit(x, y, metric="cosine"), "one of: euclidean, manhattan"),
        (lambda x, y: knn.predict(x, y, x.assign(bp=np.nan), 3), "'bp' has missing"),
        (lambda x, y: knn.errors(x.assign(word="a"), y), "'word' is not numeric"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(UserError, match=message):
        call(*outside("pima"))
