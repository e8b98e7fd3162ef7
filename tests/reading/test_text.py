"""Delimited text, as people save it, reads like the clean file."""

import csv
import gzip
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from manyvars import UserError
from manyvars.reading import delimited, read

TABLE = pd.DataFrame(
    {
        "town": ["Jyväskylä", "São Paulo", "Jyväskylä", "Köln", "São Paulo", "Köln"],
        "height": [1.62, 1.8, 1.75, 1.59, 1.9, 1.68],
        "income": [64992.0, 1200.5, 987.0, 1234567.0, 15000.0, -3300.0],
    },
    index=pd.Index(range(1, 7), name="row"),
)


def text(**options):
    return TABLE.to_csv(**{"index": False, "lineterminator": "\n", **options})


def grouped(marks, sep):
    swap = str.maketrans(",.", marks)
    numbers = TABLE[["height", "income"]].map(lambda value: f"{value:,.2f}".translate(swap))
    return TABLE.assign(**numbers).to_csv(index=False, sep=sep)


CLEAN = text()
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": text(sep=";", decimal=","),
    "tabs": text(sep="\t"),
    "bars": text(sep="|"),
    "spaces": text(sep=" "),
    "aligned with spaces": text(sep="|", quoting=csv.QUOTE_NONNUMERIC).replace("|", "    "),
    "quoted decimal commas": text(decimal=","),
    "all quoted, with spaces": text(quoting=csv.QUOTE_ALL).replace(",", ", "),
    "thousands commas": grouped(",.", ","),
    "thousands points": grouped(".,", ";"),
    "thousands spaces": grouped("\u00a0,", ";"),
    "thousands apostrophes": grouped("'.", ";"),
    "true minus": CLEAN.replace("-", "−"),
    "padded": CLEAN.replace(",", " , "),
    "padded with NUL": CLEAN.replace("Köln", "Köln\0"),
    "decomposed accents": CLEAN.replace("ö", "o\u0308", 1),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Survey of 2024\n\n" + CLEAN,
    "title as wide as the table": "Survey, spring, 2nd wave\n\n" + CLEAN,
    "export details": "Exported:,2024-05-01\nBy:,the clinic\n" + CLEAN,
    "comments": "# made by us, in spring, at last\n# version 2\n" + CLEAN,
    "separator line": "sep=;\n" + text(sep=";"),
    "group names": "Place,Measures,Measures\n" + CLEAN,
    "units": f"{HEADER}\n,m,euros\n{BODY}",
    "rule": f"{HEADER}\n---,-,-\n{BODY}",
    "question wording": f"{HEADER}\nWhere?,How tall?,How rich?\nQID1,QID2,QID3\n{BODY}",
    "notes": CLEAN + "\nSource: the clinic, 2024\n* provisional\n",
    "total": CLEAN + "Total,10.34,1313447\n",
    "repeated header": CLEAN.replace("Köln", f"{HEADER}\nKöln", 1),
    "row names from write.csv": text(index=True, index_label=""),
    "row names from write.table": text(index=True, index_label=False, sep=" "),
    "wrapped, with spare separators": "".join(f'"{line}";;\n' for line in CLEAN.splitlines()),
    "in the first of three cells": CLEAN.replace("\n", ";;\n"),
    "units in brackets": f"{HEADER}\n[name],[m],[EUR/year]\n{BODY}",
    "names and units as comments": f"# {HEADER}\n#,m,EUR\n{BODY}",
    "gzip": gzip.compress(CLEAN.encode()),
    **{
        name: CLEAN.encode(name)
        for name in ["cp1252", "mac-roman", "utf-8-sig", "utf-16", "utf-16-le"]
    },
}


def assert_is_table(table):
    pd.testing.assert_frame_equal(table.x.astype({"town": "str"}), TABLE)
    assert table.rows_read == 6


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(saved, form):
    assert_is_table(read(saved(SAVED[form]), kind="mixed"))


def test_rows_that_are_not_data_are_named(saved):
    table = read(saved(f"Survey\n{HEADER}\n,m,euros\n{BODY}Total,10.34,1313447\nSource: us\n"))
    notes = " ".join(table.files[0].notes)
    assert all(
        part in notes for part in ("in row 2", "Row 3 describes", "summary", "Row 11 is a note")
    )
    assert "'euros' for 'income'" in table.notes[0]


def test_a_category_called_total_is_data(saved):
    file = saved("loss,cost\nPartial,1\nTotal,20\nPartial,3\nTotal,40\n")
    assert read(file).x["cost"].tolist() == [1, 20, 3, 40]


