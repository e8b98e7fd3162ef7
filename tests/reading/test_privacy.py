"""People's names and addresses stay out of the account, wherever in a file they stand."""

import openpyxl
import pandas as pd
import pytest

from manyvars.errors import UserError
from manyvars.reading import read

NAMES = [f"{first} {last}" for first in ("Ann", "Bo", "Cy") for last in ("Roe", "Poe", "Doe")]
BODY = "".join(f"{name},{i * i % 7}.5,{i % 4}.25\n" for i, name in enumerate(NAMES))


def shown(table):
    return str([table.x.to_csv(), table.left_out, table.notes, table.flags, table.files])


@pytest.mark.parametrize(
    "top",
    [
        "Collected by,Zed Secret,today\nname,a,b",
        "Contact,Zed Secret,secret@example.org\nname,a,b",
        "Zed Secret,secret@example.org,\n,a,b",
        "Owner,Zed Secret,\nname,a,a",
        "Sleep study,Dr Zed Secret,spring term\nwho,a,b",
        "Secret,Zed,2026-01-05\nwho,a,b",
        "Secret,Zed,Spring\nname,age,b",
        "Sleep study,Anna Secret,spring term\n,a,b",
        "Class list,Zed Secret,Room B\nname,n,m",
        "# Zed Secret\n" * 30 + "name,a,b",
    ],
)
def test_a_title_gives_no_names(saved, top):
    table = read(saved(f"{top}\n{BODY}"))
    assert table.x.shape == (9, 2) and "secret" not in shown(table).lower()


def test_unnamed_labels_are_the_ids_unless_they_are_addresses_or_are_declined(saved):
    file = saved(f",a,b\n{BODY}")
    table = read(file)
    assert list(table.x.index) == NAMES
    [cure] = table.notes[0].settings
    assert "Roe" not in shown(read(file, id=cure.value))
    addresses = "".join(f"roe{i}@example.org,{i * i},{i % 4}\n" for i in range(9))
    assert "roe" not in shown(read(saved(f",a,b\n{addresses}")))


@pytest.mark.parametrize("text", ["Zed Secret,ill,away\n" + BODY, BODY + "Zed Secret,ill,\n"])
def test_a_person_with_words_for_numbers_is_a_row(saved, text):
    file = saved(f"name,a,b\n{text}")
    with pytest.raises(UserError, match="'ill'"):
        read(file)
    assert read(file, missing=["ill", "away"]).rows_read == 10


def test_a_missing_code_makes_the_first_row_data(saved):
    assert read(saved("a,b\nill,away\n1,5\n4,2\n2,3\n"), missing={"a": "ill", "b": "away"}).missing


def test_a_person_is_not_taken_for_the_header(saved):
    rows = "".join(f"{name},{'mf'[i % 2]},{'xyz'[i % 3]}\n" for i, name in enumerate(NAMES))
    with pytest.raises(UserError, match="no column names"):
        read(saved(rows), kind="categorical")


def test_phone_numbers_are_known_by_their_digits_and_in_few_rows(saved):
    rows = "".join(
        f"040{i * 37 % 11}12345,{5551234567 + i**3},{i * i % 7},{i % 4}\n" for i in range(9)
    )
    assert list(read(saved(f"reach,phone,a,b\n{rows}")).x) == ["a", "b"]


@pytest.mark.parametrize("units", [[], [[None, "kg", "cm", "kg", "cm"]]])
def test_names_under_a_heading_merged_downwards(tmp_path, units):
    book = openpyxl.Workbook()
    body = [[name, i * i % 7, i % 4, i % 5, i % 3] for i, name in enumerate(NAMES)]
    for row in [["Who", "Pre", None, "Post", None], [None, "x", "y", "x", "y"], *units, *body]:
        book.active.append(row)
    book.active.merge_cells("A1:A2")
    book.save(file := tmp_path / "data.xlsx")
    table = read(file)
    assert list(table.x) == ["Pre x", "Pre y", "Post x", "Post y"] and "Roe" not in shown(table)


