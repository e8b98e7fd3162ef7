import pytest
from running import computed, run_with
from support import assert_close, r_table


@pytest.fixture(scope="module")
def chapter():
    names = {
        name: name for name in ["r", "wilks", "rho", "lambdas", "A", "redundancy", "explained"]
    }
    return computed("16", names | {"fit": "cancor.fit(x, y)"}, resamples=50)


def test_the_correlations_agree_with_r_by_hand_and_by_the_recipe(chapter):
    expected = r_table("holzinger-canonical", "correlations").T
    assert_close([chapter["r"], chapter["wilks"]], expected)
    assert_close([chapter["rho"], chapter["lambdas"]], expected)


def test_the_chapter_the_recipe_and_the_report_agree(chapter):
    assert_close(chapter["A"], chapter["fit"].first.weights)
    assert_close(chapter["redundancy"], chapter["fit"].second.redundancy)
    assert_close(chapter["explained"], chapter["redundancy"])


def test_other_parameters_run_and_expose_stale_conclusions():
    false = run_with("16", first_test="7", last_test="9", school="Pasteur", resamples="50")
    assert "the second pair sets calculation against reasoning" in false
    assert "there are two pairs, general attainment and calculation against reasoning" in false