def test_incomplete_first_and_last_rows_are_data(saved):
    table = read(saved("name,a,b,c\nAl,n/a,,\nBo,1,5,2\nCy,4,2,7\nDi,2,3,9\nEd,7,,\n"), columns="a")
    assert table.rows_read == 5
    assert table.x["a"].to_dict() == {2: 1, 3: 4, 4: 2, 5: 7}


PEOPLE = ["Al,170,60", "Bo,181,82", "Cy,165,55", "Di,174,71", "Ed,190,88"]


@pytest.mark.parametrize(
    ("place", "row", "flag"),
    [
        (5, ",880,356", "row 6 equals the sum"),
        (0, "Finland,880,356", "row 1 equals the sum"),
        (5, ",176,71.2", "row 6 equals the mean"),
        (2, "Subtotal,251,102", "row 3 is labelled like a total"),
        (5, "Total,176,80", "row 6 is labelled like a total"),
        (5, "Total,177,75", "row 6 is labelled like a total"),
    ],
)
def test_a_row_that_may_be_a_summary_is_kept_and_flagged(saved, place, row, flag):
    table = read(saved("\n".join(["name,h,w", *PEOPLE[:place], row, *PEOPLE[place:]])))
    assert len(table.x) == 6 and flag in table.flags[0]


@pytest.mark.parametrize(
    "rows",
    [
        [*PEOPLE[:2], "Subtotal,351,142", *PEOPLE[2:], "Subtotal,529,214", "Grand total,880,356"],
        ["Total,880,356", *PEOPLE],
        [*PEOPLE, "All pupils,880,356"],
        [*PEOPLE, "Mean,176,71", "SD,9.8,14.0"],
    ],
)
def test_a_labelled_total_that_its_numbers_bear_out_is_not_data(saved, rows):
    table = read(saved("\n".join(["name,h,w", *rows])))
    assert table.x["h"].tolist() == [170, 181, 165, 174, 190] and not table.flags


def test_max_is_a_person_even_if_he_is_the_tallest(saved):
    table = read(saved("\n".join(["name,h,w", *PEOPLE, "Max,190,88"])))
    assert len(table.x) == 6 and not table.flags


@pytest.mark.parametrize(
    "top",
    [
        ",Before,,After,\nname,h,w,h,w\n",
        "name,Before,,After,\n,h,w,h,w\n",
        "name,Before,Before,After,After\n,h,w,h,w\n",
    ],
)
def test_a_header_of_two_rows(saved, top):
    x = read(
        saved(top + "".join(f"{row},{i * i},{7 - i}\n" for i, row in enumerate(PEOPLE))), id="name"
    ).x
    assert list(x) == ["Before h", "Before w", "After h", "After w"] and len(x) == 5


def test_unlabelled_means_above_standard_deviations_are_flagged(saved):
    table = read(saved("\n".join(["name,h,w", *PEOPLE, "", ",176,71.2", ",9.8,14.1"])))
    assert "row 6 equals the mean" in table.flags[0]


def test_a_block_of_summaries_is_skipped(saved):
    table = read(saved("\n".join(["name,h,w", *PEOPLE, "Min,165,55", "Max,190,88"])))
    assert len(table.x) == 5 and not table.flags


def test_answers_that_spell_the_column_names_are_data(saved):
    body = "lunch,no\nlunch,dinner\nno,dinner\nno,no\nlunch,dinner\n"
    assert len(read(saved("lunch,dinner\n" + body), kind="categorical", header_row=1).x) == 5
    table = read(saved("lunch,dinner,tea\n" + body.replace("\n", ",green\n")), kind="categorical")
    assert list(table.x) == ["lunch", "dinner"] and len(table.x) == 5
    assert "header_row = 0" in table.flags[0]


def test_a_repeated_header_of_years_is_skipped_and_reported(saved):
    table = read(saved("land,1990,2000\nA,1,5\nB,4,2\nland,1990,2000\nC,2,3\nD,7,7\n"))
    assert table.x["1990"].tolist() == [1, 4, 2, 7] and "row 4" in table.files[0].notes[0]


@pytest.mark.parametrize("header", ["2019,2020,2021", "1,2,3"])
@pytest.mark.parametrize("title", ["", "Source,World Bank,\n\n"])
def test_numbers_as_names(saved, header, title):
    table = read(saved(f"{title}{header}\n5,7,2\n3,9,4\n8,1,6\n"))
    assert list(table.x) == header.split(",") and len(table.x) == 3