@pytest.mark.parametrize("columns", [None, "a"])
def test_two_rows_that_could_both_be_the_names_are_refused_with_cures_that_work(saved, columns):
    file = saved(f"Secret,Zed,Spring\nwho,a,b\n{BODY}")
    with pytest.raises(UserError, match=r"Rows 1 and 2 .* could both be"):
        read(file, columns=columns)
    assert list(read(file, header_row=2).x) == ["a", "b"]
    assert read(file, header_row=1, drop_rows="1").x.shape == (9, 2)


def test_a_title_above_names_with_an_empty_corner_is_refused(saved):
    with pytest.raises(UserError, match="could both be"):
        read(saved(f"Class list,Zed Secret,Room B\n,reading,maths\n{BODY}"))


def test_a_first_case_with_a_short_name_and_words_is_no_row_of_units(saved):
    file = saved("name,a,b\nZed,ill,away\nAl,1,5\nBo,4,2\nCy,2,3\n")
    with pytest.raises(UserError, match="could both be"):
        read(file)
    with pytest.raises(UserError, match="'ill'"):
        read(file, header_row=1)
    assert read(file, missing=["ill", "away"]).rows_read == 4


@pytest.mark.parametrize(
    "top",
    ["Tea survey,Anna Secret,spring\na,b,c", "a,b,c\nTea?,Do you like cake?,How about jam"],
)
def test_a_title_or_wording_beside_the_names_of_categories(saved, top):
    rows = "".join(f"{'yn'[i % 2]},{'uvw'[i % 3]},{'pq'[i % 5 > 2]}\n" for i in range(20))
    x = read(saved(f"{top}\n{rows}"), kind="categorical").x
    assert x.shape == (20, 3) and list(x) == ["a", "b", "c"]


GIVEN = ["Anna", "Koen", "Zoë", "Bo", "Omar", "Tuva", "Cy", "Mei", "Ola", "Uma", "Vic", "Wes"]


@pytest.mark.parametrize(
    "units",
    [
        [f"{name} Secret" for name in GIVEN],
        [f"Secret, {name}" for name in GIVEN],
        [f"secret{i}@example.org" for i in range(12)],
        [f"{'MF'[i % 2]}{i:02}" for i in range(12)],
        list(range(301, 325)),
    ],
)
def test_a_repeating_identifier_is_known_by_its_values(units):
    frame = pd.DataFrame({"wer": units * 3}).assign(v=lambda f: f.index**2 % 11.5)
    frame["y"] = frame.index % 7.5
    table = read(frame, kind="mixed", response="y", clustered=True)
    assert list(table.x) == ["v"] and table.clusters.nunique() == len(units)
    assert "secret" not in shown(table).lower()
    assert list(read(frame, kind="mixed", response="y", clustered_by="none").x) == ["v"]


def test_a_few_peoples_names_are_analysed_only_if_named_and_are_then_flagged():
    frame = pd.DataFrame({"Teacher": ["Zed Secret", "Ola van Poe"] * 6, "v": [1, 5, 2] * 4})
    assert list(read(frame, kind="mixed").x) == ["v"]
    assert read(frame, kind="mixed", columns="Teacher").flags[0].code == "names_shown"


def test_many_subjects_with_rare_names_are_people():
    frame = pd.DataFrame({"Subject": [f"{c}ux Secret" for c in "BCDFGHJKLM"] * 2, "v": [1, 5] * 10})
    assert read(frame, kind="mixed", clustered_by="none").left_out == {"Subject": "people's names"}


def test_names_are_known_as_the_labels_of_codes_too(tmp_path):
    frame = pd.DataFrame({"wer": list(range(12)) * 3, "v": [i * i % 11.5 for i in range(36)]})
    labels = {"wer": {i: f"{name} Secret" for i, name in enumerate(GIVEN)}}
    frame.to_stata(file := tmp_path / "a.dta", write_index=False, value_labels=labels)
    table = read(file, kind="mixed", clustered=True)
    assert table.clusters.nunique() == 12 and "Secret" not in shown(table)
