"""Cells become the numbers and categories that their author meant, or a message."""

import pandas as pd
import pytest

from manyvars import UserError
from manyvars.reading import read


@pytest.fixture
def column(saved):
    """Read a file whose column `v` holds these cells."""

    def read_cells(*cells, sep=";", kind="mixed", **options):
        rows = [f'"{cell}"{sep}{i * i % 7 + 2}' for i, cell in enumerate(cells)]
        return read(saved("\n".join([f"v{sep}other", *rows])), kind=kind, **options)

    return read_cells


def levels(table):
    return list(table.x["v"].cat.categories)


@pytest.mark.parametrize("mark", ["..", "n/a", "NaN", "#DIV/0!", ".", "?"])
def test_marks_for_no_value_are_missing_and_reported(column, mark):
    table = column("1.5", "7", mark, "3", "4")
    assert table.x["v"].to_dict() == {1: 1.5, 2: 7, 4: 3, 5: 4}
    assert (table.missing, table.rows_dropped) == ({"v": 1}, 1)
    assert mark in table.notes[0]


@pytest.mark.parametrize("mark", ["<5", "-", "12 kg", "inf", "None", "(3)", "1O"])
@pytest.mark.parametrize("kind", ["numeric", "mixed"])
def test_a_stray_mark_is_refused_and_the_cure_works(column, mark, kind):
    cells = ("2", "7", mark, "2", "4", "7")
    with pytest.raises(UserError, match=r"'v' holds numbers.*data row 3") as refusal:
        column(*cells, kind=kind)
    assert f'missing = "v={mark}"' in str(refusal.value)
    assert column(*cells, missing=[f"v={mark}"]).x["v"].tolist() == [2, 7, 2, 4, 7]


def test_few_numbers_and_a_word_are_flagged_where_only_categories_will_do(column):
    table = column(*["0", "1", "2+"] * 2, kind="categorical")
    assert levels(table) == ["0", "1", "2+"]
    assert "numbers and also '2+'" in table.flags[0]
    for cells in (["0", "1", "-"], ["0.5", "1.5", "<5"]):
        with pytest.raises(UserError, match="'v' holds numbers"):
            column(*cells * 2, kind="categorical")


def test_a_code_in_many_columns_is_flagged_once(saved):
    (flag,) = read(saved("a,b,c\n-9,2,3\n4,-9,1\n2,5,-9\n3,3,4\n"), reverse="c").flags
    assert "'a', 'b' and 'c'" in flag and 'missing = "-9"' in flag


def test_a_stray_mark_in_the_first_row_is_not_taken_for_units(saved):
    with pytest.raises(UserError, match="'<5'"):
        read(saved("name,v\nAl,<5\nBo,7\nCy,9\nDi,6\n"))


def test_mostly_censored_numbers_are_not_categories(column):
    with pytest.raises(UserError, match="'<5'"):
        column("6", "7.5", "8", *["<5"] * 9)


def test_numbers_and_words_can_be_declared_categories(column):
    assert levels(column("10", "2", "11+", "2", "1", categorical="v")) == ["1", "2", "10", "11+"]


@pytest.mark.parametrize("cells", [("1.5", "2,5", "3.5"), ("12%", "0.3", "40%"), ("$1", "€2", "3")])
def test_mixed_ways_of_writing_are_refused(column, cells):
    with pytest.raises(UserError, match="mixes ways"):
        column(*cells)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (("$1,200.50", "-$3", "$7"), [1200.5, -3, 7]),
        (("12,5 %", "3 %", "40 %"), [12.5, 3, 40]),
        (("1,23,456", "12", "1,000"), [123456, 12, 1000]),
        (("1,234", "3,5", "7"), [1.234, 3.5, 7]),
        (("1.234", "3,5", "7"), [1234, 3.5, 7]),
        (("0,125", "1,234", "7"), [0.125, 1.234, 7]),
        (("1,5E+03", "+2", ",5"), [1500, 2, 0.5]),
    ],
)
def test_spellings_of_numbers(column, cells, numbers):
    assert column(*cells).x["v"].tolist() == numbers


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_a_doubtful_mark_needs_the_option(column, cell, point, comma):
    with pytest.raises(UserError, match='decimal = "comma"'):
        column(cell, "987", "12")
    assert column(cell, "987", "12", decimal="point").x["v"][1] == point
    assert column(cell, "987", "12", decimal="comma").x["v"][1] == comma
    assert column(cell, "987", "12", sep=",").x["v"][1] == point


def test_a_unit_that_every_measurement_has_is_dropped(column):
    cells = [f"{i * 1.5} kg" for i in range(20)]
    table = column(*cells)
    assert table.x["v"].tolist() == [i * 1.5 for i in range(20)] and "kg" in table.notes[0]
    assert "v" in column(*cells, "900 g").left_out
    assert levels(column(*["2 weeks", "12 weeks"] * 9)) == ["2 weeks", "12 weeks"]


def test_another_column_settles_a_doubtful_mark(saved):
    file = saved("a;b\n1.234;3,5\n987;2,5\n12;4\n")
    assert read(file).x["a"][1] == read(file, columns="a").x["a"][1] == 1234


def test_quoted_decimal_commas_settle_a_doubtful_mark_too(saved):
    assert read(saved('a,b\n"1,234","3,5"\n"2,345","4,5"\n7,2\n')).x["a"].tolist() == [
        1.234,
        2.345,
        7,
    ]


