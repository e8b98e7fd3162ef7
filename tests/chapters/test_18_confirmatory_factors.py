import pytest
from running import computed, run_with, stored
from support import ITERATED, assert_close, r_fit, r_table

from manyvars.publish import notebooks


@pytest.fixture(scope="module")
def chapter():
    values = {
        name: name for name in ["indices", "steps", "rivals", "summary", "recipe", "statistic"]
    }
    return computed("18", values | {"by_hand": "[by_hand, chi]", "estimates": "estimates"})


def test_the_fits_by_hand_and_the_recipe_agree_with_lavaan(chapter):
    fit, loadings = r_fit("holzinger-nine"), r_table("holzinger-nine", "standardised").iloc[:, 1:]
    assert_close(chapter["by_hand"], [fit["chi_square"]] * 2, 1e-5)
    assert_close(list(chapter["indices"].values()), fit[["cfi", "tli", "rmsea", "srmr"]], 1e-5)
    assert_close(chapter["recipe"], loadings, 1e-4)
    assert_close(chapter["estimates"], loadings, 1e-5)


def test_the_other_models_agree_with_lavaan(chapter):
    theirs, pasteur = r_fit("holzinger-confirmatory"), r_fit("holzinger-pasteur").drop("n")
    assert_close(chapter["statistic"], theirs["six"], 1e-5)
    assert_close(chapter["rivals"]["chi_square"].iloc[2:], theirs[["crossed", "paired"]], 1e-5)
    assert_close(chapter["steps"]["chi_square"], theirs[chapter["steps"].index], 1e-5)
    assert_close(chapter["summary"].loc["Pasteur", pasteur.index], pasteur, 1e-5)


def test_the_exercises_answers_are_lavaans():
    answers, theirs = notebooks.answers(stored("18")), r_fit("holzinger-confirmatory")
    ours = [v for n in "3456" for row in answers[f"18.{n}"]["answer"]["values"] for v in row]
    one, two, correlation = theirs[["one_memory", "two_memories", "memories_correlate"]]
    assert_close(ours, [one, correlation, one - two, theirs["omega"], theirs["improper"]], ITERATED)


def test_other_parameters_run_and_expose_stale_conclusions():
    false = run_with("18", crossed="words", robust="true")
    assert false == [
        "we freed the parameter with the largest index",
        "the two repairs fit about equally well",
    ]
