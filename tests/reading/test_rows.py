"""Filters, joins, counts, clusters, DataFrames and new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import manyvars
from manyvars import UserError
from manyvars.reading import read

PEOPLE = pd.DataFrame(
    {
        "name": ["Al", "Bo", "Cy", "Di", "Ed", "Fay", "Gus", "Hal"],
        "age": [17, 25, 31, np.nan, 44, 58, 18, 63],
        "class": list("ABABCCAB"),
        "pulse rate": [61.5, 72, 80, 66, 90, 75, 58, 83],
        "likes": ["Never", "Often", "Always", "Rarely"] * 2,
        "seen": pd.date_range("2026-01-01", periods=8),
    }
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("age >= 18 and class != 'B'", [3, 5, 6, 7]),
        ('age >= 18 & !(class == "b")', [3, 5, 6, 7]),
        ("age < 20 | class = 'B'", [1, 2, 4, 7, 8]),
        ("not age > 30", [1, 2, 7]),
        ("18 <= age < 40", [2, 3, 7]),
        ("class %in% c('A', 'C') AND `pulse rate` / 2 > 35", [3, 5, 6]),
        ("class not in ['A', 'C']", [2, 4, 8]),
        ("missing(age) or age - 60 > -3", [4, 6, 8]),
        ("likes >= 'Often'", [2, 3, 6, 7]),
        ("seen > '2026-01-05'", [6, 7, 8]),
    ],
)
def test_where(where, kept):
    table = read(PEOPLE, columns="pulse rate", where=where)
    assert list(table.x.index) == kept
    assert sum(table.excluded.values()) == 8 - len(kept) and table.rows_dropped == 0


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("class == B", "no column 'B'.*quotation marks"),
        ("class == 'D'", "not a value of 'class'"),
        ("class > 3", "holds words"),
        ("age > 99", "Every row"),
        ("age >", "not understood"),
        ("age ** 99 > 1", "not understood"),
        ("age.real > 1", "no column"),
        ("print('x')", "no column 'print'"),
        ("'a' * 9 == class", "not understood"),
        ("(" * 900 + "age > 1" + ")" * 900, "not understood"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_conditions(where, message):
    with pytest.raises(UserError, match=message):
        read(PEOPLE, columns="pulse rate", where=where)


def test_rows_are_dropped_by_id_or_number():
    assert list(read(PEOPLE, drop_rows="1,5:7").x.index) == [2, 3, 8]
    assert "Bo" not in read(PEOPLE, id="name", drop_rows=["Bo"]).x.index
    with pytest.raises(UserError, match="Did you mean 'Gus'"):
        read(PEOPLE, id="name", drop_rows="Guss")


def test_a_row_that_is_left_out_spoils_no_column(saved):
    file = saved("a,b\n1,5\n4,2\ntest,test\n7,3\n2,8\n")
    assert read(file, drop_rows=3).x["a"].tolist() == [1, 4, 7, 2]


def test_impute_keeps_incomplete_rows():
    assert read(PEOPLE).dropped["pulse rate"].to_dict() == {4: 66}
    table = read(PEOPLE, impute=True)
    assert len(table.x) == 8 and table.missing == {"age": 1} and table.dropped.empty


@pytest.mark.parametrize("id", [None, "name"])
def test_a_reports_scores_join_its_data_after_any_filter(tmp_path, id):
    PEOPLE.assign(name=["=Al", *PEOPLE["name"][1:]]).to_csv(file := tmp_path / "a.csv", index=False)
    report = manyvars.analyse("pca", file, id=id, where="class != 'C'", components=1)
    report.save(tmp_path / "out")
    scores = tmp_path / "out" / "tables" / "scores.csv"
    table = read(file, id=id, join=scores, columns="PC1,age", where="age < 60")
    expected = report.model.transform(PEOPLE.iloc[[0, 1, 2, 6]])["PC1"]
    np.testing.assert_allclose(table.x["PC1"], expected)
    assert table.unmatched == {"scores.csv": 3} and table.rows_dropped == 2


def test_joined_clusters_are_categories(saved):
    table = read(PEOPLE, kind="mixed", join=saved("id,cluster,age\n2,1,5\n3,2,6\n5,1,9\n6,2,7\n"))
    assert table.x["cluster"].tolist() == list("1212") and "age (2)" in table.x


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,v\n1,2\n1,3\n", "repeats"),
        ("v,w\n1,2\n4,3\n", "cannot be matched in order"),
        ("id,v\nAl,2\nBo,3\n", "neither the ids"),
    ],
)
def test_bad_joins(saved, text, message):
    with pytest.raises(UserError, match=message):
        read(PEOPLE, join=saved(text))


def test_a_join_that_could_mean_ids_or_row_numbers_is_asked_about(saved):
    data, other = PEOPLE.assign(id=range(8, 0, -1)), saved("id,v\n1,10\n2,20\n3,35\n")
    with pytest.raises(UserError, match='id = "id"'):
        read(data, join=other)
    ages = [
        read(data, join=other, id=id, columns="age,v").x["age"].tolist() for id in ("id", "none")
    ]
    assert ages == [[58, 18, 63], [17, 25, 31]]


def test_files_that_share_a_column_in_another_order_are_not_matched_in_order():
    other = PEOPLE[::-1][["name"]].assign(v=range(10, 90, 10)).reset_index(drop=True)
    with pytest.raises(UserError, match='id = "name"'):
        read(PEOPLE, join=other, columns="age,v")
    assert read(PEOPLE, join=other, id="name").x["v"]["Al"] == 80


def test_logarithms_are_taken_of_first_and_new_rows():
    table = read(PEOPLE, columns="age,pulse rate", log="age", where="age > 20")
    np.testing.assert_allclose(table.x["age"], np.log([25, 31, 44, 58, 63]))
    assert table.label("age") == "log(age)" and table.x["pulse rate"][2] == 72
    assert table.schema.code(PEOPLE)["age"][1] == pytest.approx(np.log(17))
    with pytest.raises(UserError, match=r"'age' has 2 of 0 or less .see data row 1"):
        read(PEOPLE.assign(age=PEOPLE["age"] - 18), log="age")
    with pytest.raises(UserError, match="not for categories"):
        read(PEOPLE, kind="mixed", log="class")


def test_every_new_row_is_kept(saved):
    schema = read(PEOPLE, columns="age", id="name").schema
    assert len(schema.code(saved("name,age\nUnknown,\nIda,30\nJo,40\nTotal,70\nLast,\n"))) == 5


def test_counts(saved):
    text = "sex,smokes,{}\nF,no,3\nF,yes,1\nM,no,0\nM,yes,2\n"
    for name in ("Freq", "Anzahl", "men and women"):
        table = read(saved(text.format(name)), kind="categorical")
        assert "".join(table.x["sex"]) == "FFFFMM" and table.x.index.is_unique
        assert (table.counted_by, table.rows_read) == (name, 6)
    file = saved(text.format("n"))
    assert len(read(file, kind="mixed", counts="none").x) == 4
    assert len(read(file, kind="mixed", response="n").x) == 4
    with pytest.raises(UserError, match="Too many rows"):
        read(saved(text.format("n").replace("3", "3000000000")), kind="categorical")


def test_an_identifier_that_repeats():
    frame = pd.DataFrame({"Patient ID": np.arange(36) // 3 + 700, "v": np.arange(36) ** 2 % 11.5})
    assert read(frame, columns="v", clustered=True).clusters.value_counts().eq(3).all()
    assert read(frame, clustered=True, clustered_by="none").clusters is None
    assert [flag.code for flag in read(frame).flags] == ["clusters_unused"]
    assert read(frame, id="Patient ID").x.index[:2].tolist() == ["700.1", "700.2"]
    assert read(frame[:27], clustered=True).clusters is None  # nine are too few
    twice = read(frame.assign(**{"Patient ID": [*range(35), 3]}), clustered=True)
    assert twice.clusters is None and twice.flags[0].code == "repeated_id"


def test_a_dataframe_keeps_its_types_and_is_not_changed():
    sizes = pd.Categorical(["S", "L", "M", "S"], ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame(
        {"size": sizes, "code": pd.Categorical([9, 2, 9, 2], [9, 2]), 7: [3.0, 99, 4, 1]}
    )
    frame.index = pd.Index(list("wxyz"), name="tag")
    before = frame.copy()
    x = read(frame, kind="mixed").x
    assert (list(x.index), x.index.name, list(x)) == (list("wxyz"), "tag", ["size", "code", "7"])
    assert x["size"].cat.ordered and list(x["code"].cat.categories) == ["9", "2"]
    assert read(frame, missing=99).x.to_dict("list") == {"size": [1, 2, 1], "7": [3, 4, 1]}
    pd.testing.assert_frame_equal(frame, before)
    assert list(read(pd.concat([frame, frame])).x.index) == list(range(1, 9))


def test_new_rows_are_coded_as_the_first_were(saved):
    options = {"missing": "age=-1", "reverse": "likes", "reference": "class=B", "id": "name"}
    table = read(PEOPLE, kind="mixed", response="pulse rate", **options)
    pd.testing.assert_frame_equal(table.schema.code(PEOPLE).dropna(), table.x)
    new = table.schema.code(saved("Likes;AGE;class\nnever;-1;D\nOften;20,5;a\n"))
    assert new["likes"].tolist() == [4, 2] and new["age"].isna().tolist() == [True, False]
    assert new["class"].tolist() == ["D", "A"] and list(new["class"].cat.categories) == list("BACD")
    with pytest.raises(UserError, match="'Daily'"):
        table.schema.code(PEOPLE.assign(likes="Daily"))


def test_new_rows_look_up_joined_columns_by_id(saved):
    other = saved("name,v\nAl,1\nBo,5\nCy,2\nEd,9\nIda,7\n")
    schema = read(PEOPLE, id="name", join=other, columns="age,v").schema
    new = pd.DataFrame({"name": ["Ida", "Bo", "Jo"], "age": [20, 30, 40]})
    np.testing.assert_array_equal(schema.code(new)["v"], [7, 5, np.nan])
    assert schema.code(new.assign(v=3))["v"].tolist() == [3, 3, 3]


def test_a_reversed_or_logged_column_says_so_however_long_its_label():
    table = read(PEOPLE, reverse="likes", log="age")
    assert (table.label("likes"), table.label("likes", plain=True)) == ("likes (reversed)", "likes")
    assert replace(table, logged={"age": "Age " * 20}).label("age") == "log(age)"
