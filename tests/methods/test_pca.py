import numpy as np
import pandas as pd
import prince
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from support import ITERATED, REFERENCE, assert_close, r_table

from manyvars import UserError, datasets
from manyvars.methods import pca
from manyvars.methods.scaling import standardise

BOOK = {
    "iris": lambda: datasets.iris().drop(columns="Species"),
    "usarrests": datasets.usarrests,
    "human": datasets.human,
    "human-unscaled": datasets.human,
    "boston-pca": datasets.boston,
    "guerry-pca": lambda: datasets.guerry()[r_table("guerry-pca", "loadings").index],
    "births-codes-left-in": lambda: datasets.births(keep_codes=True).loc[:, :"apgar10"],
    "births-clean": lambda: datasets.births().loc[:, :"apgar5"].dropna().query("precare > 0"),
}


def other(name):
    return pd.read_csv(REFERENCE / "data" / f"pca-{name}.csv")


def noise(n=200, p=4, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, p))).add_prefix("x")


def assert_agrees_with_r(x, case):
    tables = pca.fit(x, standardise=not case.endswith("unscaled")).tables()
    eigenvalues, loadings = r_table(case, "eigenvalues"), r_table(case, "loadings")
    ours = tables["eigenvalues"].set_index("dimension")
    assert list(ours.index) == list(eigenvalues.index)
    assert_close(ours[eigenvalues.columns], eigenvalues)
    ours = tables["loadings"].set_index("variable")
    assert (list(ours.index), list(ours)) == (list(loadings.index), list(loadings))
    rank = len(x) - 1  # a component with no variance has no defined direction
    assert_close(ours.iloc[:, :rank], loadings.iloc[:, :rank], signs=True)
    assert (ours.sum() > 0).all()
    assert tables["fit"].set_index("statistic").loc["n", "value"] == len(x)


@pytest.mark.parametrize("case", BOOK)
def test_agrees_with_r_on_the_books_data(case):
    assert_agrees_with_r(BOOK[case](), case)


@pytest.mark.parametrize("scaling", ["", "-unscaled"])
@pytest.mark.parametrize("name", ["states", "longley", "wine"])
def test_agrees_with_r_on_awkward_data(name, scaling):
    assert_agrees_with_r(other(name), f"pca-{name}{scaling}")


@pytest.mark.parametrize("scaled", [True, False])
def test_equals_the_library_over_several_blocks_of_rows(scaled):
    x = noise(10_000) @ np.random.default_rng(1).normal(size=(4, 4)) + 50
    result, library = pca.fit(x, standardise=scaled), PCA(svd_solver="full")
    scores = library.fit_transform(standardise(x) if scaled else x)
    assert_close(result.eigenvalues, library.explained_variance_)
    assert_close(result.scores, scores, signs=True)
    assert_close(result.correlations, np.corrcoef(x.T, result.scores.T)[:4, 4:])
    assert_close(result.scores.cov(), np.diag(result.eigenvalues))


def test_eigenvalues_sum_to_the_number_of_variables_unlike_standard_scalers():
    x = datasets.usarrests()
    assert_close(PCA().fit(StandardScaler().fit_transform(x)).explained_variance_.sum(), 200 / 49)
    assert_close(pca.fit(x).eigenvalues.sum(), 4)


def test_a_huge_offset_loses_no_eigenvalue():
    x = noise(1000) * [1, 2, 3, 4]
    expected = np.linalg.eigvalsh(x.cov())[::-1]
    assert_close(pca.fit(x + 1e8, standardise=False).eigenvalues, expected)


@given(st.integers(0, 2**32 - 1))
def test_order_units_and_names_change_nothing(seed):
    rng, x = np.random.default_rng(seed), datasets.usarrests()
    names = dict(zip(x, ["<b>x</b>", "=1+1", "id", "доход"], strict=True))
    changed = (x * 10.0 ** rng.integers(-8, 9, 4)).iloc[rng.permutation(50), rng.permutation(4)]
    before, after = pca.fit(x), pca.fit(changed.rename(columns=names))
    assert_close(after.loadings.loc[list(names.values())], before.loadings)
    assert_close(after.scores.loc[x.index], before.scores)
    assert after.counts.equals(before.counts)


def test_scores_table_is_keyed_by_the_index():
    x = datasets.usarrests()
    assert list(pca.fit(x, components=3).tables()["scores"]) == ["id", "PC1", "PC2", "PC3"]
    assert list(pca.fit(x).tables()["scores"]["id"]) == list(x.index)


def test_fit_leaves_its_input_alone():
    x = noise() + 5
    pca.fit(x)
    assert x.equals(noise() + 5)


