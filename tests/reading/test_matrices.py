"""Distances, correlations and tables of counts, as they are typed and published."""

import numpy as np
import pytest

from manyvars import UserError
from manyvars.reading import read

FORMS = ("cases", "distances", "correlations")
DISTANCES = [[0, 3, 4, 9], [3, 0, 5, 7], [4, 5, 0, 6], [9, 7, 6, 0]]
CORRELATIONS = [[1, 0.5, -0.2], [0.5, 1, 0.3], [-0.2, 0.3, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "town,A,B,C,D\nA,0,3,4,9\nB,3,0,5,7\nC,4,5,0,6\nD,9,7,6,0",
        "A,B,C,D\n0,3,4,9\n3,0,5,7\n4,5,0,6\n9,7,6,0",
        ",A,B,C,D\nA,0\nB,3,0\nC,4,5,0\nD,9,7,6,0",
        ",A,B,C,D\nA,-,3,4,9\nB,,-,5,7\nC,,,-,6\nD,,,,-",
        ",A,B,C,D\nA,0,0,0,0\nB,3,0,0,0\nC,4,5,0,0\nD,9,7,6,0",
        ",A,B,C\nB,3,,\nC,4,5,\nD,9,7,6",
    ],
)
def test_distances(saved, text):
    table = read(saved(text), forms=FORMS)
    assert (table.form, table.x.to_numpy().tolist()) == ("distances", DISTANCES)
    assert list(table.x) == list(table.x.index) == list("ABCD") and not table.flags


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1,.5,-.2\nb,.5,1,.3\nc,-.2,.3,1",
        ";a;b;c\na;1;;\nb;0,5;1;\nc;-0,2;0,3;1",
        "Variable,1,2,3\na,—,,\nb,.50**,—,\nc,-.20*,.30**,—",
        ",a,b,c\na,4,1,-1.2\nb,1,1,.9\nc,-1.2,.9,9",
    ],
)
def test_correlations(saved, text):
    table = read(saved(text), forms=FORMS, sample_size=80)
    assert (table.form, table.sample_size, list(table.x)) == ("correlations", 80, list("abc"))
    np.testing.assert_allclose(table.x, CORRELATIONS)


def test_distances_with_numbered_labels(saved):
    text = ",1,2,3,4\n" + "\n".join(f"{i},{str(row)[1:-1]}" for i, row in enumerate(DISTANCES, 1))
    assert read(saved(text), forms=FORMS).x.to_numpy().tolist() == DISTANCES


def test_options_on_a_matrix(saved):
    file = saved(",A,B,C,D\nA,0,3,4,9\nB,3,0,5,7\nC,4,5,0,6\nD,9,7,6,0")
    for options in ({"columns": "A,C:D"}, {"drop_rows": "B"}):
        assert read(file, forms=FORMS, **options).x["A"].tolist() == [0, 4, 9]
    with pytest.raises(UserError, match="where needs a row for each case"):
        read(file, forms=FORMS, where="A > 0")
    with pytest.raises(UserError, match="'A' and 'D'"):
        read(saved(file.read_text("utf-8").replace("D,9", "D,90")), forms=FORMS)


def test_distances_take_supplementary_columns_from_a_joined_file(saved):
    file = saved(",A,B,C,D\nA,0,3,4,9\nB,3,0,5,7\nC,4,5,0,6\nD,9,7,6,0")
    other = saved("town,side\nD,north\nC,south\nB,north\nA,south", "sides.csv")
    table = read(file, forms=FORMS, join=other, supplementary="side")
    assert table.supplementary["side"].tolist() == ["south", "north", "south", "north"]


def test_a_square_table_that_is_far_from_symmetric_is_flagged(saved):
    table = read(saved(",A,B,C\nA,0,3,4\nB,8,0,5\nC,1,9,0"), forms=FORMS)
    assert (table.form, table.flags[0].code) == ("cases", "square_table")


def test_a_square_table_of_cases_is_cases(saved):
    file = saved("a,b,c\n1,5,3\n4,2,1\n7,3,8\n")
    assert read(file, forms=FORMS).form == "cases"
    with pytest.raises(UserError, match="sample_size is for a matrix"):
        read(file, forms=FORMS, sample_size=80)