@pytest.mark.parametrize(
    "header",
    ["sample,400.5,401,402,403.5,404,405", "id,age,1,2,3,5,4", ",0,1,2,3,4,5", ",9,7.5,6,4,2,1"],
)
def test_mostly_numbers_as_names(saved, header):
    rows = "\n".join(f"s{i},{7 - i},{i * i},2,{i % 2},9.5,{i}" for i in range(5))
    assert read(saved(f"{header}\n{rows}")).rows_read == 5


@pytest.mark.parametrize(
    "rows", ["1,2,3\n5,1,2\n3,7,1", "1990,1995,2001\n1984,1999,2003\n1970,1980,2000"]
)
def test_a_first_row_that_looks_like_names_is_data_below_real_names(saved, rows):
    assert read(saved(f"a,b,c\n\n{rows}"), columns="a:c").rows_read == 3


def test_a_file_without_names_needs_the_option(saved):
    file = saved(BODY)
    with pytest.raises(UserError, match="header_row = 0"):
        read(file)
    assert read(file, header_row=0).x["Column 2"].tolist() == TABLE["height"].tolist()


def test_the_header_among_words_alone(saved):
    answers = "yes,no,no\nno,no,yes\nyes,yes,no\nno,no,no\n"
    for top in ["a,b,c\n", "a,b,c\n\n", "Tea, spring, Paris\n\na,b,c\n"]:
        x = read(saved(top + answers), kind="categorical").x
        assert list(x) == ["a", "b", "c"] and len(x) == 4
    with pytest.raises(UserError, match="header_row = 0"):
        read(saved(answers), kind="categorical")


@pytest.mark.parametrize(
    "note",
    ["Data from the clinic, all ages", "\n3 rows exported\nN,3", "Some,,\n,,at the"],
)
def test_notes_below_a_numeric_column(saved, note):
    assert read(saved(f"a,b,c\n1,5,3\n4,2,1\n7,3,8\n{note}\n")).x["a"].tolist() == [1, 4, 7]


def test_options_overrule_what_is_found(saved):
    file = saved("a:b:c\n\n" + text(sep=":"), encoding="mac_roman")
    assert_is_table(read(file, kind="mixed", separator=":", encoding="mac_roman", header_row=3))


@pytest.mark.parametrize(
    ("name", "encoding"), [("возраст", "cp1251"), ("年齢", "utf-8"), ("身長と体重", "cp932")]
)
def test_other_scripts(saved, name, encoding):
    assert list(read(saved(f"{name};b\n3;4\n5;9\n2;1\n", encoding=encoding)).x) == [name, "b"]


def test_an_accent_far_down_the_file(saved):
    file = saved("town,n\n" + "Bern,1\nBonn,2\n" * 10_000 + "São Paulo,3\n", encoding="cp1252")
    assert read(file, kind="mixed").x["town"].iloc[-1] == "São Paulo"


@pytest.mark.parametrize("word", ["'s-Gravenhage", "C:\\temp\\", 'a "b", c', "O'Neil's"])
def test_quotes_and_backslashes_in_cells(saved, word):
    table = pd.DataFrame({"w": [word, "z"] * 3, "v": [word, "z"] * 3, "n": [3, 1, 4, 1, 5, 9]})
    x = read(saved(table.to_csv(index=False)), kind="mixed").x
    assert x["w"].tolist() == x["v"].tolist() == [word, "z"] * 3


def test_a_row_with_too_many_cells_is_refused(saved):
    with pytest.raises(UserError, match=r"Row 3 .* 4 cells and the header has 3"):
        read(saved(CLEAN.replace("1.8", "1,8")))


def test_cells_with_line_breaks_stay_whole(saved):
    rows = [f'{i * i},"first, then\n{i}, and last",{i % 3}' for i in range(6)]
    table = read(saved("\n".join(["a,remark,b", *rows])))
    assert table.x["a"].tolist() == [0, 1, 4, 9, 16, 25] and not table.flags


def test_a_quotation_mark_that_never_closes_is_refused_with_its_line(saved):
    with pytest.raises(UserError, match="line 4"):
        read(saved('a,b,c\n1,2,x\n4,1,y\n3,"5\nand then\nmore text\n'), separator=",")