def test_rules_count_components():
    assert list(pca.count(pd.Series([2.4, 1.0, 0.4, 0.2]))) == [2, 1]  # exactly 85%; exactly 1
    assert list(pca.count(pd.Series([6.0, 3.0, 1.0]), share=1, variables=20)) == [3, 3]
    assert pca.fit(other("states"), standardise=False).keep == 1


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (noise(p=1), {}, "at least two numeric columns"),
        (noise(n=2), {}, "Too few rows"),
        (noise().assign(same=3), {}, "'same' is constant"),
        (noise().assign(word="a"), {}, "'word' is not numeric"),
        (noise().assign(gap=np.nan), {}, "'gap' has missing"),
        (noise(), {"components": 5}, "from 1 to 4"),
        (noise(), {"components": 0}, "from 1 to 4"),
        (noise(), {"components": 3, "names": ["a", "b"]}, "needs 3 in names"),
        (noise(), {"names": ["a", "a"]}, "repeated"),
        (noise(), {"names": ["PC2"]}, "repeated"),
    ],
)
def test_refusals(x, options, message):
    with pytest.raises(UserError, match=message):
        pca.fit(x, **options)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (other("states"), {"standardise": False}, "SD of 'Area'"),
        (other("wine"), {}, "at most 20 components"),
        (other("longley"), {}, "only 16 rows"),
        (other("longley"), {}, "nearly collinear"),
        (noise().eval("total = x0 + x2"), {}, "'x0', 'x2' and 'total' are collinear"),
        (noise(), {}, "chance alone"),
        (noise(2000).eval("x1 = x1 / 2 + x0").eval("x3 = x3 / 2 + x2"), {}, "PC1 with PC2"),
        (pd.concat([noise(50), noise(1).rename({0: "typo"}) + 99]), {}, "row 'typo' alone"),
    ],
)
def test_flags(x, options, message):
    assert any(message in flag for flag in pca.fit(x, **options).flags)


def test_sound_data_raise_no_flag():
    assert pca.fit(BOOK["iris"]()).flags == []
    assert pca.fit(datasets.usarrests()).flags == []


def test_our_scores_have_rs_variances_where_princes_do_not():
    x = datasets.usarrests()
    theirs = prince.PCA(n_components=4, engine="scipy").fit_transform(x)
    eigenvalues = r_table("usarrests", "eigenvalues")["eigenvalue"]
    assert_close(theirs.var(), eigenvalues * 50 / 49)
    assert_close(pca.fit(x).scores.var(), eigenvalues)


@pytest.mark.parametrize("how", ["varimax", "promax", "oblimin"])
@pytest.mark.parametrize(
    ("case", "file", "k"), [("bfi", "efa-bfi", 5), ("states", "pca-states", 3)]
)
def test_rotated_components_agree_with_psych(case, file, k, how):
    x, case = pd.read_csv(REFERENCE / "data" / f"{file}.csv"), f"pca-{how}-{case}"
    model = pca.fit(x, components=k, rotation=how)
    assert_close(model.loadings, r_table(case, "loadings"), ITERATED)
    assert_close(model.scores.head(6), r_table(case, "scores").reset_index(), ITERATED)
    assert_close(model.explained.sum(), model.shares.iloc[:k].sum())


@pytest.mark.parametrize("scaled", [True, False])
def test_rotated_scores_have_the_stated_correlations(scaled):
    x = datasets.usarrests()
    model = pca.fit(x, names=["a", "b"], rotation="promax", standardise=scaled)
    assert_close(model.scores.cov(), model.component_correlations)
    assert_close(model.correlations, np.corrcoef(x.T, model.scores.T)[:4, 4:])


def test_new_rows_are_scored_by_name_on_the_fitted_scale():
    x = datasets.usarrests()
    model = pca.fit(x, names=["crime", "towns", "third"])
    assert_close(model.transform(x.iloc[:3, ::-1]), model.scores.iloc[:3, :3])
    assert list(model.tables()["scores"]) == ["id", "crime", "towns", "third"]


def test_a_number_is_never_taken_for_another_option():
    with pytest.raises(TypeError):
        pca.fit(datasets.usarrests(), 2)


@pytest.mark.parametrize("scaled", [True, False])
def test_covariances_alone_give_rs_components(scaled):
    case = "pca-states" if scaled else "pca-states-unscaled"
    model = pca.fit_correlations(other("states").cov(), 50, standardise=scaled)
    assert_close(model.eigenvalues, r_table(case, "eigenvalues")["eigenvalue"])
    assert_close(model.loadings, r_table(case, "loadings"), signs=True)
    assert "scores" not in model.tables()


def test_logarithms_are_advised_only_for_positive_columns():
    x = pd.DataFrame(np.exp(3 * np.random.default_rng(0).normal(size=(40, 2))), columns=["a", "b"])
    x.loc[0] = 10 * x.max()
    for rows, advised in ((x, True), (x - 1, False)):
        flag = next(flag for flag in pca.fit(rows).flags if flag.code == "outliers")
        assert ("log = " in flag) == advised


def test_a_run_of_tied_components_is_named_by_its_ends():
    variances = pd.DataFrame(np.diag([50, 20.2, 20.1, 20, 5.1, 5, 1]))
    flags = pca.fit_correlations(variances, 500, components=6, standardise=False).flags
    (tied,) = (flag for flag in flags if flag.code == "tied_components")
    assert "(PC2 to PC4 and PC5 with PC6)" in tied and tied.option == "rotation"


def test_an_impossible_matrix_is_refused_with_the_variables_that_make_it_so():
    r = pd.DataFrame(np.eye(5), list("abcde"), list("abcde"))
    r.loc["a":"c", "a":"c"] = [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]
    with pytest.raises(UserError, match=r"least eigenvalue is -0\.800") as refusal:
        pca.fit_correlations(r, 100)
    assert set(refusal.value.columns) == set("abc")