def test_commas_that_may_list_answers_are_flagged(saved):
    assert "Commas in 'a'" in read(saved('a,b\n"1,2",3.5\n1,4\n"2,3",2\n')).flags[0]


def test_zeros_far_below_a_measurement_are_flagged(column):
    assert 'missing = "v=0"' in column(0, 0, *range(60, 120, 3)).flags[0]
    assert not column(0, 0, *range(3, 63, 3)).flags


def test_none_is_an_answer_and_na_is_not(column):
    table = column("None", "Some", "NA", "", "None", "Some")
    assert levels(table) == ["None", "Some"]
    assert table.missing == {"v": 2}


def test_missing_codes_for_all_columns_or_one(saved):
    file = saved("a,b\n99.0,1\n2,99\n3,-1\n4,5\n-1,6\n")
    assert list(read(file, missing=["99"]).x.index) == [3, 4, 5]
    assert list(read(file, missing=["a=99", "B=-1"]).x.index) == [2, 4, 5]
    assert "'77' was not found" in " ".join(read(file, missing=["77"]).flags)
    with pytest.raises(UserError, match="no column 'c'"):
        read(file, missing=["c=1"])


@pytest.mark.parametrize(
    ("cells", "code"), [("1 2 3 4 5 9", "9"), ("21 35 60 999", "999"), ("0 12 30 -1", "-1")]
)
def test_a_likely_code_is_flagged(column, cells, code):
    assert f'missing = "v={code}"' in column(*cells.split()).flags[0]


@pytest.mark.parametrize("cells", ["5 6 7 8 9", "40 97 99 120", "-3 -1 0 2"])
def test_ordinary_values_are_not_flagged(column, cells):
    assert not column(*cells.split()).flags


def test_order_of_categories(column):
    assert levels(column(*["banana", "Cherry", "apple"] * 2)) == ["apple", "banana", "Cherry"]
    assert levels(column(*["10", "9", "2.0", "2"] * 2, kind="categorical")) == ["2", "9", "10"]


@pytest.mark.parametrize(
    "order",
    [
        ["Under 18", "18-24", "25-64", "65+"],
        ["<5", "5 to 9", "10 to 14", "More than 14", "Not stated"],
        ["$5,000 - $9,999", "$10,000 - $99,999", "$100,000 or more"],
        ["Baseline", "Week 2", "Week 12"],
        ["no", "yes", "maybe"],
        ["Control", "Case"],
        ["A", "B", "N", "Y"],
        ["Yes (1)", "No (2)"][::-1],
    ],
)
def test_bands_numbered_labels_and_pairs_are_in_order(column, order):
    assert levels(column(*sorted(order) * 2)) == order


@pytest.mark.parametrize(
    ("cells", "known"),
    [("case control", True), ("0 1", True), ("1 2", False), ("alive dead", False)],
)
def test_an_event_is_known_only_from_a_usual_pair(column, cells, known):
    options = {"response": "v", "response_kind": "categorical"}
    assert column(*cells.split() * 3, **options).event_known == known
    assert column(*cells.split() * 3, **options, event=cells.split()[0]).event_known


@pytest.mark.parametrize("decimal", [None, "point"])
def test_one_cell_does_not_choose_the_decimal_mark(column, decimal):
    cells = [f"{i + 20},{i * 37 % 900 + 100}" for i in range(50)]
    with pytest.raises(UserError, match=r"'45,00' cannot be read \(see data row 51"):
        column(*cells, "45,00", sep=",", decimal=decimal)
    assert column(*cells, "45,00", decimal="comma").x["v"][1] == 20.1


def test_the_option_overrules_the_numbers(column):
    with pytest.raises(UserError, match='decimal = "comma"'):
        column("1,5", "2,25", "7,5", decimal="point")


def test_na_is_a_region_among_regions_and_flagged_among_other_codes(column):
    assert levels(column(*["EU", "NA", "APAC"] * 2)) == ["APAC", "EU", "NA"]
    table = column(*["AB", "NA", "CD"] * 8, *["AB", "CD"] * 20)
    assert levels(table) == ["AB", "CD"] and [f.code for f in table.flags] == ["na_among_codes"]


def test_letter_case_is_merged_and_flagged(column):
    table = column("male", "Male.", "female", "male", "FEMALE", "female")
    assert table.x["v"].tolist() == ["male", "male", "female", "male", "female", "female"]
    assert "'FEMALE' and 'Male.'" in table.flags[0]


def test_genotypes_and_phonemes_keep_their_case(column):
    assert len(levels(column(*["had", "hAd", "hid"] * 2))) == 3
    assert levels(column(*["AA", "Aa", "aa"] * 2)) == ["AA", "Aa", "aa"]


def test_reversed_items(column):
    table = column("1", "5", "2", "4", "99", reverse="v", missing=["99"])
    assert table.x["v"].tolist() == [5, 1, 4, 2]
    assert table.reversed == {"v": (1, 5)}


def test_a_count_that_other_counts_pass_is_no_missing_code():
    counts = pd.DataFrame({f"s{top}": [0, 1, 2, 0, 3, top] for top in (9, 12, 15, 21, 30)})
    assert not read(counts).flags and read(counts[["s9", "s12"]]).flags[0].code == "likely_code"


def test_a_few_large_amounts_are_categories_only_if_named():
    frame = pd.DataFrame({"size": [582_625, 15_000, 90_210] * 2, "code": [1, 2] * 3})
    assert list(read(frame, kind="categorical").x) == ["code"]
    assert list(read(frame, kind="categorical", columns="size").x) == ["size"]