def test_short_rows_and_stray_quotes_are_flagged(saved):
    assert "row 3" in read(saved(CLEAN.replace("1.8,", ""))).flags[0]
    rows = "".join(f"{i * i},{i % 7},ok\n" for i in range(70))
    stray = f'a,b,note\n{rows}1,2,"tall\n{rows}'
    table = read(saved(stray))
    assert "quotation mark on line 72" in table.flags[0] and len(table.x) == 141


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), max_size=20),
    st.sampled_from([",.", ";.", ";,", "\t,", "\t.", ",,", "|."]),
)
def test_any_numbers_come_back_exactly(tmp_path_factory, rows, marks):
    table = pd.DataFrame([(0.5, -2.25), (7.0, 0.125), *rows], columns=["a", "b"])
    file = tmp_path_factory.mktemp("numbers") / "data.csv"
    table.to_csv(file, index=False, sep=marks[0], decimal=marks[1])
    assert read(file).x.to_numpy().tolist() == table.to_numpy().tolist()


ODD_LINES = ["", ",,", "a,b,c", "1,2", '3,"two\nlines",4', '5, "x, y",6', '7,8,"u\n9,9,9\nv"']
ODD_LINES += [' 1 ,"say ""no""", 2', '2,5" tall,3', '4,"p"q,1', "Total,,9", "a, b, c"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 900), st.sampled_from(ODD_LINES)), max_size=4))
@example([(900, "Total,,9")])
def test_arrow_reads_long_files_as_csv_does(tmp_path_factory, odd):
    lines = [f"{i % 11},w{i % 3},{i % 7}" for i in range(900)]
    for place, line in odd:
        lines.insert(place, line)
    file = tmp_path_factory.mktemp("long") / "data.csv"
    file.write_text("\n".join(["a,b,c", *lines, ""]), encoding="utf-8")

    def outcome(stretch):
        with mock.patch.object(delimited, "STRETCH", stretch):
            table = read(file, kind="mixed", categorical="a,b,c", separator=",", header_row=1)
        return table.x.to_dict(), table.files, table.flags

    assert outcome(600) == outcome(10**6)  # the first stretch is always read by `csv`


def test_quotation_marks_fuse_no_rows_of_two_categories(saved):
    table = read(saved('a,b\nx,u\ny,v\nx,"u\ny,v\nx,v\ny,u"\nx,u\n'), kind="categorical")
    assert table.rows_read == 7


def test_only_some_rows_are_wrapped_in_quotation_marks(saved):
    table = read(saved('n,a,b\nx,1,5\n"""y, z"",7,2"\nw,4,3\nv,2,8\n'))
    assert table.x["a"].tolist() == [1, 7, 4, 2]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("a\tb\n3.1\t5\n3,450\t2\n2.75\t3\n4.5\t9\n3.25\t1\n", "stray_thousands"),
        ("a\tb\tnote\n2\t1.5\t5\t\n5\t7\t2\t\n9\t4\t3\t\n", "spare_separator"),
        ("site,a,b\nX,1,5\n,7,2\n,4,3\nY,2,9\n,3,3\n,8,1\n", "named_once"),
        ("land,a,b\nWorld,15,35\nFiji,7,2\nPeru,4,3\nChad,2,9\nMali,8,8\n", "summary_row"),
    ],
)
def test_a_doubtful_reading_is_flagged(saved, content, code):
    assert code in [flag.code for flag in read(saved(content), kind="mixed").flags]


def test_a_wrapped_row_that_excel_cut_at_a_semicolon_is_mended(saved):
    x = read(saved("a,w,b;\n1,u,5;\n4,u; v,2\n2,u,3;\n7,u; v,1\n3,u,8;\n"), kind="mixed").x
    assert x["w"][2] == "u; v" and x["b"].tolist() == [5, 2, 3, 1, 8]


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ",")])
def test_a_long_and_wide_table_with_gaps_comes_back_exactly(saved, sep, decimal):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(600, 210)).round(3)).add_prefix("v")
    table = table.mask(random.random(table.shape) < 0.05)
    file = saved(table.to_csv(index=False, sep=sep, decimal=decimal) + "Source: us\n")
    np.testing.assert_array_equal(read(file, impute=True).x, table)


def test_a_line_may_be_longer_than_a_cell(saved):
    names = ",".join(f"the rather long name of column {i}" for i in range(4_500))
    rows = (",".join([str(n)] * 4_500) for n in (5, 1, 3))
    assert read(saved("\n".join([names, *rows]))).x.shape == (3, 4_500)


def test_a_loggers_two_rows_of_units_and_a_nul_among_plain_letters(saved):
    top = "TIME,wind,heat\nTS,,DegC\n,Smp,Avg\n"
    rows = "".join(f"2026-01-0{i} 10:00,{i * i % 7},{i % 4}\0\n" for i in range(1, 8))
    assert read(saved(top + rows)).x["heat"].tolist() == [1, 2, 3, 0, 1, 2, 3]
