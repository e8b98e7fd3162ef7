import numpy as np
import pandas as pd
import pytest
from support import REFERENCE, r_table

from manyvars.errors import UserError
from manyvars.methods import imputation, logistic, regression


def visits(people=200, each=5):
    """Nine tenths of the residual variance lie between people; age and sex are a person's own."""
    random, who = np.random.default_rng(1), np.repeat(np.arange(people), each)
    rows = pd.DataFrame({"who": who, "x": random.normal(size=len(who))})
    rows["age"] = random.normal(size=people)[who]
    rows["sex"] = random.choice(["f", "m", "other"], people)[who]
    noise = 3 * random.normal(size=people)[who] + random.normal(size=len(who))
    return rows.assign(y=rows["x"] + rows["age"] + noise)


def with_gaps(rows):
    random, gaps = np.random.default_rng(2), rows.copy()
    gaps["y"] = rows["y"].mask(random.random(len(rows)) < 0.4)
    for name, every in [("age", 7), ("sex", 9)]:
        gaps[name] = rows[name].mask((rows["who"] % every == 0) | (random.random(len(rows)) < 0.2))
    return gaps


def test_a_clustered_fit_agrees_with_two_level_imputation_in_r():
    rows, theirs = (
        pd.read_csv(REFERENCE / "data/glm-pupils.csv"),
        r_table("glm-pupils-imputed", "coefficients"),
    )
    ours = regression.fit(
        rows,
        formula="SchClimate ~ SES + ReadDis + CognAbility",
        clustered_by="ID",
        impute=True,
        imputations=40,
        auxiliary=["ReadAchiev", "MathAchiev"],
    ).coefficients
    assert ((ours["estimate"] - theirs["estimate"]).abs() < theirs["std_error"] / 4).all()
    assert ((ours["std_error"] / theirs["std_error"] - 1).abs() < 0.15).all()


def test_imputed_rows_stay_as_alike_as_their_cluster():
    rows = with_gaps(visits())
    who = rows.pop("who")
    for table in imputation.impute(rows, imputations=2, clusters=who):
        assert (table.groupby(who)[["age", "sex"]].nunique() == 1).all(axis=None)
        assert (table["y"] - table["x"]).groupby(who).var().mean() == pytest.approx(1, abs=0.3)


def test_errors_are_no_smaller_than_those_of_the_whole_table():
    rows, options = visits(), {"formula": "y ~ x + age + sex", "clustered_by": "who"}
    whole = regression.fit(rows, **options).coefficients
    model = regression.fit(with_gaps(rows), impute=True, imputations=10, **options)
    found = model.coefficients
    assert (found["std_error"] > 0.97 * whole["std_error"]).all()
    assert ((found["estimate"] - whole["estimate"]).abs() < found["std_error"]).all()
    complete = regression.fit(with_gaps(rows).dropna(), **options)
    pd.testing.assert_frame_equal(model.complete_case.coefficients, complete.coefficients)


def test_row_order_and_the_clusters_names_do_not_matter():
    rows = with_gaps(visits(60)).assign(y=lambda d: (d["y"] > 0).where(d["y"].notna()))
    moved = rows.sample(frac=1, random_state=1).assign(who=lambda d: (-d["who"]).astype(str))
    options = {"formula": "y ~ x + age", "clustered_by": "who", "impute": True, "imputations": 3}
    first, second = (logistic.fit(one, **options).coefficients for one in (rows, moved))
    pd.testing.assert_frame_equal(first, second)


def test_a_value_known_for_too_few_clusters_is_refused():
    rows = visits(20).assign(age=lambda d: d["age"].where(d["who"] < 6))
    with pytest.raises(UserError, match="'age' has only 6 clusters with a value"):
        regression.fit(rows, formula="y ~ x + age", clustered_by="who", impute=True)