def test_a_table_of_counts_loses_its_margins(saved):
    file = saved(
        "eyes,fair,dark,red,Total\nblue,30,5,2,37\nbrown,8,40,1,49\ngreen,9,9,6,24\nTotal,47,54,9,110"
    )
    options = {"kind": "categorical", "forms": ("cases", "counts")}
    table = read(file, **options)
    assert (table.form, table.x.shape, table.sample_size) == ("counts", (3, 3), 110)
    assert list(table.x.index) == ["blue", "brown", "green"]
    assert read(file, supplementary="green", **options).supplementary_rows == ["green"]
    assert read(saved("a,b,c\n1,0,2\n2,1,0\n1,1,0\n0,1,2\n"), **options).form == "counts"
    assert read(saved("a,b\n1,2\n2,1\n1,1\n2,1\n3,2\n"), **options).form == "cases"


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1,,\nb,.5,1,\nc,.2,.3,1\nMean,3,4,2\nSD,1.5,2,1.1\n",
        ",M,SD,1,2,3\na,3,1.5,1,,\nb,4,2,.5,1,\nc,2,1.1,.2,.3,1\n",
    ],
)
def test_means_and_sds_beside_a_published_matrix(saved, text):
    table = read(saved(text), forms=["cases", "correlations"], sample_size=50)
    assert table.x.to_numpy().tolist() == [[1, 0.5, 0.2], [0.5, 1, 0.3], [0.2, 0.3, 1]]


def test_the_variables_of_a_published_matrix_are_known_by_their_rows(saved):
    text = "Variable,1,2,3,4\n1. Calm,—\n2. Glad,.5**,—\n3. Keen,.4,.3,—\n4. Sad,-.2,-.1,.1,—\n"
    options = {"forms": ["correlations"], "sample_size": 90, "items": True}
    table = read(saved(text), scale="joy=Calm:Keen", **options)
    assert table.scales == {"joy": ["1. Calm", "2. Glad", "3. Keen"]} and table.x.iloc[0, 1] == 0.5


def test_the_id_may_name_the_joined_column_that_matches_unnamed_labels(saved):
    file = saved(",a,b,c\na,0,1,2\nb,1,0,4\nc,2,4,0\n")
    other = saved("wet,core\n5,c\n7,a\n6,b\n", "other.csv")
    table = read(file, forms=["distances"], join=other, id="core", supplementary="wet")
    assert table.supplementary["wet"].tolist() == [7, 6, 5]


def test_a_row_may_have_commas_in_its_name(saved):
    file = saved('cause,a,b\n"Ear, nose, throat",1,5\nSkin,4,2\nEye,7,3\nHeart,2,8\nGut,9,9\n')
    table = read(file, forms=["counts"], supplementary="Ear, nose, throat,Skin")
    assert table.supplementary_rows == ["Ear, nose, throat", "Skin"]
    assert len(read(file, id="cause", drop_rows="Skin,Ear, nose, throat").x) == 3


@pytest.mark.parametrize("filter", [{"drop_rows": "x"}, {"where": "a > 60"}])
def test_a_total_of_any_name_is_found_before_rows_are_left_out(saved, filter):
    text = "why,a,b,c\nx,50,70,20\ny,80,30,90\nz,70,60,40\nEnsemble,200,160,150\n"
    assert list(read(saved(text), forms=["counts"], **filter).x.index) == ["y", "z"]


@pytest.mark.parametrize(
    ("filter", "kept"),
    [
        ({"drop_rows": "v"}, ["w", "x", "y", "z"]),
        ({"where": "a > 1000"}, ["North", "South"]),
        ({"drop_rows": "v,w"}, ["North", "x", "y", "z"]),
    ],
)
def test_a_subtotal_stays_only_if_a_filter_takes_all_its_parts(saved, filter, kept):
    text = """place,a,b,c
Land,3000,2300,1900
North,1300,1000,1100
v,500,700,200
w,800,300,900
South,1700,1300,800
x,700,600,400
y,600,200,250
z,400,500,150
"""
    assert list(read(saved(text), forms=["counts"], **filter).x.index) == kept


def test_a_column_with_one_value_does_not_stop_a_table_of_counts(saved):
    file = saved("place,a,b,c\nx,5,7,\ny,8,3,9\nz,7,6,\nw,2,9,\n")
    assert read(file, forms=["counts"]).x["c"].tolist() == [0, 9, 0, 0]
